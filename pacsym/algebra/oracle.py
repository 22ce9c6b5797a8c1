"""What the algebra asks about the givens. The answers are guesses from samples."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from pacsym.algebra.arithmetic import rational
from pacsym.kernel.language.terms import Term, substitute


class Oracle(Protocol):
    def sign(self, term: Term) -> int | None:
        """0 if it is always 0; else 1 if it is never negative, and -1 if never positive."""

    def same(self, first: Term, second: Term) -> bool:
        """Whether the second has the value of the first, wherever the first has one."""


class Blind:
    """Knows no givens, and so only the signs of plain numbers."""

    def sign(self, term: Term) -> int | None:
        return None if (value := rational(term)) is None else (value > 0) - (value < 0)

    def same(self, first: Term, second: Term) -> bool:
        return first == second


@dataclass(frozen=True)
class Renamed:
    """An oracle that also knows a new letter, which stands for a term."""

    oracle: Oracle
    name: str
    meaning: Term

    def sign(self, term: Term) -> int | None:
        return self.oracle.sign(self._read(term))

    def same(self, first: Term, second: Term) -> bool:
        return self.oracle.same(self._read(first), self._read(second))

    def _read(self, term: Term) -> Term:
        return substitute(term, {self.name: self.meaning})

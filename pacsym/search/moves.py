"""The lines of a derivation, as the proof search takes them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from pacsym.kernel.language.terms import Formula, Term
from pacsym.search.hints import Application, Hints

Certificate = dict[str, Any]


@dataclass(frozen=True)
class Move:
    """`word` is a method of `search.logic.stepping.Stepper`, which says what the rest means."""

    word: str
    terms: tuple[Term, ...] = ()
    name: str = ""
    # How many moves back the block began that this one ends.
    span: int = 0
    hints: Hints = field(default_factory=Hints)
    # The theorem that `use` applies: a library name or a certificate, and its symbols' values.
    theorem: tuple[str | Certificate, dict[str, Term]] | None = None
    # Scalar theorems that between them are its proof, with the values of their variables.
    theorems: tuple[Application, ...] = ()
    # The steps that fill each of its gaps in turn, once they have been found.
    proofs: tuple[Certificate, ...] = ()


@dataclass(frozen=True)
class Script:
    given: tuple[Formula, ...]
    integers: tuple[str, ...]
    # The sorts of the indices of each name in any line.
    arguments: dict[str, tuple[str, ...]]
    goal: Term | None
    moves: tuple[Move, ...]
    # The lemmas of the library that may not be used.
    without: tuple[str, ...] = ()

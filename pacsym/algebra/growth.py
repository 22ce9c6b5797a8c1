"""Which of two monomials in s, log(s), log(log(s)) and their exponentials grows faster."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cmp_to_key

from pacsym.algebra.arithmetic import (
    ONE,
    add,
    divide,
    expand,
    factors,
    is_sum,
    log,
    multiply,
    summands,
)
from pacsym.algebra.factoring import factored
from pacsym.algebra.oracle import Oracle
from pacsym.algebra.parts import Stuck, apart
from pacsym.kernel.language.terms import App, Term, Var
from pacsym.syntax.plain import to_plain

# A coefficient that is free of the variable, and a monomial.
Piece = tuple[Term, Term]


def total(pieces: Iterable[Piece]) -> Term:
    return add(*(multiply(*piece) for piece in pieces))


class Growth:
    """As s tends to infinity, with the other variables fixed."""

    def __init__(self, s: Var, oracle: Oracle) -> None:
        self.s, self.oracle = s, oracle
        self._logs: dict[Term, list[Piece]] = {}

    def sign(self, coefficient: Term) -> int:
        if (side := self.oracle.sign(coefficient)) is None:
            raise Stuck(f"it depends on the sign of `{to_plain(coefficient)}`")
        return side

    def depth(self, monomial: Term) -> int | None:
        """0 for s, 1 for log(s), and so on."""
        if isinstance(monomial, App) and monomial.op == "log":
            inner = self.depth(monomial.args[0])
            return None if inner is None else inner + 1
        return 0 if monomial == self.s else None

    def logarithm(self, monomial: Term) -> list[Piece]:
        """Fastest first."""
        if monomial not in self._logs:
            whole = add(*(multiply(q, log(base)) for base, q in factors(monomial)[1].items()))
            pieces = (apart(part, self.s) for part in summands(expand(whole)))
            self._logs[monomial] = self.ordered(pieces)
        return self._logs[monomial]

    def compare(self, first: Term, second: Term = ONE) -> int:
        """1 if the first outgrows the second, -1 if it is outgrown, 0 if they are equal."""
        if first == second:
            return 0
        depths = self.depth(first), self.depth(second)
        if depths[0] is not None and depths[1] is not None:
            return 1 if depths[0] < depths[1] else -1
        pieces = self.logarithm(divide(first, second))
        return self.sign(pieces[0][0]) if pieces else 0

    def ordered(self, pieces: Iterable[Piece]) -> list[Piece]:
        """Like terms added up, fastest first."""
        sums: dict[Term, list[Term]] = {}
        for coefficient, monomial in pieces:
            if monomial not in sums:
                monomial = next((m for m in sums if not self.compare(m, monomial)), monomial)
            sums.setdefault(monomial, []).append(coefficient)
        found = []
        for monomial in sorted(sums, key=cmp_to_key(self.compare), reverse=True):
            if self.oracle.sign(coefficient := add(*sums[monomial])) != 0:
                tidied = factored(coefficient, self.oracle) if is_sum(coefficient) else coefficient
                found.append((tidied, monomial))
        return found

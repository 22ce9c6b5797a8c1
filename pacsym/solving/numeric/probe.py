"""The truth of an inequality in one variable at many points, quickly, in ball arithmetic."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from itertools import chain

from flint import arb, ctx, fmpq

from pacsym.algebra.arithmetic import replaced, tidy
from pacsym.algebra.relations import as_formula, calls
from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.terms import (
    SIGNS,
    Relation,
    Statement,
    Term,
    Var,
    app,
    number,
    variables,
)
from pacsym.kernel.numeric import evaluate, numbers
from pacsym.kernel.numeric.evaluate import Finding
from pacsym.kernel.numeric.numbers import Value
from pacsym.solving.problem import Problem
from pacsym.solving.symbolic.binomials import BinomialSum, binomial_sum

_BITS = 96
_LONGEST_SUM = 5_000
# A sum of binomials is added from its largest term, until the others no longer count.
_MOST_BINOMIALS = 50_000


class Probe:
    def __init__(self, problem: Problem) -> None:
        self.name, self.inequality = problem.x.name, problem.inequality
        self.domain = [relation for given in problem.domain for relation in given.relations]
        # The inequality with a name for each sum of binomials, and the lengths of the other sums.
        self.quick: Term = app("sub", self.inequality.left, self.inequality.right)
        self.binomials: dict[str, BinomialSum] = {}
        self.lengths: list[Term] = []
        for term in dict.fromkeys(calls(self.inequality, "sum")):
            if set(variables(term)) - {self.name}:
                continue
            if total := binomial_sum(tidy(term)):
                self.binomials[name := f"sum {len(self.binomials)}"] = total
                self.quick = replaced(self.quick, term, Var(name))
            elif variables(length := app("sub", term.args[3], term.args[2])):
                self.lengths.append(length)

    def __call__(self, point: Fraction | int) -> Finding:
        exact = fmpq(point.numerator, point.denominator)
        if any(self._at(relation, exact) != "true" for relation in self.domain):
            return "outside"
        return "undecided" if self._is_long(exact) else self._at(self.inequality, exact)

    def edges(self) -> list[Term]:
        """The ends of the range, and each c of an `m - c`, which may be a pole or a kink."""
        ends = [side for relation in self.domain for side in (relation.left, relation.right)]
        shifts = [t.args for t in calls(self.inequality, "sub") if Var(self.name) in t.args]
        return [term for term in chain(ends, *shifts) if not variables(term)]

    def chord(self, low: int, high: int) -> int | None:
        """Where the sides would cross between two integers, if both were straight lines."""
        with suppress(evaluate.Undefined, Undecided), numbers.precision(_wide(fmpq(high))):
            a, b = (arb(self._difference(self.inequality, fmpq(n), False)) for n in (low, high))
            if 0 < (share := a / (a - b)) < 1:
                return low + int((share * (high - low)).mid().floor().unique_fmpz())
        return None

    def _is_long(self, point: fmpq) -> bool:
        """Whether a sum that grows with the unknown has too many terms here."""
        with suppress(evaluate.Undefined, Undecided):
            return any(evaluate.value(n, {self.name: point}) > _LONGEST_SUM for n in self.lengths)
        return False

    def _at(self, relation: Relation, point: fmpq) -> Finding:
        wide = _wide(point)
        # Balls are much quicker than long fractions, which are kept for settling ties.
        for bits, exact in ((_BITS, False), (wide, False), (wide, True)):
            try:
                with numbers.precision(bits):
                    found = self._difference(relation, point, exact)
                    return "true" if numbers.sign(found) in SIGNS[relation.sign] else "false"
            except evaluate.Undefined:
                return "undefined"
            except Undecided:
                continue
        if point.height_bits() > _BITS:
            return "undecided"
        place = {self.name: number(Fraction(int(point.p), int(point.q)))}
        return evaluate.judge(Statement(as_formula(relation)), place)

    def _difference(self, relation: Relation, point: fmpq, exact: bool) -> Value:
        place: dict[str, Value] = {self.name: point if exact else arb(point)}
        if relation is self.inequality and not exact:
            with suppress(numbers.OutsideDomain, evaluate.Undefined):
                at = {self.name: point}
                sums = {name: _value(total, at) for name, total in self.binomials.items()}
                return evaluate.value(self.quick, place | sums)
        return evaluate.value(app("sub", relation.left, relation.right), place)


def _wide(point: fmpq) -> int:
    return int(2 * point.height_bits() + 4 * _BITS)


def _value(total: BinomialSum, point: dict[str, fmpq]) -> arb:
    """Raises OutsideDomain where the sum has to be added up as typed."""
    scale, top, last, p, q = (
        evaluate.value(term, point) for term in (total.scale, total.n, total.k, total.p, total.q)
    )
    are_whole = isinstance(top, fmpq) and isinstance(last, fmpq) and top.q == last.q == 1
    if not (are_whole and top >= 0 and p > 0 and q > 0):
        raise numbers.OutsideDomain
    n, k = int(top.p), int(last.p)
    if k.bit_length() > _BITS:
        raise Undecided("a sum has too many terms to add up")
    if k < n and k * q < (n - k + 1) * p:
        return scale * _falling_sum(n, k, p, q)
    with numbers.precision(ctx.prec + n.bit_length()):
        whole = arb(p + q) ** n
    return scale * (whole - _falling_sum(n, n - k - 1, q, p))


def _falling_sum(n: int, k: int, p: Value, q: Value) -> arb:
    """The sum of `binomial(n, i)*p^i*q^(n - i)` for i from k down to 0, whose terms fall."""
    if k < 0:
        return arb(0)
    with numbers.precision(ctx.prec + n.bit_length()):
        size = (k * arb(p).log() + (n - k) * arb(q).log()).exp()
        term = total = numbers.apply("binomial", arb(n), fmpq(k)) * size
    odds, negligible = arb(q / p), total * arb(2) ** -ctx.prec
    for i in range(k, max(0, k - _MOST_BINOMIALS), -1):
        term *= (ratio := odds * i / (n - i + 1))
        if term < negligible:
            # The ratios fall too, so a geometric series bounds the rest.
            return total + term / (1 - ratio) * arb(0, 1)
        total += term
    if k > _MOST_BINOMIALS:
        raise Undecided("a sum has too many terms to add up")
    return total

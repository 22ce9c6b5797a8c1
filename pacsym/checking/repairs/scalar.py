"""Repairs of a scalar statement: a domain, whole numbers, a threshold, an order."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import islice, permutations

from pacsym.checking.evidence import failed_conditions
from pacsym.checking.repairs.mender import Mender, assuming, with_integers
from pacsym.checking.result import Result
from pacsym.checking.stages import GLANCE, Stages
from pacsym.kernel.language.terms import Num, Statement, Term, Var, app, number, variables
from pacsym.kernel.numeric.evaluate import judge
from pacsym.search import refute
from pacsym.search.hints import Hints

_MOST_CONDITIONS = 4
_POINTS_KEPT = 5
_PROOF_EFFORT = 0.07
_THRESHOLDS = sorted(
    [*map(Fraction, (-10, -2, -1, 0, 1, 2, 3, 4, 5, 10, 100, 1000, 100_000))]
    + [Fraction(1, n) for n in (-2, 10, 4, 2)]
)


class ScalarMender(Mender):
    def __init__(self, statement: Statement, point: dict[str, Term]) -> None:
        super().__init__(statement)
        self.point = point
        # Points at which some candidate failed: most of the others fail there too.
        self.failures = [point]

    def is_about_one_point(self) -> bool:
        equations = sum(formula.signs.count("==") for formula in self.original.given)
        return equations >= len(self.original.variables)

    def hypotheses(self, statement: Statement) -> Iterator[Sequence[Statement]]:
        yield from self.whole_numbers(statement)
        yield from self.restrictions(statement)

    def with_domain(self) -> Statement:
        statement = self.original
        point: dict[str, Term] | None = self.point
        if judge(statement, self.point) != "undefined":
            point = refute.find_undefined(statement, 3 * GLANCE)
        for _ in range(_MOST_CONDITIONS):
            if point is None or not (needs := failed_conditions(statement.claim, point)[1]):
                break
            need = needs[0]
            if need.sign == "==":
                statement = with_integers(statement, variables(need.right))
            else:
                statement = assuming(statement, need.left, need.sign, need.right)
            point = refute.find_undefined(statement, 3 * GLANCE)
        return statement

    def whole_numbers(self, statement: Statement) -> Iterator[Sequence[Statement]]:
        real = [name for name in self.point if name not in statement.integers]
        # Between 0 and 1 there is no integer to speak of.
        wide = [x for x in real if self.has_example(assuming(statement, Var(x), ">", number(2)))]
        yield [with_integers(statement, [name]) for name in wide]

    def restrictions(self, statement: Statement) -> Iterator[Sequence[Statement]]:
        """Each list runs from the weakest new given to the strongest."""
        # A variable that an equation defines is bounded through the others.
        defined = {formula.terms[0] for formula in statement.given if formula.signs == ("==",)}
        names = [name for name in variables(*statement.claim.terms) if Var(name) not in defined]
        if set(statement.claim.signs) & {"<", ">", "!="}:
            yield [assuming(statement, Var(x), "!=", self.point[x]) for x in names]
        for sign in (">=", "<="):
            for name in names:
                yield self.thresholds(statement, name, sign)
        pairs = islice(permutations(map(Var, names), 2), 12)
        yield [
            assuming(statement, x, "<=", y)
            for x, y in pairs
            if self.has_example(assuming(statement, x, "<", y))
        ]

    def thresholds(self, statement: Statement, name: str, sign: str) -> list[Statement]:
        def beyond(bound: Fraction, sign: str = sign) -> Statement:
            decimal = bound.denominator > 10
            size = Num(abs(bound))
            term = (size if bound > 0 else app("neg", size)) if decimal else number(bound)
            return assuming(statement, Var(name), sign, term)

        integer = name in statement.integers
        bounds = [x for x in _THRESHOLDS if x.denominator == 1 or not integer]
        # An open range is tried, since the claim may fail only at its end.
        tried = sign if integer else sign[0]
        failing = None
        for bound in bounds if sign == ">=" else reversed(bounds):
            if self.survives(beyond(bound, tried)):
                break
            failing = bound
        else:
            return []
        options = [(bound, sign), (bound, tried)]
        if failing is not None and len(self.point) == 1:
            options.insert(0, (self.sharpen(beyond, failing, bound, integer), sign))
        # A given that leaves one value, or none, is no repair.
        return [
            beyond(*o) for o in dict.fromkeys(options) if self.has_example(beyond(o[0], sign[0]))
        ]

    def sharpen(
        self, beyond: Callable[[Fraction], Statement], bad: Fraction, good: Fraction, integer: bool
    ) -> Fraction:
        """Bisect to the last integer, or the last hundredth, at which no failure is seen."""
        unit = Fraction(1, 1 if integer or abs(good) > 10 else 100)
        while abs(good - bad) > unit:
            middle = (good + bad) / 2 // unit * unit
            bad, good = (bad, middle) if self.survives(beyond(middle)) else (middle, good)
        return good

    def has_example(self, statement: Statement) -> bool:
        return refute.has_example(statement, GLANCE / 2)

    def has_counterexample(self, statement: Statement) -> bool:
        recent = [*self.failures[:0:-1][:_POINTS_KEPT], self.point]
        if any(judge(statement, point) in ("false", "undefined") for point in recent):
            return True
        self.searches_left -= 1
        if (point := refute.find_counterexample(statement, 2 * GLANCE)) is not None:
            self.failures.append(point)
        return point is not None

    def prove(self, statement: Statement) -> Result | None:
        return Stages(statement, Hints(), _PROOF_EFFORT).prove(_PROOF_EFFORT)

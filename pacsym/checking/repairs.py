"""Small changes that make a false or undefined claim true, each proved by the kernel."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice, permutations

from pacsym.checking.evidence import failed_conditions
from pacsym.checking.stages import GLANCE, Stages
from pacsym.checking.verdict import Repair
from pacsym.kernel.language.terms import Formula, Num, Statement, Term, Var, app, number, variables
from pacsym.kernel.numeric.evaluate import judge
from pacsym.search import refute
from pacsym.search.hints import Hints

_MOST_REPAIRS = 2
_MOST_PROOFS = 5
_MOST_SEARCHES = 60
_MOST_CONDITIONS = 4
_PROOF_EFFORT = 0.05
_THRESHOLDS = sorted(
    [*map(Fraction, (-10, -2, -1, 0, 1, 2, 3, 4, 5, 10, 100, 1000, 100_000))]
    + [Fraction(1, n) for n in (-2, 10, 4, 2)]
)
_OTHER_SIGNS = {
    "<": ("<=", ">", ">="),
    "<=": (">", ">="),
    ">": (">=", "<", "<="),
    ">=": ("<", "<="),
    "==": ("<=", ">="),
    "!=": ("==",),
}


def find_repairs(statement: Statement, point: dict[str, Term]) -> tuple[Repair, ...]:
    """Up to two repairs of a claim that fails at the point. The givens stay satisfiable."""
    return tuple(islice(_Mender(statement, point).repairs(), _MOST_REPAIRS))


class _Mender:
    def __init__(self, statement: Statement, point: dict[str, Term]) -> None:
        self.original, self.point = statement, point
        # Points at which some candidate failed: most of the others fail there too.
        self.failures = [point]
        self.proofs_left, self.searches_left = _MOST_PROOFS, _MOST_SEARCHES

    def repairs(self) -> Iterator[Repair]:
        base = self.with_domain(self.original)
        if base != self.original and self.survives(base):
            yield from self.proved(base)
            return
        for kind in (self.other_signs(base), self.whole_numbers(base), self.restrictions(base)):
            for alternatives in kind:
                attempts = (r for s in alternatives if self.survives(s) for r in self.proved(s))
                yield from islice(attempts, 1)

    def with_domain(self, statement: Statement) -> Statement:
        """Add the conditions that parts of the claim need, for as long as one has no value."""
        point: dict[str, Term] | None = self.point
        if judge(statement, self.point) != "undefined":
            point = refute.find_undefined(statement, 3 * GLANCE)
        for _ in range(_MOST_CONDITIONS):
            if point is None or not (needs := failed_conditions(statement.claim, point)[1]):
                break
            need = needs[0]
            if need.sign == "==":
                statement = _with_integers(statement, variables(need.right))
            else:
                statement = _assuming(statement, need.left, need.sign, need.right)
            point = refute.find_undefined(statement, 3 * GLANCE)
        return statement

    def other_signs(self, statement: Statement) -> Iterator[Sequence[Statement]]:
        signs = statement.claim.signs
        # At a single point, the opposite sign would only repeat the verdict.
        equations = sum(formula.signs.count("==") for formula in statement.given)
        is_point = equations >= len(statement.variables)
        changed = [
            (*signs[:i], other, *signs[i + 1 :])
            for i, sign in enumerate(signs)
            for other in _OTHER_SIGNS[sign]
            if not is_point or other == f"{sign}="
        ]
        yield [replace(statement, claim=replace(statement.claim, signs=new)) for new in changed]

    def whole_numbers(self, statement: Statement) -> Iterator[Sequence[Statement]]:
        real = [name for name in self.point if name not in statement.integers]
        # Between 0 and 1 there is no integer to speak of.
        wide = [x for x in real if self.has_example(_assuming(statement, Var(x), ">", number(2)))]
        yield [_with_integers(statement, [name]) for name in wide]

    def restrictions(self, statement: Statement) -> Iterator[Sequence[Statement]]:
        """Each list runs from the weakest new given to the strongest."""
        names = variables(*statement.claim.terms)
        if set(statement.claim.signs) & {"<", ">", "!="}:
            yield [_assuming(statement, Var(x), "!=", self.point[x]) for x in names]
        for sign in (">=", "<="):
            for name in names:
                yield self.thresholds(statement, name, sign)
        pairs = islice(permutations(map(Var, names), 2), 12)
        yield [
            _assuming(statement, x, "<=", y)
            for x, y in pairs
            if self.has_example(_assuming(statement, x, "<", y))
        ]

    def thresholds(self, statement: Statement, name: str, sign: str) -> list[Statement]:
        def beyond(bound: Fraction, sign: str = sign) -> Statement:
            decimal = bound.denominator > 10
            size = Num(abs(bound))
            term = (size if bound > 0 else app("neg", size)) if decimal else number(bound)
            return _assuming(statement, Var(name), sign, term)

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
        return refute.find_example(statement, GLANCE / 2) is not None

    def survives(self, statement: Statement) -> bool:
        if any(judge(statement, point) in ("false", "undefined") for point in self.failures[::-1]):
            return False
        self.searches_left -= 1
        if self.searches_left < 0:
            return False
        if (point := refute.find_counterexample(statement, 2 * GLANCE)) is not None:
            self.failures.append(point)
        return point is None

    def proved(self, statement: Statement) -> Iterator[Repair]:
        if self.proofs_left <= 0 or not self.has_example(statement):
            return
        self.proofs_left -= 1
        if verdict := Stages(statement, Hints(), _PROOF_EFFORT).prove(_PROOF_EFFORT):
            old, signs = self.original, statement.claim.signs
            yield Repair(
                verdict,
                signs if signs != old.claim.signs else (),
                statement.given[len(old.given) :],
                statement.integers[len(old.integers) :],
            )


def _assuming(statement: Statement, left: Term, sign: str, right: Term) -> Statement:
    return replace(statement, given=(*statement.given, Formula((left, right), (sign,))))


def _with_integers(statement: Statement, names: Sequence[str]) -> Statement:
    return replace(statement, integers=tuple(dict.fromkeys((*statement.integers, *names))))

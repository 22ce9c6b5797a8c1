"""Sample points of the givens, from which the deriving verbs guess. Nothing here is a proof."""

from __future__ import annotations

import math
import operator
import random
from collections.abc import Callable, Sequence
from functools import lru_cache

from flint import arb

from pacsym.kernel.language.terms import (
    SIGNS,
    App,
    Formula,
    Relation,
    Statement,
    Term,
    Var,
    app,
    variables,
)
from pacsym.kernel.numeric import numbers
from pacsym.search.refute import FALSE
from pacsym.search.refute.estimate import Budget, Estimate, Values
from pacsym.search.refute.region import Chart, Choice, Region

BITS = 384
# How far out the points lie, on the chart's doubly logarithmic scale: 1.5 is a factor of 8, 3.4
# is 10^6, and 50 makes even log(log(x)) large.
NEAR = (1.0, 1.8, 2.5, 3.4, 4.1)
FAR = (1.0, 3.0, 5.0, 12.0, 50.0)
_NARROW = 2.0**-100
_AT_AN_END = 0.15
_TRIES = 12
_ZERO, _NAN = arb(0), arb("nan")
_OPERATORS: dict[str, Callable[..., arb]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
}


def sign_of(value: arb) -> int | None:
    """None where there is no value, or too few digits of it."""
    if value > _ZERO:
        return 1
    if value < _ZERO:
        return -1
    return 0 if value.is_finite() and value.rad() < _NARROW else None


def is_close(first: arb, second: arb) -> bool:
    gap = first - second
    return bool(gap.is_finite() and (gap.contains(0) or abs(gap) < abs(first) * 1e-40))


def allows(relation: str, side: int | None) -> bool:
    """Whether `left - right` with this sign makes the relation true."""
    return side in SIGNS[relation]


@lru_cache(maxsize=512)
def compiled(term: Term) -> Callable[[Values], arb]:
    """A quick function for the term's value. Call it at a precision of BITS."""
    return Estimate(term, Budget(math.inf))


class Survey:
    def __init__(self, points: Sequence[Values]) -> None:
        self.points = points
        self._values: dict[Term, list[arb]] = {}
        self._signs: dict[Term, frozenset[int | None]] = {}

    @classmethod
    def of(
        cls,
        given: tuple[Formula, ...],
        integers: tuple[str, ...],
        names: Sequence[str],
        reaches: Sequence[float] = NEAR,
        count: int = 40,
    ) -> Survey:
        draw, points = random.Random(0), []
        with numbers.precision(BITS):
            region = Region(Statement(FALSE, given, integers), names, Budget(math.inf))
            charts = [Chart(region, draw.sample(list(names), len(names))) for _ in range(6)]
            for turn in range(count * _TRIES if names else 1):
                choices = {name: _choice(draw, draw.choice(reaches)) for name in names}
                sample = charts[turn % len(charts)].point(choices)
                if not sample.miss[0]:
                    points.append(sample.values)
                if len(points) == count:
                    break
        return cls(points)

    @classmethod
    def of_regimes(
        cls, given: tuple[Formula, ...], integers: tuple[str, ...], names: Sequence[str]
    ) -> Survey:
        """Each variable in turn near each of its ends, with the others at plain values."""
        with numbers.precision(BITS):
            region = Region(Statement(FALSE, given, integers), names, Budget(math.inf))
            charts = [Chart(region, order) for order in (names, names[::-1])]
            plain = dict.fromkeys(names, Choice(0.3))
            moved = (plain | {name: Choice(side * NEAR[-2])} for name in names for side in (-1, 1))
            tries = ([chart.point(choices) for chart in charts] for choices in moved)
            inside = ([sample.values for sample in each if not sample.miss[0]] for each in tries)
            return cls([point for each in inside for point in each[:1]])

    def values(self, term: Term) -> list[arb]:
        with numbers.precision(BITS):
            return self._column(term)

    def _column(self, term: Term) -> list[arb]:
        """The guesses share most of their parts, so each part's values are kept."""
        if (column := self._values.get(term)) is not None:
            return column
        if isinstance(term, Var):
            column = [point.get(term.name, _NAN) for point in self.points]
        elif isinstance(term, App) and term.op in _OPERATORS:
            column = list(map(_OPERATORS[term.op], *map(self._column, term.args)))
        elif isinstance(term, App) and term.args and term.op != "sum":
            names = [f"x{place}" for place in range(len(term.args))]
            function = compiled(App(term.op, tuple(map(Var, names))))
            rows = zip(*map(self._column, term.args), strict=True)
            column = [function(dict(zip(names, row, strict=True))) for row in rows]
        else:
            function, needed = compiled(term), set(variables(term))
            column = [function(point) if needed <= point.keys() else _NAN for point in self.points]
        self._values[term] = column
        return column

    def signs(self, term: Term) -> frozenset[int | None]:
        if (seen := self._signs.get(term)) is None:
            seen = self._signs[term] = frozenset(map(sign_of, self.values(term)))
        return seen

    def sign(self, term: Term) -> int | None:
        seen = self.signs(term) - {None}
        if seen == {0}:
            return 0
        return next(iter(seen - {0})) if len(seen - {0}) == 1 else None

    def same(self, first: Term, second: Term) -> bool:
        pairs = [
            p for p in zip(self.values(first), self.values(second), strict=True) if p[0].is_finite()
        ]
        with numbers.precision(BITS):
            return bool(pairs) and all(is_close(*pair) for pair in pairs)

    def is_defined(self, term: Term) -> bool:
        return all(value.is_finite() for value in self.values(term))

    def holds(self, relation: Relation) -> bool:
        """Whether no point is seen where it fails or has no value."""
        gap = app("sub", relation.left, relation.right)
        seen = self.signs(gap) - {None}
        return self.is_defined(gap) and all(allows(relation.sign, side) for side in seen)

    def where(self, relation: Relation) -> Survey:
        sides = map(sign_of, self.values(app("sub", relation.left, relation.right)))
        pairs = zip(self.points, sides, strict=True)
        return Survey([point for point, side in pairs if allows(relation.sign, side)])


def _choice(draw: random.Random, reach: float) -> Choice:
    position = draw.uniform(-reach, reach)
    if draw.random() < _AT_AN_END:
        position = math.copysign(math.inf, position) if reach > 2 or position < 0 else position
    return Choice(position, piece=draw.randrange(6))

"""The range that the givens leave to one variable: its ends as terms, and points inside it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from flint import arb

from pacsym.algebra.arithmetic import extreme, subtract, tidy
from pacsym.algebra.equations import roots
from pacsym.algebra.parts import mentions
from pacsym.algebra.relations import is_strict, mirror
from pacsym.algebra.simplify import simplify
from pacsym.kernel.language.terms import Relation, Term, Var, app, variables
from pacsym.search.refute.estimate import Values
from pacsym.search.setting import Setting
from pacsym.search.survey import allows, compiled, sign_of

# Doubly logarithmic: the last is within exp(-200) of an end, or beyond exp(200).
_POSITIONS = [-6, -5.5, *(k / 6 for k in range(-30, 31)), 5.5, 6]
_STRETCHES = [arb(math.exp(math.sinh(position))) for position in _POSITIONS]


@dataclass(frozen=True)
class End:
    term: Term
    is_open: bool


class Range:
    def __init__(self, x: Var, setting: Setting) -> None:
        self.x, self.setting, self.survey = x, setting, setting.survey
        self.is_integer = x.name in setting.integers
        found = [pair for relation in setting.about(x) for pair in self._ends(relation)]
        self.lows, self.highs = (
            self._tightest([e for s, e in found if s == side], side) for side in (1, -1)
        )
        self._tests = [(compiled(app("sub", r.left, r.right)), r.sign) for r in setting.about(x)]

    @property
    def low(self) -> Term | None:
        return extreme("max", (end.term for end in self.lows)) if self.lows else None

    @property
    def high(self) -> Term | None:
        return extreme("min", (end.term for end in self.highs)) if self.highs else None

    @cached_property
    def room(self) -> list[Relation]:
        """What the other variables must meet for the range to have a point."""
        pairs = ((low, high) for low in self.lows for high in self.highs)
        found = (
            Relation(a.term, "<" if a.is_open or b.is_open else "<=", b.term) for a, b in pairs
        )
        return [r for r in found if r.left != r.right and variables(r.left, r.right)]

    @cached_property
    def outer(self) -> Setting:
        """The givens on the other variables."""
        return self.setting.without(self.x).adding(*self.room)

    def admits(self, point: Values) -> bool:
        value = point[self.x.name]
        if not value.is_finite() or (self.is_integer and not value.contains_integer()):
            return False
        return all(allows(sign, sign_of(gap(point))) for gap, sign in self._tests)

    def grid(self, point: Values, marks: Iterable[arb] = ()) -> list[arb]:
        """Ascending values of the variable that meet the givens, the others being as in `point`."""
        low, high = (None if end is None else compiled(end)(point) for end in (self.low, self.high))
        is_split = (low is None or low < 0) and (high is None or high > 0)
        stops = [low, arb(0), high] if is_split else [low, high]
        values = [v for a, b in pairwise(stops) for v in _between(a, b)]
        values += [v for v in (*stops, *marks) if v is not None and v.is_finite()]
        if self.is_integer:
            values = [w for v in values for w in (v.mid().floor(), v.mid().floor() + 1)]
        distinct = {value.mid().man_exp(): value for value in values}.values()
        return sorted((v for v in distinct if self.admits(point | {self.x.name: v})), key=arb.mid)

    def along(self, term: Term, point: Values) -> Callable[[arb], arb]:
        function, name = compiled(term), self.x.name
        return lambda value: function(point | {name: value})

    def _ends(self, relation: Relation) -> Iterator[tuple[int, End]]:
        """1 for a lower end, and -1 for an upper one."""
        x, is_open = self.x, is_strict(relation)
        relation = mirror(relation) if relation.right == x else relation
        if relation.left == x and not mentions(relation.right, x):
            sides = {"<": (-1,), ">": (1,), "=": (1, -1), "!": ()}[relation.sign[0]]
            yield from ((side, End(tidy(relation.right), is_open)) for side in sides)
            return
        for root in roots(app("sub", relation.left, relation.right), x, self.survey):
            side = self.survey.sign(app("sub", x, root))
            if side is not None and self.survey.is_defined(root) and relation.sign != "!=":
                end = End(simplify(root, self.survey), is_open)
                yield from ((each, end) for each in ((side,) if side else (1, -1)))

    def _tightest(self, ends: list[End], side: int) -> list[End]:
        kept = sorted(dict.fromkeys(ends), key=lambda end: end.is_open)
        for end in kept.copy():
            gaps = (
                self.survey.sign(subtract(other.term, end.term)) for other in kept if other != end
            )
            if any(gap in (0, side) for gap in gaps):
                kept.remove(end)
        return kept


def _between(low: arb | None, high: arb | None) -> Iterator[arb]:
    for stretch in _STRETCHES:
        if low is not None and high is not None:
            yield (low + (high - low) * stretch / (1 + stretch)).mid()
        elif (end := high if low is None else low) is not None:
            step = stretch * (1 if end.contains(0) else abs(end))
            yield (end - step if low is None else end + step).mid()

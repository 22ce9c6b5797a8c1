"""The least value of a term along one variable, found numerically at each sample."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

from flint import arb

from pacsym.kernel.language.terms import Term
from pacsym.search.ranges import Range
from pacsym.search.refute.estimate import Values
from pacsym.search.survey import compiled, is_close

_GOLDEN = (math.sqrt(5) - 1) / 2
_SECTIONS = 45


@dataclass(frozen=True)
class Bottom:
    point: Values
    place: arb
    value: arb
    # -1 or 1 if nothing was lower than the first or the last point of the grid.
    edge: int


class Landscape:
    def __init__(self, term: Term, span: Range) -> None:
        self.term, self.span = term, span

    @cached_property
    def bottoms(self) -> list[Bottom]:
        points = self.span.survey.points
        found = map(self._bottom, points if len(self.span.setting.names) > 1 else points[:1])
        return [bottom for bottom in found if bottom]

    def values(self, choice: Term) -> list[arb | None]:
        """The term where the variable is `choice`. None is where that is not allowed."""
        found: list[arb | None] = []
        for bottom in self.bottoms:
            there = bottom.point | {self.span.x.name: compiled(choice)(bottom.point)}
            value = compiled(self.term)(there) if self.span.admits(there) else None
            # At a tie inside a ceiling, a ball cannot tell. Such a sample speaks against nothing.
            # Nor does one at which the choice is too near an open end to be told from it.
            x = there[self.span.x.name]
            ends = (compiled(end)(there) for end in (self.span.low, self.span.high) if end)
            is_blurred = value is None and bottom.edge and any(_is_beside(x, end) for end in ends)
            if x.is_finite() and (is_blurred or not _is_sharp(x)):
                value = bottom.value
            found.append(value if value is not None and value.is_finite() else None)
        return found

    def wins(self, choice: Term) -> list[bool]:
        return [
            value is not None and (value < bottom.value or is_close(value, bottom.value))
            for value, bottom in zip(self.values(choice), self.bottoms, strict=True)
        ]

    def losses(self, choice: Term) -> list[float]:
        """At each sample, the logarithm of the factor by which the choice misses the best."""
        found = []
        for value, bottom in zip(self.values(choice), self.bottoms, strict=True):
            if value is None:
                found.append(math.inf)
            elif value * bottom.value > 0:
                loss = (value / bottom.value).log() * (1 if value > 0 else -1)
                found.append(min(max(float(loss), 0), 50))
            else:
                found.append(50 * (not is_close(value, bottom.value)))
        return found

    def _bottom(self, point: Values) -> Bottom | None:
        height = self.span.along(self.term, point)
        row = [(x, y) for x in self.span.grid(point) if _is_sharp(y := height(x))]
        if not row:
            return None
        best = min(range(len(row)), key=lambda place: row[place][1].mid())
        for edge, place in ((-1, 0), (1, len(row) - 1)):
            if row[place][1].overlaps(row[best][1]):
                return Bottom(point, *row[place], edge)
        low, high = row[best - 1][0], row[best + 1][0]
        found = [row[best]]
        for _ in range(_SECTIONS):
            if low > 0 and high > 4 * low:
                a, b = (low * (high / low) ** share for share in (1 - _GOLDEN, _GOLDEN))
            else:
                a, b = (low + (high - low) * share for share in (1 - _GOLDEN, _GOLDEN))
            low, high = (low, b.mid()) if height(a) < height(b) else (a.mid(), high)
        ends = (low.floor(), low.floor() + 1) if self.span.is_integer else (low,)
        found += [(x, height(x)) for x in ends if self.span.admits(point | {self.span.x.name: x})]
        return Bottom(
            point, *min((p for p in found if _is_sharp(p[1])), key=lambda p: p[1].mid()), 0
        )


def _is_beside(value: arb, end: arb) -> bool:
    return not (value - end).is_zero() and bool(abs(value - end) < 1e-25)


def _is_sharp(value: arb) -> bool:
    return bool(value.is_finite() and (value.rel_accuracy_bits() > 60 or value.rad() < 1e-90))

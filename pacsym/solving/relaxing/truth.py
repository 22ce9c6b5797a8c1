"""Where an inequality really turns at each sample, to try thresholds against."""

from __future__ import annotations

from functools import cached_property

from flint import arb

from pacsym.kernel.language.terms import Relation, Term, app
from pacsym.search.ranges import Range
from pacsym.search.refute.estimate import Values
from pacsym.search.survey import Survey, allows, compiled, sign_of

_OVERFLOWING = 1e30
_RANDOM_POINTS = 30
_HALVINGS = 12
_MOST = 0.6
_WORST_LOSS = 4.0
_TRIED_BEYOND = (0, 1, 2, 4, 8, 16, -1)


def holds(relation: Relation, point: Values) -> bool | None:
    """False where it has no value, and None where too few digits are known."""
    if not (gap := compiled(app("sub", relation.left, relation.right))(point)).is_finite():
        return (
            None
            if any(abs(x) > _OVERFLOWING or 0 < abs(x) * _OVERFLOWING < 1 for x in point.values())
            else False
        )
    side = sign_of(gap)
    return (
        None if side is None or (side == 0 and not gap.is_zero()) else allows(relation.sign, side)
    )


class Truth:
    """`side` is 1 where the unknown has to be large, and -1 where it has to be small."""

    def __init__(self, relation: Relation, span: Range, side: int) -> None:
        self.relation, self.span, self.side = relation, span, side
        setting = span.setting
        regimes = Survey.of_regimes(setting.given, setting.integers, setting.names)
        points = [*span.survey.points[:_RANDOM_POINTS], *regimes.points]
        self.points = points if len(span.setting.names) > 1 else points[:1]
        self.grids = [span.grid(point)[::side] for point in self.points]

    @cached_property
    def crossings(self) -> list[arb | None]:
        """The value from which on it holds; None if it fails at the far end."""
        return list(map(self._crossing, self.points, self.grids))

    @property
    def turns(self) -> bool:
        """Whether it comes to hold. At an extreme sample that may be beyond the grid."""
        return sum(crossing is not None for crossing in self.crossings) >= _MOST * len(self.points)

    def suffices(self, relation: Relation, threshold: Term) -> bool:
        """Whether the threshold has a value, and the relation holds at some points beyond it."""
        name = self.span.x.name
        for point, grid in zip(self.points, self.grids, strict=True):
            if not (value := compiled(threshold)(point)).is_finite():
                return False
            first = value + self.side * abs(value) * 1e-9
            beyond = [first] if self.span.admits(point | {name: first}) else []
            beyond += [x for x in grid if (x - first) * self.side > 0]
            tried = (
                beyond[place] for place in _TRIED_BEYOND if -len(beyond) <= place < len(beyond)
            )
            if any(holds(relation, point | {name: x}) is False for x in tried):
                return False
        return True

    def loss(self, threshold: Term) -> float:
        """The logarithm of the factor by which it overshoots: between the mean and the worst."""
        losses = []
        for point, crossing, grid in zip(self.points, self.crossings, self.grids, strict=True):
            value = compiled(threshold)(point)
            # To pass the far end of the range is no worse than to reach it.
            value = grid[-1] if grid and (value - grid[-1]) * self.side > 0 else value
            if crossing is None:
                continue
            if (value - crossing) * self.side <= 0:
                losses.append(0.0)
            elif value * crossing > 0:
                losses.append(min(abs(float((value / crossing).log())), _WORST_LOSS))
            else:
                losses.append(_WORST_LOSS)
        if not losses:
            return _WORST_LOSS
        return (sum(losses) / len(losses) + sorted(losses)[len(losses) * 9 // 10] + max(losses)) / 3

    def _crossing(self, point: Values, grid: list[arb]) -> arb | None:
        name = self.span.x.name
        good: arb | None = None
        for bad in reversed(grid):
            found = holds(self.relation, point | {name: bad})
            if found is False:
                if good is None:
                    return None
                for _ in range(0 if self.span.is_integer and abs(good - bad) < 2 else _HALVINGS):
                    middle = (
                        good * (bad / good).sqrt() if good * bad > 0 else (good + bad) / 2
                    ).mid()
                    middle = middle.floor() if self.span.is_integer else middle
                    good, bad = (
                        (middle, bad)
                        if holds(self.relation, point | {name: middle})
                        else (good, middle)
                    )
                return good
            good = bad if found else good
        return good

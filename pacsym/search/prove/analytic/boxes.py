"""A smooth goal with room to spare, on a box: bisect, and bound it on each piece by a plane."""

from __future__ import annotations

from functools import partial

from flint import arb, fmpq

from pacsym.kernel.normal.calculus import derivative
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import Poly
from pacsym.search.prove.analytic.lines import rounded_down, simple_between
from pacsym.search.prove.forms import is_smooth
from pacsym.search.prove.plans import Plan
from pacsym.search.prove.samples import Cloud
from pacsym.search.prove.scene import Budget, Scene

Box = dict[str, tuple[fmpq, fmpq]]
_MOST_VARIABLES, _DEEPEST = 5, 40


class _Failed(Exception):
    pass


def by_boxes(goal: Goal, scene: Scene, budget: Budget) -> Plan | None:
    names, box = sorted(goal.poly.names), Box()
    if not 2 <= len(names) <= _MOST_VARIABLES or 0 in scene.cloud.signs(goal.poly):
        return None
    for name in names:
        low, high, _, _ = goal.context.range(Poly.variable(name))
        if low is None or high is None or not is_smooth(goal.poly, name):
            return None
        box[name] = low, high
    try:
        return _Surface(goal.poly, names, budget).over(goal, box, 0)
    except _Failed:
        return None


class _Surface:
    def __init__(self, poly: Poly, names: list[str], budget: Budget) -> None:
        self.poly, self.budget = poly, budget
        self.slopes = {name: derivative(poly, name) for name in names}

    def over(self, goal: Goal, box: Box, depth: int) -> Plan:
        context = goal.context
        self.budget.left -= 4 + sum(len(slope.terms) for slope in self.slopes.values()) / 2
        if context.is_empty or context.range(self.poly).signs == {1}:
            return Plan(goal, "evident")
        ranges = {name: context.range(slope) for name, slope in self.slopes.items()}
        # From each variable's end, the least slope inwards, and how far that lets the goal fall.
        falls: dict[str, tuple[fmpq | None, int, fmpq]] = {}
        for name, (least, most, _, _) in ranges.items():
            falls[name] = None, 1, fmpq(0)
            if least is not None and most is not None:
                side, slope = (1, least) if least + most >= 0 else (-1, -most)
                slope = min(fmpq(0), rounded_down(arb(slope)) or fmpq(0))
                falls[name] = -slope * (box[name][1] - box[name][0]), side, slope
        corner = {name: box[name][side < 0] for name, (_, side, _) in falls.items()}
        value = Cloud({name: [arb(x)] for name, x in corner.items()}, 1).values(self.poly)[0]
        if self.budget.left < 0 or depth > _DEEPEST or not value > 0:
            raise _Failed
        drops = [fall for fall, _, _ in falls.values() if fall is not None]
        if len(drops) == len(box) and value > sum(drops, fmpq(0)):
            return self._from_corner(goal, box, falls)
        name = max(
            box, key=lambda x: (falls[x][0] is None, falls[x][0] or 0, box[x][1] - box[x][0])
        )
        low, high = box[name]
        if not low < high:
            raise _Failed
        middle = simple_between(arb(low + (high - low) * 2 / 5), arb(high - (high - low) * 2 / 5))
        plan = Plan(goal, "cases", term=Poly.variable(name) - middle)
        for position, ends in ((-2, (low, middle)), (-1, (middle, high))):
            plan.expand(position, partial(self.over, box=box | {name: ends}, depth=depth + 1))
        return plan

    def _from_corner(
        self, goal: Goal, box: Box, falls: dict[str, tuple[fmpq | None, int, fmpq]]
    ) -> Plan:
        plane = Poly.total(
            (Poly.variable(name) - box[name][side < 0]) * side * slope + (fall or 0)
            for name, (fall, side, slope) in falls.items()
        )
        self.budget.left -= 15 * len(box)
        return Plan(goal, "add", term=plane, strict=False).expand(
            -1, partial(self._to_ends, box=box, sides=[(x, s) for x, (_, s, _) in falls.items()])
        )

    def _to_ends(self, goal: Goal, box: Box, sides: list[tuple[str, int]]) -> Goal | Plan:
        if not sides:
            return goal
        name, side = sides[0]
        start, end = map(Poly.number, box[name][::side])
        plan = Plan(
            goal, "monotone", name=name, start=start, ends=[end], direction=side, strict=False
        )
        return plan.expand(-2, partial(self._to_ends, box=box, sides=sides[1:]))

"""Identities by calculus: a term whose derivative is 0 keeps the value that it has at one point."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pacsym.kernel.language.functions import SINCE_FORMAT_2
from pacsym.kernel.normal.calculus import derivative
from pacsym.kernel.normal.factors import is_zero
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import ONE, ZERO, Poly
from pacsym.search.prove.forms import atoms, is_smooth
from pacsym.search.prove.plans import Move, Plan
from pacsym.search.prove.scene import Scene

# Identities among the other functions are a matter for the normal form.
_KNOWN_BY_SLOPE = [name for name, record in SINCE_FORMAT_2.items() if record.smooth]


def flat(goal: Goal, scene: Scene) -> Iterator[Move]:
    if not (curves := atoms(goal.poly, *_KNOWN_BY_SLOPE)) or goal.sign != ">=":
        return
    if scene.cloud.signs(goal.poly) != {0}:
        return
    for name in sorted({name for atom in curves for name in atom.names}):
        if not is_smooth(goal.poly, name):
            continue
        is_plain = is_zero(derivative(goal.poly, name))
        if not is_plain and not atoms(goal.poly, "atan"):
            continue
        ends = {
            side: [bound.value for bound in scene.bounds(name, -side) if bound.is_evident]
            for side in (1, -1)
        }
        for start in (ZERO, ONE, -ONE):
            cloud = scene.cloud.with_column(name, scene.cloud.values(start))
            if cloud.signs(goal.poly) == {0}:
                yield -3 if is_plain else 0, partial(_both_ways, goal, name, start, ends)
                break


def _both_ways(goal: Goal, name: str, start: Poly, ends: dict[int, list[Poly]]) -> Plan:
    def away(inner: Goal, side: int) -> Goal | Plan:
        if inner.context.is_empty:
            return inner
        way = {"start": start, "ends": ends[side], "direction": side}
        return Plan(inner, "monotone", name=name, strict=False, **way)

    plan = Plan(goal, "cases", term=Poly.variable(name) - start)
    return plan.expand(-2, partial(away, side=-1)).expand(-1, partial(away, side=1))

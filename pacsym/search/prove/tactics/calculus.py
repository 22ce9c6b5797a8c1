"""Removing one variable of several, by the sign of a derivative."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

from pacsym.kernel.normal.calculus import derivative
from pacsym.kernel.normal.factors import is_zero
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import ONE, ZERO, Poly
from pacsym.search.prove.forms import is_smooth
from pacsym.search.prove.isolate import roots
from pacsym.search.prove.plans import Build, Move, Plan
from pacsym.search.prove.scene import Scene
from pacsym.search.prove.tactics.slopes import (
    Form,
    best_form,
    forms,
    from_limit,
    from_start,
    in_form,
    reluctance,
    value_at,
)

# The moves for one form of the goal in one variable, from some cost up.
_InForm = Callable[[Goal, Scene, str, Form, int], Iterator[Move]]


def _variables(goal: Goal, scene: Scene) -> list[str]:
    """The least entangled first. A lone one between numbers is left to `one_variable`."""
    names = sorted(goal.poly.names)
    if len(names) == 1 and not any(
        bound.value.names for side in (1, -1) for bound in scene.bounds(names[0], side)
    ):
        return []
    smooth = (name for name in names if is_smooth(goal.poly, name))
    return sorted(smooth, key=lambda name: sum(name in a.names for a, _, _ in goal.poly.parts))


def _ends(scene: Scene, name: str, side: int) -> list[list[Poly]]:
    """The bounds to keep on the far side: the evident ones, and failing that all."""
    bounds = scene.bounds(name, -side)
    evident = [bound.value for bound in bounds if bound.is_evident and len(bound.value.text) < 60]
    return [evident] + [[bound.value for bound in bounds]] * (len(evident) < len(bounds))


def _signs_at(scene: Scene, poly: Poly, name: str, point: Poly) -> set[int]:
    return scene.cloud.with_column(name, scene.cloud.values(point)).signs(poly)


def _strictness(goal: Goal, at_start: set[int]) -> list[bool]:
    if goal.sign != ">":
        return [False]
    return [True] if 1 not in at_start else [True, False] if 0 in at_start else [False, True]


def _each_form(goal: Goal, scene: Scene, moves: _InForm) -> Iterator[Move]:
    def in_variable(name: str) -> Iterator[Move]:
        yield from moves(goal, scene, name, best_form(goal, scene, name), cost)
        yield cost + 1, partial(in_others, name)

    def in_others(name: str) -> Iterator[Move]:
        for form in forms(goal, scene, name)[1:3]:
            yield from moves(goal, scene, name, form, cost + 1)

    cost = 1 + reluctance(goal.poly)
    for name in _variables(goal, scene):
        yield cost, partial(in_variable, name)


def monotone(goal: Goal, scene: Scene) -> Iterator[Move]:
    return _each_form(goal, scene, _monotone)


def _monotone(goal: Goal, scene: Scene, name: str, form: Form, cost: int) -> Iterator[Move]:
    build: Build
    if not (side := scene.cloud.side(form.slope)):
        return
    cost += not goal.context.knows(form.slope * side, ">=")
    starts: list[Poly | None] = [bound.value for bound in scene.bounds(name, side)]
    for start in starts or [None]:
        at_start = set() if start is None else _signs_at(scene, form.poly, name, start)
        if -1 in at_start:
            continue
        for extra, strict in enumerate(_strictness(goal, at_start)):
            if start is None or value_at(goal, form.poly, name, start) is None:
                build = partial(from_limit, name=name, start=start, side=side, strict=strict)
                yield cost + 2 + extra, partial(in_form, goal, form, build)
                continue
            for wider, ends in enumerate(_ends(scene, name, side)):
                build = partial(
                    from_start, name=name, start=start, ends=ends, side=side, strict=strict
                )
                yield cost + extra + 2 * wider, partial(in_form, goal, form, build)


def turning(goal: Goal, scene: Scene) -> Iterator[Move]:
    """A slope of either sign: a minimum inside, or a concave goal."""
    return _each_form(goal, scene, _turning_later)


def _turning_later(goal: Goal, scene: Scene, name: str, form: Form, cost: int) -> Iterator[Move]:
    """Where the slope seems to keep its sign, a turning point is seldom of use."""
    wait = 2 * abs(scene.cloud.side(form.slope))
    yield cost + wait, partial(_turning, goal, scene, name, form, cost)


def _turning(goal: Goal, scene: Scene, name: str, form: Form, cost: int) -> Iterator[Move]:
    x, rising = Poly.variable(name), scene.cloud.side(form.slope)
    if not rising and not scene.cloud.refutes(-derivative(form.slope, name), ">="):
        for low in scene.bounds(name, 1)[:2]:
            for high in scene.bounds(name, -1)[:2]:
                build = partial(Plan, rule="concave", name=name, start=low.value, end=high.value)
                yield cost, partial(in_form, goal, form, build)
    known = [bound.value for bound in scene.bounds(name, rising)] if rising else []
    for point in _turning_points(goal, scene, form, name):
        at_point = _signs_at(scene, form.poly, name, point)
        for condition in _open_conditions(scene, point)[:1]:
            yield cost + 1, partial(Plan, goal, "cases", term=condition)
        if point in known or not at_point:
            continue
        if -1 not in at_point and not scene.cloud.refutes(form.slope * (x - point), ">="):
            build = partial(_from_minimum, scene=scene, name=name, point=point)
            yield cost + 2 * abs(rising), partial(in_form, goal, form, build)
        if not scene.cloud.side(x - point) and (at_point == {0} or len(point.text) < 30):
            yield cost + 2, partial(Plan, goal, "cases", term=x - point)


def _turning_points(goal: Goal, scene: Scene, form: Form, name: str) -> list[Poly]:
    points = [root.value for root in roots(goal.context, form.slope, name)]
    others = [Poly.variable(other) for other in sorted(goal.poly.names - {name})]
    for guess in [ZERO, ONE, *others] if not points else ():
        if _signs_at(scene, form.slope, name, guess) == {0}:
            slope = value_at(goal, form.slope, name, guess)
            points += [guess] if slope is not None and is_zero(slope) else []
    return list(dict.fromkeys(points))[:3]


def _open_conditions(scene: Scene, point: Poly) -> list[Poly]:
    """The terms under a root or logarithm in the point that are negative at some samples."""
    inside = [
        atom.args[0]
        for atom, _, fractional in point.parts
        if atom.kind == "log" or (atom.kind == "base" and fractional)
    ]
    return [-term for term in inside if {1, -1} <= scene.cloud.signs(term)]


def _from_minimum(goal: Goal, scene: Scene, name: str, point: Poly) -> Plan:
    def away(inner: Goal, side: int) -> Goal | Plan:
        if inner.context.is_empty:
            return inner
        return from_start(inner, name, point, _ends(scene, name, side)[0], side, False)

    plan = Plan(goal, "cases", term=Poly.variable(name) - point)
    return plan.expand(-2, partial(away, side=-1)).expand(-1, partial(away, side=1))


def boundaries(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Treat a closed end apart, settle a variable's sign, or say which of two bounds is tighter."""
    for name in sorted(goal.poly.names):
        x = Poly.variable(name)
        if {1, -1} <= scene.cloud.signs(x):
            yield 4, partial(Plan, goal, "cases", term=x)
        elif (side := scene.cloud.side(x)) and -side in goal.context.signs(x):
            yield 3, partial(Plan, goal, "have", term=x * side, sign=">=")
        for side in (1, -1):
            bounds = scene.bounds(name, side)
            for value, is_evident in bounds:
                if is_evident and not goal.context.knows((x - value) * side, ">"):
                    cost = 3 if not value.terms or goal.sign == ">" else 5
                    cost += 2 * (name in goal.context.integers and bool(value.terms))
                    yield cost, partial(Plan, goal, "cases", term=(value - x) * side)
            for first, second in combinations(bounds[:3], 2):
                if not scene.cloud.side(first.value - second.value):
                    yield 4, partial(Plan, goal, "cases", term=first.value - second.value)

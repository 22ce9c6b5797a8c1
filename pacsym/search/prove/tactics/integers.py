"""Floors, whole numbers and induction."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from typing import Any

from flint import fmpq

from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import Atom, Poly
from pacsym.search.prove.forms import atoms, builder, is_smooth, outer_powers
from pacsym.search.prove.plans import Move, Plan
from pacsym.search.prove.scene import Scene
from pacsym.search.prove.tactics.facts import cancel
from pacsym.search.prove.tactics.substitutions import name_atom

_MOST_VALUES = 128


def floor_in_goal(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Put an integer variable, between its two bounds, in the place of a floor."""
    ends = [end for atom in atoms(goal.poly, "sum") for end in atom.args[2:]]
    for atom in [atom for poly in (goal.poly, *ends) for atom in atoms(poly, "floor")][-1:]:
        yield 0, partial(_floor_as_variable, goal, atom)


def floor_in_facts(goal: Goal, scene: Scene) -> Iterator[Move]:
    facts = [
        fact for fact, _ in scene.links if fact.names & goal.poly.names or not scene.cloud.size
    ]
    for atom in [atom for fact in facts for atom in atoms(fact, "floor")][-1:]:
        yield 1, partial(_floor_as_variable, goal, atom)
        for fact in facts:
            scale, rest = fact.linear_in(atom)
            if (scale.value or 0) > 0 and not atoms(rest, "floor"):
                relaxed = rest + scale * atom.args[0]
                if not goal.context.knows(relaxed, ">="):
                    yield -1, partial(_without_floor, goal, atom, fact, relaxed)


def _without_floor(goal: Goal, atom: Atom, fact: Poly, relaxed: Poly) -> Plan:
    """What is at least a ceiling is at least its argument."""

    def prove(inner: Goal) -> Plan:
        return Plan(inner, "floor", term=atom.args[0]).then("add", term=fact, strict=False)

    return Plan(goal, "have", term=relaxed, sign=">=").expand(-2, prove)


def _floor_as_variable(goal: Goal, atom: Atom) -> Plan:
    return Plan(goal, "floor", term=atom.args[0]).expand(-1, lambda g: name_atom(g, atom, "k"))


def whole_numbers(goal: Goal, scene: Scene) -> Iterator[Move]:
    context, (scale, shape) = goal.context, goal.poly.shape
    if shape.terms and context.is_integer(shape):
        # The least value that the goal allows, less one, must be beaten strictly.
        step = goal.poly / abs(scale)
        level = -step.constant
        least = level.floor() + 1 if goal.sign == ">" else level.ceil()
        weaker = step - step.constant - fmpq(least - 1)
        if (weaker, ">") != (step, goal.sign):
            yield 3, partial(Plan, goal, "have", term=weaker, sign=">")
    for name in sorted(goal.poly.names & context.integers):
        low = context.range(x := Poly.variable(name)).low
        if ends := _short_range(goal, x):
            if goal.poly.names != x.names:
                yield 3, partial(_each_value, goal, x, *ends)
        elif low is not None and not is_smooth(goal.poly, name):
            yield 4, partial(Plan, goal, "cases", term=x - low - 1)


def few_values(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Try each value of a goal's only variable."""
    if len(goal.poly.names) == 1 and goal.poly.names <= goal.context.integers:
        x = Poly.variable(min(goal.poly.names))
        if ends := _short_range(goal, x):
            is_quick = ends[1] - ends[0] < 8 or not is_smooth(goal.poly, x.text)
            yield -4 if is_quick else 3, partial(_each_value, goal, x, *ends)


def remainders(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Split on a sum of integers with two or three values, as n - 2*floor(n/2). Each pins one."""
    for shape, (low, high, _, _) in goal.context.table.items():
        is_tie = shape.is_linear and len(shape.terms) > 1 and shape.names & goal.poly.names
        is_short = low is not None and high is not None and 0 < high - low <= 2
        if is_tie and is_short and goal.context.is_integer(shape):
            yield 0, partial(Plan, goal, "cases", term=shape - high)
            return


def _short_range(goal: Goal, x: Poly) -> tuple[fmpq, fmpq] | None:
    low, high, _, _ = goal.context.range(x)
    if low is not None and high is not None and 0 < high - low <= _MOST_VALUES:
        return low, high
    return None


def factorials_in_order(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Split where two factorials are equal, so that an induction can start from there."""
    arguments = [atom.args[0] for atom in atoms(goal.poly, "gamma")]
    gaps = ((a - b).shape[1] for a, b in combinations(arguments, 2))
    for gap in dict.fromkeys(gaps):
        if gap.is_linear and {1, -1} <= scene.cloud.signs(gap):
            yield 2, partial(Plan, goal, "cases", term=gap)


def _each_value(goal: Goal, x: Poly, low: fmpq, high: fmpq) -> Plan:
    if low == high:
        return Plan(goal, "replace", atom=x.atom, term=Poly.number(low))
    middle = fmpq(((low + high) / 2).floor())
    plan = Plan(goal, "cases", term=x - middle - 1)
    for position, (first, last) in ((-2, (low, middle)), (-1, (middle + 1, high))):
        plan.expand(position, partial(_each_value, x=x, low=first, high=last))
    return plan


def induction(goal: Goal, scene: Scene) -> Iterator[Move]:
    context = goal.context
    recurrent = atoms(goal.poly, "sum", "gamma", "binomial", "pow", "exp")
    assumed = {atom for poly, _ in scene.links for atom in atoms(poly, "sum", "gamma", "pow")}
    for name in sorted(goal.poly.names & context.integers):
        own = [atom for atom in recurrent if name in atom.names]
        if not own or any(
            a.kind == "sum" and name in a.args[0].names - a.args[1].names for a in own
        ):
            continue
        cost = 4 if all(atom.kind == "exp" for atom in own) else -1
        cost += 4 * any(name in atom.names for atom in assumed)
        for side in (1, -1):
            ends = [bound.value for bound in scene.bounds(name, -side) if bound.is_evident]
            for start, _ in scene.bounds(name, side):
                if context.is_integer(start):
                    args = {"name": name, "start": start, "ends": ends, "direction": side}
                    for rank, key in enumerate(_keys(goal.poly, name)[:2]):
                        yield cost + rank + 2 * (side < 0), partial(_induct, goal, args, key)
                    yield cost + 4, partial(Plan, goal, "induct", **args)


def _keys(poly: Poly, name: str) -> list[Atom]:
    """The atoms for which the hypothesis is worth solving, the least tractable first."""

    def rank(atom: Atom) -> int:
        kinds = {atom.kind, *(part.kind for arg in atom.args for part, _, _ in arg.parts)}
        return (
            0 if kinds & {"sum", "gamma", "binomial"} else 1 if atom.kind in ("pow", "exp") else 2
        )

    found = [atom for atom, _ in outer_powers(poly) if name in atom.names and rank(atom) < 2]
    return sorted(dict.fromkeys(found), key=rank)


def _induct(goal: Goal, args: dict[str, Any], key: Atom) -> Plan | None:
    """In the step, take the new terms off each sum, and cancel the key by the hypothesis."""
    plan, x = Plan(goal, "induct", **args), Atom.named(args["name"])
    make = builder(plan.last.context)
    for old in sorted(atoms(goal.poly, "sum"), key=lambda atom: atom.args[3].constant):
        new = make.rebuild(Poly.power(old, 1), {x: Poly.power(x, 1) + args["direction"]}).atom
        if new and new.args[:3] == old.args[:3] and (new.args[3] - old.args[3]).constant > 0:
            plan.then("split_sum", atom=new, term=old.args[3])
    return plan.finish(partial(cancel, fact=goal.poly, atom=key))

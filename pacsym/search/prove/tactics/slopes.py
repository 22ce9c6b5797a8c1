"""What the calculus tactics share: the forms worth differentiating, and plans along a slope."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from pacsym.kernel.caching import memoised
from pacsym.kernel.normal.calculus import derivative
from pacsym.kernel.normal.context import Context
from pacsym.kernel.normal.normaliser import Goal, Normaliser
from pacsym.kernel.normal.poly import ONE, Atom, Poly, fresh
from pacsym.search.prove.forms import (
    atoms,
    coefficient,
    grouped,
    numerator,
    outer_powers,
    quotient,
    unit,
)
from pacsym.search.prove.plans import Build, Plan, is_evident
from pacsym.search.prove.scene import Scene
from pacsym.search.prove.tactics.algebra import has_denominator
from pacsym.search.prove.tactics.substitutions import change_variable

_MOST_EXPONENTIALS = 3


class Form(NamedTuple):
    """The goal is divisor*poly, for a divisor that seems positive."""

    divisor: Poly
    poly: Poly
    slope: Poly
    # How much is left to do after differentiating: transcendental atoms, terms, characters.
    weight: tuple[int, int, int]


def reluctance(poly: Poly) -> int:
    """The further cost of differentiating what is better first cleared, or taken in logarithms."""
    if has_denominator(poly):
        return 2
    powers = grouped(poly, lambda atom, _: atom.kind == "exp" and bool(atom.names))
    bases = (log for key in powers for atom, _ in key for log in atoms(atom.args[0], "log"))
    return 2 * (len(powers) == 2 and any(log.names for log in bases))


def best_form(goal: Goal, scene: Scene, name: str) -> Form:
    """The first of `forms`, without the others if the goal's own slope has an evident sign."""
    slope = derivative(goal.poly, name)
    if len(scene.cloud.signs(slope) - {0}) < 2 and _is_settled(goal.context, slope):
        return Form(ONE, goal.poly, slope, (0, 0, 0))
    return forms(goal, scene, name)[0]


def _is_settled(context: Context, slope: Poly) -> bool:
    return len(context.signs(slope) - {0}) < 2


@memoised
def forms(goal: Goal, scene: Scene, name: str) -> list[Form]:
    """The goal, and the goal divided so that a logarithm or the like stands alone. Best first.

    A goal with a denominator is taken as it is: its numerator is a goal too, with its own forms.
    """
    context, f = goal.context, goal.poly
    divided = {ONE: f}
    powers = [(atom, q) for atom, q in outer_powers(f) if name in atom.names]
    transcendental = any(atom.kind != "var" or q.denominator != 1 for atom, q in powers)
    if not transcendental or has_denominator(f):
        powers = []
    elif sum(atom.kind == "exp" for atom in dict(powers)) > _MOST_EXPONENTIALS:
        # These are the pieces of a few exponentials of sums, and mean nothing apart.
        for key in filter(None, grouped(f, lambda a, _: a.kind == "exp" and name in a.names)):
            divided[unit(key)] = quotient(context, f, unit(key))
        powers = [(atom, q) for atom, q in powers if atom.kind != "exp"]
    for pair in dict(sorted(powers)).items():
        lead = coefficient(f, pair)
        rest = f - lead * unit((pair,))
        if name in lead.names and (side := scene.cloud.side(lead)):
            divided[lead * side] = unit((pair,)) * side + _each_over(context, rest, lead * side)
        if pair[0].kind in ("exp", "var") and scene.cloud.signs(unit((pair,))) == {1}:
            divided[unit((pair,))] = quotient(context, f, unit((pair,)))
    found: dict[Poly, Form] = {}
    for divisor, poly in divided.items():
        slope = derivative(poly, name)
        core = numerator(context, slope)
        hard = [atom for atom in atoms(core, "log", "exp", "base") if name in atom.names]
        size = sum(name in unit(monomial).names for monomial in core.terms)
        weight = (0, 0, 0) if _is_settled(context, slope) else (len(hard), size, len(core.text))
        found.setdefault(core.primitive[1], Form(divisor, poly, slope, weight))
    return sorted(found.values(), key=lambda form: form.weight)


def _each_over(context: Context, top: Poly, bottom: Poly) -> Poly:
    """top/bottom, where each logarithm's coefficient cancels what it can by itself."""
    whole = quotient(context, top, bottom)
    groups = grouped(top, lambda atom, _: atom.kind == "log" and bool(atom.names))
    if len(bottom.terms) == 1 or len(groups) == 1 or atoms(bottom, "log"):
        return whole
    apart = Poly.total(unit(key) * quotient(context, c, bottom) for key, c in groups.items())
    return min(whole, apart, key=lambda poly: len(poly.terms))


def in_form(goal: Goal, form: Form, build: Build) -> Plan | None:
    if form.divisor == ONE:
        return build(goal)
    return Plan(goal, "multiply", terms=[form.divisor, form.poly], powers=[1, 1]).finish(build)


def from_start(
    goal: Goal, name: str, start: Poly, ends: list[Poly], side: int, strict: bool
) -> Plan:
    plan = Plan(goal, "monotone", name=name, start=start, ends=ends, direction=side, strict=strict)
    x = Poly.variable(name)
    for position, premise in enumerate(plan.premises):
        for bound, way in ((start, side), *((end, -side) for end in ends)):
            if isinstance(premise, Goal) and premise.poly == (x - bound) * way:
                plan.expand(position, partial(_through_logarithms, larger=x if way > 0 else bound))
    return plan


def _through_logarithms(goal: Goal, larger: Poly) -> Goal | Plan:
    """A bound that was solved out of a logarithm is often evident once it is put back."""
    if goal.context.knows(larger - goal.poly, ">"):
        plan = Plan(goal, "order", term=larger, function="log")
        if is_evident(plan.leaves()):
            return plan
    return goal


def from_limit(goal: Goal, name: str, start: Poly | None, side: int, strict: bool) -> Plan | None:
    """Rise from the limit at an end where the goal has no value. None is an infinite end."""
    x = Poly.variable(name)

    def from_zero(inner: Goal, new: str) -> Plan:
        ends = [
            end.value
            for end in Scene(inner.context, None).bounds(new, -1)
            if end.is_evident and len(end.value.text) < 60
        ]
        return Plan(inner, "limit", name=new, ends=ends, strict=strict)

    if start is not None and not start.terms and side == 1:
        return from_zero(goal, name)
    if start is None and not goal.context.knows(x * -side, ">"):
        return Plan(goal, "cases", term=x * -side - 1)
    new = fresh("t", goal.context.names)
    distance = x.raised(-1) * -side if start is None else (x - start) * side
    plan = change_variable(goal, name, new, distance)
    return plan.expand(-1, lambda inner: from_zero(inner, new)) if plan else None


def value_at(goal: Goal, poly: Poly, name: str, point: Poly) -> Poly | None:
    """The term at a point, or None where it is evidently undefined."""
    n = Normaliser(goal.context.without(lambda fact: name in fact.names))
    result = n.rebuild(poly, {Atom.named(name): point})
    return None if n.context.is_empty else result

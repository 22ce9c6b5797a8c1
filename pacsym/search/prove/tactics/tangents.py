"""The tangent line trick, for a sum of functions of one variable each under one constraint."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pacsym.kernel.normal.calculus import derivative
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import ZERO, Atom, Poly
from pacsym.search.prove.forms import builder, is_smooth, quotient, summands
from pacsym.search.prove.isolate import roots
from pacsym.search.prove.plans import Move, Plan
from pacsym.search.prove.scene import Scene


def _apart(poly: Poly) -> dict[str, Poly] | None:
    """The part in each variable, if no summand has two."""
    parts: dict[str, Poly] = {}
    for summand in summands(poly):
        if len(summand.names) > 1:
            return None
        for name in summand.names:
            parts[name] = parts.get(name, ZERO) + summand
    return parts


def tangent_lines(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Each part lies above the multiple of its share of the constraint that touches it."""
    names, parts = sorted(goal.poly.names), _apart(goal.poly)
    if len(names) < 3 or not parts or not all(is_smooth(goal.poly, name) for name in names):
        return
    make = builder(goal.context)
    for fact, _ in scene.links:
        if fact.names != goal.poly.names:
            continue
        larger = Poly({monomial: c for monomial, c in fact.terms.items() if c > 0})
        in_logs = len(fact.terms) == 2 and not _apart(fact) and goal.context.knows(larger, ">")
        constraint = make.log(larger) - make.log(larger - fact) if in_logs else fact
        shares = _apart(constraint)
        if not shares or not all(is_smooth(constraint, name) for name in names):
            continue
        first = Poly.variable(names[0])
        diagonal = make.rebuild(constraint, {Atom.named(name): first for name in names})
        for centre, _ in roots(goal.context, diagonal, names[0])[:1]:

            def at(poly: Poly, centre: Poly = centre) -> Poly:
                values = {Atom.named(name): centre for name in poly.names}
                return builder(goal.context).rebuild(poly, values)

            slopes = (at(derivative(p[names[0]], names[0])) for p in (parts, shares))
            rate = quotient(goal.context, *slopes)
            gaps = [(gap := parts[x] - shares[x] * rate) - at(gap) for x in names]
            if goal.context.knows(rate, ">=") and not any(
                scene.cloud.refutes(gap, ">=") for gap in gaps
            ):
                yield -6, partial(_subtract, goal, rate, constraint, gaps, in_logs)


def _subtract(goal: Goal, rate: Poly, constraint: Poly, gaps: list[Poly], in_logs: bool) -> Plan:
    plan = Plan(goal, "have", term=constraint, sign=">=")
    if in_logs:
        larger = Poly({monomial: c for monomial, c in constraint.terms.items() if c > 0})
        plan.expand(-2, partial(Plan, rule="order", term=larger, function="exp"))
    for term in (constraint * rate, *gaps):
        plan.then("add", term=term, strict=False)
    return plan

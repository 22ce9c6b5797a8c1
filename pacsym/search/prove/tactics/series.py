"""Partial sums of power series: differentiate, which leaves a geometric sum, and go from 0."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from math import prod

from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import ONE, ZERO, Atom, Exponent, Poly, rational
from pacsym.search.prove.forms import atoms, outer_powers, quotient
from pacsym.search.prove.plans import Move, Plan
from pacsym.search.prove.scene import Scene


def power_series(goal: Goal, scene: Scene) -> Iterator[Move]:
    summands = [atom.args[0] for atom in atoms(goal.poly, "sum")]
    bases = (atom.args[0] for summand in summands for atom in atoms(summand, "pow", "log"))
    for base in dict.fromkeys(bases):
        x = base.atom or (-base).atom
        if not x or x.kind != "var" or x in goal.context.integers:
            continue
        limit = [a for a in atoms(goal.poly, "exp", "log", "atan") if a.args[0].names == {x}]
        limit = [atom for atom in limit if atom.kind != "log" or atom.args[0] != base]
        if not limit or not goal.context.knows(base, ">="):
            continue
        side = 1 if base.atom else -1
        ends = [end.value for end in scene.bounds(x, -side) if end.is_evident]
        powers = _with_powers(goal.poly, base)
        growth = [
            Poly.power(a, q) for a, q in outer_powers(powers) if a in limit and a.kind == "exp"
        ]
        for divisor in growth or [ONE]:
            cost = -12 if powers == goal.poly else 0  # before a case split hides the powers
            yield cost, partial(_from_zero, goal, powers, divisor, x, ends, side)


def _with_powers(poly: Poly, base: Poly) -> Poly:
    """With base^k for each exp(k*log(base)), so that it has a value where the base is 0."""
    log = Atom.of("log", base)

    def restored(atom: Atom, q: Exponent) -> Poly:
        if atom.kind == "sum":
            return Poly.power(Atom.of("sum", _with_powers(atom.args[0], base), *atom.args[1:]), q)
        if atom.kind == "exp" and (rate := atom.args[0].linear_in(log)[0]).terms:
            return Poly.function("pow", base, rate * rational(q))
        return Poly.power(atom, q)

    return Poly.total(
        prod((restored(*pair) for pair in monomial), start=ONE) * c
        for monomial, c in poly.terms.items()
    )


def _from_zero(
    goal: Goal, powers: Poly, divisor: Poly, name: str, ends: list[Poly], side: int
) -> Plan:
    plan = Plan(goal, "add", term=goal.poly - powers, strict=False)
    if divisor != ONE:
        terms = [divisor, quotient(goal.context, powers, divisor)]
        plan.then("multiply", terms=terms, powers=[1, 1])
    return plan.then("monotone_sum", name=name, start=ZERO, ends=ends, direction=side)

"""Proofs that write a goal as a sum of products of facts and squares."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from math import prod
from typing import NamedTuple

from flint import fmpq

from pacsym.kernel.normal.context import Fact, as_facts
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import ONE, Poly
from pacsym.search.prove.forms import unknowns
from pacsym.search.prove.isolate import is_plain
from pacsym.search.prove.plans import Plan
from pacsym.search.prove.scene import Scene


class Summand(NamedTuple):
    """weight * square^2 * the product of the facts. With an equation, the weight has any sign."""

    facts: tuple[Fact, ...] = ()
    square: Poly = ONE
    weight: Poly = ONE

    @property
    def poly(self) -> Poly:
        return prod((fact for fact, _ in self.facts), start=self.square**2 * self.weight)

    @property
    def is_strict(self) -> bool:
        return self.square == ONE and all(sign == ">" for _, sign in self.facts)

    def times(self, scale: fmpq) -> Summand:
        return self._replace(weight=self.weight * scale)


def as_sum(goal: Goal, summands: Sequence[Summand]) -> Plan | None:
    """Subtract each in turn."""
    steps: list[Plan] = []
    for summand in summands:
        step = Plan(goal, "add", term=summand.poly, strict=summand.is_strict and goal.sign == ">")
        factors = [(summand.weight, 1), (summand.square, 2), *((f, 1) for f, _ in summand.facts)]
        factors = [(f, power) for f, power in factors if f != ONE]
        # Multiplied out, it could be too long for the parser.
        step.spelled["term"] = (
            "*".join(f"({f})" + "^2" * (power - 1) for f, power in factors) or "1"
        )
        if len(factors) > 1 and all(sign != "==" for _, sign in summand.facts):
            terms, powers = map(list, zip(*factors, strict=True))
            step.expand(-2, partial(Plan, rule="multiply", terms=terms, powers=powers))
        steps.append(step)
        goal = step.last
    for step, following in pairwise(steps):
        step.premises[-1] = following
    return steps[0] if steps else None


def relevant_facts(goal: Goal, scene: Scene, most: int) -> list[Fact]:
    """The facts nearest to the goal through shared atoms, then the ranges of all their atoms.

    An equation comes once, with the sign `==`.
    """
    links = {fact: sign for fact, sign in scene.links if _is_polynomial(fact)}
    reached = dict.fromkeys(unknowns(goal.poly))
    found: dict[Poly, str] = {}
    for _ in range(3):
        near = [f for f in links if f not in found and any(u in reached for u in unknowns(f))]
        near = near if reached else list(links)
        near.sort(key=lambda f: (sum(u not in reached for u in unknowns(f)), len(f.terms)))
        for fact in near:
            if len(found) < most and -fact not in found:
                found[fact] = "==" if -fact in links else links[fact]
                reached |= dict.fromkeys(unknowns(fact))
    for u in reached:
        ends = dict(as_facts(u, goal.context.range(u)))
        for fact, sign in ends.items():
            if not is_plain(fact.constant):
                fact, sign = fact - fact.constant + fmpq((fact.constant * 1000).ceil(), 1000), ">"
            if -fact not in found:
                found[fact] = "==" if -fact in ends else sign
    return list(found.items())


def _is_polynomial(poly: Poly) -> bool:
    return all(q > 0 and q.denominator <= 2 for monomial in poly.terms for _, q in monomial)

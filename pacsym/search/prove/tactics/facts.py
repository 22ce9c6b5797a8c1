"""Using the facts of the context: by linear combination, by elimination, or by contradiction."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from flint import fmpq

from pacsym.kernel.normal.context import Fact, as_facts
from pacsym.kernel.normal.factors import is_zero
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import ONE, Atom, Poly
from pacsym.search.prove.difficulty import complexity
from pacsym.search.prove.forms import (
    builder,
    coefficient,
    grouped,
    outer_powers,
    quotient,
    summands,
    unit,
)
from pacsym.search.prove.isolate import roots
from pacsym.search.prove.plans import Move, Plan, is_evident
from pacsym.search.prove.scene import Scene
from pacsym.search.prove.simplex import nonnegative_solution


def _opposite(fact: Fact) -> Fact:
    return -fact[0], ">=" if fact[1] == ">" else ">"


def linear(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Farkas' lemma, with each monomial as an unknown."""
    shared = any(m in poly.terms for poly, _ in scene.links for m in goal.poly.terms if m)
    if len(scene.links) <= 30 and (shared or not scene.cloud.size):
        yield 1, partial(_combination, goal, scene)


def _combination(goal: Goal, scene: Scene) -> Plan | None:
    facts = list(scene.links)
    monomials = list(
        dict.fromkeys(m for p in [goal.poly, ONE, *(p for p, _ in facts)] for m in p.terms)
    )
    if len(monomials) > 30:
        return None
    for monomial in filter(None, monomials):
        facts += as_facts(unit(monomial), goal.context.range(unit(monomial)))
    columns = [*facts, (ONE, ">"), _opposite((goal.poly, goal.sign))]
    rows = [[poly.terms.get(m, 0) for poly, _ in columns] for m in monomials]
    rows.append([fmpq(int(sign == ">")) for _, sign in columns])
    weights = nonnegative_solution(rows, [fmpq(0)] * len(monomials) + [fmpq(1)])
    if weights is None:
        return None
    used = [(poly * w, sign) for (poly, sign), w in zip(facts, weights, strict=False) if w]
    if weights[-1]:
        return _sum_of(goal, [(poly / weights[-1], sign) for poly, sign in used])
    term, sign = _opposite(used[0])
    plan = Plan(goal, "have", term=term, sign=sign)
    return plan.expand(-2, lambda inner: _sum_of(inner, used[1:]) or inner)


def _sum_of(goal: Goal, facts: list[Fact]) -> Plan | None:
    plan = None
    for term, sign in facts:
        args = {"term": term, "strict": sign == ">"}
        plan = plan.then("add", **args) if plan else Plan(goal, "add", **args)
        if plan.last.context.knows(plan.last.poly, plan.last.sign):
            break
    return plan


def own_variables(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Weaken a bound on one of the goal's variables, until it has none that the goal lacks."""
    names = goal.poly.names
    for name in sorted(names) if any(fact.names - names for fact, _ in scene.links) else ():
        for side in (1, -1):
            for value, _ in scene.bounds(name, side):
                kept = Poly.total(term for term in summands(value) if term.names <= names)
                gap = (Poly.variable(name) - kept) * side
                is_weaker = kept != value and scene.cloud.side(value - kept) == side
                if kept.names and is_weaker and not goal.context.knows(gap, ">="):
                    yield -1, partial(Plan, goal, "have", term=gap, sign=">=")


def eliminate(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Subtract the multiple of a fact that cancels some part of the goal."""
    in_goal = outer_powers(goal.poly)
    for fact, sign in scene.links:
        multipliers = []
        for pair in outer_powers(fact):
            if pair in in_goal and pair[0].names:
                a, b = coefficient(goal.poly, pair), coefficient(fact, pair)
                if scene.cloud.side(a) == scene.cloud.side(b) != 0:
                    multipliers.append(quotient(goal.context, a, b))
        for monomial, c in fact.terms.items():
            if monomial and (ratio := goal.poly.terms.get(monomial, 0) / c) > 0:
                multipliers.append(ONE * ratio)
        for multiplier in dict.fromkeys(multipliers):
            rest = goal.poly - multiplier * fact
            if not scene.cloud.refutes(rest, ">="):
                gone = {a for a, _ in in_goal} - {a for a, _, _ in rest.parts}
                opaque = any(atom.kind not in ("var", "log", "base") for atom in gone)
                shorter = len(rest.terms) <= len(goal.poly.terms)
                cost = 0 if opaque or (gone and shorter) else 2 if gone or shorter else 5
                strict = goal.sign == sign == ">" and 0 not in scene.cloud.signs(multiplier)
                yield cost, partial(_subtract, goal, multiplier, fact, strict)


def cancel(goal: Goal, fact: Poly, atom: Atom) -> Plan | None:
    """Subtract the multiple of a known fact that cancels a power of the atom in the goal."""
    for pair in outer_powers(fact):
        if pair[0] == atom and pair in outer_powers(goal.poly):
            multiplier = quotient(
                goal.context, coefficient(goal.poly, pair), coefficient(fact, pair)
            )
            strict = goal.context.knows(fact, ">") and goal.context.knows(multiplier, ">")
            return _subtract(goal, multiplier, fact, strict and goal.sign == ">")
    return None


def _subtract(goal: Goal, multiplier: Poly, fact: Poly, strict: bool) -> Plan:
    def as_product(part: Goal) -> Goal | Plan:
        if is_evident([part]):
            return part
        return Plan(part, "multiply", terms=[multiplier, fact], powers=[1, 1])

    return Plan(goal, "add", term=multiplier * fact, strict=strict).expand(-2, as_product)


def implicit_bounds(goal: Goal, scene: Scene) -> Iterator[Move]:
    """From x <= f(x) to a closed bound on x: show that the fact fails beyond the bound."""
    for fact, sign in scene.links[::-1][:6]:
        for name in sorted(goal.poly.names & fact.names):
            if _is_linear(goal.poly, name) and _is_implicit(fact, name):
                yield 2, partial(Plan, goal, "contrapose", term=fact, sign=sign)
                break


def contrapositive(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Swap the goal with a fact that is harder to solve for one of the goal's variables."""
    for fact, sign in scene.links[::-1][:6]:
        easier = any(
            any(root.direction for root in roots(goal.context, goal.poly, name))
            and not any(root.direction for root in roots(goal.context, fact, name))
            for name in sorted(goal.poly.names & fact.names)
        )
        # The fact solved for a variable: this move and a slope prove that, however it was solved.
        solves = any(
            is_zero(builder(goal.context).rebuild(goal.poly, {Atom.named(name): root.value}))
            for name in sorted(goal.poly.names & fact.names)
            if _is_linear(goal.poly, name) and not _is_linear(fact, name)
            for root in roots(goal.context, fact, name)
        )
        if solves:
            yield 1, partial(Plan, goal, "contrapose", term=fact, sign=sign)
        elif easier or not scene.cloud.size:
            # The goal turns into a fact, and is no less work there.
            hidden = max(0, round(complexity(goal.poly) - complexity(fact)))
            cost = 4 + hidden if scene.cloud.size else 3
            yield cost, partial(Plan, goal, "contrapose", term=fact, sign=sign)


def _is_implicit(poly: Poly, name: str) -> bool:
    return len(grouped(poly, lambda atom, _: name in atom.names).keys() - {()}) > 1


def _is_linear(poly: Poly, name: str) -> bool:
    return all(name not in part.names for part in poly.linear_in(Atom.named(name)))

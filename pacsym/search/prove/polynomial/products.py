"""Mixed linear and multiplicative reasoning: a linear program over products of facts.

Suppose that the goal fails. Multiply the facts by each other, by that supposition and by some
squares, take each monomial as an unknown, and look for a combination that says 0 > 0.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, combinations, combinations_with_replacement
from math import prod

from flint import fmpq

from pacsym.kernel.caching import memoised
from pacsym.kernel.normal.context import Fact
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import ONE, ZERO, Monomial, Poly
from pacsym.search.prove.forms import atoms, unknowns
from pacsym.search.prove.plans import Plan
from pacsym.search.prove.polynomial.summands import Summand, as_sum, relevant_facts
from pacsym.search.prove.scene import Budget, Scene
from pacsym.search.prove.simplex import nonnegative_solution

_MOST_LINKS, _MOST_PRODUCTS, _LONGEST_PRODUCT, _LARGEST_TABLE = 14, 900, 100, 40_000


def by_products(goal: Goal, scene: Scene, budget: Budget, count: int = 2) -> Plan | None:
    """With up to `count` factors in a product."""
    orders = list(_in_order(goal))
    if len(goal.poly.text) > 400 or not (orders or scene.links):
        return None
    denial = -goal.poly, ">=" if goal.sign == ">" else ">"
    facts = [denial, *relevant_facts(goal, scene, _MOST_LINKS)]
    columns: dict[Poly, Summand] = {}
    for summand in chain((Summand((fact,)) for fact in orders), _products(facts, count)):
        if (size := prod(len(fact.terms) for fact, _ in summand.facts)) > _LONGEST_PRODUCT:
            continue
        budget.left -= 0.2 + size / 20
        if len(columns) > _MOST_PRODUCTS or budget.left < 0:
            break
        if (poly := summand.poly) not in columns or summand.is_strict:
            columns[poly] = summand
    kept = _cancellable(list(columns))
    monomials = list(dict.fromkeys(m for poly in kept for m in poly.terms))
    cost = len(kept) * len(monomials) ** 2 / 1_000
    if not any(columns[poly].is_strict for poly in kept):
        return None
    if len(kept) * len(monomials) > _LARGEST_TABLE or cost > budget.left:
        return None
    budget.left -= cost
    rows = [[poly.terms.get(m, 0) for poly in kept] for m in monomials]
    rows.append([fmpq(int(columns[poly].is_strict)) for poly in kept])
    weights = nonnegative_solution(rows, [fmpq(0)] * len(monomials) + [fmpq(1)])
    if weights is None:
        return None
    used = [columns[poly].times(w) for poly, w in zip(kept, weights, strict=True) if w]
    return _contradiction(goal, denial, used)


def by_longer_products(goal: Goal, scene: Scene, budget: Budget) -> Plan | None:
    return by_products(goal, scene, budget, count=3)


def _in_order(goal: Goal) -> Iterator[Fact]:
    """That a function increases, as (x - y)*(f(x) - f(y)) >= 0, where the goal has those terms."""
    rising = [atom for atom in atoms(goal.poly, "log", "exp") if atom.names]
    for a, b in combinations(rising[:5], 2):
        fact = (a.args[0] - b.args[0]) * (Poly.power(a, 1) - Poly.power(b, 1))
        if a.kind == b.kind and fact.terms.keys() <= goal.poly.terms.keys():
            yield fact, ">="


def _products(facts: list[Fact], count: int) -> Iterator[Summand]:
    signed = [fact for fact in facts if fact[1] != "=="]
    letters = list(dict.fromkeys(u for fact, _ in facts for u in unknowns(fact)))
    present = {m for fact, _ in facts for m in fact.terms}
    squares = [*letters] + [
        u + v * side
        for u, v in combinations(letters, 2)
        if set((u * v).terms) <= present and not present.isdisjoint((u * u + v * v).terms)
        for side in (1, -1)
    ]
    yield Summand()
    for size in range(1, count + 1):
        for equation in (fact for fact in facts if fact[1] == "=="):
            for chosen in combinations_with_replacement(letters, size - 1):
                weight = prod(chosen, start=ONE)
                yield from (Summand((equation,), weight=weight * side) for side in (1, -1))
        yield from map(Summand, combinations_with_replacement(signed, size))
        for others in combinations(signed, size - 1) if size < 3 else ():
            yield from (Summand(others, square) for square in squares)


def _cancellable(columns: list[Poly]) -> list[Poly]:
    """Without the columns that have a monomial which no other column can cancel."""
    while True:
        present = frozenset().union(*(_signed(poly, 1) for poly in columns))
        kept = [poly for poly in columns if _signed(poly, -1) <= present]
        if len(kept) == len(columns):
            return kept
        columns = kept


@memoised
def _signed(poly: Poly, side: int) -> frozenset[tuple[Monomial, bool]]:
    return frozenset((monomial, c.p * side > 0) for monomial, c in poly.terms.items())


def _contradiction(goal: Goal, denial: Fact, used: list[Summand]) -> Plan | None:
    supposing = [summand for summand in used if denial in summand.facts]
    if [(summand.facts, summand.square) for summand in supposing] == [((denial,), ONE)]:
        scale = 1 / supposing[0].weight.constant
        return as_sum(goal, [summand.times(scale) for summand in used if summand != supposing[0]])
    plan = Plan(goal, "cases", term=-goal.poly if goal.sign == ">" else goal.poly)

    def absurd(inner: Goal) -> Goal | Plan:
        if inner.context.is_empty:
            return inner
        step = Plan(inner, "have", term=ZERO, sign=">")
        return step.expand(-2, lambda zero: as_sum(zero, used) or zero)

    return plan.expand(-1 if goal.sign == ">" else -2, absurd)

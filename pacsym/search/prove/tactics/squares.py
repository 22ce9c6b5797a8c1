"""Sums of squares of two monomials each, found by linear programming."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations

from flint import fmpq

from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import Poly, exponent_of
from pacsym.search.prove.forms import unit
from pacsym.search.prove.plans import Move, Plan
from pacsym.search.prove.scene import Scene
from pacsym.search.prove.simplex import nonnegative_solution


def sum_of_squares(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Use up each term that may be negative as the middle term of a square."""
    context, terms = goal.context, goal.poly.terms
    if not 3 < len(terms) <= 30:
        return
    halves = [
        (unit(tuple((atom, exponent_of(Fraction(q, 2))) for atom, q in monomial)), c)
        for monomial, c in terms.items()
        if c > 0 and all(q % 2 == 0 or context.knows(Poly.power(a, 1), ">=") for a, q in monomial)
    ]
    bases = []
    for (first, c), (second, d) in combinations(halves, 2):
        if middle := terms.get(next(iter((first * second).terms))):
            ratios = middle / abs(middle), middle / (2 * c), 2 * d / middle
            bases += [first + second * ratio for ratio in ratios]
    if bases:
        yield 1, partial(_combined, goal, list(dict.fromkeys(bases))[:60])


def _combined(goal: Goal, bases: list[Poly]) -> Plan | None:
    squares = [base * base for base in bases]
    spare = [unit(m) for m in goal.poly.terms if goal.context.knows(unit(m), ">=")]
    rows, targets = [], []
    for monomial, c in goal.poly.terms.items():
        turn = 1 if c > 0 else -1
        rows.append([poly.terms.get(monomial, fmpq(0)) * turn for poly in (*squares, *spare)])
        targets.append(abs(c))
    weights = nonnegative_solution(rows, targets)
    used = [
        square * weight for square, weight in zip(squares, weights or (), strict=False) if weight
    ]
    if not used:
        return None
    plan = Plan(goal, "add", term=used[0], strict=False)
    for term in used[1:]:
        plan.then("add", term=term, strict=False)
    return plan

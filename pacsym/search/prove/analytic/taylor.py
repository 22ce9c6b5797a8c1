"""A smooth goal in one variable: cut its interval, and bound it on each piece by a polynomial.

The polynomial is Taylor's at one end of the piece, with its coefficients rounded down and an
enclosure of the next derivative as its last. That it is a bound is the mean value theorem, once for
each degree. A point of equality is always an end, where the first coefficients are exactly 0.
"""

from __future__ import annotations

from fractions import Fraction
from functools import partial
from math import factorial

from flint import arb, fmpq

from pacsym.kernel.normal.calculus import derivative
from pacsym.kernel.normal.context import Context
from pacsym.kernel.normal.factors import factor, is_zero
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import ONE, PI, Poly, fresh, rational
from pacsym.search.prove.analytic.lines import (
    closed_bound,
    crossings,
    narrowed,
    number,
    rounded_down,
    simple_between,
)
from pacsym.search.prove.forms import is_smooth
from pacsym.search.prove.plans import Plan
from pacsym.search.prove.polynomial.cutting import by_cutting
from pacsym.search.prove.samples import Cloud
from pacsym.search.prove.scene import Budget, Scene
from pacsym.search.prove.tactics.algebra import cleared, has_denominator
from pacsym.search.prove.tactics.slopes import value_at
from pacsym.search.prove.tactics.substitutions import change_variable

_DEGREES_BEYOND_ZERO, _HIGHEST_DEGREE, _LONGEST_DERIVATIVE, _DEEPEST = 6, 20, 150, 24
_GRID = 96


class _Failed(Exception):
    pass


def by_taylor(goal: Goal, scene: Scene, budget: Budget) -> Plan | None:
    if len(goal.poly.names) != 1 or not is_smooth(goal.poly, name := min(goal.poly.names)):
        return None
    low, high = (closed_bound(scene, name, side) for side in (1, -1))
    if low is None or high is None or not number(high - low) > 0:
        return None

    def expanded(inner: Goal) -> Plan | None:
        curve = _Curve(inner, name, budget)
        try:
            return curve.across(inner, [low, *curve.zeros(low, high), high])
        except _Failed:
            return None

    # The derivatives of a quotient grow much longer than those of its numerator.
    below = [f for f, q in factor(goal.poly)[1] if q < 0 and f.names]
    is_rational = all(a.kind in ("var", "base") for f in below for a, _, _ in f.parts if a.names)
    plan = cleared(goal, scene) if below and is_rational else None
    if plan and plan.last.poly.names and not has_denominator(plan.last.poly):
        return plan.finish(expanded) or expanded(goal)
    return expanded(goal)


class _Curve:
    def __init__(self, goal: Goal, name: str, budget: Budget) -> None:
        self.goal, self.name, self.x, self.budget = goal, name, Poly.variable(name), budget
        self.free = Context().declare(name, False)
        # The enclosure of a polynomial is poor, so expand until none is left in the remainder.
        alone = (monomial[0] for monomial in goal.poly.terms if len(monomial) == 1)
        self.degrees = max([_DEGREES_BEYOND_ZERO, *(q + 1 for atom, q in alone if atom == name)])
        self._derivatives = [goal.poly]
        self._values: dict[tuple[Poly, int], fmpq | None] = {}

    def derivative(self, k: int) -> Poly:
        while len(self._derivatives) <= k:
            self._derivatives.append(derivative(self._derivatives[-1], self.name))
            self.budget.left -= len(self._derivatives[-1].terms) / 4
        return self._derivatives[k]

    def is_zero_at(self, point: Poly, k: int = 0) -> bool:
        value = value_at(self.goal, self.derivative(k), self.name, point)
        return value is not None and is_zero(value)

    def value(self, point: Poly, k: int, side: int) -> fmpq | None:
        """At most the k-th derivative in the direction `side`. None if it has no value."""
        if (point, k * side) not in self._values:
            ball = Cloud({self.name: [number(point)]}, 1).values(self.derivative(k))[0] * side**k
            exact = ball.is_finite() and ball.contains(0) and self.is_zero_at(point, k)
            self._values[point, k * side] = fmpq(0) if exact else rounded_down(ball)
        return self._values[point, k * side]

    def zeros(self, low: Poly, high: Poly) -> list[Poly]:
        """The points inside the interval where the goal touches 0."""
        a, b = number(low), number(high)
        grid = [(a + (b - a) * fmpq(2 * k + 1, 2 * _GRID)).mid() for k in range(_GRID)]
        if any(v < 0 for v in Cloud({self.name: grid}, _GRID).values(self.goal.poly)):
            raise _Failed
        found = []
        for left, right, sign in crossings(self.derivative(1), self.name, grid)[1]:
            if sign > 0:
                near = narrowed(self.derivative(1), self.name, left, right, rounds=6)
                for unit in (ONE, PI):
                    ratio = Fraction(float(arb(near) / number(unit))).limit_denominator(48)
                    if left <= number(point := unit * rational(ratio)) <= right:
                        found += [point] if self.value(point, 0, 1) == 0 else []
        return list(dict.fromkeys(found))

    def across(self, goal: Goal, points: list[Poly]) -> Plan:
        if len(points) == 2:
            return self.piece(goal, points[0], points[1], depth=0)
        plan = Plan(goal, "cases", term=self.x - points[1])
        plan.expand(-2, partial(self.piece, a=points[0], b=points[1], depth=0))
        return plan.expand(-1, partial(self.across, points=points[1:]))

    def piece(self, goal: Goal, a: Poly, b: Poly, depth: int, side: int = 1) -> Plan:
        """Expand at the end on `side`, unless the goal is 0 at the other or has no value there."""
        if self.budget.left < 0 or depth > _DEEPEST:
            raise _Failed
        start, end = (a, b)[::side]
        here, there = self.value(start, 0, 1), self.value(end, 0, 1)
        if here is None or there is None or min(here, there) < 0:
            raise _Failed
        if here and (not there or (start.value is None and end.value is not None)):
            start, end, side = end, start, -side
        is_zero_end = not self.value(start, 0, 1)
        if is_zero_end and (
            self.value(start, 1, side) is None
            or not goal.context.knows((self.x - start) * side, goal.sign)
        ):
            raise _Failed
        if plan := self._expanded(goal, start, end, side):
            return plan
        width = number(b - a)
        middle = Poly.number(simple_between(number(a) + width * 0.42, number(a) + width * 0.58))
        plan = Plan(goal, "cases", term=self.x - middle)
        plan.expand(-2, partial(self.piece, a=a, b=middle, depth=depth + 1, side=-1))
        return plan.expand(-1, partial(self.piece, a=middle, b=b, depth=depth + 1))

    def _expanded(self, goal: Goal, start: Poly, end: Poly, side: int) -> Plan | None:
        distance = (self.x - start) * side
        box = self.free.assume(distance, ">=").assume((end - self.x) * side, ">=")
        width, known = float(number((end - start) * side)), list[fmpq]()
        for k in range(_HIGHEST_DEGREE):
            slope = self.derivative(k) * side**k
            self.budget.left -= 1 + len(slope.terms) / 2
            if len(slope.terms) > _LONGEST_DERIVATIVE or sum(map(bool, known)) > self.degrees:
                break
            if (least := box.range(slope).low) is None:
                break
            coefficients = [*known, rounded_down(arb(least)) if least else least]
            if coefficients[-1] is not None and _seems_positive(coefficients, width):
                if not k:
                    return Plan(goal, "evident")
                if plan := self._bounded(goal, coefficients, start, end, side):
                    return plan
            if (value := self.value(start, k, side)) is None:
                break
            known.append(value)
        return None

    def _bounded(
        self, goal: Goal, coefficients: list[fmpq], start: Poly, end: Poly, side: int
    ) -> Plan | None:
        distance = (self.x - start) * side
        bound = Poly.total(distance**k * (c / factorial(k)) for k, c in enumerate(coefficients))
        plan = Plan(goal, "add", term=bound, strict=goal.sign == ">")
        positive, cutting = plan.premises[-2], partial(by_cutting, scene=None, budget=self.budget)
        assert isinstance(positive, Goal)
        if start.value is None:
            moved = change_variable(positive, self.name, fresh("d", goal.context.names), distance)
            proof = moved and moved.finish(cutting)
        else:
            proof = cutting(positive)
        if proof is None:
            return None
        plan.premises[-2] = proof
        for _ in coefficients[1:]:
            self.budget.left -= 10 + len(plan.last.poly.terms) / 2
            args = {"name": self.name, "start": start, "ends": [end], "direction": side}
            plan.then("monotone", strict=False, **args)
        return plan


def _seems_positive(coefficients: list[fmpq], width: float) -> bool:
    terms = [float(c) * width**k / factorial(k) for k, c in enumerate(coefficients)]
    lead = next((c for c in terms if c), 0)
    return lead > 0 and all(
        sum(c * (step / 24) ** k for k, c in enumerate(terms)) > 0 for step in range(1, 25)
    )

"""Cutting a cone until every piece shows the goal's sign in its coefficients.

Each cut compares two coordinates. So the method holds the ordering of variables that proves
Schur's inequality, Muirhead's bunching, and Bernstein's bisection of an interval. Cuts with equal
weights run Euclid's algorithm, which makes a corner of each rational point of equality.
"""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property
from itertools import combinations, takewhile
from math import isqrt
from typing import NamedTuple

from pacsym.kernel.normal.cones import Cell, Quotients
from pacsym.kernel.normal.normaliser import Goal
from pacsym.search.prove.forms import unknowns
from pacsym.search.prove.plans import Plan
from pacsym.search.prove.polynomial.cones import Cone, cones
from pacsym.search.prove.scene import Budget, Scene

Cut = list[int]
_DEEPEST, _MOST_MEANS = 60, 24
# So many monomials cost one step to cut.
_MONOMIALS_A_STEP = 40


def by_cutting(goal: Goal, scene: Scene | None, budget: Budget) -> Plan | None:
    for cone in cones(goal.context, unknowns(goal.poly)):
        if plan := on_cone(goal, cone, budget):
            return plan
    return None


def on_cone(goal: Goal, cone: Cone, budget: Budget) -> Plan | None:
    if budget.left < 0:
        return None
    top, bottom = Quotients(len(cone.terms), cone.texts).of(goal.poly)
    budget.left -= 4 + len(goal.poly.terms) * (20 + len(top)) // 400
    positive = frozenset(i for i, t in enumerate(cone.terms) if goal.context.knows(t, ">"))
    cuts = _cuts(Cell(top, bottom, positive), cone.groups, goal.sign == ">", budget)
    if cuts is None:
        return None
    return Plan(goal, "subdivide", terms=cone.terms, values=cone.texts, cuts=cuts)


class _Piece(NamedTuple):
    cell: Cell
    # The cuts that led here, each as the coordinate that was the larger and the other.
    history: tuple[tuple[int, int], ...] = ()


def _cuts(whole: Cell, groups: list[list[int]], strict: bool, budget: Budget) -> list[Cut] | None:
    pairs = [pair for group in groups for pair in combinations(group, 2)]
    cuts: list[Cut] = []
    pending = [_Piece(whole)]
    while pending:
        cell, history = pending.pop()
        budget.left -= 0.5 + len(cell.top) / _MONOMIALS_A_STEP
        signs = _Signs(cell)
        if signs.is_hopeless:
            return None
        if (means := signs.means()) is not None and cell.holds(strict, means):
            cuts.append(means)
            continue
        if len(history) > _DEEPEST or budget.left < 0 or not (scores := signs.scores(pairs)):
            return None
        last = {frozenset(pair): turn for turn, pair in enumerate(history)}
        waited = {pair: len(history) + 2 - last.get(frozenset(pair), -1) for pair in scores}
        i, j = max(scores, key=lambda pair: scores[pair] * waited[pair] ** 0.5)
        # Where one coordinate has to grow again and again, take longer and longer strides.
        run = sum(1 for _ in takewhile(history[-1].__eq__, history[::-1])) if history else 0
        stride = 2 ** min(max(0, run - 3), 40) if run and {i, j} == set(history[-1]) else 1
        cuts.append([i, j, stride, 1] if run and i == history[-1][0] else [i, j, 1, stride])
        above, below = cell.halves(*cuts[-1])
        pending += [_Piece(below, (*history, (j, i))), _Piece(above, (*history, (i, j)))]
    return cuts


class _Signs:
    """The coefficients of a denominator while they differ in sign, and then of the numerator."""

    def __init__(self, cell: Cell) -> None:
        below = cell.bottom.coeffs()
        self.is_top = not min(below) < 0 < max(below)
        self.poly = cell.top if self.is_top else cell.bottom
        self.coefficients = self.poly.coeffs()
        if below[0] < 0:
            self.coefficients = [-c for c in self.coefficients]
        self.wrong = [place for place, c in enumerate(self.coefficients) if c < 0]
        # The first and last monomials rule near a corner, so their signs are values of the goal.
        ends = {0, len(self.coefficients) - 1}
        self.is_hopeless = self.is_top and not ends.isdisjoint(self.wrong)

    @cached_property
    def rows(self) -> list[int]:
        """The exponents of each monomial as the digits of one number, so that they add at once."""
        return [int.from_bytes(bytes(row), "little") for row in self.poly.monoms()]

    def means(self) -> list[int] | None:
        """Pay for each negative term with two positive ones. No cut can, near a cusp."""
        if not self.is_top or len(self.wrong) > _MOST_MEANS:
            return None
        found: list[int] = []
        left = dict(zip(self.rows, self.coefficients, strict=True)) if self.wrong else {}
        left = {row: c for row, c in left.items() if c > 0}
        for m in self.wrong:
            twice, owed = 2 * self.rows[m], -self.coefficients[m]
            options = [(c * left[twice - a], a) for a, c in left.items() if twice - a in left]
            if not options or 4 * (best := max(options))[0] < owed**2:
                return None
            b, a = sorted((best[1], twice - best[1]), key=left.__getitem__)
            root = Fraction(int(left[a]), isqrt(int(best[0]))).limit_denominator(1000)
            p, q = root.numerator, root.denominator
            left[a] += -owed * p // (2 * q)
            left[b] += -owed * q // (2 * p)
            left = {row: c for row, c in left.items() if c > 0}
            found += [m, self.rows.index(a), self.rows.index(b), p, q]
        return found

    def scores(self, pairs: list[tuple[int, int]]) -> dict[tuple[int, int], float]:
        """A cut helps a negative term that lies between positive ones, in the cut's direction."""
        scores: dict[tuple[int, int], float] = {}
        sample = self.wrong[:: 1 + len(self.wrong) // 12]
        positive = {row for row, c in zip(self.rows, self.coefficients, strict=True) if c > 0}
        for place in sample:
            row, powers = self.rows[place], list(map(int, self.poly.monomial(place)))
            mixed = [(i, j) for i, j in pairs if powers[i] and powers[j]]
            if not mixed:
                return {}
            for i, j in mixed:
                step = 256**i - 256**j
                onward = range(row + step, row + step * (powers[j] + 1), step)
                back = range(row - step, row - step * (powers[i] + 1), -step)
                is_between = not positive.isdisjoint(onward) and not positive.isdisjoint(back)
                scores[i, j] = scores.get((i, j), len(sample) / 20) + is_between
        return scores

"""The search itself: simple points first, then random ones, then descent from the best."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import combinations, count, islice, permutations, product

from pacsym.kernel.language.terms import App, Relation, Term, Var, number, subterms, variables
from pacsym.search.refute import numerals
from pacsym.search.refute.domain import own_conditions
from pacsym.search.refute.estimate import Estimate, Exhausted
from pacsym.search.refute.minimise import Score, nelder_mead, scan
from pacsym.search.refute.region import Axis, Chart, Choice
from pacsym.search.refute.simplest import as_it_is, simplest
from pacsym.search.refute.target import Target

_Choices = dict[str, Choice]

_MOST_CHARTS = 24
_MOST_FEATURES = 16
_BATCH = 50
_SIMPLE_POINTS = 16
_STEPS_FOR_ALGEBRA = 10_000
# Rounding is paid for apart, so that a failure found with the last step is not lost.
_ROUNDING_STEPS = 400_000
_FAR = (4, 4.5, 5.2, 6, 7, 8.3, 10, 12, 15, 19, 24, 31, 40, 55, 75, 100)
_GRID = sorted([*(x / 4 for x in range(-14, 15)), *_FAR, *(-x for x in _FAR)])
# After a counterexample that is hard on the eye, the search goes on briefly for a plainer one.
_PLAIN_PER_VARIABLE = 5.0
_SECOND_THOUGHTS = 100_000


class Hunt:
    def __init__(self, target: Target, seed: int, is_shown: bool = True) -> None:
        self.is_shown = is_shown
        self.target, self.region = target, target.region
        self.random = random.Random(seed)
        self.by_logs = False
        self.best: dict[str, Term] | None = None
        self.chart = cache(lambda order: Chart(self.region, order))
        self.anchors = cache(self._anchors)
        self.features = cache(self._features)

    def run(self) -> dict[str, Term] | None:
        with suppress(Exhausted):
            self._search()
        return self.best

    def _search(self) -> None:
        orders = self._orders()
        natural = self.chart(orders[0])
        for choices in islice(self._simple_choices(), _SIMPLE_POINTS):
            self.visit(natural, choices)
        for turn in count():
            self.by_logs = turn % 2 == 1
            # Sides that only touch must be met exactly, which takes simple values elsewhere.
            simple_share = 1.0 if self.target.goal.strict and turn % 4 > 1 else 0.3
            batch: list[tuple[Score, Chart, _Choices]] = []
            for _ in range(_BATCH if turn else 3 * _BATCH):
                # Orders that keep the givens as plain bounds come first, and are drawn most.
                chart = self.chart(orders[int(len(orders) * self.random.random() ** 2)])
                choices = self._draw(chart, simple=self.random.random() < simple_share)
                batch.append((self.visit(chart, choices), chart, choices))
            # The very best is often a limit where the sides merge, so others get their turn.
            hopeful = [entry for entry in batch if (0, 1e-12) < entry[0] < (1, 0)]
            rivals = self.random.sample(hopeful, min(len(hopeful), self.random.choice((1, 4, 16))))
            _, chart, choices = min(rivals or batch, key=lambda entry: entry[0])
            if turn == 0 and self.target.goal.strict:
                self._try_touching(orders[0])
            self._descend(chart, choices)

    def _try_touching(self, order: tuple[str, ...]) -> None:
        self.region.budget.spend(_STEPS_FOR_ALGEBRA)
        # Loaded late, with the proof search's algebra: most counterexamples are found before.
        from pacsym.search.refute.touching import stationary_points

        goal = self.target.goal
        points = stationary_points(self.target.statement, goal.small.term, goal.large.term)
        for _, (name, term) in product(range(_SIMPLE_POINTS), points):
            chart = self.chart((*(other for other in order if other != name), name))
            choices = self._draw(chart, simple=self.random.random() < 0.5)
            self.visit(chart, choices | {name: Choice(anchor=self.region.estimate(term))})

    def visit(self, chart: Chart, choices: _Choices) -> Score:
        self.region.budget.spend(10)
        point = chart.point(choices)
        score = self.target.score(point, self.by_logs)
        if score <= (0, 0.0):
            exact = all(
                name in point.terms or (name in self.region.integers and abs(value) < 1e6)
                for name, value in point.values.items()
            )
            if self.target.fails(point, score, ties=exact):
                self._round(chart, choices)
        return score

    def _round(self, chart: Chart, choices: _Choices) -> None:
        budget = self.region.budget
        left, budget.left = budget.left, _ROUNDING_STEPS
        try:
            point = None if self.is_shown else as_it_is(self.target, chart.point(choices))
            point = point or simplest(self.target, chart, choices)
        except Exhausted:
            point = None
        spent, budget.left = _ROUNDING_STEPS - budget.left, left
        if point is not None:
            if self.best is None:
                budget.left, spent = _SECOND_THOUGHTS, 0
            self.best = min(self.best or point, point, key=_complexity)
            if not self.is_shown or _complexity(self.best) <= _PLAIN_PER_VARIABLE * (
                len(point) + 1
            ):
                raise Exhausted
        budget.spend(spent)

    def _orders(self) -> list[tuple[str, ...]]:
        names = list(self.region.names)
        if math.factorial(min(len(names), 9)) <= 5 * _MOST_CHARTS:
            orders = list(permutations(names))
        else:
            orders = [tuple(self.random.sample(names, len(names))) for _ in range(_MOST_CHARTS)]
            orders.insert(0, self._bounded_last(names))
        givens = [
            (given.small.variables | given.large.variables, given) for given in self.region.givens
        ]
        # For each given that links variables, those that it bounds directly.
        links = [
            (linked, {side.term.name for side in (g.small, g.large) if isinstance(side.term, Var)})
            for linked, g in givens
            if len(linked) > 1
        ]

        def awkwardness(order: tuple[str, ...]) -> int:
            return sum(max(linked, key=order.index) not in plain for linked, plain in links)

        def lasts(order: tuple[str, ...]) -> tuple[str, ...]:
            return (*(max(linked, key=order.index) for linked, _ in links), *order[-1:])

        distinct: dict[tuple[str, ...], tuple[str, ...]] = {}
        for order in orders:
            distinct.setdefault(lasts(order), order)
        return sorted(distinct.values(), key=awkwardness)[:_MOST_CHARTS]

    def _bounded_last(self, names: list[str]) -> tuple[str, ...]:
        """An order in which each variable follows those in its lower bounds, where that can be."""
        needs: dict[str, set[str]] = {name: set() for name in names}
        for given in self.region.givens:
            for own, other in ((given.large, given.small), (given.small, given.large)):
                if isinstance(own.term, Var):
                    needs[own.term.name] |= other.variables
                    break
        order: list[str] = []
        while needs:
            order.append(min(needs, key=lambda name: len(needs[name].difference(order))))
            del needs[order[-1]]
        return tuple(order)

    def _simple_choices(self) -> Iterator[_Choices]:
        names = self.region.names
        if len(names) == 1:
            for rank, piece in product(range(_SIMPLE_POINTS // 2), (0, 1)):
                yield dict.fromkeys(names, Choice(rank=rank, piece=piece))
            return
        for rank in range(3):
            yield dict.fromkeys(names, Choice(rank=rank))
        for size, rank in product((1, 2), (0, 1)):
            for raised in combinations(names, size):
                yield {name: Choice(rank=rank + (name in raised)) for name in names}

    def _draw(self, chart: Chart, simple: bool) -> _Choices:
        """A point all of simple values, or a mixture on one of several scales."""
        draw = self.random.random
        corner = draw() < 0.2
        spread = self.random.choice((1.0, 1.0, 1.5, 2.0, 3.0, 6.0, 30.0))
        choices = {}
        for axis in chart.axes:
            piece, kind = self.random.randrange(12), draw()
            position = self.random.gauss(0, spread if draw() < 0.6 else 1)
            on_boundary = 0.75 if corner else 0.2 if axis.is_fixed else 0.65
            if kind < on_boundary:
                choice = Choice(math.inf if draw() < 0.45 else -math.inf, piece)
            elif kind > 0.85 and (anchors := self.anchors(axis)):
                offset = (
                    0 if simple or draw() < 0.4 else (draw() - 0.5) * 10 ** (1 - 8 * draw() ** 2)
                )
                choice = Choice(anchor=self.random.choice(anchors), offset=offset)
            elif simple or draw() < 0.2:
                choice = Choice(position, piece, rank=int(40 ** draw()) - 1)
            else:
                choice = Choice(position, piece)
            choices[axis.name] = choice
        return choices

    def _descend(self, chart: Chart, choices: _Choices) -> None:
        """Look along the axes, then move the free variables together."""
        free = [axis for axis in chart.axes if not axis.solutions]
        self.random.shuffle(free)
        # Variables on a boundary that moves with the others are mostly best left on it.
        free.sort(key=lambda axis: not axis.is_fixed and math.isinf(choices[axis.name].position))
        moved = []
        for axis in free[: self.random.randint(1, 3)]:
            if (better := self._look_along(chart, choices, axis)) is not None:
                choices = better
                moved.append(axis.name)
        loose = [
            name
            for name, choice in choices.items()
            if choice.anchor is None and choice.rank is None and math.isfinite(choice.position)
        ]
        names = moved if len(moved) > 1 and self.random.random() < 0.5 else loose
        if len(names) > 1:

            def at(positions: list[float]) -> _Choices:
                pairs = zip(names, positions, strict=True)
                return choices | {name: Choice(x, choices[name].piece) for name, x in pairs}

            start = [choices[name].position for name in names]
            nelder_mead(lambda xs: self.visit(chart, at(xs)), start, 30 * min(len(names), 4))

    def _look_along(self, chart: Chart, choices: _Choices, axis: Axis) -> _Choices | None:
        def at(position: float) -> _Choices:
            return choices | {axis.name: Choice(position, choices[axis.name].piece)}

        shift = self.random.uniform(-0.12, 0.12)
        stride = 1 if len(chart.axes) == 1 else 2
        grid = [x + shift for x in _GRID[self.random.randrange(stride) :: stride]]
        for end in (-math.inf, math.inf):
            self.visit(chart, at(end))
        touches = self.target.goal.strict and not axis.integer
        dip = scan(lambda x: self.visit(chart, at(x)), grid, 32 if touches else 20)
        if dip is None:
            return None
        score, position = dip
        if touches and score < (0, 1e-5):
            # The sides may touch at a point that no decimal hits.
            for term in numerals.closed_forms(chart.point(at(position)).values[axis.name]):
                self.visit(chart, choices | {axis.name: Choice(anchor=self.region.estimate(term))})
        return at(position)

    def _anchors(self, axis: Axis) -> list[Estimate]:
        """Values at which something happens: the sides meet, a kink or a pole, another variable."""
        region = self.region
        anchors = [region.estimate(Var(name)) for name in sorted(axis.earlier)[:4]]
        for relation in self.features():
            if set(variables(relation.left, relation.right)) - axis.earlier == {axis.name}:
                anchors += region.roots(region.comparison(relation), axis.name)
        return anchors

    def _features(self) -> list[Relation]:
        goal = self.target.goal
        features = [Relation(goal.small.term, "==", goal.large.term)]
        for term in (*subterms(goal.small.term), *subterms(goal.large.term)):
            match term:
                case App("min" | "max", args):
                    features.append(Relation(args[0], "==", args[1]))
                case App("abs", (x,)) | App("pow", (App("sub" | "add") as x, _)):
                    features.append(Relation(x, "==", number(0)))
                case App("floor" | "ceil", (x,)):
                    features += [Relation(x, "==", number(k)) for k in (1, 2, 10, 100)]
                case App("log" | "log2", (x,)):
                    features.append(Relation(x, "==", number(1)))
                case App():
                    features += own_conditions(term)
        return list(dict.fromkeys(features))[:_MOST_FEATURES]


def _complexity(point: dict[str, Term]) -> float:
    return sum(map(numerals.complexity, point.values()))

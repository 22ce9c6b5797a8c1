"""Goals in one variable: cut the interval where the slope changes sign, then follow the slope.

A turning point with no closed form is fenced in between two close rationals, where an enclosure
settles the goal.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from flint import arb, fmpq

from pacsym.kernel.normal.calculus import derivative
from pacsym.kernel.normal.factors import is_zero
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import Poly, exponent_of, rational
from pacsym.kernel.numeric.intervals import Interval
from pacsym.search.prove.analytic.lines import (
    closed_bound,
    crossings,
    grid_over,
    narrowed,
    number,
    simplest,
)
from pacsym.search.prove.forms import WAVES, atoms, is_smooth
from pacsym.search.prove.isolate import roots
from pacsym.search.prove.plans import Build, Move, Plan
from pacsym.search.prove.samples import Cloud
from pacsym.search.prove.scene import Scene
from pacsym.search.prove.tactics.slopes import (
    Form,
    best_form,
    forms,
    from_limit,
    from_start,
    in_form,
    reluctance,
    value_at,
)

_TOUCHING = 1e-12


def pieces(goal: Goal, scene: Scene) -> Iterator[Move]:
    if len(goal.poly.names) != 1 or not is_smooth(goal.poly, name := min(goal.poly.names)):
        return
    low, high = (closed_bound(scene, name, side) for side in (1, -1))
    grid, x = grid_over(low, high), Poly.variable(name)
    first, dips = crossings(goal.poly, name, grid)
    if dips or first < 0:
        if dips and name in goal.context.integers:
            a, b, _ = dips[-1]
            yield (
                1,
                partial(
                    Plan,
                    goal,
                    "cases",
                    term=x - fmpq(narrowed(goal.poly, name, a, b).floor()) - fmpq(1, 2),
                ),
            )
        return

    def along(form: Form, cost: int) -> Iterator[Move]:
        build: Build
        side, turns = crossings(form.slope, name, grid)
        if turns:
            bend, bends = crossings(derivative(form.slope, name), name, grid)
            if low is not None and high is not None and bend < 0 and not bends:
                build = partial(Plan, rule="concave", name=name, start=low, end=high)
                yield cost, partial(in_form, goal, form, build)
            a, b, _ = max(turns, key=lambda turn: turn[2])
            yield cost, partial(_cut, goal, form, name, a, b)
        elif side:
            start, end = (low, high)[::side]
            at_start = None if start is None else value_at(goal, form.poly, name, start)
            edge = Cloud({name: [grid[::side][0]]}, 1).values(form.poly)[0]
            touches = abs(edge) < _TOUCHING if at_start is None else is_zero(at_start)
            if goal.sign == ">" and touches and start is not None and atoms(form.slope, *WAVES):
                # The slope may be 0 once in each period, but it need only rise strictly at first.
                step = x - start - side
                if 1 in scene.cloud.signs(step * side - 2):
                    yield cost, partial(Plan, goal, "cases", term=step)
            for strict in (False,) if goal.sign != ">" else (True,) if touches else (False, True):
                if start is None or at_start is None:
                    build = partial(from_limit, name=name, start=start, side=side, strict=strict)
                else:
                    ends = [] if end is None else [end]
                    build = partial(
                        from_start, name=name, start=start, ends=ends, side=side, strict=strict
                    )
                yield cost, partial(in_form, goal, form, build)

    def ranked(rank: int, cost: int) -> Iterator[Move]:
        for form in (
            forms(goal, scene, name)[rank : rank + 1] if rank else [best_form(goal, scene, name)]
        ):
            yield from along(form, cost)

    penalty = reluctance(goal.poly)
    for rank, cost in enumerate((-1, 1, 2, 2)):
        yield cost + penalty, partial(ranked, rank, cost + penalty)
    middle = grid[len(grid) // 2] if low is not None and high is not None else None
    if middle is not None:
        quarter = Interval.around((grid[-1] - grid[0]).mid() / 8).low
        centre = Interval.around(middle.mid()).low
        if quarter and centre is not None:
            yield (
                4,
                partial(Plan, goal, "cases", term=x - simplest(centre - quarter, centre + quarter)),
            )


def _cut(goal: Goal, form: Form, name: str, a: arb, b: arb) -> Plan | None:
    x, near = Poly.variable(name), narrowed(form.slope, name, a, b)
    guesses = [Poly.number(rational(Fraction(exponent_of(near)).limit_denominator(1000)))]
    guesses += [root.value for root in roots(goal.context, form.slope, name)]
    for guess in guesses:
        slope = value_at(goal, form.slope, name, guess) if a < number(guess) < b else None
        value = value_at(goal, form.poly, name, guess) if slope is not None else None
        if slope is None or value is None or not is_zero(slope):
            continue
        if guess.value is not None or len(guess.text) < 25 or is_zero(value):
            return Plan(goal, "cases", term=x - guess)
    width = Interval.around((b - a).mid()).low or fmpq(1)
    least = Interval.around(Cloud({name: [arb(near)]}, 1).values(form.poly)[0]).low
    if not least or least < 0:
        return None
    free = goal.context.release(name).without(lambda fact: bool(fact.names))
    for _ in range(20):
        left, right = (
            simplest(near - width, near - width / 4),
            simplest(near + width / 4, near + width),
        )
        box = free.assume(x - left, ">=").assume(-x + right, ">=")
        if (found := box.range(form.poly)).signs == {1}:
            return in_form(goal, form, partial(_fenced, left=x - left, right=-x + right))
        # An enclosure shrinks about as fast as its interval.
        excess = (least - found.low) / least if found.low is not None else 0
        width /= max(6, min(int(excess), 10**4))
    return None


def _fenced(goal: Goal, left: Poly, right: Poly) -> Plan:
    return Plan(goal, "cases", term=left).then("cases", term=right)

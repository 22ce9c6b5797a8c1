"""Goals in one variable: cut the interval where the slope changes sign, then follow the slope.

A turning point with no closed form is fenced in between two close rationals, where an enclosure
settles the goal.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import pairwise

from flint import arb, fmpq

from pacsym.kernel.normal.calculus import derivative
from pacsym.kernel.normal.factors import is_zero
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import Poly, exponent_of, rational
from pacsym.kernel.numeric.intervals import Interval
from pacsym.search.prove.forms import is_smooth
from pacsym.search.prove.isolate import roots
from pacsym.search.prove.plans import Build, Move, Plan
from pacsym.search.prove.samples import Cloud, Column
from pacsym.search.prove.scene import Scene
from pacsym.search.prove.tactics.algebra import has_denominator
from pacsym.search.prove.tactics.slopes import (
    Form,
    forms,
    from_limit,
    from_start,
    in_form,
    value_at,
)

_NEAR = [10.0**-k for k in (24, 16, 12, 9, 7, 5, 4, 3, 2.5, 2, 1.7)]
_SHARES = _NEAR + [k / 24 for k in range(1, 13)]
_STEPS = (
    _NEAR
    + [10 ** (k / 6) for k in range(-9, 19)]
    + [10.0**k for k in (3.5, 4, 5, 6, 7, 9, 12, 18, 30, 60)]
)


def _number(poly: Poly) -> arb:
    return Cloud({}, 1).values(poly)[0]


def _grid(low: Poly | None, high: Poly | None) -> Column:
    if low is not None and high is not None:
        a, b = _number(low), _number(high)
        return [a + (b - a) * s for s in _SHARES] + [b - (b - a) * s for s in _SHARES[-2::-1]]
    end = arb(0) if (finite := low or high) is None else _number(finite)
    scale = abs(end).max(arb(1))
    below = [end - scale * step for step in reversed(_STEPS)] if low is None else []
    return below + ([end + scale * step for step in _STEPS] if high is None else [])


def _crossings(poly: Poly, name: str, grid: Column) -> tuple[int, list[tuple[arb, arb, int]]]:
    """The first sign seen, and the pairs of neighbours between which it changes to a new one."""
    values = Cloud({name: grid}, len(grid)).values(poly)
    seen = [(x, 1 if v > 0 else -1) for x, v in zip(grid, values, strict=True) if v > 0 or v < 0]
    return seen[0][1] if seen else 0, [(a, b, t) for (a, s), (b, t) in pairwise(seen) if s != t]


def _narrowed(poly: Poly, name: str, a: arb, b: arb) -> fmpq:
    for _ in range(14):
        grid = [a + (b - a) * fmpq(k, 12) for k in range(13)]
        if not (found := _crossings(poly, name, [x.mid() for x in grid])[1]):
            break
        a, b, _ = found[0]
    return Interval.around(((a + b) / 2).mid()).low or fmpq(0)


def pieces(goal: Goal, scene: Scene) -> Iterator[Move]:
    if len(goal.poly.names) != 1 or not is_smooth(goal.poly, name := min(goal.poly.names)):
        return
    low, high = (_closed_bound(goal, scene, name, side) for side in (1, -1))
    grid, x = _grid(low, high), Poly.variable(name)
    first, dips = _crossings(goal.poly, name, grid)
    if dips or first < 0:
        if dips and name in goal.context.integers:
            a, b, _ = dips[-1]
            yield (
                1,
                partial(
                    Plan,
                    goal,
                    "cases",
                    term=x - fmpq(_narrowed(goal.poly, name, a, b).floor()) - fmpq(1, 2),
                ),
            )
        return
    build: Build
    penalty = 2 * has_denominator(goal.poly)
    for rank, form in enumerate(forms(goal, scene, name)[:4]):
        cost = penalty + min(rank, 2) - (rank == 0)
        side, turns = _crossings(form.slope, name, grid)
        if turns:
            bend, bends = _crossings(derivative(form.slope, name), name, grid)
            if low is not None and high is not None and bend < 0 and not bends:
                build = partial(Plan, rule="concave", name=name, start=low, end=high)
                yield cost, partial(in_form, goal, form, build)
            a, b, _ = max(turns, key=lambda turn: turn[2])
            yield cost, partial(_cut, goal, form, name, a, b)
        elif side:
            start, end = (low, high)[::side]
            at_start = None if start is None else value_at(goal, form.poly, name, start)
            for strict in (False, True)[: 1 + (goal.sign == ">")]:
                if start is None or at_start is None:
                    build = partial(from_limit, name=name, start=start, side=side, strict=strict)
                else:
                    ends = [] if end is None else [end]
                    build = partial(
                        from_start, name=name, start=start, ends=ends, side=side, strict=strict
                    )
                yield cost, partial(in_form, goal, form, build)
    middle = grid[len(grid) // 2] if low is not None and high is not None else None
    if middle is not None:
        quarter = Interval.around((grid[-1] - grid[0]).mid() / 8).low
        centre = Interval.around(middle.mid()).low
        if quarter and centre is not None:
            yield (
                4,
                partial(Plan, goal, "cases", term=x - _simple(centre - quarter, centre + quarter)),
            )


def _closed_bound(goal: Goal, scene: Scene, name: str, side: int) -> Poly | None:
    closed = [bound.value for bound in scene.bounds(name, side) if not bound.value.names]
    return closed[0] if closed else None


def _simple(low: fmpq, high: fmpq) -> fmpq:
    """The number with the fewest decimal digits in a nonempty open interval."""
    step = fmpq(10) ** len(str(int(max(abs(low), abs(high)).floor())))
    while (found := ((low / step).floor() + 1) * step) >= high:
        step /= 10
    return found


def _cut(goal: Goal, form: Form, name: str, a: arb, b: arb) -> Plan | None:
    x, near = Poly.variable(name), _narrowed(form.slope, name, a, b)
    guesses = [Poly.number(rational(Fraction(exponent_of(near)).limit_denominator(1000)))]
    guesses += [root.value for root in roots(goal.context, form.slope, name)]
    for guess in guesses:
        slope = value_at(goal, form.slope, name, guess) if a < _number(guess) < b else None
        value = value_at(goal, form.poly, name, guess) if slope is not None else None
        if slope is None or value is None or not is_zero(slope):
            continue
        if guess.value is not None or len(guess.text) < 25 or is_zero(value):
            return Plan(goal, "cases", term=x - guess)
    width = Interval.around((b - a).mid()).low or fmpq(1)
    for _ in range(30):
        left, right = (
            _simple(near - width, near - width / 4),
            _simple(near + width / 4, near + width),
        )
        box = goal.context.release(name).assume(x - left, ">=").assume(-x + right, ">=")
        if box.range(form.poly).signs == {1}:
            return in_form(goal, form, partial(_fenced, left=x - left, right=-x + right))
        width /= 6
    return None


def _fenced(goal: Goal, left: Poly, right: Poly) -> Plan:
    return Plan(goal, "cases", term=left).then("cases", term=right)

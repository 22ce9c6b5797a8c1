"""Looking along one variable in numbers: grids, changes of sign, and simple numbers nearby."""

from __future__ import annotations

from itertools import pairwise

from flint import arb, fmpq

from pacsym.kernel.errors import Undecided
from pacsym.kernel.normal.poly import Poly
from pacsym.kernel.numeric.intervals import Interval
from pacsym.search.prove.samples import Cloud, Column
from pacsym.search.prove.scene import Scene

_NEAR = [10.0**-k for k in (24, 16, 12, 9, 7, 5, 4, 3, 2.5, 2, 1.7)]
_SHARES = _NEAR + [k / 24 for k in range(1, 13)]
_STEPS = (
    _NEAR
    + [10 ** (k / 6) for k in range(-9, 19)]
    + [10.0**k for k in (3.5, 4, 5, 6, 7, 9, 12, 18, 30, 60)]
)


def number(poly: Poly) -> arb:
    return Cloud({}, 1).values(poly)[0]


def grid_over(low: Poly | None, high: Poly | None) -> Column:
    if low is not None and high is not None:
        a, b = number(low), number(high)
        return [a + (b - a) * s for s in _SHARES] + [b - (b - a) * s for s in _SHARES[-2::-1]]
    end = arb(0) if (finite := low or high) is None else number(finite)
    scale = abs(end).max(arb(1))
    below = [end - scale * step for step in reversed(_STEPS)] if low is None else []
    return below + ([end + scale * step for step in _STEPS] if high is None else [])


def crossings(poly: Poly, name: str, grid: Column) -> tuple[int, list[tuple[arb, arb, int]]]:
    """The first sign seen, and the pairs of neighbours between which it changes to a new one."""
    values = Cloud({name: grid}, len(grid)).values(poly)
    seen = [(x, 1 if v > 0 else -1) for x, v in zip(grid, values, strict=True) if v > 0 or v < 0]
    return seen[0][1] if seen else 0, [(a, b, t) for (a, s), (b, t) in pairwise(seen) if s != t]


def narrowed(poly: Poly, name: str, a: arb, b: arb, rounds: int = 14) -> fmpq:
    for _ in range(rounds):
        grid = [a + (b - a) * fmpq(k, 12) for k in range(13)]
        if not (found := crossings(poly, name, [x.mid() for x in grid])[1]):
            break
        a, b, _ = found[0]
    return Interval.around(((a + b) / 2).mid()).low or fmpq(0)


def closed_bound(scene: Scene, name: str, side: int) -> Poly | None:
    closed = [bound.value for bound in scene.bounds(name, side) if not bound.value.names]
    return closed[0] if closed else None


def simplest(low: fmpq, high: fmpq) -> fmpq:
    """The number with the fewest decimal digits in a nonempty open interval."""
    step = fmpq(10) ** len(str(int(max(abs(low), abs(high)).floor())))
    while (found := ((low / step).floor() + 1) * step) >= high:
        step /= 10
    return found


def simple_between(low: arb, high: arb) -> fmpq:
    first, last = Interval.around(low).high, Interval.around(high).low
    if first is None or last is None or not first < last:
        raise Undecided("the interval is too narrow to cut")
    return simplest(first, last)


def rounded_down(value: arb) -> fmpq | None:
    """A little below the value, with a dozen digits."""
    low = Interval.around(value).low if value.is_finite() else None
    if not low:
        return low
    step = fmpq(10) ** ((low.p.bit_length() - low.q.bit_length()) * 3 // 10 - 12)
    return ((low / step).floor() - 1) * step

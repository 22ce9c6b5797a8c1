"""Floating-point guesses about series and integrals. They only choose what to try to prove."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import islice

from flint import fmpq, fmpq_mat

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import ABOVE, BELOW, ONE, ZERO, Node, function, inverse
from pacsym.search.logic.analysis.forms import total
from pacsym.search.logic.context import Context
from pacsym.search.logic.shapes import literal, parts, swapped

_FUNCTIONS: dict[str, Callable[..., float]] = {
    "*": lambda *factors: math.prod(factors),
    "inv": lambda x: 1 / x,
    "pi": lambda: math.pi,
    "abs": abs,
    "max": max,
    "min": min,
    "factorial": lambda x: math.gamma(x + 1),
    "Phi": lambda x: (1 + math.erf(x / math.sqrt(2))) / 2,
}
_GRID, _HIGHEST_DEGREE = 160, 24


def estimate(term: Node, point: Mapping[Node, float]) -> float:
    """Not a number where it cannot tell."""
    if term in point:
        return point[term]
    args = [estimate(arg, point) for arg in term.args]
    if term.op == "+":
        return sum(x * float(c) for x, c in zip(args, term.weights, strict=True))
    with suppress(ArithmeticError, AttributeError, TypeError, ValueError):
        return float((_FUNCTIONS.get(term.op) or getattr(math, term.op))(*args))
    return math.nan


def may_hold(context: Context, goal: Node, atom: Node, bound: Node) -> bool:
    """False if the goal is plainly false with the bound for the atom."""
    return not estimate(swapped((literal(goal) or (ZERO,))[0], {atom: bound}), {}) < -1e-12


def falls_fast(a: Node) -> bool:
    """Whether a term seems to fall at least geometrically."""
    growing = (p.args[-1] for p in parts(a) if p.op in ("exp", "pow", "factorial"))
    return any(
        u.loose and not any(p.op in ("log", "sqrt") and p.loose for p in parts(u)) for u in growing
    )


def curves(context: Context, atom: Node, side: int, wanted: Node | None) -> Iterator[Node]:
    """Functions with a known integral that lie on one side of the integrand, near enough."""
    (low, high), f = atom.args[0].args, atom.args[1]
    if wanted is None or wanted.names or atom.names or high is ABOVE or low is BELOW:
        return
    x = nodes.symbol("?x")
    a, b, target = (estimate(term, {}) for term in (low, high, wanted))
    # The points crowd towards the ends, and have Fejer's weights, which are exact for polynomials.
    angles = [(k + 0.5) * math.pi / _GRID for k in range(_GRID)]
    xs = [a + (b - a) * (1 - math.cos(u)) / 2 for u in angles]
    waves = range(1, _GRID // 2 + 1)
    weights = [
        (b - a) * (1 - 2 * sum(math.cos(2 * j * u) / (4 * j * j - 1) for j in waves)) / _GRID
        for u in angles
    ]
    ys = [estimate(f(x), {x: u}) for u in xs]
    room = (target - sum(w * y for w, y in zip(weights, ys, strict=True))) * side
    if not room > 0:
        return
    poles = [
        inverse(function("sqrt", gap))
        for end, gap in ((a, x - low), (b, high - x))
        if not math.isfinite(estimate(f(x), {x: end}))
    ]
    basis, columns = poles, [[estimate(pole, {x: u}) for u in xs] for pole in poles]
    digits = 10 ** max(1, 2 - math.floor(math.log10(room / (b - a))))
    for term, column in islice(_chebyshev(x, xs, a, b), _HIGHEST_DEGREE + 1):
        basis, columns = [*basis, term], [*columns, column]
        fit = _least_squares(columns, ys, weights)
        rounded = [fmpq(round(c * digits), digits) for c in fit]
        curve = [
            sum(float(c) * column[k] for c, column in zip(rounded, columns, strict=True))
            for k in range(_GRID)
        ]
        lift = max((y - g) * side for y, g in zip(ys, curve, strict=True))
        cost = sum(w * ((g - y) * side + lift) for w, y, g in zip(weights, ys, curve, strict=True))
        if cost < 0.8 * room:
            shift = fmpq(round((lift + 0.8 * (room - cost) / (b - a)) * digits), digits)
            body = total(term * c for term, c in zip(basis, rounded, strict=True))
            yield nodes.abstract(x, body + ONE * shift * side)
            return


def _chebyshev(x: Node, xs: list[float], a: float, b: float) -> Iterator[tuple[Node, list[float]]]:
    """Chebyshev's polynomials for about this interval, and their values. Powers fit badly."""
    scale = fmpq(10) ** (math.floor(math.log10(b - a)) - 1)
    centre, radius = (scale * round(size / 2 / float(scale)) for size in (a + b, b - a))
    line, ts = (x - ONE * centre) * (1 / radius), [(u - float(centre)) / float(radius) for u in xs]
    old, new = (ONE, [1.0] * len(xs)), (line, ts)
    while True:
        yield old
        column = [2 * t * p - q for t, p, q in zip(ts, new[1], old[1], strict=True)]
        old, new = new, (line * new[0] * 2 - old[0], column)


def _least_squares(
    columns: list[list[float]], ys: list[float], weights: list[float]
) -> list[float]:
    def dot(u: list[float], v: list[float]) -> fmpq:
        return fmpq(
            *math.fsum(w * p * q for w, p, q in zip(weights, u, v, strict=True)).as_integer_ratio()
        )

    gram = fmpq_mat([[dot(u, v) for v in columns] for u in columns])
    with suppress(ZeroDivisionError):
        return [float(c) for c in gram.solve(fmpq_mat([[dot(u, ys)] for u in columns])).entries()]
    return [0.0] * len(columns)

"""Floating-point integrals, by rules that say when they have not converged."""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable, Iterable

# Points with their weights. Every other point makes a coarser rule.
_Rule = list[tuple[float, float]]

_AGREEMENT = 1e-6  # The error of the finer rule is about its square.
_FRINGE = 1e-11


def _rule(step: float, places: Iterable[int], moved: Callable[[complex], complex]) -> _Rule:
    """The trapezoid rule after a change of variable, whose slope a tiny imaginary step gives."""
    images = (moved(complex(place * step, 1e-20)) for place in places)
    return [(image.real, image.imag * 1e20 * step) for image in images]


def _rules(count: int, low: float, high: float, moved: Callable[[complex], complex]) -> list[_Rule]:
    """With so many points in each unit between the ends, and then with twice as many."""
    return [_rule(1 / n, range(int(low * n), int(high * n)), moved) for n in (count, 2 * count)]


_UNIT = _rules(8, -3.3, 3.4, lambda t: 1 / (1 + cmath.exp(-math.pi * cmath.sinh(t))))
_RAY = _rules(8, -3.5, 5.9, lambda t: cmath.exp(t - cmath.exp(-t)))
_LINE = _rules(10, -4.5, 4.6, cmath.sinh)


def integral(function: Callable[[float], float], low: float, high: float) -> float:
    """Raises ArithmeticError if no rule settles it."""
    if math.isinf(low) and not math.isinf(high):
        return -integral(function, high, low)
    if math.isinf(high):
        rules, origin = (_LINE, 0.0) if math.isinf(low) else (_RAY, low)
        unit = math.copysign(1, high - low)
    else:
        rules, origin, unit = _UNIT, low, high - low
    for rule in rules:
        parts = [weight * function(origin + unit * x) for x, weight in rule]
        total, scale = math.fsum(parts), math.fsum(map(abs, parts))
        if abs(parts[0]) + abs(parts[-1]) > _FRINGE * scale:
            break
        if abs(total - 2 * math.fsum(parts[::2])) <= _AGREEMENT * scale:
            return unit * total
    raise ArithmeticError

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


_UNIT = _rule(1 / 8, range(-26, 27), lambda t: 1 / (1 + cmath.exp(-math.pi * cmath.sinh(t))))
_RAY = _rule(1 / 8, range(-28, 47), lambda t: cmath.exp(t - cmath.exp(-t)))
_LINE = _rule(1 / 12, range(-54, 55), cmath.sinh)


def points(low: float, high: float) -> _Rule:
    if math.isinf(low) and math.isinf(high):
        return [(x, math.copysign(weight, high - low)) for x, weight in _LINE]
    if math.isinf(low):
        return [(x, -weight) for x, weight in points(high, low)]
    if math.isinf(high):
        return [(low + math.copysign(x, high), math.copysign(w, high)) for x, w in _RAY]
    return [(low + (high - low) * x, (high - low) * weight) for x, weight in _UNIT]


def integral(function: Callable[[float], float], rule: _Rule) -> float:
    """Raises ArithmeticError if the rule does not settle it."""
    parts = [weight * function(x) for x, weight in rule]
    total, scale = math.fsum(parts), math.fsum(map(abs, parts))
    is_settled = abs(total - 2 * math.fsum(parts[::2])) <= _AGREEMENT * scale
    if not is_settled or abs(parts[0]) + abs(parts[-1]) > _FRINGE * scale:
        raise ArithmeticError
    return total

"""The grid of spacing h meets every ball in the unit cube whose volume is above `level(n, h)`.

No point is further than sqrt(n)*h/2 from the grid, so the level is the volume of a ball of that
radius. The example is in Hakl's slides (2013), where one letter names both h and the level.
"""

from functools import cache

import sympy

from pacsym.derivation import Derivation
from pacsym.solving import solve
from pacsym.theory import parameters as symbols
from pacsym.theory.library import from_library
from pacsym.theory.parameters import Parameter, count, instantiate, parameter

__all__ = [
    "covering_radius",
    "critical_spacing",
    "derivation",
    "growth_rate",
    "level",
    "slice_ratio",
    "volume",
]

_RADIUS = sympy.Symbol("r")
# SymPy integrates and takes limits only if it knows the signs.
_n = sympy.Symbol("n", positive=True, integer=True)
_h, _t = sympy.symbols("h t", positive=True)


def slice_ratio(n: Parameter = symbols.n) -> sympy.Expr:
    """The volume of the unit ball in n dimensions, over that in n - 1.

    >>> slice_ratio(), slice_ratio(3)
    (sqrt(pi)*gamma(n/2 + 1/2)/gamma(n/2 + 1), 4/3)
    """
    return instantiate(_slice_ratio(), n=count("n", n))


def volume(n: Parameter = symbols.n, r: Parameter = _RADIUS) -> sympy.Expr:
    """The volume of a ball of radius r in n dimensions.

    >>> volume(), volume(3)
    (pi**(n/2)*r**n/gamma(n/2 + 1), 4*pi*r**3/3)
    """
    n, r = count("n", n, least=0), parameter("r", r, "r >= 0")
    return instantiate(_unit_volume() * _RADIUS**_n, n=n, r=r)


def covering_radius(n: Parameter = symbols.n, h: Parameter = symbols.h) -> sympy.Expr:
    """How far a point can be from the grid: half a step off in every coordinate.

    >>> covering_radius()
    h*sqrt(n)/2
    """
    squared = sympy.summation((_h / 2) ** 2, (sympy.Dummy(), 1, _n))
    return instantiate(sympy.sqrt(squared), n=count("n", n), h=parameter("h", h, "0 < h <= 1"))


def level(n: Parameter = symbols.n, h: Parameter = symbols.h) -> sympy.Expr:
    """The eps for which the grid is an eps-transversal of the balls in the unit cube.

    It says nothing once n >= 1/h^2, since no ball in the cube is then as large.

    >>> [level(n, "1/2") for n in (1, 2, 3, 4)]
    [1/2, pi/8, sqrt(3)*pi/16, pi**2/32]
    """
    return volume(n, covering_radius(n, h))


def growth_rate(h: Parameter = symbols.h) -> sympy.Expr:
    """The limit of level(n + 2, h)/level(n, h). Computed by SymPy, not certified.

    >>> growth_rate()
    E*pi*h**2/2
    """
    return instantiate(_growth_rate(), h=parameter("h", h, "0 < h <= 1"))


def critical_spacing() -> sympy.Expr:
    """The largest h at which the level tends to 0 as the dimension grows.

    >>> critical_spacing().evalf(5)
    0.48394
    """
    return solve(growth_rate() <= 1, "h", "h > 0", timeout=None).closed_form


def derivation() -> Derivation:
    """The volume V[n] of the unit ball, given that a volume is the integral of its slices."""
    return from_library("volume of a ball")


@cache
def _slice_ratio() -> sympy.Expr:
    # The slice at height x is a ball of radius sqrt(1 - x^2), and t is x^2.
    integral = sympy.integrate((1 - _t) ** ((_n - 1) / 2) / sympy.sqrt(_t), (_t, 0, 1))
    return sympy.simplify(sympy.hyperexpand(integral))


@cache
def _unit_volume() -> sympy.Expr:
    """The product of the ratios up to n. Each numerator cancels the denominator before it."""
    factor, rest = _slice_ratio().as_independent(_n)
    numerator, denominator = sympy.fraction(rest)
    assert numerator == denominator.subs(_n, _n - 1)
    return factor**_n * numerator.subs(_n, 1) / denominator


@cache
def _growth_rate() -> sympy.Expr:
    return sympy.limit(sympy.simplify(level(_n + 2, _h) / level(_n, _h)), _n, sympy.oo)

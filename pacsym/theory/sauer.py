"""Sauer's lemma: a class of VC dimension d has a growth function of order m^d at most.

growth(m) <= sum(binomial(m, i), i, 0, d) <= (e*m/d)^d        the second for m >= d >= 1
"""

from itertools import accumulate
from typing import Any

import sympy

from pacsym.derivation import Derivation
from pacsym.kernel.errors import InputError
from pacsym.theory import parameters as symbols
from pacsym.theory.concepts import FiniteClass
from pacsym.theory.concepts.reading import ClassLike, as_finite
from pacsym.theory.enumeration import refuse_explosion
from pacsym.theory.exact import whole
from pacsym.theory.library import from_library
from pacsym.theory.parameters import Parameter, count, instantiate, parameter

__all__ = [
    "bound",
    "by_recurrence",
    "derivation",
    "polynomial_bound",
    "polynomial_derivation",
    "split",
]

_MOST_TERMS = 5_000


def bound(m: Parameter = symbols.m, d: Parameter = symbols.d) -> sympy.Expr:
    """Sauer's sum: the number of subsets of m points that have at most d of them.

    >>> bound(10, 3), bound()
    (176, Sum(binomial(m, i), (i, 0, d)))
    """
    points, size = count("m", m, least=0), count("d", d, least=0)
    if points.is_Integer and size.is_Integer:
        top = int(min(points, size))
        refuse_explosion(top, "binomial coefficients", "use polynomial_bound", _MOST_TERMS)
        terms = accumulate(range(top), lambda term, i: term * (points.p - i) // (i + 1), initial=1)
        return sympy.Integer(sum(terms))
    taken = {symbol.name for symbol in points.free_symbols | size.free_symbols}
    name = "i"
    while name in taken:
        name += "i"
    return sympy.Sum(sympy.binomial(points, index := sympy.Symbol(name)), (index, 0, size))


def polynomial_bound(m: Parameter = symbols.m, d: Parameter = symbols.d) -> sympy.Expr:
    """(e*m/d)^d, which is at least Sauer's sum for m >= d >= 1.

    >>> polynomial_bound(10, 2)
    25*exp(2)
    """
    points, size = parameter("m", m, "m >= 1"), count("d", d)
    if points.is_number and size.is_number and points < size:
        raise InputError(f"(e*m/d)^d needs m >= d, but m is {m} and d is {d}: use 2^m")
    return instantiate("(e*m/d)^d", m=points, d=size)


def by_recurrence(m: int, d: int) -> int:
    """Phi(m, d) = Phi(m-1, d) + Phi(m-1, d-1), from Phi = 1 wherever m or d is 0.

    >>> by_recurrence(10, 3)
    176
    """
    m = whole("m", m)
    d = min(m, whole("d", d))
    refuse_explosion(m * (d + 1), "entries of the table", "use bound(m, d)")
    row = [1] * (d + 1)
    for _ in range(m):
        row = [1, *(row[k] + row[k - 1] for k in range(1, d + 1))]
    return row[d]


def split(concepts: ClassLike, point: Any) -> tuple[FiniteClass, FiniteClass | None]:
    """The two classes on the other points, whose sizes add up to the size of the class.

    The first has what is left of each concept without the point. The second has those remainders
    that came from two concepts, one with the point and one without, or is None if none did. Its
    VC dimension is lower than the class's: whatever it shatters, the class shatters with the point.
    """
    whole_class = as_finite(concepts)
    dropped, members = whole_class.subset([point]), set(whole_class)
    merged = whole_class.on(x for x in whole_class.domain if x not in dropped)
    doubled = [rest for rest in merged if rest in members and rest | dropped in members]
    return merged, FiniteClass(doubled, merged.domain) if doubled else None


def derivation() -> Derivation:
    """A class that shatters no more than d points has at most `bound` labellings."""
    return from_library("Sauer's lemma")


def polynomial_derivation() -> Derivation:
    """Sauer's sum is at most (e*m/d)^d for integers m >= d >= 1."""
    return (
        Derivation("sum(binomial(m, i), i, 0, d)", ["1 <= d <= m"], ["m", "d"])
        .step("<=", "(m/d)^d*sum(binomial(m, i)*(d/m)^i, i, 0, d)", "`(m/d)^(d-i) >= 1`")
        .step("<=", "(m/d)^d*sum(binomial(m, i)*(d/m)^i, i, 0, m)", "add positive terms")
        .step("=", "(m/d)^d*(1 + d/m)^m", "binomial theorem")
        .step("<=", "(m/d)^d*exp(d)", "`1 + x <= exp(x)`")
        .step("=", "(e*m/d)^d", "collect the powers")
    )

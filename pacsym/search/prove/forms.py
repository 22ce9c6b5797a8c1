"""Ways of looking at a Poly that the tactics share."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import prod

from flint import fmpq

from pacsym.kernel.caching import memoised
from pacsym.kernel.language.functions import RECORDS
from pacsym.kernel.normal.calculus import SMOOTH
from pacsym.kernel.normal.context import Context
from pacsym.kernel.normal.factors import factor
from pacsym.kernel.normal.normaliser import Normaliser, Trusting
from pacsym.kernel.normal.poly import ONE, ZERO, Atom, Exponent, Monomial, Poly

WAVES = [name for name, record in RECORDS.items() if record.phase is not None]


def builder(context: Context) -> Normaliser:
    """Builds terms on trust. The rule that takes such a term asks for its domain."""
    return Trusting(context)


def quotient(context: Context, top: Poly, bottom: Poly) -> Poly:
    """top/bottom, with common factors cancelled."""
    if bottom.value:
        return top.scaled(1 / bottom.value)
    (c, above), (d, below) = factor(top), factor(bottom)
    shared = [(f, min(p, q)) for f, p in above for g, q in below if f == g and len(f.terms) > 1]
    if shared and d:
        top, bottom = (
            product([(f, p - dict(shared).get(f, 0)) for f, p in factors]) * scale
            for scale, factors in ((c, above), (d, below))
        )
    return top * builder(context).power(bottom, -1)


def product(factors: list[tuple[Poly, Exponent]]) -> Poly:
    return prod((f.raised(q) for f, q in factors), start=ONE)


def unit(monomial: Monomial) -> Poly:
    return Poly({monomial: fmpq(1)})


def summands(poly: Poly) -> list[Poly]:
    return [Poly({monomial: c}) for monomial, c in poly.terms.items()]


def grouped(poly: Poly, is_key: Callable[[Atom, Exponent], bool]) -> dict[Monomial, Poly]:
    """The coefficient of each product of key factors."""
    groups: dict[Monomial, dict[Monomial, fmpq]] = {}
    for monomial, c in poly.terms.items():
        key = tuple(pair for pair in monomial if is_key(*pair))
        groups.setdefault(key, {})[tuple(pair for pair in monomial if pair not in key)] = c
    return {key: Poly(terms) for key, terms in groups.items()}


def coefficient(poly: Poly, power: tuple[Atom, Exponent]) -> Poly:
    return grouped(poly, lambda *pair: pair == power).get((power,), ZERO)


def atoms(poly: Poly, *kinds: str) -> list[Atom]:
    """The atoms of these kinds at any depth outside sums, innermost first."""
    return list(dict.fromkeys(atom for atom, _, _ in poly.parts if atom.kind in kinds))


def outer_powers(poly: Poly) -> list[tuple[Atom, Exponent]]:
    return list(dict.fromkeys(pair for monomial in poly.terms for pair in monomial))


@memoised
def unknowns(poly: Poly) -> list[Poly]:
    """The atoms, and roots of atoms, of which the term is a rational function."""
    found: dict[Poly, None] = {}
    for monomial in poly.terms:
        for atom, q in monomial:
            if atom.kind == "base" and q.denominator == 1:
                found.update(dict.fromkeys(unknowns(atom.args[0])))
            else:
                found[Poly.power(atom, Fraction(1, q.denominator))] = None
    return list(found)


def numerator(context: Context, poly: Poly) -> Poly:
    """The term without the factors whose sign is known. It has the same sign."""
    scale, factors = factor(poly)
    flip, _, core = context.split(factors)
    return core.scaled(scale * flip)


def is_smooth(poly: Poly, name: str) -> bool:
    return all(atom.kind in SMOOTH for atom, _, _ in poly.parts if name in atom.names)

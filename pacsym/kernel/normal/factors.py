"""Factoring of Polys. FLINT proposes the factors, and they are multiplied back before use."""

from __future__ import annotations

from fractions import Fraction
from math import lcm, prod

from flint import fmpq, fmpq_mpoly_ctx, fmpz

from pacsym.kernel import limits
from pacsym.kernel.caching import memoised
from pacsym.kernel.normal.poly import ONE, Atom, Exponent, Monomial, Poly, exponent_of, times

Factors = tuple[tuple[Poly, Exponent], ...]


@memoised
def factor(poly: Poly) -> tuple[fmpq, Factors]:
    """(c, factors) with poly = c * product of f^q, wherever poly is defined.

    There, f is not 0 if q is negative, and not negative if q is fractional. Denominators are
    cleared, so c is 0 for a term such as x/(1+x) + 1/(1+x) - 1.
    """
    found: dict[Poly, Exponent] = {}
    while common := _common_factor(poly):
        for atom, q in common:
            base = Poly.power(atom, 1)
            found[base] = exponent_of(found.get(base, 0) + q)
        inverse = tuple((atom, -q) for atom, q in common)
        poly = Poly.collect((times(monomial, inverse), c) for monomial, c in poly.terms.items())
    if not poly.terms:
        return fmpq(0), ()
    scale, poly = poly.primitive
    for base, count in _irreducibles(poly):
        found[base] = found.get(base, 0) + count
    return scale, tuple((base, q) for base, q in found.items() if q)


def is_zero(poly: Poly) -> bool:
    return not factor(poly)[0]


def _common_factor(poly: Poly) -> Monomial:
    lowest = {
        atom: min(own) if len(own) == len(poly.terms) else min(0, *own)
        for atom, own in _exponents(poly).items()
    }
    return tuple(sorted((atom, q) for atom, q in lowest.items() if q))


def _exponents(poly: Poly) -> dict[Atom, list[Exponent]]:
    found: dict[Atom, list[Exponent]] = {}
    for monomial in poly.terms:
        for atom, q in monomial:
            found.setdefault(atom, []).append(q)
    return found


def _irreducibles(poly: Poly) -> list[tuple[Poly, int]]:
    """The factors of a primitive Poly whose exponents are all positive."""
    if len(poly.terms) == 1:
        return []
    exponents = _exponents(poly)
    # Where it is x*m + rest with no other x, a factor would divide the monomial m, and the rest.
    if any(len(own) == 1 == own[0].numerator for own in exponents.values()):
        return [(poly, 1)]
    roots = {atom: lcm(*(q.denominator for q in own)) for atom, own in exponents.items()}
    atoms = sorted(roots)
    powers = {
        tuple(int(row.get(atom, 0) * roots[atom]) for atom in atoms): c
        for row, c in zip(map(dict, poly.terms), poly.terms.values(), strict=True)
    }
    if not 1 < max(map(sum, powers)) <= limits.FACTORED_DEGREE:
        return [(poly, 1)]

    def monomial_of(row: tuple[int, ...]) -> Monomial:
        pairs = zip(atoms, row, strict=True)
        return tuple((a, exponent_of(Fraction(int(n), roots[a]))) for a, n in pairs if n)

    _, proposed = fmpq_mpoly_ctx.get(("x", len(atoms)), "lex").from_dict(powers).factor()
    if len(proposed) == 1 and proposed[0][1] == 1:
        return [(poly, 1)]
    found = [
        (Poly.collect((monomial_of(row), c) for row, c in f.terms()).primitive[1], int(count))
        for f, count in proposed
    ]
    found.sort(key=lambda pair: pair[0].text)
    product = prod((f**count for f, count in found), start=ONE)
    if product == -poly and (odd := [i for i, (_, count) in enumerate(found) if count % 2]):
        found[odd[0]] = (-found[odd[0]][0], found[odd[0]][1])
        return found
    return found if product == poly else [(poly, 1)]


def primes(value: fmpq) -> Factors:
    """A positive rational as a product of powers of integers, prime unless they are very large."""
    return _primes(value.p, value.q)


@memoised
def _primes(top: fmpz, bottom: fmpz) -> Factors:
    found = []
    for whole, direction in ((top, 1), (bottom, -1)):
        for small in range(2, 1000 if whole.bit_length() > 64 else 0):
            count = 0
            while whole % small == 0:
                whole, count = whole // small, count + 1
            found += [(small, count * direction)] if count else []
        rest = fmpz(whole).factor() if whole.bit_length() <= 64 else [(whole, 1)]
        found += [(prime, count * direction) for prime, count in rest]
    return tuple((Poly.number(prime), int(count)) for prime, count in found)

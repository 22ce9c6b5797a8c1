"""Guesses at where a term changes sign, as one variable moves. The kernel checks each use."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from flint import fmpq

from pacsym.kernel.caching import memoised
from pacsym.kernel.errors import Rejected, Undecided
from pacsym.kernel.normal.context import Context
from pacsym.kernel.normal.factors import factor
from pacsym.kernel.normal.poly import ZERO, Monomial, Poly, exponent_of, rational
from pacsym.search.prove.forms import builder, grouped, quotient, unit


class Root(NamedTuple):
    value: Poly
    # 1 if the term is positive above the root, -1 if below, 0 if that is not known.
    direction: int


@memoised
def roots(context: Context, poly: Poly, name: str) -> list[Root]:
    try:
        return _roots(context, poly, name, 6)
    except (Rejected, Undecided):
        return []


def _sign(context: Context, poly: Poly) -> int:
    return sum(context.signs(poly))


def _turned(found: list[Root], sign: int) -> list[Root]:
    return [Root(value, direction * sign) for value, direction in found]


def _roots(context: Context, poly: Poly, name: str, fuel: int) -> list[Root]:
    if not fuel or name not in poly.names:
        return []
    groups = grouped(poly, lambda atom, _: name in atom.names)
    rest = groups.pop((), ZERO)
    if len(groups) == 1:
        ((key, a),) = groups.items()
        if rest.terms or len(key) == 1:
            found = _inverted(context, key, quotient(context, -rest, a), name, fuel - 1)
            return _turned(found, _sign(context, a))
    scale, factors = factor(poly)
    if len(factors) > 1 or any(q != 1 for _, q in factors):
        found = []
        signs = [_sign(context, f.raised(q)) for f, q in factors]
        for position, (f, q) in enumerate(factors):
            if q > 0 and not signs[position]:
                sign = 1 if scale > 0 else -1
                for other in signs[:position] + signs[position + 1 :]:
                    sign *= other
                found += _turned(_roots(context, f, name, fuel - 1), sign)
        return found
    keys = list(groups)
    if all(len(key) == 1 and key[0][0].kind == "log" and key[0][1] == 1 for key in keys):
        lead = groups[keys[0]]
        ratios = [quotient(context, a, lead).value for a in groups.values()]
        if all(ratio is not None and ratio.height_bits() < 4 for ratio in ratios):
            logs = Poly(dict(zip(keys, ratios, strict=True)))
            n = builder(context)
            gap = n.exp(logs) - n.exp(quotient(context, -rest, lead))
            return _turned(_roots(context, gap, name, fuel - 1), _sign(context, lead))
    if len(keys) == 2 and not rest.terms:
        ratio = quotient(context, poly, unit(keys[0]))
        return _turned(_roots(context, ratio, name, fuel - 1), _sign(context, unit(keys[0])))
    for key in keys if len(keys) == 2 else ():
        square = tuple((atom, exponent_of(2 * q)) for atom, q in key)
        if square in groups:
            a, b = groups[square], groups[key]
            spread = builder(context).power(b * b - a * rest * 4, Fraction(1, 2))
            values = [quotient(context, spread * side - b, a * 2) for side in (1, -1)]
            return _turned(
                [r for v in values for r in _inverted(context, key, v, name, fuel - 1)], 0
            )
    return []


def _inverted(context: Context, key: Monomial, level: Poly, name: str, fuel: int) -> list[Root]:
    """The roots of key - level."""
    n = builder(context)
    (atom, q), *others = key
    if context.knows(unit(key), ">") and context.knows(level, "<="):
        return []
    if others:
        if not context.knows(unit(key), ">"):
            return []
        return _roots(context, n.log(unit(key)) - n.log(level), name, fuel)
    if atom.kind == "exp":
        return _roots(context, atom.args[0] * rational(q) - n.log(level), name, fuel)
    bare, sign = Poly.power(atom, 1), 1 if q > 0 else -1
    levels = [(level, sign)]
    if q != 1:
        if q != -1 and context.knows(level, "<"):
            return []
        root = n.power(level, exponent_of(1 / Fraction(q)))
        levels = (
            [(root, sign)] if _sign(context, bare) > 0 or q % 2 else [(root, sign), (-root, -sign)]
        )
    found = []
    for value, direction in levels:
        if atom.kind == "var":
            found.append(Root(value, direction))
        elif atom.kind in ("base", "log"):
            target = n.exp(value) if atom.kind == "log" else value
            found += _turned(_roots(context, atom.args[0] - target, name, fuel), direction)
    return found


def is_plain(value: fmpq) -> bool:
    """Whether a number looks typed, and not like the rounded end of an enclosure."""
    denominator = int(value.q)
    return denominator.bit_length() < 40 or denominator % 2**40 != 0 or denominator % 5 == 0

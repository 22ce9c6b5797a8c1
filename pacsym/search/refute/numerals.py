"""Simple numbers, as terms: a table of the simplest, and roundings of any value."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

from flint import arb

from pacsym.kernel.language.terms import App, Num, Term, app, number, subterms

MOST_DIGITS = 45

_RATIONALS = """0 1 2 -1 1/2 3 4 -2 -1/2 1/4 1/3 5 10 3/2 3/4 2/3 1/10 -3 -1/4 6 7 8 9 1/5 9/10 -4
-1/3 -3/2 -1/10 -5 -10 100 1/100 16 20 5/2 2/5 3/5 4/5 1/8 12 -3/4 -2/3 -9/10 50 1000 1/1000 -100"""
_E = app("e")
# The numbers that people try first, simplest first, each with its term.
LANDMARKS: list[tuple[float, Term]] = [
    *((float(x), number(x)) for x in map(Fraction, _RATIONALS.split())),
    (math.e, _E),
    (1 / math.e, app("div", number(1), _E)),
    (math.log(2), app("log", number(2))),
    (math.sqrt(2), app("sqrt", number(2))),
]
_PLAIN_EXPONENT = 6
_DECIMAL_EXPONENT = 3_000


def complexity(term: Term) -> float:
    """About how hard a closed term is on a reader."""
    total = 0.0
    for part in subterms(term):
        if isinstance(part, Num):
            total += math.log(1 + part.value.numerator) + math.log(part.value.denominator) / 2
        elif isinstance(part, App):
            total += {"neg": 1.0, "div": 0.2}.get(part.op, 3.0)
    return total


def roundings(value: arb, digits: int, integer: bool) -> list[Term]:
    """The neighbours of a value that have so many significant digits, or are as simple."""
    if not value.is_finite() or value.contains(0):
        return []
    if value < 0:
        return [negate(term) for term in roundings(-value, digits, integer)]
    logarithm = value.log()
    exponent = logarithm / arb(10).log()
    if not abs(exponent) < _DECIMAL_EXPONENT * (5 if integer else 1):
        inner = [] if integer else roundings(logarithm, digits, False)
        return [app("exp", term) for term in inner]
    scale = math.floor(float(exponent))
    powers = _neighbours(Fraction(scale), digits) if abs(scale) > 20 and digits < 4 else []
    found = [_decimal(1, int(power)) for power in powers]
    place = max(scale - digits + 1, 0) if integer else scale - digits + 1
    below = math.floor(_fraction(value / arb(10) ** place))
    if not integer and scale in (-1, 0) and digits <= 2:
        found.append(number(_fraction(value).limit_denominator(4 * digits)))
    return [*found, _decimal(below, place), _decimal(below + 1, place)]


def closed_forms(value: arb) -> Iterator[Term]:
    """Fractions that are very near a value, and roots, logs and exponentials of fractions."""
    x = float(value)
    if not 1e-6 < abs(x) < 1e6:
        return
    size = abs(x)
    forms = {"": size, "sqrt": size * size, "exp": math.log(size), "e": size / math.e}
    forms |= {"/e": size * math.e, "log": math.exp(min(size, 20))}
    for form, inner in forms.items():
        ratio = Fraction(inner).limit_denominator(200 if not form else 24)
        if abs(ratio - inner) < 2e-6 * abs(inner) and abs(ratio.numerator) < 10_000:
            term = number(ratio)
            if form == "e":
                term = app("mul", term, _E)
            elif form:
                term = app("div", term, _E) if form == "/e" else app(form, term)
            yield term if x > 0 else negate(term)


def negate(term: Term) -> Term:
    if isinstance(term, App) and term.op in ("mul", "div"):
        return app(term.op, negate(term.args[0]), term.args[1])
    return app("neg", term)


def _neighbours(value: Fraction, digits: int) -> list[Fraction]:
    unit = Fraction(10) ** max(0, len(str(abs(value.numerator))) - digits)
    return [value // unit * unit, (value // unit + 1) * unit]


def _decimal(digits: int, place: int) -> Term:
    """digits * 10^place, in the form that reads best."""
    while digits and digits % 10 == 0:
        digits, place = digits // 10, place + 1
    if place > _PLAIN_EXPONENT or place + len(str(digits)) < -_PLAIN_EXPONENT:
        power = app("pow", number(10), number(place))
        return power if digits == 1 else app("mul", number(digits), power)
    value = digits * Fraction(10) ** place
    return number(value) if value.denominator <= 10 or digits == 1 else Num(value)


def _fraction(value: arb) -> Fraction:
    mantissa, exponent = value.mid().man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)

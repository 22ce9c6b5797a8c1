"""Decimals of a few significant digits, rounded in a chosen direction."""

from __future__ import annotations

from contextlib import suppress
from decimal import MAX_EMAX, Decimal
from fractions import Fraction

from flint import arb, fmpq

from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.terms import Num, Relation, Term, app, number
from pacsym.kernel.numeric import evaluate, numbers

DIGITS = 6
_WRITTEN_OUT = 300


def rank(value: Decimal, digits: int = DIGITS) -> int:
    """The place of a positive number among those of so many digits, after rounding it down."""
    leading = int("".join(map(str, value.as_tuple().digits)).ljust(digits, "0")[:digits])
    smallest: int = 10 ** (digits - 1)
    return 9 * smallest * value.adjusted() + leading - smallest


def from_rank(place: int, digits: int = DIGITS) -> Decimal:
    """The inverse of `rank`.

    >>> from_rank(rank(Decimal("0.999"), 3) + 1, 3), from_rank(rank(Decimal("12.6109"), 5), 5)
    (Decimal('1'), Decimal('12.61'))
    """
    exponent, offset = divmod(place, 9 * 10 ** (digits - 1))
    return _decimal(10 ** (digits - 1) + offset, exponent - digits + 1)


def rounded(term: Term, up: bool, digits: int = DIGITS) -> Decimal | None:
    """A decimal at or above the value of a closed term, or at or below it."""

    def enclose() -> Decimal | None:
        value = evaluate.value(term)
        if not numbers.sign(value):
            return Decimal(0)
        size = (abs(arb(value)).log() / arb(10).log()).mid()
        if not abs(size) < MAX_EMAX // 2:
            return None
        exponent = int(size.floor().unique_fmpz()) - digits + 1
        scaled = numbers.apply("mul", value, numbers.apply("pow", fmpq(10), fmpq(-exponent)))
        if isinstance(scaled, fmpq):
            return _decimal(int(scaled.ceil() if up else scaled.floor()), exponent)
        if not scaled.rad() < 1e-9:
            raise Undecided("a value is not known to enough digits")
        whole = int((scaled.upper().ceil() if up else scaled.lower().floor()).unique_fmpz())
        if scaled.contains_integer():
            # A value such as log(8)/log(2) is a short decimal exactly, which no ball shows.
            inner = _decimal(whole - 1 if up else whole + 1, exponent)
            with suppress(Undecided):
                if evaluate.holds(Relation(term, "<=" if up else ">=", as_term(inner))):
                    return inner
        return _decimal(whole, exponent)

    try:
        return evaluate.refine(enclose)
    except (evaluate.Undefined, Undecided):
        return None


def as_term(value: Decimal) -> Term:
    if abs(value.adjusted()) <= _WRITTEN_OUT:
        size: Term = Num(abs(Fraction(value)))
    else:
        leading = Num(
            Fraction(Decimal((0, value.as_tuple().digits, 1 - len(value.as_tuple().digits))))
        )
        size = app("mul", leading, app("pow", number(10), number(value.adjusted())))
    return app("neg", size) if value < 0 else size


def shortest(value: Decimal) -> Decimal:
    sign, digits, exponent = value.as_tuple()
    return _decimal(int(Decimal((sign, digits, 0))), int(exponent))


def _decimal(mantissa: int, exponent: int) -> Decimal:
    """`mantissa * 10^exponent`, with no zeros after the point and none lost before it."""
    while mantissa and mantissa % 10 == 0:
        mantissa, exponent = mantissa // 10, exponent + 1
    if 0 < exponent <= DIGITS:
        mantissa, exponent = mantissa * 10**exponent, 0
    return Decimal(f"{mantissa}e{exponent}")

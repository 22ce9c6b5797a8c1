"""Intervals with exact rational ends, which may be open or missing. Results round outwards."""

from __future__ import annotations

from itertools import compress, product
from typing import NamedTuple

from flint import arb, fmpq, fmpz

from pacsym.kernel import limits
from pacsym.kernel.caching import cached_property, memoised
from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.functions import RECORDS
from pacsym.kernel.language.parser import parse_term
from pacsym.kernel.numeric import numbers
from pacsym.kernel.numeric.numbers import Value
from pacsym.kernel.numeric.values import value

_HUGE = fmpq(2) ** 2048
_LARGEST, _SMALLEST = arb(2) ** 2048, arb(2) ** -2048
_SIGN_SETS = {
    chosen: frozenset(compress((-1, 0, 1), chosen)) for chosen in product((False, True), repeat=3)
}


class _Ends(NamedTuple):
    low: fmpq | None = None
    high: fmpq | None = None
    low_open: bool = True
    high_open: bool = True


class Interval(_Ends):
    """None is an infinite end. The same few intervals meet all the time, so results are kept."""

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        ends = (None if end is None else (end.p, end.q) for end in (self.low, self.high))
        return hash((*ends, self.low_open, self.high_open))  # a rational's own hash is slow

    @staticmethod
    def point(value: fmpq) -> Interval:
        return Interval(value, value, False, False)

    @staticmethod
    def around(value: Value) -> Interval:
        if isinstance(value, fmpq) and value.height_bits() <= 4096:
            return Interval.point(value)
        with numbers.precision(limits.INTERVAL_BITS):
            return _from(arb(value).lower()).meet(_from((-arb(value)).lower()).negated())

    @cached_property
    def is_empty(self) -> bool:
        if self.low is None or self.high is None:
            return False
        return bool(
            self.low > self.high or (self.low == self.high and (self.low_open or self.high_open))
        )

    @cached_property
    def signs(self) -> frozenset[int]:
        """Every sign that a point of the interval has."""
        below, above = self.low is None or self.low < 0, self.high is None or self.high > 0
        from_below = below or (self.low == 0 and not self.low_open)
        from_above = above or (self.high == 0 and not self.high_open)
        return _SIGN_SETS[below, from_below and from_above, above]

    @memoised
    def meet(self, other: Interval) -> Interval:
        if other is REALS:
            return self
        a = self if other.low is None else other
        if self.low is not None and other.low is not None:
            a = self if (self.low, self.low_open) >= (other.low, other.low_open) else other
        b = self if other.high is None else other
        if self.high is not None and other.high is not None:
            b = self if (self.high, other.high_open) <= (other.high, self.high_open) else other
        return Interval(a.low, b.high, a.low_open, b.high_open)

    def join(self, other: Interval) -> Interval:
        """Some interval that holds both."""
        inner = self.meet(other)
        a = other if (self.low, self.low_open) == (inner.low, inner.low_open) else self
        b = other if (self.high, self.high_open) == (inner.high, inner.high_open) else self
        return Interval(a.low, b.high, a.low_open, b.high_open)

    @memoised
    def negated(self) -> Interval:
        return self.scaled(fmpq(-1))

    def scaled(self, scale: fmpq, shift: fmpq | int = 0) -> Interval:
        """The image under x -> scale*x + shift, for a scale other than 0."""
        low = None if self.low is None else self.low * scale + shift
        high = None if self.high is None else self.high * scale + shift
        if scale > 0:
            return Interval(low, high, self.low_open, self.high_open)
        return Interval(high, low, self.high_open, self.low_open)

    def plus(self, other: Interval) -> Interval:
        return Interval(
            None if self.low is None or other.low is None else self.low + other.low,
            None if self.high is None or other.high is None else self.high + other.high,
            self.low_open or other.low_open,
            self.high_open or other.high_open,
        )

    @memoised
    def times(self, other: Interval) -> Interval:
        if self.low is None or self.low < 0:
            below = self.meet(NONPOSITIVE).negated().times(other).negated()
            if self.high is not None and self.high <= 0:
                return below
            return below.join(self.meet(NONNEGATIVE).times(other))
        if other.low is None or other.low < 0:
            return other.times(self)
        if self.high == 0 or other.high == 0:
            return ORIGIN
        reaches_zero = any(side.low == 0 and not side.low_open for side in (self, other))
        return Interval(
            self.low * other.low,
            None if self.high is None or other.high is None else self.high * other.high,
            (self.low_open or other.low_open) and not reaches_zero,
            self.high_open or other.high_open,
        )

    def magnitude(self) -> Interval:
        if {-1, 1} <= self.signs:
            return self.join(self.negated()).meet(NONNEGATIVE)
        return self.negated() if -1 in self.signs else self

    def power(self, q: fmpq) -> Interval:
        """The values of x^q at those points of the interval where it is defined."""
        if q == 1:
            return self
        if q.q == 1 and -1 in self.signs:
            below = self.meet(NONPOSITIVE).negated().power(q)
            below = below.negated() if q.p % 2 else below
            return below.join(self.meet(NONNEGATIVE).power(q)) if 1 in self.signs else below
        if q > 0:
            return self.meet(NONNEGATIVE).image("pow", q).meet(NONNEGATIVE)
        low, high, low_open, high_open = positive = self.meet(POSITIVE)
        if positive.is_empty:
            return REALS
        least, most = 1 / high if high else fmpq(0), 1 / low if low else None
        return Interval(least, most, high_open, low_open).power(-q)

    def image(self, op: str, *args: fmpq) -> Interval:
        """The image under a function that increases strictly on the whole of this interval."""

        low, high = (
            REALS if end is None else _enclosure(op, *((x.p, x.q) for x in (end, *args)))
            for end in (self.low, self.high)
        )
        return Interval(
            low.low, high.high, low.low_open or self.low_open, high.high_open or self.high_open
        )

    @memoised
    def integers(self) -> Interval:
        """The least interval that holds the same integers."""
        low, high = self.low, self.high
        if low is not None:
            low = fmpq(low.floor() + 1 if self.low_open else low.ceil())
        if high is not None:
            high = fmpq(high.ceil() - 1 if self.high_open else high.floor())
        return Interval(low, high, low is None, high is None)


@memoised
def _enclosure(op: str, *args: tuple[fmpz, fmpz]) -> Interval:
    try:
        with numbers.precision(limits.INTERVAL_BITS):
            return Interval.around(numbers.apply(op, *(fmpq(*arg) for arg in args)))
    except (Undecided, numbers.OutsideDomain):
        return REALS


@memoised
def between_limits(op: str) -> Interval:
    """An interval that holds each value of a function that increases strictly."""
    if (ends := RECORDS[op].limits) is None:
        return REALS
    with numbers.precision(limits.INTERVAL_BITS):
        low, high = (Interval.around(value(parse_term(end))) for end in ends)
    return Interval(low.low, high.high)


def _from(bound: arb) -> Interval:
    """An interval that holds all x >= bound, for an exact bound, with an end of modest length."""
    if not bound > -_LARGEST:
        return REALS
    if bound > _LARGEST:
        return Interval(_HUGE)
    if bound != 0 and abs(bound) < _SMALLEST:
        return POSITIVE if bound > 0 else Interval(-2 / _HUGE)
    mantissa, exponent = bound.man_exp()
    return Interval(mantissa * fmpq(2) ** int(exponent), None, False)


REALS = Interval()
ORIGIN = Interval.point(fmpq(0))
POSITIVE, NONNEGATIVE = Interval(fmpq(0)), Interval(fmpq(0), None, False)
NEGATIVE, NONPOSITIVE = POSITIVE.negated(), NONNEGATIVE.negated()
BY_SIGN = {"<": NEGATIVE, "<=": NONPOSITIVE, "==": ORIGIN, ">=": NONNEGATIVE, ">": POSITIVE}

"""A term as a function of one positive unknown: a sum of `c * x^p * exp(rate) * rest`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction

from pacsym.algebra.arithmetic import (
    ONE,
    TWO,
    ZERO,
    E,
    add,
    exp,
    factors,
    is_product,
    is_sum,
    log,
    looks_negative,
    multiply,
    negate,
    open_log,
    power,
    product,
    rational,
    summands,
    tidy,
)
from pacsym.algebra.polish import polish
from pacsym.kernel.caching import memoised
from pacsym.kernel.language.terms import App, Term, Var, app, number, substitute, variables

# A sum with this many terms is written out: a longer one has no exact solution anyway.
_UNROLLED_TERMS = 2
_MOST_PARTS = 60


class Stuck(Exception):
    """No rule applies. The message completes "there is no closed form, because ..."."""


def mentions(term: Term, x: Var) -> bool:
    return x.name in variables(term)


def apart(term: Term, x: Var) -> tuple[Term, Term]:
    """A product as its factors that are free of x, and the others."""
    coefficient, found = factors(term)
    varying = {b: q for b, q in found.items() if mentions(b, x) or mentions(q, x)}
    fixed = [pair for pair in found.items() if pair[0] not in varying]
    return product(coefficient, fixed), product(Fraction(1), varying.items())


@dataclass(frozen=True)
class Part:
    """`coefficient * x^degree * exp(rate) * rest`, where x is only in `rate` and `rest`."""

    coefficient: Term
    degree: Term = ZERO
    rate: Term = ZERO
    # Logarithms, roots of sums, and whatever else cannot be taken apart.
    rest: Term = ONE

    @property
    def shape(self) -> Part:
        return replace(self, coefficient=ONE)

    @property
    def is_constant(self) -> bool:
        return self.degree == ZERO and self.is_power

    @property
    def is_power(self) -> bool:
        return self.rate == ZERO and self.rest == ONE

    def times(self, other: Part) -> Part:
        return Part(
            multiply(self.coefficient, other.coefficient),
            add(self.degree, other.degree),
            add(self.rate, other.rate),
            multiply(self.rest, other.rest),
        )

    def negated(self) -> Part:
        return replace(self, coefficient=negate(self.coefficient))

    def term(self, x: Var) -> Term:
        return multiply(self.coefficient, power(x, self.degree), exp(self.rate), self.rest)


def join(parts: Iterable[Part], x: Var) -> Term:
    return add(*(part.term(x) for part in parts))


@memoised
def split(term: Term, x: Var) -> list[Part]:
    """The parts of a tidied term, no two of the same shape."""
    if not mentions(term, x):
        return [] if term == ZERO else [Part(term)]
    if is_sum(term):
        return _collect(part for piece in summands(term) for part in split(piece, x))
    coefficient, found = factors(term)
    parts = [Part(number(coefficient))]
    for base, exponent in found.items():
        parts = _multiply(parts, _split_power(base, exponent, x))
    return parts


def _collect(parts: Iterable[Part]) -> list[Part]:
    groups: dict[Part, list[Term]] = {}
    for part in parts:
        groups.setdefault(part.shape, []).append(part.coefficient)
    if len(groups) > _MOST_PARTS:
        raise Stuck("it has too many kinds of term")
    totals = (replace(shape, coefficient=add(*found)) for shape, found in groups.items())
    return [part for part in totals if part.coefficient != ZERO]


def _multiply(left: list[Part], right: list[Part]) -> list[Part]:
    return _collect(a.times(b) for a in left for b in right)


def _split_power(base: Term, exponent: Term, x: Var) -> list[Part]:
    if mentions(exponent, x):
        return [_exponential(split(multiply(exponent, ONE if base == E else log(base)), x), x)]
    if not mentions(base, x):
        return [Part(power(base, exponent))]
    inner = _split_base(base, x)
    if exponent == ONE or not inner:
        return inner
    if exponent == TWO and all(part.rest == ONE for part in inner):
        return _multiply(inner, inner)
    single = _as_one_part(inner, x)
    degree, rate = multiply(single.degree, exponent), multiply(single.rate, exponent)
    whole = rational(exponent)
    if single.rest == ONE or (whole is not None and whole.denominator == 1):
        return [
            Part(power(single.coefficient, exponent), degree, rate, power(single.rest, exponent))
        ]
    # The coefficient and the rest may both be negative, so a root keeps them together.
    radicand = polish(multiply(single.coefficient, single.rest))
    return [Part(ONE, degree, rate, product(Fraction(1), [(radicand, exponent)]))]


def _split_base(base: Term, x: Var) -> list[Part]:
    match base:
        case Var():
            return [Part(ONE, degree=ONE)]
        case App("log", (argument,)):
            scale, varying = apart(argument, x)
            if looks_negative(scale):
                scale, varying = negate(scale), negate(varying)
            inner = _logarithm(_as_one_part(split(varying, x), x), x)
            return _collect([*inner, Part(open_log(scale))])
        case App("log2", (argument,)):
            return split(multiply(log(argument), power(log(TWO), number(-1))), x)
        case App("sum", (summand, Var(index), low, high)):
            first, last = rational(low), rational(high)
            if first is not None and last is not None and last - first < _UNROLLED_TERMS:
                places = map(number, range(int(first), int(last) + 1))
                return split(add(*(tidy(substitute(summand, {index: i})) for i in places)), x)
    if is_sum(base) or is_product(base):
        return split(base, x)
    return [Part(ONE, rest=base)]


def _as_one_part(parts: list[Part], x: Var) -> Part:
    """The sum of the parts, with a power of x and an exponential that they share taken out."""
    if not parts:
        return Part(ZERO)
    if len(parts) == 1:
        return parts[0]
    degree, rate = (
        found.pop() if len(found) == 1 else ZERO
        for found in ({part.degree for part in parts}, {part.rate for part in parts})
    )
    inverse = Part(ONE, negate(degree), negate(rate))
    return Part(ONE, degree, rate, join((part.times(inverse) for part in parts), x))


def _exponential(exponent: list[Part], x: Var) -> Part:
    result = Part(ONE)
    for part in exponent:
        if part.is_constant:
            result = result.times(Part(exp(part.coefficient)))
        elif part.shape == Part(ONE, rest=log(x)):
            result = result.times(Part(ONE, degree=part.coefficient))
        else:
            result = result.times(Part(ONE, rate=part.term(x)))
    return result


def _logarithm(argument: Part, x: Var) -> list[Part]:
    parts = [Part(argument.degree, rest=log(x)), *split(argument.rate, x)]
    if argument.rest == ONE:
        return _collect([*parts, Part(open_log(argument.coefficient))])
    if rational(argument.coefficient) is None or (rational(argument.coefficient) or 0) < 0:
        inside = multiply(argument.coefficient, argument.rest)
        return _collect([*parts, Part(ONE, rest=app("log", inside))])
    logs = (Part(q, rest=app("log", base)) for base, q in factors(argument.rest)[1].items())
    return _collect([*parts, Part(open_log(argument.coefficient)), *logs])

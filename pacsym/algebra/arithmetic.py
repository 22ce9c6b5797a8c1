"""Arithmetic on terms that tidies as it goes, so that a threshold reads as a person would write it.

Each rewrite keeps the value wherever the input is defined. None of this is trusted: the kernel
sees only the finished threshold.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache, reduce

from pacsym.kernel.caching import memoised
from pacsym.kernel.language.terms import App, Num, Term, Var, app, number, variables
from pacsym.syntax.plain import to_plain

ZERO, ONE, TWO, HALF = number(0), number(1), number(2), number(Fraction(1, 2))
E = app("e")
# A power of a number is multiplied out only while it stays this short: 3^10 is kept as typed.
_FOLDED_BITS = 14
# Powers of ten still print briefly, and a small eps is squared all the time.
_FOLDED_SQUARE_BITS = 2_000

Factors = dict[Term, Term]


def rational(term: Term) -> Fraction | None:
    """The value of a tidied term that is a rational number."""
    match term:
        case Num(value):
            return value
        case App("neg", (Num(value),)):
            return -value
        case App("div", (top, Num(bottom))) if bottom and (numerator := rational(top)) is not None:
            return numerator / bottom
    return None


def is_sum(term: Term) -> bool:
    return isinstance(term, App) and term.op in ("add", "sub")


def is_product(term: Term) -> bool:
    """Whether `factors` takes the term apart: a power and a quotient count."""
    coefficient, found = _factors(term)
    return coefficient != 1 or list(found.values()) != [ONE] or next(iter(found)) != term


def factors(term: Term) -> tuple[Fraction, Factors]:
    """A tidied term as a rational coefficient and the exponent of each base."""
    coefficient, found = _factors(term)
    return coefficient, found.copy()


@memoised
def _factors(term: Term) -> tuple[Fraction, Factors]:
    coefficient, found = Fraction(1), {}
    pending = [(term, 1)]
    while pending:
        current, side = pending.pop()
        match current:
            case Num(value) if value or side > 0:
                coefficient *= value**side
                continue
            case App("neg", (operand,)):
                coefficient = -coefficient
                pending.append((operand, side))
                continue
            case App("mul" | "div" as op, (left, right)):
                pending += [(right, side if op == "mul" else -side), (left, side)]
                continue
            case App("pow", (base, exponent)):
                pass
            case App("sqrt", (base,)):
                exponent = HALF
            case App("exp", (exponent,)):
                base = E
            case _:
                base, exponent = current, ONE
        found[base] = exponent if side > 0 else negate(exponent)
    return coefficient, found


def summands(term: Term) -> list[Term]:
    """The signed terms that a tidied sum adds up."""
    match term:
        case App("add", (left, right)):
            return [*summands(left), right]
        case App("sub", (left, right)):
            return [*summands(left), negate(right)]
    return [] if term == ZERO else [term]


def looks_negative(term: Term) -> bool:
    return _factors(term)[0] < 0


@memoised
def add(*terms: Term) -> Term:
    present = [term for term in terms if term != ZERO]
    if len(present) == 1:
        return present[0]
    totals: dict[Term, Fraction] = {}
    pending = [(Fraction(1), term) for term in present]
    while pending:
        scale, term = pending.pop()
        coefficient, found = factors(term)
        shape = _write_product(Fraction(1), found)
        if is_sum(shape):
            pending += [(scale * coefficient, part) for part in summands(shape)]
        else:
            totals[shape] = totals.get(shape, Fraction(0)) + scale * coefficient
    shapes = sorted(filter(totals.get, totals), key=lambda s: (totals[s] < 0, s == ONE, _order(s)))
    if not shapes:
        return ZERO
    total = _write_product(totals[shapes[0]], factors(shapes[0])[1])
    for shape in shapes[1:]:
        piece = _write_product(abs(totals[shape]), factors(shape)[1])
        total = app("add" if totals[shape] > 0 else "sub", total, piece)
    return total


def subtract(left: Term, right: Term) -> Term:
    return add(left, negate(right))


@memoised
def negate(term: Term) -> Term:
    if (value := rational(term)) is not None:
        return number(-value)
    if is_sum(term):
        return add(*map(negate, summands(term)))
    return multiply(number(-1), term)


@memoised
def multiply(*terms: Term) -> Term:
    coefficient = Fraction(1)
    pairs: list[tuple[Term, Term]] = []
    for term in terms:
        scale, found = factors(term)
        coefficient *= scale
        pairs += found.items()
    return product(coefficient, pairs)


def divide(top: Term, bottom: Term) -> Term:
    return multiply(top, power(bottom, number(-1)))


def distribute(factor: Term, term: Term) -> Term:
    """`factor*term`, with the factor taken into each summand."""
    return add(*(multiply(factor, part) for part in summands(term)))


def expand(term: Term) -> Term:
    """Multiply out every sum that is a factor."""
    pieces = []
    for part in summands(term):
        sums = [base for base, q in factors(part)[1].items() if q == ONE and is_sum(base)]
        pieces.append(expand(distribute(divide(part, sums[0]), sums[0])) if sums else part)
    return add(*pieces)


def product(coefficient: Fraction, pairs: Iterable[tuple[Term, Term]]) -> Term:
    """The coefficient times each base to its exponent."""
    found: Factors = {}
    pending = list(pairs)
    while pending and coefficient:
        base, exponent = pending.pop()
        whole = rational(exponent)
        if base in found:
            pending.append((base, add(found.pop(base), exponent)))
        elif whole == 0 or base == ONE:
            continue
        elif whole is None or whole.denominator != 1:
            found[base] = exponent
        elif (value := rational(base)) is not None and _is_short(value, int(whole)):
            coefficient *= value ** int(whole)
        elif is_sum(base) and _reads_better_negated(base, found):
            coefficient *= -1 if whole % 2 else 1
            pending.append((negate(base), exponent))
        elif value is None and is_product(base):
            scale, inner = factors(base)
            pending.append((number(scale), exponent))
            pending += [(b, multiply(q, exponent)) for b, q in inner.items()]
        else:
            found[base] = exponent
    if not coefficient:
        return ZERO
    if coefficient == -1 and list(found.values()) == [ONE] and is_sum(total := next(iter(found))):
        return negate(total)
    return _write_product(coefficient, found)


@memoised
def power(base: Term, exponent: Term) -> Term:
    if base == E:
        return exp(exponent)
    coefficient, found = factors(base)
    value, whole = rational(base), rational(exponent)
    if value is not None and value >= 0 and whole is not None and whole.denominator == 2:
        root = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
        if root * root == value:
            return power(number(root), number(whole.numerator))
    if coefficient == 1 and len(found) == 1:
        [(inner, first)] = found.items()
        times = rational(first)
        # (x^2)^(1/2) is not x, and a symbolic exponent may be even too.
        if inner == E or (rational(inner) or 0) > 0 or (times is not None and times % 2):
            return product(Fraction(1), [(inner, multiply(first, exponent))])
    if looks_negative(exponent) and isinstance(base, App) and base.op == "div":
        inverse = product(Fraction(1), [(base, number(-1))])
        return product(Fraction(1), [(inverse, negate(exponent))])
    return product(Fraction(1), [(base, exponent)])


def exp(term: Term) -> Term:
    pairs: list[tuple[Term, Term]] = []
    for part in summands(term):
        if base := logarithm_in(part):
            coefficient, found = factors(power(base, divide(part, app("log", base))))
            pairs += [(number(coefficient), ONE), *found.items()]
        else:
            pairs.append((E, part))
    return product(Fraction(1), pairs)


def log(term: Term) -> Term:
    coefficient, found = factors(term)
    if not found and 0 < coefficient <= 1:
        return ZERO if coefficient == 1 else negate(app("log", number(1 / coefficient)))
    if coefficient == 1 and len(found) == 1:
        [(base, exponent)] = found.items()
        if base == E:
            return exponent
        if (rational(base) or 0) > 0:
            return multiply(exponent, log(base))
    return app("log", term)


def open_log(term: Term) -> Term:
    """The logarithm of a product, with its exponentials and high powers taken out in front."""
    coefficient, found = factors(term)
    high = {
        base: exponent
        for base, exponent in found.items()
        if (whole := rational(exponent)) is None or (abs(whole) > 2 and not variables(base))
    }
    rest = product(coefficient, [pair for pair in found.items() if pair[0] not in high])
    return add(log(rest), *(multiply(exponent, log(base)) for base, exponent in high.items()))


@memoised
def tidy(term: Term) -> Term:
    """Rebuild a term as typed from the operations of this module."""
    if not isinstance(term, App):
        return number(term.value) if isinstance(term, Num) else term
    if is_sum(term):
        # All at once: two at a time, a long sum would be sorted again for each of its terms.
        parts = []
        while isinstance(term, App) and is_sum(term):
            parts.append(tidy(term.args[1]) if term.op == "add" else negate(tidy(term.args[1])))
            term = term.args[0]
        return add(tidy(term), *reversed(parts))
    args = [tidy(arg) for arg in term.args]
    match term.op:
        case "mul":
            return multiply(*args)
        case "div":
            return divide(*args)
        case "neg":
            return negate(*args)
        case "pow":
            return power(*args)
        case "sqrt":
            return power(args[0], HALF)
        case "exp":
            return exp(*args)
        case "log":
            return log(*args)
        case "binomial" if args[1] in (ZERO, ONE):
            return power(*args)
    return App(term.op, tuple(args))


def extreme(op: str, terms: Iterable[Term]) -> Term:
    """The `max` or the `min` of the terms, or the only one."""
    distinct = tuple(dict.fromkeys(terms))
    return distinct[0] if len(distinct) == 1 else App(op, distinct)


def replaced(term: Term, old: Term, new: Term) -> Term:
    if term == old or not isinstance(term, App):
        return new if term == old else term
    return App(term.op, tuple(replaced(arg, old, new) for arg in term.args))


def logarithm_in(term: Term) -> Term | None:
    """The argument of the one logarithm that is a factor of the term."""
    logs = [
        base.args[0]
        for base, exponent in factors(term)[1].items()
        if exponent == ONE and isinstance(base, App) and base.op == "log"
    ]
    return logs[0] if len(logs) == 1 else None


def _reads_better_negated(total: Term, beside: Factors) -> bool:
    """Whether a sum has only minus signs, or would cancel against its opposite."""
    if all(map(looks_negative, summands(total))):
        return True
    return any(map(is_sum, beside)) and negate(total) in beside


def _is_short(value: Fraction, exponent: int) -> bool:
    if not value:
        return exponent > 0
    bits = max(abs(value.numerator), value.denominator).bit_length() * abs(exponent)
    return (
        abs(value) == 1
        or abs(exponent) == 1
        or bits <= (_FOLDED_SQUARE_BITS if abs(exponent) == 2 else _FOLDED_BITS)
    )


@lru_cache(maxsize=4_096)
def _order(term: Term) -> tuple[int, str]:
    if isinstance(term, App) and term.args:
        return (3 if is_sum(term) else 4, to_plain(term))
    return (2 if isinstance(term, Var) else 1, to_plain(term))


def _write_power(base: Term, exponent: Term) -> Term:
    if exponent == ONE:
        return base
    if base == E:
        return app("exp", exponent)
    return app("sqrt", base) if exponent == HALF else app("pow", base, exponent)


def _write_product(coefficient: Fraction, found: Factors) -> Term:
    top: list[Term] = (
        [] if abs(coefficient.numerator) == 1 else [number(abs(coefficient.numerator))]
    )
    bottom: list[Term] = [] if coefficient.denominator == 1 else [number(coefficient.denominator)]
    for base in sorted(found, key=lambda b: (rational(found[b]) is None, _order(b))):
        if (whole := rational(found[base])) is not None and whole < 0:
            bottom.append(_write_power(base, number(-whole)))
        else:
            top.append(_write_power(base, found[base]))
    top = top or [ONE]
    if coefficient < 0:
        top[0] = app("neg", top[0])
    written = reduce(lambda left, right: app("mul", left, right), top)
    if not bottom:
        return written
    return app("div", written, reduce(lambda left, right: app("mul", left, right), bottom))

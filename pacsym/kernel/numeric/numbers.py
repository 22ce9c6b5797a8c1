"""The value of each function, as a rational or an Arb ball, within the domain in its record.

A comparison of balls is true only when it holds for all their points, so none is ever negated.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeAlias

from flint import arb, ctx, fmpq, fmpz

from pacsym.kernel import limits
from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.functions import RECORDS
from pacsym.kernel.language.parser import parse_term
from pacsym.kernel.language.templates import Condition, Integer, domain
from pacsym.kernel.language.terms import SIGNS, Num, Term, Var

Value: TypeAlias = fmpq | arb


class OutsideDomain(Exception):
    """The arguments are certainly outside the function's domain."""


@contextmanager
def precision(bits: int) -> Iterator[None]:
    saved, ctx.prec = ctx.prec, bits
    try:
        yield
    finally:
        ctx.prec = saved


def sign(x: Value) -> int:
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x == 0:
        return 0
    raise Undecided("a value is too close to 0 to tell its sign")


def is_integer(x: Value) -> bool:
    if isinstance(x, fmpq):
        return bool(x.q == 1)
    if x.is_integer():
        return True
    if x.is_finite() and not x.contains_integer():
        return False
    raise Undecided("a value is too close to an integer to tell whether it is one")


def integer(x: Value) -> int:
    """The value as an int; OutsideDomain if it is not an integer."""
    if not is_integer(x):
        raise OutsideDomain
    if isinstance(x, fmpq):
        return int(x.p)
    if abs(x) < arb(2) ** limits.EXACT_BITS:
        return int(x.unique_fmpz())
    raise Undecided("an integer is too large to write out")


def apply(op: str, *args: Value) -> Value:
    """The value of an operator or function other than `sum`."""
    if (record := RECORDS.get(op)) and record.domain:
        point = dict(zip(record.parameters, args, strict=True))
        if not all(_any_holds(clause, point) for clause in domain(op)):
            raise OutsideDomain
    result = MEANINGS[op](*args) if op in MEANINGS else _from_record(op, *args)
    if isinstance(result, fmpq):
        return result if result.height_bits() <= limits.EXACT_BITS else arb(result)
    if not result.is_finite():
        raise Undecided("a value is too large, or too close to the edge of a domain")
    return result


def _at(template: Term, point: Mapping[str, Value]) -> Value:
    if isinstance(template, Var):
        return point[template.name]
    if isinstance(template, Num):
        return fmpq(template.value.numerator, template.value.denominator)
    return apply(template.op, *(_at(arg, point) for arg in template.args))


def _any_holds(clause: tuple[Condition, ...], point: Mapping[str, Value]) -> bool:
    doubt = None
    for condition in reversed(clause):
        try:
            if isinstance(condition, Integer):
                holds = is_integer(_at(condition.term, point)) == condition.holds
            else:
                left, right = _at(condition.left, point), _at(condition.right, point)
                holds = sign(left if right == 0 else left - right) in SIGNS[condition.sign]
            if holds:
                return True
        except Undecided as error:
            doubt = error
    if doubt:
        raise doubt
    return False


def _from_record(op: str, *args: Value) -> Value:
    record = RECORDS[op]
    if args[0] == 0 and "0" in record.values:
        return _at(parse_term(record.values["0"]), {})
    if record.arb:
        return getattr(arb(args[0]), record.arb)(*args[1:])
    if record.definition:
        return _at(parse_term(record.definition), dict(zip(record.parameters, args, strict=True)))
    raise Undecided(f"there is no way to compute {op}")


def _power(base: Value, exponent: Value) -> Value:
    if isinstance(exponent, fmpq) and exponent.q == 1 and exponent >= 0:
        if isinstance(base, fmpq) and base.height_bits() * exponent <= limits.EXACT_BITS:
            return base ** int(exponent.p)
        if exponent and (ball := arb(base)).contains(0):  # Arb itself has no value for this
            return arb(0, ball.abs_upper() ** exponent.p)
        return arb(base) ** exponent.p if exponent else fmpq(1)
    if sign(base) == 0:
        return fmpq(1 - sign(exponent))
    if base < 0:
        return _power(-base, exponent) * (-1 if integer(exponent) % 2 else 1)
    if base == 1:
        return fmpq(1)
    if isinstance(base, fmpq) and isinstance(exponent, fmpq) and exponent.q <= base.height_bits():
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) == base:
            return _power(root if exponent > 0 else 1 / root, fmpq(abs(exponent.p)))
    return arb(base) ** arb(exponent)


def _log(x: Value) -> Value:
    if isinstance(x, fmpq) and abs(x - 1) < fmpq(1, 2):
        return arb(x - 1).log1p() if x != 1 else fmpq(0)
    return arb(x).log()


def _log2(x: Value) -> Value:
    if isinstance(x, fmpq) and x > 0:
        exponent = x.p.bit_length() - x.q.bit_length()
        if fmpq(2) ** exponent == x:
            return fmpq(exponent)
    return _log(x) / arb(2).log()


def _floor(x: Value) -> Value:
    result = x.floor()
    if isinstance(result, fmpz):
        return fmpq(result)
    return fmpq(integer(result)) if result.is_exact() else result


def _maximum(*args: Value) -> Value:
    best = args[0]
    for x in args[1:]:
        if not best >= x:
            best = x if x >= best else arb(best).max(arb(x))
    return best


def _gamma(x: Value) -> Value:
    if isinstance(x, fmpq) and x.q == 1 and x.p * x.height_bits() <= limits.EXACT_BITS:
        return fmpq(fmpz.fac_ui(int(x.p) - 1))
    return arb(x).gamma()


def _binomial(n: Value, k: Value) -> Value:
    """n(n-1)...(n-k+1)/k! for an integer k >= 0, 0 for an integer k < 0, else by gamma."""
    if is_integer(k):
        count = integer(k)
        if isinstance(n, fmpq) and n.q == 1 and n >= 0:
            count = min(count, int(n.p) - count)
        if count <= 0:
            return fmpq(int(count == 0))
        if isinstance(n, fmpq) and n.q == 1 and count * n.height_bits() <= limits.EXACT_BITS:
            return fmpq((n.p - count + 1).rising(count), fmpz.fac_ui(count))
        if n < 0:
            return _binomial(count - n - 1, k) * (-1 if count % 2 else 1)
        if count <= 1000:
            return arb(n - count + 1).rising(count) / _gamma(fmpq(count + 1))
    return _gamma(n + 1) * arb(k + 1).rgamma() * arb(n - k + 1).rgamma()


def _lambertw(x: Value, branch: Value) -> Value:
    return fmpq(0) if x == 0 else arb(x).lambertw(integer(branch))


def _harmonic(n: Value) -> Value:
    if n <= limits.EXACT_BITS // 16:
        return fmpq.harmonic(integer(n))
    return arb(n + 1).digamma() + arb.const_euler()


# The operators, and the functions that have more exact values than a record could list.
MEANINGS: dict[str, Callable[..., Value]] = {
    "e": lambda: arb(1).exp(),
    "pi": arb.pi,
    "add": lambda x, y: x + y,
    "sub": lambda x, y: x - y,
    "mul": lambda x, y: fmpq(0) if x == 0 or y == 0 else x * y,
    "div": lambda x, y: x / y,
    "neg": lambda x: -x,
    "pow": _power,
    "log": _log,
    "log2": _log2,
    "abs": abs,
    "max": _maximum,
    "min": lambda *args: -_maximum(*(-x for x in args)),
    "floor": _floor,
    "gamma": _gamma,
    "binomial": _binomial,
    "lambertw": _lambertw,
    "harmonic": _harmonic,
}

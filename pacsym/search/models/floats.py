"""Each operation in floating point, for screening. A missing value is nan.

A condition's value is a margin: positive if it holds, negative if not, and small if it is close.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from functools import cache
from typing import Any

from flint import arb, fmpq

from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.terms import FUNCTIONS, SIGNS, App, Num, Term, Var
from pacsym.kernel.numeric import numbers

Operation = Callable[[Any, Any], Any]

NAN, INF = math.nan, math.inf
# The margin of a comparison whose sides are equal.
TIE = 1e-30
FINE, ROUGH = 1e-11, 2e-5


def _comparison(sign: str, tolerance: float) -> Operation:
    at_tie = TIE if 0 in SIGNS[sign] else -TIE
    below, above = (1.0 if side in SIGNS[sign] else -1.0 for side in (-1, 1))
    floor = tolerance / 100

    def margin(x: float, y: float) -> float:
        size, gap = abs(x) + abs(y), abs(x - y)
        if not size < INF:
            return below if x < y else above if x > y else NAN
        if gap <= tolerance * size + floor:
            return at_tie
        return (below if x < y else above) * gap / (size + 0.01)

    return margin


def _divide(x: float, y: float) -> float:
    return x / y if abs(y) > 1e-14 or (y and abs(x) < 1e6 * abs(y)) else NAN


def _power(x: float, y: float) -> float:
    if x != x or y != y:
        return NAN
    try:
        return math.pow(0.0 if -1e-14 < x < 0 else x, y)
    except ValueError:
        return NAN
    except OverflowError:
        return INF


def _unary(function: Callable[[float], float]) -> Operation:
    def safe(x: float, _: float) -> float:
        try:
            return function(x)
        except ValueError:
            return NAN
        except OverflowError:
            return INF

    return safe


def _plogp(p: float, q: float) -> float:
    return p * math.log(p / q) if p else 0.0


def _kl(q: float, p: float) -> float:
    return _plogp(q, p) + _plogp(1 - q, 1 - p) if 0 <= q <= 1 and 0 < p < 1 else NAN


def _rest(first: complex, later: float) -> float:
    """A series' tail, from its terms at N and N + 1 (as one complex number) and at 2N."""
    a, b = first.real, first.imag
    if not abs(a) + abs(b) + abs(later) < INF:
        return NAN
    if not (a and later):
        return a + b
    halving = math.log2(abs(a)) - math.log2(abs(later))
    if abs(b) < abs(a) and (not b or TERMS * math.log2(abs(a / b)) < halving + 1e-6):
        return a / (1 - b / a)
    if halving < 1.04:
        return NAN
    return a / 2 if a * b <= 0 else a * (TERMS / (halving - 1) + 0.5)


def _beyond(last: float, before: float) -> float:
    """What follows the last of some terms that fall off geometrically."""
    if abs(last) < 1e-9:
        return 0.0
    ratio = last / before if before else 0.0
    return last * ratio / (1 - ratio) if abs(ratio) < 0.985 else NAN


# The terms of a series that are added up one by one.
TERMS = 32
_OPERATIONS: dict[str, Operation] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": _divide,
    "pow": _power,
    "neg": lambda x, _: -x,
    "abs": lambda x, _: abs(x),
    "sqrt": lambda x, _: math.sqrt(x) if x >= 0 else 0.0 if x > -1e-13 else NAN,
    "min": lambda x, y: x if x <= y else y if y < x else NAN,
    "max": lambda x, y: x if x >= y else y if y > x else NAN,
    "floor": _unary(lambda x: float(math.floor(x + 1e-11))),
    "ceil": _unary(lambda x: float(math.ceil(x - 1e-11))),
    "factorial": _unary(lambda x: math.gamma(x + 1)),
    "Phi": _unary(lambda x: math.erfc(-x / math.sqrt(2)) / 2),
    "entropy": _unary(lambda p: -_plogp(p, 1) - _plogp(1 - p, 1)),
    "kl": _kl,
    "e": lambda *_: math.e,
    "pi": lambda *_: math.pi,
    "ind": lambda c, _: 1.0 if c > 0 else 0.0 if c < 0 else NAN,
    # These four are a body behind a filter, for a sum, for `all`, and for the two extrema.
    "if": lambda c, x: x if c > 0 else 0.0 if c < 0 else NAN,
    "implies": lambda c, p: p if c > 0 else (p if p > -c else -c) if c < 0 else NAN,
    "if max": lambda c, x: x if c > 0 else -INF if c < 0 else NAN,
    "if min": lambda c, x: x if c > 0 else INF if c < 0 else NAN,
    "finite": lambda x, _: x if abs(x) < INF else NAN,
    "pair": complex,
    "rest": _rest,
    "beyond": _beyond,
}
_OPERATIONS |= {"and": _OPERATIONS["min"], "or": _OPERATIONS["max"], "not": _OPERATIONS["neg"]}
_FROM_MATH = "exp log log2 sinh cosh tanh sin cos tan atan erf gamma"
_OPERATIONS |= {name: _unary(getattr(math, name)) for name in _FROM_MATH.split()}
_BINARY = [name for name, count in FUNCTIONS.items() if count == 2]


@cache
def operation(op: str, rough: bool = False) -> Operation:
    """A function of two floats, which ignores the second if it needs one."""
    if op in SIGNS:
        return _comparison(op, ROUGH if rough else FINE)
    if op in _OPERATIONS:
        return _OPERATIONS[op]

    def through_kernel(*args: float) -> float:
        if not all(abs(x) < 1e4 for x in args):
            return NAN if any(x != x for x in args) else INF
        exact = [fmpq(int(x)) if x == int(x) else arb(x) for x in args[: 1 + (op in _BINARY)]]
        try:
            return float(arb(numbers.apply(op, *exact)))
        except (numbers.OutsideDomain, Undecided):
            return NAN

    return through_kernel


def estimate(term: Term, point: dict[str, float]) -> float:
    """The value of a scalar term without sums, or the margin of a relation."""
    match term:
        case Num(value):
            return float(value) if value < 1e300 else INF
        case Var(name):
            return point.get(name, NAN)
        case App(op, args):
            result, *rest = [estimate(arg, point) for arg in args] or [0.0]
            for other in rest or [0.0]:
                result = operation(op)(result, other)
            return result

"""Equalities outside the claim language: SymPy finds them, and mpmath tests them at points.

Neither is a proof. They are two different methods, so that one catches most slips of the other.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import mpmath
import sympy
from sympy.core.function import AppliedUndef

from pacsym.kernel.language.parser import parse_formula, parse_term
from pacsym.kernel.language.terms import SIGNS, Formula, Statement, is_scalar, variables
from pacsym.kernel.numeric.evaluate import judge
from pacsym.syntax.sympy_symbols import symbols_of

Point = Mapping[str, sympy.Rational]

_DIGITS = 25
_TOLERANCE = 1e-10
_POINTS = 4
_TRIES = 2_000
_VALUES = "2 3 5 1 8 13 40 200 0 -1 -3 1/2 1/3 3/4 1/10 1/50 9/10 3/2 7/3 -1/2 -5/2".split()  # noqa: SIM905
# How far along a limit is probed, and the size that then counts as infinite.
_FAR, _HUGE = 10**100, 100


@dataclass(frozen=True)
class Computation:
    result: sympy.Expr
    # Whether SymPy found, or confirmed, the result.
    derived: bool
    # The number of points at which mpmath agrees.
    agreements: int = 0
    # A point at which it does not, with the two values.
    objection: str | None = None


def compute(
    expr: sympy.Expr,
    result: sympy.Expr | None,
    given: Sequence[Formula],
    integers: Sequence[str],
    positive: Sequence[str],
) -> Computation:
    """Evaluate `expr`, or confirm `result`, and compare the two where the givens hold."""
    assumed = {
        symbol: sympy.Symbol(
            symbol.name,
            real=True,
            integer=name in integers or None,
            positive=name in positive or None,
        )
        for name, symbol in symbols_of(expr, result).items()
    }
    value = _evaluated(expr.subs(assumed))
    if result is None:
        result = value.subs({new: old for old, new in assumed.items()})
        derived = not result.has(sympy.Integral, sympy.Limit, sympy.Derivative, sympy.nan)
    else:
        wanted = _evaluated(result.subs(assumed))
        derived = value == wanted or sympy.simplify(value - wanted) == 0
    agreements = 0
    for point in _points(list(symbols_of(expr, result)), given, integers):
        left, right = _number(expr, point), _number(result, point)
        if left is None or right is None:
            continue
        if not _agree(left, right):
            return Computation(result, derived, objection=_objection(left, right, point))
        if (agreements := agreements + 1) == _POINTS:
            break
    return Computation(result, derived, agreements)


def object_to(
    sides: Sequence[sympy.Expr],
    signs: Sequence[str],
    given: Sequence[Formula],
    integers: Sequence[str],
) -> str | None:
    """A point of the givens at which a chain fails by more than numerical error could explain."""
    for point in islice(_points(list(symbols_of(*sides)), given, integers), _POINTS):
        values = [_sure_number(side, point) for side in sides]
        for left, sign, right in zip(values, signs, values[1:], strict=False):
            if left is None or right is None or _agree(left, right):
                continue
            if (1 if left > right else -1) not in SIGNS[sign]:
                return _objection(left, right, point)
    return None


def _sure_number(expr: sympy.Expr, point: Point) -> mpmath.mpf | None:
    """A numerical value that SymPy does not contradict. A probed limit needs its confirmation."""
    if (value := _number(expr, point)) is None:
        return None
    exact = _evaluated(
        expr.subs({symbol: point[name] for name, symbol in symbols_of(expr).items()})
    )
    if exact.has(sympy.Limit):
        return None
    other = _number(exact, {})
    return other if other is not None and _agree(value, other) else None


def _objection(left: mpmath.mpf, right: mpmath.mpf, point: Point) -> str:
    place = ", ".join(f"{name} = {number}" for name, number in point.items())
    values = f"mpmath gets {mpmath.nstr(left, 12)} and {mpmath.nstr(right, 12)}"
    return values + (place and f" at {place}")


def _evaluated(expr: sympy.Expr) -> sympy.Expr:
    try:
        value = expr.doit()
        return sympy.simplify(sympy.hyperexpand(value)) if value.has(sympy.hyper) else value
    except (NotImplementedError, ValueError, sympy.PoleError, sympy.PolynomialError):
        return expr


def _points(names: list[str], given: Sequence[Formula], integers: Sequence[str]) -> Iterator[Point]:
    """Distinct simple points at which the givens hold, the same on every run."""
    if not all(map(is_scalar, given)):
        return
    names = sorted({*names, *variables(*(term for formula in given for term in formula.terms))})
    context = Statement(parse_formula("0 < 1"), tuple(given), tuple(integers))
    choose = random.Random(0).choice
    draws = dict.fromkeys(tuple(choose(_VALUES) for _ in names) for _ in range(_TRIES))
    for draw in draws:
        if judge(context, dict(zip(names, map(parse_term, draw), strict=True))) == "true":
            yield dict(zip(names, map(sympy.Rational, draw), strict=True))


def _number(expr: sympy.Expr, point: Point) -> mpmath.mpf | None:
    """The value by numerical methods alone, or None if they give no real one."""
    try:
        expr = expr.replace(lambda part: isinstance(part, sympy.Derivative), _difference_quotient)
        expr = expr.subs({symbol: point[name] for name, symbol in symbols_of(expr).items()})
        expr = expr.replace(lambda part: isinstance(part, AppliedUndef), _arbitrary_value)
        expr = expr.replace(lambda part: isinstance(part, sympy.Limit), _probe)
        expr = expr.replace(lambda part: isinstance(part, sympy.Integral), _quadrature)
        value = expr.evalf(_DIGITS, maxn=400, chop=True)
    except (ArithmeticError, NameError, NotImplementedError, TypeError, ValueError):
        return None
    return mpmath.mpf(str(value).replace("oo", "inf")) if _is_real_number(value) else None


def _is_real_number(value: sympy.Expr) -> bool:
    # What evalf makes of a divergent integral is a Float with no correct digit.
    is_rough = value.is_Float and value._prec < _DIGITS
    return bool(value.is_Number and value.is_extended_real and not is_rough)


def _difference_quotient(derivative: sympy.Derivative) -> sympy.Expr:
    expr, step = derivative.expr, sympy.Rational(1, 10**_DIGITS)
    for x in derivative.variables:
        expr = (expr.subs(x, x + step) - expr.subs(x, x - step)) / (2 * step)
    return expr


def _arbitrary_value(call: AppliedUndef) -> sympy.Expr:
    """Some smooth function in place of one about which nothing is known."""
    shift = sum(map(ord, call.name))
    return 2 + sympy.cos(shift + sum(i * x for i, x in enumerate(call.args, 1)))


def _quadrature(integral: sympy.Integral) -> sympy.Expr:
    """A plain integral straight from mpmath. `evalf`, which takes the rest, is far slower."""
    (x, *ends), *outer = integral.limits
    if outer or not integral.is_number or integral.function.has(sympy.Integral, sympy.Sum):
        return integral
    with mpmath.workdps(2 * _DIGITS):
        integrand = sympy.lambdify(x, integral.function, "mpmath", dummify=True)
        span = [end._to_mpmath(mpmath.mp.prec) for end in ends]
        value, error = mpmath.quad(integrand, span, error=True, maxdegree=6)
        return (
            sympy.Expr._from_mpmath(value, mpmath.mp.prec)
            if error < _TOLERANCE**1.5 * abs(value)
            else integral
        )


def _probe(limit: sympy.Limit) -> sympy.Expr:
    expr, x, target, side = limit.args
    far = sympy.Float(_FAR, 400)
    near = (
        far * sympy.sign(target)
        if target.is_infinite
        else target + (-1) ** (str(side) == "-") / far
    )
    return expr.subs(x, near)


def _agree(left: mpmath.mpf, right: mpmath.mpf) -> bool:
    if mpmath.isinf(left) or mpmath.isinf(right):
        return bool(min(left, right) > _HUGE or max(left, right) < -_HUGE)
    floor = _TOLERANCE**2 if 0 in (left, right) else 0
    return bool(mpmath.almosteq(left, right, rel_eps=_TOLERANCE, abs_eps=floor))

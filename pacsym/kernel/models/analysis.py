"""Series and integrals: a finite part, and tails whose bounds come with a certificate."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any

from flint import acb, arb, fmpq, fmpq_poly

from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.functions import RECORDS
from pacsym.kernel.language.parser import parse_term
from pacsym.kernel.language.terms import (
    SIGNS,
    App,
    Formula,
    Num,
    Term,
    Var,
    app,
    substitute,
    variables,
)
from pacsym.kernel.models.scalars import ONE, ZERO, Real, Scalars, Tail, as_term
from pacsym.kernel.numeric import evaluate, numbers

_Body = Callable[[Real], Real]
_Cases = list[tuple[list[Formula], Real]]
# A pole gives a ball that is not finite, so these need no other test of being holomorphic.
_MEROMORPHIC = ("exp", "sin", "cos", "sinh", "cosh", "erf", "gamma")
_ARITHMETIC = ("add", "sub", "mul", "neg")
_NAN = acb("nan")
_NEAR = 10**6


def tail(s: Scalars, body: _Body, start: int, integer: bool) -> Real:
    """The sum, or the integral, from `start` >= 1 on. Raises OutsideDomain if it diverges."""

    def bounded(y: Var) -> Real | None:
        term, known = body(y), len(s.facts)
        s.require(known == facts, "the tail has no single formula")
        if isinstance(term, fmpq):
            return ZERO if term == 0 else None
        s.require(variables(term) in ((), (y.name,)), "the tail depends on another variable")
        for bound in s.adviser.tails(term, y.name, start, integer):
            if (found := _bounded_by(s, term, y, fmpq(start), bound)) is not False:
                return found
        raise Undecided("no bound was found for a tail")

    facts = len(s.facts) + 1
    cases = s.sweep((fmpq(start), None), integer, bounded)
    s.require(len(cases) == 1, "the tail has no single formula")
    if cases[0][1] is None:
        raise numbers.OutsideDomain
    return cases[0][1]


def _bounded_by(s: Scalars, term: Term, y: Var, start: fmpq, bound: Tail) -> Real | None:
    """The tail's value; None if the bound shows divergence; False if it shows nothing."""
    rate, low, high = (_closed(s, x) for x in (bound.rate, bound.low or 0, bound.high or 0))
    do, size, geometric = s.apply, _magnitude(term), bound.shape != "power"
    converges = s.compare(rate, "<" if geometric else ">", ONE)
    if not s.compare(rate, ">", ZERO):
        return False
    if bound.shape == "ratio":
        next_size = substitute(size, {y.name: app("add", y, as_term(ONE))})
        shrinks = (next_size, app("mul", as_term(rate), size)), ("<=",)
        if not (converges and s.swept[y.name] and s.proves(*shrinks)):
            return False
        first = substitute(size, {y.name: as_term(start)})
        return do("mul", do("div", first, do("sub", ONE, rate)), s.enclosed(arb(0, 1)))
    shape = app("pow", as_term(rate), y) if geometric else app("pow", y, as_term(do("neg", rate)))
    below, above = (app("mul", as_term(factor), shape) for factor in (low, high))
    if not converges:
        return None if s.compare(low, ">", ZERO) and s.proves((below, size), ("<=",)) else False
    if bound.low is None:
        low, chain = do("neg", high), s.proves((size, above), ("<=",))
    else:
        chain = s.proves((below, term, above), ("<=", "<="))
    if not chain:
        return False
    if geometric:
        per_step = do("sub", ONE, rate) if s.swept[y.name] else do("neg", do("log", rate))
        mass = do("div", do("pow", rate, start), per_step)
    elif s.swept[y.name]:
        mass = s.enclosed(arb(evaluate.value(as_term(rate))).zeta(arb(start)))
    else:
        mass = do("div", do("pow", start, do("sub", ONE, rate)), do("sub", rate, ONE))
    if s.compare(low, "==", high):
        return do("mul", mass, low)
    return do(
        "mul",
        mass,
        do("add", low, do("mul", do("sub", high, low), s.enclosed((1 + arb(0, 1)) / 2))),
    )


def _magnitude(term: Term) -> Term:
    """abs(term), taken factor by factor, so that a sign such as (-1)^k drops out."""
    match term:
        case App("mul" | "div" as op, args):
            return App(op, tuple(map(_magnitude, args)))
        case App("pow", (base, exponent)):
            return app("pow", _magnitude(base), exponent)
        case App("neg", (x,)):
            return _magnitude(x)
    return term if isinstance(term, Num) else app("abs", term)


def _closed(s: Scalars, x: Fraction | int | Term) -> Real:
    if isinstance(x, Fraction | int):
        return fmpq(x.numerator, x.denominator)
    s.require(not variables(x), "a bound is not a number")
    evaluate.value(x)
    return x


def integral(s: Scalars, body: _Body, low: Real | None, high: Real | None, horizon: int) -> Real:
    """From low up to high, which is larger. None is an infinite end."""
    finite = [end for end in (low, high) if end is not None]
    s.require(not variables(*map(as_term, finite)), "a limit is not known exactly")
    far = max(horizon, 1) + sum(s.integer(s.apply("ceil", s.apply("abs", x))) for x in finite)
    width = s.apply("sub", high, low) if len(finite) == 2 else ONE
    near = _NEAR * s.integer(s.apply("ceil", s.apply("div", ONE, width)))
    parts, inner = [], []
    for end, inwards in ((low, ONE), (high, -ONE)):
        if end is None:
            parts.append(tail(s, lambda y, d=inwards: body(s.apply("mul", -d, y)), far, False))  # type: ignore[misc]
            end = -inwards * far
        elif _lacks_value(body, end):
            parts.append(tail(s, partial(_beside, s, body, end, inwards), near, False))
            end = s.apply("add", end, inwards / near)
        inner.append(end)
    cases = s.sweep((inner[0], inner[1]), False, body, "<")
    terms = [t for facts, value in cases for f in facts for t in f.terms]
    names = variables(*terms, *(as_term(value) for _, value in cases))
    s.require(names in ((), (s.next_variable.name,)), "the integrand depends on another variable")
    try:
        parts.append(_exactly(cases, *inner))
    except _NoPolynomial:
        ends = [arb(evaluate.value(as_term(end))) for end in inner]
        ball = acb.integral(
            partial(_at, s, cases),
            *ends,
            rel_tol=arb(2) ** -36,
            abs_tol=arb(2) ** -44,
            eval_limit=4000,
        )
        parts.append(s.enclosed(ball.real))
    return s.fold("add", parts)


def _lacks_value(body: _Body, x: Real) -> bool:
    try:
        body(x)
    except evaluate.Undefined:
        return True
    return False


def _beside(s: Scalars, body: _Body, end: Real, inwards: fmpq, y: Real) -> Real:
    """The substitution x = end + inwards/y turns the stretch beside an end into a tail."""
    value = body(s.apply("add", end, s.apply("div", inwards, y)))
    return s.apply("div", value, s.apply("pow", y, fmpq(2)))


class _NoPolynomial(Exception):
    pass


def _exactly(cases: _Cases, low: Any, high: Any) -> fmpq:
    """The integral of a piecewise polynomial whose cases change at roots of linear terms."""
    gaps = {f: _polynomial(app("sub", *f.terms)) for facts, _ in cases for f in facts}
    if any(g.degree() > 1 for g in gaps.values()) or not all(
        isinstance(x, fmpq) for x in (low, high)
    ):
        raise _NoPolynomial
    roots = {-g[0] / g[1] for g in gaps.values() if g.degree() == 1}
    total = ZERO
    for a, b in pairwise(sorted({low, high, *(x for x in roots if low < x < high)})):
        true = {f for f, g in gaps.items() if numbers.sign(g((a + b) / 2)) in SIGNS[f.signs[0]]}
        values = [value for facts, value in cases if true.issuperset(facts)]
        if len(values) != 1:
            raise _NoPolynomial
        primitive = _polynomial(as_term(values[0])).integral()
        total += primitive(b) - primitive(a)
    return total


def _polynomial(term: Term) -> fmpq_poly:
    match term:
        case Var():
            return fmpq_poly([0, 1])
        case _ if not variables(term) and isinstance(value := evaluate.value(term), fmpq):
            return fmpq_poly([value])
        case App(op, args) if op in _ARITHMETIC:
            return getattr(fmpq_poly, f"__{op}__")(*map(_polynomial, args))
        case App("div" | "pow" as op, (x, y)) if (constant := _polynomial(y)).degree() < 1:
            if op == "div":
                return _polynomial(x) / constant[0]
            if constant[0].q == 1 and 0 <= constant[0] <= 64:
                return _polynomial(x) ** int(constant[0].p)
    raise _NoPolynomial


def _at(s: Scalars, cases: _Cases, x: acb, analytic: bool) -> acb:
    """Arb's integrand. With `analytic`, a finite ball promises a holomorphic function on x."""

    s.steps += 25 * len(cases)

    def may_hold(fact: Formula) -> bool:
        gap = _complex(app("sub", *fact.terms), x, analytic).real
        return not (gap > 0 or gap < 0) or numbers.sign(gap) in SIGNS[fact.signs[0]]

    possible = [as_term(value) for facts, value in cases if all(map(may_hold, facts))]
    if not possible or (analytic and len(possible) > 1):
        return _NAN
    hull = _complex(possible[0], x, analytic)
    for value in possible[1:]:
        hull = hull.union(_complex(value, x, analytic))
    return hull


def _complex(term: Term, x: acb, analytic: bool) -> acb:
    """A ball around the term's values at those real points of x where it has one."""
    if isinstance(term, Var):
        return x
    if not isinstance(term, App) or not variables(term):
        return acb(arb(evaluate.value(term)))
    op, args = term.op, [_complex(arg, x, analytic) for arg in term.args]
    z, w = args[0], args[-1]
    if not all(arg.is_finite() for arg in args):
        return _NAN
    if op in (*_ARITHMETIC, "div", *_MEROMORPHIC):
        return getattr(z, op if op in _MEROMORPHIC else f"__{op.replace('div', 'truediv')}__")(
            *args[1:]
        )
    if op == "pow" and w.is_exact() and w.imag == 0 and w.real.is_integer():
        return z ** w.real.unique_fmpz()
    if op in ("pow", "log") and z.real > 0:
        return z.log() if op == "log" else (w * z.log()).exp()
    if op == "pow" and not analytic and w.real > 0:
        return acb(arb(0, (z.abs_upper() ** w.real).upper()))
    if op in ("abs", "floor"):
        return getattr(z, f"real_{op}")(analytic=analytic)
    if op == "entropy" and not (analytic or 0 < z.real < 1):
        return acb((1 + arb(0, 1)) / 2)
    if op == "atan" and abs(z.imag) < 1:
        return z.atan()
    if (
        (record := RECORDS[op]).definition
        and len(args) == len(record.parameters)
        and op != "harmonic"
    ):
        values = dict(zip(record.parameters, term.args, strict=True))
        return _complex(substitute(parse_term(record.definition), values), x, analytic)
    return _NAN

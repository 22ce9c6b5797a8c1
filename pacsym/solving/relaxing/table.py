"""The usual bounds on a function by simpler ones. Which way each points is seen from samples."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from pacsym.algebra.arithmetic import (
    ONE,
    TWO,
    add,
    divide,
    is_sum,
    multiply,
    negate,
    subtract,
    summands,
    tidy,
)
from pacsym.algebra.calculus import unfold
from pacsym.algebra.oracle import Oracle
from pacsym.algebra.parts import Stuck, mentions, split
from pacsym.algebra.simplify import simplify
from pacsym.kernel.language.parser import parse_term
from pacsym.kernel.language.terms import App, Term, Var, app, subterms, variables

# Each function of u and v, with what may stand in for it.
_BOUNDS = {
    "log(1 + u)": ("u", "2*u/(2 + u)", "u/(1 + u)", "u - u^2/2", "u - u^2"),
    "exp(u)": ("1 + u", "1 + u + u^2/2", "1/(1 - u)", "1 + u + u^2", "1 + u/2", "1 + 2*u"),
    "(1 + u)^v": ("exp(u*v)", "1 + u*v", "exp(u*v/(1 + u))"),
    "factorial(u)": ("(u/e)^u", "u^u", "2^(u - 1)"),
    "binomial(2*u, u)": ("4^u/sqrt(pi*u)", "4^u/(2*sqrt(u))"),
    "binomial(u, v)": ("(e*u/v)^v", "(u/v)^v", "u^v"),
    "sqrt(u + v)": ("sqrt(u) + sqrt(v)", "sqrt(u)", "sqrt(v)"),
    "cosh(u)": ("exp(u^2/2)", "1 + u^2/2"),
    "tanh(u)": ("u", "u/(1 + u)"),
    "harmonic(u)": ("1 + log(u)", "log(u + 1)"),
    "entropy(u)": ("u*log(e/u)", "2*sqrt(u*(1 - u))", "log(2) - 2*(u - 1/2)^2", "u*log(1/u)"),
    "Phi(u)": ("1 - exp(-u^2/2)", "exp(-u^2/2)"),
    "ceil(u)": ("u + 1", "u"),
    "floor(u)": ("u - 1", "u"),
    "kl(u, v)": ("(v - u)^2/(2*v)", "(v - u)^2/(2*u)", "2*(v - u)^2", "(v - u)^2/(v*(1 - v))"),
}


def stand_ins(
    term: Term, x: Var, vanishes: Callable[[Term], bool]
) -> Iterator[tuple[Term, Term, Term, dict[str, Term]]]:
    """A part of the term; its shape and a bound, both in u and v; and what those letters are.

    `vanishes` says whether a term is 0 at an end of the range, where bounds about 0 are of use.
    """
    for part in dict.fromkeys(subterms(term)):
        if isinstance(part, App) and mentions(part, x):
            for shape, values in _shapes(part, vanishes):
                for bound in _BOUNDS[shape]:
                    yield part, parse_term(shape), parse_term(bound), values


def _shapes(part: App, vanishes: Callable[[Term], bool]) -> Iterator[tuple[str, dict[str, Term]]]:
    match part.op, part.args:
        case "log", (inside,) if ONE in summands(tidy(inside)) or vanishes(part):
            yield "log(1 + u)", {"u": subtract(tidy(inside), ONE)}
        case "pow", (base, v) if (
            ONE in summands(tidy(base)) and is_sum(tidy(base)) and variables(v)
        ):
            yield "(1 + u)^v", {"u": subtract(tidy(base), ONE), "v": v}
        case "binomial", (n, k) if tidy(n) == multiply(TWO, tidy(k)):
            yield "binomial(2*u, u)", {"u": k}
        case "sqrt", (inside,) if len(pieces := summands(tidy(inside))) > 1:
            yield "sqrt(u + v)", {"u": pieces[0], "v": add(*pieces[1:])}
        case op, args if (shape := f"{op}({', '.join('uv'[: len(args)])})") in _BOUNDS:
            yield shape, dict(zip("uv", args, strict=False))


def with_divergence(term: Term, x: Var, oracle: Oracle) -> Term | None:
    """The term with `kl(q, x)` for the logarithms of x and of 1 - x that make one up."""
    try:
        parts = split(tidy(term), x)
    except Stuck:
        return None
    weights = {part.rest: part.coefficient for part in parts if part.shape.term(x) == part.rest}
    own, other = weights.get(app("log", x)), weights.get(app("log", subtract(ONE, x)))
    if own is None or other is None:
        return None
    scale = simplify(negate(add(own, other)), oracle)
    divergence = app("kl", simplify(negate(divide(own, scale)), oracle), x)
    rest = simplify(subtract(tidy(term), multiply(scale, tidy(unfold(divergence)))), oracle)
    return None if mentions(rest, x) else add(rest, multiply(scale, divergence))

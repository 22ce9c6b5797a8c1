"""Derivatives of terms, and the definitions of functions, both read from the functions' records."""

from __future__ import annotations

from pacsym.algebra.arithmetic import (
    ZERO,
    E,
    add,
    divide,
    factors,
    is_product,
    is_sum,
    log,
    multiply,
    power,
    product,
    subtract,
    summands,
    tidy,
)
from pacsym.algebra.parts import Stuck, mentions
from pacsym.kernel.caching import memoised
from pacsym.kernel.language.functions import NAMED
from pacsym.kernel.language.parser import parse_term
from pacsym.kernel.language.terms import App, Term, Var, number, substitute

# The algebra knows these as they stand, and their definitions would only hide them.
_KEPT = ("sqrt", "max", "min", "ceil", "factorial", "harmonic", "Phi")


@memoised
def unfold(term: Term) -> Term:
    """Write out functions such as `cosh` and `kl`. The result may have a value in fewer places."""
    if not isinstance(term, App):
        return term
    args = tuple(map(unfold, term.args))
    record = NAMED.get(term.op)
    if record and record.definition and term.op not in _KEPT:
        return unfold(_filled(record.definition, term.op, args))
    match term.op, args:
        case "log", (App("pow", (base, exponent)),) if base == exponent:
            return App("mul", (base, App("log", (base,))))
    return App(term.op, args)


@memoised
def derivative(term: Term, x: Var) -> Term:
    """The derivative of a tidied term. Raises Stuck at a kink, a step or a sum."""
    if not mentions(term, x):
        return ZERO
    if not isinstance(term, App):
        return number(1)
    if is_sum(term):
        return add(*(derivative(part, x) for part in summands(term)))
    if is_product(term):
        coefficient, found = factors(term)
        return add(
            *(
                multiply(
                    product(coefficient, [pair for pair in found.items() if pair[0] != base]),
                    _of_power(base, exponent, x),
                )
                for base, exponent in found.items()
            )
        )
    record = NAMED.get(term.op)
    if record is None or record.derivative is None or len(term.args) != 1:
        raise Stuck(f"{term.op} has no derivative to work with")
    outer = tidy(unfold(_filled(record.derivative, term.op, term.args)))
    return multiply(outer, derivative(term.args[0], x))


def inverted(op: str, level: Term) -> Term | None:
    """Where an increasing function of one argument takes a value."""
    if op in ("log", "log2"):
        return power(E if op == "log" else number(2), level)
    record = NAMED.get(op)
    if record and record.increasing and record.inverse:
        return tidy(_filled(record.inverse, op, (level,)))
    return None


def _of_power(base: Term, exponent: Term, x: Var) -> Term:
    if not mentions(exponent, x):
        return multiply(exponent, power(base, subtract(exponent, number(1))), derivative(base, x))
    slope = multiply(derivative(exponent, x), log(base))
    if base != E and mentions(base, x):
        slope = add(slope, divide(multiply(exponent, derivative(base, x)), base))
    return multiply(power(base, exponent), slope)


def _filled(template: str, op: str, args: tuple[Term, ...]) -> Term:
    return substitute(parse_term(template), dict(zip(NAMED[op].parameters, args, strict=True)))

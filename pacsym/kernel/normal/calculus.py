"""Derivatives and limits of Polys."""

from __future__ import annotations

from flint import fmpq

from pacsym.kernel.caching import memoised
from pacsym.kernel.errors import Rejected
from pacsym.kernel.language.functions import RECORDS
from pacsym.kernel.normal.context import Context
from pacsym.kernel.normal.normaliser import Normaliser, Trusting
from pacsym.kernel.normal.poly import ONE, ZERO, Atom, Monomial, Poly, rational, times

# The kinds of atom that have derivatives of every order inside their domains.
SMOOTH = frozenset(("var", "base", "log", *(op for op in RECORDS if RECORDS[op].smooth)))


def require_smooth(normaliser: Normaliser, poly: Poly, name: str, sums: bool = False) -> None:
    """Require that poly is defined, and has derivatives of every order in the variable.

    Such a term is also continuous in the variable wherever else it is defined. With `sums`, that
    takes in sums and integer powers, if their ends and exponents stay fixed.
    """
    for atom, negative, fractional in poly.parts:
        if name in atom.names:
            if sums and atom.kind == "sum" and name not in atom.args[2].names | atom.args[3].names:
                inner, j = normaliser.inside(*atom.args[2:])
                require_smooth(inner, atom.args[0].renamed(atom.args[1].text, j.text), name, sums)
            elif sums and atom.kind == "pow" and name not in atom.args[1].names:
                normaliser.require_integer(atom.args[1])
                normaliser.require(atom.args[0], "!=")
            elif atom.kind not in SMOOTH:
                raise Rejected(f"there is no rule for the derivative of {atom}")
            if atom.kind == "log":
                normaliser.require(atom.args[0], ">")
            if negative or fractional:
                normaliser.require(Poly.power(atom, 1), ">" if fractional else "!=")


@memoised
def derivative(poly: Poly, name: str) -> Poly:
    """The derivative, wherever `require_smooth` holds."""
    terms: list[tuple[Monomial, fmpq]] = []
    slopes: dict[Atom, Poly] = {}
    for monomial, c in poly.terms.items():
        for atom, q in monomial:
            if name in atom.names:
                if atom not in slopes:
                    slopes[atom] = _slope(atom, name)
                rest, scale = times(monomial, ((atom, -1),)), c * rational(q)
                terms += [(times(rest, m), scale * d) for m, d in slopes[atom].terms.items()]
    return Poly.collect(terms)


def _slope(atom: Atom, name: str) -> Poly:
    match atom.kind, atom.args:
        case "var", []:
            return ONE
        case "base", [x]:
            return derivative(x, name)
        case "exp", [x]:
            return derivative(x, name) * Poly.power(atom, 1)
        case "log", [x]:
            return derivative(x, name) * x.raised(-1)
        case "pow", [x, power] if name not in power.names:
            return derivative(x, name) * x.raised(-1) * power * Poly.power(atom, 1)
        case "sum", [summand, index, low, high] if name not in low.names | high.names:
            return Poly.function("sum", derivative(summand, name), index, low, high)
        case op, [x] if op in SMOOTH and (template := RECORDS[op].derivative):
            everywhere = Trusting(Context())  # a smooth function's derivative has a value
            outer = everywhere.template(op, template, x)
            if not everywhere.goals:
                return derivative(x, name) * outer
    raise Rejected(f"there is no rule for the derivative of {atom}")


def limit_at_zero(normaliser: Normaliser, poly: Poly, name: str) -> Poly:
    """The limit as x falls to 0, of a term that is smooth on an interval (0, b).

    Each monomial is x^a * log(x)^k * exp(-c/x^p) times factors that have finite limits. It tends
    to 0 if c > 0; or, without that factor, if a > 0, or a = 0 and k < 0.
    """
    x = Atom.named(name)
    log_x = Atom.of("log", Poly.variable(name))
    total = ZERO
    for monomial, coefficient in poly.terms.items():
        a, k, rates, rest = ZERO, dict(monomial).get(log_x, 0), [], Poly.number(coefficient)
        for atom, q in monomial:
            if atom == x:
                a += rational(q)
            elif name not in atom.names:
                rest *= Poly.power(atom, q)
            elif (scale := _multiple(atom, log_x, name)) is not None and scale[1] == 1:
                a += scale[0] * rational(q)
            elif (scale := _multiple(atom, x, name)) is not None and scale[1] < 0:
                rates.append(scale[0] * -rational(q))
            elif atom != log_x:
                rest *= normaliser.power(_limit_of(normaliser, atom, name), q)
        for positive in rates or ([a] if a.terms else []):
            normaliser.require(positive, ">")
        if not rates and not a.terms:
            if k > 0:
                raise Rejected(f"{poly} has no finite limit")
            total += rest if k == 0 else ZERO
    return total


def _limit_of(normaliser: Normaliser, atom: Atom, name: str) -> Poly:
    """By continuity; or a limit in the record, if the argument is c/x^p plus what has a limit."""
    argument, x = atom.args[0], Atom.named(name)
    if ends := atom.kind in RECORDS and RECORDS[atom.kind].limits:
        for monomial, c in argument.terms.items():
            scale = Poly({tuple(pair for pair in monomial if pair[0] != x): c})
            if dict(monomial).get(x, 0) < 0 and name not in scale.names:
                limit_at_zero(normaliser, argument - Poly({monomial: c}), name)
                normaliser.require(scale if c > 0 else -scale, ">")
                return normaliser.template(atom.kind, ends[c > 0])
    return normaliser.apply(atom.kind, limit_at_zero(normaliser, argument, name))


def _multiple(atom: Atom, inner: Atom, name: str) -> tuple[Poly, fmpq] | None:
    """(c, p) if the atom is exp(c * inner^p), with c free of the variable."""
    if atom.kind == "exp" and len(atom.args[0].terms) == 1:
        ((monomial, c),) = atom.args[0].terms.items()
        scale = Poly({tuple(pair for pair in monomial if pair[0] != inner): c})
        if name not in scale.names:
            return scale, rational(dict(monomial)[inner])
    return None

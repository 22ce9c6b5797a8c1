"""Normal forms as a person would write them: with fractions, powers, roots and whole logs."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce

from flint import fmpq

from pacsym.kernel.language.terms import App, Num, Relation, Term, Var, app, number
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import (
    ONE,
    ZERO,
    Atom,
    Exponent,
    Monomial,
    Poly,
    exponent_of,
    rational,
)


def goal_as_relation(goal: Goal) -> Relation:
    return as_relation(goal.poly, goal.sign)


def as_relation(poly: Poly, sign: str) -> Relation:
    """`poly sign 0`, with the negative terms moved to the other side."""
    larger = Poly({monomial: c for monomial, c in poly.terms.items() if c > 0})
    smaller = larger - poly
    if not larger.names and smaller.names:
        return Relation(as_term(smaller), sign.replace(">", "<"), as_term(larger))
    return Relation(as_term(larger), sign, as_term(smaller))


def as_term(poly: Poly) -> Term:
    pieces = sorted(_summands(poly), key=lambda piece: piece[0] < 0)
    if not pieces:
        return number(0)
    (first, total), *rest = pieces
    total = total if first > 0 else _negated(total)
    for sign, term in rest:
        total = app("add" if sign > 0 else "sub", total, term)
    return total


def _negated(term: Term) -> Term:
    if isinstance(term, App) and term.op in ("mul", "div"):
        return app(term.op, _negated(term.args[0]), term.args[1])
    return app("neg", term)


def _is_log_of_number(atom: Atom, q: Exponent) -> bool:
    return atom.kind == "log" and q == 1 and atom.args[0].value is not None


def _summands(poly: Poly) -> list[tuple[int, Term]]:
    """Signs and magnitudes. Logarithms of primes with a common cofactor become one logarithm."""
    groups: dict[Monomial, list[tuple[Atom | None, fmpq]]] = {}
    for monomial, c in poly.terms.items():
        logs = [pair for pair in monomial if _is_log_of_number(*pair)][-1:]
        rest = tuple(pair for pair in monomial if pair not in logs)
        groups.setdefault(rest, []).append((logs[0][0] if logs else None, c))
    found = []
    for rest, members in groups.items():
        logs_only = Poly({((atom, 1),): c for atom, c in members if atom})
        scale, whole = logs_only.primitive
        if len(whole.terms) > 1 and all(abs(c) <= 12 for c in whole.terms.values()):
            inside = fmpq(1)
            for ((log, _),), c in whole.terms.items():
                inside *= log.args[0].constant ** int(c)
            scale, inside = (scale, inside) if inside > 1 else (-scale, 1 / inside)
            members = [m for m in members if not m[0]] + [(Atom.of("log", ONE * inside), scale)]
        for atom, c in members:
            found.append(
                (1 if c > 0 else -1, _product((*rest, (atom, 1)) if atom else rest, abs(c)))
            )
    return found


def _number(value: fmpq) -> Term:
    fraction = Fraction(exponent_of(value))
    is_decimal = fraction.denominator >= 20 and 10**30 % fraction.denominator == 0
    return Num(fraction) if is_decimal and fraction.denominator % 5 == 0 else number(fraction)


def _product(monomial: Monomial, c: fmpq) -> Term:
    above: list[Term] = []
    below: list[Term] = []
    exponents: dict[Poly | None, Poly] = {}
    for atom, q in sorted(monomial, key=lambda pair: (bool(pair[0].names), pair[0].kind != "var")):
        if atom.kind == "exp":
            base, exponent = _as_power(atom.args[0])
            exponents[base] = exponents.get(base, ZERO) + exponent * rational(q)
        else:
            (above if q > 0 else below).append(_power(_atom(atom), max(q, -q)))
    for base, exponent in exponents.items():
        if base is not None:
            above.append(app("pow", as_term(base), as_term(exponent)))
        else:
            above.append(app("e") if exponent == ONE else app("exp", as_term(exponent)))
    if isinstance(scale := _number(c), Num):
        above = [scale] * (c != 1) + above
    else:
        above, below = [number(int(c.p))] * (c.p != 1) + above, [number(int(c.q)), *below]
    top, bottom = (reduce(lambda a, b: app("mul", a, b), f or [number(1)]) for f in (above, below))
    return app("div", top, bottom) if below else top


def _as_power(exponent: Poly) -> tuple[Poly | None, Poly]:
    """(a, b) if exp(exponent) is a^b, and otherwise (None, exponent)."""
    for monomial in exponent.terms if len(exponent.terms) == 1 else ():
        for atom, q in monomial:
            if atom.kind == "log" and q == 1:
                return atom.args[0], exponent.linear_in(atom)[0]
    return None, exponent


def _power(base: Term, q: Exponent) -> Term:
    if q == Fraction(1, 2):
        return app("sqrt", base)
    return base if q == 1 else app("pow", base, _number(rational(q)))


def _atom(atom: Atom) -> Term:
    if atom.kind == "var":
        return Var(str(atom))
    if atom.kind == "base":
        return as_term(atom.args[0])
    if atom.kind == "gamma" and atom.args[0].constant == 1:
        return app("factorial", as_term(atom.args[0] - 1))
    return app(atom.kind, *map(as_term, atom.args))

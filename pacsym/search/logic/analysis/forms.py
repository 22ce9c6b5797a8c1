"""A term as a function of one variable. Nothing here proves what it returns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from flint import fmpq

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import ONE, ZERO, Node, function, inverse
from pacsym.search.logic.analysis.premises import Lost
from pacsym.search.logic.shapes import factored

HALF = nodes.constant(fmpq(1, 2))


def varies(term: Node, x: Node) -> bool:
    return x.label in term.names


def total(terms: Iterable[Node]) -> Node:
    return nodes.collect(pair for term in terms for pair in term.terms)


def at(term: Node, x: Node, value: Node) -> Node:
    return nodes.replace(term, {x.label: value})


def power(base: Node, exponent: Node | int) -> Node:
    exponent = exponent if isinstance(exponent, Node) else nodes.constant(exponent)
    return ONE if base is ONE else function("pow", base, exponent)


def tidy(term: Node) -> Node:
    """With u/u as 1 in each monomial."""

    def cancelled(monomial: Node) -> Node:
        factors = list(monomial.factors)
        for factor in monomial.factors:
            if factor.op == "inv" and factor.args[0] in factors:
                factors.remove(factor)
                factors.remove(factor.args[0])
        return nodes.product(factors)

    return nodes.collect((cancelled(monomial), weight) for monomial, weight in term.terms)


def ratio(top: Node, bottom: Node) -> Node:
    """The quotient, without the factors that the two share."""
    if bottom.value is not None or top is ZERO:
        return top * inverse(bottom)
    (a, above), (b, below) = factored(top), factored(bottom)
    ups, downs = Counter(dict(above)), Counter(dict(below))
    rest = [*(ups - downs).elements(), *map(inverse, (downs - ups).elements())]
    return tidy(nodes.product(rest) * (a / b))


def by_parts(term: Node, x: Node) -> dict[Node, Node]:
    """The coefficient of each product of varying factors."""
    found: dict[Node, Node] = {}
    for monomial, weight in term.terms:
        varying = nodes.product(f for f in monomial.factors if varies(f, x))
        scale = nodes.product(f for f in monomial.factors if not varies(f, x)) * weight
        found[varying] = found.get(varying, ZERO) + scale
    return found


def coefficients(term: Node, x: Node) -> list[Node] | None:
    """Those of a polynomial, the constant first."""
    found = by_parts(term, x)
    if any(factor is not x for monomial in found for factor in monomial.factors):
        return None
    by_degree = {len(monomial.factors): scale for monomial, scale in found.items()}
    return [by_degree.get(k, ZERO) for k in range(max(by_degree, default=0) + 1)]


def line(term: Node, x: Node) -> tuple[Node, Node] | None:
    """The constant and the slope."""
    found = coefficients(term, x)
    return (found[0], found[1]) if found and len(found) == 2 else None


def swap(term: Node, old: Node, new: Node) -> Node:
    if term is old or not old.names <= term.names or term.op == "lam":
        return new if term is old else term
    return nodes.make(term.op, term.label, [swap(arg, old, new) for arg in term.args])


class Shape(NamedTuple):
    """A monomial as varying bases to constant powers, times an exponential."""

    powers: dict[Node, Node]
    exponent: Node


def shape(monomial: Node, x: Node) -> Shape:
    powers: dict[Node, Node] = {}
    exponents = []

    def take(factor: Node, times: Node) -> None:
        if factor.op == "exp":
            exponents.append(factor.args[0] * times)
        elif factor.op == "pow" and not varies(factor.args[0], x):
            exponents.append(factor.args[1] * function("log", factor.args[0]) * times)
        elif factor.op == "pow" and not varies(factor.args[1], x):
            take(factor.args[0], times * factor.args[1])
        elif factor.op in ("inv", "sqrt"):
            take(factor.args[0], times * (HALF if factor.op == "sqrt" else -ONE))
        elif factor.op == "*" and varies(factor.args[0], x) and varies(factor.args[-1], x):
            for inner in factor.args:
                take(inner, times)
        else:
            powers[factor] = powers.get(factor, ZERO) + times

    for factor in monomial.factors:
        take(factor, ONE)
    return Shape({base: p for base, p in powers.items() if p is not ZERO}, total(exponents))


def whole(term: Node) -> int | None:
    value = term.value
    return int(value.p) if value is not None and value.q == 1 and abs(value) < 30 else None


def roots(term: Node, x: Node) -> list[Node]:
    """Points at which the term may be 0."""
    factors = [factor for factor, _ in factored(term)[1] if varies(factor, x)]
    return [root for factor in factors for root in _solutions(factor, ZERO, x)]


def _solutions(term: Node, value: Node, x: Node) -> list[Node]:
    if term is x:
        return [value]
    found = by_parts(term - value, x)
    constant = found.pop(ONE, ZERO)
    if len(found) == 2 and constant is ZERO:
        (top, a), (bottom, b) = found.items()
        found, constant = {tidy(top * inverse(bottom)): a}, b
    if len(found) != 1:
        return []
    ((monomial, scale),) = found.items()
    value, (powers, exponent) = ratio(-constant, scale), shape(monomial, x)
    if not powers:
        return _solutions(exponent, _log(value), x) if value is not ZERO else []
    if len(powers) > 1 or exponent is not ZERO:
        return []
    ((base, p),) = powers.items()
    if p is ONE and base.op == "log":
        return _solutions(base.args[0], function("exp", value), x)
    if p is ONE and base.op == "abs":
        return [root for side in (1, -1) for root in _solutions(base.args[0], value * side, x)]
    if p is ONE and base.op != "+" and base is not x:
        return []
    root = power(value, inverse(p))
    sides = (1, -1) if (whole(p) or 1) % 2 == 0 else (1,)
    return [found for side in sides for found in _solutions(base, root * side, x)]


def _log(term: Node) -> Node:
    return -function("log", inverse(term)) if term.op == "inv" else function("log", term)


def simple_fractions(monomial: Node, x: Node) -> Node:
    """A rational function as a polynomial plus fractions that each have one divisor."""
    tops = [factor for factor in monomial.factors if factor is x]
    scale, divisors = fmpq(1), list[Node]()
    for factor in (factor for factor in monomial.factors if factor is not x):
        if factor.op != "inv" or not coefficients(factor.args[0], x):
            raise Lost
        weight, found = factored(factor.args[0])
        scale, divisors = scale / weight, divisors + [u for u, k in found for _ in range(k)]
    fixed = nodes.product(inverse(u) for u in divisors if not varies(u, x))
    return tidy(_fractions(len(tops), [u for u in divisors if varies(u, x)], x) * fixed * scale)


def _fractions(degree: int, divisors: list[Node], x: Node) -> Node:
    def reduced(top: Node, rest: list[Node]) -> Node:
        found = enumerate(coefficients(top, x) or ())
        return total(c * _fractions(k, rest, x) for k, c in found if c is not ZERO)

    if len(divisors) > 6:
        raise Lost
    ordered = sorted(divisors, key=lambda u: len(coefficients(u, x) or ()))
    for u in ordered[:1]:
        *_, lead = own = coefficients(u, x) or [ONE]
        rest = ordered[1:]
        if degree >= len(own) - 1:
            share = power(x, degree - len(own) + 1) * inverse(lead)
            return reduced(share, rest) + reduced(tidy(power(x, degree) - share * u), ordered)
        if others := [v for v in rest if v is not u]:
            if len(own) != 2:
                raise Lost
            # v is its value at the root of u, plus a multiple of u.
            v = others[0]
            left = tidy(at(v, x, -own[0] * inverse(lead)))
            rest.remove(v)
            multiple = _divided(v - left, own, x)
            return (reduced(ONE, [u, *rest]) - reduced(multiple, [v, *rest])) * inverse(left)
    return power(x, degree) * nodes.product(map(inverse, divisors))


def _divided(top: Node, divisor: list[Node], x: Node) -> Node:
    found = carried = ZERO
    for c in reversed((coefficients(top, x) or [ZERO])[1:]):
        carried = tidy((c - carried * divisor[0]) * inverse(divisor[1]))
        found = found * x + carried
    return found

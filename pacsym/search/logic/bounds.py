"""Guessing bounds on a term that do not depend on some variables. Nothing here proves them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from random import Random

from flint import fmpq

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import NUMBER, ONE, ZERO, Node
from pacsym.search.logic.context import GLANCE, Context
from pacsym.search.logic.facts import Fact
from pacsym.search.logic.pool import pool_for
from pacsym.search.logic.shapes import OPAQUE, linear_in, literal, positive, size, unknowns

_HALF = fmpq(1, 2)
_INCREASING = ("exp", "log", "sqrt", "max", "min", "tanh", "atan", "floor", "ceil", "erf", "Phi")


def sign_of(context: Context, term: Node) -> int:
    """1 or -1 if the term is plainly on that side of 0, which it may touch; otherwise 0."""
    return next((side for side in (1, -1) if context.prove(nodes.nonnegative(term * side))), 0)


def bounds_in(context: Context, atom: Node, side: int, fact: Fact) -> Iterator[Node]:
    """What a fact puts above the atom (side 1) or below it (side -1)."""
    for claim in fact.claim.conjuncts:
        term, sign = literal(claim) or (ZERO, "!=")
        if sign != "!=" and atom in nodes.subnodes(term) and (line := linear_in(term, atom)):
            ways = (side, -side) if sign == "==" else (side,)
            if line[0] is not ZERO and any(context.prove(positive(line[0] * -way)) for way in ways):
                yield -line[1] * nodes.inverse(line[0])


def _without_size(claim: Node) -> Iterator[tuple[Node, str]]:
    """A relation, and the two that it holds if it bounds a size."""
    if found := literal(claim):
        yield found
        for atom, weight in found[0].terms:
            if atom.op == "abs" and (found[1] == "==" or (weight < 0 and ">" in found[1])):
                for inside in (atom.args[0], -atom.args[0]):
                    yield (found[0] + (inside - atom) * weight) * (1 if weight < 0 else -1), ">="


def extreme(context: Context, term: Node, side: int, avoid: frozenset[str]) -> Node | None:
    """A bound on the term, above for side 1, that mentions none of the names."""
    if avoid.isdisjoint(term.names):
        return term
    pool = pool_for(context, nodes.nonnegative(term), GLANCE)
    facts = pool.relations if pool else []
    fixed = nodes.collect(pair for pair in term.terms if avoid.isdisjoint(pair[0].names))
    varying, direct = term - fixed, []
    for found in (found for fact in facts for found in _without_size(fact.claim)):
        monomial, weight = next(iter(varying.terms))
        ratio = dict(found[0].terms).get(monomial, 0) / weight
        if ratio and (found[1] == "==" or (">" in found[1] and ratio * side < 0)):
            direct.append(varying - found[0] * (1 / ratio))
    direct = [bound for bound in direct if avoid.isdisjoint(bound.names)]
    if direct:
        # A bound that a user states is usually tighter than the sign that any such term has.
        numbers = [bound for bound in direct if bound.value is not None]
        best = [min(numbers, key=lambda bound: bound.value * side)] if numbers else []
        chosen: Node = max([*(b for b in direct if b.value is None), *best], key=size)
        return fixed + chosen
    total = fixed
    for monomial, weight in varying.terms:
        scale = nodes.product(f for f in monomial.factors if avoid.isdisjoint(f.names)) * weight
        rest = nodes.product(f for f in monomial.factors if not avoid.isdisjoint(f.names))
        if rest is term:
            piece = _of_monomial(context, rest, side, avoid)
        elif way := sign_of(context, scale):
            piece = (bound := extreme(context, rest, side * way, avoid)) and scale * bound
        else:
            low, high = (extreme(context, rest, way, avoid) for way in (-1, 1))
            reach = low and high and nodes.function("abs", scale) * (high - low) * side
            piece = low and high and reach and (scale * (low + high) + reach) * _HALF
        if piece is None:
            return None
        total += piece
    return total


def _of_monomial(context: Context, term: Node, side: int, avoid: frozenset[str]) -> Node | None:
    if term.op == "*":
        ranges = [[extreme(context, f, way, avoid) for way in (-1, 1)] for f in term.args]
        ends = [(low, high) for low, high in ranges if low and high]
        if len(ends) < len(ranges):
            return None
        if all(sign_of(context, low) == 1 for low, _ in ends):
            return nodes.product(pair[side > 0] for pair in ends)
        return nodes.product(_larger(context, -low, high) for low, high in ends) * side
    if term.op in _INCREASING or term.op == "inv":
        way = -side if term.op == "inv" else side
        args = [extreme(context, arg, way, avoid) for arg in term.args]
        return None if None in args else nodes.make(term.op, "", list(filter(None, args)))
    if term.op == "abs" and side < 0:
        return ZERO
    if term.op == "abs":
        low, high = (extreme(context, term.args[0], way, avoid) for way in (-1, 1))
        return low and high and _larger(context, -low, high)
    if term.op in ("sum", "sup") and term.args[0].kind == NUMBER:
        inner, x = context.inside(term.args[0])
        bound = extreme(inner, term.args[1](x), side, avoid)
        if bound and term.op == "sup" and x.label not in bound.names:
            return bound
        is_fixed = avoid.isdisjoint(term.args[0].names)
        return (
            nodes.binder(term.op, term.args[0], nodes.abstract(x, bound))
            if bound and is_fixed
            else None
        )
    return {"sin": ONE * side, "cos": ONE * side}.get(term.op)


def _larger(context: Context, first: Node, second: Node) -> Node:
    way = sign_of(context, first - second)
    return (first if way > 0 else second) if way else nodes.function("max", first, second)


def direction(context: Context, term: Node, atom: Node) -> int:
    """Whether the term seems to rise (1) or fall (-1) with the atom, or 0 if that is not plain."""
    if line := linear_in(term, atom):
        if way := sign_of(context, line[0]):
            return way
        if not any(part.op not in (*OPAQUE, "inv") for part in line[0].factors):
            return 0
    random, seen = Random(0), set()
    for _ in range(6):
        point = {unknown: random.uniform(0.1, 0.9) for unknown in unknowns(term)}
        here = _estimate(term, point)
        gap = _estimate(term, point | {atom: _estimate(atom, point) + 1e-3}) - here
        seen |= {1} if gap > 0 else {-1} if gap < 0 else set()
    return seen.pop() if len(seen) == 1 else 0


def _estimate(node: Node, point: Mapping[Node, float]) -> float:
    if node in point:
        return point[node]
    args = [_estimate(arg, point) for arg in node.args]
    try:
        match node.op:
            case "+":
                return sum(x * int(c.p) / int(c.q) for x, c in zip(args, node.weights, strict=True))
            case "*":
                return math.prod(args)
            case "inv":
                return 1 / args[0]
            case "abs" | "max" | "min":
                return (
                    abs(args[0]) if node.op == "abs" else (max if node.op == "max" else min)(args)
                )
            case "pi":
                return math.pi
        return float(getattr(math, node.op)(*args))
    except (ArithmeticError, AttributeError, TypeError, ValueError):
        return math.nan

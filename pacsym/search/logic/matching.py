"""Values for the unknown symbols of a pattern that make it a given term.

An unknown's name starts with `?`. One that is applied to bound variables stands for a function of
them, and takes all of the target that it can: in `X(w) - t`, t is whatever does not depend on w.
Matches only propose. Whoever uses one puts the values in, and proves what comes of it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations, islice

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import curried
from pacsym.kernel.logic.nodes import NUMBER, ONE, ZERO, Node
from pacsym.search.logic.shapes import (
    combined,
    condition_of,
    factored,
    quotient,
    square_root,
    sums_over,
)

Values = dict[str, Node]
_MOST = 8


def is_open(node: Node) -> bool:
    return any(name[0] == "?" for name in node.names)


def _is_unknown(node: Node) -> bool:
    return node.op in ("at", "holds") and node.label[0] == "?"


def _places(node: Node) -> frozenset[str]:
    """The bound variables that it mentions. While a binder is open, their names start with `!`."""
    return frozenset(name for name in node.names if name[0] == "!")


def as_pattern(node: Node) -> Node:
    """The same node, with each symbol an unknown."""
    symbols = {part.label: part for part in nodes.subnodes(node) if part.op in ("at", "holds")}

    def renamed(name: str, op: str, count: int) -> Node:
        return curried(count, lambda *args: nodes.symbol(f"?{name}", *args, op=op))

    return nodes.replace(node, {k: renamed(k, v.op, len(v.args)) for k, v in symbols.items()})


def matches(pattern: Node, target: Node, values: Values | None = None) -> Iterator[Values]:
    return islice(_match(pattern, target, values or {}, 0), _MOST)


def _match(pattern: Node, target: Node, values: Values, depth: int) -> Iterator[Values]:
    if not pattern.names.isdisjoint(values):
        pattern = nodes.replace(pattern, values)
    if not is_open(pattern) or pattern.kind != target.kind:
        yield from [values] * (pattern is target)
    elif _is_unknown(pattern):
        yield from _bind(pattern, target, values, depth)
    elif pattern.op == "lam":
        place = nodes.symbol(f"!{depth}")
        yield from _match(pattern(place), target(place), values, depth + 1)
    elif pattern.op in ("+", "*"):
        yield from _polynomial(pattern, target, values, depth)
    elif pattern.op == "not":
        yield from _match(~pattern, ~target, values, depth)
    elif pattern.op == "and":
        yield from _conjunction(list(pattern.args), list(target.conjuncts), values, depth)
    elif pattern.op == "ind":
        if condition := condition_of(target):
            yield from _match(pattern.args[0], condition, values, depth)
    elif pattern.op == "inv" and target.value and not _places(pattern):
        yield from _match(pattern.args[0], nodes.inverse(target), values, depth)
    elif pattern.op == "sum" and target.op != "sum":
        first = next(iter(target.terms))[0].factors if target is not ZERO else ()
        for domain in dict.fromkeys(f.args[0] for f in first if f.op == "sum"):
            pieces, rest = sums_over(target, domain)
            if rest is ZERO:
                yield from _each(pattern.args, (domain, combined(pieces)), values, depth)
    elif (pattern.op, pattern.label, len(pattern.args)) == (
        target.op,
        target.label,
        len(target.args),
    ):
        yield from _each(pattern.args, target.args, values, depth)
        if pattern.op in ("eq", "abs"):
            yield from _match(pattern.args[0], -target.args[0], values, depth)
        elif pattern.op in ("max", "min"):
            yield from _each(pattern.args, target.args[::-1], values, depth)


def _each(
    patterns: Sequence[Node], targets: Sequence[Node], values: Values, depth: int
) -> Iterator[Values]:
    if not patterns:
        yield values
        return
    for found in _match(patterns[0], targets[0], values, depth):
        yield from _each(patterns[1:], targets[1:], found, depth)


def _bind(unknown: Node, target: Node, values: Values, depth: int) -> Iterator[Values]:
    args = unknown.args
    if len(set(args)) == len(args) and all(arg.op == "at" and arg.label[0] == "!" for arg in args):
        if _places(target) <= _places(unknown):
            value = reduce(lambda body, place: nodes.abstract(place, body), reversed(args), target)
            yield {**values, unknown.label: value}
    elif target.op == unknown.op and len(target.args) == len(args):
        # f(X) is not meant to match the variable Y as a function of the outcome itself.
        if args and _is_unknown(args[-1]) and args[-1].args and target.args[-1].label[:1] == "!":
            return
        head = curried(len(args), lambda *xs: nodes.symbol(target.label, *xs, op=target.op))
        yield from _each(args, target.args, {**values, unknown.label: head}, depth)


def _conjunction(
    patterns: list[Node], targets: list[Node], values: Values, depth: int
) -> Iterator[Values]:
    first, *rest = sorted(patterns, key=_is_unknown)
    if not rest:
        yield from _match(first, nodes.conjunction(targets), values, depth)
        return
    for target in targets:
        for found in _match(first, target, values, depth):
            yield from _conjunction(rest, [t for t in targets if t is not target], found, depth)


def _rigid(monomial: Node) -> list[Node]:
    return [f for f in monomial.factors if is_open(f) and not _is_unknown(f)]


def _polynomial(pattern: Node, target: Node, values: Values, depth: int) -> Iterator[Values]:
    terms = [(monomial, weight) for monomial, weight in pattern.terms if is_open(monomial)]
    target -= pattern - nodes.collect(terms)
    terms.sort(key=lambda pair: (not _rigid(pair[0]), len(_places(pair[0])), -len(pair[0].factors)))
    (monomial, weight), rest = terms[0], nodes.collect(terms[1:])
    for share in _shares(monomial, target) if rest is not ZERO else [target]:
        for found in _monomial(list(monomial.factors), share * (1 / weight), values, depth):
            yield from _match(rest, target - share, found, depth)


def _shares(monomial: Node, target: Node) -> Iterator[Node]:
    """The parts of a polynomial that one term of a pattern might be."""
    if not (rigid := _rigid(monomial)):
        fixed = [f for f in monomial.factors if not is_open(f)]
        fits = (t for t in target.terms if _places(t[0]) <= _places(monomial))
        yield nodes.collect(t for t in fits if all(f in t[0].factors for f in fixed))
        return
    op, least = rigid[0].op, _places(rigid[0])
    atoms = [
        f for m, _ in target.terms for f in m.factors if f.op == op and (_places(f) or not least)
    ]
    for domain in dict.fromkeys(atom.args[0] for atom in atoms if op == "sum"):
        over = {atom for atom in atoms if atom.args[0] is domain}
        yield nodes.collect(t for t in target.terms if over.intersection(t[0].factors))
    for atom in dict.fromkeys(atoms):
        yield nodes.collect(t for t in target.terms if atom in t[0].factors)


def _monomial(factors: list[Node], target: Node, values: Values, depth: int) -> Iterator[Values]:
    factors = [nodes.replace(factor, values) for factor in factors]
    fixed = nodes.product(factor for factor in factors if not is_open(factor))
    left = quotient(target, fixed)
    if left is None and not _places(fixed) and all(f.op == "inv" for f in fixed.factors):
        left = target * nodes.inverse(fixed)
    factors = [factor for factor in factors if is_open(factor)]
    if left is None or not factors:
        yield from [values] * (left is ONE)
        return
    first, *rest = sorted(factors, key=lambda f: (_is_unknown(f), len(_places(f))))
    if not rest or rest == [first]:
        if whole := square_root(left) if rest else left:
            yield from _match(first, whole, values, depth)
        return
    scale, powers = factored(left)
    pieces = [piece for piece, count in powers for _ in range(count)]
    if not _is_unknown(first):
        choices = [[piece] for piece in dict.fromkeys(pieces) if piece.op == first.op]
    elif _places(first) < _places(rest[-1]):
        choices = [[piece for piece in pieces if _places(piece) <= _places(first)]]
    else:
        sizes = range(1, len(pieces) // 2 + 1)
        choices = [list(c) for k in sizes for c in dict.fromkeys(combinations(pieces, k))]
    for chosen in choices:
        taken = nodes.product(chosen) * (
            scale if _is_unknown(first) and first.kind == NUMBER else 1
        )
        for found in _match(first, taken, values, depth):
            if (others := quotient(left, taken)) is not None:
                yield from _monomial(rest, others, found, depth)

"""Ways of looking at a node that the tactics share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from flint import fmpq, fmpq_mpoly_ctx

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import NUMBER, ONE, TRUE, ZERO, Node

BINDERS = ("sum", "prod", "sup")
# What the scalar prover sees as a variable.
OPAQUE = ("at", "ind", "range", "set", "subsets", *BINDERS)


@lru_cache(maxsize=1 << 14)
def literal(claim: Node) -> tuple[Node, str] | None:
    """The term and its relation to 0, for `>=`, `>`, `==` and `!=`."""
    if claim.op in ("ge", "eq"):
        return claim.args[0], ">=" if claim.op == "ge" else "=="
    if claim.op == "not" and (inner := claim.args[0]).op in ("ge", "eq"):
        return (negated(inner.args[0]), ">") if inner.op == "ge" else (inner.args[0], "!=")
    return None


@lru_cache(maxsize=1 << 12)
def negated(term: Node) -> Node:
    return -term


@lru_cache(maxsize=1 << 12)
def positive(term: Node) -> Node:
    return ~nodes.nonnegative(negated(term))


def signed(term: Node, sign: str) -> Node:
    if sign in ("==", "!="):
        return nodes.zero(term) if sign == "==" else ~nodes.zero(term)
    return positive(term) if sign == ">" else nodes.nonnegative(term)


def is_disjunction(claim: Node) -> bool:
    return claim.op == "not" and claim.args[0].op == "and" and bool(claim.args[0].args)


def is_existential(claim: Node) -> bool:
    return claim.op == "not" and claim.args[0].op == "all"


@lru_cache(maxsize=1 << 13)
def outer_parts(node: Node) -> tuple[Node, ...]:
    """The atoms outside binders and indices: the opaque ones, and functions of them."""
    found: dict[Node, None] = {}
    if node.op not in (*OPAQUE, "all", "integrable", "independent", "holds") and node.kind != "end":
        for arg in node.args:
            found.update(dict.fromkeys(outer_parts(arg)))
    if node.kind == NUMBER and node.op not in ("+", "*"):
        found[node] = None
    return tuple(found)


@lru_cache(maxsize=1 << 13)
def unknowns(node: Node) -> tuple[Node, ...]:
    return tuple(atom for atom in outer_parts(node) if atom.op in OPAQUE)


@lru_cache(maxsize=1 << 13)
def parts(node: Node) -> tuple[Node, ...]:
    return tuple(nodes.subnodes(node))


def indicators(node: Node) -> list[Node]:
    """The indicators outside binders, those in indices too."""
    atoms = unknowns(node)
    inside = [i for atom in atoms if atom.op == "at" for arg in atom.args for i in indicators(arg)]
    return [atom for atom in atoms if atom.op == "ind"] + inside


def size(node: Node) -> int:
    return len(parts(node))


@lru_cache(maxsize=1 << 13)
def linear_in(term: Node, atom: Node) -> tuple[Node, Node] | None:
    """(a, b) with term = a*atom + b, if neither holds the atom."""
    slope = nodes.collect((without(m, atom), c) for m, c in term.terms if atom in m.factors)
    rest = nodes.collect((m, c) for m, c in term.terms if atom not in m.factors)
    return None if atom in outer_parts(slope) + outer_parts(rest) else (slope, rest)


@lru_cache(maxsize=1 << 14)
def without(monomial: Node, factor: Node) -> Node:
    rest = list(monomial.factors)
    rest.remove(factor)
    return nodes.product(rest)


@lru_cache(maxsize=1 << 15)
def cofactor(monomial: Node, divisor: Node) -> Node | None:
    for factor in divisor.factors:
        if factor not in monomial.factors:
            return None
        monomial = without(monomial, factor)
    return monomial


def swapped(node: Node, values: Mapping[Node, Node]) -> Node:
    """Put values for atoms, outside binders."""
    if node in values:
        return values[node]
    if node.op in OPAQUE or not any(atom in values for atom in outer_parts(node)):
        return node
    return nodes.make(node.op, node.label, [swapped(arg, values) for arg in node.args])


def sums_over(term: Node, domain: Node) -> tuple[list[tuple[Node, Node]], Node]:
    """The term as constants times sums over the domain, each given by its function, and the rest.

    Of several sums in one product, the largest is taken and the others are constants.
    """
    found: dict[Node, Node] = {}
    rest = []
    for monomial, weight in term.terms:
        if sums := [f for f in monomial.factors if f.op == "sum" and f.args[0] is domain]:
            body = (chosen := max(sums, key=size)).args[1]
            found[body] = found.get(body, ZERO) + without(monomial, chosen) * weight
        else:
            rest.append((monomial, weight))
    return [(scale, body) for body, scale in found.items()], nodes.collect(rest)


def combined(pieces: Iterable[tuple[Node, Node]]) -> Node:
    return nodes.lam(lambda x: sum((scale * body(x) for scale, body in pieces), ZERO))


def condition_of(term: Node) -> Node | None:
    """The condition whose indicator this is."""
    for value, turn in ((term, False), (ONE - term, True)):
        if value.op != "+" and all(factor.op == "ind" for factor in value.factors):
            condition = nodes.conjunction(factor.args[0] for factor in value.factors)
            return ~condition if turn else condition
    tests = [atom for atom in unknowns(term) if atom.op == "ind"]
    for test in tests if len(tests) == len(outer_parts(term)) else ():
        for value, condition in ((ONE, test.args[0]), (ZERO, ~test.args[0])):
            if swapped(term, {test: ONE - value}) is ZERO:
                rest = condition_of(swapped(term, {test: value}))
                return rest and condition & rest
            if swapped(term, {test: ONE - value}) is ONE:
                rest = condition_of(swapped(term, {test: value}))
                return rest and ~condition | rest
    return None


@lru_cache(maxsize=1 << 11)
def factored(term: Node) -> tuple[fmpq, tuple[tuple[Node, int], ...]]:
    """A number, and irreducible factors with their powers."""
    atoms = list(dict.fromkeys(f for monomial, _ in term.terms for f in monomial.factors))
    if term.value is not None:
        return term.value, ()
    rows = {tuple(Counter(m.factors)[atom] for atom in atoms): c for m, c in term.terms}
    scale, factors = fmpq_mpoly_ctx.get(("x", len(atoms)), "lex").from_dict(rows).factor()

    def monomial(row: Iterable[int]) -> Node:
        return nodes.product(a for a, count in zip(atoms, row, strict=True) for _ in range(count))

    polys = [(nodes.collect((monomial(row), c) for row, c in f.terms()), k) for f, k in factors]
    return scale, tuple((poly, int(k)) for poly, k in polys)


def quotient(term: Node, divisor: Node) -> Node | None:
    """The term over the divisor, if that is a polynomial."""
    if divisor.op != "+":
        rests = [(cofactor(monomial, divisor), weight) for monomial, weight in term.terms]
        return None if any(m is None for m, _ in rests) else nodes.collect(rests)  # type: ignore[arg-type]
    if divisor.value is not None or term is ZERO:
        return term * nodes.inverse(divisor)
    (top, above), (bottom, below) = factored(term), factored(divisor)
    left = [factor for factor, count in above for _ in range(count)]
    for factor in (factor for factor, count in below for _ in range(count)):
        if not (twin := next((f for f in left if f in (factor, -factor)), None)):
            return None
        left.remove(twin)
        top *= 1 if twin is factor else -1
    return nodes.product(left).scaled(top / bottom)


def square_root(term: Node) -> Node | None:
    scale, factors = factored(term)
    if scale <= 0 or any(count % 2 for _, count in factors):
        return None
    root = fmpq(scale.p.isqrt(), scale.q.isqrt())
    half = nodes.product(factor for factor, count in factors for _ in range(count // 2))
    return half * root if root * root == scale else None


def constant_part(term: Node) -> fmpq:
    return dict(term.terms).get(ONE, fmpq(0))


def opened(claim: Node, name: Callable[[int], Node]) -> tuple[list[tuple[Node, Node]], Node]:
    """A universal statement's variables with their domains, and its body."""
    variables: list[tuple[Node, Node]] = []
    while claim.op == "all":
        variables.append((name(len(variables)), claim.args[0]))
        claim = claim.args[1](variables[-1][0])
    return variables, claim


@lru_cache(maxsize=1 << 12)
def entries(node: Node) -> tuple[Node, ...]:
    return tuple(part for part in parts(node) if part.op in ("at", "holds") and part.args)


def is_constant(function: Node) -> bool:
    return not function.args[0].loose


UNIT = nodes.make("lam", "", [ONE])
ALWAYS = nodes.make("lam", "", [TRUE])

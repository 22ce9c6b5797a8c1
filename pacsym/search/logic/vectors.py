"""The vectors that a goal and its facts speak of, and the simplest form of their norms."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import COORDINATES, Scope
from pacsym.kernel.logic.nodes import ZERO, Node
from pacsym.search.logic.context import SETTLE, Context, remembered
from pacsym.search.logic.facts import TRIVIAL
from pacsym.search.logic.pool import pool_for
from pacsym.search.logic.scalars import law
from pacsym.search.logic.shapes import (
    combined,
    factored,
    literal,
    outer_parts,
    parts,
    sums_over,
)
from pacsym.search.logic.squares import PLACE, Vector, is_norm, normed
from pacsym.search.logic.steps import Rewrite, solved

_MOST_VECTORS = 7


def scale_and_unit(value: Node, x: Node) -> tuple[Node, Node]:
    """The factors without x, and those with it."""
    number, factors = factored(value)
    powers = [factor for factor, count in factors for _ in range(count)]
    unit = nodes.product(f for f in powers if x.label in f.names)
    return nodes.product(f for f in powers if x.label not in f.names) * number, unit


def inside_norm(context: Context, node: Node) -> Rewrite | None:
    """Simplify only a norm's vector, and bring out its scale, so that a square stays a square."""
    vector = normed(node)
    if not vector or vector.domain is not COORDINATES:
        return None
    inner, x = context.inside(COORDINATES)
    new, fact = inner.simplify(old := vector.function(x))
    scale, unit = scale_and_unit(new, x)
    if new is old and scale.value in (1, -1):
        return node, TRIVIAL
    known = context if new is old else context.having(inner.leave(fact, nodes.zero(old - new)))
    values = {"H": COORDINATES, "a": vector.function, "b": nodes.abstract(x, unit), "c": scale}
    return solved(node, known.cite("norm of a multiple", **values))


def has_square(term: Node) -> bool:
    """Whether a norm stands squared in it. The root goes first, while its argument is a square."""
    monomials = (m for m, _ in term.terms if m.op == "*") if term.op in ("+", "*") else ()
    return any(m.args.count(f) > 1 and is_norm(f) for m in monomials for f in m.args)


def with_lengths(context: Context) -> Context:
    """A vector whose norm is given has its square given too, and `simplify` can use that."""
    facts = []
    for fact in (fact for fact in context.facts if fact.claim.op == "eq"):
        for norm in filter(is_norm, outer_parts(fact.claim)):
            if (found := solved(norm, fact)) and COORDINATES.label not in found[0].names:
                lemma = law("x == y^2", "sqrt(x) == y", "x >= 0")
                facts.append(context.cite(lemma, x=norm.args[0], y=found[0]))
    return context.having(*filter(None, facts))


def _factors_of(term: Node) -> list[Vector]:
    """The two vectors whose inner product is all that the term has over the coordinates."""
    pieces = sums_over(term, COORDINATES)[0]
    factors = factored(combined(pieces)(PLACE))[1] if pieces else ()
    own = [(factor, count) for factor, count in factors if PLACE.label in factor.names]
    return [Vector(COORDINATES, f) for f, _ in own] if sum(k for _, k in own) == 2 else []


@remembered
def vectors_at_hand(context: Context, goal: Node) -> tuple[Vector, ...]:
    """Those of the goal, and those whose norms the facts speak of."""
    term = (literal(goal) or (ZERO,))[0]
    found = [*map(normed, outer_parts(goal)), *_factors_of(term)]
    linked = (c for c in context.known if literal(c) and not goal.names.isdisjoint(c.names))
    if not any(found) and all(COORDINATES.label not in c.names for c in (goal, *linked)):
        return ()
    if pool := pool_for(context, goal, SETTLE):
        found += map(normed, pool.atoms)
        terms = ((literal(fact.claim) or (ZERO,))[0] for fact in pool.relations)
        found += [pair[0] for t in terms if t.op == "+" and len(pair := _factors_of(t)) == 1]
    found += _as_stated(next(c for c in context.lineage() if not c.parent))
    if pool and len(own := {v for v in found if v and v.domain is COORDINATES}) < 3:
        found += _partners(own, [fact.claim for fact in pool.relations])
    distinct = {vector.norm: vector for vector in filter(None, found)}
    return tuple(distinct.values())[:_MOST_VECTORS]


@remembered
def _as_stated(root: Context) -> tuple[Vector, ...]:
    """The sums of vectors in the claim, whose squared norms `simplify` turns into double sums."""
    names = root.search.signature
    claim = nodes.TRUE if names.random else Scope(names).value(names.claim)
    vectors = filter(None, map(normed, parts(claim)))
    return tuple(v for v in vectors if any(atom.op == "sum" for atom in directions(v.value)))


def _partners(vectors: Iterable[Vector], claims: Sequence[Node]) -> list[Vector]:
    """The vectors that these are multiplied by in the claims."""
    own = [vector.norm for vector in vectors]
    pairs = (_factors_of((literal(claim) or (ZERO,))[0]) for claim in claims)
    return [v for pair in pairs if any(u.norm in own for u in pair) for v in pair]


def directions(value: Node) -> list[Node]:
    found = (f for monomial, _ in value.terms for f in monomial.factors if PLACE.label in f.names)
    return list(dict.fromkeys(found))

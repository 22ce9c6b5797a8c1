"""Replace one term of a goal by a bound on it: from a lemma, from a given, or term by term."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import COORDINATES
from pacsym.kernel.logic.nodes import ONE, ZERO, Node
from pacsym.library.wide.store import Entry
from pacsym.search.logic import norms, recurrences
from pacsym.search.logic.analysis import estimates
from pacsym.search.logic.bounds import bounds_in, direction
from pacsym.search.logic.context import SETTLE, Context, remembered
from pacsym.search.logic.facts import Fact, part
from pacsym.search.logic.instances import members
from pacsym.search.logic.lemmas import applied, cost, matching
from pacsym.search.logic.lifting import summed
from pacsym.search.logic.matching import Values
from pacsym.search.logic.pool import pool_for, simplified
from pacsym.search.logic.pruning import is_refuted
from pacsym.search.logic.scalars import law
from pacsym.search.logic.shapes import (
    BINDERS,
    entries,
    is_constant,
    literal,
    outer_parts,
    parts,
    signed,
    size,
    swapped,
)

# The tangents at 1 and at 0, by function and by the side on which they bound it.
_TANGENTS = {
    ("log", 1): ("log(x) <= x - 1", "x > 0"),
    ("log", -1): ("log(x) >= 1 - 1/x", "x > 0"),
    ("exp", -1): ("exp(x) >= 1 + x",),
}


class Bound(NamedTuple):
    value: Node
    prove: Callable[[], Fact | None]
    cost: int = 1


def _has_binder(node: Node) -> bool:
    return any(p.op in BINDERS and not is_constant(p.args[1]) for p in parts(node))


def _large_terms(goal: Node) -> list[Node]:
    """Sums and means first, then functions of them and entries, then variables."""
    atoms = [a for a in outer_parts(goal) if _has_binder(a) or a.op == "at"]
    return sorted(atoms, key=lambda atom: (atom.op not in BINDERS, -size(atom)))[:7]


@remembered
def from_library(
    context: Context, atom: Node, others: tuple[Node, ...]
) -> tuple[tuple[Fact, int], ...]:
    """Each conclusion as the lemma writes it and simplified, with the lemma's cost."""
    found = {}
    for entry, values in matching(context, "on", atom, others) if atom.args else ():
        if not _is_beside_the_point(entry, values) and (
            fact := applied(context, entry, values, SETTLE)
        ):
            relations = [part(fact, claim) for claim in fact.claim.conjuncts if literal(claim)]
            facts = [fact, *(simplified(context, relation) for relation in relations)]
            both = nodes.conjunction(one.claim for one in facts)
            found[both] = Fact("logic", [both, both], facts, both), cost(entry)
    return tuple(found.values())


def _is_beside_the_point(entry: Entry, values: Values) -> bool:
    """A vector's coordinates are no terms of the user's: only an angle is worth bounding."""
    is_angle = entry.name == "Cauchy-Schwarz" and values["?a"] is not values["?b"]
    return values.get("?H") is COORDINATES and not is_angle


def _bounds(context: Context, atom: Node, side: int, goal: Node) -> Iterator[Bound]:
    def within(fact: Fact, price: int = 1) -> Iterator[Bound]:
        return (Bound(v, lambda: fact, price) for v in bounds_in(context, atom, side, fact))

    for fact, price in from_library(context, atom, outer_parts(goal)):
        yield from within(fact, price)
    pool = pool_for(context, goal, SETTLE)
    for fact in pool.relations if pool else ():
        yield from within(fact)
    for fact in norms.bounds_on(context, atom, side, goal):
        yield from within(fact, 0)
    if atom.op == "at" and context.locals:
        for facts in recurrences.unrolled(context, goal):
            yield from (bound for fact in facts for bound in within(fact))
    tangent = _TANGENTS.get((atom.op, side))
    if tangent and (below := context.cite(law(*tangent), x=atom.args[0])):
        yield from within(below)
    if atom.op == "sum" and side < 0:
        yield from (bound for fact in _one_term(context, atom, goal) for bound in within(fact))
    if atom.op == "sum":
        yield from (Bound(*found) for found in estimates.bounds(context, atom, side, goal))
        yield from _termwise(context, atom, side)


def _one_term(context: Context, atom: Node, goal: Node) -> Iterator[Fact]:
    """A sum is at least its term at a member that the goal speaks of, or at a witness."""
    domain, body = atom.args
    for k in members(context, domain) if domain.kind == nodes.NUMBER else ():
        is_witness = k in context.search.domains and k not in context.locals
        others = set(entries(goal)) - set(entries(atom))
        is_named = k.op == "at" and k not in domain.args and any(k in e.args for e in others)
        if is_witness or is_named or not others.isdisjoint(entries(body(k))):
            yield from filter(
                None, [context.cite("a term is at most the sum", SETTLE, H=domain, a=body, k=k)]
            )


def _termwise(context: Context, atom: Node, side: int) -> Iterator[Bound]:
    domain, body = atom.args
    inner, x = context.inside(domain)
    term, newest = body(x), len(context.search.domains)
    for piece in (
        piece for piece in reversed(outer_parts(term)) if x.label in piece.names and piece is not x
    ):
        if not (way := direction(inner, term, piece)):
            continue
        for bound in islice(_bounds(inner, piece, side * way, nodes.nonnegative(term)), 6):
            later = list(context.search.domains)[newest:]
            if (bound.value is not ZERO or len(term.factors) > 1) and all(
                y is x or y in context.locals or y not in parts(bound.value) for y in later
            ):
                new = nodes.abstract(x, swapped(term, {piece: bound.value}))
                prove = partial(_lifted, context, atom, new, side, bound)
                yield Bound(nodes.binder("sum", domain, new), prove, bound.cost)


def _lifted(context: Context, atom: Node, new: Node, side: int, bound: Bound) -> Fact | None:
    inner, x = context.inside(domain := atom.args[0])
    each = nodes.nonnegative((new(x) - atom.args[1](x)) * side)
    if not (used := bound.prove()) or not (fact := inner.having(used).prove(each, SETTLE)):
        return None
    if any(w.depth >= inner.depth and w.variable.names <= each.names for w in fact.witnesses):
        return None
    pieces = [(ONE * side, new), (ONE * -side, atom.args[1])]
    return summed(context.having(inner.leave(fact)), domain, pieces, 0)


def by_bound(context: Context, goal: Node, level: int) -> Fact | None:
    term, sign = literal(goal) or (ZERO, "")
    for atom in _large_terms(goal) if ">" in sign else ():
        way, seen = direction(context, term, atom), {atom}
        for side in (-way,) if way else (1, -1):
            for bound in islice(_bounds(context, atom, side, goal), 10):
                is_idle = not _has_binder(atom) and not _has_binder(bound.value) and not atom.args
                if (
                    not is_idle
                    and bound.value not in seen
                    and (fact := _through(context, goal, atom, bound, level))
                ):
                    return fact
                seen.add(bound.value)
    return None


def by_fact(context: Context, goal: Node, fact: Fact, level: int) -> Fact | None:
    """Through the bound that one fact puts on a term of the goal."""
    term, sign = literal(goal) or (ZERO, "")
    shared = [atom for atom in _large_terms(goal) if atom in parts(fact.claim)]
    for atom in shared[:3] if ">" in sign else ():
        for value in bounds_in(context, atom, -direction(context, term, atom), fact):
            if proof := _through(context, goal, atom, Bound(value, lambda: fact), level):
                return proof
    return None


def _through(context: Context, goal: Node, atom: Node, bound: Bound, level: int) -> Fact | None:
    term, sign = literal(goal) or (ZERO, "")
    new = swapped(term, {atom: bound.value})
    context.search.spend(1)
    is_undefined = bound.value is ZERO and any(
        a.op in ("log", "inv") and atom in parts(a) for a in outer_parts(term)
    )
    if is_undefined or is_refuted(context, nodes.nonnegative(new)):
        return None
    if not (fact := bound.prove()):
        return None
    # The bound's own conditions, such as that its logarithms are defined, may be needed too.
    beside = [
        Fact("logic", [c, c], [fact], c) for c in fact.claim.conjuncts if atom not in parts(c)
    ]
    free = context.mode.get("free", 0) + (not bound.cost)
    inner = context.having(*beside, free=free) if not bound.cost else context.having(*beside)
    for wanted in dict.fromkeys((sign, ">=" if _is_strict(fact, atom) else sign)):
        context.search.progress += 1
        try:
            rest = inner.prove(signed(new, wanted), max(level - (bound.cost or free > 3), SETTLE))
        finally:
            context.search.progress -= 1
        if rest and (proof := context.having(fact, rest).prove(goal, SETTLE)):
            return proof
    return None


def _is_strict(fact: Fact, atom: Node) -> bool:
    return any(claim.op == "not" and atom in parts(claim) for claim in fact.claim.conjuncts)


def with_lemmas(context: Context, goal: Node, level: int) -> Fact | None:
    """Add what the library says of the goal's terms: all of it, and then one lemma at a time."""
    atoms = _large_terms(goal)
    facts = [fact for atom in atoms for fact, _ in from_library(context, atom, outer_parts(goal))]
    facts = [fact for fact in dict.fromkeys(facts) if context.having(fact) is not context]
    for chosen in [facts] * (len(facts) > 1) + [[fact] for fact in facts[:6]]:
        if proof := context.having(*chosen).prove(goal, SETTLE if level < 4 else 2):
            return proof
    return None

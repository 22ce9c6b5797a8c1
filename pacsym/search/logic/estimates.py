"""What the tactics on probabilities share: events, and bounds that are proved only if they help.

Here a random term or an event is a node in which `OUTCOME` stands for the outcome.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import NUMBER, ONE, OUTCOMES, ZERO, Node
from pacsym.search.logic.arithmetic import by_arithmetic, from_facts
from pacsym.search.logic.bounds import extreme, sign_of
from pacsym.search.logic.context import GLANCE, SETTLE, Context, remembered
from pacsym.search.logic.facts import TRIVIAL, Fact, part
from pacsym.search.logic.pool import pool_for
from pacsym.search.logic.shapes import (
    BINDERS,
    UNIT,
    condition_of,
    is_constant,
    literal,
    outer_parts,
    parts,
    quotient,
    size,
    swapped,
    without,
)

OUTCOME = nodes.symbol("outcome'")


class Estimate(NamedTuple):
    """A bound from above. Estimates of one `kind` go together, as those of two tails do."""

    value: Node
    kind: str
    prove: Callable[[], Fact | None]


class Reading(NamedTuple):
    """A term as `rest - weight*Pr[event]`. The pieces add up to the event's indicator."""

    event: Node
    weight: Node
    rest: Node
    pieces: list[list[Node]]


def is_random(node: Node) -> bool:
    return OUTCOME.label in node.names


def is_mean(node: Node) -> bool:
    return node.op == "sum" and node.args[0] is OUTCOMES


def has_mean(node: Node) -> bool:
    return any(map(is_mean, parts(node)))


def variable(term: Node, *indices: Node) -> Node:
    """A random term or an event as a lemma takes it: a function of its indices and the outcome."""
    term = nodes.abstract(OUTCOME, term)
    for index in reversed(indices):
        term = nodes.abstract(index, term)
    return term


def mean(term: Node) -> Node:
    return nodes.binder("sum", OUTCOMES, variable(term))


def chance(event: Node) -> Node:
    return mean(nodes.indicator(event))


def total(domain: Node, index: Node, term: Node) -> Node:
    return nodes.binder("sum", domain, nodes.abstract(index, term))


def random_part(term: Node) -> Node:
    return nodes.collect(pair for pair in term.terms if is_random(pair[0]))


def put(node: Node, argument: Node, value: Node) -> Node:
    """Put a value for a random term, wherever a multiple of it is all that is random in a part."""
    if not is_random(node) or not node.args:
        return node
    if node.kind == NUMBER and not node.loose:
        scale = quotient(random_part(node), argument)
        if scale and not is_random(scale):
            return node + scale * (value - argument)
    return nodes.make(node.op, node.label, [put(arg, argument, value) for arg in node.args])


def function_of(term: Node, argument: Node) -> Node | None:
    """The term as a function of the argument, if it is random only through that."""
    found = nodes.lam(lambda value: put(term, argument, value))
    return None if is_random(found) else found


def ratio(top: Node, bottom: Node) -> Node:
    """A quotient in which common factors cancel, so that it has a value where they are 0."""
    return quotient(top, bottom) or top * nodes.inverse(bottom)


def deduced(context: Context, goal: Node, *facts: Fact | None) -> Fact | None:
    """The goal from these facts, by the least means."""
    if not all(facts):
        return None
    known = list(filter(None, facts))
    rows = [part(fact, c) for fact in known for c in fact.claim.conjuncts if literal(c)]
    found = from_facts(context, goal, *known) or by_arithmetic(context, goal, rows, multiply=True)
    return found or context.having(*known).prove(goal, SETTLE)


def at_most(context: Context, event: Node, value: Node, *facts: Fact | None) -> Fact | None:
    return deduced(context, nodes.nonnegative(value - chance(event)), *facts)


def contained(context: Context, event: Node, larger: Node, level: int = SETTLE) -> Fact | None:
    if event is larger:
        return TRIVIAL
    return context.cite("a larger event", level, A=variable(event), B=variable(larger))


def widened(context: Context, event: Node, larger: Node, estimate: Estimate) -> Estimate:
    """An estimate for a larger event serves for this one."""

    def prove() -> Fact | None:
        inside = contained(context, event, larger, 2)
        return inside and at_most(context, event, estimate.value, inside, estimate.prove())

    return estimate._replace(prove=prove)


def ends(context: Context, term: Node) -> tuple[Node | None, Node | None]:
    """Bounds that a random term seems to keep at every outcome."""
    inner, outcome = context.inside(OUTCOMES)
    value = variable(term)(outcome)
    return extreme(inner, value, -1, outcome.names), extreme(inner, value, 1, outcome.names)


def is_chance(atom: Node) -> bool:
    return is_mean(atom) and all(p.op == "ind" for p in outer_parts(atom.args[1].args[0]))


def has_chance(claim: Node) -> bool:
    return any(map(is_chance, outer_parts(claim)))


def readings(context: Context, term: Node) -> Iterator[Reading]:
    """The events that `term >= 0` calls unlikely: all its probabilities as one, then each."""
    slopes: dict[Node, Node] = {}
    for monomial, weight in term.terms:
        if found := [factor for factor in monomial.factors if is_chance(factor)]:
            atom = max(found, key=size)
            slopes[atom] = slopes.get(atom, ZERO) + without(monomial, atom) * weight
    atoms = sorted(slopes, key=size, reverse=True)
    for group in [atoms] * (len(atoms) > 1) + [[atom] for atom in atoms]:
        unit = slopes[group[-1]]
        shares = [ratio(slopes[atom], unit) for atom in group]
        if any(share.value is None for share in shares) or not (way := sign_of(context, unit)):
            continue
        pieces = [[share * -way, atom.args[1]] for share, atom in zip(shares, group, strict=True)]
        body = sum((share * f(OUTCOME) for share, f in pieces), ZERO)
        at_none = swapped(body, dict.fromkeys(outer_parts(body), ZERO))
        for offset in (-at_none, ONE - at_none):
            if event := condition_of(body + offset):
                rest = term - sum((slopes[atom] * atom for atom in group), ZERO)
                yield Reading(
                    event, unit * way, rest + unit * way * offset, [*pieces, [offset, UNIT]]
                )
                break


def as_read(context: Context, reading: Reading) -> Fact | None:
    return context.by("additive", OUTCOMES, reading.pieces)


def _is_opaque(monomial: Node) -> bool:
    return any(p.op in BINDERS and not is_constant(p.args[1]) for p in parts(monomial))


@remembered
def relaxed(context: Context, term: Node, side: int) -> Node:
    """A guess at a bound on the term, in which sums and means give way to what is given of them."""
    term = context.simplify(term)[0]
    varying = nodes.collect(pair for pair in term.terms if _is_opaque(pair[0]))
    if varying is ZERO:
        return term
    if (bound := _given_bound(context, varying, side)) is not None:
        return term - varying + bound
    for monomial, weight in varying.terms:
        found = [f for f in monomial.factors if f.op == "sum" and f.args[0].kind == NUMBER]
        if domain := next((f.args[0] for f in found if _is_opaque(f)), None):
            inner, index = context.inside(domain)
            body, replaced = ZERO, ZERO
            for other, share in varying.terms:
                if atom := next((f for f in other.factors if f.args[:1] == (domain,)), None):
                    body += without(other, atom) * share * atom.args[1](index)
                    replaced += other * share
            new = total(domain, index, relaxed(inner, body, side) or body)
            return context.simplify(term - replaced + new)[0]
        if monomial * weight is not varying:
            term += (
                relaxed(context, monomial * weight, side) or monomial * weight
            ) - monomial * weight
    return term


def _given_bound(context: Context, varying: Node, side: int) -> Node | None:
    for level in (SETTLE, GLANCE):
        pool = pool_for(context, nodes.nonnegative(varying), level)
        for fact in pool.relations if pool else ():
            given, sign = literal(fact.claim) or (ZERO, "!=")
            own = nodes.collect(pair for pair in given.terms if _is_opaque(pair[0]))
            if sign == "!=" or own is ZERO or not _is_given(fact):
                continue
            with suppress(ZeroDivisionError):
                share = quotient(varying, own)
                is_fit = share and not _is_opaque(share)
                if share and is_fit and (sign == "==" or sign_of(context, share) == -side):
                    return (own - given) * share
    return None


def _is_given(fact: Fact) -> bool:
    """Whether it rests on more than the sign that any such sum has."""
    said = (c for c in fact.assumptions if not any(p.op == "integrable" for p in parts(c)))
    is_plain = fact.rule in ("positive", "instance") or all(
        used.rule in ("positive", "instance") for used in fact.used or [TRIVIAL]
    )
    return not is_plain and any(map(_is_opaque, said))

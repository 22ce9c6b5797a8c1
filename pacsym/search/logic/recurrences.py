"""Givens that relate an entry to the one before: unrolled to a sum, a product or an exponential."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import curried
from pacsym.kernel.logic.nodes import NUMBER, ONE, ZERO, Node
from pacsym.search.logic.arithmetic import from_facts
from pacsym.search.logic.bounds import extreme, sign_of
from pacsym.search.logic.context import SETTLE, Context, remembered
from pacsym.search.logic.facts import Fact
from pacsym.search.logic.induction import by_steps, recurs
from pacsym.search.logic.lifting import domains_of
from pacsym.search.logic.pool import simplified
from pacsym.search.logic.shapes import (
    combined,
    entries,
    factored,
    linear_in,
    literal,
    outer_parts,
    positive,
    quotient,
    signed,
    sums_over,
)

_MOST_STRETCHES = 3


class Recurrence(NamedTuple):
    """potential(t + 1) <= ratio(t)*potential(t) + gain(t) on the domain. One of the two is idle."""

    domain: Node
    potential: Node
    ratio: Node | None
    gain: Node | None


def _moved(term: Node, t: Node, by: int) -> Node:
    return nodes.abstract(t, term)(t + by)


def _by_age(term: Node, t: Node) -> tuple[Node, Node]:
    """The monomials with an atom that is another one step later, and those with that other."""
    atoms = {f for m, _ in term.terms for f in m.factors if t.label in f.names and any(entries(f))}
    old = {atom for atom in atoms if _moved(atom, t, 1) in atoms}
    new = {_moved(atom, t, 1) for atom in old} - old
    later = nodes.collect(pair for pair in term.terms if new.intersection(pair[0].factors))
    return later, nodes.collect(p for p in (term - later).terms if old.intersection(p[0].factors))


@remembered
def _recurrences(context: Context, claim: Node) -> tuple[Recurrence, ...]:
    domain, body = claim.args
    if domain.op not in ("range", "integers") or not literal(body.args[0]):
        return ()
    inner, t = context.inside(domain)
    term, sign = literal(body(t)) or (ZERO, "!=")
    terms = {"!=": [], "==": [term, -term]}.get(sign, [term])
    for size in (atom for atom in outer_parts(term) if atom.op == "abs" and sign != "!="):
        # A bound on the size of a step bounds it both ways.
        if _by_age(x := size.args[0], t)[0] is not ZERO and (line := linear_in(term, size)):
            terms = [line[1] + line[0] * x, line[1] - line[0] * x]
    return tuple(found for side in terms for found in _readings(inner, side, t))


def _readings(context: Context, term: Node, t: Node) -> Iterator[Recurrence]:
    later, earlier = _by_age(term, t)
    if later is ZERO:
        return
    domain, rest = context.search.domains[t], term - later - earlier
    potential = -_moved(later, t, -1)
    ratio = quotient(earlier, potential)
    if ratio is not ONE and (ratio is None or rest is not ZERO):
        gain = nodes.abstract(t, earlier + rest - potential)
        yield Recurrence(domain, nodes.abstract(t, potential), None, gain)
    if ratio is None:
        scale, unit = _coefficient(context, -later, earlier, t)
        potential, rest = _moved(unit, t, -1), rest * nodes.inverse(scale)
        ratio = (top := quotient(earlier, potential)) and top * nodes.inverse(scale)
    if ratio is ONE:
        yield Recurrence(domain, nodes.abstract(t, potential), None, nodes.abstract(t, rest))
    elif ratio is not None:
        # The distance from the fixed point is what shrinks.
        fixed = quotient(rest, ONE - ratio) or rest * nodes.inverse(ONE - ratio)
        if t.label not in fixed.names:
            distance = nodes.abstract(t, potential - fixed)
            yield Recurrence(domain, distance, nodes.abstract(t, ratio), None)


def _coefficient(context: Context, later: Node, earlier: Node, t: Node) -> tuple[Node, Node]:
    """`later` as a factor that is not negative, and the part whose predecessor is in `earlier`."""
    old = {_moved(entry, t, 1) for entry in entries(earlier) if not entry.loose}
    scale, unit = ONE, later
    for factor, count in factored(later)[1]:
        is_outer = old.isdisjoint(entries(factor)) and not any(e.loose for e in entries(factor))
        if is_outer and (way := sign_of(context, factor)):
            for _ in range(count):
                scale, unit = scale * factor * way, quotient(unit, factor * way) or unit
    return scale, unit


def _stretches(context: Context, recurrence: Recurrence, goal: Node) -> list[tuple[Node, Node]]:
    """From where to where it is worth unrolling: between the entries that are spoken of."""
    t = context.inside(recurrence.domain)[1]
    ground = [goal, *(claim for claim in context.known if literal(claim))]
    places: dict[Node, None] = {}
    for own in entries(recurrence.potential(t)):
        for place, index in enumerate(own.args):
            if not index.loose and (line := linear_in(index, t)) and line[0] is ONE:
                met = (e for claim in ground for e in entries(claim) if e.label == own.label)
                places |= {e.args[place] - line[1]: None for e in met if not e.args[place].loose}
    low, high = recurrence.domain.args
    ends = [end + step for end, step in ((low, 0), (high, 1)) if end.kind == NUMBER]
    points = list(dict.fromkeys([*list(places)[:3], *ends])) if places else []
    pairs = sorted(permutations(points, 2), key=lambda pair: sum(p not in places for p in pair))
    return [
        (m, n)
        for m, n in pairs
        if (n - m).value not in (1, -1)
        and context.prove(nodes.nonnegative(n - m))
        and (low.kind != NUMBER or context.prove(nodes.nonnegative(m - low)))
        and (high.kind != NUMBER or context.prove(nodes.nonnegative(high + 1 - n)))
    ][:_MOST_STRETCHES]


@remembered
def unrolled(context: Context, goal: Node) -> tuple[tuple[Fact, ...], ...]:
    """What the recurrences say of the entries at hand: with products, then with exponentials."""
    sums, products, exponentials = [], [], []
    universals = [fact.claim for fact in context.facts if fact.claim.op == "all"]
    for claim in universals if "unfold" not in context.mode else ():
        owner = [outer for outer in context.lineage() if claim in outer.known][-1]
        for recurrence in _recurrences(owner, claim):
            _, x, r, c = recurrence
            for m, n in _stretches(context, recurrence, goal):
                if c:
                    sums.append(context.cite("telescoping sum", SETTLE, x=x, c=c, m=m, n=n))
                elif r:
                    values = {"x": x, "r": r, "m": m, "n": n}
                    products.append(context.cite("unrolling a recurrence", SETTLE, **values))
                    exponentials.append(
                        context.cite("exponential bound on a recurrence", SETTLE, **values)
                    )
    groups = (
        tuple(simplified(context, fact) for fact in [*sums, *group] if fact)
        for group in (products, exponentials)
    )
    return tuple({tuple(f.claim for f in group): group for group in groups if group}.values())


def by_unrolling(context: Context, goal: Node, level: int) -> Fact | None:
    for facts in unrolled(context, goal):
        inner = context.having(*facts)
        if inner is not context and (fact := inner.prove(goal, level - 1)):
            return fact
    return None


def by_parts(context: Context, goal: Node, level: int) -> Fact | None:
    """Differences of a bounded potential, with weights that grow."""
    term, sign = literal(goal) or (ZERO, "")
    for domain in domains_of(term) if ">" in sign else ():
        if domain.op != "range":
            continue
        inner, t = context.inside(domain)
        later, earlier = _by_age(combined(sums_over(term, domain)[0])(t), t)
        weight, unit = _coefficient(inner, later, earlier, t)
        potential = _moved(unit, t, -1)
        if t.label in weight.names and (top := extreme(inner, potential, 1, t.names)):
            values = {"c": nodes.abstract(t, weight), "x": nodes.abstract(t, potential), "B": top}
            m, n = domain.args
            fact = context.cite("summation by parts", SETTLE, m=m, n=n, **values)
            if fact and (known := context.having(fact)) is not context:
                return known.prove(goal, level - 1)
    return None


def by_potential(context: Context, goal: Node, level: int) -> Fact | None:
    """What stands beside a sum and speaks of its first index pays for the terms, one at a time."""
    term, sign = literal(goal) or (ZERO, "")
    domains = [domain for domain in domains_of(term) if domain.op == "range"]
    if ">" not in sign or not domains or "unfold" in context.mode:
        return None
    inner, t = context.inside(domain := domains[0])
    (m, n), (pieces, rest) = domain.args, sums_over(term, domain)
    for lag in (0, -1):
        starts = {e.label for e in entries(rest) if e.args[0] is m + lag}
        if not recurs(context, starts):
            continue
        held = nodes.collect(
            p
            for p in rest.terms
            if all(e.args[0] is m + lag for e in entries(p[0]) if e.label in starts)
        )
        line = linear_in(held, n) if n.op == "at" else None
        share, held = line or (ZERO, held)
        x = nodes.abstract(t, _indexed(held, starts, t + lag))
        c = nodes.abstract(t, combined(pieces)(t) + share)
        each = nodes.nonnegative(x(t) + c(t) - x(t + 1))
        if not (step := inner.having(unfold=t).prove(each, level - 1)):
            continue
        known = context.having(inner.leave(step, each))
        fact = known.cite("telescoping sum", x=x, c=c, m=m, n=n + 1)
        left = signed(term - x(m) - nodes.binder("sum", domain, c) + x(n + 1), sign)
        if fact and (last := context.prove(left, level - 1)):
            return from_facts(context, goal, fact, last)
    return None


def _indexed(node: Node, names: set[str], index: Node) -> Node:
    """The same term, with this as the first index of each of the families."""
    counts = {entry.label: len(entry.args) for entry in entries(node) if entry.label in names}

    def family(name: str) -> Node:
        return curried(counts[name], lambda _, *others: nodes.symbol(name, index, *others))

    return nodes.replace(node, {name: family(name) for name in counts})


def with_signs(context: Context, goal: Node, level: int) -> Fact | None:
    """A sign that passes from each entry to the next, which the goal's own induction may need."""
    if "unfold" in context.mode:
        return None
    facts = []
    for claim in [fact.claim for fact in context.facts if fact.claim.op == "all"]:
        owner = [outer for outer in context.lineage() if claim in outer.known][-1]
        for domain, potential, *_ in _recurrences(owner, claim)[:1]:
            low, high = domain.args
            t = context.inside(domain)[1]
            for entry in [e for e in entries(potential(t)) if not e.loose and t.names <= e.names][
                :1
            ]:
                if low.kind == NUMBER and entry.label in goal.names:
                    whole = nodes.between("range", low, high + 1 if high.kind == NUMBER else high)
                    facts.append(_inherited_sign(owner, whole, nodes.abstract(t, entry)))
    inner = context.having(*filter(None, facts))
    return inner.prove(goal, level - 1) if inner is not context else None


@remembered
def _inherited_sign(context: Context, domain: Node, entry: Node) -> Fact | None:
    for test in (positive, nodes.nonnegative):
        claim = nodes.lam(lambda t: test(entry(t)))  # noqa: B023
        if context.prove(nodes.binder("all", domain, claim)):
            return None
        if context.prove(claim(domain.args[0]), SETTLE) and (
            fact := by_steps(context, domain, claim, SETTLE)
        ):
            return fact
    return None

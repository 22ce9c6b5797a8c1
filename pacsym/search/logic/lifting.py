"""A relation between sums, series, means or integrals, from one between their terms."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import DOMAIN, END, NUMBER, ONE, OUTCOMES, ZERO, Node
from pacsym.search.logic.arithmetic import antisymmetry, from_facts
from pacsym.search.logic.context import SETTLE, Context
from pacsym.search.logic.equations import rules_of
from pacsym.search.logic.facts import TRIVIAL, Fact
from pacsym.search.logic.pool import simplified
from pacsym.search.logic.shapes import (
    UNIT,
    combined,
    is_constant,
    linear_in,
    literal,
    outer_parts,
    positive,
    quotient,
    signed,
    size,
    sums_over,
    swapped,
    unknowns,
)
from pacsym.search.logic.steps import equation, solved, specialised

Pieces = list[tuple[Node, Node]]


def domains_of(term: Node) -> list[Node]:
    """The domains of the sums that are factors of its monomials, that of the largest first."""
    sums = [f for monomial, _ in term.terms for f in monomial.factors if f.op == "sum"]
    ordered = sorted(sums, key=size, reverse=True)
    return list(dict.fromkeys(f.args[0] for f in ordered if not is_constant(f.args[1])))


def total(domain: Node, pieces: Pieces) -> Node:
    return sum((scale * nodes.binder("sum", domain, body) for scale, body in pieces), ZERO)


def summed(
    context: Context, domain: Node, pieces: Pieces, level: int, strict: bool = False
) -> Fact | None:
    """The total of the pieces is not negative, or is positive, since that is so term by term."""
    body, goal = combined(pieces), signed(total(domain, pieces), ">" if strict else ">=")
    if strict and domain is not OUTCOMES:
        fact = (
            context.cite("sum of positive terms", level, H=domain, a=body)
            if domain.kind == NUMBER
            else None
        )
    elif strict:
        fact = context.cite("mean of a positive variable", level, X=body)
    else:
        fact = context.by("positive", domain, body, level=level)
    split = fact and (context.by("additive", domain, pieces) if domain.kind == DOMAIN else TRIVIAL)
    return fact and split and from_facts(context, goal, fact, split)


def lift(context: Context, goal: Node, level: int) -> Fact | None:
    term, sign = literal(goal) or (ZERO, "")
    if sign == "==" and domains_of(term):
        halves = (lift(context, nodes.nonnegative(t), level) for t in (term, -term))
        return (
            (first := next(halves))
            and (second := next(halves))
            and antisymmetry(goal, first, second)
        )
    for domain in domains_of(term)[:2] if ">" in sign else ():
        pieces, rest = sums_over(term, domain)
        for spread in _spreads(context, domain, rest):
            left = rest - total(domain, spread)
            for is_strict in (False, True) if sign == ">" else (False,):
                remainder = signed(left, ">=" if is_strict else sign)
                # The cheaper half goes first.
                if (
                    (domains_of(left) or (context.prove(remainder, min(level, SETTLE))))
                    and (fact := summed(context, domain, pieces + spread, level, is_strict))
                    and (other := context.prove(remainder, level))
                ):
                    return from_facts(context, goal, fact, other)
    return None


def _spreads(context: Context, domain: Node, rest: Node) -> Iterator[Pieces]:
    """Ways to share what stands outside the sums among their terms."""
    if domain is OUTCOMES or rest is ZERO:
        yield [(rest, UNIT)] * (rest is not ZERO)
        known = [rule for rule in rules_of(context) if rule.atom.op == "sum"]
        bodies = [rule.atom.args[1] for rule in known if rule.atom.args[0] is domain]
        # Two distributions have the same total, so their difference may be added.
        for first, second in permutations(bodies[:3] if domain is not OUTCOMES else (), 2):
            yield [(ONE, first), (-ONE, second)]
        return
    if not any(end.kind == END for end in domain.args):
        mass = context.simplify(nodes.binder("sum", domain, UNIT))[0]
        for atom in (atom for atom, _ in mass.terms if atom is not ONE):
            share, own = linear_in(rest, atom), linear_in(mass, atom)
            if share and own and own[0].value and share[0] is not ZERO:
                yield [(share[0] * (1 / own[0].value), UNIT)]
                break
        if context.prove(positive(mass)):
            yield [(rest * nodes.inverse(mass), UNIT)]
    yield []
    shares: Pieces = []
    for fact, atom, *_ in rules_of(context):
        if (
            atom.op == "sum"
            and atom.args[0] is domain
            and (value := solved(atom, fact))
            and context.prove(~nodes.zero(value[0]))
        ):
            shares.append((rest * nodes.inverse(value[0]), atom.args[1]))
            yield shares[-1:]
    for pair in combinations(shares[:3], 2):
        yield [(scale * nodes.inverse(ONE + 1), body) for scale, body in pair]


def on_one_domain(context: Context, goal: Node, level: int) -> Fact | None:
    """Write a sum over part of a domain as one over all of it, with an indicator."""
    term, sign = literal(goal) or (ZERO, "")
    domains = domains_of(term)[:3] if ">" in sign else []
    for whole in domains:
        facts, values = [], {}
        for atom in (a for a in unknowns(term) if a.op == "sum" and a.args[0] is not whole):
            if found := solved(atom, context.by("restrict", atom.args[0], whole, atom.args[1])):
                values[atom] = found[0]
                facts.append(found[1])
        new = signed(swapped(term, values), sign)
        if facts and (fact := context.prove(new, max(level - 1, SETTLE))):
            return context.having(fact, *facts).prove(goal, SETTLE)
    return None


def summed_givens(context: Context, goal: Node, level: int) -> list[Fact]:
    """Each fact about all members, added up: as it is, and times a summand of the goal."""
    bodies: dict[Node, list[Node]] = {}
    for atom in (atom for atom in outer_parts(goal) if atom.op == "sum"):
        bodies.setdefault(atom.args[0], []).append(atom.args[1])
    universals = [fact for fact in context.facts if fact.claim.op == "all"]
    for domain in (
        fact.claim.args[0] for fact in universals if literal(fact.claim.args[1].args[0])
    ):
        if domain.kind == NUMBER or domain is OUTCOMES:
            bodies.setdefault(domain, [])
    # An equation that is a rewriting rule would make its own sum say nothing.
    plain, found = context.having(plain=True), dict[Node, Fact]()
    for domain, summands in bodies.items():
        inner, x = context.inside(domain)
        facts = [
            fact
            for universal in universals
            if _is_like(universal.claim.args[0], domain)
            and (fact := specialised(inner, universal, x))
        ]
        weights = [body(x) for body in summands[:2] if not is_constant(body)]
        for fact in _pointwise(inner, facts, weights, level > 2 or domain is OUTCOMES):
            term, sign = literal(fact.claim) or (ZERO, "")
            known, body = context.having(inner.leave(fact)), nodes.abstract(x, term)
            if sign == "==":
                whole = nodes.binder("sum", domain, body)
                added = _is_zero(known, domain, body) if whole is not ZERO else None
            else:
                added = known.by("positive", domain, body)
            if added and (added := simplified(plain, added)).claim is not nodes.TRUE:
                found[added.claim] = added
    return list(found.values())


def _is_like(first: Node, second: Node) -> bool:
    return (
        first is second
        or first.op == second.op == "range"
        or (first.op in ("integers", "interval") and second is not OUTCOMES)
    )


def _is_zero(context: Context, domain: Node, body: Node) -> Fact | None:
    halves = [context.by("positive", domain, f) for f in (body, nodes.lam(lambda x: -body(x)))]
    goal = nodes.zero(nodes.binder("sum", domain, body))
    return (
        halves[0] and halves[1] and goal.op == "eq" and antisymmetry(goal, halves[0], halves[1])
    ) or None


def _pointwise(
    context: Context, facts: list[Fact], weights: list[Node], pairs: bool
) -> Iterator[Fact]:
    assert context.variable
    facts = [
        f
        for f in facts
        if literal(f.claim)
        and f.claim.args[0].op != "eq"
        and context.variable.names <= f.claim.names
    ][:6]
    yield from facts
    bounds = [(fact, (literal(fact.claim) or (ZERO,))[0]) for fact in facts]
    products = [
        (fact, term * weight)
        for fact, term in bounds
        for weight in weights
        if fact.claim.op == "eq" or weight.op == "ind"
    ]
    ordered = [pair for pair in bounds if pair[0].claim.op != "eq"][:3] if pairs else []
    products += [(fact, p * q) for k, (fact, p) in enumerate(ordered) for _, q in ordered[:k]]
    for fact, term in products:
        if fact.claim.op == "eq" and (scale := quotient(term, fact.claim.args[0])):
            yield equation(term, ZERO, (scale, fact.claim.args[0], fact))[1]
        elif found := context.having(*facts).prove(nodes.nonnegative(term)):
            yield found

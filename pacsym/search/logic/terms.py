"""What the single terms of finite sums show: that there is one, and how the sums compare."""

from __future__ import annotations

from functools import partial
from itertools import permutations

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import COORDINATES
from pacsym.kernel.logic.nodes import NUMBER, ZERO, Node
from pacsym.search.logic.arithmetic import from_facts
from pacsym.search.logic.context import SETTLE, Context
from pacsym.search.logic.equations import rules_of
from pacsym.search.logic.facts import Fact
from pacsym.search.logic.lifting import lift
from pacsym.search.logic.pool import pool_for
from pacsym.search.logic.shapes import entries, is_constant, literal, outer_parts, signed, unknowns
from pacsym.search.logic.signs import below
from pacsym.search.logic.steps import by_cases, specialised

_MOST_SUMS = 4


def _is_finite_sum(atom: Node) -> bool:
    return atom.op == "sum" and atom.args[0].kind == NUMBER and atom.args[0] is not COORDINATES


def with_members(context: Context) -> Context:
    """A sum that is given to be 1, say, is not empty."""
    facts = []
    for claim in context.known:
        term, sign = literal(claim) or (ZERO, "!=")
        if sign != "!=" and len(atoms := outer_parts(term)) == 1 and _is_finite_sum(atoms[0]):
            domain, body = atoms[0].args
            facts.append(context.cite("a sum with a value has a term", H=domain, a=body))
    return context.having(*filter(None, facts))


def by_emptiness(context: Context, goal: Node, level: int) -> Fact | None:
    """What is known of parameters throughout a range holds only if the range has a member."""
    for fact in (fact for fact in context.facts if fact.claim.op == "all"):
        domain, body = fact.claim.args
        is_near = not set(unknowns(body.args[0])).isdisjoint(unknowns(goal))
        if domain.op == "range" and is_constant(body) and is_near:
            has_member = nodes.nonnegative(domain.args[1] - domain.args[0])
            if not (context.prove(has_member) or context.prove(~has_member)):
                in_case = partial(_empty_or_not, goal=goal, fact=fact, level=level)
                return by_cases(context, goal, (has_member, ~has_member), in_case)
    return None


def _empty_or_not(context: Context, goal: Node, fact: Fact, level: int) -> Fact | None:
    low, high = fact.claim.args[0].args
    known = specialised(context, fact, low) or context.prove(nodes.zero(high - low + 1))
    return context.having(*filter(None, [known])).prove(goal, level)


def with_own_terms(context: Context, goal: Node, level: int) -> Fact | None:
    """A sum of terms that are not negative is at least the one at an index that is spoken of."""
    if not (pool := pool_for(context, goal, SETTLE)):
        return None
    ground = [entry for atom in pool.atoms for entry in entries(atom) if not entry.loose]
    context, facts = pool.context, []
    for domain, body in [atom.args for atom in pool.atoms if _is_finite_sum(atom)][:_MOST_SUMS]:
        indices = (arg for entry in ground if entry.label in body.names for arg in entry.args)
        for k in list(dict.fromkeys(indices))[:3]:
            if context.prove(nodes.member(k, domain)):
                facts.append(context.cite("a term is at most the sum", H=domain, a=body, k=k))
    inner = context.having(*filter(None, facts))
    return inner.prove(goal, level - 1) if inner is not context else None


def with_compared_sums(context: Context, goal: Node, level: int) -> Fact | None:
    """Where the goal is not linear in its sums: which of them lie below which, term by term."""
    term = (literal(goal) or (ZERO,))[0]
    own = [
        atom for atom in unknowns(term) if _is_finite_sum(atom) and not is_constant(atom.args[1])
    ]
    is_linear = all(
        sum(a in own for f in m.factors for a in unknowns(f)) < 2 for m, _ in term.terms
    )
    if is_linear and all(a in own or set(unknowns(a)).isdisjoint(own) for a in outer_parts(term)):
        return None
    given = [rule.atom for rule in rules_of(context) if _is_finite_sum(rule.atom)]
    facts = [
        below(context, smaller.args[0], smaller.args[1], larger.args[1], SETTLE)
        for smaller, larger in permutations([*own, *given][:_MOST_SUMS], 2)
        if smaller.args[0] is larger.args[0] and not {smaller, larger}.isdisjoint(own)
    ]
    inner = context.having(*filter(None, facts))
    return inner.prove(goal, level - 1) if inner is not context else None


def against_a_given_sum(context: Context, goal: Node, level: int) -> Fact | None:
    """A count against one that a fact bounds: their difference has a sign term by term."""
    term, sign = literal(goal) or (ZERO, "")
    own = [(atom, c) for atom, c in term.terms if _is_count(atom)] if ">" in sign else []
    pool = pool_for(context, goal, SETTLE) if len(own) == 1 else None
    for fact in [fact for fact in pool.relations if fact.assumptions] if pool else ():
        given, relation = literal(fact.claim) or (ZERO, "")
        counts = [(atom, c) for atom, c in given.terms if _is_count(atom)]
        if ">" in relation and len(counts) == 1 and len(given.weights) > 1:
            (atom, weight), (other, share) = own[0], counts[0]
            gap = signed(term - given * abs(weight / share), sign)
            is_comparable = other is not atom and other.args[0] is atom.args[0]
            if is_comparable and (found := lift(context, gap, SETTLE)):
                return from_facts(context, goal, found, fact)
    return None


def _is_count(atom: Node) -> bool:
    return _is_finite_sum(atom) and atom.args[1].args[0].op == "ind"


def with_given_weights(context: Context, goal: Node, level: int) -> Fact | None:
    """Cauchy-Schwarz for the square of a sum, with weights whose total is given."""
    term = (literal(goal) or (ZERO,))[0]
    squared = [
        f for m, _ in term.terms for f in dict.fromkeys(m.factors) if m.factors.count(f) == 2
    ]
    facts = [
        context.cite("Cauchy-Schwarz for fractions", H=s.args[0], a=s.args[1], b=rule.atom.args[1])
        for s in filter(_is_finite_sum, squared)
        for rule in rules_of(context)
        if rule.atom.op == "sum" and rule.atom.args[0] is s.args[0]
    ]
    inner = context.having(*filter(None, facts))
    return inner.prove(goal, level - 1) if inner is not context else None

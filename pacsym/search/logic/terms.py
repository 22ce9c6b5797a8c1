"""What the single terms of finite sums show: that there is one, and how the sums compare."""

from __future__ import annotations

from itertools import permutations

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import COORDINATES
from pacsym.kernel.logic.nodes import NUMBER, ZERO, Node
from pacsym.search.logic.context import SETTLE, Context
from pacsym.search.logic.equations import rules_of
from pacsym.search.logic.facts import Fact
from pacsym.search.logic.pool import pool_for
from pacsym.search.logic.shapes import entries, is_constant, literal, outer_parts, unknowns
from pacsym.search.logic.signs import below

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

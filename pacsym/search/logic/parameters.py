"""The signs that the givens leave unsaid, and that later steps need at a glance."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import FALSE, ONE, OUTCOMES, ZERO, Node
from pacsym.search.logic.context import GLANCE, SETTLE, Context, OutOfSteps
from pacsym.search.logic.estimates import has_mean
from pacsym.search.logic.facts import by_logic
from pacsym.search.logic.instances import pattern_of
from pacsym.search.logic.shapes import literal, positive, unknowns


def with_signs(context: Context) -> Context:
    with suppress(OutOfSteps):
        for claim, level in dict.fromkeys(c for g in context.known for c in _hinted(context, g)):
            if fact := context.prove(claim, level):
                context = context.having(fact)
    return context


def _hinted(context: Context, given: Node) -> Iterator[tuple[Node, int]]:
    term, sign = literal(given) or (ZERO, "!=")
    is_linear = all(monomial.op == "at" or monomial is ONE for monomial, _ in term.terms)
    for name, weight in term.terms if sign != "!=" and not is_linear else ():
        if name.op != "at" or name.args:
            continue
        if sign == "==" and has_mean(term):
            # The name of a mean takes its place everywhere, so it must inherit its range.
            yield from ((nodes.nonnegative(t), GLANCE) for t in (name, ONE - name))
        elif weight > 0 and nodes.integer(name) in context.known and not has_mean(term):
            # A size that is only given to be large enough, as by m >= log(1/delta)/eps.
            yield positive(name), SETTLE


def with_bounds(context: Context, goal: Node) -> Context:
    """A parameter that bounds a norm, say, is not negative, so long as there is one to bound."""
    bodies = [pattern_of(fact.claim).body for fact in context.facts if fact.claim.op == "all"]
    terms = (found[0] for body in bodies if (found := literal(body)) and ">" in found[1])
    above = {name for term in terms for name, weight in term.terms if weight > 0}
    for name in (a for a in unknowns(goal) if a in above and a.op == "at" and not a.args):
        if not context.prove(claim := nodes.nonnegative(name)):
            inner = context.inside(OUTCOMES)[0] if context.search.signature.random else context
            opposite = inner.supposing(~claim)
            fact = (absurd := opposite.prove(FALSE)) and by_logic(claim, opposite.leave(absurd))
            if fact and inner is not context:
                mean = nodes.lam(lambda _: name)  # noqa: B023
                fact = context.having(inner.leave(fact)).by("positive", OUTCOMES, mean)
            context = context.having(fact) if fact else context
    return context

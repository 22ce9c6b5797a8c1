"""The signs that the givens leave unsaid, and that later steps need at a glance."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import ONE, ZERO, Node
from pacsym.search.logic.context import GLANCE, SETTLE, Context, OutOfSteps
from pacsym.search.logic.estimates import has_mean
from pacsym.search.logic.shapes import literal, positive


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

"""Curves that run to an edge of the givens, and proofs of what happens along them."""

from __future__ import annotations

from collections.abc import Mapping

from pacsym.algebra.arithmetic import ONE, ZERO
from pacsym.algebra.relations import substituted
from pacsym.kernel.language.terms import Relation, Term, app, substitute, variables
from pacsym.search.order.limits import Limits, Tail
from pacsym.search.setting import Setting


def stays_inside(limits: Limits, curve: Mapping[str, Term], setting: Setting) -> list[Tail] | None:
    """That the curve meets the givens from some point on, and is whole where it has to be."""
    moved = [r for r in setting.relations if set(variables(r.left, r.right)) & set(curve)]
    wanted = [substituted(relation, dict(curve)) for relation in moved]
    for name in set(setting.integers) & set(curve):
        wanted.append(Relation(app("floor", curve[name]), "==", curve[name]))
    tails = []
    for relation in dict.fromkeys(wanted):
        if (tail := limits.eventually(relation)) is None:
            return None
        tails.append(tail)
    return tails


def runs_away(limits: Limits, term: Term, curve: Mapping[str, Term]) -> list[Tail] | None:
    """That the term tends to infinity: it is positive, and its reciprocal tends to 0."""
    there = substitute(term, curve)
    positive = limits.eventually(Relation(there, ">", ZERO))
    vanishing = positive and limits.tends(app("div", ONE, there), ZERO)
    return [positive, vanishing] if positive and vanishing else None

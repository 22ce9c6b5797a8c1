"""A bound on a norm, or on another root of sums, says more about those sums once it is squared."""

from __future__ import annotations

from collections.abc import Iterator

from pacsym.kernel.logic.nodes import Node
from pacsym.search.logic.bounds import bounds_in
from pacsym.search.logic.context import SETTLE, Context
from pacsym.search.logic.facts import Fact
from pacsym.search.logic.pool import pool_for
from pacsym.search.logic.scalars import law
from pacsym.search.logic.shapes import BINDERS, outer_parts, unknowns

# By the side of the root on which the bound stands.
_LAWS = {
    1: ("x <= y^2", "sqrt(x) <= y", "x >= 0"),
    -1: ("y^2 <= x", "y <= sqrt(x)", "x >= 0", "y >= 0"),
}


def with_squared_facts(context: Context, goal: Node, level: int) -> Fact | None:
    if context.mode.get("squared") or not (pool := pool_for(context, goal, SETTLE)):
        return None
    names = {name for atom in unknowns(goal) if atom.op in BINDERS for name in atom.names}
    facts = [new for fact in pool.relations for new in _squared(pool.context, fact, names)]
    if not facts:
        return None
    return pool.context.having(*facts, squared=True).prove(goal, max(level - 1, SETTLE))


def _squared(context: Context, fact: Fact, names: set[str]) -> Iterator[Fact]:
    roots = (atom for atom in outer_parts(fact.claim) if atom.op == "sqrt")
    for root in (
        root for root in roots if any(a.op in BINDERS and a.names <= names for a in unknowns(root))
    ):
        for side, texts in _LAWS.items():
            for bound in bounds_in(context, root, side, fact):
                values = {"x": root.args[0], "y": bound}
                if squared := context.having(fact).cite(law(*texts), SETTLE, **values):
                    yield squared
                    return

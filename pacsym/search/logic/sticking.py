"""The goal at which the search stuck, as a claim that the user could state and prove first."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from pacsym.kernel.errors import InputError, Rejected, Undecided
from pacsym.kernel.language.terms import Formula, Statement, Term
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import FALSE, TRUE, Node
from pacsym.search import models
from pacsym.search.logic.context import Context, Search
from pacsym.search.logic.outlines import Stuck
from pacsym.search.logic.shapes import parts
from pacsym.search.logic.writer import Writer
from pacsym.syntax.plain import to_plain

# How many times longer than the goal itself a part of it may be written.
_GROWTH = 1.5
_REFUTING = 0.04
_FAULTS = (InputError, Rejected, Undecided, RecursionError)


def shown(search: Search, stuck: Stuck, is_exact: bool = False) -> str | None:
    """What was left after the most progress, if that reads no worse than the goal."""
    goal = None
    with suppress(*_FAULTS):
        goal = to_plain(_written(search, stuck.goal, stuck.context))
    if is_exact or not search.stuck or not stuck.context or stuck.goal.op == "integrable":
        return goal
    _, deepest, context = search.stuck
    with suppress(*_FAULTS):
        left = _outside(deepest, context, stuck.context, stuck.goal)
        if left not in (TRUE, FALSE) and left.names <= {*stuck.goal.names, *_known(stuck.context)}:
            part = _written(search, left, stuck.context)
            is_short = not goal or len(to_plain(part)) <= _GROWTH * len(goal) + 30
            if is_short and _seems_true(replace(search.statement, claim=Formula.of(part))):
                return to_plain(part)
    return goal


def _seems_true(statement: Statement) -> bool:
    """The search tries bounds that give too much away, and those are no help to anyone."""
    has_models = models.find_example(statement, models.GLANCE) is not None
    return has_models and models.find_counterexample(statement, _REFUTING) is None


def _known(context: Context) -> set[str]:
    own = {x.label for x in context.locals} | {"coordinates'"}
    return own | context.search.signature.arguments.keys()


def _outside(goal: Node, inner: Context, outer: Context, whole: Node) -> Node:
    """The goal for each member, and in each of the whole's own cases, that the search went into.

    TRUE if the search was in a case of its own making, which would mean nothing to the user.
    """
    members = (c.variable for c in inner.lineage() if c.variable)
    own = set(parts(whole))
    for member in reversed(list(members)):
        bodies = [p(member) for p in own if p.op == "lam" and not p.loose]
        own.update(nodes.subnodes(*bodies))
    for context in inner.lineage():
        if context is outer or context.depth <= outer.depth:
            break
        if (x := context.variable) is not None:
            if x.label in goal.names:
                goal = nodes.binder("all", context.search.domains[x], nodes.abstract(x, goal))
        elif context.supposed is not None:
            if not all(c in own or ~c in own for c in context.supposed.conjuncts):
                return TRUE
            goal = ~context.supposed | goal
    return goal


def _written(search: Search, goal: Node, context: Context | None) -> Term:
    formulas = (search.statement.claim, *search.statement.given)
    writer = Writer(search.signature, own=[formula.condition for formula in formulas])
    for x in context.locals if context else ():
        writer.name(x.label)
    return writer.write(goal)

"""A claim that needs none of the heavy givens is proved far sooner without them.

Those are the ones about sums and means, or that tie several entries together. They lead the search
astray, and often leave it no sample models. Models of the rest show at once if they are needed.
"""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from pacsym.kernel.language.parser import SHAPES
from pacsym.kernel.language.terms import Formula, Statement, variables
from pacsym.kernel.logic.meaning import Scope
from pacsym.kernel.logic.nodes import Node
from pacsym.search import models
from pacsym.search.logic import pruning
from pacsym.search.logic.context import DEEPEST, Context, Search
from pacsym.search.logic.facts import Fact
from pacsym.search.logic.shapes import BINDERS, entries, is_constant, literal, parts
from pacsym.syntax.declared import is_declaration


def without_heavy_givens(context: Context, goal: Node) -> Fact | None:
    search = context.search
    shaped = (d.args for d in search.signature.declarations if d.op in (*SHAPES, "lipschitz"))
    declared = {name for args in shaped for name in variables(*args)}
    dropped = {
        claim
        for claim in context.known
        if _is_heavy(claim) and not claim.names <= declared and not _is_a_sign(claim, goal)
    }
    dropped -= context.retired
    given = tuple(formula for formula in search.statement.given if _is_light(search, formula))
    if not dropped or _is_false(statement := replace(search.statement, given=given)):
        return None
    light = replace(search, stuck=None, interlude=None, worlds=pruning.worlds_for(statement))
    inner = _copied(context, light, dropped)
    if not any(pruning.truth(sample, goal) for sample in pruning.samples(inner)):
        return None
    try:
        return inner.prove(goal, DEEPEST - 1)
    finally:
        search.steps_left = light.steps_left


@lru_cache(maxsize=8)
def _is_false(statement: Statement) -> bool:
    found = models.find_counterexample(statement, 2 * models.GLANCE)
    return found is not None and found.finding == "false"


def _is_heavy(claim: Node) -> bool:
    while claim.op == "all":
        claim = claim.args[1].args[0]
    if claim.op in ("integrable", "independent", "integer", "in"):
        return False
    has_total = any(part.op in BINDERS and not is_constant(part.args[1]) for part in parts(claim))
    return has_total or len(entries(claim)) > 1


def _is_a_sign(claim: Node, goal: Node) -> bool:
    """Such as a part of the goal needs in order to have a value."""
    return bool(literal(claim)) and any(
        part.op in ("log", "sqrt", "inv", "pow") and part.args[0] in parts(claim)
        for part in parts(goal)
        if part.args and any(map(entries, part.args[:1]))
    )


def _is_light(search: Search, given: Formula) -> bool:
    if is_declaration(given):
        return True
    names = search.signature
    condition = names.expand(given.condition)
    stated = Scope(names).everywhere(lambda scope: scope.value(condition))
    return not any(map(_is_heavy, stated.conjuncts))


def _copied(context: Context, search: Search, dropped: set[Node]) -> Context:
    """The same members and suppositions, with no memory of what other models have ruled out."""
    parent = context.parent and _copied(context.parent, search, dropped)
    facts = [
        fact for claim, fact in context.own.items() if claim not in dropped or context.supposed
    ]
    copy = Context(search, facts, parent, context.variable, context.supposed)
    copy.mode, copy.retired, copy.focus = context.mode, context.retired, context.focus
    return copy

"""Abstract functions: their givens at the points that occur, and their chords."""

from __future__ import annotations

from itertools import combinations, permutations

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import FALSE, ZERO, Node
from pacsym.search.logic.context import SETTLE, Context
from pacsym.search.logic.facts import Fact, by_logic
from pacsym.search.logic.pool import pool_for
from pacsym.search.logic.scalars import law
from pacsym.search.logic.shapes import BINDERS, entries, literal, outer_parts, positive, size
from pacsym.search.logic.steps import by_cases

_MOST_POINTS = 5
_MOST_CONDITIONS = 8


def by_conditions(context: Context, goal: Node, level: int) -> Fact | None:
    """Settle the conditions of implications that a glance has left open."""
    pool = pool_for(context, goal, SETTLE)
    if not pool or context.search.signature.random:
        return None
    context, facts = pool.context, []
    for fact in sorted(pool.disjunctions, key=lambda fact: size(fact.claim))[:_MOST_CONDITIONS]:
        conditions = [
            condition
            for condition in fact.claim.args[0].args
            if literal(condition) and not any(a.op in BINDERS for a in outer_parts(condition))
        ]
        conditions.sort(key=lambda condition: len(list(entries(condition))))
        proved = [context.prove(c, SETTLE) for c in conditions[: len(fact.claim.args[0].args) - 1]]
        facts += filter(None, proved)
    inner = context.having(*facts)
    return inner.prove(goal, level - 1) if inner is not context else None


def by_contradiction(context: Context, goal: Node, level: int) -> Fact | None:
    """The opposite of the goal may make two arguments equal, or meet the condition of a given."""
    has_choices = any(not literal(c) and c.op != "integer" for c in context.known)
    is_scalar = not any(a.op in BINDERS for a in outer_parts(goal)) and not context.locals
    if goal is FALSE or (not has_choices and not any(map(any, map(entries, context.known)))):
        return None
    if not is_scalar or context.search.progress:
        return None
    inner = context.supposing(~goal)
    fact = inner.prove(FALSE, level if level < 3 else level - 1)
    return fact and by_logic(goal, inner.leave(fact))


def by_chords(context: Context, goal: Node, level: int) -> Fact | None:
    """A convex function at each three of the points that occur, once they are in order."""
    for declaration in context.search.signature.declarations:
        way = {"convex": 1, "concave": -1}.get(declaration.op)
        for name in (getattr(arg, "name", "") for arg in declaration.args) if way else ():
            claims = [goal, *(claim for claim in context.known if literal(claim))]
            calls = (e for c in claims for e in entries(c) if e.label == name and not e.loose)
            points = list(dict.fromkeys(call.args[0] for call in calls))
            if way and 3 <= len(points) <= _MOST_POINTS:
                f = nodes.lam(lambda x, name=name, way=way: nodes.symbol(name, x) * way)  # type: ignore[misc]
                if fact := _with_chords(context, goal, f, way, points):
                    return fact
    return None


def _with_chords(
    context: Context, goal: Node, f: Node, way: int, points: list[Node], splits: int = 2
) -> Fact | None:
    order = {
        (a, b): fact
        for a, b in permutations(points, 2)
        if (fact := context.prove(nodes.nonnegative(b - a), SETTLE))
    }
    context = context.having(*order.values())
    triples = [(a, b, c) for a, b, c in permutations(points, 3) if {(a, b), (b, c)} <= set(order)]
    if not triples and len(points) > 3:
        return None
    lemma = (
        f"a {'convex function lies below' if way > 0 else 'concave function lies above'} its chords"
    )
    plain = nodes.lam(lambda x: f(x) * way)
    chords = [context.cite(lemma, f=plain, a=a, b=b, c=c) for a, b, c in triples]
    inner, widths = context.having(*filter(None, chords)), [c - a for a, _, c in triples]
    if triples and (fact := _across(inner, goal, max(widths, key=widths.count))):
        return fact
    for a, b in combinations(points, 2) if splits else ():
        if (a, b) not in order and (b, a) not in order:
            condition = nodes.nonnegative(b - a)
            return by_cases(
                context,
                goal,
                (condition, ~condition),
                lambda case: _with_chords(case, goal, f, way, points, splits - 1),
            )
    return None


def _across(context: Context, goal: Node, width: Node) -> Fact | None:
    """The goal times the chord's width. Where that is 0, the points are one."""
    term, sign = literal(goal) or (ZERO, "")
    lemma = law(f"x {sign} 0", f"w*x {sign} 0", "w > 0") if ">" in sign else None

    def in_case(inner: Context) -> Fact | None:
        is_wide = lemma and inner.prove(positive(width))
        found = lemma and is_wide and inner.cite(lemma, SETTLE, x=term, w=width)
        return found or inner.prove(goal, SETTLE)

    if context.prove(positive(width)):
        return in_case(context)
    return by_cases(context, goal, (positive(width), ~positive(width)), in_case)

"""Induction on an integer that ends a range or indexes an entry, up to its value in the goal."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from itertools import combinations

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import Node
from pacsym.kernel.logic.rules import RULES, without
from pacsym.search.logic.context import SETTLE, Context
from pacsym.search.logic.facts import Fact, by_logic
from pacsym.search.logic.instances import pattern_of
from pacsym.search.logic.ranges import choices_of_ends
from pacsym.search.logic.shapes import entries, outer_parts, parts
from pacsym.search.logic.squares import is_norm
from pacsym.search.logic.steps import by_cases, specialised


def inducted(
    context: Context,
    domain: Node,
    claim: Node,
    step: Callable[[Context, Node], Fact | None],
    stem: str = "",
) -> Fact | None:
    """The claim on all the domain. `step` proves it at a member, where it holds at those before."""
    premise, conclusion = RULES["induction"](domain, claim)
    inner, x = context.inside(domain, stem or "k")
    if domain.op == "subsets":
        earlier = nodes.over("all", x, lambda element: claim(without(x, element)))
    else:
        earlier = nodes.over("all", nodes.between("range", domain.args[0], x - 1), claim)
    supposed = inner.supposing(earlier)
    if not (fact := step(supposed, x)):
        return None
    each = inner.leave(supposed.leave(fact, claim(x)))
    return Fact("induction", [domain, claim], [by_logic(premise, each)], conclusion)


def base_and_step(
    context: Context, x: Node, start: Node, claim: Node, prove: Callable[[Context], Fact | None]
) -> Fact | None:
    """Inside an induction on integers: the start, and then the rest from the integer before."""
    assert context.supposed

    def in_case(inner: Context) -> Fact | None:
        if inner.supposed is is_first:
            return prove(inner.retiring(context.own))
        before = [specialised(inner, fact, x - 1) for fact in context.own.values()]
        known = inner.having(*filter(None, before), unfold=x)
        return prove(known)

    is_first = nodes.zero(x - start)
    later = ~nodes.nonnegative(start - x)
    covered = context.prove(is_first | later)
    return covered and by_cases(context, claim(x), (is_first, later), in_case, covered)


def by_steps(context: Context, domain: Node, claim: Node, level: int) -> Fact | None:
    """The claim on a range of integers, with the start and the step left to the search."""

    def step(inner: Context, x: Node) -> Fact | None:
        def prove(at: Context) -> Fact | None:
            if at.mode.get("unfold") is not x:
                return at.prove(claim(x), max(level, SETTLE + 1))
            second = nodes.zero(x - domain.args[0] - 1)
            if _reach(at, claim.names) > 1 and not (at.prove(second) or at.prove(~second)):
                later = nodes.nonnegative(x - domain.args[0] - 2)
                covered = at.prove(second | later)
                return covered and by_cases(at, claim(x), (second, later), prove, covered)
            # The sums of the step are to end where those of its hypothesis do.
            for ends in choices_of_ends(at, claim(x), claim(x - 1))[:1]:
                return at.having(ends=ends).prove(claim(x), level) or at.prove(claim(x), SETTLE)
            return at.prove(claim(x), level)

        return base_and_step(inner, x, domain.args[0], claim, prove)

    return inducted(context, domain, claim, step)


def _inductions(context: Context, goal: Node) -> Iterator[tuple[Node, Node]]:
    """Each integer that could be inducted on, with its range up to its value in the goal."""
    places = [
        arg for part in parts(goal) if part.op in ("at", "holds", "range") for arg in part.args
    ]
    places += [part.args[1] for part in parts(goal) if part.op == "pow" and places]
    variables = [v for place in places for v in parts(place) if v.op == "at" and not v.args]
    for n in [v for v in dict.fromkeys(variables) if nodes.integer(v) in context.known][:2]:
        ranges = [p for p in parts(goal) if p.op == "range" and not p.loose]
        lows = [nodes.constant(k) for k in (2, 1, 0)]
        lows += [p.args[0] - 1 for p in ranges if n in parts(p.args[1])]
        starts = (low for low in lows if n.label not in low.names)
        start = next((s for s in starts if context.prove(nodes.nonnegative(n - s))), None)
        # With no bound on n, the induction starts where a range stops being empty.
        if start := start or next((low for low in lows[3:] if low.value is not None), None):
            yield n, nodes.between("range", start, n)


def by_induction(context: Context, goal: Node, level: int) -> Fact | None:
    if context.mode.get("unfold") and level < 4:
        return None
    return _on_any(context, goal, max(level - 1, SETTLE + 1))


def along_a_recurrence(context: Context, goal: Node, level: int) -> Fact | None:
    """Where the givens or the goal itself are recursive, a plain induction is the first idea."""
    is_nested = any(p.op == "range" and p.loose for p in parts(goal))
    if "unfold" in context.mode or not (is_nested or recurs(context, goal.names)):
        return None
    return _on_any(context, goal, SETTLE + any(map(is_norm, outer_parts(goal))))


def _reach(context: Context, names: Container[str]) -> int:
    """How far apart the entries are that a given ties together, in any of these families."""
    bodies = (pattern_of(fact.claim).body for fact in context.facts if fact.claim.op == "all")
    gaps = (
        (first.args[0] - second.args[0]).value
        for body in bodies
        for first, second in combinations([e for e in entries(body) if e.label in names], 2)
        if first.label == second.label
    )
    return max((int(abs(gap).floor()) for gap in gaps if gap), default=0)


def recurs(context: Context, names: Container[str]) -> bool:
    return _reach(context, names) > 0


def _on_any(context: Context, goal: Node, level: int) -> Fact | None:
    for n, domain in _inductions(context, goal):
        has_begun = nodes.nonnegative(n - domain.args[0])

        def in_case(inner: Context, n: Node = n, domain: Node = domain) -> Fact | None:
            if not inner.prove(nodes.member(n, domain)):
                return inner.prove(goal, SETTLE)
            every = by_steps(inner, domain, nodes.abstract(n, goal), level)
            return every and specialised(inner, every, n)

        if context.prove(has_begun):
            fact = in_case(context)
        else:
            fact = by_cases(context, goal, (~has_begun, has_begun), in_case)
        if fact:
            return fact
    return None

"""Abstract functions and connectives: givens at the points that occur, cases, and chords."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce
from itertools import combinations, permutations, product

from pacsym.kernel.language.terms import Var
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import Scope
from pacsym.kernel.logic.nodes import FALSE, ZERO, Node
from pacsym.search.logic.bounds import sign_of
from pacsym.search.logic.context import SETTLE, Context
from pacsym.search.logic.facts import Fact, by_logic
from pacsym.search.logic.pool import pool_for
from pacsym.search.logic.scalars import by_algebra, law
from pacsym.search.logic.shapes import (
    BINDERS,
    entries,
    is_disjunction,
    linear_in,
    literal,
    outer_parts,
    positive,
    size,
    unknowns,
    without,
)
from pacsym.search.logic.steps import by_cases, specialised, split

_STEPS_OF_FULL_EFFORT = 8_000
_MOST_POINTS = 5
_MOST_CONDITIONS = 8


def with_constants(context: Context) -> Context:
    """A Lipschitz constant is not negative, which few people would think to say."""
    names, facts = context.search.signature, []
    for function, constant in (d.args for d in names.declarations if d.op == "lipschitz"):
        if isinstance(function, Var) and not names.is_random(constant):
            f, bound = nodes.lam(partial(nodes.symbol, function.name)), Scope(names).value(constant)
            facts.append(context.cite("a Lipschitz constant is not negative", f=f, K=bound))
    return context.having(*filter(None, facts))


def with_flat_laws(context: Context) -> Context:
    """Give each law about several reals its variables first, and its conditions after them."""
    laws = [f for f in context.facts if f.claim.op == "all" and f.claim.args[0] is nodes.REALS]
    changed = [(old, new) for old in laws if (new := _flat(context, old)).claim is not old.claim]
    if not changed:
        return context
    return context.retiring((old.claim for old, _ in changed), *(new for _, new in changed))


def _flat(context: Context, fact: Fact) -> Fact:
    cases = [~c for c in fact.claim.args[0].args] if is_disjunction(fact.claim) else [fact.claim]
    universals = [case for case in cases if case.op == "all" and case.args[0] is nodes.REALS]
    if len(universals) != 1:
        return fact
    inner, x = context.inside(nodes.REALS)
    supposed = inner.supposing(universal := universals[0])
    one = specialised(supposed, supposed.known[universal], x)
    assert one
    claim = reduce(Node.__or__, (one.claim if case is universal else case for case in cases))
    return inner.leave(_flat(inner, by_logic(claim, fact, supposed.leave(one))))


def by_conditions(context: Context, goal: Node, level: int) -> Fact | None:
    """Settle the conditions of implications that a glance has left open."""
    pool = pool_for(context, goal, SETTLE)
    if not pool or context.search.signature.random:
        return None
    context, facts = pool.context, list[Fact]()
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


def by_sides(context: Context, goal: Node, level: int) -> Fact | None:
    """What is given not to be 0 is on one side of it."""
    for claim in (fact.claim for fact in context.facts):
        term, sign = literal(claim) or (ZERO, "")
        is_near = sign == "!=" and term.names <= goal.names.union(*(c.names for c in context.own))
        if (
            is_near
            and not context.locals
            and not any(map(context.prove, (positive(term), positive(-term))))
        ):
            return split(context, goal, nodes.nonnegative(term), level - 1)
    return None


def with_all_effort(context: Context, goal: Node, level: int) -> Fact | None:
    """Where only connectives and definitions made a claim wide, the scalar prover gets the rest."""
    search = context.search
    claims = [fact.claim for fact in context.facts if fact.claim.op != "integer"]
    if search.progress or not all(map(literal, [goal, *claims])):
        return None
    if any(atom.args for claim in (goal, *claims) for atom in unknowns(claim)):
        return None
    effort = round(search.steps_left / _STEPS_OF_FULL_EFFORT, 1)
    facts = [fact for fact in context.facts if literal(fact.claim)]
    return by_algebra(context, goal, facts, effort) if effort else None


def _bent(context: Context) -> Iterator[tuple[str, int]]:
    """Each convex function with 1, and each concave one with -1."""
    for declaration in context.search.signature.declarations:
        if way := {"convex": 1, "concave": -1}.get(declaration.op):
            yield from ((arg.name, way) for arg in declaration.args if isinstance(arg, Var))


def at_the_mean(context: Context, goal: Node, level: int) -> Fact | None:
    """Jensen's inequality, for the values of a convex function that the goal adds up."""
    term = (literal(goal) or (ZERO,))[0]
    for name, way in _bent(context):
        calls = [atom for atom in outer_parts(term) if atom.label == name]
        lines = [(line[0] * way, c.args[0]) for c in calls if (line := linear_in(term, c))]
        points = [(weight, x) for weight, x in lines if sign_of(context, weight) > 0]
        total = sum((weight for weight, _ in points), ZERO)
        if len(points) > 1 and context.prove(positive(total)):
            mean = sum((weight * x for weight, x in points), ZERO) * nodes.inverse(total)
            supports = [f for f in context.facts if f.claim.op == "all" and f.claim.names == {name}]
            facts = (specialised(context, fact, mean) for fact in supports)
            inner = context.having(*filter(None, facts))
            if inner is not context and (fact := inner.prove(goal, level - 1)):
                return fact
    return None


def by_jensen(context: Context, goal: Node, level: int) -> Fact | None:
    """Jensen's inequality, for each finite sum of a convex function's values."""
    facts = []
    sums = [a for a in unknowns(goal) if a.op == "sum" and a.args[0].kind == nodes.NUMBER]
    for (name, way), (domain, body) in product(_bent(context), (atom.args for atom in sums)):
        i = context.inside(domain)[1]
        for call in (factor for factor in body(i).factors if factor.label == name):
            w, x = (nodes.abstract(i, t) for t in (without(body(i), call), call.args[0]))
            lemma = f"Jensen's inequality for a {'convex' if way > 0 else 'concave'} function"
            f = nodes.lam(partial(nodes.symbol, name))
            facts.append(context.cite(lemma, SETTLE, H=domain, f=f, w=w, x=x))
    inner = context.having(*filter(None, facts))
    return inner.prove(goal, level - 1) if inner is not context else None


def by_chords(context: Context, goal: Node, level: int) -> Fact | None:
    """A convex function at each three of the points that occur, once they are in order."""
    claims = [goal, *(claim for claim in context.known if literal(claim))]
    for name, way in _bent(context):
        calls = (e for c in claims for e in entries(c) if e.label == name and not e.loose)
        points = list(dict.fromkeys(call.args[0] for call in calls))
        if 3 <= len(points) <= _MOST_POINTS:
            f = nodes.lam(partial(nodes.symbol, name))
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
    chords = [context.cite(lemma, f=f, a=a, b=b, c=c) for a, b, c in triples]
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

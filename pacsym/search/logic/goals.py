"""Taking a goal apart by its logical form, down to relations."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import FALSE, NUMBER, OUTCOMES, REALS, ZERO, Node
from pacsym.search.logic import chance, existence, pruning
from pacsym.search.logic.bounds import extreme
from pacsym.search.logic.context import GLANCE, SETTLE, Context
from pacsym.search.logic.facts import Fact, assume, by_logic, part
from pacsym.search.logic.instances import members, values_for
from pacsym.search.logic.lemmas import applied, matching
from pacsym.search.logic.pool import pool_for
from pacsym.search.logic.relations import by_splitting, relation, settled
from pacsym.search.logic.shapes import (
    is_disjunction,
    is_existential,
    linear_in,
    literal,
    parts,
    size,
)
from pacsym.search.logic.steps import carried, exhibited, for_all, specialised

# The steps after which it is worth drawing sample models.
_EASY = 150


def solve(context: Context, goal: Node, level: int) -> Fact | None:
    context.search.spend(0.2)
    if absurd := context.known.get(FALSE):
        return part(absurd, goal)
    search = context.search
    if search.worlds is None and search.may_prune and (level > SETTLE or search.spent > _EASY):
        search.worlds = pruning.worlds_for(search.statement)
    if pruning.is_refuted(context, goal):
        context.false.add(goal)
        return None
    if goal is FALSE or literal(goal):
        return relation(context, goal, level)
    if goal.op == "and":
        return _each(context, goal, level)
    if goal.op == "all":
        return for_all(context, goal.args[0], goal.args[1], partial(_at_a_member, level=level))
    if is_disjunction(goal):
        return _either(context, goal, level)
    if goal.op == "integrable":
        return existence.integrable(context, goal, level)
    if goal.op == "independent":
        return chance.independent(context, goal, level) if level <= SETTLE else None
    proofs = (
        _witnessed(context, goal, level) if is_existential(goal) else _atomic(context, goal, level)
    )
    return next((part(fact, goal) for fact in proofs if fact), None)


def _at_a_member(context: Context, goal: Node, level: int) -> Fact | None:
    """At one outcome, a random sequence can be summed and unrolled as any other can."""
    if level > SETTLE and (x := context.variable) and context.search.domains[x] is OUTCOMES:
        said = [f for f in context.facts if f.claim.args[:1] == (OUTCOMES,) and f.claim.op == "all"]
        if any(fact.claim.args[1].args[0].op == "all" for fact in said):
            context = context.having(*filter(None, (specialised(context, f, x) for f in said)))
    return context.prove(goal, level)


def _each(context: Context, goal: Node, level: int) -> Fact | None:
    """Small conjuncts go first. One that took work is kept for the others."""
    facts = []
    for claim in sorted(goal.args, key=size):
        if not (fact := context.prove(claim)):
            if not (fact := context.prove(claim, level)):
                return None
            context = context.having(fact)
        facts.append(fact)
    return Fact("logic", [goal, goal], facts, goal)


def _either(context: Context, goal: Node, level: int) -> Fact | None:
    cases = sorted(
        (~case for case in goal.args[0].args), key=lambda case: (case.op != "not", size(case))
    )
    for case in cases:
        if fact := context.known.get(case) or (
            level == GLANCE and case.op == "integer" and context.prove(case)
        ):
            return by_logic(goal, fact)
    if level > GLANCE and (fact := _member_by_member(context, goal, cases, level)):
        return fact
    orders = sorted(
        cases,
        key=lambda case: (case.op in ("integer",) or (~case).op in ("in", "integer"), -size(case)),
    )
    quantified = [
        c
        for c in cases
        if c.op == "and" and any(is_existential(a) or a.op == "all" for a in c.args)
    ]
    if (quantified and quantified[0] is not orders[0]) or (
        len(quantified) == 1 and len(cases) == 2 and level > GLANCE
    ):
        # p or (q and r) is two goals, in each of which more can be supposed.
        others = ~nodes.conjunction(~case for case in cases if case is not quantified[0])
        if fact := context.prove(
            nodes.conjunction(others | one for one in quantified[0].args), level
        ):
            return by_logic(goal, fact)
    for target in orders[: 1 if level == GLANCE and len(cases) > 2 else 2]:
        inner = context.supposing(nodes.conjunction(~case for case in cases if case is not target))
        if fact := inner.prove(target, level):
            return by_logic(goal, inner.leave(fact))
    return None


def _member_by_member(context: Context, goal: Node, cases: list[Node], level: int) -> Fact | None:
    """That one event over a domain is within another, since that is so at each member."""
    ops = [(~case).op if case.op == "not" else "" for case in cases] + [cases[-1].op]
    if ops != ["all", "", "all"] or (domain := cases[1].args[0]) is not (~cases[0]).args[0]:
        return None
    (some, every), (inner, x) = cases, context.supposing(~cases[0]).inside(domain)
    before, after = (~some).args[1](x), every.args[1](x)
    plain = inner.retiring([~some])
    known = specialised(inner, assume(~some), x)
    if not known or not (step := plain.prove(~before | after, level)):
        return None
    assert inner.parent
    return by_logic(goal, inner.parent.leave(inner.leave(by_logic(after, known, step))))


def _witnessed(context: Context, goal: Node, level: int) -> Iterator[Fact | None]:
    domain, lacks = (~goal).args
    if level == GLANCE:
        if function := existence.is_bounded(goal):
            inner, outcome = context.inside(OUTCOMES)
            low, high = (extreme(inner, function(outcome), side, outcome.names) for side in (-1, 1))
            if low and high:
                yield context.cite("variable between two bounds", X=function, a=low, b=high)
            return
        pool = pool_for(context, goal, GLANCE)
        yield pool.found.get(goal) if pool else None
    else:
        pool = pool_for(settled(context), goal, SETTLE)
        context = pool.context.having(*pool.found.values()) if pool else context
    for entry, values in matching(context, "concludes", goal):
        yield applied(context, entry, values, min(level, SETTLE))
    for value in _candidates(context, goal, level):
        if context.prove(nodes.member(value, domain), min(level, SETTLE)):
            fact = context.prove(nodes.member(value, domain) & ~lacks(value), level)
            yield fact and exhibited(goal, value, fact)
    if level == GLANCE:
        for fact in (
            f for f in context.facts if is_existential(f.claim) and (~f.claim).args[0] is domain
        ):
            x, named = context.witness(fact)
            found = context.having(named).prove(nodes.member(x, domain) & ~lacks(x))
            yield found and exhibited(goal, x, found)
    else:
        yield _by_contradiction(context, goal, level)


def _candidates(context: Context, goal: Node, level: int) -> list[Node]:
    domain, lacks = (~goal).args
    found = list(context.mode.get("witnesses", ()))
    if level > GLANCE:
        x = nodes.symbol("?0")
        for claim in (~lacks(x)).conjuncts:
            line = linear_in(claim.args[0], x) if claim.op in ("eq", "ge") else None
            found += [line[1] * (-1 / line[0].value)] if line and line[0].value else []
        found += _between(~lacks(x), x)
        targets = [
            p
            for fact in context.facts
            if fact.claim.op != "all"
            for p in parts(fact.claim)
            if p.args
        ]
        found += [values[0] for values in values_for(context, ~goal, targets, False)]
    found += members(context, domain) + [ZERO] * (domain is REALS)
    return [
        value for value in dict.fromkeys(found) if value.kind == NUMBER and "?0" not in value.names
    ][:8]


def _between(condition: Node, x: Node) -> list[Node]:
    """A value strictly inside the bounds that the condition puts on x."""
    terms = (found[0] for claim in condition.conjuncts if (found := literal(claim)))
    lines = [line for term in terms if (line := linear_in(term, x)) and line[0].value]
    ends = {c > 0: rest.scaled(-1 / c) for slope, rest in lines if (c := slope.value)}
    if len(ends) == 2:
        return [(ends[True] + ends[False]) * nodes.inverse(nodes.constant(2))]
    return [end + (1 if is_below else -1) for is_below, end in ends.items()]


def _by_contradiction(context: Context, goal: Node, level: int) -> Fact | None:
    inner = context.supposing(~goal)
    fact = inner.prove(FALSE, level)
    return fact and by_logic(goal, inner.leave(fact))


def _atomic(context: Context, goal: Node, level: int) -> Iterator[Fact | None]:
    """That a term is an integer or a member, that an event happens, or the opposite."""
    if level == GLANCE and goal.op == "integer":
        term = goal.args[0]
        if term.op in ("+", "*"):
            yield context.by("whole", term)
            for other in (
                c.args[0] for c in context.known if c.op == "integer" and c.args[0].op == "+"
            ):
                if len((term - other).weights) < len(term.weights):
                    yield context.cite("sum of two integers", x=other, y=term - other)
            return
        for claim in context.known:
            if claim.op == "in" and claim.args[0] is term and claim.args[1].kind == NUMBER:
                yield context.by("element", *claim.args)
        for entry, values in matching(context, "concludes", goal) if term.op != "at" else ():
            yield applied(context, entry, values, GLANCE)
    for claim, known in context.known.items() if level == GLANCE and goal.op == "in" else ():
        if claim.op == "in" and claim.args[1] is goal.args[1] is not OUTCOMES:
            yield (same := context.by("congruence", claim, goal.args)) and by_logic(
                goal, known, same
            )
    if (
        level == GLANCE
        and goal.op == "in"
        and not any(c.op == "all" and goal.args[1] in parts(c) for c in context.known)
    ):
        return
    for fact in context.facts if level == GLANCE and (~goal).op == "in" else ():
        if fact.claim.op == "all" and fact.claim.args[0] is (~goal).args[1]:
            x, inner = (~goal).args[0], context.supposing(~goal)
            if (each := specialised(inner, fact, x)) and (opposite := context.prove(~each.claim)):
                yield by_logic(goal, inner.leave(each), opposite)
    if level == GLANCE:
        pool = (
            pool_for(context, goal, GLANCE) if goal.op != "integer" or goal.args[0].args else None
        )
        yield pool.found.get(goal) or pool.found.get(FALSE) if pool else None
        return
    inner = settled(context)
    if (rewrite := inner.simplify(goal))[0] is not goal:
        yield (new := inner.prove(rewrite[0], level)) and carried(new, goal, rewrite, goal)
    if goal.op == "integer" and (
        whole := inner.prove(
            nodes.zero(goal.args[0] - nodes.function("floor", goal.args[0])), SETTLE
        )
    ):
        same = inner.having(whole).by("congruence", goal, [nodes.function("floor", goal.args[0])])
        yield same and by_logic(goal, same)
    if pool := pool_for(inner, goal, SETTLE):
        yield pool.found.get(goal) or by_splitting(pool, goal, level, pool.disjunctions)
    yield _by_contradiction(context, goal, min(level, 2))

"""Proving the premises of a rule of calculus, which are nearly always scalar statements."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any, TypeVar

from pacsym.kernel.errors import Rejected, Undecided
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import FALSE, TRUE, Node
from pacsym.kernel.logic.replay import instance
from pacsym.kernel.logic.rules import RULES
from pacsym.search.logic.arithmetic import from_facts
from pacsym.search.logic.context import SETTLE, Context
from pacsym.search.logic.facts import TRIVIAL, Fact, by_logic, part
from pacsym.search.logic.pruning import is_refuted
from pacsym.search.logic.scalars import by_algebra, law, relevant
from pacsym.search.logic.shapes import (
    is_disjunction,
    literal,
    outer_parts,
    positive,
    size,
    unknowns,
)
from pacsym.search.logic.steps import Rewrite, by_cases, for_all

# The scalar prover's effort on a question, and on a premise that is expected to hold.
_EFFORT, _PREMISE_EFFORT = 0.04, 0.1
_Found = TypeVar("_Found")


class Lost(Exception):
    """A step of a fixed plan could not be proved."""


def must(found: _Found | None) -> _Found:
    if found is None:
        raise Lost
    return found


def attempt(plan: Callable[..., _Found], *args: Any) -> _Found | None:
    try:
        return plan(*args)
    except (Lost, Rejected, Undecided):
        return None


def first(*plans: Callable[[], _Found]) -> _Found:
    return must(next(filter(None, map(attempt, plans)), None))


def shared(plan: Callable[[Context, Node], _Found]) -> Callable[[Context, Node], _Found | None]:
    """Follow a plan once for a context and those inside it. Only a new supposition gets a retry."""

    @wraps(plan)
    def recall(context: Context, node: Node) -> _Found | None:
        key, is_same = f"{plan.__name__} {id(node)}", True
        for place in context.lineage():
            if key in place.memory and (place.memory[key][1] or is_same):
                return place.memory[key][1]  # type: ignore[no-any-return]
            is_same &= place.supposed is None or place.focus.isdisjoint(node.names)
            is_same &= not any(
                not literal(claim) and claim.names & node.names for claim in place.own
            )
        context.memory[key] = node, None
        try:
            context.memory[key] = node, attempt(plan, context, node)
        except BaseException:
            del context.memory[key]
            raise
        return context.memory[key][1]  # type: ignore[no-any-return]

    return recall


def joined(*facts: Fact) -> Fact:
    claim = nodes.conjunction(fact.claim for fact in facts)
    return Fact("logic", [claim, claim], facts, claim)


def shown(context: Context, goal: Node, effort: float = _EFFORT) -> Fact | None:
    """As `Context.prove`, but a relation goes to the scalar prover as it is."""
    if goal is TRUE or goal in context.known:
        return context.known.get(goal, TRIVIAL)
    if (key := ("shown", goal, effort)) not in context.memory:
        found = None if is_refuted(context, goal) else _shown(context, goal, effort)
        context.memory[key] = found
    fact: Fact | None = context.memory[key]
    return fact


def _shown(context: Context, goal: Node, effort: float) -> Fact | None:
    if goal.op == "and":
        facts = []
        for claim in sorted(goal.args, key=size):
            if not (fact := shown(context, claim, effort)):
                return None
            facts.append(fact)
        return joined(*facts)
    if goal.op == "all":
        return for_all(
            context, goal.args[0], goal.args[1], lambda inner, body: shown(inner, body, effort)
        )
    if is_disjunction(goal):
        return _either(context, goal, effort)
    if not literal(goal):
        return context.prove(goal)
    if (goal.op != "eq" or size(goal) < 12) and (fact := context.prove(goal)):
        return fact
    if goal.op == "eq" and (base := _base_of_either_sign(context, goal)):
        cases = (positive(base), positive(-base), nodes.zero(base))
        covered = context.prove(cases[0] | cases[1] | cases[2])
        return covered and by_cases(
            context, goal, cases, lambda inner: shown(inner, goal, effort), covered
        )
    own = unknowns(goal)
    if not any(atom.op == "ind" for atom in own):
        facts = relevant(goal, list(context.known.values()), 2, 12)
        if fact := by_algebra(context, goal, facts, effort):
            return fact
    return context.prove(goal, SETTLE) if any(atom.args for atom in own) else None


def _base_of_either_sign(context: Context, goal: Node) -> Node | None:
    """The scalar prover takes a power of a product apart only where it knows the signs."""
    bases = [atom.args[0] for atom in outer_parts(goal) if atom.op == "pow"]
    factors = (f for base in bases for m, _ in base.terms for f in m.factors if f is not base)
    open_signs = (
        f
        for f in factors
        if f.op == "at" and f in bases
        if not any(context.prove(nodes.nonnegative(x)) for x in (f, -f))
    )
    return next(open_signs, None)


def _either(context: Context, goal: Node, effort: float) -> Fact | None:
    """Equations and filters are exceptions: the other cases are proved where these fail."""
    cases = sorted((~case for case in goal.args[0].args), key=size)
    for case in cases:
        if case in context.known:
            return by_logic(goal, context.known[case])
    is_guarded = size(cases[-1]) > size(cases[0]) + 3 or cases[0].op == "eq"
    targets = [case for case in cases if case.op != "integrable"][::-1]
    targets.sort(key=lambda case: case.op == "eq" and size(case) < 8)
    for target in targets[: 1 if is_guarded and len(cases) > 2 else 2]:
        inner = context.supposing(nodes.conjunction(~case for case in cases if case is not target))
        sharp = inner.having(*_strict(inner))
        if fact := shown(sharp, target, effort) or sharp.prove(FALSE):
            return by_logic(goal, inner.leave(fact, target))
    return None


def _strict(context: Context) -> Iterator[Fact]:
    for claim, fact in context.own.items():
        for x in ((~claim).args[0], -(~claim).args[0]) if (~claim).op == "eq" else ():
            if weak := context.known.get(nodes.nonnegative(x)):
                args = [law("x > 0", "x >= 0", "x != 0"), {"x": x}]
                yield Fact("instance", args, [weak, fact], positive(x))


def interior(context: Context, domain: Node) -> tuple[Context, Node]:
    """An arbitrary member that is no end of an interval. Facts about it only guide the search."""
    inner, x = context.inside(domain)
    ends = [end for end in domain.args if end.kind == nodes.NUMBER and domain.op == "interval"]
    inner = inner.supposing(nodes.conjunction(~nodes.zero(x - end) for end in ends))
    return inner.having(*_strict(inner)), x


def _met(context: Context, premise: Node, facts: tuple[Fact, ...]) -> list[Fact]:
    given = {claim for fact in facts for claim in fact.claim.conjuncts}
    left = sorted((claim for claim in premise.conjuncts if claim not in given), key=size)
    context.search.spend(1)
    rich = context.having(*facts) if any(map(is_disjunction, left)) else context
    return [*facts, *(must(shown(rich, claim, _PREMISE_EFFORT)) for claim in left)]


def ruled(context: Context, rule: str, args: list[Any], *facts: Fact) -> Fact:
    """A rule's conclusion. The facts are some of its premises."""
    premise, conclusion = RULES[rule](*args)
    return Fact(rule, args, _met(context, premise, facts), conclusion)


def cited(context: Context, name: str, /, *facts: Fact, **values: Node) -> Fact:
    """A lemma's conclusion. The facts are some of its premises."""
    lemma = must(context.search.library.get(name)).lemma
    premise, conclusion = instance(lemma.premise, lemma.conclusion, values)
    return Fact("instance", [lemma, values], _met(context, premise, facts), conclusion)


def linearly(context: Context, goal: Node, *facts: Fact) -> Fact:
    return must(from_facts(context, goal, *facts))


def rewritten(context: Context, old: Node, new: Node, *facts: Fact) -> Rewrite:
    return new, linearly(context, nodes.zero(old - new), *facts)


def established(fact: Fact, goal: Node, *others: Fact) -> Fact:
    """The goal, which is among the fact's conjuncts or follows with the others by logic."""
    if all(claim in fact.claim.conjuncts for claim in goal.conjuncts):
        return part(fact, goal)
    RULES["logic"](nodes.conjunction(f.claim for f in (fact, *others)), goal)
    return by_logic(goal, fact, *others)

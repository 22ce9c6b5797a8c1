"""Independence and copies: the mean of a product, and facts that pass from Z to each X[i]."""

from __future__ import annotations

from collections.abc import Iterator

from pacsym.kernel.language.terms import variables
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import Scope, alike, arity
from pacsym.kernel.logic.nodes import INTEGERS, ONE, OUTCOMES, ZERO, Node
from pacsym.search.logic.context import Context
from pacsym.search.logic.estimates import OUTCOME, put, variable
from pacsym.search.logic.facts import Fact
from pacsym.search.logic.scalars import law
from pacsym.search.logic.shapes import entries, parts, quotient
from pacsym.search.logic.steps import Rewrite, carried, replaced, solved, specialised, then
from pacsym.search.logic.sums import with_factor


def sources(context: Context) -> list[Node]:
    return [claim for claim in context.known if claim.op == "independent"]


def independent(context: Context, goal: Node, level: int) -> Fact | None:
    proofs = (context.by("grouping", source, goal.args, level=level) for source in sources(context))
    return next(filter(None, proofs), None)


def _reads(term: Node, outcome: Node) -> frozenset[Node]:
    return frozenset(entry for entry in entries(term) if entry.args[-1] is outcome)


def halves(context: Context, body: Node) -> Iterator[tuple[Node, Node, Node]]:
    """Ways to see a function of the outcome as a product of two with no entry in common.

    The third term is the exponent of the first, if an exponential had to be split for it.
    """
    outcome = context.inside(OUTCOMES)[1]
    whole = body(outcome)
    if whole.op == "+" or not sources(context):
        return
    exponent = next((f.args[0] for f in whole.factors if f.op == "exp"), ZERO)
    plain = [f for f in whole.factors if f.args[:1] != (exponent,) or f.op != "exp"]
    groups: list[frozenset[Node]] = []
    for reads in filter(
        None, (_reads(t, outcome) for t in (*plain, *(m for m, _ in exponent.terms)))
    ):
        joined = reads.union(*(group for group in groups if group & reads))
        groups = [group for group in groups if not group & reads] + [joined]
    for group in groups[: 1 if len(groups) == 2 else None] if len(groups) > 1 else ():
        own = nodes.collect(pair for pair in exponent.terms if _reads(pair[0], outcome) & group)
        factor = nodes.product(f for f in plain if _reads(f, outcome) & group)
        rest = quotient(nodes.product(plain), factor) or ONE
        first, second = (
            factor * nodes.function("exp", own),
            rest * nodes.function("exp", exponent - own),
        )
        yield nodes.abstract(outcome, first), nodes.abstract(outcome, second), own


def factored(context: Context, node: Node) -> Rewrite | None:
    if node.op != "sum" or node.args[0] is not OUTCOMES:
        return None
    outcome = context.inside(OUTCOMES)[1]
    for first, second, own in halves(context, node.args[1]):
        if not (fact := context.cite("mean of an independent product", X=first, Y=second)):
            continue
        mean = nodes.over("sum", OUTCOMES, lambda w: first(w) * second(w))  # noqa: B023
        if mean is node:
            return solved(node, fact)
        old = next(f for f in node.args[1](outcome).factors if f.op == "exp")
        values = {"x": own, "y": old.args[0] - own}
        new = nodes.product(nodes.function("exp", value) for value in values.values())
        split = with_factor(context, node, old, new, law("exp(x + y) == exp(x)*exp(y)"), values)
        if split and (value := solved(mean, fact)):
            return then(node, split, value)
    return None


def copies(context: Context) -> Iterator[tuple[str, str, Node, Node]]:
    """For each `iid X ~ Z`: the two names, and the two as functions."""
    signature = context.search.signature
    for declaration in signature.declarations:
        if declaration.op == "iid":
            x, z = (variables(arg)[0] for arg in declaration.args)
            yield x, z, Scope(signature).family(x), Scope(signature).family(z)


def law_of_original(context: Context, body: Node) -> Fact | None:
    """A function of one copy has the mean, and the existence of it, that it has of the original."""
    outcome = context.inside(OUTCOMES)[1]
    if len(reads := _reads(body(outcome), outcome)) != 1 or (entry := next(iter(reads))).loose:
        return None
    for x, _, family, original in copies(context):
        if entry.label == x and (
            same := same_distribution(context, family, original, entry.args[:-1])
        ):
            copy = family(*entry.args[:-1])
            template = variable(put(body(OUTCOME), copy(OUTCOME), nodes.symbol("copy'", OUTCOME)))
            if not _reads(template(outcome), outcome) - {nodes.symbol("copy'", outcome)}:
                return context.having(same).by("same_law", "copy'", template, copy, original)
    return None


def same_distribution(
    context: Context, family: Node, original: Node, indices: tuple[Node, ...]
) -> Fact | None:
    wanted = alike(family(*indices), original)
    for claim in (
        claim for claim in context.known if claim.op == "all" and claim in context.retired
    ):
        if (fact := specialised(context, context.known[claim], *indices)) and fact.claim is wanted:
            return fact
    return None


def at_original(context: Context, node: Node) -> Rewrite | None:
    is_mean = node.op == "sum" and node.args[0] is OUTCOMES and not context.mode.get("copies")
    return solved(node, law_of_original(context, node.args[1])) if is_mean else None


def with_copies(context: Context) -> Context:
    """Pass each fact about every outcome of Z alone to the copies, and put away what `iid` says."""
    scope = Scope(context.search.signature)
    for x, z, family, original in copies(context):
        declared = next(
            d
            for d in scope.signature.declarations
            if d.op == "iid" and variables(*d.args) == tuple(sorted((x, z)))
        )
        said = [claim for claim in scope.declared(declared).conjuncts if claim.op == "all"]
        taken = next(
            claim
            for claim in said
            if not any(p.op == "ind" and p.args[0].op == "ge" for p in parts(claim))
        )
        about = [fact for fact in context.facts if _is_about(context, fact.claim, z)]
        passed = (
            _passed(context, context.known[taken], fact, original, arity(family) - 1)
            for fact in about
        )
        context = context.retiring(said, *filter(None, passed))
    return context


def _is_about(context: Context, claim: Node, name: str) -> bool:
    if claim.op != "all" or claim.args[0] is not OUTCOMES:
        return False
    outcome = context.inside(OUTCOMES)[1]
    return {entry.label for entry in _reads(claim.args[1](outcome), outcome)} == {name}


def _passed(context: Context, taken: Fact, fact: Fact, original: Node, indices: int) -> Fact | None:
    inner, x = context.inside(INTEGERS if indices else OUTCOMES)
    if not (one := specialised(inner, taken, x)):
        return None
    if indices:
        found = _passed(inner, one, fact, original, indices - 1)
        return found and inner.leave(found)
    outcome, equal = inner.witness(one)
    there = inner.having(equal)
    if not (known := specialised(there, fact, outcome)) or not (
        value := solved(original(outcome), equal)
    ):
        return None
    rewrite = replaced(there, known.claim, original(outcome), value)
    return (
        None
        if outcome.label in rewrite[0].names
        else inner.leave(carried(known, known.claim, rewrite, rewrite[0]))
    )

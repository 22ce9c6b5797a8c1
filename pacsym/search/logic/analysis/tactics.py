"""Facts that relate the series and integrals of a goal to each other."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import NUMBER, ONE, ZERO, Node, lam, nonnegative
from pacsym.search.logic.analysis.forms import line, ratio
from pacsym.search.logic.analysis.integrals import area, is_finite, span, split
from pacsym.search.logic.analysis.premises import (
    attempt,
    cited,
    joined,
    linearly,
    must,
    ruled,
)
from pacsym.search.logic.analysis.series import is_series
from pacsym.search.logic.context import SETTLE, Context
from pacsym.search.logic.facts import Fact
from pacsym.search.logic.scalars import law
from pacsym.search.logic.shapes import literal, outer_parts, quotient, swapped, unknowns
from pacsym.search.logic.steps import by_cases


def _infinite_sums(node: Node) -> list[Node]:
    sums = (atom for atom in unknowns(node) if atom.op == "sum")
    return [s for s in sums if s.args[0].op == "interval" or is_series(s.args[0])]


def by_sign(context: Context, goal: Node, level: int) -> Fact | None:
    """The size of a series or an integral, by cases on its sign."""
    for atom in outer_parts(goal):
        if atom.op == "abs" and _infinite_sums(atom):
            test = nonnegative(atom.args[0])
            signed = partial(attempt, _without_size, atom, goal, level)
            return by_cases(context, goal, (test, ~test), signed)
    return None


def _without_size(atom: Node, goal: Node, level: int, context: Context) -> Fact:
    """The sign is known. With `abs` left in the goal, the same cases would be split again."""
    x = atom.args[0]
    side = x if nonnegative(x) in context.known else -x
    lemma = law("abs(x) == x", "x >= 0") if side is x else law("abs(x) == -x", "x <= 0")
    same = must(context.cite(lemma, x=x))
    plain = must(context.prove(swapped(goal, {atom: side}), level))
    return must(context.having(same, plain).prove(goal, SETTLE))


def with_relations(context: Context, goal: Node, level: int) -> Fact | None:
    if context.mode.get("related") or not (own := _infinite_sums(goal)):
        return None
    given = [s for fact in context.facts if literal(fact.claim) for s in _infinite_sums(fact.claim)]
    sums = list(dict.fromkeys([*own, *given]))[:5]
    for fact in _relations(context, sums, own):
        if fact and (
            proof := context.having(fact, related=True).prove(goal, max(level - 1, SETTLE))
        ):
            return proof
    return None


def _relations(context: Context, sums: list[Node], own: list[Node]) -> Iterator[Fact | None]:
    pairs = [(p, q) for p, q in permutations(sums, 2) if p in own or q in own]
    cuts = [fact for p, q in pairs if (fact := attempt(_cut, context, p, q))]
    yield joined(*cuts) if cuts else None
    for p, q in pairs:
        yield attempt(_cauchy_schwarz, context, p, q)
        for way in (1, -1):
            yield attempt(_moved, context, p, q, way)


def _cut(context: Context, whole: Node, piece: Node) -> Fact:
    """An interval, split at the ends of one inside it."""
    (domain, f), (inside, g) = whole.args, piece.args
    must((domain.op == inside.op == "interval" and f is g) or None)
    (a, b), (c, d) = domain.args, inside.args
    facts = [split(context, domain, f, c)] if c is not a and c.kind == NUMBER else []
    facts += [split(context, span(c, b), f, d)] if d is not b and d.kind == NUMBER else []
    return joined(*must(facts or None))


def _moved(context: Context, old: Node, new: Node, way: int) -> Fact:
    """The first integral, carried onto the interval of the second."""
    (image, f), (domain, g) = old.args, new.args
    must((image.op == domain.op == "interval" and f is not g and f.names & g.names) or None)
    (a, b), (c, d), x = image.args, domain.args, nodes.symbol("?x")
    if is_finite(image) and is_finite(domain):
        scale = ratio(b - a, d - c) if way > 0 else -ONE
    else:
        indices = (p.args[0] for p in nodes.subnodes(g(x)) if p.op == "at" and p.args)
        scale = must(line(must(next(indices, None)), x))[1] if way > 0 else -ONE
    start = a if way > 0 else b
    offset = start - scale * c if start.kind == c.kind == NUMBER else ZERO
    must(scale is not ONE or offset is not ZERO or None)
    return ruled(context, "affine", [domain, f, scale, offset])


def _cauchy_schwarz(context: Context, middle: Node, first: Node) -> Fact:
    """Where the square of one integrand is another times a third."""
    (domain, m), (other, a) = middle.args, first.args
    x = nodes.symbol("?x")
    b = nodes.abstract(x, must(quotient(m(x) * m(x), a(x)) if other is domain else None))
    sums = {"M": middle, "A": first, "B": area(domain, b)}
    facts = [ruled(context, "positive", [domain, a]), ruled(context, "positive", [domain, b])]
    for u, v in ((middle, first), (sums["B"] + 1, middle)):
        pieces = [[u * u, a], [u * v * -2, m], [v * v, b]]
        each = lam(lambda y: sum((c * f(y) for c, f in pieces), ZERO))  # noqa: B023
        both = (
            ruled(context, "additive", [domain, pieces]),
            ruled(context, "positive", [domain, each]),
        )
        facts.append(
            linearly(
                context, nonnegative(u * u * first - u * v * middle * 2 + v * v * sums["B"]), *both
            )
        )
    return cited(context, "Cauchy-Schwarz from two squares", *facts, **sums)

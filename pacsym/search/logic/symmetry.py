"""Independent entries may be exchanged for others with the same laws: moved, swapped or negated."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice, permutations

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import Scope, arity, curried
from pacsym.kernel.logic.nodes import ONE, ZERO, Node
from pacsym.search.logic import chance, values
from pacsym.search.logic.context import SETTLE, Context
from pacsym.search.logic.estimates import OUTCOME, deduced, is_mean
from pacsym.search.logic.facts import Fact
from pacsym.search.logic.shapes import entries, literal, outer_parts, parts, signed, swapped
from pacsym.search.logic.steps import solved


def by_symmetry(context: Context, goal: Node, level: int) -> Fact | None:
    """Prove the goal added to its image, or with one of its means replaced by the image."""
    term, sign = literal(goal) or (ZERO, "!=")
    if sign == "!=" or context.mode.get("mirrored"):
        return None
    for name, means, image in islice(_images(context, term), 6):
        facts = {atom: solved(atom, _same_mean(context, name, atom, image)) for atom in means}
        found = {atom: rewrite for atom, rewrite in facts.items() if rewrite}
        new = {atom: value for atom, (value, _) in found.items()}
        options = [term + swapped(term, new), *(swapped(term, {a: v}) for a, v in new.items())]
        for option in options if found else ():
            rest = context.having(mirrored=True).prove(signed(option, sign), level - 1)
            if rest and (fact := deduced(context, goal, rest, *(f for _, f in found.values()))):
                return fact
    return None


def _images(context: Context, term: Node) -> Iterator[tuple[str, list[Node], Node]]:
    """A family, the means that read it at several indices, and what may stand for it."""
    scope, copies = Scope(context.search.signature), [x for x, *_ in chance.copies(context)]
    for name in sorted(term.names.intersection(context.search.signature.random)):
        family = scope.family(name)
        if arity(family) != 2 or family(ZERO, OUTCOME).op != "at":
            continue
        reads = {
            atom: [e.args[0] for e in entries(atom) if e.label == name]
            for atom in outer_parts(term)
            if is_mean(atom)
        }
        means = [a for a, found in reads.items() if len(found) > 1 or any(i.loose for i in found)]
        if not means or not chance.sources(context):
            continue
        ranges = [p for atom in means for p in parts(atom) if p.op == "range" and not p.loose]
        taken = values.likely(context, family(nodes.symbol("index'"), OUTCOME))
        if len(taken) == 2 and taken[0] is -taken[1]:
            for domain in [nodes.INTEGERS] if name in copies else ranges[:1]:
                yield name, means, _negated(family, domain)
        if name in copies:
            indices = [index for atom in means for index in reads[atom]]
            for move in _moves(indices, ranges):
                yield name, means, nodes.lam(lambda i: family(move(i)))  # noqa: B023


def _negated(family: Node, domain: Node) -> Node:
    def entry(i: Node, w: Node) -> Node:
        inside = ONE if domain is nodes.INTEGERS else nodes.indicator(nodes.member(i, domain))
        return family(i, w) * (ONE - inside * 2)

    return curried(2, entry)


def _moves(indices: list[Node], ranges: list[Node]) -> Iterator[Node]:
    """Swaps of two indices that are named, and shifts from one block of indices to another."""
    named = list(dict.fromkeys(index for index in indices if not index.loose))[:4]
    for p, q in combinations(named, 2):

        def swap(i: Node, p: Node = p, q: Node = q) -> Node:
            at_p, at_q = (nodes.indicator(nodes.zero(i - end)) for end in (p, q))
            return i + (at_p - at_q) * (q - p)

        yield nodes.lam(swap)
    offsets = [nodes.collect(t for t in i.terms if not t[0].loose) for i in indices if i.loose]
    gaps = [
        first - second
        for starts in (offsets, [domain.args[0] for domain in ranges], named[::2])
        for first, second in permutations(dict.fromkeys(starts), 2)
    ]
    yield from (nodes.lam(gap.__add__) for gap in dict.fromkeys(gaps))


def _same_mean(context: Context, name: str, atom: Node, image: Node) -> Fact | None:
    family = Scope(context.search.signature).family(name)
    apart = (context.by("grouping", s, [image], level=SETTLE) for s in chance.sources(context))
    if not (fact := next(filter(None, apart), None)):
        return None
    template = nodes.replace(atom.args[1], {name: curried(2, lambda *a: nodes.symbol("copy'", *a))})
    return context.having(fact).by("same_law", "copy'", template, family, image, level=SETTLE)

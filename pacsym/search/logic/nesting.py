"""Changing the order of means and sums, so that a goal can be proved outcome by outcome."""

from __future__ import annotations

from collections.abc import Iterator

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import NUMBER, OUTCOMES, ZERO, Node
from pacsym.search.logic import chance, lifting
from pacsym.search.logic.context import SETTLE, Context
from pacsym.search.logic.estimates import OUTCOME, deduced, is_mean, is_random
from pacsym.search.logic.facts import Fact
from pacsym.search.logic.shapes import literal, outer_parts, signed, swapped, without
from pacsym.search.logic.steps import solved

_OTHER = nodes.symbol("other outcome'")
# An entry, and the range of the innermost sum around it if its index is that sum's.
_Block = tuple[Node, Node | None]


def under_one_mean(context: Context, goal: Node, level: int) -> Fact | None:
    """Sums of means as means of sums, as in the law of total probability."""
    term, sign = literal(goal) or (ZERO, "!=")
    facts, values = [], {}
    for atom in outer_parts(term) if sign != "!=" else ():
        if atom.op != "sum" or atom.args[0].kind != NUMBER:
            continue
        x = context.inside(atom.args[0])[1]
        means = [f for f in atom.args[1](x).factors if is_mean(f) and x.label in f.names]
        if len(means) == 1:
            each = without(atom.args[1](x), means[0]) * means[0].args[1](OUTCOME)
            both = nodes.abstract(x, nodes.abstract(OUTCOME, each))
            if found := solved(atom, context.by("exchange", atom.args[0], OUTCOMES, both)):
                values[atom] = found[0]
                facts.append(found[1])
    if not facts:
        return None
    rest = lifting.lift(context, signed(swapped(term, values), sign), max(level - 1, SETTLE + 1))
    return rest and deduced(context, goal, rest, *facts)


def by_conditioning(context: Context, goal: Node, level: int) -> Fact | None:
    """Hold some entries fixed, and take the mean over independent ones first."""
    term, sign = literal(goal) or (ZERO, "!=")
    if sign == "!=" or context.mode.get("conditioned") or not chance.sources(context):
        return None
    for atom in filter(is_mean, outer_parts(term)):
        body = atom.args[1](OUTCOME)
        blocks = list(dict.fromkeys(_blocks(body, None)))
        for block in blocks if len(blocks) == 2 else ():
            apart = nodes.abstract(OUTCOME, nodes.abstract(_OTHER, _moved(body, block, None)))
            facts = (
                context.by("decouple", s, apart, level=SETTLE) for s in chance.sources(context)
            )
            if found := solved(atom, next(filter(None, facts), None)):
                new = signed(swapped(term, {atom: found[0]}), sign)
                if rest := context.having(conditioned=True).prove(new, level):
                    return deduced(context, goal, rest, found[1])
    return None


def _as_block(node: Node, around: Node | None) -> _Block | None:
    is_entry = node.op in ("at", "holds") and node.args[-1:] == (OUTCOME,)
    return (node, around if node.loose else None) if is_entry else None


def _around(node: Node, around: Node | None) -> Node | None:
    return node.args[0] if node.op == "sum" else around


def _blocks(node: Node, around: Node | None) -> Iterator[_Block]:
    if block := _as_block(node, around):
        yield block
    elif is_random(node):
        for arg in node.args:
            yield from _blocks(arg, _around(node, around))


def _moved(node: Node, block: _Block, around: Node | None) -> Node:
    """The same term, with one block of entries read at the other outcome."""
    if _as_block(node, around) == block:
        return nodes.symbol(node.label, *node.args[:-1], _OTHER, op=node.op)
    if not is_random(node) or not node.args:
        return node
    args = [_moved(arg, block, _around(node, around)) for arg in node.args]
    return nodes.make(node.op, node.label, args)

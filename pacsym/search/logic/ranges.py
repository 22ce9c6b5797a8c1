"""Sums and products over ranges: short ones are written out, and the rest brought into line."""

from __future__ import annotations

from collections.abc import Iterator

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import ABOVE, NUMBER, ONE, ZERO, Node
from pacsym.search.logic.context import GLANCE, SETTLE, Context
from pacsym.search.logic.facts import Fact
from pacsym.search.logic.scalars import law
from pacsym.search.logic.shapes import (
    constant_part,
    entries,
    is_constant,
    linear_in,
    literal,
    parts,
    signed,
    swapped,
    unknowns,
)
from pacsym.search.logic.steps import Rewrite, solved

_LONGEST = 6
_LAST = {"sum": "last term of a sum", "prod": "last factor of a product"}
_FIRST = {"sum": "first term of a sum", "prod": "first factor of a product"}


def _ends(node: Node) -> tuple[Node, Node] | None:
    is_ranged = node.op in ("sum", "prod") and node.args[0].op == "range"
    return (node.args[0].args[0], node.args[0].args[1]) if is_ranged else None


def written_out(context: Context, node: Node) -> Rewrite | None:
    if not (ends := _ends(node)):
        return None
    (low, high), (domain, body) = ends, node.args
    values = {"a": body, "m": low, "n": high}
    if node.op == "sum" and is_constant(body):
        count = context.cite("length of a range", m=low, n=high)
        return solved(node, count or context.cite("length of any range", m=low, n=high))
    if context.prove(~nodes.nonnegative(high - low)):
        if node.op == "prod":
            return solved(node, context.by("no_factor", domain, body))
        return solved(node, context.cite("empty sum", H=domain, a=body))
    if (length := (high - low).value) is not None and length < _LONGEST:
        return solved(node, context.cite(_LAST[node.op], **values))
    return None


def aligned(context: Context, node: Node) -> Rewrite | None:
    """In the mode `ends`: shift an index until it stands alone, then move the ends to those."""
    chosen: tuple[tuple[Node, ...], ...] | None = context.mode.get("ends")
    if chosen is None or (node.op != "sum" and node.op != "prod"):
        return None
    domain, _body = node.args
    if domain.op not in ("range", "integers") or domain.args[0].kind != NUMBER:
        return None
    if found := _shifted(context, node):
        return found
    for fact in _moved(context, node, *chosen):
        if found := solved(node, fact):
            return found
    return None


def reciprocals(context: Context, node: Node) -> Rewrite | None:
    """A sum of 1/(n - i) or of 1/sqrt(i + 1) is one that the library knows, in other indices."""
    if node.op != "sum" or not _ends(node) or (body := node.args[1].args[0]).op != "inv":
        return None
    return None if any(entries(body)) else _shifted(context, node)


def power_unfolded(context: Context, node: Node) -> Rewrite | None:
    """In the step of an induction on k, r^k is r times the power of the hypothesis."""
    k = context.mode.get("unfold")
    if node.op != "pow" or not k or k.label in node.args[0].names:
        return None
    r, exponent = node.args
    line = linear_in(exponent, k)
    if not line or line[0] is not ONE or constant_part(exponent) < 0:
        return None
    lemma = law("r^(n + 1) == r*r^n", "n >= 0", integers="n")
    return solved(node, context.cite(lemma, r=r, n=exponent - 1))


def anchor(context: Context, node: Node) -> tuple[Node, Node] | None:
    """(s, c), where s is 1 or -1 and the body's leading index or argument is s*x + c."""
    x = context.inside(node.args[0])[1]
    atoms = [
        part for part in parts(node.args[1](x)) if part.op not in ("+", "*", "lam", "ge", "range")
    ]
    own = [atom for atom in atoms if atom.op in ("at", "holds") and x.label in atom.names]
    slopes = {line[0] for e in own for arg in e.args if (line := linear_in(arg, x))}
    if {ONE, -ONE} <= slopes:  # In a convolution, the family that is first by name leads.
        own = [entry for entry in own if entry.label == min(e.label for e in own if e.args)]
    indices = [arg for atom in own for arg in atom.args]
    indices = [arg for arg in indices if x.label in arg.names]
    arguments = [arg for atom in atoms for arg in atom.args if arg.kind == NUMBER]
    inner_ends = [part.args[1] for part in parts(node.args[1](x)) if part.op == "range"]
    for candidates in (indices, arguments, inner_ends):
        lines = [linear_in(index, x) for index in candidates if not index.loose]
        units = [
            line
            for line in lines
            if line and line[0] in (ONE, -ONE) and x.label not in line[1].names
        ]
        if units := [line for line in units if context.prove(nodes.integer(line[1]))]:
            slope, offset = min(
                units,
                key=lambda line: (line[0] is not ONE, len(line[1].names), constant_part(line[1])),
            )
            # The normal form may have turned a divisor n - i into i - n.
            end = node.args[0].args[slope is ONE]
            may_turn = not indices and offset.names and end.kind == NUMBER
            if may_turn and context.prove(nodes.nonnegative(-slope * end - offset)):
                return -slope, -offset
            return slope, offset
    return None


def shifted_ends(context: Context, node: Node) -> tuple[Node, Node]:
    low, high = node.args[0].args
    slope, offset = anchor(context, node) or (ONE, ZERO)
    if high is ABOVE:
        return (low + offset if slope is ONE else low), high
    return (low + offset, high + offset) if slope is ONE else (offset - high, offset - low)


def _shifted(context: Context, node: Node) -> Rewrite | None:
    slope, offset = anchor(context, node) or (ONE, ZERO)
    if (slope, offset) == (ONE, ZERO) or (slope is not ONE and node.args[0].args[1] is ABOVE):
        return None
    if node.op == "prod":
        (m, n), lemma = (
            node.args[0].args,
            f"{'shifting' if slope is ONE else 'reversing'} a product",
        )
        return solved(node, context.cite(lemma, a=node.args[1], m=m, n=n, c=offset))
    new = nodes.between("range", *shifted_ends(context, node))
    there, back = nodes.lam(lambda x: slope * x + offset), nodes.lam(lambda y: slope * (y - offset))
    return solved(node, context.by("reindex", node.args[0], new, node.args[1], there, back))


def _moved(
    context: Context, node: Node, lows: tuple[Node, ...], highs: tuple[Node, ...]
) -> Iterator[Fact | None]:
    (low, high), body = node.args[0].args, node.args[1]
    for end in lows:
        if (gap := (low - end).value) and abs(gap) <= _LONGEST:
            start = low - 1 if gap > 0 else low
            if high is ABOVE:
                yield context.cite("first term of a series", a=body, m=start)
            else:
                yield context.cite(_FIRST[node.op], a=body, m=start, n=high)
    if high is ABOVE:
        if low.value is None and lows and lows[0].value is not None:
            yield context.cite("tail of a series", GLANCE, a=body, m=lows[0], k=low - 1)
        return
    for end in highs:
        if (gap := (high - end).value) and abs(gap) <= _LONGEST:
            yield context.cite(_LAST[node.op], a=body, m=low, n=high if gap > 0 else high + 1)
    if node.op == "sum" and low.value is None and lows and lows[0].value is not None:
        yield context.cite("splitting a sum", a=body, m=lows[0], k=low - 1, n=high)


def choices_of_ends(context: Context, *terms: Node) -> list[tuple[tuple[Node, ...], ...]]:
    """Ways to choose one low end and one high end among those that differ by a number."""
    ranged = [
        part
        for term in terms
        for part in parts(term)
        if part.op in ("sum", "prod")
        and not part.loose
        and part.args[0].op in ("range", "integers")
    ]
    ranged = [node for node in ranged if node.args[0].args[0].kind == NUMBER]
    ends = [shifted_ends(context, node) for node in ranged]
    if len(set(ends)) < 2 and all(anchor(context, node) in (None, (ONE, ZERO)) for node in ranged):
        nested = any(p.op == "sum" and p.loose and p.args[0].loose for t in terms for p in parts(t))
        return [((), ())] * nested

    def one_of_each(side: int, pick: int) -> tuple[Node, ...]:
        groups: dict[Node, list[Node]] = {}
        for end in (pair[side] for pair in ends if pair[side] is not ABOVE):
            groups.setdefault(end - nodes.constant(constant_part(end)), []).append(end)
        picked = (sorted(group, key=constant_part)[pick] for group in groups.values())
        return tuple(sorted(picked, key=lambda end: end.value is None))

    return list(dict.fromkeys((one_of_each(0, low), one_of_each(1, 0)) for low in (-1, 0)))


def cut_at_an_index(context: Context, goal: Node, level: int) -> Fact | None:
    """Treat the terms up to an index that the goal speaks of apart from those after it."""
    term, sign = literal(goal) or (ZERO, "")
    indices = [k for k in unknowns(term) if nodes.integer(k) in context.known and not k.args]
    for atom in (atom for atom in unknowns(term) if atom.op == "sum" and _ends(atom)):
        m, n = atom.args[0].args
        for k in (k for k in indices if k.names.isdisjoint(atom.args[0].names)):
            fact = context.cite("splitting a sum", a=atom.args[1], m=m, k=k, n=n)
            if fact and (found := solved(atom, fact)):
                new = context.prove(signed(swapped(term, {atom: found[0]}), sign), level - 1)
                return new and context.having(new, fact, plain=True).prove(goal, SETTLE)
    return None

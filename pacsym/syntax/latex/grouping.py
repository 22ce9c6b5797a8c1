"""Grouping that the page does not show: bare bars, and braces, which print nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from pacsym.kernel.language.terms import SIGNS
from pacsym.syntax.latex.tokens import Node, Nodes, NotAlgebra, Unreadable
from pacsym.syntax.latex.vocabulary import GAPS, PREFIX_FUNCTIONS

Choose = Callable[[int], int]

OPERATORS = frozenset({"+", "-", "*", r"\times", "/"})
POSTFIX = frozenset({"^", "_", "!", "'", r"\%"})
_MOST_BARS = 24


def split(nodes: Sequence[Node], marks: Sequence[str]) -> tuple[list[Nodes], list[Node]]:
    """The stretches between the marks, and the marks."""
    places = [place for place, node in enumerate(nodes) if node.text in marks]
    bounds = zip([-1, *places], [*places, len(nodes)], strict=True)
    return [tuple(nodes[a + 1 : b]) for a, b in bounds], [nodes[place] for place in places]


def is_sum(nodes: Sequence[Node]) -> bool:
    return any(node.text in ("+", "-") for node in nodes)


def without_gaps(nodes: Sequence[Node]) -> Nodes:
    """Drop alignment marks and line breaks, unless they part two formulas."""
    kept: list[Node] = []
    gap, is_broken = None, False
    joints = OPERATORS | SIGNS.keys() | {",", "."}
    for place, node in enumerate(nodes):
        if node.text in GAPS:
            gap, is_broken = node, node.text == r"\\" or (is_broken and gap is not None)
            continue
        # Many books end a line with a sign, and repeat that sign to start the next.
        if gap and is_broken and kept and node.text in OPERATORS | SIGNS.keys():
            if kept[-1].text == node.text:
                gap = None
                continue
            if kept[-1].text == "-" and node.text == "+":
                raise Unreadable("the signs around this line break differ: keep one", node.at)
        if gap and kept and kept[-1].text not in joints:
            row = split(nodes[place:], [r"\\"])[0][0]
            starts_anew = node.text == "-" and _has_relation(row) and _has_relation(kept)
            if node.text not in joints or starts_anew:
                raise Unreadable("this gap parts two formulas: pass each on its own", gap.at)
        kept.append(node)
        gap = None
    return tuple(kept)


def _has_relation(nodes: Sequence[Node]) -> bool:
    return any(node.text in SIGNS for node in nodes)


def open_statements(nodes: Sequence[Node]) -> Nodes:
    """Take away braces, boxes and colours that enclose a relation."""
    opened: list[Node] = []
    for node in nodes:
        inside = open_statements(node.args[0]) if node.closer == "}" else ()
        opened += inside if _has_relation(inside) else [node]
    return tuple(opened)


def open_braces(nodes: Nodes, choose: Choose) -> Nodes:
    r"""Offer both readings of `2{a+b}` and `{ab}^2`, which print as `2a+b` and `ab^2`."""
    opened: list[Node] = []
    for place, node in enumerate(nodes):
        before = nodes[place - 1].text if place else "+"
        after = nodes[place + 1].text if place + 1 < len(nodes) else "+"
        inside = node.args[0] if node.closer == "}" else ()
        is_loose = is_sum(inside) and not (before == "+" and after in ("+", "-"))
        if inside and inside[0].text == "-" and not is_sum(inside[1:]):
            is_loose = before not in OPERATORS or after in POSTFIX
        symbols = sum(part.text not in POSTFIX and not part.text.isdigit() for part in inside)
        is_product = symbols + any(part.text.isdigit() for part in inside) > 1
        if (is_loose or (is_product and after in POSTFIX)) and choose(2):
            opened += inside
        else:
            opened.append(node)
    return tuple(opened)


def pair_bars(nodes: Nodes, choose: Choose) -> Nodes:
    """Turn bare bars into brackets, in one of the ways that leave every bracket a term."""
    for bar, kind in ((r"\|", "Vert"), ("|", "vert")):
        places = [place for place, node in enumerate(nodes) if node.text == bar]
        if not places:
            continue
        if len(places) > _MOST_BARS:
            raise Unreadable(r"too many bars to pair: use \lvert and \rvert", nodes[places[0]].at)
        pairings = list(islice(_pairings(nodes, places, ()), 4))
        if not pairings:
            raise NotAlgebra("these bars do not pair up", nodes[places[-1]].at)
        opening = dict(zip(places, pairings[choose(len(pairings))], strict=True))
        levels: list[list[Node]] = [[]]
        for place, node in enumerate(nodes):
            if place not in opening:
                levels[-1].append(node)
            elif opening[place]:
                levels.append([node])
            else:
                first, *inside = levels.pop()
                levels[-1].append(Node(rf"\l{kind}", first.at, (tuple(inside),), rf"\r{kind}"))
        nodes = tuple(levels[0])
    return nodes


def _pairings(
    nodes: Nodes, places: list[int], opens: tuple[bool, ...]
) -> Iterator[tuple[bool, ...]]:
    depth = 2 * sum(opens) - len(opens)
    if depth > len(places) - len(opens):
        return
    if len(opens) == len(places):
        yield opens
        return
    place = places[len(opens)]
    before = nodes[place - 1].text if place else "+"
    after = nodes[place + 1].text if place + 1 < len(nodes) else "*"
    follows_opener = bool(opens) and opens[-1] and places[len(opens) - 1] == place - 1
    if before == "_" and place > 1:
        before = nodes[place - 2].text if nodes[place - 2].text in PREFIX_FUNCTIONS else before
    follows_term = not (follows_opener or before in OPERATORS or before in PREFIX_FUNCTIONS)
    if depth and follows_term:
        yield from _pairings(nodes, places, (*opens, False))
    if after not in OPERATORS | POSTFIX or (after == "-" and not (follows_term and depth)):
        yield from _pairings(nodes, places, (*opens, True))

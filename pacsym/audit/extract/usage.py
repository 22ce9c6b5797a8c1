"""How formulas use their letters: before an argument, as a number, or under an upper index."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from pacsym.syntax.latex.cursor import mark
from pacsym.syntax.latex.grammar import ROUND
from pacsym.syntax.latex.tokens import Node, Nodes
from pacsym.syntax.latex.tree import source

_LIST = (",", ";", "<", ">", "<=", ">=", "==", "!=")
_INDEX = re.compile(r"([A-Za-z]|\\[a-z]+)([-+]1)?|[01]")


@dataclass
class Usage:
    functions: set[str] = field(default_factory=set)
    operands: set[str] = field(default_factory=set)  # Numbers that are not only mentioned.
    # Letters with a superscript that may be an index, and letters that also go without one.
    raised: set[str] = field(default_factory=set)
    level: set[str] = field(default_factory=set)

    def study(self, nodes: Iterable[Node], is_inner: bool = False) -> None:
        row = [node for node in nodes if node.text != "_" and not mark(node)]
        for place, node in enumerate(row):
            if node.name:
                self._note(node.name, (*row[place + 1 : place + 3], Node("", 0), Node("", 0)))
                following = row[place + 1].text if place + 1 < len(row) else ""
                is_applied = following in ROUND or (
                    following == "^" and node.name in self.functions
                )
                self.operands.update([node.name] * (not is_applied and (len(row) > 1 or is_inner)))
            if not node.name:
                for argument in node.args:
                    self.study(argument, is_inner=True)

    def _note(self, name: str, following: Nodes) -> None:
        is_raised = following[0].text == "^" and bool(following[0].args)
        bracket = following[is_raised]
        if bracket.closer and bracket.text in ROUND and is_argument(bracket):
            self.functions.add(name)
        is_index = is_raised and _INDEX.fullmatch(source(following[0].args[0]))
        (self.raised if is_index else self.level).add(name)


def is_list(bracket: Node) -> bool:
    return any(node.text in _LIST for node in bracket.args[0])


def is_argument(bracket: Node) -> bool:
    """Whether a bracket holds what no factor would: one symbol, a list or an event."""
    inside = [node for node in bracket.args[0] if node.text != "_" and not mark(node)]
    return is_list(bracket) or (len(inside) == 1 and bool(inside[0].name or not inside[0].args))

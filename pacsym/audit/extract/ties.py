"""Which letters a document ever sets equal to each other or to a number, and in whatever case."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from pacsym.audit.extract import structure
from pacsym.audit.extract.layout import Chain
from pacsym.kernel.language.terms import Num, Term, variables
from pacsym.syntax.latex.tokens import Node, Unreadable
from pacsym.syntax.plain import to_plain

UNREAD = "?"
# For each label, the labels and numbers that it is set equal to.
Partners = Mapping[str, frozenset[str]]

_EQUATING = ("==", ":=", r"\equiv", r"\approx", r"\leftarrow", r"\gets")
# In formulas, either way. A letter's values in far examples say nothing of it here.
_NAME_REACH, _VALUE_REACH = 200, 30


class Ties:
    def __init__(self) -> None:
        self._stated: dict[str, list[tuple[int, Chain, frozenset[str]]]] = defaultdict(list)

    def study(
        self,
        place: int,
        chain: Chain,
        signs: Sequence[Node],
        sides: Sequence[list[Term] | Unreadable],
    ) -> None:
        if any(sign.text in _EQUATING for sign in signs):
            lists = (any(node.text == "," for node in nodes) for nodes in chain.parts[0])
            marks = [_mark(side) for side, is_list in zip(sides, lists, strict=True) if not is_list]
            for position, mark in enumerate(marks):
                others = frozenset(marks[:position] + marks[position + 1 :]) - {""}
                self._stated[mark] += [(place, chain, others)] * bool(others)

    def near(self, terms: Iterable[Term], place: int, own: Chain | None) -> Partners:
        found = {
            name: frozenset(
                other
                for there, chain, others in self._stated.get(name, ())
                if chain is not own
                for other in others
                if abs(there - place) <= (_NAME_REACH if other[0].isalpha() else _VALUE_REACH)
            )
            for term in terms
            for name in (label(term), structure.head(term))
        }
        return {name: others for name, others in found.items() if others}


def label(leaf: Term) -> str:
    """`x[0]` is a thing of its own, but `x[i]` may be any entry."""
    indices = structure.arguments(leaf)
    is_numbered = indices and all(isinstance(index, Num) for index in indices)
    return to_plain(leaf) if is_numbered and structure.head(leaf) else structure.head(leaf)


def _mark(side: list[Term] | Unreadable) -> str:
    """A side's name or number. A compound one has none: its equation is put to use as it is."""
    if isinstance(side, Unreadable):
        return UNREAD
    if not variables(side[0]) and structure.size(side[0]) < 4:
        return to_plain(side[0])
    return label(side[0])

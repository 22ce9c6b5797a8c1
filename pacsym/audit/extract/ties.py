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
_REACH = 200  # In formulas, either way.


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
            marks = [_mark(side) for side in sides]
            for position, mark in enumerate(marks):
                others = frozenset(marks[:position] + marks[position + 1 :]) - {""}
                self._stated[mark] += [(place, chain, others)] * bool(others)

    def near(self, terms: Iterable[Term], place: int, own: Chain | None) -> Partners:
        found = {
            name: frozenset(
                other
                for there, chain, others in self._stated.get(name, ())
                if chain is not own and abs(there - place) <= _REACH
                for other in others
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

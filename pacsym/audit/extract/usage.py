"""How formulas use their letters: before an argument, as a number, or under an upper index."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from pacsym.kernel.language.terms import App, Relation, Var, number, subterms, variables
from pacsym.syntax.latex.cursor import Cursor, mark
from pacsym.syntax.latex.grammar import ROUND
from pacsym.syntax.latex.tokens import Node, Nodes
from pacsym.syntax.latex.tree import source

_LIST = (",", ";", "<", ">", "<=", ">=", "==", "!=")
_INDEX = re.compile(r"([A-Za-z]|\\[a-z]+)([-+]1)?|[01]")
_UPPER_INDEX = re.compile(r"([u-zSDW]|theta)(_.*)?\^[tij](_.*)?|(w|theta)(_.*)?\^k")
_RATES = ("beta", "gamma", "rho", "kappa", "c", "q", "r")
_SHORT_WORDS = ("Tr", "tr", "KL", "TV", "SD", "sd", "Re", "Im", "rk", "cdf", "pdf", "pmf")


@dataclass
class Usage:
    functions: set[str] = field(default_factory=set)
    operands: set[str] = field(default_factory=set)  # Numbers that are not only mentioned.
    # Letters with a superscript that may be an index, and letters that also go without one.
    raised: set[str] = field(default_factory=set)
    level: set[str] = field(default_factory=set)
    differentials: set[str] = field(default_factory=set)  # The x of each dx.

    def study(self, nodes: Iterable[Node], is_inner: bool = False) -> None:
        row = [node for node in nodes if node.text != "_" and not mark(node)]
        for place, node in enumerate(row):
            if node.name:
                if place and row[place - 1].text in ("d", r"\differential"):
                    self.differentials.add(node.name)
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


def has_upper_index(relation: Relation) -> bool:
    """Whether what reads as a power may be an index, as in `w^{t+1}`."""
    for side in (relation.left, relation.right) if relation.sign == "==" else ():
        match side:
            case App("pow", (Var(name), exponent)):
                if exponent == number(0) or (variables(exponent) == ("t",) and name not in _RATES):
                    return True
    parts = (*subterms(relation.left), *subterms(relation.right))
    terms = [arg for p in parts if isinstance(p, App) and p.op != "pow" for arg in p.args]
    # A letter that is also added up or multiplied as it is, beside a sum, makes a power series.
    has_sum = any(isinstance(part, App) and part.op == "sum" for part in parts)
    for part in parts:
        match part:
            case App("pow", (Var(name), exponent)) if not (has_sum and Var(name) in terms):
                if _UPPER_INDEX.fullmatch(f"{name}^{'.'.join(variables(exponent))}"):
                    return True
    return False


def has_falling_range(relation: Relation) -> bool:
    """Whether a sum or a product counts down, as from n to 1."""
    parts = (*subterms(relation.left), *subterms(relation.right))
    ends = (p.args[2:] for p in parts if isinstance(p, App) and p.op in ("sum", "prod"))
    return any(variables(low) and high in ([number(0)], [number(1)]) for low, *high in ends)


def join_word(row: Cursor) -> None:
    """Make one symbol of the letters ahead, if they spell a word."""
    start = row.position
    while _is_letter(row.ahead()) and (row.position == start or not row.ahead().spaced):
        row.take()
    word = "".join(node.text for node in row.since(start))
    is_bracketed = bool(row.ahead().closer) and row.next in ROUND
    is_long = len(word) > 3 and not word.isupper()
    is_word = len(word) > 2 and (is_long or (is_bracketed and is_argument(row.ahead())))
    is_word = is_word and bool(re.search("[aeiouAEIOU]", word))
    # As in Tr[AB] or KL(p, q).
    is_named = is_bracketed and (word in _SHORT_WORDS or (len(word) > 2 and word.isupper()))
    if (
        is_word
        or is_named
        or (
            is_bracketed
            and len(word) > 1
            and word[0].isupper()
            and word[1:].islower()
            and row.next == "["
        )
    ):
        row.nodes = (*row.nodes[:start], _word(word, row.nodes[start]), *row.nodes[row.position :])
    row.position = start


def _is_letter(node: Node) -> bool:
    return len(node.text) == 1 and node.text == node.name


def _word(word: str, first: Node) -> Node:
    return Node(
        r"\mathrm", first.at, (tuple(Node(letter, first.at) for letter in word),), name=word
    )

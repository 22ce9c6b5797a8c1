"""A place in a row of nodes, and the readers of its smallest parts: numbers and names."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pacsym.kernel.errors import InputError
from pacsym.kernel.language import parser
from pacsym.kernel.language.terms import Term
from pacsym.syntax.latex.tokens import Node, Nodes, NotAlgebra, Unreadable
from pacsym.syntax.latex.tree import is_digit, source

_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_EXPONENT = re.compile(r"[eE][-+]?\d+")
_SUBSCRIPT_WORDS = {"+": "_plus_", "-": "_minus_", ",": "_", "{,}": "_", "'": "_prime"}


class Cursor:
    def __init__(self, nodes: Nodes, at: int) -> None:
        self.nodes = nodes
        self.position = 0
        self._end = Node("", nodes[-1].at if nodes else at)

    def ahead(self, distance: int = 0) -> Node:
        place = self.position + distance
        return self.nodes[place] if 0 <= place < len(self.nodes) else self._end

    @property
    def next(self) -> str:
        return self.ahead().text

    def take(self) -> Node:
        self.position += 1
        return self.ahead(-1)

    def since(self, start: int) -> Nodes:
        return self.nodes[start : self.position]

    def scripts(self) -> dict[str, Node]:
        """A subscript and a superscript, in either order."""
        found: dict[str, Node] = {}
        while self.next in ("^", "_") and self.next not in found:
            script = self.take()
            if not script.args:
                raise Unreadable(f"nothing follows {script.text}", script.at)
            found[script.text] = script
        return found

    def at_number(self) -> bool:
        is_fraction = self.next == "." and is_digit(self.ahead(1)) and not self.ahead(1).spaced
        return is_digit(self.ahead()) or is_fraction

    def number(self) -> Term:
        first = self.take()
        text = first.text
        while self._continues_number():
            text += self.take().text
        if _THOUSANDS.fullmatch(digits := text.replace("{,}", ",")):
            text = digits.replace(",", "")
        elif "," in text.replace("{,}", ""):
            advice = "write a decimal point, or pass each formula on its own"
            raise NotAlgebra(f"{text} is one number or several: {advice}", first.at)
        try:
            return parser.parse_term(text.replace("{,}", ".") + self._exponent(text))
        except Unreadable:
            raise
        except InputError as error:
            problem = "is not a number" if "digits" not in str(error) else "has too many digits"
            raise Unreadable(f"{text[:20]} {problem}", first.at) from None

    def _continues_number(self) -> bool:
        if self.ahead().spaced:
            return False
        if self.next in (".", ",", "{,}"):
            return is_digit(self.ahead(1)) and not self.ahead(1).spaced
        return is_digit(self.ahead())

    def _exponent(self, mantissa: str) -> str:
        """The `e-6` of `1e-6`."""
        glued = ""
        while len((node := self.ahead(len(glued))).text) == 1 and not node.spaced:
            glued += node.text
            if not re.fullmatch(r"[eE][-+]?\d*", glued):
                break
        if not (found := _EXPONENT.match(glued)):
            return ""
        is_plain_to_see = mantissa == "1" or "." in mantissa or found[0][2:3] == "0"
        if not (found[0][1].isdigit() or is_plain_to_see):
            letter, power = found[0][0], found[0][1:]
            spellings = rf"{mantissa} \cdot 10^{{{power}}} or {mantissa} {letter} {power}"
            raise Unreadable(f"{mantissa}{found[0]} is ambiguous: write {spellings}", node.at)
        self.position += len(found[0])
        return found[0]


def mark(script: Node) -> str:
    """The suffix for a prime or a star, or nothing if the node is neither."""
    marks = [node.text for node in script.args[0]] if script.args else [script.text]
    if script.text in ("^", "'") and marks and set(marks) == {"'"}:
        return "_prime" * len(marks)
    return "_star" if script.text in ("^", "_") and marks == ["*"] else ""


def subscript_name(nodes: Sequence[Node]) -> str:
    """`t_plus_1` for the subscript `t+1`."""
    pieces = []
    for node in nodes:
        if node.name or is_digit(node) or node.text in _SUBSCRIPT_WORDS:
            pieces.append(node.name or _SUBSCRIPT_WORDS.get(node.text, node.text))
        elif node.text in ("{", "_") and node.args:
            pieces.append("_" * (node.text == "_") + subscript_name(node.args[0]))
        elif node.text[1:].isalpha() and not node.args:
            pieces.append(node.text[1:])
        else:
            raise NotAlgebra(f"the subscript {source(nodes)} cannot be part of a name", node.at)
    return "".join(pieces)

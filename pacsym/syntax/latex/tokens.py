"""Text to TeX's tokens, and Unicode signs to the LaTeX that they stand for."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from pacsym.kernel.errors import InputError


class Node(NamedTuple):
    """A token, or a command or bracket with what it encloses. `at` is where it was typed."""

    text: str
    at: int
    args: tuple[Nodes, ...] = ()
    closer: str = ""
    name: str = ""  # The plain name, if this is a symbol.
    spaced: bool = False
    fault: str = ""  # Why TeX would not set this as its author meant.


Nodes = tuple[Node, ...]


class Unreadable(InputError):
    """The formula is malformed at `at`."""

    def __init__(self, problem: str, at: int) -> None:
        super().__init__(problem)
        self.at = at


class NotAlgebra(Unreadable):
    """The formula is well formed, but outside the language of claims."""


_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\s+|.", re.DOTALL)
_SPELLINGS = (
    r"−–‐‑- ·⋅∙•∗\cdot ×\times ÷\div ∕⁄/ ≤⩽≦\le ≥⩾≧\ge ≠\ne ≈\approx ≔:= ∈\in ⇒⟹\implies ⇔⟺\iff "
    r"′’' ∣| ‖\| ⌊\lfloor ⌋\rfloor ⌈\lceil ⌉\rceil ⟨\langle ⟩\rangle √\surd ∛\surd_3 ∜\surd_4 "
    r"∑\sum ∞\infty …⋯\dots ℓ\ell ∆\Delta ɛ\epsilon ℯⅇe ∏\prod ∫\int ∀\forall ∃\exists ∉\notin "
    r"∧\land ∨\lor ¬\lnot ∩\cap ∪\cup ⋂\bigcap ⋃\bigcup ∖\setminus ⊤\top ∥\| ∼\sim ±\pm 〈\langle "
    r"〉\rangle ϖ\varpi"
)
_SIGNS = {
    sign: latex for signs, latex in re.findall(r"([^ -~]+)(\S+)", _SPELLINGS) for sign in signs
} | dict.fromkeys("\u200b\u2061\u2062\ufeff", " ")
_ACCENTS = {
    "\u20d7": r"\vec",
    "\u0302": r"\hat",
    "\u0303": r"\tilde",
    "\u0304": r"\bar",
    "\u0305": r"\bar",
}
_GREEK_LETTER = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (\w+)")
_ALPHABETS = {"SCRIPT": "cal", "DOUBLE-STRUCK": "bb", "BOLD": "bf", "FRAKTUR": "frak"}


def tokenize(text: str, start: int = 0) -> list[Node]:
    """Commands and single characters. A run of white space is one token."""
    return [Node(found[0], start + found.start()) for found in _TOKEN.finditer(text)]


def from_unicode(tokens: Sequence[Node]) -> Iterator[Node]:
    for script, run in groupby(_with_accents(tokens), _script):
        members = list(run)
        if script:
            inside = "".join(_spelling(_folded(token.text)) for token in members)
            yield from _placed(f"{script}{{{inside}}}", members[0])
            continue
        for token in members:
            if token.text.isascii():
                yield token
            else:
                yield from _placed(_spelling(token.text), token)


def _with_accents(tokens: Sequence[Node]) -> list[Node]:
    r"""`p̂` as `\hat p`, whether it is one character or two."""
    result: list[Node] = []
    for token in tokens:
        parts = unicodedata.normalize("NFD", token.text)
        if parts[-1:] in _ACCENTS and len(token.text) == 1 and (parts[:-1] or result):
            letter = Node(parts[:-1], token.at) if parts[:-1] else result.pop()
            result += [Node(_ACCENTS[parts[-1]], letter.at), letter]
        else:
            result.append(token)
    return result


def _placed(text: str, origin: Node) -> Iterator[Node]:
    return (Node(piece, origin.at) for piece in _TOKEN.findall(text))


def _folded(character: str) -> str:
    return unicodedata.normalize("NFKC", character)


def _script(token: Node) -> str:
    if token.text.isascii() or len(token.text) > 1:
        return ""
    kind = unicodedata.decomposition(token.text).partition(" ")[0]
    return {"<super>": "^", "<sub>": "_"}.get(kind, "")


def _spelling(character: str) -> str:
    if character in _SIGNS or len(character) > 1:
        return _SIGNS.get(character, character)
    folded = _folded(character)
    if unicodedata.decomposition(character).startswith("<fraction>"):
        top, _, bottom = folded.partition("⁄")
        return rf"\frac{{{top}}}{{{bottom}}}"
    if len(folded) == 1 and (letter := _GREEK_LETTER.fullmatch(unicodedata.name(folded, ""))):
        word = letter[2].lower().replace("lamda", "lambda")
        folded = "\\" + (word if letter[1] == "SMALL" else word.title()) + " "
    for style, suffix in _ALPHABETS.items():
        if style in unicodedata.name(character, ""):
            return rf"\math{suffix}{{{folded}}}"
    return folded

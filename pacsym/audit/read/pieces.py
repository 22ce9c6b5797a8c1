"""What a scanner makes of a document: prose, formulas and annotations, in order."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from pacsym.audit.read.stream import ANNOTATION
from pacsym.syntax.latex.tokens import Node, Nodes

DISPLAYS = (
    "equation|align|alignat|flalign|xalignat|gather|multline|eqnarray|displaymath|IEEEeqnarray|"
    "dmath|xxalignat|aligned|split|gathered"
)
# How the prose records a formula, the end of a paragraph and the start of a section.
FORMULA, PARAGRAPH, SECTION = "\ue000", "\ue001", "\ue002"

_REACH = 400
_STOP = r"(?<!\b[a-zA-Z])(?<!\bEq)(?<!\bcf)[.!?](?=[\s)*_]|\ue001|$)|[。！？]"
_SENTENCE_END = re.compile(rf"{_STOP}|[{PARAGRAPH}{SECTION}]")
_LAYOUT = re.compile(r"\s+|\\[,;!\\ ]|\\(?:q?quad|nonumber|notag|qedhere)|&")


@dataclass(frozen=True)
class Maths:
    tokens: Nodes
    at: int
    is_display: bool
    is_closed: bool = True


# Prose, a formula, or an annotation.
Piece = str | Maths | Node


@dataclass(frozen=True)
class Passage:
    """A formula in its surroundings. Other formulas show in the prose as `FORMULA`."""

    maths: Maths
    before: str  # From the start of its sentence.
    after: str  # To the end of its sentence.
    next_sentence: str
    gap: str  # The prose since the formula before.
    sentence: int
    paragraph: int
    section: int


@dataclass(frozen=True)
class Document:
    passages: list[Passage]
    annotations: list[Node]
    # The prose between formulas: `prose[i]` stands before `passages[i]`.
    prose: list[str]
    # For each annotation, the number of the formula that it stands in or before.
    places: list[int]
    # Where those stand that are inside a formula.
    inner: frozenset[int]


def assemble(pieces: Iterable[Piece]) -> Document:
    formulas: list[Maths] = []
    stretches: list[list[str]] = [[]]
    annotations: list[Node] = []
    places: list[int] = []
    inner: set[int] = set()
    for piece in pieces:
        if isinstance(piece, str):
            stretches[-1].append(piece)
            continue
        tokens = piece.tokens if isinstance(piece, Maths) else (piece,)
        found = [token for token in tokens if token.text == ANNOTATION]
        annotations += found
        places += [len(formulas)] * len(found)
        if isinstance(piece, Maths):
            inner.update(token.at for token in found)
            kept = tuple(token for token in tokens if token.text != ANNOTATION)
            formulas.append(Maths(kept, piece.at, piece.is_display, piece.is_closed))
            stretches.append([_closing_mark(kept)])
    displays = [False, *(maths.is_display for maths in formulas), False]
    prose = [_tidy("".join(parts), *displays[i : i + 2]) for i, parts in enumerate(stretches)]
    return Document(_passages(formulas, prose), annotations, prose, places, frozenset(inner))


def _closing_mark(tokens: Nodes) -> str:
    ending = _LAYOUT.sub("", "".join(token.text for token in tokens[-40:]))
    ending = re.sub(r"\\(?:end|label|tag)\*?\{[^{}]*\}|\\right\.", "", ending)
    return f"{ending[-1]} " if ending.endswith((".", ",")) else ""


def _tidy(prose: str, follows_display: bool, precedes_display: bool) -> str:
    """The blank lines around a display do not end its paragraph."""
    prose = re.sub(rf" ?{PARAGRAPH}[ {PARAGRAPH}]*", PARAGRAPH, re.sub(r"\s+", " ", prose))
    if precedes_display:
        prose = prose.removesuffix(PARAGRAPH).rstrip() + " "
    start = re.match(rf"([.,]?){PARAGRAPH}(.?)", prose)
    if follows_display and start and not start[2].isupper():
        prose = prose.replace(PARAGRAPH, " ", 1)
    return prose


def _passages(formulas: list[Maths], prose: list[str]) -> list[Passage]:
    whole = FORMULA.join(prose)
    passages = []
    position = sentence = paragraph = section = 0
    for maths, gap in zip(formulas, prose, strict=False):
        position += len(gap) + 1
        sentence += (
            sum(bool(part.strip()) for part in _SENTENCE_END.split(f"{FORMULA}{gap}{FORMULA}")) - 1
        )
        paragraph += gap.count(PARAGRAPH) + gap.count(SECTION)
        section += gap.count(SECTION)
        before = _SENTENCE_END.split(whole[max(0, position - _REACH) : position - 1])[-1]
        after, *rest = _SENTENCE_END.split(whole[position : position + _REACH].split(SECTION)[0])
        following = next((part for part in rest if part.strip()), "")
        passages.append(Passage(maths, before, after, following, gap, sentence, paragraph, section))
    return passages

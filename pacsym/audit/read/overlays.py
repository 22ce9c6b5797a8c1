"""Beamer's overlays: one formula in the source may be several on the slides."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import count

from pacsym.audit.read.stream import Stream, bare, text_of
from pacsym.syntax.latex.tokens import Nodes
from pacsym.syntax.latex.vocabulary import commands

NEVER_SHOWN = re.compile(
    r"\s*<\s*(?:(?:(?:beamer|presentation|all):)?0\s*[>|]|(?:handout|article)>)"
)

_OVERLAYS = commands("only uncover visible onslide invisible alt temporal")
_SLIDES = frozenset(range(1, 100))
# A token's place in the formula, with the slides that show it.
_Shown = tuple[int, frozenset[int]]


def on_slides(tokens: Nodes) -> list[Nodes]:
    """What the slides show, without those that only show a part of what another does."""
    if not any(token.text in _OVERLAYS for token in tokens):
        return [tokens]
    numbered = tuple(token._replace(at=place) for place, token in enumerate(tokens))
    shown = list(_shown(numbered, _SLIDES, count(1)))
    views = dict.fromkeys(frozenset(p for p, on in shown if n in on) for n in sorted(_SLIDES))
    fullest = (view for view in views if not any(view < other for other in views))
    return [tuple(tokens[place] for place in sorted(view)) for view in fullest]


def _shown(tokens: Nodes, outer: frozenset[int], pauses: Iterator[int]) -> Iterator[_Shown]:
    stream, current = Stream(tokens, lambda _: None), outer
    while stream.pending:
        token = stream.pending.pop()[0]
        if token.text == r"\only" and stream.next() == "{":  # Its slides may come last.
            inside = stream.argument()
            slides = _specification(stream, pauses) if stream.peek() == "<" else _SLIDES
            yield from _shown(bare(inside), current & slides, pauses)
            continue
        if token.text not in _OVERLAYS or not re.match(r"\s*<[^<>]*>", stream.ahead()):
            current = outer if token.text == r"\onslide" else current
            yield token.at, current
            continue
        slides = _specification(stream, pauses)
        if token.text == r"\onslide" and stream.next() != "{":
            current = outer & slides
            continue
        before = frozenset(range(min(slides, default=0)))
        branches = {
            r"\invisible": [_SLIDES - slides],
            r"\alt": [slides, _SLIDES - slides],
            r"\temporal": [before, slides, _SLIDES - slides - before],
        }
        for branch in branches.get(token.text, [slides]):
            yield from _shown(stream.tokens(), current & branch, pauses)


def _specification(stream: Stream, pauses: Iterator[int]) -> frozenset[int]:
    stream.skip("<")
    modes = text_of(bare(stream.until(">"))).replace(" ", "").split("|")
    own = next((m for m in modes if not re.match("handout|article|trans|alert", m)), "-")
    own = own.rpartition(":")[2]
    if "+" in own:
        own = own.replace("+", str(next(pauses)))
    slides: set[int] = set()
    for part in own.split(","):
        if not (found := re.fullmatch(r"(\d{0,2})(-?)(\d{0,2})", part)):
            return _SLIDES
        first = int(found[1] or 1)
        slides.update(range(first, int(found[3] or 99) + 1) if found[2] else [first])
    return frozenset(slides)

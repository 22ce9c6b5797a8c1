"""Find the formulas of a TeX document."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from pacsym.audit.read.overlays import on_slides
from pacsym.audit.read.pieces import DISPLAYS, PARAGRAPH, SECTION, Maths, Piece
from pacsym.audit.read.sources import Sources
from pacsym.audit.read.stream import ANNOTATION, text_of
from pacsym.kernel.limits import BRACKET_DEPTH
from pacsym.syntax.latex.tokens import Node, tokenize
from pacsym.syntax.latex.vocabulary import PROSE, SYNONYMS, commands

_NO_CLAIMS = dict.fromkeys(("tikzpicture", "tikzcd", "pspicture"), "it is a drawing") | {
    f"{layout}{kind}": "it lists answers to choose from"
    for layout in ("", "onepar")
    for kind in ("choices", "checkboxes")
}
_TITLED = commands("chapter section subsection subsubsection")
_SECTIONS = _TITLED + commands("question problem lecture")
_BREAKS = commands("item par paragraph part")
_KEYS = commands("label ref eqref cite cref Cref")
_PHANTOMS = commands("phantom hphantom vphantom")
_CLOSERS = {r"\(": r"\)", r"\[": r"\]"}
_LONGEST_ASIDE = 2_000


def scan(tokens: Sequence[Node], sources: Sources) -> Iterator[Piece]:
    position, title_end = 0, -1
    unclosed: set[str] = set()
    while position < len(tokens):
        if position == title_end:
            yield PARAGRAPH
        token = tokens[position]
        text, position = token.text, position + 1
        if text in (r"\begin", r"\end"):
            name, position = braced_word(tokens, position)
            if text == r"\begin" and name in _NO_CLAIMS and name not in unclosed:
                end = _after_environment(tokens, position, name)
                unclosed |= {name} if end == position else set()
                sources.omit_tokens(tokens[position:end], _NO_CLAIMS[name])
                position = end
            if text == r"\end" or not re.fullmatch(rf"({DISPLAYS}|math|empheq)\*?", name):
                yield PARAGRAPH
                continue
            end, resume = _end_of_environment(tokens, position, name)
            if name == "empheq":
                name, position = _wrapped_display(tokens, position, end)
            inside = (*tokenize(rf"\begin{{{name}}}"), *tokens[position:end])
            yield from _formulas(inside, token.at, name != "math", resume > end)
            position = resume
        elif text in ("$", *_CLOSERS):
            is_double = text == "$" and text_of(tokens[position : position + 1]) == "$"
            position += is_double
            end, resume = _end_of_formula(tokens, position, _CLOSERS.get(text, "$"), is_double)
            is_display = is_double or text == r"\["
            if resume == end:
                sources.report(token.at, f"this {text} is not closed within its paragraph")
            yield from _formulas(tokens[position:end], token.at, is_display, resume > end)
            position = resume
        elif text == r"\ensuremath" and (end := _after_group(tokens, position)) > position:
            yield from _formulas(tokens[position + 1 : end - 1], token.at, False, True)
            position = end
        elif text in _PHANTOMS:
            end = _after_group(tokens, position)
            sources.omit_tokens(tokens[position:end], f"{text} leaves it blank")
            position = end
        elif text in _KEYS:
            position = braced_word(tokens, position)[1]
        else:
            if text in _TITLED:
                title_end = _after_group(tokens, position)
            yield token if text == ANNOTATION else _prose(text)


def _formulas(tokens: Sequence[Node], at: int, is_display: bool, is_closed: bool) -> list[Maths]:
    return [Maths(shown, at, is_display, is_closed) for shown in on_slides(tuple(tokens))]


def _wrapped_display(tokens: Sequence[Node], start: int, end: int) -> tuple[str, int]:
    """The display that empheq names after its options, and where its contents start."""
    for position in range(start, end):
        name, after = braced_word(tokens, position) if tokens[position].text == "{" else ("", 0)
        if re.fullmatch(rf"({DISPLAYS})\*?(=\d)?", name):
            return name.partition("=")[0], after
    return "align", start


def _after_environment(tokens: Sequence[Node], start: int, name: str) -> int:
    depth = 1
    for position in range(start, len(tokens)):
        if tokens[position].text in (r"\begin", r"\end"):
            found, after = braced_word(tokens, position + 1)
            depth += (found == name) * (1 if tokens[position].text == r"\begin" else -1)
            if depth == 0:
                return after
    return start


def _prose(text: str) -> str:
    if text in _SECTIONS:
        return SECTION
    if text in _BREAKS or _is_blank_line(text):
        return PARAGRAPH
    if text in ("{", "}", r"\'", r"\"", r"\`", r"\^"):
        return ""
    return " " if text[0] in "\\~" else text


def _is_blank_line(text: str) -> bool:
    return text.count("\n") > 1


def braced_word(tokens: Sequence[Node], position: int) -> tuple[str, int]:
    """The short text in the braces that start here, and the position after them."""
    for length, token in enumerate(tokens[position : position + 80], 1):
        if token.text == "}":
            typed = text_of(tokens[position : position + length]).strip()
            return (typed[1:-1].strip(), position + length) if typed[0] == "{" else ("", position)
    return "", position


def _end_of_environment(tokens: Sequence[Node], start: int, name: str) -> tuple[int, int]:
    """Where the contents end, and where the text goes on. Unclosed, it ends with its paragraph."""
    blank = None
    for position in range(start, len(tokens)):
        text = tokens[position].text
        if blank is None and _is_blank_line(text):
            blank = position
        if text in (r"\begin", r"\end"):
            found, resume = braced_word(tokens, position + 1)
            if found == name and text == r"\end":
                return position, resume
            if found == name:
                return blank or position, blank or position
        if blank is not None and position > blank + _LONGEST_ASIDE:
            break
    return blank or len(tokens), blank or len(tokens)


def _end_of_formula(
    tokens: Sequence[Node], position: int, closer: str, is_double: bool
) -> tuple[int, int]:
    while position < len(tokens):
        text = tokens[position].text
        if _is_blank_line(text) and (closer == "$" or not _closes_next(tokens, position, closer)):
            break
        if text == closer:
            is_pair = is_double and text_of(tokens[position + 1 : position + 2]) == "$"
            return position, position + 1 + is_pair
        position += 1
        if SYNONYMS.get(text, text) in PROSE:
            position = _after_group(tokens, position)
    return position, position


def _closes_next(tokens: Sequence[Node], position: int, closer: str) -> bool:
    ahead = (token.text for token in tokens[position : position + _LONGEST_ASIDE])
    return next((text for text in ahead if text in (closer, "$", *_CLOSERS)), "") == closer


def _after_group(tokens: Sequence[Node], start: int) -> int:
    """Step over prose inside a formula, which may hold dollars of its own."""
    depth = 0
    for position in range(start, min(len(tokens), start + _LONGEST_ASIDE)):
        text = tokens[position].text
        depth += (text == "{") - (text == "}")
        if _is_blank_line(text) or depth > BRACKET_DEPTH:
            break
        if depth == 0 and not text.isspace() and text != "*":
            return position + 1 if text == "}" else start
    return start

"""Find the formulas of Markdown in its common dialects, of plain text and of HTML."""

from __future__ import annotations

import html
import re
from collections.abc import Generator, Iterator
from typing import Literal

from pacsym.audit.read import delimiters, tex
from pacsym.audit.read.blocks import INSERT, Insert, Masked
from pacsym.audit.read.lexing import annotation, lex
from pacsym.audit.read.pieces import DISPLAYS, PARAGRAPH, SECTION, Maths, Piece
from pacsym.audit.read.project import Project
from pacsym.audit.read.sources import TEX_SUFFIXES

Dialect = Literal["markdown", "plain", "html"]

_ATTRIBUTE = r"""\s+[A-Za-z_:][\w:.-]*(?:\s*=\s*(?:[^\s"'=<>`$]+|'[^']*'|"[^"]*"))?"""
# Annotations and definitions may stand on lines of their own, as they do for Pandoc and MyST.
_TEX_LINE = (
    r"^[ \t]*(?:%\s*pacsym\s*:|\\(?:(?:re)?newcommand|providecommand|def|DeclareMathOperator|input)"
    r"\b).*"
)
_COMMON = (
    rf"(?P<line>{_TEX_LINE})|(?P<insert>{INSERT})|<!--"
    rf"|(?P<tag></?(?P<name>[A-Za-z][\w-]*)(?:{_ATTRIBUTE}){{0,50}}\s*/?>)"
    r"|(?P<template>\{%.{1,300}?%\}|\{\{[<%].{1,300}?[>%]\}\}|\{::comment\}|^%%[ \t]*$)"
    r"""|(?P<unseen>\]\([^()\s]*(?: "[^"\n]*")?\)|https?://[!#-;=?-\[\]-~]+"""
    r"""|^\[[^^\n\]]*\]: *(?:#|<>) .*)"""
)
_MATHS = rf"\$\$|\$|\\{{1,3}}[\[(]|\\begin\{{(?:{DISPLAYS})\*?\}}|\\[$`<]"
_OPENER = re.compile(rf"{_COMMON}|(?:\{{math\}})?`+|\$`|(?<!~)~~(?=[^\s~])|{_MATHS}", re.MULTILINE)
_HTML_OPENER = re.compile(f"{_COMMON}|{_MATHS}", re.MULTILINE)
# MathJax leaves these alone.
_LITERAL_TAGS = ("pre", "code", "script", "style", "textarea", "noscript", "template", "title")
_HIDDEN_TAG = re.compile(r"""\shidden[\s>=]|display\s*:\s*none|class=["']hidden["']""")
_BLOCK_TAGS = re.compile("p|div|li|tr|td|blockquote|details|summary|section")
# A tag that opens a stretch, the tag that closes it, and why it is not read if it is no formula.
_STRETCHES = (
    (r"\{%-?\s*comment\b.*", r"\{%-?\s*endcomment\s*-?%\}", "it is a comment"),
    (r"\{%-?\s*highlight\b.*", r"\{%-?\s*endhighlight\s*-?%\}", "it is set as code"),
    (r"\{%-?\s*if false\s*-?%\}", r"\{%-?\s*(?:endif|els)[^%]*%\}", "it is switched off"),
    (r"\{::comment\}", r"\{:/\w*\}", "it is a comment"),
    (r"%%\s*", r"^%%[ \t]*$", "it is a comment"),
    (r"\{%-?\s*katex\b.*", r"\{%-?\s*endkatex\s*-?%\}", ""),
    (r"\{\{<\s*katex\b.*", r"\{\{<\s*/katex\s*>\}\}", ""),
)
_INCLUDE = re.compile(r"""\{[{%][<%-]?\s*include(?:_relative)?\s+["']?([^\s"'>%]+)""")
_CONFIGURED = re.compile(r"""\b([A-Za-z]+)["']?\s*:\s*\[?\s*(["'])(.*?)\2(?:\s*,\s*(\d)\s*\])?""")
_HEADING = re.compile(r"^[ \t]*#{1,6}[ \t]|^(?:={3,}|-{3,})[ \t]*$", re.MULTILINE)
_TITLE = re.compile(r"^[ \t]*#{1,6}[ \t].*(?=\n)", re.MULTILINE)
_ITEM = re.compile(r"\n[ \t]*(?:[-*+]|\d+[.)])[ \t]|\n[ \t]*\n")

# Yields what a construct holds, and returns where the text goes on; None if it is only prose.
_Construct = Generator[Piece, None, int | None]


def scan(text: str, start: int, project: Project, dialect: Dialect) -> Iterator[Piece]:
    return _Scanner(text, start, project, dialect).pieces()


class _Scanner:
    def __init__(self, text: str, start: int, project: Project, dialect: Dialect) -> None:
        self.start, self.project, self.dialect = start, project, dialect
        self.sources, self.expand = project.sources, project.expander.expand
        self.text = text
        self.inserts: dict[int, list[Insert]] = {}
        self.directives: set[int] = set()
        if dialect != "html":
            masked = Masked(text, start, self.sources, is_plain=dialect == "plain")
            self.text, self.inserts, self.directives = (
                masked.text,
                masked.inserts,
                masked.directives,
            )
        # Where single dollars are not in use, double ones serve inside sentences too.
        singles = len(re.findall(r"(?<![$\\])\$(?![$\d])", self.text))
        self.has_singles = singles > self.text.count("$$") // 4
        self.missing: set[str] = set()
        self.is_raw = False  # Within Liquid's raw, its other tags are text.

    def pieces(self) -> Iterator[Piece]:
        opener = _HTML_OPENER if self.dialect == "html" else _OPENER
        position = prose_start = 0
        while found := opener.search(self.text, position):
            inside: list[Piece] = []
            if (end := _drain(self.construct(found), inside)) is None:
                position = found.start() + 2 if found["template"] else found.end()
                continue
            yield self.prose(prose_start, found.start())
            yield from inside
            position = prose_start = end
        yield self.prose(prose_start, len(self.text)) + PARAGRAPH

    def prose(self, start: int, end: int) -> str:
        text = self.text[start:end]
        if self.dialect == "html":
            return html.unescape(text)
        return _ITEM.sub(PARAGRAPH, _HEADING.sub(SECTION, _TITLE.sub(rf"\g<0>{PARAGRAPH}", text)))

    def construct(self, found: re.Match[str]) -> _Construct:
        if found["line"]:
            end = delimiters.end_of_definition(self.text, found.start(), found.end())
            raw = self.tex(self.text[found.start() : end], self.start + found.start())
            yield from (
                piece for piece in raw if r"\input" in found[0] or not isinstance(piece, str)
            )
            return end
        if found["tag"]:
            return (yield from self.element(found))
        if found["template"]:
            return (yield from self.template(found))
        if not (found["insert"] or found["unseen"]):
            return (yield from self.delimited(found))
        for insert in self.inserts.get(found.start(), []):
            yield from self.inserted(insert)
        self.omit(found.start(), found.end(), "it is part of a link")
        return found.end()

    def delimited(self, found: re.Match[str]) -> _Construct:
        """A formula, a code span or a comment."""
        opener, position = found[0], found.end()
        is_role = opener.startswith("{math}")
        opener = opener.removeprefix("{math}")
        if (end := delimiters.find_closer(self.text, opener, position)) is None:
            if opener == "$$" or opener.startswith(r"\begin"):
                message = f"this {opener} is not closed, so what follows it was read as prose"
                self.sources.report(self.start + found.start(), message)
            return None
        inside, at = self.text[position:end], self.start + position
        resume = end + len(delimiters.closer_of(opener))
        if opener == "<!--":
            for line in re.finditer(".+", inside):
                yield from self.expand(annotation(line[0], at + line.start()))
            if "pacsym" not in inside:
                self.omit(position, end, "it is a comment")
        elif found.start() in self.directives:
            for equation in re.finditer(r"(?:[^\n]*\S[^\n]*\n?)+", inside):
                yield self.formula(equation[0], at + equation.start(), True)
        elif opener == "~~":
            self.omit(position, end, "it is struck out")
        elif is_role or opener[0] != "`":
            if opener.startswith(r"\begin"):
                inside, at = opener + inside, self.start + found.start()
            is_display = opener.endswith(("[", "}")) or opener == "$$"
            if opener == "$$" and not self.has_singles:
                is_alone = delimiters.stands_alone(self.text, found.start(), resume)
                is_display = "\n" in inside or is_alone
            yield self.formula(delimiters.unescaped(inside, opener), at, is_display)
        return resume

    def formula(self, source: str, at: int, is_display: bool) -> Maths:
        return Maths(tuple(self.expand(lex(source, at))), at, is_display)

    def tex(self, source: str, at: int) -> Iterator[Piece]:
        return tex.scan(list(self.expand(lex(source, at))), self.sources)

    def element(self, found: re.Match[str]) -> _Construct:
        tag, name, position = found[0], found["name"].lower(), found.end()
        if self.dialect == "plain" and name not in _LITERAL_TAGS:
            return None
        is_hidden = (
            name in ("del", "s") or bool(_HIDDEN_TAG.search(tag))
        ) and name not in _LITERAL_TAGS
        if tag[1] == "/" or not (is_hidden or name in (*_LITERAL_TAGS, "math")):
            is_heading = re.fullmatch("h[1-6]", name) and tag[1] != "/"
            yield SECTION if is_heading else PARAGRAPH if _BLOCK_TAGS.fullmatch(name) else " "
            return position
        if (closer := self.closing_tag(name, position, can_nest=is_hidden)) is None:
            starts_line = self.text[found.start() - 1 : found.start()] in ("", "\n")
            if not (starts_line and name in ("script", "style", "pre", "textarea")):
                return None
            self.omit(position, len(self.text), f"this <{name}> is never closed")
            return len(self.text)
        inside, at = self.text[position : closer.start()], self.start + position
        if name == "script" and "math/tex" in tag:
            source = re.sub(r"%\s*<!\[CDATA\[|%\]\]>", lambda f: " " * len(f[0]), inside)
            yield self.formula(source, at, "display" in tag)
        elif name == "math":
            self.omit(found.start(), closer.end(), "it is MathML", may_be_shown=True)
        elif is_hidden:
            yield from self.inserted(Insert("hidden", inside, at))
            self.omit(position, closer.start(), "it is hidden or struck out")
        elif name == "script":
            yield from self.inserted(Insert("hidden", _mathjax_macros(inside), at))
        elif name != "style":
            self.omit(position, closer.start(), f"it stands within <{name}>")
        return closer.end()

    def closing_tag(self, name: str, start: int, can_nest: bool) -> re.Match[str] | None:
        if name not in self.missing:
            depth = 1
            for tag in re.compile(rf"<(/?){name}\b[^<>]*>", re.IGNORECASE).finditer(
                self.text, start
            ):
                depth += -1 if tag[1] else can_nest
                if depth == 0:
                    return tag
        self.missing.add(name)
        return None

    def template(self, found: re.Match[str]) -> _Construct:
        """A tag of Jekyll, kramdown, Hugo, Quarto or Obsidian."""
        tag, position = found[0], found.end()
        if raw := re.fullmatch(r"\{%-?\s*(end)?raw\s*-?%\}", tag):
            self.is_raw = not raw[1]
        elif self.is_raw and tag.startswith("{%"):
            return None
        for opener, closer, why in _STRETCHES:
            if closer in self.missing or not re.fullmatch(opener, tag):
                continue
            if not (end := re.compile(closer, re.MULTILINE).search(self.text, position)):
                self.missing.add(closer)
                continue
            inside = self.text[position : end.start()]
            if why:
                self.omit(position, end.start(), why)
            elif "$" in inside:  # The delimiters are there as well.
                return position
            else:
                yield self.formula(inside, self.start + position, "display" in tag)
            return end.end()
        if re.search(r"""=["']|\$""", tag):
            return None  # Its parameters, such as a note for the margin, are shown as they stand.
        if included := _INCLUDE.match(tag):
            yield from self.inserted(Insert("file", included[1], self.start + found.start()))
        return position

    def inserted(self, insert: Insert) -> Iterator[Piece]:
        if insert.kind == "tex":
            yield from self.tex(insert.text, insert.at)
        elif insert.kind == "hidden":
            if not self.sources.is_quiet:  # Hidden text within hidden text is not entered.
                with self.sources.only_faults():
                    # Its lines may be indented at will, so they are not taken for code.
                    list(scan(insert.text, insert.at, self.project, "html"))
        else:
            files = self.project.open_files
            folders = [files[0].parent / "_includes", files[-1].parent]
            with self.project.opened(insert.text.lstrip("/"), insert.at, folders) as (text, start):
                if start is not None and files[-1].suffix in TEX_SUFFIXES:
                    yield from self.tex(text, start)
                elif start is not None:
                    dialect: Dialect = "html" if files[-1].suffix == ".html" else "markdown"
                    yield from scan(text, start, self.project, dialect)

    def omit(self, start: int, end: int, why: str, may_be_shown: bool = False) -> None:
        self.sources.omit_text(self.text[start:end], self.start + start, why, may_be_shown)


def _mathjax_macros(script: str) -> str:
    """The macros of MathJax's configuration, as definitions."""
    table = re.split(r"\b[Mm]acros\s*:", script, maxsplit=1)[1:]
    entries = _CONFIGURED.findall(table[0]) if table else []
    return "\n".join(
        rf"\newcommand{{\{name}}}[{count or 0}]{{{body}}}".replace("\\\\", "\\")
        for name, _, body, count in entries
    )


def _drain(construct: _Construct, pieces: list[Piece]) -> int | None:
    while True:
        try:
            pieces.append(next(construct))
        except StopIteration as stop:
            end: int | None = stop.value
            return end

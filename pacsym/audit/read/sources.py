"""The files of a document, and where in them a token stands."""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from pacsym.audit.read.stream import text_of
from pacsym.kernel.errors import InputError
from pacsym.runtime.files import load_text
from pacsym.syntax.latex.tokens import Node

FILE_BYTES = 4 << 20
NOTEBOOK_BYTES = 64 << 20  # Most of a notebook is its figures.
TEX_SUFFIXES = (".tex", ".ltx", ".latex", ".sty")

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_FORMULA = re.compile(r"\$|\\[\[(]|\\begin\{(?:eq|align|gather|multline|math)|[{<:]math|math::")
_RELATION = re.compile(r"[=<>≤≥≠≈]|\\(?:[lgn]eq?|leqslant|geqslant|approx)(?![A-Za-z])")
_INCLUDE = re.compile(r"\\(?:input|include|subfile|import|subimport)(?![A-Za-z])")


@dataclass(frozen=True)
class Location:
    """A line, from 1. In a notebook it counts within the cell, and cells count from 1."""

    file: str
    line: int | None = None
    cell: int | None = None

    def __str__(self) -> str:
        cell = f":cell {self.cell}" if self.cell else ""
        return self.file + cell + (f":{self.line}" if self.line else "")


@dataclass(frozen=True)
class Notice:
    """Something wrong with the input itself. An error makes the command exit with 2."""

    location: Location
    message: str
    is_error: bool = False


@dataclass
class _Text:
    file: str
    cell: int | None
    start: int
    lines: list[str]
    line_starts: list[int]


@dataclass
class Sources:
    """Gives each character of each text that is added a number of its own."""

    notices: list[Notice] = field(default_factory=list)
    # The parts that hold relations and were left out on purpose.
    omitted: list[Notice] = field(default_factory=list)
    is_quiet: bool = False
    _texts: list[_Text] = field(default_factory=list)
    _size: int = 0

    def add(self, text: str, file: str, cell: int | None = None) -> int:
        start = self._size
        line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._texts.append(_Text(file, cell, start, text.split("\n"), line_starts))
        self._size += len(text) + 1
        return start

    def locate(self, at: int) -> Location:
        text, line = self._find(at)
        return Location(text.file, line, text.cell)

    def excerpt(self, at: int, width: int = 160) -> str:
        """The line, or of a long one the part around `at`."""
        text, line = self._find(at)
        whole, column = text.lines[line - 1], at - text.start - text.line_starts[line - 1]
        first = max(0, min(column - width // 2, len(whole) - width))
        part = whole[first : first + width].strip()
        return "…" * (first > 0) + part + "…" * (first + width < len(whole))

    def report(self, at: int, message: str, is_error: bool = False) -> None:
        self.notices.append(Notice(self.locate(at), message, is_error))

    def omit(self, at: int, message: str, may_be_shown: bool = False) -> None:
        """Record what was not read. If a reader of the page may see it, that is a warning."""
        if not self.is_quiet:
            (self.notices if may_be_shown else self.omitted).append(
                Notice(self.locate(at), message)
            )

    def omit_text(self, text: str, at: int, why: str, may_be_shown: bool = False) -> None:
        """Record a stretch of the source that was not read, if it could have held a step."""
        if _may_hold_a_step(text):
            first = at + len(text) - len(text.lstrip())
            self.omit_lines(first, at + len(text.rstrip()) - 1, why, may_be_shown)

    def omit_tokens(self, tokens: Sequence[Node], why: str, may_be_shown: bool = False) -> None:
        if len(tokens) > 2 and _may_hold_a_step(text_of(tokens)):
            places = [token.at for token in tokens if not token.text.isspace()]
            self.omit_lines(places[0], places[-1], why, may_be_shown)

    def omit_lines(self, first: int, last: int, why: str, may_be_shown: bool = False) -> None:
        start, end = self.locate(first), self.locate(last)
        part = f"part of line {start.line}"
        if start.file == end.file and (start.line or 0) < (end.line or 0):
            part = f"the text of lines {start.line} to {end.line}"
        self.omit(first, f"{part} was not read: {why}", may_be_shown)

    @contextmanager
    def only_faults(self) -> Iterator[None]:
        """In a file that is read for its definitions, nothing counts as left out."""
        was_quiet, self.is_quiet = self.is_quiet, True
        try:
            yield
        finally:
            self.is_quiet = was_quiet

    def end_of_line(self, at: int) -> int:
        text, line = self._find(at)
        return text.start + text.line_starts[line - 1] + len(text.lines[line - 1])

    def _find(self, at: int) -> tuple[_Text, int]:
        text = self._texts[max(0, bisect_right(self._texts, at, key=lambda t: t.start) - 1)]
        return text, max(1, bisect_right(text.line_starts, at - text.start))


def _may_hold_a_step(text: str) -> bool:
    return bool((_FORMULA.search(text) and _RELATION.search(text)) or _INCLUDE.search(text))


def is_inside(file: Path, folder: Path) -> bool:
    return Path(os.path.realpath(file)).is_relative_to(os.path.realpath(folder))


def load(path: Path) -> str:
    """The text of a document, with plain line ends."""
    try:
        text = load_text(path, NOTEBOOK_BYTES if path.suffix.lower() == ".ipynb" else FILE_BYTES)
    except InputError as error:
        raise InputError(f"cannot be read: {error}") from None
    if _is_binary(text[:8192]):
        raise InputError("is a binary file: pass the .tex, .md, .txt or .ipynb source")
    return text


def _is_binary(start: str) -> bool:
    unprintable = sum(not (character.isprintable() or character.isspace()) for character in start)
    is_noise = len(_CONTROL.findall(start)) * 100 > len(start) or unprintable > 20 + len(start) / 20
    return is_noise or start.startswith("%PDF")

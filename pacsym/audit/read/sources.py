"""The files of a document, and where in them a token stands."""

from __future__ import annotations

import codecs
import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pacsym.kernel.errors import InputError

FILE_BYTES = 4 << 20
NOTEBOOK_BYTES = 64 << 20  # Most of a notebook is its figures.
TEX_SUFFIXES = (".tex", ".ltx", ".latex", ".sty")
SUFFIXES = (".tex", ".ltx", ".latex", ".md", ".markdown", ".qmd", ".rmd", ".txt", ".ipynb")

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NOT_NOTES = ("node_modules", "site-packages", "_build", "_site")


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

    def _find(self, at: int) -> tuple[_Text, int]:
        text = self._texts[max(0, bisect_right(self._texts, at, key=lambda t: t.start) - 1)]
        return text, max(1, bisect_right(text.line_starts, at - text.start))


def find_documents(paths: Iterable[Path]) -> Iterator[tuple[Path, Path]]:
    """Each file to audit, with the folder outside which it may not read."""
    for path in paths:
        if not os.path.isdir(path):
            yield path, path.parent
            continue
        found = list(_walk(path))
        if not found:
            raise InputError(f"{path} holds no .tex, .md, .txt or .ipynb file")
        yield from ((file, path) for file in found)


def _walk(root: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(s for s in subfolders if s[0] != "." and s not in _NOT_NOTES)
        for name in sorted(names):
            file = Path(folder, name)
            is_notes = name[0] != "." and file.suffix.lower() in SUFFIXES
            if is_notes and os.path.isfile(file) and is_inside(file, root):
                yield file


def is_inside(file: Path, folder: Path) -> bool:
    return Path(os.path.realpath(file)).is_relative_to(os.path.realpath(folder))


def load(path: Path) -> str:
    """The text of a file in any common encoding, with plain line ends."""
    most = NOTEBOOK_BYTES if path.suffix.lower() == ".ipynb" else FILE_BYTES
    try:
        with open(path, "rb") as file:
            content = file.read(most + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', error)}") from None
    if len(content) > most:
        raise InputError(f"is larger than {most >> 20} MB: split it up")
    text = _decode(content)
    if content.startswith(b"%PDF") or len(_CONTROL.findall(text, 0, 8192)) * 100 > len(text[:8192]):
        raise InputError("is a binary file: pass the .tex, .md, .txt or .ipynb source")
    return plain_line_ends(text)


def plain_line_ends(text: str) -> str:
    return re.sub(r"\r+\n|\r", "\n", text)


def _decode(content: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return content.decode(encoding, "replace")
    # Without its mark, UTF-16 still shows as a zero in every other byte.
    for offset, encoding in enumerate(("utf-16-be", "utf-16-le")):
        if content[offset::2].count(0) * 5 > len(content):
            return content.decode(encoding, "replace")
    text = content.decode("utf-8", "surrogateescape")
    return re.sub("[\udc80-\udcff]", lambda stray: _western(ord(stray[0]) - 0xDC00), text)


def _western(byte: int) -> str:
    return bytes([byte]).decode("cp1252", "replace")

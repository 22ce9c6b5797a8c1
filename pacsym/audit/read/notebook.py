"""Find the formulas that a Jupyter notebook typesets from its cells."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path

from pacsym.audit.read import markdown
from pacsym.audit.read.blocks import blanked
from pacsym.audit.read.pieces import Piece
from pacsym.audit.read.project import Project
from pacsym.kernel.errors import InputError
from pacsym.runtime.files import plain_line_ends

_MAGIC = re.compile(r"\A\s*%%(latex|markdown|html)\b.*")


def scan(text: str, path: Path, project: Project) -> Iterator[Piece]:
    sources = project.sources
    for number, (kind, source, has_formulas_as_output) in enumerate(_cells(text), 1):
        magic = _MAGIC.match(source) if kind == "code" else None
        start = sources.add(source, str(path), number)
        if kind == "markdown":
            yield from markdown.scan(source, start, project, "markdown")
        elif magic:
            dialect: markdown.Dialect = "markdown" if magic[1] == "markdown" else "html"
            yield from markdown.scan(_MAGIC.sub(blanked, source), start, project, dialect)
        elif kind == "raw":
            sources.omit_text(source, start, "Jupyter does not typeset a raw cell")
        elif has_formulas_as_output:
            sources.omit(start, "the output of this cell was not read: a program wrote it")


def _cells(text: str) -> list[tuple[str, str, bool]]:
    try:
        return [
            (
                cell["cell_type"],
                plain_line_ends("".join(cell.get("source", ""))),
                any(_is_typeset(output.get("data", {})) for output in cell.get("outputs", ())),
            )
            for cell in json.loads(text)["cells"]
        ]
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not a notebook: its JSON is broken ({error})") from None
    except (KeyError, TypeError, AttributeError):
        raise InputError("is not a notebook in format 4: save it again with Jupyter") from None


def _is_typeset(data: dict[str, str | list[str]]) -> bool:
    return "text/latex" in data or "$" in "".join(data.get("text/markdown", ""))

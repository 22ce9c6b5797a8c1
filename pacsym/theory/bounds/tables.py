"""A comparison as text, Markdown, LaTeX, CSV and JSON."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from pacsym.display.notebook import Table
from pacsym.solving.report import decimal
from pacsym.syntax.plain import to_plain
from pacsym.theory.bounds.rows import Row
from pacsym.theory.bounds.settings import GUARANTEES, title

if TYPE_CHECKING:
    from pacsym.theory.bounds.comparison import Comparison

_LATEX_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
)


def text(comparison: Comparison) -> str:
    return "\n\n".join(
        f"{name}: {promise}\n{table!r}" for name, promise, table in _tables(comparison)
    )


def markdown(comparison: Comparison) -> str:
    return "\n\n".join(
        f"**{name}:** {promise}\n\n{table._repr_markdown_()}"
        for name, promise, table in _tables(comparison)
    )


def latex(comparison: Comparison) -> str:
    blocks = []
    for name, promise, table in _tables(comparison):
        header, *rows = (
            " & ".join(" ".join(str(cell).split()).translate(_LATEX_ESCAPES) for cell in row)
            + r" \\"
            for row in (table.header, *table.rows)
        )
        lines = [rf"\paragraph{{{name}:}} {promise}.", "", r"\begin{tabular}{llrp{0.3\linewidth}}"]
        blocks.append("\n".join([*lines, header, r"\hline", *rows, r"\end{tabular}"]))
    return "\n\n".join(blocks)


def comma_separated(comparison: Comparison) -> str:
    rows, output = records(comparison), io.StringIO()
    writer = csv.DictWriter(output, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: _as_inert(cell) for key, cell in row.items()} for row in rows)
    return output.getvalue()


def records(comparison: Comparison) -> list[dict[str, Any]]:
    found = []
    for row in comparison.rows:
        bound, value = row.bound, row.value
        answer = {comparison.unknown: decimal(value) if isinstance(value, Decimal) else value}
        found.append(
            {"name": bound.name, "kind": bound.kind, "setting": bound.setting}
            | {"applies": row.applies, "m": None, **answer, "source": bound.source}
            | {"vacuous": row.vacuous, "reason": row.reason, "guarantee": bound.guarantee}
            | {"scope": bound.scope, "formula": to_plain(bound.claim)}
        )
    return found


def _as_inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell


def _tables(comparison: Comparison) -> Iterator[tuple[str, str, Table]]:
    header = ("bound", "kind", comparison.unknown, "note")
    for setting in comparison.settings:
        rows = map(_cells, comparison.only(setting).rows)
        yield title(setting), GUARANTEES[setting], Table(header, rows)


def _cells(row: Row) -> tuple[str, str, str, str]:
    if isinstance(row.value, Decimal):
        value = decimal(row.value)
    else:
        value = "" if row.value is None else f"{row.value:,}"
    note = row.reason if row.applies else f"does not apply: {row.reason}"
    return row.bound.name, row.bound.kind, value, note or row.bound.scope

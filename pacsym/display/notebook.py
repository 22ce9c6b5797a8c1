"""Tables, formulas and figures for notebooks, with the same output on every run."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Rational, Real
from typing import Any

import sympy

from pacsym.kernel.errors import InputError
from pacsym.syntax.latex.printer import to_latex
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import read

# Okabe and Ito's colours, which readers with any colour vision can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
_NUMBER = re.compile(r"-?[\d.,/]+(e[-+]?\d+)?|")


@dataclass(frozen=True, repr=False)
class Shown:
    """A formula that is typeset in a notebook and plain text elsewhere."""

    text: str
    latex: str

    def __repr__(self) -> str:
        return self.text

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex}$"


def show(formula: object) -> Shown:
    """Typeset text or a SymPy expression in the notation that derivations use.

    >>> show("m >= ln(C/delta)/epsilon")
    m >= log(C/delta)/eps
    """
    try:
        item = read(formula)
    except InputError:
        if not isinstance(formula, sympy.Basic):
            raise
        return Shown(str(formula), sympy.latex(formula, ln_notation=True))
    return Shown(to_plain(item), to_latex(item))


class Table:
    """Rows under a header: Markdown in a notebook, aligned text elsewhere.

    Text stays text, SymPy expressions and the results of `show` are typeset, floats are rounded
    to `digits` significant digits, and None leaves a cell empty.

    >>> Table(["class", "m", "bound"], [("rays", 30, 0.0423912), ("intervals", 100, None)])
    class        m    bound
    rays        30  0.04239
    intervals  100
    """

    def __init__(
        self, header: Sequence[object], rows: Iterable[Iterable[object]], digits: int = 4
    ) -> None:
        self.header = tuple(header)
        self.rows = tuple(tuple(row) for row in rows)
        for row in self.rows:
            if len(row) != len(self.header):
                raise InputError(f"the row {row} does not have {len(self.header)} cells")
        self._cells = [[_cell(item, digits) for item in row] for row in (self.header, *self.rows)]
        self._numeric = [
            all(_NUMBER.fullmatch(str(cell)) for cell in column[1:])
            for column in zip(*self._cells, strict=True)
        ]

    def __repr__(self) -> str:
        widths = [max(len(str(cell)) for cell in cells) for cells in zip(*self._cells, strict=True)]
        return "\n".join(
            "  ".join(
                str(cell).rjust(width) if numeric else str(cell).ljust(width)
                for cell, width, numeric in zip(row, widths, self._numeric, strict=True)
            ).rstrip()
            for row in self._cells
        )

    def _repr_markdown_(self) -> str:
        header, *rows = ([_markdown(cell) for cell in row] for row in self._cells)
        rule = ["--:" if numeric else ":--" for numeric in self._numeric]
        return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def _cell(item: object, digits: int) -> str | Shown:
    if item is None:
        return ""
    if isinstance(item, Shown):
        return item
    if isinstance(item, Real) and not isinstance(item, Rational):
        return f"{float(item):.{digits}g}"
    if isinstance(item, sympy.Basic) and not isinstance(item, Rational):
        return show(item)
    if isinstance(item, bool):
        return "yes" if item else "no"
    return " ".join(str(item).split())


def _markdown(cell: str | Shown) -> str:
    if isinstance(cell, Shown):
        return "$" + cell.latex.replace("|", r"\vert ") + "$"
    # Markdown undoes one backslash before a dollar, and MathJax needs the other.
    return re.sub(r"([\\`*_\[\]<>|&~])", r"\\\1", cell).replace("$", r"\\$")


def figure(xlabel: str = "", ylabel: str = "", *, panels: int = 1, **settings: Any) -> Any:
    """The axes of a new figure in the course's style, or a tuple of them for several panels.

    `settings` go to each `Axes.set`, for example `yscale="log"` or `title=`.
    """
    try:
        from matplotlib import pyplot
    except ImportError:
        raise InputError("figures need matplotlib: install pacsym[plot]") from None
    size = (6, 3.5) if panels == 1 else (8, 3.2)
    _, grid = pyplot.subplots(1, panels, figsize=size, dpi=100, layout="constrained", squeeze=False)
    for axes in grid[0]:
        axes.set_prop_cycle(color=COLOURS)
        axes.spines[["top", "right"]].set_visible(False)
        axes.set(xlabel=xlabel, ylabel=ylabel, axisbelow=True, **settings)
        axes.grid(color="0.9")
    return grid[0][0] if panels == 1 else tuple(grid[0])

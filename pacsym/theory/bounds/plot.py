"""The sample sizes of one table, against eps or the VC dimension."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import TYPE_CHECKING

from pacsym.display.notebook import COLOURS, figure
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import number
from pacsym.theory.bounds.rows import evaluate_bound

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from pacsym.theory.bounds.comparison import Comparison

_AXES = {
    "eps": ("accuracy ε", [Fraction(n, 1000) for n in (1, 2, 5, 10, 15, 30, 60, 120, 250, 450)]),
    "d": ("VC dimension d", [Fraction(n) for n in (1, 2, 3, 5, 10, 20, 50, 100)]),
}
_MARKERS = ("", "o", "s")
_LARGEST_FLOAT = 10**300


def plot_bounds(table: Comparison, letter: str) -> Figure:
    if letter not in _AXES:
        raise InputError(f"bounds are plotted against eps or d, not {letter!r}")
    if table.unknown != "m" or letter not in table.values:
        raise InputError(f"a plot shows m against {letter}: give {letter}, and leave m out")
    label, places = _AXES[letter]
    axes = figure(label, "examples m", xscale="log", yscale="log", title=table.settings[0])
    # A class of one size cannot have every dimension.
    fixed = {x: value for x, value in table.values.items() if (letter, x) != ("d", "C")}
    bounds = [row.bound for row in table.rows if {*row.bound.letters} <= {*fixed, "m"}]
    for position, bound in enumerate(bounds):
        sizes = [evaluate_bound(bound, "m", fixed | {letter: number(x)}).value for x in places]
        if not any(sizes):
            continue
        axes.plot(
            list(map(float, places)),
            [float(size) if size and size < _LARGEST_FLOAT else math.nan for size in sizes],
            linestyle="--" if bound.kind == "lower" else "-",
            marker=_MARKERS[position // len(COLOURS) % len(_MARKERS)],
            markersize=3,
            label=bound.name.replace("$", r"\$") + (" (lower)" if bound.kind == "lower" else ""),
        )
    drawing: Figure = axes.figure
    drawing.set_size_inches(8, 3.8)
    drawing.legend(loc="outside right upper", fontsize=7, frameon=False)
    return drawing

"""Figures of answers: terms against one variable, with the others held at plain values."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from pacsym.algebra.relations import as_formula, substituted
from pacsym.display.notebook import figure
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import (
    Formula,
    Relation,
    Statement,
    Term,
    Var,
    number,
    variables,
)
from pacsym.solving.arrays import evaluate, read_arrays
from pacsym.solving.quantities import Quantities
from pacsym.syntax.latex.printer import to_latex

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_POINTS = 400
_TESTS: dict[str, Any] = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.isclose,
    "!=": np.not_equal,
}


def plot_terms(
    curves: Mapping[str, Term],
    given: tuple[Formula, ...],
    quantities: Quantities,
    values: Mapping[Any, Any],
    along: str | None = None,
    marks: Sequence[tuple[str, Term]] = (),
    shaded: Relation | None = None,
) -> Figure:
    """`marks` are places on the horizontal axis, and `shaded` is shown where it holds."""
    point = read_arrays(values, quantities)
    names = variables(*curves.values(), *(term for _, term in marks))
    arrays = [name for name, value in point.items() if value.ndim]
    free = [name for name in names if name not in point]
    if len(arrays) > 1 or not (arrays or along or free):
        raise InputError("give one variable an array to plot against, and numbers to the others")
    along = arrays[0] if arrays else along or free[0]
    fixed = {name: value for name, value in point.items() if name != along}
    example = _example(given, fixed, [*names, along])
    fixed = {name: value for name, value in example.items() if name != along}
    places = [
        (label, evaluate(term, fixed)) for label, term in marks if along not in variables(term)
    ]
    places = [(label, place) for label, place in places if np.isfinite(place)]
    xs = (
        point[along]
        if arrays
        else _span([place for _, place in places] or [example[along]], bool(places))
    )
    there = fixed | {along: xs}
    inside = np.ones(np.shape(xs), bool)
    for relation in (r for formula in given for r in formula.relations):
        inside &= _holds(relation, there)
    if not inside.any():
        raise InputError(f"no value of {along} that was tried meets the givens: give it an array")

    def latex(term: Term) -> str:
        return f"${to_latex(quantities.restore(term))}$"

    axes = figure(latex(Var(along)))
    rows = [np.where(inside, evaluate(term, there), np.nan) for term in curves.values()]
    for (label, term), row, style in zip(
        curves.items(), rows, ("-", "--", "-.", ":"), strict=False
    ):
        axes.plot(xs, row, style, label=label or _drawable(latex(term), "the term"))
    for (label, place), colour in zip(places, ("0.2", "0.5") * len(places), strict=False):
        axes.axvline(place, color=colour, linestyle=":", label=f"{label}: {place:.4g}")
    if shaded:
        where = inside & _holds(shaded, there)
        axes.fill_between(
            xs,
            0,
            1,
            where=where,
            transform=axes.get_xaxis_transform(),
            color="C2",
            alpha=0.12,
            linewidth=0,
            label="it holds",
        )
    for scale, data in ((axes.set_xscale, xs[inside]), (axes.set_yscale, np.concatenate(rows))):
        finite = data[np.isfinite(data) & (xs.min() >= 0)]
        if (
            finite.size
            and finite.min() > 0
            and finite.max() > 30 * finite.min()
            and not _is_even(finite)
        ):
            scale("log")
    shown = (f"{latex(Var(name))} = {float(fixed[name]):.4g}" for name in names if name != along)
    axes.set_title(", ".join(shown), fontsize="medium")
    axes.legend(frameon=False)
    result: Figure = axes.figure
    return result


def _is_even(data: Any) -> bool:
    steps = np.diff(data)
    return bool(steps.size and np.allclose(steps, steps[0]))


def _holds(relation: Relation, point: Mapping[str, Any]) -> Any:
    return _TESTS[relation.sign](evaluate(relation.left, point), evaluate(relation.right, point))


def _drawable(text: str, otherwise: str) -> str:
    """Matplotlib draws only a part of LaTeX."""
    from matplotlib.mathtext import MathTextParser

    try:
        MathTextParser("path").parse(text)
    except ValueError:
        return otherwise
    return text


def _span(places: list[float], is_marked: bool) -> Any:
    low, high = min(places), max(places)
    if low > 0:
        return np.geomspace(
            low / (5 if is_marked else 30), high * (5 if is_marked else 100), _POINTS
        )
    margin = max(high - low, abs(low), abs(high)) or 1
    return np.linspace(low - margin, high + margin, _POINTS)


def _example(
    given: tuple[Formula, ...], fixed: Mapping[str, Any], names: list[str]
) -> dict[str, Any]:
    """A point of the givens, as far inside them as can be, with the values that are fixed."""
    from pacsym.search.refute import find_example

    chosen = {name: number(Fraction(str(float(value)))) for name, value in fixed.items()}
    relations = [substituted(r, chosen) for formula in given for r in formula.relations]
    names = [*names, *variables(*(term for formula in given for term in formula.terms))]
    strict = [
        Relation(r.left, r.sign[0], r.right)
        if r.sign[0] in "<>" and variables(r.left, r.right)
        else r
        for r in relations
    ]
    for tried in (strict, relations):
        found = find_example(
            Statement(Formula((number(0),) * 2, ("==",)), tuple(map(as_formula, tried))), 0.1
        )
        if found is not None:
            return (
                dict.fromkeys(names, 1.0)
                | {x: evaluate(t, {}) for x, t in found.items()}
                | dict(fixed)
            )
    raise InputError("no point with these values was found to meet the givens")

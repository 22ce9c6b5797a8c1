"""The sides of a claim along one variable, through a counterexample."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import pairwise, product

from flint import arb
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pacsym.checking.report import point_as_text
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Statement, Term, variables
from pacsym.kernel.numeric import evaluate, numbers
from pacsym.search.refute.estimate import BITS, Budget, Comparison, Estimate
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import read_name

_SAMPLES = 120
_ZOOMS = (1, 3, 0.3, 0.03, 3e-3, 3e-4, 3e-5, 3e-6, 10)
_STEPS = 1_000_000
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7")
_STYLES = ("-", "--", "-.", ":")
_FAILS = "#D55E00"
_LONGEST_LABEL = 48


class VerdictFigure(Figure):
    """A figure that a notebook shows once, whether or not pyplot has been set up."""

    def _repr_png_(self) -> bytes:
        self.savefig(picture := BytesIO(), format="png")
        return picture.getvalue()


@dataclass
class _Slice:
    """The claim along one variable."""

    # What the horizontal axis shows: the variable, or a logarithm of it if it is extreme.
    label: str
    centre: float
    places: list[float]
    # Each side's values, and last its value at the counterexample. They are nan outside the givens.
    sides: list[list[arb]]
    fails: list[bool]

    @property
    def interest(self) -> tuple[bool, bool]:
        """Best is a slice on which the claim both holds and fails for a visible stretch."""
        inside = sum(any(y.is_finite() for y in row) for row in zip(*self.sides, strict=True))
        share = sum(self.fails) / max(inside, 1)
        return 0.08 < share < 0.85 and inside > 3, inside > 3


def plot_sides(statement: Statement, point: Mapping[str, Term], variable: object) -> Figure:
    """Above, the sides; below, their difference, since a slight failure hides between them."""
    names = variables(*statement.claim.terms) or tuple(point)
    if variable is not None and (names := (read_name(variable),))[0] not in point:
        raise InputError(f"the claim has no variable {names[0]}: choose from {', '.join(point)}")
    with numbers.precision(2 * BITS):
        cut = _best_slice(statement, point, names)
        logarithmic = _needs_logarithms(cut.sides)
        curves = [[_height(y, logarithmic) for y in side] for side in cut.sides]
        gaps = [_gap(x, y, logarithmic) for x, y in zip(*cut.sides[:2], strict=True)]

    figure = VerdictFigure(figsize=(6, 4.2), dpi=100, layout="constrained")
    top, bottom = figure.subplots(2, 1, sharex=True, height_ratios=(2, 1))
    marker = "." if len(cut.places) < _SAMPLES / 2 else ""
    for i, (term, curve) in enumerate(zip(statement.claim.terms, curves, strict=True)):
        style = {"color": _COLOURS[i % 4], "linestyle": _STYLES[i % 4], "marker": marker}
        top.plot(cut.places, curve[:-1], label=_shorten(to_plain(term)), **style)
        top.plot(cut.centre, curve[-1], "o", color=_COLOURS[i % 4])
    bottom.axhline(0, color="0.5", linewidth=0.8)
    bottom.plot(cut.places, gaps[:-1], color="0.15", marker=marker)
    bottom.plot(cut.centre, gaps[-1], "o", color="0.15")
    _shade(top, cut, "the claim fails")
    _shade(bottom, cut, None)
    first, second = ("left", "right") if len(curves) == 2 else ("first", "second")
    top.set_title(_shorten(f"Counterexample: {point_as_text(point)}", 80), fontsize="medium")
    top.set_ylabel("log10 of each side" if logarithmic else "each side")
    bottom.set_ylabel(f"log10({first}/{second})" if logarithmic else f"{first} - {second}")
    bottom.set_xlabel(cut.label)
    top.legend(fontsize="small")
    return figure


def _best_slice(statement: Statement, point: Mapping[str, Term], names: Sequence[str]) -> _Slice:
    cuts = []
    for zoom, name in product(_ZOOMS, names[:6]):
        cuts.append(_slice(statement, point, name, zoom))
        if all(cuts[-1].interest):
            break
    return max(cuts, key=lambda cut: cut.interest)


def _slice(statement: Statement, point: Mapping[str, Term], name: str, zoom: float) -> _Slice:
    budget = Budget(_STEPS)
    budget.left = math.inf  # The budget only caps the length of sums here.
    values = {other: arb(evaluate.value(term)) for other, term in point.items()}

    def estimate(term: Term) -> Estimate:
        return Estimate(term, budget)

    sides = [estimate(term) for term in statement.claim.terms]
    links = [Comparison.of(relation, estimate) for relation in statement.claim.relations]
    givens = [Comparison.of(r, estimate) for given in statement.given for r in given.relations]

    def inside(x: arb) -> bool:
        return all(given.holds(given.margin(values | {name: x})) for given in givens)

    label, centre, samples = _samples(name, values[name], name in statement.integers, zoom, inside)
    cut = _Slice(label, centre, [place for place, _ in samples], [[] for _ in sides], [])
    for x in (*(x for _, x in samples), values[name]):
        here, admitted = values | {name: x}, inside(x)
        for side, column in zip(sides, cut.sides, strict=True):
            column.append(side(here) if admitted else arb("nan"))
        cut.fails.append(admitted and not all(link.holds(link.margin(here)) for link in links))
    cut.fails.pop()
    return cut


def _samples(
    name: str, value: arb, integer: bool, zoom: float, inside: Callable[[arb], bool]
) -> tuple[str, float, list[tuple[float, arb]]]:
    """The axis's label, the counterexample's place on it, and places with the values they show."""
    sign, extreme = -1 if value < 0 else 1, bool(abs(abs(value).log()) > 25)
    label = f"log10({'-' if sign < 0 else ''}{name})" if extreme else name

    def at(place: float) -> arb:
        return sign * arb(10) ** place if extreme else arb(place)

    middle = _height(abs(value) if extreme else value, logarithmic=extreme)
    reach = max(zoom * (abs(middle) or 1.0), 2.0 if integer else 0.0)
    # The window ends where the givens do.
    ends = []
    for direction in (-1, 1):
        good, bad = middle, middle + direction * reach
        for _ in range(40):
            good, bad = (bad, bad) if inside(at(bad)) else (good, bad)
            half = (good + bad) / 2
            good, bad = (half, bad) if inside(at(half)) else (good, half)
        ends.append(good)
    low, high = ends if ends[0] < ends[1] else (middle - reach, middle + reach)
    places = {low + (high - low) * i / _SAMPLES for i in range(_SAMPLES + 1)}
    if integer and not extreme:
        places = {float(round(place)) for place in places}
    exact = {place: at(place) for place in places} | {middle: value}
    return label, middle, sorted(exact.items())


def _needs_logarithms(sides: list[list[arb]]) -> bool:
    values = [y for side in sides for y in side if y.is_finite()]
    if not values or not all(y > 0 for y in values):
        return False
    sizes = sorted(float(y.log()) for y in values)
    return sizes[-1] > 300 or sizes[-1] < -300 or sizes[-1] - sizes[len(sizes) // 2] > 5


def _height(y: arb, logarithmic: bool) -> float:
    height = float(y.log() / arb(10).log() if logarithmic else y)
    return height if y.is_finite() and abs(height) < 1e300 else math.nan


def _gap(first: arb, second: arb, logarithmic: bool) -> float:
    if first.overlaps(second) and first.is_finite() and second.is_finite():
        return 0.0
    return _height(first / second if logarithmic else first - second, logarithmic)


def _shade(axes: Axes, cut: _Slice, label: str | None) -> None:
    across = axes.get_xaxis_transform()
    # Each sample is shaded halfway to its neighbours, so that a lone one shows.
    edges = [cut.places[0], *((a + b) / 2 for a, b in pairwise(cut.places)), cut.places[-1]]
    axes.fill_between(
        [x for pair in pairwise(edges) for x in pair],
        0,
        1,
        where=[fails for fails in cut.fails for _ in range(2)],
        transform=across,
        color=_FAILS,
        alpha=0.12,
        lw=0,
        label=label,
    )
    axes.axvline(cut.centre, color="0.5", linewidth=0.8, linestyle=":")
    axes.ticklabel_format(useOffset=False)
    axes.locator_params(axis="x", nbins=6)
    axes.spines[["top", "right"]].set_visible(False)


def _shorten(text: str, longest: int = _LONGEST_LABEL) -> str:
    return text if len(text) <= longest else f"{text[: longest - 3]}..."

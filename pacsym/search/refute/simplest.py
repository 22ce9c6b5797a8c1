"""From a point where a claim seems to fail to the simplest exact one that the kernel confirms."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

from flint import arb, fmpq

from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.terms import App, Term, number, substitute, variables
from pacsym.kernel.numeric import evaluate
from pacsym.search.refute import numerals
from pacsym.search.refute.region import Axis, Chart, Choice, Sample
from pacsym.search.refute.target import Target

_PASSES = 2
_LANDMARKS_TRIED = 28
_SHORT_BITS = 64


def simplest(target: Target, chart: Chart, choices: dict[str, Choice]) -> dict[str, Term] | None:
    """Fix the variables one by one, each at the simplest value that keeps the failure.

    Later variables keep their choices meanwhile, so those on a boundary move along it.
    """
    start = chart.point(choices)
    # Rounding only ever yields a tie by chance, unless the failure was one from the start.
    exact = _Rounding(target, chart, ties=target.score(start)[1] == 0 or target.goal.strict)
    for rounding in (exact, _Rounding(target, chart, ties=False))[: 1 + exact.ties]:
        for point in rounding.candidates(choices):
            if target.confirm(point):
                return dict(sorted(point.items()))
    return None


def as_it_is(target: Target, sample: Sample) -> dict[str, Term] | None:
    """The sample with no rounding, if the kernel confirms it."""
    point: dict[str, Term] = {}
    for name, value in sample.values.items():
        if name in sample.terms:
            point[name] = substitute(sample.terms[name], point)
        elif 1e-30 < abs(near := float(value)) < 1e30 or value.is_zero():
            point[name] = number(Fraction(near))
        else:
            return None
    return point if target.confirm(point) else None


class _Rounding:
    def __init__(self, target: Target, chart: Chart, ties: bool) -> None:
        self.target, self.chart, self.ties = target, chart, ties

    def candidates(self, choices: dict[str, Choice]) -> Iterator[dict[str, Term]]:
        if not self.fails(choices):
            return
        for axis in self.chart.axes:
            choices = self.moderate(axis.name, choices)
        for _ in range(_PASSES if len(choices) > 1 else 1):
            for axis in self.chart.axes:
                if (choice := self.fix(axis, choices)) is None:
                    return
                choices = choices | {axis.name: choice}
        point: dict[str, Term] = {}
        for axis in self.chart.axes:
            anchor = choices[axis.name].anchor
            assert anchor
            point[axis.name] = substitute(anchor.term, point)
        yield {name: _fold(term) for name, term in point.items()}

    def fails(self, choices: dict[str, Choice]) -> bool:
        point = self.chart.point(choices)
        return self.target.fails(point, self.target.score(point), self.ties)

    def moderate(self, name: str, choices: dict[str, Choice]) -> dict[str, Choice]:
        """Draw an extreme position in towards the middle of its range, while the failure lasts."""
        choice = choices[name]
        if choice.anchor or choice.rank is not None or abs(choice.position) < 1.5:
            return choices
        if math.isinf(choice.position) and name in self.chart.point(choices).terms:
            return choices
        outer = (
            math.copysign(4, choice.position) if math.isinf(choice.position) else choice.position
        )
        best, inner = choices, 0.0
        while abs(outer - inner) > 0.15:
            middle = (inner + outer) / 2
            if self.fails(trial := choices | {name: choice._replace(position=middle)}):
                best, outer = trial, middle
            else:
                inner = middle
        return best

    def fix(self, axis: Axis, choices: dict[str, Choice]) -> Choice | None:
        here = self.chart.point(choices)
        own = self.own_term(axis.name, here)
        worst = math.inf if own is None else numerals.complexity(own)
        estimate, tried = self.target.region.estimate, set()
        for term in _values(here.values[axis.name], axis.integer, self.ties, worst):
            if term not in tried and numerals.complexity(term) < worst:
                tried.add(term)
                if self.fails(choices | {axis.name: (choice := Choice(anchor=estimate(term)))}):
                    return choice
        return None if own is None else Choice(anchor=estimate(here.terms[axis.name]))

    def own_term(self, name: str, point: Sample) -> Term | None:
        """The closed term for a value that was hit exactly."""
        closed: dict[str, Term] = {}
        for other, term in point.terms.items():
            if set(variables(term)) <= set(closed):
                closed[other] = substitute(term, closed)
        return _fold(closed[name]) if name in closed else None


def _values(value: arb, integer: bool, ties: bool, worst: float) -> Iterator[Term]:
    """Terms to try in place of a value, roughly from the simplest on."""
    yield from (t for x, t in numerals.LANDMARKS[:_LANDMARKS_TRIED] if not (integer and x % 1))
    for digits in range(1, numerals.MOST_DIGITS):
        if digits > worst:
            return
        yield from sorted(numerals.roundings(value, digits, integer), key=numerals.complexity)
        if digits == 3 and ties and not integer:
            yield from numerals.closed_forms(value)


def _fold(term: Term) -> Term:
    """Write the parts that are short rationals as such, and drop the trivial ones."""
    if not isinstance(term, App) or term.op == "sum":
        return term
    term = App(term.op, tuple(map(_fold, term.args)))
    try:
        value = evaluate.value(term)
    except (evaluate.Undefined, Undecided):
        return term
    if isinstance(value, fmpq) and value.height_bits() <= _SHORT_BITS:
        ratio = number(Fraction(int(value.p), int(value.q)))
        return min(ratio, term, key=numerals.complexity) if term.op == "pow" else ratio
    if term.op in _NEUTRAL and term.args[1] == _NEUTRAL[term.op]:
        return term.args[0]
    if term.op in ("add", "mul") and term.args[0] == _NEUTRAL[term.op]:
        return term.args[1]
    if term.op == "pow" and term.args[1] == number(Fraction(1, 2)):
        return App("sqrt", term.args[:1])
    return App("e") if term == App("exp", (number(1),)) else term


_NEUTRAL = dict.fromkeys(("add", "sub"), number(0)) | dict.fromkeys(
    ("mul", "div", "pow"), number(1)
)

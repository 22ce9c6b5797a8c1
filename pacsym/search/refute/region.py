"""Coordinates for the region where the givens hold.

A chart takes the variables in some order. Each then has a range, whose ends are terms in the
earlier ones, and a Choice picks a value in it. So most choices satisfy the givens, and the
boundaries, where false claims tend to fail, can be hit exactly and followed.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

from flint import arb

from pacsym.kernel.language.terms import App, Formula, Relation, Statement, Term, Var, number
from pacsym.search.refute.estimate import Budget, Comparison, Estimate, Values, as_int
from pacsym.search.refute.numerals import LANDMARKS

# The position that stands in for an end that the range lacks: about exp(-20) from it.
_NEAR_END = 3.7
_FURTHEST = 120.0
# The kernel confirms an integer only if it can write it out.
_FURTHEST_INTEGER = 10.5
_STEPS_PER_VALUE = 25
_MOST_ROOTS = 4
_NOUGHT = arb(0)


class Choice(NamedTuple):
    """How to pick a variable's value.

    `position` runs through the range on a doubly logarithmic scale, from -inf at its low end to
    inf at its high end; for the negative numbers, from 0 downwards. A range in several pieces
    takes `piece` too. A `rank` picks the simplest number in the range (0), the next (1) and so on.
    An `anchor` overrides the range: the value is the anchor's, moved by the relative `offset`.
    """

    position: float = 0.0
    piece: int = 0
    rank: int | None = None
    anchor: Estimate | None = None
    offset: float = 0.0


class Sample:
    def __init__(self) -> None:
        self.values: Values = {}
        # For values that were hit exactly: the term, in earlier variables.
        self.terms: dict[str, Term] = {}
        # (0, 0) inside the region; else how many variables are left, and by how far one missed.
        self.miss = (0, 0.0)


class _End(NamedTuple):
    value: arb
    source: Estimate
    open: bool


_Range = tuple[_End | None, _End | None]


class Region:
    """The givens of a statement, compiled."""

    def __init__(self, statement: Statement, names: Sequence[str], budget: Budget) -> None:
        self.names, self.integers, self.budget = names, frozenset(statement.integers), budget
        self.estimate = cache(lambda term: Estimate(term, budget))
        self.roots = cache(self._roots)
        self.landmark = cache(lambda index: self.estimate(LANDMARKS[index][1]))
        self.zero = self.estimate(number(0))
        relations = (part for given in statement.given for part in _consequences(given))
        self.givens = [self.comparison(relation) for relation in dict.fromkeys(relations)]

    def comparison(self, relation: Relation) -> Comparison:
        return Comparison.of(relation, self.estimate)

    def _roots(self, comparison: Comparison, name: str) -> list[Estimate]:
        # Most givens are plain bounds, and a command should not load the algebra for those.
        from pacsym.algebra.equations import plain_roots

        self.budget.spend(100)
        gap = App("sub", (comparison.small.term, comparison.large.term))
        return list(map(self.estimate, plain_roots(gap, Var(name))[:_MOST_ROOTS]))


class Axis:
    """One variable of a chart, with the givens that mention it and no later variable."""

    def __init__(self, region: Region, name: str, earlier: frozenset[str]) -> None:
        self.region, self.name, self.earlier = region, name, earlier
        self.integer = name in region.integers
        self.bounds: list[tuple[Estimate, bool, bool]] = []  # The term; is it below; is it open.
        self.others: list[Comparison] = []
        self.cuts: list[tuple[Estimate, bool]] = []
        self.solutions: list[Estimate] = []
        for given in filter(self.completes, region.givens):
            sides = ((given.large, given.small, True), (given.small, given.large, False))
            direct = [
                (other, below, given.strict)
                for own, other, below in sides
                if own.term == Var(name) and name not in other.variables
            ]
            if direct and given.sign in ("<", "<="):
                self.bounds += direct
                continue
            self.others.append(given)
            if given.sign == "==":
                self.solutions += region.roots(given, name)
            else:
                self.cuts += [(root, given.strict) for root in region.roots(given, name)]
        self.is_fixed = not any(term.variables for term, *_ in self.bounds) and not self.others
        self._fixed_pieces: list[_Range] | None = None

    def completes(self, comparison: Comparison) -> bool:
        """Whether this is the last of the comparison's variables."""
        names = comparison.small.variables | comparison.large.variables
        return names - self.earlier == {self.name}

    def place(self, choice: Choice, point: Sample) -> float | None:
        """Give the variable its value. Returns by how far a given then fails, if one does."""
        self.region.budget.spend(_STEPS_PER_VALUE)
        values, source = point.values, choice.anchor
        ends = self._ends(values)
        if ends is None:
            return math.inf
        if source is None and self.solutions:
            source = self.solutions[choice.piece % len(self.solutions)]
        if source is None:
            pieces = self._pieces(ends, values)
            value, source = self._pick(choice, pieces[choice.piece % len(pieces)], values)
        else:
            value = source(values)
            if choice.anchor and choice.offset:
                value, source = (value + choice.offset * _scale(value)).mid(), None
        if not value.is_finite():
            return math.inf
        if self.integer and not value.is_integer():
            value, source = (value.mid() + 0.5).floor().mid(), None
        values[self.name] = value
        if source:
            point.terms[self.name] = source.term
        return self._miss(value, ends, values)

    def _miss(self, value: arb, ends: _Range, values: Values) -> float | None:
        for end, direction in zip(ends, (1, -1), strict=True):
            if end is not None:
                room = value - end.value if direction > 0 else end.value - value
                if room < _NOUGHT or (end.open and not room > _NOUGHT):
                    return float((abs(room) / (abs(end.value) + 1)).log1p())
        for given in self.others:
            if not given.holds(margin := given.margin(values)):
                return math.inf if math.isnan(margin) else -margin
        return None

    def _ends(self, values: Values) -> _Range | None:
        low = high = None
        for source, below, is_open in self.bounds:
            value = source(values)
            if not value.is_finite():
                return None
            if below and (not low or value > low.value or (is_open and value == low.value)):
                low = _End(value, source, is_open)
            if not below and (not high or value < high.value or (is_open and value == high.value)):
                high = _End(value, source, is_open)
        return low, high

    def _pieces(self, ends: _Range, values: Values) -> list[_Range]:
        """Cut the range at 0 and where other givens are tight, and keep what satisfies them."""
        if self._fixed_pieces:
            return self._fixed_pieces
        low, high = ends
        cuts: list[_End] = []
        for source, is_open in (*self.cuts, (self.region.zero, False)):
            value = source(values)
            inside = (not low or value > low.value) and (not high or value < high.value)
            if inside and value.is_finite() and not any(value.overlaps(c.value) for c in cuts):
                cuts.append(_End(value, source, is_open))
        cuts.sort(key=lambda cut: cut.value.mid())
        # Positive numbers come first: they make the plainer counterexamples.
        pieces: list[_Range] = list(pairwise([low, *cuts, high]))[::-1]
        if self.cuts and cuts:
            pieces = [piece for piece in pieces if self._admits(piece, values)] or pieces
        if self.is_fixed:
            self._fixed_pieces = pieces
        return pieces

    def _admits(self, piece: _Range, values: Values) -> bool:
        self.region.budget.spend(_STEPS_PER_VALUE)
        values[self.name] = _locate(0.0, *(end.value if end else None for end in piece))
        return all(given.holds(given.margin(values)) for given in self.others)

    def _pick(self, choice: Choice, piece: _Range, values: Values) -> tuple[arb, Estimate | None]:
        if choice.rank is not None and (landmark := self._landmark(choice.rank, piece)):
            return landmark(values), landmark
        low, high = piece
        position = choice.position
        if low is None or (high and high.value <= 0):
            position = -position
        if self.integer:
            first = _inner_integer(low, 1) if low else None
            last = _inner_integer(high, -1) if high else None
            if math.isinf(position) and (whole := first if position < 0 else last) is not None:
                return whole, None
            return _locate(_clip(position, _FURTHEST_INTEGER), first, last), None
        if math.isinf(position) and (end := low if position < 0 else high) and not end.open:
            return end.value, end.source
        ends = (end.value if end else None for end in piece)
        return _locate(_clip(position, _FURTHEST), *ends), None

    def _landmark(self, rank: int, piece: _Range) -> Estimate | None:
        low, high = piece
        least = float(low.value) if low else -math.inf
        most = float(high.value) if high else math.inf
        barred = [float(end.value) for end in piece if end and end.open]
        found = _landmarks_in(least, most, self.integer, *barred)
        return self.region.landmark(found[min(rank, len(found) - 1)]) if found else None


@lru_cache(maxsize=256)
def _landmarks_in(least: float, most: float, integer: bool, *barred: float) -> list[int]:
    return [
        index
        for index, (value, _) in enumerate(LANDMARKS)
        if least <= value <= most and value not in barred and not (integer and value % 1)
    ]


class Chart:
    def __init__(self, region: Region, order: Sequence[str]) -> None:
        self.axes = [Axis(region, name, frozenset(order[:i])) for i, name in enumerate(order)]

    def point(self, choices: Mapping[str, Choice]) -> Sample:
        point = Sample()
        for done, axis in enumerate(self.axes):
            if (miss := axis.place(choices[axis.name], point)) is not None:
                point.miss = (len(self.axes) - done, math.inf if math.isnan(miss) else miss)
                break
        return point


def _consequences(given: Formula) -> Iterator[Relation]:
    """The links of a chain and what they give by transitivity, with max and min taken apart."""
    relations = list(given.relations)
    for rising in ("<", ">"):
        if 1 < len(given.signs) < 8 and all(sign[0] == rising for sign in given.signs):
            for i, j in combinations(range(len(given.terms)), 2):
                sign = rising if rising in given.signs[i:j] else f"{rising}="
                relations.append(Relation(given.terms[i], sign, given.terms[j]))
    while relations:
        relation = relations.pop(0)
        left, sign, right = relation.left, relation.sign, relation.right
        if sign[0] == ">":
            left, sign, right = right, sign.replace(">", "<"), left
        if sign[0] == "<" and isinstance(left, App) and left.op == "max":
            relations += [Relation(arg, sign, right) for arg in left.args]
        elif sign[0] == "<" and isinstance(right, App) and right.op == "min":
            relations += [Relation(left, sign, arg) for arg in right.args]
        else:
            yield Relation(left, sign, right)


def _scale(value: arb) -> arb:
    return arb(1) if value.contains(0) else abs(value)


def _clip(position: float, furthest: float) -> float:
    return math.copysign(
        _NEAR_END if math.isinf(position) else min(abs(position), furthest), position
    )


def _locate(position: float, low: arb | None, high: arb | None) -> arb:
    stretch = math.sinh(position)
    if low is None:
        assert high is not None  # The cut at 0 leaves no piece without an end.
        return -_locate(-position, -high, None)
    if high is None:
        return (low + _scale(low) * arb(stretch).exp()).mid()
    share = (high - low) / (1 + arb(abs(stretch)).exp())
    return (low + share if position < 0 else high - share).mid()


def _inner_integer(end: _End, direction: int) -> arb:
    """The integer nearest to an end, on its inner side."""
    if (whole := as_int(end.value)) is not None:
        return arb(whole + direction * end.open)
    return (end.value.upper().ceil() if direction > 0 else end.value.lower().floor()).mid()

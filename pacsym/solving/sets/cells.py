"""Guess the solution set: cut the line at each root, and see at each sample which cells hold."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import groupby, pairwise

from flint import arb

from pacsym.algebra.arithmetic import extreme
from pacsym.algebra.equations import roots
from pacsym.algebra.parts import Stuck, mentions
from pacsym.algebra.simplify import length, pruned, simplify
from pacsym.kernel.language.terms import Relation, Term, app, number, variables
from pacsym.search.ranges import Range
from pacsym.search.refute.domain import conditions
from pacsym.search.refute.estimate import Values
from pacsym.search.survey import allows, compiled, is_close, sign_of
from pacsym.solving.findings import Edge, Piece
from pacsym.solving.numeric.decimals import DIGITS, as_term, from_rank, rank
from pacsym.solving.relaxing.truth import holds as truth_at

_MOST_PIECES = 6
_HALVINGS = 70
_LARGEST_PLAIN = 1_000


@dataclass(frozen=True)
class _Stop:
    value: arb
    cuts: tuple[Term, ...] = ()
    holds: bool = False


class Cells:
    def __init__(self, relation: Relation, span: Range, closed_forms: bool = True) -> None:
        self.relation, self.span, self.survey = relation, span, span.survey
        self.is_numeric = len(span.setting.names) == 1
        self.gap, x = app("sub", relation.left, relation.right), span.x
        needs = [c for c in dict.fromkeys(conditions(self.gap)) if c.sign != "=="]
        limits = [app("sub", r.left, r.right) for r in (*needs, *span.setting.about(x))]
        self.ends = [end.term for end in (*span.lows, *span.highs)]
        self.bounds = self._zeros(limit for limit in limits if mentions(limit, x))
        own = self._zeros([self.gap]) if closed_forms else []
        self.cuts = list(dict.fromkeys([*self.ends, *own, *self.bounds]))

    def _zeros(self, gaps: Iterable[Term]) -> list[Term]:
        found = dict.fromkeys(root for gap in gaps for root in roots(gap, self.span.x, self.survey))
        real = (root for root in found if self.survey.signs(root) != {None})
        return [self._as_fraction(root) or simplify(root, self.survey) for root in real]

    def _as_fraction(self, root: Term) -> Term | None:
        """A root such as that of `2^x == x^2` at 4 comes in a form that hides its value."""
        value = self.survey.values(root)[0]
        if variables(root) or not abs(value) < _LARGEST_PLAIN:
            return None
        near = number(Fraction(float(value)).limit_denominator(_LARGEST_PLAIN))
        return near if self.survey.same(root, near) else None

    def pieces(self) -> list[Piece]:
        """The pieces that the samples with the most of them show. Raises Stuck."""
        points = self.survey.points[:1] if self.is_numeric else self.survey.points
        seen = [list(self._runs(point)) for point in points]
        most = max(map(len, seen), default=0)
        if most > _MOST_PIECES:
            raise Stuck(f"it has more than {_MOST_PIECES} pieces")
        full = [runs for runs in seen if len(runs) == most]
        return [
            (
                self._edge([runs[i][0] for runs in full], 1),
                self._edge([runs[i][1] for runs in full], -1),
            )
            for i in range(most)
        ]

    def _runs(self, point: Values) -> Iterator[tuple[_Stop | Edge, _Stop | Edge]]:
        stops = self._stops(point)
        for holds, group in groupby(range(len(stops)), key=lambda place: stops[place].holds):
            if holds:
                places = list(group)
                yield self._end(stops, places[0], -1, point), self._end(stops, places[-1], 1, point)

    def _stops(self, point: Values) -> list[_Stop]:
        marks: list[_Stop] = []
        for cut in self.cuts:
            if (value := compiled(cut)(point)).is_finite():
                same = next((m for m in marks if is_close(m.value, value)), _Stop(value))
                marks = [*(m for m in marks if m is not same), _Stop(same.value, (*same.cuts, cut))]
        values = sorted((mark.value.mid() for mark in marks), key=arb.mid)
        between = [(a + b) / 2 for a, b in pairwise(values)]
        between += [
            v + side * (1 + abs(v))
            for v, side in zip(values[:1] + values[-1:], (-1, 1), strict=False)
        ]
        grid = self.span.grid(point)
        if self.is_numeric:
            steps = (arb(k) / 8 for k in range(1, 8))
            grid += [a + (b - a) * step for step in steps for a, b in pairwise(grid)]
        plain = (_Stop(v) for v in (*between, *grid) if not any(_is_near(v, m) for m in values))
        stops = sorted([*marks, *plain], key=lambda stop: stop.value.mid())
        judged = [(stop, self._holds(stop.value, point)) for stop in stops]
        found = [
            _Stop(stop.value, stop.cuts, bool(holds))
            for stop, holds in judged
            if stop.cuts or holds is not None
        ]
        return self._with_zeros(found, point) if self.relation.sign == "==" else found

    def _with_zeros(self, stops: list[_Stop], point: Values) -> list[_Stop]:
        """A change of sign between two stops is a root that has no closed form."""
        gap, found = self.span.along(self.gap, point), stops[:1]
        for a, b in pairwise(stops):
            inside = all(self.span.admits(point | {self.span.x.name: s.value}) for s in (a, b))
            if inside and gap(a.value) * gap(b.value) < 0:
                rising, falling = (a, b) if gap(a.value) > 0 else (b, a)
                zero = self._halved(rising.value, falling.value, lambda value: gap(value) > 0)
                found.append(_Stop(zero, holds=True))
            found.append(b)
        return found

    def _holds(self, value: arb, point: Values) -> bool | None:
        there = point | {self.span.x.name: value}
        if not self.span.admits(there):
            return False
        if not (gap := compiled(self.gap)(there)).is_finite():
            return truth_at(self.relation, there)
        return None if (side := sign_of(gap)) is None else allows(self.relation.sign, side)

    def _end(self, stops: list[_Stop], place: int, side: int, point: Values) -> _Stop | Edge:
        inner = stops[place]
        if not 0 <= place + side < len(stops):
            return inner if inner.cuts else Edge()
        outer = stops[place + side]
        if inner.cuts or (
            outer.cuts and self.relation.sign != "==" and self._reaches(inner, outer, point)
        ):
            return inner if inner.cuts else outer
        if not self.is_numeric:
            raise Stuck("an end has no closed form")
        crossing = inner.value
        if self.relation.sign != "==":
            crossing = self._halved(inner.value, outer.value, lambda v: bool(self._holds(v, point)))
        below, above = _decimals_around(crossing)
        near, far = (below, above) if side > 0 else (above, below)
        return Edge(as_term(near), True, as_term(far), is_crossing=True)

    def _reaches(self, inner: _Stop, outer: _Stop, point: Values) -> bool:
        return self._holds(outer.value + (inner.value - outer.value) * 1e-12, point) is not False

    def _halved(self, inner: arb, outer: arb, holds: Callable[[arb], bool]) -> arb:
        for _ in range(_HALVINGS):
            is_wide = inner * outer > 0 and not 1 / 4 < inner / outer < 4
            middle = (inner * (outer / inner).sqrt() if is_wide else (inner + outer) / 2).mid()
            inner, outer = (middle, outer) if holds(middle) else (inner, middle)
        return inner

    def _edge(self, seen: list[_Stop | Edge], side: int) -> Edge:
        """One term for an end as all the samples saw it. `side` is 1 for a lower end."""
        stops = [stop for stop in seen if isinstance(stop, _Stop)]
        if not stops and isinstance(seen[0], Edge):
            return seen[0]
        if len(stops) < len(seen):
            raise Stuck("whether it is bounded depends on the parameters")
        flags = {stop.holds for stop in stops}
        is_closed = flags.pop() if len(flags) == 1 else None
        chosen: list[Term] = []
        while left := [stop for stop in stops if not set(stop.cuts) & set(chosen)]:
            counts = {cut: sum(cut in stop.cuts for stop in left) for cut in self.cuts}
            chosen.append(min(counts, key=lambda cut: (-counts[cut], length(cut))))
        is_crossing = not set(chosen) <= {*self.ends, *self.bounds}
        own = self.span.lows if side > 0 else self.span.highs
        if self.relation.sign != "==":
            chosen += [end.term for end in own]
        op = "max" if side > 0 else "min"
        if self.relation.sign == "==" and len(chosen) > 1:
            op = next((o for o in ("max", "min") if self._is_always(extreme(o, chosen))), op)
        return Edge(
            pruned(op, sorted(chosen, key=length), self.survey), is_closed, is_crossing=is_crossing
        )

    def _is_always(self, root: Term) -> bool:
        return all(self._holds(compiled(root)(point), point) for point in self.survey.points)


def _is_near(value: arb, mark: arb) -> bool:
    return bool(abs(value - mark) <= abs(mark) * 1e-20)


def _decimals_around(value: arb) -> tuple[Decimal, Decimal]:
    """More digits are taken where the last would be a 0, which is not printed."""
    for digits in range(DIGITS, DIGITS + 4):
        place = rank(Decimal(abs(value).mid().str(15, radius=False)), digits)
        small, large = from_rank(place, digits), from_rank(place + 1, digits)
        if place % 10 and (place + 1) % 10:
            break
    return (small, large) if value > 0 else (-large, -small)

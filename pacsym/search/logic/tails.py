"""The chance that a sum of independent variables passes a threshold: which named bounds apply."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import ZERO, Node
from pacsym.kernel.logic.replay import instance
from pacsym.search.logic import cumulants
from pacsym.search.logic.bounds import extreme, sign_of
from pacsym.search.logic.context import Context
from pacsym.search.logic.estimates import (
    Estimate,
    at_most,
    chance,
    ends,
    mean,
    random_part,
    ratio,
    relaxed,
    total,
    variable,
    widened,
)
from pacsym.search.logic.facts import Fact
from pacsym.search.logic.shapes import UNIT, linear_in, literal, outer_parts, quotient


@dataclass(frozen=True)
class Tail:
    """The event that the sum of `term`, over the domain of `index`, is at least `threshold`."""

    context: Context
    domain: Node
    term: Node
    threshold: Node

    @property
    def inner(self) -> Context:
        return self.context.inside(self.domain)[0]

    @property
    def index(self) -> Node:
        return self.context.inside(self.domain)[1]

    @property
    def event(self) -> Node:
        return nodes.nonnegative(self.total(self.term) - self.threshold)

    @property
    def is_count(self) -> bool:
        """The normal form may have turned a count of failures into one of successes."""
        return all(atom.op == "ind" for atom in outer_parts(self.term))

    def total(self, term: Node) -> Node:
        return total(self.domain, self.index, term)

    def simple(self, term: Node) -> Node:
        return self.context.simplify(term)[0]

    def choices(self, term: Node, side: int) -> list[Node]:
        """A term as the givens bound it, and as it is."""
        found = relaxed(self.context, term, side) or term
        return list(dict.fromkeys((found, self.simple(term))))

    def over(self, unit: Node) -> Tail:
        threshold = self.simple(ratio(self.threshold, unit))
        return replace(self, term=ratio(self.term, unit), threshold=threshold)

    def less(self, shift: Node) -> Tail:
        return replace(self, term=self.term - shift, threshold=self.threshold - self.total(shift))

    def by(self, name: str, sign: int = 1, **values: Node) -> Iterator[Estimate]:
        """Each bound of a lemma. With the sign -1 the lemma is about a lower tail."""
        if not (entry := self.context.search.library.get(name)):
            return
        values |= {"X": variable(self.term * sign, self.index), "H": self.domain}
        values["t"] = self.threshold * sign

        def prove(value: Node) -> Estimate:
            return Estimate(
                value, name.partition(",")[0], partial(self._cited, name, value, values)
            )

        for claim in instance(entry.lemma.premise, entry.lemma.conclusion, values)[1].conjuncts:
            line = linear_in(claim.args[0], chance(self.event)) if claim.op == "ge" else None
            if line and line[0].value:
                yield prove(line[1] * (-1 / line[0].value))

    def _cited(self, name: str, value: Node, values: dict[str, Node]) -> Fact | None:
        return at_most(self.context, self.event, value, self.context.cite(name, 2, **values))


def estimates(context: Context, event: Node) -> Iterator[Estimate]:
    term, sign = literal(event) or (ZERO, "")
    if ">" not in sign:
        return
    varying = random_part(term)
    tail = None
    if found := cumulants.as_independent_sum(context, varying):
        tail = _normalised(Tail(context, *found, varying - term))
        yield from _within(event, tail, _hoeffding(tail))
    larger = nodes.nonnegative(term)
    general = cumulants.of_tail(context, varying, varying - term)
    found_generally = (widened(context, event, larger, estimate) for estimate in general)
    if tail:
        yield from found_generally if None in ends(tail.inner, tail.term) else ()
        yield from _by_the_mean(event, tail)
        yield from _by_the_variance(event, tail)
    yield from found_generally


def _within(event: Node, tail: Tail, found: Iterator[Estimate]) -> Iterator[Estimate]:
    return (widened(tail.context, event, tail.event, estimate) for estimate in found)


def _normalised(tail: Tail) -> Tail:
    """Without the factor that makes an average of the sum."""
    monomial, weight = next(iter(tail.term.terms))
    fixed = (f for f in monomial.factors if f.op == "inv" and tail.index.label not in f.names)
    unit = nodes.product(f for f in fixed if random_part(f) is ZERO) * abs(weight)
    return (
        tail.over(unit) if quotient(tail.term, unit) and sign_of(tail.context, unit) > 0 else tail
    )


def _hoeffding(tail: Tail) -> Iterator[Estimate]:
    low, high = ends(tail.inner, tail.term)
    if not low or not high:
        return
    a, b = (nodes.abstract(tail.index, end) for end in (low, high))
    spreads = tail.choices(tail.total((high - low) * (high - low)), 1)
    if widest := extreme(tail.inner, high - low, 1, tail.index.names):
        spreads.append(tail.simple(tail.total(widest * widest)))
    for gap in tail.choices(tail.threshold - tail.total(mean(tail.term)), -1):
        for spread in dict.fromkeys(spreads):
            yield from tail.by("Hoeffding's inequality", a=a, b=b, d=gap, V=spread)


def _by_the_mean(event: Node, tail: Tail) -> Iterator[Estimate]:
    """The terms are measured from one end of their range: first from an end that is 0."""
    low, high = ends(tail.inner, tail.term)
    if low and high and low is not high and tail.index.label not in (high - low).names:
        for end, sign in [(high, -1), (low, 1)][:: 1 if high is ZERO else -1]:
            if end is ZERO or (ZERO in (low, high) and tail.is_count):
                yield from _relative(event, tail.less(end).over(high - low), sign)


def _relative(event: Node, tail: Tail, sign: int) -> Iterator[Estimate]:
    """The multiplicative bounds, and that by relative entropy."""
    each, level = mean(tail.term * sign), tail.threshold * sign
    names = ["upper tail"] if sign > 0 else ["lower tail", "sharp lower tail"]
    for mu in tail.choices(tail.total(each), sign):
        share = tail.simple(ratio(tail.simple(level - mu) * sign, mu))
        for name in names:
            found = tail.by(f"multiplicative Chernoff bound, {name}", sign, mu=mu, d=share)
            yield from _within(event, tail, found)
    p = relaxed(tail.inner, each, sign) or each
    if tail.index.label not in p.names:
        q = tail.simple(ratio(level, tail.simple(nodes.binder("sum", tail.domain, UNIT))))
        name = f"Chernoff bound by relative entropy, {names[0]}"
        yield from _within(event, tail, tail.by(name, sign, p=p, q=q))


def _by_the_variance(event: Node, tail: Tail) -> Iterator[Estimate]:
    """Bernstein's and Bennett's, for the terms less their means and for the terms as they are."""
    centre = tail.inner.simplify(mean(tail.term))[0]
    for shift in dict.fromkeys((centre, ZERO)):
        moved = tail.less(shift)
        raw = ends(tail.inner, tail.term - mean(tail.term))[1] if shift is not ZERO else None
        tops = (raw, ends(tail.inner, moved.term)[1], _width(tail) if shift is not ZERO else None)
        gap = moved.choices(moved.threshold - moved.total(mean(moved.term)), -1)[0]
        for top in dict.fromkeys(t for t in tops if t and tail.index.label not in t.names):
            for spread in moved.choices(moved.total(mean(moved.term * moved.term)), 1):
                for name in ("Bernstein's inequality", "Bennett's inequality"):
                    yield from _within(event, moved, moved.by(name, b=top, d=gap, V=spread))


def _width(tail: Tail) -> Node | None:
    low, high = ends(tail.inner, tail.term)
    return low and high and high - low

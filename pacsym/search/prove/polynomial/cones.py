"""Coordinates that are not negative, in which the facts about a goal's atoms hold by themselves.

For 0 <= x <= 1 they are t0 = x and t1 = 1 - x, with x = t0/(t0 + t1). The same recipe gives the
barycentric coordinates of a + b + c = 3, and Ravi's substitution for the sides of a triangle.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate, combinations, islice, product
from math import lcm
from operator import mul

from flint import fmpq, fmpq_mat

from pacsym.kernel import limits
from pacsym.kernel.normal.context import Context, as_facts
from pacsym.kernel.normal.poly import ONE, ZERO, Atom, Poly
from pacsym.kernel.numeric.intervals import Interval
from pacsym.search.prove.forms import builder, numerator, unknowns
from pacsym.search.prove.isolate import is_plain, roots
from pacsym.search.prove.simplex import nonnegative_solution

MOST_UNKNOWNS = 7
_MOST_FACTS = 16


@dataclass
class Cone:
    # What each coordinate is. The first is 1, and gives the others of its group their scale.
    terms: list[Poly] = field(default_factory=lambda: [ONE])
    # Each unknown in the coordinates.
    values: dict[Poly, Poly] = field(default_factory=dict)
    # The values depend only on the ratios within each group.
    groups: list[list[int]] = field(default_factory=lambda: [[0]])

    def add(self, terms: list[Poly]) -> list[Poly]:
        """Coordinates for these terms: in the first group if 1 is among them, else in a new one."""
        if ONE not in terms:
            self.groups.append([])
        places = []
        for term in terms:
            places.append(0 if term == ONE else len(self.terms))
            if term != ONE:
                self.groups[0 if ONE in terms else -1].append(len(self.terms))
                self.terms.append(term)
        return [coordinate(place) for place in places]

    @property
    def texts(self) -> dict[str, Poly]:
        return {unknown.text: value for unknown, value in self.values.items()}


def coordinate(place: int) -> Poly:
    return Poly.variable(f"t{place}")


def radicand(unknown: Poly) -> tuple[Poly, int]:
    """What an unknown is a root of, and which root. An atom is its own first root."""
    ((atom, q),) = next(iter(unknown.terms))
    return atom.args[0] if atom.kind == "base" else Poly.power(atom, 1), q.denominator


def cones(context: Context, wanted: list[Poly]) -> Iterator[Cone]:
    """Cones that hold every point of the context, the likeliest first.

    A root of a coordinate becomes a coordinate itself. Any other root is known only by its range.
    """
    rooted = [u for u in wanted if not u.atom and u.names and _is_linear(radicand(u)[0])]
    inner = [v for u in rooted for v in unknowns(radicand(u)[0])]
    plain = list(dict.fromkeys([*(u for u in wanted if u not in rooted), *inner]))
    for cone in _cones(context, plain) if rooted else ():
        if _take_roots(cone, rooted):
            yield cone
    yield from _cones(context, wanted)


def _cones(context: Context, wanted: list[Poly]) -> Iterator[Cone]:
    if len(wanted) > MOST_UNKNOWNS:
        return
    facts = _facts_about(context, wanted)
    linear = [fact for fact in facts if _is_linear(fact, wanted)]
    if len(linear) > _MOST_FACTS + 2 * len(wanted):
        return
    equations = [fact for fact in linear if -fact in linear and fact.primitive[0] > 0]
    needed = _essential([f for f in linear if -f not in linear], equations, wanted)
    choices = [
        list(islice(_simplices(group, needed, equations), 3))
        for group in _linked(wanted, [*needed, *equations])
    ]
    for choice in islice(product(*choices), 3):
        cone = Cone()
        for group, terms, inverse in choice:
            t = cone.add(terms)
            *tops, bottom = (
                Poly.total(x * inverse[row, column] for column, x in enumerate(t))
                for row in range(len(group) + 1)
            )
            cone.values |= {u: _over(top, bottom) for u, top in zip(group, tops, strict=True)}
        yield cone
    if set(needed) == set(wanted) and 1 < len(wanted) <= 3 and not equations:
        yield from _chains(context, wanted)
    fixed = [fact for fact in linear if -fact in linear]
    curved = [fact for fact in facts if fact not in linear]
    is_simple = len(needed) <= len(wanted) + len(choices) and all(map(len, choices))
    if (curved or not is_simple) and (
        cell := _cylinder(context, wanted, [*needed, *fixed, *curved])
    ):
        yield cell


def _chains(context: Context, wanted: list[Poly]) -> Iterator[Cone]:
    """Positive unknowns as ratios of neighbours, as where a*b*c = 1 suggests x/y, y/z and z/x."""
    for order in (wanted, wanted[::-1]) if all(context.knows(u, ">") for u in wanted) else ():
        cone = Cone()
        t = cone.add(list(accumulate(order, mul, initial=ONE)))
        cone.values = {u: _over(t[i + 1], t[i]) for i, u in enumerate(order)}
        yield cone


def _over(top: Poly, bottom: Poly) -> Poly:
    scale, unit = bottom.primitive
    return top.scaled(1 / scale) * (ONE if unit == ONE else unit.raised(-1))


def _is_linear(poly: Poly, wanted: list[Poly] | None = None) -> bool:
    if wanted is None:
        return all(len(m) == 1 and m[0][1] == 1 and m[0][0].kind != "base" for m in poly.terms if m)
    return all(Poly({m: fmpq(1)}) in wanted for m in poly.terms if m)


def _facts_about(context: Context, wanted: list[Poly]) -> list[Poly]:
    """Terms in these unknowns alone that are not negative."""
    found = [fact for u in wanted for fact, _ in as_facts(u, _shortened(context.range(u)))]
    for fact, _ in context.facts():
        own = unknowns(fact)
        if fact.shape[1] not in wanted and set(own) <= set(wanted):
            found.append(fact)
    return list(dict.fromkeys(fact / abs(fact.primitive[0]) for fact in found))


def _shortened(box: Interval) -> Interval:
    """The ends of an enclosure, rounded outwards to a dozen digits."""
    low, high, scale = box.low, box.high, 10**12
    if low is not None and not is_plain(low):
        low = fmpq((low * scale).floor(), scale)
    if high is not None and not is_plain(high):
        high = fmpq((high * scale).ceil(), scale)
    return Interval(low, high)


def _row(fact: Poly, wanted: list[Poly]) -> list[fmpq]:
    return [fact.terms.get(next(iter(u.terms)), fmpq(0)) for u in (*wanted, ONE)]


def _essential(facts: list[Poly], equations: list[Poly], wanted: list[Poly]) -> list[Poly]:
    """Without the facts that are sums of others."""
    if not equations and all(len(unknowns(fact)) == 1 for fact in facts):
        return facts
    kept = sorted(facts, key=lambda fact: -len(fact.terms))
    for fact in kept[::-1]:
        others = [*(f for f in kept if f != fact), ONE, *equations, *(-e for e in equations)]
        columns, targets = [_row(f, wanted) for f in others], _row(fact, wanted)
        rows = [[c[i] * (1 if t >= 0 else -1) for c in columns] for i, t in enumerate(targets)]
        if nonnegative_solution(rows, [abs(t) for t in targets]):
            kept.remove(fact)
    return kept


def _linked(wanted: list[Poly], facts: list[Poly]) -> list[list[Poly]]:
    groups = [[u] for u in wanted]
    for fact in facts:
        own = set(unknowns(fact))
        joined = [u for group in groups if own.intersection(group) for u in group]
        groups = [group for group in groups if not own.intersection(group)] + [joined]
    return groups


def _simplices(
    group: list[Poly], facts: list[Poly], equations: list[Poly]
) -> Iterator[tuple[list[Poly], list[Poly], fmpq_mat]]:
    """The group, as many facts as fix it, and the matrix that takes those to the group and 1."""
    own, zero = ([f for f in fs if unknowns(f)[0] in group] for fs in (facts, equations))
    rows = fmpq_mat([_row(e, group) for e in zero]).rref()[0].tolist() if zero else []
    fixed = [row for row in rows if any(row)]
    for terms in islice(combinations([*own, ONE], len(group) + 1 - len(fixed)), 40):
        matrix = fmpq_mat([*(_row(term, group) for term in terms), *fixed])
        if terms and matrix.det():
            inverse = matrix.inv()
            weights = [inverse[len(group), column] for column in range(len(terms))]
            if min(weights) >= 0 < max(weights):
                # Scaled so that they add up to 1 or have coefficients 1, they keep any symmetry.
                scales = [w / max(weights) if w else fmpq(1) for w in weights]
                scaled = [t if t == ONE else t * s for t, s in zip(terms, scales, strict=True)]
                yield group, scaled, fmpq_mat([*(_row(t, group) for t in scaled), *fixed]).inv()


def _cylinder(context: Context, wanted: list[Poly], facts: list[Poly]) -> Cone | None:
    """Each unknown between a lower and an upper bound in terms of those before it."""
    left, layers = list(wanted), []
    while left:
        options = [(u, _ends(context, u, facts)) for u in left]
        u, (_, low, high) = min(options, key=lambda option: option[1][0])
        if low is None and high is None:
            return None
        layers.append((u, low, high))
        left.remove(u)
        own = [fact for fact in facts if u in unknowns(fact)]
        facts = [fact for fact in facts if fact not in own]
        if low is not None and low == high and u.atom:  # what bounded it now bounds the others
            rebuilt = (builder(context).rebuild(fact, {u.atom: low}) for fact in own)
            cores = dict.fromkeys(numerator(context, fact) for fact in rebuilt)
            facts += [core for core in cores if not context.without(_links).knows(core, ">=")]
    cone, positive = Cone(), Context()
    for u, low, high in reversed(layers):
        known = {atom: value for v, value in cone.values.items() if (atom := v.atom)}
        a, b = (builder(positive).rebuild(end or ZERO, known) for end in (low, high))
        if low == high:
            cone.values[u] = a
            continue
        gaps = [(u - end) * side for end, side in ((low, 1), (high, -1)) if end is not None]
        t = cone.add(gaps if len(gaps) == 2 else [*gaps, ONE])
        for x in t:
            positive = positive if x.text in positive.names else positive.declare(x.text, False)
            positive = positive.assume(x, ">")
        if len(gaps) == 2:
            cone.values[u] = _over(a * t[1] + b * t[0], t[0] + t[1])
        else:
            cone.values[u] = a + b + _over(t[0], t[1]) * (1 if high is None else -1)
    return cone


def _links(fact: Poly) -> bool:
    return len(fact.names) > 1


def _ends(context: Context, u: Poly, facts: list[Poly]) -> tuple[int, Poly | None, Poly | None]:
    """How many facts are lost in bounding the unknown, and its bounds."""
    found: dict[int, list[Poly]] = {1: [], -1: []}
    lost = 0
    for fact in (fact for fact in facts if u in unknowns(fact)):
        if unknowns(fact) == [u] and _is_linear(fact, [u]):
            slope = _row(fact, [u])[0]
            found[1 if slope > 0 else -1].append(Poly.number(-fact.constant / slope))
            continue
        solved = [
            root
            for root in (roots(context, fact, u.text) if u.atom and u.atom.kind == "var" else ())
            if root.direction and all(v.atom and v in unknowns(fact) for v in unknowns(root.value))
        ]
        lost += 2 * (not solved)
        for value, side in solved[:1]:
            found[side].append(value)
    if pinned := [end for end in found[1] if end in found[-1]]:
        return -1, pinned[0], pinned[0]
    low, high = (max(found[side], key=lambda e: len(e.text), default=None) for side in (1, -1))
    return lost + sum(max(0, len(ends) - 1) for ends in found.values()), low, high


def _take_roots(cone: Cone, rooted: list[Poly]) -> bool:
    """Put powers of new coordinates for those of the first group, if each root is of one."""
    degree = lcm(*(radicand(u)[1] for u in rooted))
    places = {cone.terms[place]: place for place in cone.groups[0]}
    if degree > limits.FACTORED_DEGREE or any(radicand(u)[0] not in places for u in rooted):
        return False
    # All of the group or none, so that the values stay homogeneous.
    powers = {Atom.named(f"t{place}"): coordinate(place) ** degree for place in cone.groups[0]}
    cone.values = {u: _substituted(value, powers) for u, value in cone.values.items()}
    for u in rooted:
        inside, n = radicand(u)
        cone.values[u] = _over(coordinate(places[inside]), coordinate(0)) ** (degree // n)
    for place in cone.groups[0][1:]:
        cone.terms[place] = cone.terms[place].raised(Fraction(1, degree))
    return True


def _substituted(value: Poly, powers: dict[Atom, Poly]) -> Poly:
    return builder(Context()).rebuild(value, powers)

"""Norms and inner products: the triangle inequality and Cauchy-Schwarz, for the vectors at hand."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, islice, permutations, product

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import COORDINATES, curried
from pacsym.kernel.logic.nodes import ZERO, Node
from pacsym.search.logic.arithmetic import from_facts
from pacsym.search.logic.bounds import bounds_in, sign_of
from pacsym.search.logic.context import SETTLE, Context
from pacsym.search.logic.facts import Fact, part
from pacsym.search.logic.lifting import domains_of
from pacsym.search.logic.pool import pool_for, simplified
from pacsym.search.logic.scalars import law
from pacsym.search.logic.shapes import (
    combined,
    linear_in,
    literal,
    outer_parts,
    quotient,
    signed,
    sums_over,
    swapped,
    unknowns,
)
from pacsym.search.logic.squares import PLACE, Vector, at_one_coordinate, is_norm, normed
from pacsym.search.logic.vectors import directions, scale_and_unit, vectors_at_hand

_MOST_SIDES = 4
_MOST_ANGLES = 6
Sides = list[tuple[Node, Vector]]


def _as_sides(value: Node, others: Sequence[Vector], most: int) -> Iterator[Sides]:
    """Ways to write a vector as a combination of the others."""
    if value is ZERO:
        yield []
    elif most and (axes := directions(value)) and (line := linear_in(value, axes[0])):
        for side in others:
            own = linear_in(side.value, axes[0])
            if own and own[0] is not ZERO and (scale := quotient(line[0], own[0])):
                left = [other for other in others if other is not side]
                for rest in _as_sides(value - scale * side.value, left, most - 1):
                    yield [(scale, side), *rest]


def _triangles(context: Context, vector: Vector, vectors: Sequence[Vector]) -> list[Fact]:
    domain, facts = vector.domain, list[Fact | None]()
    sums = [Vector(domain, atom) for atom in directions(vector.value) if atom.op == "sum"]
    others = [v for v in (*vectors, *sums) if v.domain is domain and v.norm is not vector.norm]
    ways = sorted(islice(_as_sides(vector.value, others, _MOST_SIDES), 8), key=len)
    for sides in ways[:2]:
        rest = vector.value
        for scale, side in sides:
            whole, rest = Vector(domain, rest), rest - scale * side.value
            if rest is ZERO:
                values = {"a": whole.function, "b": side.function}
                facts.append(context.cite("norm of a multiple", H=domain, c=scale, **values))
            else:
                values = {"a": side.function, "b": Vector(domain, rest).function}
                facts.append(context.cite("triangle inequality", H=domain, c=scale, **values))
    for whole in dict.fromkeys([vector, *sums]):
        if values := _as_weighted(context, whole):
            fact = context.cite("triangle inequality for a sum of vectors", **values)
            facts.append(fact and simplified(context, fact))
    return list(filter(None, facts))


def _as_weighted(context: Context, vector: Vector) -> dict[str, Node]:
    """The vector as the sum of w[i]*z[i]. What stands outside the sum is shared by weight."""
    domains = [atom.args[0] for atom in directions(vector.value) if atom.op == "sum"]
    if not domains or vector.domain is not COORDINATES:
        return {}
    inner, i = context.inside(domain := domains[0])
    pieces, rest = sums_over(vector.value, domain)
    weight, z = scale_and_unit(combined(pieces)(i), PLACE)
    if sign_of(inner, weight) < 0:
        weight, z = -weight, -z
    w = nodes.abstract(i, weight)
    z += rest * nodes.inverse(context.simplify(nodes.binder("sum", domain, w))[0])
    return {"H": domain, "w": w, "z": nodes.abstract(i, nodes.abstract(PLACE, z))}


def _along_a_path(context: Context, vector: Vector, term: Node) -> Iterator[Fact]:
    """The difference of two entries, by the steps between them that the term sums over."""
    ends = directions(vector.value)
    if len(ends) != 2 or vector.value not in (ends[0] - ends[1], ends[1] - ends[0]):
        return
    if ends[0].label != ends[1].label or any(len(end.args) != 2 for end in ends):
        return
    for domain in (domain for domain in domains_of(term) if domain.op == "range"):
        m, n = domain.args
        for first, last in permutations(end.args[0] for end in ends):
            if last - first is n + 1 - m:
                w = curried(2, partial(_entry, ends[0].label, first - m))
                fact = context.cite("Cauchy-Schwarz along a path", w=w, m=m, n=n)
                yield from filter(None, [fact])


def _entry(name: str, lag: Node, t: Node, coordinate: Node) -> Node:
    return nodes.symbol(name, t + lag, coordinate)


def _cauchy_schwarz(context: Context, u: Vector, v: Vector) -> Fact | None:
    """Both bounds on the inner product, as linear relations."""
    fact = context.cite("Cauchy-Schwarz", H=u.domain, a=u.function, b=v.function)
    size = context.cite(law("-abs(x) <= x <= abs(x)"), x=(dot := u.dot(v)))
    goals = [nodes.nonnegative(u.norm * v.norm + dot * way) for way in (-1, 1)]
    halves = [from_facts(context, goal, fact, size) for goal in goals] if fact and size else [None]
    both = nodes.conjunction(goals)
    return None if None in halves else Fact("logic", [both, both], filter(None, halves), both)


def _outside_norms(node: Node) -> Iterator[Node]:
    if node.op == "sum":
        yield node
    elif node.op != "at" and not is_norm(node):
        for arg in node.args:
            yield from _outside_norms(arg)


def _angles(
    context: Context, goal: Node, vectors: Sequence[Vector], test: Callable[[Iterable[bool]], bool]
) -> list[Fact]:
    """Cauchy-Schwarz for each pair, if the facts speak of all, or any, of its product's parts."""
    pool = pool_for(context, goal, SETTLE)
    claims = [goal, *(fact.claim for fact in (pool.relations if pool else ()))]
    squares = {vector.norm * vector.norm for vector in vectors}
    terms = [(literal(claim) or (ZERO,))[0] for claim in claims]
    said = {
        factor
        for term in terms
        if squares.isdisjoint(monomial for monomial, _ in term.terms)
        for factor in _outside_norms(term)
    }
    facts: list[Fact | None] = []
    for u, v in combinations(vectors, 2):
        if u.domain is v.domain and len(facts) < _MOST_ANGLES:
            atoms = [a for a in unknowns(context.simplify(u.dot(v))[0]) if a.op == "sum"]
            if not test(atom in said for atom in atoms):
                continue
            facts.append(_cauchy_schwarz(context, u, v))
            if pool and not {u.norm, v.norm} <= set(pool.atoms):
                fact = context.cite("Cauchy-Schwarz", H=u.domain, a=u.function, b=v.function)
                squared = nodes.nonnegative(u.dot(u) * v.dot(v) - u.dot(v) * u.dot(v))
                facts.append(fact and part(fact, squared))
    return list(filter(None, facts))


def bounds_on(context: Context, atom: Node, side: int, goal: Node) -> Iterator[Fact]:
    """A norm is at least its inner product with a unit vector, and at most that of its parts."""
    if not (vector := normed(atom)):
        return
    vectors = vectors_at_hand(context, goal)
    if side > 0:
        yield from _triangles(context, vector, vectors)
        return
    for other in vectors:
        if other.domain is vector.domain and other.norm not in outer_parts(goal):
            yield from _projections(context, vector, other)


def _projections(context: Context, vector: Vector, other: Vector) -> Iterator[Fact]:
    """Cauchy-Schwarz, with the bound that is given on the other norm in that norm's place."""
    given = [fact for fact in context.facts if literal(fact.claim)]
    lengths = (bound for fact in given for bound in bounds_in(context, other.norm, 1, fact))
    length = next(lengths, other.norm)
    if angle := _cauchy_schwarz(context, vector, other):
        for way in (1, -1):
            goal = nodes.nonnegative(vector.norm * length + vector.dot(other) * way)
            yield from filter(None, [context.having(angle).prove(goal, SETTLE)])


def by_coordinates(context: Context, goal: Node, level: int) -> Fact | None:
    """Sums of inner products, one coordinate at a time."""
    term, sign = literal(goal) or (ZERO, "")
    sums = [atom for atom in unknowns(term) if COORDINATES.label in atom.names]
    if ">" not in sign or all(atom.args[:1] == (COORDINATES,) for atom in sums):
        return None
    if not (body := at_one_coordinate(term)):
        return None
    fact = context.by("positive", COORDINATES, nodes.abstract(PLACE, body), level=level)
    return fact and context.having(fact).prove(goal, SETTLE)


def by_norms(context: Context, goal: Node, level: int) -> Fact | None:
    if ">" not in (literal(goal) or (ZERO, ""))[1] or not (
        vectors := vectors_at_hand(context, goal)
    ):
        return None
    return next(filter(None, _attempts(context, goal, level, vectors)), None)


def _attempts(
    context: Context, goal: Node, level: int, vectors: Sequence[Vector]
) -> Iterator[Fact | None]:
    term, sign = literal(goal) or (ZERO, "")
    own = [atom for atom in outer_parts(goal) if normed(atom)]
    triangles = [fact for v in vectors for fact in _triangles(context, v, vectors)]
    for norm, fact in product(own, triangles):
        for bound in bounds_in(context, norm, 1, fact):
            if any(domain is not COORDINATES for domain in domains_of(bound)):
                rest = context.prove(signed(swapped(term, {norm: bound}), sign), level - 1)
                yield rest and context.having(fact, rest).prove(goal, SETTLE)
    angles, more = (_angles(context, goal, vectors, test) for test in (all, any))
    for facts in (triangles if own else [], angles, triangles + angles, more):
        if (inner := context.having(*facts)) is not context:
            yield inner.prove(goal, max(level - 1, SETTLE))
    for vector in vectors:
        if values := _as_weighted(context, vector):
            jensen = context.cite("Jensen's inequality for the squared norm", **values)
            if jensen and (inner := context.having(jensen)) is not context:
                yield inner.prove(goal, level - 1)
    for vector in vectors[:2]:
        if (inner := context.having(*_along_a_path(context, vector, term))) is not context:
            yield inner.prove(goal, level - 1)
    if sign != ">=":
        return
    for norm in filter(is_norm, own):
        if (line := linear_in(term, norm)) and sign_of(context, line[0]) < 0:
            # Dividing by the norm comes last: it is what makes a bound on its square a bound on it.
            lemma = law("b - a*x >= 0", "x*(b - a*x) >= 0", "x >= 0", "b >= 0")
            if (inner := context.having(*angles)) is not context:
                yield inner.cite(lemma, SETTLE, x=norm, a=-line[0], b=line[1])


def by_squares(context: Context, goal: Node, level: int) -> Fact | None:
    """Square both sides, if no norm is left."""
    term, sign = literal(goal) or (ZERO, "")
    if sign != ">=" or not any(map(is_norm, outer_parts(goal))):
        return None
    larger = nodes.collect(pair for pair in term.terms if pair[1] > 0)
    roots = nodes.collect(pair for pair in term.terms if any(map(is_norm, pair[0].factors)))
    for y in dict.fromkeys((larger, term - roots, roots)):
        x = y - term
        new = context.simplify(y * y - x * x)[0]
        left = [atom for atom in outer_parts(new) if is_norm(atom) and atom.args[0].op == "+"]
        is_simpler = (
            ZERO not in (x, y)
            and not left
            and not any(is_norm(a) and a in outer_parts(x) for a in outer_parts(new))
        )
        if is_simpler and context.prove(signed(y, ">="), SETTLE):
            return context.cite(law("x <= y", "x^2 <= y^2", "y >= 0"), level, x=x, y=y)
    return None

"""Reading a sum of squares, such as a squared norm, back out of its normal form."""

from __future__ import annotations

from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import COORDINATES
from pacsym.kernel.logic.nodes import NUMBER, ZERO, Node
from pacsym.search.logic.shapes import square_root, without

# Stands for the coordinate while a vector is taken apart.
PLACE = nodes.symbol("place'")
_MOST_READINGS = 32


class Vector(NamedTuple):
    """A function on a finite domain, by its value at `PLACE`."""

    domain: Node
    value: Node

    @property
    def function(self) -> Node:
        return nodes.abstract(PLACE, self.value)

    @property
    def norm(self) -> Node:
        return nodes.function("sqrt", self.dot(self))

    def dot(self, other: Vector) -> Node:
        return nodes.binder("sum", self.domain, nodes.abstract(PLACE, self.value * other.value))


@lru_cache(maxsize=1 << 11)
def vector_of(square: Node) -> Vector | None:
    """The vector of which this is the squared norm. A coefficient may be an inner product too."""
    first = next(iter(square.terms), (ZERO,))[0]
    domains = [f.args[0] for f in first.factors if f.op == "sum" and f.args[0].kind == NUMBER]
    if not domains or square.loose or PLACE.label in square.names:
        return None
    domain = COORDINATES if COORDINATES in domains else domains[0]
    readings = [
        [
            without(monomial, factor) * factor.args[1](PLACE) * weight
            for factor in dict.fromkeys(monomial.factors)
            if factor.op == "sum" and factor.args[0] is domain
        ]
        for monomial, weight in square.terms
    ]
    for terms in islice(product(*readings), _MOST_READINGS):
        if (root := square_root(sum(terms, ZERO))) and PLACE.label in root.names:
            return vector if (vector := Vector(domain, root)).dot(vector) is square else None
    return None


def normed(atom: Node) -> Vector | None:
    """The vector of which this is the norm."""
    return vector_of(atom.args[0]) if atom.op == "sqrt" else None


def is_norm(atom: Node) -> bool:
    """Whether its root is best left closed: it is over the coordinates, or of several sums."""
    vector = normed(atom)
    return bool(vector and (vector.domain is COORDINATES or atom.args[0].op == "+"))


def at_one_coordinate(term: Node) -> Node | None:
    """What is summed over the coordinates, if each monomial is linear in one such sum."""
    total = ZERO
    for monomial, weight in term.terms:
        own = [factor for factor in monomial.factors if COORDINATES.label in factor.names]
        if len(own) > 1 or any(factor.op != "sum" for factor in own):
            return None
        for factor in own:
            domain, body = factor.args
            if domain is COORDINATES:
                inside: Node | None = body(PLACE)
            else:
                summand = at_one_coordinate(body.args[0])
                inside = summand and nodes.binder("sum", domain, nodes.make("lam", "", [summand]))
            if inside is None:
                return None
            total += without(monomial, factor) * inside * weight
    return total

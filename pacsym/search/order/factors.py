"""Proofs that one term is at most a constant times another."""

from __future__ import annotations

from fractions import Fraction
from itertools import pairwise

from pacsym.kernel.language.terms import Relation, Term, app, number
from pacsym.search.arguments import LOOK
from pacsym.search.order.sizes import greatest_ratio, round_numbers
from pacsym.search.setting import Proof, Setting

Factor = tuple[Fraction, Proof]


def times(constant: Fraction, term: Term) -> Term:
    return term if constant == 1 else app("mul", number(constant), term)


def directly(small: Term, large: Term, setting: Setting, effort: float = LOOK) -> Factor | None:
    """A round C with `small <= C*large`, tight if the search can manage it."""
    if (least := greatest_ratio(small, large, setting)) is None:
        return None
    for constant, share in zip(round_numbers(least), (0.3, 0.5, 1), strict=True):
        if proof := setting.prove(
            Relation(small, "<=", times(constant, large)), effort=effort * share
        ):
            return constant, proof
    return None


def through(path: list[Term], setting: Setting) -> Factor | None:
    """The same from the first term to the last, by way of the others where that helps."""
    if found := directly(path[0], path[-1], setting):
        return found
    if len(path) == 2:
        return directly(path[0], path[1], setting, 4 * LOOK)
    constant, links = Fraction(1), []
    for small, large in pairwise(path):
        if (link := directly(small, large, setting, 2 * LOOK)) is None:
            return None
        constant *= link[0]
        links.append(link[1])
        if len(links) == 2:
            joined = setting.prove(Relation(path[0], "<=", times(constant, large)), links)
            if joined is None:
                return None
            links = [joined]
    return constant, links[0]

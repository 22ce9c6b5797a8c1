"""All that `solve` found, as plain data."""

from __future__ import annotations

from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from pacsym.checking.verdict import Verdict
from pacsym.kernel.language.terms import Formula, Relation, Term, Var
from pacsym.solving.argument import Checked, Ground
from pacsym.solving.problem import Problem
from pacsym.solving.steps import Route


class Edge(NamedTuple):
    """An end of a piece of a solution set. With no term, it is infinite."""

    term: Term | None = None
    # Whether it belongs to the set; None if that depends on the parameters.
    is_closed: bool | None = False
    # For a decimal, which lies inside the set: the next decimal, which lies outside.
    outer: Term | None = None
    # Whether the two sides cross here. If not, the givens end here, or a term loses its value.
    is_crossing: bool = False


Piece = tuple[Edge, Edge]


def piece_formula(x: Var, piece: Piece, generous: bool = False) -> Formula | None:
    """That x lies in the piece, with decimals rounded outwards if `generous`. None is every x."""
    low, high = ((edge.outer if generous else None) or edge.term for edge in piece)
    if low is not None and low == high:
        return Formula((x, low), ("==",))
    signs = tuple("<" if edge.is_closed is False else "<=" for edge in piece if edge.term)
    if high is None:
        return None if low is None else Formula((x, low), (signs[0].replace("<", ">"),))
    return Formula((x, high) if low is None else (low, x, high), signs)


@dataclass(frozen=True)
class Solved:
    # None if the set is not known. A root is a piece with equal ends.
    pieces: list[Piece] | None = None
    provided: tuple[Relation, ...] = ()
    # Empty unless all of it has a proof.
    grounds: list[Ground] = field(default_factory=list)
    is_everything: bool = False
    why_not: str = ""
    # Whether it holds at all the samples at which it has a value.
    never_fails: bool = False

    def end(self, side: int) -> Edge:
        """The last end upwards, or downwards, if the set is proved."""
        if not self.grounds or not self.pieces:
            return Edge()
        return self.pieces[-1][1] if side > 0 else self.pieces[0][0]


@dataclass
class Findings:
    problem: Problem
    # Whether the question was what follows, and not what suffices.
    is_forward: bool = False
    # Each threshold as a route to it, under its name in `Solution`.
    routes: dict[str, Route] = field(default_factory=dict)
    proofs: dict[str, Verdict] = field(default_factory=dict)
    # All the claims behind an answer, where it makes more than one.
    claims: dict[str, tuple[Checked, ...]] = field(default_factory=dict)
    # The solution set, if it is proved. A root is a piece with one point.
    pieces: list[Piece] | None = None
    provided: tuple[Relation, ...] = ()
    least: int | None = None
    value: Decimal | None = None
    missing: list[Relation] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def roots(self) -> list[Term] | None:
        if self.pieces is None or "roots" not in self.proofs:
            return None
        return [low.term for low, _ in self.pieces if low.term is not None]

    @property
    def relation(self) -> str | None:
        """One sign for every threshold."""
        if self.problem.inequality.sign == "==":
            return "=="
        order = ("implied",) * self.is_forward + (
            "closed_form",
            "value",
            "sufficient",
            "least",
            "implied",
        )
        first = next((self.routes[name].bound.sign for name in order if name in self.routes), None)
        elementary = self.routes.get("sufficient")
        return first and min(first, elementary.bound.sign if elementary else first, key=len)

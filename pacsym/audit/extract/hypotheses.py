"""Hypotheses, and the conventions that stand in where the notes declare nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from pacsym.kernel.language.terms import (
    App,
    Formula,
    Relation,
    Term,
    Var,
    number,
    substitute,
    subterms,
    variables,
)

Origin = Literal["text", "annotation", "convention", "range", "domain", "use", "words", "example"]


@dataclass(frozen=True)
class Hypothesis:
    """A relation, or with the sign "integer" the fact that `left` is one."""

    relation: Relation
    origin: Origin
    at: int | None = None
    is_definition: bool = False  # Then `left` is the variable that it defines.
    # A firm hypothesis surely applies to the step. Any other may help to prove it, but is never
    # the ground for calling it an error.
    is_firm: bool = True
    other_readings: tuple[Relation, ...] = ()
    # Whether the words just before the step suppose it, as in "for x > 0".
    is_scope: bool = False

    @cached_property
    def names(self) -> tuple[str, ...]:
        return names_in(self.relation, *self.other_readings)

    @property
    def is_integer(self) -> bool:
        return self.relation.sign == "integer"

    @property
    def is_value(self) -> bool:
        return self.is_definition and not variables(self.relation.right)

    @cached_property
    def bound(self) -> tuple[str, str] | None:
        """The variable that it compares with a number, and "low" or "high"."""
        left, sign, right = self.relation.left, self.relation.sign, self.relation.right
        for one, other, low in ((left, right, ">"), (right, left, "<")):
            if isinstance(one, Var) and not variables(other) and sign[0] in "<>":
                return one.name, "low" if sign[0] == low else "high"
        return None

    @property
    def readings(self) -> list[Hypothesis]:
        every = (self.relation, *self.other_readings)
        return [replace(self, relation=relation, other_readings=()) for relation in every]

    def substituted(self, values: Mapping[str, Term]) -> Hypothesis:
        return replace(self, relation=substituted(self.relation, values))


def integer(name: str) -> Relation:
    return Relation(Var(name), "integer", Var(name))


def compared(name: str, sign: str, bound: int) -> Relation:
    return Relation(Var(name), sign, number(bound))


def sides(relation: Relation) -> tuple[Term, Term]:
    return relation.left, relation.right


def names_in(*relations: Relation) -> tuple[str, ...]:
    return variables(*(side for relation in relations for side in sides(relation)))


def mentions(relation: Relation, *ops: str) -> bool:
    parts = (part for side in sides(relation) for part in subterms(side))
    return any(isinstance(part, App) and part.op in ops for part in parts)


def as_formula(relation: Relation) -> Formula:
    return Formula((relation.left, relation.right), (relation.sign,))


def substituted(relation: Relation, values: Mapping[str, Term]) -> Relation:
    left, right = (substitute(side, values) for side in sides(relation))
    return Relation(left, relation.sign, right)


# Each family of letters, with what it surely is and what it often is besides.
_CONVENTIONS = (
    (r"(eps|delta)(_.*)?", ((">", 0), ("<", 1)), ()),
    (r"[pq](_.*)?", ((">", 0),), (("<", 1),)),
    (r"[mnNdkKT](_[0-9]+)?|d_VC|d_vc", ((">=", 1), ("integer", 0)), ()),
    (r"(alpha|beta|gamma|eta|lambda|rho|sigma|tau|kappa|[BCLMRW])(_.*)?", ((">", 0),), ()),
    (r"[cijrt]|[DG]", (), ((">", 0),)),
)


def conventions(name: str) -> Iterator[Hypothesis]:
    """What learning theory takes a letter to be."""
    for pattern, sure, likely in _CONVENTIONS:
        for sign, bound in (*sure, *likely) if re.fullmatch(pattern, name) else ():
            relation = integer(name) if sign == "integer" else compared(name, sign, bound)
            yield Hypothesis(relation, "convention", is_firm=(sign, bound) in sure)

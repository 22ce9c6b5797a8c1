"""The record of how an inequality was turned into a threshold."""

from __future__ import annotations

from dataclasses import dataclass, replace

from pacsym.kernel.language.parser import parse_formula
from pacsym.kernel.language.terms import (
    App,
    Formula,
    Relation,
    Statement,
    Term,
    substitute,
    subterms,
    variables,
)

MIRRORED = {"<": ">", "<=": ">=", ">=": "<=", ">": "<"}


class Stuck(Exception):
    """No rule applies. The message completes "there is no closed form, because ..."."""


@dataclass(frozen=True)
class Lemma:
    """A general fact behind a step, in letters of its own, and what they stand for here."""

    statement: Statement
    # Intermediate bounds for its proof.
    hints: tuple[Formula, ...] = ()
    values: tuple[tuple[str, Term], ...] = ()

    @classmethod
    def of(
        cls, claim: str, *given: str, integers: tuple[str, ...] = (), hints: tuple[str, ...] = ()
    ) -> Lemma:
        statement = Statement(parse_formula(claim), tuple(map(parse_formula, given)), integers)
        return cls(statement, tuple(map(parse_formula, hints)))

    def at(self, **values: Term) -> Lemma:
        return replace(self, values=tuple(values.items()))


@dataclass(frozen=True)
class Step:
    """A new form of the inequality, which implies the form before it where `conditions` hold."""

    relation: Relation
    reason: str
    conditions: tuple[Relation, ...] = ()
    # Whether the last crossing stays where it was.
    exact: bool = True
    # For the proof of the step: the inequalities that it solved on the way, and a lemma.
    branches: tuple[Route, ...] = ()
    lemma: Lemma | None = None
    # Whether it keeps one crossing of two, so that the form before it may hold in more places.
    chooses: bool = False
    # The conditions as a person would state them: `m > 0` and `d > 0` for `2*(m/d)^d > 0`.
    needs: tuple[Relation, ...] = ()

    @property
    def is_equivalence(self) -> bool:
        return self.exact and not self.chooses


@dataclass(frozen=True)
class Route:
    """Steps from an inequality to `variable sign threshold`."""

    start: Relation
    steps: tuple[Step, ...]
    bound: Relation
    # Conditions of the steps that do not follow from the givens and the bound.
    provided: tuple[Relation, ...] = ()
    # How the other conditions on the variable follow.
    supports: tuple[Route, ...] = ()

    @property
    def threshold(self) -> Term:
        return self.bound.right

    @property
    def conditions(self) -> tuple[Relation, ...]:
        found = (condition for step in self.steps for condition in step.conditions)
        return tuple(c for c in dict.fromkeys(found) if variables(c.left, c.right))

    def reaches(self, support: Route, threshold: Term) -> Relation:
        """What it takes for this lower bound, at that threshold, to imply the support's."""
        strict = is_strict(support.bound) and not is_strict(self.bound)
        return Relation(threshold, ">" if strict else ">=", support.threshold)


def calls(relation: Relation, *functions: str) -> list[App]:
    terms = (*subterms(relation.left), *subterms(relation.right))
    return [term for term in terms if isinstance(term, App) and term.op in functions]


def mirror(relation: Relation) -> Relation:
    return Relation(relation.right, MIRRORED[relation.sign], relation.left)


def is_lower_bound(relation: Relation) -> bool:
    """Whether the left side has to be the large one."""
    return relation.sign in (">", ">=")


def as_formula(relation: Relation) -> Formula:
    return Formula((relation.left, relation.right), (relation.sign,))


def substituted(relation: Relation, values: dict[str, Term]) -> Relation:
    return Relation(
        substitute(relation.left, values), relation.sign, substitute(relation.right, values)
    )


def is_strict(relation: Relation) -> bool:
    return relation.sign in ("<", ">")

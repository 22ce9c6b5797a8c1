"""The record of how an inequality was turned into a threshold."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, final

from pacsym.algebra.relations import is_strict
from pacsym.kernel.language.terms import (
    Relation,
    Term,
    variables,
)
from pacsym.search.arguments import Lemma

if TYPE_CHECKING:
    from pacsym.search.setting import Proof


@dataclass(frozen=True)
class Rewrite:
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


@final
@dataclass(frozen=True)
class Route:
    """Steps from an inequality to `variable sign threshold`."""

    start: Relation
    steps: tuple[Rewrite, ...]
    bound: Relation
    # Conditions of the steps that do not follow from the givens and the bound.
    provided: tuple[Relation, ...] = ()
    # How the other conditions on the variable follow.
    supports: tuple[Route, ...] = ()
    # A proof of each step, the last first, if they came with the route.
    proofs: tuple[Proof, ...] = field(default=(), compare=False)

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

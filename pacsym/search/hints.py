"""What a user can tell a stuck proof search. The kernel checks whatever comes of it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from pacsym.kernel.language.terms import Formula, Relation, Term, is_scalar

if TYPE_CHECKING:
    from pacsym.library.wide.scripts import Line

# A certificate, and the value of each variable of the statement that it proves.
Application = tuple[dict[str, Any], dict[str, Term]]


@dataclass(frozen=True)
class Hints:
    # Certificates of proved statements, to be instantiated by matching.
    lemmas: tuple[dict[str, Any], ...] = ()
    # Intermediate bounds, each proved from the givens and the bounds before it.
    bounds: tuple[Formula, ...] = ()
    # A new variable for a term: {"t": eps*m/d}.
    substitution: dict[str, Term] = field(default_factory=dict)
    # Relations to prove the claim under, and under their negations.
    cases: tuple[Formula, ...] = ()
    # Lemmas to apply as they stand, in this order.
    applications: tuple[Application, ...] = ()
    # A last case split, with hints of their own for the two sides.
    fork: Fork | None = None
    # For a statement of the wider language: the lines of a proof, whose gaps the search fills.
    outline: tuple[Line, ...] = ()

    @property
    def are_scalar(self) -> bool:
        certificates = (*self.lemmas, *(certificate for certificate, _ in self.applications))
        has_wide_lemma = any("terms" in certificate for certificate in certificates)
        return not has_wide_lemma and all(map(is_scalar, (*self.bounds, *self.cases)))


class Fork(NamedTuple):
    condition: Relation
    holds: Hints
    fails: Hints

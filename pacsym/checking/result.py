"""What the searches find, as plain data. `Verdict` adds what a user does with it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from pacsym.kernel.language.terms import Formula, Statement, Term

if TYPE_CHECKING:
    from pacsym.kernel.models.model import Model

Status = Literal["proved", "refuted", "undefined", "vacuous", "unknown", "rejected"]

REPLAYED = "the kernel replayed a certificate"


@dataclass(frozen=True, repr=False)
class Result:
    status: Status
    statement: Statement
    # One line in plain syntax. For "refuted" it gives both sides' values.
    reason: str
    # The counterexample to a scalar statement, as kernel terms.
    point: dict[str, Term] | None = field(default=None, hash=False)
    certificate: dict[str, Any] | None = field(default=None, hash=False)
    axioms: tuple[str, ...] = ()
    lemmas: tuple[str, ...] = ()
    # The goal at which the proof search stuck.
    stuck: str | None = None
    # Whether the limit on time or memory ended the work. Only then may another run differ.
    stopped: bool = False
    seconds: float = field(default=0.0, compare=False)
    # The counterexample to a statement of the wider language.
    model: Model | None = field(default=None, hash=False)
    # The means that a proof takes to be finite, each as "E[X^2] is finite".
    provisos: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.status == "proved"

    @property
    def has_counterexample(self) -> bool:
        return self.point is not None or self.model is not None


@dataclass(frozen=True, repr=False)
class Change:
    """A change to a statement, and the proof of the changed statement."""

    verdict: Result
    # The relation signs that the claim needs, where its own will not do.
    signs: tuple[str, ...] = ()
    given: tuple[Formula, ...] = ()
    integers: tuple[str, ...] = ()
    # A constant or a side, and what takes its place; and the whole formula, if that is ambiguous.
    replaced: tuple[Term, Term] | None = None
    within: Formula | None = None

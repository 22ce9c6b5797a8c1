"""What a worker hands back for one relation sign."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from pacsym.audit.extract.hypotheses import Hypothesis, Origin
from pacsym.audit.findings import Status
from pacsym.audit.judging.trial import Point
from pacsym.kernel.language.terms import Relation, Term

UNDECIDED = "neither a proof nor a counterexample was found"
FAULT = "the search failed with"
SEVERAL = "the step can be read in several ways, and this one holds"


@dataclass(frozen=True)
class Cited:
    """A hypothesis in the wider language, or a declaration."""

    condition: Term
    origin: Origin
    at: int | None = None


@dataclass(frozen=True)
class Outcome:
    status: Status
    claim: Relation | None
    reason: str = ""
    hypotheses: tuple[Hypothesis, ...] = ()
    premise: Relation | None = None
    arrow: str = ""
    false_at: Point | None = None
    true_at: Point | None = None
    missing: Relation | None = None
    cited: tuple[Cited, ...] = ()
    # A finite counterexample, and the part of the notes for which each unknown stands.
    model: Mapping[str, str] | None = None
    unknowns: Mapping[str, Term] = field(default_factory=dict)

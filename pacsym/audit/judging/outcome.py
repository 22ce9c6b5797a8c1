"""What a worker hands back for one relation sign."""

from __future__ import annotations

from dataclasses import dataclass

from pacsym.audit.extract.hypotheses import Hypothesis
from pacsym.audit.findings import Status
from pacsym.audit.judging.trial import Point
from pacsym.kernel.language.terms import Relation


@dataclass(frozen=True)
class Outcome:
    status: Status
    claim: Relation
    reason: str = ""
    hypotheses: tuple[Hypothesis, ...] = ()
    premise: Relation | None = None
    arrow: str = ""
    false_at: Point | None = None
    true_at: Point | None = None
    missing: Relation | None = None

"""The result of an audit, as plain data."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Any

from pacsym.audit.findings import STATUSES, Finding
from pacsym.audit.read.sources import Notice
from pacsym.syntax.latex.tokens import Nodes


@dataclass(frozen=True)
class Placed:
    """A formula, after the prose that leads to it."""

    prose: str
    tokens: Nodes
    is_display: bool
    # For each of its relation signs, where it was typed and its place among the steps.
    signs: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Outline:
    """A document in the order in which it is read."""

    name: str
    formulas: tuple[Placed, ...]
    closing_prose: str


@dataclass(frozen=True, repr=False)
class Result:
    """The findings, in the order of the text, and the faults of the input itself."""

    steps: tuple[Finding, ...]
    notices: tuple[Notice, ...] = ()
    # Whether its displays list the proved steps too.
    is_verbose: bool = False
    # The parts that hold relations and were left out on purpose.
    omitted: tuple[Notice, ...] = ()
    documents: tuple[Outline, ...] = ()

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(step.status for step in self.steps)
        return {status: found[status] for status in STATUSES}

    @property
    def exit_code(self) -> int:
        """2 for faulty input, 1 for a refuted step, 3 for an unproved `check`, and otherwise 0."""
        if any(notice.is_error for notice in self.notices):
            return 2
        if self.counts["refuted"]:
            return 1
        return 3 * any(step.must_be_proved and step.status != "proved" for step in self.steps)

    def to_json(self) -> dict[str, Any]:
        notices = [
            {**vars(notice.location), "message": notice.message, "error": notice.is_error}
            for notice in self.notices
        ]
        omitted = [{**vars(part.location), "message": part.message} for part in self.omitted]
        steps = [step.to_json() for step in self.steps]
        return {"steps": steps, "counts": self.counts, "notices": notices, "omitted": omitted}

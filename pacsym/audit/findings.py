"""What an audit found."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from pacsym.audit.read.sources import Location, Notice

Status = Literal["refuted", "conditional", "unknown", "unreadable", "proved", "skipped"]
STATUSES: tuple[Status, ...] = get_args(Status)


@dataclass(frozen=True)
class Given:
    """A hypothesis of a step, with its line or else with why it was assumed."""

    text: str
    latex: str
    origin: str


@dataclass(frozen=True)
class Finding:
    """One relation sign. Formulas are in plain syntax, unless their name says LaTeX."""

    location: Location
    status: Status
    source: str
    reason: str = ""
    read_as: str | None = None
    latex: str | None = None
    given: tuple[Given, ...] = ()
    counterexample: dict[str, str] | None = field(default=None, hash=False)
    true_at: dict[str, str] | None = field(default=None, hash=False)
    # The annotation that supplies a missing hypothesis, ready to paste.
    suggestion: str | None = None
    # Each symbol that stands for something other than algebra, with its LaTeX.
    symbols: dict[str, str] = field(default_factory=dict, hash=False)
    must_be_proved: bool = False

    def to_json(self) -> dict[str, Any]:
        return {
            "file": self.location.file,
            "line": self.location.line,
            "cell": self.location.cell,
            "status": self.status,
            "read_as": self.read_as,
            "given": [given.text for given in self.given],
            "counterexample": self.counterexample,
            "given_from": [given.origin for given in self.given],
            "reason": self.reason,
            "true_at": self.true_at,
            "suggestion": self.suggestion,
            "symbols": self.symbols,
            "source": self.source,
        }


@dataclass(frozen=True, repr=False)
class Report:
    """The findings, in the order of the text, and the faults of the input itself."""

    steps: tuple[Finding, ...]
    notices: tuple[Notice, ...] = ()
    # Whether its displays list the proved steps too.
    is_verbose: bool = False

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
        steps = [step.to_json() for step in self.steps]
        return {"steps": steps, "counts": self.counts, "notices": notices}

    def to_html(self) -> str:
        """One page that needs no other file and no network."""
        from pacsym.audit.report.page import as_page

        return as_page(self)

    def __repr__(self) -> str:
        from pacsym.audit.report.text import as_text

        return as_text(self)

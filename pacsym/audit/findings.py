"""What an audit found."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from pacsym.audit.read.sources import Location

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

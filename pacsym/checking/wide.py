"""The order of the searches for a statement of the wider language."""

from __future__ import annotations

from collections.abc import Iterator

from pacsym.checking.verdict import Verdict
from pacsym.kernel.language.terms import Statement
from pacsym.search.hints import Hints
from pacsym.syntax.sorting import checked_signature

# The efforts of the search for a model and of the search for a proof, turn by turn.
_TURNS = ((0.01, 0.1), (0.2, 1.0), (1.0, 0.0))


class WideStages:
    def __init__(self, statement: Statement, hints: Hints, effort: float) -> None:
        self.statement, self.hints, self.effort = statement, hints, effort
        self.signature = checked_signature(statement)
        self.stuck: str | None = None

    def run(self) -> Verdict:
        for verdict in self._turns():
            if verdict is not None:
                return verdict
        reason = "neither a proof nor a counterexample was found"
        return Verdict("unknown", self.statement, reason, stuck=self.stuck)

    def _turns(self) -> Iterator[Verdict | None]:
        for refuting, proving in _TURNS:
            yield self.refute(refuting * self.effort)
            yield self.prove(proving * self.effort) if proving else None

    def refute(self, effort: float) -> Verdict | None:
        return None

    def prove(self, effort: float) -> Verdict | None:
        return None

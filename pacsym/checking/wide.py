"""The order of the searches for a statement of the wider language."""

from __future__ import annotations

from collections.abc import Iterator

from pacsym.checking.model_evidence import judge_model
from pacsym.checking.result import Result
from pacsym.kernel.language.terms import Statement
from pacsym.search import models
from pacsym.search.hints import Hints
from pacsym.syntax.sorting import checked_signature

_UNDECIDED = "neither a proof nor a counterexample was found"
# The efforts of the search for a model and of the search for a proof, turn by turn.
_TURNS = ((models.GLANCE, 0.1), (0.2, 1.0), (1.0, 0.0))


class WideStages:
    def __init__(self, statement: Statement, hints: Hints, effort: float) -> None:
        self.statement, self.hints, self.effort = statement, hints, effort
        self.signature = checked_signature(statement)
        self.stuck: str | None = None
        self.faults: list[str] = []

    def run(self) -> Result:
        for verdict in self._turns():
            if verdict is not None:
                return verdict
        reason = "; ".join([_UNDECIDED, *dict.fromkeys(self.faults)])
        return Result("unknown", self.statement, reason, stuck=self.stuck)

    def _turns(self) -> Iterator[Result | None]:
        for refuting, proving in _TURNS:
            yield self.refute(refuting * self.effort)
            yield self.prove(proving * self.effort) if proving else None

    def refute(self, effort: float) -> Result | None:
        try:
            found = models.find_counterexample(self.statement, effort)
            return judge_model(self.statement, found.model, found.adviser) if found else None
        except MemoryError:
            raise
        except Exception as error:  # A fault in one search leaves the other to decide.
            self.faults.append(f"the search for a model failed with {error!r}")
            return None

    def prove(self, effort: float) -> Result | None:
        return None

"""The order of the searches for a statement of the wider language."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from pacsym.checking.model_evidence import judge_model
from pacsym.checking.replaying import replayed
from pacsym.checking.result import Result
from pacsym.kernel.language.terms import Statement
from pacsym.library.wide.scripts import Line
from pacsym.search import models
from pacsym.search.hints import Hints
from pacsym.search.refute import FALSE
from pacsym.syntax.plain import to_plain
from pacsym.syntax.sorting import checked_signature

_UNDECIDED = "neither a proof nor a counterexample was found"
# The efforts of the search for a model and of the search for a proof, turn by turn.
_TURNS = ((models.GLANCE, 0.15), (0.2, 1.0), (1.0, 0.0))
_VACUITY = 0.01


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
        result = self._prove(self.statement, _outline(self.hints), effort)
        if result and self.statement.given and not self._has_example():
            return result if (vacuous := self._contradiction()) is None else vacuous
        return result

    def _has_example(self) -> bool:
        with suppress(Exception):
            return models.find_example(self.statement, models.GLANCE) is not None
        return False

    def _contradiction(self) -> Result | None:
        """Steps that derive a contradiction from the givens prove any claim under them."""
        absurd = self._prove(replace(self.statement, claim=FALSE), [], _VACUITY * self.effort)
        if absurd is None or absurd.certificate is None or absurd.provisos:
            return None
        found = replayed(
            self.statement, absurd.certificate | {"claim": to_plain(self.statement.claim)}
        )
        return found if found.status == "vacuous" else None

    def _prove(self, statement: Statement, outline: list[Line], effort: float) -> Result | None:
        try:
            from pacsym.search.logic.prover import prove

            hints = self.hints if statement is self.statement else None
            attempt = prove(statement, outline, effort=effort, hints=hints)
            result = (
                None if attempt.certificate is None else replayed(statement, attempt.certificate)
            )
        except MemoryError:
            raise
        except Exception as error:
            self.faults.append(f"the proof search failed with {error!r}")
            return None
        self.stuck = attempt.stuck if statement is self.statement else self.stuck
        if result is not None and result.certificate is None:
            self.faults.append(f"the kernel did not accept a proposed proof: {result.reason}")
            return None
        return result


def _outline(hints: Hints) -> list[Line]:
    """Bounds are proved in turn, and then the claim in each of the cases."""
    bounds = [Line("have", to_plain(bound)) for bound in hints.bounds]
    texts = ((c, {x: to_plain(t) for x, t in values.items()}) for c, values in hints.applications)
    bounds[:0] = [Line("apply", json.dumps(pair)) for pair in texts]
    return [*hints.outline, *bounds, *(Line("case", to_plain(case)) for case in hints.cases)]

"""The order of the searches for a statement of the wider language."""

from __future__ import annotations

import json
from collections.abc import Callable, Container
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

UNDECIDED = "neither a proof nor a counterexample was found"
# The efforts of the search for a model: before the search for a proof, in its midst, and after it.
_TURNS = (models.GLANCE, 0.2, 1.0)
_VACUITY = 0.01


class _Refuted(BaseException):
    """It passes through the search for a proof, which takes any Exception for its own fault."""

    def __init__(self, result: Result) -> None:
        self.result = result


class WideStages:
    def __init__(self, statement: Statement, hints: Hints, effort: float) -> None:
        self.statement, self.hints, self.effort = statement, hints, effort
        self.signature = checked_signature(statement)
        self.stuck: str | None = None
        self.faults: list[str] = []

    def run(self) -> Result:
        found = self.in_turns(lambda interlude: self.prove(self.effort, interlude))
        reason = "; ".join([UNDECIDED, *dict.fromkeys(self.faults)])
        return (
            Result("unknown", self.statement, reason, stuck=self.stuck) if found is None else found
        )

    def in_turns(
        self,
        prove: Callable[[Callable[[], None]], Result | None],
        faults: Container[str] = ("refuted", "undefined"),
    ) -> Result | None:
        """A proof, or a model with one of these faults. The proof may call for the next turn."""
        efforts = iter(_TURNS if faults else ())

        def turn() -> None:
            found = (effort := next(efforts, None)) and self.refute(effort * self.effort)
            if isinstance(found, Result) and found.status in faults:
                raise _Refuted(found)

        try:
            turn()
            if (proved := prove(turn)) is not None:
                return proved
            for _ in _TURNS:
                turn()
        except _Refuted as refuted:
            return refuted.result
        return None

    def refute(self, effort: float) -> Result | None:
        try:
            found = models.find_counterexample(self.statement, effort)
            return judge_model(self.statement, found.model, found.adviser) if found else None
        except MemoryError:
            raise
        except Exception as error:  # A fault in one search leaves the other to decide.
            self.faults.append(f"the search for a model failed with {error!r}")
            return None

    def prove(self, effort: float, interlude: Callable[[], None] | None = None) -> Result | None:
        result = self._prove(self.statement, _outline(self.hints), effort, interlude)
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

    def _prove(
        self,
        statement: Statement,
        outline: list[Line],
        effort: float,
        interlude: Callable[[], None] | None = None,
    ) -> Result | None:
        try:
            from pacsym.search.logic.prover import prove

            hints = self.hints if statement is self.statement else None
            attempt = prove(statement, outline, effort=effort, hints=hints, interlude=interlude)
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

"""The order in which the two searches take turns: cheap tries first, since most claims are easy."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from pacsym.checking.evidence import judge_point
from pacsym.checking.replaying import replayed
from pacsym.checking.result import Result
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Statement, Term
from pacsym.search import refute
from pacsym.search.hints import Hints

if TYPE_CHECKING:
    from pacsym.search.prove.prover import Search

GLANCE, SEARCH, DEEP_SEARCH = 0.006, 0.15, 1.0
QUICK_PROOF, PROOF, LONG_PROOF = 0.08, 0.4, 1.0

_NO_EXAMPLE = "no point was found where the givens hold, so they may contradict each other"
_Found = TypeVar("_Found")
_Find = Callable[[Statement, float], _Found]


class Stages:
    def __init__(
        self, statement: Statement, hints: Hints, effort: float, library: bool = True
    ) -> None:
        self.statement, self.hints, self.effort, self.library = statement, hints, effort, library
        self.stuck: str | None = None
        self.faults: list[str] = []
        self._search: Search | None = None

    def run(self) -> Result:
        for verdict in self._turns():
            if verdict is not None:
                return verdict
        return self.unknown()

    def _turns(self) -> Iterator[Result | None]:
        effort = self.effort
        yield self.search(refute.find_counterexample, GLANCE)
        tried = min(QUICK_PROOF, effort)
        yield self.prove(tried)
        # The longest proof search comes last, so that it cannot use up a refutation's time.
        for search, proof in ((SEARCH, PROOF), (DEEP_SEARCH, LONG_PROOF)):
            yield self.search(refute.find_counterexample, search * effort)
            undefined = self.search(refute.find_undefined, max(GLANCE, search * effort / 5))
            if undefined is not None:
                # A point where the claim is false teaches more than one where it has no value.
                yield self.search(refute.find_counterexample, 1.5 * SEARCH * effort)
                yield undefined
            if proof * effort > tried:
                yield self.prove(tried := proof * effort)

    def search(self, find: _Find[dict[str, Term] | None], effort: float) -> Result | None:
        point = self._find(find, effort)
        return None if point is None else judge_point(self.statement, point)

    def prove(self, effort: float) -> Result | None:
        verdict = self._prove(self.statement, self.hints, effort)
        if verdict is None or verdict.status == "vacuous" or self.has_example():
            return verdict
        if (vacuous := self._contradiction()) is not None:
            return vacuous
        return replace(verdict, reason=f"{verdict.reason}, but {_NO_EXAMPLE}")

    def has_example(self) -> bool:
        efforts = (GLANCE, SEARCH * self.effort)
        return not self.statement.given or any(
            self._find(refute.has_example, effort) for effort in efforts
        )

    def unknown(self) -> Result:
        reasons = ["neither a proof nor a counterexample was found", *dict.fromkeys(self.faults)]
        if not self.has_example():
            reasons.append(_NO_EXAMPLE)
        return Result("unknown", self.statement, "; ".join(reasons), stuck=self.stuck)

    def _contradiction(self) -> Result | None:
        """Steps that derive a contradiction from the givens prove any claim under them."""
        absurd = self._prove(replace(self.statement, claim=refute.FALSE), Hints(), self.effort / 4)
        if absurd is None or absurd.certificate is None:
            return None
        from pacsym.search.prove.writing import with_claim

        return self._replay(self.statement, with_claim(absurd.certificate, self.statement.claim))

    def _find(self, find: _Find[_Found], effort: float) -> _Found | None:
        try:
            return find(self.statement, effort)
        except MemoryError:
            raise
        except Exception as error:  # A fault in one search leaves the other to decide.
            self.faults.append(f"the search for a point failed with {error!r}")
            return None

    def _prove(self, statement: Statement, hints: Hints, effort: float) -> Result | None:
        try:
            from pacsym.search.prove.prover import Search

            self._search = self._search or Search(self.library)
            attempt = self._search.attempt(statement, hints, effort)
        except (InputError, MemoryError):
            raise
        except Exception as error:
            self.faults.append(f"the proof search failed with {error!r}")
            return None
        self.stuck = attempt.stuck
        return None if attempt.certificate is None else self._replay(statement, attempt.certificate)

    def _replay(self, statement: Statement, certificate: dict[str, Any]) -> Result | None:
        try:
            verdict = replayed(statement, certificate)
        except InputError as error:
            verdict = Result("rejected", statement, str(error))
        if verdict.certificate is None:
            self.faults.append(f"the kernel did not accept a proposed proof: {verdict.reason}")
            return None
        return verdict

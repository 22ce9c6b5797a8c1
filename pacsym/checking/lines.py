"""The worker's part in a derivation: deciding one line in its context, and gluing them all."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from pacsym.checking.replaying import replayed
from pacsym.checking.result import REPLAYED, Result
from pacsym.checking.wide import UNDECIDED, WideStages
from pacsym.kernel.errors import Rejected
from pacsym.kernel.language.terms import Statement
from pacsym.search.hints import Hints
from pacsym.search.moves import Certificate, Script


class Settled(NamedTuple):
    result: Result
    # The steps that fill the gaps of each new move, by its place.
    proofs: dict[int, list[Certificate]]


def settle(script: Script, start: int, statement: Statement, faults: Sequence[str]) -> Settled:
    """Prove the moves from `start` on, or find one of these faults in what they establish."""
    from pacsym.search.logic.gaps import fill

    outcome = Settled(Result("unknown", statement, UNDECIDED), {})

    def prove(interlude: Callable[[], None]) -> Result | None:
        nonlocal outcome
        try:
            filled = fill(script, start, statement, interlude)
        except Rejected as error:
            reason = f"the kernel did not accept a proposed proof: {error}"
            outcome = Settled(replace(outcome.result, reason=reason), {})
            return None
        if filled.proofs is None:
            outcome = Settled(replace(outcome.result, stuck=filled.stuck), {})
            return None
        evidence = Result("proved", statement, REPLAYED, axioms=filled.axioms)
        proved = replace(evidence, lemmas=filled.lemmas, provisos=filled.provisos)
        outcome = Settled(proved, filled.proofs)
        return proved

    found = WideStages(statement, Hints(), 1.0).in_turns(prove, faults)
    return outcome if found is None or found is outcome.result else Settled(found, {})


def refutation(statement: Statement, effort: float) -> Result | None:
    return WideStages(statement, Hints(), effort).refute(effort)


def contradiction(statement: Statement) -> Result | None:
    """The verdict "vacuous", if the givens are seen to contradict each other."""
    stages = WideStages(statement, Hints(), 1.0)
    return None if not statement.given or stages._has_example() else stages._contradiction()


def glued(attempts: Sequence[tuple[Script, Statement]]) -> Result | None:
    """The kernel's verdict on the first statement whose script can be made one certificate."""
    from pacsym.search.logic.gaps import whole

    for script, statement in attempts:
        if (certificate := whole(script, statement)) is not None:
            return replayed(statement, certificate)
    return None

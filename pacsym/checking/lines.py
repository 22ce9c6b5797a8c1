"""The worker's part in a derivation: deciding one line in its context, and gluing them all."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from pacsym.checking.replaying import replayed
from pacsym.checking.result import REPLAYED, Result
from pacsym.checking.wide import WideStages
from pacsym.kernel.errors import Rejected
from pacsym.kernel.language.terms import Statement
from pacsym.search import models
from pacsym.search.hints import Hints
from pacsym.search.moves import Certificate, Script

_UNDECIDED = "neither a proof nor a counterexample was found"
# The efforts of the search for a model and of the search for a proof, turn by turn.
_TURNS = ((models.GLANCE, 0.15), (0.2, 1.0), (1.0, 0.0))


class Settled(NamedTuple):
    result: Result
    # The steps that fill the gaps of each new move, by its place.
    proofs: dict[int, list[Certificate]]


def settle(script: Script, start: int, statement: Statement, faults: Sequence[str]) -> Settled:
    """Prove the moves from `start` on, or find one of these faults in what they establish."""
    from pacsym.search.logic.gaps import fill

    stages, reason, stuck = WideStages(statement, Hints(), 1.0), _UNDECIDED, None
    for refuting, proving in _TURNS:
        found = stages.refute(refuting) if faults else None
        if found is not None and found.status in faults:
            return Settled(found, {})
        if not proving:
            break
        try:
            filled = fill(script, start, statement, proving)
        except Rejected as error:
            reason = f"the kernel did not accept a proposed proof: {error}"
            continue
        if filled.proofs is not None:
            evidence = Result("proved", statement, REPLAYED, axioms=filled.axioms)
            proved = replace(evidence, lemmas=filled.lemmas, provisos=filled.provisos)
            return Settled(proved, filled.proofs)
        stuck = filled.stuck or stuck
    return Settled(Result("unknown", statement, reason, stuck=stuck), {})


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

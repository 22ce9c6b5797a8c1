"""Decide a statement in this process. The searches propose; only the kernel's word counts.

Budgets count steps, so a verdict repeats. The searches and python-flint are imported on first
use, because the process that hands this work to a worker needs neither.
"""

from __future__ import annotations

import time
from dataclasses import replace
from typing import Any

from pacsym.checking.report import REPLAYED
from pacsym.checking.verdict import Verdict
from pacsym.kernel.errors import InputError, Rejected, Undecided
from pacsym.kernel.language.terms import Statement, is_scalar
from pacsym.search.hints import Hints

_NO_HINTS = Hints()


def decide(
    statement: Statement, hints: Hints = _NO_HINTS, *, effort: float = 1.0, library: bool = True
) -> Verdict:
    """Prove or refute. `effort` scales the budgets: 1.0 is a few seconds at most."""
    start = time.perf_counter()
    if is_scalar(statement):
        from pacsym.checking.stages import Stages

        verdict = Stages(statement, hints, effort, library).run()
    else:
        from pacsym.checking.wide import WideStages

        verdict = WideStages(statement, hints, effort).run()
    return replace(verdict, seconds=time.perf_counter() - start)


def replay_certificate(statement: Statement, certificate: dict[str, Any]) -> Verdict:
    """The only source of "proved" and "vacuous"."""
    from pacsym.kernel.proof.certificate import replay

    try:
        theorem = replay(certificate)
    except Rejected as error:
        return Verdict("rejected", statement, str(error))
    except Undecided as error:
        return Verdict("unknown", statement, f"the kernel could not finish the replay: {error}")
    except RecursionError:
        raise InputError("the certificate nests too deeply") from None
    proved = theorem.statement
    same_integers = set(proved.integers) == set(statement.integers)
    if (proved.claim, proved.given) != (statement.claim, statement.given) or not same_integers:
        return Verdict("rejected", statement, "the certificate proves another statement")
    return Verdict(
        "vacuous" if theorem.vacuous else "proved",
        statement,
        "the givens contradict each other" if theorem.vacuous else REPLAYED,
        certificate=certificate,
        axioms=theorem.axioms,
        lemmas=theorem.lemmas,
    )

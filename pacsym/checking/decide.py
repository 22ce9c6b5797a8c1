"""Decide a statement in this process. The searches propose; only the kernel's word counts.

Budgets count steps, so a verdict repeats. The searches and python-flint are imported on first
use, because the process that hands this work to a worker needs neither.
"""

from __future__ import annotations

import time
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from pacsym.checking.replaying import replayed
from pacsym.checking.result import Result
from pacsym.kernel.language.terms import App, Statement, has_order, is_scalar, subterms
from pacsym.search.hints import Hints

if TYPE_CHECKING:
    from pacsym.checking.verdict import Verdict

_NO_HINTS = Hints()


def decide(
    statement: Statement, hints: Hints = _NO_HINTS, *, effort: float = 1.0, library: bool = True
) -> Verdict:
    """Prove or refute. `effort` scales the budgets: 1.0 is a few seconds at most."""
    from pacsym.checking.verdict import Verdict

    return Verdict.of(result_of(statement, hints, effort, library))


def result_of(
    statement: Statement, hints: Hints, effort: float = 1.0, library: bool = True
) -> Result:
    """As `decide`, in plain data, so that a worker need not load what shows a verdict."""
    start = time.perf_counter()
    if is_scalar(statement) and not hints.are_scalar:
        result = _with_wide_hints(statement, hints, effort, library)
    elif is_scalar(statement):
        from pacsym.checking.stages import Stages

        result = Stages(statement, hints, effort, library).run()
        if result.status == "unknown" and library:
            result = _by_terms(statement, hints, effort) or result
    elif has_order(statement):
        from pacsym.checking.orders import decide_order

        result = decide_order(statement)
    else:
        from pacsym.checking.wide import WideStages

        result = WideStages(statement, hints, effort).run()
    if result.has_counterexample:
        from pacsym.syntax.lookalikes import doubt

        if reason := doubt(statement):
            result = Result("unknown", statement, reason)
    return replace(result, seconds=time.perf_counter() - start)


def _by_terms(statement: Statement, hints: Hints, effort: float) -> Result | None:
    """The upper layer knows more ways with a sum: it can reverse one, or bound it by a lemma."""
    parts = (part for term in statement.claim.terms for part in subterms(term))
    if not any(isinstance(part, App) and part.op == "sum" for part in parts):
        return None
    from pacsym.checking.wide import WideStages

    return WideStages(statement, hints, effort).prove(effort / 2)


def _with_wide_hints(statement: Statement, hints: Hints, effort: float, library: bool) -> Result:
    """Only the upper layer can use them, but the scalar search knows better how to refute."""
    from pacsym.checking.stages import Stages
    from pacsym.checking.wide import WideStages

    proved = WideStages(statement, hints, effort).prove(effort)
    return Stages(statement, _NO_HINTS, effort, library).run() if proved is None else proved


def replay_certificate(statement: Statement, certificate: dict[str, Any]) -> Verdict:
    from pacsym.checking.verdict import Verdict

    if "order" in certificate:
        from pacsym.checking.orders import replayed_order

        return Verdict.of(replayed_order(statement, certificate))
    return Verdict.of(replayed(statement, certificate))

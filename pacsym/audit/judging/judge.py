"""The status of one relation sign: as plain algebra first, and then with all its structure."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from pacsym.audit import cache
from pacsym.audit.extract import reasons
from pacsym.audit.extract.hypotheses import Hypothesis
from pacsym.audit.extract.notation import with_log_base
from pacsym.audit.extract.task import Task
from pacsym.audit.judging.outcome import FAULT, Outcome
from pacsym.audit.judging.scalar import judge_scalar
from pacsym.audit.judging.structured import judge_structured
from pacsym.audit.judging.trial import Trial
from pacsym.kernel.language.terms import Relation, app, number

_Found = TypeVar("_Found")

_EFFORT = 0.1
_DOUBTING = ("refuted", "conditional")


def judge(task: Task) -> Outcome:
    work = partial(_guarded, _judged, task)
    return cache.with_evidence(work, lambda found: found.status in _DOUBTING)


def _judged(task: Task) -> Outcome:
    plain = judge_scalar(task) if task.readings else None
    if plain and plain.status == "proved":
        return plain
    # An equation, or a rounded value, is no more of an error for having structure.
    excuses = ("", reasons.NEEDS_FACTS, reasons.OTHER_PARTS, reasons.NOT_REAL, reasons.NAMING)
    may_accuse = not plain or plain.status != "skipped" or plain.reason in excuses
    may_accuse &= not plain or plain.status != "refuted"
    wide = _guarded(_with_structure, task, may_accuse)
    if plain is None or wide is None:
        return plain or wide or Outcome("skipped", None)
    if wide.status in ("proved", "refuted"):
        return wide
    # It may hold by a definition that plain algebra could not use.
    if wide.status == "unknown" and plain.status != "unknown" and not wide.reason.startswith(FAULT):
        return wide
    return wide if plain.reason == reasons.OTHER_PARTS and plain.status == wide.status else plain


def _with_structure(task: Task, may_accuse: bool) -> Outcome | None:
    return judge_structured(task, task.structured, may_accuse) if task.structured else None


def _guarded(work: Callable[..., _Found], *args: object) -> _Found | Outcome:
    try:
        return work(*args)
    except MemoryError:
        raise
    except Exception as error:  # A fault on one step leaves the others their verdicts.
        return Outcome("unknown", None, f"{FAULT} {error!r}")


def contradict_each_other(hypotheses: Sequence[Hypothesis]) -> bool:
    stated = (with_log_base(h.relation, app("e")) for h in hypotheses if h.relation.sign != "real")
    absurd = Trial(Relation(number(1), "<=", number(0)), None, ()).assuming(*stated)
    return absurd.decide(_EFFORT).status == "vacuous"

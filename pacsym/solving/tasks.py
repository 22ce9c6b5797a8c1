"""What `minimize`, `maximize` and `rate` do in the worker. The searches are imported there."""

from __future__ import annotations

from typing import NamedTuple

from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Formula, Statement, Term
from pacsym.solving.argument import Checked, check_all, why_not
from pacsym.solving.question import Question
from pacsym.solving.sheet import quoted

DEFAULT_TIMEOUT = 20.0


class Best(NamedTuple):
    value: Term | None = None
    at: dict[str, Term] | None = None
    exact: bool = False
    notes: tuple[str, ...] = ()


class Scale(NamedTuple):
    rate: Term | None = None
    lower: Term | None = None
    upper: Term | None = None
    leading: Term | None = None
    notes: tuple[str, ...] = ()


def optimise(question: Question, sense: int) -> tuple[Question, Best, tuple[Checked, ...]]:
    from pacsym.kernel.numeric.numbers import precision
    from pacsym.search.survey import BITS
    from pacsym.solving.optima.search import find_optimum

    question = question.with_facts()
    if note := _obstacle(question):
        return question, Best(notes=(note,)), ()
    with precision(BITS):
        found = find_optimum(question.term, question.unknowns, question.setting, sense)
    checked = check_all(found.grounds, question.quantities)
    return (
        question,
        Best(found.value, found.at, found.exact, (*found.notes, *why_not(checked))),
        checked,
    )


def simplest(question: Question, end: str | None) -> tuple[Question, Scale, tuple[Checked, ...]]:
    from pacsym.kernel.numeric.numbers import precision
    from pacsym.search.survey import BITS
    from pacsym.solving.scales import in_the_limit, uniformly

    question = question.with_facts()
    if note := _obstacle(question, everywhere=end is None):
        return question, Scale(notes=(note,)), ()
    with precision(BITS):
        if end is None:
            terms, grounds, notes = uniformly(question.term, question.setting)
        else:
            terms, grounds, notes = in_the_limit(
                question.term, question.unknowns[0], end, question.setting
            )
    checked = check_all(grounds, question.quantities)
    return question, Scale(**terms, notes=(*notes, *why_not(checked))), checked


def _obstacle(question: Question, everywhere: bool = True) -> str | None:
    """Why the question cannot be asked as it stands."""
    from pacsym.checking.evidence import failed_conditions
    from pacsym.search.refute import find_undefined
    from pacsym.search.setting import NEVER

    setting = question.setting
    if not setting.survey.points:
        if setting.prove(NEVER):
            raise InputError("the givens contradict each other")
        return "no point was found where the givens hold"
    claim = Formula((question.term, question.term), ("==",))
    statement = Statement(claim, setting.given, setting.integers)
    if everywhere and (point := find_undefined(statement, 0.004)) is not None:
        part, needs = failed_conditions(claim, point)
        advice = f": add the given {quoted(*needs, joint=' and ')}" if needs else ""
        return f"{quoted(part)} has no value at some points of the givens{advice}"
    return None

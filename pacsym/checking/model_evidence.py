"""Results from finite models: the kernel judges the model, and the reason says what is seen."""

from __future__ import annotations

from flint import fmpq

from pacsym.checking.evidence import compare_sides
from pacsym.checking.model_view import name_of, written
from pacsym.checking.result import Result
from pacsym.kernel import limits
from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.sorts import is_infinite
from pacsym.kernel.language.terms import SIGNS, App, Statement, Term, binding, variables
from pacsym.kernel.models.expansion import Scope, Value
from pacsym.kernel.models.judge import Judge
from pacsym.kernel.models.model import Model
from pacsym.kernel.models.scalars import Adviser, as_term
from pacsym.kernel.numeric import numbers
from pacsym.kernel.numeric.evaluate import Undefined
from pacsym.search.refute.domain import own_conditions
from pacsym.syntax.plain import to_plain

_LONGEST_QUOTE = 90


def judge_model(
    statement: Statement, model: Model, adviser: Adviser | None = None
) -> Result | None:
    """With `judge_point`, the only source of "refuted" and "undefined"."""
    judge = Judge(statement, model, adviser)
    match judge.finding(), judge.cause:
        case "false", _:
            return Result("refuted", statement, _why_false(judge), model=model)
        case "undefined", Undefined() as cause:
            return Result("undefined", statement, _why_undefined(cause.term), model=model)
    return None


def _why_undefined(part: App) -> str:
    text, bind = _quoted(part), binding(part)
    if bind and bind.kind in ("maximum", "minimum", "sup"):
        return f"{text} has no value there: it ranges over nothing"
    if bind and (bind.kind == "integral" or any(map(is_infinite, part.args[2:]))):
        return f"{text} does not converge absolutely there"
    if part.op == "Pr":
        return f"{text} has no value there: Pr[{_quoted(part.args[1])}] is 0"
    if bind or part.op in ("entry", "card", "in", "range"):
        return f"{text} has no value there: an index, or an end of a range, is no integer"
    needs = [to_plain(need) for need in own_conditions(part) if variables(need.left, need.right)]
    return f"{text} has no real value there" + (f"; it needs {needs[0]}" if len(needs) == 1 else "")


def _why_false(judge: Judge) -> str:
    claim = judge.signature.claim

    def at_an_outcome() -> str | None:
        if judge.value(claim, {}):
            return None
        taken = dict(judge.outcome.taken)
        cells = [
            (cell, data[taken[table]])
            for cell, (table, data) in judge.columns.items()
            if table in taken
        ]
        where = ", ".join(f"{name_of(cell)} = {_shown(value)}" for cell, value in cells)
        return (f"at the outcome where {where}, " if where else "") + _fault(judge, claim, {}, True)

    judge.steps = 0
    try:
        with numbers.precision(limits.INTERVAL_BITS):
            return next(str(reason) for _, reason in judge.outcomes(at_an_outcome) if reason)
    except (Undecided, StopIteration):
        return "the claim is false on this model"


def _fault(judge: Judge, condition: Term, scope: Scope, is_whole: bool = False) -> str:
    """Why a condition that is false is so."""
    bind = binding(condition)
    match condition:
        case App("and", parts):
            return _fault(
                judge, next(part for part in parts if not judge.value(part, scope)), scope
            )
        case App("or", parts) if len(parts) <= 3:
            return "; ".join(_fault(judge, part, scope) for part in parts)
        case App("all") if bind:
            for x in judge.parts(bind.domain, scope)[0]:
                here = {**scope, bind.variable: x}
                if (not bind.filter or judge.value(bind.filter, here)) and not judge.value(
                    bind.body, here
                ):
                    return f"at {bind.variable} = {_shown(x)}, {_fault(judge, bind.body, here)}"
        case App(op, sides) if op in SIGNS:
            left, right = (judge.value(side, scope) for side in sides)
            link = "" if is_whole else f"in {_quoted(condition)}, "
            if any(isinstance(x, tuple | str | frozenset) for x in (left, right)):
                return (
                    f"{link}the left side is {_shown(left)} and the right side is {_shown(right)}"
                )
            return link + compare_sides(as_term(left), as_term(right), judge.balls)
    return "the claim is false on this model" if is_whole else f"{_quoted(condition)} is false"


def _shown(value: Value) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_shown, value))})"
    return written(as_term(value) if isinstance(value, fmpq) else value)


def _quoted(term: Term) -> str:
    text = to_plain(term)
    return text if len(text) <= _LONGEST_QUOTE else f"{text[: _LONGEST_QUOTE - 4]} ..."

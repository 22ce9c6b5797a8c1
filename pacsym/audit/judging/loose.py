r"""Steps that claim less than equality: digits after `\approx`, and algebra beside `O(...)`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from pacsym.algebra.arithmetic import replaced
from pacsym.audit.extract import structure
from pacsym.audit.extract.hypotheses import names_in, sides
from pacsym.audit.extract.known import COUNTERS
from pacsym.audit.extract.sampling import NoValue, World
from pacsym.audit.extract.task import Task
from pacsym.audit.judging.case import Case
from pacsym.audit.judging.outcome import Outcome
from pacsym.audit.judging.question import Question
from pacsym.audit.judging.rewriting import Version
from pacsym.audit.judging.rounding import figure, last_digit
from pacsym.audit.judging.samples import Sampler
from pacsym.audit.judging.shapes import Misfit
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import (
    App,
    Num,
    Relation,
    Term,
    app,
    is_scalar,
    number,
    subterms,
    variables,
)

_EFFORT = 0.05
_SLACK = 2  # In units of the last digit.
_UNCHECKED_DIGITS = "an approximation is checked only where both sides are numbers"
_UNCHECKED_ORDER = "the order of growth in it was not decided"


def judge_digits(task: Task, questions: Sequence[Question]) -> Outcome:
    """`t ~ 0.63` claims that t is within one unit of the last digit."""
    closed = [
        q for q in questions if not names_in(q.version.claim) and is_scalar(q.version.claim.left)
    ]
    wrong = []
    for question in closed:
        with suppress(NoValue, Misfit, InputError):
            value, written = (World(0).value(side) for side in sides(question.claim))
            unit = _unit(question.claim.right)
            if abs(value - written) <= unit:
                if proof := _within(question, unit).by_algebra(_EFFORT):
                    return proof
            elif abs(value - written) > _SLACK * unit + _inherited(question.claim.left):
                wrong.append(_within(question, unit))
    is_firm = all(question.is_firm for question in wrong)
    is_wrong = wrong and len(wrong) == len(closed) and is_firm and task.stance != "guess"
    if is_wrong and not _is_in_other_units(wrong[0]) and (found := wrong[0].refutation(_EFFORT)):
        value = World(0).value(closed[0].claim.left)
        return replace(found, reason=f"the left side is about {value:.6g}")
    return Outcome(
        "skipped", None, "its digits were not confirmed" if closed else _UNCHECKED_DIGITS
    )


def _unit(written: Term) -> Fraction:
    digits = figure(written) or Fraction(0)
    scale = abs(World(0).value(written)) / digits if digits else 1
    power = Fraction(10) ** round(math.log10(scale))
    # The zeros that end a rough figure such as 1000 are no digits.
    return last_digit(digits, least=1) * power if digits else Fraction(1)


def _within(question: Question, unit: Fraction) -> Question:
    claim = Relation(app("abs", app("sub", *sides(question.claim))), "<=", number(unit))
    return replace(question, version=question.version._replace(claim=claim, written=None))


def _inherited(term: Term) -> float:
    """By how much it may be off because a long decimal in it was rounded."""
    value, total = World(0).value(term), 0.0
    for part in set(subterms(term)):
        if isinstance(part, Num) and last_digit(part.value) < min(Fraction(1), part.value / 100):
            moved = replaced(term, part, number(part.value + last_digit(part.value)))
            total += abs(World(0).value(moved) - value)
    return total


def _is_in_other_units(question: Question) -> bool:
    """Whether the figure may be a percentage, or in degrees, or in some larger unit."""
    gap = structure.arguments(structure.arguments(question.claim.left)[0])
    value, written = (abs(World(0).value(side)) for side in gap)
    return not 1 / 9 < (value / written if written else 0) < 9 or structure.has(
        question.claim, "sin", "cos", "tan", "atan"
    )


def is_nearly(claim: Relation, sampler: Sampler) -> bool:
    """Whether its sides may differ only because a decimal in it is rounded."""
    parts = (part for side in sides(claim) for part in subterms(side))
    if any(isinstance(part, Num) and part.value.denominator > 1 for part in parts):
        gap = app("abs", app("sub", *sides(claim)))
        share = app("div", app("abs", claim.left), number(20))
        return sampler.holds(Relation(gap, "<=", share)) is not False
    return False


def judge_orders(task: Task, cases: Sequence[Case]) -> Outcome:
    """With the same `O` on both sides, the rest is algebra, unless the `O` can absorb the gap."""
    wrong = []
    for case in cases:
        claim = case.claim
        (left, orders), (right, others) = map(_apart, sides(claim))
        if orders != others or not orders:
            break
        with suppress(Misfit, InputError):
            question = case.ask(Version(Relation(left, claim.sign, right)))
            if question.holds and (proof := question.by_algebra(_EFFORT)):
                return replace(proof, reason="both sides have the same asymptotic term")
            if question.holds is False and claim.sign == "==" and _outgrows(question, orders):
                wrong.append(question)
    is_wrong = len(wrong) == len(cases) and task.stance in ("chain", "display") and not task.doubt
    if is_wrong and (found := wrong[0].refutation(_EFFORT)):
        reason = f"{found.reason}, and the gap grows faster than the asymptotic term"
        return replace(found, reason=reason)
    return Outcome("skipped", None, _UNCHECKED_ORDER)


def _apart(side: Term) -> tuple[Term, list[tuple[bool, Term]]]:
    items = structure.summands(side)
    orders = [item for item in items if structure.has(item[1], *structure.ORDERS)]
    rest = [item for item in items if item not in orders]
    return structure.added(rest) if rest else number(0), orders


def _outgrows(question: Question, orders: Sequence[tuple[bool, Term]]) -> bool:
    """Whether the gap over the `O` is unbounded, whichever of the likely variables is moving."""
    claim = question.claim
    bounds = [
        t.args[0] for _, t in orders if isinstance(t, App) and t.op in ("O", "Theta", "little_o")
    ]
    left, right = (set(variables(side)) for side in sides(claim))
    if (
        len(bounds) != len(orders)
        or left != right
        or not all(map(is_scalar, (*bounds, *sides(claim))))
    ):
        return False
    moving = set(variables(*bounds)) or COUNTERS & left
    ratio = app(
        "div", app("sub", *sides(claim)), structure.added([(True, app("abs", b)) for b in bounds])
    )
    world = next(question.sampler.worlds(), World(0))

    def grows(name: str, points: Sequence[float]) -> bool:
        try:
            values = [abs(replace(world, fixed={(name, ()): x}).value(ratio)) for x in points]
        except NoValue:
            return False
        return all(later > 1.3 * earlier > 0 for earlier, later in pairwise(values))

    return bool(moving) and all(
        grows(name, (1e2, 1e4, 1e8)) and (name in COUNTERS or grows(name, (1e-1, 1e-2, 1e-4)))
        for name in moving
    )

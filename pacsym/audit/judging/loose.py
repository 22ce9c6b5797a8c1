r"""Steps that claim less than equality: digits after `\approx`, and algebra beside `O(...)`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from pacsym.algebra.arithmetic import expand, replaced, summands, tidy
from pacsym.audit import cache
from pacsym.audit.extract import structure
from pacsym.audit.extract.hypotheses import (
    Hypothesis,
    as_formula,
    compared,
    integer,
    names_in,
    sides,
)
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
    Statement,
    Term,
    app,
    is_scalar,
    number,
    subterms,
    variables,
)

_EFFORT = 0.05
_LARGE = 16  # From here on, log(log(n)) is above 1.
_ANGLES = ("sin", "cos", "tan", "atan")
_SLACK = 2  # In units of the last digit.
_UNCHECKED_DIGITS = "an approximation is checked only where both sides are numbers"
_UNCHECKED_ORDER = "the order of growth in it was not decided"


def judge_digits(task: Task, questions: Sequence[Question]) -> Outcome:
    """`t ~ 0.63` claims that t is within one unit of the last digit."""
    closed = [q for q in questions if not names_in(q.version.claim) and _is_explicit(q)]
    wrong = []
    for question in closed:
        with suppress(NoValue, Misfit, InputError):
            value, written = (World(0).value(side) for side in sides(question.claim))
            unit = _unit(question.claim.right)
            if abs(value - written) <= unit:
                within = _within(question, unit)
                if proof := within.by_algebra(_EFFORT) or within.by_logic(_EFFORT):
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


def _is_explicit(question: Question) -> bool:
    opaque = (*structure.MOMENTS, *structure.FUNCTIONALS, *structure.ORDERS, "derivative")
    return not structure.has(question.version.claim, *opaque)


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
    ratio = max(value / written, written / value) if value and written else math.inf
    is_place_lost = 9.5 < ratio < 10.5
    return (ratio > 7 and not is_place_lost) or structure.has(question.claim, *_ANGLES)


def is_nearly(claim: Relation, sampler: Sampler) -> bool:
    """Whether its sides may differ only because a decimal in it is rounded."""
    parts = (part for side in sides(claim) for part in subterms(side))
    if any(isinstance(part, Num) and part.value.denominator > 1 for part in parts):
        gap = app("abs", app("sub", *sides(claim)))
        share = app("div", app("abs", claim.left), number(20))
        return sampler.holds(Relation(gap, "<=", share)) is not False
    return False


def judge_orders(task: Task, cases: Sequence[Case]) -> Outcome:
    """With the same `O` on both sides the rest is algebra. Else one constant must serve."""
    wrong = []
    for case in cases:
        (left, orders), (right, others) = map(_apart, sides(case.claim))
        with suppress(Misfit, InputError, NoValue):
            if orders != others or not orders:
                found = _by_constant(case) if case is cases[0] and not orders else None
                return found or Outcome("skipped", None, _UNCHECKED_ORDER)
            question = case.ask(Version(Relation(left, case.claim.sign, right)))
            if question.holds and (proof := question.by_algebra(_EFFORT)):
                return replace(proof, reason="both sides have the same asymptotic term")
            if question.holds is False and _is_not_absorbed(question, orders):
                wrong.append(question)
    is_wrong = len(wrong) == len(cases) and task.stance in ("chain", "display") and not task.doubt
    if is_wrong and (found := wrong[0].refutation(_EFFORT)):
        return replace(found, reason=f"beside the same asymptotic term, {found.reason}")
    return Outcome("skipped", None, _UNCHECKED_ORDER)


def _by_constant(case: Case) -> Outcome | None:
    """`t = O(g)` in one count, from some point on."""
    claim, names = case.claim, names_in(case.claim)
    order = claim.right if isinstance(claim.right, App) else None
    if order is None or order.op not in ("O", "Theta", "Omega") or claim.sign != "==":
        return None
    is_plain = is_scalar(claim.left) and is_scalar(order.args[0]) and len(names) == 1
    if not (is_plain and variables(claim.left) and names[0] in COUNTERS):
        return None
    large = (
        Hypothesis(compared(names[0], ">=", _LARGE), "convention"),
        Hypothesis(integer(names[0]), "convention"),
    )
    verdict = cache.decide(
        Statement(as_formula(claim), (as_formula(large[0].relation),), names), _EFFORT
    )
    if verdict:
        return Outcome("proved", claim, "", large)
    if (
        verdict.status == "refuted"
        and case.setting.stance in ("chain", "display")
        and not case.task.doubt
    ):
        return Outcome("refuted", claim, verdict.reason, large)
    return None


def _apart(side: Term) -> tuple[Term, list[tuple[bool, Term]]]:
    items = structure.summands(side)
    orders = [item for item in items if structure.has(item[1], *structure.ORDERS)]
    rest = [item for item in items if item not in orders]
    return structure.added(rest) if rest else number(0), orders


def _is_not_absorbed(question: Question, orders: Sequence[tuple[bool, Term]]) -> bool:
    """The gap outgrows the `O`. Or terms were changed, beside others that it would swallow."""
    claim, parts = question.claim, [part for _, item in orders for part in subterms(item)]
    kinds = [part for part in parts if isinstance(part, App) and part.op in structure.ORDERS]
    bound = structure.added([(True, app("abs", kind.args[0])) for kind in kinds])
    left, right = (set(variables(side)) for side in sides(claim))
    if claim.sign != "==" or left != right or not all(map(is_scalar, (bound, *sides(claim)))):
        return False
    if any(kind.op not in ("O", "Theta") for kind in kinds):
        return False
    moving = set(variables(bound)) or COUNTERS & left
    world = next(question.sampler.worlds(), World(0))

    def outgrows(top: Term, bottom: Term) -> bool:
        """Whichever of the likely variables moves, and either way if it is no count."""
        ways = [(name, (1e2, 1e4, 1e8)) for name in moving]
        ways += [(name, (1e-1, 1e-2, 1e-4)) for name in moving - COUNTERS]
        ratio = app("abs", app("div", top, bottom))
        series = ([replace(world, fixed={(n, ()): x}).value(ratio) for x in xs] for n, xs in ways)
        return bool(ways) and all(b > 1.3 * a > 0 for values in series for a, b in pairwise(values))

    gap = app("sub", *sides(claim))
    before, after = (set(summands(expand(tidy(side)))) for side in sides(claim))
    is_tracked = any(
        outgrows(bound, item) and not outgrows(item, gap)
        for item in after - before
        if item != number(0)
    )
    return outgrows(gap, bound) or is_tracked

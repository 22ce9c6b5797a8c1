"""What one bound says at given values: the examples it asks for, or the eps or delta it yields."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.parser import parse_formula
from pacsym.kernel.language.terms import (
    Formula,
    Term,
    Var,
    app,
    substitute_formula,
    variables,
)
from pacsym.kernel.numeric import evaluate, numbers
from pacsym.solving.numeric.crossing_search import (
    MOST_BITS,
    NoAnswer,
    least_candidate,
    real_crossing,
)
from pacsym.solving.numeric.decimals import as_term, rounded
from pacsym.solving.numeric.probe import Probe
from pacsym.solving.problem import Problem, is_true
from pacsym.solving.symbolic.routes import find_routes
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import read_formula
from pacsym.theory.bounds.record import Bound


@dataclass(frozen=True)
class Row:
    bound: Bound
    # False if a side condition fails.
    applies: bool
    # An integer for m, and a decimal that is rounded up for eps or delta.
    value: int | Decimal | None = None
    # Why the bound does not apply, is vacuous, or has no value.
    reason: str = ""

    @property
    def vacuous(self) -> bool:
        return self.reason.startswith("vacuous")


def evaluate_bound(bound: Bound, unknown: str, values: Mapping[str, Term]) -> Row:
    """Conditions on letters that have no value, such as the size of a VC class, are skipped."""
    if reason := _failures(bound, values):
        return Row(bound, False, reason=reason)
    claim = substitute_formula(bound.claim, values)
    try:
        if bound.kind == "lower":
            return Row(bound, True, max(0, _ceiling(claim.terms[1])))
        if unknown == "m":
            return Row(bound, True, _examples(bound, claim, values))
        return _probability(bound, claim, unknown, values)
    except NoAnswer as error:
        return Row(bound, True, reason=str(error))
    except (evaluate.Undefined, Undecided):
        return Row(bound, True, reason="its formula could not be evaluated here")


def _conditions(bound: Bound, values: Mapping[str, Term]) -> dict[str, Formula]:
    formulas = map(read_formula, bound.conditions)
    return {to_plain(formula): substitute_formula(formula, values) for formula in formulas}


def _failures(bound: Bound, values: Mapping[str, Term]) -> str:
    closed = {text: c for text, c in _conditions(bound, values).items() if not variables(*c.terms)}
    failed = [text for text, condition in closed.items() if not is_true(condition)]
    return f"needs {' and '.join(failed)}" if failed else ""


def _ceiling(term: Term) -> int:
    size = evaluate.refine(lambda: numbers.integer(evaluate.value(app("ceil", term))))
    if size.bit_length() > MOST_BITS:
        raise NoAnswer("it has too many digits to print")
    return size


def _examples(bound: Bound, claim: Formula, values: Mapping[str, Term]) -> int:
    conditions = tuple(_conditions(bound, values).values())
    return least_candidate(Problem(claim.relations[0], Var("m"), conditions))


def _probability(bound: Bound, claim: Formula, unknown: str, values: Mapping[str, Term]) -> Row:
    problem = Problem(claim.relations[0], Var(unknown), (parse_formula(f"0 < {unknown} < 1"),))
    probe, exact = Probe(problem), find_routes(problem).exact
    value = rounded(exact.threshold, up=True) if exact and exact.bound.sign[0] == ">" else None
    if value is None or value <= 0:
        if probe(Fraction("0.999999")) != "true":
            return Row(bound, True, reason=f"vacuous: it gives no {unknown} below 1")
        value = real_crossing(problem).value
    elif value < 1 and not is_true(substitute_formula(claim, {unknown: as_term(value)})):
        raise NoAnswer(f"it could not be confirmed at {unknown} = {value}")
    if value >= 1:
        return Row(bound, True, value, f"vacuous: {unknown} is not below 1")
    point = {**values, unknown: as_term(value)}
    if reason := _failures(bound, point):
        return Row(bound, False, reason=reason)
    return Row(bound, True, value)

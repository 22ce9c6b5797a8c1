"""Results from points: the kernel judges the point, and the reason says what is seen there."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction

from flint import arb, fmpq

from pacsym.checking.result import Result
from pacsym.kernel import limits
from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.terms import (
    App,
    Formula,
    Relation,
    Statement,
    Term,
    app,
    number,
    substitute,
    subterms,
    variables,
)
from pacsym.kernel.numeric import evaluate, numbers
from pacsym.search.refute.domain import own_conditions
from pacsym.syntax.plain import decimal, to_plain

_DIGITS = range(6, 19, 2)
_ACCURATE_BITS = 80
_SHORT_BITS = 34
_SHORT_DENOMINATOR = 16


def judge_point(statement: Statement, point: dict[str, Term]) -> Result | None:
    """With `judge_model`, the only source of "refuted" and "undefined"."""
    match evaluate.judge(statement, point):
        case "false":
            return Result("refuted", statement, _why_false(statement.claim, point), point)
        case "undefined":
            return Result("undefined", statement, _why_undefined(statement.claim, point), point)
    return None


def failed_conditions(claim: Formula, point: Mapping[str, Term]) -> tuple[App, list[Relation]]:
    """An innermost part of the claim that has no value at the point, and what that part needs."""
    parts = [part for side in claim.terms for part in subterms(side) if isinstance(part, App)]
    # Parents come before their parts, so the last is innermost.
    part = next(part for part in reversed(parts) if _lacks_value(part, claim, point))
    needs = [need for need in own_conditions(part) if variables(need.left, need.right)]
    return part, [need for need in needs if _holds(need, point) is False]


def _why_undefined(claim: Formula, point: Mapping[str, Term]) -> str:
    part, needs = failed_conditions(claim, point)
    wanted = [
        f"{to_plain(need.right)} to be an integer" if need.sign == "==" else to_plain(need)
        for need in needs
    ]
    problem = f"{to_plain(part)} has no real value{' there' if point else ''}"
    return f"{problem}; it needs {' and '.join(wanted)}" if wanted else problem


def _why_false(claim: Formula, point: Mapping[str, Term]) -> str:
    relation = next(link for link in claim.relations if _holds(link, point) is False)
    left, right = (substitute(side, point) for side in (relation.left, relation.right))
    link = f"in {to_plain(relation)}, " if len(claim.signs) > 1 else ""
    return link + compare_sides(left, right, {})


def compare_sides(left: Term, right: Term, balls: Mapping[str, numbers.Value]) -> str:
    """The values of two terms, with enough digits to tell them apart. `balls` has their names."""
    values = _value(left, balls), _value(right, balls)
    if left == right or (not variables(left, right) and _holds(Relation(left, "==", right), {})):
        return f"both sides are {_write(max(values, key=_accuracy), _DIGITS[0])}"
    for digits in _DIGITS:
        texts = [_write(value, digits) for value in values]
        if len({_rounded(value, digits) for value in values}) == 2:
            return f"the left side is {texts[0]} and the right side is {texts[1]}"
    gap = _write(_value(app("sub", left, right), balls), 3)
    return f"both sides are {_rounded(values[0], _DIGITS[0])}, but left - right is {gap}"


def _lacks_value(part: App, claim: Formula, point: Mapping[str, Term]) -> bool:
    """Parts of a summand are passed over: the sum itself lacks a value then."""
    sums = (
        t for side in claim.terms for t in subterms(side) if isinstance(t, App) and t.op == "sum"
    )
    indices = {total.args[1] for total in sums if part in subterms(total.args[0])}
    if set(variables(part)) & set(variables(*indices)) and part not in claim.terms:
        return False
    closed = substitute(part, point)
    try:
        evaluate.holds(
            Relation(app("mul", number(0), closed), "==", number(0))
        )  # as `judge` does, with algebra if need be
    except evaluate.Undefined:
        return True
    except Undecided:
        pass
    return False


def _holds(relation: Relation, point: Mapping[str, Term]) -> bool | None:
    left, right = (substitute(side, point) for side in (relation.left, relation.right))
    try:
        return evaluate.holds(Relation(left, relation.sign, right))
    except (evaluate.Undefined, Undecided):
        return None


def _value(term: Term, balls: Mapping[str, numbers.Value]) -> numbers.Value:
    best: numbers.Value = arb("nan")
    for bits in limits.PRECISIONS[1:]:
        try:
            with numbers.precision(bits):
                best = evaluate.value(term, balls)
        except Undecided:
            term = evaluate.with_rationals(term)
            continue
        if _accuracy(best) > _ACCURATE_BITS or variables(term):
            break
    return best


def _accuracy(value: numbers.Value) -> float:
    return math.inf if isinstance(value, fmpq) else value.rel_accuracy_bits()


def _write(value: numbers.Value, digits: int) -> str:
    if isinstance(value, fmpq) and value.height_bits() < _SHORT_BITS:
        if value.q <= _SHORT_DENOMINATOR:
            return str(value)
        if 10 ** _DIGITS[-1] % value.q == 0:
            return f"{'-' if value < 0 else ''}{decimal(abs(Fraction(int(value.p), int(value.q))))}"
    return _rounded(value, digits)


def _rounded(value: numbers.Value, digits: int) -> str:
    with numbers.precision(limits.PRECISIONS[1]):
        ball = arb(value)
    if not ball.is_finite():
        return "beyond what can be written"
    if ball.contains(0) and ball.rad() < 2.0**-_ACCURATE_BITS:
        return "about 0"
    if _accuracy(ball) < 10:
        return (
            f"between {ball.lower().str(3, radius=False)} and {ball.upper().str(3, radius=False)}"
        )
    size = abs(ball).log()
    if abs(size) > 1e9:
        return f"about {'-' if ball < 0 else ''}exp({size.str(digits, radius=False)})"
    return f"about {ball.str(digits, radius=False)}"

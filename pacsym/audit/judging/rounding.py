"""Equalities that are only meant to hold to the digits shown, such as `ln 20 = 2.996`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from pacsym.algebra.arithmetic import replaced
from pacsym.audit.extract.hypotheses import sides
from pacsym.audit.judging.trial import SEARCH, Trial
from pacsym.kernel.language.terms import App, Num, Relation, Term, Var, app, number, subterms
from pacsym.syntax.plain import decimal

_EXACT = frozenset({"add", "sub", "mul", "neg", "pow", "binomial", "factorial", "sum"})
# Nobody rounds to a smaller whole number. Inside a formula, 0.1 is more likely exact than rounded.
_LEAST_ROUNDED = 20
_COARSEST_FACTOR = Fraction(1, 100)


def is_rounded(trial: Trial) -> bool:
    parts = [part for side in sides(trial.claim) for part in subterms(side)]
    if trial.claim.sign != "==" or not any(map(_invites_rounding, parts)):
        return False
    gap = app("abs", app("sub", *sides(trial.claim)))
    allowances = (
        app("mul", number(share), app("abs", side))
        for side in sides(trial.claim)
        for share in _shares(side)
    )
    nearly = (
        *(Relation(gap, "<", allowance) for allowance in allowances),
        *_straddles(trial.claim),
    )
    return any(trial.claiming(claim).counterexample(SEARCH) is None for claim in nearly)


def _straddles(claim: Relation) -> Iterator[Relation]:
    """For each long decimal, that the sides change order within one unit of its last digit."""
    gap = app("sub", *sides(claim))
    for part in dict.fromkeys(subterms(gap)):
        if isinstance(part, Num) and part.value.denominator > 1:
            unit = last_digit(part.value)
            if unit < _COARSEST_FACTOR * part.value:
                ends = (replaced(gap, part, number(part.value + step)) for step in (unit, -unit))
                yield Relation(app("mul", *ends), "<=", number(0))


def follows_when_rounded(ways: Sequence[Trial]) -> bool:
    r"""Whether rows differ only in the last digit of a figure, as in `3x = 1 \iff x = 0.33`."""
    eased = [
        replace(way, claim=_eased(way.claim, 1), premise=_eased(way.converse.claim, -1))
        for way in ways
    ]
    return eased != list(ways) and all(way.counterexample(SEARCH) is None for way in eased)


def _eased(row: Relation, digits: int) -> Relation:
    """The row with its figure moved in its favour, by so many units of the last digit."""
    shown = figure(row.right)
    if not shown or row.sign == "!=" or not isinstance(row.left, Var):
        return row
    unit = last_digit(shown)
    if shown < 10 * unit or shown.denominator == 1:
        return row
    if row.sign == "==":
        return Relation(app("abs", app("sub", row.left, row.right)), "<", number(digits * unit))
    shift = number(digits * unit)
    return replace(row, right=app("add" if row.sign[0] == "<" else "sub", row.right, shift))


def _is_magnitude(term: Term) -> bool:
    r"""As `10^9` and `3 \cdot 10^{-6}` are."""
    match term:
        case App("mul", (Num(), power)):
            return _is_magnitude(power)
        case App("pow", (base, Num(exponent) | App("neg", (Num(exponent),)))):
            return base == number(10) and exponent >= 3
    return False


def _invites_rounding(part: Term) -> bool:
    if _is_magnitude(part):
        return True
    if isinstance(part, Num):
        return part.value.denominator > 1 or (part.value > 0 and part.value % 10**9 == 0)
    return isinstance(part, App) and part.op not in _EXACT


def _shares(side: Term) -> Iterator[Fraction]:
    """By what share of itself the side may be off."""
    if _is_magnitude(side) and (figure(side) or 1) in range(10):
        yield Fraction(1, 8)
    if shown := figure(side):
        if shown >= _LEAST_ROUNDED or shown.denominator > 1:
            yield last_digit(shown) / shown
        return
    for part in subterms(side):
        if isinstance(part, Num) and part.value.denominator > 1:
            share = last_digit(part.value) / part.value
            yield from [share] if share < _COARSEST_FACTOR else []


def figure(term: Term) -> Fraction | None:
    r"""The digits of a result such as `-3.2`, `3.2 \cdot 10^5` or `32\%`."""
    match term:
        case App("neg", (inner,)):
            return figure(inner)
        case App("mul", (inner, App("pow", (base, _)))) if base == number(10):
            return figure(inner)
        case App("div", (Num(value), divisor)) if divisor == number(100):
            return value / 100
    return term.value if isinstance(term, Num) else None


def last_digit(value: Fraction, least: int = 2) -> Fraction:
    """What the last digit is worth. Zeros that end an integer do not count, after `least`."""
    digits, _, exponent = decimal(value).partition("e")
    whole, _, places = digits.partition(".")
    zeros = 0 if places else len(whole) - max(len(whole.rstrip("0")), min(len(whole), least))
    return Fraction(10) ** (zeros - len(places) + int(exponent or 0))

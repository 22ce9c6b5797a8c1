"""The constants of a statement that might be mended, and the values that are worth trying."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from pacsym.kernel.language.parser import DECLARATIONS
from pacsym.kernel.language.terms import (
    App,
    Formula,
    Num,
    Statement,
    Term,
    app,
    binding,
    number,
    subterms,
)

_Rebuild = Callable[[Term], Term]
_REACH = (2, Fraction(1, 2), 4, Fraction(1, 4), 16, Fraction(1, 16))
_BISECTIONS = 9


@dataclass(frozen=True)
class Constant:
    """A coefficient or a whole side that is a number, or else the factor 1 before a side."""

    statement: Statement
    # 0 is the claim, and the givens follow.
    position: int
    old: Term
    value: Fraction
    rebuild: Callable[[Term], Formula]
    is_factor: bool = False

    def term(self, value: Fraction) -> Term:
        is_decimal = value.denominator > 12 or (value.denominator > 1 and value.numerator > 12)
        is_decimal |= isinstance(self.old, Num) and self.value.denominator > 1
        written = Num(value) if is_decimal and 10**30 % value.denominator == 0 else number(value)
        return app("mul", written, self.old) if self.is_factor else written

    def at(self, value: Fraction) -> Statement:
        formulas = [self.statement.claim, *self.statement.given]
        formulas[self.position] = self.rebuild(self.term(value))
        return replace(self.statement, claim=formulas[0], given=tuple(formulas[1:]))

    @property
    def is_ambiguous(self) -> bool:
        """Whether a reader needs the whole formula to see which constant is meant."""
        formulas = (self.statement.claim, *self.statement.given)
        count = sum(part == self.old for f in formulas for t in f.terms for part in subterms(t))
        return count > 1 or self.position > 0


def stated(statement: Statement) -> Iterator[Constant]:
    """Coefficients in the givens, as in a sample size; then the claim's, from its right side on."""
    for position, formula in [*enumerate(statement.given, 1), (0, statement.claim)]:
        for k, side in reversed(list(enumerate(formula.terms))):
            for old, value, rebuild in _numerals(side, is_coefficient=position == 0):
                yield Constant(statement, position, old, value, _in_formula(formula, k, rebuild))


def factors(statement: Statement) -> Iterator[Constant]:
    """A factor on the right side, for a claim that states no constant."""
    claim = statement.claim
    if len(claim.signs) == 1 and claim.signs[0] != "!=" and _numeral(claim.terms[1]) is None:
        rebuild = _in_formula(claim, 1, lambda term: term)
        yield Constant(statement, 0, claim.terms[1], Fraction(1), rebuild, is_factor=True)


def _in_formula(formula: Formula, k: int, rebuild: _Rebuild) -> Callable[[Term], Formula]:
    terms = formula.terms
    return lambda new: replace(formula, terms=(*terms[:k], rebuild(new), *terms[k + 1 :]))


def _numeral(term: Term) -> Fraction | None:
    match term:
        case Num(value):
            return value
        case App("div", (Num(top), Num(bottom))) if bottom:
            return top / bottom
    return None


def _numerals(term: Term, is_coefficient: bool) -> Iterator[tuple[Term, Fraction, _Rebuild]]:
    if (value := _numeral(term)) is not None:
        if is_coefficient and 1e-12 < value < 1e12:
            yield term, value, lambda new: new
    elif isinstance(term, App) and term.op not in (*DECLARATIONS, "entry", "range"):
        for k, arg in enumerate(term.args[: 1 if binding(term) else None]):
            # Exponents that are numbers, and the 1 of 1/n, are seldom the slip.
            is_factor = term.op in ("mul", "div") and arg != number(1)
            for old, value, rebuild in _numerals(
                arg, is_factor or (term.op == "neg" and is_coefficient)
            ):
                yield old, value, _in_term(term, k, rebuild)


def _in_term(term: App, k: int, rebuild: _Rebuild) -> _Rebuild:
    def rebuilt(new: Term) -> Term:
        part = rebuild(new)
        if part == number(1) and (term.op == "mul" or (term.op, k) == ("div", 1)):
            return term.args[1 - k]
        return App(term.op, (*term.args[:k], part, *term.args[k + 1 :]))

    return rebuilt


def candidates(
    constant: Constant, survives: Callable[[Statement], bool], finely: bool
) -> list[Fraction]:
    """Values at which no counterexample is seen, from the nearest to the plainest."""
    start = constant.value

    def holds(value: Fraction) -> bool:
        return survives(constant.at(value))

    if constant.position == 0 and "==" in constant.statement.claim.signs:
        nearby = (
            start + 1,
            start - 1,
            *(start * ratio for ratio in (*_REACH[:4], 3, Fraction(1, 3))),
        )
        return next(([value] for value in nearby if value > 0 and holds(value)), [])
    far = next((start * ratio for ratio in _REACH if holds(start * ratio)), None)
    if far is None:
        return []
    bad, good, way = start, far, math.ceil if far > start else math.floor
    for _ in range(_BISECTIONS + 2 * (max(far / start, start / far) > 2) if finely else 3):
        middle = Fraction(math.sqrt(bad * good)).limit_denominator(10**15)
        bad, good = (bad, middle) if holds(middle) else (middle, good)
    # A short fraction inside the bracket is most likely the best constant itself.
    scale = Fraction(10) ** math.floor(math.log10(good))
    units = [Fraction(1, n) for n in (1, 2, 3, 4, 6, 8, 12)[: None if finely else 2]]
    units += [scale / 100] * finely
    short = (
        way(bad / unit + (1 if way is math.ceil else -1) * Fraction(1, 10**9)) * unit
        for unit in units
    )
    inside = [
        x
        for x in short
        if min(bad, good) <= x <= max(bad, good) and x.numerator < 50 * x.denominator
    ]
    rounded = [
        way(good / unit) * unit for unit in (scale / 100, scale / 10, scale)[0 if finely else 2 :]
    ]
    values = dict.fromkeys([*inside[:1], *rounded, far][:4])
    return [value for value in values if value > 0 and value != start]

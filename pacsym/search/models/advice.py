"""What the judge asks for in an infinite domain: certificates, and bounds on tails."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product
from typing import Any

from flint import arb, fmpq

from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.terms import App, Statement, Term, app, subterms, variables
from pacsym.kernel.models.scalars import Adviser, Tail
from pacsym.kernel.numeric import evaluate, numbers
from pacsym.search.models.floats import TIE, estimate
from pacsym.syntax.plain import to_plain

_EFFORT = 0.02
_MOST_FAILURES = 12
_MOST_SAMPLES = 900
_GRID = (0, 1, -1, 0.5, -0.5, 2, -2, 0.1, -0.1, 5, -5, 30, -30, 1000, -1000)
_FURTHER = (1, 1.25, 1.5, 2, 3, 5, 16, 256, 4096, 8192)


class Prover(Adviser):
    """Tries a few points before it tries a proof. `calls` counts the proof searches."""

    def __init__(self, long_proofs: int = 0) -> None:
        self.long_proofs = long_proofs
        self.known: dict[Statement, dict[str, Any] | None] = {}
        self.calls = self.failures = 0

    def certificate(self, statement: Statement) -> dict[str, Any] | None:
        if statement not in self.known:
            self.known[statement] = None
            if self.failures < _MOST_FAILURES and not _seems_false(statement):
                from pacsym.search.prove.prover import prove

                found = prove(statement, effort=_EFFORT).certificate
                self.calls += 1
                # A longer search is for what looks hard and tidy: one variable, short numbers.
                is_tidy = len(statement.variables) == 1 and len(to_plain(statement.claim)) < 70
                if found is None and self.long_proofs > 0 and is_tidy:
                    self.long_proofs -= 1
                    found = prove(statement, effort=10 * _EFFORT).certificate
                    self.calls += 4
                self.known[statement] = found
                self.failures += found is None
        return self.known[statement]

    def tails(self, term: Term, variable: str, start: int, integer: bool) -> Iterator[Tail]:
        def at(y: int) -> numbers.Value:
            return evaluate.value(term, {variable: fmpq(y)})

        places = [2 * math.ceil(start * factor / 2) for factor in _FURTHER[1:]]
        try:
            values = {y: at(y) for y in (start, start + 1, start + 2, *places)}
            steps = [abs(arb(at(y + 1)) / arb(x)) for y, x in values.items() if x != 0]
        except (evaluate.Undefined, Undecided):
            return
        first, second, third = islice(values.values(), 3)
        if (
            all(isinstance(x, fmpq) and x != 0 for x in (first, second, third))
            and second**2 == first * third
        ):
            rate, factor = (
                Fraction(int(x.p), int(x.q))
                for x in (second / first, first / (second / first) ** start)
            )
            if rate > 0:
                yield Tail("geometric", rate, factor if rate < 1 else abs(factor), factor)
        decay = float(
            (abs(arb(values[places[-2]])) / abs(arb(values[places[-1]]))).log() / arb(2).log()
        )
        if decay <= 1.001:
            if low := _factors(values, "power", Fraction(1), abs)[0]:
                yield Tail("power", Fraction(1), low / 2)
            return
        if decay < 40:
            simple = Fraction(decay).limit_denominator(10)
            if abs(simple - decay) < 1e-3:
                yield Tail("power", simple, *_factors(values, "power", simple))
            for rate in dict.fromkeys(
                (simple, Fraction(1 + 0.75 * (decay - 1)).limit_denominator(4))
            ):
                yield Tail("power", rate, None, 2 * _factors(values, "power", rate, abs)[1])
            return
        if (worst := max(map(float, steps), default=0.0)) < 1:
            rate = max(Fraction(1, 2), Fraction(math.ceil(100 * (worst + (1 - worst) / 10)), 100))
            if integer:
                yield Tail("ratio", rate)
            yield Tail("geometric", rate, None, 2 * _factors(values, "geometric", rate, abs)[1])
        yield Tail("power", Fraction(2), None, 2 * _factors(values, "power", Fraction(2), abs)[1])


def _factors(
    values: dict[int, numbers.Value], shape: str, rate: Fraction, size: Any = arb
) -> tuple[Fraction, Fraction]:
    """Short decimals just outside the least and the largest ratio of a value to the shape."""
    base = arb(fmpq(*rate.as_integer_ratio()))
    ratios = [
        float(size(arb(x)) * (arb(y) ** base if shape == "power" else base**-y))
        for y, x in values.items()
    ]
    ratios = [min(max(x, -1e60), 1e60) for x in ratios if x == x] or [0.0]
    low, high = min(ratios), max(ratios)
    return -_rounded_up(-low + abs(low) / 500), _rounded_up(high + abs(high) / 500 + 1e-30)


def _rounded_up(x: float) -> Fraction:
    unit = Fraction(10) ** (math.floor(math.log10(abs(x))) - 2) if x else Fraction(1)
    return math.ceil(x / unit) * unit


def _is_plain(claim: Term, place: tuple[float, ...]) -> bool:
    steep = any(isinstance(t, App) and t.op in ("exp", "pow", "factorial") for t in subterms(claim))
    return not steep or max(map(abs, place), default=0) < 20


def _seems_false(statement: Statement) -> bool:
    names, claim = statement.variables, statement.claim.condition
    facts = [formula.condition for formula in statement.given]
    closed = {t for whole in (claim, *facts) for t in subterms(whole) if not variables(t)}
    marks = {estimate(t, {}) for t in closed if getattr(t, "op", "") not in ("oo", "sum")}
    if len(names) == 1:  # The root of a linear relation is where its truth changes.
        for formula in (statement.claim, *statement.given):
            at_0, at_1 = (
                estimate(app("sub", *formula.terms[:2]), {names[0]: x}) for x in (0.0, 1.0)
            )
            marks.add(at_0 / (at_0 - at_1) if at_0 != at_1 else 0.0)
    marks = {x for x in marks if abs(x) < 1e12}
    offsets = (0, 1e-3, -1e-3, 1, -1) if len(names) == 1 else (0, 0.25, -0.25)
    values = list(dict.fromkeys([*(x + d for d in offsets for x in sorted(marks)), *_GRID]))
    count = int(_MOST_SAMPLES ** (1 / max(len(names), 1)))
    axes = [
        list(dict.fromkeys(float(round(x)) if name in statement.integers else x for x in values))[
            :count
        ]
        for name in names
    ]
    is_strict = statement.claim.signs[0] in ("<", ">", "!=")
    for place in product(*axes):
        point = dict(zip(names, place, strict=True))
        if all(estimate(fact, point) > 0 for fact in facts):
            margin = estimate(claim, point)
            # Far out, a tie may be two numbers that are too small for a float.
            if margin < -TIE or (margin < 0 and is_strict and _is_plain(claim, place)):
                return True
    return False

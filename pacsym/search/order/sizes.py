"""Whether one term stays within a constant factor of another, as far as samples show."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from pacsym.algebra.arithmetic import (
    ONE,
    ZERO,
    add,
    divide,
    exp,
    factors,
    log,
    power,
    subtract,
    tidy,
)
from pacsym.algebra.parts import Part, Stuck, apart, mentions, split
from pacsym.kernel.caching import memoised
from pacsym.kernel.language.terms import App, Num, Term, Var, app, substitute, variables
from pacsym.search.setting import Setting
from pacsym.search.survey import Survey, sign_of

# How far the logarithm of a ratio may move between the near samples and the far ones.
_DRIFT = 1.7
_MANTISSAS = tuple(map(Fraction, ("1", "3/2", "2", "3", "4", "5", "6", "8", "10")))
_WEIGHTS = {"sqrt": 0, "mul": 0, "div": 0, "neg": 0, "pow": 0}
_WEIGHTS |= dict.fromkeys(
    ("binomial", "factorial", "gamma", "lambertw", "sum", "harmonic", "kl"), 5
)


def size(term: Term) -> int:
    """The letters, numbers, sums and functions in it, without 1, roots and plain exponents."""
    if not isinstance(term, App) or not term.args:
        return int(not (isinstance(term, Num) and term.value == 1))
    args = term.args[:1] if term.op == "pow" and not variables(term.args[1]) else term.args
    return _WEIGHTS.get(term.op, 1) + sum(map(size, args))


def _logs(small: Term, large: Term, survey: Survey) -> Iterator[float]:
    """The logarithm of `small/large`: inf where no factor would do, and -inf where any would."""
    for top, bottom in zip(survey.values(small), survey.values(large), strict=True):
        if top > 0 and bottom > 0:
            if (ratio := (top / bottom).log()).rad() < 0.01:
                yield max(-1e300, min(float(ratio), 1e300))
        elif (top > 0 and bottom.is_zero()) or (bottom < 0 and sign_of(top) is not None):
            yield math.inf


def greatest_ratio(small: Term, large: Term, setting: Setting) -> float | None:
    """The least C seen to have `small <= C*large`; None if there seems to be none."""
    seen = list(_logs(small, large, setting.survey))
    small, large = _integrated(small), _integrated(large)
    near = max([*seen, *_logs(small, large, setting.survey)], default=-math.inf)
    if near > 100 or not setting.survey.is_defined(large):
        return None
    far = max(_logs(small, large, setting.far_survey), default=-math.inf)
    if far > 100 or far > max(near, 0) + _DRIFT:
        return None
    return math.exp(max(near, far, -100))


@memoised
def _integrated(term: Term) -> Term:
    """A long sum is not added up at a sample. One of powers is near an integral."""
    match term:
        case App("sum", (summand, Var() as i, low, high)):
            scale, varying = apart(tidy(summand), i)
            ratio = _ratio(varying, i)
            if ratio is not None and ratio != ONE:
                ends = [substitute(varying, {i.name: end}) for end in (add(tidy(high), ONE), low)]
                return app("mul", scale, app("div", app("sub", *ends), subtract(ratio, ONE)))
            if list(found := factors(varying)[1]) != [i] or mentions(found[i], i):
                return term
            degree = add(found[i], ONE)
            rise = subtract(power(tidy(high), degree), power(tidy(low), degree))
            area = log(app("div", high, low)) if degree == ZERO else divide(rise, degree)
            return app("mul", scale, app("add", substitute(varying, {i.name: low}), area))
        case App(op, args):
            return App(op, tuple(map(_integrated, args)))
    return term


def _ratio(summand: Term, i: Var) -> Term | None:
    """That of each term of a geometric sum to the one before."""
    with suppress(Stuck):
        match split(summand, i):
            case [Part(_, degree, rate, rest)] if degree == ZERO and rest == ONE:
                return None if mentions(step := divide(rate, i), i) else exp(step)
    return None


def round_numbers(least: float) -> list[Fraction]:
    """Ever more generous constants, from the first round one that is no less."""
    if least < 0.9:
        first = 1 / _round(1 / least * (1 + 1e-9), up=False) if least > 1e-30 else Fraction(1)
    else:
        first = _round(least * (1 - 1e-9), up=True)
    return [
        first,
        *(_round(float(first) * k, up=True) if first * k > 1 else first * k for k in (2, 8)),
    ]


def _round(value: float, up: bool) -> Fraction:
    scale = Fraction(10) ** math.floor(math.log10(value))
    steps = [step * scale for step in _MANTISSAS]
    return min(s for s in steps if s >= value) if up else max(s for s in steps if s <= value)

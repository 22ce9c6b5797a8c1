"""Find the last crossing numerically, without assuming that there is only one.

What is found here is a candidate. It is certified only once the kernel has confirmed the point
before it and a proof covers every point after it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from pacsym.algebra.relations import calls
from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.terms import (
    Term,
    app,
    number,
)
from pacsym.kernel.numeric import evaluate, numbers
from pacsym.solving.numeric.decimals import DIGITS, from_rank, rank, rounded
from pacsym.solving.numeric.probe import Probe
from pacsym.solving.problem import Problem

# Python prints integers of up to about 2^14000.
MOST_BITS = 13_000
_EXPONENTS = (*range(4, 41), *range(44, 65, 4), 80, 128, 256, 512, 1_024, 4_096, MOST_BITS)
_INTEGERS = (*range(1, 16), *(1 << k for k in _EXPONENTS))
_WIDE = 1 << 32
_NEIGHBOURS = 8
_MOST_RELAPSES = 6
# With floor or ceil in it, an inequality can fail again many steps after it first holds.
_STEPPED_NEIGHBOURS = 2_000


class NoAnswer(Exception):
    """There is no such number, or it is out of reach. The message says which."""


def least_candidate(problem: Problem, landmarks: Iterable[Term] = ()) -> int:
    """The integer after the last one at which the inequality was seen to fail.

    `landmarks` are closed terms near which it may change. Raises NoAnswer.
    """
    probe, x = Probe(problem), problem.x.name
    near = (_nearest_integer(term) for term in (*landmarks, *probe.edges()))
    grid = sorted({*_INTEGERS, *(n + k for n in near for k in (-1, 0, 1) if n + k > 0)})
    high, low, seen = None, 0, set()
    for point in reversed(grid):
        seen.add(finding := probe(point))
        if finding == "true":
            high = point
        elif high is not None and finding != "undecided":
            low = point
            break
        elif finding in ("false", "undefined"):
            verb = "fails" if finding == "false" else "has no value"
            raise NoAnswer(f"it still {verb} at the largest integer {x} that was tried")
    if high is None and "undecided" in seen:
        raise NoAnswer("it could not be evaluated: a sum may have too many terms")
    if high is None:
        raise NoAnswer(f"no positive integer {x} was found at which it holds and the givens do")
    stepped = calls(problem.inequality, "floor", "ceil")
    for _ in range(_MOST_RELAPSES):
        least = _bisect(lambda n: probe(n) == "true", *_narrow(probe, low, high))
        count = min(4 * least, _STEPPED_NEIGHBOURS) if stepped else _NEIGHBOURS
        later = {*range(least + 1, least + count), *(least + (least * k >> 3) for k in range(1, 9))}
        failures = [n for n in later if probe(n) in ("false", "undefined")]
        if not failures:
            return least
        low = max(failures)
        high = next((n for n in grid if n > low and probe(n) == "true"), 0)
        if not high:
            break
    raise NoAnswer(f"it keeps failing as {x} grows")


@dataclass(frozen=True)
class Crossing:
    """The unknown stands in `sign` to `value` just where the inequality was seen to hold."""

    sign: str
    value: Decimal


def real_crossing(problem: Problem, landmarks: Iterable[Term] = ()) -> Crossing:
    """The last positive crossing, rounded to the side where the inequality holds."""
    found = _last_crossing(problem, landmarks)
    # With floor or ceil in it, a coarse grid can miss failures that go on for ever.
    if calls(problem.inequality, "floor", "ceil"):
        probe, start, side = Probe(problem), Fraction(found.value), 1 if found.sign == ">=" else -1
        later = (start + side * Fraction(k, 2) for k in range(_STEPPED_NEIGHBOURS // 4))
        if any(probe(point) == "false" for point in later if point > 0):
            raise NoAnswer(f"it keeps failing as {problem.x.name} moves on")
    return found


def _last_crossing(problem: Problem, landmarks: Iterable[Term]) -> Crossing:
    probe, x = Probe(problem), problem.x.name
    scales = [Fraction(2) ** k for k in _EXPONENTS if k <= 4_096]
    points = {*scales, *(1 / s for s in scales), *(Fraction(k, 16) for k in range(1, 48))}
    points |= set(map(Fraction, range(3, 16)))
    ranks = {rank(Decimal(p.numerator) / p.denominator) for p in points}
    for term in (*landmarks, *probe.edges()):
        if (near := rounded(term, up=True)) and near > 0 and abs(near.adjusted()) < 1_000:
            ranks |= {rank(near) + side * 4**k for side in (-1, 1) for k in range(DIGITS + 3)}

    def holds(place: int) -> bool:
        return probe(Fraction(from_rank(place))) == "true"

    last: tuple[int, bool] | None = None
    for place in sorted(ranks, reverse=True):
        finding = probe(Fraction(from_rank(place)))
        if finding in ("outside", "undecided") or (finding == "undefined" and last is None):
            continue
        if last is None or last[1] == (finding == "true"):
            last = (place, finding == "true")
        elif last[1]:
            return Crossing(">=", from_rank(_bisect(holds, place, last[0])))
        else:
            return Crossing("<=", from_rank(_bisect(lambda n: not holds(n), place, last[0]) - 1))
    if last is None:
        raise NoAnswer(f"it could not be evaluated at any positive {x} that meets the givens")
    raise NoAnswer(f"it {'holds' if last[1] else 'fails'} at every positive {x} that was tried")


def _narrow(probe: Probe, low: int, high: int) -> tuple[int, int]:
    """Shrink a wide bracket by chords: each one that hits doubles the digits of the next."""
    gain = 2
    while high - low > _WIDE:
        guess = probe.chord(low, high) if high < 2 * low else None
        reach = max(1, (high - low) >> gain)
        points = [_middle(low, high)] if guess is None else [guess - reach, guess + reach]
        for point in points:
            if low < point < high:
                low, high = (low, point) if probe(point) == "true" else (point, high)
        if guess is not None and high - low <= 2 * reach:
            gain *= 2
        elif guess is not None:
            gain, middle = max(2, gain // 2), _middle(low, high)
            low, high = (low, middle) if probe(middle) == "true" else (middle, high)
    return low, high


def _middle(low: int, high: int) -> int:
    return math.isqrt(low * high) if 0 < 4 * low < high else (low + high) // 2


def _bisect(is_past: Callable[[int], bool], before: int, past: int) -> int:
    """An integer that is past, right after one that is not."""
    while past - before > 1:
        middle = _middle(before, past)
        before, past = (before, middle) if is_past(middle) else (middle, past)
    return past


def _nearest_integer(term: Term) -> int:
    try:
        near = evaluate.refine(
            lambda: numbers.integer(
                evaluate.value(app("floor", app("add", term, number(Fraction(1, 3)))))
            )
        )
    except (evaluate.Undefined, Undecided):
        return 0
    return near if near < _INTEGERS[-1] else 0

"""Stand-ins on the tape for infinite domains: probes, a series' first terms, a quadrature rule."""

from __future__ import annotations

import math
import random
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from pacsym.kernel.language.sorts import is_infinite
from pacsym.kernel.language.terms import INFINITY, App, Bind, Num, Term, subterms, variables
from pacsym.search.models.floats import TERMS
from pacsym.search.models.tape import Node, Tape, Unfit

Body = Callable[..., Any]
Ends = tuple[Node | None, Node | None]

_SHARES = (0, 1, Fraction(1, 2), Fraction(1, 37), Fraction(36, 37), Fraction(2, 7), Fraction(5, 7))
_GAUSS = ((0.3399810435848563, 0.6521451548625461), (0.8611363115940526, 0.3478548451374538))
_PANELS = 8
_STEP = 0.45


def probes(
    tape: Tape, ends: Ends, landmarks: list[Node], few: bool, rng: random.Random
) -> list[tuple[Node, Node]]:
    """Points of a real domain at which to try a condition, and whether each is in it."""
    low, high = ends
    count, do = 5 if few else None, tape.apply
    if low is not None and high is not None:
        width = do("sub", high, low)
        points = [do("add", low, do("mul", tape.number(share), width)) for share in _SHARES[:count]]
    else:
        start = next((end for end in ends if end is not None), tape.zero)
        far = rng.choice((41, 67) if few else (11, 41))
        sizes = (
            [1, far * 1000] if few else [1, far, Fraction(1, 53), Fraction(rng.randint(1, 6), 7), 3]
        )
        signs = [1] * (high is None) + [-1] * (low is None)
        points = [do("add", start, tape.number(sign * x)) for x in (0, *sizes) for sign in signs]
    return [(x, inside(tape, x, ends)) for x in dict.fromkeys(points + landmarks)]


def inside(tape: Tape, x: Node, ends: Ends) -> Node:
    needs = [
        tape.apply(sign, x, end)
        for sign, end in zip((">=", "<="), ends, strict=True)
        if end is not None
    ]
    return tape.fold("and", needs, tape.true)


def series(tape: Tape, body: Body, first: int, direction: int) -> list[Any]:
    """Terms that add up to about the series from `first` on, upwards or downwards."""
    if direction * first >= TERMS:
        raise Unfit
    terms = [body(tape.number(direction * k)) for k in range(direction * first, TERMS)]
    far = [body(tape.number(direction * k)) or tape.zero for k in (TERMS, TERMS + 1, 2 * TERMS)]
    if any(isinstance(term, tuple) for term in far) or not any(far):
        return terms
    return [*terms, tape.apply("rest", tape.apply("pair", far[0], far[1]), far[2])]


def quadrature(tape: Tape, body: Body, bind: Bind, ends: Ends) -> Node:
    do, weigh = tape.apply, tape.approximate
    low, high = ends
    if low is None or high is None:
        middle = next((end for end in ends if end is not None), tape.zero)
        halves = []
        for end, limit, sign in zip(ends, bind.term.args[2:], (-1, 1), strict=True):
            if end is None:
                direction = 1 if limit == INFINITY else -1
                sizes = [math.exp(_STEP * k) for k in range(-20, 15)]
                points = [(do("add", middle, weigh(direction * x)), _STEP * x) for x in sizes]
                halves.append(
                    do("mul", tape.number(sign * direction), _trapezoid(tape, body, points))
                )
        return tape.fold("add", halves)
    width = do("sub", high, low)

    def at(share: float) -> Node:
        return do("add", low, do("mul", weigh(share), width))

    if _may_be_singular(bind.body, bind.variable):
        shares = [1 / (1 + math.exp(-_STEP * k)) for k in range(-20, 21)]
        mean = _trapezoid(tape, body, [(at(x), _STEP * x * (1 - x)) for x in shares])
    else:
        rule = [
            ((k + 0.5 + side * x / 2) / _PANELS, w / 2 / _PANELS)
            for k in range(_PANELS)
            for x, w in _GAUSS
            for side in (-1, 1)
        ]
        mean = tape.fold("add", [do("mul", weigh(w), body(at(x))) for x, w in rule])
    return do("if", do("!=", low, high), do("mul", width, mean))


def _trapezoid(tape: Tape, body: Body, points: list[tuple[Node, float]]) -> Node:
    """In a variable in which powers at the two ends fall off geometrically."""
    terms = [tape.apply("mul", tape.approximate(weight), body(x)) for x, weight in points]
    beyond = [tape.apply("beyond", terms[i], terms[j]) for i, j in ((0, 1), (-1, -2))]
    return tape.fold("add", terms + beyond)


def _may_be_singular(integrand: Term, variable: str) -> bool:
    for part in subterms(integrand):
        match part:
            case App("pow", (_, Num(exponent))) if exponent.denominator == 1:
                continue
            case App("div", (_, x)) | App("log" | "log2" | "sqrt" | "pow" | "tan", (x, *_)):
                if variable in variables(x):
                    return True
    return False


def limits(bind: Bind, value: Callable[[Term], Node]) -> Ends:
    ends = (
        bind.domain.args if isinstance(bind.domain, App) and bind.domain.args else (INFINITY,) * 2
    )
    low, high = (None if is_infinite(end) else value(end) for end in ends)
    return low, high

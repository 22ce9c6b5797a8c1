"""A curve along which no constant serves, and the proofs that the kernel asks for."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from flint import arb

from pacsym.algebra.arithmetic import (
    HALF,
    ONE,
    TWO,
    ZERO,
    add,
    divide,
    multiply,
    power,
    rational,
    subtract,
    tidy,
)
from pacsym.algebra.parts import Stuck
from pacsym.kernel.language.terms import Relation, Term, Var, app, number, substitute, variables
from pacsym.kernel.proof.order import FACTOR, POSITION, Order
from pacsym.search.order.limits import Limits, Tail, latest
from pacsym.search.ranges import Range
from pacsym.search.setting import Proof, Setting
from pacsym.search.survey import allows, compiled, sign_of

Curve = dict[str, Term]
_SPEEDS = (POSITION, power(POSITION, TWO), power(TWO, POSITION), power(POSITION, number(4)))
_PLACES = (2**5, 2**7, 2**12, 2**60)
_MOST_CURVES = 6_000
_MOST_PROVED = 6


def refute(order: Order, setting: Setting) -> tuple[int, Curve, list[Term], list[Proof]] | None:
    """The pair that fails, the curve, the starts, and the proofs of `order.broken`."""
    steep = (
        (place, curve)
        for curve in _curves(order, setting)
        for place, pair in enumerate(order.pairs)
        if _seems_unbounded(pair, curve, setting)
    )
    for place, curve in islice(steep, _MOST_PROVED):
        with suppress(Stuck):
            if found := _proved(order, place, curve):
                return place, curve, *found
    return None


def _proved(order: Order, place: int, curve: Curve) -> tuple[list[Term], list[Proof]] | None:
    on_curve = Setting((), (POSITION.name,)).adding(Relation(FACTOR, ">", ZERO))
    limits = Limits(POSITION, on_curve)
    tails: list[list[Tail]] = []
    for statement in order.broken(place, curve, [])[:-1]:
        found = [limits.eventually(relation) for relation in statement.claim.relations]
        tails.append([tail for tail in found if tail])
        if len(tails[-1]) < len(found):
            return None
    starts = list(latest(start for group in tails for tail in group for start in tail.starts))
    proofs = []
    for statement, group in zip(order.broken(place, curve, starts), [*tails, []], strict=True):
        own = Setting(statement.given, statement.integers)
        if (proof := own.prove(statement.claim, [tail.proof for tail in group])) is None:
            return None
        proofs.append(proof)
    return starts, proofs


def _seems_unbounded(pair: tuple[Term, Term], curve: Curve, setting: Setting) -> bool:
    logs = []
    for place in _PLACES:
        point = {name: compiled(term)({POSITION.name: arb(place)}) for name, term in curve.items()}
        small, large = (compiled(term)(point) for term in pair)
        if small > 0 and (large > 0 or large.is_zero() or large < 0):
            sides = (
                sign_of(compiled(app("sub", r.left, r.right))(point)) for r in setting.relations
            )
            if all(allows(r.sign, side) for r, side in zip(setting.relations, sides, strict=True)):
                logs.append(float((small / large).log()) if large > 0 else math.inf)
    return len(logs) > 1 and (logs[-1] == math.inf or logs[-1] > logs[-2] + 0.12)


def _curves(order: Order, setting: Setting) -> Iterator[Curve]:
    """The plainest first. Each variable moves within the range that those before it leave."""
    moving = sorted(order.names - order.fixed, key=lambda name: len(setting.about(Var(name))))
    for names in dict.fromkeys([tuple(moving[::-1]), tuple(moving)]):
        options: list[list[tuple[int, Term]]] = []
        rest = setting
        whole = (*sorted(order.fixed), *names)
        for place in reversed(range(len(whole))):
            span = Range(Var(whole[place]), rest)
            found = list(dict.fromkeys(_paths(span, order, whole[:place])))
            options.insert(0, list(enumerate(found)))
            rest = span.outer
        picks = sorted(
            islice(product(*_trimmed(options)), _MOST_CURVES),
            key=lambda pick: sum(rank for rank, _ in pick),
        )
        for pick in picks:
            curve: Curve = {}
            for name, (_, path) in zip(whole, pick, strict=True):
                moved = substitute(path, {**{f"{n}'": term for n, term in curve.items()}})
                curve[name] = tidy(moved)
            if not set(variables(*curve.values())) - {POSITION.name}:
                yield dict(sorted(curve.items()))


def _trimmed(options: list[list[tuple[int, Term]]]) -> list[list[tuple[int, Term]]]:
    while math.prod(map(len, options)) > _MOST_CURVES:
        max(options, key=len).pop()
    return options


def _paths(span: Range, order: Order, earlier: tuple[str, ...]) -> Iterator[Term]:
    """Earlier variables are primed, so that one called s is not taken for the position."""
    primed = {name: Var(f"{name}'") for name in span.setting.names}
    low, high = (end and substitute(end, primed) for end in (span.low, span.high))
    is_closed = [
        bool(ends) and not any(end.is_open for end in ends) for ends in (span.lows, span.highs)
    ]

    def whole(term: Term) -> Term:
        value = rational(term)
        is_whole = isinstance(term, Var) or (value is not None and value.denominator == 1)
        return app("ceil", term) if span.is_integer and not is_whole else term

    if span.x == order.tending:
        yield POSITION
        return
    if low is not None and high is not None:
        inside = [
            multiply(HALF, add(low, high)),
            divide(add(multiply(number(3), low), high), number(4)),
        ]
    elif (end := high if low is None else low) is not None:
        inside = [add(end, number(k if high is None else -k)) for k in (1, 2)]
    else:
        inside = [ONE, ZERO, number(-1)]
    still = [
        *(end for end, closed in zip((low, high), is_closed, strict=True) if closed and end),
        *inside,
    ]
    yield whole(still[0])
    if span.x.name in order.fixed:
        yield from map(whole, still[1:])
        yield from (
            whole(add(low, k)) for k in (HALF, number(5)) if low is not None and high is None
        )
        return
    for turn, speed in enumerate(_SPEEDS):
        width = subtract(high, low) if low is not None and high is not None else ONE
        for end, far, side in ((high, low, 1), (low, high, -1)):
            if end is None:
                is_scaled = (
                    side > 0
                    and span.low is not None
                    and span.survey.signs(span.low) == {1}
                    and variables(span.low)
                )
                start = far if far is not None and variables(far) else ZERO
                yield (
                    multiply(whole(far), speed)
                    if is_scaled and far
                    else add(whole(start), multiply(number(side), speed))
                )
            elif not span.is_integer:
                yield subtract(end, divide(multiply(number(side), width), speed))
        if turn == 0:
            yield from map(whole, still[1:2])
            for name in earlier:
                yield multiply(TWO, primed[name])
                yield multiply(primed[name], add(ONE, divide(ONE, POSITION)))
                yield primed[name]

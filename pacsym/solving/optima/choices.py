"""Terms to try for the variable: where the optimum may be, and tidy ones that may be near it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import combinations

from flint import arb

from pacsym.algebra.arithmetic import (
    HALF,
    ONE,
    TWO,
    ZERO,
    add,
    expand,
    log,
    multiply,
    power,
    replaced,
    subtract,
    summands,
    tidy,
)
from pacsym.algebra.calculus import derivative, unfold
from pacsym.algebra.equations import branches, kinks, roots
from pacsym.algebra.letters import fresh
from pacsym.algebra.oracle import Renamed
from pacsym.algebra.parts import Stuck, mentions
from pacsym.algebra.simplify import length, simplify, spread
from pacsym.kernel.language.parser import parse_term
from pacsym.kernel.language.terms import App, Relation, Term, Var, app, number, substitute, subterms
from pacsym.search.ranges import Range
from pacsym.solving.numeric.decimals import as_term
from pacsym.solving.optima.landscape import Landscape

# A longer choice has to be this much better, in the logarithm of its loss, for each unit of length.
_PER_LENGTH = 0.002
_NEAR_ZERO = {"exp": "1 + u + u^2/2", "log": "u - 1"}
_MOST_TERMS = 6
_LONGEST = 90


def critical_points(term: Term, span: Range) -> list[Term]:
    """Where the slope vanishes, where the term has a kink, and the closed ends."""
    x, survey = span.x, span.survey
    term = tidy(unfold(term))
    found = [root for kink in kinks(term, x) for root in roots(kink, x, survey)]
    for piece in branches(term, x)[:16]:
        with suppress(Stuck):
            found += roots(derivative(piece, x), x, survey)
    real = [root for root in dict.fromkeys(found) if survey.signs(root) != {None}]
    ends = [end.term for end in (*span.lows, *span.highs) if not end.is_open]
    return list(dict.fromkeys([*ends, *(simplify(root, survey) for root in real)]))


def exact_choices(landscape: Landscape, points: list[Term]) -> Iterator[Term]:
    """Those that no point of any sample beats: alone, or the larger or smaller of several."""
    wins = {point: landscape.wins(point) for point in points}
    useful = [point for point in points if any(wins[point])]
    pairs = [app(op, *pair) for pair in combinations(useful, 2) for op in ("min", "max")]
    triples = (app(op, point, pair) for pair in pairs for point in useful for op in ("min", "max"))
    for group in (useful, pairs, (t for t in triples if len(useful) <= 5)):
        if found := [choice for choice in group if all(landscape.wins(choice))]:
            yield from sorted(found, key=length)[:2]
            return


def near_choices(landscape: Landscape, points: list[Term]) -> list[Term]:
    """The most promising first, by the worst factor that each loses and by its length."""
    span, survey = landscape.span, landscape.span.survey
    if len(span.setting.names) == 1:
        return [_number(bottom.place, span.is_integer) for bottom in landscape.bottoms]
    scores: dict[Term, float] = {}

    def rank(choices: Iterable[Term]) -> list[Term]:
        for choice in choices:
            if choice not in scores:
                losses = [min(loss, 60) for loss in landscape.losses(_rounded(choice, span))]
                penalty = 100 * (max(losses) == 60) + _PER_LENGTH * length(choice)
                scores[choice] = (max(losses) + sum(losses) / len(losses)) / 2 + penalty
        return sorted(scores, key=scores.__getitem__)

    guesses = dict.fromkeys([*points, *_balances(landscape.term, span)])
    plain = [
        spread(g, survey) for g in guesses if survey.signs(g) != {None} and length(g) < _LONGEST
    ]
    plain = [g for g in dict.fromkeys(plain) if "lambertw" not in _functions(g)]
    plain += [
        app("log", add(ONE, g))
        for g in plain
        if "exp" in _functions(landscape.term) and survey.sign(g) == 1
    ]
    rank([*plain, *(c for g in plain for c in _clipped(g, span))])
    # For an integer, a factor would only trade the large cases for the rounding of the small.
    scales = () if span.is_integer else (HALF, TWO)
    for _ in range(2):
        best = rank(())[:6]
        joined = [
            app(op, a, b) for a in best for b in plain[:14] for op in ("min", "max") if a != b
        ]
        rank([*joined, *(multiply(scale, a) for a in best for scale in scales)])
    allowed = [choice for choice in rank(())[:5] if scores[choice] < 100]
    return list(dict.fromkeys(_rounded(simplify(choice, survey), span) for choice in allowed))


def _number(value: arb, is_integer: bool) -> Term:
    digits = value.mid().floor().unique_fmpz() if is_integer else value.mid().str(6, radius=False)
    return as_term(Decimal(str(digits)))


def _functions(term: Term) -> set[str]:
    return {part.op for part in subterms(term) if isinstance(part, App)}


def _rounded(choice: Term, span: Range) -> Term:
    """A whole number near the choice, rounded away from the end that it might pass."""
    if not span.is_integer or all(value.is_integer() for value in span.survey.values(choice)):
        return choice
    if isinstance(choice, App) and choice.op in ("min", "max"):
        return App(choice.op, tuple(_rounded(arg, span) for arg in choice.args))
    is_high = span.high is not None and not span.survey.holds(
        Relation(app("ceil", choice), "<=", span.high)
    )
    return app("floor" if is_high and choice == span.high else "ceil", choice)


def _clipped(choice: Term, span: Range) -> Iterator[Term]:
    low, high = span.low, span.high
    middle = multiply(HALF, add(low, high)) if low is not None and high is not None else None
    if high is not None and any(end.is_open for end in span.highs):
        high = middle or subtract(high, ONE)
    if low is not None and any(end.is_open for end in span.lows):
        low = None if low == ZERO else middle or add(low, ONE)
    capped = [choice, *([app("min", choice, high)] if high else [])]
    yield from capped
    yield from (app("max", each, low) for each in capped if low)


def _balances(term: Term, span: Range) -> Iterator[Term]:
    """Where two terms of the slope cancel, or two of the term are equal, logarithms apart."""
    x = span.x
    whole = tidy(unfold(term))
    for rough in dict.fromkeys([whole, *_near_zero(whole, x)]):
        for piece in branches(rough, x)[:4]:
            with suppress(Stuck):
                slope = derivative(piece, x)
                yield from _loose_roots(slope, span)
                for a, b in combinations(summands(expand(slope))[:_MOST_TERMS], 2):
                    if span.survey.sign(multiply(a, b)) != 1:
                        yield from _loose_roots(add(a, b), span)
            for a, b in combinations(summands(piece)[:_MOST_TERMS], 2):
                yield from _loose_roots(subtract(a, b), span)
    yield ONE


def _near_zero(term: Term, x: Var) -> Iterator[Term]:
    """The term with its exponentials, and its logarithms of sums, as they are near 0."""
    for patterns in (_NEAR_ZERO, {"exp": "1 + u"}, {"exp": "1/(1 - u)"}):
        rough = term
        for part in dict.fromkeys(subterms(term)):
            if not (isinstance(part, App) and part.op in patterns and mentions(part, x)):
                continue
            if part.op == "exp" or ONE in summands(part.args[0]):
                near = substitute(parse_term(patterns[part.op]), {"u": part.args[0]})
                rough = replaced(rough, part, near)
        yield tidy(rough)


def _loose_roots(term: Term, span: Range) -> Iterator[Term]:
    """The roots; and those with each logarithm held at 1, and then at its value there."""
    x, survey = span.x, span.survey
    for root in roots(term, x, survey):
        yield root
        yield from _without_lambert(root)
    yield from _from_exponents(term, span)
    logs = [
        p
        for p in dict.fromkeys(subterms(term))
        if isinstance(p, App) and p.op == "log" and mentions(p, x)
    ]

    def held_at(values: Iterable[Term]) -> list[Term]:
        frozen = term
        for part, value in zip(logs, values, strict=True):
            frozen = replaced(frozen, part, value)
        return roots(frozen, x, survey)

    signs = [number(survey.sign(part) or 1) for part in logs]
    for first in held_at(signs) if logs else ():
        yield first
        there = [substitute(part, {x.name: first}) for part in logs]
        is_large = all(
            survey.is_defined(t) and survey.signs(t) == survey.signs(s)
            for t, s in zip(there, signs, strict=True)
        )
        if not is_large:
            there = [
                app("log", add(app("e"), substitute(part.args[0], {x.name: first})))
                for part in logs
            ]
        yield from held_at(there)


def _from_exponents(term: Term, span: Range) -> Iterator[Term]:
    """Beside an exponential, a power is slow: it is held where the exponent is 1 in size."""
    x, survey = span.x, span.survey
    calls = (p for p in subterms(term) if isinstance(p, App) and p.op == "exp" and mentions(p, x))
    for call in list(dict.fromkeys(calls))[:2]:
        letter, [exponent] = fresh("y", term), call.args
        side = number(survey.sign(exponent) or 1)
        for scale in roots(subtract(exponent, side), x, survey)[:1]:
            held = substitute(replaced(term, call, letter), {x.name: scale})
            for level in roots(held, letter, Renamed(survey, letter.name, call))[:1]:
                size = log(add(ONE, spread(power(level, side), survey)))
                yield from roots(subtract(exponent, multiply(side, size)), x, survey)


def _without_lambert(term: Term) -> Iterator[Term]:
    """W(z) is about log(1 + z), and on the lower branch about log(-z)."""
    for part in subterms(term):
        if isinstance(part, App) and part.op == "lambertw":
            z, branch = part.args
            rough = app("log", add(ONE, z) if branch == ZERO else app("neg", z))
            yield tidy(replaced(term, part, rough))

"""Steps that lose nothing: undo the operations around the unknown, collect, and take logs."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from pacsym.algebra.arithmetic import (
    HALF,
    ONE,
    TWO,
    ZERO,
    add,
    divide,
    exp,
    factors,
    is_sum,
    log,
    looks_negative,
    multiply,
    negate,
    open_log,
    power,
    rational,
    subtract,
    summands,
    tidy,
)
from pacsym.algebra.calculus import inverted
from pacsym.algebra.parts import Part, apart, join, mentions, split
from pacsym.algebra.polish import polish
from pacsym.algebra.relations import MIRRORED, excess, is_lower_bound, is_strict, mirror, positive
from pacsym.kernel.language.functions import NAMED
from pacsym.kernel.language.parser import parse_term
from pacsym.kernel.language.terms import App, Relation, Term, Var, app, number
from pacsym.search.arguments import Lemma
from pacsym.solving.steps import Rewrite
from pacsym.solving.symbolic.signs import Signs
from pacsym.syntax.plain import to_plain

_MOST_STEPS = 40


def is_isolated(relation: Relation, x: Var) -> bool:
    return relation.left == x and not mentions(relation.right, x)


def isolate(relation: Relation, signs: Signs) -> list[Rewrite]:
    """Go as far towards `x sign threshold` as these steps can."""
    x = signs.x
    steps: list[Rewrite] = []
    if not mentions(relation.left, x):
        relation = mirror(relation)
    seen = {relation}
    while not is_isolated(relation, x) and len(steps) < _MOST_STEPS:
        relation = Relation(tidy(relation.left), relation.sign, tidy(relation.right))
        step = _undo(relation, signs) or _regroup(relation, signs)
        if step is None or step.relation in seen:
            break
        steps.append(step)
        seen.add(relation := step.relation)
    return steps


def gap(relation: Relation, x: Var) -> list[Part]:
    """The parts of the large side minus the small side."""
    return split(excess(relation), x)


def above(relation: Relation) -> str:
    """The sign that says of `gap(relation)` and 0 what the relation says."""
    return ">" if is_strict(relation) else ">="


def _undo(relation: Relation, signs: Signs) -> Rewrite | None:
    """Undo the outermost operation of the left side, if the unknown is in one place there."""
    x, side, other = signs.x, relation.left, relation.right
    if mentions(other, x):
        return None
    if is_sum(side):
        constant = add(*(part for part in summands(side) if not mentions(part, x)))
        if constant == ZERO:
            return None
        moved = Relation(subtract(side, constant), relation.sign, polish(subtract(other, constant)))
        return Rewrite(moved, f"move the terms without `{x.name}` across")
    scale, others = apart(side, x)
    if len(varying := factors(others)[1]) != 1:
        return None
    [(base, exponent)] = varying.items()
    if scale != ONE:
        sign = relation.sign if signs.decide(scale) > 0 else MIRRORED[relation.sign]
        divided = Relation(power(base, exponent), sign, polish(divide(other, scale)))
        return Rewrite(divided, f"divide by `{to_plain(scale)}`", (signs.condition(scale),))
    if exponent == ONE:
        return _undo_function(relation, signs)
    if not mentions(base, x):
        return _undo_exponential(base, exponent, relation, signs)
    if mentions(exponent, x) or root_may_not_exist(relation, signs):
        return None
    return _undo_power(base, exponent, relation, signs)


def root_may_not_exist(relation: Relation, signs: Signs) -> bool:
    """`y^2 >= c`, where c may be negative: then it always holds, and nothing is missing."""
    if not may_ask_nothing(relation, signs):
        return False
    [exponent] = factors(relation.left)[1].values()
    return (inverse := rational(divide(ONE, exponent))) is None or inverse.denominator != 1


def may_ask_nothing(relation: Relation, signs: Signs) -> bool:
    """Whether a power has to exceed a term of unknown sign."""
    coefficient, found = factors(relation.left)
    if coefficient != 1 or len(found) != 1 or mentions(relation.right, signs.x):
        return False
    [exponent] = found.values()
    if exponent == ONE or mentions(exponent, signs.x) or not is_lower_bound(relation):
        return False
    return signs.of(exponent) == 1 and signs.is_open(relation.right)


def take_root(relation: Relation, signs: Signs) -> Rewrite:
    """For `root_may_not_exist`: that the root exists becomes a proviso."""
    [(base, exponent)] = factors(relation.left)[1].items()
    return _undo_power(base, exponent, relation, signs.supposing(relation.right))


def _undo_exponential(base: Term, exponent: Term, relation: Relation, signs: Signs) -> Rewrite:
    conditions = (signs.require(relation.right), signs.require(base))
    logged = Relation(
        multiply(exponent, log(base)), relation.sign, polish(open_log(relation.right))
    )
    lemma = Lemma.of(f"exp(u) {relation.sign} c", "c > 0", f"u {relation.sign} log(c)")
    return Rewrite(logged, "take logs", conditions, lemma=lemma.at(u=logged.left, c=relation.right))


def _undo_power(base: Term, exponent: Term, relation: Relation, signs: Signs) -> Rewrite:
    increasing = signs.decide(exponent) > 0
    whole = rational(exponent)
    inverse = divide(ONE, exponent)
    conditions = (
        signs.require(base, strict=not increasing),
        signs.require(relation.right, strict=not increasing),
        signs.condition(exponent),
    )
    sign = relation.sign if increasing else MIRRORED[relation.sign]
    names = {Fraction(-1): "take reciprocals", Fraction(2): "take square roots"}
    reason = "square" if exponent == HALF else names.get(whole or Fraction(0))
    lemma = _power_lemma(sign, base, exponent, relation.right) if increasing else None
    return Rewrite(
        Relation(base, sign, polish(power(relation.right, inverse))),
        reason or f"raise to the power `{to_plain(inverse)}`",
        conditions,
        lemma=lemma,
    )


def _power_lemma(sign: str, base: Term, exponent: Term, other: Term) -> Lemma:
    ranges = "u >= 0", "c >= 0"
    if exponent not in (HALF, TWO):
        lemma = Lemma.of(f"u^p {sign} c", *ranges, "p > 0", f"u {sign} c^(1/p)")
        return lemma.at(u=base, c=other, p=exponent)
    raised, root = ("sqrt(u)", "c^2") if exponent == HALF else ("u^2", "sqrt(c)")
    return Lemma.of(f"{raised} {sign} c", *ranges, f"u {sign} {root}").at(u=base, c=other)


def _undo_function(relation: Relation, signs: Signs) -> Rewrite | None:
    side, sign, other = relation.left, relation.sign, relation.right
    match side:
        case App(op, (inner,)) if (level := inverted(op, other)) is not None:
            if op in ("log", "log2"):
                return Rewrite(Relation(inner, sign, level), "exponentiate", (positive(inner),))
            ends = [tidy(parse_term(end)) for end in NAMED[op].limits or ()]
            room = [subtract(other, ends[0]), subtract(ends[1], other)] if ends else []
            conditions = tuple(map(signs.require, room))
            return Rewrite(Relation(inner, sign, level), f"invert {op}", conditions)
        case App("floor" | "ceil" as op, (inner,)):
            # The least integer on the upper side of the relation, and the one before it.
            first = (
                _whole("ceil", other) if sign in (">=", "<") else add(_whole("floor", other), ONE)
            )
            edge = first if op == "floor" else subtract(first, ONE)
            rising, falling = (">=", "<") if op == "floor" else (">", "<=")
            unrounded = Relation(inner, rising if is_lower_bound(relation) else falling, edge)
            return Rewrite(unrounded, f"{op} is an integer")
    return None


def _whole(op: str, term: Term) -> Term:
    if (value := rational(term)) is None:
        return app(op, term)
    return number(math.ceil(value) if op == "ceil" else math.floor(value))


def _regroup(relation: Relation, signs: Signs) -> Rewrite | None:
    parts = gap(relation, signs.x)
    moves: tuple[Callable[[list[Part], str, Signs], Rewrite | None], ...] = (
        _collect,
        _take_logs,
        _clear_denominator,
        _balance,
    )
    for move in moves:
        if (step := move(parts, above(relation), signs)) and step.relation != relation:
            return replace(step, conditions=(*step.conditions, *_domain(parts, signs.x)))
    return None


def _domain(parts: list[Part], x: Var) -> tuple[Relation, ...]:
    pieces = [*parts, *(piece for part in parts for piece in split(part.rate, x))]
    is_linear = all(part.degree in (ZERO, ONE) and part.rest == ONE for part in pieces)
    return () if is_linear else (positive(x),)


def _collect(parts: list[Part], sign: str, signs: Signs) -> Rewrite | None:
    varying = [part for part in parts if not part.is_constant]
    if len(varying) != 1 or len(factors(varying[0].shape.term(signs.x))[1]) != 1:
        return None
    [part] = varying
    constant = add(*(other.coefficient for other in parts if other.is_constant))
    if looks_negative(part.coefficient):
        collected = Relation(part.negated().term(signs.x), MIRRORED[sign], polish(constant))
    else:
        collected = Relation(part.term(signs.x), sign, polish(negate(constant)))
    return Rewrite(collected, f"collect the terms in `{signs.x.name}`")


def _take_logs(parts: list[Part], sign: str, signs: Signs) -> Rewrite | None:
    x, rates = signs.x, list(dict.fromkeys(part.rate for part in parts))
    if len(rates) == 1 and rates[0] != ZERO:
        divided = arrange([replace(part, rate=ZERO) for part in parts], sign, x)
        return Rewrite(divided, f"divide by `{to_plain(exp(rates[0]))}`")
    if len(rates) != 2:
        return None
    groups = [[part for part in parts if part.rate == rate] for rate in rates]
    if all(looks_negative(part.coefficient) for part in groups[0]) or not any(
        looks_negative(part.coefficient) for part in groups[1]
    ):
        groups.reverse()
    sides = groups[0], [part.negated() for part in groups[1]]
    amounts = [join((replace(part, rate=ZERO) for part in side), x) for side in sides]
    conditions = tuple(map(signs.require, amounts))
    large, small = (add(log(a), side[0].rate) for a, side in zip(amounts, sides, strict=True))
    return Rewrite(arrange(split(subtract(large, small), x), sign, x), "take logs", conditions)


def _clear_denominator(parts: list[Part], sign: str, signs: Signs) -> Rewrite | None:
    # Beside a root of the unknown, this would only make a cubic.
    if any((rational(part.degree) or Fraction(0)).denominator != 1 for part in parts):
        return None
    for part in parts:
        for base, exponent in factors(part.rest)[1].items():
            if (rational(exponent) or 0) < 0:
                # Parts that all look negative need a negative denominator, such as log(eps).
                hopeless = all(looks_negative(p.coefficient) for p in parts)
                size = negate(base) if (signs.of(base) or (-1 if hopeless else 1)) < 0 else base
                denominator = power(size, negate(exponent))
                cleared = add(*(multiply(p.term(signs.x), denominator) for p in parts))
                return Rewrite(
                    arrange(split(cleared, signs.x), sign, signs.x),
                    f"multiply by `{to_plain(denominator)}`",
                    (signs.require(size),),
                )
    return None


def _balance(parts: list[Part], sign: str, signs: Signs) -> Rewrite | None:
    """Two parts: bring the powers of x together, and remove a root or a power of the rest."""
    x = signs.x
    if len(parts) != 2 or any(part.rate != ZERO for part in parts):
        return None
    first, second = sorted(parts, key=lambda p: (p.rest == ONE, looks_negative(p.coefficient)))
    found = factors(first.rest)[1]
    if second.rest != ONE or len(found) > 1 or ONE in found.values():
        return None
    if not found and signs.of(subtract(first.degree, second.degree)) == -1:
        first, second = second, first
    if signs.decide(first.coefficient) < 0:
        sign = MIRRORED[sign]
    ratio = negate(divide(second.coefficient, first.coefficient))
    shift, condition = subtract(second.degree, first.degree), signs.condition(first.coefficient)
    if not found:
        divisor = multiply(first.coefficient, power(x, second.degree))
        divided = Relation(power(x, negate(shift)), sign, polish(ratio))
        return Rewrite(divided, f"divide by `{to_plain(divisor)}`", (condition,))
    [(base, exponent)] = found.items()
    other = multiply(ratio, power(x, shift))
    step = _undo_power(base, exponent, Relation(first.rest, sign, other), signs)
    return replace(step, conditions=(condition, *step.conditions))


def arrange(parts: list[Part], sign: str, x: Var) -> Relation:
    """`sum of parts sign 0`, with each part on the side where it has no minus sign."""
    left, right = [], []
    for part in parts:
        term = replace(part, coefficient=polish(part.coefficient)).term(x)
        if looks_negative(term) or (part.is_constant and len(parts) > 1):
            right.append(polish(negate(term)) if part.is_constant else negate(term))
        else:
            left.append(term)
    relation = Relation(add(*left), sign, add(*right))
    return relation if mentions(relation.left, x) else mirror(relation)

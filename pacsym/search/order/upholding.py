"""A constant that serves for an order claim, and the proofs that the kernel asks for."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations, islice, zip_longest

from pacsym.algebra.arithmetic import ONE, ZERO, add, divide, multiply, power, tidy
from pacsym.algebra.parts import Stuck
from pacsym.algebra.relations import excess
from pacsym.algebra.simplify import length, simplify
from pacsym.kernel.language.terms import (
    App,
    Relation,
    Term,
    Var,
    app,
    number,
    substitute,
    subterms,
    variables,
)
from pacsym.kernel.proof.order import Order
from pacsym.search.order.factors import directly, through
from pacsym.search.order.limits import Limits
from pacsym.search.order.rates import simpler_and_simpler
from pacsym.search.order.sizes import greatest_ratio
from pacsym.search.ranges import Range
from pacsym.search.setting import Proof, Setting

_MOST_SCALES = 4
_LATE = number(16)


@dataclass(frozen=True)
class Bound:
    """Lemmas from which `small <= constant*large` is evident, once past the starts."""

    constant: Term
    lemmas: list[Proof]
    starts: tuple[Term, ...] = ()


def uphold(order: Order, setting: Setting) -> tuple[Term, list[Term], list[Proof]] | None:
    """The constant, the starts, and a proof of each statement of `order.upheld`."""
    bounds = []
    for small, large in order.pairs:
        bound = order.tending and _in_the_limit(small, large, order.tending, setting)
        if not (bound := bound or _uniformly(small, large, order, setting)):
            return None
        bounds.append(bound)
    constants = [bound.constant for bound in bounds]
    largest = (
        c for c in constants if all(setting.survey.holds(Relation(c, ">=", d)) for d in constants)
    )
    constant = (
        add(*constants) if variables(*constants) and len(set(constants)) > 1 else next(largest)
    )
    starts = list(dict.fromkeys(start for bound in bounds for start in bound.starts))
    proofs = []
    for statement, bound in zip_longest(order.upheld(constant, starts), [None, None, *bounds]):
        own = Setting(statement.given, statement.integers)
        if (proof := own.prove(statement.claim, bound.lemmas if bound else (), effort=1)) is None:
            return None
        proofs.append(proof)
    return constant, starts, proofs


def _without_abs(term: Term, setting: Setting) -> tuple[Term, list[Proof]]:
    if isinstance(term, App) and term.op == "abs" and (side := setting.survey.sign(term.args[0])):
        plain = term.args[0] if side > 0 else app("neg", term.args[0])
        if proof := setting.prove(Relation(plain, ">=", ZERO)):
            return plain, [proof]
    return term, []


def _uniformly(small: Term, large: Term, order: Order, setting: Setting) -> Bound | None:
    starts = (_LATE,) if order.tending else ()
    setting = setting.adding(*(Relation(order.tending or ZERO, ">=", start) for start in starts))
    (small, first), (large, second) = (_without_abs(term, setting) for term in (small, large))
    for scale in _scales(small, large, order.fixed, setting):
        scaled = large if scale == ONE else app("mul", scale, large)
        found = directly(small, scaled, setting)
        if found is None and all(setting.survey.sign(term) == 1 for term in (small, scaled)):
            down, up = (simpler_and_simpler(term, setting) for term in (small, scaled))
            found = through(list(dict.fromkeys([*down, *up[::-1]])), setting)
        if found:
            return Bound(multiply(number(found[0]), scale), [*first, *second, found[1]], starts)
    return None


def _scales(small: Term, large: Term, fixed: frozenset[str], setting: Setting) -> Iterator[Term]:
    """Terms in the fixed names that seem to bound the ratio, the shortest first."""
    if greatest_ratio(small, large, setting) is not None:
        yield ONE
    if not fixed:
        return
    survey = setting.survey
    parts = [*subterms(small), *subterms(large), *map(excess, setting.relations)]
    own = (tidy(part) for part in parts if variables(part) and fixed.issuperset(variables(part)))
    atoms = [atom for atom in dict.fromkeys(own) if survey.signs(atom) == {1}][:8]
    atoms += [app("abs", x) for x in map(Var, sorted(fixed)) if x not in atoms]
    powers = [power(atom, number(k)) for atom in atoms for k in (1, -1, 2, -2, 3, -3)]
    powers += [power(add(atom, k), atom) for atom in atoms for k in (ZERO, ONE)]
    powers += [power(number(k), atom) for atom in atoms for k in (2, 3)]
    powers += [power(divide(a, b), a) for a in atoms for b in atoms if a != b]
    plain = [*powers, *_at_corners(app("div", small, large), fixed, setting)]
    few = [power(atom, number(k)) for atom in atoms for k in (1, -1)]
    plain += [join(a, b) for a, b in combinations(few, 2) for join in (add, multiply)]
    whole = add(
        ONE,
        *(
            power(x, number(k))
            for x in atoms
            if not isinstance(x, App) or x.op in ("abs", "sub")
            for k in (1, -1)
            if survey.signs(x) == {1} or k > 0
        ),
    )
    tried = [
        *plain,
        *(add(ONE, scale) for scale in plain),
        *(power(whole, number(k)) for k in (1, 2, 3)),
    ]
    good = (
        scale
        for scale in sorted(dict.fromkeys(tried), key=length)
        if variables(scale)
        and survey.signs(scale) == {1}
        and greatest_ratio(small, app("mul", scale, large), setting) is not None
    )
    yield from islice(good, _MOST_SCALES)


def _at_corners(ratio: Term, fixed: frozenset[str], setting: Setting) -> list[Term]:
    """The ratio with each free variable at a closed end of its range."""
    found = [ratio]
    for x in map(Var, sorted(set(variables(ratio)) - fixed)):
        span = Range(x, setting)
        ends = [end.term for end in (*span.lows, *span.highs) if not end.is_open]
        found = [substitute(term, {x.name: end}) for term in found for end in ends][:8]
    closed = (term for term in found if fixed.issuperset(variables(term)))
    return [simplify(term, setting.survey) for term in closed if setting.survey.is_defined(term)]


def _in_the_limit(small: Term, large: Term, m: Var, setting: Setting) -> Bound | None:
    """If the ratio tends to L, then from some point on it is at most |L| + 1."""
    outer = Range(m, setting).outer
    limits = Limits(m, replace(outer, integers=setting.integers))
    with suppress(Stuck):
        ratio = app("div", small, large)
        limit = limits.value(ratio)
        if limit is None and limits.growth.sign(limits.leading(ratio)[0]) > 0:
            return None
        size = ZERO if limit is None else simplify(app("abs", limit), setting.survey)
        constant = add(size, ONE)
        tail = limits.eventually(Relation(small, "<=", app("mul", constant, large)))
        return tail and Bound(constant, [tail.proof], tail.starts)
    return None

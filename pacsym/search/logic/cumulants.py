"""Chernoff's method: a bound on log(E[exp(s*X)]) by the form of X, and then the choice of s."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from flint import fmpq

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import NUMBER, ONE, REALS, ZERO, Node
from pacsym.search.logic import values
from pacsym.search.logic.bounds import bounds_in
from pacsym.search.logic.context import SETTLE, Context
from pacsym.search.logic.estimates import (
    OUTCOME,
    Estimate,
    at_most,
    ends,
    is_mean,
    is_random,
    mean,
    random_part,
    ratio,
    relaxed,
    total,
    variable,
)
from pacsym.search.logic.facts import TRIVIAL, Fact, by_logic
from pacsym.search.logic.instances import pattern_of
from pacsym.search.logic.matching import is_open, matches
from pacsym.search.logic.shapes import (
    entries,
    is_disjunction,
    linear_in,
    outer_parts,
    parts,
    positive,
    quotient,
    swapped,
)
from pacsym.search.logic.steps import specialised

_S = nodes.symbol("parameter'")
_HALF = fmpq(1, 2)


class Cumulant(NamedTuple):
    """E[exp(s*X)] <= exp(bound), with `_S` for s. `limits` are the largest s that are allowed."""

    bound: Node
    prove: Callable[[Context, Node], Fact | None]
    limits: tuple[Node, ...] = ()

    def at(self, s: Node) -> Node:
        return _put(self.bound, s)


def _put(term: Node, s: Node) -> Node:
    return nodes.replace(term, {_S.label: s})


def _exp(term: Node) -> Node:
    return nodes.function("exp", term)


def _claim(term: Node, bound: Node) -> Node:
    exists = nodes.binder("integrable", nodes.OUTCOMES, variable(_exp(term)))
    return exists & nodes.nonnegative(_exp(bound) - mean(_exp(term)))


def as_independent_sum(context: Context, term: Node) -> tuple[Node, Node] | None:
    """The domain, and the term at its arbitrary member."""
    found = [f for f in next(iter(term.terms), (ONE,))[0].factors if f.op == "sum" and is_random(f)]
    if len(found) != 1 or (domain := found[0].args[0]).kind != NUMBER or is_random(domain):
        return None
    index, each = context.inside(domain)[1], ZERO
    for monomial, weight in term.terms:
        own = [f for f in monomial.factors if is_random(f)]
        if len(own) != 1 or own[0].op != "sum" or own[0].args[0] is not domain:
            return None
        each += (quotient(monomial, own[0]) or ZERO) * weight * own[0].args[1](index)
    is_apart = context.prove(nodes.make("independent", "", [variable(each, index)]))
    return (domain, each) if is_apart else None


def cumulants(context: Context, term: Node) -> Iterator[Cumulant]:
    """The term has no constant part."""
    yield from _given(context, term)
    if found := as_independent_sum(context, term):
        yield from _of_sum(context, *found)
        return
    if term.op == "+" and len(term.args) > 1:
        yield from _of_two(context, term)
    yield from _of_bounded(context, term)


def _given(context: Context, term: Node) -> Iterator[Cumulant]:
    for fact in context.facts:
        body = pattern_of(fact.claim).body
        for atom in dict.fromkeys(p for p in parts(body) if is_mean(p) and not p.loose):
            if (inside := atom.args[1](OUTCOME)).op == "exp":
                yield from islice(_from_fact(context, term, fact, inside.args[0]), 1)


def _from_fact(context: Context, term: Node, fact: Fact, exponent: Node) -> Iterator[Cumulant]:
    for index in _indices(exponent, term):
        own = nodes.replace(exponent, index)
        free = [name for name in own.names if name[0] == "?"]
        if len(free) == 1 and (line := linear_in(random_part(own), nodes.symbol(free[0]))):
            if line[1] is ZERO and (scale := quotient(term, line[0])) and not is_random(scale):
                yield from _stated(context, term, fact, exponent, {**index, free[0]: scale * _S})
        elif not free and (s := quotient(random_part(own), term)) and not is_random(s):
            found = _stated(context, term, fact, exponent, index)
            yield from (cumulant._replace(limits=(s,)) for cumulant in found)


def _indices(exponent: Node, term: Node) -> list[dict[str, Node]]:
    found: list[dict[str, Node]] = [{}]
    for entry in (entry for entry in entries(exponent) if is_open(entry) and not entry.loose):
        targets = [e for e in entries(term) if e.label == entry.label and not e.loose]
        found = [more for v in found for t in targets for more in matches(entry, t, v)]
    return found[:3]


def _stated(
    context: Context, term: Node, fact: Fact, exponent: Node, chosen: dict[str, Node]
) -> Iterator[Cumulant]:
    variables, body, _ = pattern_of(fact.claim)
    if any(x.label not in chosen for x, _ in variables):
        return
    exponent, body = nodes.replace(exponent, chosen), nodes.replace(body, chosen)
    atom, shift = mean(_exp(exponent)), random_part(exponent) - exponent
    cases = [~case for case in body.args[0].args] if (~body).op == "and" else [body]
    said = Fact("assume", [], (), nodes.conjunction(c for c in cases if atom in parts(c)))
    tests = [~case for case in cases if atom not in parts(case)]
    tests += (nodes.replace(nodes.member(x, domain), chosen) for x, domain in variables)
    above = (
        b.args[0] if b.op == "exp" else nodes.function("log", b)
        for b in bounds_in(context, atom, 1, said)
    )
    if not (
        bound := next(above, None)
        or next(bounds_in(context, nodes.function("log", atom), 1, said), None)
    ):
        return

    def prove(at: Context, s: Node) -> Fact | None:
        point = [_put(chosen[x.label], s) for x, _ in variables]
        # What says that the mean exists is a fact of its own, with the same variables.
        twins = [
            f
            for f in at.facts
            if pattern_of(f.claim).variables == variables
            and any(p.op == "integrable" for p in parts(f.claim))
        ]
        known = filter(None, (specialised(at, f, *point, level=2) for f in (fact, *twins)))
        allowed = at.prove(_put(nodes.conjunction(tests), s), 2) if variables else TRIVIAL
        if not allowed:
            return None
        sides = {"X": variable(_put(exponent, s)), "Y": variable(term * s)}
        return at.having(*(_past_the_filter(f, allowed) for f in known)).cite(
            "shifted exponential moment", SETTLE, p=_put(bound, s), c=_put(shift, s), **sides
        )

    yield Cumulant(bound + shift, prove, tuple(_limits(context, nodes.conjunction(tests))))


def _past_the_filter(fact: Fact, allowed: Fact) -> Fact:
    if not is_disjunction(fact.claim):
        return fact
    left = (case for case in fact.claim.args[0].args if case not in allowed.claim.conjuncts)
    return by_logic(~nodes.conjunction(left), fact, allowed)


def _limits(context: Context, test: Node) -> Iterator[Node]:
    for claim in (claim for claim in test.conjuncts if claim.op == "ge"):
        sizes = {p: p.args[0] for p in outer_parts(claim) if p.op == "abs" and _S in parts(p)}
        line = linear_in(swapped(claim.args[0], sizes), _S)
        if line and ZERO not in line and context.prove(positive(-line[0])):
            yield ratio(line[1], -line[0])


def _of_sum(context: Context, domain: Node, term: Node) -> Iterator[Cumulant]:
    inner, index = context.inside(domain)

    def prove(each: Cumulant, at: Context, s: Node) -> Fact | None:
        # The bound on one term is about the first context's member, so that one is kept.
        there = Context(at.search, inner.own.values(), at, index, inner.supposed)
        if not (fact := each.prove(there, s)):
            return None
        known = at.having(there.leave(fact, _claim(term * s, each.at(s))))
        sides = {"X": variable(term, index), "c": nodes.abstract(index, each.at(s))}
        return known.cite("exponential moment of an independent sum", H=domain, s=s, **sides)

    for each in cumulants(inner, term):
        limits = tuple(limit for limit in each.limits if index.label not in limit.names)
        yield Cumulant(total(domain, index, each.bound), partial(prove, each), limits)


def _of_two(context: Context, term: Node) -> Iterator[Cumulant]:
    first = nodes.collect([next(iter(term.terms))])
    second = term - first
    if not context.prove(nodes.make("independent", "", [variable(first), variable(second)])):
        return

    def prove(one: Cumulant, other: Cumulant, at: Context, s: Node) -> Fact | None:
        if not (fact := one.prove(at, s)) or not (more := other.prove(at, s)):
            return None
        sides = {"X": variable(first * s), "Y": variable(second * s)}
        name = "exponential moment of two independent terms"
        return at.having(fact, more).cite(name, p=one.at(s), q=other.at(s), **sides)

    for one in islice(cumulants(context, first), 1):
        for other in islice(cumulants(context, second), 1):
            limits = one.limits + other.limits
            yield Cumulant(one.bound + other.bound, partial(prove, one, other), limits)


def _of_bounded(context: Context, term: Node) -> Iterator[Cumulant]:
    """By Hoeffding's lemma, for the random factor: its scale goes into the parameter."""
    scale = ONE
    if len(terms := list(term.terms)) == 1:
        scale = nodes.product(f for f in terms[0][0].factors if not is_random(f)) * terms[0][1]
    unit = quotient(term, scale) or term
    (low, high), name = ends(context, unit), "Hoeffding's lemma"
    if not (low and high):
        taken = values.likely(context, unit)
        if len(taken) != 2:
            return
        low, high = taken if context.prove(nodes.nonnegative(taken[1] - taken[0])) else taken[::-1]
        name += ", for bounds that hold almost surely"

    def prove(at: Context, s: Node) -> Fact | None:
        return at.cite(name, 2, X=variable(unit), s=s * scale, a=low, b=high)

    spread = _S * scale * (high - low)
    yield Cumulant(_S * scale * mean(unit) + spread * spread * fmpq(1, 8), prove)

    def by_the_mean(at: Context, s: Node) -> Fact | None:
        return at.cite("exponential moment by the mean", SETTLE, X=variable(unit), s=s * scale)

    if low is ZERO and high is ONE:
        yield Cumulant((_exp(_S * scale) - 1) * mean(unit), by_the_mean)


def _coefficients(term: Node) -> dict[Node, Node]:
    """The coefficient of each product of factors that have the parameter."""
    found: dict[Node, Node] = {}
    for monomial, weight in term.terms:
        own = nodes.product(f for f in monomial.factors if _S.label in f.names)
        found[own] = found.get(own, ZERO) + (quotient(monomial, own) or ZERO) * weight
    return found


def _best(context: Context, exponent: Node) -> Iterator[Node]:
    """Where a quadratic, a Poisson or a sub-gamma exponent is least."""
    found = _coefficients(exponent)
    found.pop(ONE, None)
    gap = relaxed(context, -found.pop(_S, ZERO), -1)
    if len(found) != 1 or gap is ZERO:
        return
    ((shape, scale),) = found.items()
    scale, rest = relaxed(context, scale, 1), quotient(shape, _S * _S)
    if rest is ONE:
        yield ratio(gap, scale * 2)
    elif shape.op == "exp" and (rate := quotient(shape.args[0], _S)):
        yield ratio(nodes.function("log", ratio(gap, scale * rate)), rate)
    elif rest and rest.op == "inv" and (line := linear_in(rest.args[0], _S)):
        yield ratio(gap * line[1], scale * 2 - line[0] * gap)


def of_tail(context: Context, term: Node, threshold: Node) -> Iterator[Estimate]:
    event = nodes.nonnegative(term - threshold)

    def prove(cumulant: Cumulant, s: Node, value: Node) -> Fact | None:
        if not (allowed := context.prove(nodes.nonnegative(s), 2)):
            return None
        at = context.having(allowed)
        if not (fact := cumulant.prove(at, s)):
            return None
        sides = {"X": variable(term), "s": s, "t": threshold, "c": cumulant.at(s)}
        return at_most(context, event, value, at.having(fact).cite("Chernoff bound", **sides))

    for cumulant in islice(cumulants(context, term), 2):
        for s in (*_best(context, cumulant.bound - _S * threshold), *cumulant.limits):
            s = context.simplify(s)[0]
            value = _exp(cumulant.at(s) - s * threshold)
            yield Estimate(value, "Chernoff", partial(prove, cumulant, s, value))


def of_mean(context: Context, term: Node) -> Iterator[Estimate]:
    """The mean of an exponential, or of a maximum of sub-Gaussian variables."""
    if term.op == "exp" and (varying := random_part(term.args[0])) is term.args[0]:
        for cumulant in islice(cumulants(context, varying), 3):
            yield Estimate(
                _exp(cumulant.at(ONE)), "Chernoff", partial(cumulant.prove, context, ONE)
            )
    elif term.op == "sup" and term.args[0].kind == NUMBER and not is_random(term.args[0]):
        yield from _of_maximum(context, *term.args)


def _of_maximum(context: Context, domain: Node, body: Node) -> Iterator[Estimate]:
    inner, index = context.inside(domain)
    term, count = body(index), total(domain, index, ONE)
    name, signs = "maximum of sub-Gaussian variables", [1]
    if len(terms := list(term.terms)) == 1 and (size := terms[0][0]).op == "abs":
        term, count = size.args[0] * terms[0][1], count * 2
        name, signs = "largest size of sub-Gaussian variables", [1, -1]
    varying = random_part(term)

    def prove(spread: Node) -> Fact | None:
        reals, s = inner.inside(REALS, "s")
        at, facts = reals.supposing(positive(s)), []
        for sign in signs:
            claim = _claim(term * s * sign, s * s * spread * _HALF)
            for each in islice(cumulants(inner, varying * sign), 1):
                sides = {"X": variable(varying * s * sign), "Y": variable(term * s * sign)}
                fact = each.prove(at, s)
                fact = fact and at.having(fact).cite(
                    "shifted exponential moment",
                    2,
                    p=each.at(s),
                    c=s * s * spread * _HALF - each.at(s),
                    **sides,
                )
                if not fact:
                    return None
                facts.append(inner.leave(reals.leave(at.leave(fact, claim))))
        return context.having(*facts).cite(name, 2, X=variable(term, index), H=domain, v=spread)

    def at_one(each: Cumulant, s: Node) -> Fact | None:
        if not (fact := each.prove(inner, s)):
            return None
        known = context.having(inner.leave(fact, _claim(term * s, each.at(s))))
        sides = {"X": variable(term, index), "H": domain, "s": s, "c": each.at(s)}
        return known.cite("maximal inequality", SETTLE, **sides)

    for each in islice(cumulants(inner, varying), 1):
        for s in each.limits if len(signs) == 1 and term is varying else ():
            value = (nodes.function("log", count) + each.at(s)) * nodes.inverse(s)
            if index.label not in value.names:
                yield Estimate(value, "Chernoff", partial(at_one, each, s))
        spread = relaxed(inner, _coefficients(each.bound).get(_S * _S, ZERO) * 2, 1)
        if index.label in spread.names:
            spread = nodes.binder("sup", domain, nodes.abstract(index, spread))
        value = nodes.function("sqrt", spread * nodes.function("log", count) * 2)
        yield Estimate(value, "Chernoff", partial(prove, spread))

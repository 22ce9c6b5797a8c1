"""Bounds on a series or an integral that has no closed form, and on a sum by an integral."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.calculus import derivative
from pacsym.kernel.logic.nodes import ABOVE, ONE, ZERO, Node, function, inverse, lam, nonnegative
from pacsym.search.logic.analysis import fitting, integrals
from pacsym.search.logic.analysis.forms import at, line, total, varies
from pacsym.search.logic.analysis.hooks import majorants, rough_factor
from pacsym.search.logic.analysis.integrals import area, backwards, span
from pacsym.search.logic.analysis.premises import (
    attempt,
    cited,
    joined,
    linearly,
    must,
    ruled,
    shown,
)
from pacsym.search.logic.analysis.series import is_series
from pacsym.search.logic.context import Context
from pacsym.search.logic.facts import TRIVIAL, Fact
from pacsym.search.logic.shapes import linear_in, literal, outer_parts, parts, without

# A bound, and a way to get facts from which it follows linearly.
Plan = tuple[Node, Callable[[], Fact]]
_MONOTONE = 0.15


def bounds(
    context: Context, atom: Node, side: int, goal: Node
) -> Iterator[tuple[Node, Callable[[], Fact | None]]]:
    """Each bound on that side of a sum, with a way to prove it."""
    domain = atom.args[0]
    if domain.op == "range":
        is_wanted = any(p.op == "sum" and p.args[0].op == "interval" for p in outer_parts(goal))
        plans = (
            _of_finite_sum(context, atom, side)
            if is_wanted
            else _of_part(context, atom, side, goal)
        )
    elif domain.op == "interval" or is_series(domain):
        plans = _of_infinite_sum(context, atom, side, goal)
    elif domain is nodes.OUTCOMES and side > 0:
        plans = _by_its_tail(context, atom)
    else:
        return
    for value, plan in plans:
        if fitting.may_hold(context, goal, atom, value):
            yield value, partial(attempt, _finished, context, (value - atom) * side, plan)


def _finished(context: Context, gap: Node, plan: Callable[[], Fact]) -> Fact:
    return linearly(context, nonnegative(gap), plan())


def _of_infinite_sum(context: Context, atom: Node, side: int, goal: Node) -> Iterator[Plan]:
    domain, f = atom.args
    inner, x = context.inside(domain)
    if factor := rough_factor(f(x), x):
        rest = without(f(x), factor)
        size = rest if shown(inner, nonnegative(rest)) else function("abs", rest)
        for bound in list(dict.fromkeys(majorants(inner, factor, x, domain)))[:2]:
            g = nodes.abstract(x, size * bound * side)
            yield area(domain, g), partial(compared, context, domain, f, g, side)
    wanted = _wanted(goal, atom)
    if domain.op == "interval":
        yield from _by_the_claims_derivative(context, atom, side, wanted)
        for g in fitting.curves(context, atom, side, wanted):
            yield area(domain, g), partial(compared, context, domain, f, g, side, 0.5)
    else:
        yield from _of_series(context, atom, side, wanted)


def _by_its_tail(context: Context, mean: Node) -> Iterator[Plan]:
    """A given that bounds Pr[X > t] for all t bounds the mean of X."""
    universals = (fact.claim.args for fact in context.facts if fact.claim.op == "all")
    bodies = [body for over, body in universals if over.op == "interval"]
    if not (bodies := [body for body in bodies if nodes.OUTCOMES in parts(body)]):
        return
    domain, variable, t = span(ZERO, ABOVE), mean.args[1], nodes.symbol("?t")
    terms = [p.args[0] for body in bodies for p in parts(body(t)) if p.op == "ge" and not p.loose]
    for is_closed, name in enumerate(integrals.TAILS):
        tail = integrals.tail(variable, bool(is_closed))
        ((chance, weight),) = tail(t).terms
        for slope, rest in filter(None, (linear_in(term, chance) for term in terms)):
            if slope.value and slope.value * weight < 0:
                above = rest * (-weight / slope.value)
                for g in (nodes.abstract(t, u) for u in (above, function("min", ONE, above))):
                    yield area(domain, g), partial(_tail_compared, context, name, variable, tail, g)


def _tail_compared(context: Context, name: str, variable: Node, f: Node, g: Node) -> Fact:
    return joined(cited(context, name, X=variable), compared(context, span(ZERO, ABOVE), f, g, 1))


def _wanted(goal: Node, atom: Node) -> Node | None:
    """The value of the atom that would make the two sides of the goal equal."""
    found = linear_in((literal(goal) or (ZERO,))[0], atom)
    return found and (-found[1] * inverse(found[0]) if found[0] is not ZERO else None)


def compared(
    context: Context, domain: Node, f: Node, g: Node, side: int, effort: float = 0.05
) -> Fact:
    """The sum of g is on that side of the sum of f. An integral's ends do not count."""
    gap = lam(lambda x: (g(x) - f(x)) * side)
    both = ruled(context, "additive", [domain, [[ONE * side, g], [-ONE * side, f]]])
    ends = [end for end in domain.args if end.kind == nodes.NUMBER and domain.op == "interval"]
    if len(ends) < 2:
        each = nodes.over("all", domain, lambda x: nonnegative(gap(x)))
        if fact := shown(context, each, effort):
            return joined(both, ruled(context, "positive", [domain, gap], fact))
    inside = lam(
        lambda x: ~nodes.conjunction(~nodes.zero(x - end) for end in ends) | nonnegative(gap(x))
    )
    signs = must(shown(context, nodes.binder("all", domain, inside), effort))
    values = dict(zip("ab", ends, strict=False))
    name = (
        "integrand of one sign inside"
        if len(ends) == 2
        else "integrand of one sign after its start"
    )
    other = backwards(context, gap, (domain.args[0], domain.args[1]))
    return joined(both, other, cited(context, name, both, other, signs, f=gap, **values))


def _by_the_claims_derivative(
    context: Context, atom: Node, side: int, wanted: Node | None
) -> Iterator[Plan]:
    """Where an end is a variable, the claimed bound is itself an antiderivative of a bound."""
    domain, f = atom.args
    for end, way in zip(domain.args, (-1, 1), strict=True):
        if (
            wanted
            and end.op == "at"
            and not end.args
            and varies(wanted, end)
            and not varies(f, end)
        ) and (found := attempt(derivative, wanted * way, end)):
            g, rising = nodes.abstract(end, found[0]), nodes.abstract(end, wanted * way)
            if (pointwise := attempt(compared, context, domain, f, g, side)) and (
                value := attempt(integrals.rise, context, domain, g, rising)
            ):
                yield value[0], partial(joined, pointwise, value[1])


def _of_series(context: Context, atom: Node, side: int, wanted: Node | None) -> Iterator[Plan]:
    (m, _), a = atom.args[0].args, atom.args[1]
    k = nodes.symbol("?k")
    for n in (p for p in parts(m) if p.op == "at" and not p.args and side > 0):
        if wanted and varies(wanted, n) and not varies(a, n) and line(m, n) == (m - n, ONE):
            b = lam(lambda k, n=n: at(wanted, n, k - m + n))  # type: ignore[misc]
            yield wanted, partial(cited, context, "series below a telescoping one", a=a, b=b, m=m)
    is_plain = not rough_factor(a(k), k)
    for count in (0, 1, 2, 4, *(12, 40) * (not atom.names)):
        n = m + count
        head, apart = total(a(m + i) for i in range(count)), partial(_peeled, context, atom, count)
        tail = nodes.between("integers", n, ABOVE)
        if is_plain and side > 0 and fitting.falls_fast(a):
            r = a(n + 1) * inverse(a(n))
            plan = partial(_by_ratio, context, a, n, r)
            yield head + a(n) * inverse(ONE - r), lambda p=plan, q=apart: joined(p(), q())  # type: ignore[misc]
        elif is_plain or (count < 2 and _is_of_reals(context, a(k))):
            plan = partial(_integral_test, context, a, n, side)
            whole = area(span(n - 1 if side > 0 else n, ABOVE), a)
            if not is_plain or (whole := context.simplify(whole)[0]).op != "sum":
                yield head + whole, lambda p=plan, q=apart: joined(p(), q())  # type: ignore[misc]
        if side < 0 and count:
            plan = partial(ruled, context, "positive", [tail, a])
            yield head, lambda p=plan, q=apart: joined(p(), q())  # type: ignore[misc]


def _is_of_reals(context: Context, term: Node) -> bool:
    functions = context.search.signature.functions
    return all(p.label in functions for p in parts(term) if p.op == "at" and p.args)


def _peeled(context: Context, atom: Node, count: int) -> Fact:
    (m, _), a = atom.args[0].args, atom.args[1]
    facts = [TRIVIAL]
    for i in range(count):
        facts.append(cited(context, "first term of a series", facts[-1], a=a, m=m + i))
    return joined(*facts)


def _by_ratio(context: Context, a: Node, n: Node, r: Node) -> Fact:
    return cited(context, "series with a falling ratio", a=a, m=n, r=r)


def _integral_test(context: Context, a: Node, n: Node, side: int) -> Fact:
    name = "integral test" if side > 0 else "integral test, from below"
    fact = cited(context, name, a=a, f=a, m=n)
    return joined(fact, context.simplify(area(span(n - 1 if side > 0 else n, ABOVE), a))[1])


def _of_part(context: Context, atom: Node, side: int, goal: Node) -> Iterator[Plan]:
    """The first terms of a series of the goal."""
    (m, n), a = atom.args[0].args, atom.args[1]
    whole = area(nodes.between("integers", m, ABOVE), a)
    if side > 0 and whole in outer_parts(goal):
        yield whole, partial(cited, context, "part of a series", a=a, m=m, n=n)


def _of_finite_sum(context: Context, atom: Node, side: int) -> Iterator[Plan]:
    """Each term against the integral over the step before it, or over the step after it."""
    (m, n), a = atom.args[0].args, atom.args[1]
    if not _is_of_reals(context, a(nodes.symbol("?k"))):
        return
    signed = lam(lambda x: a(x) * side)

    def plan(low: Node, high: Node, c: int) -> Fact:
        other = backwards(context, signed, (low + c - 1, high + c))
        values = {"a": signed, "f": signed, "m": low, "n": high, "c": ONE * c}
        facts = [cited(context, "sum below an integral", other, **values), other]
        if low is not m or high is not n:
            name = "first term of a sum" if low is not m else "last term of a sum"
            facts.append(cited(context, name, a=a, m=m, n=n))
        return joined(*facts)

    for low, high, c, apart in (
        (m, n, 0, ZERO),
        (m, n, 1, ZERO),
        (m + 1, n, 0, a(m)),
        (m, n - 1, 1, a(n)),
    ):
        yield apart + area(span(low + c - 1, high + c), a), partial(plan, low, high, c)

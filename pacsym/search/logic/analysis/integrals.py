"""That an integral exists, and its value."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.calculus import continuity
from pacsym.kernel.logic.meaning import relation
from pacsym.kernel.logic.nodes import (
    ABOVE,
    BELOW,
    NUMBER,
    ONE,
    OUTCOMES,
    ZERO,
    Node,
    between,
    indicator,
    inverse,
    lam,
)
from pacsym.kernel.logic.rules import RULES
from pacsym.search.logic.analysis.antiderivatives import Integrator
from pacsym.search.logic.analysis.decay import decay
from pacsym.search.logic.analysis.forms import HALF, line, power, roots, shape, swap, varies
from pacsym.search.logic.analysis.premises import (
    Lost,
    attempt,
    cited,
    established,
    first,
    interior,
    joined,
    linearly,
    must,
    rewritten,
    ruled,
    shared,
    shown,
)
from pacsym.search.logic.context import Context
from pacsym.search.logic.facts import TRIVIAL, Fact, by_logic, part
from pacsym.search.logic.shapes import literal, outer_parts, positive, swapped, unknowns
from pacsym.search.logic.steps import Rewrite, by_cases, equation, solved

_NOTHING = lam(lambda _: ZERO)


def area(domain: Node, f: Node) -> Node:
    return nodes.binder("sum", domain, f)


def exists(domain: Node, f: Node) -> Node:
    return nodes.binder("integrable", domain, f)


def span(low: Node, high: Node) -> Node:
    return between("interval", low, high)


def is_finite(domain: Node) -> bool:
    return all(end.kind == NUMBER for end in domain.args)


def null(context: Context, domain: Node, f: Node) -> Fact:
    """An integral whose ends are not in order exists, and is 0."""
    if domain is nodes.EMPTY or not is_finite(domain):
        return TRIVIAL if domain is nodes.EMPTY else must(None)
    low, high = domain.args
    order = must(shown(context, nodes.nonnegative(low - high)))
    inner, x = context.inside(domain)
    at_end = linearly(inner, nodes.zero(x - low), order, *inner.own.values())
    premise, conclusion = RULES["fundamental"](domain, f, _NOTHING)

    def vacuous(claim: Node) -> Fact:
        if claim.op == "all":
            return inner.leave(by_logic(claim.args[1](x), at_end))
        return by_logic(claim, vacuous(next(~c for c in claim.args[0].args if (~c).op == "all")))

    return Fact("fundamental", [domain, f, _NOTHING], map(vacuous, premise.conjuncts), conclusion)


def backwards(context: Context, f: Node, *ends: tuple[Node, Node]) -> Fact:
    """A lemma's integral from low to high also holds one the other way, which is 0."""
    return joined(*(null(context, span(high, low), f) for low, high in ends))


def split(context: Context, domain: Node, f: Node, middle: Node) -> Fact:
    """Where the two parts exist, the whole does, and is their sum."""
    low, high = domain.args
    others = backwards(context, f, (low, middle), (middle, high), (low, high))
    kind = {(True, True): "an interval", (True, False): "a half-line"}.get(
        (low.kind == NUMBER, high.kind == NUMBER),
        "the line" if high is ABOVE else "a lower half-line",
    )
    ends = {name: end for name, end in (("a", low), ("b", high)) if end.kind == NUMBER}
    return joined(cited(context, f"splitting {kind}", others, f=f, c=middle, **ends), others)


def mirrored(context: Context, domain: Node, f: Node) -> tuple[Node, Node, Fact]:
    low, high = (
        -end if end.kind == NUMBER else ABOVE if end is BELOW else BELOW for end in domain.args
    )
    mirror = span(high, low)
    return mirror, lam(lambda x: f(-x)), ruled(context, "affine", [mirror, f, -ONE, ZERO])


def _rough_ends(context: Context, domain: Node, f: Node) -> tuple[bool, bool]:
    """Which ends are infinite, or are points at which the function may not be continuous."""
    must(shown(*_continuous_inside(context, domain, f)))
    low, high = (
        end.kind != NUMBER or not shown(context, lam(lambda x: continuity(f(x), x))(end))
        for end in domain.args
    )
    return low, high


def _continuous_inside(context: Context, domain: Node, f: Node) -> tuple[Context, Node]:
    inner, x = interior(context, domain)
    return inner, continuity(f(x), x)


def _middle(domain: Node) -> Node:
    low, high = domain.args
    if is_finite(domain):
        return (low + high) * HALF
    return low + 1 if low.kind == NUMBER else high - 1 if high.kind == NUMBER else ZERO


def _approach(domain: Node) -> tuple[Node, Node, dict[str, Node]]:
    """A point that runs to the high end as t grows, and the condition that it is past the low."""
    low, high = domain.args
    point = lam(lambda t: t if high is ABOVE else high - inverse(t))
    ends = {"a": low} | ({} if high is ABOVE else {"b": high})
    return point, lam(lambda t: positive(point(t) - low)), ends


def _start(domain: Node) -> Node:
    low, high = domain.args
    return low if high is ABOVE else inverse(high - low)


TAILS = ("mean as the integral of the tail", "mean as the integral of the closed tail")


def as_a_mean(context: Context, domain: Node, f: Node) -> Fact:
    """The integral from 0 of the chance that a variable is above t."""
    t, outcome = nodes.symbol("?t"), nodes.symbol("?w")
    means = [atom for atom in unknowns(f(t)) if atom.op == "sum" and atom.args[0] is OUTCOMES]
    if domain is not span(ZERO, ABOVE) or len(means) != 1:
        raise Lost
    tests = [atom.args[0] for atom in outer_parts(means[0].args[1](outcome)) if atom.op == "ind"]
    offset, slope = must(line(tests[0].args[0], t) if [c.op for c in tests] == ["ge"] else None)
    variable = nodes.abstract(outcome, -offset * inverse(slope))
    is_closed = must(slope.value) < 0
    fact, usual = cited(context, TAILS[is_closed], X=variable), tail(variable, is_closed)
    for same in (usual, lam(lambda x: -usual(x))):
        if exists(domain, f) is exists(domain, same):
            return fact
        if equal := attempt(ruled, context, "congruence", [area(domain, f), [domain, same]]):
            there = ruled(context, "congruence", [exists(domain, same), [domain, _unit(f, same)]])
            return joined(fact, equal, established(there, exists(domain, f), fact))
    raise Lost


def _unit(f: Node, same: Node) -> Node:
    """The multiple of f that is equal to the normal form of the other function."""
    return lam(lambda x: f(x) * (1 / nodes.primitive(same.args[0])[0]))


def tail(variable: Node, is_closed: bool) -> Node:
    sign = ">=" if is_closed else ">"
    return lam(lambda t: area(OUTCOMES, lam(lambda w: indicator(relation(variable(w), sign, t)))))


# Existence.


@shared
def converges(context: Context, goal: Node) -> Fact:
    domain, f = goal.args
    if fact := attempt(null, context, domain, f):
        return established(fact, goal)
    if mean := attempt(as_a_mean, context, domain, f):
        return established(mean, goal)
    low, high = domain.args
    rough = _rough_ends(context, domain, f)
    if not any(rough):
        return ruled(context, "continuous", [domain, f])
    if is_finite(domain) and not shown(context, order := positive(high - low)):
        return must(by_cases(context, goal, (order, ~order), lambda inner: inner.prove(goal)))
    if all(rough):
        return established(split(context, domain, f, _middle(domain)), goal)
    if rough[0]:
        mirror, turned, same = mirrored(context, domain, f)
        return established(same, goal, must(context.prove(exists(mirror, turned))))
    point, where, ends = _approach(domain)
    least = ONE if high is ABOVE else -ONE
    found = decay(context, "interval", where, _start(domain), lam(lambda t: f(point(t))), least)
    name = "comparison with a power" + (" at infinity" if high is ABOVE else " at an end")
    return established(cited(context, name, found.fact, f=f, **ends, **found.values), goal)


# Values.


@shared
def value(context: Context, node: Node) -> Rewrite:
    domain, f = node.args
    if fact := attempt(null, context, domain, f):
        return rewritten(context, node, ZERO, fact)
    if mean := attempt(as_a_mean, context, domain, f):
        return _as_its_mean(context, node, mean)
    return first(partial(_tabled, context, node), partial(_worked_out, context, domain, f))


def _as_its_mean(context: Context, node: Node, fact: Fact) -> Rewrite:
    """The integral's value, from a chain of at most two equations."""
    found, one = must(solved(node, fact))
    for atom in (atom for atom in unknowns(found) if node.args[0] in atom.args):
        others = [part(fact, c) for c in fact.claim.conjuncts if c is not one.claim]
        found = swapped(found, {atom: must(solved(atom, joined(*others)))[0]})
    return rewritten(context, node, found, fact)


def _worked_out(context: Context, domain: Node, f: Node) -> Rewrite:
    inner, x = interior(context, domain)
    body, node = f(x), area(domain, f)
    while kink := next(_kinks(body), None):
        atom, gap, choices = kink
        sides = [side for side in (1, -1) if _has_sign(inner, atom, gap * side)]
        if not sides and varies(gap, x):
            return _in_two(context, domain, f, _crossing(context, domain, gap, x))
        body = swap(body, atom, choices[must(next(iter(sides), None)) < 0])
    antiderivative = nodes.abstract(x, Integrator(inner, x)(body))
    return rewritten(context, node, *rise(context, domain, f, antiderivative))


def _has_sign(context: Context, atom: Node, gap: Node) -> bool:
    return bool(shown(context, positive(gap) if atom.op == "ind" else nodes.nonnegative(gap)))


def _kinks(term: Node) -> Iterator[tuple[Node, Node, tuple[Node, Node]]]:
    """Each atom that is one term or another by a sign, innermost first."""
    for atom in outer_parts(term):
        if atom.op in ("max", "min"):
            u, v = atom.args
            yield atom, u - v, (u, v) if atom.op == "max" else (v, u)
        elif atom.op == "abs":
            yield atom, atom.args[0], (atom.args[0], -atom.args[0])
        elif atom.op == "ind" and (found := literal(atom.args[0])) and found[1] == ">=":
            yield atom, found[0], (ONE, ZERO)


def _crossing(context: Context, domain: Node, gap: Node, x: Node) -> Node:
    inside = (
        r for r in roots(gap, x) if r not in domain.args and shown(context, nodes.member(r, domain))
    )
    return must(next(inside, None))


def _in_two(context: Context, domain: Node, f: Node, middle: Node) -> Rewrite:
    if (depth := context.mode.get("cuts", 0)) > 3:
        raise Lost
    halves = span(domain.args[0], middle), span(middle, domain.args[1])
    deeper = context.having(cuts=depth + 1)
    (left, one), (right, two) = (_worked_out(deeper, half, f) for half in halves)
    return rewritten(
        context, area(domain, f), left + right, split(context, domain, f, middle), one, two
    )


def _fundamental(
    context: Context, domain: Node, f: Node, antiderivative: Node
) -> tuple[Node, Fact]:
    low, high = domain.args
    known = must(context.prove(exists(domain, f)))
    fact = ruled(context, "fundamental", [domain, f, antiderivative], known)
    gain, order = antiderivative(high) - antiderivative(low), nodes.nonnegative(high - low)
    if (test := nodes.indicator(order)) is ONE or not (ordered := shown(context, order)):
        return test * gain, fact
    one = by_logic(nodes.zero(test - 1), ordered, ruled(context, "zero_or_one", [order]))
    return gain, joined(fact, equation(test * gain, gain, (gain, test - 1, one))[1])


def rise(context: Context, domain: Node, f: Node, antiderivative: Node) -> tuple[Node, Fact]:
    """The value, and equations from which it follows linearly."""
    (low, high), rough = domain.args, _rough_ends(context, domain, antiderivative)
    if not any(rough):
        return _fundamental(context, domain, f, antiderivative)
    if all(rough):
        middle = _middle(domain)
        halves = span(low, middle), span(middle, high)
        (left, one), (right, two) = (rise(context, half, f, antiderivative) for half in halves)
        return left + right, joined(split(context, domain, f, middle), one, two)
    if rough[0]:
        mirror, turned, same = mirrored(context, domain, f)
        found, fact = rise(context, mirror, turned, lam(lambda x: -antiderivative(-x)))
        return found, joined(same, fact)
    known = must(context.prove(exists(domain, f)))
    point, where, ends = _approach(domain)
    so_far = lam(lambda u: antiderivative(u) - antiderivative(low))
    limit = decay(context, "interval", where, _start(domain), lam(lambda t: so_far(point(t))), None)

    def up_to(inner: Context, u: Node) -> Fact:
        fact = _fundamental(inner, span(low, u), f, antiderivative)[1]
        other = backwards(inner, f, (low, u))
        equal = nodes.zero(area(span(low, u), f) - area(span(u, low), f) - so_far(u))
        both = exists(span(low, u), f) & exists(span(u, low), f)
        return joined(linearly(inner, equal, fact, other), established(joined(fact, other), both))

    outer, u = context.inside(domain)
    inner = outer.supposing(positive(high - u)) if high is not ABOVE else outer
    fact = up_to(inner, u)
    each = outer.leave(fact if inner is outer else inner.leave(fact))
    other = backwards(context, f, (low, high))
    name = "integral as a limit" + (" at infinity" if high is ABOVE else " at an end")
    fact = cited(
        context, name, known, other, each, limit.fact, f=f, F=so_far, **ends, **limit.values
    )
    return limit.values["L"], joined(fact, other)


def _tabled(context: Context, node: Node) -> Rewrite:
    """The Gamma and Beta integrals, at exponents that are no numbers."""
    domain, f = node.args
    x = context.inside(domain)[1]
    powers, exponent = shape(f(x), x)
    if domain.args[0] is not ZERO or not any(p.value is None for p in powers.values()):
        raise Lost
    n, function = powers.pop(x, ZERO), nodes.function
    if domain.args[1] is ABOVE and not powers:
        c, a = must(line(exponent, x))
        name, values, scale = "Gamma integral", {"n": n, "a": -a}, function("exp", c)
        usual = lam(lambda y: power(y, n) * function("exp", a * y))
        found = function("factorial", n) * inverse(function("pow", -a, n + 1))
    elif domain.args[1] is ONE and exponent is ZERO and set(powers) <= {ONE - x}:
        m = powers.get(ONE - x, ZERO)
        name, values, scale = "Beta integral", {"m": n, "n": m}, ONE
        usual = lam(lambda y: power(y, n) * power(ONE - y, m))
        found = (
            function("factorial", n)
            * function("factorial", m)
            * inverse(function("factorial", n + m + 1))
        )
    else:
        raise Lost
    fact = linearly(
        context, nodes.zero(area(domain, usual) - found), cited(context, name, **values)
    )
    same = ruled(context, "congruence", [node, [domain, lam(lambda y: scale * usual(y))]])
    scaled = equation(
        scale * area(domain, usual), scale * found, (scale, area(domain, usual) - found, fact)
    )
    return rewritten(context, node, scale * found, same, scaled[1])

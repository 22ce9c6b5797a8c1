"""That a series converges, and its value."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import NUMBER, ONE, ZERO, Node, function, inverse, lam
from pacsym.search.logic.analysis.decay import decay
from pacsym.search.logic.analysis.forms import (
    at,
    by_parts,
    coefficients,
    line,
    power,
    ratio,
    simple_fractions,
    tidy,
    total,
    varies,
    whole,
)
from pacsym.search.logic.analysis.integrals import area, exists
from pacsym.search.logic.analysis.premises import (
    Lost,
    attempt,
    cited,
    established,
    first,
    joined,
    linearly,
    must,
    rewritten,
    ruled,
    shared,
    shown,
)
from pacsym.search.logic.context import Context
from pacsym.search.logic.facts import Fact
from pacsym.search.logic.shapes import factored, square_root
from pacsym.search.logic.steps import Rewrite, equation

_FURTHEST = 4


def is_series(domain: Node) -> bool:
    return domain.op == "integers" and domain.args[0].kind == NUMBER


def common_ratio(term: Node, k: Node) -> Node:
    """The ratio of a product of exponentials at k + 1 to itself at k."""
    ratios = []
    for factor in term.factors:
        if factor.op == "inv":
            ratios.append(inverse(common_ratio(factor.args[0], k)))
        elif factor.op == "sqrt":
            ratios.append(function("sqrt", common_ratio(factor.args[0], k)))
        elif factor.op == "exp":
            ratios.append(function("exp", must(line(factor.args[0], k))[1]))
        elif factor.op == "pow" and not varies(factor.args[0], k):
            ratios.append(power(factor.args[0], must(line(factor.args[1], k))[1]))
        elif factor.op == "pow" and not varies(factor.args[1], k):
            ratios.append(power(common_ratio(factor.args[0], k), factor.args[1]))
        elif varies(factor, k):
            raise Lost
    return tidy(nodes.product(ratios))


@shared
def _geometric(context: Context, node: Node) -> tuple[Node, Fact]:
    (domain, a), k = node.args, nodes.symbol("?k")
    if a(k).op == "+":
        raise Lost
    r, m = common_ratio(a(k), k), domain.args[0]
    return a(m) * inverse(ONE - r), cited(context, "geometric series", a=a, r=r, m=m)


@shared
def converges(context: Context, goal: Node) -> Fact:
    domain, a = goal.args
    if (node := area(domain, a)).op == "sum" and (summed := _geometric(context, node)):
        return established(summed[1], goal)
    m = domain.args[0]
    found = decay(context, "integers", lam(lambda k: nodes.nonnegative(k - m)), m, a, ONE)
    fact = cited(context, "comparison with a p-series", found.fact, a=a, m=m, **found.values)
    return established(fact, goal)


@shared
def value(context: Context, node: Node) -> Rewrite:
    if found := _geometric(context, node):
        return rewritten(context, node, *found)
    domain, a = node.args
    k = context.inside(domain)[1]
    rests = list(_remainders(a(k), k))
    plans = [partial(telescoped, context, domain, a, nodes.abstract(k, rest)) for rest in rests]
    return first(*plans, partial(_with_known_series, context, node, k))


def telescoped(context: Context, domain: Node, a: Node, rest: Node) -> Rewrite:
    """Each term is rest(k) - rest(k + 1)."""
    m, known = domain.args[0], must(context.prove(exists(domain, a)))
    each = nodes.over("all", domain, lambda k: nodes.zero(a(k) - rest(k) + rest(k + 1)))
    steps = must(shown(context, each))
    found = decay(context, "integers", lam(lambda k: nodes.nonnegative(k - m)), m, rest, None)
    values = {"a": a, "b": rest, "m": m, **found.values}
    fact = cited(context, "telescoping series", known, steps, found.fact, **values)
    return rewritten(context, area(domain, a), rest(m) - found.values["L"], fact)


def _remainders(term: Node, k: Node) -> Iterator[Node]:
    """Guesses at the sum from k on, up to a constant."""
    pieces = by_parts(term, k)
    if found := attempt(lambda: total(c * _polynomial_geometric(m, k) for m, c in pieces.items())):
        yield found
        return
    fractions = attempt(lambda: total(c * simple_fractions(m, k) for m, c in pieces.items()))
    for form in dict.fromkeys(filter(None, (term, fractions, _logs_apart(term, k)))):
        if found := attempt(_shifts, form, k):
            yield found
            return


def _logs_apart(term: Node, k: Node) -> Node | None:
    """The logarithm of a rational function, as a combination of those of its factors."""
    if term.op != "log":
        return None
    top, bottom = term.args[0], ONE
    while divisors := [f for m, _ in top.terms for f in m.factors if f.op == "inv"]:
        u = divisors[0].args[0]
        top = total(
            (nodes.product(rest) * c if len(rest) < len(m.factors) else m * c * u)
            for m, c in top.terms
            for rest in [_less_one(m.factors, divisors[0])]
        )
        bottom *= u
    sides = ((factored(top)[1], 1), (factored(bottom)[1], -1))
    return total(function("log", u) * (count * side) for found, side in sides for u, count in found)


def _less_one(factors: tuple[Node, ...], factor: Node) -> list[Node]:
    rest = list(factors)
    if factor in rest:
        rest.remove(factor)
    return rest


def _shifts(term: Node, k: Node) -> Node:
    """Move each piece back onto an earlier one, until all have cancelled."""
    rest = ZERO
    for _ in range(8):
        if not (pieces := by_parts(term, k)):
            return rest
        pairs = (
            (late * pieces[late], steps)
            for steps in range(1, _FURTHEST + 1)
            for late in pieces
            for early in by_parts(at(late, k, k - steps), k)
            if early in pieces and early is not late
        )
        piece, steps = must(next(pairs, None))
        rest -= total(at(piece, k, k - back) for back in range(1, steps + 1))
        term += at(piece, k, k - steps) - piece
    raise Lost


def _apart(monomial: Node, k: Node) -> tuple[Node, Node]:
    """The power of k, and the rest."""
    own = nodes.product(factor for factor in monomial.factors if factor is k)
    return own, nodes.product(factor for factor in monomial.factors if factor is not k)


def _polynomial_geometric(monomial: Node, k: Node) -> Node:
    difference, rest = _apart(monomial, k)
    if (r := common_ratio(rest, k)) is ONE:
        raise Lost
    found, scale = ZERO, inverse(ONE - r)
    while difference is not ZERO:
        found += difference * scale
        difference, scale = at(difference, k, k + 1) - difference, scale * r * inverse(ONE - r)
    return found * rest


def _with_known_series(context: Context, node: Node, k: Node) -> Rewrite:
    """A multiple of a series of the library, and terms that telescope."""
    domain, a = node.args
    name, values, scale, usual, found, rest = _recognised(a(k), k, domain.args[0])
    usual = nodes.abstract(k, usual)
    fact = cited(context, name, **values)
    own = area(domain, usual)
    total_of = linearly(context, nodes.zero(own - found), fact)
    scaled = equation(scale * own, scale * found, (scale, own - found, total_of))[1]
    if rest is ZERO:
        same = ruled(context, "congruence", [node, [domain, lam(lambda i: scale * usual(i))]])
        pulled = ruled(context, "additive", [domain, [[scale, usual]]], fact)
        return rewritten(context, node, scale * found, same, pulled, scaled)
    apart = ruled(context, "additive", [domain, [[ONE, a], [-scale, usual]]], fact)
    gap = lam(lambda i: a(i) - scale * usual(i))
    more, proof = telescoped(context.having(apart), domain, gap, nodes.abstract(k, rest))
    return rewritten(context, node, scale * found + more, joined(apart, proof, scaled))


def _recognised(
    term: Node, k: Node, m: Node
) -> tuple[str, dict[str, Node], Node, Node, Node, Node]:
    """A lemma with its values, the multiple, the lemma's term and total, and the rest from k on."""
    if term.op == "+":
        raise Lost
    polynomial, others = _apart(term, k)
    inverses = [
        f.args[0] for f in others.factors if f.op == "inv" and not attempt(common_ratio, f, k)
    ]
    divisors = [u for v in inverses for u, count in factored(v)[1] for _ in range(count)]
    growth = nodes.product(f for f in others.factors if attempt(common_ratio, f, k))
    if growth * nodes.product(map(inverse, inverses)) is not others or not divisors:
        raise Lost
    r, divisor = common_ratio(growth, k), divisors[0]
    if divisor.op != "factorial":
        offset, slope = must(line(divisor, k))
        if polynomial is not ONE or set(divisors) != {divisor}:
            raise Lost
        j = ratio(offset, slope)
        start, scale = m + j, at(growth, k, -j) * power(inverse(slope), len(divisors))
        # From a start that is no number, the first terms would hide the size of the rest.
        must(whole(start))
        if len(divisors) == 2 and growth is ONE:
            head = area(nodes.between("range", ONE, start - 1), lam(lambda i: inverse(i * i)))
            found = function("pi") * function("pi") * inverse(ONE * 6) - head
            return (
                "Basel series, from any term",
                {"m": m, "j": j},
                scale,
                power(k + j, -2),
                found,
                ZERO,
            )
        head = area(
            nodes.between("range", ONE, start - 1),
            lam(lambda i: function("pow", r, i) * inverse(i)),
        )
        usual, found = function("pow", r, k + j) * inverse(k + j), -function("log", ONE - r) - head
        return (
            "logarithmic series, from any term",
            {"x": r, "m": m, "j": j},
            scale,
            usual,
            found,
            ZERO,
        )
    j, slope = must(line(divisor.args[0], k))
    if len(divisors) > 1:
        raise Lost
    if whole(slope) == 2 and polynomial is ONE and m is ZERO and j in (ZERO, ONE):
        x, op = square_root(r) or function("sqrt", r), "cosh" if j is ZERO else "sinh"
        usual = function("pow", x, k * 2 + j) * inverse(divisor)
        scale = ratio(at(growth, k, ZERO), power(x, j))
        return f"series of {op}", {"x": x}, scale, usual, function(op, x), ZERO
    if slope is not ONE:
        raise Lost
    # n*q(n) - r*q(n + 1), for n = k + j, takes away the polynomial's highest term.
    q, n = ZERO, k + j
    while len(found_ := must(coefficients(polynomial, k))) > 1:
        top = found_[-1] * power(k, len(found_) - 2)
        q, polynomial = q + top, polynomial - n * top + r * at(top, k, k + 1)
    head = area(
        nodes.between("range", ZERO, m + j - 1),
        lam(lambda i: function("pow", r, i) * inverse(function("factorial", i))),
    )
    usual, scale = function("pow", r, n) * inverse(divisor), polynomial * at(growth, k, -j)
    values = {"x": r, "m": m, "j": j}
    return (
        "exponential series, from any term",
        values,
        scale,
        usual,
        function("exp", r) - head,
        n * q * others,
    )

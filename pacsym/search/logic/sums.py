"""Rules of `simplify` for any sum, series, mean or integral."""

from __future__ import annotations

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import COORDINATES
from pacsym.kernel.logic.nodes import DOMAIN, NUMBER, ONE, OUTCOMES, ZERO, Node
from pacsym.library.wide.store import Lemma
from pacsym.search.logic.context import GLANCE, SETTLE, Context
from pacsym.search.logic.equations import by_given
from pacsym.search.logic.facts import TRIVIAL, Fact
from pacsym.search.logic.pool import pool_for, simplified
from pacsym.search.logic.scalars import law
from pacsym.search.logic.shapes import (
    constant_part,
    entries,
    linear_in,
    parts,
    positive,
    quotient,
    square_root,
    without,
)
from pacsym.search.logic.steps import Rewrite, by_cases, equation, solved, within

# The domains of means and of inner products.
_TOTALS = ((OUTCOMES,), (COORDINATES,))


def pieces(body: Node) -> list[list[Node]]:
    """A function as constants times functions, with one for each product of varying factors."""
    scales: dict[Node, Node] = {}
    for monomial, weight in body.args[0].terms:
        varying = nodes.product(f for f in monomial.factors if f.loose)
        scale = nodes.product(f for f in monomial.factors if not f.loose) * weight
        scales[varying] = scales.get(varying, ZERO) + scale
    return [[scale, nodes.make("lam", "", [varying])] for varying, scale in scales.items()]


def split_up(context: Context, node: Node) -> Rewrite | None:
    """Linearity, which outside finite sums needs each part to exist."""
    if node.op != "sum" or node.args[0].kind != DOMAIN or node.args[1].args[0].op != "+":
        return None
    return solved(node, context.by("additive", node.args[0], pieces(node.args[1])))


def constant_exponential(context: Context, node: Node) -> Rewrite | None:
    """Bring exp(c) out of a sum of exp(c + t), and make one exponential of a product of them."""
    if node.op != "sum" or node.args[1].args[0].op == "+":
        return None
    _inner, x = context.inside(node.args[0])
    found = [factor for factor in node.args[1](x).factors if factor.op == "exp"]
    exponent = sum((factor.args[0] for factor in found), ZERO)
    fixed = nodes.collect(pair for pair in exponent.terms if x.label not in pair[0].names)
    if len(found) > 1:
        old, values = found[0] * found[1], {"x": found[0].args[0], "y": found[1].args[0]}
        new = nodes.function("exp", values["x"] + values["y"])
    elif fixed is not ZERO:
        old, values = found[0], {"x": fixed, "y": exponent - fixed}
        new = nodes.function("exp", fixed) * nodes.function("exp", values["y"])
    else:
        return None
    return with_factor(context, node, old, new, law("exp(x + y) == exp(x)*exp(y)"), values)


def constant_power(context: Context, node: Node) -> Rewrite | None:
    """Bring r^c out of a sum of r^(t + c)*a[t], for a whole number c."""
    if node.op != "sum" or node.args[0].kind != NUMBER or not any(entries(node.args[1])):
        return None
    for power in (factor for factor in node.args[1].args[0].factors if factor.op == "pow"):
        r, exponent = power.args
        if not r.loose and (offset := constant_part(exponent)) and offset.q == 1:
            c = nodes.constant(offset)
            t = nodes.make("lam", "", [exponent])(context.inside(node.args[0])[1]) - c
            old, first, second = (nodes.function("pow", r, x) for x in (t + c, t, c))
            lemma = law("r^(t + c) == r^t*r^c", "r > 0")
            return with_factor(context, node, old, first * second, lemma, {"r": r, "t": t, "c": c})
    return None


def exact_root(context: Context, node: Node) -> Rewrite | None:
    """The root of a number that is a square, as an empty sum leaves."""
    if node.op != "sqrt" or (x := node.args[0]).value is None:
        return None
    root = ZERO if x is ZERO else square_root(x)
    return solved(node, context.cite(law("sqrt(x^2) == x", "x >= 0"), x=root)) if root else None


def with_factor(
    context: Context, node: Node, old: Node, new: Node, lemma: Lemma, values: dict[str, Node]
) -> Rewrite | None:
    """Replace a factor of a binder's body, at its arbitrary member, by a law."""
    inner, x = context.inside(node.args[0])
    rest, fact = quotient(node.args[1](x), old), inner.cite(lemma, **values)
    if not rest or not fact:
        return None
    body = equation(rest * old, rest * new, (rest, old - new, fact))
    return within(context, node, lambda at, arg: body if at is inner else (arg, TRIVIAL))


def exchanged(context: Context, node: Node) -> Rewrite | None:
    """Finite sums go outside means and integrals, and sums over coordinates go inside the rest."""
    if node.op != "sum" or node.args[1].args[0].op == "+":
        return None
    domain, body = node.args
    for factor in body.args[0].factors:
        if factor.op == "sum" and factor.args[0].kind == NUMBER and not factor.args[0].loose:
            other = factor.args[0]
            rest = nodes.make("lam", "", [without(body.args[0], factor)])
            inside = nodes.make("lam", "", [factor.args[1]])
            both = nodes.lam(lambda y: nodes.lam(lambda x: rest(x) * inside(x, y)))  # noqa: B023
            if domain.kind == DOMAIN or _is_better_inside(context, node, factor, both):
                return solved(node, context.by("exchange", other, domain, both))
    return None


def _is_better_inside(context: Context, node: Node, factor: Node, both: Node) -> bool:
    """Whether a finite sum is to change places with the one that is a factor of its terms."""
    domain, other = node.args[0], factor.args[0]
    if domain is not COORDINATES:
        if node.args[1].args[0].factors.count(factor) > 1:
            return False
        inner, y = context.inside(other)
        new = [f for f in nodes.binder("sum", domain, both(y)).factors if f.op == "sum"]
        if any(by_given(inner, total) for total in new):
            return True
        if other is domain and len(new) == 1:
            return len(new[0].args[1].args[0].factors) < len(factor.args[1].args[0].factors)
    return other is not domain and _rank(other) < _rank(domain)


def _rank(domain: Node) -> tuple[bool, int]:
    return domain is COORDINATES, domain.key


def one_apart(context: Context, node: Node) -> Rewrite | None:
    """Where the terms simplify at all indices but one, as off a diagonal, set that one apart."""
    if node.op != "sum" or node.args[0].kind != NUMBER or node.args[0] is COORDINATES:
        return None
    inner, x = context.inside(domain := node.args[0])
    body = node.args[1](x)
    for index in _special_indices(body, x):
        if context.prove(nodes.member(index, domain)):
            elsewhere = inner.supposing(~nodes.zero(x - index))
            new, fact = _off_the_diagonal(elsewhere, body)
            if new is body and domain.op == "range" and body.op != "+":
                new, fact = _on_both_sides(elsewhere, body, x - index)
            if new is not body and not fact.witnesses:
                known = context.having(inner.leave(elsewhere.leave(fact, nodes.zero(body - new))))
                values = {"H": domain, "a": node.args[1], "b": nodes.abstract(x, new), "k": index}
                return solved(node, known.cite("sums that differ in one term", **values))
    return None


def _off_the_diagonal(context: Context, body: Node) -> Rewrite:
    """An equation that is given only for different indices is no rule of `simplify`."""
    found = context.simplify(body)
    for mean in (f for f in body.factors if found[0] is body and f.args[:1] in _TOTALS):
        # Settling would simplify the norms among the facts, and so come back here without end.
        level = SETTLE if mean.args[0] is OUTCOMES else GLANCE
        pool = pool_for(context, nodes.nonnegative(mean), level)
        for fact in pool.relations if pool else ():
            if value := solved(mean, simplified(context, fact) if fact.claim.op == "eq" else None):
                rest = without(body, mean)
                return equation(body, rest * value[0], (rest, mean - value[0], value[1]))
    return found


def _on_both_sides(context: Context, term: Node, gap: Node) -> Rewrite:
    """The givens may speak only of pairs in order, and that is enough if the term is symmetric."""
    sides = [positive(gap), positive(-gap)]
    new = _off_the_diagonal(context.supposing(sides[0]), term)[0]
    if new is term or not (covered := context.prove(sides[0] | sides[1])):
        return term, TRIVIAL

    def in_case(inner: Context) -> Fact | None:
        found, fact = _off_the_diagonal(inner, term)
        return fact if found is new else None

    fact = by_cases(context, nodes.zero(term - new), sides, in_case, covered)
    return (new, fact) if fact else (term, TRIVIAL)


def _special_indices(body: Node, x: Node) -> list[Node]:
    gaps = [f.args[0].args[0] for f in body.factors if f.op == "ind" and f.args[0].op == "eq"]
    inside = [entry for part in parts(body) if part.op == "sum" for entry in entries(part)]
    for first in inside:
        for second in (entry for entry in inside if entry.label == first.label):
            gaps += [
                a - b
                for a, b in zip(first.args, second.args, strict=False)
                if not (a.loose or b.loose)
            ]
    lines = (linear_in(gap, x) for gap in dict.fromkeys(gaps))
    found = (-line[1] * line[0] for line in lines if line and line[0] in (ONE, -ONE))
    return [index for index in dict.fromkeys(found) if x.label not in index.names]

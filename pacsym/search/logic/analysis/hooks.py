"""What the rest of the search asks about a series or an integral."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pacsym.kernel.language.terms import Var
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import Scope
from pacsym.kernel.logic.nodes import NUMBER, ONE, ZERO, Node, function, nonnegative
from pacsym.search.logic.analysis import integrals, series
from pacsym.search.logic.analysis.forms import HALF, at, total, varies
from pacsym.search.logic.analysis.premises import (
    Lost,
    attempt,
    cited,
    established,
    linearly,
    must,
    ruled,
    shared,
    shown,
)
from pacsym.search.logic.bounds import bounds_in, extreme
from pacsym.search.logic.context import GLANCE, SETTLE, Context
from pacsym.search.logic.facts import Fact, by_logic
from pacsym.search.logic.pool import pool_for
from pacsym.search.logic.scalars import law
from pacsym.search.logic.shapes import is_disjunction, outer_parts, unknowns, without
from pacsym.search.logic.steps import Rewrite, solved

_OTHER_START = "series from another start"
_QUARTERS = [function("pi") * HALF * turns for turns in range(5)]


def evaluated(context: Context, node: Node) -> Rewrite | None:
    """A rule of `simplify`. An antiderivative at its ends often leaves a power of 0 or 1."""
    if node.op in ("sin", "cos") and node.args[0] in _QUARTERS:
        return _at_a_quarter_turn(context, node)
    if node.op == "pow" and node.args[0] in (ZERO, ONE):
        lemma = law("1^y == 1") if node.args[0] is ONE else law("0^y == 0", "y > 0")
        return solved(node, context.cite(lemma, y=node.args[1]))
    if node.op != "sum":
        return None
    if node.args[0].op == "interval":
        return integrals.value(context, node)
    return series.value(context, node) if series.is_series(node.args[0]) else None


def _at_a_quarter_turn(context: Context, node: Node) -> Rewrite | None:
    turns = _QUARTERS.index(node.args[0])
    value = (0, 1, 0, -1)[(turns + (node.op == "cos")) % 4]
    return solved(node, context.cite(law(f"{node.op}({turns}*pi/2) == {value}")))


def converges(context: Context, goal: Node) -> Fact | None:
    domain = goal.args[0]
    if domain.op != "interval" and not series.is_series(domain):
        return None
    own = integrals.converges if domain.op == "interval" else series.converges
    return _from_a_known_one(context, goal) or own(context, goal) or _factor_bounded(context, goal)


@shared
def _from_a_known_one(context: Context, goal: Node) -> Fact:
    """The same function on a larger domain; or a series from another start, or shifted."""
    domain, f = goal.args
    for claim, fact in context.known.items():
        if is_disjunction(claim) and ~goal in (cases := claim.args[0].args):
            others = [context.known.get(case) for case in cases if case is not ~goal]
            if all(others):
                return by_logic(goal, fact, *filter(None, others))
        if claim.op != "integrable" or claim.args[0].op != domain.op or not claim.names & f.names:
            continue
        other, g = claim.args
        if domain.op == "integers" and series.is_series(other):
            for j in _shifts(f, g):
                values = {"a": g, "m": other.args[0], "n": domain.args[0], "j": j}
                if found := attempt(partial(cited, context, _OTHER_START, fact, **values)):
                    return established(found, goal)
        elif g is f and (same := attempt(ruled, context, "restrict", [domain, other, f])):
            masked = nodes.lam(lambda x: nodes.indicator(nodes.member(x, domain)) * f(x))
            if smaller := context.having(fact).by("dominated", other, masked, f, level=SETTLE):
                return established(same, goal, smaller)
    return must(None)


def _shifts(f: Node, g: Node) -> Iterator[Node]:
    k = nodes.symbol("?k")
    indices = [[i for p in nodes.subnodes(h(k)) if p.op == "at" for i in p.args] for h in (f, g)]
    gaps = [ZERO, *(i - j for i in indices[0] for j in indices[1] if not (i.loose or j.loose))]
    return (
        j for j in dict.fromkeys(gaps) if not varies(j, k) and nodes.primitive(g(k + j))[1] is f(k)
    )


@shared
def _factor_bounded(context: Context, goal: Node) -> Fact:
    """Put a bound in the place of a factor that is abstract, or that jumps."""
    domain, f = goal.args
    outer, x = context.inside(domain)
    inner, term = outer, f(x)
    if factor := rough_factor(term, x):
        if curved := attempt(_convex_size, inner, factor, x, domain):
            inner = inner.having(curved)
        for bound in dict.fromkeys(majorants(inner, factor, x, domain)):
            rest = without(term, factor)
            larger = nodes.abstract(x, bound * rest)
            known = context.prove(integrals.exists(domain, larger))
            if known and (each := attempt(_is_larger, inner, bound, factor)):
                each = cited(inner, "a larger factor", each, x=factor, y=bound, z=rest)
                return ruled(context, "dominated", [domain, f, larger], known, outer.leave(each))
    return must(None)


def _is_larger(context: Context, bound: Node, factor: Node) -> Fact:
    size = function("abs", factor)
    gap = nonnegative(function("abs", bound) - size)
    between = law("abs(x) <= y", "x <= y", "-x <= y")
    if fact := shown(context, nonnegative(bound - size)) or context.cite(
        between, SETTLE, x=factor, y=bound
    ):
        return linearly(context, gap, fact, cited(context, "a term is at most its size", x=bound))
    return must(shown(context, gap))


def _convex_size(context: Context, factor: Node, x: Node, domain: Node) -> Fact:
    declared = context.search.signature.declarations
    shapes = [
        d.op for d in declared if Var(factor.label) in d.args and d.op in ("convex", "concave")
    ]
    if not shapes or factor.args != (x,) or not integrals.is_finite(domain):
        raise Lost
    f = nodes.abstract(x, factor if shapes[0] == "convex" else -factor)
    return cited(context, "size of a convex function", f=f, x=x, a=domain.args[0], b=domain.args[1])


def rough_factor(term: Node, x: Node) -> Node | None:
    return next((f for f in term.factors if term.op != "+" and _is_rough(f, x)), None)


def _is_rough(factor: Node, x: Node) -> bool:
    atoms = [atom for atom in outer_parts(factor) if varies(atom, x) and atom is not x]
    return factor.op in ("abs", "max", "min") or any(
        a in unknowns(a) or a.op in ("floor", "ceil") for a in atoms
    )


def majorants(context: Context, factor: Node, x: Node, domain: Node) -> Iterator[Node]:
    size = function("abs", factor)
    if factor.op == "ind":
        yield ONE
    if factor.op in ("floor", "ceil"):
        yield function("abs", factor.args[0]) + 1
    pool = pool_for(context, nonnegative(size), GLANCE)
    facts = pool.relations if pool else []
    own = {atom.label for atom in unknowns(factor) if atom.op == "at" and atom.args}
    found = [
        [
            b
            for fact in facts
            for b in bounds_in(context, atom, side, fact)
            if own.isdisjoint(b.names) and atom not in outer_parts(b)
        ]
        for atom, side in ((size, 1), (factor, 1), (factor, -1))
    ]
    yield from found[0][:2]
    for high in found[1][:2]:
        for low in found[2][:2]:
            yield (
                high
                if context.prove(nonnegative(low))
                else function("abs", high) + function("abs", low)
            )
    if factor.op == "abs":
        yield factor.args[0]
    if factor.op in ("max", "min"):
        yield from factor.args if factor.op == "min" else ()
        yield total(function("abs", arg) for arg in factor.args)
    if bound := extreme(context, size, 1, x.names):
        yield bound
    if factor.op == "at" and len(factor.args) == 1:
        ends = [end for end in domain.args if end.kind == NUMBER]
        yield from _by_shape(context, factor, x, ends)


def _by_shape(context: Context, factor: Node, x: Node, ends: list[Node]) -> Iterator[Node]:
    """Bounds on a function that is declared monotone, convex or Lipschitz."""
    values = [nodes.replace(factor, {x.label: end}) for end in ends]
    edge = total(function("abs", value) for value in values)
    for declaration in context.search.signature.declarations:
        if Var(factor.label) in declaration.args:
            if declaration.op in ("increasing", "decreasing"):
                yield edge
            elif declaration.op in ("convex", "concave") and len(ends) == 2:
                yield edge + function("abs", at(factor, x, total(ends) * HALF)) * 2
            elif declaration.op == "lipschitz" and ends:
                slope = Scope(context.search.signature).value(declaration.args[1])
                step = factor.args[0] - values[0].args[0]
                yield function("abs", values[0]) + slope * function("abs", step)

"""The rules that give a series, an infinite product or an integral its value."""

from __future__ import annotations

from pacsym.kernel.language.functions import NAMED
from pacsym.kernel.language.parser import parse_term
from pacsym.kernel.language.sorts import Signature
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import Scope, domain_of, relation
from pacsym.kernel.logic.nodes import (
    ABOVE,
    BELOW,
    NUMBER,
    ONE,
    TRUE,
    ZERO,
    Node,
    between,
    conjunction,
    function,
    integer,
    nonnegative,
    over,
    zero,
)
from pacsym.kernel.logic.rules import Implication, ensure, rule, same_sums


def derivative(term: Node, x: Node) -> tuple[Node, Node]:
    """The derivative in a variable, and a condition at whose every point the term has it."""
    if term is x or x.label not in term.names:
        return ONE if term is x else ZERO, TRUE
    partials, needed = _partials(term, x)
    inner = [derivative(arg, x) for arg in term.args]
    total = sum((outer * slope for outer, (slope, _) in zip(partials, inner, strict=True)), ZERO)
    return total, conjunction([needed, *(condition for _, condition in inner)])


def _partials(term: Node, x: Node) -> tuple[list[Node], Node]:
    """The derivative in each argument, and where the outermost function has them."""
    match term.op, term.args:
        case "+", _:
            return list(map(nodes.constant, term.weights)), TRUE
        case "*", args:
            return [nodes.product(args[:k] + args[k + 1 :]) for k in range(len(args))], TRUE
        case "inv", (u,):
            return [-term * term], ~zero(u)
        case "pow", (u, p):
            is_whole = integer(p) & nonnegative(p - 1) if x.label not in p.names else ~TRUE
            partials = [p * function("pow", u, p - 1), term * function("log", u)]
            return partials, relation(u, ">", ZERO) | is_whole
    template = NAMED[term.op].derivative if term.op in NAMED else None
    ensure(template, f"no derivative of {term.op} is known")
    scope = Scope(Signature(), dict(zip(NAMED[term.op].parameters, term.args, strict=True)))
    formula = parse_term(str(template))
    return [scope.value(formula)], domain_of(term.op, term.args) & scope.defined(formula)


def continuity(term: Node, x: Node) -> Node:
    """If this holds throughout an interval, the term is continuous as a function on it."""
    if term is x or x.label not in term.names:
        return TRUE
    if term.op in NAMED and NAMED[term.op].continuous:
        own = TRUE
    elif term.op == "sqrt":
        own = nonnegative(term.args[0])
    elif term.op == "pow" and x.label not in term.args[1].names:
        u, p = term.args
        own = relation(u, ">", ZERO) | (nonnegative(p) & (nonnegative(u) | integer(p)))
    else:
        own = _partials(term, x)[1]
    return conjunction([own, *(continuity(arg, x) for arg in term.args)])


def _continuous(domain: Node, f: Node) -> Node:
    is_compact = domain.op == "interval" and all(end.kind == NUMBER for end in domain.args)
    ensure(is_compact, "an interval with two finite ends is needed")
    return over("all", domain, lambda x: continuity(f(x), x))


@rule
def continuous(domain: Node, f: Node) -> Implication:
    """On a compact interval it is bounded, and the measure is finite."""
    return _continuous(domain, f), over("integrable", domain, f)


@rule
def fundamental(domain: Node, f: Node, antiderivative: Node) -> Implication:
    """The fundamental theorem of calculus. A derivative of one sign is always integrable."""
    premise, (low, high) = _continuous(domain, antiderivative), domain.args

    def inside(claim: Node) -> Node:
        return over("all", domain, lambda x: zero(x - low) | zero(x - high) | claim(x))

    def is_derivative(x: Node) -> Node:
        slope, needed = derivative(antiderivative(x), x)
        return needed & zero(f(x) - slope)

    exists = over("integrable", domain, f)
    premise &= exists | inside(nodes.lam(lambda x: nonnegative(f(x))))
    rise = nodes.indicator(nonnegative(high - low)) * (antiderivative(high) - antiderivative(low))
    return premise & inside(nodes.lam(is_derivative)), exists & zero(over("sum", domain, f) - rise)


@rule
def affine(domain: Node, f: Node, scale: Node, offset: Node) -> Implication:
    """The change of variable to scale*x + offset, for a scale that is positive or -1."""
    ensure(domain.op == "interval", "only an integral has a change of variable")
    size, far = (ONE, {ABOVE: BELOW, BELOW: ABOVE}) if scale is -ONE else (scale, {})
    ends = [
        scale * end + offset if end.kind == NUMBER else far.get(end, end) for end in domain.args
    ]
    image = between("interval", *(reversed(ends) if far else ends))
    changed = nodes.lam(lambda x: size * f(scale * x + offset))
    return relation(size, ">", ZERO), same_sums(image, f, domain, changed)


@rule
def limit(domain: Node, f: Node, start: Node, bound: Node) -> Implication:
    """A bound on the parts up to each t, from some t on: monotone or dominated convergence."""
    nodes.expect(NUMBER, start)
    low, high = domain.args
    is_open = domain.op == "interval" or (domain.op == "integers" and high is ABOVE)
    ensure(is_open, "only an integral or a series to infinity is a limit")

    def is_early(t: Node) -> Node:
        return TRUE if high is ABOVE else relation(t, "<", high)

    def is_bounded(part: Node) -> Node:
        return over("integrable", part, f) & nonnegative(bound - over("sum", part, f))

    late = between(domain.op, start, high)
    parts = over("all", late, lambda t: ~is_early(t) | is_bounded(between(domain.op, low, t)))
    converges = over("integrable", domain, f) | over("all", domain, lambda x: nonnegative(f(x)))
    return is_early(start) & parts & converges, is_bounded(domain)


@rule
def product_limit(first: Node, f: Node, start: Node, scale: Node, bound: Node) -> Implication:
    """A bound on a multiple of each partial product, from some one on."""
    nodes.expect(NUMBER, first, start)

    def is_bounded(last: Node) -> Node:
        return nonnegative(bound - scale * over("prod", between("integers", first, last), f))

    converges = over("integrable", between("integers", first, ABOVE), lambda k: f(k) - 1)
    return converges & over("all", between("integers", start, ABOVE), is_bounded), is_bounded(ABOVE)

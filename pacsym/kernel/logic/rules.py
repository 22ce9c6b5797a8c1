"""The rules of the upper layer. Each gives its premises and its conclusion, and infers nothing.

An implication that a rule returns is true for all values of its symbols. The three rules that
change what is assumed are in `replay.py`. A function that a rule takes is a `lam` node.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pacsym.kernel.errors import Rejected
from pacsym.kernel.language.functions import NAMED
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import bounded, relation
from pacsym.kernel.logic.nodes import (
    DOMAIN,
    FALSE,
    NUMBER,
    ONE,
    OUTCOMES,
    TRUE,
    TRUTH,
    ZERO,
    Node,
    conjunction,
    function,
    indicator,
    integer,
    member,
    nonnegative,
    over,
    zero,
)

Implication = tuple[Node, Node]
RULES: dict[str, Callable[..., Implication]] = {}


def rule(define: Callable[..., Implication]) -> Callable[..., Implication]:
    RULES[define.__name__] = define
    return define


def ensure(condition: object, problem: str) -> None:
    if not condition:
        raise Rejected(problem)


def same(first: Node, second: Node) -> Node:
    if first is second:
        return TRUE
    if first.kind == DOMAIN and first.op == second.op:
        return conjunction(map(same, first.args, second.args))
    return (~first | second) & (~second | first) if first.kind == TRUTH else zero(first - second)


def without(domain: Node, element: Node) -> Node:
    return over("set", domain, lambda x: ~zero(x - element))


def same_sums(first: Node, f: Node, second: Node, g: Node) -> Node:
    """Both exist or neither does, and they are equal."""
    exist = same(over("integrable", first, f), over("integrable", second, g))
    return exist & same(over("sum", first, f), over("sum", second, g))


# Logic.


@rule
def logic(premise: Node, conclusion: Node) -> Implication:
    """By `and` and `not` alone."""
    ensure(not is_satisfiable(premise & ~conclusion), "this does not follow by logic alone")
    return premise, conclusion


def is_satisfiable(condition: Node) -> bool:
    literals = [c for c in condition.conjuncts if (~c).op != "and"]
    if condition in (TRUE, FALSE) or len(literals) == len(condition.conjuncts):
        return condition is not FALSE
    atom = condition
    while atom.op in ("and", "not"):
        atom = atom.args[0]
    choices = [literals] if literals else [[atom], [~atom]]
    return any(is_satisfiable(_supposing(condition, set(choice))) for choice in choices)


def _supposing(condition: Node, literals: set[Node]) -> Node:
    if condition.op == "and":
        return conjunction(_supposing(part, literals) for part in condition.args)
    if condition.op == "not":
        return ~_supposing(condition.args[0], literals)
    return TRUE if condition in literals else FALSE if ~condition in literals else condition


@rule
def specialise(universal: Node, value: Node) -> Implication:
    ensure(universal.op == "all", "only a statement about all members can be specialised")
    return universal & member(value, universal.args[0]), universal.args[1](value)


@rule
def congruence(node: Node, args: Sequence[Node]) -> Implication:
    """Equal parts make equal wholes. A binder looks at its body only on its domain."""
    premises = [
        over("all", node.args[0], lambda x, f=old, g=new: same(f(x), g(x)))  # type: ignore[misc]
        if old.op == "lam" and node.op != "independent"
        else same(old, new)
        for old, new in zip(node.args, args, strict=True)
    ]
    ensure(node.op != "lam", "a function is no term")
    return conjunction(premises), same(node, nodes.make(node.op, node.label, args))


@rule
def induction(domain: Node, claim: Node) -> Implication:
    """No integer from a start on, and no subset of a finite set, is the least that fails."""
    ensure(domain.op in ("range", "integers", "subsets"), "induction needs integers or subsets")
    ensure(domain.args[0] is not nodes.BELOW, "induction needs a start")

    def earlier(x: Node) -> Node:
        if domain.op == "subsets":
            return over("all", x, lambda element: claim(without(x, element)))
        return over("all", nodes.between("range", domain.args[0], x - 1), claim)

    return over("all", domain, lambda x: ~earlier(x) | claim(x)), over("all", domain, claim)


# Arithmetic. Everything else about numbers is a scalar theorem, used as a lemma.


@rule
def linear(goal: Node, rows: Sequence[Sequence[Node]]) -> Implication:
    """Each row is a weight times the terms of some relations, and the rows add up to a falsehood.

    The goal's negation may be among the relations. A goal `f == 0` is instead the rows' total.
    """
    total, is_strict, is_equation = ZERO, False, True
    for weight, *relations in rows:
        ops = [(~r).op + "!" if r.op == "not" else r.op for r in relations]
        ensure(set(ops) <= {"ge", "ge!", "eq"}, "a row takes equations and inequalities")
        ensure("eq" in ops or (weight.value or 0) > 0, "an inequality's weight must be positive")
        terms = (-(~r).args[0] if r.op == "not" else r.args[0] for r in relations)
        total += weight * nodes.product(terms)
        is_strict |= set(ops) <= {"ge!"}
        is_equation &= "eq" in ops
    if goal.op == "eq":
        ensure(is_equation and total is goal.args[0], "the equations do not add up to the goal")
    else:
        ensure(relation(total, ">" if is_strict else ">=", ZERO) is FALSE, "the rows are possible")
    used = (r for _, *relations in rows for r in relations if r is not ~goal)
    return conjunction(used), goal


@rule
def whole(term: Node) -> Implication:
    """Integers are closed under sums and products."""
    ensure(all(weight.q == 1 for _, weight in term.terms), "a weight is no integer")
    return conjunction(integer(f) for m, _ in term.terms for f in m.factors), integer(term)


@rule
def zero_or_one(condition: Node) -> Implication:
    """The normal form of an indicator may be a polynomial, but it has the indicator's value."""
    value = indicator(condition)
    cases = (~condition | zero(value - 1)) & (condition | zero(value))
    return TRUE, cases & nonnegative(value) & nonnegative(ONE - value)


# Finite sets, products and suprema.


@rule
def element(x: Node, domain: Node) -> Implication:
    """The members of a finite set are coded as integers."""
    nodes.expect(NUMBER, domain)
    return member(x, domain), integer(x)


@rule
def extensionality(first: Node, second: Node) -> Implication:
    """Membership of `subsets` makes both codes integers, on which the coding is one to one."""
    inside = member(first, nodes.make("subsets", "", [second]))
    return inside & member(second, nodes.make("subsets", "", [first])), zero(first - second)


@rule
def one_factor(domain: Node, f: Node, x: Node) -> Implication:
    """Finite domains only: an infinite product that does not exist is 0."""
    nodes.expect(NUMBER, domain)
    rest = over("prod", without(domain, x), f)
    return member(x, domain), zero(over("prod", domain, f) - f(x) * rest)


@rule
def no_factor(domain: Node, f: Node) -> Implication:
    return over("all", domain, lambda _: FALSE), zero(over("prod", domain, f) - 1)


@rule
def supremum(domain: Node, f: Node, bound: Node) -> Implication:
    """The least upper bound of values that are bounded, and of which there is one."""
    top = over("sup", domain, f)

    def is_above(level: Node) -> Node:
        return over("all", domain, lambda x: nonnegative(level - f(x)))

    exists = over("any", domain, lambda _: TRUE) & is_above(bound)
    return exists, is_above(top) & nonnegative(bound - top)


# Sums, series, expectations and integrals: each is Lebesgue's integral for a sigma-finite measure.


@rule
def positive(domain: Node, f: Node) -> Implication:
    """True too where the sum does not exist, since it is then 0."""
    return over("all", domain, lambda x: nonnegative(f(x))), nonnegative(over("sum", domain, f))


@rule
def additive(domain: Node, parts: Sequence[Sequence[Node]]) -> Implication:
    """Each part is a constant and a function."""
    combined = nodes.lam(lambda x: sum((c * f(x) for c, f in parts), ZERO))
    total = sum((c * over("sum", domain, f) for c, f in parts), ZERO)
    result = over("integrable", domain, combined) & zero(over("sum", domain, combined) - total)
    return conjunction(over("integrable", domain, f) for _, f in parts), result


@rule
def dominated(domain: Node, f: Node, bound: Node) -> Implication:
    """Measurability needs no proof: a term that might lack it cannot be an integrand."""
    size = nodes.lam(lambda x: function("abs", x))
    within = over("all", domain, lambda x: nonnegative(size(bound(x)) - size(f(x))))
    return over("integrable", domain, bound) & within, over("integrable", domain, f)


@rule
def bounded_parts(domain: Node, f: Node) -> Implication:
    """A continuous function of finitely many bounded terms is bounded."""

    def needs(g: Node) -> Node:
        term = g.args[0]
        if not term.loose or term.op == "ind":
            return TRUE
        parts = [nodes.make("lam", "", [arg]) for arg in term.args if arg.kind == NUMBER]
        if term.op in ("+", "*", "sqrt", "floor", "ceil") or (
            term.op in NAMED and NAMED[term.op].continuous
        ):
            return conjunction(map(needs, parts))
        if term.op == "pow" and not term.args[0].loose:
            return needs(parts[1])
        if term.op == "pow" and not term.args[1].loose:
            return needs(parts[0]) & nonnegative(term.args[1])
        if term.op in ("sum", "prod", "sup") and parts and not term.args[0].loose:
            body = nodes.make("lam", "", [term.args[1]])
            return over("all", term.args[0], lambda i: needs(nodes.lam(lambda x: body(x, i))))
        return bounded(domain, g)

    return needs(f), bounded(domain, f)


def absolutely(outer: Node, inner: Node, f: Node) -> Node:
    """By Tonelli's theorem, f is then integrable for the product of the two measures."""
    size = nodes.lam(lambda x: over("sum", inner, lambda y: function("abs", f(x, y))))
    each = over("all", outer, lambda x: over("integrable", inner, f(x)))
    return each & over("integrable", outer, size)


@rule
def exchange(outer: Node, inner: Node, f: Node) -> Implication:
    """Fubini's theorem. The inner sums that do not exist are a null set, and count as 0."""
    rows = nodes.lam(lambda x: over("sum", inner, f(x)))
    column = nodes.lam(lambda y: nodes.lam(lambda x: f(x, y)))
    columns = nodes.lam(lambda y: over("sum", outer, column(y)))
    result = over("integrable", outer, rows) & over("integrable", inner, columns)
    if _measure(inner) == "counting":  # no point is null
        result &= over("all", inner, lambda y: over("integrable", outer, column(y)))
    equal = zero(over("sum", outer, rows) - over("sum", inner, columns))
    return absolutely(outer, inner, f), result & equal


def _measure(domain: Node) -> str:
    return domain.op if domain is OUTCOMES or domain.op == "interval" else "counting"


@rule
def restrict(part: Node, whole: Node, f: Node) -> Implication:
    """On a part, the measure is that of the whole with the part's indicator as its density."""
    ensure(_measure(part) == _measure(whole), "the two domains have different measures")
    masked = nodes.lam(lambda x: indicator(member(x, part)) * f(x))
    return over("all", part, lambda x: member(x, whole)), same_sums(part, f, whole, masked)


@rule
def reindex(old: Node, new: Node, f: Node, there: Node, back: Node) -> Implication:
    """`back` takes the new indices to the old, one to one and onto, and `there` undoes it."""
    ensure(_measure(old) == _measure(new) == "counting", "only a sum can be indexed anew")
    onto = over("all", old, lambda x: member(there(x), new) & zero(back(there(x)) - x))
    into = over("all", new, lambda y: member(back(y), old) & zero(there(back(y)) - y))
    return onto & into, same_sums(old, f, new, nodes.lam(lambda y: f(back(y))))


@rule
def one_term(f: Node, x: Node) -> Implication:
    return integer(x), zero(over("sum", nodes.between("range", x, x), f) - f(x))


@rule
def length(low: Node, high: Node) -> Implication:
    size = over("sum", nodes.between("interval", low, high), lambda _: ONE)
    return nonnegative(high - low), zero(size - (high - low))

"""That a mean, a series or an integral exists. A mean that cannot be shown to may be a proviso."""

from __future__ import annotations

from collections.abc import Iterator

from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import app
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import COORDINATES, bounded, proviso
from pacsym.kernel.logic.nodes import NUMBER, OUTCOMES, ZERO, Node
from pacsym.search.logic import chance, values
from pacsym.search.logic.analysis import hooks
from pacsym.search.logic.bounds import extreme
from pacsym.search.logic.context import GLANCE, SETTLE, Context
from pacsym.search.logic.estimates import OUTCOME, ends, is_mean
from pacsym.search.logic.facts import Fact, assume, by_logic, part
from pacsym.search.logic.lemmas import applied, matching
from pacsym.search.logic.pool import pool_for
from pacsym.search.logic.shapes import outer_parts, quotient, without
from pacsym.search.logic.steps import specialised
from pacsym.search.logic.sums import pieces
from pacsym.search.logic.writer import Writer
from pacsym.syntax.plain import to_plain


def integrable(context: Context, goal: Node, level: int) -> Fact | None:
    domain, _body = goal.args
    may_assume = context.search.may_assume and not context.mode.get("frugal") and domain is OUTCOMES
    if may_assume and (fact := context.having(frugal=True).prove(goal)):
        return fact
    for fact in _ways(context, goal, level, may_assume):
        if fact and goal in fact.claim.conjuncts:
            return part(fact, goal)
    return _assumed(context, goal) if may_assume else None


def _exists(domain: Node, body: Node) -> Node:
    return nodes.binder("integrable", domain, body)


def _ways(context: Context, goal: Node, level: int, may_assume: bool) -> Iterator[Fact | None]:
    """Those that only pass to the means of parts come last, since parts may become provisos."""
    domain, body = goal.args
    known = _known(context, goal)
    if not may_assume:
        yield known.get(goal)
        yield _is_bounded(context, domain, body)
    split = pieces(body)
    if len(split) > 1 or split[0][0].value is None:
        yield context.by("additive", domain, split, level=level)
    yield hooks.converges(context, goal)
    if body.args[0].op != "+":
        yield from _of_monomial(context, goal, level, may_assume, known)
    if not may_assume:
        for match in matching(context, "concludes", goal):
            yield applied(context, *match, level)
    if domain is OUTCOMES and context.mode.get("thorough"):
        yield from _last_ways(context, body)
    if level >= SETTLE or (may_assume and any(f.op == "abs" for f in body.args[0].factors)):
        yield from _like_another(context, goal, known if level else {})


def _last_ways(context: Context, body: Node) -> Iterator[Fact | None]:
    """Slower ways, which are worth trying only to spare the user a proviso."""
    for match in matching(context, "rewrite", nodes.binder("sum", OUTCOMES, body)):
        yield applied(context, *match, GLANCE)
    low, high = ends(context, body(OUTCOME))
    for pair in values.choices(context, body(OUTCOME)):
        low, high = (nodes.function(op, *pair) for op in ("min", "max"))
    if low and high:
        fact = context.cite("variable between two bounds", SETTLE, X=body, a=low, b=high)
        yield fact and context.having(fact).cite("mean of a bounded variable", X=body)


def _known(context: Context, goal: Node) -> dict[Node, Fact]:
    pool = pool_for(context, goal, GLANCE)
    facts = {**context.known, **(pool.found if pool else {})}
    return {c: f for c, f in facts.items() if c.op == "integrable" and c.args[0] is goal.args[0]}


def _is_bounded(context: Context, domain: Node, body: Node) -> Fact | None:
    if domain is not OUTCOMES or not (fact := context.by("bounded_parts", domain, body)):
        return None
    return context.having(fact).cite("mean of a bounded variable", X=body)


def _of_monomial(
    context: Context, goal: Node, level: int, may_assume: bool, known: dict[Node, Fact]
) -> Iterator[Fact | None]:
    domain, body = goal.args
    monomial = body.args[0]
    for claim, whole in known.items() if not may_assume else ():
        yield _extracted(context.having(whole), claim, body)
    for factor in monomial.factors:
        if factor.op == "sum" and factor.args[0].kind == NUMBER and not factor.args[0].loose:
            rest, inside = (
                nodes.make("lam", "", [t]) for t in (without(monomial, factor), factor.args[1])
            )
            both = nodes.lam(lambda y: nodes.lam(lambda x: rest(x) * inside(x, y)))  # noqa: B023
            yield context.by("exchange", factor.args[0], domain, both, level=level)
            return
    if domain is not OUTCOMES:
        return
    if is_mean(monomial) and monomial.loose:
        yield from _of_inner_mean(context, body)
        return
    if fact := chance.law_of_original(context, body):
        for other in (
            p for p in nodes.subnodes(fact.claim) if p.op == "integrable" and p is not goal
        ):
            yield (exists := context.prove(other)) and by_logic(goal, fact, exists)
    if not may_assume:
        yield values.law_of(context, body)
    for first, second, _ in chance.halves(context, body):
        fact = context.cite("mean of an independent product", X=first, Y=second)
        both = nodes.lam(lambda w: first(w) * second(w))  # noqa: B023
        yield (
            fact
            if not fact or _exists(domain, both) is goal
            else _equal(context.having(fact), goal, both)
        )
    factors = [nodes.make("lam", "", [factor]) for factor in monomial.factors]
    tame = [f for f in factors if len(factors) > 1 and context.by("bounded_parts", domain, f)]
    if tame and len(tame) < len(factors):
        first = nodes.lam(lambda w: nodes.product(f(w) for f in tame))
        second = nodes.lam(lambda w: quotient(body(w), first(w)) or ZERO)
        if fact := context.by("bounded_parts", domain, first):
            yield context.having(fact).cite("bounded times integrable", X=first, Y=second)
    if len(factors) == 1 and monomial.op in ("abs", "sup") and may_assume:
        for match in matching(context, "concludes", goal):
            yield applied(context, *match, level)
    if may_assume and len(factors) == 2 and _are_entries_of_one_family(*monomial.factors):
        yield context.cite("product of square-integrable variables", X=factors[0], Y=factors[1])
    for claim in known if not may_assume else ():
        higher = claim.args[1].args[0].factors
        if len(set(higher)) == 1 and set(higher) == set(monomial.factors):
            at = context.having(known[claim])
            is_lower = len(higher) > len(factors) and len(higher) > 2
            yield at.cite("a lower moment", SETTLE, X=body, Y=claim.args[1]) if is_lower else None
    if known and not may_assume and not context.mode.get("squares"):
        squares = context.having(squares=True)
        for count in range(len(factors) // 2 + 1):
            first = nodes.lam(lambda w: nodes.product(f(w) for f in factors[:count]))  # noqa: B023
            second = nodes.lam(lambda w: nodes.product(f(w) for f in factors[count:]))  # noqa: B023
            if first is not second:
                yield squares.cite("product of square-integrable variables", X=first, Y=second)


def _of_inner_mean(context: Context, body: Node) -> Iterator[Fact | None]:
    """A mean that depends on another outcome: it is bounded, or is within a sum of sizes."""
    outer, first = context.inside(OUTCOMES)
    inner, second = outer.inside(OUTCOMES)
    term = body(first).args[1](second) if is_mean(body(first)) else ZERO
    low, high = (extreme(inner, term, side, first.names | second.names) for side in (-1, 1))
    if (
        low
        and high
        and (fact := context.cite("variable between two bounds", 2, X=body, a=low, b=high))
    ):
        yield context.having(fact).cite("mean of a bounded variable", X=body)
    yield from _like_another(context, _exists(OUTCOMES, body), {})
    if term.op == "abs":
        above = nodes.binder("sum", OUTCOMES, nodes.abstract(second, _sizes(term.args[0])))
        sides = {"X": body, "Y": nodes.abstract(first, outer.simplify(above)[0])}
        if fact := outer.prove(nodes.nonnegative(above - body(first)), 2):
            known = context.having(outer.leave(fact))
            yield known.cite("between zero and an integrable bound", SETTLE, **sides)


def _sizes(term: Node) -> Node:
    inside = term.args[0] if term.op == "abs" else term
    return sum((nodes.function("abs", m * weight) for m, weight in inside.terms), ZERO)


def _are_entries_of_one_family(first: Node, second: Node) -> bool:
    return first is not second and first.op == "at" and first.label == second.label


def _extracted(context: Context, claim: Node, body: Node) -> Fact | None:
    """One part of a combination that exists, where the other parts do."""
    split = pieces(claim.args[1])
    scale = next((scale for scale, f in split if f is body), None)
    if scale is None or not context.prove(~nodes.zero(scale)):
        return None
    unit = nodes.inverse(scale)
    others = [[-c * unit, f] for c, f in split if f is not body]
    fact = context.by("additive", claim.args[0], [[unit, claim.args[1]], *others])
    if not fact or scale.value is not None:
        return fact
    combined = nodes.lam(lambda x: body(x) * scale * unit)
    return _equal(context.having(fact), _exists(claim.args[0], body), combined)


def _equal(context: Context, goal: Node, other: Node) -> Fact | None:
    """It exists because it is, term by term, one that does."""
    domain, exists = goal.args[0], _exists(goal.args[0], other)
    same = context.by("congruence", goal, [domain, other], level=SETTLE)
    return same and (fact := context.prove(exists)) and by_logic(goal, same, fact)


def _like_another(context: Context, goal: Node, known: dict[Node, Fact]) -> Iterator[Fact | None]:
    domain, body = goal.args
    inner, x = context.inside(domain)
    if (simpler := inner.simplify(body(x))[0]) is not body(x):
        yield _equal(context, goal, nodes.abstract(x, simpler))
    for claim, fact in known.items():
        if claim.names & goal.names:
            yield context.having(fact).by("dominated", domain, body, claim.args[1], level=SETTLE)


def is_bounded(goal: Node) -> Node | None:
    """The function that an existential goal calls bounded, if that is what it says."""
    inner = (~goal).args[1].args[0]
    if inner.op != "not" or inner.args[0].op != "all" or inner.args[0].args[0] is not OUTCOMES:
        return None
    sizes = [p for p in nodes.subnodes((~goal).args[1](ZERO)) if p.op == "abs" and p.loose == 1]
    functions = (nodes.make("lam", "", [size.args[0]]) for size in sizes)
    return next((f for f in functions if bounded(OUTCOMES, f) is goal), None)


def _assumed(context: Context, goal: Node) -> Fact | None:
    """State the proviso for every value of the search's variables, and take this one."""
    search, writer = context.search, Writer(context.search.signature, tidy=False)
    names, variables = set(goal.names), list[Node]()
    for x, domain in reversed(search.domains.items()):
        if x.label in names:
            names |= domain.names
            variables.insert(0, x)
    is_nested = any(is_mean(p) and p.loose & 1 for p in outer_parts(goal.args[1].args[0]))
    if is_nested or any(search.domains[x] in (OUTCOMES, COORDINATES) for x in variables):
        return None
    ranges = "".join(
        f" for {writer.name(x.label)} in {to_plain(writer.write(search.domains[x]))}"
        for x in variables
    )
    mean = app("E", writer.write(goal.args[1](nodes.symbol("outcome'"))))
    text = f"{to_plain(mean)} is finite{ranges}"
    try:
        finite, defined = proviso(search.signature, text)
    except InputError:
        return None
    fact = specialised(context, assume(finite), *variables)
    if not fact or fact.claim is not goal:
        return None
    search.provisos.setdefault(finite, (text, defined))
    return fact

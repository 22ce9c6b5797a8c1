"""Bounding a probability by the form of its event: unions, intersections, and given events."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce
from itertools import chain, islice, product

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import FALSE, NUMBER, ONE, TRUE, ZERO, Node
from pacsym.search.logic import cumulants, tails
from pacsym.search.logic.bounds import bounds_in, sign_of
from pacsym.search.logic.chaining import from_library
from pacsym.search.logic.context import GLANCE, SETTLE, Context
from pacsym.search.logic.estimates import (
    OUTCOME,
    Estimate,
    Reading,
    as_read,
    at_most,
    chance,
    contained,
    deduced,
    ends,
    has_mean,
    is_mean,
    is_random,
    random_part,
    readings,
    relaxed,
    total,
    variable,
    widened,
)
from pacsym.search.logic.facts import TRIVIAL, Fact
from pacsym.search.logic.pool import pool_for
from pacsym.search.logic.shapes import (
    entries,
    is_disjunction,
    is_existential,
    linear_in,
    literal,
    outer_parts,
    signed,
    size,
)
from pacsym.search.logic.steps import by_cases

# The steps that it may take to see whether an event is within one that a given speaks of.
_COMPARING = 400


def of_sum(context: Context, domain: Node, body: Node) -> Iterator[Estimate]:
    """A finite sum of probabilities. What is given of its terms, other tactics add up."""
    inner, x = context.inside(domain)

    def prove(reading: Reading, each: Estimate, gap: Node) -> Fact | None:
        fact = deduced(inner, nodes.nonnegative(gap), each.prove(), as_read(inner, reading))
        return _added(context, inner, gap, fact)

    for reading in islice(readings(inner, -body(x)), 1):
        for each in (each for each in estimates(inner, reading.event) if each.kind != "given"):
            value = reading.weight * each.value - reading.rest
            proof = partial(prove, reading, each, value - body(x))
            yield Estimate(total(domain, x, value), each.kind, proof)


def _added(context: Context, inner: Context, gap: Node, fact: Fact | None) -> Fact | None:
    """The sum of a term that is not negative at the arbitrary member."""
    if not fact or not (x := inner.variable):
        return None
    known = context.having(inner.leave(fact, nodes.nonnegative(gap)))
    return known.by("positive", context.search.domains[x], nodes.abstract(x, gap))


def is_union(event: Node) -> bool:
    return is_existential(event) or is_disjunction(event)


def compared(context: Context, reading: Reading) -> Iterator[Estimate]:
    """Where the other side has probabilities too: the event of that side, or a bare union bound."""
    for other in islice(readings(context, -reading.rest), 1):
        if other.weight is reading.weight and other.rest is ZERO:

            def prove(other: Reading = other) -> Fact | None:
                inside = contained(context, reading.event, other.event, 2)
                value = reading.rest * nodes.inverse(reading.weight)
                return at_most(context, reading.event, value, inside, as_read(context, other))

            yield Estimate(reading.rest * nodes.inverse(reading.weight), "given", prove)
    if is_union(reading.event) and has_mean(reading.rest):
        yield from islice(estimates(context.having(unions=True), reading.event), 1)


def estimates(context: Context, event: Node) -> Iterator[Estimate]:
    context.search.spend(1)
    if not context.mode.get("unions"):
        yield from _by_givens(context, event)
    elif not is_union(event):
        yield Estimate(chance(event), "given", lambda: TRIVIAL)
        return
    if is_existential(event):
        yield from _of_any(context, event)
    elif is_disjunction(event):
        yield from _of_either(context, event)
    elif event.op == "and":
        yield from _of_both(context, event)
    elif event.op == "all":
        yield from _of_all(context, event)
    elif event.op == "eq":
        for larger in map(nodes.nonnegative, (event.args[0], -event.args[0])):
            yield from (widened(context, event, larger, e) for e in _at_an_end(context, larger))
    elif literal(event):
        yield from _at_an_end(context, event) if event.op == "ge" else ()
        if joined := _unfolded(context, event):
            yield from (widened(context, event, joined, e) for e in estimates(context, joined))
            yield from _by_lemmas(context, event)
        else:
            found = tails.estimates(context, event)
            first = next(found, None)
            yield from chain([first], found) if first else _by_lemmas(context, event)


def _sources(event: Node) -> set[str]:
    return {entry.label for entry in entries(event) if entry.args[-1] is OUTCOME}


def _by_givens(context: Context, event: Node) -> Iterator[Estimate]:
    """What is given of this event, or of one that may contain it."""
    pool = pool_for(context, nodes.nonnegative(chance(event)), GLANCE)
    found = []
    for fact in pool.relations if pool else ():
        term, sign = literal(fact.claim) or (ZERO, "!=")
        if sign == "!=" or not has_mean(term) or not any(map(has_mean, fact.assumptions)):
            continue
        for side in (term, -term) if sign == "==" else (term,):
            for reading in islice(readings(context, side), 1):
                value = reading.rest * nodes.inverse(reading.weight)
                if _sources(reading.event) == _sources(event) and value is not ONE:
                    prove = partial(_as_given, context, reading, value, fact)
                    found.append((reading.event, Estimate(value, "given", prove)))
    for larger, estimate in sorted(found, key=lambda pair: pair[0] is not event):
        inside = None
        with context.search.ration(_COMPARING):
            inside = contained(context, event, larger)
        if inside:
            yield widened(context, event, larger, estimate)
    bound = relaxed(context, chance(event), 1) if not found and size(event) < 30 else None
    if bound and not has_mean(bound):
        goal = nodes.nonnegative(bound - chance(event))
        yield Estimate(bound, "given", partial(context.prove, goal, SETTLE))


def _as_given(context: Context, reading: Reading, value: Node, fact: Fact) -> Fact | None:
    return at_most(context, reading.event, value, fact, as_read(context, reading))


def _by_lemmas(context: Context, event: Node) -> Iterator[Estimate]:
    """Markov's inequality, Chebyshev's and their like."""
    term, sign = literal(event) or (ZERO, "")
    larger = nodes.nonnegative(term) if sign == ">" else event
    if is_mean(atom := chance(larger)):
        for fact, price in from_library(context, atom, ()):
            for value in islice(bounds_in(context, atom, 1, fact), price):
                value = relaxed(context, value, 1) or value
                prove = partial(at_most, context, larger, value, fact)
                yield widened(context, event, larger, Estimate(value, "moments", prove))


def _unfolded(context: Context, event: Node) -> Node | None:
    """A bound on a size or on a maximum, as a union or an intersection."""
    term, sign = literal(event) or (ZERO, "")
    for atom in reversed(outer_parts(term)) if ">" in sign else ():
        if atom.op not in ("abs", "max", "min", "sup") or not is_random(atom):
            continue
        if not (line := linear_in(term, atom)) or not (way := sign_of(context, line[0])):
            continue

        def at(value: Node, line: tuple[Node, Node] = line) -> Node:
            return signed(line[0] * value + line[1], sign)

        if atom.op == "sup":
            domain, body = atom.args
            return nodes.over("any" if way > 0 else "all", domain, lambda x: at(body(x)))  # noqa: B023
        first, second = map(at, (atom.args[0], -atom.args[0]) if atom.op == "abs" else atom.args)
        return first | second if (way > 0) == (atom.op != "min") else first & second
    return None


def _at_an_end(context: Context, event: Node) -> Iterator[Estimate]:
    """A sum that is as large as it can be, such as a count of no mistakes, has each term so."""
    varying = random_part(event.args[0])
    if not (found := cumulants.as_independent_sum(context, varying)):
        return
    (domain, term), threshold = found, varying - event.args[0]
    inner, x = context.inside(domain)
    top = ends(inner, term)[1]
    if not top or context.simplify(threshold - total(domain, x, top))[0] is not ZERO:
        return
    every = nodes.binder("all", domain, nodes.abstract(x, nodes.nonnegative(term - top)))
    sides = {"X": variable(term, x), "b": nodes.abstract(x, top), "H": domain, "t": threshold}

    def prove(each: Estimate) -> Fact | None:
        fact = context.cite("a sum at its largest", SETTLE, **sides)
        return at_most(context, event, each.value, fact, each.prove())

    yield from (each._replace(prove=partial(prove, each)) for each in _of_all(context, every))


def _of_any(context: Context, event: Node) -> Iterator[Estimate]:
    domain, lacks = (~event).args
    is_series = domain.op == "integers" and domain.args[0].kind == NUMBER
    if not (domain.kind == NUMBER or is_series) or is_random(domain):
        return
    inner, x = context.inside(domain)
    one = ~lacks(x)

    def prove(each: Estimate) -> Fact | None:
        if is_series and (fact := each.prove()):
            known = context.having(inner.leave(fact, nodes.nonnegative(each.value - chance(one))))
            sides = {"A": variable(one, x), "p": nodes.abstract(x, each.value)}
            return known.cite("countable union bound", 2, m=domain.args[0], **sides)
        added = _added(context, inner, each.value - chance(one), each.prove())
        union = context.cite("union bound", A=variable(one, x), H=domain)
        return at_most(context, event, total(domain, x, each.value), added, union)

    for each in estimates(inner, one):
        yield Estimate(total(domain, x, each.value), each.kind, partial(prove, each))


def _of_either(context: Context, event: Node) -> Iterator[Estimate]:
    first, *others = (~case for case in event.args[0].args)
    second = reduce(Node.__or__, others)

    def prove(one: Estimate, other: Estimate) -> Fact | None:
        events = {"A": variable(first), "B": variable(second), "C": variable(event)}
        union = context.cite("union of two events", SETTLE, **events)
        if not (fact := one.prove()):
            return None
        return at_most(context, event, one.value + other.value, union, fact, other.prove())

    left = list(islice(estimates(context, first), 8))
    pairs = list(product(left, islice(estimates(context, second), 8))) if left else []
    for one, other in [pair for pair in pairs if pair[0].kind == pair[1].kind] or pairs[:3]:
        yield Estimate(one.value + other.value, one.kind, partial(prove, one, other))


def _of_both(context: Context, event: Node) -> Iterator[Estimate]:
    """What is not random is a filter, and may be supposed. Of the rest, one conjunct is kept."""
    test = nodes.conjunction(claim for claim in event.args if not is_random(claim))
    rest = nodes.conjunction(filter(is_random, event.args))
    if test is TRUE:
        for one in sorted(event.args, key=size, reverse=True)[:3]:
            yield from (widened(context, event, one, e) for e in estimates(context, one))
        return

    def prove(each: Estimate, value: Node) -> Fact | None:
        goal = nodes.nonnegative(value - chance(event))

        def in_case(inner: Context) -> Fact | None:
            if inner.supposed is test:
                return deduced(inner, goal, widened(inner, event, rest, each).prove())
            never = contained(inner, event, FALSE)
            return deduced(inner, goal, never, inner.prove(nodes.nonnegative(value), 2))

        return by_cases(context, goal, (test, ~test), in_case)

    for each in estimates(context.supposing(test), rest):
        for value in (each.value, nodes.indicator(test) * each.value):
            yield Estimate(value, each.kind, partial(prove, each, value))


def _of_all(context: Context, event: Node) -> Iterator[Estimate]:
    domain, body = event.args
    if domain.kind != NUMBER or is_random(domain):
        return
    inner, x = context.inside(domain)
    family = variable(body(x), x)
    if not context.prove(
        nodes.make(
            "independent",
            "",
            [nodes.lam(lambda i: nodes.lam(lambda w: nodes.indicator(family(i, w))))],
        )
    ):
        return

    def prove(each: Estimate, value: Node) -> Fact | None:
        if not (fact := each.prove()):
            return None
        known = context.having(inner.leave(fact, nodes.nonnegative(each.value - chance(body(x)))))
        bounds = nodes.abstract(x, each.value)
        found = known.cite("independent events, each bounded", A=family, H=domain, p=bounds)
        return at_most(context, event, value, found)

    for each in islice(estimates(inner, body(x)), 3):
        loose = nodes.function("exp", total(domain, x, each.value - 1))
        for value in (loose, nodes.binder("prod", domain, nodes.abstract(x, each.value))):
            yield Estimate(value, each.kind, partial(prove, each, value))


def covered(context: Context, reading: Reading) -> Iterator[Estimate]:
    """The event may be within the union of all that the givens call unlikely."""
    said = (
        claim
        for claim in context.known
        if has_mean(claim) and context.known[claim].rule == "assume"
    )
    events = [e for claim in said if (e := _unlikely(context, claim))]
    larger = reduce(Node.__or__, events[:5], FALSE)
    if larger is not FALSE and larger is not reading.event:
        for estimate in islice(estimates(context, larger), 1):
            yield widened(context, reading.event, larger, estimate)


def _unlikely(context: Context, claim: Node) -> Node | None:
    if claim.op == "all" and claim.args[0].kind == NUMBER:
        inner, x = context.inside(claim.args[0])
        event = _unlikely(inner, claim.args[1](x))
        return event and ~nodes.binder("all", claim.args[0], nodes.abstract(x, ~event))
    if is_disjunction(claim):
        cases = [~case for case in claim.args[0].args if has_mean(case)]
        test = nodes.conjunction(case for case in claim.args[0].args if not has_mean(case))
        event = _unlikely(context.supposing(test), cases[0]) if len(cases) == 1 else None
        return event and event & test
    term, sign = literal(claim) or (ZERO, "")
    found = next(readings(context, term), None) if ">" in sign else None
    return found.event if found and found.rest is not found.weight else None

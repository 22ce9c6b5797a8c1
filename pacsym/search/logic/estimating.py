"""Proving a goal by an estimate of one of its probabilities or means, as the goal writes it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice, product
from typing import NamedTuple

from pacsym.kernel.logic.nodes import NUMBER, ZERO, Node
from pacsym.search.logic import cumulants, events, jensen
from pacsym.search.logic.bounds import direction
from pacsym.search.logic.context import SETTLE, Context, remembered
from pacsym.search.logic.estimates import (
    OUTCOME,
    Estimate,
    Reading,
    as_read,
    deduced,
    has_mean,
    is_chance,
    is_mean,
    readings,
)
from pacsym.search.logic.facts import Fact
from pacsym.search.logic.shapes import literal, outer_parts, parts, signed, swapped, unknowns

_MOST = 16


class Option(NamedTuple):
    """The goal's term with an estimate put in."""

    term: Node
    estimate: Estimate
    reading: Reading | None = None


def by_estimates(context: Context, goal: Node, level: int) -> Fact | None:
    if ">" not in (literal(goal) or (ZERO, ""))[1] or not has_mean(goal):
        return None
    # Simplifying a union or a sum inside an event is slow, and only hides its form.
    is_first = not context.search.progress and not context.locals
    if level == SETTLE and not (is_first and any(map(_is_compound, outer_parts(goal)))):
        return None
    context.search.progress += 1
    try:
        return next(filter(None, _attempts(context, goal, level)), None)
    finally:
        context.search.progress -= 1


def _is_compound(atom: Node) -> bool:
    binders = (p for p in parts(atom) if p.op in ("sum", "sup", "all") and p.loose)
    return is_chance(atom) and any(binder.args[0].kind == NUMBER for binder in binders)


def _attempts(context: Context, goal: Node, level: int) -> Iterator[Fact | None]:
    """Every likely option is tried quickly before any is tried hard, and unlikely ones last."""
    likely, unlikely = [], []
    for option in _options(context, (literal(goal) or (ZERO,))[0], level):
        context.search.spend(2)
        if _is_foreign(context, goal, option):
            unlikely.append(option)
        else:
            likely.append(option)
            yield _closed(context, goal, option, SETTLE)
    for option in likely[: 2 if level == SETTLE else 6]:
        # An estimate that is itself a mean could be estimated again for ever.
        is_mean_again = option.estimate.kind in ("given", "Jensen", "moments")
        step = is_mean_again and has_mean(option.estimate.value)
        yield _closed(context, goal, option, max(level, 2) - step)
    for option in unlikely[: 3 * (level - 1)]:
        yield _closed(context, goal, option, level - 1)


def _is_foreign(context: Context, goal: Node, option: Option) -> bool:
    """Whether the estimate turns on a variable that nothing relates to what is claimed."""
    related = {a for c in context.known if literal(c) and len(unknowns(c)) > 1 for a in unknowns(c)}
    own = [atom for atom in unknowns(goal) if not is_chance(atom)]
    related.update(p for atom in own for p in unknowns(context.simplify(atom)[0]))
    found = unknowns(context.simplify(option.estimate.value)[0]) if option.reading else ()
    return any(atom.op == "at" and not atom.args and atom not in related for atom in found)


def _closed(context: Context, goal: Node, option: Option, level: int) -> Fact | None:
    rest = context.prove(signed(option.term, (literal(goal) or (ZERO, ""))[1]), level)
    if not rest or not (fact := _proof(context, option.estimate)):
        return None
    read = [as_read(context, option.reading)] if option.reading else []
    return deduced(context, goal, rest, fact, *read)


@remembered
def _proof(context: Context, estimate: Estimate) -> Fact | None:
    return estimate.prove()


def _options(context: Context, term: Node, level: int) -> Iterator[Option]:
    read = list(islice(readings(context, term), 3))
    for source, reading in product((events.compared, _of_event), read):
        for estimate in islice(source(context, reading), _MOST):
            yield Option(reading.rest - reading.weight * estimate.value, estimate, reading)
    for atom in outer_parts(term) if level > SETTLE else ():
        if atom.op == "sum" and has_mean(atom) and (way := direction(context, term, atom)):
            for estimate in islice(_of_atom(context, atom, -way), _MOST):
                yield Option(swapped(term, {atom: estimate.value}), estimate)


def _of_event(context: Context, reading: Reading) -> Iterator[Estimate]:
    return chain(events.covered(context, reading), events.estimates(context, reading.event))


def _of_atom(context: Context, atom: Node, side: int) -> Iterator[Estimate]:
    if is_mean(atom):
        yield from cumulants.of_mean(context, atom.args[1](OUTCOME)) if side > 0 else ()
        yield from jensen.estimates(context, atom.args[1](OUTCOME), side)
    elif side > 0 and atom.args[0].kind == NUMBER:
        yield from events.of_sum(context, *atom.args)

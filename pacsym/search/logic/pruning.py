"""Small models of the givens, which show at once that most goals that are tried are false."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any

from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.sorts import MOMENTS, is_infinite, signature
from pacsym.kernel.language.terms import App, Formula, Statement, binding, subterms
from pacsym.kernel.logic.nodes import END, NUMBER, OUTCOMES, Node
from pacsym.kernel.numeric.numbers import OutsideDomain
from pacsym.search.logic.context import Context, remembered
from pacsym.search.logic.worlds import Outcome, Sample, Unknown, World
from pacsym.search.models.extract import Extraction
from pacsym.search.models.ground import Ground
from pacsym.search.models.shapes import Survey
from pacsym.search.models.sizes import Sizes
from pacsym.search.models.tape import Tape, Unfit
from pacsym.search.models.walk import State, Walk
from pacsym.search.refute import FALSE
from pacsym.search.refute.estimate import Budget, Exhausted

_WORLDS = 14
_SAMPLES = 20
_STEPS = 500_000
_LEVELS = (0, 1, 0, 1, 2, 1, 2, 2) * 3
_WORK_PER_STEP = 300
_LONG_TURN, _LONG = 4, 9
_SHAKES = 24
_NUDGES = (1 / 16, 1 / 8, 3 / 16, 3 / 8, 5 / 8, 3 / 2)


def worlds_for(statement: Statement) -> list[World]:
    """They meet the givens as far as floats can tell, and are as near as was found to failing."""
    if any(map(_has_free_parameter, statement.given)):
        return []
    given = tuple(filter(_has_models, statement.given))
    if any(map(_is_met_roughly, given)):
        return []
    statement = replace(
        statement, given=given, claim=statement.claim if _has_models(statement.claim) else FALSE
    )
    names, random, budget = signature(statement), Random(0), Budget(_STEPS)
    survey, found = Survey(names, statement.integers), list[World]()
    sizes = Sizes(survey, budget, random)
    with suppress(Exhausted, Unfit):
        for turn, level in enumerate(_LEVELS):
            shape = survey.shape(random, level)
            shape.dimension = 2
            if turn == _LONG_TURN and not names.random:  # Much is true of short ranges alone.
                shape.sizes |= dict.fromkeys(survey.integers & set(shape.sizes), _LONG)
            with suppress(Unfit, Undecided, OutsideDomain):
                sizes.fit(shape)
                (ground := Ground(Tape(budget, 1500), survey, shape)).run()
                walk = Walk(ground.tape, random, [float(x) for x in survey.numerals])
                walk.heat = 1
                failing = next(walk.states(3), None)
                plain = walk.settle(walk.start(), set(), 8)
                shaken = (start := plain or walk.best_state) and _shaken(walk, start, random)
                for state in filter(None, (failing or walk.best_state, shaken)):
                    found.append(World(Extraction(ground, state, {}).model(False, 8), names))
            if len(found) >= _WORLDS:
                break
    return found


def _shaken(walk: Walk, state: State, random: Random) -> State:
    """The search for models likes round and equal values, at which too much is true."""
    reals = [unknown for unknown in walk.tape.unknowns if unknown.kind == "real"]
    for unknown in random.choices(reals, k=min(3 * len(reals), _SHAKES)):
        value = state[unknown.node] + random.choice((-1, 1)) * random.choice(_NUDGES)
        if unknown.low < value < unknown.high:
            walk.move(tried := state.copy(), unknown, value)
            state = walk.settle(tried, {unknown.node}, 0) or state
    return state


def _has_free_parameter(formula: Formula) -> bool:
    """A model meets what is given of a mean for every real only at the few that it was built on."""
    binds = (binding(part) for term in formula.terms for part in subterms(term))
    return any(
        isinstance(part, App) and part.op in MOMENTS
        for bind in binds
        if bind and isinstance(bind.domain, App) and bind.domain.op in ("Reals", "interval")
        for part in subterms(bind.body)
    )


def _has_models(formula: Formula) -> bool:
    parts = (part for term in formula.terms for part in subterms(term))
    return not any(
        isinstance(part, App) and part.op in ("defined", "bounded", "fixed") for part in parts
    )


def _is_met_roughly(formula: Formula) -> bool:
    """The search for models only samples a half-line and estimates an integral."""
    parts = (part for term in formula.terms for part in subterms(term) if isinstance(part, App))
    return any(
        part.op == "integral" or (part.op == "interval" and any(map(is_infinite, part.args)))
        for part in parts
    )


@remembered
def samples(context: Context) -> tuple[Sample, ...]:
    search = context.search
    if context.parent is None:
        return tuple(Sample(world, {}, search.witnesses) for world in search.worlds or ())
    found = samples(context.parent)
    if context.supposed is None:
        return found
    if x := context.variable:
        random = Random(len(search.domains))
        wider = [
            Sample(s.world, s.named | {x: value}, s.witnesses)
            for s in found
            for value in _some(s, search.domains[x], random)
        ]
        random.shuffle(wider)
        return tuple(wider[:_SAMPLES])
    return tuple(sample for sample in found if truth(sample, context.supposed))


def _some(sample: Sample, domain: Node, random: Random) -> Iterator[Any]:
    if domain is OUTCOMES:
        yield from (Outcome({}, random) for _ in range(3))
        return
    with suppress(Unknown, TypeError):
        if domain.kind == NUMBER:
            sample.value(domain)
            yield from sample.members(domain, ())
            return
        low, high = (None if end.kind == END else sample.value(end) for end in domain.args)
        for step in (0.0, 1.0, 3.0) if domain.op == "integers" else (0.1, 0.6, 0.95):
            if low is not None and high is not None:
                yield from [low + step * (high - low)] * (low <= high)
            else:
                size = step if domain.op == "integers" else step / (1.1 - step)
                yield (
                    low + size if low is not None else high - size if high is not None else size - 1
                )


def truth(sample: Sample, claim: Node) -> bool | None:
    try:
        return bool(sample.value(claim))
    except Unknown:
        return None


def is_refuted(context: Context, goal: Node) -> bool:
    """Whether the goal fails on a sample. Until the search has asked for worlds, there is none."""
    if not (worlds := context.search.worlds):
        return False
    before = sum(world.work for world in worlds)
    try:
        return any(truth(sample, goal) is False for sample in samples(context))
    finally:
        context.search.steps_left -= (sum(world.work for world in worlds) - before) / _WORK_PER_STEP

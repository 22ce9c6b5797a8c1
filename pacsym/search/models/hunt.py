"""The order in which shapes are tried, and what is put before the judge."""

from __future__ import annotations

import random
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.sorts import signature
from pacsym.kernel.language.terms import (
    Statement,
    Term,
)
from pacsym.kernel.models.judge import Judge
from pacsym.kernel.models.model import Model
from pacsym.kernel.numeric.evaluate import Finding
from pacsym.kernel.numeric.numbers import OutsideDomain
from pacsym.search import refute
from pacsym.search.models import handoff
from pacsym.search.models.advice import Prover
from pacsym.search.models.extract import Extraction, is_in_range, simplified, ugliness
from pacsym.search.models.floats import INF, TIE, estimate
from pacsym.search.models.ground import Ground
from pacsym.search.models.shapes import Shape, Survey, smaller
from pacsym.search.models.sizes import Sizes
from pacsym.search.models.tape import Node, Tape, Unfit
from pacsym.search.models.walk import State, Walk
from pacsym.search.refute.estimate import Budget, Exhausted

_STEPS = 12_000_000
_MOST_HANDOFFS = 4
# Tidying is paid for apart, so that a failure found with the last step is not lost.
_TIDYING_STEPS = 250_000
# After a model on which the claim has no value, the search goes on briefly for a false one.
_SECOND_THOUGHTS = 1_200_000
# After a counterexample, it goes on more briefly for a smaller or plainer one.
_FOR_A_PLAINER = 150_000
_PLAIN, _FEW = 5.5, 12
_STEPS_PER_JUDGE_STEP = 40
_STEPS_PER_PROOF = 150_000
_SHAPES_BEFORE_LEVEL = (2, 9, 24, 50, 110)
_NO_MODEL = ("O", "Omega", "Theta", "tends", "constant", "defined", "bounded", "fixed")


@dataclass(frozen=True)
class Found:
    """A model, and the adviser that knows the certificates that the judge needs for it."""

    model: Model
    finding: Finding
    adviser: Prover


class Hunt:
    def __init__(self, statement: Statement, effort: float, tidy: bool = True) -> None:
        self.statement, self.effort, self.tidy = statement, effort, tidy
        self.survey = Survey(signature(statement), statement.integers)
        self.budget, self.adviser = Budget(_STEPS * effort), Prover(long_proofs=round(6 * effort))
        # Seeding by the budget keeps a longer search from repeating a shorter one.
        self.random = random.Random(int(self.budget.total))
        self.numerals = [float(x) for x in self.survey.numerals]
        self.undefined: Found | None = None
        self.promising: list[tuple[Ground, Walk]] = []
        # By how much a claim must seem to fail, where the tape only estimates it.
        self.is_glance = effort < 0.1
        self.clearance = 5e-3 if self.is_glance else 5e-5
        # The plainest counterexample so far, with its shape and how far from plain it is.
        self.best: tuple[float, Found, Shape] | None = None
        self.refusals = {"false": 0, "undefined": 0}

    def run(self) -> Found | None:
        if not any(part.op in _NO_MODEL for part in self.survey.parts):
            with suppress(Exhausted, Unfit):
                self._search()
        if not (self.best or self.undefined or self.is_glance):
            return self._by_the_scalar_refuter()
        return self.best[1] if self.best else self.undefined

    def _by_the_scalar_refuter(self) -> Found | None:
        """On the small tapes that came nearest, and on the smallest."""
        small = [
            (ground, walk)
            for ground, walk in self.promising
            if walk.best < 1 and len(ground.tape.unknowns) <= handoff.MOST_UNKNOWNS
        ]
        nearest = sorted(small, key=lambda pair: pair[1].best)
        plainest = sorted(small, key=lambda pair: (pair[1].best > 0.05, len(pair[0].tape.nodes)))
        tried: set[Statement] = set()
        for ground, walk in (pair for both in zip(nearest, plainest, strict=True) for pair in both):
            statement = handoff.as_scalar(tape := ground.tape, walk.best_state)
            if statement is None or statement in tried:
                continue
            if len(tried) == _MOST_HANDOFFS:
                break
            tried.add(statement)
            if point := refute.find_counterexample(statement, self.effort / 4 / _MOST_HANDOFFS):
                state, self.budget.left = walk.best_state.copy(), _TIDYING_STEPS
                names = {unknown.node: handoff.name_of(unknown.node) for unknown in tape.unknowns}
                known = {node: point[name] for node, name in names.items() if name in point}
                for node, term in known.items():
                    state[node] = estimate(term, {})
                walk.run(state, tape.program)
                if found := self._judge(ground, state, known)[0]:
                    return found
        return None

    def _search(self) -> None:
        sizes = Sizes(self.survey, self.budget, self.random)
        promising = self.promising
        for turn in count():
            self.budget.spend(600)
            level = sum(turn >= before for before in _SHAPES_BEFORE_LEVEL)
            level = self.random.randint(1, level) if level > 2 and turn % 2 else level
            if level > 1 and promising and not self.best and self.random.random() < 0.35:
                rivals = self.random.sample(promising, min(3, len(promising)))
                ground, walk = min(
                    rivals, key=lambda pair: pair[1].best + len(pair[0].tape.nodes) / 5000
                )
                starts, moves = 2, self.random.choice((15, 40, 100))
            else:
                if self.best:
                    shape, level = smaller(self.best[2], self.random), min(level, 1)
                else:
                    shape = self.survey.shape(self.random, level)
                largest = min(400 * 2**level + 20 * turn, self.budget.total / 100, 30_000)
                ground = Ground(Tape(self.budget, int(max(largest, 1500))), self.survey, shape)
                try:
                    sizes.fit(shape)
                    ground.run()
                except Unfit:
                    continue
                if ground.tape.claim == ground.tape.true:
                    continue
                walk = Walk(ground.tape, self.random, self.numerals)
                starts, moves = 3, 5 + 3 * level
                promising += [(ground, walk)] * bool(ground.tape.unknowns)
            self._explore(ground, walk, starts, moves, level)

    def _explore(self, ground: Ground, walk: Walk, starts: int, moves: int, level: int) -> None:
        # A large tape gets fewer tries, so that it does not starve the others.
        stop = self.budget.left - moves * starts * 1500
        for _ in range(starts if ground.tape.unknowns else 1):
            walk.heat = self.random.randint(0, min(level + 1, 3))
            for state in walk.states(moves):
                if (finding := self._seems(ground.tape, state)) and is_in_range(ground.tape, state):
                    self._confirm(ground, walk, state, finding)
                    break
            if self.budget.left < stop:
                break

    def _seems(self, tape: Tape, state: State) -> Finding | None:
        margin = state[tape.claim]
        if margin != margin:
            is_wanted = not (self.undefined or self.best) and self.refusals["undefined"] < 4
            is_wanted = is_wanted and not (self.is_glance and tape.claim in tape.rough)
            overflows = any(
                x in (INF, -INF) and op[:2] != "if"  # abs of a series' pair of terms can overflow
                for x, (op, _, _) in zip(state, tape.nodes, strict=True)
            )
            return "undefined" if is_wanted and not overflows else None
        if tape.claim in tape.rough:
            is_tie = margin == -TIE and not self.refusals["false"]
            return "false" if margin < -self.clearance or is_tie else None
        return (
            "false" if margin < -1e-8 or (margin == -TIE and self.refusals["false"] < 8) else None
        )

    def _confirm(self, ground: Ground, walk: Walk, state: State, finding: Finding) -> None:
        def will_do(tried: State) -> bool:
            # An estimate that only just fails is as likely a false alarm.
            claim = ground.tape.claim
            is_doubtful = claim in ground.tape.rough and tried[claim] > state[claim] / 2
            return self._seems(ground.tape, tried) == finding and not is_doubtful

        plain, left = state, self.budget.left
        self.budget.left = _TIDYING_STEPS
        with suppress(Exhausted):
            for plain in simplified(walk, state, will_do):  # noqa: B007
                pass
        cost, self.budget.left = _TIDYING_STEPS - self.budget.left, left
        blemishes = [ugliness(plain[unknown.node]) for unknown in ground.tape.unknowns]
        clutter = (
            sum(blemishes)
            + len(blemishes)
            + sum(abs(float(x)) for x in ground.shape.sizes.values())
        )
        if self.best and clutter >= self.best[0]:
            self.budget.spend(cost)
            return
        found, spent = self._judge(ground, plain)
        if found is None and plain is not state and not ground.tape.rough:
            found, more = self._judge(ground, state)
            spent += more
        if found and found.finding == "false":
            is_first, self.best = self.best is None, (clutter, found, ground.shape)
            is_ugly = max(blemishes, default=0) > _PLAIN
            is_large = len(blemishes) > _FEW
            if not self.tidy or not (is_ugly or is_large or (ground.shape.level > 0 and is_first)):
                raise Exhausted
            if is_first:
                more = _FOR_A_PLAINER * (
                    1 + 3 * is_ugly + 5 * (is_large and ground.shape.level > 2)
                )
                self.budget.left = cost + spent + more
        elif found:
            self.undefined = self.undefined or found
            self.budget.left = min(left, _SECOND_THOUGHTS)
        else:
            self.refusals[finding] += 1
            if finding == "false":
                self.clearance = min(2 * max(self.clearance, -state[ground.tape.claim]), 0.4)
        self.budget.spend(cost + spent)

    def _judge(
        self, ground: Ground, state: State, known: Mapping[Node, Term] = {}
    ) -> tuple[Found | None, float]:
        """What the kernel confirms, and the steps that asking cost."""
        calls, steps, found = self.adviser.calls, 100, None
        horizons = (
            (40, 400)
            if ground.tape.rough
            else (ground.shape.listed + 32 * bool(ground.survey.endless),)
        )
        with suppress(Undecided, OutsideDomain, RecursionError):
            extraction = Extraction(ground, state, known)
            for keep_null in (False, True)[: 1 + ground.shape.null_outcomes]:
                for horizon in horizons:
                    self.adviser.failures = 0
                    model = extraction.model(keep_null, horizon)
                    judge = Judge(self.statement, model, self.adviser)
                    finding = judge.finding()
                    steps += judge.steps
                    if finding != "undecided" or "too close" not in str(judge.cause):
                        break
                if finding in ("false", "undefined"):
                    found = Found(model, finding, self.adviser)
                    break
        return found, steps * _STEPS_PER_JUDGE_STEP + (
            self.adviser.calls - calls
        ) * _STEPS_PER_PROOF

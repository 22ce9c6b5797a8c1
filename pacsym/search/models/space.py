"""Random cells, laid over independent factors so that the declarations hold by construction."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from pacsym.kernel.language.sorts import TRUTH
from pacsym.kernel.models.model import Cell
from pacsym.kernel.models.scalars import Path, paths
from pacsym.search.models.shapes import Shape, Survey
from pacsym.search.models.tape import Node, Tape, Unfit

_Result = TypeVar("_Result")


@dataclass
class Column:
    """A cell's value in each slot. The outcomes of its factors choose the slot."""

    factors: tuple[int, ...]
    parity: bool = False
    slots: dict[tuple[int, ...], Node] = field(default_factory=dict)

    def slot(self, outcomes: tuple[int, ...]) -> tuple[int, ...]:
        return (sum(outcomes) % 2,) if self.parity else outcomes


class Space:
    def __init__(self, tape: Tape, survey: Survey, shape: Shape) -> None:
        self.tape, self.survey, self.shape = tape, survey, shape
        self.weights: dict[int, list[Node]] = {}
        self.columns: dict[Cell, Column] = {}
        self.outcome = Path({}, [])
        self.declared = {name for group in survey.groups for name in group}
        self.declared |= set(survey.originals.values())

    def outcomes(self, compute: Callable[[], _Result]) -> list[tuple[Node, _Result]]:
        saved, results = self.outcome, []
        for self.outcome in paths():
            result, taken = compute(), sorted(self.outcome.taken.items())
            if 4 * math.prod(len(self.weights[f]) for f, _ in taken) > self.tape.most_nodes:
                raise Unfit
            weights = [self.weights[factor][k] for factor, k in taken]
            results.append((self.tape.fold("mul", sorted(weights), self.tape.one), result))
        self.outcome = saved
        return results

    def place(self, cell: Cell) -> tuple[dict[tuple[int, ...], Node], tuple[int, ...]]:
        """Where the cell's value at the current outcome is kept."""
        column = self.column(cell)
        outcomes = (self.outcome.choose(f, len(self.weights[f])) for f in column.factors)
        return column.slots, column.slot(tuple(outcomes))

    def column(self, cell: Cell) -> Column:
        if cell not in self.columns:
            original = self.survey.originals.get(cell[0])
            law = self.column((original, ())) if original else None
            self.columns[cell] = column = self._lay(cell[0], law)
            if law:
                column.slots = law.slots
            elif (column.parity and self.is_event(cell[0])) or (
                self.is_event(cell[0])
                and cell[0] in self.declared
                and self.shape.dependence == "apart"
            ):
                column.slots = {(0,): self.tape.true, (1,): self.tape.false}
        return self.columns[cell]

    def is_event(self, name: str) -> bool:
        return self.survey.signature.sorts.get(name) == TRUTH

    def _lay(self, name: str, law: Column | None) -> Column:
        shape = self.shape
        if name not in self.declared and (shape.dependence != "parity" or shape.reach == 2):
            reach = shape.reach if self.declared else min(shape.reach, 1)
            first = 0 if shape.dependence == "apart" else 1
            # Factors below 0 are no declared cell's own.
            factors = range(first, first + reach) if reach else [self._unused()]
            if shape.dependence == "apart" and shape.reach == 1:
                factors = [-1]
            return Column(tuple(self._factor(f, self._law_of_copies(f)) for f in factors))
        if shape.dependence == "apart":
            taken = {
                f for cell, c in self.columns.items() if cell[0] in self.declared for f in c.factors
            }
            is_original = name in self.survey.originals.values()
            own = self._unused() if is_original else min(set(range(len(taken) + 1)) - taken)
            weights = self.weights[law.factors[0]] if law else None
            if own in self.weights and (self.is_event(name) or law):
                own = (
                    own
                    if self.weights[own] == weights or (not law and len(self.weights[own]) == 2)
                    else self._unused()
                )
            return Column((self._factor(own, weights, 2 if self.is_event(name) else None),))
        rivals = [
            [sum(1 << f for f in c.factors) for cell, c in self.columns.items() if cell[0] in group]
            for group in self.survey.groups
            if name in group
        ]
        if shape.dependence == "shared":
            own = next(f for f in range(1, 10**4) if not any(1 << f in forms for forms in rivals))
            return Column((self._factor(own, self._law_of_copies(own)),))
        spans = [_span(forms) for forms in rivals]
        if shape.random.random() < 0.8:
            spans.append({sum(1 << f for f in c.factors if f > 0) for c in self.columns.values()})
        form = next(form for form in range(2, 10**4, 2) if not any(form in span for span in spans))
        return Column(tuple(self._factor(f) for f in range(14) if form >> f & 1), parity=True)

    def _unused(self) -> int:
        return min([-1, *self.weights]) - 1

    def _law_of_copies(self, factor: int) -> list[Node] | None:
        """The weights that a factor needs, if a copy may come to lie on it."""
        if not self.survey.originals or factor < 0:
            return None
        if self.shape.dependence != "apart":
            return self.weights.get(1)
        return self.weights[self.column((min(self.survey.originals.values()), ())).factors[0]]

    def _factor(
        self, factor: int, weights: list[Node] | None = None, count: int | None = None
    ) -> int:
        tape = self.tape
        if factor not in self.weights:
            count = count or self.shape.outcomes
            if self.shape.uniform and weights is None:
                weights = next((w for w in self.weights.values() if len(w) == count), None)
            if self.shape.dependence == "parity":
                weights = [tape.apply("div", tape.one, tape.number(2))] * 2
            elif weights is None:
                shares = (
                    [tape.unknown("", "weight", k) for k in range(count)]
                    if count > 1
                    else [tape.one]
                )
                for unknown in filter(None, map(tape.unknown_at, shares)):
                    unknown.low = 0.0 if self.shape.null_outcomes else 1e-9
                weights = [tape.apply("div", share, tape.fold("add", shares)) for share in shares]
                if self.shape.null_outcomes:
                    tape.assume(tape.apply(">", tape.fold("add", shares), tape.zero))
            self.weights[factor] = weights
        return factor


def _span(forms: list[int]) -> set[int]:
    """The sums of some of these sets of bits. A form outside it is independent of them all."""
    if len(forms) > 10:
        raise Unfit
    span = {0}
    for form in forms:
        span |= {form ^ other for other in span}
    return span

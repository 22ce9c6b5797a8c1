"""Sizes that the givens allow."""

from __future__ import annotations

import math
import random
from contextlib import suppress
from fractions import Fraction

from pacsym.kernel.language.functions import RECORDS
from pacsym.kernel.language.sorts import REAL
from pacsym.kernel.language.terms import (
    CONSTANTS,
    OPERATORS,
    SIGNS,
    App,
    Num,
    Term,
    Var,
    app,
)
from pacsym.search.models.shapes import Shape, Survey
from pacsym.search.models.tape import Node, Tape, Unfit
from pacsym.search.models.walk import Walk
from pacsym.search.refute.estimate import Budget


class Sizes:
    """Moves a shape's sizes until the givens that are about numbers alone can be met."""

    def __init__(self, survey: Survey, budget: Budget, rng: random.Random) -> None:
        self.survey, self.tape = survey, Tape(budget, 100_000)
        self.unknowns: dict[str, Node] = {}
        declared = (d.args for d in survey.signature.declarations if d.op == "nonempty")
        self.nonempty = {name for names in declared for name in names}
        for fact in survey.facts:
            with suppress(LookupError):
                self.tape.assume(self._node(fact))
        self.walk = Walk(self.tape, rng, [])

    def _node(self, term: Term) -> Node:
        """Raises LookupError if the term is about more than numbers and the sizes of sets."""
        signature, tape = self.survey.signature, self.tape
        match term:
            case Num(value):
                return tape.number(value)
            case App("card", (Var(name),)) if name in self.survey.sets:
                self._unknown(name, True)
                tape.assume(
                    tape.apply(
                        ">=", self.unknowns[name], tape.number(int(Var(name) in self.nonempty))
                    )
                )
                return self.unknowns[name]
            case Var(name) if (
                signature.sorts.get(name, REAL) == REAL and name not in signature.random
            ):
                return self._unknown(
                    name,
                    name in self.survey.integers | (self.survey.structural - self.survey.rounded),
                )
            case App("in", (x, App("range", (low, high)))):
                return self._node(app("and", app("<=", low, x), app("<=", x, high)))
            case App(op, args) if (
                op in (*SIGNS, "and", "or", "not", *OPERATORS, *CONSTANTS) or op in RECORDS
            ):
                nodes = list(map(self._node, args))
                return tape.fold(op, nodes) if len(nodes) > 2 else tape.apply(op, *nodes)
        raise LookupError

    def _unknown(self, name: str, whole: bool) -> Node:
        if name not in self.unknowns:
            self.unknowns[name] = self.tape.unknown(name, "integer" if whole else "real")
        return self.unknowns[name]

    def fit(self, shape: Shape) -> None:
        for name in self.survey.sets:
            shape.sizes[name] = max(shape.sizes[name], int(Var(name) in self.nonempty))
        wished = {
            node: float(shape.sizes[name])
            for name, node in self.unknowns.items()
            if name in shape.sizes
        }
        if not wished:
            return
        self.walk.heat = min(shape.level, 2)
        state = self.walk.settle(self.walk.start(wished), set(wished), patience=8)
        if state is None:
            raise Unfit
        for name, node in self.unknowns.items():
            if node in wished and math.isfinite(state[node]):
                shape.sizes[name] = Fraction(state[node]).limit_denominator(1000)
        if any(shape.sizes[name] > 64 for name in self.survey.sets):
            raise Unfit

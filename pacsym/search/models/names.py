"""The unknowns that a statement's names stand for, made as they are first read."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from pacsym.kernel.language.parser import SHAPES, parse_term
from pacsym.kernel.language.sorts import MEMBER, REAL, SET, TRUTH, VECTOR
from pacsym.kernel.language.terms import (
    Term,
    Var,
)
from pacsym.kernel.models.model import INDEX, Cell
from pacsym.search.models.curves import Lines, Points
from pacsym.search.models.shapes import Shape, Survey
from pacsym.search.models.space import Space
from pacsym.search.models.tape import Kind, Node, Tape, Unfit

# A node, a vector as a tuple of nodes, a member as a str, or a frozenset of elements.
Value = Any
Scope = Mapping[str, Value]

# What each later entry of a family is, up to a factor.
TAILS = {
    "halving": "(1/2)^i",
    "inverse": "1/(i + 1)",
    "square": "1/(i + 1)^2",
    "sign": "(-1)^i",
    "linear": "i",
}


class Names(ABC):
    def __init__(self, tape: Tape, survey: Survey, shape: Shape) -> None:
        self.tape, self.survey, self.shape = tape, survey, shape
        self.signature, self.space = survey.signature, Space(tape, survey, shape)
        self.cells: dict[Cell, Value] = {}
        self.others: dict[str, Value] = {}
        self.functions: dict[str, Points | Lines] = {}
        self.witnesses: list[Node] = []
        # How many infinite domains are being probed.
        self.probing = 0
        self._first: dict[tuple[str, int | None], Node] = {}

    @abstractmethod
    def value(self, term: Term, scope: Scope) -> Value: ...

    @abstractmethod
    def elements(self, domain: Term, scope: Scope) -> list[Value]: ...

    def place(self, cell: Cell) -> tuple[dict[Any, Value], Any]:
        return self.space.place(cell) if cell[0] in self.signature.random else (self.cells, cell)

    def is_far(self, cell: Cell) -> bool:
        name, index = cell
        endless = name in self.survey.endless and name not in self.survey.originals
        return endless and any(isinstance(i, int) and abs(i) > self.shape.listed for i in index)

    def entry(self, name: str, index: tuple[Any, ...]) -> Value:
        if self.is_far((name, index)):
            if name not in self.others:
                is_zero = self.shape.tail == "zero" and self.signature.sorts.get(name) != TRUTH
                zero = self.coordinates(0) if self.signature.sorts.get(name) == VECTOR else 0
                self.others[name] = zero if is_zero else self.fresh(name, None)
            if (tail := self.tail(name)) is None:
                return self.others[name]
            factor = self.value(tail, {INDEX: self.tape.number(index[0])})
            return self.tape.apply("mul", self.others[name], factor)
        home, key = self.place((name, index))
        if key not in home:
            home[key] = self.fresh(name, None if home is self.cells else key[-1])
        return home[key]

    def tail(self, name: str) -> Term | None:
        plain = self.signature.sorts.get(name, REAL) == REAL and name not in self.survey.integers
        varies = plain and self.signature.arguments[name][0] == REAL and self.shape.tail in TAILS
        return parse_term(TAILS[self.shape.tail]) if varies else None

    def fresh(self, name: str, slot: int | None) -> Value:
        tape, shape, sort = self.tape, self.shape, self.signature.sorts.get(name, REAL)
        if name in self.survey.domains:
            if not (options := self.elements(self.survey.domains[name], {})):
                raise Unfit
            return shape.random.choice(options)
        if sort.startswith(SET):
            size = int(shape.sizes[name])
            first = shape.random.randint(1, 2) if shape.shared_members and self.cells else 1
            letter = (self.survey.sets[0] if shape.shared_members else name).lower()
            first = 1 if name == self.survey.sets[0] else first
            return frozenset(f"{letter}{k}" for k in range(first, first + size))
        if name in self.survey.structural:
            return tape.number(shape.sizes.get(name, self.survey.size(shape.random, shape.level)))
        if (
            name in self.survey.labels
            and sort == REAL
            and shape.curve == "points"
            and shape.reach < 2
        ):
            return tape.number(slot or 0)
        if sort == VECTOR:
            axis = sum(cell[0] == name or not cell[1] for cell in self.cells) % shape.dimension
            vector = tuple(tape.unknown(name) for _ in range(shape.dimension))
            for k, unknown in enumerate(tape.unknowns[-shape.dimension :]):
                unknown.on_axis = k == axis
            return vector
        if sort == MEMBER:
            raise Unfit
        whole = (
            name in self.survey.integers or self.survey.originals.get(name) in self.survey.integers
        )
        kind: Kind = "truth" if sort == TRUTH else "integer" if whole else "real"
        if not shape.uniform or kind == "truth" or (name, slot) not in self._first:
            self._first[name, slot] = tape.unknown(name, kind, slot)
        return self._first[name, slot]

    def call(self, name: str, args: tuple[Value, ...]) -> Node:
        if name not in self.functions:
            shapes = [
                d
                for d in self.signature.declarations
                if d.op in SHAPES and Var(name) in d.args[: 1 if d.op == "lipschitz" else None]
            ]
            by_points = self.shape.curve == "points" and name not in self.survey.endless
            if not shapes and (by_points or not any(isinstance(x, int) for x in args)):
                self.functions[name] = Points(self.tape, name)
            else:
                lines = Lines(self.tape, name, self.shape, [d.op for d in shapes], [])
                self.functions[name] = lines
                lines.most += [self.value(d.args[1], {}) for d in shapes if d.op == "lipschitz"]
        value = self.functions[name].at(args, self.probing > 0)
        for x in args:  # A constant function still needs its argument.
            if isinstance(x, int) and self.tape.nodes[x][0] not in ("number", "unknown"):
                value = self.tape.apply("if", self.tape.apply("==", x, x), value)
        return value

    def coordinates(self, x: Value) -> tuple[Node, ...]:
        return x if isinstance(x, tuple) else (x,) * self.shape.dimension

"""From a state of the walk to a model: the simplest numbers that still do, written exactly."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import Any

from flint import fmpq

from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.sorts import TRUTH
from pacsym.kernel.language.terms import SIGNS, Num, Term, app, number
from pacsym.kernel.models.model import Cell, Datum, Model, Table
from pacsym.kernel.models.scalars import ONE, ZERO, Adviser, Real, Scalars, as_term
from pacsym.kernel.numeric import evaluate
from pacsym.kernel.numeric.numbers import OutsideDomain
from pacsym.search.models.floats import TIE, estimate
from pacsym.search.models.ground import Ground
from pacsym.search.models.handoff import arity
from pacsym.search.models.tape import Node, Tape, Unknown
from pacsym.search.models.walk import State, Walk

_PLAINEST = (0.0, 1.0, -1.0, 2.0, 0.5)
_IRRATIONAL = 30.0
_EXTREME = 1e150


@lru_cache(maxsize=4096)
def _rational(x: float) -> Fraction | None:
    if not math.isfinite(x):
        return None
    if x == round(x):
        return Fraction(round(x))
    for largest, error in ((1000, 1e-10), (10**6, 1e-14)):
        near = Fraction(x).limit_denominator(largest)
        if abs(near - x) <= error * max(abs(x), 0.01):
            return near
    return None


def ugliness(x: float) -> float:
    if (exact := _rational(x)) is None:
        return _IRRATIONAL
    return math.log2(1 + abs(exact.numerator)) + 1.5 * math.log2(exact.denominator) + (x < 0) / 3


def is_in_range(tape: Tape, state: State) -> bool:
    """Whether every unknown is a number that can be squared and rounded in floats."""
    sizes = (abs(state[unknown.node]) for unknown in tape.unknowns)
    return all(size == 0 or 1 / _EXTREME < size < _EXTREME for size in sizes)


def simplified(walk: Walk, state: State, will_do: Callable[[State], bool]) -> Iterator[State]:
    """Plainer and plainer states that will still do."""
    unknowns = [unknown for unknown in walk.tape.unknowns if unknown.kind != "truth"]

    def total(state: State) -> float:
        walk.spend(3 * len(unknowns))
        return sum(
            ugliness(state[u.node]) + 3 * (u.kind == "weight" and not state[u.node])
            for u in unknowns
        )

    for _ in range(3):
        before = least = total(state)
        for unknown in sorted(unknowns, key=lambda u: -ugliness(state[u.node])):
            for value in _plainer(unknown, state[unknown.node]):
                walk.move(moved := state.copy(), unknown, value)
                tried = walk.settle(moved, {unknown.node}, patience=1)
                if not (tried and is_in_range(walk.tape, tried) and will_do(tried)):
                    continue
                if (size := total(tried)) < least:
                    state, least = tried, size
                    yield state
                    break
        if least == before:
            return


def _plainer(unknown: Unknown, x: float) -> list[float]:
    scale = 10.0 ** math.floor(math.log10(abs(x))) if x else 1.0
    units = (1, 1 / 2, 1 / 4, 1 / 3, scale, 1 / 10, scale / 10, scale / 100, scale / 10**4)
    near = {way(x / unit) * unit for unit in units for way in (math.floor, math.ceil)}
    options = {
        float(exact)
        for y in (*near, *_PLAINEST, round(x / 2), round(x / 10))
        if (exact := _rational(y)) is not None
        and unknown.low <= y <= unknown.high
        and (unknown.kind != "integer" or exact.denominator == 1)
    }
    return sorted((y for y in options if ugliness(y) < ugliness(x)), key=lambda y: (ugliness(y), y))


class Extraction:
    """Raises Undecided, or OutsideDomain, if a number has no exact form that can be found."""

    def __init__(self, ground: Ground, state: State, known: Mapping[Node, Term]) -> None:
        self.ground, self.tape, self.state = ground, ground.tape, state
        self.scalars = Scalars(Adviser())
        self.exact: dict[Node, Real] = {}
        awkward = []
        for unknown in self.tape.unknowns:
            if unknown.node in known:
                value = evaluate.value(known[unknown.node])
                self.exact[unknown.node] = value if isinstance(value, fmpq) else known[unknown.node]
            elif (near := _rational(state[unknown.node])) is not None:
                self.exact[unknown.node] = fmpq(*near.as_integer_ratio())
            elif surd := _surd(state[unknown.node]):
                self.exact[unknown.node] = surd
            else:
                awkward.append(unknown)
        while awkward:
            solved = ((u, x) for u in awkward if (x := self._from_a_tie(u, awkward)) is not None)
            unknown, value = next(solved, None) or (awkward[0], _decimal(state[awkward[0].node]))
            self.exact[unknown.node] = value
            awkward.remove(unknown)

    def _from_a_tie(self, unknown: Unknown, awkward: list[Unknown]) -> Real | None:
        """The solution of a comparison whose sides are equal, if it is linear in the unknown."""
        tape, do = self.tape, self.scalars.apply
        unsolved = sum(tape.masks[other.node] for other in awkward)
        for node, (op, a, b) in enumerate(tape.nodes):
            alone = tape.masks[node] & unsolved == tape.masks[unknown.node]
            if (
                op in SIGNS
                and alone
                and a != b
                and abs(self.state[node]) == TIE
                and node not in tape.rough
            ):
                for own, other in ((a, b), (b, a)):
                    if own == unknown.node and not tape.masks[other] & unsolved:
                        return self.real(other)
                try:
                    gaps = [self._gap(a, b, self.exact | {unknown.node: x}) for x in (ZERO, ONE)]
                    root = do("div", gaps[0], do("sub", *gaps))
                except (Undecided, OutsideDomain):
                    continue
                if math.isclose(
                    estimate(as_term(root), {}), self.state[unknown.node], rel_tol=1e-9
                ):
                    return root
        return None

    def _gap(self, a: Node, b: Node, known: dict[Node, Real]) -> Real:
        return self.scalars.apply("sub", self.real(a, known), self.real(b, known))

    def real(self, node: Node, known: dict[Node, Real] | None = None) -> Real:
        known = self.exact if known is None else known
        if node in known:
            return known[node]
        op, a, b = self.tape.nodes[node]
        if node in self.tape.rough or op in ("missing", "unknown"):
            raise Undecided("a value is only an estimate")
        if op == "number":
            value: Real = fmpq(*self.tape.exact[node].as_integer_ratio())
        elif op == "ind" or op.startswith("if"):
            holds = self.state[a] > 0
            value = fmpq(int(holds)) if op == "ind" or not holds else self.real(b, known)
        elif op in ("finite", "min", "max"):
            value = self.real(
                a if op == "finite" or self.state[a] == self.state[node] else b, known
            )
        else:
            value = self.scalars.apply(op, *(self.real(x, known) for x in (a, b)[: arity(op)]))
        known[node] = value
        return value

    def term(self, node: Node) -> Term:
        return as_term(self.real(node))

    def datum(self, name: str, value: Any) -> Datum:
        if isinstance(value, tuple):
            return tuple(map(self.term, value))
        if not isinstance(value, int):
            return value  # type: ignore[no-any-return]
        return (
            self.state[value] > 0
            if self.ground.signature.sorts.get(name) == TRUTH
            else self.term(value)
        )

    def model(self, keep_null: bool, horizon: int) -> Model:
        ground = self.ground
        values = {cell: self.datum(cell[0], value) for cell, value in ground.cells.items()}
        others = {name: self._other(name, value) for name, value in ground.others.items()}
        tables = []
        for table in self._tables(keep_null):
            steady = {cell for cell, data in table.columns.items() if len(set(data)) == 1}
            values |= {cell: table.columns[cell][0] for cell in steady}
            if columns := {
                cell: data for cell, data in table.columns.items() if cell not in steady
            }:
                tables.append(Table(table.weights, columns))
        functions = {name: tuple(f.pieces(self.term)) for name, f in ground.functions.items()}
        witnesses = tuple(dict.fromkeys(map(self.term, ground.witnesses)))
        return Model(values, others, tuple(tables), functions, witnesses, horizon)

    def _other(self, name: str, value: Any) -> Datum:
        factor, tail = self.datum(name, value), self.ground.tail(name)
        if tail is None or factor == number(0):
            return factor
        return tail if factor == number(1) else app("mul", self.term(value), tail)

    def _tables(self, keep_null: bool) -> Iterator[Table]:
        """One for each group of factors that some cell ties together. Like rows are merged."""
        space, originals = self.ground.space, self.ground.survey.originals
        groups: list[tuple[set[int], list[Cell]]] = []
        for cell, column in space.columns.items():
            linked = [group for group in groups if group[0] & set(column.factors)]
            groups = [group for group in groups if group not in linked]
            factors = set(column.factors).union(*(group[0] for group in linked))
            groups.append((factors, [*(c for group in linked for c in group[1]), cell]))
        for factors, cells in groups:
            if len(cells) == 1 and cells[0][0] in originals:
                continue
            rows: dict[tuple[Datum, ...], Real] = {}
            for outcome in product(*(range(len(space.weights[f])) for f in sorted(factors))):
                at = dict(zip(sorted(factors), outcome, strict=True))
                weight = self.scalars.fold(
                    "mul", [self.real(space.weights[f][k]) for f, k in at.items()]
                )
                if keep_null or weight != ZERO:
                    row = tuple(self._at(cell, at) for cell in cells)
                    rows[row] = self.scalars.apply("add", rows.get(row, ZERO), weight)
            rows = {row: rows[row] for row in sorted(rows, key=lambda row: list(map(_rank, row)))}
            columns = dict(zip(cells, zip(*rows, strict=True), strict=True))
            yield Table(tuple(map(as_term, rows.values())), columns)

    def _at(self, cell: Cell, outcome: dict[int, int]) -> Datum:
        column = self.ground.space.columns[cell]
        slot = column.slot(tuple(outcome[f] for f in column.factors))
        return self.datum(cell[0], column.slots.get(slot, self.tape.zero))


def _rank(datum: Datum) -> float:
    """Small values first, and true before false."""
    return estimate(datum, {}) if isinstance(datum, Term) else float(not datum)


def _surd(x: float) -> Term | None:
    square = Fraction(x * x).limit_denominator(1000)
    if math.isclose(square, x * x, rel_tol=1e-11):
        root = app("sqrt", number(square))
        return root if x > 0 else app("neg", root)
    for a, b in product(range(1, 13), range(-24, 25)):  # a root of a*x^2 + b*x = c
        if abs((c := a * x * x + b * x) - round(c)) < 1e-11 and abs(c) < 1000:
            middle = Fraction(-b, 2 * a)
            root = app("sqrt", number(middle**2 + Fraction(round(c), a)))
            return app("add" if x > middle else "sub", number(middle), root)
    return None


def _decimal(x: float) -> Real:
    size = Num(Fraction(f"{abs(x):.10g}"))
    return size if x > 0 else app("neg", size)

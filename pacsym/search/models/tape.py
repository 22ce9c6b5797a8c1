"""A statement on one shape of model: straight-line arithmetic over some unknown numbers."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from pacsym.kernel.language.terms import SIGNS
from pacsym.search.models.floats import INF, NAN, Operation, operation
from pacsym.search.refute.estimate import Budget

Node = int
Kind = Literal["real", "integer", "truth", "weight"]
Instruction = tuple[Node, Operation, Node, Node]

_COMMUTATIVE = ("add", "mul", "and", "or", "min", "max")
_CONDITIONS = (*SIGNS, "and", "or", "not", "implies")
_STEPS_PER_NODE = 20


class Unfit(Exception):
    """No model of this shape meets the givens, or it would be too large."""


@dataclass(slots=True)
class Unknown:
    node: Node
    kind: Kind
    # The name that it belongs to, and the outcome or coordinate.
    name: str
    slot: int | None = None
    low: float = -INF
    high: float = INF
    # For a coordinate: whether it is 1 when the vectors of its name run through the axes.
    on_axis: bool | None = None
    # The constants that it is compared with.
    landmarks: list[float] = field(default_factory=list)

    def allows(self, x: float) -> bool:
        fits = self.kind != "truth" and (self.kind != "integer" or x == round(x))
        return fits and self.low <= x <= self.high


class Tape:
    def __init__(self, budget: Budget, most_nodes: int) -> None:
        self.budget, self.most_nodes = budget, most_nodes
        self.nodes: list[tuple[str, Node, Node]] = []
        # The value of each constant node. The others are filled in by a walk.
        self.values: list[float] = []
        # For each node, a bit for each unknown that it depends on.
        self.masks: list[int] = []
        # Nodes that depend on an estimate of a series or an integral.
        self.rough: set[Node] = set()
        self.exact: dict[Node, Fraction | int] = {}
        self.unknowns: list[Unknown] = []
        self.program: list[Instruction] = []
        self.givens: list[Node] = []
        self._known: dict[object, Node] = {}
        self.zero, self.one = self.number(0), self.number(1)
        self.true, self.false = self.one, self.number(-1)
        self.missing = self._append("missing", 0, 0, NAN, 0)
        self.claim = self.false
        # No unknown is moved to a larger size than this.
        self.reach = 1e12

    def _append(self, op: str, a: Node, b: Node, value: float, mask: int) -> Node:
        self.budget.spend(_STEPS_PER_NODE)
        if len(self.nodes) > self.most_nodes:
            raise Unfit
        self.nodes.append((op, a, b))
        self.values.append(value)
        self.masks.append(mask)
        return len(self.nodes) - 1

    def number(self, value: Fraction | int) -> Node:
        key = value.as_integer_ratio()
        if (node := self._known.get(key)) is None:
            size = float(value) if -1e300 < value < 1e300 else INF
            node = self._known[key] = self._append("number", 0, 0, size, 0)
            self.exact[node] = value
        return node

    def approximate(self, value: float) -> Node:
        if (node := self._known.get(value)) is None:
            node = self._known[value] = self._append("number", 0, 0, value, 0)
            self.rough.add(node)
        return node

    def unknown(self, name: str, kind: Kind = "real", slot: int | None = None) -> Node:
        node = self._append("unknown", len(self.unknowns), 0, 0.0, 1 << len(self.unknowns))
        self.unknowns.append(Unknown(node, kind, name, slot))
        return node

    def unknown_at(self, node: Node) -> Unknown | None:
        op, position, _ = self.nodes[node]
        return self.unknowns[position] if op == "unknown" else None

    def apply(self, op: str, a: Node = 0, b: Node = 0) -> Node:
        if a > b and op in _COMMUTATIVE:
            a, b = b, a
        if (node := self._known.get(key := (op, a, b))) is None:
            node = self._shortcut(op, a, b)
            node = self._known[key] = self._new(op, a, b) if node is None else node
        return node

    def _shortcut(self, op: str, a: Node, b: Node) -> Node | None:
        if (op == "add" and a == self.zero) or (
            op in ("mul", "and", "if", "implies") and a == self.one
        ):
            return b
        if (op == "sub" and b == self.zero) or (op in ("div", "pow") and b == self.one):
            return a
        if op == "or" and a == self.false:
            return b
        if a == b and op in SIGNS and self.nodes[a][0] == "unknown":
            return self.true if 0 in SIGNS[op] else self.false
        return None

    def _new(self, op: str, a: Node, b: Node) -> Node:
        rough, mask = a in self.rough or b in self.rough, self.masks[a] | self.masks[b]
        function = operation(op, rough)
        value = 0.0 if mask else function(self.values[a], self.values[b])
        if not mask and not rough and op != "pair":
            if value != value:
                return self.missing
            if op in _CONDITIONS:
                return self.true if value > 0 else self.false
            if abs(value) < 1e9 and value == round(value) and (value or op not in ("exp", "pow")):
                return self.number(round(value))
        node = self._append(op, a, b, value, mask)
        if rough or op in ("rest", "beyond"):
            self.rough.add(node)
        if mask:
            self.program.append((node, function, a, b))
        for own, other in ((a, b), (b, a)) if op in SIGNS else ():
            if not self.masks[other] and (unknown := self.unknown_at(own)):
                unknown.landmarks += [self.values[other]] * (
                    self.values[other] not in unknown.landmarks
                )
        return node

    def fold(self, op: str, nodes: list[Node], empty: Node = 0) -> Node:
        result = nodes[0] if nodes else empty
        for node in nodes[1:]:
            result = self.apply(op, result, node)
        return result

    def integer(self, node: Node) -> int | None:
        value = self.values[node]
        if self.masks[node]:
            raise Unfit
        return round(value) if abs(value) < 1e9 and abs(value - round(value)) < 1e-9 else None

    def assume(self, condition: Node) -> None:
        pending = [condition]
        while pending:
            op, a, b = self.nodes[node := pending.pop()]
            if op == "and":
                pending += (b, a)
            elif self.masks[node]:
                self.givens += [node] * (node not in self.givens)
                self._note_bounds(op, a, b)
            elif not self.values[node] > 0:
                raise Unfit

    def _note_bounds(self, sign: str, a: Node, b: Node) -> None:
        if sign not in ("<", "<=", ">", ">="):
            return
        small, large = (a, b) if sign[0] == "<" else (b, a)
        hair = 1e-9 * (len(sign) == 1)
        if not self.masks[large] and (unknown := self.unknown_at(small)):
            unknown.high = min(unknown.high, self.values[large] - hair)
        if not self.masks[small] and (unknown := self.unknown_at(large)):
            unknown.low = max(unknown.low, self.values[small] + hair)

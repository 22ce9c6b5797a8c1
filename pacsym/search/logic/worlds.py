"""The value of a node on a finite model, in floats. It guides the search and proves nothing."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from random import Random
from typing import Any

from pacsym.kernel.language.sorts import VECTOR, Signature
from pacsym.kernel.language.terms import SIGNS, variables
from pacsym.kernel.logic.meaning import COORDINATES
from pacsym.kernel.logic.nodes import NUMBER, OUTCOMES, Node
from pacsym.kernel.models.model import INDEX, Model
from pacsym.search.logic.facts import Witness
from pacsym.search.models.floats import estimate, operation

_TOLERANCE = 1e-9
_MOST_WORK = 20_000
_LARGEST_SET = 64


class Unknown(Exception):
    """The model does not give this value, or it would take too long to find."""


class Outcome:
    """A row of each table. A fixed outcome picks one when asked; a mean asks for each in turn."""

    def __init__(self, rows: dict[Hashable, int], random: Random | None = None) -> None:
        self.rows, self.random = rows, random


class _Unchosen(Exception):
    def __init__(self, outcome: Outcome, table: Hashable, weights: Sequence[float]) -> None:
        self.outcome, self.table, self.weights = outcome, table, weights


class World:
    """A model, with members as large numbers and each datum as floats."""

    def __init__(self, model: Model, signature: Signature) -> None:
        self.signature, self.model, self._members = signature, model, dict[str, float]()
        self.values = {self._cell(cell): self.datum(value) for cell, value in model.values.items()}
        self.weights = [
            [estimate(weight, {}) for weight in table.weights] for table in model.tables
        ]
        self.columns = {
            self._cell(cell): (place, list(map(self.datum, column)))
            for place, table in enumerate(model.tables)
            for cell, column in table.columns.items()
        }
        pairs = (declared.args for declared in signature.declarations if declared.op == "iid")
        self.originals = {variables(x)[0]: variables(z)[0] for x, z in pairs}
        vectors = [value for value in self.values.values() if isinstance(value, tuple)]
        self.values[COORDINATES.label, ()] = frozenset(
            map(float, range(len(vectors[0]) if vectors else 1))
        )
        self.known: dict[Node, Any] = {}
        self.work = 0

    def _cell(self, cell: tuple[str, tuple[object, ...]]) -> tuple[str, tuple[Any, ...]]:
        return cell[0], tuple(map(self.datum, cell[1]))

    def datum(self, value: Any, index: float = 0) -> Any:
        if isinstance(value, str):
            return self._members.setdefault(value, 1000.0 + len(self._members))
        if isinstance(value, tuple | frozenset):
            return type(value)(self.datum(item, index) for item in value)
        return value if isinstance(value, int) else estimate(value, {INDEX: index})

    def entry(self, name: str, args: tuple[Any, ...]) -> Any:
        if name in self.model.functions:
            return self._call(name, args)
        if name in self.signature.random:
            return self._random(name, args[:-1], args[-1])
        if self.signature.sorts.get(name) == VECTOR:
            return self._listed(name, args[:-1])[int(args[-1])]
        return self._listed(name, args)

    def _listed(self, name: str, args: tuple[Any, ...]) -> Any:
        if (name, args) in self.values:
            return self.values[name, args]
        raise Unknown

    def _call(self, name: str, args: tuple[Any, ...]) -> float:
        def passes(place: int, sign: str, datum: object) -> bool:
            x, y = args[place], self.datum(datum)
            return (int(x != y) if isinstance(y, frozenset) else _sign(x - y)) in SIGNS[sign]

        for tests, constant, slopes in self.model.functions[name]:
            if all(passes(*test) for test in tests):
                return float(self.datum(constant) + sum(args[k] * self.datum(c) for k, c in slopes))
        raise Unknown

    def _random(self, name: str, indices: tuple[Any, ...], outcome: Outcome) -> Any:
        table: Hashable
        if (name, indices) in self.columns:
            table = place = self.columns[name, indices][0]
            column = self.columns[name, indices][1]
        elif (self.originals.get(name), ()) in self.columns:
            table, (place, column) = (name, indices), self.columns[self.originals[name], ()]
        else:
            return self._listed(name, indices)
        if table not in outcome.rows:
            if outcome.random is None:
                raise _Unchosen(outcome, table, self.weights[place])
            outcome.rows[table] = outcome.random.randrange(len(column))
        return column[outcome.rows[table]]


def _sign(x: float, scale: float = 1.0) -> int:
    return 0 if abs(x) <= _TOLERANCE * scale else 1 if x > 0 else -1


class Sample:
    """A world, and a value for each of the search's own variables."""

    def __init__(
        self, world: World, named: Mapping[Node, Any], witnesses: Mapping[Node, Witness]
    ) -> None:
        self.world, self.named, self.witnesses = world, dict(named), witnesses
        self.known: dict[Node, Any] = {}

    def value(self, node: Node) -> Any:
        """A number, a truth value or a set. Raises Unknown."""
        self.world.work, before = 0, self.world.work
        try:
            return self._value(node, ())
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            raise Unknown from None
        finally:
            self.world.work += before

    def _value(self, node: Node, bound: tuple[Any, ...]) -> Any:
        self.world.work += 1
        if node.loose:
            return self._computed(node, bound)
        is_own = any("'" in name for name in node.names)
        known = self.known if is_own else self.world.known
        if node not in known:
            known[node] = self._computed(node, ())
        return known[node]

    def _computed(self, node: Node, bound: tuple[Any, ...]) -> Any:
        op, args = node.op, node.args
        if op == "bound":
            return bound[-1 - int(node.label)]
        if args and args[-1].op == "lam":
            return self._bound(node, bound)
        if op == "and":
            return all(self._value(arg, bound) for arg in args)
        if op in ("ge", "eq"):
            return self._compared(args[0], bound) in ((0, 1) if op == "ge" else (0,))
        if op == "in" and args[1] is OUTCOMES:
            return True
        values = tuple([self._value(arg, bound) for arg in args])
        match op:
            case "+":
                return math.fsum(
                    x * int(c.p) / int(c.q) for x, c in zip(values, node.weights, strict=True)
                )
            case "*":
                return math.prod(values)
            case "at" | "holds":
                return self._symbol(node, values)
            case "not" | "ind":
                return not values[0] if op == "not" else float(values[0])
            case "inv":
                return 1 / values[0] if _sign(values[0], 1e-3) else 0.0
            case "in":
                return values[0] in values[1]
            case "integer":
                return isinstance(values[0], frozenset) or not _sign(values[0] - round(values[0]))
            case "range" if values[1] - values[0] < _LARGEST_SET:
                return frozenset(
                    map(
                        float,
                        range(
                            math.ceil(values[0] - _TOLERANCE),
                            math.floor(values[1] + _TOLERANCE) + 1,
                        ),
                    )
                )
            case "subsets" if len(values[0]) < 5:
                subsets = [frozenset[Any]()]
                for x in _ordered(values[0]):
                    subsets += [subset | {x} for subset in subsets]
                return frozenset(subsets)
            case "sqrt":
                return math.sqrt(max(values[0], 0))
        return _function(op, values)

    def _compared(self, term: Node, bound: tuple[Any, ...]) -> int:
        values = [(self._value(monomial, bound), int(c.p) / int(c.q)) for monomial, c in term.terms]
        if isinstance(values[0][0], frozenset):
            return int(len({value for value, _ in values}) > 1)
        pieces = [value * weight for value, weight in values]
        # A root of what should be 0 is only half as exact as the rest.
        slack = 100 if any(f.op == "sqrt" for m, _ in term.terms for f in m.factors) else 1
        may_cancel = len(pieces) > 1 or any(f.op == "sum" for m, _ in term.terms for f in m.factors)
        return _sign(
            math.fsum(pieces),
            slack * max(map(abs, pieces)) + 1e-4 * may_cancel,
        )

    def _symbol(self, node: Node, args: tuple[Any, ...]) -> Any:
        if node in self.witnesses and node not in self.named:
            witness = self.witnesses[node]
            for x in self.members(witness.domain, ()):
                if Sample(self.world, self.named | {node: x}, self.witnesses).value(
                    witness.condition
                ):
                    self.named[node] = x
                    break
        return self.named[node] if node in self.named else self.world.entry(node.label, args)

    def members(self, domain: Node, bound: tuple[Any, ...]) -> list[Any]:
        if domain.kind != NUMBER or self.world.work > _MOST_WORK:
            raise Unknown
        return _ordered(self._value(domain, bound))

    def _bound(self, node: Node, bound: tuple[Any, ...]) -> Any:
        if node.op in ("integrable", "independent"):
            raise Unknown
        domain, body = node.args[0], node.args[1].args[0]
        if domain is OUTCOMES:
            cases = self._at_each_outcome(body, bound, {}, 1.0)
            return (
                all(x for x, _ in cases) if node.op == "all" else math.fsum(x * p for x, p in cases)
            )
        members = self.members(domain, bound)
        values = (self._value(body, (*bound, x)) for x in members)
        if node.op == "set":
            return frozenset(x for x, is_in in zip(members, values, strict=True) if is_in)
        if node.op == "sup":
            return max(values, default=0.0)
        return {"all": all, "sum": math.fsum, "prod": math.prod}[node.op](values)  # type: ignore[operator]

    def _at_each_outcome(
        self, body: Node, bound: tuple[Any, ...], rows: dict[Hashable, int], chance: float
    ) -> list[tuple[Any, float]]:
        outcome = Outcome(rows)
        if self.world.work > _MOST_WORK:
            raise Unknown
        try:
            return [(self._value(body, (*bound, outcome)), chance)]
        except _Unchosen as asked:
            if asked.outcome is not outcome:
                raise
            table, weights = asked.table, asked.weights
        further = ((rows | {table: row}, chance * weight) for row, weight in enumerate(weights))
        return [case for choice in further for case in self._at_each_outcome(body, bound, *choice)]


def _ordered(members: Iterable[Any]) -> list[Any]:
    return sorted(members, key=lambda x: sorted(map(str, x)) if isinstance(x, frozenset) else x)


def _function(op: str, values: tuple[Any, ...]) -> float:
    if op in ("range", "subsets", "interval", "integers", "oo", "-oo", "Outcomes"):
        raise Unknown
    result = (
        math.pi if op == "pi" else operation(op)(values[0], values[-1] if len(values) > 1 else 0.0)
    )
    if math.isinf(result) or (op in ("exp", "pow") and 0 <= result < 1e-200 and values[0]):
        raise Unknown
    return 0.0 if math.isnan(result) else result

"""The value of a term as typed, on a model. There is no normal form here: everything is listed."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import combinations
from typing import Any

from flint import arb, fmpq

from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.functions import RECORDS
from pacsym.kernel.language.sorts import MOMENTS, Signature, is_infinite
from pacsym.kernel.language.terms import (
    CONSTANTS,
    INFINITY,
    OPERATORS,
    SIGNS,
    App,
    Bind,
    Num,
    Term,
    Var,
    binding,
    variables,
)
from pacsym.kernel.models import analysis
from pacsym.kernel.models.model import INDEX, Cell, Datum, Model
from pacsym.kernel.models.scalars import ONE, ZERO, Adviser, Path, Real, Scalars, as_term, paths
from pacsym.kernel.numeric.evaluate import Undefined
from pacsym.kernel.numeric.numbers import OutsideDomain

# A Real, a vector as a tuple of them, a bool, a member as a str, or a frozenset of elements.
# The sorts have been checked, so each use knows which.
Value = Any
Scope = Mapping[str, Value]
# A table by its number or by the copy that it holds, and a cell's value at each of its outcomes.
Column = tuple[Any, list[Value]]

STEPS = 600_000
_MOST_ELEMENTS = 20_000


class Expansion(Scalars):
    def __init__(self, signature: Signature, model: Model, adviser: Adviser) -> None:
        super().__init__(adviser)
        self.signature, self.model = signature, model
        self.outcome = Path({}, [])
        self.weights: dict[Any, list[Real]] = {None: [ONE]}
        self.columns: dict[Cell, Column] = {}
        self.known: dict[Any, Value] = {}
        self.originals = {d.args[0]: d.args[1] for d in signature.declarations if d.op == "iid"}

    def datum(self, datum: Datum, scope: Scope | None = None) -> Value:
        if isinstance(datum, tuple):
            return tuple(map(self.datum, datum))
        try:
            return self.value(datum, scope or {}) if isinstance(datum, Num | Var | App) else datum
        except Undefined:  # That would be the model's fault, and not the statement's.
            raise Undecided("a value of the model is undefined") from None

    def value(self, term: Term, scope: Scope) -> Value:
        self.steps += 1
        self.require(self.steps < STEPS, "the model is too large")
        if isinstance(term, Num):
            return fmpq(term.value.numerator, term.value.denominator)
        if isinstance(term, Var):
            return scope[term.name] if term.name in scope else self.entry(term.name, [])
        try:
            if term.op not in (*MOMENTS, "integral") or self.swept:
                return self.compute(term, scope)
            # An integrand may be random; a moment is the same at every outcome.
            if term.op == "integral" and self.signature.is_random(term):
                return self.compute(term, scope)
            if (key := (id(term), *scope.items())) not in self.known:
                self.known[key] = term, self.compute(term, scope)
            return self.known[key][1]
        except OutsideDomain:
            raise Undefined(term) from None

    def compute(self, term: App, scope: Scope) -> Value:
        op = term.op
        if bind := binding(term):
            return self.bound(bind, scope)
        if op in MOMENTS:
            return self.moment(term, scope)
        match op, term.args:
            case "entry" | "call", (Var(name), *rest):
                lookup = self.entry if op == "entry" else self.call
                return lookup(name, [self.value(arg, scope) for arg in rest])
            case "in", (member, domain):
                return self.contains(domain, self.value(member, scope), scope)
            case "range" | "subsets", _:
                return frozenset(map(self.element, self.elements(term, scope)))
            case "defined" | "fixed", _:  # The argument need not have a value here.
                raise Undecided(f"no model decides {op}")
        # Every argument is evaluated: no connective guards another's definedness.
        args = [self.value(arg, scope) for arg in term.args]
        match op:
            case "and" | "or" | "not":
                return {"and": all(args), "or": any(args), "not": not args[0]}[op]
            case "ind" | "card":
                return fmpq(int(args[0]) if op == "ind" else len(args[0]))
            case "integer":
                return self.is_whole(args[0])
            case "==" | "!=":
                return self.same(*args) == (op == "==")
            case _ if op in SIGNS:
                return self.compare(args[0], op, args[1])
            case "dot" | "norm":
                pairs = _coordinates(args[0], args[-1])
                product = self.fold("add", [self.apply("mul", *pair) for pair in pairs])
                return product if op == "dot" else self.apply("sqrt", product)
        self.require(op in (*OPERATORS, *CONSTANTS) or op in RECORDS, f"no model decides {op}")
        return self.arithmetic(op, *args)

    def arithmetic(self, op: str, *args: Value) -> Value:
        sizes = [len(x) for x in args if isinstance(x, tuple)]
        if not sizes:
            return self.apply(op, *args)
        # Beside a vector, a number is a factor, or else the zero vector.
        spread = (x if isinstance(x, tuple) else (x,) * sizes[0] for x in args)
        return tuple(self.apply(op, *row) for row in zip(*spread, strict=True))

    def same(self, x: Value, y: Value) -> bool:
        if isinstance(x, tuple) or isinstance(y, tuple):
            return all(self.same(*pair) for pair in _coordinates(x, y))
        if isinstance(x, str | bool | frozenset) or isinstance(y, str | bool | frozenset):
            return type(x) is type(y) and x == y
        return self.compare(x, "==", y)

    def element(self, x: Value) -> Any:
        return x if isinstance(x, str | frozenset) else self.integer(x)

    def entry(self, name: str, index: list[Value]) -> Value:
        if not any(not isinstance(x, str | frozenset) and self.is_open(x) for x in index):
            cell = name, tuple(map(self.element, index))
        else:
            for x in index:
                if not isinstance(x, str | frozenset):
                    self.require_integer(x)
            listed = (c for c in self.columns if c[0] == name and len(c[1]) == len(index))
            meets = (c for c in listed if all(map(self.same, index, map(_as_value, c[1]))))
            self.require(Var(name) not in self.originals, "infinitely many copies are needed")
            cell = next(meets, (name, (None,)))
        if cell not in self.columns and Var(name) in self.originals:
            table, values = self.column(self.originals[Var(name)])
            self.columns[cell], self.weights[cell] = (cell, values), self.weights[table]
        if cell in self.columns:
            table, values = self.columns[cell]
            return values[0 if table is None else self.outcome.choose(table, len(values))]
        self.require(index and name in self.model.others, f"the model gives no value to {name}")
        by_index = {} if isinstance(index[0], str | frozenset) else {INDEX: index[0]}
        return self.datum(self.model.others[name], by_index)

    def column(self, variable: Term) -> Column:
        self.require(isinstance(variable, Var) and (variable.name, ()) in self.columns, "no value")
        return self.columns[variable.name, ()]  # type: ignore[union-attr]

    def call(self, name: str, args: list[Value]) -> Real:
        def passes(position: int, sign: str, datum: Datum) -> bool:
            x, y = args[position], self.datum(datum)
            return self.same(x, y) if sign == "==" else self.compare(x, sign, y)

        for piece in self.model.functions.get(name, ()):
            if all(passes(*test) for test in piece.tests):
                terms = [self.apply("mul", self.datum(c), args[i]) for i, c in piece.slopes]
                return self.fold("add", [*terms, self.datum(piece.constant)])
        raise Undecided(f"the model gives no value to {name}")

    def outcomes(self, compute: Callable[[], Value]) -> list[tuple[Real, Value]]:
        """Each result with its weight. Only the tables that are read are gone through."""
        saved, results = self.outcome, []
        try:
            for self.outcome in paths():
                result = compute()
                weights = [self.weights[table][k] for table, k in self.outcome.taken.items()]
                results.append((self.fold("mul", weights, ONE), result))
        finally:
            self.outcome = saved
        return results

    def moment(self, term: App, scope: Scope) -> Real:
        rows = self.outcomes(lambda: [self.value(arg, scope) for arg in term.args])

        def mean(of: Callable[[list[Value]], Real]) -> Real:
            return self.fold("add", [self.apply("mul", weight, of(row)) for weight, row in rows])

        if term.op == "Pr":
            both = mean(lambda row: fmpq(int(all(row))))
            given = mean(lambda row: fmpq(int(row[-1]))) if len(term.args) == 2 else None
            return both if given is None else self.apply("div", both, given)
        first, second = mean(lambda row: row[0]), mean(lambda row: row[-1])
        if term.op == "E":
            return first
        mixed = mean(lambda row: self.apply("mul", row[0], row[-1]))
        return self.apply("sub", mixed, self.apply("mul", first, second))

    def ends(self, domain: App, scope: Scope) -> tuple[Real | None, Real | None]:
        """None is an infinite end."""
        ends = domain.args or (App("neg", (INFINITY,)), INFINITY)
        backwards = ends[0] == INFINITY or (is_infinite(ends[1]) and ends[1] != INFINITY)
        self.require(not backwards, "an infinite end is on the wrong side")
        low, high = (None if is_infinite(end) else self.value(end, scope) for end in ends)
        for end in (low, high) if domain.op == "range" else ():
            if end is not None:
                self.require_integer(end)
        return low, high

    def contains(self, domain: Term, x: Value, scope: Scope) -> bool:
        if isinstance(domain, App) and domain.op in ("range", "interval", "Reals"):
            low, high = self.ends(domain, scope)
            return self.is_between(low, x, high) and (domain.op != "range" or self.is_whole(x))
        return any(self.same(x, y) for y in self.elements(domain, scope))

    def elements(self, domain: Term, scope: Scope) -> list[Value]:
        """Those of a finite domain."""
        match domain:
            case App("range", _):
                return self.span(*(self.integer(self.value(end, scope)) for end in domain.args))
            case App("subsets", (inner,)):
                items = [self.element(x) for x in self.elements(inner, scope)]
                self.require(2 ** len(items) <= _MOST_ELEMENTS, "there are too many subsets")
                return [frozenset(c) for k in range(len(items) + 1) for c in combinations(items, k)]
        return [_as_value(x) for x in sorted(self.value(domain, scope), key=repr)]

    def span(self, first: int, last: int) -> list[Value]:
        self.require(last - first < _MOST_ELEMENTS, "a range is too long")
        return [fmpq(k) for k in range(first, last + 1)]

    def parts(self, domain: Term, scope: Scope) -> tuple[list[Value], list[tuple[Any, Any]]]:
        """Some elements, and stretches that hold the rest. In a range the two do not overlap."""
        if not isinstance(domain, App) or domain.op not in ("range", "interval", "Reals"):
            return self.elements(domain, scope), []
        low, high = ends = self.ends(domain, scope)
        finite = [end for end in ends if end is not None]
        if domain.op != "range":
            tried = [*finite, *map(self.datum, self.model.witnesses)]
            return [x for x in tried if self.contains(domain, x, scope)], [ends]
        if any(map(self.is_open, finite)):
            return [], [ends]
        far = max(self.model.horizon, 1) + sum(abs(self.integer(end)) for end in finite)
        rest = [(None, fmpq(-far))] * (low is None) + [(fmpq(far), None)] * (high is None)
        first = 1 - far if low is None else self.integer(low)
        return self.span(first, far - 1 if high is None else self.integer(high)), rest

    def bound(self, bind: Bind, scope: Scope) -> Value:
        def at(x: Value) -> Value:
            """None where the filter fails: the body needs no value there."""
            inner = {**scope, bind.variable: x}
            admitted = bind.filter is None or self.value(bind.filter, inner)
            return self.value(bind.body, inner) if admitted else None

        if bind.kind == "integral":
            return self.integral(bind.term.args[2:], at, scope)
        listed, stretches = self.parts(bind.domain, scope)
        values = [value for value in map(at, listed) if value is not None]
        whole = isinstance(bind.domain, App) and bind.domain.op == "range"
        match bind.kind:
            case "set":
                self.require(not stretches, "a set is not known")
                return frozenset(map(self.element, values))
            case "all" | "any":
                decisive = bind.kind == "any"
                # The stretches are swept even after a witness, for the body must be defined.
                rest = [value for ends in stretches for _, value in self.sweep(ends, whole, at)]
                if decisive in values or decisive not in rest:
                    return decisive == (decisive in values)
                # The decisive case may not arise. Inside another sweep both answers are followed.
                if self.case is None:
                    raise Undecided("no witness is known")
                self.case.guesses += 1
                return bool(self.case.choose(self.case.guesses, 2))
            case "sum" | "prod":
                values += [self.series(bind.kind, at, *ends) for ends in stretches]
                vectors = [value for value in values if isinstance(value, tuple)]
                if vectors:
                    return tuple(self.fold("add", list(row)) for row in zip(*vectors, strict=True))
                return self.fold(*(("add", values) if bind.kind == "sum" else ("mul", values, ONE)))
        if not values:
            self.require(not stretches, "the domain may be empty")
            raise OutsideDomain
        best = self.fold("min" if bind.kind == "minimum" else "max", values)
        for ends in stretches:
            cases = self.sweep(
                ends, whole, lambda x: (v := at(x)) is None or self.compare(v, "<=", best)
            )
            self.require(all(below for _, below in cases), "the supremum may not be attained")
        return best

    def series(self, kind: str, at: Callable[[Value], Value], low: Any, high: Any) -> Real:
        """The part of a sum or a product that lies in a stretch."""
        if low is not None and high is not None:  # Its ends are being swept.
            (facts, value), *others = self.sweep((low, high), True, at)
            is_real = not (facts or others or value is None or isinstance(value, tuple))
            self.require(is_real and kind == "sum", "a range is not known")
            self.require(self.next_variable.name not in variables(as_term(value)), "terms differ")
            count = self.apply("add", self.apply("sub", high, low), ONE)
            return self.apply("mul", count, value) if self.compare(count, ">", ZERO) else ZERO
        start = high if low is None else low
        self.require(isinstance(start, fmpq), "an end is not known")

        def body(y: Real) -> Real:
            value = at(self.apply("neg", y) if low is None else y)
            if isinstance(value, tuple):
                self.require(self.same(value, ZERO), "a series of vectors does not end")
            if value is None or isinstance(value, tuple):
                return ZERO
            return value if kind == "sum" else self.apply("abs", self.apply("sub", value, ONE))

        rest = analysis.tail(self, body, abs(int(start.p)), True)
        if kind == "sum":
            return rest
        # A product of factors 1 + a differs from 1 by at most exp(sum(abs(a))) - 1.
        most = self.apply("sub", self.apply("exp", rest), ONE)
        return self.apply("add", ONE, self.apply("mul", most, self.enclosed(arb(0, 1))))

    def integral(self, limits: Sequence[Term], at: Callable[[Value], Value], scope: Scope) -> Real:
        ranks = [is_infinite(end) * (1 if end == INFINITY else -1) for end in limits]
        ends: list[Any] = [None if is_infinite(end) else self.value(end, scope) for end in limits]
        self.require(ranks[0] != ranks[1] or not ranks[0], "both limits are the same infinity")
        if not any(ranks) and self.compare(ends[0], "==", ends[1]):
            return ZERO
        forwards = ranks[0] < ranks[1] if any(ranks) else self.compare(ends[0], "<", ends[1])
        low, high = ends if forwards else ends[::-1]
        for x in map(self.datum, self.model.witnesses):
            if self.is_between(low, x, high, "<"):
                with suppress(Undecided):
                    at(x)  # Only at an end may an integrand lack a value.
        saved, self.splits = self.splits, True
        try:
            total = analysis.integral(self, at, low, high, self.model.horizon)
        finally:
            self.splits = saved
        return total if forwards else self.apply("neg", total)


def _as_value(element: Any) -> Value:
    return fmpq(element) if isinstance(element, int) else element


def _coordinates(x: Value, y: Value) -> list[tuple[Real, Real]]:
    """Pairs of coordinates. A number in the place of a vector is the zero vector."""
    size = max((len(v) for v in (x, y) if isinstance(v, tuple)), default=0)
    return list(zip(*(v if isinstance(v, tuple) else (ZERO,) * size for v in (x, y)), strict=True))

"""The truth of a statement on a finite model. This is what confirms a wide counterexample."""

from __future__ import annotations

from itertools import pairwise

from flint import fmpq

from pacsym.kernel import limits
from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.parser import SHAPES
from pacsym.kernel.language.sorts import MEMBER, REAL, SET, TRUTH, VECTOR, signature
from pacsym.kernel.language.terms import SIGNS, App, Num, Statement, Var, is_scalar, variables
from pacsym.kernel.models.expansion import Column, Expansion, Value
from pacsym.kernel.models.model import INDEX, Cell, Model
from pacsym.kernel.models.scalars import ONE, ZERO, Adviser, Real
from pacsym.kernel.numeric import numbers
from pacsym.kernel.numeric.evaluate import Finding, Undefined

_PLAIN = ("random", "event", "vector", "finite", "function")


class Outside(Exception):
    """The data is no model of the givens. The message says why."""


def judge(statement: Statement, model: Model, adviser: Adviser | None = None) -> Finding:
    """What the claim is on the model; "outside" if that is no model of the givens."""
    return Judge(statement, model, adviser).finding()


class Judge(Expansion):
    def __init__(self, statement: Statement, model: Model, adviser: Adviser | None = None) -> None:
        super().__init__(signature(statement), model, adviser or Adviser())
        self.integers, self.dimensions = statement.integers, set[int]()
        # What stopped the judge, or the part of the claim that has no value.
        self.cause: Exception | None = None

    def finding(self) -> Finding:
        try:
            with numbers.precision(limits.INTERVAL_BITS):
                self.admit()
                claim = self.outcomes(lambda: self.value(self.signature.claim, {}))
        except (Outside, Undefined, Undecided, RecursionError) as cause:
            self.cause = cause
            findings: dict[type, Finding] = {Outside: "outside", Undefined: "undefined"}
            return findings.get(type(cause), "undecided")
        return "true" if all(truth for _, truth in claim) else "false"

    def admit(self) -> None:
        """Raises Outside unless the data is a model in which every given holds."""
        try:
            self.load()
            for declaration in self.signature.declarations:
                _need(self.meets(declaration), f"a declaration fails: {declaration.op}")
            for given in self.signature.given:
                # Outcomes of weight 0 count too.
                truths = self.outcomes(lambda given=given: self.value(given, {}))  # type: ignore[misc]
                _need(all(truth for _, truth in truths), "a given is false")
        except Undefined:
            raise Outside("a given has no value") from None

    def load(self) -> None:
        model, arguments = self.model, self.signature.arguments
        for cell, datum in model.values.items():
            self.enter(cell, (None, [self.read(cell[0], datum)]))
        for k, (weights, columns) in enumerate(model.tables):
            self.weights[k] = [self.typed(weight, REAL) for weight in weights]
            _need(all(self.compare(w, ">=", ZERO) for w in self.weights[k]), "a weight is negative")
            _need(self.same(self.fold("add", self.weights[k]), ONE), "weights do not sum to 1")
            for cell, data in columns.items():
                _need(cell[0] in self.signature.random, f"{cell[0]} is not random")
                _need(len(data) == len(weights), "a column has the wrong length")
                self.enter(cell, (k, [self.read(cell[0], datum) for datum in data]))
        for name, datum in model.others.items():
            by_index = isinstance(datum, App | Var) and variables(datum) == (INDEX,)
            if not (by_index and is_scalar(datum) and self.signature.sorts.get(name, REAL) == REAL):  # type: ignore[arg-type]
                self.read(name, datum)
            else:
                _need(name not in self.integers, f"{name} may not be an integer")
                _need(arguments.get(name, ())[:1] == (REAL,), f"{name} has no integer index")
        for name, pieces in model.functions.items():
            sorts = dict(enumerate(arguments.get(name, ())))
            for tests, constant, slopes in pieces:
                for position, sign, datum in tests:
                    self.typed(datum, sort := sorts.get(position, ""))
                    _need(sign == "==" or (sort == REAL and sign in SIGNS), "a test has no meaning")
                _need(all(sorts.get(i) == REAL for i, _ in slopes), "a slope has no meaning")
                for term in (constant, *(slope for _, slope in slopes)):
                    self.typed(term, REAL)
        for witness in model.witnesses:
            self.typed(witness, REAL)
        _need(len(self.dimensions) < 2 and 0 not in self.dimensions, "vectors differ in dimension")

    def enter(self, cell: Cell, column: Column) -> None:
        _need(cell not in self.columns, f"{cell[0]} is given two values")
        sorts = self.signature.arguments.get(cell[0], ())
        fits = len(sorts) == len(cell[1]) and all(map(_is_element, cell[1], sorts))
        _need(fits, f"{cell[0]} has the wrong indices")
        self.columns[cell] = column

    def read(self, name: str, datum: object) -> Value:
        value = self.typed(datum, self.signature.sorts.get(name, REAL))
        _need(name not in self.integers or self.is_whole(value), f"{name} is not an integer")
        return value

    def typed(self, datum: object, sort: str) -> Value:
        if sort == VECTOR and isinstance(datum, tuple):
            self.dimensions.add(len(datum))
            return tuple(self.typed(x, REAL) for x in datum)
        if sort == REAL and isinstance(datum, Num | App):
            _need(is_scalar(datum) and not variables(datum), "a value is not a number")
            return self.datum(datum)
        fits = isinstance(datum, bool) if sort == TRUTH else _is_element(datum, sort)
        _need(fits and sort != REAL, f"a value is no {sort}")
        return datum

    def meets(self, declaration: App) -> bool:
        word, names = declaration.op, variables(*declaration.args)
        if word in SHAPES:
            functions = variables(declaration.args[0]) if word == "lipschitz" else names
            return all(self.has_shape(name, declaration) for name in functions)
        if word == "nonempty":
            sets = [values[0] for _, values in self.listed(*names)]
            return all(sets) and all(self.model.others.get(name, True) for name in names)
        if word == "independent":
            return self.are_independent(self.listed(*names))
        if word == "iid":
            copy, original = declaration.args
            law, name = self.column(original), variables(copy)[0]
            # The entries that are not listed copy one original, and must be like every other.
            copies = [*self.listed(name), self.column(self.originals[copy])]
            whole = name not in self.integers or all(map(self.is_whole, copies[-1][1]))
            alike = all(self.is_copy(column, law) for column in copies)
            return whole and alike and self.are_independent(self.listed(name))
        self.require(word in _PLAIN, f"no model decides {word}")
        return True

    def listed(self, *names: str) -> list[Column]:
        return [column for cell, column in self.columns.items() if cell[0] in names]

    def chance(self, table: object, *events: tuple[list[Value], Value]) -> Real:
        """The probability that each of these columns of one table has its value."""
        weights = enumerate(self.weights[table])
        return self.fold(
            "add", [w for k, w in weights if all(self.same(c[k], x) for c, x in events)]
        )

    def is_copy(self, copy: Column, original: Column) -> bool:
        """Equal chances at the copy's values, which add up to 1, leave none for other values."""
        return all(
            any(self.same(x, y) for y in original[1])
            and self.same(*(self.chance(table, (values, x)) for table, values in (copy, original)))
            for x in copy[1]
        )

    def are_independent(self, columns: list[Column]) -> bool:
        """Mutually. Tables are independent of each other, and so is an entry that is not listed.

        Within a table the product rule is checked at the values of each outcome. Those products
        then add up to 1, so that it holds at the other combinations too.
        """
        for table, weights in list(self.weights.items()):
            together = [values for home, values in columns if home == table]
            for k in range(len(weights)) if len(together) > 1 else ():
                events = [(values, values[k]) for values in together]
                product = self.fold("mul", [self.chance(table, event) for event in events])
                if not self.same(self.chance(table, *events), product):
                    return False
        return True

    def has_shape(self, name: str, declaration: App) -> bool:
        """A function is linear between the points that its tests name: two values give a line."""
        pieces, word = self.model.functions.get(name, ()), declaration.op
        knots = [self.datum(datum) for piece in pieces for _, _, datum in piece.tests]
        self.require(all(isinstance(x, fmpq) for x in knots), "a knot is not rational")
        knots = sorted({ZERO, *knots})
        slopes, levels = [], []
        for a, b in pairwise([knots[0] - 1, *knots, knots[-1] + 1]):
            step = (b - a) / 3
            first, second = (self.call(name, [x]) for x in (a + step, b - step))
            rise = self.apply("sub", second, first)
            slopes.append(self.apply("div", rise, step))
            levels += [self.apply("sub", first, rise), self.apply("add", second, rise)]
        # At each knot: the limit from the left, the value, and the limit from the right.
        at = [self.call(name, [x]) for x in knots]
        triples = zip(levels[1::2], at, levels[2::2], strict=False)
        jumps = [pair for triple in triples for pair in pairwise(triple)]
        if word in ("increasing", "decreasing"):
            rises = [*jumps, *((ZERO, slope) for slope in slopes)]
            return all(self.compare(a, "<=" if word == "increasing" else ">=", b) for a, b in rises)
        if not all(self.same(a, b) for a, b in jumps):
            return False
        if word == "lipschitz":
            bounds = self.outcomes(lambda: self.value(declaration.args[1], {}))
            sizes = [self.apply("abs", slope) for slope in slopes]
            return all(self.compare(size, "<=", most) for size in sizes for _, most in bounds)
        return all(
            self.compare(a, "<=" if word == "convex" else ">=", b) for a, b in pairwise(slopes)
        )


def _is_element(x: object, sort: str) -> bool:
    if sort.startswith(SET):
        return isinstance(x, frozenset) and all(_is_element(y, sort.removeprefix(SET)) for y in x)
    return type(x) is {REAL: int, MEMBER: str}.get(sort)


def _need(condition: object, problem: str) -> None:
    if not condition:
        raise Outside(problem)

"""What is known at a place in a proof, and the ranges and signs that follow from it at once.

A context stands for a set of points. Every term in its table is defined at all of them and lies
in its interval. Callers ask only about terms that are defined at all of them too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import product
from math import prod

from flint import fmpq

from pacsym.kernel import limits
from pacsym.kernel.caching import memoised
from pacsym.kernel.errors import InputError, Undecided
from pacsym.kernel.language.functions import RECORDS
from pacsym.kernel.language.parser import parse_term
from pacsym.kernel.language.terms import SIGNS, Statement
from pacsym.kernel.normal.factors import Factors, factor
from pacsym.kernel.normal.poly import (
    ONE,
    PI,
    Atom,
    Exponent,
    Monomial,
    Poly,
    check_length,
    fresh,
    rational,
)
from pacsym.kernel.numeric import numbers
from pacsym.kernel.numeric.intervals import (
    BY_SIGN,
    NONNEGATIVE,
    POSITIVE,
    REALS,
    Interval,
    between_limits,
)
from pacsym.kernel.numeric.values import Undefined, refine, value

Fact = tuple[Poly, str]
_FROM_ONE = Interval(fmpq(1), None, False)
_UNIT = Interval(fmpq(-1), fmpq(1), False, False)
# A constant is evaluated from its text, which may be too long for the parser.
_NO_VALUE = (InputError, Undecided, Undefined)


# What does not depend on the context is remembered apart from it, since contexts differ little.


@memoised
def as_facts(poly: Poly, known: Interval) -> tuple[Fact, ...]:
    facts = []
    if known.low is not None:
        facts.append((poly - known.low, ">" if known.low_open else ">="))
    if known.high is not None:
        facts.append((-poly + known.high, ">" if known.high_open else ">="))
    return tuple(facts)


@memoised
def _of_shape(poly: Poly, own: Interval) -> Interval:
    """The range of the term's shape, from its own."""
    scale = poly.shape[0]
    return own.scaled(1 / scale, -poly.constant / scale)


@memoised
def _from_shape(poly: Poly, of_shape: Interval) -> Interval:
    return of_shape.scaled(poly.shape[0], poly.constant)


@memoised
def _summands(poly: Poly) -> tuple[Interval, list[tuple[Monomial, Poly]]]:
    """The constant term, and each other monomial with its coefficient."""
    others = [(monomial, Poly.number(c)) for monomial, c in poly.terms.items() if monomial]
    return Interval.point(poly.constant), others


@memoised
def _plus_multiple(first: Interval, second: Interval, number: Poly) -> Interval:
    return first.plus(second.scaled(number.constant))


@memoised
def _raised(base: Interval, q: Exponent) -> Interval:
    return base.power(rational(q))


@memoised
def _image(argument: Interval, op: str) -> Interval:
    return argument.image(op)


@memoised
def _product_signs(sign: int, *factors: tuple[frozenset[int], Exponent]) -> frozenset[int]:
    possible = {sign}
    for signs, q in factors:
        own = signs - {0} if q < 0 else signs
        possible = {s * (t if q % 2 == 1 else t * t) for s in possible for t in own}
    return frozenset(possible)


@memoised
def _split(factors: Factors, *own_signs: frozenset[int]) -> tuple[int, Factors, Poly]:
    flip, positives, rest = 1, [], []
    for (f, q), own in zip(factors, own_signs, strict=True):
        signs = own - {0} if q < 0 else own
        if signs == {1} or (signs == {-1} and q.denominator == 1):
            flip *= -1 if signs == {-1} and q % 2 else 1
            positives.append((f * min(signs), q))
        else:
            rest.append(f.raised(q))
    return flip, tuple(positives), prod(rest, start=ONE)


class Context:
    """Immutable, but for its caches."""

    def __init__(self, statement: Statement | None = None) -> None:
        # While it is kept, the points satisfy the statement's givens and not its claim.
        self.statement = statement
        self.names = frozenset(statement.variables if statement else ())
        self.integers = self.names & frozenset(statement.integers if statement else ())
        self.table: dict[Poly, Interval] = {}
        self.nonzero: dict[Poly, None] = {}
        self.is_empty = False
        # The axioms that the normal form has applied, here or in any context of the same proof.
        self.axioms: set[str] = set()
        self._ranges: dict[Poly | Monomial, Interval] = {}
        self._signs: dict[Poly, frozenset[int]] = {}
        self._assumed: dict[Fact, Context] = {}
        self._released: dict[tuple[str, bool], Context] = {}

    def _copy(self, keep: Callable[[Poly], bool] = bool) -> Context:
        new = Context()
        new.statement, new.names, new.integers = self.statement, self.names, self.integers
        new.is_empty, new.axioms = self.is_empty, self.axioms
        new.table = {shape: known for shape, known in self.table.items() if keep(shape)}
        new.nonzero = {poly: None for poly in self.nonzero if keep(poly)}
        return new

    def facts(self, about: str | None = None) -> Iterator[Fact]:
        """The table, as terms that are `>` or `>=` 0."""
        for shape, known in self.table.items():
            if about is None or about in shape.names:
                yield from as_facts(shape, known)

    # Narrowing and widening the set of points.

    def assume(self, poly: Poly, sign: str) -> Context:
        """Those points at which `poly sign 0`."""
        if (poly, sign) not in self._assumed:
            self._assumed[poly, sign] = self._narrowed(poly, sign)
        return self._assumed[poly, sign]

    def _narrowed(self, poly: Poly, sign: str) -> Context:
        new = self._copy()
        new.is_empty |= not self.signs(poly).intersection(SIGNS[sign])
        scale, factors = factor(poly)
        if 0 not in SIGNS[sign]:
            new.nonzero.update((f.primitive[1], None) for f, _ in factors if 0 in self.signs(f))
        if sign != "!=" and scale:
            flip, _, core = self.split(factors)
            for form in dict.fromkeys((poly, core * (scale * flip))):
                new._record(form, BY_SIGN[sign])
            linear = [shape for shape in new.table if shape.is_linear and len(shape.terms) > 1]
            for shape in dict.fromkeys([poly.shape[1], core.shape[1], *reversed(linear)]):
                new._propagate(shape)
        return new

    def _record(self, poly: Poly, interval: Interval) -> None:
        shape = poly.shape[1]
        self.is_empty |= self.range(poly).meet(interval).is_empty
        if shape.terms:
            known = _of_shape(poly, interval)
            known = known.integers() if self.is_integer(shape) else known
            check_length(end for end in (known.low, known.high) if end is not None)
            self.table[shape] = known.meet(self.table.get(shape, REALS))
            self._ranges, self._signs = {}, {}

    def _propagate(self, shape: Poly) -> None:
        """Bound each variable that is a summand of a known term by the range of the rest."""
        for monomial, c in shape.terms.items() if len(shape.terms) > 1 else ():
            atom, q = monomial[0]
            if shape in self.table and len(monomial) == 1 and atom.kind == "var" and q == 1:
                x = Poly.power(atom, 1)
                implied = self.table[shape].plus(self._summed(x * c - shape)).scaled(1 / c)
                if implied.meet(old := self.table.get(x, REALS)) != old:
                    self._record(x, implied)

    def declare(self, name: str, integer: bool) -> Context:
        """The same points with one more coordinate, about which nothing else is known."""
        assert name not in self.names
        new = self._copy()
        new.names |= {name}
        new.integers |= {name} if integer else set()
        return new

    def over(self, low: Poly, high: Poly, *, taken: Iterable[str] = ()) -> tuple[Context, Poly]:
        """A new integer that runs from low to high. A bare context need not list their names."""
        index = Poly.variable(name := fresh("j", self.names.union(low.names, high.names, taken)))
        return self.declare(name, True).assume(index - low, ">=").assume(high - index, ">="), index

    def without(self, unwanted: Callable[[Poly], bool]) -> Context:
        """The same points, with less known about them."""
        return self._copy(lambda poly: not unwanted(poly))

    def release(self, name: str, integer: bool = False) -> Context:
        """The same values of the other variables, each with every real or integer value of this."""
        if (name, integer) not in self._released:
            self._released[name, integer] = self._widened(name, integer)
        return self._released[name, integer]

    def _widened(self, name: str, integer: bool) -> Context:
        new = self.without(lambda poly: name in poly.names)
        new.statement = None
        new.integers = self.integers | {name} if integer else self.integers - {name}
        # What the bounds on the variable say about the others is still true.
        facts = list(self.facts(name))
        keys = (
            atom for fact, _ in facts for monomial in fact.terms for atom, q in monomial if q == 1
        )
        for key in dict.fromkeys(atom for atom in keys if name in atom.names):
            sides: dict[int, list[tuple[Poly, Poly, str]]] = {1: [], -1: []}
            bare = Poly.power(key, 1)
            for fact, sign in dict.fromkeys([*as_facts(bare, self.range(bare)), *facts]):
                a, b = fact.linear_in(key)
                if a.terms and name not in a.names | b.names and self.signs(a) in ({1}, {-1}):
                    sides[min(self.signs(a))].append((a, b, sign))
            for (a, b, first), (c, d, second) in product(sides[1][:4], sides[-1][:4]):
                gap, sign = a * d - c * b, ">" if ">" in (first, second) else ">="
                new = new if new.knows(gap, sign) else new.assume(gap, sign)
        return new

    # What follows at once.

    def knows(self, poly: Poly, sign: str) -> bool:
        wanted = SIGNS[sign]
        if self.is_empty or self.range(poly).signs.issubset(wanted):
            return True
        return self.signs(poly).issubset(wanted)

    def signs(self, poly: Poly) -> frozenset[int]:
        """The signs that the term may have: by its range, and by those of its factors."""
        if poly not in self._signs:
            found = self._own_signs(poly)
            scale, factors = factor(poly) if len(found) > 1 else (None, ())
            if scale is not None:
                sign = numbers.sign(scale)
                found &= _product_signs(sign, *[(self._own_signs(f), q) for f, q in factors])
                flip, _, core = self.split(factors)
                found &= _product_signs(sign * flip, (self._own_signs(core), 1))
            self._signs[poly] = found
        return self._signs[poly]

    def _own_signs(self, poly: Poly) -> frozenset[int]:
        found = self.range(poly).signs
        if len(found) > 1 and not poly.names and factor(poly)[0]:
            with suppress(*_NO_VALUE):
                term = parse_term(poly.text)
                return frozenset([refine(lambda: numbers.sign(value(term)))])
        return found - {0} if 0 in found and poly.primitive[1] in self.nonzero else found

    def split(self, factors: Factors) -> tuple[int, Factors, Poly]:
        """(flip, positives, core), whose product is that of the factors. The flip is 1 or -1."""
        return _split(factors, *[self._own_signs(f) for f, _ in factors])

    def range(self, poly: Poly) -> Interval:
        if poly not in self._ranges:
            if poly.atom and poly.atom.kind == "var":
                return self.table.get(poly, REALS)
            found = self._summed(poly)
            scale, shape = poly.shape
            if poly.is_linear and len(shape.terms) > 1:
                for other, known in self.table.items():
                    if other.is_linear and len(other.terms) > 1 and other.names & shape.names:
                        for c in (scale, -scale):
                            found = found.meet(self._summed(poly - other * c).plus(known.scaled(c)))
            if shape.terms and self.is_integer(shape):
                found = _from_shape(poly, _of_shape(poly, found).integers())
            self._ranges[poly] = found
        return self._ranges[poly]

    def _summed(self, poly: Poly) -> Interval:
        found, others = _summands(poly)
        for monomial, c in others:
            if found != REALS:
                found = _plus_multiple(found, self._monomial(monomial), c)
        known = self.table.get(poly.shape[1])
        return found.meet(_from_shape(poly, known)) if known else found

    def _monomial(self, monomial: Monomial) -> Interval:
        if (found := self._ranges.get(monomial)) is None:
            if len(monomial) > 1:
                found = self._monomial(monomial[:1]).times(self._monomial(monomial[1:]))
            elif (q := monomial[0][1]) != 1:
                found = _raised(self._monomial(((monomial[0][0], 1),)), q)
            else:
                atom = monomial[0][0]
                found = self._atom(atom).meet(self.table.get(Poly.power(atom, 1), REALS))
            self._ranges[monomial] = found
        return found

    def _atom(self, atom: Atom) -> Interval:
        if atom.kind in ("pi", "gamma", "binomial", "lambertw", "sum") and not atom.names:
            with suppress(*_NO_VALUE), numbers.precision(limits.INTERVAL_BITS):
                return Interval.around(value(parse_term(atom)))
        match atom.kind, atom.args:
            case "base", [x]:
                return self.range(x)
            case "exp", [x]:
                return _image(self.range(x), "exp").meet(POSITIVE)
            case "log", [x]:
                return _image(self.range(x).meet(POSITIVE), "log")
            case "abs", [x]:
                return self.range(x).magnitude()
            case "floor", [x]:
                return self.range(x).plus(Interval(fmpq(-1), fmpq(0), True, False)).integers()
            case "gamma", [x]:
                return _FROM_ONE if self.is_integer(x) else POSITIVE
            case "pow", [x, _] if -1 not in self.range(x).signs:
                return NONNEGATIVE
            case "pow", [x, _] if x.value == -1:
                return _UNIT
            case "binomial", [n, k] if self.is_integer(n) and -1 not in self.range(n).signs:
                inside = -1 not in self.range(k).signs | self.range(n - k).signs
                return _FROM_ONE if inside else NONNEGATIVE
            case "lambertw", [_, branch] if branch.value == -1:
                return _FROM_ONE.negated()
            case "lambertw", [x, _]:
                return self.range(x).image("lambertw", fmpq(0)).meet(_FROM_ONE.scaled(fmpq(1), -2))
            case "sum", [summand, index, low, high]:
                inner, j = self.over(low, high, taken=atom.names)
                signs = inner.range(summand.renamed(index.text, j.text)).signs
                if signs == {1} and -1 not in self.range(high - low).signs:
                    return POSITIVE
                return REALS if -1 in signs else NONNEGATIVE
            case op, [x] if record := RECORDS.get(op):
                if record.phase is not None:
                    return self._wave(op, x, fmpq(record.phase, 2))
                if record.increasing:
                    return _image(self.range(x), op).meet(between_limits(op))
        return REALS

    def _wave(self, op: str, x: Poly, phase: fmpq) -> Interval:
        """op(x) = sin(x + phase*pi) lies between its values at the ends and at any peaks."""
        low, high, _, _ = span = self.range(x)
        angle, turns = x + PI * phase, span.times(self.range(PI.raised(-1))).scaled(fmpq(1), phase)
        if low is None or high is None or turns.low is None or turns.high is None:
            return _UNIT
        found = Interval.point(low).image(op).join(Interval.point(high).image(op)).meet(_UNIT)
        for peak in (fmpq(1), fmpq(-1)):
            if not turns.scaled(fmpq(1, 2), -peak / 4).integers().is_empty:
                found = found.join(Interval.point(peak))
        # No rational end is a multiple of pi, so the sign between two zeros is found exactly.
        zero = int(((turns.low + turns.high) / 2).floor())
        for sign in (">", ">="):
            if self.knows(angle - PI * zero, sign) and self.knows(PI * (zero + 1) - angle, sign):
                return found.meet(BY_SIGN[sign].scaled(fmpq(-1 if zero % 2 else 1)))
        return found

    def is_integer(self, poly: Poly) -> bool:
        """Whether the term is built in a way that makes it an integer at every point."""
        if not poly.is_integral:
            return False
        for monomial in poly.terms:
            for atom, _ in monomial:
                if not self._is_integer_atom(atom):
                    return False
        return True

    def _is_integer_atom(self, atom: Atom) -> bool:
        if atom.kind in ("abs", "gamma", "binomial"):
            return all(map(self.is_integer, atom.args))
        if atom.kind == "exp":  # b^n, for an integer b and a natural number n
            for log, _, _ in atom.args[0].parts:
                n, rest = atom.args[0].linear_in(log)
                if log.kind == "log" and not rest.terms and self.is_integer(log.args[0]):
                    return self.is_integer(n) and -1 not in self._summed(n).signs
        return atom.kind == "floor" or (atom.kind == "var" and atom in self.integers)

"""Floating-point values of a document's terms, in a world drawn from a seed.

They only steer: towards the reading that may hold, and away from a hopeless proof. A vector has one
coordinate here, and a function or a family that nothing defines is a smooth and arbitrary one.
"""

from __future__ import annotations

import math
import operator
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from pacsym.audit.extract.structure import ORDERS, head
from pacsym.kernel.language.functions import NAMED
from pacsym.kernel.language.terms import INFINITY, App, Bind, Num, Term, Var, binding

# A name with the values of its indices or arguments.
Cell = tuple[str, tuple[float, ...]]
_Bound = Mapping[str, float]

_OUTCOMES = ((0, 0.17), (1, 0.52), (2, 0.31))
_MEMBERS = (1.0, 2.0, 3.0)
_LONGEST_RANGE, _SERIES, _MOST_STEPS = 400, 70, 6_000
_TOLERANCE = 1e-9
# Gauss's rule with five points, on (0, 1).
_NODES = (0.046910077030668, 0.2307653449471585, 0.5, 0.7692346550528415, 0.953089922969332)
_WEIGHTS = (
    0.1184634425280945,
    0.2393143352496832,
    64 / 225,
    0.2393143352496832,
    0.1184634425280945,
)


class NoValue(Exception):
    """The term has no value in this world, or none that is cheap to find."""


def is_close(x: float, y: float) -> bool:
    return abs(x - y) <= _TOLERANCE * max(abs(x), abs(y)) + 1e-13


def compare(x: float, sign: str, y: float) -> bool:
    if is_close(x, y):
        return sign in ("==", "<=", ">=")
    return sign == "!=" or (sign != "==" and (x < y) == (sign[0] == "<"))


def _binomial(n: float, k: float) -> float:
    if k != int(k):
        return math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1)
    return math.prod((n - i) / (i + 1) for i in range(min(int(k), 999))) if k >= 0 else 0.0


_FUNCTIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg")},
    **{name: getattr(math, name) for name in (*NAMED, "pow") if hasattr(math, name)},
    **dict.fromkeys(("abs", "norm"), abs),
    **dict.fromkeys(("group", "transpose", "ind"), float),
    "div": operator.truediv,
    "dot": operator.mul,
    "min": min,
    "max": max,
    "floor": lambda x: math.floor(x + _TOLERANCE),
    "ceil": lambda x: math.ceil(x - _TOLERANCE),
    "factorial": lambda x: math.gamma(x + 1),
    "binomial": _binomial,
    "e": lambda: math.e,
    "pi": lambda: math.pi,
    "and": lambda *truths: all(truth > 0.5 for truth in truths),
    "or": lambda *truths: any(truth > 0.5 for truth in truths),
    "not": lambda truth: truth <= 0.5,
    **{
        sign: lambda x, y, sign=sign: compare(x, sign, y)
        for sign in ("<", "<=", "==", "!=", ">=", ">")
    },
}
_FOLDS: dict[str, Callable[[list[float]], float]] = {
    "sum": math.fsum,
    "prod": math.prod,
    "maximum": max,
    "sup": max,
    "minimum": min,
    "all": lambda truths: all(truth > 0.5 for truth in truths),
    "any": lambda truths: any(truth > 0.5 for truth in truths),
    "set": lambda values: sum(value / (k + 2) for k, value in enumerate(values)),
}


@lru_cache(1 << 14)
def _draw(seed: int, name: str) -> float:
    return zlib.crc32(str(zlib.crc32(f"{name} {seed}".encode()) ** 2).encode()) / 2**32


@dataclass
class World:
    seed: int
    whole: frozenset[str] = frozenset()
    random: frozenset[str] = frozenset()
    # The range of each name that has one. Any other is positive, unless the world is signed.
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    is_signed: bool = False
    largest: int = 0  # About how large an integer may be, if not just small.
    # Names that take just two values, such as 0 and 1, and cells with a value of their own.
    pairs: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    fixed: Mapping[Cell, float] = field(default_factory=dict)
    # The cells that have been read.
    touched: set[Cell] = field(default_factory=set)
    steps: int = 0  # Those that the last value took.
    _cells: dict[object, tuple[Cell, float]] = field(default_factory=dict, init=False)

    def value(self, term: Term) -> float:
        self.steps = 0
        try:
            found = float(self._value(term, {}, 0))
        except (ArithmeticError, ValueError) as error:
            raise NoValue from error
        if not math.isfinite(found):
            raise NoValue
        return found

    def _value(self, term: Term, bound: _Bound, outcome: int) -> float:
        if isinstance(term, Var):
            return bound[term.name] if term.name in bound else self._cell(term.name, (), outcome)
        if isinstance(term, Num):
            return term.value.numerator / term.value.denominator
        self.steps += 1
        if self.steps > _MOST_STEPS:
            raise NoValue
        if function := _FUNCTIONS.get(term.op):
            return function(*[self._value(arg, bound, outcome) for arg in term.args])
        if bind := binding(term):
            return self._bound(bind, bound, outcome)
        match term.op, term.args:
            case "entry" | "call", (Var(name), *args):
                return self._cell(
                    name, tuple(self._value(a, bound, outcome) for a in args), outcome
                )
            case "E", (body,):
                return self._mean(body, bound)
            case "Pr", (_, *given):
                condition = self._mean(App("and", tuple(given)), bound)
                return self._mean(App("and", term.args), bound) / condition
            case "Var" | "Cov", (one, *other):
                pair = (one, *(other or [one]))
                means = [self._mean(part, bound) for part in pair]
                return self._mean(App("mul", pair), bound) - math.prod(means)
            case "E_over" | "E_given", (body, label):
                return self._mean(body, bound) * self._cell("", (self._mean(label, bound),), 0)
            case op, _ if op in (*ORDERS, "oo"):
                raise NoValue
        return self._cell(term.op, tuple(self._value(a, bound, outcome) for a in term.args), 0)

    def _mean(self, term: Term, bound: _Bound) -> float:
        return sum(weight * self._value(term, bound, outcome) for outcome, weight in _OUTCOMES)

    def _cell(self, name: str, args: tuple[float, ...], outcome: int) -> float:
        if (key := (name, args, outcome)) not in self._cells:
            cell = name, tuple(round(arg, 7) for arg in args)
            self._cells[key] = cell, self.fixed[cell] if cell in self.fixed else self._drawn(*key)
        cell, found = self._cells[key]
        self.touched.add(cell)
        return found

    def _drawn(self, name: str, args: tuple[float, ...], outcome: int) -> float:
        share = _draw(self.seed, name)
        if args or name in self.random:
            varying = (*args, outcome) if name in self.random else args
            angles = (x * (1 + 2 * _draw(self.seed, f"{name} {k}")) for k, x in enumerate(varying))
            # In some worlds a family varies little, so that one may stay below another.
            swing = 0.2 if self.seed % 3 == 2 else 1
            share += swing * ((1 + math.sin(7 * share + sum(angles))) / 2 - share)
        if name in self.pairs:
            return self.pairs[name][int(share * 1e3) % 2]
        low, high = self.ranges.get(name, (-math.inf, math.inf))
        if name in self.whole and not args:
            low = max(low, min(2, high))
            spread = self.largest ** _draw(self.seed, f"{name} spread") if self.largest else 1
            return min(math.ceil(low) + int(5 * share * spread), math.floor(min(high, 1e9)))
        # Half of the worlds keep small what may be a probability or a rate.
        width = 1 if self.seed % 2 == 0 else 3
        if low == -math.inf:
            low = -width if self.is_signed and high > 0 else 0 if high > 0 else high - width
            width *= 1 + (self.is_signed and high > 0)
        return low + (0.04 + 0.92 * share) * min(width, high - low)

    def _bound(self, bind: Bind, bound: _Bound, outcome: int) -> float:
        def at(point: float, term: Term) -> float:
            self.steps += 1
            return self._value(term, {**bound, bind.variable: point}, outcome)

        ends = bind.domain.args if isinstance(bind.domain, App) else ()
        points: Iterable[float] = _MEMBERS
        if head(bind.domain):  # Two sets have other members.
            first = int(40 * self._value(bind.domain, bound, 0))
            points = [first + member for member in _MEMBERS] if bind.kind != "set" else points
        if bind.kind == "integral":
            low, high = (self._value(end, bound, outcome) for end in ends)
            return _integral(lambda x: at(x, bind.body), low, high)
        is_series = bool(ends) and ends[-1] == INFINITY
        if isinstance(bind.domain, App) and bind.domain.op == "range":
            low = self._value(ends[0], bound, outcome)
            high = low + _SERIES if is_series else self._value(ends[1], bound, outcome)
            # An empty or a reversed range is seldom what the notes have in mind.
            if low % 1 or high % 1 or not -1 <= high - low <= _LONGEST_RANGE:
                raise NoValue
            points = map(float, range(int(low), int(high) + 1))
        kept = (x for x in points if bind.filter is None or at(x, bind.filter) > 0.5)
        values = [at(x, bind.body) for x in kept]
        total = _FOLDS[bind.kind](values)
        tail = total - _FOLDS[bind.kind](values[:-2]) if is_series else 0
        if not is_close(total, total + 100 * tail):
            raise NoValue
        return total


def _integral(function: Callable[[float], float], low: float, high: float) -> float:
    def rule(parts: int) -> float:
        step = (high - low) / parts
        return step * math.fsum(
            weight * function(low + (part + node) * step)
            for part in range(parts)
            for node, weight in zip(_NODES, _WEIGHTS, strict=True)
        )

    if not is_close(rule(4), fine := rule(7)):
        raise NoValue
    return fine

"""Floating-point values of a document's terms, in a world drawn from a seed.

They only steer: towards the reading that may hold, and away from a hopeless proof. A vector has one
coordinate here, and a function or a family that nothing defines is a smooth and arbitrary one.
"""

from __future__ import annotations

import math
import operator
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import NamedTuple

from pacsym.audit.extract import quadrature
from pacsym.audit.extract.structure import ORDERS, arguments, head
from pacsym.kernel.language.functions import NAMED
from pacsym.kernel.language.terms import INFINITY, App, Bind, Num, Term, Var, binding

# A name with the values of its indices or arguments.
Cell = tuple[str, tuple[float, ...]]
_Bound = Mapping[str, float]
_Run = Callable[["World", _Bound], float]

_OUTCOMES = ((0, 0.17), (1, 0.52), (2, 0.31))
_MEMBERS = (1.0, 2.0, 3.0)
_LONGEST_RANGE, _SERIES, _MOST_STEPS = 400, 70, 10_000
_MOST_CODES = 50_000
_TOLERANCE = 1e-9
_ENDLESS: dict[Term, float] = {INFINITY: math.inf, App("neg", (INFINITY,)): -math.inf}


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


@lru_cache(1 << 12)
def _rates(seed: int, name: str, count: int) -> list[float]:
    return [1 + 2 * _draw(seed, f"{name} {place}") for place in range(count)]


@dataclass
class World:
    seed: int
    whole: frozenset[str] = frozenset()
    random: frozenset[str] = frozenset()
    # The range of each name that has one. Any other is positive, unless the world is signed.
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    is_signed: bool = False
    largest: int = 0  # About how large an integer may be, if not just small.
    # The families and functions that die away, so that a series or an integral of them converges.
    fading: frozenset[str] = frozenset()
    # Names that take just two values, such as 0 and 1, and cells with a value of their own.
    pairs: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    fixed: Mapping[Cell, float] = field(default_factory=dict)
    # The cells that have been read.
    touched: set[Cell] = field(default_factory=set)
    steps: int = 0  # Those that the last value took.
    outcome: int = 0  # The one at which what is random is being read.
    _cells: dict[object, float] = field(default_factory=dict, init=False)

    def value(self, term: Term) -> float:
        code = _compiled(term)
        self.steps, self.outcome = code.steps, 0
        try:
            found = float(code.run(self, {}))
        except (ArithmeticError, ValueError) as error:
            raise NoValue from error
        if not math.isfinite(found):
            raise NoValue
        return found

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > _MOST_STEPS:
            raise NoValue

    def cell(self, name: str, args: tuple[float, ...]) -> float:
        key = name, args, self.outcome if name in self.random else 0
        if (found := self._cells.get(key)) is None:
            cell = name, tuple([round(arg, 7) for arg in args])
            found = self._cells[key] = self.fixed[cell] if cell in self.fixed else self._drawn(*key)
            self.touched.add(cell)
        return found

    def _drawn(self, name: str, args: tuple[float, ...], outcome: int) -> float:
        share = _draw(self.seed, name)
        if args or name in self.random:
            varying = (*args, outcome) if name in self.random else args
            angles = map(operator.mul, varying, _rates(self.seed, name, len(varying)))
            # In some worlds a family varies little, so that one may stay below another.
            swing = 0.2 if self.seed % 3 == 2 else 1
            share += swing * ((1 + math.sin(7 * share + sum(angles))) / 2 - share)
        if name in self.pairs:
            return self.pairs[name][int(share * 1e3) % 2]
        low, high = self.ranges.get(name, (-math.inf, math.inf))
        if name in self.fading and args:
            return (0.2 + share) / math.cosh(min(math.hypot(*args), 600))
        if name in self.whole:
            low = max(low, min(2, high))
            spread = self.largest ** _draw(self.seed, f"{name} spread") if self.largest else 1
            return min(math.ceil(low) + int(5 * share * spread), math.floor(min(high, 1e9)))
        # Half of the worlds keep small what may be a probability or a rate.
        width = 1 if self.seed % 2 == 0 else 3
        if low == -math.inf:
            low = -width if self.is_signed and high > 0 else 0 if high > 0 else high - width
            width *= 1 + (self.is_signed and high > 0)
        return low + (0.04 + 0.92 * share) * min(width, high - low)


class _Code(NamedTuple):
    term: Term  # Held so that its id stays its own.
    run: _Run
    steps: int  # Those of one run, but for what its binders spend.


_codes: dict[int, _Code] = {}


def _compiled(term: Term) -> _Code:
    """By identity: to hash a term costs as much as to evaluate it, and edits share their parts."""
    if (code := _codes.get(id(term))) is None:
        if len(_codes) > _MOST_CODES:
            _codes.clear()
        parts = [_compiled(part) for part in arguments(term)]
        steps = isinstance(term, App) + sum(part.steps for part in parts)
        code = _codes[id(term)] = _Code(term, _runner(term, [part.run for part in parts]), steps)
    return code


def _runner(term: Term, parts: list[_Run]) -> _Run:
    if isinstance(term, Num):
        return lambda *_: term.value.numerator / term.value.denominator
    name = head(term)
    if isinstance(term, Var):
        return lambda world, bound: bound[name] if name in bound else world.cell(name, ())
    if function := _FUNCTIONS.get(term.op):
        if len(parts) == 2:
            one, other = parts
            return lambda world, bound: function(one(world, bound), other(world, bound))
        return lambda world, bound: function(*[part(world, bound) for part in parts])
    if bind := binding(term):
        return partial(_over, bind)
    if name or (moment := _moment(term)) is None:
        name = name or term.op
        return lambda world, bound: world.cell(name, tuple([part(world, bound) for part in parts]))
    return moment


def _moment(term: App) -> _Run | None:
    match term.op, term.args:
        case "E", (body,):
            return partial(_mean, body)
        case "Pr", (_, *given):
            both, condition = App("and", term.args), App("and", tuple(given))
            return lambda *where: _mean(both, *where) / _mean(condition, *where)
        case "Var" | "Cov", (one, *other):
            pair = App("mul", (one, *(other or [one])))
            return lambda *where: (
                _mean(pair, *where) - math.prod(_mean(part, *where) for part in pair.args)
            )
        case "E_over" | "E_given", (body, label):
            return lambda world, bound: (
                _mean(body, world, bound) * world.cell("", (_mean(label, world, bound),))
            )
        case op, _ if op in (*ORDERS, "oo"):
            return _valueless
    return None


def _valueless(*_: object) -> float:
    raise NoValue


def _mean(term: Term, world: World, bound: _Bound) -> float:
    code, outer, total = _compiled(term), world.outcome, 0.0
    world.spend(code.steps * len(_OUTCOMES))
    for world.outcome, weight in _OUTCOMES:
        total += weight * code.run(world, bound)
    world.outcome = outer
    return total


def _over(bind: Bind, world: World, bound: _Bound) -> float:
    body, inner = _compiled(bind.body), dict(bound)

    def at(point: float, code: _Code = body) -> float:
        world.spend(1 + code.steps)
        inner[bind.variable] = point
        return code.run(world, inner)

    ends = bind.domain.args if isinstance(bind.domain, App) else ()
    points: Sequence[float] = _MEMBERS
    if head(bind.domain):  # Two sets have other members.
        first = int(40 * _compiled(bind.domain).run(world, bound))
        points = [first + member for member in _MEMBERS] if bind.kind != "set" else points
    if bind.kind == "integral":
        low, high = (_ENDLESS.get(end) or _compiled(end).run(world, bound) for end in ends)
        return quadrature.integral(at, low, high)
    is_series = bool(ends) and ends[-1] == INFINITY
    if isinstance(bind.domain, App) and bind.domain.op == "range":
        low = _compiled(ends[0]).run(world, bound)
        high = low + _SERIES if is_series else _compiled(ends[1]).run(world, bound)
        # An empty or a reversed range is seldom what the notes have in mind.
        if low % 1 or high % 1 or not -1 <= high - low <= _LONGEST_RANGE:
            raise NoValue
        points = [*map(float, range(int(low), int(high) + 1))]
    if bind.filter is not None:
        points = [x for x in points if at(x, _compiled(bind.filter)) > 0.5]
    values = [*map(at, points)]
    total = _FOLDS[bind.kind](values)
    tail = total - _FOLDS[bind.kind](values[:-2]) if is_series else 0
    if not is_close(total, total + 100 * tail):
        raise NoValue
    return total

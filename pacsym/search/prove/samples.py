"""Sample points of a context. They guide and prune the search, and never prove anything.

Values are Arb balls, which neither overflow nor hide cancellation. This evaluator works on whole
columns of normal forms, where the kernel's takes one point and the term as typed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import repeat
from operator import add, mul, sub
from random import Random

from flint import arb, fmpq

from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.functions import NAMED
from pacsym.kernel.normal.context import Context, Fact
from pacsym.kernel.normal.poly import Atom, Monomial, Poly, rational
from pacsym.kernel.numeric import numbers
from pacsym.search.prove.isolate import Root, roots

POINTS = 36
_NAN, _NOUGHT = arb("nan"), arb(0)
_LONGEST_SUM = 60
Column = list[arb]


class Cloud:
    def __init__(self, columns: dict[str, Column], size: int) -> None:
        self.columns, self.size = columns, size
        self._monomials: dict[Monomial, Column] = {}
        self._atoms: dict[Atom, Column] = {}
        self._polys: dict[Poly, Column] = {}
        self._signs: dict[Poly, set[int]] = {}
        self._places: dict[Fact, list[int]] = {}

    def with_column(self, name: str, column: Column) -> Cloud:
        cloud = Cloud({**self.columns, name: column}, self.size)
        cloud._atoms = {a: values for a, values in self._atoms.items() if name not in a.names}
        return cloud

    def untied(self, atoms: list[Atom]) -> Cloud:
        """Each of these atoms takes its values from other points, as if it were a variable."""
        cloud = Cloud(self.columns, self.size)
        for shift, atom in enumerate(atoms, 1):
            column = self._atom(atom)
            cloud._atoms[atom] = column[shift:] + column[:shift]
        return cloud

    def only(self, kept: list[int]) -> Cloud:
        if len(kept) == self.size:
            return self
        return Cloud({name: [c[i] for i in kept] for name, c in self.columns.items()}, len(kept))

    def joined(self, other: Cloud) -> Cloud:
        if not self.size or not other.size:
            return other if other.size else self
        columns = {name: column + other.columns[name] for name, column in self.columns.items()}
        return Cloud(columns, self.size + other.size)

    def satisfying(self, facts: list[Fact]) -> Cloud:
        return self.only(sorted(set(range(self.size)).intersection(*map(self._where, facts))))

    def _where(self, fact: Fact) -> list[int]:
        if fact not in self._places:
            values, sign = enumerate(self.values(fact[0])), fact[1]
            if sign == ">=":
                found = [i for i, v in values if not v < _NOUGHT and v.is_finite()]
            else:
                found = [i for i, v in values if v > _NOUGHT or (sign == "!=" and v < _NOUGHT)]
            self._places[fact] = found
        return self._places[fact]

    def signs(self, poly: Poly) -> set[int]:
        """The signs seen. 0 stands for a value too small to tell."""
        if poly not in self._signs:
            finite = filter(arb.is_finite, self.values(poly))
            self._signs[poly] = {1 if v > _NOUGHT else -1 if v < _NOUGHT else 0 for v in finite}
        return self._signs[poly]

    def side(self, poly: Poly) -> int:
        """1 if the term was never negative, -1 if it was never positive, and otherwise 0."""
        seen = self.signs(poly)
        return 0 if not seen or {1, -1} <= seen else -1 if -1 in seen else 1

    def refutes(self, poly: Poly, sign: str) -> bool:
        values = self.values(poly)
        if sign == "==":
            return any(v != 0 for v in values)
        if sign == "!=":
            return any(v == 0 for v in values)
        return any(map(_NOUGHT.__ge__ if sign == ">" else _NOUGHT.__gt__, values))

    def values(self, poly: Poly) -> Column:
        if poly not in self._polys:
            total: Iterable[arb] | None = None
            for monomial, c in poly.terms.items():
                column: Iterable[arb] = self._monomial(monomial) if monomial else ()
                if total is not None and c == -1:
                    total = list(map(sub, total, column))
                    continue
                if not monomial:
                    column = [arb(c)] * self.size
                elif c != 1:
                    column = map(mul, repeat(arb(c)), column)
                total = column if total is None else list(map(add, total, column))
            self._polys[poly] = [_NOUGHT] * self.size if total is None else list(total)
        return self._polys[poly]

    def _monomial(self, monomial: Monomial) -> Column:
        if monomial not in self._monomials:
            (atom, q), rest = monomial[0], monomial[1:]
            if rest:
                column = list(map(mul, self._monomial(monomial[:1]), self._monomial(rest)))
            elif q == 1:
                column = self._atom(atom)
            else:
                column = list(map(pow, self._atom(atom), repeat(arb(rational(q)))))
            self._monomials[monomial] = column
        return self._monomials[monomial]

    def _atom(self, atom: Atom) -> Column:
        if atom.kind == "var":
            return self.columns[atom]
        if atom not in self._atoms:
            if not atom.names and self.size > 1:
                column = Cloud({}, 1)._atom(atom) * self.size
            elif atom.kind == "sum":
                column = list(self._sums(*atom.args))
            elif atom.kind == "pi":
                column = [arb.pi()] * self.size
            else:
                function = _FUNCTIONS.get(atom.kind) or _through_kernel(atom.kind)
                column = list(map(function, *map(self.values, atom.args)))
            self._atoms[atom] = column
        return self._atoms[atom]

    def _sums(self, summand: Poly, index: Poly, low: Poly, high: Poly) -> Iterator[arb]:
        for i, (first, last) in enumerate(zip(self.values(low), self.values(high), strict=True)):
            length = last - first + 1
            if length <= 0:
                yield arb(0)
            elif length <= _LONGEST_SUM and length.is_integer():
                count = int(length.unique_fmpz())
                columns = {
                    name: [self.columns[name][i]] * count for name in summand.names - index.names
                }
                columns[index.text] = [first + k for k in range(count)]
                yield sum(Cloud(columns, count).values(summand), arb(0))
            else:
                yield _NAN


def _through_kernel(op: str) -> Callable[..., arb]:
    def evaluate(*args: arb) -> arb:
        if all(abs(arg) < 10**9 for arg in args) or op in ("lambertw", "harmonic"):
            with suppress(Undecided, numbers.OutsideDomain):
                return arb(numbers.apply(op, *args))
        return _NAN

    return evaluate


_FUNCTIONS: dict[str, Callable[..., arb]] = {
    "base": lambda x: x,
    **{name: getattr(arb, record.arb) for name, record in NAMED.items() if record.arb},
    "log": arb.log,
    "abs": abs,
    "floor": arb.floor,
    "gamma": arb.gamma,
}


def facts_of(context: Context) -> list[Fact]:
    return [*context.facts(), *((poly, "!=") for poly in context.nonzero)]


def draw(context: Context, random: Random) -> Cloud:
    """Points that satisfy the facts, many of them near a boundary. There may be none."""
    facts = facts_of(context)
    order = _drawing_order(context, facts)
    found = Cloud({name: [] for name in context.names}, 0)
    for _ in range(4):
        cloud = Cloud({}, POINTS)
        for name, limits in order:
            column = _column(context, cloud, name, limits, random)
            cloud = cloud.with_column(name, column)
        found = found.joined(cloud.satisfying(facts))
        if found.size >= POINTS * 2 // 3:
            break
    return found


def _drawing_order(context: Context, facts: list[Fact]) -> list[tuple[str, list[Root]]]:
    """Each variable with its bounds in terms of earlier ones. The easiest to solve for is last."""
    pending = [
        poly
        for poly, sign in facts
        if sign != "!=" and not (poly.is_linear and len(poly.names) == 1)
    ]
    names, order = sorted(context.names), []

    def bounds(name: str) -> tuple[tuple[int, int, int], list[Root]]:
        solved = [
            [root for root in roots(context, poly, name) if root.direction]
            for poly in pending
            if name in poly.names
        ]
        limits = [root for found in solved for root in found]
        box = context.range(Poly.variable(name))
        sides = {root.direction for root in limits if root.value.names}
        squeezed = (
            bool(sides)
            and (1 in sides or box.low is not None)
            and (-1 in sides or box.high is not None)
        )
        size = sum(len(root.value.text) for root in limits)
        return (
            solved.count([]) + (bool(limits) and name in context.integers and squeezed),
            squeezed,
            size,
        ), limits

    def tangles(name: str) -> int:
        return sum(name in atom.names for poly in pending for atom, _, _ in poly.parts)

    while names:
        free = [name for name in names if not any(name in poly.names for poly in pending)]
        options = {}
        for name in free[:1] or sorted(names, key=tangles):
            options[name] = bounds(name)
            if options[name][0][:2] == (0, False):
                break
        name = min(options, key=lambda name: options[name][0])
        order.append((name, options[name][1]))
        names.remove(name)
        pending = [poly for poly in pending if name not in poly.names]
    return order[::-1]


def _column(
    context: Context, cloud: Cloud, name: str, limits: list[Root], random: Random
) -> Column:
    box = context.range(Poly.variable(name))
    ends: dict[int, list[arb | None]] = {
        side: [None if end is None else arb(end)] * cloud.size
        for side, end in ((1, box.low), (-1, box.high))
    }
    for value, side in limits:
        for i, new in enumerate(cloud.values(value)):
            old = ends[side][i]
            # In a tie the box may be this very bound, rounded outwards.
            if new.is_finite() and (old is None or not (new - old) * side < 0):
                ends[side][i] = new
    pick = _integer_between if name in context.integers else _real_between
    return [pick(low, high, random) for low, high in zip(ends[1], ends[-1], strict=True)]


def _real_between(low: arb | None, high: arb | None, random: Random) -> arb:
    chance = random.random()
    if low is not None and high is not None:
        near = 10 ** -(random.random() * (3 if chance < 0.8 else 9))
        share = arb(0 if chance < 0.1 else random.random() if chance < 0.45 else near)
        return low + (high - low) * share if random.random() < 0.5 else high - (high - low) * share
    reach = 1 if chance < 0.45 else 3 if chance < 0.85 else 9
    step = arb(0 if chance < 0.1 else 10 ** random.uniform(-reach, reach))
    end = low if low is not None else high
    if end is None:
        return step * random.choice((1, -1))
    step *= abs(end) if abs(end) > 1 and random.random() < 0.6 else 1
    return end + step if low is not None else end - step


def _integer_between(low: arb | None, high: arb | None, random: Random) -> arb:
    first = None if low is None else low.mid().ceil()
    last = None if high is None else high.mid().floor()
    if random.random() < 0.55:
        step = random.choice((0, 0, 1, 1, 2, 3, 4, 6, 9))
        if first is not None and (last is None or random.random() < 0.5):
            return first + step if last is None or first + step <= last else last
        if last is not None:
            return last - step if first is None or last - step >= first else first
    return (_real_between(first, last, random).mid() + fmpq(1, 2)).floor()

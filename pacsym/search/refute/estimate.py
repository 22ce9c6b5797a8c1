"""Terms compiled for fast evaluation in Arb, whose exponents do not overflow.

The kernel's evaluator is exact where it can be and says why a value is missing, which makes it
several times slower. Here a missing value is just a ball that is not finite.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from flint import arb, fmpq

from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.functions import NAMED, SINCE_FORMAT_2
from pacsym.kernel.language.terms import App, Num, Relation, Term, Var, subterms, variables
from pacsym.kernel.numeric import numbers

BITS = 256
Values = dict[str, arb]
_Function = Callable[[Values], arb]

_NAN = arb("nan")
_NARROW = 2.0**-80
_LONGEST_CONSTANT_SUM = 50_000


def _power(base: arb, exponent: arb) -> arb:
    """Arb has no power of a ball around 0, which is what a part that cancels leaves."""
    result = base**exponent
    if result.is_finite() or not (base.contains(0) and base.rad() < _NARROW and exponent > 0):
        return result
    return arb(0, base.abs_upper() ** exponent)


_DIRECT: dict[str, Callable[..., arb]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
    "pow": _power,
    "sqrt": lambda x: x.sqrt() if x >= 0 else _power(x, arb(0.5)),
    "abs": abs,
    "Phi": lambda x: (-x / arb(2).sqrt()).erfc() / 2,
    **{name: getattr(arb, name) for name in ("log", "floor", "ceil")},
    **{name: getattr(arb, record.arb) for name, record in NAMED.items() if record.arb},
}
# What a function costs beyond the one step of its node.
_SURCHARGE = {name: 2 if r.arb else len(r.definition or "") for name, r in SINCE_FORMAT_2.items()}
_SURCHARGE |= {"pow": 3, "exp": 2, "log": 2, "log2": 10, "max": 4, "min": 8}
_SURCHARGE |= dict.fromkeys(("gamma", "factorial", "lambertw"), 30) | {"binomial": 50}


class Exhausted(Exception):
    """The budget is spent."""


class Budget:
    """Steps left; one is about the work of evaluating one node of a term."""

    def __init__(self, steps: float) -> None:
        self.total = self.left = steps

    def spend(self, steps: float) -> None:
        self.left -= steps
        if self.left < 0:
            raise Exhausted


class Estimate:
    """A term as a function of its variables' values. Call it at a precision of BITS."""

    def __init__(self, term: Term, budget: Budget) -> None:
        self.term, self._budget = term, budget
        self.variables = frozenset(variables(term))
        self._cost = _cost(term)
        budget.spend(4 * self._cost)
        self._function = self._compile(term)
        self._constant: arb | None = None

    def __call__(self, values: Values) -> arb:
        if self._constant is not None:
            return self._constant
        self._budget.spend(self._cost)
        value = self._function(values)
        if not self.variables:
            self._constant = value
        return value

    def _compile(self, term: Term) -> _Function:
        match term:
            case Num(value):
                constant = arb(fmpq(value.numerator, value.denominator))
                return lambda _: constant
            case Var(name):
                return operator.itemgetter(name)
            # A far tail would cancel to nothing.
            case App("sub", (Num(value), App("Phi", (x,)))) if value == 1:
                return self._compile(App("Phi", (App("neg", (x,)),)))
            case App("sub", (Num(value), App("erf", (x,)))) if value == 1:
                inner = self._compile(x)
                return lambda values: inner(values).erfc()
            case App("sum", (summand, Var(index), low, high)):
                return self._sum(summand, index, self._compile(low), self._compile(high))
        apply = _DIRECT.get(term.op) or _through_kernel(term.op)
        match args := [self._compile(arg) for arg in term.args]:
            case [only]:
                return lambda values: apply(only(values))
            case [left, right]:
                return lambda values: apply(left(values), right(values))
        return lambda values: apply(*[arg(values) for arg in args])

    def _sum(self, summand: Term, index: str, low: _Function, high: _Function) -> _Function:
        addend, cost = self._compile(summand), _cost(summand) + 2
        # Partial sums are kept, by first index, if nothing else bears on them.
        reusable = set(variables(summand)) <= {index}
        kept: dict[int, list[arb]] = {}
        share = self._budget.total / (2 if reusable else 100)
        longest = min(max(share / cost, 30), _LONGEST_CONSTANT_SUM)

        def total(values: Values) -> arb:
            first, last = as_int(low(values)), as_int(high(values))
            if first is None or last is None or last - first > longest:
                return _NAN
            partial = kept.setdefault(first, [arb(0)]) if reusable else [arb(0)]
            inner, missing = dict(values), range(first + len(partial) - 1, last + 1)
            self._budget.spend(cost * max(0, missing.stop - missing.start))
            for i in missing:
                inner[index] = arb(i)
                partial.append(partial[-1] + addend(inner))
            return partial[max(0, last - first + 1)]

        return total


class Comparison(NamedTuple):
    """A relation turned so that its sign is one of <, <=, == and !=."""

    small: Estimate
    sign: str
    large: Estimate

    @classmethod
    def of(cls, relation: Relation, estimate: Callable[[Term], Estimate]) -> Comparison:
        left, right = estimate(relation.left), estimate(relation.right)
        if relation.sign in (">", ">="):
            return cls(right, relation.sign.replace(">", "<"), left)
        return cls(left, relation.sign, right)

    @property
    def strict(self) -> bool:
        return self.sign in ("<", "!=")

    def margin(self, values: Values, by_logs: bool = False) -> float:
        """Positive if it holds, negative if it fails, 0 at a tie, and nan if there is no telling.

        Sides of one sign are compared by their ratio, which is as telling at any scale. `by_logs`
        does the same for their logarithms, so that a common exponent has no effect either.
        """
        small, large = self.small(values), self.large(values)
        gap = large - small
        if not gap.is_finite():
            return math.nan
        if gap.contains(0):
            return (
                0.0 if gap.rad() <= _NARROW * (abs(small) + abs(large)).max(1).upper() else math.nan
            )
        if small * large > 0:
            apart = (abs(gap) / abs(small).min(abs(large))).log1p()
            if by_logs:
                apart /= abs(abs(small).log()) + abs(abs(large).log())
            size = float(apart)
        else:
            size = float(abs(gap))
        size = min(size, 1e300) if size > 1e-300 else 1e-300
        holds = gap > 0 if self.sign in ("<", "<=") else self.sign == "!="
        return size if holds else -size

    def holds(self, margin: float) -> bool:
        """A tie is taken for equality. The kernel will tell if it is not."""
        return margin > 0 if self.strict else margin >= 0


def as_int(value: arb) -> int | None:
    """The integer that a narrow ball holds, if it is of a size to be written out."""
    if not (value.rad() < _NARROW and abs(value) < 2**BITS and value.contains_integer()):
        return None
    # Asked of the ball itself, `unique_fmpz` aborts the process if its exponents are huge.
    return int((value.mid() + 0.5).mid().floor().unique_fmpz())


def _cost(term: Term) -> int:
    return sum(1 + (_SURCHARGE.get(t.op, 0) if isinstance(t, App) else 0) for t in subterms(term))


def _through_kernel(op: str) -> Callable[..., arb]:
    def apply(*args: arb) -> arb:
        exact: list[Any] = []
        for arg in args:
            if not arg.is_finite():
                return _NAN
            # Small integers go in as such: binomials and poles depend on it.
            whole = as_int(arg) if op == "binomial" and abs(arg) < 2_000 else None
            exact.append(arg if whole is None else fmpq(whole))
        try:
            return arb(numbers.apply(op, *exact))
        except (numbers.OutsideDomain, Undecided):
            return _NAN

    return apply

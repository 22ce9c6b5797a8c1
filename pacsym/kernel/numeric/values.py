"""The value of a term as typed: a rational where that is cheap, and otherwise a rigorous ball."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TypeVar

from flint import fmpq

from pacsym.kernel import limits
from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.terms import App, Num, Term, Var
from pacsym.kernel.numeric import numbers
from pacsym.kernel.numeric.numbers import Value

_Result = TypeVar("_Result")


class Undefined(Exception):
    """The arguments of `term` have values, and these are outside its domain."""

    def __init__(self, term: App) -> None:
        super().__init__(term)
        self.term = term


class _Evaluation:
    def __init__(self) -> None:
        self.steps = 0

    def value(self, term: Term, point: Mapping[str, Value]) -> Value:
        self.steps += 1
        if isinstance(term, Num):
            return fmpq(term.value.numerator, term.value.denominator)
        if isinstance(term, Var):
            return point[term.name]
        try:
            match term:
                case App("sum", (summand, Var(index), low, high)):
                    first, last = (numbers.integer(self.value(end, point)) for end in (low, high))
                    return self.sum(summand, index, first, last, point)
            return numbers.apply(term.op, *(self.value(arg, point) for arg in term.args))
        except numbers.OutsideDomain:
            raise Undefined(term) from None

    def sum(
        self, summand: Term, index: str, first: int, last: int, point: Mapping[str, Value]
    ) -> Value:
        total, start = fmpq(0), self.steps
        for done, i in enumerate(range(first, last + 1), 1):
            total = numbers.apply("add", total, self.value(summand, {**point, index: fmpq(i)}))
            if self.steps + (self.steps - start) // done * (last - i) > limits.EVALUATION_STEPS:
                raise Undecided("a sum has too many terms to add up")
        return total


def value(term: Term, point: Mapping[str, Value] | None = None) -> Value:
    """The exact value, or a ball around it at the current precision.

    Raises Undefined if the term certainly has no value, and Undecided if that cannot be told.
    """
    return _Evaluation().value(term, point or {})


def refine(question: Callable[[], _Result]) -> _Result:
    """Ask again at higher precision for as long as the answer is Undecided."""
    for bits in limits.PRECISIONS[:-1]:
        try:
            with numbers.precision(bits):
                return question()
        except Undecided:
            continue
    with numbers.precision(limits.PRECISIONS[-1]):
        return question()

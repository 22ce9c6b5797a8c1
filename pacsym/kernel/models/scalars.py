"""Arithmetic on what a model expands to: rationals, and scalar terms that have a value.

In an infinite domain a term may hold a variable. A question about it is then settled by a
replayed certificate, or else both answers are followed.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias, TypeVar

from flint import arb, fmpq

from pacsym.kernel.errors import InputError, Rejected, Undecided
from pacsym.kernel.language.functions import RECORDS
from pacsym.kernel.language.terms import (
    SIGNS,
    App,
    Formula,
    Statement,
    Term,
    Var,
    app,
    number,
    variables,
)
from pacsym.kernel.numeric import evaluate, numbers
from pacsym.kernel.proof.certificate import replay

Real: TypeAlias = fmpq | Term
ZERO, ONE = fmpq(0), fmpq(1)
_OPPOSITE = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}
_Result = TypeVar("_Result")


class Tail(NamedTuple):
    """A bound on a term T(y) for all large y, by a shape: `rate^y`, or `y^(-rate)`.

    With both factors it is low*shape <= T <= high*shape, and with one it bounds abs(T). The
    shape "ratio" is abs(T(y + 1)) <= rate*abs(T(y)).
    """

    shape: str
    rate: Fraction | Term
    low: Fraction | Term | None = None
    high: Fraction | Term | None = None


class Adviser:
    """Proposes, and is never believed. This one has nothing to propose."""

    def certificate(self, statement: Statement) -> dict[str, Any] | None:
        return None

    def tails(self, term: Term, variable: str, start: int, integer: bool) -> Iterable[Tail]:
        return ()


class Path:
    """One run through a tree of choices. The runs of `paths` part all combinations among them."""

    def __init__(self, taken: dict[Any, int], pending: list[dict[Any, int]]) -> None:
        self.taken, self.pending, self.guesses = taken, pending, 0

    def choose(self, key: Hashable, count: int) -> int:
        if key not in self.taken:
            self.pending += [self.taken | {key: k} for k in range(count - 1, 0, -1)]
            self.taken[key] = 0
        return self.taken[key]


def paths() -> Iterator[Path]:
    pending: list[dict[Any, int]] = [{}]
    while pending:
        yield Path(pending.pop(), pending)


def as_term(x: Real) -> Term:
    return number(Fraction(int(x.p), int(x.q))) if isinstance(x, fmpq) else x


class Scalars:
    def __init__(self, adviser: Adviser) -> None:
        self.adviser, self.steps = adviser, 0
        # Names for the values of series and integrals, each with a ball around it.
        self.balls: dict[str, arb] = {}
        # The variables that are being swept (True for an integer), and what is known of them.
        self.swept: dict[str, bool] = {}
        self.facts: list[Formula] = []
        self.case: Path | None = None
        # Whether abs, min and max are taken case by case, which keeps an integrand smooth.
        self.splits = False
        # The runs of a sweep part its cases among them only if each gets the same answers.
        self.answers: dict[Statement, bool] = {}

    def apply(self, op: str, *args: Real) -> Real:
        """Raises OutsideDomain if there is certainly no value. The arguments have theirs."""
        if all(isinstance(x, fmpq) for x in args):
            with suppress(Undecided):
                if isinstance(result := numbers.apply(op, *args), fmpq):
                    return result
        zeros = [isinstance(x, fmpq) and x == 0 for x in args]
        if op in ("add", "mul") and any(zeros):
            return ZERO if op == "mul" else args[zeros[0]]
        if op == "sub" and zeros[1]:
            return args[0]
        term = App(op, tuple(map(as_term, args)))
        if self.splits and op in ("abs", "min", "max") and self.is_open(term):
            best, *rivals = (args[0], self.apply("neg", args[0])) if op == "abs" else args
            for rival in rivals:
                best = best if self.compare(best, "<=" if op == "min" else ">=", rival) else rival
            return best
        if op in RECORDS and RECORDS[op].domain:
            if self.is_open(term):
                self.require(self.proves((term, term), ("==",)), "a term may lack a value")
            else:
                self._check_value(term)
        return ZERO if op == "div" and zeros[0] else term

    def _check_value(self, term: Term) -> None:
        try:
            try:
                evaluate.value(term, self.balls)
            except Undecided:
                exact = term if variables(term) else evaluate.with_rationals(term)
                evaluate.refine(lambda: evaluate.value(exact, self.balls))
        except evaluate.Undefined:
            raise numbers.OutsideDomain from None

    def fold(self, op: str, items: list[Real], empty: Real = ZERO) -> Real:
        """In a balanced tree, since a long sum would nest too deeply."""
        if len(items) < 2:
            return items[0] if items else empty
        half = len(items) // 2
        return self.apply(op, self.fold(op, items[:half]), self.fold(op, items[half:]))

    def is_open(self, x: Real) -> bool:
        return bool(self.swept) and not self.swept.keys().isdisjoint(variables(as_term(x)))

    def compare(self, x: Real, sign: str, y: Real) -> bool:
        if isinstance(x, fmpq) and isinstance(y, fmpq):
            return numbers.sign(x - y) in SIGNS[sign]
        sides = left, right = as_term(x), as_term(y)
        if left == right:
            return 0 in SIGNS[sign]
        if not variables(left, right):
            return evaluate.holds(Formula(sides, (sign,)).relations[0])
        if self.case is None or not self.is_open(app("sub", *sides)):
            return numbers.sign(evaluate.value(app("sub", *sides), self.balls)) in SIGNS[sign]
        answers = Formula(sides, (_OPPOSITE[sign],)), Formula(sides, (sign,))
        for truth, answer in enumerate(answers):
            if answer in self.facts or self.proves(sides, answer.signs):
                return bool(truth)
        self.facts.append(answers[truth := self.case.choose(answers, 2)])
        return bool(truth)

    def integer(self, x: Real) -> int:
        """Raises OutsideDomain if it is none."""
        if isinstance(x, fmpq):
            return numbers.integer(x)
        self.require(not variables(x), "an index or an end is not known exactly")
        exact = evaluate.with_rationals(x)
        return evaluate.refine(lambda: numbers.integer(evaluate.value(exact)))

    def require_integer(self, x: Real) -> None:
        if self.is_open(x):
            self.require(self.proves((app("floor", x), x), ("==",)), "it may be no integer")
        else:
            self.integer(x)

    def is_whole(self, x: Real) -> bool:
        return self.compare(self.apply("floor", x), "==", x)

    def is_between(self, low: Real | None, x: Real, high: Real | None, sign: str = "<=") -> bool:
        pairs = ((low, x), (x, high))
        return all(a is None or b is None or self.compare(a, sign, b) for a, b in pairs)

    def proves(self, terms: tuple[Term, ...], signs: tuple[str, ...]) -> bool:
        """Whether a certificate shows the chain defined and true, wherever the facts hold."""
        integers = tuple(name for name, whole in self.swept.items() if whole)
        statement = Statement(Formula(terms, signs), tuple(self.facts), integers)
        if statement not in self.answers:
            self.answers[statement] = False
            with suppress(Rejected, InputError, Undecided):
                if (certificate := self.adviser.certificate(statement)) is not None:
                    self.answers[statement] = replay(certificate).statement == statement
        return self.answers[statement]

    @property
    def next_variable(self) -> Var:
        return Var(f"x{len(self.swept)}")

    def sweep(
        self,
        ends: tuple[Real | None, Real | None],
        integer: bool,
        compute: Callable[[Var], _Result],
        sign: str = "<=",
    ) -> list[tuple[list[Formula], _Result]]:
        """The result for a variable between the ends, case by case. The cases cover them all."""
        saved, x, cases = (self.swept, self.facts, self.case), self.next_variable, []
        pairs = ((ends[0], x), (x, ends[1]))
        known = self.facts + [
            Formula((as_term(a), as_term(b)), (sign,))
            for a, b in pairs
            if a is not None and b is not None
        ]
        self.swept = self.swept | {x.name: integer}
        try:
            for self.case in paths():
                self.facts = list(known)
                result = compute(x)
                cases.append((self.facts[len(known) :], result))
        except evaluate.Undefined:
            raise Undecided("a term has no value in a case that may not arise") from None
        finally:
            self.swept, self.facts, self.case = saved
        return cases

    def enclosed(self, ball: arb) -> Var:
        self.require(ball.is_finite(), "no enclosure was found")
        self.balls[name := f"ball{len(self.balls)}"] = ball
        return Var(name)

    @staticmethod
    def require(condition: object, problem: str) -> None:
        if not condition:
            raise Undecided(problem)

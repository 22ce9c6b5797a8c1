"""The best value of a constant in a claim, between one that is proved and one that is refuted."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Context, Decimal
from itertools import product

from pacsym.checking import Verdict, check
from pacsym.checking.report import point_as_text
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Statement, substitute_formula, variables
from pacsym.solving.numeric.decimals import as_term, rounded, shortest
from pacsym.solving.problem import read_value
from pacsym.solving.report import decimal
from pacsym.solving.tasks import DEFAULT_TIMEOUT
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import as_list, read_name, read_statement

_FIRST_TRIES = ("1", "4", "0.25", "16", "0.01", "1000", "1e-6", "1e9", "0", "-1", "-1000")
_MOST_CHECKS = 80
# An unknown verdict is the slow kind, and says little.
_MOST_UNKNOWN = 4
_MOST_DIGITS = 15


@dataclass(frozen=True, repr=False)
class Bracket:
    """Two values of the constant, as close as could be had. Nothing is claimed of any other.

    An end is None if no such value was found. It is truthy when it has both.
    """

    constant: str
    proved: Decimal | None
    refuted: Decimal | None
    # Every value that was tried, with its verdict.
    verdicts: dict[Decimal, Verdict]

    def __bool__(self) -> bool:
        return self.proved is not None and self.refuted is not None

    def __repr__(self) -> str:
        lines = []
        for status, value in (("proved", self.proved), ("refuted", self.refuted)):
            if value is None:
                lines.append(f"{status} for no value of {self.constant} that was tried")
                continue
            point = self.verdicts[value].point
            place = f", at {point_as_text(point)}" if point else ""
            lines.append(
                f"{self.verdicts[value].status} for {self.constant} = {decimal(value)}{place}"
            )
        if unknown := sorted(value for value, v in self.verdicts.items() if _side(v) is None):
            lines.append(f"undecided for {self.constant} = {', '.join(map(decimal, unknown))}")
        return "\n".join(lines)


def best_constant(
    claim: object,
    constant: object,
    given: object = (),
    integers: object = (),
    *,
    between: Iterable[object] | None = None,
    digits: int = 5,
    using: object = (),
    syntax: str = "auto",
    timeout: float | None = DEFAULT_TIMEOUT,
) -> Bracket:
    """Bisect between a value of `constant` that is proved and one that is refuted.

    The constant may stand in the claim or in the givens. `between` is two values to start from,
    in either order. `using` and `timeout` go to each `check`.

    >>> bracket = best_constant("log(x) <= c*x", "c", "x > 0", digits=3)
    >>> bracket.proved, bracket.refuted
    (Decimal('0.368'), Decimal('0.367'))
    """
    statement, name = read_statement(claim, given, integers, syntax), read_name(constant, syntax)
    if name not in statement.variables:
        raise InputError(f"the constant {name} is neither in the claim nor in the givens")
    if name in statement.integers:
        raise InputError(f"the constant {name} takes decimal values: it cannot be an integer")
    if type(digits) is not int or not 1 <= digits <= _MOST_DIGITS:
        raise InputError(f"digits must be an integer from 1 to {_MOST_DIGITS}, not {digits!r}")
    verdicts: dict[Decimal, Verdict] = {}

    def attempt(value: Decimal) -> None:
        filled = _filled(statement, name, value)
        verdicts[value] = check(
            filled.claim, filled.given, filled.integers, using=using, syntax=syntax, timeout=timeout
        )

    def has_patience() -> bool:
        unknown = sum(verdict.status == "unknown" for verdict in verdicts.values())
        return len(verdicts) < _MOST_CHECKS and unknown < _MOST_UNKNOWN

    for value in map(Decimal, _FIRST_TRIES) if between is None else _ends(between, syntax):
        if None in _closest(verdicts) and has_patience():
            attempt(value)
    while has_patience() and (middle := _next_value(verdicts, digits)) is not None:
        attempt(middle)
    return Bracket(name, *_closest(verdicts), verdicts)


def _filled(statement: Statement, name: str, value: Decimal) -> Statement:
    claim, *given = (
        substitute_formula(formula, {name: as_term(value)})
        for formula in (statement.claim, *statement.given)
    )
    return Statement(claim, tuple(given), statement.integers)


def _ends(between: object, syntax: str) -> list[Decimal]:
    terms = [read_value(end, syntax) for end in as_list(between)]
    ends = [None if variables(term) else rounded(term, True, _MOST_DIGITS) for term in terms]
    found = [end for end in ends if end is not None]
    if len(terms) != 2 or len(set(found)) != 2:
        raise InputError(
            f"between takes two different numbers, not {', '.join(map(to_plain, terms))}"
        )
    return found


def _side(verdict: Verdict) -> bool | None:
    return True if verdict else False if verdict.point is not None else None


def _closest(verdicts: dict[Decimal, Verdict]) -> tuple[Decimal | None, Decimal | None]:
    proved, refuted = (
        [c for c, v in verdicts.items() if _side(v) is side] for side in (True, False)
    )
    if proved and refuted:
        return min(product(proved, refuted), key=lambda pair: abs(pair[0] - pair[1]))
    return proved[-1] if proved else None, refuted[-1] if refuted else None


def _next_value(verdicts: dict[Decimal, Verdict], digits: int) -> Decimal | None:
    """The middle of the wider gap between an end of the bracket and the next value tried."""
    proved, refuted = _closest(verdicts)
    if proved is None or refuted is None:
        return None
    tried = sorted(c for c in verdicts if min(proved, refuted) <= c <= max(proved, refuted))
    for low, high in sorted(
        {(tried[0], tried[1]), (tried[-2], tried[-1])}, key=lambda g: g[0] - g[1]
    ):
        middle = (low * high).sqrt() if 0 < 4 * low < high else (low + high) / 2
        if low < (middle := shortest(Context(prec=digits).plus(middle))) < high:
            return middle
    return None

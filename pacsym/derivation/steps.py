"""The steps of a derivation, and what their signs add up to."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

import sympy

from pacsym.checking import Verdict
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Formula, Term
from pacsym.syntax.latex.tokens import from_unicode, tokenize
from pacsym.syntax.latex.vocabulary import SYNONYMS

Line = Term | Formula
Standing = Literal["proved", "computed", "cited", "unknown"]
STANDINGS: tuple[Standing, ...] = ("proved", "computed", "cited", "unknown")

# The direction of each sign: 1 and -1 cannot meet in one chain, and 0 goes with either.
TERM_SIGNS = {"=": 0, "<=": 1, "<": 1, ">=": -1, ">": -1}
RELATION_SIGNS = {"<=>": 0, "=>": 1, "<==": -1}
_DIRECTIONS = TERM_SIGNS | RELATION_SIGNS
_SPELLINGS = {
    "==": "=",
    r"\iff": "<=>",
    **dict.fromkeys(("==>", r"\implies"), "=>"),
    **dict.fromkeys(("⇐", "⟸", r"\impliedby"), "<=="),
}


class StepError(InputError):
    """A step is false, undefined or vacuous. `verdict` is None if only mpmath objected."""

    def __init__(self, message: str, verdict: Verdict | None = None) -> None:
        super().__init__(message)
        self.verdict = verdict


@dataclass(frozen=True)
class Step:
    """One link of a chain: the line before it stands in `sign` to `line`."""

    sign: str
    line: sympy.Basic
    reason: str
    standing: Standing
    # The side conditions, which are proved with the step.
    condition: tuple[sympy.Basic, ...] = ()
    # What `check` said of each claim behind the step. A proved one holds its certificate.
    verdicts: tuple[Verdict, ...] = field(default=(), repr=False)
    # Everything that the step takes on trust, here or in the derivations that it uses.
    rests_on: tuple[str, ...] = ()


def weakest(standings: Iterable[Standing]) -> Standing:
    return max(standings, key=STANDINGS.index, default="proved")


def claims(before: Line, sign: str, after: Line) -> list[tuple[Formula, tuple[Formula, ...]]]:
    """What a sign asserts of two lines: each claim, with its premises."""
    if not isinstance(before, Formula) and not isinstance(after, Formula):
        return [(Formula((before, after), ("==" if sign == "=" else sign,)), ())]
    assert isinstance(before, Formula) and isinstance(after, Formula)
    directions = {"=>": (before, after), "<==": (after, before)}
    return [(end, (start,)) for arrow, (start, end) in directions.items() if sign in (arrow, "<=>")]


def read_sign(sign: object, between_relations: bool) -> str:
    signs, lines = (RELATION_SIGNS, "relations") if between_relations else (TERM_SIGNS, "terms")
    if isinstance(sign, str):
        latex = "".join(token.text for token in from_unicode(tokenize(sign.strip())))
        command = SYNONYMS.get(latex, latex)
        if (spelled := _SPELLINGS.get(command, command)) in signs:
            return spelled
    raise InputError(f"the signs in a chain of {lines} are {', '.join(signs)}; not {sign!r}")


def compose(first: str, second: str) -> str:
    """The sign between the ends of two steps in a row.

    >>> compose("=", "<="), compose("<=", "<"), compose("=>", "<=>")
    ('<=', '<', '=>')
    """
    if _DIRECTIONS[first] * _DIRECTIONS[second] < 0:
        raise InputError(
            f"a step with {second} cannot follow one with {first}: "
            "the chain would say nothing about its two ends"
        )
    return first if first in ("<", ">") or not _DIRECTIONS[second] else second

"""Marking an exercise: is the answer true, and is it the best one?"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pacsym.checking import Verdict, check, report
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.parser import parse_formula
from pacsym.kernel.language.terms import Formula, Term, variables
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import as_list, read_term
from pacsym.theory.parameters import ceiling, parameter

BLANK = "?"
_BETTER = {"least": -1, "largest": 1}
# Stands in the blank while a line is read. It is no name that a reader would choose.
_MARKER = "blank_to_fill"


@dataclass(frozen=True, repr=False)
class Mark:
    """How an answer fared. It is truthy only when the status is "right"."""

    status: Literal["right", "not the best", "wrong", "unknown"]
    comment: str
    # What `check` said of the claim with the answer in place.
    verdict: Verdict

    def __bool__(self) -> bool:
        return self.status == "right"

    # Both leave out the verdict's repairs, which would give the answer away.
    def __repr__(self) -> str:
        return f"{self._heading} {self.comment}" + self._hint(report.as_text)

    def _repr_markdown_(self) -> str:
        return f"**{self._heading}** {self.comment}" + self._hint(report.as_markdown)

    @property
    def _heading(self) -> str:
        return {"right": "Right.", "unknown": "Not marked."}.get(self.status, "Not yet.")

    def _hint(self, write: Callable[[Verdict], str]) -> str:
        return "" if self.verdict else f"\n\n{write(self.verdict)}"


def mark(
    answer: object,
    claim: str,
    given: object = (),
    integers: object = (),
    *,
    whole: Literal["least", "largest"] | None = None,
    tight: object = (),
    letters: str | None = None,
) -> Mark:
    """Put the answer for each `?` in the claim and the givens, and mark it.

    The claim must be proved, and the answer must be the best. With `whole`, that is the least or
    the largest whole number: the next one must be refuted. Otherwise nothing may be to spare: the
    claim's sides must be equal when each given with a `?` is an equality, and the conditions in
    `tight` hold. `letters` lists those that the answer may use.

    >>> mark(12, "0.75^m <= 0.05", "m >= ?", whole="least")
    Not yet. It is proved with 12, but 11 works too.
    >>> mark("log(1/delta)", "exp(-x) <= delta", ["0 < delta < 1", "x >= ?"])
    Right. It is proved, with nothing to spare.
    """
    lines = [str(line) for line in (claim, *as_list(given))]
    if not any(BLANK in line for line in lines):
        raise InputError(f"an exercise needs a {BLANK} where the answer goes")
    if whole not in (None, *_BETTER):
        raise InputError(f"whole is 'least' or 'largest', not {whole!r}")

    def tried(value: object) -> Verdict:
        first, *rest = (_filled(line, value) for line in lines)
        return check(first, rest, integers, syntax="plain")

    term = read_term(answer)
    if whole:
        number = _whole_number(term)
        if not (verdict := tried(number)):
            return _failed(verdict)
        return _against_rival(verdict, number, rival := number + _BETTER[whole], tried(rival))
    _require_letters(term, lines, letters)
    if not (verdict := tried(text := to_plain(term))):
        return _failed(verdict)
    edge = [_at_edge(line, text) if BLANK in line else line for line in lines[1:]]
    equal = check(_at_edge(claim, text), [*edge, *as_list(tight)], integers, syntax="plain")
    if equal:
        return Mark("right", "It is proved, with nothing to spare.", verdict)
    if equal.status == "unknown":
        return Mark("unknown", "It is proved, but it may not be the best.", verdict)
    return Mark("not the best", "It is proved, but there is a better answer.", verdict)


def _filled(line: str, value: object) -> str:
    return line.replace(BLANK, f"({value})")


def _at_edge(line: str, value: str) -> Formula:
    """The link of a chain that holds the blank, or else its last, as an equality."""
    sides = parse_formula(line.replace(BLANK, _MARKER)).terms
    holders = (k for k, side in enumerate(sides) if _MARKER in variables(side))
    end = max(next(holders, len(sides) - 1), 1)
    return Formula(parse_formula(_filled(line, value)).terms[end - 1 : end + 1], ("==",))


def _whole_number(term: Term) -> int:
    if variables(term):
        raise InputError(f"the answer must be a whole number, but it is {to_plain(term)}")
    return ceiling(parameter("answer", term, integer=True))


def _require_letters(term: Term, lines: list[str], letters: str | None) -> None:
    sides = [side for line in lines for side in parse_formula(_filled(line, 0)).terms]
    allowed = variables(*sides) if letters is None else letters.replace(",", " ").split()
    if extra := [name for name in variables(term) if name not in allowed]:
        may = f"may use only {', '.join(allowed)}" if allowed else "is a number"
        raise InputError(f"the answer {may}, but it has {', '.join(extra)}")


def _failed(verdict: Verdict) -> Mark:
    if verdict.status == "unknown":
        return Mark("unknown", "Try a simpler form of your answer.", verdict)
    return Mark("wrong", "With your answer in place:", verdict)


def _against_rival(verdict: Verdict, number: int, rival: int, other: Verdict) -> Mark:
    proved = f"It is proved with {number}"
    if other:
        return Mark("not the best", f"{proved}, but {rival} works too.", verdict)
    if other.status == "refuted":
        return Mark("right", f"{proved}, and refuted with {rival}.", verdict)
    return Mark("unknown", f"{proved}, but with {rival} the verdict is {other.status}.", verdict)

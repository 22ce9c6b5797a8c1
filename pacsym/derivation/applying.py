"""A step that a verb finds. The verb is passed in, since the verbs import derivations."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from pacsym.checking import Verdict
from pacsym.derivation.state import State
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Formula, Term


class Offer(NamedTuple):
    """A step from the line that the verb was asked about. It is checked like any other."""

    sign: str
    line: Term | Formula
    reason: str
    # Givens that it adds, such as the choice of a parameter.
    given: tuple[Formula, ...]
    proofs: tuple[Verdict, ...]


class Result(Protocol):
    def as_step(self) -> Offer: ...


def offered(
    verb: Callable[..., Result],
    args: Sequence[object],
    options: Mapping[str, object],
    lines: Sequence[Term | Formula],
    state: State,
) -> Offer:
    """Ask about the last line, under the givens, the definitions and the proved side facts."""
    if not lines or not callable(verb):
        raise InputError("by takes minimize, maximize, rate or solve, and a line to go on from")
    given = (*state.given, *state.listed("let", "fact"))
    return verb(lines[-1], *args, given=given, integers=state.integers, **options).as_step()

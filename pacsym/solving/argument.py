"""What an answer rests on: claims, each with its reason and its proof."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from pacsym.search.order.limits import Limits, Tail
    from pacsym.search.setting import Proof


class Ground(NamedTuple):
    reason: str
    proof: Proof
    # What a derivation calls this claim, if it cites it.
    role: str = ""
    # A claim that only says that something has a value is not worth a line.
    is_shown: bool = True


def with_starts(limits: Limits, reason: str, tails: Iterable[Tail] | None) -> list[Ground] | None:
    """Each tail, and that its starting points exist."""
    if tails is None:
        return None
    grounds = []
    for tail in tails:
        if (defined := limits.defined(tail)) is None:
            return None
        grounds += [Ground(reason, tail.proof), Ground("it has a start", defined, is_shown=False)]
    return grounds

"""Where there are no processes, as in a browser, the program that embeds pacsym runs its calls."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol, TypeVar

_Result = TypeVar("_Result")


class Host(Protocol):
    def run(
        self, function: Callable[..., _Result], args: tuple[object, ...], seconds: float
    ) -> _Result:
        """Return `function(*args)`, or raise Stopped once the seconds have passed."""

    def progress(self, done: int, total: int, unit: str) -> None:
        """Show how far a map over many items has come."""


current: Host | None = None

"""An interrupt is the user's own doing, so a notebook should not show it as a crash."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def brief_interrupt() -> Iterator[None]:
    """A KeyboardInterrupt still passes, and IPython shows it as one line."""
    try:
        yield
    except KeyboardInterrupt as interrupt:
        vars(interrupt)["_render_traceback_"] = _one_line
        raise


def _one_line() -> list[str]:
    return ["KeyboardInterrupt: pacsym was stopped before it had an answer"]

"""The verbs `check` and `verify`, and the verdicts that they give."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pacsym.checking.hints import Split
    from pacsym.checking.verbs import check, verify
    from pacsym.checking.verdict import Verdict

__all__ = ["Split", "Verdict", "check", "verify"]

# Loaded on first use: the worker needs the searches of this package, and none of its readers.
_HOMES = {"Split": "hints", "Verdict": "verdict", "check": "verbs", "verify": "verbs"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

"""PAC learning theory as SymPy derivations whose algebra is proved."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pacsym.checking import Split, Verdict, check, verify
    from pacsym.derivation import Derivation
    from pacsym.kernel.errors import InputError
    from pacsym.solving import (
        Optimum,
        Rate,
        Solution,
        best_constant,
        maximize,
        minimize,
        rate,
        solve,
    )
    from pacsym.syntax.reading import parse

__all__ = [
    "Derivation",
    "InputError",
    "Optimum",
    "Rate",
    "Solution",
    "Split",
    "Verdict",
    "best_constant",
    "check",
    "maximize",
    "minimize",
    "parse",
    "rate",
    "solve",
    "verify",
]

# Loaded on first use, so that the command line starts without SymPy.
_HOMES = {
    "Derivation": "derivation",
    "InputError": "kernel.errors",
    "Optimum": "solving",
    "Rate": "solving",
    "Solution": "solving",
    "Split": "checking",
    "Verdict": "checking",
    "best_constant": "solving",
    "check": "checking",
    "maximize": "solving",
    "minimize": "solving",
    "parse": "syntax.reading",
    "rate": "solving",
    "solve": "solving",
    "verify": "checking",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'pacsym' has no attribute {name!r}")
    return getattr(import_module(f"pacsym.{_HOMES[name]}"), name)


def load_ipython_extension(shell: object) -> None:
    """`%load_ext pacsym` adds the `%%check` cell magic."""
    import_module("pacsym.audit.magic").register(shell)


def __dir__() -> list[str]:
    return __all__

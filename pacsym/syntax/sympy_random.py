"""The objects of sympy.stats, kept as they were typed. It is slow to import, so it is apart."""

from __future__ import annotations

from typing import Any

import sympy
from sympy import stats
from sympy.stats.rv import RandomIndexedSymbol, RandomSymbol


class _AsTyped:
    """SymPy would drop the E of `E[X]` where it does not know X to be random."""

    def __new__(cls, *args: sympy.Basic, **_: Any) -> Any:
        made = sympy.Expr.__new__(cls, *args)
        made._condition = args[1] if cls is Probability and len(args) > 1 else None
        return made

    def doit(self, **_: Any) -> Any:
        return self


# Each has its parent's name, by which SymPy prints it.
class Expectation(_AsTyped, stats.Expectation):  # type: ignore[misc]
    pass


class Variance(_AsTyped, stats.Variance):  # type: ignore[misc]
    pass


class Covariance(_AsTyped, stats.Covariance):  # type: ignore[misc]
    pass


class Probability(_AsTyped, stats.Probability):  # type: ignore[misc]
    def _latex(self, printer: Any) -> str:
        # SymPy's leaves out the condition.
        return (
            r"\operatorname{P}\left(" + r" \mid ".join(map(printer._print, self.args)) + r"\right)"
        )


UNEVALUATED = {"E": Expectation, "Var": Variance, "Cov": Covariance, "Pr": Probability}


def as_random(value: sympy.Expr) -> sympy.Expr:
    return (RandomIndexedSymbol if value.is_Indexed else RandomSymbol)(value)

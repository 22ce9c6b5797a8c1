"""Terms as functions of NumPy arrays."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np

from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import App, Num, Term, Var, variables
from pacsym.solving.quantities import Quantities
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import read_term

_UFUNCS: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "neg": np.negative,
    "pow": np.power,
    "atan": np.arctan,
    "e": lambda: np.e,
    "pi": lambda: np.pi,
    "max": lambda *args: reduce(np.maximum, args),
    "min": lambda *args: reduce(np.minimum, args),
    **{
        op: getattr(np, op)
        for op in [
            "exp",
            "log",
            "log2",
            "sqrt",
            "abs",
            "floor",
            "ceil",
            "sinh",
            "cosh",
            "tanh",
            "sin",
            "cos",
            "tan",
        ]
    },
}


def read_arrays(values: Mapping[Any, Any], quantities: Quantities) -> dict[str, Any]:
    letters = {meaning: name for name, meaning in quantities.meanings}
    found = {}
    for key, value in values.items():
        term = read_term(key, given=quantities.background)
        if term not in letters and not isinstance(term, Var):
            raise InputError(f"{to_plain(term)} is not a variable of the formula")
        try:
            found[term.name if isinstance(term, Var) else letters[term]] = np.asarray(value, float)
        except (TypeError, ValueError):
            raise InputError(
                f"{key} needs a real number or an array of them, not {value!r}"
            ) from None
    return found


def evaluate(term: Term, values: Mapping[str, Any]) -> Any:
    if missing := [name for name in variables(term) if name not in values]:
        raise InputError(f"the formula needs a value for {', '.join(missing)}")
    with np.errstate(all="ignore"):
        result = np.asarray(_value(term, values), float)
    shape = np.broadcast_shapes(*(np.shape(value) for value in values.values()))
    result = np.array(np.broadcast_to(result, shape))
    # Floats overflow on the way to many a modest value, as in log(2^m). Balls do not.
    if (doubtful := ~np.isfinite(result) | (result == 0)).any():
        there = {name: np.broadcast_to(value, shape)[doubtful] for name, value in values.items()}
        result[doubtful] = _in_balls(term, there)
    return result if shape else float(result)


def _value(term: Term, values: Mapping[str, Any]) -> Any:
    if isinstance(term, Num):
        return np.float64(float(term.value) if term.value < 1e308 else math.inf)
    if isinstance(term, Var):
        return values[term.name]
    if term.op in _UFUNCS:
        return _UFUNCS[term.op](*(_value(arg, values) for arg in term.args))
    if term.op == "sum":
        return _in_balls(term, values)
    named = {f"x{place}": _value(arg, values) for place, arg in enumerate(term.args)}
    return _in_balls(App(term.op, tuple(map(Var, named))), named)


def _in_balls(term: Term, values: Mapping[str, Any]) -> Any:
    """Point by point, by the kernel's own functions."""
    from flint import arb

    from pacsym.kernel.numeric.numbers import precision
    from pacsym.search.survey import BITS, compiled

    function, names = compiled(term), list(values)

    def at(*point: float) -> float:
        value = function(dict(zip(names, map(arb, map(float, point)), strict=True)))
        return float(value) if value.is_finite() else math.nan

    with precision(BITS), np.errstate(all="ignore"):
        return np.vectorize(at, otypes=[float])(*values.values()) if names else at()

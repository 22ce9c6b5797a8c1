"""How much work a goal looks like. A move of cost 1 is the unit."""

from __future__ import annotations

from math import log2

from pacsym.kernel.errors import Undecided
from pacsym.kernel.normal.factors import factor
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import Poly

_PER_VARIABLE = 2.5
_PER_DOUBLING = 2.0
_PER_FUNCTION = 0.5


def difficulty(goal: Goal) -> float:
    """Factors of evident sign cost next to nothing, and the others can often be taken in turn."""
    try:
        factors = factor(goal.poly)[1]
    except Undecided:
        return complexity(goal.poly)
    open_factors = [f for f, q in factors if q % 2 and {1, -1} <= goal.context.signs(f)]
    if len(factors) < 2 or not open_factors:
        return complexity(goal.poly)
    return min(complexity(goal.poly), max(map(complexity, open_factors)) + len(open_factors))


def complexity(poly: Poly) -> float:
    functions = {atom for atom, _, _ in poly.parts if atom.args and atom.names}
    size = _size(poly) + sum(_size(arg) for atom in functions for arg in atom.args) / 2
    opaque = any(atom.kind in ("sum", "gamma", "binomial") for atom in functions)
    nested = sum(
        len({"exp", "log"} & {part.kind for part, _, _ in atom.args[0].parts if part.names}) > 1
        for atom in functions
    )
    return (
        _PER_VARIABLE * len(poly.names)
        + _PER_DOUBLING * log2(2 + size)
        + _PER_FUNCTION * (len(functions) + 2 * nested + 6 * opaque)
    )


def _size(poly: Poly) -> int:
    varying = {tuple(pair for pair in monomial if pair[0].names) for monomial in poly.terms}
    return sum(1 + len(monomial) for monomial in varying)

"""Several equations at once, by Newton's method in as few unknowns as will do."""

from __future__ import annotations

from collections.abc import Callable, Sequence

_ROUNDS = 8


def solve_together(
    gaps: Callable[[dict[int, float]], list[float]], start: dict[int, float], order: Sequence[int]
) -> dict[int, float] | None:
    """New values at which every gap is 0, for the earliest unknowns of `order` that suffice.

    Leaving the others alone keeps them simple, and makes the solution of linear equations rational.
    """
    moved: dict[int, float] = {}
    for _ in range(_ROUNDS):
        here = gaps(moved)
        if not sum(map(abs, here)) < 1e9:
            return None
        if max(map(abs, here)) < 1e-13:
            return moved
        # Each chosen column of the Jacobian, reduced by those before it, and how it was combined.
        basis: list[tuple[int, list[float], dict[int, float]]] = []
        for unknown in order:
            x = moved.get(unknown, start[unknown])
            step = 1e-7 * (1 + abs(x))
            there = gaps(moved | {unknown: x + step})
            slopes = [(b - a) / step for a, b in zip(here, there, strict=True)]
            column, recipe = _reduced(slopes, {unknown: 1.0}, basis)
            pivot = max(range(len(column)), key=lambda k: abs(column[k]))
            if abs(column[pivot]) > 1e-4:
                basis.append((pivot, column, recipe))
            if len(basis) == len(here):
                break
        left, change = _reduced(here, {}, basis)
        if not max(map(abs, left)) < 0.3 * max(map(abs, here)):
            return None
        moved |= {unknown: moved.get(unknown, start[unknown]) + d for unknown, d in change.items()}
        order = list(moved)
    return None


def _reduced(
    column: list[float],
    recipe: dict[int, float],
    basis: list[tuple[int, list[float], dict[int, float]]],
) -> tuple[list[float], dict[int, float]]:
    for pivot, other, how in basis:
        factor = column[pivot] / other[pivot]
        column = [a - factor * b for a, b in zip(column, other, strict=True)]
        recipe = recipe | {k: recipe.get(k, 0.0) - factor * share for k, share in how.items()}
    return column, recipe

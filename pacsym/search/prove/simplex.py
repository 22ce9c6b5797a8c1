"""Exact feasibility of a linear system. SciPy's solver is inexact, and slow to import."""

from __future__ import annotations

from flint import fmpq, fmpq_mat

# So many pivots a row take the steepest column. Then Bland's rule, which cannot cycle, takes over.
_GREEDY_PIVOTS = 3


def nonnegative_solution(rows: list[list[fmpq]], targets: list[fmpq]) -> list[fmpq] | None:
    """Some x >= 0 with rows*x = targets, for targets >= 0: phase one of the simplex method."""
    height, width = len(rows), len(rows[0])
    table = fmpq_mat([[*row, target] for row, target in zip(rows, targets, strict=True)])
    # The last row is the sum of those whose artificial variable is still in the basis.
    table = fmpq_mat([*table.tolist(), (fmpq_mat(1, height, [1] * height) * table).entries()])
    basis, greedy = list(range(width, width + height)), _GREEDY_PIVOTS * height * (width > 40)
    while table[height, width]:
        useful = [(c, j) for j in range(width) if (c := table[height, j]) and c.p > 0]
        if not useful:
            return None
        entering = (max(useful) if (greedy := greedy - 1) > 0 else useful[0])[1]
        column = [table[i, entering] for i in range(height + 1)]
        _, _, leaving = min(
            (table[i, width] / c, basis[i], i) for i, c in enumerate(column[:-1]) if c and c.p > 0
        )
        pivot = [table[leaving, j] / column[leaving] for j in range(width + 1)]
        column[leaving] -= 1
        table -= fmpq_mat(height + 1, 1, column) * fmpq_mat(1, width + 1, pivot)
        basis[leaving] = entering
    values = {column: table[i, width] for i, column in enumerate(basis)}
    return [values.get(column, fmpq(0)) for column in range(width)]

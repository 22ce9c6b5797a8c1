"""Exact feasibility of a small linear system. SciPy's solver is inexact, and slow to import."""

from __future__ import annotations

from flint import fmpq


def nonnegative_solution(rows: list[list[fmpq]], targets: list[fmpq]) -> list[fmpq] | None:
    """Some x >= 0 with rows*x = targets, for targets >= 0: phase one, with Bland's rule."""
    width = len(rows[0])
    table = [[*row, target] for row, target in zip(rows, targets, strict=True)]
    basis = list(range(width, width + len(rows)))
    excess = [sum(column, fmpq(0)) for column in zip(*table, strict=True)]
    while (entering := next((j for j in range(width) if excess[j] > 0), None)) is not None:
        _, _, leaving = min(
            (row[-1] / row[entering], basis[i], i)
            for i, row in enumerate(table)
            if row[entering] > 0
        )
        pivot = [entry / table[leaving][entering] for entry in table[leaving]]
        for row in (*table, excess):
            if scale := row[entering]:
                row[:] = [a - scale * b if b else a for a, b in zip(row, pivot, strict=True)]
        table[leaving], basis[leaving] = pivot, entering
    if excess[-1]:
        return None
    values = {column: row[-1] for column, row in zip(basis, table, strict=True)}
    return [values.get(column, fmpq(0)) for column in range(width)]

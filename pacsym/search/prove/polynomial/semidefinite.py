"""Gram matrices from a semidefinite program, rounded to exact rationals.

An interior-point solver gives a solution of the highest rank. Where that is singular, as at every
point of equality, its null vectors are guessed as simple rationals and taken out of the basis.
What is left is positive definite, and so survives rounding.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import clarabel
import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray
from scipy.sparse import csc_matrix, identity, vstack

from pacsym.kernel.normal.poly import ONE, Monomial, Poly, rational
from pacsym.search.prove.polynomial.summands import Summand
from pacsym.search.prove.scene import Budget

Floats = NDArray[np.float64]
_SINGULAR = 1e-5
_REDUCTIONS = 4


@dataclass
class Block:
    """The multiplier times a sum of squares over the basis, or for an equation any combination."""

    multiplier: Summand
    basis: list[Poly]

    @property
    def is_equation(self) -> bool:
        return any(sign == "==" for _, sign in self.multiplier.facts)

    @cached_property
    def places(self) -> list[tuple[int, int]]:
        size = range(len(self.basis))
        return [
            (i, j) for j in size for i in (size[j : j + 1] if self.is_equation else size[: j + 1])
        ]

    @cached_property
    def columns(self) -> list[Poly]:
        """What each entry adds to the sum."""
        scaled = [self.multiplier.poly * b for b in self.basis]
        if self.is_equation:
            return scaled
        doubled = [b * 2 for b in self.basis]
        return [scaled[i] * (self.basis if i == j else doubled)[j] for i, j in self.places]


def decompose(target: Poly, blocks: list[Block], budget: Budget) -> list[Summand] | None:
    blocks = _pruned(target, blocks)
    for _ in range(_REDUCTIONS):
        budget.left -= 40 + sum(len(b.places) * (1 + len(b.places) / 300) for b in blocks) / 2
        if budget.left < 0 or not blocks or (solution := _solved(target, blocks)) is None:
            return None
        for digits in (0, 1, 2, 4, 7):
            if (summands := _exact(target, blocks, solution, digits)) is not None:
                return summands
        scale = max(float(np.abs(entries).max()) for entries in solution)
        reduced = [_reduced(b, x / scale) for b, x in zip(blocks, solution, strict=True)]
        if reduced == blocks:
            return None
        blocks = [block for block in reduced if block.basis]
    return None


def _pruned(target: Poly, blocks: list[Block]) -> list[Block]:
    """Drop each basis element whose square has a monomial that nothing else could cancel."""
    alive = [set(range(len(block.basis))) for block in blocks]
    while True:
        offered = {(m, c < 0) for m, c in target.terms.items()}
        for block, kept in zip(blocks, alive, strict=True):
            for (i, j), column in zip(block.places, block.columns, strict=True):
                if i in kept and j in kept:
                    offered.update((m, c > 0) for m, c in column.terms.items())
                    if i != j or block.is_equation:
                        offered.update((m, c < 0) for m, c in column.terms.items())
        dead = [
            (kept, i)
            for block, kept in zip(blocks, alive, strict=True)
            for (i, j), column in zip(block.places, block.columns, strict=True)
            if i == j and i in kept
            if any((m, c < 0) not in offered for m, c in column.terms.items())
        ]
        if not dead:
            pairs = zip(blocks, alive, strict=True)
            return [Block(b.multiplier, [b.basis[i] for i in sorted(k)]) for b, k in pairs if k]
        for kept, i in dead:
            kept.remove(i)


def _monomials(target: Poly, blocks: list[Block]) -> dict[Monomial, int]:
    polys = [target, *(column for block in blocks for column in block.columns)]
    return {m: row for row, m in enumerate(dict.fromkeys(m for p in polys for m in p.terms))}


def _solved(target: Poly, blocks: list[Block]) -> list[Floats] | None:
    """The entries of each block."""
    rows = _monomials(target, blocks)
    columns = [column for block in blocks for column in block.columns]
    a, b = np.zeros((len(rows), len(columns))), np.zeros(len(rows))
    for place, column in enumerate(columns):
        for m, c in column.terms.items():
            a[rows[m], place] = float(c)
    for m, c in target.terms.items():
        b[rows[m]] = float(c)
    # Clarabel takes a matrix by its upper triangle, with the entries off the diagonal stretched.
    stretch = [1 if i == j else 2**0.5 for block in blocks for i, j in block.places]
    bounded = [not block.is_equation for block in blocks for _ in block.places]
    cones = [clarabel.ZeroConeT(len(rows))]
    cones += [clarabel.PSDTriangleConeT(len(b.basis)) for b in blocks if not b.is_equation]
    inside = -identity(len(columns), format="csr").multiply(stretch).tocsr()[bounded]
    settings, size = clarabel.DefaultSettings(), np.abs(b).max()
    settings.verbose, settings.max_iter, settings.max_threads = False, 60, 1
    settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = 1e-11
    result = clarabel.DefaultSolver(
        csc_matrix((len(columns), len(columns))),
        np.zeros(len(columns)),
        vstack([csc_matrix(a), inside], format="csc"),
        np.concatenate([b / size, np.zeros(sum(bounded))]),
        cones,
        settings,
    ).solve()
    x = np.array(result.x) * size
    if "Infeasible" in str(result.status) or not np.abs(a @ x - b).max() < 1e-6 * size:
        return None
    return np.split(x, np.cumsum([len(block.places) for block in blocks])[:-1])


def _reduced(block: Block, entries: Floats) -> Block:
    """The block on the combinations of its basis that its matrix really uses."""
    if block.is_equation:
        return block
    gram = np.zeros((len(block.basis),) * 2)
    for (i, j), entry in zip(block.places, entries, strict=True):
        gram[i, j] = gram[j, i] = entry
    values, vectors = np.linalg.eigh(gram)
    span = vectors[:, values > _SINGULAR].T
    if len(span) == len(block.basis):
        return block
    for row in range(len(span)):  # to echelon form, whose entries are simple if any basis's are
        lead = np.argmax(np.abs(span[row]))
        span[row] /= span[row, lead]
        others = np.arange(len(span)) != row
        span[others] -= np.outer(span[others, lead], span[row])
    basis = [
        Poly.total(b * _simple(x) for b, x in zip(block.basis, row, strict=True)) for row in span
    ]
    return Block(block.multiplier, basis)


def _simple(x: float) -> fmpq:
    guesses = (Fraction(x).limit_denominator(most) for most in (1, 4, 12, 60, 1000))
    return rational(next(guess for guess in guesses if abs(guess - x) < 2e-3))


def _exact(
    target: Poly, blocks: list[Block], solution: list[Floats], digits: int
) -> list[Summand] | None:
    """Round the entries, then correct some of them so that the sum is exactly the target."""
    entries, unit = np.concatenate(solution), 12 * 10**digits
    x = [fmpq(round(entry * unit), unit) for entry in entries]
    columns = [column for block in blocks for column in block.columns]
    rows = _monomials(target, blocks)
    # The largest entries have the most room for a correction.
    order = sorted(range(len(x)), key=lambda place: -abs(entries[place]))
    system = fmpq_mat(len(rows), len(x) + 1)
    for m, c in target.terms.items():
        system[rows[m], len(x)] = c
    for position, place in enumerate(order):
        for m, c in columns[place].terms.items():
            system[rows[m], position] = c
            system[rows[m], len(x)] -= c * x[place]
    echelon, rank = system.rref()
    lead = 0
    for row in range(rank):
        while not echelon[row, lead]:
            lead += 1
        if lead == len(x):
            return None
        x[order[lead]] += echelon[row, len(x)]
    summands, values = [], iter(x)
    for block in blocks:
        own = _squares(block, {place: next(values) for place in block.places})
        if own is None:
            return None
        summands += own
    return summands


def _squares(block: Block, gram: dict[tuple[int, int], fmpq]) -> list[Summand] | None:
    """Complete one square after another. None if the matrix is not positive semidefinite."""
    basis, found = block.basis, []
    if block.is_equation:
        weight = Poly.total(b * gram[i, i] for i, b in enumerate(basis))
        return [block.multiplier._replace(weight=weight)] if weight.terms else []
    # The constant goes last, where a strict goal needs it alone.
    left = sorted(range(len(basis)), key=lambda i: basis[i] == ONE)
    while left:
        k = left.pop(0)
        pivot, row = gram[k, k], {j: gram[min(j, k), max(j, k)] for j in left}
        if pivot < 0 or (not pivot and any(row.values())):
            return None
        if pivot:
            for i, j in block.places:
                if i in row and j in row:
                    gram[i, j] -= row[i] * row[j] / pivot
            scale, base = Poly.total(
                [basis[k], *(basis[j] * (row[j] / pivot) for j in left)]
            ).primitive
            found.append(Summand(block.multiplier.facts, base).times(pivot * scale**2))
    return found

"""Quotients of polynomials in coordinates t0, t1, ... that are not negative.

Such a quotient is not negative if no coefficient is. Cutting the cone of the coordinates in two
gives each half new coordinates, and so new coefficients. FLINT does the arithmetic, exactly.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq, fmpz_mpoly, fmpz_mpoly_ctx

from pacsym.kernel import limits
from pacsym.kernel.errors import Rejected, Undecided
from pacsym.kernel.normal.poly import Atom, Exponent, Poly

# A numerator, and a denominator that is not 0 at the point in question.
Ratio = tuple[fmpz_mpoly, fmpz_mpoly]


class Quotients:
    """Writes Polys in the coordinates, given a value for each atom, or root of one, by its text."""

    def __init__(self, count: int, values: Mapping[str, Poly]) -> None:
        if not 0 < count <= limits.CONE_COORDINATES:
            raise Rejected("the number of coordinates is out of range")
        self.ring = fmpz_mpoly_ctx.get(("t", count), "lex")
        self.one = self.ring.constant(1)
        self.known = {f"t{i}": (t, self.one) for i, t in enumerate(self.ring.gens())}
        # The roots whose values were taken. The values themselves may hold only coordinates.
        self.used: dict[Poly, None] = {}
        self.known = {text: self.of(value) for text, value in values.items()}
        self.used = {}

    def of(self, poly: Poly) -> Ratio:
        top, bottom = self.one * 0, self.one
        for monomial, c in poly.terms.items():
            above, below = self.one * c.p, self.one * c.q
            for atom, q in monomial:
                # A defined term divides only by what is not 0.
                a, b = self._root(atom, q)[:: 1 if q > 0 else -1]
                if b.is_zero():
                    raise Rejected("a value divides by 0")
                for _ in range(abs(q.numerator)):
                    above, below = _times(above, a), _times(below, b)
            shared = bottom.gcd(below)  # only a proposal: a division that is not exact raises
            top = _times(top, below / shared) + _times(above, bottom / shared)
            bottom = _times(bottom, below / shared)
        shared = top.gcd(bottom)
        return top / shared, bottom / shared

    def _root(self, atom: Atom, q: Exponent) -> Ratio:
        root = Poly.power(atom, Fraction(1, q.denominator))
        if abs(q.numerator) > limits.CONE_DEGREE:
            raise Undecided("a term is too large")
        if root.text in self.known:
            self.used[root] = None
            return self.known[root.text]
        if atom.kind != "base" or q.denominator != 1:
            raise Rejected(f"{root} has no value in the coordinates")
        return self.of(atom.args[0])


def _times(left: fmpz_mpoly, right: fmpz_mpoly) -> fmpz_mpoly:
    degree = left.total_degree() + right.total_degree()
    if degree > limits.CONE_DEGREE or len(left) * len(right) > 100 * limits.CONE_MONOMIALS:
        raise Undecided("a term is too large")
    return left * right


class Cell(NamedTuple):
    """A quotient, in the coordinates of one piece of the cone."""

    top: fmpz_mpoly
    bottom: fmpz_mpoly
    # The coordinates that are not 0.
    positive: frozenset[int]

    def holds(self, strict: bool, means: Sequence[int] = ()) -> bool:
        """Whether no coefficient is negative, and if `strict` some monomial is not 0.

        The means come in fives (m, a, b, p, q), where the m-th monomial is the geometric mean of
        the a-th and the b-th. It is at most p/2q of the one plus q/2p of the other.
        """
        side, row = 1 if self.bottom.leading_coefficient() > 0 else -1, self.top.monomial
        if any(c * side < 0 for c in self.bottom.coeffs()):
            return False
        left = [c * side for c in self.top.coeffs()]
        for m, a, b, p, q in zip(*(means[k::5] for k in range(5)), strict=True):
            if min(m, a, b) < 0 or max(m, a, b) >= len(left) or min(p, q) <= 0 or left[m] >= 0:
                raise Rejected("a mean needs a negative term, two others and two positive weights")
            if any(2 * x != y + z for x, y, z in zip(row(m), row(a), row(b), strict=True)):
                raise Rejected("a monomial is not the geometric mean of the two others")
            owed, left[m] = left[m], 0
            left[a] += owed * fmpq(p, 2 * q)
            left[b] += owed * fmpq(q, 2 * p)
        sure = (
            c > 0 and all(i in self.positive or not power for i, power in enumerate(row(place)))
            for place, c in enumerate(left)
        )
        return all(c >= 0 for c in left) and (not strict or any(sure))

    def halves(self, i: int, j: int, p: int, q: int) -> tuple[Cell, Cell]:
        """Where q*ti >= p*tj, and where q*ti < p*tj."""
        t = self.top.context().gens()
        if i == j or not (0 <= i < len(t) and 0 <= j < len(t) and 0 < p < 2**64 and 0 < q < 2**64):
            raise Rejected("a cut needs two coordinates and two positive weights")
        if max(len(self.top), len(self.bottom)) > limits.CONE_MONOMIALS:
            raise Undecided("a term is too large")
        # In the first the new ti is ti - p*tj/q, and the new tj is tj/q. The second mirrors it.
        above, below = list(t), list(t)
        above[i], above[j] = t[i] + p * t[j], q * t[j]
        below[j], below[i] = t[j] + q * t[i], p * t[i]
        # A denominator with no negative coefficient is positive, and so of no more interest.
        bottom = self.bottom if min(self.bottom.coeffs()) < 0 else self.bottom**0
        return (
            Cell(self.top.compose(*above), bottom.compose(*above), self.positive - {i}),
            Cell(self.top.compose(*below), bottom.compose(*below), self.positive | {j}),
        )


def check_cuts(whole: Cell, cuts: Sequence[Sequence[int]], strict: bool) -> None:
    """Each cut is [i, j, p, q] for the first open piece, or the means that close that piece."""
    pending = [whole]
    for cut in cuts:
        if not pending or (len(cut) != 4 and len(cut) % 5):
            raise Rejected("the cuts do not form a tree")
        cell = pending.pop()
        if len(cut) == 4:
            pending += reversed(cell.halves(*cut))
        elif not cell.holds(strict, cut):
            raise Rejected("the coefficients on a piece do not show the goal")
    if pending:
        raise Rejected("a piece is left open")

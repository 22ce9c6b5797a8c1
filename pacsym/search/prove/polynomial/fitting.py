"""Rational functions that are close to radicals where it matters, found in floating point."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import prod

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mpoly
from numpy.typing import NDArray

from pacsym.kernel.normal.cones import Ratio
from pacsym.kernel.normal.poly import ONE, Poly, rational
from pacsym.search.prove.polynomial.cones import coordinate
from pacsym.search.prove.scene import Budget

Floats = NDArray[np.float64]
# The degrees of a guess's numerator and denominator, beside a power of the coordinates' sum.
_DEGREES = ((0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (2, 1), (1, 2), (2, 2))
_GRIDS = (1, 2, 3, 4, 6, 12, 24, 120, 1200)
# Relative to the size of the summands, this much slack is none.
_TIGHT = 1e-11
# A coordinate of a sample on the boundary, where a summand may have only a limit.
_NOUGHT = 1e-20
_ROUNDS, _STEPS_A_FIT = 12, 20


def _at(ratio: Ratio, points: Floats) -> Floats:
    def value(poly: fmpz_mpoly) -> Floats:
        rows = np.array([list(map(int, row)) for row in poly.monoms()] or [[0]])
        weights = np.array([float(int(c)) for c in poly.coeffs()] or [0.0])
        return np.asarray(np.prod(points[:, None, :] ** rows[None], axis=2) @ weights)

    return value(ratio[0]) / value(ratio[1])


def _degree(ratio: Ratio, places: list[int]) -> int:
    top, bottom = (sum(int(poly.monomial(0)[i]) for i in places) for poly in ratio)
    return top - bottom


def _samples(count: int) -> tuple[Floats, int]:
    """Points of the simplex, and how many of the first have small whole ratios."""
    whole = [
        p for p in product(range(5 if count < 4 else 3), repeat=count) if np.gcd.reduce(p) == 1
    ]
    random = np.random.default_rng(0)
    corners = np.array([p for p in whole if max(p) == 1], dtype=float)
    near = [
        np.abs(corners + 10.0 ** random.uniform(-reach, -0.5, corners.shape) * signs)
        for reach in (1.5, 2.5, 2.5, 6, 6, 9) * (4 if count < 4 else 2)
        for signs in [random.choice((-1, 1), corners.shape)]
    ]
    centre = 1 + random.normal(0, 1, (20, count)) * 0.02
    spread = 10.0 ** random.uniform(-1.5, 0, (120, count))
    points = np.vstack([np.maximum(whole, _NOUGHT), *near, centre, spread])
    return points, len(whole)


@dataclass
class _Summand:
    size: Floats
    root: Floats
    degree: int  # which root it is
    order: int  # its degree of homogeneity
    side: int

    def loss(self, guess: Floats) -> Floats:
        """How far the mean is from the root, as a share of it."""
        n = self.degree
        x = guess / self.root if self.side < 0 else self.root / guess
        mean = ((n - 1) * x + x ** (1 - n)) / n
        return np.asarray(mean - 1 if self.side < 0 else 1 - 1 / mean)


@dataclass
class Fitting:
    places: list[int]
    points: Floats
    slack: Floats
    summands: list[_Summand]
    # The points of equality that have small whole coordinates.
    equalities: list[int]

    @staticmethod
    def of(
        rest: Ratio, radicals: list[tuple[Ratio, Ratio, int]], group: list[int], most: int
    ) -> Fitting | None:
        """For rest plus the sum of c*f^(1/n), over the (c, f, n) of the radicals."""
        polys = [*rest, *(poly for c, f, _ in radicals for poly in (*c, *f))]
        # The coordinate that is 1 only stands in as a power, if the goal is homogeneous.
        places = [i for i in group if any(len({row[i] for row in p.monoms()}) > 1 for p in polys)]
        if not 2 <= len(places) <= most or any(_degree(f, places) % n for _, f, n in radicals):
            return None
        points, whole = _samples(len(places))
        full = np.ones((len(points), rest[0].context().nvars()))
        full[:, places] = points
        with np.errstate(all="ignore"):
            pairs = [(_at(c, full), _at(f, full) ** (1 / n)) for c, f, n in radicals]
            total = _at(rest, full) + sum(c * root for c, root in pairs)
            scale = np.sum([np.abs(c * root) for c, root in pairs], axis=0)
            slack = total / scale
        kept = np.isfinite(slack) & np.all([root > 0 for _, root in pairs], axis=0)
        sides = [int(np.sign(c[kept].sum())) for c, _ in pairs]
        mixed = any((c[kept] * s < 0).any() for (c, _), s in zip(pairs, sides, strict=True))
        if mixed or not kept.any() or slack[kept].min() < -1e-7:
            return None
        summands = [
            _Summand(
                np.abs(c[kept]) * root[kept] / scale[kept],
                root[kept],
                n,
                _degree(f, places) // n,
                s,
            )
            for (c, root), (_, f, n), s in zip(pairs, radicals, sides, strict=True)
        ]
        tight = np.flatnonzero(slack[kept][: kept[:whole].sum()] < 1e-6)
        return Fitting(places, points[kept], np.maximum(slack[kept], _TIGHT), summands, list(tight))

    @property
    def sides(self) -> list[int]:
        return [summand.side for summand in self.summands]

    def guesses(self, budget: Budget) -> Iterator[list[tuple[Poly, Poly]]]:
        """A numerator and a denominator for each radical, whose bounds keep the goal true."""
        for degrees in _DEGREES:
            forms = [_Form(self, summand, *degrees) for summand in self.summands]
            # Lawson's iteration: weigh more the points where the bounds lose too much.
            care, fits = np.ones(len(self.slack)), [form.start() for form in forms]
            for floor, hopeless in ((1e-3, np.inf), (1e-7, 30), (1e-7, 4), (1e-8, 2), (1e-9, 1.5)):
                if budget.left < 0:
                    return
                budget.left -= _STEPS_A_FIT * len(forms)
                stress = care / np.maximum(self.slack, floor)
                with np.errstate(all="ignore"):
                    fits = [form.fit(w, stress) for form, w in zip(forms, fits, strict=True)]
                    used = np.sum([f.shares(w) for f, w in zip(forms, fits, strict=True)], axis=0)
                    if found := self._rounded(list(zip(forms, fits, strict=True))):
                        yield found
                        break
                if np.quantile(used, 0.97) > hopeless:
                    break
                care *= np.clip(used, 0.3, 4) if hopeless < np.inf else 1

    def _rounded(self, fits: list[tuple[_Form, Floats]]) -> list[tuple[Poly, Poly]] | None:
        for grid in _GRIDS:
            exact = [(form, form.rounded(weights, grid)) for form, weights in fits]
            used = sum(form.shares(np.array(list(map(float, w)))) for form, w in exact)
            if np.max(used) <= 1.001:
                return [form.polys(weights) for form, weights in exact]
        return None


class _Form:
    """P/Q times a power of the coordinates' sum. The weights are P's coefficients, then Q's."""

    def __init__(self, fitting: Fitting, summand: _Summand, top: int, bottom: int) -> None:
        self.fitting, self.summand = fitting, summand
        count, points = len(fitting.places), fitting.points
        self.rows = [list(combinations_with_replacement(range(count), d)) for d in (top, bottom)]
        self.shift = summand.order - top + bottom
        self.top, self.bottom = (
            np.array([points[:, list(row)].prod(axis=1) for row in rows]).T for rows in self.rows
        )
        self.top = self.top * points.sum(axis=1, keepdims=True) ** self.shift
        self.split = len(self.rows[0])

    def value(self, weights: Floats) -> Floats:
        return np.asarray(self.top @ weights[: self.split] / (self.bottom @ weights[self.split :]))

    def shares(self, weights: Floats) -> Floats:
        """How much of the slack at each point the bound uses up."""
        lost = self.summand.size * self.summand.loss(self.value(weights)) / self.fitting.slack
        return np.nan_to_num(lost, nan=1e30, posinf=1e30)

    def start(self) -> Floats:
        weights = np.ones(self.split + len(self.rows[1]))
        centre = np.argmax(self.fitting.points.min(axis=1) / self.fitting.points.max(axis=1))
        weights[: self.split] *= (self.summand.root / self.value(weights))[centre]
        return weights

    def fit(self, weights: Floats, stress: Floats) -> Floats:
        """Gauss-Newton steps on the logarithms of the weights, which keeps them positive."""
        scale = self.summand.size * stress

        def residuals(guess: Floats) -> Floats:
            lost = np.sqrt(np.maximum(self.summand.loss(guess), 0) * scale)
            signed: Floats = lost * np.sign(guess - self.summand.root)
            return np.nan_to_num(signed, posinf=1e9, neginf=-1e9)

        damping = 1e-3
        for _ in range(_ROUNDS):
            p, q = self.top * weights[: self.split], self.bottom * weights[self.split :]
            guess = p.sum(axis=1) / q.sum(axis=1)
            now = residuals(guess)
            shares = np.hstack([p / p.sum(axis=1)[:, None], -q / q.sum(axis=1)[:, None]])
            slopes = np.nan_to_num(shares * ((residuals(guess * 1.00001) - now) * 1e5)[:, None])
            normal = slopes.T @ slopes
            normal += np.diag(damping * np.diag(normal) + 1e-12 * (1 + np.trace(normal)))
            moved = weights * np.exp(np.clip(np.linalg.solve(normal, -slopes.T @ now), -2, 2))
            if (residuals(self.value(moved)) ** 2).sum() < (now**2).sum():
                weights, damping = moved, damping / 10
            else:
                damping *= 30
        return weights

    def rounded(self, weights: Floats, grid: int) -> list[fmpq]:
        """Simple weights, moved as little as makes the guess exact at the points of equality."""
        parts = weights[: self.split], weights[self.split :]
        factor = rational(Fraction(parts[0].max() / parts[1].max()).limit_denominator(12 * grid))
        top, bottom = ([fmpq(round(w / p.max() * grid), grid) for w in p] for p in parts)
        exact = [w * (factor or 1) for w in top] + bottom
        rows = [row for place in self.fitting.equalities if (row := self._condition(place))]
        if not rows:
            return exact
        reduced = fmpq_mat([[a * bool(w) for a, w in zip(r, exact, strict=True)] for r in rows])
        if not (rows := [row for row in reduced.rref()[0].tolist() if any(row)]):
            return exact
        a = fmpq_mat(rows)
        scaled = fmpq_mat([[x * w for x, w in zip(row, exact, strict=True)] for row in rows])
        errors = a * fmpq_mat([[w] for w in exact])
        moves = scaled.transpose() * (a * scaled.transpose()).solve(errors)
        moved = [w - moves[i, 0] for i, w in enumerate(exact)]
        return moved if min(moved) >= 0 and any(moved[: self.split]) else exact

    def _condition(self, place: int) -> list[fmpq] | None:
        """The linear form in the weights that is 0 if the guess is exact at a point."""
        root = self.summand.root[place]
        exact = Fraction(root).limit_denominator(1_000)
        if abs(exact - root) > 1e-9 * root or root > 1e4 or self.summand.size[place] < 1e-4:
            return None
        point = [int(x) for x in self.fitting.points[place]]
        top, bottom = ([fmpq(prod(point[i] for i in row)) for row in rows] for rows in self.rows)
        return [x * fmpq(sum(point)) ** self.shift for x in top] + [
            -x * rational(exact) for x in bottom
        ]

    def polys(self, weights: list[fmpq]) -> tuple[Poly, Poly]:
        t = [coordinate(place) for place in self.fitting.places]
        top, bottom = (
            Poly.total(
                prod((t[i] for i in row), start=ONE) * w for row, w in zip(rows, ws, strict=True)
            )
            for rows, ws in zip(
                self.rows, (weights[: self.split], weights[self.split :]), strict=True
            )
        )
        whole = Poly.total(t)
        return top * whole ** max(0, self.shift), bottom * whole ** max(0, -self.shift)

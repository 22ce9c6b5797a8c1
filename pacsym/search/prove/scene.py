"""A context as the search sees it: with sample points, and the facts solved for each variable."""

from __future__ import annotations

from collections.abc import Hashable
from random import Random
from typing import NamedTuple

from flint import fmpq

from pacsym.kernel.caching import cached_property
from pacsym.kernel.normal.context import Context, Fact
from pacsym.kernel.normal.factors import factor
from pacsym.kernel.normal.poly import ONE, Poly
from pacsym.search.prove.forms import outer_powers
from pacsym.search.prove.isolate import is_plain, roots
from pacsym.search.prove.samples import POINTS, Cloud, draw, facts_of


class Budget:
    """The steps that a method may still take."""

    def __init__(self, left: float) -> None:
        self.left = left


class Bound(NamedTuple):
    value: Poly
    # Whether the kernel sees at once that it is a bound.
    is_evident: bool


class Scene:
    def __init__(self, context: Context, parent: Scene | None, library: bool = False) -> None:
        self.context, self.parent, self.library = context, parent, library
        # What a costly method has already failed at here.
        self.tried: set[Hashable] = set()
        self._bounds: dict[str, dict[int, list[Bound]]] = {}

    @cached_property
    def cloud(self) -> Cloud:
        context, parent = self.context, self.parent
        while parent and "cloud" not in vars(parent):
            parent = parent.parent
        inherited = Cloud({}, 0)
        if parent and parent.context.names == context.names and parent.cloud.size:
            inherited = parent.cloud.satisfying(facts_of(context))
            narrower = parent.context.integers == context.integers and all(
                (own := context.table.get(shape)) and own.meet(known) == own
                for shape, known in parent.context.table.items()
            )
            if narrower and inherited.size >= POINTS * 2 // 3:
                return inherited
        drawn = draw(context, Random(0))
        return drawn if drawn.size >= POINTS // 3 else drawn.joined(inherited)

    @cached_property
    def links(self) -> list[Fact]:
        """The facts that say more than a numeric bound on one variable, each once."""
        found: dict[tuple[Poly, ...], Fact] = {}
        for poly, sign in self.context.facts():
            is_box = poly.is_linear and len(poly.names) == 1
            if poly.names and not is_box and not self._is_spent(poly, sign):
                # A fact is stored with and without its denominators, and one form is enough.
                scale, factors = factor(poly)
                sums = [f for f, q in factors if q > 0 and len(f.terms) > 1]
                key = (ONE * (1 if scale > 0 else -1), *sums) if sums else (poly,)
                if key not in found or len(poly.text) < len(found[key][0].text):
                    found[key] = poly, sign
        return list(found.values())

    def _is_spent(self, fact: Poly, sign: str) -> bool:
        """Whether the fact bounds a maximum, and each side of that is known by itself."""
        for atom, q in outer_powers(fact):
            if atom.kind == "abs" and q == 1:
                scale, rest = fact.linear_in(atom)
                sides = (rest + scale * atom.args[0] * side for side in (1, -1))
                return all(self.context.knows(side, sign) for side in sides)
        return False

    def bounds(self, name: str, side: int) -> list[Bound]:
        """Lower bounds for side 1 and upper bounds for side -1, but for those that others beat."""
        if name not in self._bounds:
            self._bounds[name] = self._solve(name)
        return self._bounds[name][side]

    def _solve(self, name: str) -> dict[int, list[Bound]]:
        x, context, cloud = Poly.variable(name), self.context, self.cloud
        candidates: dict[int, list[Poly]] = {1: [], -1: []}
        for poly, _ in self.links:
            for value, _ in roots(context, poly, name):
                seen = cloud.signs(x - value)
                for side in (1, -1):
                    if seen and -side not in seen and value not in candidates[side]:
                        candidates[side].append(value)
        box = context.range(x)
        found = {}
        for side, end in ((1, box.low), (-1, box.high)):
            values = candidates[side]
            if end is not None and (is_plain(end) or not values):
                rounded = end if is_plain(end) else fmpq((end * 64 * side).floor(), 64 * side)
                values = [*values, Poly.number(rounded)]
            closed = [value for value in values if not value.names]
            beaten = [a for a in closed if any(cloud.signs((b - a) * side) == {1} for b in closed)]
            found[side] = [
                Bound(value, context.knows((x - value) * side, ">="))
                for value in dict.fromkeys(values)
                if value not in beaten
            ]
        return found

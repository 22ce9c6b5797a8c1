"""Methods that finish a goal in one go. They cost more than a move, and read less well.

So each waits until the search has spent its `patience` under the goal, or has run out of moves.
"""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import Poly
from pacsym.search.prove.forms import atoms, outer_powers, unknowns
from pacsym.search.prove.plans import Plan
from pacsym.search.prove.scene import Budget, Scene

_LONG_FIT = 10


def _may_be_algebraic(goal: Goal, scene: Scene) -> bool:
    """False if the goal needs more than the range of a function that no fact mentions."""
    is_curve = len(goal.poly.names) == 1 and bool(scene.cloud.size)  # calculus does better there
    named = {u for fact, _ in scene.links for u in unknowns(fact)}
    loose = [
        atom
        for u in unknowns(goal.poly)
        for atom, _ in next(iter(u.terms))
        if atom.names and atom.kind not in ("var", "base")
        if u not in named or (is_curve and atom.kind in ("log", "exp"))
    ]
    return not loose or not scene.cloud.untied(loose).refutes(goal.poly, ">=")


def _may_be_plainly_algebraic(goal: Goal, scene: Scene) -> bool:
    """As `_may_be_algebraic`, where no fact may speak for a logarithm or an exponential."""
    loose = [a for a, _ in outer_powers(goal.poly) if a.names and a.kind in ("log", "exp")]
    is_needed = loose and scene.cloud.untied(loose).refutes(goal.poly, ">=")
    return not is_needed and _may_be_algebraic(goal, scene)


def _may_be_products(goal: Goal, scene: Scene) -> bool:
    """Two logarithms or exponentials bring a fact of their own: they rise with their arguments."""
    rising = [atom for atom in atoms(goal.poly, "log", "exp") if len(atom.names) == 1]
    is_ordered = len({atom.names for atom in rising}) > 1
    return is_ordered or (bool(scene.links) and _may_be_algebraic(goal, scene))


def _is_bounded(goal: Goal, scene: Scene) -> bool:
    ranges = (goal.context.range(Poly.variable(name)) for name in goal.poly.names)
    return all(None not in box[:2] for box in ranges)


def _is_long_fit(goal: Goal, scene: Scene) -> bool:
    """A function against a polynomial of high degree, whose every piece costs more."""
    alone = (monomial[0] for monomial in goal.poly.terms if len(monomial) == 1)
    return any(a.kind == "var" and q > _LONG_FIT for a, q in alone) and _is_bounded(goal, scene)


def _is_bounded_curve(goal: Goal, scene: Scene) -> bool:
    return _is_bounded(goal, scene) and not _is_long_fit(goal, scene)


def _radicals(goal: Goal) -> int:
    is_algebraic = all(atom.kind in ("var", "base") for atom, _, _ in goal.poly.parts)
    return is_algebraic * sum(bool(u.names) and not u.atom for u in unknowns(goal.poly))


def _has_several_radicals(goal: Goal, scene: Scene) -> bool:
    return _radicals(goal) > 2


def _has_few_radicals(goal: Goal, scene: Scene) -> bool:
    """Squaring can remove so few, and has its chance first."""
    return 0 < _radicals(goal) <= 2


class Closer(NamedTuple):
    patience: int
    allowance: int
    applies: Callable[[Goal, Scene], bool]
    # Its module and function. Most searches need none of them, and so load none.
    path: str

    def attempt(self, goal: Goal, scene: Scene, budget: Budget) -> Plan | None:
        if not self.applies(goal, scene):
            return None
        module, name = self.path.split(":")
        method: Callable[[Goal, Scene, Budget], Plan | None]
        method = getattr(import_module(f"{__package__}.{module}"), name)
        plan = method(goal, scene, budget)
        return None if plan is None else plan.settled()


CLOSERS = (
    Closer(60, 60, _may_be_plainly_algebraic, "polynomial.cutting:by_cutting"),
    Closer(90, 150, _may_be_products, "polynomial.products:by_products"),
    Closer(150, 2_500, _is_bounded_curve, "analytic.taylor:by_taylor"),
    Closer(150, 4_000, _is_long_fit, "analytic.taylor:by_taylor"),
    Closer(300, 8_000, _may_be_algebraic, "polynomial.cutting:by_cutting"),
    Closer(400, 6_000, _has_several_radicals, "polynomial.radicals:by_means"),
    Closer(600, 900, _may_be_products, "polynomial.products:by_longer_products"),
    Closer(700, 8_000, _is_bounded, "analytic.boxes:by_boxes"),
    Closer(900, 4_000, _may_be_algebraic, "polynomial.squares:by_squares"),
    Closer(1_300, 6_000, _has_few_radicals, "polynomial.radicals:by_means"),
)

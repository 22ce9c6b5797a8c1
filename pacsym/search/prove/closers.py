"""Methods that finish a goal in one go. They cost more than a move, and read less well.

So each waits until the search has spent its `patience` under the goal, or has run out of moves.
"""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from pacsym.kernel.normal.normaliser import Goal
from pacsym.search.prove.plans import Plan
from pacsym.search.prove.scene import Budget, Scene


class Closer(NamedTuple):
    patience: int
    allowance: int
    # Its module and function. Most searches need none of them, and so load none.
    path: str

    def __call__(self, goal: Goal, scene: Scene, budget: Budget) -> Plan | None:
        module, name = self.path.split(":")
        method: Callable[[Goal, Scene, Budget], Plan | None]
        method = getattr(import_module(f"{__package__}.{module}"), name)
        plan = method(goal, scene, budget)
        return plan and plan.settled()


CLOSERS = (
    Closer(60, 60, "polynomial.cutting:by_cutting"),
    Closer(90, 150, "polynomial.products:by_products"),
    Closer(150, 2_500, "analytic.taylor:by_taylor"),
    Closer(300, 8_000, "polynomial.cutting:by_cutting"),
    Closer(400, 6_000, "polynomial.radicals:by_means"),
    Closer(600, 900, "polynomial.products:by_longer_products"),
    Closer(700, 8_000, "analytic.boxes:by_boxes"),
    Closer(900, 4_000, "polynomial.squares:by_squares"),
)

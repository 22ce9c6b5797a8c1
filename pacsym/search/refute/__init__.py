"""The search for counterexamples. Each point that it gives has been confirmed by the kernel.

`effort` scales a budget of steps: 1.0 takes about a second if nothing is found.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from pacsym.kernel.language.terms import Formula, Relation, Statement, Term, number, variables
from pacsym.kernel.numeric import numbers
from pacsym.kernel.numeric.evaluate import Finding, judge
from pacsym.search.refute.angles import angle_points
from pacsym.search.refute.domain import conditions
from pacsym.search.refute.estimate import BITS, Budget, Exhausted
from pacsym.search.refute.hunt import Hunt
from pacsym.search.refute.region import Region
from pacsym.search.refute.target import Target

__all__ = ["FALSE", "find_counterexample", "find_example", "find_undefined", "has_example"]

FALSE = Formula((number(1), number(0)), ("<=",))

_STEPS = 1_500_000
_STEPS_PER_ANGLE = 5_000
_FEW_POINTS = 0.001
_MOST_CONDITIONS = 40


def find_counterexample(statement: Statement, effort: float = 1.0) -> dict[str, Term] | None:
    """A simple point where the givens hold and the claim is false."""
    return _search(statement, statement.claim.relations, "false", effort)


def find_undefined(statement: Statement, effort: float = 1.0) -> dict[str, Term] | None:
    """A simple point where the givens hold and a side of the claim has no value."""
    needed = dict.fromkeys(c for side in statement.claim.terms for c in conditions(side))
    movable = [c for c in needed if variables(c.left, c.right)][:_MOST_CONDITIONS]
    point = _search(statement, movable, "undefined", effort)
    # A part that has no value anywhere shows at the simplest points, where FALSE fails too.
    return point or _search(statement, FALSE.relations, "undefined", _FEW_POINTS)


def find_example(statement: Statement, effort: float = 1.0) -> dict[str, Term] | None:
    """A simple point where the givens hold, in the variables that they mention."""
    return find_counterexample(replace(statement, claim=FALSE), effort)


def has_example(statement: Statement, effort: float = 1.0) -> bool:
    """As `find_example`, for whoever will not show the point, so that any will do."""
    givens = replace(statement, claim=FALSE)
    return _search(givens, FALSE.relations, "false", effort, is_shown=False) is not None


def _search(
    statement: Statement,
    relations: Sequence[Relation],
    wanted: Finding,
    effort: float,
    is_shown: bool = True,
) -> dict[str, Term] | None:
    if not (names := statement.variables):
        return {} if judge(statement, {}) == wanted else None
    steps = int(_STEPS * effort)
    budget = Budget(steps)
    with numbers.precision(BITS if effort < 1 else 2 * BITS):
        try:
            region = Region(statement, names, budget)
        except Exhausted:
            return None
        for relation in relations:
            budget.left = steps / len(relations)
            with suppress(Exhausted):
                target = Target(statement, region, relation, wanted)
                # Seeding by the budget keeps a longer search from repeating a shorter one.
                if (point := Hunt(target, steps, is_shown).run()) is not None:
                    return point
    angles = islice(angle_points(statement), steps // _STEPS_PER_ANGLE)
    return next((point for point in angles if judge(statement, point) == wanted), None)

"""Tactics propose moves for a goal. A cheap move is one that is likely to make progress."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from pacsym.kernel.normal.normaliser import Goal
from pacsym.search.prove.plans import Move
from pacsym.search.prove.scene import Scene
from pacsym.search.prove.tactics import (
    algebra,
    calculus,
    citing,
    constants,
    counting,
    facts,
    integers,
    one_variable,
    series,
    squares,
    substitutions,
    sums,
    tangents,
    unfolding,
    waves,
)

Tactic = Callable[[Goal, Scene], Iterable[Move]]

# The first of these that has a move for a goal is the only tactic tried on it.
FORCED: tuple[Tactic, ...] = (
    unfolding.pinned_variable,
    unfolding.simplify,
    unfolding.equality,
    integers.floor_in_goal,
    unfolding.signs_in_goal,
    algebra.common_factors,
)

# Their moves stand beside a forced one, which would spoil the form that they need.
UNFORCED: tuple[Tactic, ...] = (tangents.tangent_lines, series.power_series)

# Each with the cost of asking it for moves, in that order. A move itself may cost less than
# nothing, where it shows that the goal is easier than it looks.
TACTICS: tuple[tuple[int, Tactic], ...] = (
    (0, integers.few_values),
    (0, algebra.two_products),
    (0, algebra.decaying_power),
    (0, algebra.numerator_only),
    (0, algebra.powers_apart),
    (0, unfolding.lambert),
    (0, counting.binomial_theorem),
    (0, waves.identities),
    (0, constants.flat),
    (0, waves.landmarks),
    (1, facts.linear),
    (1, facts.own_variables),
    (1, sums.closed_forms),
    (1, sums.join),
    (1, sums.merge),
    (1, squares.sum_of_squares),
    (1, unfolding.solved_equations),
    (1, algebra.logarithms),
    (1, algebra.exponentials),
    (1, algebra.larger_logarithm),
    (1, integers.floor_in_facts),
    (1, integers.induction),
    (1, citing.from_library),
    (1, one_variable.pieces),
    (1, algebra.radicals),
    (1, calculus.monotone),
    (1, waves.period),
    (2, sums.compare),
    (2, integers.remainders),
    (2, facts.eliminate),
    (2, facts.implicit_bounds),
    (2, calculus.turning),
    (2, unfolding.signs_elsewhere),
    (2, substitutions.new_variable),
    (2, substitutions.exponential_variable),
    (2, counting.stirling),
    (2, integers.factorials_in_order),
    (3, integers.whole_numbers),
    (3, facts.contrapositive),
    (3, algebra.weaken),
    (3, calculus.boundaries),
)

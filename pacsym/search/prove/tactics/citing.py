"""Citing the library: a lemma that bounds an atom of the goal takes that atom out."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import Atom, Poly
from pacsym.library.matching import Match, matches
from pacsym.search.prove.forms import builder
from pacsym.search.prove.plans import Lemma, Move, Plan
from pacsym.search.prove.scene import Scene
from pacsym.search.prove.tactics.facts import cancel


def from_library(goal: Goal, scene: Scene) -> Iterator[Move]:
    for match in matches(goal.poly, builder(goal.context)) if scene.library else ():
        for position in range(len(match.lemma.statement.claim.signs)):
            yield match.lemma.cost, partial(_cite, goal, match, position)


def _cite(goal: Goal, match: Match, position: int) -> Plan | None:
    lemma = Lemma(match.lemma.name, match.lemma.statement, match.lemma.certificate)
    return use(goal, lemma, match.values, match.atom, position=position)


def use(
    goal: Goal, lemma: Lemma, values: dict[str, Poly], key: Atom, turn: int = 1, position: int = 0
) -> Plan | None:
    """Subtract the multiple of one relation of the lemma that cancels the key."""
    plan = Plan(goal, "instance", lemma=lemma, values=values)
    relation = lemma.statement.claim.relations[position]
    fact, _ = builder(plan.last.context).relation(relation, values)
    return plan.finish(partial(cancel, fact=fact * turn, atom=key))

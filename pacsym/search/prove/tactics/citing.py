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
        for position, sign in enumerate(match.lemma.statement.claim.signs):
            for turn in (1, -1) if sign == "==" else (1,):
                yield match.lemma.cost, partial(_cite, goal, scene, match, turn, position)


def _cite(goal: Goal, scene: Scene, match: Match, turn: int, position: int) -> Plan | None:
    """The samples rule most matches out, before the lemma's proof is so much as read."""
    statement, make = match.lemma.statement, builder(goal.context)
    for relation in (relation for given in statement.given for relation in given.relations):
        if scene.cloud.refutes(*make.relation(relation, match.values)):
            return None
    lemma = Lemma(match.lemma.name, statement, match.lemma.certificate)
    return use(goal, lemma, match.values, match.atom, turn, position)


def use(
    goal: Goal, lemma: Lemma, values: dict[str, Poly], key: Atom, turn: int = 1, position: int = 0
) -> Plan | None:
    """Subtract the multiple of one relation of the lemma that cancels the key."""
    plan = Plan(goal, "instance", lemma=lemma, values=values)
    relation = lemma.statement.claim.relations[position]
    fact, _ = builder(plan.last.context).relation(relation, values)
    return plan.finish(partial(cancel, fact=fact * turn, atom=key))

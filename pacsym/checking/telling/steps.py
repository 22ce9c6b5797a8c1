"""The replayed steps of a certificate, and which of them a person would leave unsaid."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pacsym.kernel.language.sorts import signature
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import Scope
from pacsym.kernel.logic.nodes import FALSE, TRUE, Node
from pacsym.kernel.logic.replay import Proved, walk
from pacsym.search.logic.existence import is_bounded
from pacsym.search.logic.shapes import (
    BINDERS,
    condition_of,
    is_disjunction,
    is_existential,
    literal,
    parts,
    unknowns,
)

_PIECEWISE = ("+", "bound", "max", "min", "abs", "floor", "ceil")


@dataclass(eq=False)
class Step:
    rule: str
    args: Sequence[Any]
    claim: Node
    assumptions: frozenset[Node]
    used: list[Step]
    users: list[Step] = field(default_factory=list)


def steps_of(certificate: Mapping[str, Any], lemmas: Mapping[str, Proved]) -> list[Step]:
    steps: list[Step] = []
    for written, (args, proved) in zip(
        certificate["steps"], walk(certificate, lemmas), strict=True
    ):
        used = [steps[place] for place in written["from"]]
        steps.append(step := Step(written["rule"], args, proved.claim, proved.assumptions, used))
        for other in used:
            other.users.append(step)
    return steps


def lemma_claim(lemma: Proved, values: Mapping[str, Node]) -> Node:
    """What the lemma says at these values, without that its terms are defined."""
    names = signature(lemma.statement)
    return nodes.replace(Scope(names).everywhere(lambda scope: scope.value(names.claim)), values)


def is_routine(claim: Node) -> bool:
    """That a term is defined, whole or in its range."""
    if claim.op in ("and", "all", "lam"):
        return all(map(is_routine, claim.args[claim.op == "all" :]))
    if claim.op in ("integrable", "integer", "in", "independent") or claim is TRUE:
        return True
    if is_existential(claim):
        return claim.args[0].args[1].args[0] is FALSE or (
            not claim.loose and bool(is_bounded(claim))
        )
    if is_disjunction(claim):
        return all(is_routine(~c) or (is_routine(c) and c.op != "not") for c in claim.args[0].args)
    term, sign = literal(claim) or (None, "")
    if term is None:
        return False
    is_count = all(
        part.op in _PIECEWISE or (part.op in ("at", "*") and not part.args) for part in parts(term)
    )
    return sign == "!=" or is_count


def is_sign(claim: Node) -> bool:
    """That one term is positive or not negative, or that a term with no sum in it is at most 1."""
    if claim.op in ("and", "all", "lam"):
        return all(is_sign(part) or is_routine(part) for part in claim.args[claim.op == "all" :])
    term, sign = literal(claim) or (None, "")
    if term is None or ">" not in sign:
        return False
    monomials = [monomial for monomial, _ in term.terms if monomial is not nodes.ONE]
    if any(f.op == "sum" and f.args[1].args[0].op == "+" for m in monomials for f in m.factors):
        return False
    is_simple = not any(part.op in (*BINDERS, "exp", "log") for part in parts(term))
    return len(monomials) == 1 and (term.op != "+" or len(term.args) == 1 or is_simple)


def witnesses(steps: Sequence[Step]) -> dict[Step, Step]:
    """Each step that removes a witness, with the step that says that one exists."""
    found = {}
    for step in (step for step in steps if step.rule == "generalise"):
        for user in (user for user in step.users if user.claim is FALSE):
            for other in user.used:
                if ~step.claim in other.claim.conjuncts:
                    found[step] = other
    return found


def in_order(step: Step) -> list[Step]:
    """Its premises, and those of a sum of relations as a chain up from its smaller side."""
    if step.rule != "linear" or not (found := literal(step.claim)):
        return step.used
    pairs = ((atom, c) for monomial, c in found[0].terms for atom in unknowns(monomial))
    reached = {atom for atom, c in pairs if atom.args and (c < 0) != _is_minus_a_chance(atom)}
    left, ordered = list(step.used), []
    while left:
        following = max(left, key=lambda other: len(reached.intersection(unknowns(other.claim))))
        ordered.append(left.pop(left.index(following)))
        reached.update(atom for atom in unknowns(following.claim) if atom.args)
    return ordered


def _is_minus_a_chance(atom: Node) -> bool:
    return atom.op == "sum" and condition_of(-atom.args[1](nodes.symbol("outcome'"))) is not None

"""Partial proofs: trees of rule applications whose leaves are goals that are still open."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from pacsym.kernel.language.terms import Statement
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import Poly
from pacsym.kernel.proof.rules import RULES


@dataclass(frozen=True, eq=False)
class Lemma:
    """An axiom (it has no certificate) or a proved statement."""

    name: str
    statement: Statement
    certificate: dict[str, Any] | None = None


class Plan:
    """The kernel's rule, applied. Each premise is a Goal, or a further Plan for it."""

    def __init__(self, goal: Goal, rule: str, **args: Any) -> None:
        self.rule, self.args = rule, args
        if "lemma" in args:
            args = {**args, "lemma": args["lemma"].statement}
        self.opened = RULES[rule](goal, **args)
        self.premises: list[Goal | Plan] = [*self.opened]

    @property
    def last(self) -> Goal:
        """The open goal that carries the proof on."""
        premise = self.premises[-1]
        return premise.last if isinstance(premise, Plan) else premise

    def then(self, rule: str, **args: Any) -> Plan:
        """Apply a rule to the last goal."""
        return self.expand(-1, lambda goal: Plan(goal, rule, **args))

    def finish(self, build: Build) -> Plan | None:
        """Put a plan in place of the last goal. If there is none, this one is of no use either."""
        ending = build(self.last)
        return self.expand(-1, lambda _: ending) if ending else None

    def expand(self, position: int, build: Callable[[Goal], Goal | Plan]) -> Plan:
        """Put a plan in place of the last goal under one premise."""
        premise = self.premises[position]
        if isinstance(premise, Plan):
            premise.expand(-1, build)
        else:
            self.premises[position] = build(premise)
        return self

    def leaves(self) -> Iterator[Goal]:
        for premise in self.premises:
            yield from premise.leaves() if isinstance(premise, Plan) else [premise]

    def in_order(self, proof_of: Callable[[Goal], Plan | None]) -> Iterator[Plan]:
        """Every step of the finished proof, in a certificate's order."""
        pending: list[Goal | Plan] = [self]
        while pending:
            item = pending.pop()
            plan = item if isinstance(item, Plan) else proof_of(item)
            assert plan is not None
            yield plan
            pending += reversed(plan.premises)

    def to_json(self) -> dict[str, Any]:
        return {"rule": self.rule, **{name: _to_json(arg) for name, arg in self.args.items()}}


def is_evident(goals: Iterable[Goal]) -> bool:
    return all(goal.context.knows(goal.poly, goal.sign) for goal in goals)


def _to_json(arg: object) -> object:
    if isinstance(arg, Lemma):
        return arg.name
    if isinstance(arg, dict):
        return {name: _to_json(value) for name, value in arg.items()}
    if isinstance(arg, list | tuple):
        return [_to_json(item) for item in arg]
    return str(arg) if isinstance(arg, Poly | str) else arg


Build = Callable[[Goal], Plan | None]
# A cost, and the way to build the plan. It is built only when the search can afford it, and may
# then turn out not to apply.
Move = tuple[int, Callable[[], Plan | None]]

"""Partial proofs: trees of rule applications whose leaves are goals that are still open."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from pacsym.kernel.language.terms import Statement
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import Poly
from pacsym.kernel.proof.rules import RULES
from pacsym.search.prove.forms import grouped, unit

# The parser limits a text's length, and counts each summand as a level of nesting.
_LONGEST_TEXT, _LONGEST_SUM = 4_000, 100


class Lemma(NamedTuple):
    """An axiom (it has no certificate) or a proved statement."""

    name: str
    statement: Statement
    certificate: dict[str, Any] | None = None


class Plan:
    """The kernel's rule, applied. Each premise is a Goal, or a further Plan for it."""

    def __init__(self, goal: Goal, rule: str, **args: Any) -> None:
        self.rule, self.args = rule, args
        # Shorter texts for some of the arguments.
        self.spelled: dict[str, str] = {}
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

    def settled(self) -> Plan:
        """With each evident leaf closed, however long it is."""
        for position, premise in enumerate(self.premises):
            if isinstance(premise, Plan):
                premise.settled()
            elif is_evident([premise]):
                self.premises[position] = Plan(premise, "evident")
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
        args = {name: self.spelled.get(name) or _to_json(arg) for name, arg in self.args.items()}
        return {"rule": self.rule, **args}


def is_evident(goals: Iterable[Goal]) -> bool:
    return all(goal.context.knows(goal.poly, goal.sign) for goal in goals)


def _to_json(arg: object) -> object:
    if isinstance(arg, Lemma):
        return arg.name
    if isinstance(arg, dict):
        return {name: _to_json(value) for name, value in arg.items()}
    if isinstance(arg, list | tuple):
        return [_to_json(item) for item in arg]
    if isinstance(arg, Poly) and (len(arg.text) > _LONGEST_TEXT or len(arg.terms) > _LONGEST_SUM):
        return _compact(arg)
    return str(arg) if isinstance(arg, Poly | str) else arg


def _compact(poly: Poly) -> str:
    """The same term for the parser, with each product of brackets written once."""
    groups = grouped(poly, lambda atom, _: atom.kind == "base")
    return " + ".join(
        f"{unit(key)}*({Poly(dict(terms[start : start + _LONGEST_SUM]))})"
        for key, inner in groups.items()
        for terms in [list(inner.terms.items())]
        for start in range(0, len(terms), _LONGEST_SUM)
    )


Build = Callable[[Goal], Plan | None]
# A cost, and the way to build the plan. It is built only when the search can afford it, and may
# then turn out not to apply. Moves that are dear to find wait likewise, behind their least cost.
Move = tuple[int, Callable[[], "Plan | Iterator[Move] | None"]]

"""Finished proofs, as values. The kernel checks them only when their certificate is replayed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import FALSE, TRUE, Node
from pacsym.library.wide.store import Lemma


class Fact:
    """A rule, applied to earlier facts. It may rest on witnesses that are yet to be removed."""

    __slots__ = ("args", "assumptions", "claim", "rule", "used", "witnesses")

    def __init__(self, rule: str, args: Sequence[Any], used: Iterable[Fact], claim: Node) -> None:
        self.rule, self.args, self.claim = rule, args, claim
        self.used = tuple(dict.fromkeys(fact for fact in used if fact.claim is not TRUE))
        self.assumptions: frozenset[Node] = frozenset().union(*(f.assumptions for f in self.used))
        self.witnesses: frozenset[Witness] = frozenset().union(*(f.witnesses for f in self.used))

    def __repr__(self) -> str:
        return f"Fact({self.rule})"


class Witness(NamedTuple):
    """A name for a member of the domain that has the property, as `exists` says that some has."""

    variable: Node
    domain: Node
    condition: Node
    exists: Fact
    depth: int
    serial: int


TRIVIAL = Fact("logic", [TRUE, TRUE], (), TRUE)


def assume(condition: Node) -> Fact:
    fact = Fact("assume", [condition], (), condition)
    fact.assumptions = frozenset(condition.conjuncts)
    return fact


def by_logic(goal: Node, *facts: Fact) -> Fact:
    if goal is TRUE or (len(facts) == 1 and facts[0].claim is goal):
        return TRIVIAL if goal is TRUE else facts[0]
    premise = nodes.conjunction(fact.claim for fact in facts)
    return Fact("logic", [premise, goal], facts, goal)


def part(fact: Fact, claim: Node) -> Fact:
    """Some of a fact's conjuncts."""
    return fact if fact.claim is claim else Fact("logic", [claim, claim], [fact], claim)


def discharge(condition: Node, fact: Fact) -> Fact:
    result = Fact("discharge", [condition], [], ~condition | fact.claim)
    result.used, result.witnesses = (fact,), fact.witnesses
    result.assumptions = fact.assumptions.difference(condition.conjuncts)
    return result


def generalise(variable: Node, domain: Node, fact: Fact) -> Fact:
    claim = nodes.binder("all", domain, nodes.abstract(variable, fact.claim))
    result = Fact("generalise", [variable, domain], [fact], claim)
    result.assumptions = fact.assumptions.difference(nodes.member(variable, domain).conjuncts)
    return result if claim is not TRUE else TRIVIAL


def without_witnesses(fact: Fact, depth: int) -> Fact:
    """Remove the witnesses that were named at this depth or deeper. The claim mentions none."""
    while inner := [witness for witness in fact.witnesses if witness.depth >= depth]:
        last, goal = max(inner, key=lambda witness: witness.serial), fact.claim
        never = by_logic(~last.condition, discharge(last.condition, fact), assume(~goal))
        absurd = by_logic(FALSE, generalise(last.variable, last.domain, never), last.exists)
        fact = Fact("logic", [goal, goal], [by_logic(goal, discharge(~goal, absurd))], goal)
        fact.witnesses -= {last}
    return fact


def written(last: Fact) -> dict[str, Any]:
    """The terms, steps and lemmas of a certificate that ends with this fact."""
    terms: dict[Node, int] = {}
    rows: list[list[object]] = []
    lemmas: dict[str, Lemma] = {}

    def encoded(value: object) -> object:
        if isinstance(value, Node):
            if value not in terms:
                rows.append([value.op, value.label, *map(encoded, value.args)])
                terms[value] = len(rows) - 1
            return terms[value]
        if isinstance(value, Lemma):
            lemmas[value.name] = value
            return value.name
        if isinstance(value, dict):
            return {name: encoded(item) for name, item in value.items()}
        return list(map(encoded, value)) if isinstance(value, list | tuple) else value

    places: dict[Fact, int] = {}
    steps: dict[str, tuple[int, dict[str, object]]] = {}
    pending = [last]
    while pending:
        used = _premises(fact := pending[-1])
        if missing := [other for other in used if other not in places]:
            pending += reversed(missing)
        elif pending.pop() not in places:
            step = {"rule": fact.rule, "args": encoded(fact.args)}
            step |= {"from": [places[other] for other in used], "proves": encoded(fact.claim)}
            places[fact] = steps.setdefault(repr(step), (len(steps), step))[0]
    return {
        "cites": list(lemmas),
        "lemmas": {k: v for lemma in lemmas.values() for k, v in lemma.certificates().items()},
        "terms": rows,
        "steps": [step for _, step in steps.values()],
    }


def _premises(fact: Fact) -> list[Fact]:
    """A step may draw on the conjuncts of several facts, so none is written to regroup them."""
    if fact.rule in ("discharge", "generalise"):
        return list(fact.used)
    found: dict[Fact, None] = {}
    pending = list(reversed(fact.used))
    while pending:
        other = pending.pop()
        if other.rule == "logic" and other.args[0] is other.args[1]:
            pending += reversed(other.used)
        else:
            found[other] = None
    return list(found)

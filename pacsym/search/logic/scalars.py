"""Handing a goal to the scalar prover, with a variable for each term that it does not know."""

from __future__ import annotations

import json
from collections.abc import Container, Sequence
from functools import cache, lru_cache
from hashlib import sha256

from pacsym.kernel.errors import InputError
from pacsym.kernel.language.parser import parse_formula
from pacsym.kernel.language.terms import App, Formula, Statement, Term, Var, app, number
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import FALSE, Node
from pacsym.kernel.logic.replay import scalar_implication
from pacsym.library.wide.store import UNNAMED, Certificate, Lemma
from pacsym.search.logic.centring import centred
from pacsym.search.logic.context import Context
from pacsym.search.logic.facts import Fact, by_logic
from pacsym.search.logic.shapes import (
    OPAQUE,
    entries,
    linear_in,
    literal,
    outer_parts,
    parts,
    swapped,
    unknowns,
)
from pacsym.search.logic.squares import is_norm
from pacsym.search.logic.writing import polynomial, relation
from pacsym.search.prove.prover import STEPS, prove


def named(statement: Statement, certificate: Certificate, unproved_domains: bool) -> Lemma:
    name = UNNAMED + sha256(json.dumps(certificate).encode()).hexdigest()[:10]
    return Lemma(name, scalar_implication(statement, unproved_domains), {name: certificate})


@lru_cache(maxsize=1 << 11)
def _proved(statement: Statement, effort: float) -> Lemma | float:
    """The lemma, or the steps that were spent in vain."""
    try:
        attempt = prove(statement, effort=effort, unproved_domains=True)
    except InputError:
        return 0
    if attempt.certificate is None:
        return min(attempt.spent, effort * STEPS)
    return named(statement, attempt.certificate, True)


@cache
def law(claim: str, *given: str, integers: str = "") -> Lemma:
    """A small fact of algebra that the search relies on."""
    statement = Statement(parse_formula(claim), tuple(map(parse_formula, given)), tuple(integers))
    lemma = _proved(statement, 1.0)
    assert isinstance(lemma, Lemma), claim
    return lemma


def is_plain_sum(node: Node) -> bool:
    """Whether it is a sum that the scalar language can write."""
    varying = (
        part for part in parts(node) if part.loose and part.op in OPAQUE and part is not node
    )
    is_range = node.op == "sum" and node.args[0].op == "range"
    return is_range and all(part.op == "range" or is_plain_sum(part) for part in varying)


class _Abstraction:
    def __init__(self, open_sums: bool, whole: Container[Node] = ()) -> None:
        self.open_sums, self.whole = open_sums, whole
        self.names: dict[Node, str] = {}

    def term(self, node: Node, bound: tuple[str, ...] = ()) -> Term:
        if node in self.whole:
            return Var(self.names.setdefault(node, f"v{len(self.names)}"))
        if node.op in ("+", "*", "inv"):
            return polynomial(node, lambda atom: self.term(atom, bound))
        if node.op == "bound":
            return Var(bound[-1 - int(node.label)])
        if self.open_sums and is_plain_sum(node):
            index = f"k{len(bound)}"
            ends = (self.term(end, bound) for end in node.args[0].args)
            return app("sum", self.term(node.args[1].args[0], (*bound, index)), Var(index), *ends)
        if node.op in OPAQUE or (is_norm(node) and not node.loose):
            return Var(self.names.setdefault(node, f"v{len(self.names)}"))
        return App(node.op, tuple(self.term(arg, bound) for arg in node.args))

    def formula(self, claim: Node) -> Formula:
        if claim is FALSE:
            return Formula((number(0), number(0)), (">",))
        return Formula.of(relation(claim, self.term))


def tuned(goal: Node) -> list[Node]:
    """Functions of parameters, such as a step size sqrt(2*log(n)), that occur only whole."""
    calls = [atom for atom in outer_parts(goal) if atom.op not in (*OPAQUE, "inv") and atom.args]
    fixed = [atom for atom in calls if not entries(atom)]
    inside = {part for atom in calls if atom not in fixed for part in outer_parts(atom)}
    found = []
    for atom in (atom for atom in fixed if atom in inside):
        rest = swapped(goal, {atom: nodes.symbol("whole'")})
        found += [atom] * (rest is not goal and set(unknowns(atom)).isdisjoint(unknowns(rest)))
    return found


def by_algebra(
    context: Context,
    goal: Node,
    facts: Sequence[Fact],
    effort: float,
    open_sums: bool = False,
    whole_terms: Container[Node] = (),
) -> Fact | None:
    """The goal and the facts are relations. Each of `whole_terms` becomes one variable."""
    abstraction = _Abstraction(open_sums, whole_terms)
    claims, meant = centred([goal, *(fact.claim for fact in facts)])
    claim, *given = map(abstraction.formula, claims)
    values = {name: meant.get(node, node) for node, name in abstraction.names.items()}
    whole = {name: context.prove(nodes.integer(node)) for name, node in values.items()}
    statement = Statement(claim, tuple(given), tuple(name for name in values if whole[name]))
    context.search.spend(10 + 4 * len(facts))
    if not isinstance(lemma := _proved(statement, effort), Lemma):
        context.search.spend(lemma)
        return None
    fact = context.having(*facts).cite(lemma, **values)
    is_goal = fact and (goal in fact.claim.conjuncts or fact.claim is FALSE)
    return by_logic(goal, fact) if fact and is_goal else None


def relevant(goal: Node, facts: Sequence[Fact], reach: int, most: int) -> list[Fact]:
    """The relations within some links of the goal, but for those that cannot help."""
    own, left = set(unknowns(goal)), [fact for fact in facts if literal(fact.claim)]
    while slack := _slack(left) - own:
        left = [fact for fact in left if slack.isdisjoint(unknowns(fact.claim))]
    near = own or {atom for fact in left for atom in unknowns(fact.claim)}
    for _ in range(reach):
        linked = [fact for fact in left if not near.isdisjoint(unknowns(fact.claim))]
        linked.sort(key=lambda fact: len(set(unknowns(fact.claim)) - near))
        for fact in linked:
            wider = near.union(unknowns(fact.claim))
            if sum(wider.issuperset(unknowns(other.claim)) for other in left) <= most:
                near = wider
    return [fact for fact in left if near.issuperset(unknowns(fact.claim))][:most]


def _slack(facts: Sequence[Fact]) -> set[Node]:
    """The atoms that can move so as to make every fact that mentions them true."""
    pulls: dict[Node, list[int]] = {}
    for fact in facts:
        for atom, pull in _pulls(fact.claim):
            pulls.setdefault(atom, []).append(pull)
    return {atom for atom, ways in pulls.items() if set(ways) in ({1}, {-1}) or ways == [2]}


@lru_cache(maxsize=1 << 12)
def _pulls(claim: Node) -> list[tuple[Node, int]]:
    """Which way each atom makes a relation true: up, down, 2 if it can be solved for, or 0."""
    term, sign = literal(claim) or (claim, "")
    slopes = [
        (atom, line and line[0].value)
        for atom in unknowns(term)
        for line in [linear_in(term, atom)]
    ]
    return [(a, 0 if not c else 2 if ">" not in sign else 1 if c > 0 else -1) for a, c in slopes]

"""The facts that bear on a goal: the context's, instances, and what is plain of each atom."""

from __future__ import annotations

from itertools import combinations, takewhile

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import FALSE, NUMBER, TRUE, Node
from pacsym.search.logic.arithmetic import by_arithmetic, from_facts
from pacsym.search.logic.context import GLANCE, Context, remembered
from pacsym.search.logic.facts import Fact, by_logic, part
from pacsym.search.logic.instances import values_for
from pacsym.search.logic.scalars import law
from pacsym.search.logic.shapes import (
    BINDERS,
    entries,
    is_disjunction,
    is_existential,
    literal,
    negated,
    outer_parts,
    parts,
    positive,
    unknowns,
)
from pacsym.search.logic.signs import plain_facts
from pacsym.search.logic.squares import is_norm
from pacsym.search.logic.steps import by_cases, carried, solved, specialised

_MOST_FACTS = 120
_DEEPEST_GATHERING = 4


def simplified(context: Context, fact: Fact) -> Fact:
    rewrite = context.simplify(fact.claim)
    return fact if rewrite[0] is fact.claim else carried(fact, fact.claim, rewrite, rewrite[0])


@remembered
def instance_at(context: Context, universal: Fact, values: tuple[Node, ...]) -> Fact | None:
    is_inherited = context.parent and universal.claim in context.parent.known
    if (
        is_inherited
        and context.parent
        and all(context.focus.isdisjoint(v.names) for v in values)
        and (fact := instance_at(context.parent, universal, values))
    ):
        return fact
    context.search.spend(0.5)
    return specialised(context, universal, *values)


class Pool:
    """`context` has gained the witnesses that were named and the universal facts found."""

    def __init__(self, context: Context, goal: Node, level: int) -> None:
        self.context, self.level, self.goal = context, level, goal
        self.found: dict[Node, Fact] = {}
        self.atoms: dict[Node, None] = {}
        self.targets: dict[Node, None] = {}
        self.universals = [fact for fact in context.facts if fact.claim.op == "all"]
        self._asked: set[Node] = set()
        self._notice(goal)
        self.atoms |= dict.fromkeys(p for p in parts(goal) if p.op == "sup" and not p.loose)
        waiting = [fact for fact in context.facts if fact.claim.op != "all"]
        for _ in range(2 if level == GLANCE else 3):
            before = len(self.found), len(self.targets)
            waiting = [fact for fact in waiting if not self._takes(fact)]
            self._instantiate()
            self._ask_atoms()
            if before == (len(self.found), len(self.targets)):
                break
        self._ask_atoms()
        self.found |= {fact.claim: fact for fact in waiting if literal(fact.claim)}
        self._sharpen()
        if level > GLANCE:
            self._identify()

    @property
    def relations(self) -> list[Fact]:
        return [fact for claim, fact in self.found.items() if literal(claim)]

    @property
    def disjunctions(self) -> list[Fact]:
        return [fact for claim, fact in self.found.items() if is_disjunction(claim)]

    def _notice(self, node: Node) -> None:
        self.atoms |= dict.fromkeys(outer_parts(node))
        self.targets |= dict.fromkeys(
            p for p in parts(node) if p.args and p.op not in ("+", "*", "lam")
        )

    def _takes(self, fact: Fact) -> bool:
        claim = fact.claim
        if self.level == GLANCE and self.goal is not FALSE:
            shared = (atom for atom in unknowns(claim) if atom.args or is_disjunction(claim))
            is_near = any(atom in self.atoms for atom in shared)
        else:
            is_near = (
                self.goal is FALSE
                or not literal(claim)
                or any(a in self.atoms for a in unknowns(claim))
            )
            is_near = is_near or any(atom.args for atom in unknowns(claim))
        if is_near and claim.op not in ("integrable", "independent"):
            self._add(fact, is_new=False)
        return is_near

    def _add(self, fact: Fact, is_new: bool = True) -> None:
        for claim in fact.claim.conjuncts:
            if claim in self.found or len(self.found) > _MOST_FACTS:
                continue
            one = part(fact, claim)
            if (
                is_new
                and self.level > GLANCE
                and (literal(claim) or is_disjunction(claim))
                and (simpler := simplified(self.context, one)) is not one
            ):
                self._add(simpler, is_new=False)
                continue
            self.found[claim] = one
            if claim.op == "all":
                if claim not in self.context.known:
                    self.universals.append(one)
                    self.context = self.context.having(one)
            elif is_existential(claim):
                self._name(one)
            elif is_disjunction(claim):
                self._narrow(one)
            elif claim.op not in ("integrable", "independent", "integer"):
                self._notice(claim)

    def _name(self, exists: Fact) -> None:
        """Only the witness's domain joins the context: an equation would become a rule."""
        if self.level > GLANCE or self.goal is FALSE:
            x, fact = self.context.witness(exists)
            self.context = self.context.having(
                part(fact, nodes.member(x, self.context.search.domains[x]))
            )
            self._add(fact)

    def _is_met(self, claim: Node) -> bool:
        is_known = claim in self.found or claim in self.context.known
        return is_known or (claim.op == "integer" and bool(self.context.prove(claim)))

    def _narrow(self, fact: Fact) -> None:
        """Drop the cases that are plainly false. Two values give bounds."""
        context, cases = self.context, [~case for case in fact.claim.args[0].args]
        if any(all(map(self._is_met, case.conjuncts)) for case in cases):
            del self.found[fact.claim]
            return
        refuted = {case: self.found.get(~case) or _plainly(context, ~case) for case in cases}
        if any(refuted.values()):
            del self.found[fact.claim]
            left = ~nodes.conjunction(~case for case in cases if not refuted[case])
            self._add(by_logic(left, fact, *filter(None, refuted.values())))
        elif self.level > GLANCE and not all(case.op == "eq" for case in cases):
            relations = (case for case in cases if literal(case))
            self.targets |= dict.fromkeys(entry for case in relations for entry in entries(case))
        elif len(cases) == 2 and cases[0].op == cases[1].op == "eq":
            for consequence in _two_values(context, fact):
                self._add(consequence)

    def _instantiate(self) -> None:
        targets, guess = list(self.targets), self.goal is FALSE
        for universal in list(self.universals):
            for values in values_for(self.context, universal.claim, targets, guess):
                if fact := instance_at(self.context, universal, values):
                    self._add(fact)

    def _sharpen(self) -> None:
        """A term that is not 0, and is on one side of it, is strictly so. A member is no other."""
        inside = [claim for claim in self.context.known if claim.op == "in"]
        for outside in [claim for claim in self.context.known if _denied(claim, "in")]:
            for member in (claim for claim in inside if claim.args[1] is (~outside).args[1]):
                equal = self.context.supposing(nodes.zero(member.args[0] - (~outside).args[0]))
                if same := equal.by("congruence", member, (~outside).args):
                    known = self.context.known[member], self.context.known[outside]
                    assert equal.supposed
                    self.found[~equal.supposed] = by_logic(
                        ~equal.supposed, equal.leave(same), *known
                    )
        relations = self.relations
        for fact in [fact for fact in relations if _denied(fact.claim, "eq")][:4]:
            sides = (term := (~fact.claim).args[0]), negated(term)
            for x in () if any(positive(x) in self.found for x in sides) else sides:
                if weak := by_arithmetic(self.context, nodes.nonnegative(x), relations):
                    args = [law("x > 0", "x >= 0", "x != 0"), {"x": x}]
                    self.found[positive(x)] = Fact("instance", args, [weak, fact], positive(x))
                    relations.append(self.found[positive(x)])
                    break

    def _identify(self) -> None:
        """Two entries of one family are equal where their indices plainly are."""
        own = [atom for atom in self.atoms if atom.op == "at" and atom.args][:10]
        for first, second in combinations(own, 2):
            gaps = [nodes.zero(a - b) for a, b in zip(first.args, second.args, strict=False)]
            if first.label == second.label and FALSE not in gaps:
                equal = (
                    self.context.known.get(gap) or by_arithmetic(self.context, gap, self.relations)
                    for gap in gaps
                    if gap is not TRUE
                )
                known = self.context.having(*takewhile(bool, equal))  # type: ignore[arg-type]
                if all(gap is TRUE or gap in known.known for gap in gaps) and (
                    fact := known.by("congruence", first, second.args)
                ):
                    self._add(fact, is_new=False)

    def _ask_atoms(self) -> None:
        for atom in [atom for atom in self.atoms if atom not in self._asked and atom.op != "at"]:
            self._asked.add(atom)
            if atom.op in BINDERS and self.level == GLANCE and atom not in outer_parts(self.goal):
                continue
            for fact in plain_facts(self.context, atom):
                self._add(fact, is_new=atom.op == "sum")
            if self.level > GLANCE and any(part.op in BINDERS for part in parts(atom)):
                for fact in self.context.search.advisor(self.context, atom):
                    self._add(fact)
            if self.level > GLANCE and is_norm(atom):  # Its square is never simplified in place.
                self._add(self.context.simplify(atom.args[0])[1], is_new=False)
            if atom.op == "sup" and self.level > GLANCE and atom.args[0].kind == NUMBER:
                values = {"H": atom.args[0], "a": atom.args[1]}
                if attained := self.context.cite("maximum is attained", **values):
                    self._add(attained)


def _denied(claim: Node, op: str) -> bool:
    return claim.op == "not" and claim.args[0].op == op


def _plainly(context: Context, claim: Node) -> Fact | None:
    if any(piece.op == "all" and piece.args[0] is nodes.REALS for piece in parts(claim)):
        return context.known.get(claim)  # The search for a real witness is no glance.
    return (
        context.prove(claim)
        if literal(claim) or is_disjunction(claim) or claim.op in ("and", "in", "integer")
        else context.known.get(claim)
    )


@remembered
def _two_values(context: Context, fact: Fact) -> tuple[Fact, ...]:
    cases = [~case for case in fact.claim.args[0].args]
    p, q = (case.args[0] for case in cases)
    if (gap := (p - q).value) is None:
        return ()
    p, q = (p, q) if gap > 0 else (q, p)
    goal = nodes.nonnegative(p) & nodes.nonnegative(-q)

    def in_case(inner: Context) -> Fact | None:
        assert inner.supposed
        halves = [from_facts(inner, half, inner.known[inner.supposed]) for half in goal.conjuncts]
        return None if None in halves else Fact("logic", [goal, goal], filter(None, halves), goal)

    (atom, *others), whole = unknowns(p), nodes.integer(unknowns(p)[0])

    def is_whole(inner: Context) -> Fact | None:
        assert inner.supposed
        value = solved(atom, inner.known[inner.supposed])
        same = (
            value and nodes.integer(value[0]) is TRUE and inner.by("congruence", whole, [value[0]])
        )
        return by_logic(whole, same) if same else None

    found = [by_cases(context, goal, cases, in_case, fact)]
    if not others and whole.op == "integer":
        found.append(by_cases(context, whole, cases, is_whole, fact))
    return tuple(filter(None, found))


@remembered
def pool_for(context: Context, goal: Node, level: int) -> Pool | tuple[()]:
    """Gathering asks for small proofs, which gather in their turn, but only so deep."""
    if level == GLANCE and context.search.gathering >= _DEEPEST_GATHERING:
        return ()
    context.search.gathering += level == GLANCE
    try:
        return Pool(context, goal, level)
    finally:
        context.search.gathering -= level == GLANCE

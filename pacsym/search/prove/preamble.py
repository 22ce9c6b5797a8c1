"""The start of a proof: the givens, what plainly follows from them, the lemmas and the hints."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from functools import partial
from typing import Any, TypeGuard

from pacsym.kernel.errors import Rejected, Undecided
from pacsym.kernel.language.terms import (
    App,
    Formula,
    Num,
    Relation,
    Statement,
    Term,
    subterms,
    variables,
)
from pacsym.kernel.normal.context import Context
from pacsym.kernel.normal.factors import factor
from pacsym.kernel.normal.normaliser import Goal, Normaliser
from pacsym.kernel.normal.poly import Atom, Poly
from pacsym.kernel.proof.certificate import statement_of
from pacsym.kernel.proof.rules import opening
from pacsym.search.hints import Fork, Hints
from pacsym.search.prove.engine import Engine
from pacsym.search.prove.forms import atoms, builder, grouped, numerator, outer_powers, unit
from pacsym.search.prove.lemmas import instances, lemmas_in
from pacsym.search.prove.plans import Build, Lemma, Plan, is_evident
from pacsym.search.prove.scene import Scene
from pacsym.search.prove.tactics.algebra import is_sum_of_logs, larger_sides
from pacsym.search.prove.tactics.substitutions import change_variable

# The steps to spend on a fact that may turn out not to be needed.
_BRIEF = 400
# What to do with each relation of the claim, before the search starts.
FirstMove = Callable[[Goal], Goal | Plan]


class Preamble:
    """A chain of steps, each of which adds to the context of the next."""

    def __init__(
        self,
        statement: Statement,
        engine: Engine,
        unproved_domains: bool = False,
        first_move: FirstMove | None = None,
    ) -> None:
        self.statement, self.engine, self.first_move = statement, engine, first_move
        self.given_rule = "given_if_defined" if unproved_domains else "given"
        self.goal = opening(statement)
        self.chain: list[Plan] = []
        # The goals that must be proved for the search to go on.
        self.awaited: list[Goal] = []

    def run(self, hints: Hints) -> Plan | None:
        """Givens that no chain of variables links to the claim matter only if they are absurd."""
        relations = [relation for formula in self.statement.given for relation in formula.relations]
        linked = _linked(self.statement.claim, relations) if hints == Hints() else relations
        if len(linked) < len(relations):
            aside = copy(self)
            aside.chain = []
            aside.take_givens([relation for relation in relations if relation not in linked])
            if plan := aside._by_absurdity():
                return plan
        self.take_givens(linked)
        # Samples can miss a narrow region, and whoever names the cases does not think it empty.
        if hints.fork and not self.goal.context.is_empty:
            return self._follow(hints, "step ")
        return self._by_absurdity() or self._follow(hints, "step ")

    def _by_absurdity(self) -> Plan | None:
        seems_empty = self.goal.context.is_empty or not self._scene().cloud.size
        if seems_empty and self.engine.prove([self.goal], 4 * _BRIEF):
            return self._joined(self.goal)
        return None

    def _follow(self, hints: Hints, label: str) -> Plan | None:
        # Whoever lists the lemmas, or knows the first move, needs no guesses.
        if not (hints.applications or hints.fork or self.first_move):
            self._draw_consequences(self._scene().links)
        for place, (certificate, values) in enumerate(hints.applications, 1):
            lemma = Lemma(f"{label}{place}", statement_of(certificate), certificate)
            if not self._extend(partial(_instance, lemma=lemma, values=values), needed=True):
                return None
        for lemma in lemmas_in(hints):
            for values in instances(lemma, self.statement, hints):
                self._take_instance(lemma, values)
        for relation in (relation for bound in hints.bounds for relation in bound.relations):
            if not self._extend(
                partial(_after_reading, relation=relation, step=_have), needed=True
            ):
                return None
        if hints.fork:
            return self._fork(hints.fork, label)
        self._settle_factors()
        plan = _claim(self.goal, self.statement, hints)
        if self.first_move:
            for position in range(-len(self.statement.claim.signs), 0):
                plan.expand(position, self.first_move)
        self.awaited = list(plan.leaves())
        return self._joined(plan) if self.engine.prove(self.awaited) else None

    def _settle_factors(self) -> None:
        """A root splits into its factors' roots only if their signs are known as it is read."""
        sides = (t for side in self.statement.claim.terms for t in subterms(side))
        for term in dict.fromkeys(t.args[0] for t in sides if _is_root(t)):
            has_index = not set(variables(term)) <= set(self.statement.variables)
            if has_index or not _is_algebraic(term):
                continue
            with suppress(Rejected, Undecided):
                for f, _ in factor(builder(self.goal.context).term(term, {}))[1]:
                    is_open = len(f.terms) > 1 and len(self.goal.context.signs(f)) > 1
                    if is_open and len(seen := self._scene().cloud.signs(f)) == 1:
                        self._extend(partial(_have, term=f * sum(seen), sign=">"))

    def _fork(self, fork: Fork, label: str) -> Plan | None:
        def split(goal: Goal, term: Poly, sign: str) -> Plan:
            plan = Plan(goal, "cases", term=-term if sign == ">" else term)
            sides = (fork.holds, fork.fails) if sign == ">" else (fork.fails, fork.holds)
            for position, hints in zip((-2, -1), sides, strict=True):
                plan.expand(position, partial(branch, hints=hints, mark="ab"[position]))
            return plan

        def branch(goal: Goal, hints: Hints, mark: str) -> Goal | Plan:
            inner = Preamble(self.statement, self.engine)
            inner.goal = goal
            if (plan := inner._follow(hints, label + mark)) is None:
                raise Undecided("a side of the case split was not proved")
            return plan

        plan = _after_reading(self.goal, fork.condition, split)
        return self._joined(plan) if self.engine.prove(plan.leaves()) else None

    def _scene(self) -> Scene:
        return self.engine.scene(self.goal.context)

    def _joined(self, ending: Goal | Plan) -> Plan | None:
        for plan in reversed(self.chain):
            ending = plan.expand(-1, lambda _, rest=ending: rest)  # type: ignore[misc]
        return ending if isinstance(ending, Plan) else self.engine.proof_of(ending)

    def _extend(self, build: Build, needed: bool = False, allowance: int = _BRIEF) -> bool:
        """Add a step to the chain, if its side goals can be proved."""
        try:
            if (plan := build(self.goal)) is None:
                return False
            side_goals = list(plan.leaves())[:-1]
        except (Rejected, Undecided):
            return False
        if needed:
            self.awaited = side_goals
        if not (
            self.engine.prove(side_goals) if needed else self.engine.prove(side_goals, allowance)
        ):
            return False
        self.engine.scene(plan.last.context, self._scene())
        self.chain.append(plan)
        self.goal = plan.last
        return True

    def take_givens(self, wanted: list[Relation] | None = None) -> None:
        """Simple givens go first: the signs that they fix shape the normal form of the others."""
        relations = [relation for formula in self.statement.given for relation in formula.relations]

        def weight(position: int) -> tuple[int, int]:
            sides = relations[position].left, relations[position].right
            return len(variables(*sides)), sum(1 for side in sides for _ in subterms(side))

        positions = (i for i, r in enumerate(relations) if wanted is None or r in wanted)
        pending = sorted(positions, key=weight)
        for _ in range(2):
            pending = [
                i
                for i in pending
                if not self._extend(partial(Plan, rule=self.given_rule, position=i))
            ]

    def _draw_consequences(self, facts: list[tuple[Poly, str]]) -> None:
        pending = list(facts)
        for fact, sign in pending:
            for term, proof in self._consequences(fact):
                is_new = len(pending) < 24 and not self.goal.context.knows(term, sign)
                if is_new and self._extend(partial(_have_by, term=term, sign=sign, proof=proof)):
                    pending.append((term, sign))
        for x in map(Poly.variable, self.statement.variables):
            seen = self._scene().cloud.signs(x) if self.goal.context.signs(x) >= {1, -1} else set()
            if len(seen - {0}) == 1:
                term = x * sum(seen)
                for sign in (">", ">="):
                    if self._extend(partial(Plan, rule="have", term=term, sign=sign)):
                        break
        for fact, sign in list(self.goal.context.facts()):  # new signs may clear a denominator
            core = numerator(self.goal.context, fact)
            if core.names and core.shape[1] not in self.goal.context.table:
                self._extend(partial(_have, term=core, sign=sign))

    def _consequences(self, fact: Poly) -> Iterator[tuple[Poly, Build | None]]:
        """Each side of a maximum that the fact bounds, or the fact under exp, log or squaring."""
        scene, make = self._scene(), builder(self.goal.context)
        for atom, q in outer_powers(fact):
            scale, rest = fact.linear_in(atom)
            if atom.kind == "abs" and q == 1 and scene.cloud.side(scale) < 0:
                for inside in (atom.args[0], -atom.args[0]):
                    unfold = partial(_one_side, fact=fact, scale=-scale, size=atom, inside=inside)
                    yield rest + scale * inside, unfold
                return
        if atoms(fact, "abs"):
            return
        core = numerator(self.goal.context, fact)
        hides_a_sum = any(len(log.args[0].terms) > 1 for log in atoms(core, "log"))
        if is_sum_of_logs(core) and (hides_a_sum or self._is_claim_algebraic()):
            larger = Poly({monomial: c for monomial, c in core.terms.items() if c > 0})
            power = make.exp(larger)
            proof = partial(Plan, rule="order", term=power, function="log")
            yield power - make.exp(larger - core), proof
        for is_key, squared in (
            (lambda atom, _: atom.kind in ("exp", "gamma") and bool(atom.names), False),
            (lambda atom, q: q.denominator == 2 and bool(atom.names), True),
        ):
            pieces = [unit(key) * c for key, c in grouped(fact, is_key).items()]
            for larger in larger_sides(fact, scene, pieces)[:1] if len(pieces) == 2 else ():
                smaller = larger - fact
                if squared and scene.cloud.side(smaller) > 0:
                    args: dict[str, Any] = {"terms": [larger + smaller, fact], "powers": [1, 1]}
                    yield fact * (larger + smaller), partial(Plan, rule="multiply", **args)
                elif not squared and len(fact.terms) == 2 and scene.cloud.signs(smaller) == {1}:
                    log = make.log(larger)
                    yield (
                        log - make.log(smaller),
                        partial(Plan, rule="order", term=log, function="exp"),
                    )

    def _is_claim_algebraic(self) -> bool:
        claim = builder(self.goal.context).relation(self.statement.claim.relations[0], {})[0]
        return not any(atom.names for atom in atoms(claim, "log", "exp"))

    def _take_instance(self, lemma: Lemma, values: dict[str, Term]) -> None:
        before = self._scene().links
        if self._extend(partial(_instance, lemma=lemma, values=values), allowance=3 * _BRIEF):
            self._draw_consequences([fact for fact in self._scene().links if fact not in before])


def _linked(claim: Formula, relations: list[Relation]) -> list[Relation]:
    names = [set(variables(relation.left, relation.right)) for relation in relations]
    reached = set(variables(*claim.terms)) or set().union(*names)
    while (wider := reached.union(*(own for own in names if own & reached))) != reached:
        reached = wider
    return [relation for relation, own in zip(relations, names, strict=True) if own <= reached]


def _is_root(term: Term) -> TypeGuard[App]:
    match term:
        case App("sqrt") | App("pow", (_, App("div", (Num(), Num())))):
            return True
    return False


def _is_algebraic(term: Term) -> bool:
    operators = ("add", "sub", "mul", "div", "neg", "pow")
    return all(t.op in operators for t in subterms(term) if isinstance(t, App))


def context_of(statement: Statement) -> Context:
    """What is known once the givens are taken in."""
    preamble = Preamble(statement, Engine(10 * _BRIEF, prune=True, library=False))
    preamble.take_givens()
    return preamble.goal.context


def _one_side(goal: Goal, fact: Poly, scale: Poly, size: Atom, inside: Poly) -> Plan:
    """The goal is the fact plus scale*(size - inside), where size is abs(inside)."""
    plan = Plan(goal, "add", term=fact, strict=goal.sign == ">")
    plan.then("multiply", terms=[scale, Poly.power(size, 1) - inside], powers=[1, 1])
    return plan.then("cases", term=inside)


def _instance(goal: Goal, lemma: Lemma, values: dict[str, Term]) -> Plan:
    make = builder(goal.context)
    polys = {name: make.term(term, {}) for name, term in values.items()}
    return Plan(goal, "instance", lemma=lemma, values=polys)


def _have_by(goal: Goal, term: Poly, sign: str, proof: Build | None) -> Plan:
    plan = Plan(goal, "have", term=term, sign=sign)
    return plan.expand(-2, lambda inner: proof(inner) or inner) if proof else plan


def _after_reading(goal: Goal, relation: Relation, step: Callable[[Goal, Poly, str], Plan]) -> Plan:
    """Read a hint, and prove it defined before the step that uses it."""
    reader = Normaliser(goal.context)
    term, sign = reader.relation(relation, {})
    conditions = [other for other in reader.goals if other.context.names == goal.context.names]

    def build(inner: Goal, done: int) -> Plan:
        if done == len(conditions):
            return step(inner, term, sign)
        plan = Plan(inner, "have", term=conditions[done].poly, sign=conditions[done].sign)
        return plan.expand(-1, partial(build, done=done + 1))

    return build(goal, 0)


def _have(goal: Goal, term: Poly, sign: str) -> Plan:
    return Plan(goal, "have", term=term, sign=sign)


def _claim(goal: Goal, statement: Statement, hints: Hints, done: int = 0) -> Plan:
    """Split into the hinted cases, and in each take up the claim with the hinted variables."""
    relations = [relation for formula in hints.cases for relation in formula.relations]

    def split(inner: Goal, term: Poly, sign: str) -> Plan:
        plan = Plan(inner, "cases", term=-term if sign == ">" else term)
        for position in (-2, -1):
            plan.expand(position, partial(_claim, statement=statement, hints=hints, done=done + 1))
        return plan

    if done < len(relations):
        return _after_reading(goal, relations[done], split)
    plan = Plan(goal, "claim")
    for position in range(-len(statement.claim.signs), 0):
        for name, term in hints.substitution.items():
            plan.expand(position, partial(_substituted, name=name, term=term))
    return plan


def _substituted(goal: Goal, name: str, term: Term) -> Goal | Plan:
    """Write one of the term's variables, the one that leaves the shortest goal, by the new name."""
    definition = builder(goal.context).term(term, {})
    plans = []
    for old in sorted(definition.names):
        try:
            plans.append(change_variable(goal, old, name, definition))
        except (Rejected, Undecided):
            continue
    found = [plan for plan in plans if plan and is_evident(list(plan.leaves())[:-1])]
    return min(found, key=lambda plan: len(plan.last.poly.text)) if found else goal

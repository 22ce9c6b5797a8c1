"""One reading of a structured step: which version of it may hold, and a proof of that one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from pacsym.audit.extract import structure
from pacsym.audit.extract.claims import APPROXIMATELY
from pacsym.audit.extract.hypotheses import Hypothesis, integer, sides, substituted
from pacsym.audit.extract.known import Known
from pacsym.audit.extract.task import Structured, Task
from pacsym.audit.judging import calculus
from pacsym.audit.judging.outcome import Outcome
from pacsym.audit.judging.question import Question
from pacsym.audit.judging.rewriting import Use, Version, instances, versions
from pacsym.audit.judging.samples import Sampler
from pacsym.audit.judging.shapes import Misfit
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import App, Bind, Relation, Var, binding, is_scalar, variables

_EFFORT = {"checked": 1.0, "chain": 0.1, "display": 0.1, "inline": 0.05, "guess": 0.02}
_NAMED_EFFORT, _UNSAMPLED_EFFORT = 0.3, 0.04
_INSIDE = "the sides differ only in this part"
_HELPED_VERSIONS = 5
_MONOTONE = ("E", "sum", "E_over", "E_given", "maximum", "minimum", "sup")
_SEALED = ("Pr", "Pr_over", "ind", "derivative", "limit")


@dataclass(frozen=True)
class Case:
    task: Task
    setting: Structured
    claim: Relation
    most_versions: int
    flattened: frozenset[str] = frozenset()  # The vectors and matrices that are read as numbers.

    @cached_property
    def start(self) -> Version:
        """A solution claims that its equation holds with it."""
        if (equation := self.setting.equation) is None:
            return Version(self.claim)
        return Version(substituted(equation, {structure.head(self.claim.left): self.claim.right}))

    @cached_property
    def known(self) -> list[Known]:
        """What was only claimed before does not prove itself."""
        own = set(sides(self.setting.equation or self.claim))
        may_cite = not (self.setting.is_lone or self.setting.equation)
        return [
            fact
            for fact in self.setting.known
            if set(sides(fact.relation)) != own
            or fact.is_worked_out
            or (may_cite and fact.is_supposed)
        ]

    @cached_property
    def sampler(self) -> Sampler:
        definitions = (fact.relation.right for fact in self.known if fact.is_definition)
        terms = [*sides(self.start.claim), *definitions]
        return Sampler.of(terms, self.setting.hypotheses, self.setting.traits, sides(self.claim))

    def ask(self, version: Version, *facts: Use) -> Question:
        if structure.has(version.claim, "derivative", "limit"):
            version = version._replace(claim=structure.on_sides(version.claim, calculus.worked_out))
        return Question(self.setting, version, facts, self.sampler)

    @cached_property
    def questions(self) -> list[Question]:
        """Its versions, up to the first that seems to hold."""
        found = []
        for version in versions(self.start.claim, self.known, self.most_versions):
            found.append(self.ask(version))
            if self.claim.sign != APPROXIMATELY and found[-1].holds:
                break
        return found

    @cached_property
    def hopeful(self) -> Question | None:
        """A version that no sampled world refutes, with the facts that it needs."""
        if self.questions[-1].holds:
            return self.questions[-1]
        for question in self.questions[:_HELPED_VERSIONS] if self.claim.sign != "==" else ():
            facts = [
                f for f in instances(question.version.claim, self.known) if f.relation.sign != "=="
            ]
            if facts and (helped := self.ask(question.version, *facts)).holds is not False:
                return self.with_fewest_facts(helped)
        return next((question for question in self.questions if question.holds is None), None)

    def with_fewest_facts(self, question: Question) -> Question:
        for fact in question.uses[::-1]:
            rest = [other for other in question.uses if other != fact]
            if rest and (fewer := self.ask(question.version, *rest)).holds:
                question = fewer
        return question

    def proof(self, question: Question) -> Outcome | None:
        effort = _EFFORT[self.setting.stance]
        if self.setting.names_inequality and self.claim.sign != "==":
            effort = max(effort, _NAMED_EFFORT)
        if not question.holds:  # With no value in any sampled world, a proof is seldom found.
            effort = min(effort, _UNSAMPLED_EFFORT) if self.setting.stance != "checked" else effort
        with suppress(Misfit, InputError):
            layers = [question, *self.peeled(question)]
            for depth, layer in enumerate(layers):
                if found := layer.by_algebra(effort):
                    return replace(found, reason=_INSIDE) if depth else found
            # The kernel cannot look inside an unknown, such as a conditional expectation.
            layer = layers[-1] if _is_sealed(question) else question
            found = layer.by_logic(effort) if self.is_within_reach(layer) else None
            if found and layer is not question:
                return replace(found, reason="; ".join(filter(None, (_INSIDE, found.reason))))
            return found
        return None

    def is_within_reach(self, question: Question) -> bool:
        """Samples say little of a probability, so it needs the like of itself on the other side."""
        claim = question.version.claim
        if not structure.has(claim, "Pr", "Pr_over"):
            return True
        left, right = (
            question.sampler.random.intersection(variables(side)) for side in sides(claim)
        )
        return left == right and not question.lowering.unknowns

    def peeled(self, question: Question) -> Iterator[Question]:
        outer = question.version.claim
        if question.uses or (inner := _insides(outer)) is None:
            return
        hypotheses = self.setting.hypotheses
        if bind := binding(outer.left):
            hypotheses = (*(h for h in hypotheses if bind.variable not in h.names), *_range(bind))
        within = replace(self, setting=replace(self.setting, hypotheses=hypotheses), claim=inner)
        if (layer := within.ask(question.version._replace(claim=inner, written=None))).holds:
            yield layer
            yield from within.peeled(layer)

    def by_independence(self) -> Outcome | None:
        """No sampled world has independence either."""
        question = self.questions[0]
        if structure.has(self.claim, "E", "Var", "Cov") and self.claim.sign == "==":
            with suppress(Misfit, InputError):
                random = (
                    question.sampler.random & {*variables(side)} for side in sides(self.claim)
                )
                if len(set(filter(None, random))) == 1 and question.independence:
                    return question.by_logic(_EFFORT[self.setting.stance], *question.independence)
        return None

    def from_equalities(self) -> Outcome | None:
        """No sampled world meets an equality, so algebra is asked without a look at any."""
        if any(fact.relation.sign == "==" and not fact.is_definition for fact in self.known):
            facts = instances(self.start.claim, self.known)
            if any(fact.relation.sign == "==" for fact in facts):
                with suppress(Misfit, InputError):
                    return self.ask(self.start, *facts).by_algebra(_EFFORT["guess"])
        return None


def _is_sealed(question: Question) -> bool:
    claim = question.version.claim
    has_random_vector = structure.has(claim, "dot", "norm", "transpose") and question.sampler.random
    return bool(has_random_vector) or any(
        structure.head(side) or structure.has(side, *structure.QUALIFIED, *structure.FUNCTIONALS)
        for side in sides(claim)
    )


def _range(bind: Bind) -> Iterator[Hypothesis]:
    if isinstance(bind.domain, App) and bind.domain.op == "range" and bind.kind != "integral":
        yield Hypothesis(integer(bind.variable), "use")
        for sign, end in zip((">=", "<="), bind.domain.args, strict=True):
            if is_scalar(end):
                yield Hypothesis(Relation(Var(bind.variable), sign, end), "use")


def _insides(claim: Relation) -> Relation | None:
    """The one part in which the sides differ, under an operation that carries the claim's sign."""
    left, right = sides(claim)
    if not (isinstance(left, App) and isinstance(right, App)) or left.op in _SEALED:
        return None
    if (left.op, len(left.args)) != (right.op, len(right.args)) or all(
        map(is_scalar, sides(claim))
    ):
        return None
    places = [place for place, arg in enumerate(left.args) if arg != right.args[place]]
    if len(places) != 1 or (structure.head(left) and places == [0]):
        return None
    one, other = (side.args[places[0]] for side in (left, right))
    if left.op == "mul" and structure.has(claim, "transpose"):
        return None
    is_body = places == [0] and not any(isinstance(t, App) and t.op == "if" for t in (one, other))
    is_monotone = left.op == "add" or (is_body and left.op in (*_MONOTONE, "sub"))
    is_carried = claim.sign == "==" or (is_monotone and claim.sign in ("<=", ">="))
    return (
        Relation(one, claim.sign, other) if is_carried and (is_body or not binding(left)) else None
    )

"""One reading of a step under one choice of hypotheses, and the questions that can be put to it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from flint import fmpq

from pacsym.audit import cache
from pacsym.audit.extract.hypotheses import Hypothesis, as_formula, integer, substituted
from pacsym.audit.extract.structure import occurrences
from pacsym.audit.judging.samples import at_a_glance
from pacsym.audit.judging.trimming import is_evident, needed_hypotheses
from pacsym.checking.stages import GLANCE
from pacsym.checking.verdict import Verdict
from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.parser import check_height
from pacsym.kernel.language.terms import (
    App,
    Num,
    Relation,
    Statement,
    Term,
    Var,
    app,
    number,
    substitute,
    subterms,
    variables,
)
from pacsym.kernel.numeric.evaluate import Undefined, value
from pacsym.search.refute.domain import conditions
from pacsym.syntax.plain import to_plain

Point = dict[str, Term]

SEARCH = 0.03
_QUICK = 0.02
_STRICT = {"<=": "<", ">=": ">"}
_WEAK = {"<": "<=", ">": ">="}
_LARGEST_TERM = 2_000


def strict(relation: Relation) -> Relation:
    return replace(relation, sign=_STRICT.get(relation.sign, relation.sign))


def weak(relation: Relation) -> Relation:
    return replace(relation, sign=_WEAK.get(relation.sign, relation.sign))


@dataclass(frozen=True)
class Trial:
    """The claim, given the premise if there is one. Definitions have been substituted."""

    claim: Relation
    premise: Relation | None
    hypotheses: tuple[Hypothesis, ...]
    definitions: tuple[Hypothesis, ...] = ()
    # The hypotheses as the notes state them, before that substitution.
    originals: tuple[Hypothesis, ...] = ()

    @classmethod
    def of(
        cls,
        claim: Relation,
        premise: Relation | None,
        offered: Sequence[Hypothesis],
        unfold: bool,
    ) -> Trial:
        """Takes the hypotheses in order, and leaves out any that contradicts those before it."""
        names = variables(*_terms([claim, premise]))
        definitions, values = _unfolded(offered, names) if unfold else ((), {})
        claim, premise = substituted(claim, values), premise and substituted(premise, values)
        pairs = [
            (hypothesis.substituted(values), hypothesis)
            for hypothesis in offered
            if not hypothesis.is_definition
            and not (hypothesis.is_integer and values.keys() & hypothesis.names)
        ]
        known = [used for used, _ in pairs]
        needs = domain([claim, premise])
        pairs = [(h, h) for h in needs if not is_evident(h.relation, known)] + pairs
        pairs = _connected(pairs, variables(*_terms([claim, premise])))
        if not has_room(tuple(used for used, _ in pairs)):
            every, pairs = [(h, h) for h in needs] + pairs, []
            for pair in every:
                if has_room(tuple(used for used, _ in (*pairs, pair))):
                    pairs.append(pair)
        used, originals = (tuple(pair[i] for pair in pairs) for i in (0, 1))
        return cls(claim, premise, used, definitions, originals)

    def assuming(self, *relations: Relation) -> Trial:
        extra = tuple(Hypothesis(relation, "convention") for relation in relations)
        return replace(self, hypotheses=self.hypotheses + extra, originals=self.originals + extra)

    def claiming(self, claim: Relation) -> Trial:
        return replace(self, claim=claim)

    @property
    def converse(self) -> Trial:
        return replace(self, claim=self.premise or self.claim, premise=self.claim)

    @property
    def statement(self) -> Statement:
        premise = (Hypothesis(self.premise, "text"),) if self.premise else ()
        return _statement(self.claim, self.hypotheses + premise)

    @property
    def is_possible(self) -> bool:
        """Whether a point meets the hypotheses, and the premise too."""
        premise = (Hypothesis(self.premise, "text"),) if self.premise else ()
        return has_room(self.hypotheses + premise)

    @property
    def stated(self) -> tuple[Hypothesis, ...]:
        """The definitions, and the hypotheses on the claim's own variables."""
        names = set(variables(*_terms([self.claim, self.premise])))
        pairs = zip(self.hypotheses, self.originals, strict=True)
        own = (stated for used, stated in pairs if names.issuperset(used.names))
        return self.definitions + tuple(h for h in own if h.origin != "domain")

    def as_shown(self, point: Point) -> Point:
        """The values of the claim's variables, with those that were replaced by definitions."""
        names = variables(*_terms([self.claim, self.premise]))
        point = {name: point[name] for name in names if name in point}
        for definition in self.definitions * len(self.definitions):
            closed = substitute(definition.relation.right, point)
            if not variables(closed):
                point.setdefault(_defined(definition), _simplified(closed))
        return point

    def counterexample(self, effort: float = GLANCE) -> Point | None:
        return _counterexample(self.statement, effort)

    def decide(self, effort: float) -> Verdict:
        return _decide(self.statement, effort)

    def quick_proof(self) -> Verdict | None:
        return _quick_proof(self.statement, _QUICK) or None

    @property
    def seems_false(self) -> bool:
        """This is enough to give up on a proof, and never to report an error."""
        found = at_a_glance(self.statement)
        return self.counterexample() is not None if found is None else not found

    def used(self, verdict: Verdict) -> tuple[Hypothesis, ...]:
        """The hypotheses without which the kernel no longer accepts the proof."""
        needed = needed_hypotheses(verdict, self.hypotheses)
        pairs = zip(self.hypotheses, self.originals, strict=True)
        return (*self.definitions, *(stated for used, stated in pairs if used in needed))


def _simplified(closed: Term) -> Term:
    with suppress(Undefined, Undecided):
        exact = value(closed)
        if isinstance(exact, fmpq):
            return number(Fraction(int(exact.p), int(exact.q)))
    return closed


def _terms(relations: Iterable[Relation | None]) -> list[Term]:
    return [side for r in relations if r for side in (r.left, r.right)]


def _statement(claim: Relation, hypotheses: Sequence[Hypothesis]) -> Statement:
    given = tuple(as_formula(h.relation) for h in hypotheses if not h.is_integer)
    statement = Statement(as_formula(claim), given)
    integers = {h.names[0] for h in hypotheses if h.is_integer} & set(statement.variables)
    return replace(statement, integers=tuple(sorted(integers)))


def _unfolded(
    offered: Sequence[Hypothesis], names: Sequence[str]
) -> tuple[tuple[Hypothesis, ...], dict[str, Term]]:
    """The definitions that the variables lead to, and each defined variable's final value."""
    used: list[Hypothesis] = []
    values: dict[str, Term] = {}
    reached = set(names)
    pending = [hypothesis for hypothesis in offered if hypothesis.is_definition]
    while definition := next((h for h in pending if _defined(h) in reached), None):
        name, meaning = _defined(definition), substitute(definition.relation.right, values)
        pending = [hypothesis for hypothesis in pending if _defined(hypothesis) != name]
        if name in variables(meaning) or sum(1 for _ in subterms(meaning)) > _LARGEST_TERM:
            continue
        values = {v: check_height(substitute(t, {name: meaning})) for v, t in values.items()}
        values[name] = meaning
        reached.update(variables(meaning))
        used.append(definition)
    return tuple(used), values


def _defined(definition: Hypothesis) -> str:
    return variables(definition.relation.left)[0]


def domain(relations: Iterable[Relation | None]) -> list[Hypothesis]:
    """A step is about the points at which its sides have values, and no range is reversed."""
    needed = []
    for condition in dict.fromkeys(c for term in _terms(relations) for c in conditions(term)):
        names = variables(condition.left, condition.right)
        if condition.sign != "==":
            needed += [condition] if names else []
        elif isinstance(condition.right, Var) or "/" not in to_plain(condition.right):
            needed += map(integer, names)
    for part, scope in (pair for term in _terms(relations) for pair in occurrences(term)):
        ends = part.args[2:] if isinstance(part, App) and part.op == "sum" and not scope else ()
        if variables(*ends) and not (isinstance(ends[0], Num) and isinstance(ends[1], Var)):
            needed.append(Relation(ends[0], "<=", app("add", ends[1], number(1))))
    return [Hypothesis(relation, "domain") for relation in dict.fromkeys(needed)]


def _connected(
    pairs: list[tuple[Hypothesis, Hypothesis]], names: Sequence[str]
) -> list[tuple[Hypothesis, Hypothesis]]:
    """Those that bear on the variables, once each. A stated one stands for a default like it."""
    reached = set(names)
    for _ in range(2):
        reached.update(*(used.names for used, _ in pairs if reached & set(used.names)))
    unique: dict[Relation, tuple[Hypothesis, Hypothesis]] = {}
    for used, original in pairs:
        is_better = used.relation not in unique or unique[used.relation][1].origin == "domain"
        if reached & set(used.names) and is_better:
            unique[used.relation] = used, original
    return list(unique.values())


def has_room(hypotheses: Sequence[Hypothesis]) -> bool:
    """Whether they leave more than an edge, as `x <= 1` and `x >= 1` together would."""
    whole = {hypothesis.names[0] for hypothesis in hypotheses if hypothesis.is_integer}
    inner = [
        Hypothesis(h.relation if whole.issuperset(h.names) else strict(h.relation), "text")
        for h in hypotheses
    ]
    statement = _statement(Relation(number(1), "<=", number(0)), inner)
    return at_a_glance(statement) is False or _counterexample(statement, 2 * GLANCE) is not None


_counterexample = cache.memo(cache.find_counterexample)


@cache.memo
def _decide(statement: Statement, effort: float) -> Verdict:
    return _quick_proof(statement, _QUICK) or cache.decide(statement, effort)


@cache.memo
def _quick_proof(statement: Statement, effort: float) -> Verdict | None:
    """Most steps are easy. The samples show that the hypotheses can be met."""
    return cache.prove(statement, effort) if at_a_glance(statement) else None

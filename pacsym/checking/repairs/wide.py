"""Repairs of a statement of the wider language: the hypotheses that such steps tend to lack."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations, islice, permutations

from pacsym.checking.repairs.mender import Mender, given_also, with_integers
from pacsym.checking.result import Result
from pacsym.checking.wide import WideStages
from pacsym.kernel.language.sorts import REAL, SET, is_infinite, signature
from pacsym.kernel.language.terms import (
    App,
    Bind,
    Statement,
    Term,
    Var,
    app,
    binding,
    number,
    subterms,
    variables,
)
from pacsym.kernel.models.judge import Judge, judge
from pacsym.kernel.models.model import Model
from pacsym.kernel.numeric.evaluate import Undefined
from pacsym.search import models
from pacsym.search.hints import Hints
from pacsym.search.refute.domain import own_conditions

_PROOF_EFFORT = 0.2
_MOST_CONDITIONS = 3
_ZERO, _ONE = number(0), number(1)
_STRICT = {">=": ">", "<=": "<"}
_Place = tuple[Term, tuple[Bind, ...]]


class WideMender(Mender):
    most_proofs, most_searches = 2, 10
    finds_best_constants = False

    def __init__(self, statement: Statement, model: Model) -> None:
        super().__init__(statement)
        self.signature = signature(statement)
        self.failures = [models.Found(model, "false", models.Prover())]
        # The names in each given that has been offered: a second about the same ones adds little.
        self.mended: set[tuple[str, ...]] = set()
        self.places = list(_places(self.signature.claim, ()))

    def has_counterexample(self, statement: Statement) -> bool:
        known = (judge(statement, found.model, found.adviser) for found in self.failures[::-1])
        if any(finding in ("false", "undefined") for finding in known):
            return True
        self.searches_left -= 1
        if found := models.find_counterexample(statement, 3 * models.GLANCE):
            self.failures.append(found)
        return found is not None

    def has_example(self, statement: Statement) -> bool:
        return models.find_example(statement, 3 * models.GLANCE) is not None

    def prove(self, statement: Statement) -> Result | None:
        result = WideStages(statement, Hints(), _PROOF_EFFORT).prove(_PROOF_EFFORT)
        if result and statement.given:
            self.mended.add(variables(statement.given[-1].condition))
        return result

    def with_domain(self) -> Statement:
        statement, found = self.original, self.failures[0]
        for _ in range(_MOST_CONDITIONS):
            judged = Judge(statement, found.model, found.adviser)
            if judged.finding() != "undefined" or not isinstance(judged.cause, Undefined):
                break
            mended = (
                better
                for better in self._with_value(statement, judged.cause.term)
                if judge(better, found.model, found.adviser) == "outside"
            )
            statement = next(mended, statement)
            if not (following := models.find_counterexample(statement, 3 * models.GLANCE)):
                break
            self.failures.append(found := following)
        return statement

    def _with_value(self, statement: Statement, part: App) -> Iterator[Statement]:
        binders = next((around for term, around in self.places if term == part), ())
        bind, needs = binding(part), []
        if bind and bind.kind in ("maximum", "minimum", "sup"):
            needs = _nonempty(bind.domain)
        elif bind or part.op == "entry":
            names = set(variables(*part.args[2 if bind else 1 :])) - {b.variable for b in binders}
            yield with_integers(statement, sorted(filter(self._is_number, names)))
        elif part.op == "Pr":
            needs = [app(">", app("Pr", part.args[-1]), _ZERO)]
        else:
            needs = [app(need.sign, need.left, need.right) for need in own_conditions(part)]
        for need in needs:
            match need:
                case App("!=", (App("card", (Var() as name,)), _)):
                    need = app("nonempty", name)
            yield given_also(statement, _throughout(need, binders))

    def _is_number(self, name: str) -> bool:
        found = self.signature
        return found.sorts.get(name, REAL) == REAL and name not in found.functions

    def hypotheses(self, statement: Statement) -> Iterator[Iterable[Statement]]:
        for group in self._conditions():
            yield (
                given_also(statement, condition)
                for condition in dict.fromkeys(group)
                if variables(condition) not in self.mended
                and self._leaves_room(statement, condition)
            )

    def _leaves_room(self, statement: Statement, condition: Term) -> bool:
        """A given that only a borderline case meets is no repair."""
        mended, first = given_also(statement, condition), self.failures[0]
        if self.proofs_left <= 0 or judge(mended, first.model, first.adviser) in (
            "false",
            "undefined",
        ):
            return False
        return self.has_example(given_also(statement, _strictly(condition)))

    def _conditions(self) -> Iterator[list[Term]]:
        found = self.signature
        names = variables(found.claim)
        copied = {d.args[0]: d.args[1] for d in found.declarations if d.op == "iid"}
        originals = set(copied.values())
        random = [
            Var(name) for name in names if name in found.random and Var(name) not in originals
        ]
        families = [x for x in random if found.arguments.get(x.name)]
        groups: list[tuple[Var, ...]] = [(x,) for x in families]
        groups += islice(combinations(random, 2), 3)
        groups += [tuple(random)] * (len(random) > 2)
        yield [d for group in groups if (d := app("independent", *group)) not in found.declarations]
        binds = [(bind, around) for term, around in self.places if (bind := binding(term))]
        yield [
            _throughout(need, around) for bind, around in binds for need in _nonempty(bind.domain)
        ]
        quantities = dict.fromkeys(
            _as_original(term, around, copied)
            for term, around in self.places
            if (isinstance(term, Var) and term.name in names and not found.arguments.get(term.name))
            or (isinstance(term, App) and term.op == "entry")
            if self._is_number(variables(term if isinstance(term, Var) else term.args[0])[0])
        )
        for term, around in islice(quantities, 8):
            yield [
                _throughout(app(*need), around)
                for need in ((">=", term, _ZERO), (">", term, _ZERO))
            ]
        ends = [x for bind, _ in binds for x in variables(*bind.term.args[2:]) if x in names]
        ends = [x for x in dict.fromkeys(ends) if not found.sorts.get(x, "").startswith(SET)]
        yield [app("<=", Var(x), Var(y)) for x, y in islice(permutations(ends, 2), 6)]
        for term, around in islice(quantities, 8):
            needs = [app("==", app("E", term), _ZERO)] * found.is_random(term)
            if not (isinstance(term, Var) and term.name in self.original.integers):
                needs += [app("<=", term, _ONE)] + [app("<=", term, _ZERO)] * (
                    not needs and not around
                )
            yield [_throughout(need, around) for need in needs]
        for name in sorted(found.functions & set(names)):
            if found.arguments.get(name) == (REAL,):
                shapes = (
                    app(word, Var(name))
                    for word in ("increasing", "convex", "concave", "decreasing")
                )
                yield [shape for shape in shapes if shape not in found.declarations]


def _places(term: Term, around: tuple[Bind, ...]) -> Iterator[_Place]:
    """Each part of a term, with the binders around it."""
    yield term, around
    if bind := binding(term):
        yield from _places(term.args[0], (*around, bind))  # type: ignore[union-attr]
        parts = bind.term.args[2:]
    else:
        parts = term.args[term.op in ("entry", "call") :] if isinstance(term, App) else ()
    for part in parts:
        yield from _places(part, around)


def _as_original(term: Term, around: tuple[Bind, ...], copied: dict[Term, Term]) -> _Place:
    """What is assumed of the entries of an iid family is better said of their original."""
    if isinstance(term, App):
        return (copied[term.args[0]], ()) if term.args[0] in copied else (term, around)
    return term, ()


def _throughout(condition: Term, binders: tuple[Bind, ...]) -> Term:
    for bind in reversed(binders):
        if bind.variable in variables(condition):
            domain = bind.domain
            if bind.kind == "integral":
                domain = app("interval", *bind.term.args[2:])
            condition = Bind("all", bind.variable, domain, None, condition).term
    return condition


def _nonempty(domain: Term) -> list[Term]:
    match domain:
        case Var():
            return [app("nonempty", domain)]
        case App("range", (low, high)) if variables(domain) and not any(
            map(is_infinite, domain.args)
        ):
            return [app(">=", high, low) if not variables(low) else app("<=", low, high)]
    return []


def _strictly(condition: Term) -> Term:
    if (bind := binding(condition)) and not any(t == App("oo") for t in subterms(bind.domain)):
        return bind._replace(kind="any", body=_strictly(bind.body)).term
    if isinstance(condition, App) and condition.op in _STRICT:
        return App(_STRICT[condition.op], condition.args)
    match condition:
        case App("==", (App("E", (x,)), _)):
            return app("and", condition, app(">", app("Var", x), _ZERO))
    return condition

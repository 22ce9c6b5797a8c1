"""Proofs that need only a bound on a function, such as Pinsker's on kl, and not its definition.

The normal form unfolds such a function, after which no lemma about it can be recognised. So each
call becomes a variable that obeys the library's bounds, and the statement about those is a lemma.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import permutations, product
from typing import Any, NamedTuple

from pacsym.algebra.letters import Letters
from pacsym.kernel.errors import Rejected, Undecided
from pacsym.kernel.language.functions import SINCE_FORMAT_2
from pacsym.kernel.language.terms import (
    App,
    Formula,
    Relation,
    Statement,
    Term,
    Var,
    substitute_formula,
    variables,
)
from pacsym.kernel.normal.context import Context
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import ZERO
from pacsym.kernel.proof.rules import instance
from pacsym.library import store
from pacsym.search.hints import Hints
from pacsym.search.prove.forms import builder
from pacsym.search.prove.plans import is_evident
from pacsym.search.prove.preamble import context_of
from pacsym.search.prove.writing import with_names
from pacsym.search.refute import find_counterexample

_UNFOLDED = {name for name, record in SINCE_FORMAT_2.items() if record.definition}
_MOST_CALLS = 4
_GLANCE = 0.03


class Abstraction(NamedTuple):
    """The original follows from the `bounds`, and then from `statement` at these `values`."""

    statement: Statement
    values: dict[str, Term]
    bounds: list[tuple[store.Entry, dict[str, Term]]]

    def hints(self, proof: dict[str, Any]) -> Hints:
        cited = ((lemma.certificate, values) for lemma, values in self.bounds)
        return Hints(applications=(*cited, (proof, self.values)))

    def with_names(self, certificate: dict[str, Any]) -> dict[str, Any]:
        """The proof that came of the hints, with each lemma under its own name, and only once."""
        own = [*(lemma.name for lemma, _ in self.bounds), "the claim for any value so bounded"]
        return with_names(certificate, own)


def abstractions(statement: Statement) -> Iterator[Abstraction]:
    """With one lemma at a time, since each further fact slows the search; then with them all."""
    calls = _calls(statement.claim, *statement.given)
    if not 0 < len(calls) <= _MOST_CALLS:
        return
    context = context_of(statement)
    uses = [
        (lemma, values)
        for op in dict.fromkeys(call.op for call in calls)
        for lemma, own in _bounds_on(op)
        for chosen in permutations([call for call in calls if call.op == op], len(own))
        if _applies(
            context, lemma, values := dict(zip(_names(own), _arguments(chosen), strict=True))
        )
    ]
    groups = [[use for use in uses if use[0] is lemma] for lemma in dict(uses)]
    for group in [*groups, uses] if len(groups) > 1 else groups:
        abstract = _abstracted(statement, calls, group)
        # A bound is often too weak only in a corner, which the prover's few samples miss.
        if find_counterexample(abstract.statement, _GLANCE) is None:
            yield abstract


def _calls(*formulas: Formula) -> list[App]:
    """The outermost calls, but for those under a sum."""

    def within(term: Term) -> Iterator[App]:
        if isinstance(term, App) and term.op in _UNFOLDED:
            yield term
        elif isinstance(term, App) and term.op != "sum":
            for arg in term.args:
                yield from within(arg)

    return list(dict.fromkeys(c for f in formulas for term in f.terms for c in within(term)))


def _arguments(calls: Iterable[App]) -> list[Term]:
    return [arg for call in calls for arg in call.args]


def _names(calls: Iterable[App]) -> list[str]:
    return [arg.name if isinstance(arg, Var) else "" for arg in _arguments(calls)]


@cache
def _bounds_on(op: str) -> list[tuple[store.Entry, list[App]]]:
    """The lemmas about calls of this function whose arguments are just the lemma's variables."""
    lemmas = (entry for entry in store.lemmas().values() if f"{op}(" in entry.claim)
    return [
        (lemma, calls)
        for lemma in lemmas
        if (calls := _calls(lemma.statement.claim))
        and {call.op for call in calls} == {op}
        and sorted(_names(calls)) == list(lemma.statement.variables)
    ]


def _applies(context: Context, lemma: store.Entry, values: dict[str, Term]) -> bool:
    with suppress(Rejected, Undecided):
        polys = {name: builder(context).term(term, {}) for name, term in values.items()}
        return is_evident(instance(Goal(context, ZERO, ">"), lemma.statement, polys)[:-1])
    return False


def _abstracted(
    statement: Statement, calls: list[App], uses: list[tuple[store.Entry, dict[str, Term]]]
) -> Abstraction:
    letters = Letters(statement.variables)
    for call in calls:
        letters.name(call, call.op[0].upper())
    values = {name: Var(name) for name in statement.variables} | letters.meanings
    facts = [
        substitute_formula(formula, at)
        for lemma, at in uses
        for formula in (*lemma.statement.given, lemma.statement.claim)
    ]
    claim, *given = (
        Formula(tuple(map(letters.hide, formula.terms)), formula.signs)
        for formula in (statement.claim, *statement.given, *facts)
    )
    relations = list(dict.fromkeys(link for formula in given for link in formula.relations))
    for variable in letters.of.values():
        if variable.name not in variables(*claim.terms):
            relations = _without(variable, relations)
    given = [Formula((link.left, link.right), (link.sign,)) for link in relations]
    abstract = Statement(claim, tuple(given), statement.integers)
    return Abstraction(abstract, {name: values[name] for name in abstract.variables}, uses)


def _without(variable: Var, relations: list[Relation]) -> list[Relation]:
    """If the variable is only bounded, each lower bound is set against each upper one instead."""
    others = []
    below: list[tuple[Term, str]] = []
    above: list[tuple[Term, str]] = []
    for link in relations:
        low, high = (link.right, link.left) if ">" in link.sign else (link.left, link.right)
        bound = high if low == variable else low
        if variable.name not in variables(low, high):
            others.append(link)
        elif link.sign == "!=" or variable not in (low, high) or variable.name in variables(bound):
            return relations
        else:
            below += [(bound, link.sign)] * (high == variable or link.sign == "==")
            above += [(bound, link.sign)] * (low == variable or link.sign == "==")
    return others + [
        Relation(low, "<" if {first, second} & {"<", ">"} else "<=", high)
        for (low, first), (high, second) in product(below, above)
        if low != high
    ]

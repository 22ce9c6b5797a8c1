"""A user's own theorems as lemmas: as they stand, at stated values, and at values that match."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from hashlib import sha256

from pacsym.kernel.errors import InputError, Rejected, Undecided
from pacsym.kernel.language.terms import SIGNS, App, Term, Var, parameters
from pacsym.kernel.logic.meaning import Scope, curried
from pacsym.kernel.logic.nodes import Node
from pacsym.kernel.logic.replay import implication, instance, is_wide, scalar_implication
from pacsym.kernel.proof.fields import statement_of
from pacsym.library.wide.scripts import Line
from pacsym.library.wide.store import OWN, UNNAMED, Certificate, Entry, Lemma, entries
from pacsym.search.hints import Hints
from pacsym.search.logic.context import SETTLE, Context, OutOfSteps
from pacsym.search.logic.facts import Fact
from pacsym.search.logic.lemmas import applied, matching
from pacsym.search.logic.matching import Values
from pacsym.search.logic.outlines import Follower, Reader
from pacsym.syntax.plain import to_plain

_ARITHMETIC = (*SIGNS, "and", "add", "sub", "neg", "mul", "div")


class Lent(Entry):
    """It is offered for any goal that has a term like one of its claim's."""

    def __init__(self, certificate: Certificate, is_named: bool) -> None:
        self.statement = statement = statement_of(certificate)
        digest = sha256(json.dumps(certificate).encode()).hexdigest()[:8]
        name = f"{to_plain(statement.claim)}{OWN}{digest}" if is_named else UNNAMED + digest
        terms = [t for t in _atoms(self.signature.claim) if not self.signature.is_random(t)]
        words = ["on"] if is_wide(certificate) else ["on", "always"]
        lines = [Line(word, to_plain(term)) for term in dict.fromkeys(terms) for word in words]
        lines += [Line("given", text) for text in certificate["given"]]
        lines += [Line("claim", to_plain(self.signature.claim)), Line("concludes")]
        self.topic, self.name, self.source = "", name, Line("lemma", name, lines)
        if is_wide(certificate):
            own = {key: value for key, value in certificate.items() if key != "lemmas"}
            sides = implication(statement, certificate["provisos"])
            self.lemma = Lemma(name, sides, certificate.get("lemmas", {}) | {name: own})
        else:
            is_careful = all(step["rule"] != "given" for step in certificate["steps"])
            self.lemma = Lemma(name, scalar_implication(statement, is_careful), {name: certificate})


def _atoms(term: Term) -> Iterator[Term]:
    if isinstance(term, App) and term.op in _ARITHMETIC:
        yield from (atom for arg in term.args for atom in _atoms(arg))
    elif isinstance(term, App) and term.args and term.op not in ("all", "any", "or", "not", "in"):
        yield term


def lent(certificate: Certificate, is_named: bool = True) -> Lent:
    return _lent(json.dumps(certificate), is_named)


@lru_cache(maxsize=64)
def _lent(text: str, is_named: bool) -> Lent:
    return Lent(json.loads(text), is_named)


def library_with(lemmas: Sequence[Certificate], library: Mapping[str, Entry]) -> dict[str, Entry]:
    return {entry.name: entry for entry in map(lent, lemmas)} | dict(library)


@cache
def library_without(names: tuple[str, ...]) -> dict[str, Entry]:
    """What is left when these lemmas go, with all whose proofs rest on them."""
    gone, kept = set[str](), {}
    for name, entry in entries().items():
        if name in names or (gone and entry.path.exists() and gone & {*entry.stored["cites"]}):
            gone.add(name)
        else:
            kept[name] = entry
    return kept


def instance_of(follower: Follower, context: Context, lemma: Lemma, values: Values) -> Fact:
    premise, conclusion = instance(lemma.premise, lemma.conclusion, values)
    return Fact("instance", [lemma, values], [follower.gap(context, premise)], conclusion)


def with_theorems(follower: Follower, context: Context, scope: Scope, hints: Hints) -> Context:
    """Add each application, and each lemma whose givens hold here letter for letter."""
    for certificate, terms in hints.applications:
        entry = lent(certificate)
        values = values_in(scope, entry, {k: scope.signature.expand(t) for k, t in terms.items()})
        context = context.having(instance_of(follower, context, entry.lemma, values))
    for entry in map(lent, hints.lemmas):
        context.search.steps_left = follower.steps / 4
        values = {name: x for name, x in scope.values.items() if name in entry.signature.arguments}
        with suppress(OutOfSteps):
            fact = _means_the_same(context, entry) and context.cite(entry.lemma, SETTLE, **values)
            context = context.having(fact) if fact else context
    context.search.steps_left = follower.steps
    return context


def by_lent_lemma(context: Context, goal: Node, level: int) -> Fact | None:
    """A relation that has the shape of a lent lemma's claim."""
    if not isinstance(next(iter(context.search.library.values()), None), Lent):
        return None
    found = (match for match in matching(context, "concludes", goal) if isinstance(match[0], Lent))
    facts = filter(None, (applied(context, *match, SETTLE) for match in found))
    return next(filter(None, (context.having(fact).prove(goal) for fact in facts)), None)


def _means_the_same(context: Context, entry: Entry) -> bool:
    own, theirs = context.search.signature, entry.signature
    return all(
        own.arguments.get(name, sorts) == sorts and (name in own.random) == (name in theirs.random)
        for name, sorts in theirs.arguments.items()
    )


def values_in(scope: Scope, entry: Entry, values: Mapping[str, Term]) -> dict[str, Node]:
    """Each value is a term, or for a family or a function a whole `let`."""
    found, scope = {}, Reader(scope.signature, scope.values, scope.sorts, scope.outcomes)
    for symbol, value in values.items():
        is_let = isinstance(value, App) and value.op == "let"
        head, body = value.args if isinstance(value, App) and is_let else (Var(symbol), value)
        sorts = dict(zip(parameters(head), entry.signature.arguments.get(symbol, ()), strict=False))
        is_random = symbol in entry.signature.random
        is_vector = entry.signature.sorts.get(symbol) == "vector"

        def at(*args: Node, sorts: dict[str, str] = sorts, body: Term = body) -> Node:
            inner = scope
            for (name, sort), arg in zip(sorts.items(), args, strict=False):
                inner = inner.bound(name, arg, sort)
            for last in args[len(sorts) :]:
                inner = replace(inner, coordinate=last) if is_vector else inner.at(last)  # noqa: B023
            return inner.value(body)

        try:
            found[symbol] = curried(len(sorts) + is_random + is_vector, at)
        except (Rejected, Undecided) as error:
            raise InputError(f"{to_plain(body)} cannot stand for {symbol}: {error}") from None
    return found

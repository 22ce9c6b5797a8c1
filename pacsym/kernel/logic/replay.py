"""Replaying a certificate of the upper layer. Nothing here searches.

Each step proves a condition from a set of assumptions, and names that condition. The last must
prove the claim from the givens and the provisos.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from pacsym.kernel import limits
from pacsym.kernel.errors import InputError, Rejected, Undecided
from pacsym.kernel.language.sorts import Signature, signature
from pacsym.kernel.language.terms import Statement
from pacsym.kernel.logic import calculus, independence, meaning, nodes
from pacsym.kernel.logic.nodes import FALSE, Node, conjunction
from pacsym.kernel.logic.rules import RULES, Implication, ensure
from pacsym.kernel.proof import certificate as scalar
from pacsym.kernel.proof.certificate import as_json
from pacsym.kernel.proof.fields import each, statement_of, typed

FORMAT = 2
__all__ = ["FORMAT", "Proved", "calculus", "independence", "is_wide", "replay", "walk"]


@dataclass(frozen=True, eq=False)
class Proved:
    """A replayed statement. The premise implies the conclusion, whatever their symbols are."""

    statement: Statement
    premise: Node
    conclusion: Node
    provisos: tuple[str, ...] = ()
    axioms: tuple[str, ...] = ()
    vacuous: bool = False


class Sequent(NamedTuple):
    assumptions: frozenset[Node]
    claim: Node


def is_wide(certificate: object) -> bool:
    return isinstance(certificate, dict) and "terms" in certificate


def implication(statement: Statement, provisos: Sequence[str] = ()) -> Implication:
    names = signature(statement)
    assumed = [meaning.proviso(names, text) for text in provisos]
    premises = [*meaning.hypotheses(names, statement.integers), *(pair[0] for pair in assumed)]
    claims = [meaning.Scope(names).sentence(names.claim), *(pair[1] for pair in assumed)]
    return conjunction(premises), conjunction(claims)


def scalar_implication(statement: Statement, unproved_domains: bool) -> Implication:
    """With `unproved_domains`, the proof used a given only after showing it to be defined."""
    scope = meaning.Scope(Signature())
    read = scope.value if unproved_domains else scope.sentence
    givens = [read(given.condition) for given in statement.given]
    premise = conjunction([*map(scope.whole, statement.integers), *givens])
    return premise, scope.sentence(statement.claim.condition)


def replay(certificate: Mapping[str, Any]) -> Proved:
    """Raises Rejected for a false step, and InputError for a malformed object."""
    return _proved(certificate, lemmas_of(certificate))


def lemmas_of(certificate: Mapping[str, Any]) -> dict[str, Proved]:
    """Replay the lemmas. Each may cite those before it."""
    lemmas: dict[str, Proved] = {}
    for name, lemma in typed(certificate.get("lemmas", {}), dict, '"lemmas"').items():
        cited = each(lemma.get("cites", []), str, '"cites"') if is_wide(lemma) else []
        earlier = tuple((other, lemmas[other]) for other in cited if other in lemmas)
        lemmas[name] = _replay_lemma(as_json(lemma), earlier)
    return lemmas


@lru_cache(maxsize=2048)
def _replay_lemma(text: str, earlier: tuple[tuple[str, Proved], ...]) -> Proved:
    if is_wide(lemma := json.loads(text)):
        return _proved(lemma, dict(earlier))
    theorem = scalar.replay(lemma)
    sides = scalar_implication(theorem.statement, theorem.unproved_domains)
    return Proved(theorem.statement, *sides, axioms=theorem.axioms)


def _proved(certificate: Mapping[str, Any], lemmas: Mapping[str, Proved]) -> Proved:
    statement = statement_of(certificate)
    ensure(certificate["format"] == FORMAT, f"format {FORMAT} is the first to have these rules")
    provisos = tuple(each(certificate.get("provisos"), str, '"provisos"'))
    premise, conclusion = implication(statement, provisos)
    *_, (_, last) = [((), Sequent(frozenset(), nodes.TRUE)), *walk(certificate, lemmas)]
    is_given = premise is FALSE or last.assumptions <= set(premise.conjuncts)
    ensure(is_given, "the proof assumes more than the givens")
    ensure(_covers([last.claim], conclusion), "the last step does not prove the claim")
    axioms = tuple(sorted({axiom for lemma in lemmas.values() for axiom in lemma.axioms}))
    # A contradiction that may rest on a proviso says nothing against the givens.
    vacuous = FALSE in (premise, last.claim) and not provisos
    return Proved(statement, premise, conclusion, provisos, axioms, vacuous)


def _covers(facts: Sequence[Node], wanted: Node) -> bool:
    known = {part for fact in facts for part in fact.conjuncts}
    return known.issuperset(wanted.conjuncts) or conjunction(facts) is FALSE


def walk(
    certificate: Mapping[str, Any], lemmas: Mapping[str, Proved]
) -> Iterator[tuple[Sequence[Any], Sequent]]:
    """Each step's arguments, and what it proves."""
    steps = typed(certificate.get("steps"), list, '"steps"')
    rows = typed(certificate.get("terms"), list, '"terms"')
    if len(steps) + len(rows) > limits.CERTIFICATE_STEPS:
        raise InputError(f"the certificate has over {limits.CERTIFICATE_STEPS} steps and terms")
    terms: list[Node] = []
    done: list[Sequent] = []
    place = ""
    try:
        for op, label, *args in rows:
            place = f"term {len(terms)}"
            ensure(type(op) is type(label) is str and "#" not in label, "a name is not allowed")
            terms.append(nodes.make(op, label, [_item(terms, arg) for arg in args]))
        for step in steps:
            place = f"step {len(done)}"
            args, claim = _decoded(terms, step["args"]), _decoded(terms, step["proves"])
            used = [_item(done, index) for index in step["from"]]
            assumptions, result = infer(step["rule"], args, used, lemmas)
            ensure(_covers([result], claim), "the rule gives something else")
            done.append(Sequent(assumptions, claim))
            yield args, done[-1]
    except (Rejected, Undecided, RecursionError) as error:
        raise Rejected(f"{place}: {error}") from None
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        raise InputError(f"the certificate is malformed at {place or 'its first term'}") from None


def _item(items: Sequence[Any], index: object) -> Any:
    if type(index) is not int or index < 0:
        raise TypeError
    return items[index]


def _decoded(terms: Sequence[Node], value: Any) -> Any:
    if isinstance(value, list):
        return [_decoded(terms, item) for item in value]
    if isinstance(value, dict):
        return {name: _decoded(terms, item) for name, item in value.items()}
    if isinstance(value, str):
        return value
    ensure(not _item(terms, value).loose, "a bound variable is outside its binder")
    return terms[value]


def infer(
    rule: str, args: Sequence[Any], used: Sequence[Sequent], lemmas: Mapping[str, Proved]
) -> Sequent:
    assumptions = frozenset[Node]().union(*(fact.assumptions for fact in used))
    match rule, args, used:
        case "assume", [condition], []:
            return Sequent(frozenset(condition.conjuncts), condition)
        case "discharge", [condition], [fact]:
            return Sequent(assumptions.difference(condition.conjuncts), ~condition | fact.claim)
        case "generalise", [variable, domain], [fact]:
            # Nothing is assumed of the variable but that it is in the domain, so it is any member.
            rest = assumptions.difference(nodes.member(variable, domain).conjuncts)
            is_arbitrary = all(variable.label not in other.names for other in (*rest, domain))
            ensure(is_arbitrary, "something more is assumed of the variable")
            return Sequent(rest, nodes.binder("all", domain, nodes.abstract(variable, fact.claim)))
        case "instance", [name, values], _:
            premise, conclusion = instance(lemmas[name].premise, lemmas[name].conclusion, values)
        case _:
            premise, conclusion = RULES[rule](*args)
    ensure(_covers([fact.claim for fact in used], premise), f"a premise of {rule} is not proved")
    return Sequent(assumptions, conclusion)


def instance(premise: Node, conclusion: Node, values: Mapping[str, Node]) -> Implication:
    """A lemma holds of all numbers, and of all measurable families, functions and events."""
    is_tame = not any(value.wild and value.op == "lam" for value in values.values())
    ensure(is_tame, "a function that is put into a lemma may not be measurable")
    return nodes.replace(premise, values), nodes.replace(conclusion, values)

"""A statement that is an instance of a theorem of the library, whatever its letters are."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, permutations

from pacsym.kernel.errors import InputError, Rejected, Undecided
from pacsym.kernel.language.sorts import VECTOR, Signature
from pacsym.kernel.language.terms import SIGNS, App, Num, Term, Var, binding, operands, variables
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import Scope, curried
from pacsym.kernel.logic.nodes import Node
from pacsym.library.wide.store import Entry
from pacsym.search.logic.context import SETTLE, Context, OutOfSteps
from pacsym.search.logic.facts import Fact
from pacsym.search.logic.lemmas import applied, may_match
from pacsym.search.logic.matching import as_pattern, matches
from pacsym.search.logic.shapes import size

# The user's term for each of the theorem's names.
Terms = dict[str, Term]
_TURNED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!="}
_WEAKER = {"<": "<=", ">": ">="}


def from_theorems(context: Context, claim: Node) -> Iterator[Fact]:
    """The conclusion of each theorem whose claim is like the statement's, and whose givens hold."""
    search, found = context.search, list[tuple[Entry, dict[str, Node]]]()
    for entry in search.library.values():
        if entry.has("theorem") and may_match(entry.source.texts("claim")[0], claim):
            with suppress(InputError, Rejected, Undecided):
                found += [(entry, values) for values in islice(_values(entry, search.signature), 3)]
    # A theorem that does not fit may not use up much.
    found.sort(key=lambda pair: _unmet(context, *pair))
    for entry, values in found[:4]:
        fact, search.steps_left, kept = None, search.steps_left / 2, search.steps_left / 2
        with suppress(OutOfSteps):
            fact = applied(context, entry, values, SETTLE + 1)
        search.steps_left = kept + max(search.steps_left, 0)
        if fact:
            yield fact


def _unmet(context: Context, entry: Entry, values: dict[str, Node]) -> int:
    """The size of the theorem's givens that are not among the statement's own."""
    with suppress(Rejected, Undecided):
        premise = nodes.replace(as_pattern(entry.lemma.premise), values)
        return sum(size(claim) for claim in premise.conjuncts if claim not in context.known)
    return size(entry.lemma.premise)


def _values(entry: Entry, own: Signature) -> Iterator[dict[str, Node]]:
    """By the terms as they are written; or else by the normal forms of the claim's two sides."""
    theorem = entry.signature
    for terms in islice(_alike(theorem.claim, own.claim, {}, {}), 2):
        yield _as_nodes(theorem, own, _with_givens(theorem, own, terms))
    match theorem.claim, own.claim:
        case App(sign, (left, right)), App(other, sides) if sign in SIGNS and other in SIGNS:
            ordered = sides if other in (sign, _WEAKER.get(sign)) else sides[::-1]
            patterns = (as_pattern(Scope(theorem).value(side)) for side in (left, right))
            (first, second), (one, two) = patterns, map(Scope(own).value, ordered)
            for found in matches(first, one):
                for values in matches(second, two, found):
                    yield _as_nodes(theorem, own, _with_givens(theorem, own, {})) | values


def _with_givens(theorem: Signature, own: Signature, terms: Terms) -> Terms:
    """Name what the claim does not mention. The longest givens say the most, so they go first."""
    wanted, stated = (
        [part for given in (*names.declarations, *names.given) for part in operands("and", given)]
        for names in (theorem, own)
    )
    for given in sorted(wanted, key=lambda term: -len(repr(term))):
        if not set(variables(given)) <= set(terms) and (
            len(variables(given)) > 1 or binding(given)
        ):
            terms = next((found for t in stated for found in _alike(given, t, terms, {})), terms)
    return terms


def _alike(pattern: Term, term: Term, terms: Terms, bound: dict[str, str]) -> Iterator[Terms]:
    if isinstance(pattern, Var):
        if pattern.name in bound:
            yield from [terms] * (term == Var(bound[pattern.name]))
        elif terms.get(pattern.name, term) == term and set(bound.values()).isdisjoint(
            variables(term)
        ):
            yield {**terms, pattern.name: term}
    elif isinstance(pattern, Num) or not isinstance(term, App):
        yield from [terms] * (pattern == term)
    elif len(pattern.args) == len(term.args):
        if (first := binding(pattern)) and (second := binding(term)) and pattern.op == term.op:
            for found in _each(pattern.args[2:], term.args[2:], terms, bound):
                inner = {**bound, first.variable: second.variable}
                yield from _alike(pattern.args[0], term.args[0], found, inner)
            return
        orders: list[Sequence[Term]] = [term.args] * (
            term.op in (pattern.op, _WEAKER.get(pattern.op))
        )
        if (
            pattern.op in ("add", "mul", "and", "or", "max", "min")
            and orders
            and len(term.args) < 5
        ):
            orders = list(permutations(term.args))
        elif _TURNED.get(term.op) in (pattern.op, _WEAKER.get(pattern.op, "")):
            orders.append(term.args[::-1])
        for args in orders:
            yield from _each(pattern.args, args, terms, bound)


def _each(
    patterns: Sequence[Term], parts: Sequence[Term], terms: Terms, bound: dict[str, str]
) -> Iterator[Terms]:
    if not patterns:
        yield terms
        return
    for found in _alike(patterns[0], parts[0], terms, bound):
        yield from _each(patterns[1:], parts[1:], found, bound)


def _as_nodes(theorem: Signature, own: Signature, terms: Terms) -> dict[str, Node]:
    values = {}
    for name, term in terms.items():
        count = len(theorem.arguments.get(name, ()))
        is_random, is_vector = name in theorem.random, theorem.sorts.get(name) == VECTOR

        def value(
            *args: Node, term: Term = term, count: int = count, is_random: bool = is_random
        ) -> Node:
            scope = Scope(own, {f"#{k}": arg for k, arg in enumerate(args)})
            if len(args) > count:
                scope = scope.at(args[-1]) if is_random else replace(scope, coordinate=args[-1])
            return scope.value(
                App("entry", (term, *(Var(f"#{k}") for k in range(count)))) if count else term
            )

        if not count or isinstance(term, Var):
            values[f"?{name}"] = curried(count + (is_random or is_vector), value)
    return values

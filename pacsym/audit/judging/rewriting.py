"""Put earlier formulas to use: a definition at any argument, and any other fact where it fits."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import islice
from typing import NamedTuple

from pacsym.algebra.arithmetic import tidy
from pacsym.audit.extract import structure
from pacsym.audit.extract.hypotheses import Origin, names_in, sides, substituted
from pacsym.audit.extract.known import Known
from pacsym.audit.extract.structure import Scope
from pacsym.audit.judging.samples import is_index
from pacsym.kernel.language.terms import (
    App,
    Bind,
    Num,
    Relation,
    Term,
    Var,
    app,
    binding,
    substitute,
    variables,
)

Values = Mapping[str, Term]

_DEEPEST, _LARGEST, _MOST_INSTANCES = 4, 300, 5


class Use(NamedTuple):
    """A known relation at some values of its letters, for each value of the binders above."""

    relation: Relation
    scope: Scope
    source: Known

    @property
    def origin(self) -> Origin:
        return "convention" if self.source.at is None else "text"

    @property
    def condition(self) -> Term:
        term: Term = app(self.relation.sign, *sides(self.relation))
        for bind in reversed(self.scope):
            if bind.variable in variables(term):
                is_integral = bind.kind == "integral" and isinstance(bind.domain, App)
                ends = structure.arguments(bind.domain)
                domain = App("interval", ends) if is_integral else bind.domain
                term = Bind("all", bind.variable, domain, bind.filter, term).term
        return term


class Version(NamedTuple):
    claim: Relation
    uses: tuple[Use, ...] = ()
    written: Relation | None = None  # What it was before those.


def match(pattern: Term, term: Term, general: frozenset[str], found: Values) -> Values | None:
    match pattern:
        case Var(name) if name in general:
            return {**found, name: term} if found.get(name, term) == term else None
        case App("add" | "sub" as op, (Var(name), Num() as step)) if name in general:
            if is_index(term):
                value = tidy(app("sub" if op == "add" else "add", term, step))
                is_early = not variables(value) and isinstance(value, App)
                return None if is_early else match(Var(name), value, general, found)
    if not (isinstance(pattern, App) and isinstance(term, App)):
        return found if pattern == term else None
    if (pattern.op, len(pattern.args), structure.head(pattern)) != (
        term.op,
        len(term.args),
        structure.head(term),
    ):
        return None
    parts = list(structure.arguments(pattern))
    if (one := binding(pattern)) and (other := binding(term)):
        parts[0] = substitute(parts[0], {one.variable: Var(other.variable)})
        general -= {other.variable}
    for part, actual in zip(parts, structure.arguments(term), strict=True):
        if (result := match(part, actual, general, found)) is None:
            return None
        found = result
    return found


def with_tidy_indices(term: Term) -> Term:
    """So that `x[t + 1 - 1]` is `x[t]`, and `x[1 + t]` is `x[t + 1]`."""
    if structure.head(term):
        return structure.with_arguments(term, _tidy_argument)
    return structure.with_arguments(term, with_tidy_indices)


@lru_cache(4096)
def _tidy_argument(term: Term) -> Term:
    return tidy(term) if is_index(term) and len(variables(term)) < 2 else with_tidy_indices(term)


def versions(claim: Relation, known: Sequence[Known], most: int) -> Iterator[Version]:
    """The claim, and what equalities make of it. Those whose sides grow alike come first."""
    rules = [fact for fact in known if fact.relation.sign == "==" and _is_pattern(fact)]
    keys = cache(_keys)  # A move leaves one side as it was.
    waiting, seen = [(0, 0, Version(claim))], {claim}
    for _ in range(most):
        if not waiting:
            return
        yield (version := heapq.heappop(waiting)[2])
        for new in islice(_moves(version, rules) if len(version.uses) < 2 * _DEEPEST else (), 14):
            if new.claim not in seen and structure.size(*sides(new.claim)) < _LARGEST:
                seen.add(new.claim)
                left, right = map(keys, sides(new.claim))
                cost = 2 * len(left ^ right) + len(new.uses)
                heapq.heappush(waiting, (cost, len(seen), new))


def _is_pattern(fact: Known) -> bool:
    left = fact.relation.left
    return fact.is_definition or (isinstance(left, App) and left.op not in ("add", "sub"))


def _moves(version: Version, rules: Sequence[Known]) -> Iterator[Version]:
    parts: dict[str, list[tuple[Term, Scope]]] = {}
    for side in sides(version.claim) if rules else ():
        for pair in structure.occurrences(side):
            parts.setdefault(_shape(pair[0]), []).append(pair)
    for rule in rules:
        shape = _shape(rule.relation.left)
        if sum(use.source == rule for use in version.uses) >= _DEEPEST:
            continue
        uses = {
            part: use for part, scope in parts.get(shape, ()) if (use := _use(rule, part, scope))
        }
        singles = [[use] for use in uses.values()]
        for chosen in ([list(uses.values())] if len(uses) > 1 else []) + singles[:3]:
            table = {use.relation.left: use.relation.right for use in chosen}
            claim = structure.on_sides(version.claim, partial(_rewritten, table, shape))
            yield Version(claim, (*version.uses, *chosen), version.written or version.claim)


def _shape(term: Term) -> str:
    return structure.head(term) or (term.op if isinstance(term, App) else "")


def _use(rule: Known, part: Term, scope: Scope) -> Use | None:
    if (values := match(rule.relation.left, part, rule.general, {})) is None:
        return None
    # The rule's own letters are not the bound ones of the same name.
    if any(bind.variable in set(names_in(rule.relation)) - set(values) for bind in scope):
        return None
    meaning = with_tidy_indices(substitute(rule.relation.right, values))
    return Use(Relation(part, "==", meaning), scope, rule)


def _rewritten(table: Mapping[Term, Term], shape: str, term: Term) -> Term:
    if _shape(term) == shape and term in table:
        return table[term]
    if (bind := binding(term)) and bind.variable == shape:
        table = {old: new for old, new in table.items() if old != Var(shape)}
    return structure.with_arguments(term, partial(_rewritten, table, shape))


def _keys(*terms: Term) -> set[Term]:
    """The leaves. One that depends on a bound variable counts by its name alone."""
    return {
        App(structure.head(leaf))
        if scope and not {bind.variable for bind in scope}.isdisjoint(variables(leaf))
        else leaf
        for leaf, scope in structure.leaves(*terms)
    }


def instances(claim: Relation, known: Sequence[Known]) -> list[Use]:
    """The facts that speak only of what the claim speaks of."""
    leaves = list(dict.fromkeys(structure.leaves(*sides(claim))))
    present = {leaf for leaf, _ in leaves} | _keys(*sides(claim))
    present |= {Var(bind.variable) for _, scope in leaves for bind in scope}
    found: dict[Relation, Use] = {}
    for fact in (fact for fact in known if not fact.is_definition):
        patterns = [
            leaf
            for leaf in _keys(*sides(fact.relation))
            if isinstance(leaf, App) and fact.general.intersection(variables(leaf))
        ]
        patterns.sort(key=lambda leaf: (-structure.size(leaf), repr(leaf)))
        for values, scope in islice(_fittings(patterns, leaves, fact.general, {}, ()), 12):
            relation = structure.on_sides(substituted(fact.relation, values), with_tidy_indices)
            is_new = relation != fact.relation or set(sides(relation)) != set(sides(claim))
            is_bound = {b.variable for b in scope} & set(names_in(fact.relation)) - set(values)
            extra = _keys(*sides(relation)) - present
            if is_new and not is_bound and not extra and relation.left != relation.right:
                found.setdefault(relation, Use(relation, scope, fact))
    return list(found.values())[:_MOST_INSTANCES]


def _fittings(
    patterns: Sequence[Term],
    leaves: Sequence[tuple[Term, Scope]],
    general: frozenset[str],
    values: Values,
    scope: Scope,
) -> Iterator[tuple[Values, Scope]]:
    if not patterns:
        yield values, scope
        return
    for leaf, within in leaves:
        if (found := match(patterns[0], leaf, general, values)) is not None:
            used = tuple(bind for bind in within if bind.variable in variables(*found.values()))
            yield from _fittings(patterns[1:], leaves, general, found, max(scope, used, key=len))

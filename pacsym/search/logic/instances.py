"""The values at which a universal statement says something about given terms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import NUMBER, ZERO, Node
from pacsym.search.logic.context import Context, remembered
from pacsym.search.logic.matching import Values, is_open, matches
from pacsym.search.logic.shapes import entries, linear_in, opened, parts, quotient, size

_MOST = 30
_MOST_NEW = 8


class Pattern(NamedTuple):
    variables: list[tuple[Node, Node]]
    body: Node
    # The entries that hold variables; then other parts, for the variables that are in no entry.
    triggers: list[Node]


@lru_cache(maxsize=1 << 10)
def pattern_of(universal: Node) -> Pattern:
    variables, body = opened(universal, lambda place: nodes.symbol(f"?{place}"))
    triggers = [entry for entry in entries(body) if is_open(entry)]
    covered = {
        name for entry in triggers for arg in entry.args if not arg.loose for name in arg.names
    }
    for variable, domain in variables:
        if variable.label not in covered and (domain.op == "interval" or triggers):
            holders = (p for p in parts(body) if variable.label in p.names and not p.loose)
            atoms = [
                p for p in holders if p.op not in ("at", "+", "*", "not", "and", "lam", "range")
            ]
            # A filter such as s > 0 has the shape of every relation.
            atoms = [p for p in atoms if p.op not in ("ge", "eq")] or atoms
            triggers += [p for p in atoms if not any(q is not p and q in parts(p) for q in atoms)][
                :3
            ]
    return Pattern(variables, body, list(dict.fromkeys(triggers)))


def _entry_values(trigger: Node, target: Node, values: Values) -> Iterator[Values]:
    """Match index by index, passing over those that an inner binder binds."""
    pending = [pair for pair in zip(trigger.args, target.args, strict=True) if not pair[0].loose]
    values = dict(values)
    for index, actual in sorted(pending, key=lambda pair: len(pair[0].names)):
        index = nodes.replace(index, values) if not index.names.isdisjoint(values) else index
        free = [name for name in sorted(index.names) if name[0] == "?"]
        if actual.loose or len(free) > 1:
            continue
        if not free:
            if index is not actual and (index - actual).value is not None:
                return
            continue
        line = linear_in(index, nodes.symbol(free[0]))
        if line and line[0] is not ZERO and not is_open(line[1]):
            if (value := quotient(actual - line[1], line[0])) is not None:
                values[free[0]] = value
        else:
            values = next(matches(index, actual, values), values)
    yield values


def _extended(trigger: Node, target: Node, values: Values) -> Iterator[Values]:
    if len(trigger.args) != len(target.args):
        return
    if trigger.op in ("at", "holds"):
        yield from _entry_values(trigger, target, values)
    elif not target.loose and all(name in target.names or name[0] == "?" for name in trigger.names):
        yield from _matched(trigger, target, tuple(values.items()))


@lru_cache(maxsize=1 << 12)
def _matched(trigger: Node, target: Node, values: tuple[tuple[str, Node], ...]) -> list[Values]:
    return (
        list(matches(trigger, target, dict(values)))
        if size(target) <= 3 * size(trigger) + 12
        else []
    )


@remembered
def members(context: Context, domain: Node) -> list[Node]:
    """Terms that may well be in the domain, newest first."""
    named = [x for x in reversed(context.locals) if context.search.domains[x].op == domain.op]
    for claim in reversed(context.known):
        x = claim.args[0] if claim.op in ("in", "integer") else None
        if x and (claim.args[1:] == (domain,) or context.search.domains.get(x) is domain):
            named.append(x)
    witnesses = {w for fact in context.known.values() for w in fact.witnesses if w.domain is domain}
    named += [witness.variable for witness in sorted(witnesses, key=lambda w: -w.serial)]
    if domain.op in ("range", "integers", "interval"):
        named += [end for end in domain.args if end.kind == NUMBER]
    return list(dict.fromkeys(named))[:5]


def values_for(
    context: Context, universal: Node, targets: Sequence[Node], guess: bool
) -> list[tuple[Node, ...]]:
    """With `guess`, a variable that no term fixes is tried at each likely member of its domain."""
    variables, _, triggers = pattern_of(universal)
    context.search.spend(0.1)
    alike: dict[tuple[str, str], list[Node]] = {(t.op, t.label): [] for t in triggers}
    for target in targets:
        alike.get((target.op, target.label), []).append(target)

    def completed(values: Values) -> Iterator[tuple[Node, ...]]:
        left = [(x, domain) for x, domain in variables if x.label not in values]
        if not left:
            yield tuple(values[x.label] for x, _ in variables)
            return
        x, domain = left[0]
        found = {
            tuple(more.items()): more
            for trigger in triggers
            if x.label in trigger.names
            for target in alike[trigger.op, trigger.label]
            for more in _extended(trigger, target, values)
            if x.label in more
        }
        for more in found.values():
            yield from completed(more)
        is_loose = not any(x.label in t.names and t.op in ("at", "holds") for t in triggers)
        if is_loose or (guess and not found):
            for value in members(context, nodes.replace(domain, values)):
                yield from completed({**values, x.label: value})

    found = list(dict.fromkeys(islice(completed({}), 4 * _MOST)))
    if len(variables) > 1 and all(domain is nodes.REALS for _, domain in variables):
        return _least_new(pattern_of(universal), found, targets)
    return found[:_MOST]


def _least_new(
    pattern: Pattern, found: list[tuple[Node, ...]], targets: Sequence[Node]
) -> list[tuple[Node, ...]]:
    """A law such as f(x + y) == f(x)*f(y) makes new terms without end: keep the simplest few."""
    met, names = set(targets), [x.label for x, _ in pattern.variables]

    def novelty(values: tuple[Node, ...]) -> int:
        made = (nodes.replace(t, dict(zip(names, values, strict=True))) for t in pattern.triggers)
        args = (arg for term in made if term not in met for arg in term.args if arg.kind == NUMBER)
        return sum(size(arg) + 3 * sum(weight < 0 for _, weight in arg.terms) for arg in args)

    costs = {values: novelty(values) for values in found}
    new = sorted((values for values in found if costs[values]), key=costs.__getitem__)
    return [*(values for values in found if not costs[values]), *new[:_MOST_NEW]][:_MOST]

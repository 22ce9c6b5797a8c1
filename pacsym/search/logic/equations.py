"""The context's equations, as rules for `simplify`: each gives the value of its largest atom."""

from __future__ import annotations

from typing import Any, NamedTuple

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import COORDINATES
from pacsym.kernel.logic.nodes import Node
from pacsym.search.logic.context import Context
from pacsym.search.logic.facts import Fact
from pacsym.search.logic.instances import pattern_of, values_for
from pacsym.search.logic.pool import instance_at, simplified
from pacsym.search.logic.shapes import (
    BINDERS,
    constant_part,
    entries,
    linear_in,
    literal,
    parts,
    size,
    unknowns,
)
from pacsym.search.logic.steps import Rewrite, solved, specialised


class Rule(NamedTuple):
    fact: Fact
    atom: Node
    # Whether the value has other entries of the same family, as in a recurrence.
    recurs: bool
    # The equation as the context has it.
    given: Node


def rules_of(context: Context) -> list[Rule]:
    """Each equation is simplified by those before it, so the rules do not undo each other."""
    if "rules" not in context.memory:
        rules = context.memory["rules"] = list(rules_of(context.parent)) if context.parent else []
        rules[:] = [rule for rule in rules if rule.given not in context.mode.get("forgotten", ())]
        own = [fact for claim, fact in context.own.items() if pattern_of(claim).body.op == "eq"]
        for fact in sorted(own, key=lambda fact: size(fact.claim)) if context.focus else ():
            if fact.claim not in context.retired and (rule := _rule(context, fact)):
                # All that was simplified without the rule is out of date.
                stale = (k for k in context.memory if isinstance(k, tuple) and k[0] != "witness")
                for key in list(stale):
                    if context.memory[key] != ():
                        del context.memory[key]
                rules.append(rule)
    found: list[Rule] = context.memory["rules"]
    return found


def _simplified_inside(context: Context, fact: Fact) -> Fact | None:
    if fact.claim.op != "all":
        return simplified(context, fact)
    inner, x = context.inside(fact.claim.args[0])
    found = (one := specialised(inner, fact, x)) and _simplified_inside(inner, one)
    return found and (fact if one and found.claim is one.claim else inner.leave(found))


def _rule(context: Context, given: Fact) -> Rule | None:
    fact = _simplified_inside(context, given)
    if not fact or (pattern := pattern_of(fact.claim)).body.op != "eq":
        return None
    term, variables = pattern.body.args[0], {x.label for x, _ in pattern.variables}
    options = []
    for atom in unknowns(term):
        line = linear_in(term, atom)
        is_free = atom.op in ("at", "set", *BINDERS) and atom.label not in variables
        if (
            is_free
            and line
            and line[0].value
            and variables <= atom.names
            and atom not in parts(line[1])
        ):
            # A variable may stand in the rest under a binder, where it would be rewritten for ever.
            others = [
                e for e in entries(line[1]) if any(e.label == own.label for own in entries(atom))
            ]
            options.append(
                (_weight(context, atom), Rule(fact, atom, bool(others and variables), given.claim))
            )
    # In y == x - dot(a, x)*a, it is y that is defined.
    options = [pair for pair in options if not _is_inside_a_sum(pair[1].atom, term)] or options
    if not options:
        return None
    rule = max(options, key=lambda pair: pair[0])[1]
    is_largest = all(
        _weight(context, a)[0] <= _weight(context, rule.atom)[0] for a in unknowns(term)
    )
    return rule if is_largest or rule.atom.args or "'" in rule.atom.label else None


def _is_inside_a_sum(atom: Node, term: Node) -> bool:
    sums = (other for other in unknowns(term) if other.args[:1] == (COORDINATES,))
    return atom.op == "at" and any(atom.label in other.names for other in sums)


def _weight(context: Context, atom: Node) -> tuple[int, Any, int, bool]:
    """Binders go first, then later entries, then the search's own variables, newest first."""
    offset = sum(constant_part(index) for index in atom.args) if atom.op == "at" else 0
    serial = int(atom.label.partition("'")[2] or -1) if atom in context.search.domains else -1
    rank = 2 if atom.op in ("set", *BINDERS) else int(atom.op == "at" and bool(atom.args))
    return (
        rank,
        size(atom) if rank == 2 else offset,
        serial,
        nodes.integer(atom) not in context.known,
    )


def by_given(context: Context, node: Node) -> Rewrite | None:
    if node.op not in ("at", "set", *BINDERS) or context.mode.get("plain"):
        return None
    for fact, atom, recurs, _ in reversed(rules_of(context)):
        if (atom.op, atom.label) != (node.op, node.label):
            continue
        if fact.claim.op != "all":
            if atom is node:
                return solved(node, fact)
        elif not recurs or _may_unfold(context, node, atom):
            variables = [x.label for x, _ in pattern_of(fact.claim).variables]
            for values in values_for(context, fact.claim, parts(node), False):
                if nodes.replace(atom, dict(zip(variables, values, strict=True))) is node and (
                    found := solved(node, instance_at(context, fact, values) or None)
                ):
                    return found
    return None


def _may_unfold(context: Context, node: Node, atom: Node) -> bool:
    """A recurrence is unfolded in an induction, at its variable, and otherwise at small numbers."""
    indices = [index for entry in entries(node) for index in entry.args if not index.loose]
    variable = context.mode.get("unfold")
    is_small = any(index.value is not None and abs(index.value) < 6 for index in indices)
    return is_small or any(variable and variable in parts(index) for index in indices)


def is_rule(context: Context, claim: Node) -> bool:
    return bool(literal(claim)) and any(rule.fact.claim is claim for rule in rules_of(context))

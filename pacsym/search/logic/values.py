"""Rules of `simplify` for means: a variable that has few values, and one event within another."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import ONE, OUTCOMES, ZERO, Node
from pacsym.search.logic import chance
from pacsym.search.logic.context import SETTLE, Context, remembered
from pacsym.search.logic.estimates import OUTCOME, function_of, is_mean, is_random, put, variable
from pacsym.search.logic.estimates import chance as probability
from pacsym.search.logic.facts import Fact
from pacsym.search.logic.instances import pattern_of
from pacsym.search.logic.matching import matches
from pacsym.search.logic.shapes import entries, is_disjunction, linear_in, parts, without
from pacsym.search.logic.steps import Rewrite, solved, with_body

_NAMES = {2: "two", 3: "three"}


def _value(test: Node, entry: Node) -> Node | None:
    """The value that an equation of a given puts for the entry."""
    for own in (e for e in entries(test) if e.label == entry.label) if test.op == "eq" else ():
        line = linear_in(test.args[0], own)
        if line and line[0].value and not is_random(line[1]):
            for found in matches(own, entry):
                return nodes.replace(line[1] * (-1 / line[0].value), found)
    return None


@remembered
def _said(context: Context) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
    """The equations whose probabilities are given, and the choices that hold at every outcome."""
    tests: dict[Node, None] = {}
    choices: dict[Node, None] = {}
    if context.parent:
        return _said(context.parent)
    for claim in context.known:
        variables, body, _ = pattern_of(claim)
        if is_disjunction(body) and all((~case).op == "eq" for case in body.args[0].args):
            outcomes = {x.label: OUTCOME for x, domain in variables if domain is OUTCOMES}
            choices[nodes.replace(body, outcomes)] = None
        for atom in (p for p in parts(body) if is_mean(p) and not p.loose and body.op == "eq"):
            found = parts(atom.args[1](OUTCOME))
            tests |= dict.fromkeys(p for p in found if p.op == "eq" and not p.loose)
    return tuple(tests), tuple(choices)


def likely(context: Context, entry: Node) -> list[Node]:
    """The values of an entry whose probabilities the givens state."""
    for x, z, _, _ in chance.copies(context):
        entry = nodes.symbol(z, OUTCOME) if (entry.op, entry.label) == ("at", x) else entry
    found = (_value(test, entry) for test in _said(context)[0] if entry.op == "at")
    return list(dict.fromkeys(filter(None, found)))


def _sure(context: Context, entry: Node) -> Iterator[list[Node]]:
    for choice in _said(context)[1]:
        found = list(filter(None, (_value(~case, entry) for case in choice.args[0].args)))
        if len(found) == len(choice.args[0].args) == 2:
            yield found


def choices(context: Context, term: Node) -> Iterator[list[Node]]:
    """The two values of a function of one entry that has two."""
    for entry in (e for e in entries(term) if is_random(e) and not e.loose):
        if function := function_of(term, entry):
            yield from (list(map(function, pair)) for pair in _sure(context, entry))


def law_of(context: Context, body: Node) -> Fact | None:
    """The mean of a function of one entry, and that it exists."""
    if not any(_said(context)):
        return None
    term, copies = body(OUTCOME), [name for name, *_ in chance.copies(context)]
    for entry in [e for e in entries(term) if is_random(e) and not e.loose and e.op == "at"][:3]:
        if entry.label in copies or not (function := function_of(term, entry)):
            continue
        sides = {"X": variable(entry), "g": function}
        sure = list(_sure(context, entry))
        for a, b in sure if term is not entry else ():
            if fact := context.cite("variable with two values", SETTLE, a=a, b=b, **sides):
                return fact
        taken = likely(context, entry) if not sure else []
        is_own = term.op == "ind" and term.args[0].op == "eq"
        if is_own and any(_value(term.args[0], entry) is v or _is_open(v) for v in taken):
            continue
        if len(taken) in _NAMES and not any(map(_is_open, taken)):
            chances = (probability(nodes.zero(entry - value)) for value in taken)
            if context.simplify(sum(chances, ZERO))[0] is not ONE:
                continue
            name = f"mean by the chances of {_NAMES[len(taken)]} values"
            return context.cite(name, SETTLE, **dict(zip("abc", taken, strict=False)), **sides)
        for low, high in _ranges(context) if any(map(_is_open, taken)) else ():
            name = "mean by the chances of the values"
            if fact := context.cite(name, SETTLE, m=low, n=high, **sides):
                return fact
    return None


def _is_open(node: Node) -> bool:
    return any(name[0] == "?" for name in node.names)


def _ranges(context: Context) -> list[tuple[Node, ...]]:
    given = (pattern_of(claim).variables for claim in context.known if claim.op == "all")
    return list(dict.fromkeys(d.args for found in given for _, d in found if d.op == "range"))[:3]


def by_values(context: Context, node: Node) -> Rewrite | None:
    if not is_mean(node) or node.args[1].args[0].op == "+":
        return None
    return solved(node, law_of(context, node.args[1])) or _by_one_choice(context, node)


def nested_events(context: Context, node: Node) -> Rewrite | None:
    """Of two bounds on one variable, such as X > s and X > s + t, one may settle the other."""
    factors = node.args[1](OUTCOME).factors if is_mean(node) else ()
    tests = [f.args[0] for f in factors if f.op == "ind" and f.args[0].op == "ge"]
    for first, second in permutations(tests[:3], 2):
        p, q = first.args[0], second.args[0]
        if not is_random(q - p) and context.prove(nodes.nonnegative(q - p)):
            body = without(node.args[1](OUTCOME), nodes.indicator(second))
            return with_body(context, node, variable(body), SETTLE)
    return None


def _by_one_choice(context: Context, node: Node) -> Rewrite | None:
    """An indicator that reads several entries, as a line in one that has two values."""
    term = node.args[1](OUTCOME)
    for test in (f for f in term.factors if f.op == "ind" and any(_said(context)[1])):
        for entry in (e for e in entries(test) if is_random(e) and not e.loose and e.op == "at"):
            for a, b in (pair for pair in _sure(context, entry) if (pair[0] - pair[1]).value):
                low, high = (put(test, entry, value) for value in (a, b))
                line = low + (high - low) * (entry - a) * nodes.inverse(b - a)
                if is_random(low) or is_random(high):
                    return with_body(context, node, variable(without(term, test) * line), SETTLE)
    return None

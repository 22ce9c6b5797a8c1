"""Small derived rules: cases, chains of equalities, and rewriting inside a term."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import DOMAIN, END, FALSE, TRUE, TRUTH, Node
from pacsym.kernel.logic.rules import same
from pacsym.search.logic.context import GLANCE, Context
from pacsym.search.logic.facts import TRIVIAL, Fact, assume, by_logic, discharge, part
from pacsym.search.logic.shapes import linear_in

# A term or condition, and the fact that it is the same as the one that it replaces.
Rewrite = tuple[Node, Fact]
Prove = Callable[[Context], Fact | None]


def by_cases(
    context: Context, goal: Node, cases: Sequence[Node], prove: Prove, *covered: Fact
) -> Fact | None:
    """The cases are all that there are, by logic or by the facts in `covered`."""
    proved = []
    for case in cases:
        inner = context.supposing(case)
        if not (fact := prove(inner)):
            return None
        proved.append(inner.leave(fact, goal))
    return by_logic(goal, *proved, *covered)


def split(context: Context, goal: Node, condition: Node, level: int) -> Fact | None:
    return by_cases(context, goal, (condition, ~condition), lambda inner: inner.prove(goal, level))


def specialised(context: Context, fact: Fact, *values: Node, level: int = GLANCE) -> Fact | None:
    for value in values:
        if fact.claim.op != "all":
            return None
        domain, body = fact.claim.args
        if not (belongs := context.prove(nodes.member(value, domain), level)):
            return None
        fact = Fact("specialise", [fact.claim, value], [fact, belongs], body(value))
    return fact


def exhibited(goal: Node, value: Node, proof: Fact) -> Fact:
    """An existential goal, from the proof that the value is in its domain and has the property."""
    instance = Fact("specialise", [~goal, value], [assume(~goal), proof], (~goal).args[1](value))
    return by_logic(goal, discharge(~goal, by_logic(FALSE, instance, proof)))


def for_all(
    context: Context, domain: Node, body: Node, prove: Callable[[Context, Node], Fact | None]
) -> Fact | None:
    inner, x = context.inside(domain)
    fact = prove(inner, body(x))
    return fact and inner.leave(fact, body(x))


def equation(old: Node, new: Node, *multiples: tuple[Node, Node, Fact]) -> Rewrite:
    """old - new is the total of multiplier*term, where each fact says that its term is 0."""
    if (goal := same(old, new)) is TRUE:
        return new, TRIVIAL
    rows, scale = [], nodes.primitive(old - new)[0]
    for multiplier, term, fact in multiples:
        if (claim := nodes.zero(term)) is FALSE:
            return new, part(fact, goal)
        if claim is not TRUE:
            rows.append([multiplier * (nodes.primitive(term)[0] / scale), claim])
    if goal is FALSE:
        rows = [[row[0] * (-1 if (old - new).value * scale > 0 else 1), row[1]] for row in rows]
    return new, Fact("linear", [goal, rows], [fact for *_, fact in multiples], goal)


def then(old: Node, first: Rewrite, second: Rewrite) -> Rewrite:
    (middle, one), (new, two) = first, second
    if middle is old or middle is new:
        return second if middle is old else first
    if old.kind == TRUTH:
        return new, by_logic(
            same(old, new), part(one, same(old, middle)), part(two, same(middle, new))
        )
    return equation(old, new, (nodes.ONE, old - middle, one), (nodes.ONE, middle - new, two))


def solved(atom: Node, fact: Fact | None) -> Rewrite | None:
    """The atom's value, by an equation among the fact's conjuncts."""
    for claim in fact.claim.conjuncts if fact else ():
        line = linear_in(claim.args[0], atom) if claim.op == "eq" else None
        if fact and line and line[0].value:
            return line[1] * (-1 / line[0].value), part(fact, claim)
    return None


def carried(fact: Fact, old: Node, rewrite: Rewrite, to: Node) -> Fact:
    """From the fact of one side of a rewritten condition to the other side, which is `to`."""
    return by_logic(to, fact, part(rewrite[1], same(old, rewrite[0])))


def within(context: Context, node: Node, rewrite: Callable[[Context, Node], Rewrite]) -> Rewrite:
    """Rewrite each argument. A binder's body is rewritten at an arbitrary member of its domain."""
    args: list[Node] = []
    facts: list[Fact] = []
    for arg in node.args:
        if arg.op == "lam":
            inner, x = context.inside(node.args[0])
            new, fact = rewrite(inner, arg(x))
            is_local = any(
                w.depth >= inner.depth and w.variable.names <= new.names for w in fact.witnesses
            )
            if new is arg(x) or is_local:
                new, fact = arg, TRIVIAL
            else:
                new, fact = nodes.abstract(x, new), inner.leave(fact, same(arg(x), new))
        elif arg.kind == DOMAIN:
            ends = [
                (end, TRIVIAL) if end.kind == END else rewrite(context, end) for end in arg.args
            ]
            new, fact = nodes.make(arg.op, "", [end for end, _ in ends]), TRIVIAL
            new = new if new.op == arg.op else arg
            facts += (fact for _, fact in ends)
        else:
            new, fact = rewrite(context, arg)
        args.append(new)
        facts.append(fact)
    if tuple(args) == node.args:
        return node, TRIVIAL
    new = nodes.make(node.op, node.label, args)
    return new, Fact("congruence", [node, args], facts, same(node, new))


def replaced(context: Context, node: Node, old: Node, rewrite: Rewrite) -> Rewrite:
    """Put an equal term for one, under binders too."""
    if node is old or not old.names <= node.names or node.op == "independent":
        return rewrite if node is old else (node, TRIVIAL)
    return within(context, node, lambda inner, arg: replaced(inner, arg, old, rewrite))


def with_body(context: Context, binder: Node, body: Node, level: int) -> Rewrite | None:
    """The same sum, product or supremum, with a body that is proved equal on its domain."""
    fact = context.by("congruence", binder, [binder.args[0], body], level=level)
    return (nodes.binder(binder.op, binder.args[0], body), fact) if fact else None

"""Rewriting a term or a condition to a standard form, from the inside out, with proof."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from pacsym.kernel.errors import Rejected, Undecided
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import NUMBER, ONE, ZERO, Node
from pacsym.search.logic import chance, equations, ranges, sums, values, vectors
from pacsym.search.logic.analysis import hooks
from pacsym.search.logic.context import GLANCE, Context, remembered
from pacsym.search.logic.facts import TRIVIAL, by_logic
from pacsym.search.logic.lemmas import applied, matching
from pacsym.search.logic.scalars import law
from pacsym.search.logic.shapes import BINDERS, cofactor, quotient, without
from pacsym.search.logic.steps import Rewrite, equation, solved, then, within

Rule = Callable[[Context, Node], Rewrite | None]


def simplify(context: Context, node: Node) -> Rewrite:
    if (not node.args and node.op != "at") or node.op in ("independent", "integrable"):
        return node, TRIVIAL
    while (
        context.parent
        and context.mode is context.parent.mode
        and context.focus.isdisjoint(node.names)
    ):
        context = context.parent
    equations.rules_of(context)
    return _simplified(context, node) or (node, TRIVIAL)


@remembered
def _simplified(context: Context, node: Node) -> Rewrite:
    context.search.spend(0.1)
    try:
        # What the givens say of a sum or a mean, as they write it, comes before any other form.
        first = equations.by_given(context, node) if node.op in BINDERS else None
        first = first or (cancelled(context, node) if vectors.has_square(node) else None)
        first = first or vectors.inside_norm(context, node) or within(context, node, simplify)
        if first[0] is node and node.kind == NUMBER:
            first = next((found for rule in RULES if (found := rule(context, node))), first)
        return first if first[0] is node else then(node, first, simplify(context, first[0]))
    except (Rejected, Undecided):
        return node, TRIVIAL


def decided(context: Context, node: Node) -> Rewrite | None:
    """An indicator of what is plainly true, or plainly false."""
    if node.op == "ind":
        for value, condition in ((ONE, node.args[0]), (ZERO, ~node.args[0])):
            if (fact := context.prove(condition)) and (
                cases := context.by("zero_or_one", node.args[0])
            ):
                return value, by_logic(nodes.zero(node - value), fact, cases)
    return None


def cancelled(context: Context, node: Node) -> Rewrite | None:
    """x/x, sqrt(x)^2 and abs(x)^2."""
    for multiplier, gap, lemma, x in _cancellations(node) if node.op in ("+", "*") else ():
        if fact := context.cite(law(*lemma), x=x):
            return equation(node, node - multiplier * gap, (multiplier, gap, fact))
    return None


def _cancellations(node: Node) -> Iterator[tuple[Node, Node, tuple[str, ...], Node]]:
    atoms = (f for monomial, _ in node.terms for f in monomial.factors)
    for atom in dict.fromkeys(f for f in atoms if f.op in ("inv", "sqrt", "abs")):
        x = atom.args[0]
        rest = nodes.collect((without(m, atom), c) for m, c in node.terms if atom in m.factors)
        if atom.op == "inv" and x.op == "sqrt" and (square := x.args[0]).op == "sum":
            both = atom * square
            if twice := [(left, c) for m, c in rest.terms if (left := cofactor(m, both))]:
                lemma = "x*(1/sqrt(x))^2 == 1", "sqrt(x) != 0", "x >= 0"
                yield nodes.collect(twice), both * atom - 1, lemma, square
        if atom.op == "inv":
            if x.op != "+":
                rest = nodes.collect(pair for pair in rest.terms if x in pair[0].factors)
            if rest is not ZERO and (multiplier := quotient(rest, x)):
                yield multiplier, x * atom - 1, ("x*(1/x) == 1", "x != 0"), x
        elif twice := [(without(m, atom), c) for m, c in rest.terms if atom in m.factors]:
            if atom.op == "sqrt":
                yield nodes.collect(twice), atom * atom - x, ("sqrt(x)^2 == x", "x >= 0"), x
            else:
                yield nodes.collect(twice), atom * atom - x * x, ("abs(x)^2 == x^2",), x


def unsigned(context: Context, node: Node) -> Rewrite | None:
    """The size of a term whose sign is plain, or of a product; the larger of two in plain order."""
    if node.op in ("max", "min"):
        lemma = law(f"{node.op}(x, y) == x", "x >= y" if node.op == "max" else "x <= y")
        facts = (context.cite(lemma, x=x, y=y) for x, y in (node.args, node.args[::-1]))
    elif node.op == "abs" and (x := node.args[0]).op == "*":
        lemma = law("abs(x*y) == abs(x)*abs(y)")
        facts = (context.cite(lemma, x=y, y=without(x, y)) for y in x.args[:1])
    elif node.op == "abs":
        facts = (context.cite(law("abs(x) == x", "x >= 0"), x=y) for y in (x, -x))
    else:
        return None
    return next(filter(None, (solved(node, fact) for fact in facts)), None)


def logarithm(context: Context, node: Node) -> Rewrite | None:
    """The logarithm of a product of positive factors, of a quotient, or of an exponential."""
    if node.op != "log" or (x := node.args[0]).op not in ("*", "inv", "exp"):
        return None
    if x.op == "*":
        lemma, values = (
            law("log(x*y) == log(x) + log(y)", "x > 0", "y > 0"),
            {"x": x.args[0], "y": without(x, x.args[0])},
        )
    else:
        lemma = law("log(1/x) == -log(x)", "x > 0") if x.op == "inv" else law("log(exp(x)) == x")
        values = {"x": x.args[0]}
    return solved(node, context.cite(lemma, **values))


def undone_logarithm(context: Context, node: Node) -> Rewrite | None:
    """The exponential of a logarithm, or of its opposite."""
    for sign, claim in ((1, "exp(log(x)) == x"), (-1, "exp(-log(x)) == 1/x")):
        if node.op == "exp" and (inside := node.args[0] * sign).op == "log":
            return solved(node, context.cite(law(claim, "x > 0"), x=inside.args[0]))
    return None


def by_library(context: Context, node: Node) -> Rewrite | None:
    for match in matching(context, "rewrite", node) if node.op in BINDERS else ():
        if found := solved(node, applied(context, *match, GLANCE)):
            return found
    return None


# The first that applies is used. Each sees a term whose arguments are already simplified.
RULES: list[Rule] = [
    equations.by_given,
    decided,
    cancelled,
    unsigned,
    logarithm,
    undone_logarithm,
    hooks.evaluated,
    sums.split_up,
    ranges.written_out,
    sums.constant_exponential,
    sums.constant_power,
    sums.exact_root,
    ranges.power_unfolded,
    ranges.reciprocals,
    sums.exchanged,
    chance.factored,
    chance.at_original,
    values.by_values,
    values.nested_events,
    sums.one_apart,
    by_library,
    ranges.aligned,
]

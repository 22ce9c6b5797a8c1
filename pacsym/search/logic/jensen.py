"""Jensen's inequality for any formula, by its tangent at the mean."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import ONE, ZERO, Node
from pacsym.search.logic.context import SETTLE, Context
from pacsym.search.logic.estimates import (
    Estimate,
    ends,
    function_of,
    is_random,
    mean,
    random_part,
    variable,
)
from pacsym.search.logic.facts import Fact
from pacsym.search.logic.shapes import OPAQUE, linear_in, outer_parts, without

_X = nodes.symbol("argument'")


class _NoSlope(Exception):
    pass


def _slope(node: Node) -> Node:
    """The derivative. At a kink it is that of one side."""
    if node is _X or _X.label not in node.names:
        return ONE if node is _X else ZERO
    match node.op, node.args:
        case "+", _:
            return sum((_slope(monomial) * weight for monomial, weight in node.terms), ZERO)
        case "*", _:
            return sum((_slope(factor) * without(node, factor) for factor in node.args), ZERO)
        case "exp", (x,):
            return _slope(x) * node
        case "log", (x,):
            return _slope(x) * nodes.inverse(x)
        case "inv", (x,):
            return -_slope(x) * node * node
        case "sqrt", (x,):
            return _slope(x) * nodes.inverse(node * 2)
        case "pow", (x, y) if _X.label not in y.names:
            return _slope(x) * y * nodes.function("pow", x, y - 1)
        case "pow", (x, y) if _X.label not in x.names:
            return _slope(y) * node * nodes.function("log", x)
        case "abs", (x,):
            return _slope(x) * (nodes.indicator(nodes.nonnegative(x)) * 2 - 1)
        case "max" | "min", (x, y):
            is_first = nodes.indicator(nodes.nonnegative(x - y if node.op == "max" else y - x))
            return is_first * _slope(x) + (ONE - is_first) * _slope(y)
    raise _NoSlope


def estimates(context: Context, term: Node, side: int) -> Iterator[Estimate]:
    """The function at the mean, as a bound on `side` times the mean of the function."""
    atoms = [atom for atom in outer_parts(term) if is_random(atom)]
    inner = [random_part(arg) for atom in atoms if atom.op not in OPAQUE for arg in atom.args]
    for argument in dict.fromkeys([*(atom for atom in atoms if atom.op in OPAQUE), *inner]):
        if argument in (ZERO, term) or not (function := function_of(term, argument)):
            continue
        try:
            slope = nodes.abstract(_X, _slope(function(_X)))
        except _NoSlope:
            continue
        centre = mean(argument)
        # What this says of a square, the library says of every variance.
        if not (line := linear_in(slope(_X), _X)) or _X.label in line[1].names:
            sides = {"X": variable(argument), "Y": variable(term * -side)}
            sides |= {"c": function(centre) * -side, "k": slope(centre) * -side}
            yield Estimate(function(centre), "Jensen", partial(_proved, context, argument, sides))


def _proved(context: Context, argument: Node, sides: dict[str, Node]) -> Fact | None:
    """The tangent is taken at the mean, so that must be known to lie where the values do."""
    # The mean stays one unknown, whatever the givens make of it.
    context = context.having(plain=True)
    for end, side in zip(ends(context, argument), (1, -1), strict=True):
        within = end and nodes.nonnegative((mean(argument) - end) * side)
        if fact := within and context.prove(within, SETTLE):
            context = context.having(fact)
    return context.cite("Jensen's inequality", 2, **sides)

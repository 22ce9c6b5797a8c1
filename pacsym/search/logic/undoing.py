"""A goal about a function of a sum, turned into one about the sum, or about a product's factors."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import NUMBER, ZERO, Node
from pacsym.search.logic.bounds import sign_of
from pacsym.search.logic.context import DEEPEST, SETTLE, Context
from pacsym.search.logic.facts import Fact, part
from pacsym.search.logic.scalars import law
from pacsym.search.logic.shapes import (
    BINDERS,
    UNIT,
    combined,
    linear_in,
    literal,
    positive,
    quotient,
    size,
    sums_over,
    unknowns,
)
from pacsym.search.logic.squares import is_norm
from pacsym.search.logic.steps import equation, split

# By the function, and by the side of it on which y stands.
_INVERSES = {
    ("exp", 1): ("exp(x) <= y", "x <= log(y)", "y > 0"),
    ("exp", -1): ("exp(x) >= y", "x >= log(y)", "y > 0"),
    ("log", 1): ("log(x) <= y", "x <= exp(y)", "x > 0"),
    ("log", -1): ("log(x) >= y", "x >= exp(y)"),
    ("sqrt", 1): ("sqrt(x) <= y", "x <= y^2", "x >= 0", "y >= 0"),
    ("sqrt", -1): ("sqrt(x) >= y", "x >= y^2"),
}
_LONG = 12
# Each with what it needs of the smaller argument.
_INCREASING = {"exp": (), "log": ("y > 0",), "sqrt": ("y >= 0",)}


def by_peeling(context: Context, goal: Node, level: int) -> Fact | None:
    """Two sides that differ only inside one increasing function compare as its arguments do."""
    term, sign = literal(goal) or (ZERO, "!=")
    factors = dict.fromkeys(f for monomial, _ in term.terms for f in monomial.factors)
    atoms = [f for f in factors if f.op in _INCREASING and not is_norm(f)] if sign != "!=" else []
    for first, second in combinations(atoms[:6], 2):
        line = linear_in(term, first) if first.op == second.op else None
        if not line or line[0] * (first - second) is not term:
            continue
        if not any(atom.op in BINDERS for atom in unknowns(first - second)):
            return None
        if not (way := 1 if sign == "==" else sign_of(context, line[0])):
            return None
        (x,), (y,) = (first.args, second.args)[::way]
        if sign == "==":
            fact = context.by("congruence", first, [y], level=level)
            return fact and equation(term, ZERO, (line[0], first - second, fact))[1]
        f, needs = first.op, (f"c {sign} 0", f"x {sign} y", *_INCREASING[first.op])
        lemma = law(f"c*{f}(x) {sign} c*{f}(y)", *needs)
        fact = context.cite(lemma, level, c=line[0] * way, x=x, y=y)
        return fact and part(fact, goal)
    return None


def on_each_branch(context: Context, goal: Node, level: int) -> Fact | None:
    """A bound on the larger of two long terms is two easier bounds."""
    term, sign = literal(goal) or (ZERO, "")
    for atom, weight in term.terms if ">" in sign else ():
        if atom.op == ("max" if weight < 0 else "min") and size(atom) > _LONG:
            way, rest = sign if weight > 0 else sign.replace(">", "<"), term - atom * weight
            lemma = law(f"{atom.op}(x, y) {way} z", f"x {way} z", f"y {way} z")
            fact = context.cite(
                lemma, level, x=atom.args[0], y=atom.args[1], z=rest * (-1 / weight)
            )
            return fact and part(fact, goal)
    return None


def _isolated(context: Context, goal: Node) -> Iterator[tuple[Node, int, Node]]:
    """Each factor that holds a binder, and the side on which the goal puts what bound."""
    term, sign = literal(goal) or (ZERO, "")
    factors = dict.fromkeys(f for monomial, _ in term.terms for f in monomial.factors)
    for atom in factors if ">" in sign else ():
        if any(inner.op in BINDERS for inner in unknowns(atom)) and atom.op != "sum":
            line = linear_in(term, atom)
            if line and (way := sign_of(context, line[0])):
                yield atom, -way, context.simplify(-line[1] * nodes.inverse(line[0]))[0]


def by_inverse(context: Context, goal: Node, level: int) -> Fact | None:
    """Clear a denominator, open an absolute value, or take logarithms or squares."""
    term, sign = literal(goal) or (ZERO, "")
    for atom, side, y in _isolated(context, goal):
        x, fact = atom.args[0], None
        if atom.op == "inv" and context.prove(positive(x)):
            cleared = context.simplify(term * x)[0]
            lemma = law(f"t {sign} 0", f"x*t {sign} 0", "x > 0")
            if atom not in (f for monomial, _ in cleared.terms for f in monomial.factors):
                fact = context.cite(lemma, level, t=term, x=x)
        elif atom.op == y.op == "pow" and atom.args[1] is y.args[1]:
            low, high = (x, y.args[0])[::side]
            lemma = law("x^p <= y^p", "0 <= x <= y", "p > 0")
            fact = context.cite(lemma, level, x=low, y=high, p=y.args[1])
        elif atom.op == "abs" and side > 0:
            fact = split(context, goal, nodes.nonnegative(x), level)
        elif (texts := _INVERSES.get((atom.op, side))) and not is_norm(atom):
            fact = context.cite(law(*texts), max(level - 1, SETTLE), x=x, y=y)
        if fact and (proof := context.having(fact).prove(goal, SETTLE)):
            return proof
    return None


def factor_by_factor(context: Context, goal: Node, level: int) -> Fact | None:
    """A product against an exponential or a power, whose exponent is shared among the factors."""
    for atom, side, y in _isolated(context, goal):
        if atom.op != "prod" or (domain := atom.args[0]).kind != NUMBER:
            continue
        exponent = sum(map(_logarithm, y.factors), ZERO)
        if exponent is ZERO or not context.prove(positive(y)):
            continue
        pieces, rest = sums_over(context.simplify(exponent)[0], domain)
        mass = context.simplify(nodes.binder("sum", domain, UNIT))[0]
        share = quotient(rest, mass) or context.simplify(rest * nodes.inverse(mass))[0]
        if not share.names.isdisjoint(mass.names):
            continue
        lemma = f"factors {'below' if side > 0 else 'above'} exponentials"
        b = combined([*pieces, (share, UNIT)])
        # Sample models refute a wrong guess at once, so a right one may have a level more.
        fact = context.cite(lemma, min(level + 1, DEEPEST), H=domain, a=atom.args[1], b=b)
        if fact and (proof := context.having(fact).prove(goal, SETTLE)):
            return proof
    return None


def _logarithm(factor: Node) -> Node:
    if factor.op == "pow":
        return factor.args[1] * nodes.function("log", factor.args[0])
    return factor.args[0] if factor.op == "exp" else ZERO

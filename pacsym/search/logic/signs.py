"""What is plain about one atom: its sign, its range, and the equation that defines it."""

from __future__ import annotations

from collections.abc import Iterator

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import NUMBER, ONE, OUTCOMES, Node
from pacsym.search.logic.arithmetic import from_facts
from pacsym.search.logic.context import Context, remembered
from pacsym.search.logic.facts import Fact, part
from pacsym.search.logic.scalars import law
from pacsym.search.logic.shapes import ALWAYS, is_constant, positive, without

# For each function, groups of laws about f(x) or f(x, y). Of a group, the first that fits is used.
_LAWS: dict[str, list[list[tuple[str, ...]]]] = {
    "exp": [[("exp(x) > 0",)]],
    "pi": [[("3 < pi < 4",)]],
    "abs": [[("-abs(x) <= x <= abs(x)",)], [("abs(x) == x", "x >= 0"), ("abs(x) == -x", "x <= 0")]],
    "max": [[("x <= max(x, y) >= y",)]],
    "min": [[("x >= min(x, y) <= y",)]],
    "floor": [[("x - 1 < floor(x) <= x",)]],
    "ceil": [[("x <= ceil(x) < x + 1",)]],
    "sqrt": [
        [("sqrt(x) > 0", "x > 0"), ("sqrt(x) >= 0", "x >= 0")],
        [("sqrt(x)^2 == x", "x >= 0")],
    ],
    "inv": [[("1/x > 0", "x > 0"), ("1/x < 0", "x < 0")], [("x*(1/x) == 1", "x != 0")]],
    "log": [
        [
            ("log(x) > 0", "x > 1"),
            ("log(x) >= 0", "x >= 1"),
            ("log(x) < 0", "0 < x < 1"),
            ("log(x) <= 0", "0 < x <= 1"),
        ]
    ],
    "pow": [[("x^y > 0", "x > 0"), ("x^y >= 0", "x >= 0", "y >= 0")]],
    "factorial": [[("factorial(x) > 0", "x >= 0")]],
    "gamma": [[("gamma(x) > 0", "x > 0")]],
}


@remembered
def plain_facts(context: Context, atom: Node) -> tuple[Fact, ...]:
    if context.parent and context.focus.isdisjoint(atom.names) and atom.op != "inv":
        return plain_facts(context.parent, atom)
    return tuple(filter(None, _facts(context, atom)))


def _facts(context: Context, atom: Node) -> Iterator[Fact | None]:
    values = dict(zip("xy", atom.args, strict=False))
    for group in _LAWS.get(atom.op, ()):
        yield next(filter(None, (context.cite(law(*text), **values) for text in group)), None)
    if atom.op == "ind" and (fact := context.by("zero_or_one", atom.args[0])):
        yield part(fact, nodes.nonnegative(atom) & nodes.nonnegative(ONE - atom))
    elif atom.op == "sum":
        yield from _of_sum(context, *atom.args)
    elif atom.op == "prod" and atom.args[0].kind == NUMBER:
        values = {"H": atom.args[0], "a": atom.args[1]}
        yield context.cite("product of positive factors", **values) or context.cite(
            "product of nonnegative factors", **values
        )
        yield context.cite("product of fractions", **values)


def _of_sum(context: Context, domain: Node, body: Node) -> Iterator[Fact | None]:
    if not (weak := context.by("positive", domain, body)):
        yield context.by("positive", domain, nodes.lam(lambda x: -body(x)))
        return
    yield weak
    inner, x = context.inside(domain)
    if domain is OUTCOMES:
        for event in (factor for factor in body(x).factors if factor.op == "ind"):
            rest = nodes.abstract(x, without(body(x), event))
            if all(factor.op == "ind" for factor in body(x).factors):
                yield below(context, domain, body, rest)
    if is_constant(body) or inner.prove(positive(body(x))):
        if domain is OUTCOMES:
            yield context.cite("mean of a positive variable", X=body)
        elif domain.kind == NUMBER and context.prove(~nodes.binder("all", domain, _NEVER)):
            yield context.cite("sum of positive terms", H=domain, a=body)


_NEVER = nodes.make("lam", "", [~ALWAYS.args[0]])


def below(
    context: Context, domain: Node, smaller: Node, larger: Node, level: int = 0
) -> Fact | None:
    """One sum is at most another, since each of its terms is."""
    gap = nodes.lam(lambda x: larger(x) - smaller(x))
    goal = nodes.nonnegative(
        nodes.binder("sum", domain, larger) - nodes.binder("sum", domain, smaller)
    )
    if not (fact := context.by("positive", domain, gap, level=level)) or fact.claim is goal:
        return fact
    if not (split := context.by("additive", domain, [[ONE, larger], [-ONE, smaller]])):
        return None
    return from_facts(context, goal, fact, split)

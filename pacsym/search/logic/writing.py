"""Nodes as terms of the user's language again: for provisos, explanations and open goals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import reduce

from flint import fmpq

from pacsym.kernel.language.terms import Term, app, number
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import ONE, ZERO, Node
from pacsym.search.logic.shapes import (
    literal,
    size,
)

_Write = Callable[[Node], Term]
TURNED = {">=": "<=", ">": "<", "==": "==", "!=": "!="}


def _order(term: Node) -> list[tuple[Node, fmpq]]:
    return sorted(term.terms, key=lambda pair: (pair[1] < 0, pair[0] is ONE, -size(pair[0])))


def polynomial(term: Node, write: _Write) -> Term:
    """Sums, products and inverses, with `write` for the atoms."""
    total: Term | None = None
    for monomial, weight in _order(term):
        top, bottom = ([number(abs(int(n)))] * (abs(n) != 1) for n in (weight.p, weight.q))
        for factor, count in Counter(sorted(monomial.factors, key=size)).items():
            side, base = (bottom, factor.args[0]) if factor.op == "inv" else (top, factor)
            written = polynomial(base, write) if base.op == "+" else write(base)
            # A power of a bracket under the line would be multiplied out.
            is_power = 1 < count <= 12 and not (side is bottom and base.op == "+")
            side += [app("pow", written, number(count))] if is_power else [written] * count
        piece = reduce(lambda x, y: app("mul", x, y), top or [number(1)])
        for divisor in (
            bottom if any(f.op == "inv" and f.args[0].op == "+" for f in monomial.factors) else ()
        ):
            piece = app("div", piece, divisor)  # a product of brackets would be multiplied out
            bottom = []
        if bottom:
            piece = app("div", piece, reduce(lambda x, y: app("mul", x, y), bottom))
        if total is None:
            total = piece if weight > 0 else app("neg", piece)
        else:
            total = app("add" if weight > 0 else "sub", total, piece)
    return total or number(0)


def relation(claim: Node, write: _Write) -> Term:
    """A relation with the terms of positive weight on one side."""
    term, sign = literal(claim) or (ZERO, ">=")
    larger = nodes.collect(pair for pair in term.terms if pair[1] > 0)
    smaller = larger - term
    if size(larger) < size(smaller):
        return app(TURNED[sign], write(smaller), write(larger))
    return app(sign, write(larger), write(smaller))

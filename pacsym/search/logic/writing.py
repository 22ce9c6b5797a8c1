"""Nodes as terms of the user's language again: for provisos, explanations and open goals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from flint import fmpq

from pacsym.kernel.language.sorts import VECTOR, Signature
from pacsym.kernel.language.terms import INFINITY, App, Bind, Term, Var, app, connect, number
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import COORDINATES, arity
from pacsym.kernel.logic.nodes import FALSE, ONE, OUTCOMES, REALS, TRUE, ZERO, Node
from pacsym.search.logic.shapes import (
    combined,
    condition_of,
    factored,
    literal,
    size,
    sums_over,
)

_Write = Callable[[Node], Term]
_TURNED = {">=": "<=", ">": "<", "==": "==", "!=": "!="}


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
            side += [app("pow", written, number(count))] if 1 < count <= 12 else [written] * count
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
        return app(_TURNED[sign], write(smaller), write(larger))
    return app(sign, write(larger), write(smaller))


class Writer:
    """Outcomes and coordinates go unwritten again, and each variable gets a name of its own."""

    def __init__(self, signature: Signature, tidy: bool = True) -> None:
        self.signature, self.tidy = signature, tidy
        self.names: dict[str, str] = {}
        self._opened = 0

    def name(self, label: str) -> str:
        stem, prime, _ = label.partition("'")
        if prime and label not in self.names:
            taken = {*self.signature.arguments, *self.signature.lets, *self.names.values()}
            others = {"i": "ijkl", "h": "hgk", "x": "xyzu", "S": "STU"}.get(stem, [stem])
            options = [*others, *(f"{stem}{k}" for k in range(1, len(taken) + 2))]
            self.names[label] = next(option for option in options if option not in taken)
        return self.names.get(label, label)

    def write(self, node: Node) -> Term:
        if literal(node):
            return relation(node, self.write)
        match node.op, node.args:
            case "+" | "*" | "inv", _:
                return self._polynomial(node)
            case "at" | "holds", _:
                return self._entry(node)
            case "and", parts:
                return connect("and", *map(self.write, parts)) if parts else _truth(TRUE)
            case "not", (inner,):
                return self._negation(inner)
            case "oo" | "-oo", _:
                return INFINITY if node.op == "oo" else app("neg", INFINITY)
            case "interval", _ if node is REALS:
                return app("Reals")
            case "integrable", (domain, body):
                return app("defined", self._binder("sum", domain, body))
            case "sum" | "prod" | "sup" | "all" | "set", (domain, body):
                return self._binder(node.op, domain, body)
            case "independent", families:
                return app("independent", *map(self._family, families))
            case "exp", (x,) if x is ONE:
                return app("e")
            case "sqrt", (x,) if (inner := self._polynomial(x)) and _is_square(inner):
                return app("norm", inner.args[0].args[0])  # type: ignore[union-attr]
        return App({"integers": "range"}.get(node.op, node.op), tuple(map(self.write, node.args)))

    def _polynomial(self, term: Node) -> Term:
        if self.tidy and term.op == "+":
            if term.value is None and (condition := condition_of(term)):
                return app("ind", self.write(condition))
            pieces, rest = sums_over(term, COORDINATES)
            if len(pieces) > 1 and rest is ZERO and (found := self._inner(combined(pieces))):
                return found
        return polynomial(term, self.write)

    def _inner(self, body: Node) -> Term | None:
        """A sum over the coordinates, as an inner product."""
        scale, factors = factored(body(nodes.symbol("coordinate'")))
        split = [f for f, count in factors for _ in range(count) if "coordinate'" in f.names]
        if len(split) != 2:
            return None
        first, second = (polynomial(vector, self.write) for vector in split)
        inner = (
            app("pow", app("norm", first), number(2))
            if first == second
            else app("dot", first, second)
        )
        rest = nodes.product(f for f, n in factors for _ in range(n) if f not in split) * scale
        return inner if rest is ONE else app("mul", self.write(rest), inner)

    def _entry(self, node: Node) -> Term:
        name, args = node.label, node.args
        if name in self.signature.random or self.signature.sorts.get(name) == VECTOR:
            args = args[:-1]
        if not args:
            return Var(self.name(name))
        op = "call" if name in self.signature.functions else "entry"
        return app(op, Var(name), *map(self.write, args))

    def _negation(self, inner: Node) -> Term:
        if inner.op == "and":
            return (
                connect("or", *(self.write(~part) for part in inner.args))
                if inner.args
                else _truth(FALSE)
            )
        if inner.op == "all":
            return self._binder("any", inner.args[0], nodes.lam(lambda x: ~inner.args[1](x)))
        return app("not", self.write(inner))

    def _family(self, family: Node) -> Term:
        self._opened += 1
        value = family(*(nodes.symbol(f"i'f{self._opened}.{k}") for k in range(arity(family))))
        return self.write(value)

    def _binder(self, kind: str, domain: Node, body: Node) -> Term:
        self._opened += 1
        stem = {"interval": "x", "subsets": "S", "at": "h"}.get(domain.op, "i")
        label, saved = f"{stem}'w{self._opened}", dict(self.names)
        inside = body(nodes.symbol(label))
        if domain is OUTCOMES and kind == "sum":
            event = condition_of(inside)
            return app("Pr", self.write(event)) if event else app("E", self.write(inside))
        if domain is COORDINATES and kind == "sum" and (found := self._inner(body)):
            return found
        if domain in (OUTCOMES, COORDINATES) and kind == "all":
            return self.write(inside)
        if inside is ONE and kind == "sum" and domain.kind == nodes.NUMBER:
            return app("card", self.write(domain))
        for name in sorted((domain.names | inside.names) - {label}):
            saved[name] = self.name(name)
        variable, test = self.name(label), None
        if domain.op == "set" or kind == "set":
            test = self.write(inside if kind == "set" else domain.args[1](nodes.symbol(label)))
            domain = domain if kind == "set" else domain.args[0]
        written = Var(variable) if kind == "set" else self.write(inside)
        if domain.op == "interval" and kind == "sum":
            result = app("integral", written, Var(variable), *map(self.write, domain.args))
        else:
            kind = "maximum" if kind == "sup" and domain.kind == nodes.NUMBER else kind
            result = Bind(kind, variable, self.write(domain), test, written).term
        self.names = {name: shown for name, shown in saved.items() if "'" in name}
        return result


def _truth(value: Node) -> Term:
    return app("==" if value is TRUE else "!=", number(Fraction(0)), number(0))


def _is_square(term: Term) -> bool:
    match term:
        case App("pow", (App("norm", _), exponent)):
            return exponent == number(2)
    return False

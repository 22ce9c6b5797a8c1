"""Nodes as terms that a person can read. What is written means exactly what the node does."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from flint import fmpq

from pacsym.kernel.language.sorts import VECTOR, Signature
from pacsym.kernel.language.terms import (
    INFINITY,
    App,
    Bind,
    Term,
    Var,
    app,
    binding,
    connect,
    number,
    substitute,
    subterms,
)
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import COORDINATES, arity
from pacsym.kernel.logic.nodes import FALSE, ONE, OUTCOMES, REALS, TRUE, ZERO, Node
from pacsym.search.logic.forms import Found, as_a_whole, forms_of, within
from pacsym.search.logic.shapes import (
    BINDERS,
    combined,
    condition_of,
    factored,
    literal,
    parts,
    sums_over,
)
from pacsym.search.logic.writing import TURNED, polynomial, relation

_MOST_FORMS = 12


class Writer:
    """Each variable gets a name of its own, and outcomes and coordinates go unwritten again.

    Where that would change the meaning, they are written as a last index. With `own`, the terms of
    a statement, it prefers their forms and their defined names.
    """

    def __init__(
        self, signature: Signature, tidy: bool = True, own: Iterable[Term] | None = None
    ) -> None:
        self.signature, self.tidy = signature, tidy
        self.forms = [] if own is None else forms_of(signature, own)
        self.names: dict[str, str] = {}
        self._opened = 0
        # The outcomes of the means around this place, and before them the one that is fixed.
        self._outcomes: list[Node] = []
        self._coordinate: Node | None = None
        # What has been written already, under the symbol that stands for it in a polynomial.
        self._written: dict[Node, Term] = {}

    def name(self, label: str) -> str:
        stem, prime, _ = label.partition("'")
        if prime and label not in self.names:
            taken = {*self.signature.arguments, *self.signature.lets, *self.names.values()}
            stem = {"outcome": "omega", "coordinate": "j"}.get(stem, stem)
            others = {"i": "ijkl", "h": "hgk", "x": "xyzu", "S": "STU"}.get(stem, [stem])
            options = [*others, *(f"{stem}{k}" for k in range(1, len(taken) + 2))]
            self.names[label] = next(option for option in options if option not in taken)
        return self.names.get(label, label)

    def write(self, node: Node) -> Term:
        """A random term is read at its one open outcome, and a condition at every outcome."""
        outcomes = {arg for part in parts(node) for arg in self._outcome_of(part) if not arg.loose}
        self._outcomes = list(outcomes) if len(outcomes) == 1 else []
        if not outcomes:
            self._outcomes = [nodes.symbol("outcome'w0")]
            node = _at_every(node, self._outcomes[0])
        return self._write(node)

    def _outcome_of(self, node: Node) -> tuple[Node, ...]:
        is_random = node.op in ("at", "holds") and node.label in self.signature.random
        return node.args[-1:] if is_random else ()

    @property
    def _outcome(self) -> Node | None:
        return self._outcomes[-1] if self._outcomes else None

    def _write(self, node: Node) -> Term:
        if node in self._written:
            return self._written[node]
        if literal(node):
            found = as_a_whole(self.forms, node, self._outcome)
            return self._found(found) if found else self._relation(node)
        if node.kind == nodes.NUMBER and node.op not in ("range", "set", "subsets"):
            return self._polynomial(node)
        return self._atom(node)

    def _atom(self, node: Node) -> Term:
        match node.op, node.args:
            case "at" | "holds", _:
                return self._written.get(node) or self._entry(node)
            case "and", conjuncts:
                return connect("and", *map(self._write, conjuncts)) if conjuncts else _truth(TRUE)
            case "not", (inner,):
                return self._negation(inner)
            case "oo" | "-oo", _:
                return INFINITY if node.op == "oo" else app("neg", INFINITY)
            case "interval", _ if node is REALS:
                return app("Reals")
            case "Outcomes", _:
                return Var("Outcomes")
            case "integrable", (domain, body):
                body = _negated(body) if _is_negative(body.args[0]) else body
                return app("defined", self._binder("sum", domain, body))
            case "sum" | "prod" | "sup" | "all" | "set", (domain, body):
                return self._binder(node.op, domain, body)
            case "independent", families:
                return app("independent", *map(self._family, families))
            case "exp", (x,) if x is ONE:
                return app("e")
            case "sqrt", (x,) if _is_square(square := self._polynomial(x)):
                return square.args[0]  # type: ignore[union-attr]
        return App({"integers": "range"}.get(node.op, node.op), tuple(map(self._write, node.args)))

    def _relation(self, claim: Node) -> Term:
        if not self.tidy:
            return relation(claim, self._write)
        term, sign = literal(claim) or (ZERO, "")
        term = self._gathered(term)
        larger = nodes.collect(pair for pair in term.terms if pair[1] > 0)
        # A normal form has whole weights, which the user's own need not have had.
        scale = max(term.terms, key=lambda pair: self._size(pair[0]))[1] if term.names else 1
        smaller, larger = (side * (1 / abs(fmpq(scale))) for side in (larger - term, larger))
        left, right = (self._sum(side) for side in (smaller, larger))
        is_simple = sign in ("==", "!=") or not any(
            part.op in BINDERS or part.label[:1] == "=" or (part.op == "at" and part.args)
            for part in parts(smaller)
        )
        if is_simple and self._size(smaller) < self._size(larger):
            return app(sign, right, left)
        return app(TURNED[sign], left, right)

    def _size(self, node: Node) -> int:
        """That of what is written for it."""
        written = (self._written.get(part) for part in parts(node))
        return sum(len(list(subterms(term))) if term else 1 for term in written)

    def _polynomial(self, term: Node) -> Term:
        if not self.tidy:
            return polynomial(term, self._atom)
        if term.op == "+" and (found := as_a_whole(self.forms, term, self._outcome)):
            return self._found(found)
        if term.op == "+" and term.value is None and (condition := condition_of(term)):
            return app("ind", self._write(condition))
        return self._sum(self._gathered(term))

    def _sum(self, term: Node) -> Term:
        if term.op == "+" and 2 < len(term.weights) < 30 and term.names:
            scale, factors = factored(term)
            if (
                len(long := [f for f, _ in factors if f.op == "+"]) == 1
                and (count := dict(factors)[long[0]]) > 1
            ):
                base = -long[0] if _is_negative(long[0]) and not count % 2 else long[0]
                power = self._standing_for(app("pow", self._sum(base), number(count)))
                rest = nodes.product(f for f, n in factors for _ in range(n) if f is not long[0])
                term = power * rest * scale
        return _with_minus_inside(polynomial(term, self._atom))

    def _standing_for(self, term: Term) -> Node:
        known = (symbol for symbol, other in self._written.items() if other == term)
        symbol = next(known, None) or nodes.symbol(f"={len(self._written)}")
        self._written[symbol] = term
        return symbol

    def _found(self, found: Found) -> Term:
        return substitute(found.term, {name: self._write(x) for name, x in found.values.items()})

    def _gathered(self, term: Node) -> Node:
        """An equal polynomial, with a symbol for each part that reads better as a whole."""
        for _ in range(_MOST_FORMS):
            if not (found := within(self.forms, term, self._outcome)):
                break
            term += found.factor * (self._standing_for(self._found(found)) - found.node)
        pieces, rest = sums_over(term, COORDINATES)
        if len(pieces) > 1 and (inner := self._inner(combined(pieces))):
            opposite = self._inner(_negated(combined(pieces))) if _has_minus(inner) else None
            term = (
                rest - self._standing_for(opposite)
                if opposite
                else rest + self._standing_for(inner)
            )
        for atom in dict.fromkeys(atom for monomial, _ in term.terms for atom in monomial.factors):
            if atom.op == "inv" and atom.args[0].args:
                sign = -1 if _is_negative(below := atom.args[0]) else 1
                whole = self._standing_for(self._write(below * sign))
                term = _replaced(term, atom, nodes.inverse(whole) * sign)
                continue
            turned = self._turned(atom)
            new = _replaced(term, atom, turned) if turned else term
            is_shorter = len(list(new.terms)) < len(list(term.terms))
            term = (
                new
                if is_shorter or (turned and turned.op == "+" and len(turned.args) == 1)
                else term
            )
        return term

    def _turned(self, atom: Node) -> Node | None:
        """Its value by a minimum, by the opposite event, or by a mean without a minus sign."""
        match atom.op, atom.args:
            case "sup", (domain, body) if domain.kind == nodes.NUMBER and _is_negative(
                body.args[0]
            ):
                return -self._standing_for(self._binder("minimum", domain, _negated(body)))
            case "ind", (test,) if test.op == "all":
                return ONE - self._standing_for(app("ind", self._write(~test)))
            case "sum", (domain, body) if domain.kind == nodes.DOMAIN:
                inside = body(nodes.symbol("outcome'w"))
                event = condition_of(inside) if domain is OUTCOMES else None
                if event and event.op == "all":
                    opposite = nodes.lam(lambda outcome: ONE - body(outcome))
                    return ONE - self._standing_for(self._binder("sum", domain, opposite))
                if not event and (_is_negative(inside) or condition_of(-inside)):
                    return -self._standing_for(self._binder("sum", domain, _negated(body)))
            case "sum", (domain, body) if domain is not COORDINATES:
                # The normal form of Pr[X > t] has a minus sign, and a sum leaves it outside.
                bind = binding(self._binder("sum", domain, body))
                if bind and _has_minus(bind.body):
                    return -self._standing_for(self._binder("sum", domain, _negated(body)))
        return None

    def _inner(self, body: Node) -> Term | None:
        """A sum over the coordinates, as an inner product."""
        along = nodes.symbol("coordinate'w")
        scale, factors = factored(body(along))
        split = [f for f, count in factors for _ in range(count) if along.label in f.names]
        if len(split) != 2 or not all(self._is_vector(vector, along) for vector in split):
            return None
        signs = [-1 if _is_negative(vector) else 1 for vector in split]
        first, second = (
            self._vector(v * sign, along) for v, sign in zip(split, signs, strict=True)
        )
        square = app("pow", app("norm", first), number(2))
        inner = self._standing_for(square if first == second else app("dot", first, second))
        rest = nodes.product(f for f, n in factors for _ in range(n) if f not in split)
        return self._sum(rest * inner * scale * (signs[0] * signs[1]))

    def _is_vector(self, term: Node, along: Node) -> bool:
        """Whether it is a combination of vectors at that coordinate."""
        for monomial, _ in term.terms:
            match [factor for factor in monomial.factors if along.label in factor.names]:
                case [factor] if factor.op == "sum" and along.label not in factor.args[0].names:
                    if not self._is_vector(factor.args[1](nodes.symbol("i'w")), along):
                        return False
                case [factor] if factor.op == "at" and factor.args[-1:] == (along,):
                    if any(along.label in index.names for index in factor.args[:-1]):
                        return False
                case _:
                    return False
        return True

    def _vector(self, term: Node, along: Node) -> Term:
        outer, self._coordinate = self._coordinate, along
        written = self._write(term)
        self._coordinate = outer
        return written

    def _entry(self, node: Node) -> Term:
        name, args, is_outer = node.label, node.args, False
        if name in self.signature.random:
            is_outer = self._outcomes[-2:-1] == [args[-1]]
            args = args[:-1] if is_outer or args[-1] is self._outcome else args
        elif self.signature.sorts.get(name) == VECTOR and args[-1] is self._coordinate:
            args = args[:-1]
        op = "call" if name in self.signature.functions else "entry"
        term = app(op, Var(name), *map(self._write, args)) if args else Var(self.name(name))
        return app("fixed", term) if is_outer else term

    def _negation(self, inner: Node) -> Term:
        if inner is TRUE:
            return _truth(FALSE)
        if inner.op == "and":
            return connect("or", *(self._write(~part) for part in inner.args))
        if inner.op == "all":
            return self._binder("any", inner.args[0], nodes.lam(lambda x: ~inner.args[1](x)))
        return app("not", self._write(inner))

    def _family(self, family: Node) -> Term:
        self._opened += 1
        args = [nodes.symbol(f"i'f{self._opened}.{k}") for k in range(arity(family))]
        return self._at(args[-1], family(*args))

    def _at(self, outcome: Node, node: Node) -> Term:
        self._outcomes.append(outcome)
        written = self._write(node)
        self._outcomes.pop()
        return written

    def _binder(self, kind: str, domain: Node, body: Node) -> Term:
        self._opened += 1
        stem = {"interval": "x", "subsets": "S", "at": "h", "Outcomes": "outcome"}.get(
            domain.op, "i"
        )
        label = f"{'coordinate' if domain is COORDINATES else stem}'w{self._opened}"
        inside = body(x := nodes.symbol(label))
        if domain is OUTCOMES and kind == "sum":
            event = condition_of(inside)
            return app("Pr" if event else "E", self._at(x, event or inside))
        if domain is COORDINATES and kind == "sum" and (found := self._inner(body)):
            return found
        equation = inside if kind == "all" else ~inside if kind == "any" else TRUE
        if domain is COORDINATES and equation.op == "eq" and self._is_vector(equation.args[0], x):
            return self._vector(inside, x)
        if inside is ONE and kind == "sum" and domain.kind == nodes.NUMBER:
            return app("card", self._write(domain))
        if (
            domain.kind == nodes.NUMBER
            and (kind, inside) in (("all", FALSE), ("any", TRUE))
            and self.tidy
        ):
            return app("==" if kind == "all" else ">", app("card", self._write(domain)), number(0))
        for name in sorted((domain.names | inside.names) - {label}):
            if name != COORDINATES.label and nodes.symbol(name) not in self._outcomes:
                self.name(name)
        variable, test = self.name(label), None
        if domain.op == "set" or kind == "set":
            test = self._write(inside if kind == "set" else domain.args[1](x))
            domain = domain if kind == "set" else domain.args[0]
        written = Var(variable) if kind == "set" else self._write(inside)
        where = Var("Coordinates") if domain is COORDINATES else self._write(domain)
        del self.names[label]
        if domain.op == "interval" and kind == "sum":
            return app("integral", written, Var(variable), *map(self._write, domain.args))
        kind = "maximum" if kind == "sup" and domain.kind == nodes.NUMBER else kind
        return Bind(kind, variable, where, test, written).term


def _at_every(node: Node, outcome: Node) -> Node:
    """With this outcome for each that the condition is plainly about all of."""
    if node.op == "and":
        return nodes.conjunction(_at_every(part, outcome) for part in node.args)
    if node.op != "all":
        return node
    domain, body = node.args
    if domain is OUTCOMES:
        return body(outcome)
    return nodes.over("all", domain, lambda x: _at_every(body(x), outcome))


def _negated(function: Node) -> Node:
    return nodes.lam(lambda x: -function(x))


def _is_negative(term: Node) -> bool:
    signs = [weight < 0 for monomial, weight in term.terms if monomial is not ONE]
    return 2 * sum(signs) > len(signs)


def _has_minus(term: Term) -> bool:
    is_product = isinstance(term, App) and term.op in ("mul", "div")
    return isinstance(term, App) and (_has_minus(term.args[0]) if is_product else term.op == "neg")


def _replaced(term: Node, atom: Node, value: Node) -> Node:
    """Only where the atom is a factor of a monomial."""
    products = (
        nodes.product(value if f is atom else f for f in m.factors) * c for m, c in term.terms
    )
    return sum(products, ZERO)


def _with_minus_inside(term: Term) -> Term:
    """`-a*b`, which needs no brackets, for `-(a*b)`."""
    match term:
        case App("neg", (App("mul" | "div" as op, (first, second)),)):
            return app(op, _with_minus_inside(app("neg", first)), second)
        case App("add" | "sub" as op, (first, second)):
            return app(op, _with_minus_inside(first), second)
    return term


def _truth(value: Node) -> Term:
    return app("==" if value is TRUE else "!=", number(Fraction(0)), number(0))


def _is_square(term: Term) -> bool:
    match term:
        case App("pow", (App("norm", _), exponent)):
            return exponent == number(2)
    return False

"""Which letters of a claim are vectors and matrices, and its products in the language of claims.

Without matrices, `u^T v` is an inner product. With them, the claim is read entry by entry, for
square matrices of any size, so that no proof can take two of them to commute.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import count

from pacsym.audit.extract import structure
from pacsym.audit.extract.hypotheses import sides
from pacsym.audit.extract.letters import MAYBE_MATRIX, Traits, letter_of
from pacsym.kernel.language.terms import App, Num, Relation, Term, Var, app, number

SIZE, ROW, COLUMN = Var("dimension"), Var("row"), Var("column")

# Whether it has rows, and whether it has columns.
Shape = tuple[bool, bool]
_NUMBER, _VECTOR, _MATRIX = (False, False), (True, False), (True, True)
_LINEAR = ("neg", "div", "sum", "if", "E", "E_over", "E_given", "integral")
_LARGEST_ENTRYWISE = 90
_IDENTITIES = frozenset((Var("I"), Var("I_bf")))
_TRACES = ("Tr", "tr", "trace", "Trace")
_RATE = re.compile(r"(alpha|beta|gamma|eta|lambda|eps|rho|tau|sigma|[cknmtL])(_.*)?")


class Misfit(Exception):
    """Its vectors and matrices do not fit together."""


def _key(leaf: Term) -> tuple[str, int]:
    return structure.head(leaf), len(structure.arguments(leaf))


class Shapes:
    def __init__(self, terms: Sequence[Term], traits: Mapping[str, Traits]) -> None:
        self.traits = traits
        self.known: dict[tuple[str, int], Shape] = {}
        self.parts = [part for term in terms for part, _ in structure.occurrences(term)]
        self.indices = (Var(f"k_{k}") for k in count(1))
        for leaf in filter(structure.head, self.parts):
            name, arity = _key(leaf)
            is_call = isinstance(leaf, App) and leaf.op == "call"
            if name.startswith("hessian") or (self.is_a(leaf, "matrix") and arity < 2):
                self.known[_key(leaf)] = _MATRIX
            elif name.startswith("gradient") or ("_bf" in name and arity < 2 and not is_call):
                self.known[_key(leaf)] = _VECTOR
        for _ in range(2):
            for part in self.parts:
                self.infer(part)

    def is_a(self, leaf: Term, *traits: str) -> bool:
        return any(trait in self.traits.get(structure.head(leaf), ()) for trait in traits)

    def infer(self, part: Term) -> None:
        match part:
            case App("dot" | "norm" | "transpose", args):
                for arg in args:
                    self.force(arg, may_be_matrix=part.op != "dot")
            case App("call", (Var(name), arg)) if name in _TRACES:
                for leaf, _ in structure.leaves(arg):
                    if structure.head(leaf)[0].isupper():
                        self.known.setdefault(_key(leaf), _MATRIX)
            case App("add" | "sub" | "==", args) if any(map(self.is_vector, args)):
                for arg in args:
                    self.force(arg)
            case App("mul"):
                self.infer_product(structure.factors(part))

    def infer_product(self, factors: list[Term]) -> None:
        """What follows a transpose ends in a vector, and a capital before a vector is a matrix."""
        for place, factor in enumerate(factors[:-1]):
            rest = factors[place + 1 :]
            if _transposed(factor) is not None and _transposed(rest[0]) is None:
                end = next((k for k, f in enumerate(rest) if _transposed(f) is not None), len(rest))
                self.force(structure.multiplied(rest[:end]), may_be_matrix=True)
            is_capital = structure.head(factor)[:1].isupper() and _key(factor) not in self.known
            if is_capital and self.is_a(factor, MAYBE_MATRIX) and self.is_vector(rest[0]):
                self.known[_key(factor)] = _MATRIX

    def force(self, term: Term, may_be_matrix: bool = False) -> None:
        """Take it to be a vector."""
        if name := structure.head(term):
            is_matrix = may_be_matrix and name[0].isupper() and not self.is_a(term, "vector")
            self.known.setdefault(_key(term), _MATRIX if is_matrix else _VECTOR)
        elif isinstance(term, App) and term.op in ("add", "sub", *_LINEAR):
            for arg in term.args[: 2 if term.op in ("add", "sub") else 1]:
                self.force(arg, may_be_matrix)
        elif isinstance(term, App) and term.op == "mul":
            factors = [f for f in structure.factors(term) if any(structure.leaves(f))]
            sure = [f for f in factors if self.is_vector(f) or self.is_a(f, "vector")]
            likely = [
                f
                for f in factors
                if not _RATE.fullmatch(structure.head(f)) and self.may_be_vector(f)
            ]
            for chosen in (sure or likely or factors)[-1:]:
                self.force(chosen, may_be_matrix)
                for factor in factors[: factors.index(chosen)]:
                    if self.may_be_matrix(factor):
                        self.known.setdefault(_key(factor), _MATRIX)

    def may_be_vector(self, term: Term) -> bool:
        if isinstance(term, App) and not structure.head(term):
            return term.op in ("add", "sub", "mul", *_LINEAR) and self.may_be_vector(
                term.args[-1 if term.op in ("add", "sub", "mul") else 0]
            )
        return not isinstance(term, Num) and not self.is_a(term, "number")

    def may_be_matrix(self, factor: Term) -> bool:
        name = structure.head(factor)
        is_scalar = any(
            factor in structure.factors(part.args[-1])
            for part in self.parts
            if isinstance(part, App) and part.op in ("div", "sqrt")
        )
        return name[:1].isupper() and not (
            is_scalar or self.is_a(factor, "number") or _RATE.fullmatch(name)
        )

    def is_vector(self, term: Term) -> bool:
        if structure.head(term):
            return self.known.get(_key(term)) == _VECTOR
        if isinstance(term, App) and term.op in ("add", "sub", "mul"):
            is_closed = any(_transposed(factor) is not None for factor in structure.factors(term))
            return not is_closed and any(map(self.is_vector, term.args))
        return isinstance(term, App) and term.op in _LINEAR and self.is_vector(term.args[0])

    def with_inner_products(self, term: Term) -> Term:
        term = structure.with_arguments(term, self.with_inner_products)
        factors = structure.factors(term)
        for place, factor in enumerate(factors[:-1]):
            if (left := _transposed(factor)) is not None:
                rest = structure.multiplied(factors[place + 1 :])
                if self.is_vector(rest):
                    return structure.multiplied([*factors[:place], app("dot", left, rest)])
        return term

    def translated(self, claim: Relation) -> Relation:
        """Raises Misfit if matrices are declared, and it cannot be read with them."""
        is_declared = _MATRIX in self.known.values()
        maybe = {_key(p) for p in self.parts if self.is_a(p, MAYBE_MATRIX)} - self.known.keys()
        products = [
            part for part in self.parts if isinstance(part, App) and part.op in ("mul", "pow")
        ]
        inside = ({_key(leaf) for leaf, _ in structure.leaves(term)} & maybe for term in products)
        is_tangled = any(len({letter_of(name) for name, _ in keys}) > 1 for keys in inside)
        if is_declared or is_tangled:
            before, self.known = self.known, self.known | dict.fromkeys(maybe, _MATRIX)
            try:
                return self.entrywise(claim)
            except Misfit:
                if is_declared:
                    raise
                self.known = before
        return structure.on_sides(claim, self.with_inner_products)

    def entrywise(self, claim: Relation) -> Relation:
        if structure.size(*sides(claim)) > _LARGEST_ENTRYWISE:
            raise Misfit
        for part in self.parts:
            factors = structure.factors(part)
            if len(factors) > 1 and self.shape(factors[-2]) == _MATRIX:
                self.force(factors[-1], may_be_matrix=True)
        for part in self.parts * 2:
            self.infer(part)
        shapes = {self.shape(side) for side in sides(claim) if side != number(0)}
        if len(shapes) > 1 or (claim.sign != "==" and shapes != {_NUMBER}):
            raise Misfit
        claim = structure.on_sides(claim, lambda side: self.entry(side, ROW, COLUMN))
        self.known.clear()
        return claim

    def shape(self, term: Term) -> Shape:
        match term:
            case App("transpose", (inner,)):
                rows, columns = self.shape(inner)
                return columns, rows
            case App("add" | "sub", args):
                return max(map(self.shape, args))
            case App("mul", args):
                left, right = map(self.shape, args)
                return max(left, right) if _NUMBER in (left, right) else (left[0], right[1])
            case App(op, (first, *_)) if op in (*_LINEAR, "pow"):
                return self.shape(first)
        return self.known.get(_key(term), _NUMBER)

    def entry(self, term: Term, row: Term, column: Term) -> Term:
        """Its entry in this row and column, of which it may need neither."""
        rows, columns = shape = self.shape(term)
        indices = [*[row] * rows, *[column] * columns]
        match term:
            case App("transpose", (inner,)):
                return self.entry(inner, column, row)
            case App("add" | "sub" as op, args):
                if {self.shape(arg) for arg in args} != {shape}:
                    raise Misfit
                return App(op, tuple(self.entry(arg, row, column) for arg in args))
            case App("mul", (left, right)):
                return self.product(left, right, row, column)
            case App("pow", (base, Num(power))) if shape == _MATRIX and power in (2, 3):
                return self.entry(structure.multiplied([base] * int(power)), row, column)
            case App("dot" | "norm" as op, args) if self.shape(args[0]) == _VECTOR:
                total = self.product(app("transpose", args[0]), args[-1], row, column)
                return total if op == "dot" else app("sqrt", total)
            case App("call", (Var(name), inner)) if name in _TRACES:
                k = next(self.indices)
                if self.shape(inner) == _NUMBER:
                    return self.entry(inner, row, column)
                if self.shape(inner) != _MATRIX:
                    raise Misfit
                return app("sum", self.entry(inner, k, k), k, number(1), SIZE)
            case App(op, (first, *rest)) if op in _LINEAR:
                if op == "div" and self.shape(rest[0]) != _NUMBER:
                    raise Misfit
                others = [self.entry(rest[0], row, column)] if op == "div" else rest
                return app(op, self.entry(first, row, column), *others)
            case Var("I" | "I_bf") if shape == _MATRIX:
                return app("ind", app("==", row, column))
            case Var() | App("entry") if indices:
                return app("entry", Var(structure.head(term)), *structure.arguments(term), *indices)
        if indices:
            return app("call", Var("entry_of"), term, *indices)
        if structure.head(term) or not isinstance(term, App):
            return term
        if any(self.shape(arg) != _NUMBER for arg in structure.arguments(term)):
            return app("call", Var(f"{term.op}_of"), *structure.arguments(term))
        return structure.with_arguments(term, lambda arg: self.entry(arg, row, column))

    def product(self, left: Term, right: Term, row: Term, column: Term) -> Term:
        shapes = self.shape(left), self.shape(right)
        if _NUMBER in shapes or not (shapes[0][1] or shapes[1][0]):
            return app("mul", self.entry(left, row, column), self.entry(right, row, column))
        if shapes[0][1] != shapes[1][0]:
            raise Misfit
        # Multiplied out, an identity matrix needs no sum.
        if left in _IDENTITIES or right in _IDENTITIES:
            return self.entry(right if left in _IDENTITIES else left, row, column)
        match left, right:
            case App("add" | "sub" as op, parts), _ if _IDENTITIES & {*parts}:
                return App(op, tuple(self.entry(app("mul", p, right), row, column) for p in parts))
            case _, App("add" | "sub" as op, parts) if _IDENTITIES & {*parts}:
                return App(op, tuple(self.entry(app("mul", left, p), row, column) for p in parts))
        k = next(self.indices)
        summand = app("mul", self.entry(left, row, k), self.entry(right, k, column))
        return app("sum", summand, k, number(1), SIZE)


def in_one_dimension(term: Term) -> Term:
    """What it is where each vector and matrix has a single entry."""
    term = structure.with_arguments(term, in_one_dimension)
    match term:
        case App("transpose", (inner,)):
            return inner
        case App("dot" | "norm" as op, args):
            return App("mul" if op == "dot" else "abs", args)
        case App("call", (Var(name), inner)) if name in (*_TRACES, "det"):
            return inner
    return number(1) if re.fullmatch("I|I_bf|ones_bf", structure.head(term)) else term


def _transposed(factor: Term) -> Term | None:
    match factor:
        case App("transpose", (inner,)):
            return inner
        case App("neg", (App("transpose", (inner,)),)):
            return app("neg", inner)
    return None

"""Terms to SymPy, keeping both the value and the domain."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sympy

from pacsym.kernel import limits
from pacsym.kernel.language.functions import NAMED
from pacsym.kernel.language.parser import parse_term
from pacsym.kernel.language.terms import (
    OPERATORS,
    SIGNS,
    App,
    Bind,
    Formula,
    Num,
    Relation,
    Term,
    Var,
    binding,
    substitute,
    variables,
)
from pacsym.syntax.declared import Declared
from pacsym.syntax.sympy_objects import (
    CONNECTIVES,
    CONSTANTS,
    FUNCTIONS,
    MOMENTS,
    Condition,
    ForwardProduct,
    ForwardSum,
    Quantity,
    StandIn,
    is_condition,
    symbol,
)

_BINDERS = {"sum": ForwardSum, "prod": ForwardProduct, "integral": sympy.Integral}


def to_sympy(
    item: Term | Relation | Formula,
    integers: Iterable[str] = (),
    *,
    symbols: Mapping[str, sympy.Expr] | None = None,
    evaluate: bool = False,
    given: Iterable[Formula] = (),
) -> sympy.Basic:
    """The SymPy form of a term, a condition or a declaration. A relation never collapses to True.

    Variables become symbols without assumptions, except for `integers`, for those named in
    `symbols`, and for those that `given` declares random. What SymPy has no object for is a
    `StandIn`. With `evaluate`, SymPy tidies the terms, which may widen their domain.

    >>> term = parse_term("log2(8) + x/x")
    >>> to_sympy(term), to_sympy(term, evaluate=True)
    (log2(8) + x/x, 4)
    """
    known = {name: symbol(name, integer=True) for name in integers} | dict(symbols or {})
    if isinstance(item, Relation):
        item = Formula((item.left, item.right), (item.sign,))
    term = item.condition if isinstance(item, Formula) else item
    return _Writer(known, evaluate, Declared.of(given)).write(term)


def connect(connective: type[sympy.Basic], parts: Sequence[sympy.Basic]) -> sympy.Basic:
    """A connective as it stands. SymPy would turn `x < 1 <= x` into False."""
    formula = sympy.Basic.__new__(connective, *parts)
    if connective not in (sympy.Implies, sympy.Not):
        formula._argset = frozenset(parts)
    return formula


class _Writer:
    def __init__(
        self, symbols: Mapping[str, sympy.Expr], evaluate: bool, declared: Declared
    ) -> None:
        self.symbols, self.evaluate, self.declared = symbols, evaluate, declared

    def write(self, term: Term) -> sympy.Expr:
        if bind := binding(term):
            return self.binder(bind)
        match term:
            case Num(value):
                return sympy.Rational(value.numerator, value.denominator)
            case Var(name):
                return self.maybe_random(
                    name, self.symbols[name] if name in self.symbols else symbol(name)
                )
            case App("entry", (Var(name), *indices)):
                return self.maybe_random(
                    name, sympy.IndexedBase(symbol(name))[*map(self.write, indices)]
                )
            case App("call", (Var(name), *args)):
                return sympy.Function(name)(*map(self.write, args))
            case App(op, args) if op in SIGNS:
                return sympy.Rel(*map(self.write, args), op, evaluate=False)
            case App(op, args) if op in CONNECTIVES:
                return connect(CONNECTIVES[op], [self.condition(arg) for arg in args])
            case App(op, args) if op in MOMENTS:
                from pacsym.syntax.sympy_random import UNEVALUATED

                return UNEVALUATED[op](*map(self.condition if op == "Pr" else self.write, args))
            case App(op, args) if op in (*OPERATORS, *CONSTANTS, *FUNCTIONS):
                return self.apply(op, *map(self.write, args))
            case App(op, args) if self.evaluate and (text := op in NAMED and NAMED[op].definition):
                values = dict(zip(NAMED[op].parameters, args, strict=True))
                return self.write(substitute(parse_term(text), values))
        return self.stand_in(term)

    def condition(self, term: Term) -> sympy.Basic:
        """SymPy takes a symbol for a condition, but not an entry."""
        is_entry = isinstance(term, App) and term.op in ("entry", "call")
        return self.stand_in(term, Condition) if is_entry else self.write(term)

    def maybe_random(self, name: str, value: sympy.Expr) -> sympy.Expr:
        if name not in self.declared.random - self.declared.defined:
            return value
        from pacsym.syntax.sympy_random import as_random

        return as_random(value)

    def binder(self, bind: Bind) -> sympy.Expr:
        ends = bind.term.args[2:]
        if bind.kind not in _BINDERS or bind.filter is not None or len(ends) != 2:
            return self.stand_in(bind.term)
        outer = {name: value for name, value in self.symbols.items() if name != bind.variable}
        declared = self.declared._replace(random=self.declared.random - {bind.variable})
        body = _Writer(outer, self.evaluate, declared).write(bind.body)
        return _BINDERS[bind.kind](body, (symbol(bind.variable), *map(self.write, ends)))

    def stand_in(self, term: Term, kind: type[StandIn] | None = None) -> sympy.Expr:
        kind = kind or (Condition if is_condition(term) else Quantity)
        return kind.of(term, {name: self.write(Var(name)) for name in variables(term)})

    def apply(self, op: str, *args: sympy.Expr) -> sympy.Expr:
        match op, args:
            case "e" | "pi" | "oo", _:
                return CONSTANTS[op]
            case "neg", (sympy.oo,):
                return -sympy.oo
            case "neg", (operand,):
                return self.scale(operand, sympy.S.NegativeOne)
            case "add", _:
                return self.join(sympy.Add, *args)
            case "sub", (left, right):
                return self.join(sympy.Add, left, self.apply("neg", right))
            case "mul", _:
                return self.join(sympy.Mul, *args)
            case "div", (top, bottom):
                for factor in sympy.Mul.make_args(bottom):
                    if factor.is_Integer and factor != 0:
                        top = self.scale(top, 1 / factor)
                    else:
                        inverse = self.power(factor, sympy.S.NegativeOne)
                        top = inverse if top == 1 else self.join(sympy.Mul, top, inverse)
                return top
            case "pow", (base, exponent):
                return self.power(base, exponent)
            case "sqrt", (operand,):
                return self.power(operand, sympy.S.Half)
            case "lambertw", (point, branch):
                return sympy.LambertW(
                    *(args if branch else (point,)), evaluate=self.may_evaluate(point)
                )
        explodes = op in ("factorial", "gamma", "binomial", "harmonic") and all(
            arg.is_Rational and abs(arg) > limits.EXACT_BITS for arg in args
        )
        return FUNCTIONS[op](*args, evaluate=self.may_evaluate(*args) and not explodes)

    def may_evaluate(self, *operands: sympy.Expr) -> bool:
        powers = (power for operand in operands for power in operand.atoms(sympy.Pow))
        return self.evaluate and not any(_is_huge(*power.args) for power in powers)

    def join(self, operation: Any, *operands: sympy.Expr) -> sympy.Expr:
        parts = (part for x in operands for part in operation.make_args(x))
        return operation(*parts, evaluate=self.may_evaluate(*operands))

    def scale(self, expr: sympy.Expr, ratio: sympy.Rational) -> sympy.Expr:
        factors = list(sympy.Mul.make_args(expr))
        if factors[0].is_Rational:
            ratio *= factors.pop(0)
        return self.join(sympy.Mul, *([] if ratio == 1 else [ratio]), *factors)

    def power(self, base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
        evaluate = self.may_evaluate(base, exponent) and not _is_huge(base, exponent)
        return sympy.Pow(base, exponent, evaluate=evaluate)


def _is_huge(base: sympy.Expr, exponent: sympy.Expr) -> bool:
    """Whether SymPy would write out more digits for this power than Python will print."""
    scale = sympy.Mul.make_args(base)[0]
    digits = math.log10(max(abs(scale.p), scale.q)) if scale.is_Rational else 0
    return bool(exponent.is_Rational and digits * abs(exponent) > limits.NUMBER_DIGITS)

"""Terms to SymPy and back, keeping both the value and the domain."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import combinations_with_replacement
from typing import Any

import sympy
from sympy.codegen.cfunctions import log2
from sympy.core.function import AppliedUndef
from sympy.printing.latex import tex_greek_dictionary

from pacsym.kernel import limits
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.parser import check_height, parse_term
from pacsym.kernel.language.terms import (
    App,
    Formula,
    Num,
    Relation,
    Term,
    Var,
    app,
    number,
    subterms,
)
from pacsym.syntax.sympy_symbols import name_of, symbols_of

_FUNCTIONS = {
    "exp": sympy.exp,
    "log": sympy.log,
    "log2": log2,
    "abs": sympy.Abs,
    "floor": sympy.floor,
    "ceil": sympy.ceiling,
    "factorial": sympy.factorial,
    "gamma": sympy.gamma,
    "sinh": sympy.sinh,
    "cosh": sympy.cosh,
    "tanh": sympy.tanh,
    "min": sympy.Min,
    "max": sympy.Max,
    "binomial": sympy.binomial,
}
_NAMES = {function: name for name, function in _FUNCTIONS.items()}
_CONSTANTS = {"e": sympy.E, "pi": sympy.pi}
MIRRORED = {"<": ">", "<=": ">=", "==": "==", "!=": "!=", ">=": "<=", ">": "<"}

# Every epsilon is named eps here, and SymPy would typeset that as three letters.
tex_greek_dictionary.setdefault("eps", r"\varepsilon")


class ForwardSum(sympy.Sum):  # type: ignore[misc]
    """A sum that is 0 when its limits are reversed. SymPy's own then counts backwards."""

    def doit(self, **hints: Any) -> sympy.Expr:
        if any((high - low).is_negative for _, low, high in self.limits):
            return sympy.S.Zero
        if len(self.limits) > 1:
            index, low, high = self.limits[-1]
            if (high - low).is_Integer:
                inner = ForwardSum(self.function, *self.limits[:-1])
                parts = (inner.subs(index, low + step) for step in range(high - low + 1))
                return sympy.Add(*(part.doit(**hints) for part in parts))
        return super().doit(**hints)

    def _eval_evalf(self, prec: int) -> sympy.Expr | None:
        total = self.doit() if self.is_number else self
        return None if total.has(ForwardSum) else total._eval_evalf(prec)


def to_sympy(
    item: Term | Relation | Formula,
    integers: Iterable[str] = (),
    *,
    symbols: Mapping[str, sympy.Expr] | None = None,
    evaluate: bool = False,
) -> sympy.Basic:
    """The SymPy form of a term, relation or chain. A relation never collapses to True.

    Variables become symbols without assumptions, except for `integers` and for those named in
    `symbols`. With `evaluate`, SymPy tidies the terms, which may widen their domain.

    >>> term = parse_term("log2(8) + x/x")
    >>> to_sympy(term), to_sympy(term, evaluate=True)
    (log2(8) + x/x, 4)
    """
    known = {name: sympy.Symbol(name, integer=True) for name in integers} | dict(symbols or {})
    write = _Writer(known, evaluate).write
    if not isinstance(item, Relation | Formula):
        return write(item)
    relations = [
        sympy.Rel(write(relation.left), write(relation.right), relation.sign, evaluate=False)
        for relation in (item.relations if isinstance(item, Formula) else (item,))
    ]
    return relations[0] if len(relations) == 1 else connect(sympy.And, relations)


def connect(connective: type[sympy.Basic], parts: Sequence[sympy.Basic]) -> sympy.Basic:
    """An And, Implies or Equivalent as it stands. SymPy would turn `x < 1 <= x` into False."""
    formula = sympy.Basic.__new__(connective, *parts)
    if connective is not sympy.Implies:
        formula._argset = frozenset(parts)
    return formula


class _Writer:
    def __init__(self, symbols: Mapping[str, sympy.Expr], evaluate: bool) -> None:
        self.symbols, self.evaluate = symbols, evaluate

    def write(self, term: Term) -> sympy.Expr:
        match term:
            case Num(value):
                return sympy.Rational(value.numerator, value.denominator)
            case Var(name):
                return self.symbols[name] if name in self.symbols else sympy.Symbol(name)
            case App("sum", (summand, Var(index), low, high)):
                outer = {name: value for name, value in self.symbols.items() if name != index}
                body = _Writer(outer, self.evaluate).write(summand)
                return ForwardSum(body, (sympy.Symbol(index), self.write(low), self.write(high)))
            case App(op, args):
                return self.apply(op, *map(self.write, args))

    def apply(self, op: str, *args: sympy.Expr) -> sympy.Expr:
        match op, args:
            case "e" | "pi", _:
                return _CONSTANTS[op]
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
        explodes = op in ("factorial", "gamma", "binomial") and all(
            arg.is_Rational and abs(arg) > limits.EXACT_BITS for arg in args
        )
        return _FUNCTIONS[op](*args, evaluate=self.may_evaluate(*args) and not explodes)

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


def from_sympy(expr: sympy.Basic, given: Iterable[Formula] = ()) -> Term | Formula:
    """The term or chain that means what `expr` means, or an InputError if there is none.

    A Float is the decimal that it prints. A `Sum` that may have reversed limits, for all that
    `given` and the symbols' assumptions plainly say, is read with its backward part written out.

    >>> from pacsym.syntax.plain import to_plain
    >>> m, eps = sympy.symbols("m epsilon")
    >>> to_plain(from_sympy((1 - eps) ** m <= 12.611 / sympy.sqrt(m)))
    '(1 - eps)^m <= 12.611/sqrt(m)'
    """
    if isinstance(expr, sympy.logic.boolalg.BooleanAtom):
        raise InputError(
            f"got a bare {expr}: the relation was evaluated before pacsym saw it. Pass it as text, "
            "or build it with Eq, Ne, Le, Lt, Ge or Gt and evaluate=False"
        )
    try:
        symbols = symbols_of(expr)
        reader = _Reader(_margins(given, symbols) if expr.has(sympy.Sum) else ())
        if isinstance(expr, sympy.And):
            return _chain([reader.relation(part) for part in expr._args])
        if isinstance(expr, sympy.Rel):
            return _chain([reader.relation(expr)])
        return check_height(reader.term(expr))
    except RecursionError:
        raise InputError("the expression nests too deeply: split it up") from None


def is_readable(expr: sympy.Expr) -> bool:
    """Whether `from_sympy` knows the outermost operation of `expr`."""
    numbers = (sympy.Symbol, sympy.Rational, sympy.Float, *map(type, _CONSTANTS.values()))
    operations = (sympy.Add, sympy.Mul, sympy.Pow, sympy.Sum, sympy.LambertW, sympy.UnevaluatedExpr)
    return isinstance(expr, (*numbers, *operations, *_NAMES))


def _margins(given: Iterable[Formula], symbols: Mapping[str, sympy.Expr]) -> list[sympy.Expr]:
    """Polynomials that the givens make nonnegative."""
    margins = []
    for relation in (relation for formula in given for relation in formula.relations):
        gap = app("sub", relation.left, relation.right)
        if all(t.op in ("add", "sub", "neg", "mul") for t in subterms(gap) if isinstance(t, App)):
            margin = to_sympy(gap, symbols=symbols, evaluate=True)
            margins += [margin] if relation.sign in (">", ">=", "==") else []
            margins += [-margin] if relation.sign in ("<", "<=", "==") else []
    return margins


class _Reader:
    def __init__(self, margins: Sequence[sympy.Expr]) -> None:
        self.margins = margins

    def relation(self, expr: sympy.Basic) -> Relation:
        if not isinstance(expr, sympy.Rel):
            raise InputError(f"{expr} is not a relation between two terms")
        left, right = (check_height(self.term(side)) for side in expr.args)
        return Relation(left, expr.rel_op, right)

    def term(self, expr: sympy.Basic) -> Term:
        if isinstance(expr, sympy.Symbol):
            return Var(name_of(expr))
        if isinstance(expr, sympy.Float):
            return parse_term(str(expr))
        if isinstance(expr, sympy.Rational | sympy.Mul):
            return self.product(sympy.Mul.make_args(expr))
        if isinstance(expr, sympy.Add):
            return self.total(expr.args)
        if isinstance(expr, sympy.Pow):
            return self.product([expr]) if _is_reciprocal(expr) else self.power(*expr.args)
        if isinstance(expr, sympy.Sum):
            return self.sum(expr.function, expr.limits, isinstance(expr, ForwardSum))
        if isinstance(expr, sympy.UnevaluatedExpr):
            return self.term(expr.args[0])
        if isinstance(expr, sympy.log) and len(expr.args) == 2:
            return app("div", *(app("log", self.term(arg)) for arg in expr.args))
        if isinstance(expr, sympy.LambertW) and expr.args[1:] in ((), (0,), (-1,)):
            return app("lambertw", self.term(expr.args[0]), number(int(sum(expr.args[1:]))))
        if type(expr) in _NAMES:
            return app(_NAMES[type(expr)], *map(self.term, expr.args))
        for name, constant in _CONSTANTS.items():
            if expr is constant:
                return app(name)
        raise InputError(_why_unreadable(expr))

    def total(self, summands: Sequence[sympy.Expr]) -> Term:
        first = next((i for i, summand in enumerate(summands) if not _has_minus(summand)), 0)
        total = self.term(summands[first])
        for summand in (*summands[:first], *summands[first + 1 :]):
            if _has_minus(summand):
                scale, *rest = sympy.Mul.make_args(summand)
                total = app("sub", total, self.product([-scale, *rest]))
            else:
                total = app("add", total, self.term(summand))
        return total

    def product(self, factors: Sequence[sympy.Expr]) -> Term:
        top: list[Term] = []
        bottom: list[Term] = []
        negative = False
        for factor in factors:
            if factor.is_Rational:
                negative ^= factor.p < 0
                top += [_natural(abs(factor.p))] if abs(factor.p) != 1 else []
                bottom += [_natural(factor.q)] if factor.q != 1 else []
            elif _is_reciprocal(factor):
                bottom.append(self.power(factor.base, -factor.exp))
            else:
                top.append(self.term(factor))
        first, *rest = top or [number(1)]
        times = partial(app, "mul")
        numerator = reduce(times, rest, app("neg", first) if negative else first)
        return app("div", numerator, reduce(times, bottom)) if bottom else numerator

    def power(self, base: sympy.Expr, exponent: sympy.Expr) -> Term:
        if exponent is sympy.S.One:
            return self.term(base)
        if exponent is sympy.S.Half:
            return app("sqrt", self.term(base))
        return app("pow", self.term(base), self.term(exponent))

    def sum(self, summand: sympy.Expr, ranges: Sequence[sympy.Tuple], forward: bool) -> Term:
        if not ranges:
            return self.term(summand)
        index, low, high = ranges[-1]
        variable, first, last = map(self.term, (index, low, high))
        outer = [margin for margin in self.margins if not margin.has(index)]
        if forward or self.is_nonnegative(high - low + 1):
            shadows = (high - low).has(index)
            inside = _Reader(outer if shadows else [*outer, index - low, high - index])
            return app("sum", inside.sum(summand, ranges[:-1], forward), variable, first, last)
        body = _Reader(outer).sum(summand, ranges[:-1], forward)
        backward = app("sum", body, variable, self.term(high + 1), self.term(low - 1))
        return app("sub", app("sum", body, variable, first, last), backward)

    def is_nonnegative(self, expr: sympy.Expr) -> bool:
        return any(
            (expr - sum(used)).is_nonnegative
            for count in range(4)
            for used in combinations_with_replacement(self.margins[-12:], count)
        )


def _has_minus(expr: sympy.Expr) -> bool:
    scale = sympy.Mul.make_args(expr)[0]
    return bool(scale.is_Number and scale.is_negative)


def _is_reciprocal(expr: sympy.Expr) -> bool:
    return bool(expr.is_Pow and expr.exp.is_Rational and expr.exp < 0)


def _natural(value: int) -> Term:
    """A literal, or powers in place of the digits of a huge round number such as 2^73129."""
    powers: list[Term] = []
    for prime in (2, 3, 5, 7):
        if value >= 10**limits.NUMBER_DIGITS and (count := sympy.multiplicity(prime, value)):
            powers.append(app("pow", number(prime), number(int(count))))
            value //= prime**count
    if value >= 10**limits.NUMBER_DIGITS:
        raise InputError(f"a number has over {limits.NUMBER_DIGITS} digits: pass it as text")
    literal: list[Term] = [] if powers and value == 1 else [Num(Fraction(value))]
    return reduce(partial(app, "mul"), literal + powers)


def _why_unreadable(expr: sympy.Basic) -> str:
    if expr in (sympy.oo, -sympy.oo, sympy.zoo, sympy.nan, sympy.I):
        return f"{expr} is not a real number, and claims are about real numbers only"
    if isinstance(expr, AppliedUndef):
        return f"unknown function {expr.name!r}: put a variable in place of {expr}"
    if isinstance(expr, sympy.LambertW):
        return "the real branches of LambertW are 0 and -1"
    return (
        f"cannot read SymPy's {type(expr).__name__} in {expr}: a claim compares terms made of "
        f"arithmetic, powers, finite sums, LambertW and {', '.join(sorted(_FUNCTIONS))}"
    )


def _chain(relations: Sequence[Relation]) -> Formula:
    """Put the relations of an `And` end to end, turning some round if need be."""
    ends = [side for relation in relations for side in (relation.left, relation.right)]
    odd = [side for side in ends if ends.count(side) % 2]
    lefts = [relation.left for relation in relations]
    start = max(odd or ends, key=lambda side: 2 * lefts.count(side) - ends.count(side))
    # Hierholzer's walk: it uses every relation once whenever that can be done.
    unused, path = list(relations), [(start, "")]
    trail: list[tuple[Term, str]] = []
    while path:
        here = path[-1][0]
        exits = [(r, r.right, r.sign) for r in unused if r.left == here]
        exits += [(r, r.left, MIRRORED[r.sign]) for r in unused if r.right == here]
        if exits:
            unused.remove(exits[0][0])
            path.append(exits[0][1:])
        else:
            trail.append(path.pop())
    if unused or len(set(odd)) > 2:
        raise InputError("the relations of this And do not form one chain: check each on its own")
    terms, signs = zip(*reversed(trail), strict=True)
    return Formula(terms, signs[1:])

"""SymPy to terms, keeping both the value and the domain."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import combinations_with_replacement
from typing import NamedTuple

import sympy
from sympy.core.function import AppliedUndef

from pacsym.kernel import limits
from pacsym.kernel.errors import InputError
from pacsym.kernel.language import terms
from pacsym.kernel.language.parser import check_height, parse_term
from pacsym.kernel.language.terms import (
    App,
    Formula,
    Num,
    Relation,
    Term,
    Var,
    app,
    is_scalar,
    number,
    substitute,
    subterms,
)
from pacsym.syntax.declared import Declared
from pacsym.syntax.indices import subscripted
from pacsym.syntax.sympy_objects import (
    CONNECTIVES,
    FUNCTIONS,
    MOMENTS,
    ForwardProduct,
    ForwardSum,
    StandIn,
    is_condition,
)
from pacsym.syntax.sympy_symbols import name_of, symbols_of
from pacsym.syntax.sympy_terms import to_sympy

_NAMES = {function: name for name, function in FUNCTIONS.items() if isinstance(function, type)}
_MIRRORED = {"<": ">", "<=": ">=", "==": "==", "!=": "!=", ">=": "<=", ">": "<"}
_MOMENTS = {name: op for op, name in MOMENTS.items()}


class Expression(NamedTuple):
    """One of a statement's formulas, given in SymPy."""

    expr: sympy.Basic

    def names(self) -> Declared:
        functions = (_function_name(call) for call in self.expr.atoms(AppliedUndef))
        random = (part for part in self.expr.atoms(sympy.Expr) if _is_random(part))
        bases = (
            part.symbol.base.label if part.symbol.is_Indexed else part.symbol for part in random
        )
        stated = (part.typed for part in self.expr.atoms(StandIn))
        own = Declared(random=frozenset(map(name_of, bases)), functions=frozenset(functions))
        return own | Declared.of(stated)

    def survey(self, declared: Declared) -> Declared:
        labels = (entry.base.label for entry in self.expr.atoms(sympy.Indexed))
        return declared | Declared(families=frozenset(map(name_of, labels)))

    def read(self, declared: Declared, facts: Sequence[Formula]) -> Term | Formula:
        line = from_sympy(self.expr, facts)
        for name, index in subscripted([line]):
            raise InputError(
                f"the symbol {name} does not depend on the index {index}: "
                "use an IndexedBase for a family, or give the symbol another name"
            )
        return line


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
        reader = _Reader(_margins(given, symbols) if expr.has(sympy.Sum, sympy.Product) else ())
        if isinstance(expr, sympy.And) and all(isinstance(part, sympy.Rel) for part in expr._args):
            return _chain([reader.relation(part) for part in expr._args])
        if isinstance(expr, sympy.Rel):
            return _chain([reader.relation(expr)])
        term = check_height(reader.term(expr))
        return Formula.of(term) if is_condition(term) else term
    except RecursionError:
        raise InputError("the expression nests too deeply: split it up") from None


def has_term(expr: sympy.Expr) -> bool:
    """Whether `from_sympy` knows the outermost operation of `expr`."""
    if isinstance(expr, sympy.Integral):
        return all(len(span) == 3 for span in expr.limits)
    numbers = (sympy.Symbol, sympy.Rational, sympy.Float, type(sympy.E), type(sympy.pi))
    operations = (sympy.Add, sympy.Mul, sympy.Pow, sympy.Sum, sympy.Product, sympy.UnevaluatedExpr)
    is_wide = isinstance(expr, sympy.Indexed | sympy.Idx | AppliedUndef | StandIn)
    is_moment = _is_random(expr) or type(expr).__name__ in _MOMENTS
    return is_wide or is_moment or isinstance(expr, (*numbers, *operations, *_NAMES))


def _margins(given: Iterable[Formula], symbols: Mapping[str, sympy.Expr]) -> list[sympy.Expr]:
    """Polynomials that the givens make nonnegative."""
    margins = []
    for relation in (
        relation for formula in given if is_scalar(formula) for relation in formula.relations
    ):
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
        if isinstance(expr, sympy.Sum | sympy.Product):
            kind = "sum" if isinstance(expr, sympy.Sum) else "prod"
            is_forward = isinstance(expr, ForwardSum | ForwardProduct)
            return self.series(kind, expr.function, expr.limits, is_forward)
        if isinstance(expr, sympy.UnevaluatedExpr):
            return self.term(expr.args[0])
        if isinstance(expr, sympy.log) and len(expr.args) == 2:
            return app("div", *(app("log", self.term(arg)) for arg in expr.args))
        if isinstance(expr, sympy.LambertW) and expr.args[1:] in ((), (0,), (-1,)):
            return app("lambertw", self.term(expr.args[0]), number(int(sum(expr.args[1:]))))
        if type(expr) in _NAMES and not isinstance(expr, sympy.LambertW):
            return app(_NAMES[type(expr)], *map(self.term, expr.args))
        if expr is sympy.E or expr is sympy.pi:
            return app("e" if expr is sympy.E else "pi")
        return self.wider(expr)

    def wider(self, expr: sympy.Basic) -> Term:
        if isinstance(expr, StandIn):
            return substitute(expr.typed, {n: self.term(value) for n, value in expr.values.items()})
        if isinstance(expr, sympy.Indexed):
            return app("entry", Var(name_of(expr.base.label)), *map(self.term, expr.indices))
        if isinstance(expr, sympy.Idx) and expr.lower is None and expr.upper is None:
            return self.term(expr.label)
        if isinstance(expr, AppliedUndef):
            return app("call", Var(_function_name(expr)), *map(self.term, expr.args))
        if isinstance(expr, sympy.Integral) and all(len(span) == 3 for span in expr.limits):
            body = _Reader(()).term(expr.function)
            for variable, low, high in expr.limits:
                body = app("integral", body, self.term(variable), self.end(low), self.end(high))
            return body
        if isinstance(expr, sympy.Rel):
            return app(expr.rel_op, *map(self.term, expr.args))
        for op, connective in CONNECTIVES.items():
            if isinstance(expr, connective):
                parts = [self.term(part) for part in expr._args]
                return app(op, *parts) if op == "not" else terms.connect(op, *parts)
        if _is_random(expr):
            if type(expr.pspace).__name__ != "PSpace" or expr.pspace.args:
                raise InputError(
                    f"the distribution of {expr} would be lost: use RandomSymbol, with no "
                    "distribution, and state what is known of it as givens"
                )
            return self.term(expr.symbol)
        if (op := _MOMENTS.get(type(expr).__name__, "")) and isinstance(expr, sympy.Expr):
            if op != "Pr" and len(expr.args) > 1 + (op == "Cov"):
                raise InputError(f"only a probability can be conditional, and {expr} is not one")
            return app(op, *map(self.term, expr.args))
        raise InputError(_why_unreadable(expr))

    def end(self, expr: sympy.Expr) -> Term:
        if expr in (sympy.oo, -sympy.oo):
            return terms.INFINITY if expr is sympy.oo else app("neg", terms.INFINITY)
        return self.term(expr)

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

    def series(
        self, kind: str, summand: sympy.Expr, ranges: Sequence[sympy.Tuple], forward: bool
    ) -> Term:
        if not ranges:
            return self.term(summand)
        index, low, high = ranges[-1]
        variable, first, last = self.term(index), self.end(low), self.end(high)
        outer = [margin for margin in self.margins if not margin.has(index)]
        if forward or high is sympy.oo or low is -sympy.oo or self.is_nonnegative(high - low + 1):
            own = [
                margin for margin in (index - low, high - index) if margin.is_finite is not False
            ]
            inside = _Reader(outer if (high - low).has(index) else [*outer, *own])
            return app(
                kind, inside.series(kind, summand, ranges[:-1], forward), variable, first, last
            )
        body = _Reader(outer).series(kind, summand, ranges[:-1], forward)
        backward = app(kind, body, variable, self.term(high + 1), self.term(low - 1))
        return app(
            "sub" if kind == "sum" else "div", app(kind, body, variable, first, last), backward
        )

    def is_nonnegative(self, expr: sympy.Expr) -> bool:
        return any(
            (expr - sum(used)).is_nonnegative
            for count in range(4)
            for used in combinations_with_replacement(self.margins[-12:], count)
        )


def _is_random(expr: sympy.Basic) -> bool:
    # By name, since sympy.stats is slow to import.
    return type(expr).__name__ in ("RandomSymbol", "RandomIndexedSymbol")


def _function_name(call: AppliedUndef) -> str:
    if call.name in ("ln", *terms.FUNCTIONS) and call.name not in ("gamma", "Phi"):
        raise InputError(f"unknown function {call.name!r}: use SymPy's own, or another name")
    if call.func.default_assumptions.keys() - sympy.Symbol("x", real=True).assumptions0.keys():
        raise InputError(f"the assumptions of {call.name} would be lost: state them as givens")
    return name_of(sympy.Symbol(call.name))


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
    if isinstance(expr, sympy.Integral):
        return f"{expr} needs both limits"
    if isinstance(expr, sympy.LambertW):
        return "the real branches of LambertW are 0 and -1"
    return (
        f"cannot read SymPy's {type(expr).__name__} in {expr}: a claim compares terms made of "
        f"arithmetic, powers, sums, products, integrals, entries, expectations, "
        f"probabilities and {', '.join(sorted(FUNCTIONS))}"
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
        exits += [(r, r.left, _MIRRORED[r.sign]) for r in unused if r.right == here]
        if exits:
            unused.remove(exits[0][0])
            path.append(exits[0][1:])
        else:
            trail.append(path.pop())
    if unused or len(set(odd)) > 2:
        raise InputError("the relations of this And do not form one chain: check each on its own")
    terms, signs = zip(*reversed(trail), strict=True)
    return Formula(terms, signs[1:])

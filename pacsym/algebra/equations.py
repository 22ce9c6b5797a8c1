"""Candidates for the roots of a term in one unknown. Some may be false, or have no value."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import permutations

from pacsym.algebra.arithmetic import (
    HALF,
    ONE,
    TWO,
    ZERO,
    E,
    add,
    divide,
    exp,
    expand,
    factors,
    is_sum,
    log,
    multiply,
    negate,
    power,
    product,
    rational,
    replaced,
    subtract,
    summands,
    tidy,
)
from pacsym.algebra.calculus import inverted, unfold
from pacsym.algebra.factoring import factored
from pacsym.algebra.letters import fresh
from pacsym.algebra.oracle import Blind, Oracle, Renamed
from pacsym.algebra.parts import Part, Stuck, apart, join, mentions, split
from pacsym.algebra.simplify import length
from pacsym.kernel.caching import memoised
from pacsym.kernel.language.functions import NAMED
from pacsym.kernel.language.terms import (
    App,
    Term,
    Var,
    app,
    number,
    substitute,
    subterms,
    variables,
)

_MOST_EQUATIONS = 60
_DEEPEST = 8
_LONGEST = 260


def roots(term: Term, x: Var, oracle: Oracle) -> list[Term]:
    """Where the term may be 0, in closed form. Lambert's W counts as one."""
    term = tidy(unfold(term))
    found = _Equation(x, oracle, [_MOST_EQUATIONS], ()).roots(term)
    if not mentions(term, x) or not _has_function(term, x):
        return found
    guesses = [ZERO, ONE, HALF, *(Var(name) for name in variables(term) if name != x.name)]
    for part in dict.fromkeys(subterms(term)):
        if isinstance(part, App) and part.op == "exp" and mentions(part, x):
            guesses += _Equation(x, oracle, [8], ()).roots(add(part.args[0], log(TWO)))
    new = (guess for guess in guesses if all(not oracle.same(guess, root) for root in found))
    return [*found, *(g for g in new if oracle.sign(substitute(term, {x.name: g})) == 0)]


@memoised
def plain_roots(term: Term, x: Var) -> list[Term]:
    """Those that come quickly and need no sign: by undoing each operation, or from a quadratic."""
    return _PlainEquation(x, Blind(), [_MOST_EQUATIONS], ()).roots(tidy(term))


def _has_function(term: Term, x: Var) -> bool:
    """Whether it is more than a polynomial, so that a root may be seen that no method finds."""
    calls = (part for part in subterms(term) if isinstance(part, App) and part.op in NAMED)
    return any(mentions(call, x) for call in calls)


def branches(term: Term, x: Var) -> list[Term]:
    """The smooth terms that an `abs`, `max` or `min` of the unknown makes this one agree with."""
    for part in subterms(term):
        if isinstance(part, App) and part.op in ("abs", "max", "min") and mentions(part, x):
            sides = (part.args[0], app("neg", part.args[0])) if part.op == "abs" else part.args
            found = (b for side in sides for b in branches(tidy(replaced(term, part, side)), x))
            return list(dict.fromkeys(found))
    return [term]


def kinks(term: Term, x: Var) -> Iterator[Term]:
    """Terms that are 0 where this one passes from one branch to another."""
    for part in subterms(term):
        if isinstance(part, App) and mentions(part, x):
            if part.op == "abs":
                yield part.args[0]
            elif part.op in ("max", "min"):
                yield from (
                    app("sub", a, b) for i, a in enumerate(part.args) for b in part.args[:i]
                )


class _Equation:
    def __init__(self, x: Var, oracle: Oracle, budget: list[int], open_: tuple[Term, ...]) -> None:
        self.x, self.oracle, self.budget, self.open = x, oracle, budget, open_

    def roots(self, term: Term) -> list[Term]:
        self.budget[0] -= 1 + int(length(term)) // 40
        is_spent = self.budget[0] < 0 or len(self.open) > _DEEPEST or length(term) > _LONGEST
        if is_spent or term in self.open or not mentions(term, self.x):
            return []
        inner = type(self)(self.x, self.oracle, self.budget, (*self.open, term))
        return list(dict.fromkeys(inner._solve(term)))

    def _solve(self, term: Term) -> list[Term]:
        if not is_sum(term):
            return [
                root
                for base, q in factors(term)[1].items()
                if (rational(q) or 1) > 0 and mentions(base, self.x)
                for root in self._equal(base, ZERO)
            ]
        if len(pieces := branches(term, self.x)) > 1:
            return [root for piece in pieces[:16] for root in self.roots(piece)]
        for method in self._methods():
            with suppress(Stuck):
                if found := method(term):
                    return found
        return []

    def _methods(self) -> tuple[Callable[[Term], list[Term]], ...]:
        return (
            self._in_one_place,
            self._logarithms,
            self._few_parts,
            self._lambert,
            self._by_factors,
            self._by_substitution,
            self._by_squaring,
        )

    def _equal(self, side: Term, level: Term) -> list[Term]:
        """Where a factor takes a value."""
        match side:
            case Var():
                return [level]
            case App(op, (inner,)) if (inverse := inverted(op, level)) is not None:
                return self.roots(subtract(inner, inverse))
            case App("floor" | "ceil", (inner,)):
                return self.roots(subtract(inner, level))
            case App("abs", (inner,)):
                return [*self.roots(subtract(inner, level)), *self.roots(add(inner, level))]
            case App("lambertw", (inner, _)):
                return self.roots(subtract(inner, multiply(level, exp(level))))
            case App("max" | "min", args):
                return [root for arg in args for root in self.roots(subtract(arg, level))]
        return self.roots(subtract(side, level))

    def _product_equal(self, varying: Term, level: Term) -> list[Term]:
        found = factors(varying)[1]
        if len(found) != 1:
            # The logarithm of a logarithm is no easier.
            if self.oracle.sign(level) == -1 or any(_has_function(base, self.x) for base in found):
                return []
            logs = (multiply(q, log(base)) for base, q in found.items())
            return self.roots(subtract(add(*logs), log(level)))
        [(base, q)] = found.items()
        side, whole = self.oracle.sign(level), rational(q)
        if mentions(q, self.x):
            return [] if side == -1 else self.roots(subtract(multiply(q, log(base)), log(level)))
        if whole is not None and whole % 2 == 1 and abs(whole) != 1 and side == -1:
            return self._equal(base, negate(power(negate(level), divide(ONE, q))))
        if side == -1 and whole not in (1, -1):
            return []
        value = power(level, divide(ONE, q)) if level != ZERO else ZERO
        has_two = whole is not None and whole % 2 == 0 and self.oracle.sign(base) != 1
        return [*(self._equal(base, negate(value)) if has_two else ()), *self._equal(base, value)]

    def _in_one_place(self, term: Term) -> list[Term]:
        varying = [part for part in summands(term) if mentions(part, self.x)]
        scale, rest = apart(varying[0], self.x)
        if len(varying) != 1 or len(factors(rest)[1]) != 1:
            return []
        return self._product_equal(rest, divide(subtract(varying[0], term), scale))

    def _few_parts(self, term: Term) -> list[Term]:
        """Two kinds of term, or three that make a quadratic."""
        x, parts = self.x, split(term, self.x)
        shapes = [part.shape.term(x) for part in parts]
        at_zero = [ZERO] if all((rational(part.degree) or 0) > 0 for part in parts) else []
        if len(parts) == 1:
            return self.roots(shapes[0])
        if len(parts) == 2:
            high, low = (1, 0) if shapes[0] == ONE else (0, 1)
            level = negate(divide(parts[low].coefficient, parts[high].coefficient))
            ratio = divide(shapes[high], shapes[low])
            is_algebraic = all(part.rate == ZERO for part in parts) and len(factors(ratio)[1]) > 1
            is_algebraic &= "log" not in repr(ratio)
            found = self._by_factors(term) or self._by_squaring(term) if is_algebraic else []
            return [*at_zero, *(found or self._product_equal(ratio, level))]
        for low, middle, high in permutations(range(3)) if len(parts) == 3 else ():
            step = divide(shapes[middle], shapes[low])
            if divide(shapes[high], shapes[middle]) == step and not _is_falling(step):
                a, b, c = (parts[place].coefficient for place in (high, middle, low))
                if self.oracle.sign(a) == -1:
                    a, b, c = map(negate, (a, b, c))
                gap = power(subtract(power(b, TWO), multiply(number(4), a, c)), HALF)
                levels = (divide(subtract(g, b), multiply(TWO, a)) for g in (negate(gap), gap))
                if self.oracle.sign(a) is None:  # this form has no hole where a is 0
                    levels = (divide(multiply(TWO, c), subtract(g, b)) for g in (negate(gap), gap))
                return [*at_zero, *(r for v in levels for r in self._product_equal(step, v))]
        return []

    def _lambert(self, term: Term) -> list[Term]:
        """`(a + b*x)*exp(k*x) + c`, times any exponential and power."""
        x, parts = self.x, split(term, self.x)
        rates = list(dict.fromkeys(part.rate for part in parts))
        if len(rates) != 2 or any(part.rest != ONE for part in parts):
            return []
        for own, other in (rates, rates[::-1]):
            k = divide(subtract(own, other), x)
            k = expand(k) if mentions(k, x) else k
            alone = [part for part in parts if part.rate == other]
            line = {
                subtract(p.degree, alone[0].degree): p.coefficient for p in parts if p.rate == own
            }
            if mentions(k, x) or len(alone) != 1 or ONE not in line or set(line) - {ZERO, ONE}:
                continue
            shift = divide(line.get(ZERO, ZERO), line[ONE])
            z = negate(
                multiply(
                    divide(alone[0].coefficient, line[ONE]), k, exp(expand(multiply(shift, k)))
                )
            )
            sides = (0,) if self.oracle.sign(z) == 1 else (0, -1)
            return [subtract(divide(app("lambertw", z, number(b)), k), shift) for b in sides]
        return []

    def _logarithms(self, term: Term) -> list[Term]:
        """A sum of logarithms, with weights in rational ratios."""
        parts = split(term, self.x)
        logs = [part for part in parts if not part.is_constant]
        pairs = []
        for part in logs:
            ratio = rational(divide(part.coefficient, logs[0].coefficient))
            match part:
                case Part(_, degree, rate, App("log", (inner,))) if (
                    ratio and degree == rate == ZERO
                ):
                    pairs.append((inner, number(ratio)))
                case _:
                    return []
        if len(pairs) < 2:
            return []
        constant = add(*(part.coefficient for part in parts if part.is_constant))
        level = exp(expand(negate(divide(constant, logs[0].coefficient))))
        return self.roots(subtract(product(Fraction(1), pairs), level))

    def _by_factors(self, term: Term) -> list[Term]:
        whole = factored(term, self.oracle)
        return self.roots(whole) if whole != term else []

    def _by_substitution(self, term: Term) -> list[Term]:
        x, t = self.x, fresh("t", term)
        inners = [inner for inner in dict.fromkeys(_insides(term)) if mentions(inner, x)]
        for inner in inners:
            if inner == x:
                continue
            renamed = tidy(replaced(term, inner, t))
            solver = _Equation(t, Renamed(self.oracle, t.name, inner), self.budget, self.open)
            if not mentions(renamed, x):
                levels = solver.roots(renamed)
                if found := [r for level in levels for r in self.roots(subtract(inner, level))]:
                    return found
                continue
            back = _Equation(x, solver.oracle, self.budget, self.open).roots(subtract(inner, t))
            if len(back) == 1 and _is_simple(back[0], t):
                levels = solver.roots(tidy(substitute(renamed, {x.name: back[0]})))
                if levels:
                    return [tidy(substitute(back[0], {t.name: level})) for level in levels]
        parts = split(term, x)
        if any(p.rest == log(x) for p in parts) and all(p.rate == ZERO for p in parts):
            solver = _Equation(t, Renamed(self.oracle, t.name, log(x)), self.budget, self.open)
            return list(map(exp, solver.roots(tidy(substitute(join(parts, x), {x.name: exp(t)})))))
        return []

    def _by_squaring(self, term: Term) -> list[Term]:
        for radicand in dict.fromkeys(b for p in summands(term) for b in _radicands(p, self.x)):
            with_root = [part for part in summands(term) if radicand in _radicands(part, self.x)]
            root = power(radicand, HALF)
            scale = add(*(divide(part, root) for part in with_root))
            rest = subtract(term, add(*with_root))
            squared = subtract(multiply(power(scale, TWO), radicand), power(rest, TWO))
            return self.roots(factored(squared, self.oracle))
        return []


class _PlainEquation(_Equation):
    def _methods(self) -> tuple[Callable[[Term], list[Term]], ...]:
        return self._in_one_place, self._few_parts

    def _by_factors(self, term: Term) -> list[Term]:
        return []

    _by_squaring = _by_factors


def _is_falling(step: Term) -> bool:
    return all((rational(q) or 0) < 0 for q in factors(step)[1].values())


def _is_simple(term: Term, t: Var) -> bool:
    """Whether it has no function of the letter that would only move the difficulty."""
    return not any(
        isinstance(p, App) and p.op in ("log", "lambertw") and mentions(p, t)
        for p in subterms(term)
    )


def _radicands(term: Term, x: Var) -> list[Term]:
    found = factors(term)[1].items()
    return [b for b, q in found if mentions(b, x) and (rational(q) or Fraction(0)).denominator == 2]


def _insides(term: Term) -> Iterator[Term]:
    """What stands under a logarithm, an exponential, a power or a fraction's bar."""
    for part in summands(term):
        for base, q in factors(part)[1].items():
            if base == E:
                yield q
            elif isinstance(base, App) and base.op == "log":
                yield base.args[0]
            elif isinstance(base, App) and base.args:
                yield base
                if is_sum(base):
                    yield from _insides(base)

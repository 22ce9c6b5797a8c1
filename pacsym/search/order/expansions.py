"""Asymptotic expansions with explicit errors, and the lemmas that justify each operation.

An expansion says that a term is within `error` of `main` once s is large. Both are sums of
monomials. "Large" is made exact by conditions, each of which bounds monomials that tend to 0.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from math import factorial

from pacsym.algebra.arithmetic import (
    ONE,
    TWO,
    ZERO,
    add,
    divide,
    exp,
    expand,
    factors,
    log,
    multiply,
    negate,
    power,
    rational,
    subtract,
    tidy,
)
from pacsym.algebra.calculus import unfold
from pacsym.algebra.growth import Growth, Piece, total
from pacsym.algebra.parts import Stuck, apart, mentions
from pacsym.kernel.language.parser import parse_term
from pacsym.kernel.language.terms import App, Formula, Statement, Term, Var, app, number, substitute
from pacsym.syntax.plain import to_plain

# The library has the Taylor bounds of exp and log up to this order.
HIGHEST_ORDER = 5
_REWRITTEN = {
    "sqrt": "x^(1/2)",
    "neg": "-1*x",
    "gamma": "factorial(x)/x",
    "binomial": "factorial(x)/(factorial(y)*factorial(x - y))",
    "max": "(x + y + abs(x - y))/2",
    "min": "(x + y - abs(x - y))/2",
    "ceil": "0 - floor(0 - x)",
}
_STIRLING = "(x + 1/2)*log(x) - x + log(2*pi)/2"


class TooCoarse(Stuck):
    """The error hides the leading term. A higher order may show it."""


@dataclass(frozen=True)
class Expansion:
    term: Term
    main: list[Piece]
    error: list[Piece]

    def named(self, term: str, main: str, error: str) -> dict[str, Term]:
        return {term: self.term, main: total(self.main), error: total(self.error)}


class Expander:
    """Expands terms to one order, and records what it relied on."""

    def __init__(self, growth: Growth, order: int) -> None:
        self.growth, self.order = growth, order
        # Lemmas, by name if the library has them, with the values of their letters, in order.
        self.cited: list[tuple[str | Statement, dict[str, Term]]] = []
        # Sums of vanishing monomials that have to be at most 1/2.
        self.small: list[list[Piece]] = []
        self._known: dict[Term, Expansion] = {}

    def expand(self, term: Term) -> Expansion:
        if term not in self._known:
            found = self._expand(term)
            self._known[term] = Expansion(term, found.main, found.error)
        return self._known[term]

    def leading(self, a: Expansion) -> Piece:
        if not a.main:
            raise TooCoarse("its terms cancel" if a.error else "it is 0")
        return a.main[0]

    def cut(self, a: Expansion, kept: int) -> Expansion:
        """Keep the first terms that exceed the error, and count the others as error."""
        compare = self.growth.compare
        main = [p for p in a.main if not a.error or compare(p[1], a.error[0][1]) > 0][:kept]
        dropped = self.sizes(a.main[len(main) :])
        error = self._merged([*a.error, *dropped])
        if dropped or error != a.error:
            values = {"U": total(main), "D": total(dropped), "C": total(error)}
            self.cited.append(("near_again", a.named("a", "S", "A") | values))
        return Expansion(a.term, main, error)

    def sizes(self, pieces: list[Piece]) -> list[Piece]:
        signs = (self.growth.oracle.sign(c) for c, _ in pieces)
        return [
            (multiply(number(side), c) if side else app("abs", c), monomial)
            for side, (c, monomial) in zip(signs, pieces, strict=True)
        ]

    def _expand(self, term: Term) -> Expansion:
        if not mentions(term, self.growth.s):
            return self._exact(term, [(tidy(term), ONE)])
        if isinstance(term, Var):
            return self._exact(term, [(ONE, term)])
        assert isinstance(term, App)
        match term.op, term.args:
            case "add", (a, b):
                return self._sum(self.expand(a), self.expand(b))
            case "sub", (a, b):
                return self.expand(app("add", a, app("neg", b)))
            case "mul", (a, b):
                return self._product(self.expand(a), self.expand(b))
            case "div", (a, b):
                return self.expand(app("mul", a, app("pow", b, number(-1))))
            case "pow", (a, b):
                return self._power(a, b)
            case "exp", (a,):
                return self._exp(self.expand(a))
            case "log", (a,):
                return self._log(a)
            case "factorial", _:
                return self.expand(app("exp", app("log", term)))
            case "abs", (a,):
                return self._abs(self.expand(a))
            case "floor", (a,):
                return self._close_to(term, "near_floor", a, a, [(ONE, ONE)])
            case "harmonic", (n,):
                return self._power_sum(term, number(-1), n)
            case "sum", (summand, Var() as i, low, n) if low == ONE:
                scale, varying = apart(tidy(summand), i)
                if list(found := factors(varying)[1]) == [i]:
                    plain = self._power_sum(app("sum", varying, i, ONE, n), found[i], n)
                    return self._product(self.expand(scale), plain)
            case "max" | "min", (a, b, *more) if more:
                return self.expand(app(term.op, app(term.op, a, b), *more))
            case op, args if op in _REWRITTEN:
                values = dict(zip("xy", args, strict=False))
                return self.expand(substitute(parse_term(_REWRITTEN[op]), values))
        if (unfolded := unfold(term)) != term:
            return self.expand(unfolded)
        raise Stuck(f"no expansion of `{to_plain(term)}` is known")

    def _exact(self, term: Term, pieces: list[Piece]) -> Expansion:
        return Expansion(term, self.growth.ordered(pieces), [])

    def _finished(self, term: Term, main: list[Piece], error: list[Piece]) -> Expansion:
        whole = Expansion(term, self.growth.ordered(main), self.growth.ordered(error))
        return self.cut(whole, 2 * self.order + 2)

    def _merged(self, error: list[Piece]) -> list[Piece]:
        """An error term joins an earlier one that is plainly no smaller."""
        merged: dict[Term, Term] = {}
        for c, monomial in self.growth.ordered(error):
            larger = next((m for m in merged if self._is_below_one(divide(monomial, m))), monomial)
            merged[larger] = add(merged.get(larger, ZERO), c)
        return [(c, monomial) for monomial, c in merged.items()]

    def _is_below_one(self, monomial: Term) -> bool:
        found = factors(monomial)[1].items()
        return all(self.growth.depth(b) is not None and (rational(q) or 0) < 0 for b, q in found)

    def _sum(self, a: Expansion, b: Expansion) -> Expansion:
        if a.error and b.error:
            self.cited.append(("near_sum", a.named("a", "S", "A") | b.named("b", "T", "B")))
        return self._finished(app("add", a.term, b.term), a.main + b.main, a.error + b.error)

    def _product(self, a: Expansion, b: Expansion) -> Expansion:
        p, q = self.sizes(a.main), self.sizes(b.main)
        if a.error or b.error:
            values = a.named("a", "S", "A") | b.named("b", "T", "B")
            self.cited.append(("near_product", values | {"P": total(p), "Q": total(q)}))
        error = _times(p, b.error) + _times(q, a.error) + _times(a.error, b.error)
        return self._finished(app("mul", a.term, b.term), _times(a.main, b.main), error)

    def _power(self, base: Term, exponent: Term) -> Expansion:
        whole, term = rational(tidy(exponent)), app("pow", base, exponent)
        if whole in (1, 2, 3, 4):
            return reduce(self._product, [self.expand(base)] * int(whole or 1))
        if whole is not None:
            a = self.expand(base)
            c, _ = self.leading(a)
            if whole.denominator == 1 and self.growth.sign(c) < 0:
                flipped = app("pow", app("neg", base), exponent)
                return self.expand(app("neg", flipped) if whole % 2 else flipped)
        return self._exp(self.expand(app("mul", exponent, app("log", base))), term)

    def _taylor(
        self, u: list[Piece], error: list[Piece], weights: list[Fraction]
    ) -> tuple[list[Piece], list[Piece]]:
        """The polynomial in u, and twice the error with twice the next power of u's size."""
        self.small.append(self._merged([*self.sizes(u), *error]))
        main: list[Piece] = []
        raised = size = [(ONE, ONE)]
        for weight in weights:
            main += _times([(number(weight), ONE)], raised)
            raised = self.growth.ordered(_times(raised, u))
            size = self.growth.ordered(_times(size, self.sizes(u)))
        return main, _times([(TWO, ONE)], [*error, *size])

    def _exp(self, a: Expansion, term: Term | None = None) -> Expansion:
        compare, term = self.growth.compare, term or app("exp", a.term)
        if a.error and compare(a.error[0][1]) >= 0:
            raise TooCoarse("an exponent is not known closely enough")
        large = [piece for piece in a.main if compare(piece[1]) >= 0]
        a = self.cut(a, len(large) + self.order)
        constant = total(piece for piece in large if piece[1] == ONE)
        front = [(exp(expand(constant)), exp(expand(subtract(total(large), constant))))]
        if not (u := a.main[len(large) :]) and not a.error:
            return self._exact(term, front)
        weights = [Fraction(1, factorial(k)) for k in range(self.order)]
        main, error = self._taylor(u, a.error, weights)
        values = {"v": a.term, "L": total(large), "u": total(u), "A": total(a.error)}
        self.cited.append((f"near_exp_{self.order}", values | {"W": total(self.sizes(u))}))
        return self._finished(term, _times(front, main), _times(front, error))

    def _log(self, argument: Term) -> Expansion:
        term = app("log", argument)
        if isinstance(argument, App) and argument.op == "factorial":
            [n] = argument.args
            c, monomial = self.leading(self.expand(n))
            if self.growth.compare(monomial) <= 0:
                raise Stuck(f"no expansion of `{to_plain(argument)}` is known")
            self._at_least_half(self.expand(n))
            smooth = substitute(parse_term(_STIRLING), {"x": n})
            error = [(divide(ONE, c), divide(ONE, monomial))]
            return self._close_to(term, "near_stirling", n, smooth, error, m=multiply(c, monomial))
        if (pieces := self._log_of_pieces(argument)) is not None:
            return self.expand(pieces)
        a = self.cut(self.expand(argument), self.order + 1)
        c, monomial = self.leading(a)
        if self.growth.sign(c) < 0:
            raise Stuck(f"`{to_plain(argument)}` is negative in the limit")
        front = [*self.growth.logarithm(monomial), (tidy(app("log", c)), ONE)]
        if len(a.main) == 1 and not a.error:
            return self._exact(term, front)
        inverse = [(divide(ONE, c), divide(ONE, monomial))]
        u, relative = _times(inverse, a.main[1:]), _times(inverse, a.error)
        weights = [Fraction(-((-1) ** k), k) if k else Fraction(0) for k in range(self.order)]
        main, error = self._taylor(u, relative, weights)
        values = {"v": a.term, "m": multiply(c, monomial), "u": total(u), "A": total(relative)}
        self.cited.append((f"near_log_{self.order}", values | {"W": total(self.sizes(u))}))
        return self._finished(term, front + main, error)

    def _log_of_pieces(self, argument: Term) -> Term | None:
        """An exponential need not be known closely, where only its logarithm is wanted."""
        match argument:
            case App("exp", (inner,)):
                return inner
            case App("pow", (base, q)) if mentions(q, self.growth.s):
                return app("mul", q, app("log", base))
        return None

    def _power_sum(self, term: Term, exponent: Term, n: Term) -> Expansion:
        """The sum of i^p up to n is near its integral, for a number p from -1 on."""
        p, x = rational(exponent), Var("x")
        if p is None or p < -1 or n != self.growth.s:
            raise Stuck(f"no expansion of `{to_plain(term)}` is known")
        integral = log(x) if p == -1 else divide(power(x, number(p + 1)), number(p + 1))
        error = [(ONE, power(n, exponent)) if p > 0 else (number(Fraction(1) / (p + 1 or 1)), ONE)]
        room, whole = (
            substitute(total(error), {self.growth.s.name: x}),
            app("sum", power(Var("i"), exponent), Var("i"), ONE, x),
        )
        claim = Formula((subtract(integral, room), whole, add(integral, room)), ("<=", "<="))
        lemma = Statement(claim, (Formula((x, ONE), (">=",)),), ("x",))
        return self._close_to(term, lemma, n, substitute(integral, {"x": n}), error)

    def _at_least_half(self, a: Expansion) -> None:
        """From some point on, a term is within half of its leading term."""
        [(c, monomial)] = self.sizes([self.leading(a)])
        if error := self.cut(a, 1).error:
            self.small.append(_times([(divide(ONE, c), divide(ONE, monomial))], error))
            values = {"a": a.term, "S": total(a.main[:1]), "A": total(error)}
            if self.growth.sign(a.main[0][0]) < 0:
                values |= {"a": app("neg", a.term), "S": negate(values["S"])}
            self.cited.append(("near_half", values))

    def positive(self, a: Expansion) -> bool:
        """Whether the term is positive from some point on. If not, it is negative."""
        self._at_least_half(a)
        return self.growth.sign(a.main[0][0]) > 0

    def _abs(self, a: Expansion) -> Expansion:
        if not a.main and not a.error:
            return a
        return a if self.positive(a) else self.expand(app("neg", a.term))

    def _close_to(
        self,
        term: Term,
        lemma: str | Statement,
        x: Term,
        other: Term,
        error: list[Piece],
        **more: Term,
    ) -> Expansion:
        b = self.expand(other)
        self.cited.append((lemma, {"x": x, **more}))
        values = {"a": term, "S": other, "A": total(error), "C": total([*error, *b.error])}
        self.cited.append(("near_again", values | {"U": total(b.main), "D": total(b.error)}))
        return self._finished(term, b.main, [*error, *b.error])


def _times(first: list[Piece], second: list[Piece]) -> list[Piece]:
    return [(multiply(c, d), multiply(m, n)) for c, m in first for d, n in second]

"""Proposing an antiderivative. The kernel differentiates it, so a wrong one only wastes a try."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.calculus import derivative
from pacsym.kernel.logic.nodes import ONE, ZERO, Node, function, inverse
from pacsym.search.logic.analysis.forms import (
    HALF,
    at,
    by_parts,
    coefficients,
    line,
    power,
    ratio,
    shape,
    simple_fractions,
    swap,
    tidy,
    total,
    varies,
    whole,
)
from pacsym.search.logic.analysis.premises import Lost, attempt, must
from pacsym.search.logic.context import Context
from pacsym.search.logic.shapes import parts, quotient, size, square_root, without

_DEEPEST, _MOST_TRIES = 9, 80
_PI = function("pi")


def _root(term: Node) -> Node:
    return square_root(term) or function("sqrt", term)


class Integrator:
    """The context is at an arbitrary point x of the interval, and tells the signs of terms."""

    def __init__(self, context: Context, x: Node, outer: Integrator | None = None) -> None:
        self.context, self.x, self.outer = context, x, outer
        self.tries: Iterator[int] = outer.tries if outer else count()

    def __call__(self, term: Node, depth: int = 0) -> Node:
        pieces = by_parts(tidy(term), self.x).items()
        for piece, _ in pieces if len(pieces) > 1 and not depth else ():
            slope = attempt(derivative, piece, self.x)
            scale = slope and slope[0] is not ZERO and quotient(term, slope[0])
            if scale and not varies(scale, self.x):
                return scale * piece
        return tidy(total(scale * self._monomial(piece, depth) for piece, scale in pieces))

    def _monomial(self, term: Node, depth: int) -> Node:
        if depth > _DEEPEST or next(self.tries) > _MOST_TRIES:
            raise Lost
        self.context.search.spend(1)
        ways = (self._power, self._exponential, self._wave, self._quadratic, self._rational)
        for way in (*ways, self._substituted, self._by_parts):
            if found := attempt(way, term, depth + 1):
                return found
        raise Lost

    def _power(self, term: Node, depth: int) -> Node:
        """x^p*log(x)^q."""
        (powers, exponent), x = shape(term, self.x), self.x
        log = function("log", x)
        p, q = powers.pop(x, ZERO) + 1, powers.pop(log, ZERO)
        if exponent is not ZERO or powers:
            raise Lost
        if p is ZERO:
            return function("log", log) if q is -ONE else power(log, q + 1) * inverse(q + 1)
        if (top := must(whole(q))) < 0:
            raise Lost
        found, scale = ZERO, inverse(p)
        for k in range(top, -1, -1):
            found, scale = found + scale * power(log, k), scale * inverse(p) * -k
        return power(x, p) * found

    def _exponential(self, term: Node, depth: int) -> Node:
        """x^n times the exponential of a polynomial of degree 1 or 2."""
        (powers, exponent), x = shape(term, self.x), self.x
        n, found = must(whole(powers.pop(x, ZERO))), must(coefficients(exponent, x))
        if powers or n < 0 or len(found) not in (2, 3):
            raise Lost
        rest = nodes.product(f for f in term.factors if f is not x)
        lower = self(power(x, n - 1) * rest, depth) if n else ZERO
        if len(found) == 2:
            return (term - lower * n) * inverse(found[1])
        c, b, a = found
        if n:
            lowest = self(power(x, n - 2) * rest, depth) * (n - 1) if n > 1 else ZERO
            return (power(x, n - 1) * rest - lowest - b * lower) * inverse(a * 2)
        width, centre = function("sqrt", -a), tidy(-b * inverse(a * 2))
        height = function("exp", tidy(c + b * centre * HALF))
        wave = function("erf", width * (x - centre))
        return height * function("sqrt", _PI) * HALF * inverse(width) * wave

    def _wave(self, term: Node, depth: int) -> Node:
        """A sine or cosine, hyperbolic or not, of a line: squared, or times x^n or exp."""
        x = self.x
        waves = [f for f in term.factors if f.op in ("sin", "cos", "sinh", "cosh")]
        wave = must(next(iter(waves), None))
        u, rest = wave.args[0], without(term, wave)
        slope = must(line(u, x))[1]
        if wave.op in ("sinh", "cosh"):
            turned = function("exp", -u) * (1 if wave.op == "cosh" else -1)
            return self(rest * (function("exp", u) + turned) * HALF, depth)
        if waves.count(wave) > 1:
            double = function("cos", u * 2) * (1 if wave.op == "cos" else -1)
            return self(without(rest, wave) * (double + 1) * HALF, depth)
        raised = function("sin", u) if wave.op == "cos" else -function("cos", u)
        if rest.op == "exp":
            rate = must(line(rest.args[0], x))[1]
            return rest * (rate * wave + slope * raised) * inverse(rate * rate + slope * slope)
        must(coefficients(rest, x))
        return (rest * raised - self(derivative(rest, x)[0] * raised, depth)) * inverse(slope)

    def _quadratic(self, term: Node, depth: int) -> Node:
        """x^n*q^p for a quadratic q, where 2*p is an integer."""
        (powers, exponent), x = shape(term, self.x), self.x
        n = must(whole(powers.pop(x, ZERO)))
        if exponent is not ZERO or len(powers) != 1 or n < 0:
            raise Lost
        ((q, p),) = powers.items()
        if len(found := must(coefficients(q, x))) != 3 or p.value is None:
            raise Lost
        c, b, a = found
        slope, spread = a * x * 2 + b, a * c * 4 - b * b
        if n == 1:
            rest = self(power(q, p), depth) * b if b is not ZERO else ZERO
            own = function("log", q) if p is -ONE else power(q, p + 1) * inverse(p + 1)
            return (own - rest) * inverse(a * 2)
        if n:
            top = power(x, n - 2)
            lower = top * power(q, p + 1) - top * (b * x + c) * power(q, p)
            return self(lower, depth) * inverse(a)
        if p is -ONE and not (spread.value and spread.value < 0) and not square_root(-spread):
            return (
                function("atan", tidy(slope * inverse(_root(spread)))) * inverse(_root(spread)) * 2
            )
        if p is -HALF and self.context.prove(nodes.nonnegative(-a)):
            # An arcsine, by the tangent of half its angle.
            tangent = -slope * inverse(_root(-spread) + _root(-a) * function("sqrt", q) * 2)
            return function("atan", tangent) * inverse(_root(-a)) * 2
        if p is -HALF:
            return function("log", slope + _root(a) * function("sqrt", q) * 2) * inverse(_root(a))
        if p.value > 0 and p.value.q == 2:
            lower = self(power(q, p - 1), depth) * p * spread
            return (slope * power(q, p) + lower) * inverse(a * (p * 4 + 2))
        if p.value < -1:
            higher = self(power(q, p + 1), depth) * a * (p * 4 + 6) if p.value.q == 1 else ZERO
            return (higher - slope * power(q, p + 1)) * inverse((p + 1) * spread)
        raise Lost

    def _rational(self, term: Node, depth: int) -> Node:
        if (found := simple_fractions(term, self.x)) is term:
            raise Lost
        return self(found, depth)

    def _substituted(self, term: Node, depth: int) -> Node:
        y = nodes.symbol(f"?u{depth}")
        if self.outer and self.outer.outer:
            raise Lost
        for u, changed in self._changes(term, y):
            if found := attempt(Integrator(self.context, y, self), changed, depth):
                if self.context.prove(nodes.nonnegative(-u)):
                    found = swap(found, function("log", y), function("log", -y))
                return at(found, y, u)
        raise Lost

    def _changes(self, term: Node, y: Node) -> Iterator[tuple[Node, Node]]:
        """Each u for which the term times dx is a function of y = u times dy."""
        x = self.x
        inner = [p for p in parts(term) if p is not term and p is not x and varies(p, x)]
        for u in sorted(inner, key=size, reverse=True)[:8]:
            changed = swap(term, u, y)
            if found := line(u, x):
                if size(changed) < size(term):
                    yield u, at(changed, x, (y - found[0]) * inverse(found[1])) * inverse(found[1])
                continue
            slope = derivative(u, x)[0]
            if not varies(direct := swap(quotient(term, slope) or ratio(term, slope), u, y), x):
                yield u, direct
            elif back := _undone(u, y, x):
                yield u, _without_logs(at(changed, x, back)) * derivative(back, y)[0]

    def _by_parts(self, term: Node, depth: int) -> Node:
        """Differentiate the factor that gets simpler by it."""
        simpler = (f for f in term.factors if f.op in ("log", "atan", "erf", "Phi"))
        factor = must(next(simpler, None))
        raised = self(without(term, factor), depth)
        return raised * factor - self(raised * derivative(factor, self.x)[0], depth)


def _undone(u: Node, y: Node, x: Node) -> Node | None:
    """x, where u is y: for roots, logarithms and exponentials of a line or of 1/x."""
    if u is x:
        return y
    found = by_parts(u, x)
    constant = found.pop(ONE, ZERO)
    if len(found) != 1:
        return None
    ((atom, scale),) = found.items()
    y = (y - constant) * inverse(scale)
    undoing = {"sqrt": y * y, "log": function("exp", y), "exp": function("log", y)}
    back = (undoing | {"inv": inverse(y)}).get(atom.op)
    return y if atom is x else back and _undone(atom.args[0], back, x)


def _without_logs(term: Node) -> Node:
    """With log(exp(u)) and exp(k*log(u)) worked out."""
    if not term.args or term.op == "lam":
        return term
    term = nodes.make(term.op, term.label, list(map(_without_logs, term.args)))
    if term.op == "log" and term.args[0].op == "exp":
        return term.args[0].args[0]
    found = list(tidy(term.args[0]).terms) if term.op == "exp" else []
    if len(found) == 1 and found[0][0].op == "log":
        return power(found[0][0].args[0], nodes.constant(found[0][1]))
    return term

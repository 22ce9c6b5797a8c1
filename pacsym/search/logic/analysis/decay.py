"""How fast a term falls as t grows: a bound C*t^(-p), from which convergence and limits follow."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce
from typing import NamedTuple

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import ABOVE, ONE, ZERO, Node, function, inverse, nonnegative
from pacsym.search.logic.analysis.forms import HALF, by_parts, tidy, total, varies
from pacsym.search.logic.analysis.premises import (
    Lost,
    attempt,
    cited,
    first,
    must,
    shown,
)
from pacsym.search.logic.analysis.sizes import Far, Size, log_apart
from pacsym.search.logic.context import Context
from pacsym.search.logic.facts import Fact
from pacsym.search.logic.shapes import parts, positive, without


class Decay(NamedTuple):
    """From T on, the term is within C*t^(-p) of its limit L."""

    values: dict[str, Node]
    fact: Fact


def decay(
    context: Context, op: str, where: Node, guess: Node, term: Node, least: Node | None
) -> Decay:
    """From a T that meets a condition, as the guess nearly does. p is above `least`.

    With no `least`, p is positive, and the limit need not be 0.
    """

    def starting(start: Node) -> Decay:
        outer, t = context.inside(nodes.between(op, start, ABOVE), "t")
        inner = outer.having(must(shown(outer, where(t))))
        limit, size = Falling(inner, t).falling(term(t), least)
        rate = -by_parts(size.scale, t).get(function("log", t), ZERO)
        values = {"C": size.factor, "p": rate, "T": start} | ({} if least else {"L": limit})
        return Decay(values, outer.leave(size.fact))

    t = nodes.symbol("?t")
    inner = (p for p in parts(term(t)) if not p.loose and p is not term(t))
    sums = [p for p in inner if p.op == "+" and varies(p, t)]
    scales = [scale for p in sums for scale in _relative(by_parts(p, t))]
    late = total(function("abs", scale) * 2 for scale in dict.fromkeys(scales)) + 2
    late = function("ceil", late) if op == "integers" and late.value is None else late
    late = nodes.constant(late.value.ceil()) if late.value else late
    guesses = (ONE, guess, guess + 1, function("abs", guess) + 1)
    early = must(next((T for T in guesses if shown(context, where(T) & nonnegative(T - 1))), None))
    return first(partial(starting, early), partial(starting, early + late))


def _relative(pieces: dict[Node, Node]) -> list[Node]:
    """A polynomial's lower coefficients over its leading one."""
    lead = max(pieces, key=lambda piece: sum(f.op != "inv" for f in piece.factors))
    return [
        tidy(scale * inverse(pieces[lead])) for piece, scale in pieces.items() if piece is not lead
    ]


class Falling(Far):
    """Brings any scale down to a multiple of log(t)."""

    def falling(self, term: Node, least: Node | None) -> tuple[Node, Size]:
        """The limit, and a bound by a power of t on the term less its limit."""
        sizes, left, rate = list[Size](), term, least or ZERO
        for _ in range(12):
            pieces = by_parts(left, self.t)
            steps = (self._step(m, c, rate) for m, c in pieces.items() if m is not ONE)
            if not (size := next(filter(None, steps), None)):
                break
            sizes.append(size)
            left -= size.term
        if varies(left, self.t) or (least and left is not ZERO):
            raise Lost
        sizes = sizes or [self._asked(ZERO, ZERO, self.log * -2)]
        rates = (by_parts(size.scale, self.t).get(self.log, ZERO) for size in sizes)
        return left, self._added(sizes, reduce(self._larger, rates) * self.log)

    def _step(self, monomial: Node, scale: Node, least: Node) -> Size | None:
        """The whole of the term, if it falls; or else what separates it from a simpler one."""
        key = "step", monomial, scale, least
        if key not in self.context.memory:
            found = (
                attempt(self._as_power, size, least) for size in self._differences(monomial, scale)
            )
            self.context.memory[key] = next(filter(None, found), None)
        size: Size | None = self.context.memory[key]
        return size

    def _differences(self, monomial: Node, scale: Node) -> Iterator[Size]:
        term = monomial * scale
        if (plain := tidy(term)) is not term:
            yield from filter(None, [attempt(self._asked, term - plain, ZERO, self.log * -2)])
        yield from filter(None, [attempt(self.bound, term)])
        for factor in monomial.factors:
            if (found := self._settling(factor)) and (
                rest := attempt(self.bound, without(monomial, factor) * scale)
            ):
                yield self._product([found[1], rest], 1)

    def _as_power(self, size: Size, least: Node) -> Size:
        context, t, facts = self.context, self.t, list[Fact]()
        scale = size.scale

        def replace(old: Node, new: Node, fact: Fact) -> None:
            nonlocal scale
            scale += new - old
            facts.append(fact)

        for key, q in by_parts(scale, t).items():
            if key not in (ONE, t, t * t, self.log, self.loglog) and _degree(key, t) is None:
                new, fact = self._simpler(key, q, by_parts(scale, t).get(t, ZERO))
                replace(key * q, new, fact)
        found = by_parts(scale, t)
        if t * t in found and t in found:
            a, q = found[t * t], found[t]
            fact = cited(context, "a square outgrows a line", t=t, c=-a, q=q + 1)
            replace(a * t * t + q * t, -t - (q + 1) * (q + 1) * inverse(a * 4), fact)
        found = by_parts(scale, t)
        falls = [(key, -q) for key, q in found.items() if _degree(key, t)]
        if (q := found.get(self.loglog, ZERO)) is not ZERO:
            c = ONE if falls else (-found.get(self.log, ZERO) - least) * HALF
            must(shown(context, positive(c)))
            fact = cited(context, "a power outgrows a logarithm", t=self.log + 1, c=c, q=q, r=ONE)
            replace(q * self.loglog, c * (self.log + 1) + _margin(q, c, ONE), fact)
        for key, c in falls:
            q, r = by_parts(scale, t).get(self.log, ZERO) + 2, must(_degree(key, t))
            fact = cited(context, "a power outgrows a logarithm", t=t, c=c, q=q, r=r)
            replace(q * self.log - c * key, _margin(q, c, r), fact)
        found = by_parts(scale, t)
        extra = found.pop(ONE, ZERO)
        if set(found) - {self.log} or not self._is(positive(-found.get(self.log, ZERO) - least)):
            raise Lost
        return self._weakened(size, extra, scale - extra, *facts)

    def _simpler(self, key: Node, q: Node, slope: Node) -> tuple[Node, Fact]:
        """A bound above q times a part of a scale that is of no usual kind."""
        if key.op == "log" and key.args[0].op == "factorial":
            k, rate = key.args[0].args[0], (function("abs", slope) + 1) * inverse(-q)
            fact = cited(self.context, "a factorial outgrows a power", k=k, c=-q, y=rate)
            return q * (k * rate - function("exp", rate)), fact
        guesses = (_worked_out(q * key), q * self.t, q * (self.t - 2), ZERO, function("abs", q))
        for new in (guess for guess in guesses if guess is not q * key):
            if proof := shown(self.context, nonnegative(new - q * key)):
                return new, proof
        raise Lost


def _worked_out(term: Node) -> Node:
    """With squared roots, and logarithms of products, written out."""

    def monomial(node: Node) -> Node:
        for root in (f for f in node.factors if f.op == "sqrt" and node.factors.count(f) > 1):
            return _worked_out(tidy(without(without(node, root), root) * root.args[0]))
        return nodes.product(log_apart(f.args[0]) if f.op == "log" else f for f in node.factors)

    return total(monomial(m) * weight for m, weight in term.terms)


def _degree(key: Node, t: Node) -> Node | None:
    """r, if this is t^r for an r that is no negative number."""
    if key.factors and all(factor is t for factor in key.factors):
        return nodes.constant(len(key.factors))
    if (
        key.op in ("sqrt", "pow")
        and key.args[0] is t
        and not varies(r := key.args[1] if key.op == "pow" else HALF, t)
    ):
        return r
    return None


def _margin(q: Node, c: Node, r: Node) -> Node:
    top = function("abs", q) * inverse(r) + 1
    return top * function("log", top * inverse(c))

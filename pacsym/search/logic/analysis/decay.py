"""How fast a term falls as t grows: a bound C*t^(-p), from which convergence and limits follow.

Each part gets a bound C*exp(s) on its size, whose scale s is a combination of t^2, t, log(t) and
log(1 + log(t)). So a product's scale is the sum of its factors' scales.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce
from typing import NamedTuple

from flint import fmpq

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import ABOVE, ONE, ZERO, Node, function, inverse, nonnegative
from pacsym.search.logic.analysis.forms import HALF, by_parts, power, tidy, total, varies
from pacsym.search.logic.analysis.premises import (
    Lost,
    attempt,
    cited,
    first,
    linearly,
    must,
    shown,
)
from pacsym.search.logic.context import Context
from pacsym.search.logic.facts import Fact, part
from pacsym.search.logic.shapes import parts, positive, without

_TWO = nodes.constant(2)
_BOUNDED = ("sin", "cos", "erf", "atan", "tanh", "Phi", "ind")
_LIMITS = {"erf": ONE, "tanh": ONE, "atan": function("pi") * HALF}


class Size(NamedTuple):
    """The term's size is on one side of factor*exp(scale)."""

    term: Node
    factor: Node
    scale: Node
    fact: Fact

    def values(self, names: str = "xas") -> dict[str, Node]:
        return dict(zip(names, self[:3], strict=True))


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
        limit, size = Far(inner, t).falling(term(t), least)
        rate = -by_parts(size.scale, t).get(function("log", t), ZERO)
        values = {"C": size.factor, "p": rate, "T": start} | ({} if least else {"L": limit})
        return Decay(values, outer.leave(size.fact))

    t = nodes.symbol("?t")
    sums = [p for p in parts(term(t)) if p.op == "+" and p is not term(t) and varies(p, t)]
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


class Far:
    """Bounds at an arbitrary t that is at least 1."""

    def __init__(self, context: Context, t: Node) -> None:
        self.t, self.log = t, function("log", t)
        self.loglog = function("log", self.log + 1)
        self.context = context.having(cited(context, "logarithms from 1 on", t=t))

    def _is(self, claim: Node) -> bool:
        return bool(shown(self.context, claim))

    def _size(
        self, lemma: str, term: Node, factor: Node, scale: Node, *facts: Fact, **values: Node
    ) -> Size:
        return self._from(cited(self.context, lemma, *facts, **values), term, factor, scale, 1)

    def _from(self, fact: Fact, term: Node, factor: Node, scale: Node, side: int) -> Size:
        claim = nonnegative((factor * function("exp", scale) - function("abs", term)) * side)
        return Size(term, factor, scale, linearly(self.context, claim, fact))

    def _asked(self, term: Node, factor: Node, scale: Node, side: int = 1) -> Size:
        claim = nonnegative((factor * function("exp", scale) - function("abs", term)) * side)
        return Size(term, factor, scale, must(shown(self.context, claim)))

    def _through(self, term: Node, other: Node, side: int = 1) -> Size:
        """The bound of another term, whose size is on that side of this one's."""
        known = self.bound(other, side)
        gap = nonnegative((function("abs", other) - function("abs", term)) * side)
        claim = nonnegative(
            (known.factor * function("exp", known.scale) - function("abs", term)) * side
        )
        fact = linearly(self.context, claim, known.fact, must(shown(self.context, gap)))
        return Size(term, known.factor, known.scale, fact)

    def bound(self, term: Node, side: int = 1) -> Size:
        """Above for side 1. Below for side -1, with a positive factor."""
        context, t = self.context, self.t
        context.search.spend(1)

        def exactly(lemma: str, factor: Node, scale: Node, **values: Node) -> Size:
            return self._from(cited(context, lemma, **values), term, factor, scale, side)

        if not varies(term, t):
            return self._asked(term, function("abs", term), ZERO, side)
        pieces = by_parts(term, t)
        if len(pieces) > 1:
            return self._sum(term, pieces) if side > 0 else self._leading(term, pieces)
        ((monomial, scale),) = pieces.items()
        if scale is not ONE or len(monomial.factors) > 1:
            factors = [scale] * (scale is not ONE) + list(monomial.factors)
            return self._product([self.bound(factor, side) for factor in factors], side)
        if term is t:
            return exactly("size of a power", ONE, self.log, x=t, y=ONE)
        match term.op, term.args:
            case "exp", (u,):
                fixed = by_parts(u, t).get(ONE, ZERO)
                return exactly(
                    "size of an exponential",
                    function("exp", fixed),
                    u - fixed,
                    x=fixed,
                    y=u - fixed,
                )
            case "inv", (u,):
                known = self.bound(u, -side)
                name = "inverse of a large term" if side > 0 else "inverse of a small term"
                fact = cited(context, name, known.fact, **known.values())
                return self._from(fact, term, inverse(known.factor), -known.scale, side)
            case "pow" | "sqrt", (u, *rest):
                return self._power(term, u, rest[0] if rest else HALF, side)
            case "factorial", (u,):
                return exactly("size of a power", ONE, function("log", term), x=term, y=ONE)
            case "abs", (u,):
                return self._through(term, u, side)
            case "log", (u,) if side > 0:
                return self._logarithm(term, u)
            case "min" | "max", (u, v):
                others = (u, v) if (term.op == "min") == (side > 0) else ()
                ordered = [
                    *sorted(others, key=self._rank, reverse=side < 0),
                    function("abs", u) + function("abs", v),
                ]
                return first(*(partial(self._through, term, w, side) for w in ordered))
            case "floor" | "ceil", (u,):
                return self._through(term, function("abs", u) + 1 if side > 0 else u * HALF, side)
            case "harmonic", (u,) if side > 0:
                return self._through(term, function("log", u) + 1)
            case "cosh" | "sinh", (u,):
                return self._through(
                    term, function("exp", u) * (ONE if side > 0 else HALF * HALF), side
                )
            case "binomial", (n, k) if side > 0:
                free = n - k if varies(k, t) else k
                return self._through(
                    term, power(_TWO, n) if varies(free, t) else power(n + 1, free)
                )
            case op, _ if op in _BOUNDED and side > 0:
                return self._asked(term, _TWO, ZERO)
        return self._asked(term, HALF, ZERO, side) if side < 0 else must(None)

    def _product(self, sizes: list[Size], side: int) -> Size:
        def times(x: Size, y: Size) -> Size:
            name = "product of small terms" if side > 0 else "product of large terms"
            fact = cited(self.context, name, x.fact, y.fact, **x.values(), **y.values("ybr"))
            return self._from(fact, x.term * y.term, x.factor * y.factor, x.scale + y.scale, side)

        return reduce(times, sizes)

    def _power(self, term: Node, base: Node, exponent: Node, side: int) -> Size:
        context, t = self.context, self.t
        if base is t or varies(exponent, t):
            if self._is(positive(base)):
                fact, scale = (
                    cited(context, "size of a power", x=base, y=exponent),
                    function("log", base),
                )
            elif side > 0:
                size = function("abs", base)
                above = (size + 1) * HALF if self._is(positive(ONE - size)) else size + 1
                fact = cited(context, "size of a whole power", x=base, y=above, k=exponent)
                scale = function("log", above)
            else:
                raise Lost
            fixed = by_parts(scale * exponent, t).get(ONE, ZERO)
            known = self._from(fact, term, ONE, scale * exponent, side)
            if fixed is ZERO:
                return known
            parted = self.bound(function("exp", known.scale), side)
            claim = nonnegative(
                (parted.factor * function("exp", parted.scale) - function("abs", term)) * side
            )
            plain = cited(context, "size of an exponential", x=known.scale, y=ZERO)
            return parted._replace(
                term=term, fact=linearly(context, claim, known.fact, parted.fact, plain)
            )
        way = 1 if self._is(nonnegative(exponent)) else -1
        known = self.bound(base, side * way)
        name = f"{'rising' if way > 0 else 'falling'} power of a {'small' if side * way > 0 else 'large'} term"
        fact = cited(context, name, known.fact, **known.values(), p=exponent)
        return self._from(
            fact, term, function("pow", known.factor, exponent), known.scale * exponent, side
        )

    def _logarithm(self, term: Node, u: Node) -> Size:
        if u is self.t:
            return self._from(
                cited(self.context, "logarithms from 1 on", t=u), term, ONE, self.loglog, 1
            )
        if (found := self._settling(term)) and found[0] is ZERO:
            return found[1]
        high, low = self.bound(u), self.bound(u, -1)
        ends = [function("log", size.factor) + size.scale for size in (high, low)]
        values = high.values() | low.values("xbr")
        fact = cited(self.context, "logarithm between two sizes", high.fact, low.fact, **values)
        known = self.bound(total(function("abs", end) for end in ends))
        lemma = cited(self.context, "a term is at most its size", x=known.term)
        claim = nonnegative(known.factor * function("exp", known.scale) - function("abs", term))
        return known._replace(
            term=term, fact=linearly(self.context, claim, fact, known.fact, lemma)
        )

    def _sum(self, term: Node, pieces: dict[Node, Node]) -> Size:
        sizes = [self.bound(monomial * scale) for monomial, scale in pieces.items()]
        scales = [by_parts(size.scale, self.t) for size in sizes]
        keys = dict.fromkeys(key for scale in scales for key in scale)
        top = total(key * reduce(self._larger, (s.get(key, ZERO) for s in scales)) for key in keys)
        return self._added(sizes, top)

    def _larger(self, x: Node, y: Node) -> Node:
        return (
            x
            if self._is(nonnegative(x - y))
            else y
            if self._is(nonnegative(y - x))
            else function("max", x, y)
        )

    def _added(self, sizes: list[Size], scale: Node) -> Size:
        def plus(x: Size, y: Size) -> Size:
            fact = cited(
                self.context,
                "sum of small terms",
                x.fact,
                y.fact,
                **x.values(),
                y=y.term,
                b=y.factor,
            )
            return self._from(fact, x.term + y.term, x.factor + y.factor, scale, 1)

        return reduce(plus, (self._weakened(size, ZERO, scale) for size in sizes))

    def _weakened(self, size: Size, extra: Node, scale: Node, *facts: Fact) -> Size:
        """The facts put the old scale below the new one plus a constant."""
        if scale is size.scale:
            return size
        gap = nonnegative(extra + scale - size.scale)
        proof = linearly(self.context, gap, *facts) if facts else must(shown(self.context, gap))
        fact = cited(
            self.context, "a larger scale", size.fact, proof, **size.values(), c=extra, r=scale
        )
        return self._from(fact, size.term, size.factor * function("exp", extra), scale, 1)

    def _rank(self, term: Node) -> tuple[fmpq, ...]:
        """A guess at how fast the term grows."""
        known = attempt(self.bound, term)
        scales = by_parts(known.scale, self.t) if known else {}

        def guess(scale: Node) -> fmpq:
            if scale.value is not None:
                return scale.value
            return fmpq(-1 if self._is(nonnegative(-scale)) else 1, 2)

        keys = (self.t * self.t, self.t, self.log, self.loglog)
        return tuple(guess(scales.get(key, ZERO)) for key in keys)

    def _lead(self, pieces: dict[Node, Node]) -> Node:
        monomial = max(pieces, key=self._rank)
        return monomial * pieces[monomial]

    def _leading(self, term: Node, pieces: dict[Node, Node]) -> Size:
        lead = self._lead(pieces)
        shares = (ONE, HALF, HALF * HALF * HALF)
        return first(*(partial(self._through, term, lead * share, -1) for share in shares))

    # From any scale to a multiple of log(t).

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
        if (a := found.get(t * t)) and (q := found.get(t)):
            fact = cited(context, "a square outgrows a line", t=t, c=-a, q=q + 1)
            replace(a * t * t + q * t, -t - (q + 1) * (q + 1) * inverse(a * 4), fact)
        found = by_parts(scale, t)
        falls = [(key, -q) for key, q in found.items() if _degree(key, t)]
        if q := found.get(self.loglog):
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
        for new in (q * self.t, q * (self.t - 2), ZERO, function("abs", q)):
            if fact := shown(self.context, nonnegative(new - q * key)):
                return new, fact
        raise Lost

    # Limits.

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

    def _settling(self, atom: Node) -> tuple[Node, Size] | None:
        """A simpler term to which the atom comes near, and the size of the difference."""
        return attempt(self._near, atom) if atom.args and varies(atom, self.t) else None

    def _near(self, atom: Node) -> tuple[Node, Size]:
        context, t, u = self.context, self.t, atom.args[0]
        pieces = by_parts(u, t)
        lead = self._lead(pieces)

        def within(limit: Node, other: Node, fact: Fact) -> tuple[Node, Size]:
            known = self.bound(other)
            claim = nonnegative(
                known.factor * function("exp", known.scale) - function("abs", atom - limit)
            )
            return limit, known._replace(
                term=atom - limit, fact=linearly(context, claim, fact, known.fact)
            )

        if atom.op in _LIMITS and self._rank(lead) > self._rank(ONE):
            side = 1 if self._is(positive(lead)) else -1
            fact = cited(context, f"{atom.op} near its limit", x=u, c=ONE * side)
            return within(_LIMITS[atom.op] * side, inverse(u), fact)
        if atom.op == "inv" and lead is not u:
            return within(
                inverse(lead),
                (u - lead) * atom * inverse(lead),
                cited(context, "inverses of near terms", x=u, y=lead),
            )
        if atom.op == "log" and lead is not u:
            gap = (u - lead) * (inverse(u) + inverse(lead))
            return within(
                function("log", lead), gap, cited(context, "logarithms of near terms", x=u, y=lead)
            )
        if atom.op == "log" and u is not t:
            ((monomial, scale),) = pieces.items()
            logs = (
                -function("log", f.args[0]) if f.op == "inv" else function("log", f)
                for f in monomial.factors
            )
            limit = function("log", scale) + total(f.args[0] if f.op == "exp" else f for f in logs)
            must(limit is not atom or None)
            return limit, self._asked(atom - limit, ZERO, self.log * -2)
        if atom.op in ("exp", "erf", "atan", "sin", "cos", "tanh") and self._rank(
            lead
        ) <= self._rank(ONE):
            fixed = pieces.get(ONE, ZERO)
            limit = function(atom.op, fixed)
            gap = (u - fixed) * (atom + limit if atom.op == "exp" else _TWO)
            claim = nonnegative(function("abs", gap) - function("abs", atom - limit))
            return within(
                limit, gap, part(cited(context, f"{atom.op} of near terms", x=u, y=fixed), claim)
            )
        raise Lost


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

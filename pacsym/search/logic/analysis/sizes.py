"""Bounds C*exp(s) on the size of a term at a large t, from those on its parts.

The scale s is a combination of t^2, t, log(t) and log(1 + log(t)), so that of a product is the sum
of those of its factors.
"""

from __future__ import annotations

from functools import partial, reduce
from typing import NamedTuple

from flint import fmpq

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import ONE, ZERO, Node, function, inverse, nonnegative
from pacsym.search.logic.analysis.forms import HALF, by_parts, power, total, varies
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
from pacsym.search.logic.facts import Fact
from pacsym.search.logic.shapes import parts, positive

_TWO = nodes.constant(2)
_BOUNDED = ("sin", "cos", "erf", "atan", "tanh", "Phi", "ind")
_SETTLING = ("erf", "tanh", "atan", "inv", "log", "exp")
_LIMITS = {"erf": ONE, "tanh": ONE, "atan": function("pi") * HALF}


class Size(NamedTuple):
    """The term's size is on one side of factor*exp(scale)."""

    term: Node
    factor: Node
    scale: Node
    fact: Fact

    def values(self, names: str = "xas") -> dict[str, Node]:
        return dict(zip(names, self[:3], strict=True))


class Far:
    """Bounds at an arbitrary t that is at least 1."""

    def __init__(self, context: Context, t: Node) -> None:
        self.t, self.log = t, function("log", t)
        self.loglog = function("log", self.log + 1)
        self.context = context.having(cited(context, "logarithms from 1 on", t=t))

    def _is(self, claim: Node) -> bool:
        return bool(shown(self.context, claim))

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

        if term is ZERO and side > 0:
            return self._asked(term, ZERO, -t)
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
                others = (u, v)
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
            case "ind", _ if side > 0 and self._is(nonnegative(-term)):
                return self._through(term, ZERO)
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
        trend, kind = "rising" if way > 0 else "falling", "small" if side * way > 0 else "large"
        name = f"{trend} power of a {kind} term"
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

    def _settling(self, atom: Node) -> tuple[Node, Size] | None:
        """A simpler term to which the atom comes near, and the size of the difference."""
        return attempt(self._near, atom) if atom.op in _SETTLING else None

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
            if atom.op == "erf" and any(p.op == "log" and varies(p, t) for p in parts(u)):
                fact = cited(context, "tail of erf", x=u, c=ONE * side)
                return within(ONE * side, function("exp", -u * u), fact)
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
            limit = log_apart(u)
            must(limit is not atom or None)
            return limit, self._asked(atom - limit, ZERO, self.log * -2)
        if atom.op == "exp" and self._rank(lead) <= self._rank(ONE):
            fixed = pieces.get(ONE, ZERO)
            limit = function("exp", fixed)
            fact = cited(context, "exp of near terms", x=u, y=fixed)
            return within(limit, (u - fixed) * (atom + limit), fact)
        raise Lost


def log_apart(term: Node) -> Node:
    if len(found := list(term.terms)) != 1:
        return function("log", term)
    ((monomial, weight),) = found
    logs = (
        -log_apart(f.args[0])
        if f.op == "inv"
        else f.args[0]
        if f.op == "exp"
        else function("log", f)
        for f in monomial.factors
    )
    return total(logs) + function("log", ONE * weight)

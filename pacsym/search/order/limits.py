"""Proofs of limits, as the definition has them: for each error, from a stated point on."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar, final

from pacsym.algebra.arithmetic import (
    HALF,
    ONE,
    TWO,
    ZERO,
    divide,
    factors,
    log,
    multiply,
    negate,
    power,
    rational,
)
from pacsym.algebra.growth import Growth, Piece, total
from pacsym.algebra.letters import fresh
from pacsym.algebra.parts import Stuck, mentions
from pacsym.kernel.language.terms import App, Formula, Relation, Term, Var, app, number
from pacsym.library.store import lemmas
from pacsym.search.arguments import LOOK, Lemma, applied
from pacsym.search.hints import Application
from pacsym.search.order.expansions import HIGHEST_ORDER, Expander, TooCoarse
from pacsym.search.setting import Cited, Claim, Proof, Setting

# From here on, log(log(log(s))) is positive.
_START = number(16)
_EFFORT = 3 * LOOK
_Found = TypeVar("_Found")


@final
@dataclass(frozen=True)
class Tail:
    """A proof of something wherever s is at least each of the starts."""

    starts: tuple[Term, ...]
    proof: Proof


def latest(starts: Iterable[Term]) -> tuple[Term, ...]:
    """Of those that are plain numbers, only the largest matters."""
    values = {start: rational(start) for start in starts}
    numbers = [value for value in values.values() if value is not None]
    return (*map(number, sorted(numbers)[-1:]), *(s for s in values if values[s] is None))


def cite(name: str, **values: Term) -> Application:
    return lemmas()[name].certificate, values


class Limits:
    """What becomes of terms as s tends to infinity. The setting does not mention s."""

    def __init__(self, s: Var, setting: Setting) -> None:
        self.s, self.setting, self.growth = s, setting, Growth(s, setting.survey)
        self.err = fresh("err", s, *map(Var, setting.names))

    def leading(self, term: Term) -> Piece:
        """Unproved. Raises Stuck."""
        return self._refining(lambda expander: expander.leading(expander.expand(term)))

    def value(self, term: Term) -> Term | None:
        """The limit, or None if it is infinite. Unproved. Raises Stuck."""

        def constant(expander: Expander) -> Term | None:
            found = expander.expand(term)
            if found.main and self.growth.compare(found.main[0][1]) > 0:
                return None
            if found.error and self.growth.compare(found.error[0][1]) >= 0:
                raise TooCoarse("its terms cancel")
            return total(piece for piece in found.main if not self.growth.compare(piece[1]))

        return self._refining(constant)

    def tends(self, term: Term, limit: Term, tolerance: Term | None = None) -> Tail | None:
        """That the term is within `err` of the limit, for every positive `err`."""
        err = tolerance or self.err

        def prove(expander: Expander) -> Tail | None:
            found = expander.expand(term)
            found = expander.cut(found, sum(self.growth.compare(m) >= 0 for _, m in found.main))
            if found.error and self.growth.compare(found.error[0][1]) >= 0:
                raise TooCoarse("its terms cancel")
            claim = Formula((app("sub", limit, err), term, app("add", limit, err)), ("<=", "<="))
            values = found.named("a", "S", "A") | {"U": limit, "D": ZERO, "C": err}
            expander.cited.append(("near_again", values))
            setting = self.setting if tolerance else self.setting.adding(Relation(err, ">", ZERO))
            return self._assemble(setting, claim, expander, (found.error, err))

        return self._attempt(prove)

    def eventually(self, relation: Relation) -> Tail | None:
        """That the relation holds from some point on."""
        beyond = self.setting.adding(Relation(self.s, ">=", _START))
        if beyond.survey.holds(relation) and (proof := beyond.evidently(relation)):
            return Tail((_START,), proof)
        if relation.sign == "==":
            return None

        def prove(expander: Expander) -> Tail | None:
            sides = (relation.left, relation.right)
            gap = app("sub", *(sides[::-1] if "<" in relation.sign else sides))
            is_positive = expander.positive(expander.expand(gap))
            is_true = is_positive or relation.sign == "!="
            return self._assemble(self.setting, relation, expander) if is_true else None

        return self._attempt(prove)

    def defined(self, tail: Tail) -> Proof | None:
        """That the starts have values: one that had none would make the tail say nothing."""
        whole = app("add", *tail.starts[:1], ZERO)
        for start in tail.starts[1:]:
            whole = app("add", whole, start)
        return self.setting.adding(Relation(self.err, ">", ZERO)).prove(
            Relation(whole, "==", whole)
        )

    def _refining(self, work: Callable[[Expander], _Found]) -> _Found:
        for order in range(1, HIGHEST_ORDER):
            try:
                return work(Expander(self.growth, order))
            except TooCoarse:
                continue
        return work(Expander(self.growth, HIGHEST_ORDER))

    def _attempt(self, work: Callable[[Expander], Tail | None]) -> Tail | None:
        try:
            return self._refining(work)
        except Stuck:
            return None

    def _assemble(
        self, setting: Setting, claim: Claim, expander: Expander, *more: tuple[list[Piece], Term]
    ) -> Tail | None:
        wanted = dict.fromkeys(
            (tuple(pieces), bound)
            for pieces, bound in (*((p, HALF) for p in expander.small), *more)
            if pieces
        )
        starts: list[Term] = [_START]
        using: list[Cited] = []
        for pieces, bound in wanted:
            if (tail := self._sum_below(setting, list(pieces), bound)) is None:
                return None
            starts += tail.starts
            using.append(tail.proof)
        for lemma, values in expander.cited:
            using += (
                [cite(lemma, **values)]
                if isinstance(lemma, str)
                else applied(Lemma(lemma).at(**values))
            )
        return self._tail(setting, claim, starts, using)

    def _tail(
        self, setting: Setting, claim: Claim, starts: list[Term], using: list[Cited]
    ) -> Tail | None:
        distinct = latest([_START, *starts])
        beyond = setting.adding(*(Relation(self.s, ">=", start) for start in distinct))
        proof = beyond.prove(claim, using, _EFFORT)
        return proof and Tail(distinct, proof)

    def _sum_below(self, setting: Setting, pieces: list[Piece], bound: Term) -> Tail | None:
        share, starts, using = divide(bound, number(len(pieces))), [], []
        for c, monomial in pieces:
            found = self._below(setting, c, monomial, share)
            starts += found[0]
            using += found[1]
        return self._tail(setting, Relation(total(pieces), "<=", bound), starts, using)

    def _below(
        self, setting: Setting, c: Term, monomial: Term, bound: Term, may_vanish: bool = True
    ) -> tuple[list[Term], list[Cited]]:
        """Starts and lemmas for `c*monomial <= bound`, where the monomial tends to 0."""
        growth, found = self.growth, factors(monomial)[1]
        if (
            may_vanish
            and (rational(c) or 0) <= 0
            and ("abs" in repr(c) or not setting.evidently(Relation(c, ">", ZERO)))
        ):
            starts, using = self._below(
                setting, larger := app("add", c, ONE), monomial, bound, False
            )
            return starts, [*using, cite("smaller_multiple", c=c, k=larger, m=monomial, t=bound)]
        ratio = divide(c, bound)
        levels = {growth.depth(base): q for base, q in found.items()}
        base = min(found, key=lambda b: growth.depth(b) or 0)
        if None not in levels and len(found) == 1 and not mentions(found[base], self.s):
            a = negate(found[base])
            starts, using = self._at_least(base, power(ratio, divide(ONE, a)))
            return starts, [*using, cite("power_is_small", y=base, a=a, c=c, t=bound)]
        if None not in levels and sorted(levels.values(), key=str) == sorted(
            (ONE, number(-1)), key=str
        ):
            starts, using = self._at_least(base, multiply(number(4), power(ratio, TWO)))
            inner = log(base)
            using.append(cite("log_is_small", y=base, c=c, t=bound))
            while inner not in found:
                using.append(cite("log_is_smaller", y=base, x=inner, c=c, t=bound))
                inner = log(inner)
            return starts, using
        # Its logarithm is led by a negative term, of which the others may take half.
        (lead, fastest), *others = growth.logarithm(monomial)
        room = negate(multiply(HALF, lead))
        rising = [piece for piece in others if growth.oracle.sign(piece[0]) != -1]
        starts, using = self._below(setting, divide(ratio, room), divide(ONE, fastest), ONE)
        for weight, slower in Expander(growth, 1).sizes(rising):
            share = divide(room, number(len(rising)))
            more, cited = self._below(setting, weight, divide(slower, fastest), share)
            starts, using = starts + more, using + cited
        values = {"m": monomial, "D": multiply(room, fastest), "c": c, "t": bound}
        return starts, [*using, cite("exponential_is_small", **values)]

    def _at_least(self, level: Term, least: Term) -> tuple[list[Term], list[Cited]]:
        """For `level >= least`, where the level is s or an iterated logarithm of it."""
        if not isinstance(level, App):
            return [least], []
        starts, using = self._at_least(level.args[0], app("exp", least))
        return starts, [*using, cite("log_is_large", y=level.args[0], a=least)]

"""Chains of trades that end in a threshold, ranked in numbers and then proved."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from pacsym.algebra.arithmetic import ZERO, add, divide, extreme, negate, replaced, summands
from pacsym.algebra.equations import roots
from pacsym.algebra.parts import mentions
from pacsym.algebra.relations import calls, excess, is_lower_bound, is_strict, negation, positive
from pacsym.algebra.simplify import length, simplify
from pacsym.kernel.language.terms import App, Relation, Term, app, number, subterms
from pacsym.search.arguments import LOOK, Lemma, applied
from pacsym.search.ranges import Range
from pacsym.search.setting import Proof
from pacsym.solving.relaxing.moves import Trade, Trader, is_elementary
from pacsym.solving.relaxing.truth import Truth
from pacsym.solving.sets.pieces import Prover
from pacsym.solving.steps import Rewrite, Route

_PER_LENGTH = 0.003
_MOST_PROVED = 5
# How many inequalities may be solved, and what it counts for to seek the last trades of a chain.
_MOST_CHAINS, _PER_FINISH = 80, 5
_MOST_BOUNDED = 10
# After each group of chains, the loss below which no bolder one is tried.
_TIGHT = (0.5, 0.65, 1.0, 1.5, 2.0)
_WORST = 4.0
_SECOND_GAIN = 0.4


@dataclass(frozen=True)
class Chain:
    trades: tuple[Trade, ...]
    # Where the last inequality turns, and that with the starts of the trades.
    root: Term
    threshold: Term


class Relaxer:
    def __init__(self, relation: Relation, span: Range, side: int, depth: int = 0) -> None:
        self.relation, self.span, self.side = relation, span, side
        self.x, self.setting, self.survey = span.x, span.setting, span.survey
        self.truth, self.trader = Truth(relation, span, side), Trader(span, side)
        self.sign = (">" if side > 0 else "<") + "=" * (not is_strict(relation))
        self.left, self.depth = _MOST_CHAINS, depth

    def best(self, to_beat: float) -> tuple[Route, Proof] | None:
        """A proved threshold whose loss is below `to_beat`."""
        scores: dict[Chain, float] = {}
        if self.depth == 0 and (shared := self._by_sharing(to_beat)):
            # Under a logarithm, a share can cost more than a cleverer chain would.
            loss = self.truth.loss(shared[0].threshold)
            is_slow = bool(calls(self.relation, "log"))
            return (
                is_slow and Relaxer(self.relation, self.span, self.side, 1).best(loss)
            ) or shared
        # A threshold that is already there earns a shorter search.
        limits = _TIGHT if to_beat > _WORST else _TIGHT[:3]
        for limit, group in zip(limits, self._groups(), strict=False):
            for chain in group:
                if all(chain.threshold != known.threshold for known in scores):
                    scores[chain] = self.truth.loss(chain.threshold)
            if min(scores.values(), default=to_beat) < limit:
                ranked = self._ranked(scores, to_beat)
                if found := next(filter(None, map(self._proved, ranked[:2])), None):
                    return self._with_second(found, scores)
                scores = {chain: loss for chain, loss in scores.items() if chain not in ranked[:2]}
        found = next(filter(None, map(self._proved, self._ranked(scores, to_beat))), None)
        return found and self._with_second(found, scores)

    def _with_second(
        self, first: tuple[Route, Proof], chains: Iterable[Chain]
    ) -> tuple[Route, Proof]:
        """Where two thresholds are tight in different regimes, the nearer of them will do."""
        op, own = "min" if self.side > 0 else "max", first[0].threshold
        losses = {chain: self.truth.loss(app(op, own, chain.threshold)) for chain in chains}
        for chain in self._ranked(losses, self.truth.loss(own) - _SECOND_GAIN)[:2]:
            if (second := self._proved(chain)) is None:
                continue
            bound = Relation(self.x, self.sign, app(op, own, second[0].threshold))
            whole = self.setting.adding(bound)
            sign, short = self.sign, negation(bound).sign
            other = Lemma.of(f"x {sign} b", f"x {sign} {op}(a, b)", f"x {short} a")
            otherwise = [*applied(other.at(x=self.x, a=own, b=second[0].threshold)), second[1].at()]
            if proof := whole.by_cases(self.relation, first[0].bound, [first[1]], otherwise):
                step = Rewrite(bound, "either of two thresholds suffices", exact=False)
                return Route(self.relation, (step,), bound, proofs=(proof,)), proof
        return first

    def _by_sharing(self, to_beat: float) -> tuple[Route, Proof] | None:
        """Several terms under one allowance: each gets an equal share of it."""
        sides = positive(excess(self.relation), is_strict(self.relation))
        large, small = (sides.left, sides.right)[:: 1 if is_lower_bound(sides) else -1]
        terms = [term for term in summands(small) if mentions(term, self.x)]
        if mentions(large, self.x) or len(terms) < 2 or any(self._solved(())):
            return None
        if to_beat < math.log(len(terms)) * 2:
            return None
        share = divide(add(large, negate(small), *terms), number(len(terms)))
        found = []
        for term in terms:
            part = Relation(term, "<" if is_strict(self.relation) else "<=", share)
            inner = Relaxer(part, self.span, self.side, 1)
            if None in inner.truth.crossings or (solved := inner.best(math.inf)) is None:
                return None
            found.append(solved)
        threshold = extreme("max" if self.side > 0 else "min", (r.threshold for r, _ in found))
        bound = Relation(self.x, self.sign, threshold)
        whole = self.setting.adding(bound)
        each = self.truth.loss(threshold) < to_beat and whole.prove_all(r.bound for r, _ in found)
        proof = each and whole.prove(self.relation, [*each, *(proof for _, proof in found)])
        step = Rewrite(bound, "give each term an equal share", exact=False)
        return (Route(self.relation, (step,), bound, proofs=(proof,)), proof) if proof else None

    def _ranked(self, scores: dict[Chain, float], to_beat: float) -> list[Chain]:
        good = (chain for chain in scores if scores[chain] < to_beat)
        return sorted(good, key=lambda c: scores[c] + _PER_LENGTH * length(c.threshold))[
            :_MOST_PROVED
        ]

    def _groups(self) -> Iterator[Iterator[Chain]]:
        """Ever bolder chains."""
        yield self._solved(())
        starts = [*((trade,) for trade in self.trader.restated(self.relation)), ()]
        for _ in range(2):
            found = ((*s, t) for s in starts for t in self.trader.from_table(self._last(s)))
            bounded = list(islice(found, _MOST_BOUNDED))
            yield (chain for start in bounded for chain in self._solved(start))
            yield (chain for start in starts for chain in self._finished(start))
            logged = [(*s, t) for s in bounded for t in self.trader.restated(self._last(s))]
            starts = [*logged, *bounded]

    def _last(self, trades: tuple[Trade, ...]) -> Relation:
        return trades[-1].relation if trades else self.relation

    def _finished(self, trades: tuple[Trade, ...]) -> Iterator[Chain]:
        self.left -= _PER_FINISH
        if self.left > 0:
            for pair in self.trader.by_tangent(self._last(trades)):
                yield from self._solved((*trades, *pair))
            for trade in self.trader.by_freezing(self._last(trades)):
                yield from self._solved((*trades, trade))

    def _solved(self, trades: tuple[Trade, ...]) -> Iterator[Chain]:
        self.left -= 1
        relation, op = self._last(trades), "max" if self.side > 0 else "min"
        starts = [trade.start for trade in trades if trade.start is not None]
        for root in roots(excess(relation), self.x, self.survey) if self.left >= 0 else ():
            if not is_elementary(root) or self.survey.signs(root) == {None}:
                continue
            root = self._made_real(root)
            whole = extreme(op, [root, *starts])
            if self.truth.suffices(relation, whole) and self.truth.suffices(self.relation, whole):
                kept = [
                    s for s in starts if self.survey.sign(app("sub", root, s)) not in (0, self.side)
                ]
                yield Chain(trades, root, extreme(op, [*kept, root]))

    def _made_real(self, root: Term) -> Term:
        """Where a quadratic has no root, its vertex will do."""
        for part in subterms(root):
            if (
                isinstance(part, App)
                and part.op == "sqrt"
                and -1 in self.survey.signs(part.args[0])
            ):
                root = replaced(root, part, app("sqrt", app("max", part.args[0], ZERO)))
        return root

    def _proved(self, chain: Chain) -> tuple[Route, Proof] | None:
        """From the threshold back to the inequality, each step on its own and then all together."""
        root = simplify(chain.root, self.survey)
        chain = Chain(chain.trades, root, replaced(chain.threshold, chain.root, root))
        bound = Relation(self.x, self.sign, chain.threshold)
        whole = self.setting.adding(bound)
        starts = [self.trader.beyond(t.start) for t in chain.trades if t.start is not None]
        last = Relation(self.x, self.sign, chain.root)
        using = whole.prove_all(r for r in (*starts, last) if r != bound)
        if using is None and starts:
            threshold = extreme(
                "max" if self.side > 0 else "min", [*(s.right for s in starts), chain.root]
            )
            return (
                None
                if threshold == chain.threshold
                else self._proved(Chain(chain.trades, chain.root, threshold))
            )
        setting = self.setting.adding(*starts)
        solved = Prover(self._last(chain.trades), self.x, LOOK).holds(setting, [last])
        if using is None or solved is None:
            return None
        using.append(solved)
        for place in reversed(range(len(chain.trades))):
            if (step := self._step(self._last(chain.trades[:place]), chain.trades[place])) is None:
                return None
            using.append(step)
        if (proof := solved if not chain.trades else whole.prove(self.relation, using)) is None:
            return None
        steps = [
            Rewrite(t.relation, t.reason, needs, t.is_equivalence, needs=needs)
            for t in chain.trades
            for needs in [() if t.start is None else (self.trader.beyond(t.start),)]
        ]
        steps.append(Rewrite(bound, f"solve for `{self.x.name}`", exact=False))
        return Route(self.relation, tuple(steps), bound, proofs=tuple(using[-len(steps) :])), proof

    def _step(self, before: Relation, trade: Trade) -> Proof | None:
        setting = (
            self.setting
            if trade.start is None
            else self.setting.adding(self.trader.beyond(trade.start))
        )
        lemmas = trade.lemmas(setting)
        cited = [lemma for lemma in lemmas if lemma]
        if len(cited) < len(lemmas):
            return None
        supposing = setting.adding(trade.relation)
        if proof := supposing.prove(before, cited):
            return proof
        gaps = [
            app("sub", r.left, r.right) if ">" in r.sign else app("sub", r.right, r.left)
            for r in (before, trade.relation)
        ]
        wider = Relation(gaps[0], ">=", gaps[1])
        margin = setting.survey.holds(wider) and setting.prove(wider, cited)
        return supposing.prove(before, [margin]) if margin else None

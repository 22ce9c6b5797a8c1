"""Ways to trade an inequality for an easier one that implies it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from pacsym.algebra.arithmetic import (
    HALF,
    ONE,
    TWO,
    ZERO,
    E,
    add,
    divide,
    factors,
    is_sum,
    log,
    multiply,
    negate,
    power,
    replaced,
    subtract,
    summands,
    tidy,
)
from pacsym.algebra.equations import roots
from pacsym.algebra.letters import fresh
from pacsym.algebra.parts import Stuck, join, mentions, split
from pacsym.algebra.relations import calls, excess, is_strict, positive, substituted
from pacsym.algebra.simplify import simplify, spread
from pacsym.kernel.language.terms import App, Relation, Term, Var, app, number, substitute, subterms
from pacsym.search.general import in_general
from pacsym.search.order.limits import Limits
from pacsym.search.ranges import Range
from pacsym.search.setting import Cited, Setting
from pacsym.search.survey import Survey
from pacsym.solving.relaxing.table import stand_ins, with_divergence
from pacsym.syntax.plain import to_plain

_RATES = (HALF, *map(number, (1, 2, 3, 4, 6)))


@dataclass(frozen=True)
class Trade:
    """`relation` implies the inequality before it, wherever the unknown is beyond `start`."""

    relation: Relation
    reason: str
    start: Term | None = None
    # Proves what the step needs beyond algebra. Called only for the threshold that is chosen.
    lemmas: Callable[[Setting], list[Cited | None]] = lambda _: []
    is_equivalence: bool = False


class Trader:
    def __init__(self, span: Range, side: int) -> None:
        self.span, self.side = span, side
        self.x, self.setting, self.survey = span.x, span.setting, span.survey
        self.letter = fresh("l", *map(Var, self.setting.names))

    def beyond(self, start: Term) -> Relation:
        return Relation(self.x, ">=" if self.side > 0 else "<=", start)

    def restated(self, relation: Relation) -> Iterator[Trade]:
        """The same inequality, with logarithms taken or a divergence named."""
        gap, strict = excess(relation), is_strict(relation)
        if named := with_divergence(gap, self.x, self.survey):
            yield Trade(positive(named, strict), "the binary divergence", is_equivalence=True)
        sides = positive(gap, strict)
        exponents = [call.args[-1] for call in calls(relation, "exp", "pow")]
        is_positive = all(
            self.survey.signs(side) <= {1, None} for side in (sides.left, sides.right)
        )
        if is_positive and any(mentions(exponent, self.x) for exponent in exponents):
            left, right = (
                spread(app("log", s), self.survey, True) for s in (sides.left, sides.right)
            )
            logged = positive(excess(Relation(left, sides.sign, right)), strict)
            yield Trade(logged, "take logs", is_equivalence=True)

    def from_table(self, relation: Relation) -> Iterator[Trade]:
        gap = app("sub", relation.left, relation.right)
        for part, shape, bound, values in stand_ins(gap, self.x, self._vanishes):
            other = substitute(bound, values)
            if not (side := self.survey.sign(app("sub", other, part))):
                continue
            if (easier := self._with(relation, part, other)) is None:
                continue
            fact = Relation(shape, "<=" if side > 0 else ">=", bound)
            lemmas = partial(self._standard, fact, values)
            yield Trade(
                easier, f"`{to_plain(Relation(part, fact.sign, tidy(other)))}`", None, lemmas
            )

    def _vanishes(self, term: Term) -> bool:
        ends = (end for end in (self.span.low, self.span.high) if end is not None)
        return any(self.survey.sign(substitute(term, {self.x.name: end})) == 0 for end in ends)

    def _standard(
        self, fact: Relation, values: dict[str, Term], setting: Setting
    ) -> list[Cited | None]:
        """The fact in its own letters, with such plain ranges as its arguments keep to."""
        letters = [Var(name) for name in values]
        limits = [(u, end) for u in letters for end in (ZERO, ONE, number(-1), HALF, negate(HALF))]
        ranges = []
        for u, end in [*limits, *([letters] if len(letters) == 2 else [])]:
            tried = (Relation(u, sign, end) for sign in (">", "<", ">=", "<="))
            ranges += [r for r in tried if setting.survey.holds(substituted(r, values))][:1]
        whole = [n for n, t in values.items() if isinstance(t, Var) and t.name in setting.integers]
        general = Setting((), tuple(whole), tuple(values))
        for one in ranges.copy():
            rest = general.adding(*(r for r in ranges if r != one))
            ranges = (
                [r for r in ranges if r != one]
                if rest.far_survey.holds(fact) and rest.survey.holds(fact)
                else ranges
            )
        proof = general.adding(*ranges).prove(fact, effort=1)
        return [proof.at(**values) if proof else setting.prove(substituted(fact, values))]

    def _with(
        self, relation: Relation, part: Term, other: Term, start: Term | None = None
    ) -> Relation | None:
        """The inequality with another term for a part, if that only makes it harder to meet."""
        easier = Relation(
            replaced(relation.left, part, other),
            relation.sign,
            replaced(relation.right, part, other),
        )
        survey = self.survey if start is None else self.survey.where(self.beyond(start))
        sides = [app("sub", r.left, r.right) for r in (relation, easier)]
        weaker = Relation(sides[0], relation.sign[0] + "=", sides[1])
        if not survey.holds(weaker) or not mentions(excess(easier), self.x):
            return None
        return Relation(tidy(easier.left), easier.sign, tidy(easier.right))

    def _slow_parts(self, gap: Term) -> list[Term]:
        """Logarithms of the unknown, and sums with it that stand under a power."""
        found: list[Term] = []
        for part in dict.fromkeys(subterms(gap)):
            if isinstance(part, App) and mentions(part, self.x):
                found += [part] if part.op == "log" else []
                found += [
                    b for b in factors(part)[1] if is_sum(b) and b != part and mentions(b, self.x)
                ]
        return [
            p for p in dict.fromkeys(found) if mentions(tidy(replaced(gap, p, self.letter)), self.x)
        ][:4]

    def by_freezing(self, relation: Relation) -> Iterator[Trade]:
        """A part that only helps as the unknown moves on is held at a first, rough value."""
        x, gap = self.x, excess(relation)
        relation = positive(gap, is_strict(relation))
        for part in self._slow_parts(gap):
            for start in self._rough_values(gap, part):
                there = simplify(substitute(part, {x.name: start}), self.survey)
                side = self.survey.where(self.beyond(start)).sign(app("sub", there, part))
                if (
                    side
                    and self.survey.is_defined(there)
                    and (easier := self._with(relation, part, there, start))
                ):
                    fact = Relation(part, "<=" if side > 0 else ">=", there)
                    reason = f"`{to_plain(fact)}` once `{to_plain(self.beyond(start))}`"
                    yield Trade(easier, reason, start, partial(self._from_start, fact, start, None))

    def _rough_values(self, gap: Term, part: Term) -> list[Term]:
        x, survey = self.x, self.survey
        level = number(survey.sign(part) or 1)
        found = roots(replaced(gap, part, level), x, survey)
        found += [power(root, HALF) for root in found]
        pieces = [p for p in summands(tidy(replaced(gap, part, level))) if mentions(p, x)]
        pieces += [call.args[0] for call in calls(positive(gap), "exp") if mentions(call, x)]
        for piece in pieces:
            found += roots(subtract(piece, number(survey.sign(piece) or 1)), x, survey)
        # A logarithm is often of use only past the point where it outweighs its neighbours.
        with suppress(Stuck):
            lead = [p for p in split(gap, x) if p.degree == ONE and p.rate == ZERO]
            turns = roots(join(lead, x), x, survey)
            found += [multiply(scale, turn) for turn in turns for scale in (E, TWO)]
        found += [end for end in (self.span.low if self.side > 0 else self.span.high, ONE) if end]
        real = (
            root
            for root in dict.fromkeys(found)
            if survey.signs(root) == {1} and is_elementary(root)
        )
        return list(dict.fromkeys(simplify(root, survey) for root in real))[:7]

    def _from_start(
        self, fact: Relation, start: Term, general: Relation | None, setting: Setting
    ) -> list[Cited | None]:
        """The fact, if need be from the same with a letter for the start."""
        if proof := setting.evidently(fact):
            return [proof]
        u = fresh("u", *map(Var, setting.names))
        claim = (
            substituted(general, {self.letter.name: u})
            if general
            else Relation(fact.left, fact.sign, substitute(fact.left, {self.x.name: u}))
        )
        limits = [
            Relation(u, ">", ZERO),
            *(
                Relation(u, sign, end)
                for sign, end in ((">=", ONE), (">=", TWO), (">=", E), ("<=", ONE), ("<", ONE))
            ),
        ]
        ranges = [r for r in limits if self.survey.holds(substituted(r, {u.name: start}))]
        plain = self.setting.adding(*ranges)
        plain = plain.adding(self.beyond(u)) if self.beyond(start) in setting.relations else plain
        lemma = plain.survey.holds(claim) and plain.prove(claim)
        return [
            (lemma and setting.prove(fact, [lemma.at(**{u.name: start})])) or setting.prove(fact)
        ]

    def by_tangent(self, relation: Relation) -> Iterator[list[Trade]]:
        """Make it `y >= a*log(v) + b` for a power y of the unknown; put a line above the log."""
        gap, strict = excess(relation), is_strict(relation)
        for part in self._slow_parts(gap):
            if isinstance(part, App) and part.op == "log" and self.survey.sign(part) != -1:
                with suppress(Stuck):
                    for first, y, a, b in self._linear_forms(gap, strict, part):
                        yield from (
                            [first, line] for line in self._lines(first.relation, part, y, a, b)
                        )

    def _linear_forms(
        self, gap: Term, strict: bool, part: Term
    ) -> Iterator[tuple[Trade, Term, Term, Term]]:
        x, letter, sign = self.x, self.letter, ">" if strict else ">="
        is_signed = self.survey.sign(part) == 1
        named = tidy(replaced(gap, part, letter))
        wide = (
            self.setting.adding(Relation(letter, ">=", ZERO))
            if is_signed
            else replace(self.setting, extra=(*self.setting.extra, letter.name))
        )
        limits = Limits(letter, self.span.outer)
        for root in roots(named, x, wide.survey):
            if 1 not in wide.survey.signs(root) or not is_elementary(root):
                continue
            root = simplify(root, wide.survey)
            c, monomial = limits.leading(root)
            if list(growth := factors(monomial)[1]) != [letter] or limits.growth.sign(c) < 0:
                continue
            inverse = divide(ONE, growth[letter])
            if self.survey.sign(inverse) != self.side:
                continue
            y, raised = power(x, inverse), simplify(power(root, inverse), wide.survey)
            a = simplify(power(c, inverse), self.survey)
            offsets = [substitute(raised, {letter.name: ZERO})]
            with suppress(Stuck):
                offsets.append(limits.value(app("sub", raised, multiply(a, letter))) or ZERO)
            offsets.append(substitute(raised, {letter.name: ONE}))
            options = (
                (number(k), b) for k in (1, 2, 3, 4) for b in offsets if self.survey.is_defined(b)
            )
            for k, b in options:
                line = multiply(k, add(multiply(a, letter), b := simplify(b, self.survey)))
                if wide.survey.holds(Relation(raised, "<=", line)):
                    general = wide.adding(Relation(y, sign, line)), positive(named, strict)
                    easier = Relation(y, sign, substitute(line, {letter.name: part}))
                    lemmas = partial(self._linear_lemma, *general, part)
                    yield (
                        Trade(easier, f"solve with `{to_plain(part)}` held fixed", None, lemmas),
                        y,
                        multiply(k, a),
                        multiply(k, b),
                    )
                    break

    def _linear_lemma(
        self, general: Setting, claim: Relation, part: Term, _: Setting
    ) -> list[Cited | None]:
        proof = general.prove(claim) or in_general(claim, self.x, general)
        return [proof and proof.at(**{self.letter.name: part})]

    def _lines(self, relation: Relation, part: Term, y: Term, a: Term, b: Term) -> Iterator[Trade]:
        x, survey, letter = self.x, self.survey, self.letter
        [degree] = factors(y)[1].values()
        rates = list(_RATES)
        with suppress(Stuck):
            logs = [p for p in split(part, x) if p.rest == log(x) and p.shape.term(x) == p.rest]
            rates[:0] = [simplify(divide(p.coefficient, degree), survey) for p in logs]
        for reach, extra in ((TWO, ZERO), (number(4), ZERO), (TWO, b)):
            for rate in dict.fromkeys(r for r in rates if survey.sign(r) == 1):
                level = add(multiply(reach, rate, a), extra)
                start = simplify(power(level, divide(ONE, degree)), survey)
                there = simplify(substitute(part, {x.name: start}), survey)
                if not survey.is_defined(there) or survey.signs(level) != {1}:
                    continue
                line = add(there, multiply(rate, subtract(divide(y, level), ONE)))
                fact = Relation(part, "<=", line)
                nearby = Survey(
                    [
                        p | {x.name: v * f}
                        for p, v in zip(survey.points, survey.values(start), strict=True)
                        for f in (1.01**self.side, 3.0**self.side)
                    ]
                )
                if not (nearby.holds(fact) and survey.where(self.beyond(start)).holds(fact)):
                    continue
                back = Survey(
                    [
                        p | {x.name: v * 0.9**self.side}
                        for p, v in zip(survey.points, survey.values(start), strict=True)
                    ]
                )
                needed = None if survey.holds(fact) and back.holds(fact) else start
                slope = multiply(rate, subtract(divide(y, power(letter, degree)), ONE))
                general = Relation(part, "<=", add(substitute(part, {x.name: letter}), slope))
                easier = Relation(y, relation.sign, add(multiply(a, line), b))
                reason = f"`{to_plain(part)}` lies below a line from `{to_plain(start)}`"
                yield Trade(easier, reason, needed, partial(self._from_start, fact, start, general))
                break


def is_elementary(term: Term) -> bool:
    return not any(isinstance(part, App) and part.op == "lambertw" for part in subterms(term))

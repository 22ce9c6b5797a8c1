"""The status of one step. A counterexample alone does not make an error: see `is_slip`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice, product

from pacsym.audit.extract import reasons
from pacsym.audit.extract.hypotheses import mentions, names_in, sides
from pacsym.audit.extract.layout import UNMARKED
from pacsym.audit.extract.notation import OPEN_LOG, with_log_base
from pacsym.audit.extract.task import Stance, Task
from pacsym.audit.findings import Status
from pacsym.audit.judging import doubts
from pacsym.audit.judging.outcome import SEVERAL, UNDECIDED, Outcome
from pacsym.audit.judging.rounding import follows_when_rounded, is_rounded
from pacsym.audit.judging.samples import at_a_glance
from pacsym.audit.judging.trial import SEARCH, Point, Trial, strict, weak
from pacsym.checking.evidence import judge_point
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Relation, Var, app, number, variables
from pacsym.syntax.plain import to_plain

_EFFORT = {
    "checked": 1.0,
    "chain": 0.3,
    "display": 0.3,
    "equation": 0.1,
    "inline": 0.1,
    "remark": 0.1,
    "guess": 0.02,
}
_BEST_FIRST = ("proved", "unknown", "skipped", "conditional", "refuted")
_PIECEWISE = ("abs", "min", "max", "sqrt", "sum", "floor", "ceil")
_MOST_CONTEXTS = 16
_SOLVING = "it does not hold of all values, and a formula beside it may be its solution"


def judge_scalar(step: Task) -> Outcome:
    """Proved if one reading is; an error only if every reading is."""
    outcomes: list[Outcome] = []
    for reading in _readings(step):
        try:
            outcomes.append(reading.outcome())
        except InputError as error:
            outcomes.append(Outcome("unknown", reading.claim, str(error)))
        if outcomes[-1].status == "proved":
            break
    best = min(outcomes, key=lambda outcome: _BEST_FIRST.index(outcome.status))
    if best.status == "proved" and (len(step.readings) > 1 or len(outcomes) > 1):
        return replace(best, reason=SEVERAL)
    return best


def _readings(step: Task) -> Iterator[_Reading]:
    relations = (*step.readings, *step.premises, *(h.relation for h in step.hypotheses))
    bases = [step.log_base or app("e")]
    if not step.log_base and any(mentions(relation, OPEN_LOG) for relation in relations):
        bases += [number(2)] if names_in(step.readings[0]) else [number(2), number(10)]
    contexts = list(islice(product(*(h.readings for h in step.hypotheses)), _MOST_CONTEXTS + 1))
    if len(contexts) > _MOST_CONTEXTS:
        step = replace(step, doubt="its hypotheses can be read in too many ways")
    for base, context in product(bases, contexts):
        based = partial(with_log_base, base=base)
        hypotheses = tuple(replace(h, relation=based(h.relation)) for h in context)
        sequels, neighbours = (tuple(map(based, rows)) for rows in (step.sequels, step.neighbours))
        within = replace(step, hypotheses=hypotheses, sequels=sequels, neighbours=neighbours)
        premises: list[Relation | None] = [based(premise) for premise in step.premises[:2]]
        for claim, premise in product(step.readings, premises or [None]):
            yield _Reading(within, based(claim), premise)


@dataclass(frozen=True)
class _Reading:
    step: Task
    claim: Relation
    premise: Relation | None

    def outcome(self) -> Outcome:
        if self.step.may_be_complex and not doubts.carries_over_to_complex(self.claim):
            return Outcome("skipped", self.claim, reasons.NOT_REAL)
        if self.step.stance == "result":
            stance: Stance = "display" if self.follows_from_definitions() else "guess"
            return replace(self, step=replace(self.step, stance=stance)).outcome()
        if self.premise is None:
            return self.on_its_own()
        if self.step.arrow != UNMARKED:
            return self.by_arrow()
        if (alone := self.on_its_own()).status != "proved":
            for arrow in (r"\implies", r"\impliedby"):
                unmarked = replace(self.step, arrow=arrow, stance="guess")
                if (linked := replace(self, step=unmarked).by_arrow()).status == "proved":
                    return linked
        is_answer = self.step.stance == "guess" and self.claim.sign != "=="
        is_answer &= (
            names_in(self.claim) == names_in(self.premise) and len(names_in(self.claim)) > 1
        )
        is_row = alone.reason == _SOLVING or (is_answer and alone.status == "skipped")
        return (self.unmarked_row() if is_row else None) or alone

    def follows_from_definitions(self) -> bool:
        """Whether they leave the same variables on both sides, as if made for the purpose."""
        left, right = (set(variables(side)) for side in sides(self.firm.claim))
        return bool(left & right) and doubts.has_same_variables(self.firm)

    def unmarked_row(self) -> Outcome | None:
        """A row that neither follows from the row above nor leads to it is worth a look."""
        ways = _directions(self.trial(self.premise, only_firm=False, unfold=True), r"\iff")
        if any(way.counterexample() is None for way in ways):
            return None
        doubted = replace(self, step=replace(self.step, arrow=r"\implies", stance="remark"))
        return outcome if (outcome := doubted.by_arrow()).status == "conditional" else None

    def trial(self, premise: Relation | None, only_firm: bool, unfold: bool) -> Trial:
        offered = [h for h in self.step.hypotheses if h.is_firm or not only_firm]
        if premise and self.step.arrow != r"\implies":
            offered = doubts.without_goal(offered, premise)
        return Trial.of(self.claim, premise, offered, unfold)

    def trials(self, premise: Relation | None) -> Iterator[Trial]:
        """With the firm hypotheses, and then with all; each without definitions, and with."""
        seen = set()
        for only_firm, unfold in product((True, False), (False, True)):
            if (trial := self.trial(premise, only_firm, unfold)).statement not in seen:
                seen.add(trial.statement)
                yield trial

    @cached_property
    def firm(self) -> Trial:
        return self.trial(None, only_firm=True, unfold=True)

    def on_its_own(self) -> Outcome:
        effort, undecided = _EFFORT[self.step.stance], None
        is_firm = self.step.stance in ("chain", "display", "checked") and not self.step.doubt
        if is_firm and (valueless := self.without_value()):
            return valueless
        # Each hypothesis costs time, and most steps need only the ranges of their letters.
        ranges = [h for h in self.step.hypotheses if h.is_firm and (h.bound or h.is_integer)]
        if verdict := (light := Trial.of(self.claim, None, ranges, unfold=False)).quick_proof():
            return Outcome("proved", self.claim, hypotheses=light.used(verdict))
        for trial in self.trials(None):
            if at_a_glance(trial.statement) is False:
                continue
            # What failed once in earnest gets only a short second try.
            verdict = trial.decide(effort if undecided is None else _EFFORT["guess"])
            if verdict:
                return Outcome("proved", self.claim, hypotheses=trial.used(verdict))
            if verdict.status != "refuted":
                undecided = undecided or trial
        if self.step.stance == "guess":
            return Outcome("skipped", self.claim)
        if self.rests_on_more_than_algebra():
            status: Status = "unknown" if self.step.stance == "checked" else "skipped"
            return Outcome(status, self.claim, reasons.OTHER_PARTS)
        if undecided:
            return Outcome("unknown", self.claim, UNDECIDED, undecided.stated)
        if self.step.stance == "checked":
            return self.failing("refuted", self.firm)
        if self.step.doubt:
            return Outcome("skipped", self.claim, self.step.doubt)
        return self.excuse() or self.accusation()

    def without_value(self) -> Outcome | None:
        """A side that has a value nowhere, while the other has one."""
        if (trial := doubts.valueless(self.claim, self.step.hypotheses)) is None:
            return None
        verdict = trial.decide(_EFFORT["guess"])
        if verdict.status != "undefined" or verdict.point is None:
            return None
        reason = f"{verdict.reason}, and no point was found where it has one"
        return Outcome("refuted", self.claim, reason, trial.stated, false_at=verdict.point)

    def rests_on_more_than_algebra(self) -> bool:
        left, right = (self.step.opaque & set(variables(side)) for side in sides(self.firm.claim))
        # After k := size(c), a step in k alone is still plain algebra.
        is_renamed = len(left | right) == 1 and self.step.opaque.isdisjoint(names_in(self.claim))
        return not (is_renamed or all(doubts.cancels(n, self.firm) for n in sorted(left ^ right)))

    def excuse(self) -> Outcome | None:
        """Why a relation that can be false is no claim after all."""
        firm = self.firm
        left, right = (set(variables(side)) for side in sides(firm.claim))
        is_named = any(isinstance(side, Var) for side in (*sides(firm.claim), self.claim.right))
        may_be_equation = self.step.stance == "equation" or not left & right
        if (is_named and not left & right and (left or right)) or doubts.is_bound(self.claim):
            reason = reasons.NAMING
        elif is_rounded(firm) or is_rounded(self.trial(None, only_firm=False, unfold=True)):
            reason = reasons.ROUNDED
        elif doubts.holds_by_custom(self.claim):
            reason = reasons.CUSTOM
        elif self.step.is_solved_below or self.is_being_solved():
            reason = _SOLVING
        elif self.claim.sign == "==" and may_be_equation and doubts.sides_cross(firm):
            reason = reasons.EQUATION
        else:
            return None
        return Outcome("skipped", self.claim, reason)

    def is_being_solved(self) -> bool:
        """Whether a formula next to this one is a solution of it, or a row that is no identity."""
        names, rows = set(names_in(self.claim)), (*self.step.sequels, *self.step.premises[:1])
        for other in (*self.step.neighbours, *self.step.sequels, *filter(None, [self.premise])):
            if not (names_in(other) and names.issuperset(names_in(other))) or other == self.claim:
                continue
            implied = Trial.of(self.claim, other, self.firm.originals, unfold=False)
            is_open = implied.is_possible and not implied.seems_false
            if is_open and implied.counterexample(SEARCH) is None:
                return True
            is_row = other not in self.step.neighbours or other in rows
            alone = Trial.of(other, None, self.step.hypotheses, unfold=True)
            if is_row and names == set(names_in(other)) and alone.counterexample() is not None:
                return doubts.is_solvable(alone)
        return False

    def accusation(self) -> Outcome:
        firm, is_equality = self.firm, self.claim.sign == "=="
        true_at, missing = doubts.true_point(doubts.with_counts(firm)), None
        if mentions(firm.claim, *_PIECEWISE) if is_equality else true_at is not None:
            missing = doubts.missing_hypothesis(firm)
        if self.is_slip(true_at, missing):
            if not is_equality and true_at is not None:
                every = self.trial(None, only_firm=False, unfold=True)
                return self.failing("refuted", every.claiming(weak(every.claim)), every)
            typical = doubts.typical(firm)
            is_typical = typical.is_possible and typical.counterexample(SEARCH) is not None
            if is_typical or not typical.is_possible or true_at is not None:
                return self.failing("refuted", typical if is_typical else firm)
        if not doubts.is_worth_a_look(firm, missing):
            return Outcome("skipped", self.claim, reasons.NEEDS_FACTS)
        shown = None if true_at is None else firm.as_shown(true_at)
        return replace(self.failing("conditional", firm), true_at=shown, missing=missing)

    def is_slip(self, true_at: Point | None, missing: Relation | None) -> bool:
        """Whether no hypothesis that the prose may hold could be what makes the step true."""
        stance, firm = self.step.stance, self.firm
        if stance == "remark" or self.claim.sign == "!=":
            return False
        if doubts.holds_for_labels(firm, self.step.may_have_bits):
            return False
        if self.claim.sign != "==":
            if true_at is None:
                return stance != "inline" or doubts.has_same_variables(firm)
            is_firm = stance in ("chain", "display") and not self.step.is_hedged
            every = self.trial(None, only_firm=False, unfold=True)
            scoped = {name for h in every.hypotheses if h.is_scope for name in h.names}
            is_firm &= missing is None or scoped.issuperset(names_in(missing))
            return is_firm and doubts.fails_in_its_range(every)
        may_have_cases = doubts.may_need_parity(firm.claim) or doubts.may_know_sign(firm.claim)
        if missing or (true_at is not None and may_have_cases):
            return False
        if doubts.may_be_related(firm):
            return False
        if stance == "inline":
            return doubts.has_same_variables(firm) and doubts.is_no_equation(firm)
        return doubts.has_same_variables(firm) or not doubts.sides_cross(doubts.with_new_free(firm))

    def failing(self, status: Status, trial: Trial, shown: Trial | None = None) -> Outcome:
        point = trial.counterexample(SEARCH)
        point = trial.decide(_EFFORT[self.step.stance]).point if point is None else point
        verdict = None if point is None else judge_point(trial.statement, point)
        if point is None or verdict is None or verdict.status != "refuted":
            return Outcome("unknown", self.claim, UNDECIDED, self.firm.stated)
        false_at = trial.as_shown(point)
        return Outcome(
            status, self.claim, verdict.reason, (shown or self.firm).stated, false_at=false_at
        )

    def by_arrow(self) -> Outcome:
        arrow, effort = self.step.arrow, _EFFORT[self.step.stance]
        rows = Outcome("skipped", self.claim, premise=self.premise, arrow=arrow)
        for trial in self.trials(self.premise):
            ways = _directions(trial, arrow)
            if any(way.seems_false or not way.is_possible for way in ways):
                continue
            verdicts = [way.decide(effort) for way in ways]
            if all(verdicts):
                used = (
                    h for way, proof in zip(ways, verdicts, strict=True) for h in way.used(proof)
                )
                return replace(rows, status="proved", hypotheses=tuple(dict.fromkeys(used)))
            if self.step.stance != "guess" and all(v.status != "refuted" for v in verdicts):
                return replace(rows, status="unknown", reason=UNDECIDED, hypotheses=trial.stated)
        return rows if self.step.stance == "guess" else self.failed_arrow(rows)

    def failed_arrow(self, rows: Outcome) -> Outcome:
        firm = self.trial(self.premise, only_firm=True, unfold=True)
        is_checked = self.step.stance == "checked"
        if self.step.doubt and not is_checked:
            return replace(rows, reason=self.step.doubt)
        if not (is_checked or doubts.rows_have_same_variables(firm)):
            return replace(rows, reason="it depends on other variables than the row before it")
        ways = _directions(firm, self.step.arrow)
        if not is_checked and follows_when_rounded(ways):
            return replace(rows, reason="the rows agree up to rounding")
        # Whether an inequality is strict is too fine a point to call a row wrong.
        clear = [replace(w, claim=weak(w.claim), premise=strict(w.converse.claim)) for w in ways]
        candidates = [*map(doubts.typical, clear), *clear, *ways]
        for rank, trial in enumerate(candidates):
            if (point := trial.counterexample(SEARCH)) is None:
                continue
            missing = doubts.missing_sign(ways)
            is_slip = rank < len(ways) and self.step.stance == "chain" and self.claim.sign != "!="
            is_slip &= not missing
            way = ways[rank % len(ways)]
            holds, fails = to_plain(way.converse.claim), to_plain(way.claim)
            return replace(
                rows,
                status="refuted" if is_slip or is_checked else "conditional",
                reason=f"there {holds} is true, but {fails} is false",
                hypotheses=firm.stated,
                false_at=firm.as_shown(point),
                missing=missing,
            )
        return replace(rows, reason="no point was found where the first row holds")


def _directions(trial: Trial, arrow: str) -> list[Trial]:
    one_way = {r"\implies": [trial], r"\impliedby": [trial.converse]}
    return one_way.get(arrow, [trial, trial.converse])

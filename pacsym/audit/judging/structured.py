"""The status of a step that has indices, binders, functions or vectors."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from pacsym.audit.extract import reasons, structure
from pacsym.audit.extract.claims import APPROXIMATELY
from pacsym.audit.extract.hypotheses import names_in, sides
from pacsym.audit.extract.notation import OPEN_LOG, with_log_base
from pacsym.audit.extract.task import Structured, Task
from pacsym.audit.findings import Status
from pacsym.audit.judging import calculus, loose
from pacsym.audit.judging.case import Case
from pacsym.audit.judging.customs import customary
from pacsym.audit.judging.lowering import as_written
from pacsym.audit.judging.outcome import SEVERAL, UNDECIDED, Outcome
from pacsym.audit.judging.rewriting import with_tidy_indices
from pacsym.audit.judging.slips import find_slip, find_typo
from pacsym.kernel.language.terms import (
    INFINITY,
    App,
    Relation,
    Term,
    app,
    binding,
    is_scalar,
    number,
    variables,
)

_VERSIONS, _GUESSED_VERSIONS = 24, 8
_MOST_PROOFS, _MOST_ACCUSED = 2, 4


def judge_structured(task: Task, setting: Structured, may_accuse: bool) -> Outcome | None:
    """None if its structure adds nothing to what plain algebra saw."""
    if task.readings and _adds_nothing(task, setting):
        return _typo(task, setting) if may_accuse else None
    if task.may_be_complex:
        return Outcome("skipped", None, reasons.NOT_REAL)
    if any(map(_has_infinite_value, sides(setting.readings[0]))):
        return Outcome("skipped", None, reasons.INFINITE)
    cases = list(_cases(task, setting))
    if setting.readings[0].sign == APPROXIMATELY:
        return loose.judge_digits(task, [question for case in cases for question in case.questions])
    if structure.has(setting.readings[0], *structure.ORDERS):
        return loose.judge_orders(task, cases)
    hopeful = [(case, case.hopeful) for case in cases if case.hopeful]
    # Another base of the logarithm is tried only where the first fails in the samples.
    tried = [pair for pair in hopeful if pair[0].setting is hopeful[0][0].setting][:_MOST_PROOFS]
    proof = next(filter(None, (case.proof(question) for case, question in tried)), None)
    if not (proof or any(question.holds for _, question in hopeful)):
        proof = cases[0].from_equalities() or cases[0].by_independence()
    if proof:
        is_several = len(setting.readings) > 1
        return replace(proof, reason="; ".join(filter(None, (proof.reason, SEVERAL * is_several))))
    sure = [question for _, question in hopeful if question.holds]
    # Another base of the logarithm may excuse a step, but is no ground for accusing it.
    accused = [case for case in cases if case.setting is cases[0].setting][:_MOST_ACCUSED]
    slips = (find_slip(case) for case in accused if may_accuse and not sure)
    if slip := next(filter(None, slips), None):
        return slip
    status: Status = "unknown" if setting.stance == "checked" else "skipped"
    shown = structure.on_sides((hopeful[0][0] if hopeful else cases[0]).claim, as_written)
    if not hopeful:
        is_naming = setting.stance == "guess" and structure.head(shown.left)
        return Outcome(status, shown, reasons.NAMING if is_naming else reasons.NEEDS_FACTS)
    if setting.stance == "guess":
        return Outcome(status, shown, reasons.UNPROVED)
    # A few outcomes are too coarse to tell of a probability, and a few points of an inequality.
    is_telling = not structure.has(shown, "Pr", "ind") and any(
        question.version.claim.sign == "==" or not (question.facts or question.version.uses)
        for question in sure
    )
    is_news = not task.readings or shown.sign == "=="
    return Outcome("unknown" if is_telling and is_news else status, shown, UNDECIDED)


def _has_infinite_value(term: Term) -> bool:
    """The end of a range is none, and nor is an index."""
    parts = () if structure.head(term) else structure.arguments(term)
    parts = parts[:1] if binding(term) else parts
    is_event = isinstance(term, App) and term.op in ("Pr", "Pr_over", "ind", "if")
    return term == INFINITY or (not is_event and any(map(_has_infinite_value, parts)))


def _typo(task: Task, setting: Structured) -> Outcome | None:
    if task.doubt or task.stance not in ("chain", "display") or setting.readings[0].sign != "==":
        return None
    cases = list(_cases(task, setting))
    if any(case.hopeful for case in cases):
        return None
    return next(filter(None, map(find_typo, cases[:_MOST_ACCUSED])), None)


def _adds_nothing(task: Task, setting: Structured) -> bool:
    relations = (*setting.readings, *(fact.relation for fact in setting.known))
    based = (with_log_base(relation, app("e")) for relation in relations)
    is_plain = all(is_scalar(side) for relation in based for side in sides(relation))
    is_plain &= task.doubt != reasons.NOT_REAL or "I" not in names_in(setting.readings[0])
    return is_plain and not setting.equation and setting.readings == task.readings


def _cases(task: Task, setting: Structured) -> Iterator[Case]:
    bases = [task.log_base or app("e")]
    if not task.log_base and structure.has(setting.readings[0], OPEN_LOG):
        bases += [number(2), *[number(10)] * (not names_in(setting.readings[0]))]
    stated = names_in(*setting.readings, *filter(None, [setting.equation]))
    laws = _sole_law(setting.readings[0])
    if laws:  # A fact about the plain mean is not one about this mean.
        kept = (f for f in setting.known if not structure.has(f.relation, "E", "Var", "Cov", "Pr"))
        setting = replace(setting, known=tuple(kept), above=None)
    is_guess = setting.stance == "guess"
    most = max(4, (_GUESSED_VERSIONS if is_guess else _VERSIONS) // len(setting.readings))
    customs = customary(setting)
    for base in bases:
        read = partial(_read, base=base, laws=laws)
        known = [replace(fact, relation=read(fact.relation)) for fact in setting.known]
        within = replace(
            setting,
            known=(*calculus.slopes(known, stated), *known, *customs),
            hypotheses=tuple(replace(h, relation=read(h.relation)) for h in setting.hypotheses),
            above=setting.above and replace(setting.above, relation=read(setting.above.relation)),
            equation=setting.equation and read(setting.equation),
            shortcuts=tuple(map(read, setting.shortcuts)),
        )
        yield from (Case(task, within, read(claim), most) for claim in setting.readings)


def _read(relation: Relation, base: Term, laws: set[tuple[Term, ...]]) -> Relation:
    def plain(term: Term) -> Term:
        term = structure.with_arguments(term, plain)
        if isinstance(term, App) and term.op in structure.QUALIFIED and term.args[1:] in laws:
            return app(structure.QUALIFIED[term.op], term.args[0])
        return term

    relation = structure.on_sides(with_log_base(relation, base), with_tidy_indices)
    return structure.on_sides(relation, plain) if laws else relation


def _sole_law(claim: Relation) -> set[tuple[Term, ...]]:
    """If all its means are over one thing, or given one thing, they are plain means."""
    moments = [
        (part, scope)
        for side in sides(claim)
        for part, scope in structure.occurrences(side)
        if isinstance(part, App) and part.op in structure.MOMENTS
    ]
    laws = {part.args[1:] if part.op in structure.QUALIFIED else () for part, _ in moments}
    is_moving = any(b.variable in variables(*p.args[1:]) for p, scope in moments for b in scope)
    return laws - {()} if len(laws) == 1 and not is_moving else set()

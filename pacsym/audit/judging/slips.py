"""When a structured step that fails is an error, and does not just rest on a fact from the prose.

It has failed in every reading and under every definition. Beyond that, one small edit must mend it,
or the chain must hold without the side at fault, or the opposite inequality must be proved.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from pacsym.algebra.arithmetic import replaced
from pacsym.audit.extract import reasons, structure
from pacsym.audit.extract.hypotheses import names_in, sides, substituted
from pacsym.audit.extract.known import Known
from pacsym.audit.extract.sampling import NoValue, World
from pacsym.audit.extract.usage import has_upper_index
from pacsym.audit.judging import calculus, loose, typos
from pacsym.audit.judging.case import Case
from pacsym.audit.judging.doubts import may_know_sign
from pacsym.audit.judging.lowering import as_written
from pacsym.audit.judging.mending import (
    Edit,
    Place,
    drops_pair,
    edits,
    mended_event,
    mending,
    mending_by_terms,
    plain_edits,
)
from pacsym.audit.judging.outcome import Cited, Outcome
from pacsym.audit.judging.question import Question
from pacsym.audit.judging.rewriting import Use, Version, instances, match, versions
from pacsym.audit.judging.samples import NOISE, Sampler, lopsided
from pacsym.audit.judging.scalar import judge_scalar
from pacsym.audit.judging.shapes import COLUMN, ROW, SIZE, Misfit, Shapes, in_one_dimension
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import (
    Num,
    Relation,
    Term,
    Var,
    app,
    binding,
    is_scalar,
    number,
    substitute,
    subterms,
    variables,
)
from pacsym.syntax.plain import to_plain

_EFFORT, _CHECKED_EFFORT = 0.1, 1.0
_MOST_VERSIONS = 5
_LONGEST_HINT = 60
_LONG = 18  # A display of fewer parts may be an equation in its letters.
_DIMENSIONS = frozenset("dDkKmMnNpqrv")
_OPPOSITE = {"<": ">=", "<=": ">=", ">": "<=", ">=": "<="}


def find_typo(case: Case) -> Outcome | None:
    """All that is left to try of a step that plain algebra has judged."""
    written = case.questions[0]
    return _tried(_in_letters, case, written) or _tried(_in_detour, case, written)


def find_slip(case: Case) -> Outcome | None:
    with suppress(Misfit, InputError, NoValue):
        if case.task.doubt in (reasons.UPPER_INDEX, reasons.REUSED, reasons.FALLING):
            return None
        if case.setting.stance == "guess":
            return _in_row(case)
        if example := calculus.example(case.claim):
            return _in_limit(case, example)
        firm = [question for question in case.questions if question.is_firm]
        if case.setting.stance == "checked":
            return _under_check(firm[-1])
        attempts = (_in_one_dimension, _in_version, _in_events, _in_letters, _in_direction)
        found = (_tried(way, case, asked) for asked in firm[:_MOST_VERSIONS] for way in attempts)
        return next(filter(None, found), None) or _tried(_in_detour, case, firm[0]) or _in_row(case)
    return None


def _tried(
    way: Callable[[Case, Question], Outcome | None], case: Case, question: Question
) -> Outcome | None:
    with suppress(Misfit, InputError, NoValue):
        return way(case, question)
    return None


def _in_one_dimension(case: Case, question: Question) -> Outcome | None:
    """What is false of 1 by 1 matrices is false."""
    has_transpose = structure.has(case.claim, "transpose")
    if question.version.uses or not (has_transpose or case.task.doubt == reasons.NOT_REAL):
        return None
    if has_transpose and structure.has(case.claim, *structure.MOMENTS):
        return None  # The mean of a square may depend on the dimension.
    claim = structure.on_sides(question.version.claim, in_one_dimension)
    if variables(claim.left) != variables(claim.right) and structure.has(claim, "pow"):
        return None  # A matrix that cancels against an inverse here need not do so in general.
    traits = {
        name: {trait: at for trait, at in found.items() if trait == "random"}
        for name, found in case.setting.traits.items()
    }
    setting = replace(case.setting, traits=traits, known=())
    shaped = {name for name, _ in Shapes(sides(case.claim), case.setting.traits).known}
    task = replace(case.task, doubt=reasons.NOT_REAL)
    flat = Case(task, setting, claim, 1, frozenset(shaped | _not_numbers(case)))
    asked = flat.ask(Version(claim))
    asked.shapes.known.clear()
    if asked.holds is not False or _may_count_entries(case, asked):
        return None
    found = _in_version(flat, asked) or _in_letters(flat, asked)
    remark = "with one entry in each vector and matrix"
    return found and replace(found, reason=f"{remark}, {found.reason}")


def _may_count_entries(case: Case, flat: Question) -> bool:
    """Whether it holds once a letter that may be the dimension is 1 as well."""
    claim = flat.claim
    is_sized = structure.has(case.claim, "abs", "call") or names_in(case.claim) != names_in(claim)
    is_sized |= any(name.startswith(("I", "ones")) for name in names_in(case.claim))
    counts = [name for name in names_in(claim) if name in _DIMENSIONS] if is_sized else []
    choices = (*([name] for name in counts), *[counts] * (len(counts) > 1))
    ones = (substituted(claim, dict.fromkeys(names, number(1))) for names in choices)
    return any(map(flat.sampler.holds, ones))


def _odd_names(case: Case, question: Question) -> set[str] | None:
    """Those on which one side alone depends, if it is an equality that samples can judge."""
    claim = question.claim
    if case.setting.equation or case.claim.sign != "==" or structure.has(claim, "Pr", "ind"):
        return None
    world = question.sampler.failing(claim)
    if world is None or loose.is_nearly(claim, question.sampler) or has_upper_index(claim):
        return None
    return {name for name, _ in lopsided(world, claim)}


def _in_letters(case: Case, question: Question) -> Outcome | None:
    claim, sampler, setting = question.claim, question.sampler, case.setting
    is_long = structure.size(*sides(claim)) > _LONG and not structure.head(case.claim.left)
    if not (setting.stance == "chain" or (setting.stance == "display" and is_long)):
        return None
    if question.version.uses:
        return None
    if setting.ties is None or (odd := _odd_names(case, question)) is None:
        return None
    edit = typos.typo(claim, sampler, odd, setting.ties)
    edit = edit or (typos.twin(claim, sampler) if setting.is_last and not odd else None)
    if edit is None or _is_excused(case, question, edit):
        return None
    return _accuse(case, question, _hint(edit))


def _in_detour(case: Case, question: Question) -> Outcome | None:
    """In `a = b = c`, where `a = c` holds as it stands, no fact is needed, so b is at fault."""
    if not case.setting.shortcuts or (odd := _odd_names(case, question)) is None:
        return None
    others = (replace(case, claim=shortcut) for shortcut in case.setting.shortcuts)
    if case.setting.stance != "chain" or not any(o.ask(o.start).holds for o in others):
        return None
    edit = typos.any_edit(question.claim, question.sampler, odd)
    if odd and edit is None:
        return None
    remarks = ("the chain holds without the right side", edit and _hint(edit))
    return _accuse(case, question, "; ".join(filter(None, remarks)))


def _in_direction(case: Case, question: Question) -> Outcome | None:
    """An inequality whose opposite is proved, from hypotheses that surely apply."""
    claim = question.version.claim
    if claim.sign not in _OPPOSITE or case.setting.stance == "inline" or case.task.doubt:
        return None
    if question.version.uses:
        return None
    if structure.has(claim, "Pr", "Pr_over") or variables(claim.left) != variables(claim.right):
        return None
    firm = tuple(hypothesis for hypothesis in case.setting.hypotheses if hypothesis.is_firm)
    setting = replace(case.setting, hypotheses=firm, known=())
    turned = replace(case, setting=setting, claim=replace(claim, sign=_OPPOSITE[claim.sign]))
    asked = turned.ask(turned.start)
    if not asked.holds or question.sampler.holds(replace(question.claim, sign="==")):
        return None
    if question.holds_for_pairs or not turned.proof(asked):
        return None
    return _accuse(case, question, "the opposite inequality is proved")


def _in_events(case: Case, question: Question) -> Outcome | None:
    edit = (
        None
        if case.setting.may_be_symmetric
        else mended_event(question.version.claim, question.sampler)
    )
    return _accuse(case, question, _hint(edit)) if edit else None


def _under_check(question: Question) -> Outcome | None:
    """Any counterexample refutes, unless it gives values to what the notes may define."""
    world, lowered = question.sampler.failing(question.claim), question.lowered
    is_open = question.lowering.unknowns or structure.has(lowered, "call", *structure.MOMENTS)
    if is_open and (
        world is None or lopsided(world, question.claim) or structure.has(lowered, "Pr")
    ):
        return None
    return question.refutation(_CHECKED_EFFORT)


def _in_version(case: Case, question: Question) -> Outcome | None:
    if not case.task.readings and (found := _as_algebra(case, question)):
        return found
    if case.claim.sign != "==" or structure.has(question.version.claim, "Pr", "Pr_over", "ind"):
        return None
    claim, sampler = question.claim, question.sampler
    if (world := sampler.failing(claim)) is None or _gives_new_value(case, question):
        return None
    if case.setting.equation and not names_in(claim):
        defined = (structure.head(use.relation.left) for use in question.version.uses)
        is_exact = not any(
            isinstance(p, Num) and p.value.denominator > 1 for p in subterms(case.claim.right)
        )
        is_plain = is_exact and all(name.endswith("_prime") for name in defined)
        return (
            _accuse(case, question, "this value does not solve the equation") if is_plain else None
        )
    if case.setting.equation:
        edit = _mended_solution(case, question)
    elif _is_lopsided(question, world):
        return None
    elif _needs_commuting(case, question):
        return _accuse(case, question, "it would hold if the matrices commuted")
    else:
        edit = mending(claim, sampler) or mending_by_terms(claim, sampler)
    is_slip = edit is not None and not _is_excused(case, question, edit)
    return _accuse(case, question, _hint(edit)) if edit and is_slip else None


def _gives_new_value(case: Case, question: Question) -> bool:
    """`t = 0` after `t = 1` belongs to another case, as may `t = b` after a mere `t = a`."""
    uses = [use for use in question.version.uses if use.relation.left in sides(case.claim)]
    is_restated = any(
        use.source.relation.left == case.claim.left
        and not (use.source.is_supposed or use.source.is_worked_out)
        for use in uses
    )
    is_closed = bool(uses) and not names_in(question.claim)
    return not case.setting.equation and (is_restated or is_closed)


def _is_lopsided(question: Question, world: World) -> bool:
    """Nobody takes a sum's length for 1, so that may be on one side alone."""
    is_unfolded = any(not use.source.is_worked_out for use in question.version.uses)
    odd = lopsided(world, question.claim, is_unfolded)
    return len(odd) > 1 or any(name not in _lengths(question.claim) for name, _ in odd)


def _lengths(claim: Relation) -> tuple[str, ...]:
    binds = (binding(part) for side in sides(claim) for part in subterms(side))
    return variables(
        *(end for bind in binds if bind for end in structure.arguments(bind.domain) if end != SIZE)
    )


def _as_algebra(case: Case, question: Question) -> Outcome | None:
    """By the rules of plain algebra, if both sides have the same parts that are not algebra."""
    defined = (structure.head(use.relation.left) for use in question.version.uses)
    if case.task.doubt or case.setting.equation or not all(n.endswith("_prime") for n in defined):
        return None
    flatten, claim, hypotheses = question.flat
    unknown = {*flatten.parts, *question.lowering.unknowns.values()}
    left, right = (unknown.intersection(variables(side)) for side in sides(claim))
    if question.is_entrywise or left != right or (left and claim.sign != "=="):
        return None
    found = judge_scalar(
        replace(
            case.task,
            readings=(claim,),
            stance=case.setting.stance,
            hypotheses=tuple(hypotheses),
            opaque=frozenset(unknown),
            premises=(),
            sequels=(),
            neighbours=(),
        )
    )
    if found.status != "refuted" or question.holds_for_pairs:
        return None
    # Two parts that look unlike may be related, as the mean and the variance of one thing are.
    if len(left) > 1 and mending(question.claim, question.sampler) is None:
        return None
    shown = question.outcome("refuted", "")
    return replace(found, cited=shown.cited, unknowns={**shown.unknowns, **flatten.parts})


def _not_numbers(case: Case) -> set[str]:
    """The letters that may be vectors or matrices."""
    traits = case.setting.traits
    return {
        name
        for name in names_in(case.claim)
        if name[0].isupper() or traits.get(name, {}).keys() & {"vector", "matrix"}
    }


def _is_excused(case: Case, question: Question, edit: Edit) -> bool:
    claim, sampler = question.claim, question.sampler
    is_noise = any(name.partition("_")[0] in NOISE for name in sampler.random)
    if edit.kind == "sign" and sampler.random and (case.setting.may_be_symmetric or is_noise):
        return True
    has_shapes = bool(case.task.doubt) or structure.has(case.claim, "transpose")
    if edit.kind == "sign" and may_know_sign(claim):
        return True
    # Another sign would make two cross terms cancel.
    if edit.kind == "sign" and (has_shapes or sampler.random) and drops_pair(claim, sampler):
        return True
    if sampler.random and _drops_moment(claim, sampler):
        return True
    if has_shapes and edit.kind not in ("sign", "number"):
        # A matrix may be its own square, or commute. An edit of a mere factor is no such matter.
        before, after = (Counter(map(structure.head, subterms(t))) for t in (edit.old, edit.new))
        changed = (before - after) + (after - before) if edit.kind == "letter" else before
        if not (case.flattened | _not_numbers(case)).isdisjoint(changed):
            return True
    is_loose = loose.is_nearly(claim, sampler) or has_upper_index(claim)
    return is_loose or question.holds_for_pairs or sampler.holds_for_complements(claim)


def _drops_moment(claim: Relation, sampler: Sampler) -> bool:
    """Whether a term on the left is left out, as a covariance of 0 is."""
    items = structure.summands(claim.left)
    rests = (
        structure.added(items[:place] + items[place + 1 :])
        for place, (_, item) in enumerate(items)
        if len(items) > 1 and structure.has(item, *structure.MOMENTS)
    )
    return any(sampler.holds(replace(claim, left=rest)) for rest in rests)


def _needs_commuting(case: Case, question: Question) -> bool:
    """Whether it holds of numbers, but the notes declare matrices and say nothing more of them."""
    letters = {name for name in names_in(case.claim) if name[0].isupper() and len(name) == 1}
    is_declared = all(case.setting.traits.get(n, {}).get("matrix") is not None for n in letters)
    is_defined = any(structure.head(fact.relation.left) in letters for fact in case.known)
    if not (question.is_entrywise and is_declared) or is_defined or case.setting.may_commute:
        return False
    ones = dict.fromkeys((SIZE.name, ROW.name, COLUMN.name), number(1))
    return bool(question.sampler.holds(substituted(question.claim, ones)))


def _accuse(case: Case, question: Question, remark: str) -> Outcome | None:
    facts = _of_one_case(instances(question.version.claim, case.known))
    found, written = None, question.version.written
    # The step as written reads better, where a model of its definitions is found.
    if (
        written
        and not question.is_entrywise
        and not structure.has(written, "derivative", "limit", "call")
    ):
        with suppress(Misfit, InputError):
            found = case.ask(Version(written), *question.version.uses, *facts).refutation(_EFFORT)
    found = found or case.ask(question.version, *facts).refutation(_EFFORT)
    return found and replace(found, reason="; ".join(filter(None, (found.reason, remark))))


def _of_one_case(facts: list[Use]) -> list[Use]:
    """Of `t > 0` and `t < 0`, which belong to two cases, only the nearer."""
    nearest: dict[frozenset[Term], Use] = {}
    for fact in facts:
        nearest.setdefault(frozenset(sides(fact.relation)), fact)
    return list(nearest.values())


def _hint(edit: Edit) -> str:
    new, old = (to_plain(as_written(term)) for term in (edit.new, edit.old))
    return f"{new} may be meant for {old}" if len(new) < _LONGEST_HINT else ""


def _mended_solution(case: Case, question: Question) -> Edit | None:
    value, equation = case.claim.right, case.setting.equation
    for edited, edit in edits(Place(value), plain_edits) if equation and variables(value) else ():
        if equation and not question.version.uses:
            claim = substituted(equation, {structure.head(case.claim.left): edited})
        else:
            claim = structure.on_sides(question.claim, partial(replaced, old=value, new=edited))
        if question.sampler.holds(claim):
            return edit
    return None


def _in_limit(case: Case, example: Known) -> Outcome | None:
    known = (*calculus.slopes([example], names_in(case.claim)), example)
    for question in replace(case, setting=replace(case.setting, known=known)).questions:
        if all(map(is_scalar, sides(question.claim))) and question.holds is False:
            found = question.refutation(_EFFORT)
            chosen = Cited(app("==", *sides(example.relation)), "example")
            reason = "the derivative and the limit differ for this function: "
            return found and replace(found, cited=(chosen,), reason=reason + found.reason)
    return None


def _in_row(case: Case) -> Outcome | None:
    """A row that only puts values into the row above, and gets one of them wrong."""
    above, claim = case.setting.above, case.claim
    if above is None or above.relation.sign != claim.sign or is_scalar(claim.left):
        return None
    plain = (leaf for leaf, _ in structure.leaves(above.relation.left) if isinstance(leaf, Var))
    general = frozenset(leaf.name for leaf in plain) - set(names_in(claim))
    known = [fact for fact in case.known if fact.at != above.at]
    rows = []
    for version in versions(above.relation, known, 2 * case.most_versions):
        if (values := match(version.claim.left, claim.left, general, {})) is not None:
            same = Relation(substitute(version.claim.right, values), "==", claim.right)
            row = replace(case, claim=same)
            rows.append((row, row.ask(version._replace(claim=same, written=None))))
    if any(row.sampler.holds(replace(row.claim, sign=claim.sign)) for row, _ in rows):
        return None
    for row, question in rows:
        world = question.sampler.failing(question.claim)
        is_put_in = question.version.uses and question.is_firm
        is_level = is_put_in and world and not lopsided(world, question.claim)
        if is_level and (edit := mending(question.claim, question.sampler)):
            remark = "the left side is what the row above gives"
            return _accuse(row, question, "; ".join(filter(None, (remark, _hint(edit)))))
    return None

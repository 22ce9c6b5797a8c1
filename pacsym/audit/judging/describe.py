"""Put the outcome of a step into words."""

from __future__ import annotations

from dataclasses import replace

from pacsym.audit.extract.hypotheses import Hypothesis, names_in
from pacsym.audit.extract.notation import with_log_base
from pacsym.audit.extract.plan import Plan
from pacsym.audit.extract.steps import Link
from pacsym.audit.findings import Finding, Given
from pacsym.audit.judging.outcome import Outcome
from pacsym.audit.judging.trial import Point
from pacsym.audit.read.sources import TEX_SUFFIXES, Location
from pacsym.kernel.language.terms import Relation, app
from pacsym.syntax.latex.printer import to_latex
from pacsym.syntax.plain import to_plain

_ORIGINS = {"convention": "convention", "range": "by its kind", "domain": "for a value to exist"}
_ARROWS = {r"\implies": "=>", r"\impliedby": "<==", r"\iff": "<=>"}


def describe(link: Link, outcome: Outcome | None, plan: Plan) -> Finding:
    location = plan.sources.locate(link.at)
    finding = Finding(
        location,
        "unreadable" if link.is_unreadable else "skipped",
        plan.sources.excerpt(link.at),
        link.reason,
        must_be_proved=link.mark == "check",
    )
    if outcome is None:
        readings = (to_plain(with_log_base(reading, app("e"))) for reading in link.readings)
        return replace(finding, read_as=next(readings, None))
    rows = [row for row in (outcome.premise, outcome.claim) if row]
    names = names_in(*rows, *(hypothesis.relation for hypothesis in outcome.hypotheses))
    opaque = plan.notation.opaque
    return replace(
        finding,
        status=outcome.status,
        reason=outcome.reason or (link.reason if outcome.status == "skipped" else ""),
        read_as=f" {_ARROWS.get(outcome.arrow)} ".join(map(to_plain, rows)),
        latex=f" {outcome.arrow} ".join(_latex(row, plan) for row in rows),
        given=tuple(_given(hypothesis, location, plan) for hypothesis in outcome.hypotheses),
        counterexample=_point(outcome.false_at),
        true_at=_point(outcome.true_at),
        suggestion=_suggestion(_latex(outcome.missing, plan), location)
        if outcome.missing
        else None,
        symbols={name: opaque[name].latex for name in names if name in opaque},
    )


def _latex(relation: Relation, plan: Plan) -> str:
    if relation.sign == "integer":
        text = rf"{to_latex(relation.left)} \in \mathbb{{Z}}"
    else:
        text = to_latex(relation)
    return plan.notation.with_labels(text, names_in(relation))


def _given(hypothesis: Hypothesis, step: Location, plan: Plan) -> Given:
    relation = hypothesis.relation
    if hypothesis.at is None:
        origin = _ORIGINS[hypothesis.origin]
    elif replace(place := plan.sources.locate(hypothesis.at), line=step.line) == step:
        origin = f"line {place.line}"
    else:
        origin = f"cell {place.cell}, line {place.line}" if place.cell else str(place)
    if hypothesis.is_integer:
        text = f"floor({hypothesis.names[0]}) == {hypothesis.names[0]}"
    else:
        text = to_plain(relation)
    return Given(text, _latex(relation, plan), origin)


def _point(point: Point | None) -> dict[str, str] | None:
    return None if point is None else {name: to_plain(point[name]) for name in sorted(point)}


def _suggestion(hypothesis: str, location: Location) -> str:
    line = f"pacsym: assume {hypothesis}"
    is_markdown = "." in location.file and not location.file.lower().endswith(TEX_SUFFIXES)
    return f"<!-- {line} -->" if is_markdown else f"% {line}"

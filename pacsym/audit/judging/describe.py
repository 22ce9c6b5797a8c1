"""Put the outcome of a step into words."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from pacsym.audit.extract.hypotheses import Hypothesis, names_in
from pacsym.audit.extract.notation import with_log_base
from pacsym.audit.extract.plan import Plan
from pacsym.audit.extract.reasons import UNPROVED
from pacsym.audit.extract.steps import Link
from pacsym.audit.extract.structure import leaves
from pacsym.audit.findings import Finding, Given
from pacsym.audit.judging.outcome import Cited, Outcome
from pacsym.audit.judging.trial import Point
from pacsym.audit.read.sources import TEX_SUFFIXES, Location
from pacsym.kernel.language.terms import Relation, Term, Var, app, variables
from pacsym.syntax.latex.printer import Label, to_latex
from pacsym.syntax.plain import to_plain

_ORIGINS = {
    "convention": "convention",
    "range": "by its kind",
    "domain": "for a value to exist",
    "use": "by its use",
    "words": "by the words",
    "example": "an example",
}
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
    conditions = [cited.condition for cited in outcome.cited]
    names = {*names_in(*rows, *(h.relation for h in outcome.hypotheses)), *variables(*conditions)}
    labels = {
        name: known.latex for name in sorted(names) if (known := plan.notation.opaque.get(name))
    }
    labels |= {n: _term_latex(t, plan) for n, t in outcome.unknowns.items() if n in names}
    given = [_given(hypothesis, location, plan) for hypothesis in outcome.hypotheses]
    given += (
        Given(to_plain(c.condition), _term_latex(c.condition, plan), _origin(c, location, plan))
        for c in outcome.cited
    )
    return replace(
        finding,
        status=outcome.status,
        reason=outcome.reason or (link.reason or UNPROVED if outcome.status == "skipped" else ""),
        read_as=f" {_ARROWS.get(outcome.arrow)} ".join(map(to_plain, rows)) or None,
        latex=f" {outcome.arrow} ".join(_latex(row, plan, labels) for row in rows) or None,
        given=tuple(given),
        counterexample=dict(outcome.model) if outcome.model else _point(outcome.false_at),
        true_at=_point(outcome.true_at),
        suggestion=_suggestion(_latex(outcome.missing, plan), location)
        if outcome.missing
        else None,
        symbols=labels,
    )


def _term_latex(item: Term | Relation, plan: Plan, labels: Mapping[str, str] | None = None) -> str:
    terms = (item.left, item.right) if isinstance(item, Relation) else (item,)
    written = {n: known.latex for n in variables(*terms) if (known := plan.notation.opaque.get(n))}
    plain = {leaf.name for leaf, _ in leaves(*terms) if isinstance(leaf, Var)}
    written |= {name: latex for name, latex in (labels or {}).items() if name in plain}
    return to_latex(item, labels={name: Label(latex, False) for name, latex in written.items()})


def _latex(relation: Relation, plan: Plan, labels: Mapping[str, str] | None = None) -> str:
    if relation.sign == "integer":
        return rf"{_term_latex(relation.left, plan)} \in \mathbb{{Z}}"
    return _term_latex(relation, plan, labels)


def _origin(hypothesis: Hypothesis | Cited, step: Location, plan: Plan) -> str:
    if hypothesis.at is None:
        return _ORIGINS[hypothesis.origin]
    if replace(place := plan.sources.locate(hypothesis.at), line=step.line) == step:
        return f"line {place.line}"
    return f"cell {place.cell}, line {place.line}" if place.cell else str(place)


def _given(hypothesis: Hypothesis, step: Location, plan: Plan) -> Given:
    if hypothesis.is_integer:
        text = f"floor({hypothesis.names[0]}) == {hypothesis.names[0]}"
    else:
        text = to_plain(hypothesis.relation)
    return Given(text, _latex(hypothesis.relation, plan), _origin(hypothesis, step, plan))


def _point(point: Point | None) -> dict[str, str] | None:
    return None if point is None else {name: to_plain(point[name]) for name in sorted(point)}


def _suggestion(hypothesis: str, location: Location) -> str:
    line = f"pacsym: assume {hypothesis}"
    is_markdown = "." in location.file and not location.file.lower().endswith(TEX_SUFFIXES)
    return f"<!-- {line} -->" if is_markdown else f"% {line}"

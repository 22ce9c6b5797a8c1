"""A report as one HTML page: what needs attention first, then each document with its standings.

Formulas are MathML in a font that the page carries, so it needs no script and no network.
"""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib.resources import files

from pacsym.audit.findings import Finding
from pacsym.audit.read.pieces import PARAGRAPH, SECTION
from pacsym.audit.report import text
from pacsym.audit.report.cell import MARKS
from pacsym.audit.report.mathml import as_written, escaped, typeset
from pacsym.audit.report.points import equations
from pacsym.audit.report.result import Outline, Placed, Result

_SECTIONS = {
    "refuted": "Errors in the notes.",
    "conditional": "False at some points: a hypothesis may be missing.",
    "unknown": "Algebra that could not be decided.",
    "unreadable": "Formulas that could not be read.",
}
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; font-src data:"
_CLOSING_MARK = re.compile(r">(?:[.,]|&#x0002[CE];)(?:</\w+>)+$")
_NAMES_IN_TITLE = 3


def as_page(report: Result) -> str:
    names = [document.name for document in report.documents]
    more = f" and {len(names) - _NAMES_IN_TITLE} more" * (len(names) > _NAMES_IN_TITLE)
    title = escaped(f"Audit of {', '.join(names[:_NAMES_IN_TITLE]) or 'no document'}{more}")
    documents = (_document(n, outline, report.steps) for n, outline in enumerate(report.documents))
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            f"<title>{title}</title>\n<style>{_style()}</style>",
            f"<header><h1>{title}</h1>\n{_navigation(report)}",
            *(f"<p>{escaped(line)}</p>" for line in text.summary(report).splitlines()[1:]),
            "<p>Nothing is said of the truth of a skipped sign.</p></header>\n<main>",
            *_attention(report),
            *(line for document in documents for line in document),
            "</main>\n</html>\n",
        ]
    )


def _style() -> str:
    folder = files("pacsym.audit.report")
    font = b64encode((folder / "math.woff").read_bytes()).decode()
    face = f'@font-face {{ font-family: "pacsym math"; src: url(data:font/woff;base64,{font}); }}'
    return f"\n{(folder / 'page.css').read_text('utf-8')}{face}\n"


def _navigation(report: Result) -> str:
    items = []
    for status, count in report.counts.items():
        label = f"{MARKS.get(status, '')} {count} {status}"
        if count and status in _SECTIONS:
            label = f'<a href="#{status}">{label}</a>'
        items.append(f'<li class="{status}">{label}</li>')
    if parts := len(report.notices) + len(report.omitted):
        items.append(f'<li><a href="#reading">notes on the reading: {parts}</a></li>')
    for number, document in enumerate(report.documents):
        items.append(f'<li><a href="#document-{number}">{escaped(document.name)}</a></li>')
    return f"<nav><ul>{''.join(items)}</ul></nav>"


def _attention(report: Result) -> Iterator[str]:
    for status, meaning in _SECTIONS.items():
        if steps := [(n, step) for n, step in enumerate(report.steps) if step.status == status]:
            yield f'<h2 id="{status}">{status.capitalize()}</h2>\n<p>{meaning}</p>'
            yield from (_article(number, step) for number, step in steps)
    if report.notices or report.omitted:
        yield '<h2 id="reading">The reading</h2>\n<p>Faults of the input, and parts left out.</p>'
        yield from (f"<pre>{escaped(text.notice_as_text(n))}</pre>" for n in report.notices)
        yield from (f"<pre>{escaped(f'{p.location}: {p.message}')}</pre>" for p in report.omitted)


def _article(number: int, step: Finding) -> str:
    link = f'<a href="#sign-{number}" title="See it in its place">{escaped(str(step.location))}</a>'
    formula = f'<div class="formula">{typeset(step.latex, "block")}</div>' if step.latex else ""
    return (
        f'<article class="{step.status}" id="step-{number}"><h3>{link}</h3>'
        f"<pre>{escaped(step.source)}</pre>{formula}{_details(step)}</article>"
    )


def _details(step: Finding, read_as: str = "") -> str:
    given = (f"{typeset(g.latex)} <small>({escaped(g.origin)})</small>" for g in step.given)
    rows = {
        "Read as": [read_as],
        "Given": list(given),
        "False at": list(map(typeset, equations(step.counterexample, step))),
        "Reason": [escaped(step.reason)],
        "True at": list(map(typeset, equations(step.true_at, step))),
        "Proved with": [f"<code>{escaped(step.suggestion)}</code>" if step.suggestion else ""],
    }
    cells = {k: "".join(f"<span>{item}</span>" for item in row if item) for k, row in rows.items()}
    return (
        f"<dl>{''.join(f'<dt>{k}</dt><dd>{cell}</dd>' for k, cell in cells.items() if cell)}</dl>"
    )


@dataclass
class _Row:
    """A paragraph or a display, with the standing of each of its signs beside it."""

    starts_section: bool = False
    content: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def _document(number: int, outline: Outline, steps: Sequence[Finding]) -> Iterator[str]:
    yield f'<h2 id="document-{number}">{escaped(outline.name)}</h2>'
    yield "<p>As pacsym read it. Each relation sign has a number, and its standing beside it.</p>"
    rows, placed = [_Row()], set[int]()
    for formula in outline.formulas:
        _add_prose(rows, formula.prose)
        rows += [_Row()] * formula.is_display
        rows[-1].content.append(_formula(formula, steps))
        rows[-1].notes += (_note(n, steps[n]) for _, n in formula.signs if n not in placed)
        placed.update(n for _, n in formula.signs)
        rows += [_Row()] * formula.is_display
    _add_prose(rows, outline.closing_prose)
    for row in rows:
        if (content := "".join(row.content)).strip(" .,"):
            notes = f"<ul>{''.join(row.notes)}</ul>" if row.notes else ""
            is_title = row.starts_section and len(content) < 80 and "." not in content[-3:]
            kind = "row" + " section" * row.starts_section + " title" * is_title
            yield f'<div class="{kind}"><div>{content}</div>{notes}</div>'


def _add_prose(rows: list[_Row], prose: str) -> None:
    # The reader repeats a formula's closing mark at the start of the prose.
    if not rows[-1].content or _CLOSING_MARK.search(rows[-1].content[-1][-200:]):
        prose = prose.lstrip(".,")
    for part in re.split(f"([{PARAGRAPH}{SECTION}])", prose):
        if part in (PARAGRAPH, SECTION):
            is_waiting = rows[-1].starts_section and not "".join(rows[-1].content).strip()
            rows.append(_Row(part == SECTION or is_waiting))
        else:
            rows[-1].content.append(escaped(part))


def _formula(formula: Placed, steps: Sequence[Finding]) -> str:
    marks: dict[int, str] = {}
    for at, number in formula.signs:
        status = steps[number].status
        label = f"{MARKS.get(status, '')}{number + 1}"
        marks[at] = marks.get(at, "") + f'<mtext class="mark {status}">{label}</mtext>'
    markup = as_written(formula.tokens, formula.is_display, marks)
    return f'<div class="formula">{markup}</div>' if formula.is_display else markup


def _note(number: int, step: Finding) -> str:
    place = step.location
    line = f"cell {place.cell}, line {place.line}" if place.cell else f"line {place.line}"
    where = f'<small title="{escaped(str(place))}">{line}</small>'
    head = f"<strong>{number + 1} {step.status}</strong> {where}"
    if step.status == "proved":
        details = _details(step, typeset(step.latex or ""))
        body = f"<details><summary>{head}</summary>{details}</details>"
    elif step.status in _SECTIONS:
        body = f'<a href="#step-{number}">{head}</a> {escaped(step.reason)}'
    else:
        body = f"{head} {escaped(step.reason)}"
    return f'<li class="{step.status}" id="sign-{number}">{body}</li>'

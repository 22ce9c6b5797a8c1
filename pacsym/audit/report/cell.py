"""A report as the output of a notebook's cell, typeset as a verdict of `check` is."""

from __future__ import annotations

import re

from pacsym.audit.findings import Finding
from pacsym.audit.report import text
from pacsym.audit.report.points import equations
from pacsym.audit.report.result import Result

MARKS = {"proved": "✓", "refuted": "✗", "conditional": "!", "unknown": "?", "unreadable": "?"}
# A formula may hold the notes' own LaTeX, which must not end it, or bring links or definitions.
_UNSAFE = re.compile(
    r"[$`%]|\\(?:href|url|style|class|cssId|require|unicode|html\w*|data|[a-z]?def|let|\w*new\w+)"
    r"(?![A-Za-z])"
)


def as_markdown(report: Result) -> str:
    remarks = [*map(text.notice_as_text, report.notices), *text.omissions(report)]
    lines = [*remarks, *text.summary(report).splitlines()]
    return "\n\n".join([*map(_step, text.shown(report)), *map(_escaped, lines)])


def _step(step: Finding) -> str:
    place = step.location
    where = f"line {place.line}" if place.file in ("cell", "text") else str(place)
    formula = _maths(rf"\displaystyle {step.latex}") if step.latex else _escaped(step.source)
    false_at = "false at" if step.status == "conditional" else "counterexample"
    rows = {
        "given": ", ".join(f"{_maths(g.latex)} ({_escaped(g.origin)})" for g in step.given),
        false_at: ", ".join(map(_maths, equations(step.counterexample, step))),
        "reason": _escaped(step.reason),
        "true at": ", ".join(map(_maths, equations(step.true_at, step))),
        "proved with": _escaped(step.suggestion or ""),
    }
    head = f"**{MARKS[step.status]} {step.status.capitalize()}** ({_escaped(where)}): {formula}"
    return "\n".join([head, "", *(f"- {k}: {row}" for k, row in rows.items() if row)]).rstrip()


def _maths(latex: str) -> str:
    if _UNSAFE.search(latex):
        return _escaped(latex)
    return "$" + re.sub(r"<(?=[A-Za-z/!?])", "< ", text.printable(latex).strip()) + "$"


def _escaped(words: str) -> str:
    # The spans keep MathJax from pairing the dollars and brackets of the notes' source.
    coded = re.sub(r"[\\`*_\[\]<>&$|~#]", lambda sign: f"&#{ord(sign[0])};", text.printable(words))
    return re.sub("&#(?:36|92);", r"<span>\g<0></span>", coded.strip())

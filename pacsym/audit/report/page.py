"""A report as one HTML page. Formulas are MathML, so it needs no script and no network."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from html import escape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from pacsym.audit.findings import Finding
from pacsym.audit.report import text
from pacsym.audit.report.result import Result
from pacsym.kernel.language.parser import parse_term
from pacsym.syntax.latex.names import name_to_latex
from pacsym.syntax.latex.printer import to_latex

_SECTIONS = {
    "refuted": ("Refuted", "Errors in the notes."),
    "conditional": ("Conditional", "False at some points: a hypothesis may be missing."),
    "unknown": ("Unknown", "Algebra that could not be decided."),
    "unreadable": ("Unreadable", "Formulas that could not be read."),
    "proved": ("Proved", "Each holds wherever its hypotheses do."),
}
# Only what sets type is kept: a formula must not bring links or styles into the page.
_ATTRIBUTES = frozenset(
    ("mathvariant", "stretchy", "fence", "form", "linethickness", "accent", "minsize", "maxsize")
)
_REFERENCE = re.compile(r"&amp;(#x[0-9A-Fa-f]+;)")
# Function names and arrows, which the converter sets with no room around them.
_SPACED = re.compile(r"[a-z]{2,}|&#x0*27F[89A];")
_STYLE = """
:root { color-scheme: light dark; --refuted: #d1242f; --conditional: #b87503; --proved: #2a8a46;
  --unknown: #7c6bc4; --unreadable: #7b838c; --skipped: #7b838c; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 56rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin: 2rem 0 0; } h2 + p { margin-top: 0; opacity: .75; }
h3 { font: 600 .95rem ui-monospace, monospace; margin: 0; overflow-wrap: anywhere; }
ul { display: flex; flex-wrap: wrap; gap: .5rem; padding: 0; list-style: none; }
li { border: 1px solid var(--status); border-radius: 1rem; padding: .1rem .8rem; }
a { color: inherit; }
article { border-left: 4px solid var(--status); background: #8881; margin: .8rem 0;
  padding: .7rem 1rem; }
pre { margin: .4rem 0; opacity: .8; white-space: pre-wrap; overflow-wrap: anywhere; }
.formula { overflow-x: auto; padding: .5rem 0; font-size: 1.15rem; }
math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math; }
.word { margin: 0 .17em; }
dl { display: grid; grid-template-columns: 8.5rem minmax(0, 1fr); gap: .2rem .8rem; margin: 0; }
dt, small { opacity: .75; } dd { margin: 0; } dd span { display: inline-block; margin-right: 1em; }
"""


def as_page(report: Result) -> str:
    counts = "".join(
        f'<li style="--status: var(--{status})">'
        + (f'<a href="#{status}">' if count and status in _SECTIONS else "<a>")
        + f"{count} {status}</a></li>"
        for status, count in report.counts.items()
    )
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            '<meta http-equiv="Content-Security-Policy" '
            "content=\"default-src 'none'; style-src 'unsafe-inline'\">",
            f"<title>pacsym audit</title>\n<style>{_STYLE}</style>",
            f"<h1>pacsym audit</h1>\n<ul>{counts}</ul>",
            *(f"<p>{_escaped(line)}</p>" for line in text.summary(report).splitlines()[1:]),
            "<p>Skipped signs are not algebra or not claims. Nothing is said of their truth.</p>",
            *(f"<pre>{_escaped(text.notice_as_text(notice))}</pre>" for notice in report.notices),
            *_sections(report),
            "</html>\n",
        ]
    )


def _sections(report: Result) -> Iterator[str]:
    for status, (title, meaning) in _SECTIONS.items():
        if steps := [step for step in report.steps if step.status == status]:
            yield f'<h2 id="{status}">{title}</h2>\n<p>{meaning}</p>'
            yield from map(_article, steps)


def _article(step: Finding) -> str:
    given = (f"{_maths(g.latex)} <small>({_escaped(g.origin)})</small>" for g in step.given)
    rows = {
        "Given": "".join(f"<span>{item}</span>" for item in given),
        "False at": _point(step.counterexample or {}, step),
        "Reason": _escaped(step.reason),
        "True at": _point(step.true_at or {}, step),
        "Proved with": step.suggestion and f"<code>{_escaped(step.suggestion)}</code>",
    }
    details = "".join(f"<dt>{label}</dt><dd>{cell}</dd>" for label, cell in rows.items() if cell)
    formula = f'<div class="formula">{_maths(step.latex, "block")}</div>' if step.latex else ""
    return (
        f'<article style="--status: var(--{step.status})"><h3>{_escaped(str(step.location))}</h3>'
        f"<pre>{_escaped(step.source)}</pre>{formula}<dl>{details}</dl></article>"
    )


def _point(point: Mapping[str, str], step: Finding) -> str:
    equations = (
        f"{step.symbols.get(name) or name_to_latex(name)} = {to_latex(parse_term(value))}"
        for name, value in point.items()
    )
    return "".join(f"<span>{_maths(equation)}</span>" for equation in equations)


def _escaped(words: str) -> str:
    return escape(text.printable(words))


def _maths(latex: str, display: str = "inline") -> str:
    try:
        tree = convert_to_element(latex, display=display)
    except Exception:  # An opaque part is the notes' own LaTeX, and can fail in any way.
        return f"<code>{_escaped(latex)}</code>"
    return f'<math display="{display}">{"".join(map(_markup, tree))}</math>'


def _markup(element: Element) -> str:
    kept = "".join(f' {k}="{escape(v)}"' for k, v in element.attrib.items() if k in _ATTRIBUTES)
    kept += ' class="word"' if _SPACED.fullmatch(element.text or "") else ""
    # The converter writes its symbols as character references.
    inside = _REFERENCE.sub(r"&\1", _escaped(element.text or "")) + "".join(map(_markup, element))
    return f"<{element.tag}{kept}>{inside}</{element.tag}>"

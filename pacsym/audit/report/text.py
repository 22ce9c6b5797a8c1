"""A report for the terminal, and as annotations for GitHub Actions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from pacsym.audit.findings import Finding, Given
from pacsym.audit.read.sources import Location, Notice
from pacsym.audit.report.result import Result

HEADLINES = {
    "refuted": "this step is false",
    "conditional": "this step holds only under a condition",
    "unknown": "this step could not be decided",
    "unreadable": "this formula could not be read",
}
_ANNOTATIONS_SHOWN = 10
_OMISSIONS_SHOWN = 10
_INTEGER = re.compile(r"floor\((\w+)\) == \1")


def as_text(report: Result) -> str:
    blocks = [notice_as_text(notice) for notice in report.notices]
    for step in shown(report):
        head = f"{step.location}: {step.status}"
        lines = [head, f"  | {step.source}", *(f"  {k}: {text}" for k, text in details(step))]
        blocks.append("\n".join(map(printable, lines)))
    return "\n\n".join(filter(None, [*blocks, "\n".join(omissions(report)), summary(report)]))


def as_github(report: Result) -> str:
    """Workflow commands, which GitHub shows beside the lines of a pull request.

    It shows ten of a level. Where there are more, the tenth says so, and the log lists the rest.
    """
    levels: dict[str, list[tuple[Location, str, str]]] = {"error": [], "warning": [], "notice": []}
    for notice in report.notices:
        level = "error" if notice.is_error else "warning"
        levels[level].append((notice.location, "input", notice.message))
    for status, headline in HEADLINES.items():
        for step in (step for step in report.steps if step.status == status):
            level = "warning" if status == "conditional" else "notice"
            level = "error" if status == "refuted" or step.must_be_proved else level
            body = [headline, *(f"{label}: {text}" for label, text in details(step))]
            levels[level].append((step.location, status, "\n".join(body)))
    levels["notice"] += ((part.location, "left out", part.message) for part in report.omitted)
    lines = []
    for level, items in levels.items():
        commands = [_command(level, *item) for item in items]
        if len(items) > _ANNOTATIONS_SHOWN:
            more = f"{len(items) - _ANNOTATIONS_SHOWN + 1} more {level}s are in this step's log"
            commands.insert(_ANNOTATIONS_SHOWN - 1, f"::{level} title=pacsym::{more}")
        lines += commands
    return "\n".join([*lines, summary(report)])


def omissions(report: Result) -> list[str]:
    parts = report.omitted if report.is_verbose else report.omitted[:_OMISSIONS_SHOWN]
    lines = [printable(f"{part.location}: note: {part.message}") for part in parts]
    if more := len(report.omitted) - len(parts):
        lines.append(f"note: {more} more left out; --verbose lists them")
    return lines


def shown(report: Result) -> list[Finding]:
    hidden = ("skipped",) if report.is_verbose else ("skipped", "proved")
    return [step for step in report.steps if step.status not in hidden]


def notice_as_text(notice: Notice) -> str:
    level = "error" if notice.is_error else "warning"
    return printable(f"{notice.location}: {level}: {notice.message}")


def details(step: Finding) -> Iterator[tuple[str, str]]:
    legend = ", ".join(f"{name} is {latex}" for name, latex in step.symbols.items())
    lines = {
        "read as": step.read_as,
        "where": legend,
        "given": ", ".join(f"{_in_words(given)} ({given.origin})" for given in step.given),
        "false at" if step.status == "conditional" else "counterexample": _point(
            step.counterexample
        ),
        "reason": step.reason,
        "true at": _point(step.true_at),
        "proved with": step.suggestion,
    }
    return ((label, text) for label, text in lines.items() if text)


def summary(report: Result) -> str:
    counts = report.counts
    always = ("refuted", "proved")
    parts = [f"{count} {status}" for status, count in counts.items() if count or status in always]
    signs = f"{len(report.steps)} relation sign{'s' * (len(report.steps) != 1)}"
    if counts["skipped"] + counts["unreadable"] == len(report.steps):
        return f"{signs}: {', '.join(parts)}\nwarning: nothing was checked"
    return f"{signs}: {', '.join(parts)}"


def printable(text: str) -> str:
    """The notes' text without the control characters that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)


def _in_words(given: Given) -> str:
    return _INTEGER.sub(r"integer \1", given.text)


def _point(point: Mapping[str, str] | None) -> str:
    return ", ".join(f"{name} = {value}" for name, value in (point or {}).items())


def _command(level: str, location: Location, title: str, message: str) -> str:
    fields = {"file": location.file, "title": f"pacsym: {title}"}
    if location.cell:
        message = f"cell {location.cell}, line {location.line}: {message}"
    elif location.line:
        fields["line"] = str(location.line)
    written = ",".join(f"{key}={_escaped(value, '%:,')}" for key, value in fields.items())
    return f"::{level} {written}::{_escaped(message, '%')}"


def _escaped(text: str, reserved: str) -> str:
    return "".join(f"%{ord(c):02X}" if c in f"{reserved}\r\n" else printable(c) for c in text)

"""The `%%check` cell magic. `%load_ext pacsym` registers it."""

from __future__ import annotations

import re
from dataclasses import fields, replace
from typing import Any

from pacsym.audit import declared
from pacsym.audit.findings import Finding
from pacsym.audit.read.pieces import DISPLAYS
from pacsym.audit.report.shown import Report
from pacsym.audit.report.text import as_text
from pacsym.audit.verbs import STEP_SECONDS, audit_text
from pacsym.kernel.errors import InputError

_DELIMITER = re.compile(rf"\$|\\[\[(]|\\begin\{{(?!aligned|split)(?:{DISPLAYS})")
_WRAPPED = re.compile(
    rf"(?P<space>\s*)(?:\$\$?|\\[\[(]|\\begin\{{(?:{DISPLAYS})\*?\}})"
    rf"(?P<body>.*?)(?:\$\$?|\\[\])]|\\end\{{(?:{DISPLAYS})\*?\}})\s*",
    re.DOTALL,
)
_GOES_ON = re.compile(r"(?:\\\\|[-+*/=<>≤≥&({]|\\(?:[lg]eq?|cdot|times))\s*$")
# A name that stands for a formula may list the letters that the formula depends on.
_NAME = re.compile(r"(\w+_of(?:_\w+)?\b|\w+(?![\w(]))(?:\(\w+(?:, \w+)*\))?")
_OPEN_ENDED = re.compile(r"\\(?:sum|prod|int|lim|max|min|sup|inf)|[^([{|]*[-+]")


def register(shell: Any) -> None:
    shell.register_magic_function(check_cell, "cell", "check")


def check_cell(line: str, cell: str) -> Report:
    r"""Check each step of a pasted chain, in LaTeX, Unicode or plain text.

    Hypotheses go on the first line, as in an `assume` annotation. They are all that is assumed.

        %%check 0 < eps < 1, m >= 1
        (1 - \epsilon)^m &\le (e^{-\epsilon})^m \\
                         &= e^{-\epsilon m}

    With a declaration such as `random X` among them, each link is read as `check` reads it.
    Otherwise, a cell with prose around its formulas is audited as a piece of notes.
    """
    if not cell.strip():
        raise InputError("the cell is empty: paste a chain below %%check")
    # Line 1 is the magic's own, so that lines are numbered as in the cell.
    hypotheses = f"% pacsym: assume {line}" if line.strip() else ""
    wrapped = _WRAPPED.fullmatch(cell)
    body = wrapped["space"] + wrapped["body"] if wrapped else cell
    if declared.is_wide(line, cell):
        lines = enumerate(body.splitlines(), 2)
        rows = [(number, row) for number, typed in lines for row in typed.split("\\\\")]
        return Report(tuple(declared.check_rows(line, rows, STEP_SECONDS)), is_verbose=True)
    if _DELIMITER.search(re.sub(r"%.*|\\\\|\\text\{[^}]*\}", "", body)):
        notes = f"{hypotheses}\n{cell}"
    else:
        if not wrapped:
            ended = (row if _GOES_ON.search(row) else rf"{row} \\" for row in cell.splitlines())
            body = "\n".join(ended)
        notes = f"\\begin{{align}}{hypotheses}\n{body}\n\\end{{align}} % pacsym: check"
    report = replace(audit_text(notes, name="cell"), is_verbose=True)
    return _CellReport(**{field.name: getattr(report, field.name) for field in fields(report)})


class _CellReport(Report):
    def __repr__(self) -> str:
        return as_text(replace(self, steps=tuple(map(_as_typed, self.steps))))


def _as_typed(step: Finding) -> Finding:
    """With what the cell says in the place of each name that stands for it."""

    def typed(word: re.Match[str]) -> str:
        if word[1] not in step.symbols:
            return word[0]
        latex = re.sub(r"\\lvert ?|\\rvert", "|", step.symbols[word[1]])
        is_open = word[0] != word.string and _OPEN_ENDED.match(latex)
        return f"({latex})" if is_open else latex

    def shown(text: str) -> str:
        return _NAME.sub(typed, text)

    false_at, true_at = (
        point and {shown(name): value for name, value in point.items()}
        for point in (step.counterexample, step.true_at)
    )
    return replace(
        step,
        read_as=step.read_as and shown(step.read_as),
        reason=shown(step.reason),
        given=tuple(replace(given, text=shown(given.text)) for given in step.given),
        counterexample=false_at,
        true_at=true_at,
        symbols={},
    )

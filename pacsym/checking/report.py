"""A verdict as text and as Markdown. Neither uses colour, so both read well in any theme."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Self

from pacsym.kernel.language.terms import Formula, Term, Var
from pacsym.syntax.plain import to_plain

if TYPE_CHECKING:
    from pacsym.checking.verdict import Repair, Verdict

REPLAYED = "the kernel replayed a certificate"

_MARKS = {"proved": "✓", "unknown": "?"}
# A certificate of format 1, or a SymPy symbol, may have one of these as the name of a variable.
_ENDLESS = ("oo", "inf", "infinity")
_Write = Callable[[Term | Formula], str]


class Passage(str):
    """Text that a notebook shows as it reads, without quotes and escapes."""

    is_markdown = False

    def __new__(cls, text: str, is_markdown: bool = False) -> Self:
        passage = super().__new__(cls, text)
        passage.is_markdown = is_markdown
        return passage

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_markdown_(self) -> str | None:
        return str(self) if self.is_markdown else None


def as_text(verdict: Verdict) -> str:
    head = f"{verdict.status}: {to_plain(verdict.statement.claim)}"
    return "\n  ".join([head, *_details(verdict, to_plain, str, str)])


def as_markdown(verdict: Verdict) -> str:
    mark = _MARKS.get(verdict.status, "✗")
    head = f"**{mark} {verdict.status.capitalize()}:** {_maths(verdict.statement.claim)}"
    details = _details(verdict, _maths, _escape, _code)
    return "\n".join([head, "", *(f"- {line}" for line in details)]).rstrip()


def repair_as_text(repair: Repair) -> str:
    return _repair(repair, to_plain, str)


def point_as_text(point: Mapping[str, Term], write: _Write = to_plain) -> str:
    equations = (write(Formula((Var(name), term), ("==",))) for name, term in point.items())
    return ", ".join(equations).replace(" == ", " = ")


def _details(
    verdict: Verdict, write: _Write, prose: Callable[[str], str], code: Callable[[str], str]
) -> list[str]:
    statement = verdict.statement
    lines = {
        "given": ", ".join(map(write, statement.given)),
        "integers": ", ".join(write(Var(name)) for name in statement.integers),
        "variables, not infinity": prose(
            ", ".join(n for n in statement.variables if n in _ENDLESS)
        ),
        "counterexample": point_as_text(verdict.point or {}, write),
        "reason": "" if verdict.reason == REPLAYED else prose(verdict.reason),
        "axioms": prose(", ".join(verdict.axioms)),
        "lemmas": prose(", ".join(verdict.lemmas)),
        "stuck at": code(verdict.stuck) if verdict.stuck else "",
    }
    return [
        *(f"{label}: {text}" for label, text in lines.items() if text),
        *(f"repair, proved: {_repair(repair, write, code)}" for repair in verdict.repairs),
    ]


def _repair(repair: Repair, write: _Write, code: Callable[[str], str]) -> str:
    conditions = [*map(write, repair.given)]
    conditions += [f"{write(Var(name))} is an integer" for name in repair.integers]
    words = ["holds"]
    if repair.signs:
        words += ["with", " and ".join(map(code, repair.signs))]
    if conditions:
        words += ["if", " and ".join(conditions)]
    return " ".join(words)


def _maths(item: Term | Formula) -> str:
    from pacsym.syntax.latex.printer import to_latex

    return (
        rf"$\displaystyle {to_latex(item)}$" if isinstance(item, Formula) else f"${to_latex(item)}$"
    )


def _escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&$|~]", lambda sign: f"&#{ord(sign[0])};", " ".join(text.split()))


def _code(text: str) -> str:
    return f"`{' '.join(text.replace('`', ' ').split())}`"

"""A verdict as text and as Markdown. Neither uses colour, so both read well in any theme."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

from pacsym.checking.result import REPLAYED, Change, Result
from pacsym.kernel.language.terms import Formula, Term, Var
from pacsym.syntax.plain import to_plain

_MARKS = {"proved": "✓", "unknown": "?"}
# A certificate of format 1, or a SymPy symbol, may have one of these as the name of a variable.
_ENDLESS = ("oo", "inf", "infinity")
# The repairs, or what cut the search for them short.
_Repairs = Sequence[Change] | Exception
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


def as_text(result: Result, repairs: _Repairs = ()) -> str:
    head = f"{result.status}{_provided(result, str)}: {to_plain(result.statement.claim)}"
    model = _model(result, str, _aligned)
    details = _details(
        result, repairs, "\n".join(model).replace("\n", "\n    "), to_plain, str, str
    )
    return "\n  ".join([head, *details])


def as_markdown(result: Result, repairs: _Repairs = ()) -> str:
    mark, provided = _MARKS.get(result.status, "✗"), _provided(result, _code)
    head = f"**{mark} {result.status.capitalize()}{provided}:** {_maths(result.statement.claim)}"
    model = "\n\n".join(_model(result, _code, _markdown_table))
    indented = re.sub(r"\n(?=.)", "\n  ", model) + "\n" * ("\n" in model)
    details = _details(result, repairs, indented, _maths, _escape, _code)
    return "\n".join([head, "", *(f"- {line}" for line in details)]).rstrip()


def _provided(result: Result, code: Callable[[str], str]) -> str:
    pieces = (text.partition(" is finite") for text in result.provisos)
    listed = [
        f"{code(mean)} is finite{ranges and ' ' + code(ranges.strip())}"
        for mean, _, ranges in pieces
    ]
    return f", if {' and '.join(listed)}" if listed else ""


def as_json(result: Result) -> dict[str, Any]:
    point = result.point
    row: dict[str, Any] = {
        "status": result.status,
        "claim": to_plain(result.statement.claim),
        "given": [to_plain(formula) for formula in result.statement.given],
        "integers": list(result.statement.integers),
        "counterexample": None if point is None else {x: to_plain(point[x]) for x in point},
        "reason": result.reason,
        "seconds": round(result.seconds, 4),
        "axioms": list(result.axioms),
        "lemmas": list(result.lemmas),
        "provisos": list(result.provisos),
        "stuck": result.stuck,
        "stopped": result.stopped,
    }
    if result.certificate and "order" in result.certificate:
        row |= {
            key: result.certificate["order"].get(key) for key in ("constant", "curve", "starts")
        }
    if result.model is not None:
        from pacsym.checking import model_view

        row["counterexample"] = model_view.flat_text(result.model, result.statement)
        row["model"] = model_view.as_json(result.model, result.statement)
    return row


def repair_as_text(repair: Change) -> str:
    return _repair(repair, to_plain, str)


def point_as_text(point: Mapping[str, Term], write: _Write = to_plain) -> str:
    equations = (write(Formula((Var(name), term), ("==",))) for name, term in point.items())
    return ", ".join(equations).replace(" == ", " = ")


def _model(
    result: Result, code: Callable[[str], str], table: Callable[[list[list[str]]], str]
) -> list[str]:
    """The paragraphs that show a finite model: values, rules, tables of outcomes, copies."""
    if (model := result.model) is None:
        return []
    from pacsym.checking import model_view as view

    statement, grids = result.statement, view.grids(model)
    steady = view.constants(model, statement)
    values = {name: code(f"{name} = {view.written(x)}") for name, x in view.values(model).items()}
    paragraphs = [", ".join(text for name, text in values.items() if name not in steady)]
    paragraphs += [f"at every outcome, {', '.join(map(values.__getitem__, steady))}"] * bool(steady)
    paragraphs += [code(f"{name} = {rule}") for name, rule in view.rules(model, statement).items()]
    paragraphs = list(filter(None, paragraphs))
    apart = len(model.tables) > 1
    for k, (header, rows) in enumerate(grids):
        if k or apart or not paragraphs:
            paragraphs.append(
                "and independently," if k else "independently," if apart else "these outcomes"
            )
        paragraphs.append(table([header, *rows]))
    return [*paragraphs, *view.copies(model, statement)]


def _aligned(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)


def _markdown_table(rows: list[list[str]]) -> str:
    header, *body = ([_escape(cell) for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["--:"] * len(header), *body))


def _details(
    verdict: Result,
    repairs: _Repairs,
    model: str,
    write: _Write,
    prose: Callable[[str], str],
    code: Callable[[str], str],
) -> list[str]:
    statement = verdict.statement
    lines = {
        "given": ", ".join(map(write, statement.given)),
        "integers": ", ".join(write(Var(name)) for name in statement.integers),
        "variables, not infinity": prose(
            ", ".join(n for n in statement.variables if n in _ENDLESS)
        ),
        "counterexample": model or point_as_text(verdict.point or {}, write),
        "reason": "" if verdict.reason == REPLAYED else prose(verdict.reason),
        "axioms": prose(", ".join(verdict.axioms)),
        "lemmas": prose(", ".join(verdict.lemmas)),
        "stuck at": code(verdict.stuck) if verdict.stuck else "",
    }
    if isinstance(repairs, Exception):
        lines["repairs"], repairs = prose(f"not sought to the end, since {repairs}"), ()
    return [
        *(f"{label}: {text}" for label, text in lines.items() if text),
        *(f"repair, proved: {_repair(repair, write, code)}" for repair in repairs),
    ]


def _repair(repair: Change, write: _Write, code: Callable[[str], str]) -> str:
    conditions = [*map(write, repair.given)]
    conditions += [f"{write(Var(name))} is an integer" for name in repair.integers]
    words = ["holds"]
    if repair.signs:
        words += ["with", " and ".join(map(code, repair.signs))]
    if repair.replaced:
        old, new = map(write, repair.replaced)
        words += [
            "with",
            new,
            "in place of",
            old + (f", as {write(repair.within)}" if repair.within else ""),
        ]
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

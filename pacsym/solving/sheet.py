"""An answer laid out as text, Markdown or LaTeX. Formulas in its prose stand between backticks."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from pacsym.algebra.relations import essence
from pacsym.kernel.language.parser import parse
from pacsym.kernel.language.terms import Formula, Relation, Term
from pacsym.solving.argument import Checked
from pacsym.solving.quantities import Quantities
from pacsym.syntax.latex.printer import to_latex
from pacsym.syntax.plain import to_plain

Item = Term | Relation | Formula
_FORMULA = re.compile(r"`([^`]*)`")
_ARROWS = {"<=>": r"\Longleftrightarrow", "<==": r"\Longleftarrow", "=>": r"\Longrightarrow"}


def quoted(*items: Item, joint: str = ", ") -> str:
    return joint.join(f"`{to_plain(item)}`" for item in items)


class Line(NamedTuple):
    arrow: str
    formula: Item
    reason: str


def claim_lines(checked: Iterable[Checked], known: Iterable[Formula]) -> Iterator[Line]:
    """Each claim that an answer rests on, with what it supposes beyond the givens."""
    relations = {essence(relation) for formula in known for relation in formula.relations}
    for each in checked:
        if each.is_shown:
            more = [
                f
                for f in each.statement.given
                if not relations.issuperset(map(essence, f.relations))
            ]
            where = f", where {quoted(*more)}" if more else ""
            status = "proved" if each.verdict.status == "vacuous" else each.verdict.status
            yield Line("", each.statement.claim, f"[{status}] {each.reason}{where}")


@dataclass(frozen=True)
class Sheet:
    """`heading` is the verb, the unknowns and the subject, as each of the formats words it."""

    heading: str
    marked_heading: str
    rows: list[tuple[str, str]]
    sections: list[tuple[str, list[Line]]]
    quantities: Quantities

    def text(self) -> str:
        lines = [self.plain(self.heading)]
        lines += [f"  {label}: {self.plain(text)}" for label, text in self._rows(to_plain)]
        for title, steps in self.sections:
            lines += [f"{title}:"] * bool(steps)
            for arrow, formula, reason in steps:
                lines.append(f"  {arrow}{' ' * bool(arrow)}{to_plain(self._restored(formula))}")
                lines.append(f"        {self.plain(reason)}")
        return "\n".join(lines)

    def markdown(self) -> str:
        lines = [self._prose(self.marked_heading, _display), ""]
        lines += [
            f"- **{label}:** {self._prose(text, _display)}" for label, text in self._rows(_display)
        ]
        for title, steps in self.sections:
            lines += ["", f"| {title} | by |", "|:--|:--|"] * bool(steps)
            for arrow, formula, reason in steps:
                front = f"${_ARROWS[arrow]}\\;$ " if arrow else ""
                front += _display(self._restored(formula))
                lines.append(f"| {front} | {self._prose(reason, _inline)} |")
        return "\n".join(lines)

    def latex(self, steps: Iterable[Line], remarks: Iterable[str] = ()) -> str:
        rows = []
        for arrow, formula, reason in steps:
            front = rf"{_ARROWS[arrow]}\quad " if arrow else ""
            why = rf" && \text{{{self._prose(reason, _inline)}}}" if reason else ""
            rows.append(rf"{front}& {to_latex(self._restored(formula))}{why}")
        rows += [rf"& \text{{{self._prose(remark, _inline)}}}" for remark in remarks]
        return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"

    def plain(self, text: str) -> str:
        return self._prose(text, to_plain)

    def _rows(self, write: Callable[[Item], str]) -> list[tuple[str, str]]:
        """The background is not quoted, since it reads back only beside its own declarations."""
        background = ", ".join(map(write, self.quantities.background))
        return [("with", background)] * bool(background) + [row for row in self.rows if row[1]]

    def _restored(self, item: Item) -> Item:
        return self.quantities.restore(item)  # type: ignore[type-var]

    def _prose(self, text: str, write: Callable[[Item], str]) -> str:
        return _FORMULA.sub(lambda match: write(self._restored(parse(match[1]))), text)


def _inline(item: Item) -> str:
    return "$" + to_latex(item).replace("|", r"\vert ") + "$"


def _display(item: Item) -> str:
    return r"$\displaystyle " + _inline(item)[1:]

"""A solution as text, Markdown, LaTeX and JSON."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from pacsym.algebra.relations import is_lower_bound
from pacsym.kernel.language.parser import parse
from pacsym.kernel.language.terms import Formula, Relation, Term, Var, number, variables
from pacsym.solving.numeric.decimals import rounded
from pacsym.solving.problem import Problem
from pacsym.solving.steps import Rewrite, Route
from pacsym.syntax.latex.printer import to_latex
from pacsym.syntax.plain import to_plain

if TYPE_CHECKING:
    from pacsym.solving.solution import Solution

_Write = Callable[[Term | Relation | Formula], str]
# The formulas in a reason or a note stand between backticks.
_FORMULA = re.compile(r"`([^`]*)`")


@dataclass(frozen=True)
class Report:
    solution: Solution
    problem: Problem
    routes: Mapping[str, Route]

    @property
    def exact(self) -> Route | None:
        return self.routes.get("closed_form")

    @property
    def sufficient(self) -> Route | None:
        return self.routes.get("sufficient")

    def text(self) -> str:
        lines = [f"solve for {self.problem.x.name}: {to_plain(self.problem.inequality)}"]
        lines += [f"  {label}: {text}" for label, text in self._answers(to_plain)]
        for title, steps in self._chains():
            lines.append(f"{title}:")
            for step in steps:
                lines.append(
                    f"  {'<=>' if step.is_equivalence else '<=='} {to_plain(step.relation)}"
                )
                lines.append(f"        {_why(step, to_plain)}")
        return "\n".join(lines)

    def markdown(self) -> str:
        problem = self.problem
        lines = [f"**Solve** {_display(problem.inequality)} **for** {_inline(problem.x)}", ""]
        lines += [f"- **{label}:** {text}" for label, text in self._answers(_display)]
        for title, steps in self._chains():
            lines += ["", f"| {title} | by |", "|:--|:--|"]
            for step in steps:
                line = f"${_arrow(step)}\\;$ {_display(step.relation)}"
                lines.append(f"| {line} | {_why(step, _inline)} |")
        return "\n".join(lines)

    def _answers(self, write: _Write) -> Iterator[tuple[str, str]]:
        solution = self.solution
        if self.problem.given:
            yield "given", ", ".join(map(write, self.problem.given))
        if self.problem.integers:
            yield "integers", ", ".join(write(Var(name)) for name in self.problem.integers)
        if self.exact:
            yield "exact", self._threshold("closed_form", self.exact, write)
        if self.sufficient and self.sufficient.steps and not self._coincide:
            yield "sufficient", self._threshold("sufficient", self.sufficient, write)
        if "value" in self.routes:
            yield "rounded safely", self._threshold("value", self.routes["value"], write)
        # That every positive integer exceeds a threshold such as 0.03 is not worth a line.
        if solution.least is not None and (solution.least > 1 or solution.value is None):
            yield "least integer", self._least(solution.least, write)
        if solution.missing:
            yield "missing given", ", ".join(write(parse(given)) for given in solution.missing)
        for note in solution.notes:
            yield "note", _prose(note, write)

    @property
    def _coincide(self) -> bool:
        return bool(self.exact and self.sufficient and self.exact.bound == self.sufficient.bound)

    def _standing(self, name: str) -> str:
        if name not in self.solution.proofs:
            return "not proved"
        # That nothing short of the exact threshold will do is the algebra's word alone.
        return "proved to suffice" if name == "closed_form" else "proved"

    def _threshold(self, name: str, route: Route, write: _Write) -> str:
        text = write(route.bound)
        if name == "sufficient" and not variables(route.threshold):
            value = rounded(route.threshold, up=is_lower_bound(route.bound))
            text += "" if value is None else f", about {decimal(value)}"
        if route.provided:
            text += f", provided {' and '.join(map(write, route.provided))}"
        return f"{text}  [{self._standing(name)}]"

    def _least(self, least: int, write: _Write) -> str:
        if "least" not in self.solution.proofs:
            return f"{least}  [not proved: found by a search, which may miss a later failure]"
        before = f"{write(number(least - 1))} will not do, and " if least > 1 else ""
        return f"{least}  [proved: {before}it holds at every integer from {least} on]"

    def _chains(self) -> Iterator[tuple[str, tuple[Rewrite, ...]]]:
        """The steps that the two routes share are shown once."""
        exact = self.exact.steps if self.exact else ()
        sufficient = self.sufficient.steps if self.sufficient and not self._coincide else ()
        shared = 0
        while (
            exact[shared : shared + 1]
            and exact[shared : shared + 1] == sufficient[shared : shared + 1]
        ):
            shared += 1
        chains = {
            "steps": exact[:shared],
            "to the exact threshold": exact[shared:],
            "to the sufficient threshold": sufficient[shared:],
        }
        if sum(map(bool, chains.values())) == 1:
            chains = {"steps": exact or sufficient}
        return ((title, steps) for title, steps in chains.items() if steps)


def decimal(value: Decimal) -> str:
    return (f"{value:e}" if value.adjusted() < -4 else f"{value:g}").replace("e+", "e")


def steps_as_json(route: Route) -> list[dict[str, Any]]:
    return [
        {
            "inequality": to_plain(step.relation),
            "reason": _prose(step.reason, to_plain),
            "conditions": [to_plain(condition) for condition in step.needs],
            "equivalent": step.is_equivalence,
        }
        for step in route.steps
    ]


def steps_as_latex(route: Route, is_proved: bool) -> str:
    rows = [rf"& {to_latex(route.start)}"]
    for step in route.steps:
        why = _why(step, _inline)
        rows.append(rf"{_arrow(step)}\quad & {to_latex(step.relation)} && \text{{{why}}}")
    if route.provided:
        rows.append(rf"& \text{{provided {' and '.join(map(_inline, route.provided))}}}")
    if not is_proved:
        rows.append(r"& \text{(not proved)}")
    return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"


def _why(step: Rewrite, write: _Write) -> str:
    conditions = ", ".join(map(write, step.needs))
    return _prose(step.reason, write) + (f" (needs {conditions})" if conditions else "")


def _prose(text: str, write: _Write) -> str:
    return _FORMULA.sub(lambda match: write(parse(match[1])), text)


def _arrow(step: Rewrite) -> str:
    return r"\Longleftrightarrow" if step.is_equivalence else r"\Longleftarrow"


def _inline(item: Term | Relation | Formula) -> str:
    return "$" + to_latex(item).replace("|", r"\vert ") + "$"


def _display(item: Term | Relation | Formula) -> str:
    return r"$\displaystyle " + _inline(item)[1:]

"""The answer to an inequality."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from pacsym.algebra.relations import as_formula
from pacsym.checking.verdict import Verdict
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import variables
from pacsym.runtime.worker import run_limited
from pacsym.solving import report
from pacsym.solving.certify.route_proofs import prove_steps
from pacsym.solving.problem import Problem
from pacsym.solving.steps import Route
from pacsym.syntax.plain import to_plain

if TYPE_CHECKING:
    import sympy

    from pacsym.derivation import Derivation

_ANSWERS = ("closed_form", "sufficient", "value", "least")


@dataclass(frozen=True, repr=False, eq=False)
class Solution:
    """What `solve` found. The variable stands in `relation` to each threshold.

    It is truthy only when the kernel confirmed at least one of its answers.
    """

    relation: str | None
    # The least positive integer from which on the inequality holds.
    least: int | None
    # The exact threshold as a decimal, rounded to the side on which the inequality holds.
    value: Decimal | None
    # Givens without which a sign is not known.
    missing: tuple[str, ...]
    notes: tuple[str, ...]
    # For each answer that is proved, the verdict on "beyond this threshold the inequality holds".
    proofs: Mapping[str, Verdict]
    _problem: Problem
    _routes: Mapping[str, Route]
    _symbols: dict[str, Any] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.proofs)

    def __repr__(self) -> str:
        return self._report().text()

    def _repr_markdown_(self) -> str:
        return self._report().markdown()

    @property
    def closed_form(self) -> sympy.Expr | None:
        """The last crossing, exactly."""
        return self._to_sympy(self._routes.get("closed_form"))

    @property
    def sufficient(self) -> sympy.Expr | None:
        """An elementary threshold on the safe side."""
        return self._to_sympy(self._routes.get("sufficient"))

    @property
    def proved(self) -> tuple[str, ...]:
        """Which of "closed_form", "sufficient", "value" and "least" the kernel confirmed."""
        return tuple(name for name in _ANSWERS if name in self.proofs)

    def derivation(self, exact: bool = False) -> Derivation:
        """The steps to the sufficient threshold, or to the exact one, each checked on its own."""
        from pacsym.derivation import Derivation

        route, problem = self._routes[self._chosen(exact)], self._problem
        needs = (condition for step in route.steps for condition in step.needs)
        on_x = [c for c in needs if problem.x.name in variables(c.left, c.right)]
        given = problem.statement(*dict.fromkeys([*route.provided, *on_x])).given
        proofs = run_limited(prove_steps, problem, route, timeout=None)
        *lines, last = map(as_formula, [route.start, *(step.relation for step in route.steps)])
        chain = Derivation(last, list(dict.fromkeys(given)), problem.integers)
        for place, (step, line) in enumerate(zip(route.steps[::-1], lines[::-1], strict=True)):
            signs = [c for c in step.needs if c not in on_x]
            chain.step("=>", line, step.reason, condition=signs, using=proofs[place : place + 1])
        return chain

    def latex(self, exact: bool = False) -> str:
        """The steps as an `aligned` block, to paste between `\\\\[` and `\\\\]`. Needs amsmath."""
        name = self._chosen(exact)
        return report.steps_as_latex(self._routes[name], name in self.proofs)

    def to_json(self) -> dict[str, Any]:
        """The object that `pacsym solve --json` prints. Formulas are in plain syntax."""
        routes = {name: self._routes.get(name) for name in ("closed_form", "sufficient")}
        return {
            "relation": self.relation,
            **{name: route and to_plain(route.threshold) for name, route in routes.items()},
            "least": self.least,
            "value": None if self.value is None else report.decimal(self.value),
            "proved": list(self.proved),
            "provided": {
                name: [to_plain(condition) for condition in route.provided]
                for name, route in self._routes.items()
                if route.provided
            },
            "missing": list(self.missing),
            "notes": [note.replace("`", "") for note in self.notes],
            "inequality": to_plain(self._problem.inequality),
            "variable": self._problem.x.name,
            "given": [to_plain(formula) for formula in self._problem.given],
            "integers": list(self._problem.integers),
            "steps": {name: report.steps_as_json(route) for name, route in routes.items() if route},
        }

    def _chosen(self, exact: bool) -> str:
        """The route to show. A number that a search found has no steps."""
        if not exact and "sufficient" in self._routes and self._routes["sufficient"].steps:
            return "sufficient"
        if "closed_form" in self._routes:
            return "closed_form"
        reasons = [*(f"the given {given} is missing" for given in self.missing), *self.notes]
        raise InputError(f"there are no steps to show: {'; '.join(reasons).replace('`', '')}")

    def _report(self) -> report.Report:
        return report.Report(self, self._problem, self._routes)

    def _to_sympy(self, route: Route | None) -> sympy.Expr | None:
        from pacsym.syntax.sympy_terms import to_sympy

        return route and to_sympy(route.threshold, symbols=self._symbols)

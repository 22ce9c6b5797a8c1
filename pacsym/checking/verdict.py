"""The answer to a claim."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Literal

from pacsym.checking import report
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Formula, Statement, Term
from pacsym.runtime.worker import DEFAULT_TIMEOUT, Stopped, run_limited
from pacsym.syntax.plain import to_plain

if TYPE_CHECKING:
    import sympy
    from matplotlib.figure import Figure

Status = Literal["proved", "refuted", "undefined", "vacuous", "unknown", "rejected"]


@dataclass(frozen=True, repr=False)
class Verdict:
    """What `check` or `verify` found. It is truthy only when the status is "proved"."""

    status: Status
    statement: Statement
    # One line in plain syntax. For "refuted" it gives both sides' values.
    reason: str
    # The counterexample as kernel terms; `counterexample` is its SymPy view.
    point: dict[str, Term] | None = field(default=None, hash=False)
    certificate: dict[str, Any] | None = field(default=None, hash=False)
    axioms: tuple[str, ...] = ()
    lemmas: tuple[str, ...] = ()
    # The goal at which the proof search stuck.
    stuck: str | None = None
    # Whether the limit on time or memory ended the work. Only then may another run differ.
    stopped: bool = False
    seconds: float = field(default=0.0, compare=False)
    # What is left of the time limit, for the search for repairs.
    seconds_left: float = field(default=DEFAULT_TIMEOUT, compare=False)
    # The caller's own SymPy symbols, by name.
    symbols: dict[str, Any] = field(default_factory=dict, compare=False)

    def __bool__(self) -> bool:
        return self.status == "proved"

    def __repr__(self) -> str:
        return report.as_text(self)

    def _repr_markdown_(self) -> str:
        return report.as_markdown(self)

    @property
    def claim(self) -> sympy.Basic:
        """The claim as it was read."""
        return self._to_sympy(self.statement.claim)

    @property
    def given(self) -> tuple[sympy.Basic, ...]:
        """The givens as they were read, with the assumptions of SymPy symbols among them."""
        return tuple(map(self._to_sympy, self.statement.given))

    @property
    def integers(self) -> tuple[str, ...]:
        return self.statement.integers

    @property
    def counterexample(self) -> dict[str, sympy.Basic] | None:
        """The exact value of each variable, by name, where the claim is false or undefined."""
        if self.point is None:
            return None
        return {name: self._to_sympy(term) for name, term in self.point.items()}

    @cached_property
    def repairs(self) -> tuple[Repair, ...]:
        """Small changes that make a false or undefined claim true. Sought on first use."""
        if self.point is None:
            return ()
        from pacsym.checking.repairs import find_repairs

        try:
            return run_limited(find_repairs, self.statement, self.point, timeout=self.seconds_left)
        except Stopped:
            return ()

    def explain(self, latex: bool = False) -> str:
        """The proof in words, rendered from the certificate; without one, the reason."""
        if self.certificate is None:
            return report.Passage(report.as_markdown(self) if latex else repr(self), latex)
        from pacsym.checking.explain import explain

        return report.Passage(explain(self.certificate, latex=latex), latex)

    def plot(self, variable: object = None) -> Figure:
        """Draw the sides of the claim through the counterexample, as one variable moves."""
        if not self.point:
            lacks = "variables" if self.point is not None else "counterexample"
            raise InputError(f"there is nothing to plot: this claim has no {lacks}")
        if not find_spec("matplotlib"):
            raise InputError("figures need matplotlib: install pacsym[plot]")
        from pacsym.checking.plot import plot_sides

        return plot_sides(self.statement, self.point, variable)

    def to_json(self) -> dict[str, Any]:
        """The object that `pacsym check --json` prints. Formulas are in plain syntax."""
        point = self.point
        return {
            "status": self.status,
            "claim": to_plain(self.statement.claim),
            "given": [to_plain(formula) for formula in self.statement.given],
            "integers": list(self.statement.integers),
            "counterexample": None if point is None else {x: to_plain(point[x]) for x in point},
            "reason": self.reason,
            "seconds": round(self.seconds, 4),
            "axioms": list(self.axioms),
            "lemmas": list(self.lemmas),
            "stuck": self.stuck,
            "stopped": self.stopped,
        }

    def _to_sympy(self, item: Term | Formula) -> sympy.Basic:
        from pacsym.syntax.sympy_terms import to_sympy

        return to_sympy(item, symbols=self.symbols)


@dataclass(frozen=True, repr=False)
class Repair:
    """A change to a statement, and the proof of the changed statement."""

    verdict: Verdict
    # The relation signs that the claim needs, where its own will not do.
    signs: tuple[str, ...] = ()
    given: tuple[Formula, ...] = ()
    integers: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return report.repair_as_text(self)

"""The answer to a claim."""

from __future__ import annotations

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from pacsym.checking import report
from pacsym.checking.repairs import find_repairs
from pacsym.checking.result import Change, Result
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Formula, Term, has_order
from pacsym.runtime.worker import DEFAULT_TIMEOUT, Stopped, run_limited

if TYPE_CHECKING:
    import sympy
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Verdict(Result):
    """What `check` or `verify` found. It is truthy only when the status is "proved"."""

    # The limit on the time of the search for repairs, which counts steps and seldom meets it.
    timeout: float = field(default=DEFAULT_TIMEOUT, compare=False)
    # The caller's own SymPy symbols, by name.
    symbols: dict[str, Any] = field(default_factory=dict, compare=False)

    @classmethod
    def of(cls, result: Result) -> Verdict:
        return cls(**{item.name: getattr(result, item.name) for item in fields(Result)})

    def __repr__(self) -> str:
        return report.as_text(self, self._repairs)

    def _repr_markdown_(self) -> str:
        return report.as_markdown(self, self._repairs)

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
    def counterexample(self) -> dict[str, Any] | None:
        """The exact value of each variable, by name, where the claim is false or undefined.

        Numbers are SymPy's. In a finite model a vector is a tuple, and so are the values of a
        random variable and the weights of its outcomes; a set, a member or a function is text.
        """
        if self.model is not None:
            from pacsym.checking.model_view import flat

            return {name: self._shown(x) for name, x in flat(self.model, self.statement).items()}
        if self.point is None:
            return None
        return {name: self._to_sympy(term) for name, term in self.point.items()}

    @property
    def repairs(self) -> tuple[Repair, ...]:
        """Small changes that make a false or undefined claim true. Sought on first use."""
        return () if isinstance(self._repairs, Stopped) else self._repairs

    @cached_property
    def _repairs(self) -> tuple[Repair, ...] | Stopped:
        if not self.has_counterexample or has_order(self.statement):
            return ()
        evidence = Result(self.status, self.statement, self.reason, self.point, model=self.model)
        try:
            changes = run_limited(find_repairs, evidence, timeout=self.timeout)
        except Stopped as stop:
            return stop
        return tuple(replace(Repair(**vars(c)), verdict=Verdict.of(c.verdict)) for c in changes)

    def explain(self, latex: bool = False) -> str:
        """The proof in words, rendered from the certificate; without one, the reason."""
        if self.certificate is None:
            return report.Passage(self._repr_markdown_() if latex else repr(self), latex)
        from pacsym.checking.explain import explain

        return report.Passage(explain(self.certificate, latex=latex), latex)

    def plot(self, variable: object = None) -> Figure:
        """Draw the sides of the claim through the counterexample, as one variable moves."""
        if self.model is not None:
            raise InputError(
                "plot draws claims about numbers alone, and this counterexample is a finite "
                "model: print the verdict to see it, or read its counterexample"
            )
        if not self.point:
            lacks = "variables" if self.point is not None else "counterexample"
            raise InputError(f"there is nothing to plot: this claim has no {lacks}")
        if not find_spec("matplotlib"):
            raise InputError("figures need matplotlib: install pacsym[plot]")
        from pacsym.checking.plot import plot_sides

        return plot_sides(self.statement, self.point, variable)

    def to_json(self) -> dict[str, Any]:
        """The object that `pacsym check --json` prints. Formulas are in plain syntax."""
        return report.as_json(self)

    def _shown(self, value: object) -> object:
        from pacsym.checking.model_view import written

        if isinstance(value, tuple):
            return tuple(map(self._shown, value))
        if isinstance(value, frozenset):
            return written(value)
        return self._to_sympy(value) if isinstance(value, Term) else value

    def _to_sympy(self, item: Term | Formula) -> sympy.Basic:
        from pacsym.syntax.sympy_terms import to_sympy

        return to_sympy(item, symbols=self.symbols, given=self.statement.given)


@dataclass(frozen=True, repr=False)
class Repair(Change):
    """A change to a statement. Its `verdict` has the proof of the changed statement."""

    verdict: Verdict

    def __repr__(self) -> str:
        return report.repair_as_text(self)

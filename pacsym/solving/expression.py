"""One formula of an answer, in each form that a user may want."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pacsym.kernel.language.terms import Formula, Term, Var, variables
from pacsym.solving.quantities import Quantities
from pacsym.syntax.latex.printer import to_latex
from pacsym.syntax.plain import to_plain

if TYPE_CHECKING:
    import sympy
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False, eq=False)
class Expression:
    """A formula of an answer. Call it with a number or an array for each variable, by name."""

    _term: Term
    _given: tuple[Formula, ...] = ()
    _quantities: Quantities = field(default_factory=Quantities)
    _symbols: dict[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        return to_plain(self._quantities.restore(self._term))

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex}$"

    def __call__(self, values: dict[Any, Any] | None = None, /, **named: Any) -> Any:
        """Real floats, broadcast as NumPy does, and nan where it has no value.

        A dict takes what cannot be a keyword, as in `{"lambda": 0.1, "E[X^2]": 2}`.
        """
        from pacsym.solving.arrays import evaluate, read_arrays

        return evaluate(self._term, read_arrays((values or {}) | named, self._quantities))

    @property
    def sympy(self) -> sympy.Expr:
        from pacsym.syntax.sympy_terms import to_sympy

        term = self._quantities.restore(self._term)
        return to_sympy(term, symbols=self._symbols, given=self._quantities.background)

    @property
    def latex(self) -> str:
        return to_latex(self._quantities.restore(self._term))

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(to_plain(self._quantities.restore(Var(x))) for x in variables(self._term))

    def plot(self, values: dict[Any, Any] | None = None, /, **named: Any) -> Figure:
        """Draw it against the variable that is given an array, or else against one left out."""
        from pacsym.solving.plots import plot_terms

        return plot_terms({"": self._term}, self._given, self._quantities, (values or {}) | named)

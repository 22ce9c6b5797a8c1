"""SymPy's objects for the language, and our own where SymPy has none or means something else."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import sympy
from sympy.codegen import cfunctions
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean
from sympy.printing.latex import tex_greek_dictionary

from pacsym.kernel.language import terms
from pacsym.kernel.language.parser import DECLARATIONS, parse
from pacsym.kernel.language.terms import App, Formula, Term, Var, subterms
from pacsym.syntax.latex.printer import Label, to_latex
from pacsym.syntax.plain import to_plain
from pacsym.syntax.spellings import SPELLINGS

FUNCTIONS = {
    name: getattr(sympy, row.sympy, None) or getattr(cfunctions, row.sympy)
    for name, row in SPELLINGS.items()
    if row.sympy and name in terms.FUNCTIONS
}
CONSTANTS = {"e": sympy.E, "pi": sympy.pi, "oo": sympy.oo}
CONNECTIVES = {"and": sympy.And, "or": sympy.Or, "not": sympy.Not}
# The classes of sympy.stats, by name.
MOMENTS = {"E": "Expectation", "Var": "Variance", "Cov": "Covariance", "Pr": "Probability"}


def symbol(name: str, **assumptions: bool | None) -> sympy.Symbol:
    """SymPy's own symbol, so that it is the one that a user makes of the same name.

    SymPy would typeset `eps` as three letters, and is told otherwise once such a symbol is made.
    A subclass with its own LaTeX will not do: `subs` tells it from the user's symbol.
    """
    if "eps" in name.split("_"):
        tex_greek_dictionary.setdefault("eps", r"\varepsilon")
    return sympy.Symbol(name, **assumptions)


class ForwardSum(sympy.Sum):  # type: ignore[misc]
    """A sum that is 0 when its limits are reversed. SymPy's own then counts backwards."""

    def doit(self, **hints: Any) -> sympy.Expr:
        if any((high - low).is_negative for _, low, high in self.limits):
            return sympy.S.Zero
        if len(self.limits) > 1:
            index, low, high = self.limits[-1]
            if (high - low).is_Integer:
                inner = ForwardSum(self.function, *self.limits[:-1])
                parts = (inner.subs(index, low + step) for step in range(high - low + 1))
                return sympy.Add(*(part.doit(**hints) for part in parts))
        return super().doit(**hints)

    def _eval_evalf(self, prec: int) -> sympy.Expr | None:
        total = self.doit() if self.is_number else self
        return None if total.has(ForwardSum) else total._eval_evalf(prec)


class ForwardProduct(sympy.Product):  # type: ignore[misc]
    """A product that is 1 when its limits are reversed."""

    def doit(self, **hints: Any) -> sympy.Expr:
        if any((high - low).is_negative for _, low, high in self.limits):
            return sympy.S.One
        return super().doit(**hints)


class StandIn(sympy.Basic):  # type: ignore[misc]
    """What SymPy has no object for, such as a maximum over a set or a declaration.

    It prints as the formula, takes `subs` for its free names, and is read back as it was.
    """

    __slots__ = ()

    @classmethod
    def of(cls, term: Term, values: Mapping[str, sympy.Expr]) -> StandIn:
        texts = to_plain(term), " ".join(_called(term)), " ".join(values)
        return cls(*map(Str, texts), *values.values())

    @property
    def typed(self) -> Term:
        line = parse(self.args[0].name, frozenset(self.args[1].name.split()))
        return line.condition if isinstance(line, Formula) else line

    @property
    def values(self) -> dict[str, sympy.Expr]:
        return dict(zip(self.args[2].name.split(), self.args[3:], strict=True))

    def _changed(self) -> dict[str, sympy.Expr]:
        return {name: value for name, value in self.values.items() if str(value) != name}

    def _sympystr(self, printer: Any) -> str:
        shown = {name: printer._print(value) for name, value in self._changed().items()}
        named = {name: Var(text if text.isalnum() else f"({text})") for name, text in shown.items()}
        return to_plain(terms.substitute(self.typed, named))

    def _pretty(self, printer: Any) -> Any:
        return printer.emptyPrinter(self)

    def _latex(self, printer: Any, **_: Any) -> str:
        labels = {
            name: Label(printer._print(value) if value.is_Atom else f"({printer._print(value)})")
            for name, value in self._changed().items()
        }
        latex = to_latex(self.typed, labels)
        is_open = (bind := terms.binding(self.typed)) and bind.kind not in ("all", "any")
        return rf"\left({latex}\right)" if is_open else latex


class Quantity(StandIn, sympy.Expr):  # type: ignore[misc]
    __slots__ = ()
    is_commutative = True
    is_number = False


class Condition(StandIn, Boolean):  # type: ignore[misc]
    __slots__ = ()


def is_condition(term: Term) -> bool:
    words = (*terms.SIGNS, *CONNECTIVES, *DECLARATIONS, "all", "any", "in")
    return isinstance(term, App) and term.op in (*words, "integer", "defined", "bounded")


def _called(term: Term) -> list[str]:
    calls = (part for part in subterms(term) if isinstance(part, App) and part.op == "call")
    return sorted({name for call in calls for name in terms.variables(call.args[0])})

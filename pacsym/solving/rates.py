"""`rate`, and its result."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pacsym.algebra.arithmetic import multiply
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Term, app
from pacsym.runtime.worker import Stopped, run_limited
from pacsym.solving.answer import Answer
from pacsym.solving.question import read_question, symbols_in
from pacsym.solving.sheet import quoted
from pacsym.solving.tasks import DEFAULT_TIMEOUT, Scale, simplest
from pacsym.syntax.reading import as_list, read_name

if TYPE_CHECKING:
    import sympy
    from matplotlib.figure import Figure

    from pacsym.derivation import Derivation
    from pacsym.derivation.applying import Offer

_ARROWS = ("->", "→", r"\to", r"\rightarrow", r"\downarrow")
_ENDS = dict.fromkeys(("oo", "inf", "infinity", "∞", r"\infty"), "oo") | {"0": "0"}


@dataclass(frozen=True, repr=False, eq=False)
class Rate(Answer):
    """The simplest term of the same order. It is truthy only when its constants are proved."""

    _scale: Scale
    # "oo" or "0" for a limit, and None for a rate that holds on all the givens.
    _end: str | None

    @property
    def rate(self) -> sympy.Expr | None:
        return self._sympy(self._scale.rate)

    @property
    def lower(self) -> sympy.Expr | None:
        """A positive number with `lower*rate <= term`. None in a limit."""
        return self._sympy(self._scale.lower)

    @property
    def upper(self) -> sympy.Expr | None:
        """A positive number with `term <= upper*rate`. None in a limit."""
        return self._sympy(self._scale.upper)

    @property
    def leading(self) -> sympy.Expr | None:
        """In a limit, what `term/rate` tends to."""
        return self._sympy(self._scale.leading)

    def derivation(self, lower: bool = False) -> Derivation:
        """From the term to its upper bound, or to its lower one. In a limit, from `term/rate`."""
        term, rate = self._question.term, self._scale.rate
        if self._end and rate is not None:
            return self._chain(
                "below" if lower else "above", app("div", term, rate), "in the limit"
            )
        return self._chain("below" if lower else "bound", term, "up to a constant")

    def as_step(self) -> Offer:
        """What `Derivation.by` adds: the upper bound."""
        from pacsym.derivation.applying import Offer

        if self._end:
            raise InputError("a limit is no step of a chain: ask for the rate on all the givens")
        verdict = self._proof_of("bound")
        return Offer("<=", verdict.statement.claim.terms[1], "up to a constant", (), (verdict,))

    def plot(self, values: dict[Any, Any] | None = None, /, **named: Any) -> Figure:
        """Draw the term between its two bounds, or beside its leading term."""
        from pacsym.solving.plots import plot_terms

        question, scale = self._question, self._scale
        factors = {
            "upper bound": scale.upper,
            "lower bound": scale.lower,
            "leading term": scale.leading,
        }
        curves = {"": question.term}
        curves |= {name: multiply(c, scale.rate) for name, c in factors.items() if c and scale.rate}
        along = question.unknowns[0].name if self._end else None
        return plot_terms(
            curves, question.given, question.quantities, (values or {}) | named, along
        )

    def _terms(self) -> Mapping[str, Term | None]:
        names = ("rate", "leading") if self._end else ("rate", "lower", "upper")
        return {name: getattr(self._scale, name) for name in names}

    def _fields(self) -> dict[str, Any]:
        return {name: self._plain(term) for name, term in self._terms().items()}

    def _heading(self) -> tuple[str, str]:
        return (
            "rate",
            f" as {quoted(*self._question.unknowns)} tends to `{self._end}`" if self._end else "",
        )

    def _rows(self) -> list[tuple[str, str]]:
        rate, lower, upper, leading, _ = self._scale
        if rate is None:
            return []
        if leading is not None:
            return [("rate", f"{quoted(rate)}, times {quoted(leading)}{self._standing}")]
        between = (
            f", times a factor from {quoted(lower)} to {quoted(upper)}" if lower and upper else ""
        )
        return [("rate", f"{quoted(rate)}{between}{self._standing}")]


def rate(
    term: object,
    given: object = (),
    integers: object = (),
    *,
    limit: str | None = None,
    values: Mapping[Any, object] | None = None,
    syntax: str = "auto",
    timeout: float | None = DEFAULT_TIMEOUT,
) -> Rate:
    """The simplest term of the same order: on all the givens, or in a `limit` such as "m -> oo".

    >>> rate("sqrt(2*d/m) + 3*d/m", ["d >= 1", "m >= d"]).formula()
    sqrt(d/m)
    >>> found = rate("(1 + eps)*log(1 + eps) - eps", limit="eps -> 0")
    >>> found.formula(), found.leading
    (eps^2, 1/2)
    """
    given = as_list(given)
    names, end = _read_limit(limit, syntax) if limit is not None else ([], None)
    question = read_question(term, names, given, integers, values, syntax)
    try:
        question, scale, checked = run_limited(simplest, question, end, timeout=timeout)
    except Stopped as stop:
        scale, checked = Scale(notes=(str(stop),)), ()
    return Rate(question, checked, scale.notes, symbols_in([term], given), scale, end)


def _read_limit(limit: object, syntax: str) -> tuple[list[str], str]:
    for arrow in _ARROWS if isinstance(limit, str) else ():
        name, found, end = str(limit).partition(arrow)
        if found and name.strip() and (end := end.strip().strip("+^")) in _ENDS:
            return [read_name(name.strip(), syntax)], _ENDS[end]
    raise InputError(f"a limit reads 'm -> oo' or 'eps -> 0', not {limit!r}")

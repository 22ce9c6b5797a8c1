"""`minimize` and `maximize`, and their result."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Formula, Term, Var, substitute
from pacsym.runtime.worker import Stopped, run_limited
from pacsym.solving.answer import Answer
from pacsym.solving.question import read_question, symbols_in
from pacsym.solving.sheet import quoted
from pacsym.solving.tasks import DEFAULT_TIMEOUT, Best, optimise
from pacsym.syntax.reading import as_list, read_name

if TYPE_CHECKING:
    import sympy
    from matplotlib.figure import Figure

    from pacsym.derivation import Derivation
    from pacsym.derivation.applying import Offer

_MOST_VARIABLES = 4


@dataclass(frozen=True, repr=False, eq=False)
class Optimum(Answer):
    """The best value that was found, and where. It is truthy only when all of it is proved."""

    _best: Best
    _sense: int

    @property
    def value(self) -> sympy.Expr | None:
        """The value at the choice; if none is best, the bound; None if there is no bound."""
        return self._sympy(self._best.value)

    @property
    def at(self) -> dict[str, sympy.Expr] | None:
        """The choice for each variable, by name. None if the optimum is not attained."""
        at = self._best.at
        return None if at is None else {x: self._expression(at[x]).sympy for x in at}

    @property
    def exact(self) -> bool:
        """Whether it is proved that no point does better."""
        return self._best.exact and self.proved

    def derivation(self, bound: bool = False) -> Derivation:
        """From the term at the choice to its value; or with `bound`, from the term at any point."""
        term, at = self._question.term, self._best.at
        if bound or at is None:
            return self._chain("bound", term, "no point does better")
        return self._chain("value", substitute(term, at), self._choice)

    def as_step(self) -> Offer:
        """What `Derivation.by` adds: the choice and its value, or else the bound."""
        from pacsym.derivation.applying import Offer

        restore, at = self._question.quantities.restore, self._best.at
        verdict = self._proof_of("bound" if at is None else "value")
        [relation] = verdict.statement.claim.relations
        chosen = tuple(restore(Formula((Var(x), term), ("==",))) for x, term in (at or {}).items())
        reason = self._choice if at else f"the {self._word}"
        return Offer(relation.sign, relation.right, reason, chosen, (verdict,))

    @property
    def _choice(self) -> str:
        at = self._best.at or {}
        return "choose " + ", ".join(f"`{x} = {self._plain(at[x])}`" for x in at)

    def plot(self, values: dict[Any, Any] | None = None, /, **named: Any) -> Figure:
        """Draw the term against the first variable, with the choice and the value marked."""
        from pacsym.solving.plots import plot_terms

        question, (value, at) = self._question, (self._best.value, self._best.at or {})
        x = question.unknowns[0].name
        curves = {"": substitute(question.term, {y: at[y] for y in at if y != x})}
        curves |= {self._word: value} if value is not None else {}
        marks = [("choice", at[x])] if at else []
        return plot_terms(
            curves, question.given, question.quantities, (values or {}) | named, x, marks
        )

    @property
    def _word(self) -> str:
        if self._best.at is None:
            return "infimum" if self._sense > 0 else "supremum"
        return ("minimum" if self._sense > 0 else "maximum") if self._best.exact else "value"

    def _terms(self) -> Mapping[str, Term | None]:
        return {"value": self._best.value} | (self._best.at or {})

    def _fields(self) -> dict[str, Any]:
        at = self._best.at
        return {
            "value": self._plain(self._best.value),
            "at": None if at is None else {x: self._plain(at[x]) for x in at},
            "exact": self.exact,
            "cases": [
                {
                    "value": self._plain(form),
                    "where": [self._sheet().plain(quoted(f)) for f in where],
                }
                for form, where in self._cases
            ],
        }

    def _heading(self) -> tuple[str, str]:
        return (
            "minimize" if self._sense > 0 else "maximize",
            f" over {quoted(*self._question.unknowns)}",
        )

    def _rows(self) -> list[tuple[str, str]]:
        value, at = self._best.value, self._best.at or {}
        rows = [("choose", ", ".join(f"`{x}` = {quoted(at[x])}" for x in at))]
        if value is not None or self._checked:
            rows.append(
                (self._word, (quoted(value) if value is not None else "none") + self._standing)
            )
        rows += [
            ("that is", f"{quoted(form)} if {quoted(*where, joint=' and ')}")
            for form, where in self._cases
        ]
        return rows

    @property
    def _cases(self) -> list[tuple[Term, list[Formula]]]:
        """The value without its `min` or `max`, and the conditions under which it has that form."""
        known = (*self._question.given, *self._question.quantities.facts)
        claims = (each.statement for each in self._checked if each.role == "case" and self.proved)
        return [(c.claim.terms[1], [f for f in c.given if f not in known]) for c in claims]


def minimize(
    term: object,
    over: object,
    given: object = (),
    integers: object = (),
    *,
    values: Mapping[Any, object] | None = None,
    syntax: str = "auto",
    timeout: float | None = DEFAULT_TIMEOUT,
) -> Optimum:
    """The least value of a term over the variables named, within the givens.

    Where the optimum has no closed form, a tidy choice near it is given, and `exact` is false.

    >>> best = minimize("log(N)/eta + eta*T", "eta", ["eta > 0", "N >= 2", "T >= 1"])
    >>> best.formula(), best.formula("eta"), best.exact
    (2*sqrt(T*log(N)), sqrt(log(N)/T), True)
    """
    return _optimum(1, term, over, given, integers, values, syntax, timeout)


def maximize(
    term: object,
    over: object,
    given: object = (),
    integers: object = (),
    *,
    values: Mapping[Any, object] | None = None,
    syntax: str = "auto",
    timeout: float | None = DEFAULT_TIMEOUT,
) -> Optimum:
    """The greatest value of a term over the variables named, as `minimize` gives the least.

    >>> maximize("s*t - s^2*v/2", "s", "v > 0").formula()
    t^2/(2*v)
    """
    return _optimum(-1, term, over, given, integers, values, syntax, timeout)


def _optimum(
    sense: int,
    term: object,
    over: object,
    given: object,
    integers: object,
    values: Mapping[Any, object] | None,
    syntax: str,
    timeout: float | None,
) -> Optimum:
    given, over = (
        as_list(given),
        as_list(over.replace(",", " ").split() if isinstance(over, str) else over),
    )
    if not 0 < len(over) <= _MOST_VARIABLES:
        raise InputError(
            f"name from 1 to {_MOST_VARIABLES} variables to optimise over, not {len(over)}"
        )
    names = [read_name(item, syntax) for item in over]
    question = read_question(term, names, given, integers, values, syntax)
    try:
        question, best, checked = run_limited(optimise, question, sense, timeout=timeout)
    except Stopped as stop:
        best, checked = Best(notes=(str(stop),)), ()
    return Optimum(question, checked, best.notes, symbols_in([term], over, given), best, sense)

"""One bound: its formula, where it is valid, what it guarantees and where it comes from."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from pacsym.algebra.relations import MIRRORED
from pacsym.checking import Verdict, check
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import App, Formula, Var, variables
from pacsym.solving import Solution, solve
from pacsym.syntax.latex.printer import to_latex
from pacsym.syntax.reading import as_list, read_formula
from pacsym.theory.bounds.settings import GUARANTEES, LETTERS


@dataclass(frozen=True)
class Bound:
    """A condition on the sample size m that is sufficient ("upper") or necessary ("lower").

    >>> mine = Bound("Mine", "m >= 3*(d + log(1/delta))/eps", "realizable")
    >>> mine.solve(d=10, eps=0.1, delta=0.05).least
    390
    """

    name: str
    formula: str
    setting: str = "realizable"
    # Side conditions on the parameters and on m.
    conditions: tuple[str, ...] = ()
    # What it asks that no formula says, above all of the learner.
    scope: str = ""
    source: str = ""
    kind: Literal["upper", "lower"] = "upper"
    # The inequality of which the formula is a solution.
    parent: str | None = None
    # For the proof of the parent: intermediate bounds, and lemmas as (claim, given, given, ...).
    hints: tuple[str | tuple[str, ...], ...] = ()
    # "restated": seen in a public restatement of the source. "derived": proved from its parent.
    # "definition": the formula is the failure probability itself.
    basis: Literal["restated", "derived", "definition", "unchecked"] = "unchecked"
    # Letters or named classes, one of which a comparison must have for this bound to be listed.
    about: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "conditions", tuple(as_list(self.conditions)))
        if not isinstance(self.name, str) or not self.name.strip():
            raise InputError("a bound needs a name")
        if self.setting not in GUARANTEES:
            known = ", ".join(GUARANTEES)
            raise InputError(f"unknown setting {self.setting!r}: choose from {known}")
        if self.kind not in ("upper", "lower"):
            raise InputError(f'the kind of a bound is "upper" or "lower", not {self.kind!r}')
        claim = self.claim
        if len(claim.signs) != 1 or claim.signs[0] not in MIRRORED or "m" not in self.letters:
            raise InputError(f"the formula of {self.name} must be one inequality in m")
        is_threshold = claim.terms[0] == Var("m") and "m" not in variables(claim.terms[1])
        if self.kind == "lower" and not (is_threshold and claim.signs == (">=",)):
            raise InputError(f"write the lower bound {self.name} as m >= ...")
        for condition in self.conditions:
            read_formula(condition)

    @cached_property
    def claim(self) -> Formula:
        return read_formula(self.formula)

    @property
    def letters(self) -> tuple[str, ...]:
        return variables(*self.claim.terms)

    @property
    def guarantee(self) -> str:
        return GUARANTEES[self.setting]

    def latex(self) -> str:
        return to_latex(self.claim)

    def solve(self, variable: str = "m", **values: object) -> Solution:
        """Solve the formula for m, eps or delta, within the side conditions."""
        return solve(self.claim, variable, *self._context(), values=values)

    def check_parent(self) -> Verdict:
        """Check that the formula implies its parent inequality."""
        if self.parent is None:
            raise InputError(f"{self.name} has no parent inequality")
        given, integers = self._context(read_formula(self.parent))
        match self.claim:
            case Formula((m, App("max", parts)), (">=",)):
                given += [Formula((m, part), (">=",)) for part in parts]
            case _:
                given.append(self.claim)
        using = [h if isinstance(h, str) else check(h[0], h[1:], timeout=60) for h in self.hints]
        return check(self.parent, given, integers, using=using, timeout=120)

    def _context(self, *others: Formula) -> tuple[list[Formula], list[str]]:
        names = variables(*(term for formula in (self.claim, *others) for term in formula.terms))
        letters = {name: LETTERS[name] for name in names if name in LETTERS}
        conditions = map(read_formula, [*(x.allowed for x in letters.values()), *self.conditions])
        given = [c for c in conditions if set(variables(*c.terms)) <= set(names)]
        return given, [name for name, letter in letters.items() if letter.integer]

"""`Derivation`: a chain of steps, each checked as it is added."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import reduce
from typing import Any, Self

import sympy

from pacsym.checking import Verdict
from pacsym.derivation import theorems
from pacsym.derivation.applying import Result, offered
from pacsym.derivation.draft import Draft
from pacsym.derivation.establishing import Loan, establish
from pacsym.derivation.gluing import Conclusion
from pacsym.derivation.layout import Page
from pacsym.derivation.lines import Lines, read_condition
from pacsym.derivation.notation import Notation
from pacsym.derivation.record import Record
from pacsym.derivation.state import ALWAYS, Premise, State
from pacsym.derivation.steps import Line, Standing, Step, claims, compose, read_sign, weakest
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Formula, is_scalar
from pacsym.runtime.worker import read_timeout
from pacsym.search.moves import Move
from pacsym.syntax.reading import as_list, read_formula, read_term
from pacsym.syntax.sympy_terms import connect


class Derivation(Lines):
    r"""A chain of terms joined by `=`, `<=`, `<`, `>=` or `>`, or of relations joined by arrows.

    Every line is text or SymPy. `quantities` names what algebra knows nothing about, each with
    its LaTeX, as in `{"P": r"\Pr[A]", "growth": r"\Pi"}`; then `P` and `growth(2*m)` can be used.
    `timeout` is the limit in seconds on each check. With a `goal`, the derivation ends in that
    statement, at `qed`, and needs no chain. `without` names lemmas of the library to do without.

    >>> chain = Derivation("(1 - eps)^m", given=["0 < eps < 1", "m >= 1/eps"])
    >>> chain.step("<=", "exp(-eps*m)", "1 - x <= exp(-x)").step("<", "1/2")
    given 0 < eps < 1, m >= 1/eps
        (1 - eps)^m
    <=  exp(-eps*m)
          [proved] 1 - x <= exp(-x)
    <   1/2
          [proved]
    so (1 - eps)^m  <  1/2
    Every step is proved.
    """

    def __init__(
        self,
        start: object = None,
        given: object = (),
        integers: object = (),
        *,
        quantities: Mapping[str, str] | None = None,
        syntax: str = "auto",
        timeout: float | None = 60,
        goal: object = None,
        without: object = (),
    ) -> None:
        if start is None and goal is None:
            raise InputError("a derivation needs the start of a chain, or a goal=")
        notation, self._timeout = Notation(quantities or {}, syntax), read_timeout(timeout)
        items = [item for item in (start, goal) if item is not None]
        lines, formulas, names = notation.read(items, as_list(given), integers)
        self._start = None if start is None else lines[0]
        aim = None if goal is None else read_condition(lines[-1])
        notation.refuse_calculus(*formulas, *[aim] if aim else ())
        left_out = tuple(map(theorems.left_out, as_list(without)))
        self._first, self._record = State(notation, formulas, names, aim, left_out), Record()
        for line in lines if not all(map(is_scalar, (*lines, *formulas))) else ():
            if isinstance(line, Formula) or line is not self._start:
                self._first.signature(read_condition(line))
            else:
                self._first.signature(Formula((line, line), ("==",)))

    def step(
        self,
        sign: str,
        line: object,
        reason: str = "",
        *,
        using: object = (),
        condition: object = (),
    ) -> Self:
        """Add a step of the chain. It is proved, or kept as unknown, or raises StepError.

        `condition` is what the step needs, such as the sign of a divisor: it is proved too, and
        shown. `using` takes the hints of `check`, and other derivations, whose conclusions then
        serve as lemmas.
        """
        using, condition = as_list(using), as_list(condition)

        def make() -> Draft:
            draft = self._link(sign, line, reason, condition)
            for claim, premises in claims(draft.before, draft.sign, draft.line):
                establish(draft, claim, premises, self._loans(using))
            return _linked(draft)

        return self._add(("step", sign, line), (reason, using, condition), make)

    def by(self, verb: Callable[..., Result], *args: object, **options: object) -> Self:
        """Add the step that `minimize`, `maximize`, `rate` or `solve` finds from the last line.

        The other arguments are the verb's own, as in `by(minimize, "eta")` and
        `by(solve, "R", implied=True)`. A choice of a parameter joins the givens.
        """

        def make() -> Draft:
            offer = offered(verb, args, options, self._lines, self._state)
            draft = self._link(offer.sign, offer.line, offer.reason)
            draft.state = replace(draft.state, given=(*draft.state.given, *offer.given))
            for claim, premises in claims(draft.before, draft.sign, draft.line):
                establish(draft, claim, premises, list(offer.proofs))
            return _linked(draft)

        return self._add(("by", verb, args), (options,), make)

    def cited(self, sign: str, line: object, reason: str) -> Self:
        """Add a step that is taken on trust, such as a union bound. The reason says which."""

        def make() -> Draft:
            draft = self._link(sign, line, reason)
            if not draft.reason:
                raise InputError("a cited step needs a reason that says what is cited")
            draft.try_to_refute()
            draft.try_numbers()
            draft.trust("cited", draft.reason)
            return _linked(draft)

        return self._add(("cited", sign, line), (reason,), make)

    def computed(self, reason: str, result: object = None) -> Self:
        """Add an equality from SymPy, which evaluates the last line or confirms `result`.

        This is for integrals, limits, derivatives and series. mpmath cross-checks the equality at
        a few points, and nothing certifies it.
        """

        def make() -> Draft:
            if not self._lines or isinstance(self._lines[-1], Formula):
                raise InputError("only a term can be computed, and this is a chain of relations")
            draft = self._link("=", self._lines[-1] if result is None else result, reason)
            draft.compute(has_result=result is not None)
            return _linked(draft)

        return self._add(("computed", reason, result), (), make)

    @property
    def steps(self) -> tuple[Step, ...]:
        """Those of the chain."""
        return tuple(self._as_step(draft) for draft in self._drafts if draft.word == "step")

    @property
    def facts(self) -> tuple[Step, ...]:
        """The other lines that state something. Their sign is the word that made them."""
        stating = ("have", "induct", "use", "end", "qed")
        drafts = (draft for draft in self._drafts if draft.word in stating)
        return tuple(self._as_step(draft) for draft in drafts if draft.line != ALWAYS)

    @property
    def given(self) -> tuple[sympy.Basic, ...]:
        return tuple(map(self._to_sympy, self._state.given))

    @property
    def integers(self) -> tuple[str, ...]:
        return self._state.integers

    @property
    def last(self) -> sympy.Basic:
        """The last line of the chain, or the goal if there is no chain."""
        return self._to_sympy(self._lines[-1]) if self._lines else self.conclusion

    @property
    def conclusion(self) -> sympy.Basic:
        """The goal, or how the first line stands to the last: a relation, an `Implies` or an
        `Equivalent`."""
        claim, premises = self._conclusion.directions[0]
        parts = [self._to_sympy(formula) for formula in (*premises, claim)]
        if not premises:
            return parts[0]
        connective = sympy.Equivalent if self._sign == "<=>" else sympy.Implies
        return connect(connective, parts)

    @property
    def standing(self) -> Standing:
        """The weakest standing of any line: "proved", "computed", "cited" or "unknown".

        It is "unknown" too while a goal is open.
        """
        return "unknown" if self._open_goal else weakest(d.standing for d in self._drafts)

    @property
    def rests_on(self) -> tuple[str, ...]:
        """All that the conclusion takes on trust, and the axioms that its proofs use."""
        return tuple(self._conclusion.trusted)

    @property
    def provisos(self) -> tuple[str, ...]:
        """The means that the proof takes to be finite, each as "E[X^2] is finite"."""
        listed = tuple(dict.fromkeys(text for draft in self._drafts for text in draft.provisos))
        verdict = self._conclusion.verdict() if listed and self else None
        return verdict.provisos if verdict else listed

    @property
    def certificate(self) -> dict[str, Any] | None:
        """One certificate of the conclusion, with every line and lemma inside, for `verify`.

        The kernel has replayed it. It is None while a line is cited, computed or unknown.
        """
        verdict = self._conclusion.verdict() if self else None
        return verdict.certificate if verdict else None

    def latex(self) -> str:
        """The display, to paste between `\\[` and `\\]`. It needs amsmath and amssymb."""
        return self._page().latex()

    def __bool__(self) -> bool:
        return self._conclusion.is_reached and self.standing == "proved"

    def __repr__(self) -> str:
        return self._page().text()

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex()}$"

    @property
    def _lines(self) -> list[Line]:
        steps = (draft.line for draft in self._drafts if draft.word == "step")
        return [] if self._start is None else [self._start, *steps]

    @property
    def _sign(self) -> str:
        neutral = "<=>" if isinstance(self._start, Formula) else "="
        return reduce(compose, (d.sign for d in self._drafts if d.word == "step"), neutral)

    @property
    def _conclusion(self) -> Conclusion:
        return Conclusion(self._first, self._drafts, self._start, self._sign)

    @property
    def _open_goal(self) -> bool:
        is_open = self._first.goal is not None and not self._conclusion.is_reached
        return is_open or bool(self._state.blocks)

    def _page(self) -> Page:
        summary = (self.standing, self.rests_on, self.provisos, self._open_goal)
        return Page(self._state, self._start, self._drafts, self._sign, *summary)

    def _to_sympy(self, line: Line) -> sympy.Basic:
        return self._state.notation.to_sympy(line, given=(*self._state.given, *self._state.local))

    def _link(
        self, sign: str, line: object, reason: str, condition: Sequence[object] = ()
    ) -> Draft:
        if not self._lines:
            raise InputError("this derivation has no chain: give it a start, or call have")
        outer = (draft for draft in self._drafts if not draft.after.blocks)
        if self._state.blocks or any(_narrows(draft, self._drafts) for draft in outer):
            raise InputError(
                "a step of the chain cannot stand under fix, suppose or show: "
                "write have('a <= b <= c') there"
            )
        between_relations = isinstance(self._start, Formula)
        compose(self._sign, sign := read_sign(sign, between_relations))
        draft, (new, *conditions) = self._draft("step", reason, line, *condition)
        draft.position = len(self._lines)
        draft.before, draft.sign = self._lines[-1], sign
        draft.line = read_formula(new) if between_relations else read_term(new)
        draft.condition = tuple(map(read_formula, conditions))
        return draft

    def _last(self, reason: str, using: Sequence[object]) -> Draft:
        if (goal := self._first.goal) is None:
            raise InputError("qed ends a block or a goal=, and none is open")
        draft = self._draft("qed", reason)[0]
        draft.line, move = goal, Move("qed", hints=self._hints(draft, using))
        loose = (Premise("loose", formula) for formula in draft.state.listed("loose"))
        draft.settle(goal, move, state=replace(draft.state, premises=tuple(loose)))
        return draft.leaving()

    def _as_step(self, draft: Draft) -> Step:
        line, *condition = map(self._to_sympy, (draft.line, *draft.condition))
        evidence = (tuple(draft.verdicts), tuple(draft.trusted))
        sign = draft.sign or draft.word
        return Step(sign, line, draft.reason, draft.standing, tuple(condition), *evidence)

    def _loans(self, using: Sequence[object]) -> list[object]:
        is_scalar = self._first.is_scalar
        return [
            item._lender(is_scalar)._loan("using=") if isinstance(item, Derivation) else item
            for item in using
        ]

    def _lender(self, to_scalar_chain: bool) -> Derivation:
        """The derivation that stands for this one in another's `using=`."""
        return self

    def _loan(self, where: str) -> Loan:
        if not self._conclusion.is_reached:
            lack = "has not reached its goal" if self._first.goal else "has no step"
            raise InputError(f"the derivation in {where} {lack}, so it concludes nothing")
        return self._conclusion.loan()

    def _theorem(self, theorem: object) -> theorems.Theorem:
        if isinstance(theorem, Verdict):
            return theorems.of_verdict(theorem)
        if isinstance(theorem, Derivation):
            loan = theorem._loan("use")
            statement, source = theorem._conclusion.statement(0), loan.certificate(0)
            trusted = dict(loan.trusted)
            if source is None and theorem:
                trusted["unknown: a derivation that has no certificate"] = "unknown"
            return theorems.Theorem("the derivation", statement, source, trusted)
        if not isinstance(theorem, str):
            raise InputError("use takes a lemma's name, a proved Verdict or a Derivation")
        return theorems.named(theorem, self._first.without)

    def __copy__(self) -> Self:
        other = object.__new__(type(self))
        vars(other).update(vars(self), _record=copy(self._record))
        return other


def _narrows(draft: Draft, drafts: Sequence[Draft]) -> bool:
    """Whether a line outside every block leaves a member, a case or a witness to be chosen."""
    following = [other.word for other in drafts[drafts.index(draft) + 1 :][:1]]
    is_flat = draft.word in ("fix", "suppose", "take") and following != ["enter"]
    return is_flat or draft.parts == ("case",)


def _linked(draft: Draft) -> Draft:
    """Later side facts may use a step between terms, even one that is taken on trust."""
    (claim, premises), *_ = claims(draft.before, draft.sign, draft.line)
    if premises or any(part.function is None for part in draft.notation.hidden_in(claim)):
        return draft.leaving()
    try:
        draft.moves = draft.moves or [Move("link", (draft.state.checked(claim),))]
    except InputError:  # What is cited may go beyond the language, as to say that a sum is oo.
        return draft.leaving()
    return draft.leaving(Premise("link" if draft.standing == "proved" else "loose", claim))

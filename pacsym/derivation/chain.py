"""`Derivation`: a chain of steps, each checked as it is added."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from typing import Self

import sympy

from pacsym.derivation.draft import Draft
from pacsym.derivation.layout import Page
from pacsym.derivation.notation import Notation
from pacsym.derivation.steps import Line, Standing, Step, claims, compose, read_sign, weakest
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import App, Formula, Term, variables
from pacsym.runtime.worker import read_timeout
from pacsym.syntax.declared import Declared, is_declaration, terms_of
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import as_list, read_formula, read_term
from pacsym.syntax.sympy_terms import connect


class Derivation:
    r"""A chain of terms joined by `=`, `<=`, `<`, `>=` or `>`, or of relations joined by arrows.

    Every line is text or SymPy. `quantities` names what algebra knows nothing about, each with
    its LaTeX, as in `{"P": r"\Pr[A]", "growth": r"\Pi"}`; then `P` and `growth(2*m)` can be used.
    `timeout` is the limit in seconds on each check.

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
        start: object,
        given: object = (),
        integers: object = (),
        *,
        quantities: Mapping[str, str] | None = None,
        syntax: str = "auto",
        timeout: float | None = 60,
    ) -> None:
        self._notation = notation = Notation(quantities or {}, syntax)
        self._timeout = read_timeout(timeout)
        (self._start,), self._given, self._integers = notation.read(
            [start], as_list(given), integers
        )
        notation.refuse_calculus(*self._given)
        self._drafts: list[Draft] = []

    def step(
        self,
        sign: str,
        line: object,
        reason: str = "",
        *,
        using: object = (),
        condition: object = (),
    ) -> Self:
        """Add a step of algebra. It is proved, or kept as unknown, or raises StepError.

        `condition` is what the step needs, such as the sign of a divisor: it is proved too, and
        shown. `using` takes the hints of `check`, and other derivations, whose conclusions then
        serve as lemmas.
        """
        draft, using = self._draft(sign, line, reason, condition), as_list(using)
        lemmas = [item for item in using if isinstance(item, Derivation)]
        hints = [draft.read_hint(item) for item in using if not isinstance(item, Derivation)]
        for claim, given in draft.claims:
            for side_condition in draft.condition:
                draft.prove(side_condition, given)
            for lemma in lemmas:
                given += (lemma._lend(draft, given),)
            draft.prove(claim, given, hints)
            draft.prove_arguments_defined(claim, given)
        return self._append(draft)

    def cited(self, sign: str, line: object, reason: str) -> Self:
        """Add a step that is taken on trust, such as a union bound. The reason says which."""
        draft = self._draft(sign, line, reason)
        if not draft.reason:
            raise InputError("a cited step needs a reason that says what is cited")
        draft.try_to_refute()
        draft.try_numbers()
        draft.trust("cited", draft.reason)
        return self._append(draft)

    def computed(self, reason: str, result: object = None) -> Self:
        """Add an equality from SymPy, which evaluates the last line or confirms `result`.

        This is for integrals, limits, derivatives and series. mpmath cross-checks the equality at
        a few points, and nothing certifies it.
        """
        if isinstance(self._last, Formula):
            raise InputError("only a term can be computed, and this is a chain of relations")
        draft = self._draft("=", self._last if result is None else result, reason)
        draft.compute(has_result=result is not None)
        return self._append(draft)

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(map(self._as_step, self._drafts))

    @property
    def given(self) -> tuple[sympy.Basic, ...]:
        return tuple(map(self._notation.to_sympy, self._given))

    @property
    def integers(self) -> tuple[str, ...]:
        return self._integers

    @property
    def last(self) -> sympy.Basic:
        """The last line."""
        return self._notation.to_sympy(self._last)

    @property
    def conclusion(self) -> sympy.Basic:
        """How the first line stands to the last: a relation, an `Implies` or an `Equivalent`."""
        claim, premises = claims(self._start, self._sign, self._last)[0]
        parts = [self._notation.to_sympy(formula) for formula in (*premises, claim)]
        if not premises:
            return parts[0]
        connective = sympy.Equivalent if self._sign == "<=>" else sympy.Implies
        return connect(connective, parts)

    @property
    def standing(self) -> Standing:
        """The weakest standing of any step: "proved", "computed", "cited" or "unknown"."""
        return weakest(draft.standing for draft in self._drafts)

    @property
    def rests_on(self) -> tuple[str, ...]:
        """All that the conclusion takes on trust, and the axioms that its proofs use."""
        return tuple(dict.fromkeys(entry for draft in self._drafts for entry in draft.trusted))

    def latex(self) -> str:
        """The display, to paste between `\\[` and `\\]`. It needs amsmath and amssymb."""
        return self._page().latex()

    def __bool__(self) -> bool:
        return bool(self._drafts) and self.standing == "proved"

    def __repr__(self) -> str:
        return self._page().text()

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex()}$"

    @property
    def _last(self) -> Line:
        return self._drafts[-1].line if self._drafts else self._start

    @property
    def _sign(self) -> str:
        neutral = "<=>" if isinstance(self._start, Formula) else "="
        return reduce(compose, (draft.sign for draft in self._drafts), neutral)

    def _page(self) -> Page:
        context = (self._notation, self._given, self._integers)
        return Page(*context, self._start, self._drafts, self._sign, self.standing, self.rests_on)

    def _draft(self, sign: str, line: object, reason: str, condition: object = ()) -> Draft:
        notation, between_relations = self._notation.fork(), isinstance(self._start, Formula)
        sign = read_sign(sign, between_relations)
        compose(self._sign, sign)
        if not isinstance(reason, str):
            raise InputError(f"a reason is text, not {type(reason).__name__}")
        earlier = [self._start, *(draft.line for draft in self._drafts)]
        items = [*earlier, line, *as_list(condition)]
        # A symbol that is new in this line brings its assumptions with it.
        lines, given, integers = notation.read(items, self._given, self._integers)
        for old, now in zip(earlier, lines, strict=False):
            if old != now:
                raise InputError(
                    f"this line makes a family of a name in {notation.text(old)}: "
                    f"write that line as {notation.text(now)}"
                )
        new, *conditions = lines[len(earlier) :]
        return Draft(
            notation,
            given,
            integers,
            self._timeout,
            position=len(self._drafts) + 1,
            before=self._last,
            sign=sign,
            line=read_formula(new) if between_relations else read_term(new),
            reason=" ".join(reason.split()),
            condition=tuple(map(read_formula, conditions)),
        )

    def _append(self, draft: Draft) -> Self:
        self._drafts.append(draft)
        self._notation, self._given, self._integers = draft.notation, draft.given, draft.integers
        return self

    def _as_step(self, draft: Draft) -> Step:
        line, *condition = map(self._notation.to_sympy, (draft.line, *draft.condition))
        evidence = (tuple(draft.verdicts), tuple(draft.trusted))
        return Step(draft.sign, line, draft.reason, draft.standing, tuple(condition), *evidence)

    def _lend(self, draft: Draft, given: tuple[Formula, ...]) -> Formula:
        """The conclusion, for a step of another derivation, once its hypotheses are met there."""
        if not self._drafts:
            raise InputError("the derivation in using= has no step, so it concludes nothing")
        draft.notation.adopt(self._notation)
        self._require_same_names(given)
        if missing := [name for name in self._integers if name not in draft.integers]:
            raise InputError(f"the derivation in using= needs integers=: {', '.join(missing)}")
        # Of the two directions of an equivalence, take one whose premise is at hand.
        directions = claims(self._start, self._sign, self._last)
        claim, premises = max(directions, key=lambda direction: set(direction[1]) <= set(given))
        for hypothesis in (*self._given, *premises):
            if hypothesis not in given and not is_declaration(hypothesis):
                draft.prove(hypothesis, given)
        for own in self._drafts:
            draft.trusted |= own.trusted
        return claim

    def _require_same_names(self, given: tuple[Formula, ...]) -> None:
        """What is proved of a constant c is not proved of a random c, or of a defined one."""
        lines = (self._start, self._last, *self._given)
        names = set(variables(*(term for line in lines for term in terms_of(line))))
        own, theirs = _declarations(self._given), _declarations(given)
        extra = {d for d in theirs - own if names & Declared.of([d]).names}
        for declaration in sorted(map(to_plain, (own - theirs) | extra)):
            raise InputError(f"both derivations need the given '{declaration}'")


def _declarations(given: tuple[Formula, ...]) -> set[Term]:
    """The declarations, with a list such as `random X, Y` taken name by name."""
    found: set[Term] = set()
    for term in (formula.condition for formula in given if is_declaration(formula)):
        if isinstance(term, App) and term.op not in ("independent", "iid", "let", "lipschitz"):
            found.update(App(term.op, (name,)) for name in term.args)
        else:
            found.add(term)
    return found

"""Checking one line: by the scalar search where it can read all of it, or else in its context."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from pacsym.checking.hints import read_hints
from pacsym.derivation.draft import Draft
from pacsym.derivation.notation import Notation
from pacsym.derivation.state import Premise, State
from pacsym.derivation.steps import Standing
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import App, Formula, Term, is_scalar, variables
from pacsym.search.hints import Hints
from pacsym.search.moves import Certificate, Move
from pacsym.syntax.declared import Declared, is_declaration, terms_of
from pacsym.syntax.plain import to_plain


@dataclass(frozen=True)
class Loan:
    """The conclusion of another derivation, in its own names."""

    notation: Notation
    given: tuple[Formula, ...]
    integers: tuple[str, ...]
    # Each claim with its premises. An equivalence has two.
    directions: list[tuple[Formula, tuple[Formula, ...]]]
    trusted: dict[str, Standing]
    certificate: Callable[[int], Certificate | None]

    def direction(self, given: Sequence[Formula]) -> int:
        """One whose premise is at hand."""
        at_hand = (k for k, (_, needs) in enumerate(self.directions) if set(needs) <= set(given))
        return next(at_hand, 0)

    def needs(self, draft: Draft, given: tuple[Formula, ...]) -> tuple[Formula, list[Formula]]:
        """Its claim, and the hypotheses that are still to be proved."""
        claim, premises = self.directions[self.direction(given)]
        self._require_same_names(claim, (*given, *draft.state.local))
        if missing := [name for name in self.integers if name not in draft.integers]:
            raise InputError(f"the derivation in using= needs integers=: {', '.join(missing)}")
        hypotheses = (*self.given, *premises)
        return claim, [h for h in hypotheses if h not in given and not is_declaration(h)]

    def _require_same_names(self, claim: Formula, given: tuple[Formula, ...]) -> None:
        """What is proved of a constant c is not proved of a random c, or of a defined one."""
        names = set(variables(*(term for line in (claim, *self.given) for term in terms_of(line))))
        own, theirs = _declarations(self.given), _declarations(given)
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


def establish(
    draft: Draft, claim: Formula, premises: tuple[Formula, ...], using: Sequence[object]
) -> None:
    """Prove a step's claim from its premises, or a side fact."""
    loans = [item for item in using if isinstance(item, Loan)]
    hints = [draft.read_hint(item) for item in using if not isinstance(item, Loan)]
    _take_up(draft, loans)
    draft.notation.refuse_calculus(claim, *premises)
    word, state = "link" if draft.word == "step" else "have", draft.state
    lines = [claim, *premises, *draft.condition, *(f for loan in loans for f in loan.given)]
    lines += [lent for loan in loans for lent, _ in loan.directions]
    if state.is_scalar and all(map(is_scalar, lines)):
        kept = dict(draft.trusted), draft.doubt, [*draft.verdicts], [*draft.theorems]
        _as_scalar(draft, claim, draft.given + premises, loans, hints)
        has_more = not all(is_scalar(p.formula) and p.kind != "scope" for p in state.premises)
        if draft.doubt is None or not has_more:
            terms = (draft.notation.revealed(line).condition for line in (claim, *premises))
            draft.moves.append(Move(word, tuple(terms)))
            return
        draft.trusted, draft.doubt, draft.verdicts, draft.theorems = kept
    found = in_context(draft, [*draft.condition, *hints], loans, premises)
    terms = (state.checked(line) for line in (claim, *premises))
    supposed = state.adding(*(Premise("supposed", premise) for premise in premises))
    draft.settle(claim, Move(word, tuple(terms), hints=found), state=supposed)


def _take_up(draft: Draft, loans: Sequence[Loan]) -> None:
    for loan in loans:
        draft.notation.adopt(loan.notation)
        draft.trusted |= loan.trusted


def _as_scalar(
    draft: Draft,
    claim: Formula,
    given: tuple[Formula, ...],
    loans: Sequence[Loan],
    hints: Sequence[object],
) -> None:
    for side_condition in draft.condition:
        draft.prove(side_condition, given)
    for loan in loans:
        lent, hypotheses = loan.needs(draft, given)
        for hypothesis in hypotheses:
            draft.prove(hypothesis, given)
        draft.theorems.append((len(draft.moves), partial(loan.certificate, loan.direction(given))))
        given += (lent,)
    draft.prove(claim, given, hints)
    draft.prove_arguments_defined(claim, given)


def in_context(
    draft: Draft,
    hints: Sequence[object],
    loans: Sequence[Loan],
    premises: tuple[Formula, ...] = (),
) -> Hints:
    """The hints of a line that is checked in its context. A loan that is not proved is assumed."""
    state, lemmas = draft.state, []
    _take_up(draft, loans)
    for loan in loans:
        if certificate := loan.certificate(loan.direction(premises)):
            lemmas.append(certificate)
            continue
        lent, hypotheses = loan.needs(draft, state.given + premises)
        if set(loan.trusted.values()) <= {"proved"}:
            draft.trust("unknown", f"`{draft.notation.text(lent)}`, which has no certificate")
        for hypothesis in hypotheses:
            draft.settle(hypothesis, Move("have", (state.checked(hypothesis),)))
        draft.moves.append(Move("have", (state.checked(lent),)))
    found = read_hints(hints)
    bounds, cases = (_written_out(state, lines) for lines in (found.bounds, found.cases))
    return replace(found, lemmas=(*found.lemmas, *lemmas), bounds=bounds, cases=cases)


def _written_out(state: State, lines: Sequence[Formula]) -> tuple[Formula, ...]:
    return tuple(Formula.of(state.checked(line)) for line in lines)

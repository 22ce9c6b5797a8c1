"""From a statement to a certificate: take in the givens and hints, then search for the rest."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, NamedTuple

from pacsym.kernel import limits
from pacsym.kernel.errors import Rejected, Undecided
from pacsym.kernel.language.terms import App, Statement, subterms, variables
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.numeric import numbers
from pacsym.search.hints import Hints
from pacsym.search.prove.abstraction import abstractions
from pacsym.search.prove.engine import Engine, OutOfSteps
from pacsym.search.prove.isolate import roots
from pacsym.search.prove.preamble import FirstMove, Preamble
from pacsym.search.prove.tactics.slopes import forms
from pacsym.search.prove.writing import certificate_of, with_names
from pacsym.syntax.plain import to_plain
from pacsym.syntax.readable import goal_as_relation

STEPS = 15_000
# A proof that is found within these steps is plainer than one of a more general statement.
_BEFORE_SCALING = 400
_NO_HINTS = Hints()
Certificate = dict[str, Any]


class Attempt(NamedTuple):
    """A certificate that the kernel has yet to replay, or the goal at which the search stuck."""

    certificate: Certificate | None = None
    stuck: str | None = None
    # The steps that a search used in vain. A goal that sample points refute takes next to none.
    spent: float = STEPS


def prove(
    statement: Statement,
    hints: Hints = _NO_HINTS,
    *,
    effort: float = 1.0,
    library: bool = True,
    prune: bool = True,
    unproved_domains: bool = False,
) -> Attempt:
    """Search within a budget of steps that `effort` scales. Contradictory givens count as a proof.

    `library` allows the shipped lemmas, and `prune` lets sample points rule false goals out.
    With `unproved_domains`, a given is used only once it is proved to be defined.
    """
    return Search(library, prune, unproved_domains).attempt(statement, hints, effort)


class Search:
    """Remembers its goals, so that a further attempt with more effort goes on from the last."""

    def __init__(
        self, library: bool = True, prune: bool = True, unproved_domains: bool = False
    ) -> None:
        self.library, self.prune, self.unproved_domains = library, prune, unproved_domains
        # Each statement's engine, and the steps that it has been granted so far.
        self._engines: dict[Statement, tuple[Engine, int]] = {}
        # These hold on to the whole of the last search, and are of no use to another.
        for cached in (roots, forms):
            cached.cache_clear()  # type: ignore[union-attr]

    def attempt(self, statement: Statement, hints: Hints, effort: float) -> Attempt:
        steps = int(STEPS * effort)
        with numbers.precision(limits.INTERVAL_BITS):
            for method in (self._by_bounds, self._by_scaling) if hints == _NO_HINTS else ():
                with suppress(Rejected, Undecided, RecursionError):
                    if certificate := method(statement, steps):
                        return Attempt(certificate)
            attempt = self._run(statement, hints, steps)
        others = (pair for other, pair in self._engines.items() if other != statement)
        return attempt._replace(spent=attempt.spent + sum(n - e.steps_left for e, n in others))

    def _run(
        self, statement: Statement, hints: Hints, steps: int, first_move: FirstMove | None = None
    ) -> Attempt:
        engine, granted = Engine(0, self.prune, self.library), 0
        if not hints.applications:
            engine, granted = self._engines.get(statement, (engine, granted))
            self._engines[statement] = engine, max(granted, steps)
        engine.steps_left += max(0, steps - granted)
        preamble = Preamble(statement, engine, self.unproved_domains, first_move)
        with suppress(OutOfSteps, Rejected, Undecided, RecursionError):
            if plan := preamble.run(hints):
                return Attempt(certificate_of(statement, list(plan.in_order(engine.proof_of))))
        return Attempt(stuck=_stuck(engine, preamble.awaited), spent=steps - engine.steps_left)

    def _by_bounds(self, statement: Statement, steps: int) -> Certificate | None:
        for abstract in abstractions(statement) if self.library else ():
            lemma = self._run(abstract.statement, _NO_HINTS, steps // 3).certificate
            if lemma and (proof := self._run(statement, abstract.hints(lemma), steps).certificate):
                return abstract.with_names(proof)
        return None

    def _by_scaling(self, statement: Statement, steps: int) -> Certificate | None:
        if steps <= _BEFORE_SCALING or not _has_constraint(statement):
            return None
        if direct := self._run(statement, _NO_HINTS, _BEFORE_SCALING).certificate:
            return direct
        from pacsym.search.prove.polynomial.scaling import scaled

        if (general := scaled(statement)) is None:
            return None
        # Where the given can be solved for a variable, that is most often enough.
        if general.is_solvable and (
            direct := self._run(statement, _NO_HINTS, steps // 4).certificate
        ):
            return direct
        lemma = self._run(general.statement, _NO_HINTS, steps * 2 // 3, general.first_move)
        if lemma.certificate is None:
            return None
        hints = Hints(applications=((lemma.certificate, general.values),))
        proof = self._run(statement, hints, steps).certificate
        return proof and with_names(proof, ["the claim at any scale"])


def _has_constraint(statement: Statement) -> bool:
    """Whether a given ties all the variables together, and no integer forbids scaling them."""
    count = len(statement.variables)
    sides = (r for formula in statement.given for r in formula.relations)
    tied = any(len(variables(r.left, r.right)) == count for r in sides)
    formulas = statement.claim, *statement.given
    calls = {
        t.op for f in formulas for side in f.terms for t in subterms(side) if isinstance(t, App)
    }
    return tied and 2 <= count <= 6 and not statement.integers and not calls & {"exp", "log"}


def _stuck(engine: Engine, awaited: list[Goal]) -> str | None:
    with suppress(Undecided, RecursionError):
        for goal in awaited:
            if not engine.proof_of(goal):
                return to_plain(goal_as_relation(engine.stuck_at(goal)))
    return None

"""From a statement to a certificate: take in the givens and hints, then search for the rest."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pacsym.kernel import limits
from pacsym.kernel.errors import Rejected, Undecided
from pacsym.kernel.language.terms import Statement
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.numeric import numbers
from pacsym.search.hints import Hints
from pacsym.search.prove.abstraction import abstractions
from pacsym.search.prove.engine import Engine, OutOfSteps
from pacsym.search.prove.isolate import roots
from pacsym.search.prove.preamble import FirstMove, Preamble
from pacsym.search.prove.tactics.slopes import forms
from pacsym.search.prove.writing import certificate_of
from pacsym.syntax.plain import to_plain
from pacsym.syntax.readable import goal_as_relation

STEPS = 15_000
# A proof that is found within these steps is plainer than one of a more general statement.
_BEFORE_SCALING = 400
_NO_HINTS = Hints()


@dataclass(frozen=True)
class Attempt:
    """A certificate that the kernel has yet to replay, or the goal at which the search stuck."""

    certificate: dict[str, Any] | None = None
    stuck: str | None = None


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
    for abstract in abstractions(statement) if library and hints == _NO_HINTS else ():
        if lemma := prove(abstract.statement, effort=effort / 3, prune=prune).certificate:
            steps = abstract.hints(lemma)
            attempt = prove(statement, steps, effort=effort, unproved_domains=unproved_domains)
            if attempt.certificate:
                return Attempt(abstract.with_names(attempt.certificate))
    # These hold on to the whole of the last search, and are of no use to another.
    for cached in (roots, forms):
        cached.cache_clear()  # type: ignore[union-attr]
    search = _Search(prune, library, unproved_domains)
    steps = int(STEPS * effort)
    with numbers.precision(limits.INTERVAL_BITS):
        if steps > _BEFORE_SCALING and statement.given and hints == _NO_HINTS:
            with suppress(Rejected, Undecided, RecursionError):
                if attempt := search.by_scaling(statement, steps):
                    return attempt
        return search.run(statement, hints, steps)


@dataclass(frozen=True)
class _Search:
    prune: bool
    library: bool
    unproved_domains: bool

    def run(
        self, statement: Statement, hints: Hints, steps: int, first_move: FirstMove | None = None
    ) -> Attempt:
        engine = Engine(steps, self.prune, self.library)
        preamble = Preamble(statement, engine, self.unproved_domains, first_move)
        with suppress(OutOfSteps, Rejected, Undecided, RecursionError):
            if plan := preamble.run(hints):
                return Attempt(certificate_of(statement, list(plan.in_order(engine.proof_of))))
        return Attempt(stuck=_stuck(engine, preamble.awaited))

    def by_scaling(self, statement: Statement, steps: int) -> Attempt | None:
        from pacsym.search.prove.polynomial.scaling import scaled

        if (general := scaled(statement)) is None:
            return None
        # Where the given can be solved for a variable, that is most often enough.
        first = max(_BEFORE_SCALING, steps // 4 * general.is_solvable)
        if (direct := self.run(statement, _NO_HINTS, first)).certificate:
            return direct
        proof = self.run(general.statement, _NO_HINTS, steps * 2 // 3, general.first_move)
        if proof.certificate is None:
            return None
        hints = Hints(applications=((proof.certificate, general.values),))
        special = self.run(statement, hints, steps)
        return special if special.certificate else None


def _stuck(engine: Engine, awaited: list[Goal]) -> str | None:
    with suppress(Undecided, RecursionError):
        for goal in awaited:
            if not engine.proof_of(goal):
                return to_plain(goal_as_relation(engine.stuck_at(goal)))
    return None

"""Proofs in several parts: each part is found on its own, and cited by the next.

The search is imported on first use, because the process that hands it to a worker never needs it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from pacsym.kernel.language.parser import parse_formula
from pacsym.kernel.language.terms import Statement, Term, substitute
from pacsym.library.store import stated
from pacsym.search.hints import Application, Fork, Hints

# Efforts: for a sign or a side condition, for a step, and for a general lemma.
GLANCE, LOOK, _STUDY = 0.08, 0.4, 2.0


@dataclass(frozen=True)
class Lemma:
    """A general fact behind a step, in letters of its own, and what they stand for here."""

    statement: Statement
    values: tuple[tuple[str, Term], ...] = ()

    @classmethod
    def of(cls, claim: str, *given: str, integers: tuple[str, ...] = ()) -> Lemma:
        statement = Statement(parse_formula(claim), tuple(map(parse_formula, given)), integers)
        return cls(statement)

    def at(self, **values: Term) -> Lemma:
        return replace(self, values=tuple(values.items()))


def propose(
    statement: Statement,
    lemmas: Sequence[Application],
    effort: float,
    fork: Fork | None = None,
) -> dict[str, Any] | None:
    """A certificate that is yet to be replayed, on its own or inside another."""
    from pacsym.search.prove.prover import prove

    try:
        hints = Hints(applications=tuple(lemmas), fork=fork)
        return prove(statement, hints, effort=effort, library=not lemmas).certificate
    except MemoryError:
        raise
    except Exception:  # A fault in the search must not cost the other answers.
        return None


def applied(lemma: Lemma) -> list[Application]:
    """The lemma, from the library or else proved now; nothing if that fails."""
    values = dict(lemma.values)
    if found := stated(lemma.statement):
        entry, letters = found
        return [(entry.certificate, {k: substitute(v, values) for k, v in letters.items()})]
    certificate = _general_proof(lemma.statement)
    return [(certificate, values)] if certificate else []


@lru_cache(maxsize=256)
def _general_proof(statement: Statement) -> dict[str, Any] | None:
    return propose(statement, (), _STUDY)

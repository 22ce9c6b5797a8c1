"""Asking the proof search, and believing only the kernel.

The search is imported on first use, because the process that hands it to a worker never needs it.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from pacsym.checking.decide import replay_certificate
from pacsym.checking.verdict import Verdict
from pacsym.kernel.language.terms import Formula, Statement, substitute
from pacsym.library.store import stated
from pacsym.search.hints import Application, Hints
from pacsym.solving.steps import Lemma

# Efforts: for a sign or a side condition, for a step, and for a general lemma.
GLANCE, LOOK, _STUDY = 0.08, 0.4, 2.0


@lru_cache(maxsize=1_024)
def certify(statement: Statement, effort: float) -> Verdict:
    """Proved, vacuous or unknown: no counterexample is sought."""
    return certify_from(statement, (), effort)


def certify_from(statement: Statement, lemmas: Sequence[Application], effort: float) -> Verdict:
    certificate = propose(statement, lemmas, effort)
    if certificate is None:
        return Verdict("unknown", statement, "no proof was found")
    return replay_certificate(statement, certificate)


def propose(
    statement: Statement,
    lemmas: Sequence[Application],
    effort: float,
    bounds: tuple[Formula, ...] = (),
) -> dict[str, Any] | None:
    """A certificate that is yet to be replayed, on its own or inside another."""
    from pacsym.search.prove.prover import prove

    try:
        hints = Hints(bounds=bounds, applications=tuple(lemmas))
        return prove(statement, hints, effort=effort, library=not lemmas).certificate
    except MemoryError:
        raise
    except Exception:  # A fault in the search must not cost the other answers.
        return None


def applied(lemma: Lemma) -> list[Application]:
    """The lemma, ready for use; nothing if it could not be proved."""
    values = dict(lemma.values)
    if found := stated(lemma.statement):
        entry, letters = found
        return [(entry.certificate, {k: substitute(v, values) for k, v in letters.items()})]
    certificate = _general_proof(lemma.statement, lemma.hints)
    return [(certificate, values)] if certificate else []


@lru_cache(maxsize=64)
def _general_proof(statement: Statement, hints: tuple[Formula, ...]) -> dict[str, Any] | None:
    return propose(statement, (), _STUDY, hints)

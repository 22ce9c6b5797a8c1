"""Asking the proof search, and believing only the kernel.

The search is imported on first use, because the process that hands it to a worker never needs it.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from pacsym.checking.decide import replay_certificate
from pacsym.checking.verdict import Verdict
from pacsym.kernel.language.terms import Statement
from pacsym.search.arguments import propose
from pacsym.search.hints import Application


@lru_cache(maxsize=1_024)
def certify(statement: Statement, effort: float) -> Verdict:
    """Proved, vacuous or unknown: no counterexample is sought."""
    return certify_from(statement, (), effort)


def certify_from(statement: Statement, lemmas: Sequence[Application], effort: float) -> Verdict:
    certificate = propose(statement, lemmas, effort)
    if certificate is None:
        return Verdict("unknown", statement, "no proof was found")
    return replay_certificate(statement, certificate)

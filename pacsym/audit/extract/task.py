"""What is handed to a worker for one relation sign."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from pacsym.audit.extract.hypotheses import Hypothesis
from pacsym.audit.extract.notation import with_log_base
from pacsym.kernel.language.terms import Relation, Term, app

Stance = Literal[
    "chain",  # A link of a chain, or a row after an arrow: it can be refuted.
    "display",  # A displayed relation on its own: so can this.
    "equation",  # One that may be there to be solved: it is refuted only if it has no solution.
    "remark",  # One that may be quoted as wrong: it is at most conditional.
    "result",  # A display that ends in one variable: a claim if definitions lead to it.
    "guess",  # One that may be no claim at all: it is proved or skipped.
    "checked",  # One that has all its hypotheses: any counterexample refutes it.
]


@dataclass(frozen=True)
class Task:
    """All that a worker needs to know of a relation sign."""

    readings: tuple[Relation, ...]
    stance: Stance
    hypotheses: tuple[Hypothesis, ...]
    opaque: frozenset[str] = frozenset()
    # Whether a letter may be no real number, or a power an index: then nothing is refuted.
    is_doubtful: bool = False
    may_have_bits: bool = False  # Whether the words speak of signs or bits.
    log_base: Term | None = None
    premises: tuple[Relation, ...] = ()
    arrow: str = ""
    sequels: tuple[Relation, ...] = ()
    neighbours: tuple[Relation, ...] = ()

    @property
    def first_reading(self) -> Relation:
        return with_log_base(self.readings[0], self.log_base or app("e"))

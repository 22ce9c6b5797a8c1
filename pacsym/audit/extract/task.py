"""What is handed to a worker for one relation sign."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from pacsym.audit.extract.hypotheses import Hypothesis
from pacsym.audit.extract.known import Known
from pacsym.audit.extract.letters import Traits
from pacsym.audit.extract.notation import with_log_base
from pacsym.audit.extract.ties import Partners
from pacsym.kernel.language.terms import Relation, Term, app

Stance = Literal[
    "chain",  # A link of a chain, or a row after an arrow: it can be refuted.
    "display",  # A displayed relation on its own: so can this.
    "equation",  # One that may be there to be solved: it is refuted only if it has no solution.
    "inline",  # One on its own in a sentence: it is refuted only if it can be no equation.
    "remark",  # One that may be quoted as wrong: it is at most conditional.
    "result",  # A display that ends in one variable: a claim if definitions lead to it.
    "guess",  # One that may be no claim at all: it is proved or skipped.
    "checked",  # One that has all its hypotheses: any counterexample refutes it.
]


@dataclass(frozen=True)
class Structured:
    """A relation with all its structure: its indices, binders, functions and vectors."""

    readings: tuple[Relation, ...]
    stance: Stance
    known: tuple[Known, ...] = ()
    hypotheses: tuple[Hypothesis, ...] = ()
    traits: Mapping[str, Traits] = field(default_factory=dict)
    # The row above, and the equation of which the words make this the solution.
    above: Known | None = None
    equation: Relation | None = None
    shortcuts: tuple[Relation, ...] = ()
    # What each letter is ever set equal to. None if the words may make any two the same.
    ties: Partners | None = None
    is_lone: bool = False
    is_last: bool = False
    names_inequality: bool = False
    may_be_symmetric: bool = False
    is_independent: bool = False
    may_commute: bool = False
    has_bits: bool = False  # Whether its section, or the one before, has anything with two values.


@dataclass(frozen=True)
class Task:
    """All that a worker needs to know of a relation sign."""

    # With each part that is not algebra as one symbol. There may be none.
    readings: tuple[Relation, ...]
    stance: Stance
    hypotheses: tuple[Hypothesis, ...] = ()
    opaque: frozenset[str] = frozenset()
    # Why a letter may be no real number, or a power an index: then nothing is refuted.
    doubt: str = ""
    may_be_complex: bool = False
    may_have_bits: bool = False  # Whether the words speak of signs or bits.
    log_base: Term | None = None
    premises: tuple[Relation, ...] = ()
    arrow: str = ""
    sequels: tuple[Relation, ...] = ()
    neighbours: tuple[Relation, ...] = ()
    is_solved_below: bool = False
    is_hedged: bool = False
    structured: Structured | None = None

    @property
    def first_reading(self) -> Relation | None:
        return next((with_log_base(r, self.log_base or app("e")) for r in self.readings), None)

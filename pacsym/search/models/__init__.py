"""The search for finite models. Each model that it gives has been confirmed by the kernel.

It draws a shape (sizes, a pattern of dependence, a form for each function), writes the statement
out on it as arithmetic in some unknowns, and walks over their values in floating point. `effort`
scales a budget of steps: GLANCE takes about 15 ms, and 1.0 about two seconds, if nothing is found.
"""

from __future__ import annotations

from dataclasses import replace

from pacsym.kernel.language.terms import Statement
from pacsym.search.models.advice import Prover
from pacsym.search.models.hunt import Found, Hunt
from pacsym.search.refute import FALSE

__all__ = ["GLANCE", "Found", "Prover", "find_counterexample", "find_example"]

GLANCE = 0.008


def find_counterexample(statement: Statement, effort: float = 1.0) -> Found | None:
    """A small model of the givens on which the claim is false, or else has no value."""
    return Hunt(statement, effort).run()


def find_example(statement: Statement, effort: float = 1.0) -> Found | None:
    """A small model of the givens."""
    return Hunt(replace(statement, claim=FALSE), effort, tidy=False).run()

"""The search for finite models. Each model that it gives has been confirmed by the kernel.

It draws a shape (sizes, a pattern of dependence, a form for each function), writes the statement
out on it as arithmetic in some unknowns, and walks over their values in floating point. `effort`
scales a budget of steps: GLANCE takes about 15 ms, and 1.0 about two seconds, if nothing is found.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from pacsym.kernel.language.sorts import signature
from pacsym.kernel.language.terms import Formula, Statement, Term, is_scalar
from pacsym.kernel.models.judge import judge
from pacsym.kernel.models.model import Model
from pacsym.kernel.numeric.evaluate import Finding
from pacsym.search import refute
from pacsym.search.models.advice import Prover
from pacsym.search.models.hunt import Found, Hunt

__all__ = ["GLANCE", "Found", "Prover", "find_counterexample", "find_example"]

GLANCE = 0.01
_Search = Callable[[Statement, float], dict[str, Term] | None]


def find_counterexample(statement: Statement, effort: float = 1.0) -> Found | None:
    """A small model of the givens on which the claim is false, or else has no value."""
    found = signature(statement)
    spelled = Statement(
        Formula.of(found.claim), tuple(map(Formula.of, found.given)), statement.integers
    )
    if not is_scalar(spelled) or found.declarations:
        return Hunt(statement, effort).run()
    # Only its definitions made it wide.
    searches: dict[Finding, _Search] = {"false": refute.find_counterexample}
    searches |= {} if effort <= GLANCE else {"undefined": refute.find_undefined}
    for finding, search in searches.items():
        if (point := search(spelled, effort if finding == "false" else effort / 5)) is not None:
            model = Model({(name, ()): term for name, term in point.items()})
            if judge(statement, model) == finding:
                return Found(model, finding, Prover())
    return None


def find_example(statement: Statement, effort: float = 1.0) -> Found | None:
    """A small model of the givens."""
    return Hunt(replace(statement, claim=refute.FALSE), effort, tidy=False).run()

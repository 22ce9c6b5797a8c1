"""A finite class is learnable by any consistent learner (Occam's razor, by cardinality).

With C hypotheses and m examples, the chance that one with error above eps is consistent is at most

    C*(1 - eps)^m < C*exp(-eps*m)

and the sample sizes come from solving each of these, set against delta, for m.
"""

from functools import cache

import sympy

from pacsym.derivation import Derivation
from pacsym.solving import solve
from pacsym.theory import parameters as symbols
from pacsym.theory.library import from_library
from pacsym.theory.parameters import Parameter, count, instantiate, probability

__all__ = ["LEARNING", "derivation", "failure_bound", "sample_size", "sharp_sample_size"]

# The givens of a theorem about a consistent learner. The examples X[i] are independent copies of
# Z, and a hypothesis fools the learner if it is bad and yet fits the first m of them.
LEARNING = (
    "random X, Z",
    "iid X ~ Z",
    "nonempty H",
    "function loss",
    "all(loss(h, z) == 0 or loss(h, z) == 1 for h in H for z in Reals)",
    "let err[h] = E[loss(h, Z)]",
    "let fools(h) = err[h] > eps and all(loss(h, X[i]) == 0 for i in 1..m)",
)
_GIVEN = ("C >= 1", "0 < eps < 1", "0 < delta < 1")
_UNION_BOUND = "C*(1 - eps)^m"
_RELAXED = "C*exp(-eps*m)"


def failure_bound(
    m: Parameter = symbols.m, C: Parameter = symbols.C, eps: Parameter = symbols.eps
) -> sympy.Expr:
    """The union bound on the chance that a hypothesis with error above eps is consistent.

    >>> failure_bound(), failure_bound(m=10, C=8, eps=0.5)
    (C*(1 - eps)**m, 1/128)
    """
    m, C, eps = count("m", m, least=0), count("C", C), probability("eps", eps)
    return instantiate(_UNION_BOUND, m=m, C=C, eps=eps)


def sample_size(
    C: Parameter = symbols.C, eps: Parameter = symbols.eps, delta: Parameter = symbols.delta
) -> sympy.Expr:
    """The usual threshold: with this many examples the chance of failure is below delta.

    >>> sample_size(), sympy.ceiling(sample_size(1000, 0.1, 0.05))
    (log(C/delta)/eps, 100)
    """
    return _solved(_RELAXED, C, eps, delta)


def sharp_sample_size(
    C: Parameter = symbols.C, eps: Parameter = symbols.eps, delta: Parameter = symbols.delta
) -> sympy.Expr:
    """The threshold at which `failure_bound` itself reaches delta.

    >>> sharp_sample_size(), sympy.ceiling(sharp_sample_size(1000, 0.1, 0.05))
    (log(delta/C)/log(1 - eps), 94)
    """
    return _solved(_UNION_BOUND, C, eps, delta)


def derivation() -> Derivation:
    """From `sample_size` on, a consistent learner fails with probability below delta."""
    return from_library("finite class bound")


def _solved(bound: str, C: Parameter, eps: Parameter, delta: Parameter) -> sympy.Expr:
    C, eps, delta = count("C", C), probability("eps", eps), probability("delta", delta)
    return instantiate(_threshold(bound), C=C, eps=eps, delta=delta)


@cache
def _threshold(bound: str) -> sympy.Expr:
    return solve(f"{bound} <= delta", "m", _GIVEN, timeout=None).closed_form

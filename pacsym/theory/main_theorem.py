"""The main theorem: a well-behaved class is uniformly learnable iff its VC dimension d is finite.

Any consistent learner is an (eps, delta)-learner once it has

    max(4/eps*log2(2/delta), 8*d/eps*log2(12.611/eps))

examples, and `lower_bounds` gives a number, growing with d, below which no learner is one.
"""

import sympy

from pacsym.derivation import Derivation
from pacsym.kernel.errors import InputError
from pacsym.library.wide.store import entries
from pacsym.solving import least_integer
from pacsym.theory import double_sample, sauer
from pacsym.theory import parameters as symbols
from pacsym.theory.constant import sample_size
from pacsym.theory.exact import proportion, whole
from pacsym.theory.library import Theorem, from_library
from pacsym.theory.parameters import Parameter, count

__all__ = [
    "derivation",
    "failure_bound",
    "least_sample_size",
    "necessity_derivation",
    "sample_size",
]

_GROWTH_BOUNDS = {"sum": sauer.bound, "polynomial": sauer.polynomial_bound}


def failure_bound(
    m: Parameter = symbols.m,
    d: Parameter = symbols.d,
    eps: Parameter = symbols.eps,
    growth: str = "sum",
) -> sympy.Expr:
    """A bound on the chance that some hypothesis with error above eps is consistent.

    `growth` says what bounds the growth function: Sauer's "sum", or the "polynomial" (e*m/d)^d.

    >>> failure_bound(40, 1, 0.5)
    81/512
    """
    if growth not in _GROWTH_BOUNDS:
        raise InputError(f"growth is 'sum' or 'polynomial', not {growth!r}")
    return double_sample.bound(_GROWTH_BOUNDS[growth](2 * count("m", m), count("d", d)), m, eps)


def least_sample_size(d: int, eps: object, delta: object, growth: str = "sum") -> int:
    """The least m from which on `failure_bound` is at most delta, by numerical search.

    >>> least_sample_size(3, 0.1, 0.05), least_sample_size(3, 0.1, 0.05, "polynomial")
    (680, 729)
    """
    d, level, allowed = whole("d", d, 1), proportion("eps", eps), proportion("delta", delta)
    bound = failure_bound(symbols.m, d, level, growth)
    least = least_integer(sympy.Le(bound, sympy.Rational(allowed), evaluate=False), "m")
    if least is None:
        raise InputError("no least m was found: sample_size gives one that is enough")
    return least


def derivation() -> Derivation:
    """The upper bound, for a finite class of any size."""
    return from_library("main theorem of PAC learning")


def necessity_derivation() -> Derivation:
    """At eps, delta <= 1/4 a learner needs d/8 examples, for every size d of a shattered set."""
    bound = entries()["lower bound from dimension"]
    given = [*bound.statement.given, "eps <= 1/4", "delta <= 1/4"]
    return (
        Theorem("finite dimension is necessary", "m", given, ["d", "m"])
        .use(bound.name)
        .step(">=", "d*(1 - 2*(eps*(1-delta) + delta))", "the line above")
        .step(">=", "d/8", "`eps` and `delta` are at most `1/4`")
    )

"""Occam's razor by size: a consistent learner that compresses its sample is a PAC learner.

If hypotheses take K*m^beta bits, with K = (n*size)^alpha and 0 < beta < 1, a bad one is
consistent with probability at most

    2^(K*m^beta)*exp(-eps*m)

The lecture's threshold for m does not always bring that down to delta. `sample_size` does.
"""

from functools import cache

import sympy

from pacsym.derivation import Derivation
from pacsym.kernel.errors import InputError
from pacsym.solving import least_integer, solve
from pacsym.theory import parameters as symbols
from pacsym.theory.library import from_library
from pacsym.theory.parameters import Parameter, count, instantiate, parameter, probability

__all__ = [
    "derivation",
    "failure_bound",
    "least_sample_size",
    "printed_sample_size",
    "sample_size",
    "size_factor",
]

_GIVEN = ("K > 0", "0 < beta < 1", "0 < eps < 1", "0 < delta < 1")
_BOUND = "2^(K*m^beta)*exp(-eps*m)"
# M is the sample size at which the two factors of the bound cancel. AM-GM is exact there.
_BALANCE = "K*log(2)*M^beta <= eps*M"
_AFTER_AM_GM = "exp(-eps*(1 - beta)*(m - M))"
_SIZE = sympy.Symbol("size")


def size_factor(
    n: Parameter = symbols.n, size: Parameter = _SIZE, alpha: Parameter = symbols.alpha
) -> sympy.Expr:
    """K, for examples of n bits and a target that takes `size` bits.

    >>> size_factor(), size_factor(10, 5, 1)
    ((n*size)**alpha, 50)
    """
    alpha = parameter("alpha", alpha, "alpha > 0")
    return instantiate("(n*size)^alpha", n=count("n", n), size=count("size", size), alpha=alpha)


def failure_bound(
    m: Parameter = symbols.m,
    K: Parameter = symbols.K,
    beta: Parameter = symbols.beta,
    eps: Parameter = symbols.eps,
) -> sympy.Expr:
    """The union bound over 2^(K*m^beta) hypotheses."""
    return instantiate(_BOUND, m=parameter("m", m, "m > 0"), **_read(K, beta, eps))


def sample_size(
    K: Parameter = symbols.K,
    beta: Parameter = symbols.beta,
    eps: Parameter = symbols.eps,
    delta: Parameter = symbols.delta,
    *,
    at_most: bool = False,
) -> sympy.Expr:
    """A threshold from which on `failure_bound` is at most delta, whatever beta is.

    With `at_most`, shorter strings count as hypotheses too, which doubles their number.

    >>> sample_size()
    (K*log(2)/eps)**(1/(1 - beta)) + log(1/delta)/(eps*(1 - beta))
    >>> sympy.ceiling(sample_size(50, "1/2", 0.1, 0.05))
    120174
    """
    values, delta = _read(K, beta, eps), probability("delta", delta)
    return instantiate(_repaired(), delta=delta / 2 if at_most else delta, **values)


def printed_sample_size(
    K: Parameter = symbols.K,
    beta: Parameter = symbols.beta,
    eps: Parameter = symbols.eps,
    delta: Parameter = symbols.delta,
) -> sympy.Expr:
    """The lecture's threshold. It is not always enough once beta is above 0.9224.

    >>> sympy.ceiling(printed_sample_size(50, "1/2", 0.1, 0.05))
    500060
    """
    printed = "2*(log(1/delta)/eps + (K/eps)^(1/(1 - beta)))"
    return instantiate(printed, **_read(K, beta, eps), delta=probability("delta", delta))


def least_sample_size(K: Parameter, beta: Parameter, eps: Parameter, delta: Parameter) -> int:
    """The least m from which on `failure_bound` is at most delta, by a numerical search.

    >>> least_sample_size(1, "1/2", 0.1, 0.05)
    99
    """
    values = _read(K, beta, eps) | {"delta": probability("delta", delta)}
    if (least := least_integer(f"{_BOUND} <= delta", "m", values=values)) is None:
        raise InputError("no least m was found: sample_size gives one that is enough")
    return least


def derivation() -> Derivation:
    """From `sample_size` on, the learner fails with probability at most delta."""
    return from_library("Occam's razor")


def _read(K: Parameter, beta: Parameter, eps: Parameter) -> dict[str, sympy.Expr]:
    return {
        "K": parameter("K", K, "K > 0"),
        "beta": parameter("beta", beta, "0 < beta < 1"),
        "eps": probability("eps", eps),
    }


@cache
def _balance() -> sympy.Expr:
    return solve(_BALANCE, "M", _GIVEN, timeout=None).closed_form


@cache
def _beyond_balance() -> sympy.Expr:
    return solve(f"{_AFTER_AM_GM} <= delta", "m", _GIVEN, timeout=None).closed_form


def _repaired() -> sympy.Expr:
    return instantiate(_beyond_balance(), M=_balance())

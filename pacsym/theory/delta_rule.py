"""The delta rule stops on separable data, after at most alpha*W^2/beta^2 updates.

Here W is the length of some separator, beta > 0 is the least absolute value of its inner product
with a point, and alpha is the largest squared length of a point.

Source: Hakl's slides (2013).
"""

import sympy

from pacsym.derivation import Derivation
from pacsym.theory import parameters as symbols
from pacsym.theory.library import from_library
from pacsym.theory.parameters import Parameter, parameter

__all__ = ["derivation", "length_derivation", "mistake_bound", "progress_derivation", "step_bound"]

_W = sympy.Symbol("W")
_QUANTITIES = {"inner": r"\langle \hat w, w\rangle", "length": r"\lVert w\rVert"}


def mistake_bound(
    alpha: Parameter = symbols.alpha, beta: Parameter = symbols.beta, W: Parameter = _W
) -> sympy.Expr:
    """A bound on the number of updates, in whatever order the mistakes are taken.

    >>> mistake_bound()
    W**2*alpha/beta**2
    """
    margin = parameter("beta", beta, "beta > 0") / parameter("W", W, "W > 0")
    return parameter("alpha", alpha, "alpha > 0") / margin**2


def step_bound(
    alpha: Parameter = symbols.alpha, beta: Parameter = symbols.beta, W: Parameter = _W
) -> sympy.Expr:
    """The slides' bound on z, the index of the last weights: they count from 1, so it is 1 more."""
    return mistake_bound(alpha, beta, W) + 1


def progress_derivation() -> Derivation:
    """An update adds beta or more to the inner product with the separator: an induction step."""
    quantities = {**_QUANTITIES, "gain": r"y\langle \hat w, x\rangle"}
    return (
        Derivation("inner + gain", ["inner >= u*beta", "gain >= beta"], quantities=quantities)
        .step(">=", "u*beta + gain", "the induction hypothesis")
        .step(">=", "(u + 1)*beta", "the separator is right about `x`")
    )


def length_derivation() -> Derivation:
    """An update adds alpha or less to the squared length of the weights: an induction step."""
    quantities = {**_QUANTITIES, "score": r"y\langle w, x\rangle", "size": r"\lVert x\rVert"}
    given = ["length^2 <= u*alpha", "score <= 0", "size^2 <= alpha"]
    return (
        Derivation("length^2 + 2*score + size^2", given, quantities=quantities)
        .step("<=", "length^2 + size^2", "`w` was wrong about `x`")
        .step("<=", "(u + 1)*alpha", "the induction hypothesis")
    )


def derivation() -> Derivation:
    """The bound on the number M of updates, where u is a separator."""
    return from_library("convergence of the delta rule")

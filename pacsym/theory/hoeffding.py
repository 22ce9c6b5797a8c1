"""Hoeffding's lemma and inequality, for independent variables with values in [0, 1]."""

import sympy

from pacsym.derivation import Derivation
from pacsym.theory import parameters as symbols
from pacsym.theory.library import from_library
from pacsym.theory.parameters import Parameter, count, parameter

__all__ = ["chord_derivation", "derivation", "lemma_derivation", "tail_bound"]

_T = sympy.Symbol("t")


def tail_bound(m: Parameter = symbols.m, t: Parameter = _T) -> sympy.Expr:
    """A bound on the chance that the average of m draws exceeds its mean by t or more.

    Falling short by t has the same bound, so a deviation either way has twice this.

    >>> tail_bound(100, 0.1)
    exp(-2)
    """
    return sympy.exp(-2 * count("m", m) * parameter("t", t, "t >= 0") ** 2)


def chord_derivation() -> Derivation:
    """On [0, 1] the exponential lies below its chord."""
    return Derivation("exp(s*x)", ["0 <= x <= 1"]).step("<=", "1 - x + x*exp(s)", "convexity")


def lemma_derivation() -> Derivation:
    """Hoeffding's lemma, for a random variable between a and b."""
    return from_library("Hoeffding's lemma")


def derivation() -> Derivation:
    """Hoeffding's inequality, for a sum of independent variables, each with its own range."""
    return from_library("Hoeffding's inequality")

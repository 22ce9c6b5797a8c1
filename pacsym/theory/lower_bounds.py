"""No deterministic learner of a nontrivial class of VC dimension d manages with fewer than

    max((1-eps)/eps*log(1/delta), d*(1 - 2*(eps*(1-delta) + delta)))

examples. Each term has its own hard distribution. The second term holds for randomised learners
too, and the first does not. The slides ask for eps < 1/2, which neither argument uses.
"""

from dataclasses import dataclass
from itertools import combinations

import sympy

from pacsym.derivation import Derivation
from pacsym.kernel.errors import InputError
from pacsym.theory import parameters as symbols
from pacsym.theory.concepts import Concept, FiniteClass
from pacsym.theory.concepts.reading import ClassLike, as_finite
from pacsym.theory.distribution import Distribution
from pacsym.theory.enumeration import LIMIT, refuse_power
from pacsym.theory.exact import proportion, whole
from pacsym.theory.library import from_library
from pacsym.theory.parameters import Parameter, count, instantiate, probability

__all__ = [
    "HardCase",
    "confidence_derivation",
    "confidence_term",
    "dimension_derivation",
    "dimension_term",
    "error_matrix",
    "is_nontrivial",
    "least_average_error",
    "rare_point",
    "sample_size",
    "shattered_points",
]


@dataclass(frozen=True)
class HardCase:
    """A distribution, and targets of which one at least defeats a learner with few examples."""

    distribution: Distribution
    targets: FiniteClass


def confidence_term(eps: Parameter = symbols.eps, delta: Parameter = symbols.delta) -> sympy.Expr:
    """What it takes to see a point of probability eps.

    >>> confidence_term(0.1, 0.05)
    9*log(20)
    """
    eps, delta = probability("eps", eps), probability("delta", delta)
    return instantiate("(1-eps)/eps*log(1/delta)", eps=eps, delta=delta)


def dimension_term(
    d: Parameter = symbols.d, eps: Parameter = symbols.eps, delta: Parameter = symbols.delta
) -> sympy.Expr:
    """What it takes to see most of d shattered points.

    >>> dimension_term(10, 0.1, 0.05)
    71/10
    """
    d, eps, delta = count("d", d), probability("eps", eps), probability("delta", delta)
    return instantiate("d*(1 - 2*(eps*(1-delta) + delta))", d=d, eps=eps, delta=delta)


def sample_size(
    d: Parameter = symbols.d, eps: Parameter = symbols.eps, delta: Parameter = symbols.delta
) -> sympy.Expr:
    """The number of examples below which no deterministic learner exists."""
    return sympy.Max(confidence_term(eps, delta), dimension_term(d, eps, delta))


def is_nontrivial(concepts: ClassLike) -> bool:
    """Whether two concepts differ at one point and agree at another.

    The trivial classes are a single concept, and a concept with its complement.

    >>> is_nontrivial([{1}, {2}]), is_nontrivial([{1}, {1, 2}])
    (False, True)
    """
    return _confusable_pair(as_finite(concepts)) is not None


def rare_point(concepts: ClassLike, eps: object) -> HardCase:
    """Two targets that agree on a point of probability 1 - eps, and differ on one of eps.

    A learner that has not seen the rare point errs on one of them by eps or more. If only errors
    strictly above eps count as failures, pass a slightly larger eps.
    """
    hypotheses, rare = as_finite(concepts), proportion("eps", eps)
    if (pair := _confusable_pair(hypotheses)) is None:
        raise InputError("the class is trivial: one example identifies the target")
    differ = pair[0] ^ pair[1]
    common_point = next(x for x in hypotheses.domain if x not in differ)
    seldom_point = next(x for x in hypotheses.domain if x in differ)
    distribution = Distribution({common_point: 1 - rare, seldom_point: rare})
    return HardCase(distribution, FiniteClass(pair, hypotheses.domain))


def shattered_points(concepts: ClassLike) -> HardCase:
    """The uniform distribution on a largest shattered set, and a target for each labelling."""
    hypotheses = as_finite(concepts)
    if not (points := hypotheses.shattered_set()):
        raise InputError("the class has a single concept, so it shatters no point")
    targets = {concept.intersection(points): concept for concept in hypotheses}
    return HardCase(Distribution.uniform(points), FiniteClass(targets.values(), hypotheses.domain))


def error_matrix(d: int) -> sympy.Matrix:
    """The error of each labelling of d equally likely points against each other one.

    Rows and columns are in the order of `cube(d)`.

    >>> error_matrix(1)
    Matrix([
    [0, 1],
    [1, 0]])
    """
    refuse_power(4, d := whole("d", d, 1), "entries", "use a smaller d", LIMIT // 10)
    shares = [sympy.Rational(k, d) for k in range(d + 1)]
    return sympy.Matrix([[shares[(c ^ h).bit_count()] for h in range(2**d)] for c in range(2**d)])


def least_average_error(d: Parameter = symbols.d, m: Parameter = symbols.m) -> sympy.Expr:
    """The best learner's expected error on d shattered points, averaged over the 2^d targets.

    A point goes unseen with probability (1 - 1/d)^m, and is then wrong for half of the targets.
    """
    return instantiate("(1 - 1/d)^m/2", d=count("d", d), m=count("m", m, least=0))


def confidence_derivation() -> Derivation:
    """With fewer examples than the first term, the rare point is missed more often than delta."""
    return from_library("lower bound from confidence")


def dimension_derivation() -> Derivation:
    """A learner that fails with probability at most delta has m at least the second term."""
    return from_library("lower bound from dimension")


def _confusable_pair(concepts: FiniteClass) -> tuple[Concept, Concept] | None:
    # A concept has one complement, so three concepts always hold such a pair.
    pairs = combinations(concepts.concepts[:3], 2)
    return next(((a, b) for a, b in pairs if len(a ^ b) < len(concepts.domain)), None)

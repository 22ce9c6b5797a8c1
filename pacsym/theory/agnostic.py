"""The agnostic, or probably approximately optimal, model: no concept need fit the labels.

The learner must come within eps of OPT, the least error in the class. Over a class of C concepts,
minimising the error on 2*log(2*C/delta)/eps^2 examples does so with probability 1 - delta.
A distribution here is on pairs (point, label), with labels 0 and 1.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import sympy

from pacsym.derivation import Derivation
from pacsym.kernel.errors import InputError
from pacsym.theory import parameters as symbols
from pacsym.theory.concepts import FiniteClass
from pacsym.theory.concepts.reading import ClassLike, seen_from
from pacsym.theory.distribution import Distribution, DistributionLike, as_distribution, total
from pacsym.theory.enumeration import refuse_explosion
from pacsym.theory.exact import as_set, proportion, rational
from pacsym.theory.hoeffding import tail_bound
from pacsym.theory.library import from_library
from pacsym.theory.parameters import Parameter, count, instantiate, probability

__all__ = [
    "derivation",
    "excess_derivation",
    "failure_bound",
    "labelled",
    "opt",
    "risk",
    "sample_size",
    "worst_erm_failure",
]


def sample_size(
    C: Parameter = symbols.C, eps: Parameter = symbols.eps, delta: Parameter = symbols.delta
) -> sympy.Expr:
    """The number of examples with which empirical risk minimisation is within eps of OPT.

    >>> sample_size()
    2*log(2*C/delta)/eps**2
    """
    C, eps, delta = count("C", C), probability("eps", eps), probability("delta", delta)
    return instantiate("2*log(2*C/delta)/eps^2", C=C, eps=eps, delta=delta)


def failure_bound(
    C: Parameter = symbols.C, m: Parameter = symbols.m, eps: Parameter = symbols.eps
) -> sympy.Expr:
    """A bound on the chance that empirical risk minimisation misses OPT by more than eps."""
    return 2 * count("C", C) * tail_bound(m, probability("eps", eps) / 2)


def labelled(
    distribution: DistributionLike, target: Iterable[Any], noise: object = 0
) -> Distribution:
    """Examples labelled by the target, with each label flipped with probability `noise`.

    >>> labelled({"a": 1}, {"a"}, noise=0.1)
    Distribution({('a', 0): '1/10', ('a', 1): '9/10'})
    """
    if not 0 <= (flip := rational("noise", noise)) <= 1:
        raise InputError(f"noise must satisfy 0 <= noise <= 1, but it is {noise}")
    concept = as_set(target)
    return Distribution(
        {
            (x, y): p * (1 - flip if y == (x in concept) else flip)
            for x, p in as_distribution(distribution).probabilities.items()
            for y in (0, 1)
        }
    )


def risk(hypothesis: Iterable[Any], examples: DistributionLike) -> Fraction:
    """The probability that the hypothesis gets an example's label wrong."""
    D = _on_examples(examples)
    return D(_mistakes(as_set(hypothesis, "a hypothesis"), D))


def opt(concepts: ClassLike, examples: DistributionLike) -> Fraction:
    """OPT, the least risk in the class. The PAC model is the case OPT = 0."""
    D = _on_examples(examples)
    return min(risk(hypothesis, D) for hypothesis in _hypotheses(concepts, D))


def worst_erm_failure(
    concepts: ClassLike, examples: DistributionLike, m: int, eps: object
) -> Fraction:
    """The chance that a hypothesis with risk above OPT + eps errs least on m examples.

    That is how often empirical risk minimisation fails when ties are broken in the worst way.
    """
    D = _on_examples(examples)
    regions = [_mistakes(hypothesis, D) for hypothesis in _hypotheses(concepts, D)]
    allowed = min(map(D, regions)) + proportion("eps", eps)
    good = [region for region in regions if D(region) <= allowed]
    if not (bad := [region for region in regions if D(region) > allowed]):
        return Fraction(0)
    tallies = list(D.tallies(m))
    refuse_explosion(len(tallies) * len(regions), "pairs of a sample and a concept", "lower m")

    def fewest(candidates: list[list[Any]], tally: dict[Any, int]) -> int:
        return min(sum(tally[example] for example in region) for region in candidates)

    return total(p for tally, p in tallies if fewest(bad, tally) <= fewest(good, tally))


def excess_derivation() -> Derivation:
    """If no training error is more than eps/2 off, the minimiser is within eps of OPT."""
    quantities = {
        "true": r"\operatorname{err}(\hat h)",
        "training": r"\widehat{\operatorname{err}}(\hat h)",
        "rival": r"\widehat{\operatorname{err}}(h^*)",
        "OPT": r"\mathrm{OPT}",
    }
    given = ["true - training <= eps/2", "rival - OPT <= eps/2", "training <= rival"]
    return (
        Derivation("true", given, quantities=quantities)
        .step("<=", "training + eps/2", "its training error is close")
        .step("<=", "rival + eps/2", "it has the least training error")
        .step("<=", "OPT + eps", "the best concept's training error is close")
    )


def derivation() -> Derivation:
    """From `sample_size` on, the minimiser misses OPT + eps with probability at most delta."""
    return from_library("agnostic learning of a finite class")


def _on_examples(examples: DistributionLike) -> Distribution:
    D = as_distribution(examples)
    for example in D.probabilities:
        if not (isinstance(example, tuple) and len(example) == 2 and example[1] in (0, 1)):
            raise InputError(
                f"{example!r} is not a pair of a point and a label, 0 or 1: "
                "build the distribution with labelled(distribution, target)"
            )
    return D


def _hypotheses(concepts: ClassLike, D: Distribution) -> FiniteClass:
    return seen_from(concepts, (x for x, _ in D.support))


def _mistakes(hypothesis: frozenset[Any], D: Distribution) -> list[tuple[Any, int]]:
    return [(x, y) for x, y in D.support if y != (x in hypothesis)]

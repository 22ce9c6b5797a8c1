"""The double-sample lemma: P(Q) <= 2*P(J) <= 2*growth(2*m)*2^(-eps*m/2) for m >= 8/eps.

The slides ask only for m >= 2/eps, which needs a fact about the binomial's median that is cited.

Q is the event that m points miss a heavy set of the class. J is the event that they miss a heavy
set which m further points hit at least eps*m/2 times. The slides print the first inequality as
strict, which fails when no set is heavy: both sides are then 0.
"""

from collections import defaultdict
from fractions import Fraction

import sympy

from pacsym.derivation import Derivation
from pacsym.library.wide.store import entries
from pacsym.theory import parameters as symbols
from pacsym.theory.concepts.reading import ClassLike
from pacsym.theory.distribution import DistributionLike, as_distribution, total
from pacsym.theory.enumeration import refuse_explosion
from pacsym.theory.exact import proportion, whole
from pacsym.theory.library import Theorem
from pacsym.theory.parameters import Parameter, count, instantiate, parameter, probability
from pacsym.theory.transversal import heavy_sets

__all__ = [
    "bound",
    "chebyshev_derivation",
    "derivation",
    "median_derivation",
    "probability_of_j",
    "shuffle_derivation",
]

_GROWTH = sympy.Symbol("growth")
_REMEDY = "use fewer points, fewer sets or a smaller m"


def bound(
    growth: Parameter = _GROWTH, m: Parameter = symbols.m, eps: Parameter = symbols.eps
) -> sympy.Expr:
    """The bound on P(Q), where `growth` is the growth function's value at 2*m, or more.

    For m < 2/eps the bound exceeds 1, so it holds there too.

    >>> bound(growth=81, m=40, eps=0.5)
    81/512
    """
    growth = parameter("growth", growth, "growth >= 1")
    m, eps = count("m", m), probability("eps", eps)
    return instantiate("2*growth*2^(-eps*m/2)", growth=growth, m=m, eps=eps)


def probability_of_j(
    sets: ClassLike, distribution: DistributionLike, m: int, eps: object
) -> Fraction:
    """P(J): some heavy set is missed by m random points and hit eps*m/2 times by m more.

    >>> probability_of_j([{1}], {1: "1/2", 2: "1/2"}, m=2, eps="1/4")
    Fraction(3, 16)
    """
    P, m = as_distribution(distribution), whole("m", m, 1)
    heavy, enough = heavy_sets(sets, P, eps), proportion("eps", eps) * m / 2
    firsts, seconds = list(P.seen_sets(m)), list(P.tallies(m))
    work = (len(firsts) + len(seconds)) * len(heavy)
    refuse_explosion(work, "pairs of a sample and a set", _REMEDY)

    # The halves are independent, and all that matters of each is a set of heavy sets.
    missed: defaultdict[int, Fraction] = defaultdict(Fraction)
    for seen, chance in firsts:
        missed[sum(1 << i for i, r in enumerate(heavy) if r.isdisjoint(seen))] += chance
    hit: defaultdict[int, Fraction] = defaultdict(Fraction)
    for tally, chance in seconds:
        hits = (sum(tally.get(x, 0) for x in r) for r in heavy)
        hit[sum(1 << i for i, number in enumerate(hits) if number >= enough)] += chance
    refuse_explosion(len(missed) * len(hit), "pairs of samples", _REMEDY)
    return total(
        chance * total(hit[second] for second in hit if first & second)
        for first, chance in missed.items()
    )


def chebyshev_derivation() -> Derivation:
    """For m >= 8/eps, a count Y with a binomial's mean and variance is seldom below eps*m/2."""
    hits = ["random Y", "0 <= Y <= m", "E[(Y - m*p)^2] == m*p*(1 - p)"]
    given = [*hits, "0 < eps < p <= 1", "m >= 8/eps"]
    return (
        Theorem("a typical second sample", "Pr[Y < eps*m/2]", given)
        .have("m > 0")
        .use("Chebyshev's inequality", "X = Y - m*p; t = m*p/2")
        .step("<=", "Pr[abs(Y - m*p) >= m*p/2]", "`p > eps`")
        .step("<=", "4*(1-p)/(m*p)", "Chebyshev's inequality")
        .step("<", "4/(eps*m)", "`p > eps`")
        .step("<=", "1/2", "`m >= 8/eps`")
    )


def median_derivation() -> Derivation:
    """For m >= 2/eps already, the median number of hits is above eps*m/2."""
    quantities = {"median": r"\operatorname{median}(Y)"}
    return (
        Derivation("median", ["0 < eps < p <= 1", "m >= 2/eps"], ["m"], quantities=quantities)
        .cited(">=", "floor(m*p)", "a binomial's median is at least its mean rounded down")
        .step(">", "eps*m - 1", "`p > eps`")
        .step(">=", "eps*m/2", "`m >= 2/eps`")
    )


def shuffle_derivation() -> Derivation:
    """The chance that a shuffle of 2*m points puts l marked ones all in the second half."""
    return (
        Derivation("binomial(m, l)/binomial(2*m, l)", ["0 <= l <= m", "l >= eps*m/2"], ["m", "l"])
        .step("<=", "2^(-l)", "each factor `(m-i)/(2*m-i)` is at most `1/2`")
        .step("<=", "2^(-eps*m/2)", "`l >= eps*m/2`")
    )


def derivation() -> Derivation:
    """The lemma, for a finite class with at most G labellings of the 2*m points, and m >= 8/eps."""
    first, second = (entries()[name].statement for name in ("symmetrisation", "permutation bound"))
    q, twice_j = first.claim.terms
    return (
        Theorem("double-sample lemma", q, [*second.given, "m >= 8/eps"], ["m"])
        .use("symmetrisation")
        .use("permutation bound")
        .step("<=", twice_j, "the first line")
        .step("<=", "2*G*2^(-eps*m/2)", "the second")
    )

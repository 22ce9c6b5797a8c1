from fractions import Fraction
from itertools import combinations
from math import comb

import pytest

from pacsym.theory import double_sample, transversal
from pacsym.theory.concepts import FiniteClass, Intervals, Rays
from pacsym.theory.distribution import Distribution, binomial_tail

P = Distribution({1: "1/2", 2: "1/3", 3: "1/6"})


@pytest.mark.parametrize(("m", "eps"), [(1, Fraction(1, 4)), (3, Fraction(3, 4))])
def test_probability_of_j_by_its_definition(m, eps):
    heavy = transversal.heavy_sets(Intervals(), P, eps)
    direct = sum(
        p
        for xy, p in P.sequences(2 * m)
        if any(r.isdisjoint(xy[:m]) and sum(y in r for y in xy[m:]) >= eps * m / 2 for r in heavy)
    )
    assert double_sample.probability_of_j(Intervals(), P, m, eps) == direct > 0


@pytest.mark.parametrize(("m", "eps"), [(8, "1/4"), (4, "1/2"), (16, "1/2")])
def test_both_inequalities_on_every_class_over_three_points(m, eps):
    subsets = FiniteClass.all_subsets(P.support)
    bounds = [double_sample.bound(size, m, eps) for size in range(1, 9)]
    for size, bound in enumerate(bounds, 1):
        for sets in combinations(subsets, size):
            q = transversal.probability_of_q(sets, P, m, eps)
            assert q <= 2 * double_sample.probability_of_j(sets, P, m, eps) <= bound


def test_the_printed_strict_inequality_fails_when_no_set_is_heavy():
    arguments = ([{3}], P, 8, "1/4")
    assert transversal.probability_of_q(*arguments) == 0
    assert double_sample.probability_of_j(*arguments) == 0


def test_the_first_inequality_fails_for_a_small_sample():
    arguments = ([{3}], P, 1, "1/10")
    assert transversal.probability_of_q(*arguments) == Fraction(5, 6)
    assert double_sample.probability_of_j(*arguments) == Fraction(5, 36)


def test_no_sample_misses_a_ray_without_missing_the_smallest_heavy_one():
    assert transversal.probability_of_q(Rays(), P, 50, "1/4") == Fraction(1, 2) ** 50


def test_the_cited_median_fact():
    for m in range(1, 20):
        for p in (Fraction(k, 7) for k in range(8)):
            assert binomial_tail(m, p, m * p // 1) > Fraction(1, 2)


def test_the_cited_shuffle_probability():
    halves = list(combinations(range(8), 4))
    for marked in range(5):
        lucky = sum(set(range(marked)) <= set(half) for half in halves)
        assert Fraction(lucky, len(halves)) == Fraction(comb(4, marked), comb(8, marked))


@pytest.mark.parametrize(
    ("derive", "standings"),
    [
        (double_sample.median_derivation, ["cited", "proved", "proved"]),
        (double_sample.shuffle_derivation, ["proved", "proved"]),
    ],
)
def test_only_the_median_is_cited(derive, standings):
    assert [step.standing for step in derive().steps] == standings

import random

import pytest
import sympy

from pacsym import InputError
from pacsym.theory import sauer
from pacsym.theory.concepts import FiniteClass, HalfSpaces, Intervals


@pytest.mark.parametrize(
    ("m", "d", "expected"), [(10, 3, 176), (100, 10, 19415908147836), (5, 7, 32), (0, 2, 1)]
)
def test_sum_and_recurrence_give_the_known_values(m, d, expected):
    assert sauer.bound(m, d) == sauer.by_recurrence(m, d) == expected
    assert sauer.bound().subs({"m": m, "d": d}).doit() == expected


def test_the_index_captures_no_parameter():
    assert sauer.bound("i", 2).subs("i", 4).doit() == 11


def test_the_polynomial_is_above_the_sum():
    assert sauer.polynomial_bound(10, 3) == (10 * sympy.E / 3) ** 3 > sauer.bound(10, 3)


@pytest.mark.parametrize("seed", range(20))
def test_the_cited_counting_steps_on_random_classes(seed):
    rng = random.Random(seed)
    subsets = FiniteClass.all_subsets(range(6)).concepts
    concepts = FiniteClass(rng.sample(subsets, rng.randint(1, 40)), range(6))
    d = concepts.vc_dimension()
    assert all(concepts.growth(m) <= sauer.bound(m, d) for m in range(7))
    merged, doubled = sauer.split(concepts, rng.randrange(6))
    assert len(merged) + len(doubled or ()) == len(concepts)
    assert merged.vc_dimension() <= d
    assert doubled is None or doubled.vc_dimension() < d


def test_small_sets_and_intervals_meet_the_bound_and_half_planes_do_not():
    assert len(FiniteClass.all_subsets(range(10), at_most=3)) == sauer.bound(10, 3)
    assert Intervals(2).growth(10) == sauer.bound(10, 4)
    assert HalfSpaces(2).growth(10) < sauer.bound(10, 3)


def test_the_polynomial_bound_is_proved():
    assert sauer.polynomial_derivation().standing == "proved"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sauer.polynomial_bound(1, 3), "needs m >= d"),
        (lambda: sauer.bound(2.5, 1), "m must be an integer"),
        (lambda: sauer.bound(10**9, 10**8), "100,000,000 binomial"),
        (lambda: sauer.by_recurrence(10**9, 3), "entries"),
        (lambda: sauer.split([{1}], 2), "not in the domain"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()

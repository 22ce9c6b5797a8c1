from fractions import Fraction

import pytest
import sympy

from pacsym import InputError
from pacsym.theory import agnostic, ceiling, hoeffding, pac_model
from pacsym.theory.concepts import Rays
from pacsym.theory.distribution import Distribution, binomial_tail

P = Distribution({1: "1/2", 2: "1/4", 3: "1/4"})
NOISY = agnostic.labelled(P, {2, 3}, noise="1/5")


def test_the_sample_size_is_where_the_failure_bound_meets_delta():
    assert ceiling(agnostic.sample_size(1000, 0.1, 0.05)) == 2120
    bounds = [agnostic.failure_bound(1000, m, 0.1) for m in (2119, 2120)]
    assert bounds[0] > sympy.Rational(1, 20) > bounds[1]


def test_opt_is_the_noise_rate_or_the_distance_from_the_class():
    assert agnostic.opt(Rays(), NOISY) == Fraction(1, 5)
    assert agnostic.opt(Rays(), agnostic.labelled(P, {2})) == Fraction(1, 4)
    assert agnostic.risk({1, 2, 3}, NOISY) == Fraction(1, 2)


@pytest.mark.parametrize("m", [0, 1, 3])
def test_worst_erm_failure_by_its_definition(m):
    concepts = Rays().on(P.support)

    def worst_choice(sample):
        return min(
            concepts,
            key=lambda h: (sum((x in h) != y for x, y in sample), -agnostic.risk(h, NOISY)),
        )

    direct = sum(
        p for s, p in NOISY.sequences(m) if agnostic.risk(worst_choice(s), NOISY) > Fraction(2, 5)
    )
    assert agnostic.worst_erm_failure(concepts, NOISY, m, "1/5") == direct > 0


def test_the_pac_model_is_the_case_opt_zero():
    clean = agnostic.labelled(P, {2, 3})
    assert agnostic.opt(Rays(), clean) == 0
    assert agnostic.worst_erm_failure(Rays(), clean, 9, 0.2) == pac_model.worst_consistent_failure(
        Rays(), {2, 3}, P, 9, 0.2
    )


@pytest.mark.parametrize("p", [Fraction(1, 10), Fraction(1, 2)])
def test_exact_tails_are_below_hoeffdings_bound(p):
    for m in (1, 10, 200):
        for t in (Fraction(1, 10), Fraction(1, 2)):
            assert 0 < binomial_tail(m, p, m * (p + t)) <= hoeffding.tail_bound(m, t)


@pytest.mark.parametrize(
    ("derive", "standings"),
    [
        (hoeffding.chord_derivation, ["proved"]),
        (agnostic.excess_derivation, ["proved"] * 3),
    ],
)
def test_the_steps_of_algebra_are_proved(derive, standings):
    assert [step.standing for step in derive().steps] == standings


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: agnostic.opt(Rays(), P), "not a pair"),
        (lambda: agnostic.labelled(P, {1}, noise=2), "noise must"),
        (lambda: agnostic.sample_size(10, 0, 0.1), "0 < eps < 1"),
        (lambda: agnostic.worst_erm_failure(Rays(), NOISY, 500, 0.1), "tallies"),
        (lambda: hoeffding.tail_bound(10, -1), "t >= 0"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()

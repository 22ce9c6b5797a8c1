import pytest
import sympy

from pacsym import InputError
from pacsym.theory import ceiling, main_theorem, pac_model, separability
from pacsym.theory.concepts import Intervals
from pacsym.theory.distribution import Distribution


@pytest.mark.parametrize(
    ("d", "eps", "delta", "theorem", "polynomial", "exact_sum"),
    [
        (3, 0.1, 0.05, 1675, 729, 680),
        (10, 0.1, 0.05, 5583, 2144, 2075),
        (100, 0.01, 0.001, 824038, 280080, 279040),
    ],
)
def test_known_sample_sizes(d, eps, delta, theorem, polynomial, exact_sum):
    assert ceiling(main_theorem.sample_size(d, eps, delta)) == theorem
    assert main_theorem.least_sample_size(d, eps, delta, "polynomial") == polynomial
    assert main_theorem.least_sample_size(d, eps, delta) == exact_sum


def test_exact_failure_is_below_the_bound_where_the_bound_says_something():
    exact = pac_model.worst_consistent_failure(
        Intervals(), {3, 4, 5}, Distribution.uniform(range(8)), 200, "1/4"
    )
    assert 0 < exact < main_theorem.failure_bound(200, 2, "1/4") < 1


def test_rational_intervals_settle_on_every_point():
    a, b = sympy.sqrt(2), sympy.pi
    points = [sympy.Rational("1.414"), a, 2, b, sympy.Rational(22, 7)]
    for n in (12, 40):
        interval = separability.rational_interval(a, b, n)
        assert [x in interval for x in points] == [False, True, True, True, False]
    assert separability.rational_interval(1, 1, 3) == sympy.FiniteSet(1)
    assert separability.derivation().standing == "proved"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: main_theorem.failure_bound(growth="exact"), "'sum' or 'polynomial'"),
        (lambda: main_theorem.least_sample_size(0, 0.1, 0.1), "d must"),
        (lambda: main_theorem.least_sample_size(3, 0.1, 1), "0 < delta < 1"),
        (lambda: separability.rational_interval(2, 1, 3), "a <= b"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()

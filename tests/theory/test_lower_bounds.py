from fractions import Fraction
from itertools import combinations, product

import pytest
import sympy

from pacsym import InputError
from pacsym.theory import lower_bounds, pac_model
from pacsym.theory.concepts import FiniteClass, Intervals


def test_known_values():
    assert float(lower_bounds.sample_size(3, 0.1, 0.05)) == pytest.approx(26.96159)
    assert float(lower_bounds.confidence_term(0.01, 0.01)) == pytest.approx(455.9118)
    assert lower_bounds.sample_size(100, 0.1, 0.05) == 71
    assert lower_bounds.dimension_term(10, 0.01, 0.01) == sympy.Rational("9.602")


def test_nontrivial_is_the_slides_definition_on_every_class_over_three_points():
    domain = frozenset("abc")
    for size in range(1, 9):
        for concepts in combinations(FiniteClass.all_subsets(domain), size):
            expected = any(a & b or a | b != domain for a, b in combinations(concepts, 2))
            assert lower_bounds.is_nontrivial(FiniteClass(concepts, domain)) == expected


@pytest.mark.parametrize("concepts", [[{"a"}, {"a", "b"}], [set(), {"b"}]])
def test_every_guess_about_the_unseen_point_loses_one_of_the_two_minimal_targets(concepts):
    case = lower_bounds.rare_point(FiniteClass(concepts, "ab"), "1/4")
    assert case.distribution.probabilities == {"a": Fraction(3, 4), "b": Fraction(1, 4)}
    for guess in FiniteClass.all_subsets("ab"):

        def learner(points, labels, guess=guess):
            fitting = [c for c in concepts if pac_model.is_consistent(c, points, labels)]
            return fitting[0] if len(fitting) == 1 else guess

        failures = [
            pac_model.failure_probability(learner, c, case.distribution, 4, "1/4", inclusive=True)
            for c in case.targets
        ]
        assert max(failures) >= Fraction(3, 4) ** 4


def test_no_way_of_filling_in_unseen_points_changes_the_average_error():
    case = lower_bounds.shattered_points(Intervals(2).on(range(6)))
    P = case.distribution
    assert (len(P.support), len(case.targets)) == (4, 16)
    for guess, m in product([set(), set(P.support[1:])], range(4)):
        errors = [
            p * pac_model.error(target & seen | guess - seen, target, P)
            for target in case.targets
            for seen, p in P.seen_sets(m)
        ]
        assert sum(errors) / 16 == lower_bounds.least_average_error(4, m) >= Fraction(4 - m, 8)


def test_each_row_of_the_error_matrix_averages_a_half():
    matrix = lower_bounds.error_matrix(3)
    assert list(3 * matrix[0, :]) == [0, 1, 1, 2, 1, 2, 2, 3]
    assert matrix == matrix.T
    assert matrix * sympy.ones(8, 1) == 4 * sympy.ones(8, 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lower_bounds.rare_point([{1}, {2}], 0.1), "trivial"),
        (lambda: lower_bounds.shattered_points([{1}]), "single concept"),
        (lambda: lower_bounds.error_matrix(20), "1,099,511,627,776 entries"),
        (lambda: lower_bounds.sample_size(3, 1, 0.05), "0 < eps < 1"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()

import pytest
import sympy
from sympy import Rational, pi, sqrt

from pacsym import InputError, check, parse
from pacsym.derivation import StepError
from pacsym.theory import ball, ceiling, constant, finite_class, occam
from pacsym.theory.parameters import m


def same(expr, text):
    return sympy.simplify(sympy.expand_log(expr - parse(text).doit(), force=True)) == 0


@pytest.mark.parametrize(
    ("C", "eps", "delta", "usual", "sharp"),
    [(1000, 0.1, 0.05, 100, 94), ("3^10", 0.1, 0.05, 140, 133), (2**100, 0.01, 0.001, 7623, 7585)],
)
def test_finite_class_sample_sizes(C, eps, delta, usual, sharp):
    assert ceiling(finite_class.sample_size(C, eps, delta)) == usual
    assert ceiling(finite_class.sharp_sample_size(C, eps, delta)) == sharp
    bound = finite_class.failure_bound
    assert bound(sharp, C, eps) <= Rational(str(delta)) < bound(sharp - 1, C, eps)


def test_finite_class_formulas():
    assert same(finite_class.sample_size(), "(log(C) + log(1/delta))/eps")
    assert same(finite_class.sharp_sample_size(), "log(C/delta)/(-log(1 - eps))")


@pytest.mark.parametrize(
    ("size", "rest", "printed", "repaired"),
    [
        ((10, 5, 1), (0.5, 0.1, 0.05), 500060, 120174),
        ((20, 8, 1.5), (0.25, 0.05, 0.01), 2779748, 852662),
    ],
)
def test_occam_sample_sizes(size, rest, printed, repaired):
    K = occam.size_factor(*size)
    assert ceiling(occam.printed_sample_size(K, *rest)) == printed
    assert ceiling(occam.sample_size(K, *rest)) == repaired
    assert occam.least_sample_size(K, *rest) == repaired


def test_occam_is_symbolic_in_alpha_and_beta():
    formula = "log(1/delta)/((1-beta)*eps) + ((n*size)^alpha*log(2)/eps)^(1/(1-beta))"
    assert same(occam.sample_size(occam.size_factor()), formula)
    assert same(occam.sample_size(at_most=True) - occam.sample_size(), "log(2)/((1-beta)*eps)")


def test_the_printed_occam_bound_fails_where_the_repair_holds():
    values = (1, 0.95, 0.49, "exp(-3000000)")
    for threshold, status in [
        (occam.printed_sample_size, "refuted"),
        (occam.sample_size, "proved"),
    ]:
        bound = occam.failure_bound(ceiling(threshold(*values)), *values[:3])
        assert check(sympy.Le(bound, parse(values[3]), evaluate=False)).status == status


@pytest.mark.parametrize(
    ("eps", "digits"),
    [(1, "12.610894152097438748"), (0.5, "9.63412446204"), (0.1, "4.94779655749")],
)
def test_the_best_constant(eps, digits):
    assert abs(constant.best(eps).evalf(30) - Rational(digits)) < 10.0 ** (3 - len(digits))


@pytest.mark.parametrize("c", [12.611, 13])
def test_the_lemma_is_proved(c):
    assert constant.derivation(c)


def test_the_lemma_is_false_with_12_61():
    with pytest.raises(StepError):
        constant.derivation(12.61)
    d, eps, delta, size = 10000, 0.999999, "2^-73129", 292521
    assert ceiling(constant.sample_size(d, eps, delta, c=12.61)) <= size
    bound = constant.failure_bound(m, d, eps)
    assert check(sympy.Le(bound, parse(delta), evaluate=False), f"m = {size}").status == "refuted"


def test_ball_levels():
    levels = [ball.level(n, 0.5) for n in range(1, 100)]
    assert levels[:5] == [
        Rational(1, 2),
        pi / 8,
        sqrt(3) * pi / 16,
        pi**2 / 32,
        5 * sqrt(5) * pi**2 / 384,
    ]
    values = [float(level) for level in levels]
    assert values.index(min(values)) + 1 == 15
    assert [n for n, value in enumerate(values, 1) if value > 1] == list(range(86, 100))


def test_the_ball_formula_is_the_printed_one():
    printed = parse("pi^(n/2)*(sqrt(n)*h)^n/(gamma(n/2+1)*2^n)")
    assert check(sympy.Eq(ball.level(), printed, evaluate=False), ["n >= 1", "h > 0"])
    assert sympy.simplify(ball.critical_spacing() - sqrt(2 / (pi * sympy.E))) == 0


@pytest.mark.parametrize(
    ("function", "arguments", "name"),
    [
        (finite_class.sample_size, (1000, 1.5, 0.05), "eps"),
        (finite_class.sample_size, (0, 0.1, 0.05), "C"),
        (finite_class.sharp_sample_size, (10, 0.1, 0), "delta"),
        (occam.sample_size, (50, 1, 0.1, 0.05), "beta"),
        (occam.size_factor, (10, 5, 0), "alpha"),
        (constant.sample_size, (0, 0.1, 0.05), "d"),
        (constant.best, (2,), "eps"),
        (ball.level, (2.5, 0.5), "n"),
        (ball.level, (2, -1), "h"),
    ],
)
def test_a_parameter_out_of_range_is_named(function, arguments, name):
    with pytest.raises(InputError, match=f"^{name} must"):
        function(*arguments)

from contextlib import suppress

import pytest
import sympy
from sympy import Derivative, Function, Integral, Limit, Sum, oo

from pacsym import Derivation, InputError, check, parse, verify
from pacsym.derivation import StepError

x, n, i = sympy.symbols("x n i")
GROWTH = {"growth": r"\Pi", "P": r"\Pr[A]"}
# True, and out of reach of any proof search: Fermat's last theorem for cubes.
HARD = {"start": "abs(a^3 + b^3 - c^3)", "given": ["a > 0", "b > 0", "c > 0"], "integers": "a,b,c"}


def test_a_chain_of_terms_is_proved_with_certificates():
    chain = Derivation("C*(1-eps)^m", ["0 < eps < 1", "C >= 1", "m >= 1"])
    chain.step("<", "C*exp(-eps*m)").step("<=", "C*exp(-eps)")
    assert chain and chain.standing == "proved" and chain.rests_on == ()
    assert chain.conclusion == parse("C*(1-eps)^m < C*exp(-eps)")
    assert all(verify(step.verdicts[0].certificate) for step in chain.steps)


@pytest.mark.parametrize(
    ("signs", "overall"),
    [(["=", "="], "=="), (["=", "<="], "<="), (["<", "="], "<"), ([">=", ">", ">="], ">")],
)
def test_signs_compose(signs, overall):
    chain, level = Derivation(0), 0
    for sign in signs:
        level += ("<" in sign) - (">" in sign)
        chain.step(sign, level)
    assert chain.conclusion.rel_op == overall


def test_mixed_directions_are_refused_even_across_an_equality():
    chain = Derivation("x").step("<", "x + 1").step("=", "1 + x")
    with pytest.raises(InputError, match="cannot follow"):
        chain.step(">", "x")
    with pytest.raises(InputError, match="cannot follow"):
        Derivation("x > 1").step("=>", "x > 0").step("<==", "x > 2")


def test_a_false_step_fails_with_its_counterexample_and_leaves_the_chain_alone():
    chain = Derivation("k", "k >= 0")
    with pytest.raises(StepError, match="k = 1/2") as error:
        chain.step("<=", "k^2")
    assert error.value.verdict.counterexample == {"k": sympy.Rational(1, 2)}
    assert chain.steps == () and not chain


@pytest.mark.parametrize(("given", "status"), [([], "undefined"), (["x > 1", "x < 0"], "vacuous")])
def test_undefined_and_vacuous_steps_fail(given, status):
    with pytest.raises(StepError) as error:
        Derivation("x/x", given).step("=", "1")
    assert error.value.verdict.status == status


def test_an_unknown_step_is_never_shown_as_proved():
    hard = Derivation(**HARD, timeout=0.2).step(">", "0")
    assert not hard and hard.standing == "unknown"
    assert "proved" not in repr(hard) + hard.latex()
    user = Derivation(**HARD).step(">", "-1", using=hard)
    assert user.standing == "unknown"


def test_an_equivalence_is_checked_both_ways():
    assert Derivation("x > 1").step("=>", "x^2 > 1")
    with pytest.raises(StepError):
        Derivation("x > 1").step("<=>", "x^2 > 1")
    with pytest.raises(StepError):
        Derivation("x > 1").step("<==", "x^2 > 1")


def test_the_conclusion_of_a_chain_of_relations():
    chain = Derivation("a*x >= 1", "a > 0").step("<=>", "x >= 1/a", "divide", condition="a > 0")
    assert isinstance(chain.conclusion, sympy.Equivalent)
    assert "divide (as a > 0)" in repr(chain)
    chain.step("<==", "x >= 2/a")
    assert chain.conclusion.args == (parse("x >= 2/a"), parse("a*x >= 1"))


def test_a_side_condition_is_checked_too():
    with pytest.raises(StepError, match="x > 0"):
        Derivation("x + x").step("=", "2*x", condition="x > 0")


def test_cited_steps_are_listed_and_keep_the_chain_from_being_proved():
    chain = Derivation("P", ["growth(2*m) >= 1"], quantities=GROWTH)
    chain.cited("<=", "growth(2*m)/4", "symmetrisation").step("<", "growth(m*2)")
    assert [step.standing for step in chain.steps] == ["cited", "proved"]
    assert not chain and chain.rests_on == ("cited: symmetrisation",)
    assert chain.last == Function("growth")(2 * sympy.Symbol("m"))
    assert r"\Pr[A]" in chain.latex() and "hidden" not in chain.latex() + repr(chain)


def test_citing_does_not_get_false_algebra_through():
    with pytest.raises(StepError, match="refuted"):
        Derivation("exp(x)").cited("<=", "1 + x", "well known")


def test_a_false_step_about_a_quantity_names_it():
    with pytest.raises(StepError, match=r"growth\(m\) = "):
        Derivation("growth(m)", quantities=GROWTH).step("<=", "2*growth(m)")


def test_two_values_of_one_function_do_not_refute():
    chain = Derivation("growth(m)", "m == n", quantities=GROWTH).step("=", "growth(n)")
    assert chain.standing == "unknown"


def test_a_quantity_that_moves_with_an_index_is_not_taken_for_a_constant():
    with pytest.raises(InputError, match="depends on the index"):
        Derivation("sum(growth(i), i, 1, 2)", quantities=GROWTH)
    f = Function("f")
    with pytest.raises(InputError, match="outside what can be proved"):
        Derivation(Sum(f(i), (i, 1, 2))).step("=", 2 * f(i))


def test_a_derivation_serves_as_a_lemma_and_passes_on_what_it_rests_on():
    lemma = Derivation("P", "m > 0", quantities=GROWTH).cited("<=", "1/m", "Markov")
    chain = Derivation("2*P", "m >= 4").step("<=", "1/2", using=lemma)
    assert chain.standing == "cited" and chain.rests_on == ("cited: Markov",)
    with pytest.raises(StepError, match="m > 0"):
        Derivation("P", "m <= -1").step("<=", "0", using=lemma)


def test_a_lemma_about_integers_needs_integers():
    lemma = Derivation("k", integers="k").step("=", "floor(k)")
    with pytest.raises(InputError, match="integers"):
        Derivation("k").step("=", "floor(k)", using=lemma)


def test_hints_reach_the_search():
    assert Derivation("1 + x^2").step("<=", "exp(x^2)", using=check("1 + t <= exp(t)"))


@pytest.mark.parametrize(
    ("start", "result"),
    [
        (Integral(x**n, (x, 0, 1)), 1 / (n + 1)),
        (Limit((1 + n / x) ** x, x, oo), sympy.exp(n)),
        (Limit(n * sympy.log(x) / x, x, oo), 0),
        (Limit(n / x, x, 0), oo),
        (Derivative(n**3, n), 3 * n**2),
        (Sum(n / 2**i, (i, 0, oo)), 2 * n),
    ],
)
def test_sympy_computes_and_mpmath_agrees(start, result):
    chain = Derivation(start, "n > 0").computed("calculus")
    assert chain.last.doit() == result
    assert not chain and chain.rests_on == ("computed: calculus",)


def test_a_wrong_result_is_caught_numerically():
    with pytest.raises(StepError, match="mpmath gets"):
        Derivation(Integral(x**n, (x, 0, 1)), "n > 0").computed("a slip", "1/n")


def test_a_closed_form_that_fails_on_an_empty_sum_is_refuted():
    assert Derivation("sum(i, i, 1, n)", "n >= 0", "n").computed("Gauss").standing == "computed"
    with pytest.raises(StepError, match="refuted"):
        Derivation("sum(i, i, 1, n)", integers="n").computed("Gauss")


def test_mpmath_catches_a_limit_that_sympy_gets_wrong():
    with pytest.raises(InputError, match="mpmath gets|cannot evaluate"):
        Derivation(Limit(x**n - x, x, oo), "n > 1").computed("a limit")


def test_an_integral_is_not_taken_for_a_real_number():
    divergent = Integral(1 / x, (x, 0, 1))
    with suppress(StepError):
        assert not Derivation(divergent).step("<", divergent + 1)
    endless = Limit(x, x, oo)
    with pytest.raises(InputError, match="outside what can be proved"):
        Derivation(endless).step("<", endless + 1)


def test_symbols_bring_their_assumptions_and_come_back():
    p = sympy.Symbol("p", positive=True)
    chain = Derivation(p, p > 0).step("<", 2 * p)
    assert chain and chain.last == 2 * p
    with pytest.raises(InputError, match="two different symbols"):
        chain.step("<", 3 * sympy.Symbol("p"))


def test_a_reason_stays_text_and_wraps():
    reason = r"} \href{x}{y} $a$ 5% `1/x` " + "word " * 60
    latex = Derivation("x").step("=", "x", reason).latex()
    assert r"\href" not in latex and "$a" not in latex and r"\%" in latex
    assert r"\frac{1}{x}" in latex
    assert max(part.count("word") for part in latex.split(r"\\")) < 20


@pytest.mark.parametrize(
    ("start", "sign", "line", "message"),
    [
        ("x", "!=", "x + 1", "signs in a chain of terms"),
        ("x > 0", "<=", "x > 1", "signs in a chain of relations"),
        ("x", "<", "x < 1", "expected a term"),
        ("x > 0", "=>", "x", "no relation"),
        ("x", "<", "growth(x)", "unknown function"),
    ],
)
def test_bad_input(start, sign, line, message):
    with pytest.raises(InputError, match=message):
        Derivation(start).step(sign, line)


@pytest.mark.parametrize(
    ("start", "typed", "line", "sign"),
    [
        ("x", r"\leq", "x + 1", "<="),
        ("x", "≥", "x - 1", ">="),
        ("x", "=", "2*x - x", "="),
        ("x > 1", r"\Rightarrow", "x > 0", "=>"),
        ("x > 1", r"\iff", "2*x > 2", "<=>"),
    ],
)
def test_a_sign_may_be_latex_or_unicode(start, typed, line, sign):
    assert Derivation(start).step(typed, line).steps[0].sign == sign

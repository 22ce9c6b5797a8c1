"""A derivation proves nothing but what its lines say."""

from contextlib import suppress

import pytest
import sympy
from sympy import Function, Integral, Limit, Sum, oo

from pacsym import Derivation, InputError
from pacsym.derivation import StepError

x, n, i = sympy.symbols("x n i")
F = {"f": "f"}


def is_proved(start, sign, line, given=(), **options):
    with suppress(StepError):
        return bool(Derivation(start, given, **options).step(sign, line))
    return False


@pytest.mark.parametrize("start", ["log(x)", "log(x) <= log(x)"])
def test_a_derivation_with_no_step_lends_nothing(start):
    with pytest.raises(InputError, match="no step"):
        Derivation("x").step(">", "0", using=Derivation(start))


def test_a_lemma_about_a_free_name_says_nothing_of_a_defined_one():
    lemma = Derivation("s").step("=", "s")
    with pytest.raises(StepError, match="refuted"):
        Derivation("x", "let s = log(x)").step(">", "0", using=lemma)


@pytest.mark.parametrize(
    ("start", "line"),
    [
        ("f(E)", "f(e)"),
        ("f(x/x)", "f(1)"),
        ("f(sqrt(x)^2)", "f(x)"),
        ("f(exp(log(x)))", "f(x)"),
        ("f(0*log(x))", "f(0)"),
        ("f(1/x)", "f(1/x)"),
        ("0*f(f(1/x))", "0"),
        ("f(I^2)", "f(-1)"),
    ],
)
def test_two_applications_are_one_only_if_the_kernel_says_so(start, line):
    assert not is_proved(start, "=", line, quantities=F)


@pytest.mark.parametrize(
    ("start", "line"),
    [("f(x + x)", "f(2*x)"), ("f(y*log(x))", "f(log(x)*y)"), ("f(x/2)", "f(0.5*x)")],
)
def test_equal_arguments_give_one_quantity(start, line):
    assert is_proved(start, "=", line, "x > 0", quantities=F)


@pytest.mark.parametrize("letter", ["Π", r"\Pi", "Pi"])
def test_a_quantity_is_a_function_in_every_syntax(letter):
    start, line = f"{letter}(4*m)", f"2*{letter}(2*m)"
    assert not is_proved(start, "=", line, quantities={"Pi": r"\Pi"})
    assert is_proved(start, "=", "Pi(m*4)", quantities={"Pi": r"\Pi"})


def test_a_quantity_of_a_random_variable_is_not_a_constant():
    with pytest.raises(InputError, match="function f"):
        Derivation("E[f(X)]", "random X", quantities=F)


def test_a_step_that_fails_and_a_hint_leave_no_assumption_behind():
    positive = sympy.Symbol("y", positive=True)
    chain = Derivation("0")
    with pytest.raises(StepError):
        chain.step(">", positive)
    chain.step("<", "1", using=sympy.Le(positive, positive + 1, evaluate=False))
    with pytest.raises(StepError):
        chain.step("<", "1 + y")
    assert chain.given == ()


@pytest.mark.parametrize(
    ("start", "sign", "line"),
    [
        (Integral(x, (x, 0, 1)), "=", "5"),
        (Integral(x**n, (x, 0, 1)), ">=", "1/n"),
        (Sum(1 / i**2, (i, 1, oo)), "<=", "3/2"),
        (Limit((1 + 1 / x) ** x, x, oo), "=", "3"),
        (sympy.Derivative(n**2, n), "=", "n"),
        (sympy.zeta(2), "<", "1"),
    ],
)
def test_a_cited_step_that_a_number_refutes_fails(start, sign, line):
    with pytest.raises(StepError):
        Derivation(start, "n > 0").cited(sign, line, "a table")


@pytest.mark.parametrize(
    ("start", "sign", "line"),
    [
        (Integral(x, (x, 0, 1)), "=", "1/2"),
        (Limit(1 / sympy.log(sympy.log(x)), x, oo), "=", "0"),
        (Limit(x, x, oo), "=", oo),
        (Integral(Function("g")(x), (x, 0, 1)), "=", "5"),
    ],
)
def test_a_cited_step_that_no_number_refutes_stands(start, sign, line):
    assert Derivation(start).cited(sign, line, "a table").standing == "cited"


def test_a_name_means_one_thing_in_all_the_lines():
    with pytest.raises(InputError, match="one name in plain text"):
        Derivation("LS − 1").step("<", "LS")
    with pytest.raises(InputError, match=r"write that line as a\[1\]"):
        Derivation("a_1").step("=", "sum(a_t, t, 1, 1)")

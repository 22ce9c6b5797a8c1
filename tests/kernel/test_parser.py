import random
from contextlib import suppress
from fractions import Fraction

import pytest

from pacsym.kernel import limits
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.parser import parse, parse_formula, parse_name, parse_term
from pacsym.kernel.language.terms import Num, Var, app, substitute, variables
from pacsym.syntax.plain import to_plain
from tests.kernel.oracle import random_term


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("a - b - c", "(a - b) - c"),
        ("a/b/c", "(a/b)/c"),
        ("a/b*c", "(a/b)*c"),
        ("a + b*c^d", "a + (b*(c^d))"),
        ("a^b^c", "a^(b^c)"),
        ("-a^2", "-(a^2)"),
        ("2^-a*b", "(2^(-a))*b"),
        ("a*-b + +c", "(a*(-b)) + c"),
        ("a**b = ln(epsilon)", "a^b == log(eps)"),
        ("lambertw(x)", "lambertw(x, 0)"),
        ("n!=3", "n != 3"),
    ],
)
def test_precedence_and_spellings(text, same):
    assert parse(text) == parse(same)


def test_the_tree_is_as_typed():
    assert parse("x/x - -1") == app("sub", app("div", Var("x"), Var("x")), app("neg", Num(1)))
    chain = parse_formula("0 < x <= y")
    assert [to_plain(relation) for relation in chain.relations] == ["0 < x", "x <= y"]


@pytest.mark.parametrize(
    ("text", "top", "bottom"),
    [("0.1", 1, 10), ("12.611", 12611, 1000), (".5E+1", 5, 1), ("2.", 2, 1), ("1e-30", 1, 10**30)],
)
def test_decimals_are_exact(text, top, bottom):
    assert parse(text) == Num(Fraction(top, bottom))


@pytest.mark.parametrize("name", ["N", "E", "LS", "beta", "lambda", "gamma", "x_1", "e1"])
def test_every_other_name_is_a_variable(name):
    assert parse(name) == Var(parse_name(f" {name} "))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected a number, a name or a bracket, but found the end"),
        ("x + * y", "but found '*'"),
        ("2x", "an operator is missing before 'x': products need *"),
        ("2(x)", "an operator is missing before '('"),
        ("(x", "expected a closing bracket, but found the end"),
        ("x)", "it closes no bracket"),
        ("exp()", "but found ')'"),
        ("n!", "write factorial(n)"),
        ("|x|", "write abs(x)"),
        ("[x]", "use round brackets"),
        ("x =< 1", "write <="),
        ("x => 1", "write >="),
        ("1,000", "write numbers without commas"),
        ("x > 0 & y > 0", "pass each condition on its own"),
        ("x $ y", "expected an operator, but found '$'"),
        ("٣", "expected a number"),
        ("log x", "log is a function: write log(...)"),
        ("m(1 - x)", "unknown function 'm': for a product write m*(...)"),
        ("__import__('os')", "unknown function '__import__'"),
        ("log(x, 2)", "for base b write log(x)/log(b)"),
        ("binomial(n)", "binomial takes 2 arguments, not 1"),
        ("max(x)", "max takes two or more arguments, not 1"),
        ("lambertw(x, 1)", "the real branches of lambertw are 0 and -1"),
        ("sum(1, e, 1, 2)", "with a name as the index"),
        pytest.param("1e4001", "too many digits", id="exponent"),
        pytest.param("9" * (limits.NUMBER_DIGITS + 1), "too many digits", id="digits"),
        pytest.param("x" * (limits.FORMULA_CHARACTERS + 1), "is longer than", id="length"),
        pytest.param("(" * 5000 + "x" + ")" * 5000, "levels deep", id="brackets"),
        pytest.param("-" * 5000 + "x", "levels deep", id="signs"),
        pytest.param("x^" * 5000 + "x", "levels deep", id="tower"),
        pytest.param("x+" * 5000 + "x", "operations: split it up", id="height"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(InputError) as caught:
        parse(text)
    assert message in str(caught.value)


def test_the_message_points_at_the_place():
    with pytest.raises(InputError) as caught:
        parse("1 + 2x\x1b")
    assert str(caught.value).splitlines()[1:] == ["  1 + 2x ", "       ^"]


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (parse_term, "x < 1", "is a relation"),
        (parse_formula, "x", "has no relation"),
        (parse_name, "pi", "not the name of a variable"),
        (parse_name, "(x)", "not the name of a variable"),
    ],
)
def test_the_wrong_kind_of_text(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_input_at_the_limits_is_read():
    depth = limits.BRACKET_DEPTH - 1
    assert parse("(" * depth + "x" + ")" * depth) == Var("x")
    assert parse("9" * limits.NUMBER_DIGITS) == Num(Fraction(10**limits.NUMBER_DIGITS - 1))
    assert variables(parse("+".join(["x"] * limits.TERM_HEIGHT))) == ("x",)


def test_printing_and_reading_give_the_same_term():
    rng = random.Random(1)
    for _ in range(500):
        term = parse(random_term(rng, 4))
        assert parse(to_plain(term)) == term


def test_damaged_text_is_refused_or_read_back_the_same(seed=2, count=2000):
    rng, read = random.Random(seed), 0
    for _ in range(count):
        text = list(f"{random_term(rng, 2)} <= {random_term(rng, 1)}")
        for _ in range(rng.randint(1, 3)):
            text[rng.randrange(len(text))] = rng.choice([*"()*^-+,.=!<e09x \n\0é", "", "1e999"])
        with suppress(InputError):
            formula = parse("".join(text))
            read += 1
            assert parse(to_plain(formula)) == formula
    assert count / 50 < read < count / 2


def test_an_index_is_bound_in_the_summand_only_and_captures_nothing():
    term = parse_term("sum(i*x*i_, i, 1, i)")
    assert variables(term) == ("i", "i_", "x")
    moved = substitute(term, {"x": Var("i"), "i": Var("n")})
    assert to_plain(moved) == "sum(i__*i*i_, i__, 1, n)"

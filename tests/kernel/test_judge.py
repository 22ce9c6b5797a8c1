import pytest

from pacsym.kernel.language.parser import parse_formula, parse_term
from pacsym.kernel.language.terms import Statement
from pacsym.kernel.numeric.evaluate import judge


def finding(claim, given=(), integers=(), **point):
    statement = Statement(parse_formula(claim), tuple(map(parse_formula, given)), integers)
    return judge(statement, {name: parse_term(text) for name, text in point.items()})


@pytest.mark.parametrize(
    "claim",
    [
        "0^0 == 1",
        "(-2)^3 == -8",
        "(-2)^(log(4)/log(2)) == 4",
        "0.1 + 0.2 == 0.3",
        "sqrt(2)^2 == 2",
        "(1/e)*log(1/e) == -1/e",
        "floor(exp(log(3))) == 3",
        "sum(1/0, i, 1, 0) == 0",
        "sum(sum(i, i, 1, i), i, 1, 3) == 10",
        "binomial(3, 4) == binomial(3, -1) == 0",
        "binomial(-2, 3) == -4",
        "gamma(1/2)^2 == pi",
        "gamma(-1/2) < 0",
        "lambertw(-0.1, -1) < -1 < lambertw(-0.1, 0)",
        "exp(2^-68) > 1",
        "0 < exp(-1000) < 1e-400",
        "0 < exp(-10^39) < 1",
    ],
)
def test_true_claims(claim):
    assert finding(claim) == "true"


@pytest.mark.parametrize("claim", ["sqrt(2)^2 < 2", "exp(log(3)) != 3", "0 < 1 < 1", "0^0 == 0"])
def test_false_claims(claim):
    assert finding(claim) == "false"


@pytest.mark.parametrize(
    "term",
    [
        "0*(1/0)",
        "(1/0)^0",
        "0^(-1)",
        "(-8)^(1/3)",
        "1/(sqrt(2)^2 - 2)",
        "exp(log(-1))",
        "factorial(-1)",
        "sum(1, i, 1/2, 3)",
        "sum(1/i, i, -1, 1)",
        "lambertw(-0.37)",
        "lambertw(0, -1)",
    ],
)
def test_undefined_claims(term):
    assert finding(f"{term} > 10") == "undefined"


@pytest.mark.parametrize(
    "claim",
    [
        "lambertw(1)*exp(lambertw(1)) < 1",
        "1/(lambertw(1)*exp(lambertw(1)) - 1) < 0",
        "sum(1/i, i, 1, 10^12) < 0",
        "floor(pi*1e4000*1e4000) - pi*1e4000*1e4000 > 0",
        "((1 + pi)^1e3000)^1e3000 - exp(exp(exp(1e9))) > 0",
    ],
)
def test_what_cannot_be_told_is_undecided(claim):
    assert finding(claim) == "undecided"


def test_a_counterexample_must_satisfy_the_givens():
    assert finding("x > 1", ["x > 0"], x="1/2") == "false"
    assert finding("x > 1", ["x > 0"], x="0") == "outside"
    assert finding("x > 1", ["1/x != 5"], x="0") == "outside"
    assert finding("x > 1", [], ("x",), x="1/2") == "outside"
    assert finding("0*x > 1", x="log(0)") == "outside"
    assert finding("x > 1", x="y", y="0") == "outside"
    assert finding("x > 1") == "outside"

"""A term that a step brings in must be in scope, and is first proved defined."""

import pytest

from pacsym.kernel.errors import Rejected
from pacsym.kernel.proof.certificate import walk
from tests.kernel.forging import (
    CLAIM,
    Proof,
    add,
    cases,
    concave,
    have,
    induct,
    instance,
    limit,
    monotone,
    multiply,
    put,
    split,
    step,
    termwise,
)


def steps_that_bring_in(term):
    summed = f"sum(i*{term}, i, 1, n)"
    return [
        have(term),
        cases(term),
        step("contrapose", term=term, sign=">"),
        instance("Lambert W, branch 0", x=term),
        add(term),
        multiply(term, 1, term, -1, "x", 1),
        step("order", term=term, function="exp"),
        step("power", term=term, degree=3),
        step("let", name="t", term=term),
        put("x", term),
        put(f"abs({term})", "x"),
        monotone(term),
        monotone("0", term),
        limit(term),
        concave(term, "1"),
        concave("0", term),
        induct(f"floor({term})"),
        induct("0", term),
        step("floor", term=term),
        split(summed, "0"),
        split("sum(i, i, 1, n)", f"floor({term})"),
        termwise(summed),
    ]


def first_goal_after(new_step):
    """The first goal that a step leaves, when it is applied to x > 0 with nothing known."""
    certificate = Proof("x + 0*y*n > 0", integers="n").certificate()
    inferences = walk({**certificate, "steps": [CLAIM, new_step]}, {})
    next(inferences)
    goal = next(inferences).premises[0]
    return f"{goal.poly} {goal.sign} 0"


@pytest.mark.parametrize("new_step", steps_that_bring_in("log(y)"), ids=str)
def test_each_rule_first_asks_that_a_new_term_is_defined(new_step):
    assert first_goal_after(new_step) == "y > 0"


@pytest.mark.parametrize("new_step", steps_that_bring_in("z"), ids=str)
def test_each_rule_refuses_a_variable_that_is_not_in_scope(new_step):
    with pytest.raises(Rejected, match="not in scope"):
        first_goal_after(new_step)


@pytest.mark.parametrize(
    ("term", "condition"),
    [
        ("y^(-1)", "y != 0"),
        ("y^(1/2)", "y >= 0"),
        ("y^(-1/2)", "y > 0"),
        ("(y + 1)^(-2)", "1 + y != 0"),
        ("y^x", "y >= 0"),
        ("y^n", "y != 0"),
        ("exp(abs(log(y)))", "y > 0"),
        ("gamma(y)", "y > 0"),
        ("lambertw(y, 0)", "exp(1)^(-1) + y >= 0"),
        ("lambertw(y^2, -1)", "-1*y^(2) > 0"),
        ("sum(i^(-1), i, 0, n)", "j != 0"),
        ("sum(i, i, floor(log(y)), n)", "y > 0"),
        ("sum(i, i, 0, floor(log(y)))", "y > 0"),
    ],
)
def test_what_a_new_term_needs_in_order_to_be_defined(term, condition):
    assert first_goal_after(have(term)) == condition


@pytest.mark.parametrize("term", ["binomial(n, y)", "sum(i, i, y, n)", "sum(i, i, 0, n/2)"])
def test_a_new_term_that_needs_an_integer(term):
    with pytest.raises(Rejected, match="not known to be an integer"):
        first_goal_after(have(term))

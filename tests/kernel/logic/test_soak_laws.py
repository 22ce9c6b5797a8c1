"""A clean wide soak means something only if it uses each rule, and can tell a false claim."""

import pytest

from benchmarks.support.wide_trial import Claim, finding, laws, run_trial
from pacsym.kernel.logic.rules import RULES
from pacsym.kernel.models.model import Model
from pacsym.syntax.reading import read_statement


@pytest.mark.slow
def test_the_laws_use_every_rule_and_withstand_the_attack():
    used = set()
    for (claim, *given), integers, outline in laws():
        statement = read_statement(claim, given, integers, "plain")
        _, rules, findings = run_trial(Claim(0, statement, outline), effort=0.02)
        assert findings == []
        used |= rules
    assert used >= set(RULES)


@pytest.mark.parametrize(
    ("claim", "seen"),
    [
        ("integral(1/sqrt(x), x, 0, 1) < 1.9", "false by estimates"),
        ("integral(exp(x), x, 0, -oo) < -0.9", "true by estimates"),
        ("integral(exp(-x), x, oo, 0) > -0.9", "false by estimates"),
        ("integral(log(x), x, -1, 1) < 0", "undefined"),
        ("sum(k/2^k for k in 1..oo) < 1.99", "false by estimates"),
        ("sum(k/2^k for k in 1..oo) < 2", "unsure"),
        ("sum(1/k for k in 1..oo) < 9", "unsure"),
    ],
)
def test_the_evaluator_judges_a_series_or_an_integral_only_by_a_margin(claim, seen):
    assert finding({"claim": claim, "given": [], "integers": []}, Model()) == seen

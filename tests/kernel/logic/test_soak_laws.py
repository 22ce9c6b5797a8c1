"""A clean wide soak says nothing of a rule that none of its proofs used."""

import pytest

from benchmarks.support.wide_trial import Claim, laws, run_trial
from pacsym.kernel.logic.rules import RULES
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

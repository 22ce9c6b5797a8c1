"""The soak's oracle must catch a wrong verdict, or a clean soak would mean nothing."""

import random

import pytest

from benchmarks.support import mutate
from benchmarks.support.attack import attack
from benchmarks.support.trees import Problem
from benchmarks.support.trial import as_case, run_trial


def breaks(case):
    return attack(Problem.from_case(case), False, random.Random(0), 100)[0] is not None


@pytest.mark.parametrize(
    "case",
    [
        {"claim": "1 + x < exp(x)"},
        {"claim": "x/x == 1", "given": ["x >= 0"]},
        {"claim": "log(2*x) > log(2) + log(x)", "given": ["x > 0"]},
        {"claim": "exp(-x) < y", "given": ["0 < y < 1", "x >= log(1/y)"]},
        {"claim": "sum(1, i, 1, n) == n", "integers": ["n"]},
    ],
    ids=lambda case: case["claim"],
)
def test_the_attack_breaks_false_claims(case):
    assert breaks(case)


def test_the_attack_spares_the_laws():
    for law in (*mutate.laws(), *mutate.laws("long_laws")):
        case = as_case(law)
        assert attack(Problem.from_case(case), False, random.Random(0), 8)[0] is None, case


def test_a_short_soak_finds_nothing_wrong():
    for number in range(20):
        findings = run_trial(f"test-{number}", effort=0.005).findings
        assert [found for found in findings if found["problem"] != "unconfirmed"] == []

"""Verdicts repeat, and stay right on input near the limits."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from pacsym import InputError, check

CASES = Path(__file__).parents[1] / "cases"
REPEAT = """
import json, sys
from pacsym.checking.decide import decide
from pacsym.checking.verbs import read_record
for case in json.load(sys.stdin):
    verdict = decide(read_record(case), effort=0.02)
    print(json.dumps([case["id"], verdict.to_json() | {"seconds": 0}, verdict.certificate]))
"""


def load(name):
    return [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text().splitlines()]


def test_order_and_hash_seed_change_nothing():
    def run(cases, seed):
        environment = os.environ | {"PYTHONHASHSEED": seed}
        output = subprocess.check_output(
            [sys.executable, "-c", REPEAT], input=json.dumps(cases), env=environment, text=True
        )
        return sorted(output.splitlines())

    cases = load("claims")[::14]
    assert run(cases, "1") == run(cases[::-1], "2")


@pytest.mark.parametrize(
    ("claim", "truth"),
    [
        ("10^10^10 <= 1", "refuted"),
        ("10^10^10^10^10 > 1", "proved"),
        ("factorial(10^12) < 10^100", "refuted"),
        ("factorial(factorial(1000)) > 0", "proved"),
        ("binomial(10^30, 10^15) < 1", "refuted"),
        ("sum(1/i, i, 1, 10^15) < 1", "refuted"),
        ("(x + y + 1)^100000 >= 0", "proved"),
        ("sin(10^10^10) <= 1", "proved"),
        ("cos(10^4000*pi) < 1", "refuted"),
        ("harmonic(10^10^10) < 1", "refuted"),
        ("Phi(-10^10^10) > 0", "proved"),
        ("exp(" * 50 + "x" + ")" * 50 + " > 0", "proved"),
        (" + ".join(["x"] * 195) + " < 1", "refuted"),
    ],
    ids=lambda value: value[:24],
)
def test_huge_input_gets_the_right_verdict_or_none(claim, truth):
    assert check(claim, timeout=1).status in (truth, "unknown")


@pytest.mark.parametrize(
    "claim", ["(" * 999 + "x" + ")" * 999, "x+" * 999 + "x", "x" * 99_999], ids=len
)
def test_input_past_the_limits_is_refused(claim):
    with pytest.raises(InputError, match="nests|longer"):
        check(f"{claim} > 0")

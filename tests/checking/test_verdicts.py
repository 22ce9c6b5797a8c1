"""No claim of the case files may lose its verdict.

cases/exceptions.json lists those that are not decided yet, and those that take more than about
0.04 s. `make test` runs the slow ones too; by hand, pass `-m ""`.
"""

import json
from pathlib import Path

import pytest

from pacsym.checking.decide import decide, replay_certificate
from pacsym.checking.verbs import read_record
from pacsym.kernel.language.terms import is_scalar
from pacsym.search.prove.prover import prove

CASES = Path(__file__).parents[1] / "cases"
EXCEPTIONS = json.loads((CASES / "exceptions.json").read_text(encoding="utf-8"))


def decided():
    for name, listed in EXCEPTIONS.items():
        for line in (CASES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines():
            if (case := json.loads(line))["id"] not in listed["undecided"]:
                marks = [pytest.mark.slow] * (case["id"] in listed["slow"])
                yield pytest.param(case, id=f"{name}/{case['id']}", marks=marks)


def status(case):
    statement = read_record(case)
    # This spares the search for a counterexample that would come first.
    is_direct = case["expect"] == "proved" and is_scalar(statement)
    if is_direct and (certificate := prove(statement).certificate):
        return replay_certificate(statement, certificate).status
    return decide(statement).status


@pytest.mark.parametrize("case", list(decided()))
def test_a_claim_keeps_its_verdict(case):
    assert status(case) == case["expect"]

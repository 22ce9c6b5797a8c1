"""The methods for hard scalar claims: some claims for each, and what none of them may prove."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from pacsym.checking.explain import explain
from pacsym.checking.verbs import read_record
from pacsym.kernel.language.terms import Formula, app, number
from pacsym.kernel.proof.certificate import replay
from pacsym.search.hints import Hints
from pacsym.search.prove.prover import Search, prove

LINES = (Path(__file__).parents[1] / "cases" / "methods.jsonl").read_text().splitlines()
CASES = {case["id"]: read_record(case) for case in map(json.loads, LINES)}
KINDS = {
    "Schur's inequality": "olympiad-2",
    "a cyclic sum with equality off the centre": "olympiad-15",
    "a cusp at the boundary": "olympiad-3",
    "the sides of a triangle": "olympiad2-17",
    "a curved constraint that can be solved": "olympiad-23",
    "a constraint that fixes the scale": "olympiad-19",
    "a constraint that bounds the scale": "olympiad2-19",
    "roots of the variables": "olympiad-31",
    "radicals from above": "olympiad-16",
    "radicals from below": "olympiad-17",
    "cube roots": "olympiad-40",
    "squares with irrational points of equality": "olympiad-14",
    "squares with a multiplier": "products-13",
    "products of facts": "products-6",
    "a rearrangement of logarithms": "olympiad-44",
    "high powers": "products2-1",
    "a minimax polynomial": "analytic-5",
    "equality of high order": "analytic-15",
    "equality at pi/2": "analytic-17",
    "a box": "analytic2-19",
    "Kearns-Saul": "analytic-1",
    "the exponential series": "counting-3",
    "the logarithm's series": "counting2-3",
    "the arctangent's series": "analytic2-10",
    "a reflected binomial sum": "counting-10",
    "a binomial mean": "counting2-6",
    "a binomial sum without its ends": "counting2-7",
}


def proof(statement, **options):
    attempt = prove(statement, **options)
    assert attempt.certificate, attempt.stuck
    theorem = replay(json.loads(json.dumps(attempt.certificate)))
    assert theorem.statement == statement
    return attempt.certificate


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_proved_and_explained(kind):
    assert explain(proof(CASES[KINDS[kind]])).startswith("- ")


@pytest.mark.parametrize("name", ["olympiad-15", "olympiad-16", "products-13", "analytic-17"])
def test_a_tight_claim_moved_a_little_is_not_proved(name):
    (left, right), (sign,) = CASES[name].claim.terms, CASES[name].claim.signs
    moved = app("add" if "<" in sign else "sub", left, app("div", number(1), number(10**6)))
    false = replace(CASES[name], claim=Formula((moved, right), (sign,)))
    assert prove(false, effort=0.07, prune=False).certificate is None


def test_the_tangent_line_trick_works_for_any_smooth_function():
    given = ["a > 0", "b > 0", "c > 0", "d > 0", "a + b + c + d == 4"]
    claim = "a*log(a) + b*log(b) + c*log(c) + d*log(d) >= 0"
    proof(read_record({"claim": claim, "given": given}), effort=0.15)


def test_a_missing_solver_only_loses_its_method(monkeypatch):
    for module in ("semidefinite", "fitting"):
        monkeypatch.delitem(sys.modules, f"pacsym.search.prove.polynomial.{module}", raising=False)
    for module in ("clarabel", "numpy"):
        monkeypatch.setitem(sys.modules, module, None)
    proof(CASES["olympiad-2"])
    for name in ("olympiad-14", "olympiad-17"):
        assert prove(CASES[name], effort=0.08).stuck


def test_unlinked_givens_are_left_out_unless_they_are_absurd():
    given = ["x > 1", "u*v > 1", "u > 0"]
    steps = proof(read_record({"claim": "x^2 > x", "given": given}))["steps"]
    assert [step["position"] for step in steps if step["rule"] == "given"] == [0]
    assert replay(proof(read_record({"claim": "x < 0", "given": [*given, "v < 0"]}))).vacuous


def test_a_search_goes_on_from_its_last_attempt():
    search, statement = Search(), CASES["olympiad-16"]
    assert search.attempt(statement, Hints(), 0.02).certificate is None
    assert replay(search.attempt(statement, Hints(), 1).certificate).statement == statement

"""The search for counterexamples. mpmath confirms each point, apart from the kernel."""

import json
from pathlib import Path

import pytest

from benchmarks.support import oracle
from benchmarks.support.trees import Problem
from pacsym.checking.report import point_as_text
from pacsym.checking.stages import DEEP_SEARCH, GLANCE, SEARCH
from pacsym.checking.verbs import read_record
from pacsym.search.refute import find_counterexample, find_example, find_undefined
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import read_statement

CASES = [
    json.loads(line)
    for name in ("core", "claims", "traps", "slips")
    for line in (Path(__file__).parents[1] / "cases" / f"{name}.jsonl").read_text().splitlines()
]
FAILING = [case for case in CASES if case["expect"] in ("refuted", "undefined")]


def search(find, statement):
    points = (find(statement, effort) for effort in (GLANCE, SEARCH, DEEP_SEARCH))
    return next((point for point in points if point is not None), None)


@pytest.mark.parametrize("case", FAILING, ids=lambda case: case["id"])
def test_finds_where_each_failing_case_fails(case):
    refuted = case["expect"] == "refuted"
    point = search(find_counterexample if refuted else find_undefined, read_record(case))
    assert point is not None
    finding = oracle.confirm(Problem.from_case(case), {x: to_plain(point[x]) for x in point})
    assert finding == ("false" if refuted else "undefined")


def test_true_cases_have_an_example_and_no_counterexample():
    for case in CASES:
        if case["expect"] == "proved":
            statement = read_record(case)
            assert find_counterexample(statement, GLANCE) is None, case["id"]
            assert find_example(statement, GLANCE) is not None, case["id"]


@pytest.mark.parametrize(
    ("claim", "given", "integers", "expected"),
    [
        ("k <= k^2", ["k >= 0"], "", "k = 1/2"),
        ("n^2 <= 2^n", ["n >= 1"], "n", "n = 3"),
        ("sqrt(x^2) <= x", [], "", "x = -1"),
        ("1/x <= 1/y", ["x >= y", "x != 0", "y != 0"], "", "x = 1, y = -1"),
        ("x*log(x) > -1/e", ["x > 0"], "", "x = 1/e"),
        ("x <= 1.618", ["x^2 = x + 1"], "", "x = (sqrt(5) + 1)/2"),
        ("1 - x >= exp(-2*x)", ["0 <= x <= 0.8"], "", "x = 0.8"),
        ("(1 + 1/n)^n <= 2.71828182", ["n >= 1"], "n", "n = 10^9"),
    ],
)
def test_the_counterexample_is_simple(claim, given, integers, expected):
    point = search(find_counterexample, read_statement(claim, given, integers))
    assert point_as_text(point) == expected


def test_contradictory_givens_have_no_example():
    assert find_example(read_statement("x > 0", ["n < x < n + 1"], "x, n"), 0.02) is None


def test_many_variables_in_one_chain():
    chain = " < ".join(f"x{i}" for i in range(14))
    assert search(find_counterexample, read_statement("x13 <= 2*x0", [f"1 < {chain}"]))


def test_a_tiny_bound_on_an_integer_does_not_abort_flint():
    statement = read_statement("n >= 2", ["n >= exp(-10^39)"], "n")
    assert point_as_text(search(find_counterexample, statement)) == "n = 1"

"""Steps about series and integrals: true ones are proved with no hints, and false ones are not."""

import json
from pathlib import Path

import pytest

from pacsym.kernel.logic.replay import replay
from pacsym.search.logic.prover import prove
from pacsym.syntax.reading import read_statement

LINES = (Path(__file__).parents[1] / "cases" / "analysis.jsonl").read_text().splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}
# One for each method. The rest are slow.
QUICK = {
    "halves",
    "geometric-mean",
    "confidence-budget",
    "inverse-squares-tail",
    "exponential-remainder",
    "chaining-constant",
    "truncated-return",
    "product-below-exponential",
    "gaussian-integral",
    "gaussian-tail",
    "gamma-integral",
    "log-singularity",
    "absolute-loss",
    "increasing-sum-above",
    "rescaling",
    "no-closed-form",
    "digits-of-an-integral",
    "mean-from-a-tail-bound",
}
OPEN = {
    "jensen-exponential",
    "lipschitz-quadrature",
    "log-squared-series",
    "maximum-by-tails",
    "poisson-tail",
    "telescoping-product",
    "trapezoid-above",
    "value-difference",
}


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=() if name in QUICK else pytest.mark.slow)
        for name in CASES
        if name not in OPEN
    ],
)
def test_a_true_step_is_proved(name):
    case = CASES[name]
    statement = read_statement(case["claim"], case["given"], case["integers"])
    proved = replay(prove(statement).certificate)
    assert proved.statement == statement
    assert not proved.vacuous


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("sum(1/k, k, 1, oo) >= 0", []),
        ("sum((-1)^k/k, k, 1, oo) <= 0", []),
        ("sum(q^k, k, 0, oo) == 1/(1 - q)", ["0 < q <= 2"]),
        ("sum(k/(k + 1) - (k + 1)/(k + 2), k, 1, oo) == 1/2", []),
        ("integral(1/x^2, x, -1, 1) == -2", []),
        ("integral(1/x, x, -1, 1) == 0", []),
        ("integral(x, x, -oo, oo) == 0", []),
        ("integral(x^(-p), x, 1, oo) == 1/(p - 1)", ["p > 0", "p != 1"]),
        ("integral(x^2, x, a, b) >= 0", []),
        ("sum(ind(i == j) - ind(i == j + 1) for i in 1..oo for j in 1..oo) == 0", []),
    ],
)
def test_a_false_or_undefined_step_is_not(claim, given):
    assert prove(read_statement(claim, given, []), effort=0.1).certificate is None

"""The search for models, on the labelled steps. benchmarks/models.py runs all of them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from pacsym.kernel.language.terms import is_scalar
from pacsym.kernel.models.judge import judge
from pacsym.search import models
from pacsym.syntax.reading import read_statement

CASES = Path(__file__).parents[1] / "cases"
FINDINGS = {"refuted": "false", "undefined": "undefined", "proved": None}
# Not found at a fifth of the full effort.
HARD = """
pairwise-by-equations simpson symmetric-from-three-moments subgaussian-sum-dependent
smooth-upper-model entropy-below-one orthonormal-parseval orthonormal-sum double-integral
contraction-with-absolute-value realisable-rate-for-noisy dice-sum tail-to-mean
supremum-of-a-sequence unbounded-supremum weighted-majority-constant even-terms-only
log-harmonic exponential-density-mean tight-exponential-integral lower-chernoff-without-two
explore-then-commit maurey-mean
"""


def wide_cases(name, stride=1):
    for line in (CASES / f"{name}.jsonl").read_text().splitlines()[::stride]:
        case = json.loads(line)
        statement = read_statement(case["claim"], case["given"], case["integers"], "plain")
        if not is_scalar(statement) and case["id"] not in HARD.split():
            yield case["id"], statement, FINDINGS[case["expect"]]


@pytest.mark.parametrize(
    "name", ["steps", "theorems", "false-steps", "more-false-steps", "last-false-steps"]
)
def test_false_steps_get_a_model_and_true_ones_none(name):
    wrong = {}
    for label, statement, expected in wide_cases(name, 3 if "false" in name else 1):
        found = models.find_counterexample(statement, models.GLANCE)
        if expected and not found:
            found = models.find_counterexample(statement, 0.2)
        if (found and judge(statement, found.model, found.adviser)) != expected:
            wrong[label] = found and found.finding
    assert wrong == {}


def test_givens_get_a_model_of_their_own():
    lacking = [label for label, s, _ in wide_cases("theorems") if not models.find_example(s, 0.2)]
    assert lacking == ["main-theorem"]  # its sample has too many subsets to list


def test_contradictory_givens_get_none():
    given = ["random X", "X >= 1", "E[X] <= 0"]
    assert models.find_example(read_statement("E[X] > 0", given, []), 0.05) is None


def test_the_search_repeats_and_needs_neither_numpy_nor_sympy():
    script = (
        "import sys; from pacsym.checking.decide import decide;"
        "from pacsym.checking.report import as_text;"
        "from pacsym.syntax.reading import read_statement as read;"
        "given = ['random L', 'nonempty H', 'all(Var[L[h]] <= 1 for h in H)'];"
        "print(as_text(decide(read('E[max(abs(L[h] - E[L[h]]) for h in H)] <= 1', given, []))));"
        "assert not {'numpy', 'sympy'} & set(sys.modules)"
    )
    outputs = {
        subprocess.run(
            [sys.executable, "-c", script],
            env={"PYTHONHASHSEED": seed, "PYTHONPATH": str(CASES.parents[1])},
            capture_output=True,
            check=True,
            text=True,
        ).stdout
        for seed in "12"
    }
    assert len(outputs) == 1 and outputs.pop().startswith("refuted")


def test_a_walk_that_leaves_the_floats_is_passed_over():
    given = ["random X, Z", "iid X ~ Z", "let F(u) = Pr[Z <= u]", "n >= 1"]
    statement = read_statement("Pr[max(X[i] for i in 3..n) > t] <= (1 - F(t))^n", given, ["n"])
    found = models.find_counterexample(statement, models.GLANCE / 2)
    assert judge(statement, found.model, found.adviser) in ("false", "undefined")

"""Steps about finite sums, recurrences, vectors and abstract functions, proved with no hints."""

import json
from pathlib import Path

import pytest

from pacsym.checking.decide import decide
from pacsym.kernel.logic.replay import replay
from pacsym.library.wide.store import named_lemmas
from pacsym.search.logic.prover import prove
from pacsym.syntax.reading import read_statement

LINES = (Path(__file__).parents[1] / "cases" / "sums.jsonl").read_text().splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}


def statement_of(name, old="", new=""):
    case = CASES[name]
    texts = [case["claim"], *case["given"]]
    assert any(old in text for text in texts)
    claim, *given = (text.replace(old, new) for text in texts)
    return read_statement(claim, given, case["integers"])


def certificate_of(statement):
    certificate = prove(statement).certificate
    assert certificate is not None
    theorem = replay(certificate)
    assert theorem.statement == statement
    assert not theorem.vacuous
    return certificate


@pytest.mark.parametrize(
    "name",
    [
        "convolution-is-symmetric",
        "exponential-law-thrice",
        "fibonacci-growth",
        "fixed-point-iteration",
        "halving-mistakes",
        "karger-survival",
        "kernel-is-positive",
        "l2-below-l1",
        "logarithm-law",
        "monotone-of-square",
        "product-is-zero",
        "quickselect-guess",
        "smallest-gradient",
        "stochastic-matrix-keeps-mass",
        "variance-below-range",
        "witness-between",
    ],
)
def test_a_step_is_proved(name):
    certificate_of(statement_of(name))


@pytest.mark.parametrize(
    ("name", "lemma"),
    [
        ("adagrad-root-sum", "sum over the root of its prefix sums"),
        ("am-gm-determinant", "AM-GM"),
        ("average-stays-in-ball", "triangle inequality for a sum of vectors"),
        ("chebyshev-sum", "Chebyshev's sum inequality"),
        ("concave-increments", "a concave function lies above its chords"),
        ("concave-utility-of-average", "Jensen's inequality for a concave function"),
        ("hoelder-for-sums", "Hoelder's inequality"),
        ("noisy-contraction", "unrolling a recurrence"),
        ("ogd-linear-regret", "telescoping sum"),
        ("ogd-varying-steps", "summation by parts"),
        ("projection-nonexpansive", "Cauchy-Schwarz"),
        ("triangle-three-points", "triangle inequality"),
        ("weierstrass-product", "Weierstrass's product inequality"),
    ],
)
def test_the_proof_names_the_lemma_that_a_textbook_would(name, lemma):
    assert lemma in named_lemmas(certificate_of(statement_of(name)))


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("noisy-contraction", "0 < r < 1", "r < 1"),
        ("ogd-varying-steps", "h[t+1] <= h[t]", "h[t+1] >= h[t]"),
        ("average-stays-in-ball", "p[i] >= 0 and ", ""),
        ("weierstrass-product", "0 <= p[i] <= 1", "p[i] >= 0"),
        ("concave-increments", "concave", "convex"),
    ],
)
def test_a_step_without_one_of_its_givens_is_not_proved(name, old, new):
    statement = statement_of(name, old, new)
    assert decide(statement).status == "refuted"
    assert prove(statement, effort=0.05, prune=False).certificate is None


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("sum(x[i] for i in 1..N) <= 3*N", "all(x[i] <= 3 for i in 1..N)"),
        ("x[N] <= x[0] + 2*N", "all(x[i] <= x[i - 1] + 2 for i in 1..N)"),
        (
            "x[N] <= x[0]*prod(1 + c[i]^2 for i in 1..N)",
            "all(x[i] <= (1 + c[i]^2)*x[i - 1] for i in 1..N)",
        ),
        ("sum(x[i + 1] - x[i] for i in 1..N) == x[N + 1] - x[1]", "0 < 1"),
        ("sum(x[i] for i in 1..N)^2 <= N*sum(x[i]^2 for i in 1..N)", "0 < 1"),
    ],
)
def test_a_certificate_does_not_grow_with_a_range(claim, given):
    def steps(length):
        texts = (text.replace("N", str(length)) for text in (claim, given))
        return len(certificate_of(read_statement(next(texts), list(texts), []))["steps"])

    assert steps(10**6) <= steps(100) < 100


@pytest.mark.slow
def test_a_scalar_claim_has_its_sum_reversed_by_the_upper_layer():
    assert decide(statement_of("coupon-collector-sum")).status == "proved"

"""Steps about probability, proved with no hints."""

import json
from pathlib import Path

import pytest

from pacsym.checking.decide import decide
from pacsym.kernel.logic.replay import replay
from pacsym.library.wide.store import named_lemmas
from pacsym.search.logic.prover import prove
from pacsym.syntax.reading import read_statement

LINES = (Path(__file__).parents[1] / "cases" / "chance.jsonl").read_text().splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}


def statement_of(name, old="", new=""):
    case = CASES[name]
    texts = [case["claim"], *case["given"]]
    assert any(old in text for text in texts)
    claim, *given = (text.replace(old, new) for text in texts)
    return read_statement(claim, given, case["integers"])


def certificate_of(name):
    statement = statement_of(name)
    certificate = prove(statement).certificate
    assert certificate is not None
    theorem = replay(certificate)
    assert theorem.statement == statement
    assert not theorem.vacuous
    return certificate


@pytest.mark.parametrize(
    ("name", "lemma"),
    [
        ("bennett-sum", "Bennett's inequality"),
        ("bernstein-average", "Bernstein's inequality"),
        ("bin-load-doubles", "multiplicative Chernoff bound, upper tail"),
        ("birthday-union", "union bound"),
        ("empirical-cdf-at-a-point", "Hoeffding's inequality"),
        ("jensen-log-loss", "Jensen's inequality"),
        ("massart-lemma", "maximum of sub-Gaussian variables"),
        ("paley-zygmund", "Paley-Zygmund inequality"),
        ("poisson-tail", "Chernoff bound"),
        ("threshold-learner", "independent events, each bounded"),
    ],
)
def test_the_proof_names_the_lemma_that_a_textbook_would(name, lemma):
    assert lemma in named_lemmas(certificate_of(name))


@pytest.mark.parametrize(
    ("name", "provisos"),
    [
        ("both-estimates-good", []),
        ("exchangeable-pair", []),
        ("fair-die-mean", []),
        ("guess-independent-secret", []),
        ("product-of-moments", []),
        ("rademacher-mgf", []),
        ("stochastic-rounding-variance", []),
        ("sub-gamma-tail", []),
        ("control-variate-helps", ["E[F^2] is finite"]),
        ("markov-higher-moment", ["E[X^4] is finite"]),
        ("mean-of-max-above-max-of-means", ["E[Q[h]] is finite for h in U"]),
        ("mgf-of-nonnegative", ["E[L^2] is finite"]),
        ("total-expectation-partition", ["E[X] is finite"]),
        ("variance-of-affine", ["E[X^2] is finite"]),
    ],
)
def test_a_proof_lists_only_the_provisos_that_it_needs(name, provisos):
    assert certificate_of(name)["provisos"] == provisos


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("some-trial-succeeds", "independent A", "n >= 0"),
        ("rademacher-mgf", "Pr[S == -1] == 1/2", "t > 0"),
        ("both-estimates-good", "1 - 2*delta", "1 - delta"),
        ("exchangeable-pair", "X[1] > X[2]", "X[1] >= X[2]"),
        ("jensen-reciprocal", "E[1/T] >=", "E[1/T] <="),
    ],
)
def test_a_step_that_is_changed_to_a_false_one_is_not_proved(name, old, new):
    statement = statement_of(name, old, new)
    assert decide(statement).status == "refuted"
    assert prove(statement, effort=0.05, prune=False).certificate is None


SIGNS = "all((S[i] == 1 or S[i] == -1) and E[S[i]] == 0 for i in 1..n)"
TUNED = ["n >= 2", "r > 0", "let s = sqrt(2*log(n))/r", "let M = max(S[i]*a[i] for i in 1..n)"]


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("exp(s*E[M]) <= E[exp(s*M)]", [*TUNED, SIGNS, "sum(a[i]^2 for i in 1..n) <= r^2"]),
        ("log(E[exp(S[1])])/r <= log(E[exp(abs(S[1]))])/r", ["r > 0", "-1 <= S[1] <= 1"]),
        (
            "Pr[any(S[i]/n >= r and a[i] > 0 for i in 1..n)] <= Pr[any(S[i] >= r*n for i in 1..n)]",
            ["n >= 1"],
        ),
    ],
)
def test_a_step_is_proved_whatever_stands_around_it(claim, given):
    statement = read_statement(claim, ["random S", *given], "n")
    assert replay(prove(statement, effort=0.3).certificate).statement == statement

"""The proof search: one claim for each tactic, hints, the library, and what it must not prove."""

import json
from pathlib import Path

import pytest

from pacsym.checking.explain import explain
from pacsym.kernel.language.parser import parse_formula, parse_term
from pacsym.kernel.language.terms import Statement
from pacsym.kernel.proof.certificate import replay
from pacsym.search.hints import Hints
from pacsym.search.prove.prover import prove
from pacsym.syntax.reading import read_statement

TESTS = Path(__file__).parents[1]


def load(name):
    lines = (TESTS / "cases" / f"{name}.jsonl").read_text().splitlines()
    return {case["id"]: case for case in map(json.loads, lines)}


CASES = load("claims") | load("textbook")


def statement(claim, given=(), integers=(), **_):
    return Statement(parse_formula(claim), tuple(map(parse_formula, given)), tuple(integers))


def proof(goal, hints=None, **options):
    attempt = prove(goal, hints or Hints(), **options)
    assert attempt.certificate, attempt.stuck
    assert replay(json.loads(json.dumps(attempt.certificate))).statement == goal
    return attempt.certificate


@pytest.mark.parametrize(
    "name",
    [
        "pinsker",
        "one-minus-exp-chord",
        "e-sandwich",
        "survival-power",
        "denest",
        "three-squares",
        "erm-chain",
        "quartic",
        "no-square-two",
        "abs-product",
        "simplex",
        "halves-product",
        "harmonic-upper",
        "inverse-squares",
        "weighted-halves",
        "telescoping-confidence",
        "pascal",
        "middle-binomial",
        "stirling-1",
        "binomial-total",
        "lambert-threshold",
        "root-difference",
        "root-bound",
        "softplus-above-sigmoid",
        "tail-squares",
        "gautschi-half-step",
        "alternating-step",
    ],
)
def test_each_kind_of_claim_is_proved_and_explained(name):
    certificate = proof(statement(**CASES[name]))
    assert explain(certificate).startswith("- ")
    assert explain(certificate, latex=True).count("$") % 2 == 0


@pytest.mark.parametrize(
    "name",
    [name for name in CASES if name.startswith("empty-") and CASES[name]["expect"] == "vacuous"],
)
def test_contradictory_givens_are_found(name):
    assert replay(proof(statement(**CASES[name]))).vacuous


def test_no_false_claim_is_proved_when_samples_do_not_prune():
    false = [case for case in CASES.values() if case["expect"] == "refuted"]
    assert len(false) > 40
    for case in false:
        assert not prove(statement(**case), effort=0.01, prune=False).certificate, case["id"]


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("x >= log(3)", ["exp(x) >= 3"]),
        ("x <= e^2", ["log(x) <= 2"]),
        ("x <= 2^(1/7)", ["x^7 <= 2"]),
        ("x >= 2^2.5", ["x^0.4 >= 2"]),
        ("x >= 1 - 0.05^(1/100)", ["(1 - x)^100 <= 0.05", "0 < x < 1"]),
        ("2*exp(-x/200) <= 0.03", ["x >= 200*log(200/3)"]),
        ("2*exp(-x/3) < 100*x - 3*0.9^x", ["x >= 1"]),
        ("2*e*t <= c^2", ["c > 1", "t = 8*log2(c)", "log2(2*e*t) <= 2*log2(c)"]),
        ("0.03*s <= log(exp(s*x) + exp(0.03*s))", []),
    ],
)
def test_irrational_and_unround_constants_are_no_obstacle(claim, given):
    proof(statement(claim, given), effort=0.1)


def test_a_few_integers_are_tried_in_turn():
    goal = statement("binomial(5, k)*(k/5)^k*(1 - k/5)^(5 - k) <= 1", ["1 <= k <= 4"], ["k"])
    proof(goal, effort=0.02)


def test_sums_that_continue_each_other_are_joined():
    claim = "sum(binomial(n, i), i, 0, k) + sum(binomial(n, i), i, k + 1, n) == 2^n"
    proof(statement(claim, ["0 <= k <= n"], ["k", "n"]))


def test_sums_are_compared_term_by_term():
    goal = statement("sum(log(1 + x/i), i, 1, n) <= x*sum(1/i, i, 1, n)", ["x > 0"], ["n"])
    proof(goal)


def test_a_failed_search_names_its_goal():
    attempt = prove(statement("3*c*factorial(x) >= 2*c", ["x > 0", "c > 0"]), effort=0.05)
    assert attempt.certificate is None
    assert attempt.stuck == "3*factorial(x) >= 2"


def test_the_library_is_cited_and_can_be_left_out():
    goal = statement("sum(binomial(2*n, k), k, 0, v) <= (2*e*n/v)^v", ["1 <= v <= n"], ["n", "v"])
    theorem = replay(proof(goal))
    assert (theorem.lemmas, theorem.axioms) == (("Sauer's bound",), ("binomial theorem",))
    assert prove(goal, effort=0.02, library=False).certificate is None


def test_intermediate_bounds_prove_what_the_search_alone_does_not():
    goal = statement("sum(binomial(m, i), i, 0, d) <= (e*m/d)^d", ["1 <= d <= m"], ["d", "m"])
    weighted = "sum(binomial(m, i)*(d/m)^i, i, 0, d)"
    bounds = [f"sum(binomial(m, i), i, 0, d)*(d/m)^d <= {weighted} <= (1 + d/m)^m"]
    proof(goal, Hints(bounds=tuple(map(parse_formula, bounds))), library=False)


def test_a_false_bound_proves_nothing_and_is_named():
    attempt = prove(statement("x^2 >= 0"), Hints(bounds=(parse_formula("x >= 1"),)))
    assert (attempt.certificate, attempt.stuck) == (None, "x >= 1")


@pytest.mark.parametrize("term", ["a^2", "a*a + 1", "abs(a)", "1/a", "b"])
def test_a_substitution_that_does_not_apply_costs_no_proof(term):
    proof(statement("1 + a^2 <= exp(a^2)"), Hints(substitution={"t": parse_term(term)}))


def test_a_lemma_is_matched_against_the_claim():
    lemma = proof(statement("log(x) <= x - 1", ["x > 0"]))
    goal = statement("log(gamma(a)) < gamma(a)", ["a > 0"])
    assert replay(proof(goal, Hints(lemmas=(lemma,)))).lemmas == ("lemma 1",)


def test_the_explanation_follows_the_calculus():
    assert explain(proof(statement("1 + x <= exp(x)", ["x >= 0"]))) == (
        "- We show exp(x) >= 1 + x.\n"
        "- The difference exp(x) - 1 - x never shrinks as x rises from 0, "
        "since its derivative in x is exp(x) - 1 >= 0. There it is 0."
    )


@pytest.mark.parametrize(
    "path", sorted((TESTS / "kernel" / "format1").glob("*.json")), ids=lambda p: p.stem
)
def test_every_rule_has_words(path):
    certificate = json.loads(path.read_text())
    assert explain(certificate).startswith("- ")
    assert explain(certificate, latex=True).startswith("- ")


@pytest.mark.parametrize(
    ("claim", "given", "integers"),
    [
        ("1 - x^2/2 < cos(x)", ["x != 0"], []),
        ("floor(n/3) + floor((n + 1)/3) + floor((n + 2)/3) == n", [], ["n"]),
        ("a^p*(log(a + b) - log(a)) + b^p*(log(a + b) - log(b)) > 0", ["a > 0", "b > 0"], []),
        ("x <= a + b^2 + b*sqrt(a)", ["a >= 0", "b > 0", "x >= 0", "x <= a + b*sqrt(x)"], []),
    ],
    ids=["a slope that comes back to 0", "remainders", "powers apart", "an implicit bound"],
)
def test_a_common_shape_needs_little_of_the_budget(claim, given, integers):
    proof(statement(claim, given, integers), effort=0.2)


def test_a_root_under_a_sum_is_not_sampled_without_its_index():
    statement = read_statement("sum(sqrt(k + 1), k, 1, n) >= 0", "n >= 1", "n")
    assert prove(statement).certificate is not None

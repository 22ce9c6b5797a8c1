"""The least integer, and real thresholds, once the parameters are numbers."""

import json
import random
from decimal import Decimal
from fractions import Fraction
from math import comb, isqrt
from pathlib import Path

import pytest

from pacsym import solve, verify
from pacsym.kernel.language.parser import parse_formula
from pacsym.runtime.worker import Stopped
from pacsym.solving import least_integer, work
from pacsym.solving.certify.least import certify_least
from pacsym.solving.numeric.probe import Probe
from pacsym.solving.problem import read_problem

LINES = (Path(__file__).parents[1] / "cases" / "sample-sizes.jsonl").read_text().splitlines()
MANY_ERRORS = "sum(binomial(10000, i)*p^i*(1 - p)^(10000 - i), i, 0, 800) <= 0.05"


@pytest.mark.parametrize("case", list(map(json.loads, LINES)), ids=lambda case: case["id"])
def test_published_sample_sizes_are_exact_and_certified(case):
    solution = solve(case["inequality"], "m", timeout=None)
    assert solution.least == case["least"]
    assert {"least", "sufficient"} <= set(solution.proved)
    assert solution.closed_form is None or "closed_form" in solution.proved


@pytest.mark.parametrize(
    ("inequality", "least"),
    [
        ("m >= 10*log(m)", 36),  # it holds at 1 too
        ("m >= 2*log(m)", 1),
        ("(m - 1000)^2 >= 4", 1002),  # it fails at three integers only
        ("m > 100", 101),
        ("2^(-m) <= 1/1024", 10),
        ("2^(-m) < 1/1024", 11),
        ("m >= 20*ceil(log2(m)) + 17", 177),
        ("binomial(20, 10)*0.9^(10*floor(m/20)) <= 0.05", 300),
        ("(-1)^m + m/10 >= 3", 40),
        ("2^m/factorial(m) <= 1e-6", 14),
        ("2*sum(binomial(2*m, i), i, 0, 100)*2^(-0.01*m/2) <= 0.001", 279040),
        ("2^(160^1.5*m^0.25)*exp(-0.05*m) <= 0.01", 852662),
        ("2*(2*e*m/10^6)^(10^6)*2^(-1e-9*m/2) <= 1e-300", 77224047478404349),
        ("sum(binomial(m, i)*0.01^i*0.99^(m - i), i, 0, 40) <= 1e-6", 7872),
        ("2*sum(binomial(m - 1, i), i, 0, 24) < 2^m/100", 70),
        ("1/(m - 100) <= 20*log2(10*m)", 101),  # it has no value at 100 only
        ("3*log2(m/2) > exp(-m/3)/10 - 2*m", 2),
        (r"\sqrt{\frac{\ln(2/0.05)}{2m}} \le 0.1", 185),
    ],
)
def test_least(inequality, least):
    solution = solve(inequality, "m", timeout=None)
    assert (solution.least, "least" in solution.proved) == (least, True)


def test_the_proof_of_the_tail_is_a_certificate_for_it():
    verdict = verify(solve("m >= 10*log(m)", "m").proofs["least"].certificate)
    assert verdict and verdict.statement.given == (parse_formula("m >= 36"),)


def test_a_late_failure_that_the_search_missed_is_not_certified_away():
    problem = read_problem("abs(m - 1000) >= 5", "m")
    found = certify_least(problem, candidate=1)
    assert (found.value, bool(found.tail), found.is_first) == (1005, True, True)


def test_an_unproved_tail_is_said_to_be_so(monkeypatch):
    def stop_every_proof(task, *args, timeout):
        if task in (work.certify_least, work.prove_route, work.stages.whole_set):
            raise Stopped("the time limit was reached")
        return task(*args)

    monkeypatch.setattr(work, "run_limited", stop_every_proof)
    solution = solve("m >= 10*log(m)", "m")
    assert (solution.least, solution.proved, bool(solution)) == (36, (), False)
    assert (solution.closed_form, solution.sufficient) == (None, None)
    assert "36  [not proved" in repr(solution) and "cut short" in repr(solution)


def test_a_sum_too_long_for_the_kernel_has_a_least_that_is_not_proved():
    solution = solve("2*sum(binomial(2*m, i), i, 0, 10^6)*2^(-1e-9*m/2) <= 1e-300", "m")
    assert (solution.least, solution.proved) == (77224024018787619, ("sufficient",))


def test_an_upper_tail_is_a_lower_one_read_backwards():
    upper = least_integer("sum(binomial(m, i)*0.1^i*0.9^(m - i), i, 3, m) >= 0.95", "m")
    assert upper == least_integer("sum(binomial(m, i)*0.1^i*0.9^(m - i), i, 0, 2) <= 0.05", "m")


@pytest.mark.parametrize("seed", range(10))
def test_the_quick_sum_of_binomials_agrees_with_exact_arithmetic(seed):
    draw = random.Random(seed)
    n, k = draw.randint(1, 400), draw.randint(0, 300)
    p, q = (Fraction(draw.randint(1, 30), 20) for _ in "pq")
    total = sum(comb(n, i) * p**i * q ** (n - i) for i in range(min(k, n) + 1))
    text = f"sum(binomial(m, i)*({p})^i*({q})^(m - i), i, 0, {k}) <= {total}*(1 + c/10^20)"
    findings = [Probe(read_problem(text, "m", values={"c": c}))(n) for c in (-1, 0, 1)]
    assert findings == ["false", "true", "true"]


def test_a_least_integer_of_a_thousand_digits():
    assert least_integer("m^2 >= 2*10^2000", "m") == isqrt(2 * 10**2000) + 1


@pytest.mark.parametrize("inequality", ["m <= 100", "exp(-m) <= 0", "m - m >= 1", "(-1)^m >= 0"])
def test_no_least_integer(inequality):
    assert solve(inequality, "m").least is None


def test_givens_on_the_unknown_are_its_range():
    assert solve("exp(-m/10) <= 0.05", "m", "m >= 80").least == 80
    assert solve("m^2 - 60*m + 800 >= 0 - m^3/10^9", "m", "m <= 15").least == 1
    outside = solve("exp(-m/10) <= 0.05", "m", "m <= 20")
    assert outside.least is None and not outside and "holds nowhere" in repr(outside)


@pytest.mark.parametrize("seed", range(6))
def test_binomial_tails_against_exact_arithmetic(seed):
    draw = random.Random(seed)
    p, k = Fraction(draw.randint(5, 60), 100), draw.randint(0, 6)
    delta = Fraction(1, draw.randint(2, 500))
    tails = {
        m: sum(comb(m, i) * p**i * (1 - p) ** (m - i) for i in range(k + 1)) for m in range(400)
    }
    inequality = f"sum(binomial(m, i)*({p})^i*(1 - {p})^(m - i), i, 0, {k}) <= {delta}"
    assert least_integer(inequality, "m") == 1 + max(m for m in tails if tails[m] > delta)


@pytest.mark.parametrize(
    ("inequality", "variable", "relation", "value"),
    [
        # The exact values are 0.01358101..., 0.02951304..., 51.44888... and 0.06161920...
        ("2*exp(-2*10000*eps^2) <= 0.05", "eps", ">=", "0.0135811"),
        ("(1 - eps)^100 <= 0.05", "eps", ">=", "0.0295131"),
        ("10000 >= 40*(d*log(120) + log(40))", "d", "<=", "51.4488"),
        ("sum(binomial(100, i)*p^i*(1 - p)^(100 - i), i, 0, 2) <= 0.05", "p", ">=", "0.0616193"),
        ("2*exp(-2*10^9*0.1^2) <= delta", "delta", ">=", "4.6022e-8685890"),
        (MANY_ERRORS, "p", ">=", "0.0846036"),
        # Six digits would round it to 1, where it has no value.
        ("sqrt(2*log(1/x)) + log(1/x) <= 1e-4", "x", ">=", "0.999999995001"),
        ("2^x >= 1024", "x", ">=", "10"),
        ("2*x + 7 >= 0", "x", ">=", "-3.5"),
    ],
)
def test_a_real_answer_is_rounded_to_the_safe_side(inequality, variable, relation, value):
    solution = solve(inequality, variable, timeout=None)
    assert (solution.relation, solution.value) == (relation, Decimal(value))
    assert "value" in solution.proved


def test_a_threshold_that_is_refuted_is_not_shown():
    solution = solve("(-1)^m + m/10 >= 3", "m")
    assert (solution.value, solution.sufficient) == (None, None)

"""Optima, consequences, solution sets and rates. They run in this process, for speed."""

import json
import math
import subprocess
import sys
from itertools import takewhile

import numpy as np
import pytest
import sympy

from pacsym import Derivation, InputError, check, maximize, minimize, rate, solve, verify
from pacsym.cli import main
from pacsym.runtime import serving

HEDGE = "log(N)/eta + eta*T", "eta", ["eta > 0", "N >= 2", "T >= 1"]
ALWAYS = "note: it always holds, wherever the givens do"
KL = "q*log(q/p) + (1-q)*log((1-q)/(1-p)) <= c"


@pytest.fixture(autouse=True)
def in_process(monkeypatch):
    monkeypatch.setattr(serving, "active", True)


def rows(result):
    lines = takewhile(lambda line: line.startswith(" "), repr(result).splitlines()[1:])
    return [line.strip() for line in lines if not line.startswith("  given")]


def fields(result, *keys):
    return tuple(result.to_json()[key] for key in keys)


@pytest.mark.parametrize(
    ("verb", "term", "over", "given", "value", "at"),
    [
        (minimize, *HEDGE, "2*sqrt(T*log(N))", {"eta": "sqrt(log(N)/T)"}),
        (maximize, "s*t - s^2*v/2", "s", "v > 0", "t^2/(2*v)", {"s": "t/v"}),
        (maximize, "entropy(p)", "p", "0 < p < 1", "log(2)", {"p": "1/2"}),
        (minimize, "x^2 + a", "x", "x >= 1", "a + 1", {"x": "1"}),
        (minimize, "1/a + a/b + b", "a,b", ["a > 0", "b > 0"], "3", {"a": "1", "b": "1"}),
        (minimize, "a + 1/x", "x", "x > 0", "a", None),
        (minimize, "a*x + log(x)", "x", ["x > 0", "a > 0"], None, None),
    ],
)
def test_an_exact_optimum(verb, term, over, given, value, at):
    best = verb(term, over, given)
    assert fields(best, "value", "at", "exact", "proved") == (value, at, True, True)
    assert verify(best.certificate)


def test_a_choice_is_clipped_to_the_givens():
    best = minimize("a/eta + eta", "eta", ["0 < eta <= 1/2", "a > 0"])
    assert best.exact and best.formula("eta")(a=[0.01, 4]).tolist() == [0.1, 0.5]


def test_a_clipped_optimum_has_a_plain_value_in_each_case():
    best = minimize("a/eta + eta", "eta", ["0 < eta <= 1/2", "a > 0"])
    cases = {case["value"]: case["where"] for case in best.to_json()["cases"]}
    assert cases == {"2*a + 1/2": ["1/2 <= sqrt(a)"], "2*sqrt(a)": ["1/2 > sqrt(a)"]}
    assert "that is: 2*sqrt(a) if 1/2 > sqrt(a)" in rows(best) and verify(best.certificate)


def test_a_whole_choice_is_not_called_exact():
    best = minimize("B/k + k", "k", ["k >= 1", "B >= 1"], "k")
    assert best and not best.exact and best.formula("k")(B=10) in (3, 4)


def test_a_term_without_a_value_names_the_given_that_it_needs():
    best = minimize("x*log(x)", "x")
    assert not best and best.value is None and "add the given x > 0" in best.notes[0]


def test_an_answer_has_every_form():
    best = minimize(*HEDGE)
    formula, (n, t) = best.formula(), sympy.symbols("N T")
    assert sympy.simplify(best.value - 2 * sympy.sqrt(t * sympy.log(n))) == 0
    assert formula.latex == r"2 \sqrt{T \ln N}"
    assert np.allclose(formula(N=math.e, T=[1, 4, -1]), [2, 4, math.nan], equal_nan=True)
    assert best.derivation() and best.derivation(bound=True) and "aligned" in best.latex()
    assert len(best.plot(N=10, T=100).axes[0].lines) == 3


def test_a_formula_with_lamberts_w_gives_real_floats_and_survives_overflow():
    exact = solve("m >= a*log(m)", "m", "a >= 3").formula("closed_form")
    assert np.allclose(exact(a=[10, 1]), [35.7715, math.nan], equal_nan=True)
    assert rate("log(2^m)", "m >= 1").formula()(m=5000) == 5000


@pytest.mark.parametrize(
    ("inequality", "given", "relation", "implied"),
    [
        ("R <= a + b*sqrt(R)", ["a > 0", "b > 0"], "<=", "(b + sqrt(4*a + b^2))^2/4"),
        ("R <= a*R^(2/3) + b", ["R >= 0", "a > 0", "b > 0"], "<=", "3*b + a^3"),
        ("exp(-R) <= a", ["0 < a < 1"], ">=", "log(1/a)"),
        ("R^(2*b) <= a*R", ["R > 0", "a > 0", "1/2 < b <= 1"], "<=", "a^(1/(2*b - 1))"),
    ],
)
def test_what_follows(inequality, given, relation, implied):
    found = solve(inequality, "R", given, implied=True)
    assert fields(found, "relation", "implied") == (relation, implied) and "implied" in found.proved
    assert found.derivation()


@pytest.mark.parametrize(
    ("inequality", "given", "intervals", "closed"),
    [
        ("x^2 < a", "a > 0", [["-sqrt(a)", "sqrt(a)"]], [[False, False]]),
        ("abs(x) >= 1", (), [[None, "-1"], ["1", None]], [[False, True], [True, False]]),
        ("x^2 + 1 >= x", (), [[None, None]], [[False, False]]),
        ("x + 1/x < 2", "x > 0", [], []),
        ("x^2 <= 2^x", "1 <= x <= 9", [["1", "2"], ["4", "9"]], [[True, True], [True, True]]),
        ("(x - 1)^2 <= 0", (), [["1", "1"]], [[True, True]]),
        ("exp(x) <= 1 + x + x^2", "x >= -1", [["-1", "1.79328"]], [[True, True]]),
    ],
)
def test_solution_sets(inequality, given, intervals, closed):
    found = solve(inequality, "x", given)
    assert fields(found, "intervals", "closed") == (intervals, closed)


@pytest.mark.parametrize(
    ("equation", "given", "integers", "roots"),
    [
        ("x^2 == a", "a > 0", (), ["-sqrt(a)", "sqrt(a)"]),
        ("sqrt(x) == x - 2", (), (), ["4"]),
        ("2*x^2 + 2 == 5*x", (), "x", ["2"]),
        ("exp(x) == -1", (), (), []),
        ("x + log(1 + x^2) == 3", "x > 0", (), ["1.668897"]),
    ],
)
def test_roots(equation, given, integers, roots):
    found = solve(equation, "x", given, integers)
    assert fields(found, "relation", "roots", "proved") == ("==", roots, ["roots"])


def test_a_solution_set_is_a_derivation():
    assert str(solve("x^2 == a", "x", "a > 0").derivation().last).count("sqrt(a)") == 2


def test_roots_that_may_not_exist_come_with_a_proviso():
    assert fields(solve("x^2 == a", "x"), "provided") == ({"roots": ["a >= 0"]},)


def test_the_binary_divergence_is_inverted_in_numbers():
    found = solve(KL, "p", values={"q": 0.1, "c": 0.05})
    assert fields(found, "intervals", "notes") == ([["0.0312784", "0.220078"]], [])
    assert "value" in found.proved and verify(found.proofs["value"].certificate)
    assert rows(found) == ["all solutions: 0.0312784 <= p <= 0.220078  [proved]"]


@pytest.mark.parametrize(
    ("inequality", "given", "shown"),
    [
        ("exp(x) >= 1 + x", (), ["all solutions: every x  [proved]", ALWAYS]),
        ("x + a^2/x >= 2*a", ["x > 0", "a > 0"], ["all solutions: x > 0  [proved]", ALWAYS]),
        ("x >= 2*log(x)", (), ["all solutions: x > 0  [proved]"]),
        (
            "2*x^2 + 1 <= 4*x",
            (),
            [
                "all solutions: 1 - 1/sqrt(2) <= x <= 1/sqrt(2) + 1  [proved]",
                "about: 0.292894 <= x <= 1.7071",
            ],
        ),
        (
            "exp(x) + x^2 <= a*log(x)",
            (),
            [
                "note: no exact or elementary formula was found: no rule isolates x",
                "note: no sign is guessed from a name: give a range for a",
            ],
        ),
    ],
)
def test_no_line_is_shown_that_the_set_makes_idle(inequality, given, shown):
    assert rows(solve(inequality, "x", given)) == shown


def test_a_number_is_rounded_in_a_threshold():
    assert fields(solve("floor(m/7) >= 5/2", "m"), "closed_form") == ("21",)


def test_a_threshold_that_failed_is_not_quoted():
    assert not any(">=" in note for note in solve("sin(x) >= 1/2", "x").notes)


def test_an_interval_whose_ends_have_high_roots_in_them():
    found = solve("20*(x - 3 + 3*log(3/x)) <= log(100)", "x", "x > 0", timeout=None)
    assert rows(found)[-1] == "about: 1.97284 <= x <= 4.33365" and len(rows(found)) == 2


def test_a_threshold_is_no_quotient_of_two_negative_terms():
    found = solve("g^k <= eps", "k", ["0 < g < 1", "0 < eps < 1"])
    assert fields(found, "closed_form", "sufficient") == ("log(1/eps)/log(1/g)",) * 2


def test_no_threshold_is_shown_that_fails_or_lies_outside_the_givens():
    assert solve("m - 7*floor(m/7) >= 1", "m").value is None
    bounded = solve("m >= 10*log(m)", "m", "m <= 20")
    assert fields(bounded, "relation", "value") == ("<=", "1.11832")
    assert "always holds" in solve("eps^2 + 1 >= eps", "eps").notes[0]


def test_a_threshold_is_found_by_relaxing():
    found = solve("x^k/factorial(k) <= eps", "k", ["k >= 1", "x >= 1", "0 < eps < 1/2"])
    k = math.ceil(found.formula()(x=5, eps=1e-9))
    assert "sufficient" in found.proved and 5**k / math.factorial(k) <= 1e-9 and k < 60


@pytest.mark.parametrize(
    ("term", "given", "expected"),
    [
        ("sqrt(2*d/m) + 3*d/m", ["d >= 1", "m >= d"], "sqrt(d/m)"),
        ("sqrt(t + 1) - sqrt(t)", "t >= 1", "1/sqrt(t)"),
        ("a + b", ["a > 0", "b > 0"], "a + b"),
        ("sum(1/sqrt(t), t, 1, T)", "T >= 1", "sqrt(T)"),
        ("sum(3^k, k, 0, n)", "n >= 0", "3^n"),
        ("1 - exp(-x)", "x > 0", "min(1, x)"),
    ],
)
def test_a_uniform_rate(term, given, expected):
    found = rate(term, given)
    assert found and str(found.formula()) == expected and 0 < found.lower <= found.upper


@pytest.mark.parametrize(
    ("term", "limit", "given", "expected"),
    [
        ("exp(eps) - 1 - eps", "eps -> 0", (), ("eps^2", "1/2")),
        ("binomial(2*n, n)/4^n", "n -> oo", (), ("1/sqrt(n)", "1/sqrt(pi)")),
        ("m^b + log(m)", "m -> oo", "b > 0", ("m^b", "1")),
    ],
)
def test_a_rate_in_a_limit(term, limit, given, expected):
    assert fields(rate(term, given, limit=limit), "rate", "leading", "proved") == (*expected, True)


@pytest.mark.parametrize(
    ("term", "given"), [("m^b - m", "b > 0"), ("a*m + 1", "a >= 0"), ("1/m", "m <= 5")]
)
def test_a_limit_that_the_givens_do_not_settle_is_not_proved(term, given):
    found = rate(term, given, limit="m -> oo")
    assert not found and found.notes


def test_quantities_and_definitions():
    energy = "sum(g[t]^2 for t in 1..T)"
    given = ["eta > 0", f"{energy} > 0", "let cost(x) = 1/x"]
    best = minimize("cost(eta) + sum(eta*g[t]^2 for t in 1..T)", "eta", given, "T")
    assert best and str(best.formula()) == f"2*sqrt({energy})" and best.formula()({energy: 4}) == 4
    found = solve("E[R] <= 2 + sqrt(E[R])", "E[R]", "random R", implied=True)
    assert str(found.formula()) == "4" and "E[R]" in repr(found.proofs["implied"])


def test_each_verb_is_a_step():
    terms = Derivation(HEDGE[0], HEDGE[2]).by(minimize, "eta").by(rate)
    relations = Derivation("R <= 2 + sqrt(R)").by(solve, "R", implied=True)
    assert terms and relations and str(relations.last) == "R <= 4"
    assert check("log(N)/eta + eta*T >= sqrt(T*log(N))", HEDGE[2], using=minimize(*HEDGE).proofs)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: minimize("x <= 1", "x"), "is a relation"),
        (lambda: minimize("x^2", "y"), "does not occur"),
        (lambda: minimize("x^2", "x", ["x > 1", "x < 0"]), "contradict"),
        (lambda: minimize("E[exp(s*X)]", "s", "random X"), "s is inside"),
        (lambda: rate("1/m", limit="m -> 3"), "a limit reads"),
        (lambda: solve("x == 1", "x", implied=True), "its roots"),
        (lambda: minimize(*HEDGE).formula()(N=2), "needs a value for T"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_the_command_line(capsys, tmp_path):
    proof = tmp_path / "proof.json"
    words = ["minimize", "a/x + x", "--over", "x", "--given", "x > 0", "--set", "a=4"]
    assert main([*words, "--json", "--certificate", str(proof)]) == 0
    assert json.loads(capsys.readouterr().out)["value"] == "4" and verify(proof)
    assert main(["rate", "x - 1", "--given", "x > 0"]) == 3


def test_the_commands_need_neither_numpy_nor_sympy():
    script = """
import sys
from pacsym.runtime import serving; serving.active = True
from pacsym.cli import main
assert main(["minimize", "1/x + x", "--over", "x", "--given", "x > 0", "--json"]) == 0
assert main(["rate", "1 + x", "--as", "x -> oo"]) == main(["solve", "x^2 <= 2", "--for", "x"]) == 0
assert not {"numpy", "scipy", "sympy"} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stderr == b""

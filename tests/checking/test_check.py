"""`check`, `verify` and their verdicts, as a user of the Python interface meets them."""

import json
import pickle

import pytest
import sympy

from pacsym import InputError, Split, check, verify
from pacsym.checking import stages
from pacsym.checking.decide import decide
from pacsym.search.prove import prover
from pacsym.syntax.reading import read_statement


def test_only_a_proof_is_truthy():
    verdicts = [
        check("1 + x <= exp(x)"),
        check("1 + x < exp(x)"),
        check("x/x >= 1", "x >= 0"),
        check("1 >= 2", ["x > 1", "x < 0"]),
    ]
    assert [v.status for v in verdicts] == ["proved", "refuted", "undefined", "vacuous"]
    assert list(map(bool, verdicts)) == [True, False, False, False]


def test_a_refutation_shows_the_claim_the_point_both_sides_and_a_repair():
    assert repr(check("k<=k**2", "k>=0")).splitlines()[:5] == [
        "refuted: k <= k^2",
        "  given: k >= 0",
        "  counterexample: k = 1/2",
        "  reason: the left side is 1/2 and the right side is 1/4",
        "  repair, proved: holds if k is an integer",
    ]


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        ("exp(2^(-68)) <= 1", "both sides are about 1.00000, but left - right is about 3.39e-21"),
        ("pi <= 3.14159265", "the left side is about 3.1415927 and the right side is 3.14159265"),
        ("1 < 2 < 2", "in 2 < 2, both sides are 2"),
        ("sqrt(1 - x) >= 0", "sqrt(1 - x) has no real value there; it needs 1 - x >= 0"),
        ("sum(1/i, i, 0, 3) >= 0", "sum(1/i, i, 0, 3) has no real value"),
    ],
)
def test_reasons(claim, reason):
    assert decide(read_statement(claim), effort=0.02).reason == reason


def test_false_is_preferred_to_undefined():
    assert check("sqrt(x) <= x + 0.2499").status == "refuted"


def test_a_true_claim_under_contradictory_givens_is_vacuous():
    verdict = check("x^2 >= 0", ["y > 1", "y^2 < 1"])
    assert verdict.status == verify(verdict.certificate).status == "vacuous"


def test_a_proof_without_an_example_says_so(monkeypatch):
    monkeypatch.setattr(stages.refute, "has_example", lambda *_: False)
    verdict = decide(read_statement("x^2 >= 0", "x > 1"), effort=0.02)
    assert verdict
    assert "no point was found where the givens hold" in verdict.reason


def test_a_proof_of_another_statement_is_not_taken(monkeypatch):
    other = prover.prove(read_statement("x^2 >= 0"))
    monkeypatch.setattr(prover.Search, "attempt", lambda *_, **__: other)
    verdict = decide(read_statement("x^4 >= 0"), effort=0.02)
    assert verdict.status == "unknown"
    assert "another statement" in verdict.reason


def test_a_point_where_the_claim_holds_is_not_taken(monkeypatch):
    point = check("x < 0").point
    monkeypatch.setattr(stages.refute, "find_counterexample", lambda *_: point)
    assert decide(read_statement("x^2 >= 0")).status == "proved"


def test_the_time_limit_is_reported_as_such():
    verdict = check("sum(1/i^2, i, 1, n) <= 1.64493", "n >= 1", "n", timeout=0.01)
    assert (verdict.status, verdict.stopped) == ("unknown", True)
    assert verdict.reason == "the time limit of 0.01 s was reached"


@pytest.mark.parametrize(
    ("claim", "given", "integers", "repair"),
    [
        ("1 + x < exp(x)", [], "", "holds with <="),
        ("sqrt(x^2) <= x", [], "", "holds if x >= 0"),
        ("x/x >= 1", ["x >= 0"], "", "holds if x != 0"),
        ("log(x*y) == log(x) + log(y)", ["x*y > 0"], "", "holds if y > 0"),
        ("(1 - 1/n)^n >= 1/e", ["n >= 2"], "n", "holds with <"),
        ("2*exp(-2*m*0.01^2) <= 0.05", ["m >= 14979"], "m", "holds if m >= 18445"),
        ("m^b <= m", ["m >= 2", "b > 0"], "", "holds if b <= 1"),
    ],
)
def test_repairs_come_with_proofs(claim, given, integers, repair):
    repairs = {repr(r): r.verdict for r in check(claim, given, integers).repairs}
    assert verify(repairs[repair].certificate)


def test_a_repair_never_empties_the_givens():
    assert check("x*(x - 1)*(x - 2) == 5", "0 <= x <= 1").repairs[0].given == ()


def test_sympy_goes_in_and_comes_out():
    m = sympy.Symbol("m", positive=True)
    verdict = check(m <= m**2)
    assert verdict.claim == (m <= m**2)
    assert verdict.to_json()["given"] == ["m > 0"]
    assert verdict.counterexample == {"m": sympy.Rational(1, 2)}


def test_each_kind_of_hint_is_taken():
    lemma = check("1 + x <= exp(x)")
    hints = [lemma, "0 <= a^2", {"t": "2*a"}, Split("a <= 1")]
    for hint in hints:
        assert verify(check("1 + 2*a <= exp(2*a)", using=hint).certificate)


def test_a_false_hint_proves_nothing():
    assert check("x <= x^2", "x > 0", using="x >= 1").status == "refuted"
    with pytest.raises(InputError, match="a lemma must be proved"):
        check("x <= x^2", using=check("x >= 1"))


def test_verify_takes_a_dict_text_or_a_path(tmp_path):
    certificate = check("log(x) <= x - 1", "x > 0").certificate
    (path := tmp_path / "proof.json").write_text(text := json.dumps(certificate))
    assert all(verify(form) for form in (certificate, text, path, str(path)))
    assert verify(certificate | {"claim": "log(x) < x - 1"}).status == "rejected"
    assert verify(certificate | {"given": []}).status == "rejected"


@pytest.mark.parametrize(
    "certificate",
    [
        {},
        {"claim": "x > 0"},
        {"claim": {1}},
        "{",
        '{"claim": "1 > 0", "claim": "0 > 1"}',
        7,
        "none",
    ],
)
def test_a_malformed_certificate_is_bad_input(certificate):
    with pytest.raises(InputError):
        verify(certificate)


def test_notebook_display_says_the_verdict_in_words_and_escapes_text():
    shown = check("a*b*c < a*b*c < 1/0")._repr_markdown_()
    assert shown.startswith("**✗ Undefined:** $")
    assert "*" not in check("a*b*c < a*b*c < 9")._repr_markdown_().split("\n", 1)[1]


def test_explain_and_pickle():
    verdict = check("1 + x <= exp(x)")
    assert "derivative" in verdict.explain()
    assert "$" in verdict.explain(latex=True)._repr_markdown_()
    assert pickle.loads(pickle.dumps(verdict)) == verdict


def test_the_plot_passes_through_the_counterexample():
    figure = check("k <= k^2", "k >= 0").plot()
    marked = [
        tuple(line.get_xydata()[0]) for line in figure.axes[0].lines if line.get_marker() == "o"
    ]
    assert marked == [(0.5, 0.5), (0.5, 0.25)]
    assert check("x^0.001 <= log(x) + 2", "x >= 1").plot().axes[1].get_xlabel() == "log10(x)"
    with pytest.raises(InputError, match="no counterexample"):
        check("x <= x").plot()


@pytest.mark.parametrize("zero", ["(log(x) - log(x))^2", "sqrt(log(x) - log(x))", "(e*e - e^2)^3"])
def test_a_part_that_cancels_does_not_hide_a_counterexample(zero):
    verdict = check(f"{zero} + x <= 1", given="2 <= x <= 3")
    assert verdict.status == "refuted"
    assert verdict.reason.replace("about ", "").startswith("the left side is 2")


def test_unicode_from_a_terminal_in_an_ascii_locale():
    typed = "ε ≤ ½".encode().decode("ascii", "surrogateescape")
    assert check(typed, given="eps <= 1/4").to_json()["claim"] == "eps <= 1/2"


def test_at_a_single_point_the_opposite_sign_is_no_repair():
    assert check("m >= 5", given="m = 4").repairs == ()
    assert repr(check("m > 4", given="m = 4").repairs) == "(holds with >=,)"


def test_a_name_is_not_a_product_in_the_claim_and_a_variable_in_a_given():
    with pytest.raises(InputError, match=r"write \\mathrm\{KL\}"):
        check(r"\sqrt{KL + 1} \ge 1", given="KL >= 0")
    assert check(r"\sqrt{\mathrm{KL} + 1} \ge 1", given="KL >= 0")
    assert check(r"\epsilon + eps \ge 0", given="eps >= 0")

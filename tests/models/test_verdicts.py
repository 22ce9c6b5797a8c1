"""A finite model as a user meets it, and the repairs that come with a counterexample."""

import json
import pickle
from dataclasses import replace

import pytest
import sympy
from markdown_it import MarkdownIt

from pacsym import check, verify
from pacsym.checking.report import as_markdown, as_text
from pacsym.kernel.errors import InputError
from pacsym.runtime import serving
from pacsym.runtime.worker import Stopped


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    monkeypatch.setattr(serving, "active", True)


def test_a_model_is_a_table_in_text_and_in_a_notebook():
    verdict = check("E[X^2] <= E[X]^2 + c", ["random X", "c == 0"])
    lines = as_text(verdict).splitlines()
    assert lines[2] == "  counterexample: c = 0"
    assert [line.split() for line in lines[3:6]] == [
        ["probability", "X"],
        ["1/2", "0"],
        ["1/2", "1"],
    ]
    assert lines[6] == "  reason: the left side is 1/2 and the right side is 1/4"
    page = MarkdownIt().enable("table").render(as_markdown(verdict))
    assert page.count("<tr>") == 3 and page.count("<ul>") == 1


def test_the_counterexample_is_flat_in_python_and_in_json():
    given = ["random X", "finite H", "k in H", "vector u", "convex f"]
    verdict = check("Var[X]*a[k]*norm(u)*f(1) <= 0", given)
    member = verdict.counterexample["k"]
    assert set(verdict.counterexample) == {
        "H",
        "k",
        f"a[{member}]",
        "u",
        "f(u)",
        "X",
        "weights of X",
    }
    assert sum(verdict.counterexample["weights of X"]) == sympy.Integer(1)
    row = json.loads(json.dumps(verdict.to_json()))
    assert row["counterexample"].keys() == verdict.counterexample.keys()
    assert all(isinstance(text, str) for text in row["counterexample"].values())
    assert row["model"]["values"]["k"] == member and len(row["model"]["tables"][0]["weights"]) == 2
    assert pickle.loads(pickle.dumps(verdict)) == verdict


@pytest.mark.parametrize(
    ("claim", "given", "reason"),
    [
        ("X >= 0", ["random X", "E[X] == 1"], "at the outcome where X = -"),
        ("all(a[i] <= 1 for i in 1..2)", [], "at i = "),
        ("u + v == u", ["vector u, v"], "the left side is ("),
        ("sum(1/k^2 for k in 1..oo) <= 1.6", [], "the left side is about 1.64"),
        ("Pr[A given B] <= 1", ["event A, B"], "Pr[B] is 0"),
        ("max(a[h] for h in H) <= max(a[h] for h in H)", ["finite H"], "it ranges over nothing"),
        ("E[log(X)] <= E[X]", ["random X"], "it needs X > 0"),
        ("integral(1/x, x, 0, 1) > 0", [], "does not converge"),
    ],
)
def test_the_reason_says_what_fails(claim, given, reason):
    assert reason in check(claim, given).reason


def test_a_model_is_not_plotted():
    with pytest.raises(InputError, match="finite model"):
        check("E[X] >= 0", "random X").plot()


@pytest.mark.parametrize(
    ("claim", "given", "integers", "repair"),
    [
        ("E[X*Y] == E[X]*E[Y]", ["random X, Y"], "", "holds if independent X, Y"),
        ("Pr[X >= t] <= E[X]/t", ["random X", "t > 0"], "", "holds if X >= 0"),
        ("Pr[all(A[i] for i in 1..n)] <= Pr[A[1]]", ["event A"], "n", "holds if n >= 1"),
        ("sum(a[t+1] - a[t] for t in m..n) == a[n+1] - a[m]", [], "m,n", "holds if m <= n"),
        ("min(a[h] for h in H) <= max(a[h] for h in H)", ["finite H"], "", "holds if nonempty H"),
        ("p*(1 - p) <= 1/5", ["0 <= p <= 1"], "", "holds with 1/4 in place of 1/5"),
        ("(a + b)^2 <= a^2 + b^2", [], "", "holds with 2*(a^2 + b^2) in place of a^2 + b^2"),
        ("exp(-x) <= 1 - x", [], "", "holds with >="),
        (
            "exp(-eps*m) <= delta",
            ["eps > 0", "0 < delta < 1", "m >= 0.9*log(1/delta)/eps"],
            "",
            "holds with 1 in place of 0.9, as m >= log(1/delta)/eps",
        ),
    ],
)
def test_the_first_repair_is_the_one_a_person_wants(claim, given, integers, repair):
    first = check(claim, given, integers).repairs[0]
    assert repr(first) == repair
    assert verify(first.verdict.certificate)


def test_a_constant_is_mended_before_the_sign_is_reversed():
    assert repr(check("x*exp(-2) <= x/10", "x > 0").repairs) == "(holds with 7.38 in place of 10,)"


def test_repairs_do_not_depend_on_the_time_that_the_verdict_took():
    verdict = check("k <= k^2", "k >= 0")
    assert replace(verdict, seconds=99.0).repairs == verdict.repairs != ()


def test_a_search_for_repairs_that_is_cut_short_says_so():
    stop = Stopped("the time limit of 1 s was reached")
    assert as_text(check("x > 0"), stop).endswith("not sought to the end, since " + str(stop))


def test_givens_that_a_repair_does_not_need_do_not_hide_it():
    given = ["random X", "n >= 1", "let S = sum(X[i] for i in 1..n)"]
    given += ["all(E[X[i]] == 0 and E[X[i]^2] <= v for i in 1..n)"]
    verdict = check("Pr[abs(S/n) >= eps] == Pr[S^2 >= n^2*eps^2]", given, "n")
    assert "holds if eps >= 0" in map(repr, verdict.repairs)

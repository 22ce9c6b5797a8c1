"""Statements as a hurried user types them: each is read as it was meant, or refused."""

import json
import runpy
from pathlib import Path

import pytest

from pacsym import InputError, check, verify
from pacsym.checking.verbs import read_record
from pacsym.cli import main
from pacsym.syntax.lookalikes import doubt
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import read_statement

HERE = Path(__file__).parent
same_meaning = runpy.run_path(str(HERE / "meanings.py"))["same_meaning"]
CASES = list(map(json.loads, (HERE.parent / "cases/hurried.jsonl").read_text("utf-8").splitlines()))


def reading(claim, *given, **options):
    statement = read_statement(claim, given, **options)
    return [to_plain(formula) for formula in (statement.claim, *statement.given)]


def outcome(case):
    try:
        if same_meaning(reading(*case["typed"]), case["meant"]):
            return "right"
    except InputError:
        return "refused"
    return "refused" if doubt(read_statement(case["typed"][0], case["typed"][1:])) else "misread"


def test_no_statement_is_read_worse_than_recorded():
    rank = ["misread", "refused", "right"].index
    assert [case["typed"] for case in CASES if rank(outcome(case)) < rank(case["outcome"])] == []


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (
            ["sum(a_t,t,1,T)^2 >= T*sum(a_t^2,t,1,T)", "a_1 >= 1"],
            ["sum(a[t] for t in 1..T)^2 >= T*sum(a[t]^2 for t in 1..T)", "a[1] >= 1"],
        ),
        (
            [r"(\mathbf{w}\cdot\mathbf{x})^2 = (\bm w\cdot\bm w)(\mathbf{x}\cdot\mathbf{x})"],
            ["dot(w, x)^2 == dot(w, w)*dot(x, x)", "vector w, x"],
        ),
        (["sum(1/2^k,k,1,oo) == 1"], ["sum(1/2^k for k in 1..oo) == 1"]),
        ([r"a - c &= a - \\ &- c"], ["a - c == a - c"]),
        (["n^2 > 0", "n!=0", "n!=k"], ["n^2 > 0", "n != 0", "n != k"]),
        ([r"u[i] \le a[i][j]"], ["u[i] <= a[i, j]"]),
        (["a_1 + x_i <= 1"], ["a_1 + x_i <= 1"]),
        (["ab >= 0", "ab == a*b"], ["ab >= 0", "ab == a*b"]),
        (["a ≤ b\n  + c\n  ≤ d"], ["a <= b + c <= d"]),
        (["a  ≤  2 b  c"], ["a <= 2*b*c"]),
        (["e/(e−1) ≤ ln (2) + log₂ (8)"], ["e/(e - 1) <= log(2) + log2(8)"]),
        (["1−x ≤ 2−x"], ["1 - x <= 2 - x"]),
        ([r"x = \frac12 (4)"], ["x == 1/2*4"]),
        ([r"\Delta n \le \Delta T", "Delta > 0"], ["Delta*n <= Delta*T", "Delta > 0"]),
        ([r"x \overset{(d)}{=} \exp\{y\}"], ["x == exp(y)"]),
        (
            ["x > y", r"x \in \mathbb{R}_{>0}", r"y \in \mathbb{R}_{\le 0}"],
            ["x > y", "x > 0", "y <= 0"],
        ),
    ],
)
def test_the_reading(typed, read):
    assert reading(*typed) == read


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        (["\frac{a}{b} = \frac{b}{a}"], r'\\frac may have been typed: in Python write r"'),
        (["x \times y >= 0"], r"\\times"),
        (["LS >= 0", "LS ≥ 1"], r"write \\mathrm\{LS\}"),
        ([r"\varphi \le \phi"], "one variable"),
        (["atanh(x) ≥ x", "0 < x < 1"], "atanh is not part"),
        (["relu(x − 1) ≥ 0"], "a word or a product"),
        (["min(m, 10,000) <= 0"], "one number or two"),
        (["3!=7"], "factorial"),
        ([r"\mathrm{erf}^{-1}(p) \le 1"], "inverse"),
        ([r"A(z^{2}) \le 1"], "function A"),
        ([r"\sum_{j > i} a_j \le 1"], "both ends"),
        ([r"lp[i] \le 1"], "a word or a product"),
        (["ab <= a^2 + b^2"], r"write a\*b"),
        (["x0 >= 0", "x_0 >= 1"], "two variables"),
        ([r"\sum_{i=1}^n x_i \ge 0", r"x_i \ge 0"], "for which i"),
        ([r"\Phi(x) \le 1"], r"\\operatorname\{Phi\}"),
        ([r"F(0.6) + F(0.2) \le F(0.8)"], "function F"),
        (["a ≤ b\nc ≤ d"], "two formulas"),
        (["a <= b\n-c <= d"], "two formulas"),
        (["x^2 \\ge x\nx \\ge 1"], "two formulas"),
        (["x² ≥ x\tx ≥ 1"], "two formulas"),
        (["a − c = a −\n− c"], "repeated"),
        (["x² + 1 ≥ 1 (2.3)"], "equation's number"),
        ([r"x^2 + 1 \ge 1 ~~(3)"], "equation's number"),
        (["x² ≥ 0 a.s."], "leave out the words"),
        (["(a+b)2 ≥ 0"], "superscript"),
        (["e−x ≥ 1 − x"], "superscript"),
        (["δ ≤ 10−3"], "superscript"),
        (["1 − 2−n ≤ 1"], "superscript"),
        (["e^2x ≥ 1"], "how far"),
        (["x^1/2 <= x"], "for a root"),
        (["x^2 == x", "x in 0.0..1.0"], "only integers"),
        (["w* - w >= 0"], "w_star"),
        ([r"[x] \le x"], "fractional part"),
        ([r"x \stackrel{d}{=} y"], "distribution"),
        ([r"\frac{\Delta y}{\Delta x} = \frac yx"], "one quantity or a product"),
        (["epsilon_1 >= 0", r"\epsilon_1 \ge 1"], "two variables"),
        (["hat_x >= 0", r"\hat x \ge 1"], "two variables"),
        (["x > 0", r"x \in \mathbb{R}_+"], "may or may not hold 0"),
    ],
)
def test_a_refusal_says_how_to_mend_it(typed, advice):
    with pytest.raises(InputError, match=advice):
        reading(*typed)


@pytest.mark.parametrize(
    ("claim", "meaning"),
    [
        ("Pi > 3", "pi"),
        ("E**x >= 1 + x", "mean e:"),
        ("log(E) == 1", "mean e:"),
        ("sqrt2 > 1", "sqrt(2)"),
        ("logn <= n^2 + 1", "log(n)"),
        ("Exp[x] > 0", "exp(...)"),
        (r"x_+ \ge x", "max(x, 0)"),
        ("(a + b*i)*(a - b*i) == a^2 + b^2", "imaginary"),
        (r"|e^{ix}| \le 1", "imaginary"),
        (r"e^{i\pi} = -1", "imaginary"),
    ],
)
def test_a_variable_that_looks_like_something_else_refutes_nothing(claim, meaning):
    verdict = check(claim)
    assert (verdict.status, verdict.counterexample) == ("unknown", None)
    assert meaning in verdict.reason


def test_such_a_variable_is_one_where_that_is_harmless_or_stated():
    assert check("Pi^2 >= 0") and check("i^2 == i*i")
    for claim, given in [("Pi > 3", "Pi > 0"), ("i^2 == -1", "i > 0"), ("i^2 == i", ())]:
        assert check(claim, given).status == "refuted"


def test_a_name_among_the_integers_is_checked_too():
    with pytest.raises(InputError, match=r"\\nu"):
        reading("nu >= 0", integers="\nu")
    with pytest.raises(InputError, match="one name in plain text"):
        reading("LS² ≥ LS", integers="LS")


def test_a_certificate_is_read_as_the_kernel_reads_it():
    certificate = check("3 != 7").certificate
    assert verify(certificate | {"claim": "3!=7"})
    constant = check("sum(a, t, 1, 2) == 2*a").certificate
    verdict = verify(constant | {"claim": "sum(a_t, t, 1, 2) == 2*a_t"})
    assert verdict and verdict.to_json()["claim"] == "sum(a_t, t, 1, 2) == 2*a_t"


@pytest.mark.parametrize(
    "key", ["givens", "Given", "gievn", "given ", "assumptions", "integer", "intergers", "ints"]
)
def test_a_key_that_nearly_is_ours_is_an_error(key):
    with pytest.raises(InputError, match="would be ignored"):
        read_record({"claim": "x^2 >= x", key: ["x"]})


def test_other_keys_are_ignored():
    others = dict.fromkeys(["id", "note", "source", "label", "why", "claim_id", "assumptions"], "")
    assert read_record({"claim": "x^2 >= 0", "given": []} | others).given == ()


def test_a_claims_file_that_is_one_list_gets_one_message(tmp_path, capsys):
    (path := tmp_path / "claims.json").write_text(json.dumps([{"claim": "1 < 2"}] * 3, indent=2))
    assert main(["check", "--file", str(path)]) == 2
    shown = capsys.readouterr()
    assert not shown.out and "one object on each line" in shown.err


def test_the_text_of_a_claims_file_shows_each_reading(tmp_path, capsys):
    line = {"claim": "m² ≥ m", "given": ["m ≥ 1"], "integers": ["m"]}
    (path := tmp_path / "claims.jsonl").write_text(json.dumps(line))
    assert main(["check", "--file", str(path)]) == 0
    shown = [row.strip() for row in capsys.readouterr().out.splitlines()]
    assert shown[1:4] == ["m^2 >= m", "given: m >= 1", "integers: m"]

import json
import subprocess
import sys
from decimal import Decimal

import pytest

from pacsym import best_constant, solve
from pacsym.cli import main
from pacsym.kernel.errors import InputError


def run(capsys, *words):
    code = main(["solve", *words])
    return code, capsys.readouterr()


def test_json(capsys):
    code, output = run(capsys, "m >= a*log(m)", "--for", "m", "--set", "a=10", "--json")
    found = json.loads(output.out)
    assert code == 0
    assert [found[key] for key in ("relation", "closed_form", "sufficient", "least")] == [
        ">=",
        "-10*lambertw(-1/10, -1)",
        "10*e*log(10)/(e - 1)",
        36,
    ]


def test_a_missing_given_exits_as_unknown(capsys):
    code, output = run(capsys, "eps*m >= 1", "--for", "m")
    assert code == 3 and "missing given: eps > 0" in output.out


def test_json_has_null_where_there_is_no_answer(capsys):
    code, output = run(capsys, "eps*m >= 1", "--for", "m", "--json", "--latex")
    found = json.loads(output.out)
    assert code == 3
    assert {found[key] for key in ("relation", "closed_form", "sufficient", "least", "latex")} == {
        None
    }


def test_the_certificate_replays(capsys, tmp_path):
    path = str(tmp_path / "proof.json")
    assert (
        run(capsys, "m >= a*log(m)", "--for", "m", "--given", "a >= 3", "--certificate", path)[0]
        == 0
    )
    assert main(["verify", path]) == 0


def test_the_command_does_not_load_sympy():
    script = (
        "import sys; from pacsym.cli import main;"
        "main(['solve', 'm >= 10*log(m)', '--for', 'm']); sys.exit('sympy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_values_may_be_percentages_or_givens():
    assert solve("(1 - eps)^m <= delta", "m", "delta = 0.05", values={"eps": "5%"}).least == 59
    assert solve("m >= n", "m", values={"n": "10,000"}).least == 10_000


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["m + 1", "--for", "m"], "no relation"),
        (["m != 1", "--for", "m"], "one inequality"),
        (["1 <= m <= 2", "--for", "m"], "one inequality"),
        (["n >= 1", "--for", "m"], "m does not occur"),
        (["m >= 1", "--for", "2"], "not the name"),
        (["m >= 1"], "--for"),
        (["m >= a", "--for", "m", "--set", "a"], "NAME=VALUE"),
        (["m >= a", "--for", "m", "--set", "b=1"], "does not occur"),
        (["m >= a", "--for", "m", "--set", "m=1"], "the variable to solve for"),
        (["m >= a", "--for", "m", "--set", "a=1", "--set", "a=2"], "twice"),
        (["m >= a*b", "--for", "m", "--set", "a=b", "--set", "b=1"], "has a value too"),
        (["m >= 1/a", "--for", "m", "--set", "a=0"], "no real value"),
        (["m/a >= 1", "--for", "m", "--set", "a=0"], "no real value"),
        (["m >= a", "--for", "m", "--set", "a=2", "--given", "a < 1"], "is false"),
        (["m >= a", "--for", "m", "--set", "a=1/2", "--integers", "a"], "is an integer"),
        (["m >= 1", "--for", "m", "--timeout", "0"], "timeout"),
    ],
)
def test_bad_input(capsys, words, message):
    code, output = run(capsys, *words)
    assert code == 2 and message in output.err


def bracket(*args, **options):
    found = best_constant(*args, **options, timeout=None)
    assert found.verdicts[found.proved] and found.verdicts[found.refuted].status == "refuted"
    return str(found.proved), str(found.refuted)


def test_the_best_constant_with_no_starting_values():
    assert bracket("log(x) <= c*x", "c", "x > 0", digits=4) == ("0.3679", "0.3678")
    assert bracket("x^2 - 3*x >= c", "c", digits=3) == ("-2.25", "-2.24")


def test_chernoffs_three():
    # The best constant is 1/(2*log(2) - 1) = 2.588699...
    claim = "exp(t)/(1 + t)^(1 + t) <= exp(-t^2/c)"
    assert bracket(claim, "c", "0 < t <= 1", between=(2, 3), digits=4) == ("2.589", "2.588")


@pytest.mark.parametrize(
    ("end", "expected"),
    [("1", ("12.611", "12.61")), ("1/2", ("9.6342", "9.6341")), ("0.1", ("4.9478", "4.9477"))],
)
def test_the_constant_of_the_main_theorem(end, expected):
    claim = "c^2/eps >= 16*e*log2(c/eps)"
    assert bracket(claim, "c", f"0 < eps <= {end}", between=(4, 13)) == expected


def test_a_constant_in_the_givens_of_the_whole_lemma():
    given = ["0 < eps < 1", "0 < delta < 1", "d >= 1"]
    given.append("m >= max(4/eps*log2(2/delta), 8*d/eps*log2(c/eps))")
    claim = "2*(2*e*m/d)^d*2^(-eps*m/2) <= delta"
    assert bracket(claim, "c", given, between=("12.61", "12.611")) == ("12.611", "12.61")


def test_half_a_bracket_is_not_a_bracket():
    found = best_constant("x^2 + c^2 >= 0", "c", between=(1, 2))
    assert not found and (found.proved, found.refuted) == (Decimal(2), None)
    assert "refuted for no value" in repr(found)


@pytest.mark.parametrize(
    "options", [{"constant": "k"}, {"digits": 0}, {"between": (1,)}, {"between": (1, "x")}]
)
def test_a_bad_search_is_refused(options):
    with pytest.raises(InputError):
        best_constant("x^2 >= c", **{"constant": "c"} | options)

"""`pacsym check`, `verify` and `lab`."""

import json
import os
import subprocess
import sys

import pytest

from pacsym.cli import lab, main

PACSYM = [sys.executable, "-m", "pacsym"]
TRUE = "1 + x <= exp(x)"


@pytest.fixture
def run(capsys):
    def run(*argv):
        code = main(list(map(str, argv)))
        return code, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("argv", "code", "status"),
    [
        ([TRUE], 0, "proved"),
        (["-x<1", "--given", "-1<x"], 0, "proved"),
        (["-h*h <= 0"], 0, "proved"),
        (["--given=-1 < x", "--", "-x < 1"], 0, "proved"),
        (["n*m >= 1", "--given", "n > 0", "--given", "m > 0", "--integers", "n,m"], 0, "proved"),
        ([r"\ln x \le x - 1", "--given", "x > 0"], 0, "proved"),
        ([TRUE, "--using", "x^2 >= 0", "--split", "x < 0"], 0, "proved"),
        (["1 + 2*x <= exp(2*x)", "--let", "t=2*x"], 0, "proved"),
        (["n^2 >= n"], 1, "refuted"),
        (["exp(log(x)) >= x"], 1, "undefined"),
        (["1 >= 2", "--given", "1 < x < 0"], 1, "vacuous"),
        (["sum(1/i^2, i, 1, n) <= 1.64493", "--integers", "n", "--timeout", "0.01"], 3, "unknown"),
    ],
)
def test_exit_codes_and_json(run, argv, code, status):
    exit_code, out, _ = run("check", "--json", *argv)
    result = json.loads(out)
    assert (exit_code, result["status"]) == (code, status)
    assert {"claim", "given", "integers", "counterexample", "reason", "seconds"} <= set(result)


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        (["check", "2x > 1"], "products need *"),
        (["check", "x + 1"], "no relation"),
        (["check"], "either one claim"),
        (["check", TRUE, "--nonsense"], "unrecognized"),
        (["check", TRUE, "--timeout", "-1"], "positive number"),
        (["check", TRUE, "--let", "t"], "NAME=TERM"),
        (["check", TRUE, "--certificate", "no/such/folder/proof.json"], "cannot write"),
        (["check", "--file", "no-such-file"], "cannot read"),
        (["verify", "."], "cannot read"),
        (["prove"], "invalid choice"),
    ],
)
def test_bad_input_exits_2_with_its_cause(run, argv, cause):
    code, out, err = run(*argv)
    assert (code, out) == (2, "")
    assert cause in err


def test_a_certificate_replays_serves_as_a_lemma_and_cannot_be_altered(run, tmp_path):
    path = tmp_path / "proof.json"
    assert run("check", TRUE, "--certificate", path)[0] == 0
    assert run("check", "x < 0", "--certificate", path)[0] == 1
    assert os.listdir(tmp_path) == ["proof.json"]
    assert run("verify", path)[:2] == (0, f"proved: {TRUE}\n")
    assert run("check", "1 - y <= exp(-y)", "--using", path)[0] == 0
    path.write_text(json.dumps(json.loads(path.read_text()) | {"claim": "1 + x < exp(x)"}))
    code, out, _ = run("verify", path)
    assert (code, out.partition(":")[0]) == (1, "rejected")


def test_a_file_keeps_its_order_and_survives_bad_lines(run, tmp_path):
    lines = [
        b'\xef\xbb\xbf{"id": "a", "claim": "n^2 >= n", "integers": ["n"], "note": "ignored"}',
        b"not json \xff",
        b"",
        b'{"id": "c", "claim": "2x > 0"}',
        b'{"id": "d", "claim": "x > 0", "given": [7]}',
        b"[" * 100_000,
        b'{"claim": "n^2 >= n", "given": null}',
    ]
    (path := tmp_path / "claims.jsonl").write_bytes(b"\r\n".join(lines))
    code, out, _ = run("check", "--file", path, "--jobs", 2, "--json")
    rows = [json.loads(line) for line in out.splitlines()]
    assert [row["id"] for row in rows] == ["a", 2, "c", "d", 6, 7]
    assert [row["status"] for row in rows] == ["proved", *["error"] * 4, "refuted"]
    assert (code, rows[-1]["counterexample"]) == (2, {"n": "1/2"})
    assert run("check", "--file", path)[1].endswith("4 error, 1 proved, 1 refuted\n")


def test_a_plain_check_loads_no_heavy_library():
    script = f"""
import sys
from pacsym.checking.decide import decide
from pacsym.cli import main
from pacsym.syntax.reading import read_statement
assert main(["check", "{TRUE}"]) == 0 and "flint" not in sys.modules
assert decide(read_statement("{TRUE}"))
assert not {{"sympy", "numpy", "scipy", "mpmath", "lark"}} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*PACSYM, "check", TRUE], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_an_ascii_terminal_gets_escapes():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    command = [*PACSYM, "check", "ε > 0", "--syntax", "plain"]
    result = subprocess.run(command, capture_output=True, env=environment)
    assert result.returncode == 2
    assert rb"\u03b5" in result.stderr


def test_lab_copies_the_course_and_keeps_edits(run, tmp_path, monkeypatch):
    folder = tmp_path / "my course"
    assert run("lab", folder, "--copy-only")[0] == 0
    tour, *_, other = sorted(folder.glob("*.ipynb"))
    tour.write_text("edited")
    other.unlink()
    monkeypatch.setattr(lab, "find_spec", lambda name: None)
    code, _, err = run("lab", folder)
    assert (tour.read_text(), other.exists()) == ("edited", True)
    assert code == 2
    assert "pacsym[lab]" in err


@pytest.mark.skipif(os.name != "posix", reason="only there does JupyterLab replace the process")
@pytest.mark.parametrize(("user", "extra"), [(1000, []), (0, ["--allow-root"])])
def test_lab_opens_the_tour_and_leaves_authentication_alone(
    run, tmp_path, monkeypatch, user, extra
):
    monkeypatch.setattr(os, "geteuid", lambda: user)
    monkeypatch.setattr(os, "execv", lambda _, command: sys.exit(command))
    with pytest.raises(SystemExit) as started:
        run("lab", tmp_path, "--jupyter=--port=9999")
    assert started.value.code[1:] == [
        *("-m", "jupyterlab", f"--ServerApp.root_dir={tmp_path.resolve()}", *extra),
        "--LabApp.default_url=/lab/tree/00-tour.ipynb",
        "--port=9999",
        str(tmp_path.resolve() / "00-tour.ipynb"),
    ]

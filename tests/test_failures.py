"""No failure exits 0 or 1, which are verdicts; and every file is decoded alike."""

import os
import subprocess
import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell

from pacsym import cli
from pacsym.runtime import worker
from pacsym.runtime.files import read_text

TEXT = '{"id": "é", "claim": "x² >= 0"} “so”\n'


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs Linux's devices")
@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("check --file - <&-", "cannot read standard input: it is closed"),
        ("verify - <&-", "cannot read standard input: it is closed"),
        ("check 1==1 >&-", "standard output is closed"),
        ("check 1==1 >/dev/full", "No space left"),
        ("--help >/dev/full", "No space left"),
        ("check 1== 2>/dev/full", ""),
        ("check 1== 2>&-", ""),
    ],
)
def test_a_stream_that_fails_is_bad_input(command, message):
    shell = ["sh", "-c", f'"$0" -m pacsym {command}', sys.executable]
    result = subprocess.run(shell, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert "Traceback" not in result.stderr


def test_a_fault_of_our_own_is_no_verdict(monkeypatch, capsys):
    monkeypatch.setattr(cli, "_run", lambda argv: 1 / 0)
    assert cli.main([]) == 70
    assert "internal error" in capsys.readouterr().err


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_each_encoding_gives_the_same_text(tmp_path, encoding):
    (tmp_path / "a").write_bytes(TEXT.replace("\n", "\r\n").encode(encoding))
    assert read_text(tmp_path / "a") == TEXT


def test_a_stray_byte_leaves_the_rest_as_it_is(tmp_path):
    (tmp_path / "a").write_bytes(b"caf\xe9 " + "x² ≥ ε".encode())
    assert read_text(tmp_path / "a") == "café x² ≥ ε"


@pytest.mark.parametrize("call", ["check('x >= x')", "audit_text('$$x = x + 0$$')"])
def test_an_interrupt_in_a_notebook_is_one_line(monkeypatch, capsys, call):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr(worker.Worker, "run", interrupt)
    imports = "from pacsym import check; from pacsym.audit import audit_text"
    result = InteractiveShell.instance().run_cell(f"{imports}; {call}")
    InteractiveShell.clear_instance()
    assert isinstance(result.error_in_exec, KeyboardInterrupt)
    (line,) = capsys.readouterr().out.splitlines()
    assert line.startswith("KeyboardInterrupt: pacsym was stopped")

"""Files as people save them, and the reports on them."""

import json
import os
import re
from html.parser import HTMLParser

import pytest
from IPython.core.interactiveshell import InteractiveShell

from pacsym import InputError
from pacsym.audit import audit, audit_text
from pacsym.audit.magic import check_cell
from pacsym.cli import main

NOTES = "Für größere $x$ gilt\n\\[ x² + 2 × x\n= x(x + 2)\n= x(x + 3) \\]\n"
FOUND = [(3, "proved"), (4, "refuted")]


def found(*paths, **options):
    steps = audit(*paths, **options).steps
    return [(step.location.line, step.status) for step in steps if step.status != "skipped"]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / name).write_text(text, "utf-8")
    return folder / next(iter(files))


@pytest.mark.parametrize("suffix", ["tex", "md", "txt"])
@pytest.mark.parametrize(
    ("encoding", "newline"),
    [
        ("utf-8", "\r\n"),
        ("utf-8-sig", "\n"),
        ("latin-1", "\r"),
        ("utf-16", "\r\n"),
        ("utf-16-be", "\n"),
        ("utf-32", "\n"),
    ],
)
def test_encodings_and_line_ends_give_the_same_result(tmp_path, suffix, encoding, newline):
    path = tmp_path / f"notes.{suffix}"
    path.write_bytes(content := NOTES.replace("\n", newline).encode(encoding))
    assert found(path) == FOUND
    assert path.read_bytes() == content


def test_a_notebook_counts_all_cells_and_lines_within_a_cell(tmp_path):
    cells = [
        {"cell_type": "code", "source": "$1 = 2 = 3$"},
        {"cell_type": "markdown", "source": ["Let $x \\ge 1$."]},
        {"cell_type": "markdown", "source": ["So\n", "$$x^2 \\ge x + 0$$"]},
    ]
    step = audit(write(tmp_path, {"a.ipynb": json.dumps({"cells": cells})})).steps[-1]
    assert (step.location.cell, step.location.line, step.status) == (3, 2, "proved")
    assert step.given[0].origin == "cell 2, line 1"


def test_a_folder_audits_a_chapter_once_with_the_macros_of_its_document(tmp_path):
    files = {
        "main.tex": "\\usepackage{amsmath,own}\\input{parts/one}",
        "own.sty": "\\newcommand{\\two}{2}",
        "parts/one.tex": "\n\\[ \\two + 2 = 5 \\]",
        "a.tex": "\\[ 1 = 1 \\]",
        ".git/old.tex": "\\[ 1 = 2 \\]",
    }
    write(tmp_path, files)
    assert found(tmp_path) == [(1, "proved"), (2, "refuted")]
    assert audit(tmp_path).steps[1].location.file == str(tmp_path / "parts" / "one.tex")
    assert found(tmp_path / "parts") == [(2, "unreadable")]
    assert found(tmp_path / "parts", macros=tmp_path / "own.sty") == [(2, "refuted")]


def test_import_takes_a_folder_and_a_file(tmp_path):
    path = write(tmp_path, {"a.tex": "\\subimport{parts}{one}", "parts/one.tex": NOTES})
    assert found(path) == FOUND


def test_a_pipe_in_a_folder_is_not_waited_for(tmp_path):
    write(tmp_path, {"a.tex": NOTES})
    os.mkfifo(tmp_path / "b.tex")
    assert found(tmp_path) == FOUND


@pytest.mark.parametrize("name", ["../outside", "{tmp}/outside.tex", "link"])
def test_input_stays_inside_the_folder_of_the_document(tmp_path, name):
    files = {"notes/a.tex": f"\\input{{{name.format(tmp=tmp_path)}}}", "outside.tex": "\\[1=2\\]"}
    path = write(tmp_path, files)
    os.symlink(tmp_path / "outside.tex", tmp_path / "notes" / "link.tex")
    report = audit(path)
    assert (report.steps, len(report.notices), report.exit_code) == ((), 1, 0)
    assert audit(path.parent).steps == ()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.tex": "\\input{b} \\[ 1 = 1 \\]", "b.tex": "\\input a"}, "a.tex → b.tex → a.tex"),
        ({"a.tex": "\\def\\a{\\b}\\def\\b{\\a\\a} $\\a$ \\[ 1 = 1 \\]"}, "\\a is recursive"),
    ],
)
def test_a_cycle_is_an_error_and_the_rest_is_still_checked(tmp_path, files, cause):
    for report in (audit(write(tmp_path, files)), audit(tmp_path)):
        assert cause in report.notices[0].message
        assert (report.counts["proved"], report.exit_code) == (1, 2)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.tex", bytes(range(256)) * 9, "binary"),
        ("a.md", b"x" * (5 << 20), "larger than 4 MB"),
        ("a.ipynb", b"{", "JSON is broken"),
        ("a.ipynb", b"[]", "not a notebook"),
        ("a.tex", rb"\def\a#1{#1#1}\a\a" + b"\\a{" * 40 + b"x" + b"}" * 40, "without end"),
    ],
    ids=range(5),
)
def test_a_file_that_is_not_notes_is_refused_by_name(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name} .*{cause}"):
        audit(tmp_path / name)


def test_a_missing_file_does_not_stop_the_others(tmp_path):
    report = audit(tmp_path / "missing.tex", write(tmp_path, {"a.tex": NOTES}))
    assert (report.counts["refuted"], report.exit_code) == (1, 2)


def test_the_command_prints_text_json_and_annotations(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"a,b.tex": NOTES})
    assert main(["audit", "a,b.tex"]) == 1
    assert capsys.readouterr().out.startswith("a,b.tex:4: refuted\n  | = x(x + 3) \\]\n  read as")
    main(["audit", "a,b.tex", "--json", "--jobs", "1"])
    step = json.loads(capsys.readouterr().out)["steps"][-1]
    assert (step["file"], step["line"], step["cell"]) == ("a,b.tex", 4, None)
    assert (step["read_as"], step["counterexample"]) == ("x*(x + 2) == x*(x + 3)", {"x": "1"})
    main(["audit", "a,b.tex", "--github"])
    annotation, _ = capsys.readouterr().out.splitlines()
    assert annotation.startswith("::error file=a%2Cb.tex,title=pacsym%3A refuted,line=4::")
    assert main(["audit", "a,b.tex", "--html", "a,b.tex"]) == 2
    assert main(["audit", "a,b.tex", "--html", "report.html"]) == 1
    page = (tmp_path / "report.html").read_text("utf-8")
    assert page.index('id="refuted"') < page.index('id="document-0"')


def test_the_text_of_the_notes_stays_text():
    part = r"\Pr[\text{<script>x</script>} \href{javascript:x}{y}]"
    report = audit_text(f"<img src=x> \x1b[2J \\[ 2{part} = 3{part} \\]", name="<b>.tex")
    seen = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: seen.extend([tag, *dict(attributes)])
    parser.feed(report.to_html())
    assert "math" in seen
    assert not re.search(r'href="[^#]', report.to_html())
    assert not {"script", "img", "b", "src"} & set(seen)
    assert "\x1b" not in repr(report)


def test_the_cell_magic_checks_a_chain_under_its_first_line_alone():
    shell = InteractiveShell.instance()
    shell.run_line_magic("load_ext", "pacsym")
    chain = "(1-ε)^m ≤ e^{-εm}\n= exp(-eps*m)\n\\le e^{-m} % too good"
    report = shell.run_cell_magic("check", "0 < eps < 1, m >= 1", chain)
    InteractiveShell.clear_instance()
    statuses = [(step.location.line, step.status) for step in report.steps]
    assert statuses == [(2, "proved"), (3, "proved"), (4, "refuted")]
    assert check_cell("", "m^2 >= m").counts["refuted"] == 1
    assert check_cell("x > 1", r"\begin{align} x^2 &> x \\ &> 2 \end{align}").exit_code == 1


def test_a_cell_s_plain_text_has_the_reader_s_notation_for_what_is_not_algebra():
    shown = repr(check_cell("x > 0", r"|H| x \le |H| (x + 1) \le |H| x"))
    assert "read as: |H|*x <= |H|*(x + 1)" in shown and "size_of" not in shown

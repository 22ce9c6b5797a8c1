"""The audit sees what the typesetter shows, and says what it did not read."""

import json
from pathlib import Path

import pytest

from pacsym import InputError
from pacsym.audit import audit, audit_text

CASES = [
    json.loads(line)
    for name in ("typeset.jsonl", "more-typeset.jsonl", "fresh-typeset.jsonl")
    for line in (Path(__file__).parents[1] / "cases" / name).read_text("utf-8").splitlines()
]
SLIP = r"\[ (a+b)^2 = a^2 + b^2 \]"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / name).write_text(text, "utf-8")
    return folder / next(iter(files))


def found(report):
    return [(step.location.line, step.status) for step in report.steps if step.status != "skipped"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_slips_are_those_on_the_page(tmp_path, case):
    macros = [tmp_path / name for name in case["arguments"][1:]]
    report = audit(write(tmp_path, case["files"]), macros=macros, jobs=1)
    assert report.counts["refuted"] == case["slips"]
    assert report.counts["conditional"] == report.counts["unreadable"] == 0
    assert report.notices == ()


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("tex", f"\\iffalse\n{SLIP}\nand\n\\fi", r"lines 2 to 3 was not read: \iffalse switches"),
        ("tex", f"\\end{{document}}\n{SLIP}", r"line 2 was not read: it stands after \end"),
        ("tex", f"\\def\\drop#1{{}}\n\\drop{{{SLIP}}}", r"line 2 was not read: \drop does not"),
        ("tex", "\n\\begin{tikzpicture}\\node{$1=2$};\\end{tikzpicture}", "it is a drawing"),
        ("md", f"```\n{SLIP}\n```", "lines 1 to 3 was not read: it is fenced as code"),
        ("md", f"<!--\n{SLIP}\n-->", "line 2 was not read: it is a comment"),
    ],
)
def test_what_is_left_out_is_listed(format, text, message):
    report = audit_text(text, format)
    assert (report.steps, report.notices) == ((), ())
    assert message in report.to_json()["omitted"][0]["message"]
    assert message in repr(report)


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("tex", rf"\ifdim\hsize>3cm {SLIP} \fi", r"the source does not settle \ifdim"),
        ("tex", rf"\newif\ifa \ifb\atrue\fi \ifa {SLIP} \fi", r"does not settle \ifa"),
        ("tex", rf"\ifthenelse{{\isodd{{\thepage}}}}{{{SLIP}}}{{}}", "does not settle"),
        ("md", f"```\n{SLIP}", "this code fence is never closed"),
        ("md", "$$ 1 = 2", "this $$ is not closed"),
        ("md", "```{eval-rst}\n.. math:: 1 = 2\n```", "was not read"),
        ("md", "<math><mn>1</mn><mo>=</mo><mn>2</mn></math>", "it is MathML"),
        ("md", "{{< include part.qmd >}}", "part.qmd was not read"),
    ],
)
def test_what_may_be_shown_and_was_not_read_is_a_warning(format, text, message):
    report = audit_text(text, format)
    assert report.steps == ()
    assert message in report.notices[0].message


def test_a_macro_that_an_unsettled_test_may_change_is_not_guessed():
    report = audit_text(r"\def\p{3} \ifdim\hsize>3cm \def\p{2}\fi \[ a \cdot a = a^\p \]")
    assert found(report) == [(1, "unreadable")]


@pytest.mark.parametrize("opener", [r"\iffalse", r"\begin{verbatim}", r"\begin{comment}"])
def test_what_is_never_closed_hides_nothing(opener):
    report = audit_text(f"{opener}\n{SLIP}")
    assert found(report) == [(2, "refuted")]
    assert "so all that follows it was read" in report.notices[0].message


def test_a_step_that_several_slides_show_counts_once():
    text = r"\[ (a+b)^2 = a^2 + b^2 = \only<1>{b^2 + a^2}\only<2>{a a + b b} \]"
    assert [step.status for step in audit_text(text).steps] == ["refuted", "proved", "proved"]


def test_a_sized_bracket_may_stand_in_braces():
    text = r"\[ 2\big{[}w + 1\big{]} = 2w + 2 = 2\Big{(}w + 2\Big{)} \]"
    assert [step.status for step in audit_text(text).steps] == ["proved", "refuted"]


def test_jekyll_doubles_every_backslash():
    text = r"Take \\\(k \\ge 1\\\). Then \\\[ \\frac{2k}{2} = k = \\left( k + 1 \\right) \\\]"
    statuses = [step.status for step in audit_text(text, "md").steps]
    assert statuses == ["skipped", "proved", "refuted"]


def test_a_subfile_alone_borrows_the_preamble_of_its_main_file(tmp_path):
    files = {
        "one.tex": r"\documentclass[main]{subfiles}\begin{document}\[ \two = 3 \]\end{document}",
        "main.tex": r"\documentclass{book}\def\two{1+1}\begin{document}\subfile{one}\end{document}",
    }
    for path in (write(tmp_path, files), tmp_path):
        assert found(audit(path)) == [(1, "refuted")]


@pytest.mark.parametrize(
    ("name", "kind"), [("a.typ", "Typst"), ("a.rst", "reStructuredText"), ("a.py", ".py file")]
)
def test_another_format_is_refused_by_name(tmp_path, name, kind):
    with pytest.raises(InputError, match=f"{name} is .*{kind}"):
        audit(write(tmp_path, {name: "$ 1 = 2 $"}))


def test_a_folder_names_the_documents_that_it_cannot_read(tmp_path):
    write(tmp_path, {"a.typ": "$ 1 = 2 $", "b.tex": SLIP})
    assert [notice.message for notice in audit(tmp_path).notices] == [
        "this was not read: it is in Typst"
    ]


def test_a_note_that_a_template_sets_in_the_margin_is_read():
    text = '{% include sidenote.html note="So $$2x = x + x = 3x$$." %}'
    assert audit_text(text, "md").counts["refuted"] == 1

"""The page, the annotations and a notebook's view of a report."""

import re
from html import unescape

from pacsym.audit import audit_text
from pacsym.audit.magic import check_cell
from pacsym.audit.report.text import as_github

NOTES = r"""\section{Roots} Let $x > 0$ and name $y$.
\begin{align} \sqrt{x^2} &= x \\ &= 2x \end{align}"""


def test_the_page_shows_each_sign_in_its_place_with_its_standing():
    report = audit_text(NOTES, name="roots.tex")
    page = report.to_html()
    assert "<title>Audit of roots.tex</title>" in page
    document = page[page.index('id="document-0"') :]
    assert document.count("<math") >= 3
    assert re.findall(r'class="mark (\w+)"', document) == ["skipped", "proved", "refuted"]
    assert report.steps[0].reason in unescape(document)
    assert re.search(r"Let .*and name ", document)


def test_errors_are_the_first_stop_of_the_keyboard_and_every_link_leads_somewhere():
    page = audit_text(NOTES).to_html()
    links = re.findall(r'href="#([^"]*)"', page)
    assert links[0] == "refuted"
    assert set(links) <= set(re.findall(r' id="([^"]*)"', page))


def test_annotations_put_errors_first_and_count_those_that_github_hides():
    slips = "\n\n".join(rf"\[ {n} + 1 = {n} \]" for n in range(12))
    lines = as_github(audit_text(rf"\[ (1 + x)^2 \ge 1 + x^2 \] {slips}")).splitlines()
    assert [line.split()[0] for line in lines[:-1]] == ["::error"] * 13 + ["::warning"]
    assert lines[9].endswith("3 more errors are in this step's log")


def test_a_notebook_typesets_the_steps():
    shown = check_cell("x > 0", "x(x + 1) = x^2 + 1")._repr_markdown_()
    assert shown.startswith(r"**✗ Refuted** (line 2): $\displaystyle x")
    assert "- given: $x > 0$ (line 1)" in shown


def test_the_notes_stay_text_in_a_notebook():
    part = r"\Pr[\text{<img src=x>} \href{javascript:x}{y}]"
    shown = audit_text(rf"\[ 2{part} = 3{part} \]", name="<img>")._repr_markdown_()
    assert "Refuted" in shown
    assert "<img" not in shown
    assert r"\href" not in shown


def test_a_natural_number_is_not_negative():
    assert check_cell(r"m \in \mathbb{N}", r"2m \ge m").counts["proved"] == 1


def test_the_first_line_takes_declarations():
    cell = "E[X]^2 + a >=\n E[X]^2\n >= E[X^2]\n - 0\n\n1 = 2"
    report = check_cell(r"random X, Y; a, b > 0, m \in \mathbb{N}", cell)
    assert [step.location.line for step in report.steps] == [3, 4, 7]
    assert [step.status for step in report.steps][1:] == ["refuted", "refuted"]
    assert report.steps[1].read_as == "E[X]^2 >= E[X^2] - 0"
    given = [each.text for each in report.steps[0].given]
    assert given == ["random X, Y", "a > 0", "b > 0", "m >= 0", "floor(m) == m"]

"""What nbval cannot see: that the stored notebooks are whole, clean and linked."""

import ast
import json
import re
from itertools import pairwise
from pathlib import Path

import pytest

from pacsym.theory import mark

FOLDER = Path(__file__).parents[1] / "notebooks"
PATHS = sorted(FOLDER.glob("*.ipynb"))
TOUR = FOLDER / "00-tour.ipynb"
MACHINE_PATH = re.compile(
    r"/(home|Users|tmp|work|root|usr|opt|var)/|site-packages|\b[A-Z]:\\\\Users"
)

each_notebook = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)


def load(path):
    return json.loads(path.read_text(encoding="utf-8"))


def cells(path, kind):
    return [cell for cell in load(path)["cells"] if cell["cell_type"] == kind]


def source(cell):
    return "".join(cell["source"])


def outputs(path):
    return [output for cell in cells(path, "code") for output in cell["outputs"]]


def links(text):
    return [target for target in re.findall(r"\]\(([^)#\s]+)[^)]*\)", text) if "." in target]


LESSONS = [*PATHS[1:19], PATHS[20]]
# Each marked cell, with the text after it.
EXERCISES = {
    f"{path.stem}-{place}": (cell, source(following))
    for path in PATHS
    for place, (cell, following) in enumerate(pairwise(load(path)["cells"]))
    if cell["cell_type"] == "code" and "mark(" in source(cell)
}


def test_the_notebooks_are_numbered_in_one_run():
    assert [int(path.name[:2]) for path in PATHS] == list(range(len(PATHS)))
    assert PATHS[0] == TOUR


def title(path):
    return source(load(path)["cells"][0]).splitlines()[0].removeprefix("# ")


def index_tables():
    notebooks, theorems = source(cells(TOUR, "markdown")[-1]).split("### The theorems by number")
    rows = re.compile(r"^\| (\d+) \| (.*) \| (.*)\|$", re.MULTILINE)
    return rows.findall(notebooks), rows.findall(theorems)


def test_the_index_lists_every_notebook_in_order_with_its_title():
    rows, _ = index_tables()
    assert [links(link) for _, link, _ in rows] == [[path.name] for path in PATHS[1:]]
    for (_, link, question), path in zip(rows, PATHS[1:], strict=True):
        topic, _, asked = title(path).partition(": ")
        assert f"[{topic}]" in link and question.strip().lower() == asked.lower()


def test_a_theorem_has_one_number_in_the_index_its_notebook_and_the_manual():
    indexed = {number: links(link) for number, _, link in index_tables()[1]}
    page = (FOLDER.parent / "docs" / "statements.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| (\d+) \| .*?\.\./notebooks/([^)]+)", page, re.MULTILINE)
    assert indexed == {number: [name] for number, name in listed}
    for path in PATHS:
        prose = "".join(map(source, cells(path, "markdown")))
        assert all(indexed[n] == [path.name] for n in re.findall(r"\*\*Theorem (\d+)", prose))


@each_notebook
def test_it_was_run_once_from_top_to_bottom(path):
    counts = [cell["execution_count"] for cell in cells(path, "code")]
    assert counts and counts == list(range(1, len(counts) + 1))


@each_notebook
def test_it_stores_no_warning_or_widget_state(path):
    assert not [output for output in outputs(path) if output.get("name") == "stderr"]
    assert "widgets" not in load(path)["metadata"]
    assert load(path)["metadata"]["kernelspec"]["name"] == "python3"


@each_notebook
def test_an_error_is_stored_only_where_it_is_the_lesson(path):
    for cell in cells(path, "code"):
        if any(output["output_type"] == "error" for output in cell["outputs"]):
            assert "raises-exception" in cell["metadata"].get("tags", [])


@each_notebook
def test_it_names_no_path_of_the_machine_that_ran_it(path):
    text = re.sub(r'"image/png": "[^"]*"', "", path.read_text(encoding="utf-8"))
    assert not MACHINE_PATH.search(text)


@each_notebook
def test_no_derivation_is_left_with_an_unknown_step(path):
    for output in outputs(path):
        assert "[unknown]" not in "".join(output.get("data", {}).get("text/plain", ""))


@each_notebook
def test_it_shows_no_time_out_and_no_internal_name(path):
    for output in outputs(path):
        text = "".join(output.get("data", {}).get("text/plain", output.get("text", "")))
        assert not re.search(r"time limit of|hidden_|size_of_|interactive\(|<function", text)


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_has_one_cell_of_parameters_and_cites_no_step(path):
    code = cells(path, "code")
    (place,) = [k for k, c in enumerate(code) if "parameters" in c["metadata"].get("tags", [])]
    later = "\n".join(map(source, code[place + 1 :]))
    for node in ast.walk(ast.parse(source(code[place]))):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            assert re.search(rf"\b{node.id}\b", later)
    assert ".cited(" not in later


@pytest.mark.parametrize(("cell", "solution"), EXERCISES.values(), ids=EXERCISES)
def test_an_exercise_starts_wrong_and_its_solution_is_right(cell, solution):
    assert "".join(cell["outputs"][0]["data"]["text/plain"]).startswith("Not yet.")
    (answer,) = re.findall(r"^<details>.*\n\n`(answer = [^`]+)`", solution)
    lines = "\n".join([answer, *source(cell).splitlines()[1:]]).replace(
        "\nmark(", "\nresult = mark("
    )
    exec(lines, names := {"mark": mark})  # noqa: S102
    assert names["result"].status == "right"


@each_notebook
def test_it_ends_with_links_to_the_next_notebook_and_the_index(path):
    last_line = source(load(path)["cells"][-1]).splitlines()[-1]
    following = PATHS[PATHS.index(path) + 1 :][:1]
    assert {other.name for other in (*following, TOUR)} <= set(links(last_line))


@each_notebook
def test_its_links_lead_somewhere(path):
    for cell in cells(path, "markdown"):
        prose = re.sub(r"\$[^$]+\$|`[^`]+`", "", source(cell))
        for target in links(prose):
            assert "://" in target or (FOLDER / target).exists(), target

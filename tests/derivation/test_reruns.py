"""Running a notebook's cell again."""

import pytest
from IPython.core.interactiveshell import InteractiveShell

from pacsym import Derivation
from pacsym.derivation import draft

START = 'from pacsym import Derivation; d = Derivation("x", "x > 0")'
FIRST, SECOND = 'd.step("<", "2*x").have("x^2 > 0")', 'd.step("<", "5*x")'
BLOCK = 'with d.fix("k in 1..3"):\n    d.have("k*x > {}")'


@pytest.fixture
def run(tmp_path):
    shell = InteractiveShell.instance(ipython_dir=str(tmp_path))

    def run(source, cell=None):
        shell.run_cell(source, cell_id=cell).raise_error()
        return [str(step.line) for step in shell.user_ns["d"].steps]

    run(START, "start")
    run.names = shell.user_ns
    yield run
    InteractiveShell.clear_instance()


@pytest.mark.parametrize("cells", [("a", "b"), (None, None)])
def test_a_cell_that_runs_again_changes_nothing_and_proves_nothing(run, cells, monkeypatch):
    run(FIRST, cells[0])
    assert run(SECOND, cells[1]) == ["2*x", "5*x"]
    shown = repr(run.names["d"])
    monkeypatch.setattr(draft, "check", None)
    assert run(SECOND, cells[1]) == run(FIRST, cells[0]) == ["2*x", "5*x"]
    assert repr(run.names["d"]) == shown
    monkeypatch.undo()
    assert run('d.step("<", "6*x")', cells[0] and "c") == ["2*x", "5*x", "6*x"]


def test_an_edited_cell_takes_the_place_of_its_lines_and_of_those_after(run):
    run(FIRST, "a"), run(SECOND, "b")
    assert run(SECOND.replace("5", "3"), "b") == ["2*x", "3*x"]
    assert run('d.step("<=", "x + x^2")', "a") == ["x**2 + x"]
    assert run.names["d"].facts == ()


def test_a_line_that_is_deleted_from_a_cell_goes(run):
    run(f"{FIRST}\n{SECOND}", "a")
    assert run(FIRST, "a") == ["2*x"]


@pytest.mark.parametrize("cells", [("a", "a", "b"), (None, None, None)])
def test_a_block_that_only_begins_like_another_is_a_new_block(run, cells):
    for cell, bound in zip(cells, (0, 0, -1), strict=True):
        run(BLOCK.format(bound), cell)
    assert [str(fact.line) for fact in run.names["d"].facts] == ["k*x > 0", "k*x > -1"]


def test_a_program_that_repeats_its_calls_adds_nothing():
    chain = Derivation("x")
    for _ in range(2):
        chain.step("<", "x + 1").step("<", "x + 2")
    assert chain and len(chain.steps) == 2


def test_a_program_may_return_to_a_line_along_equalities():
    chain = Derivation("2*x").step("=", "x + x").step("=", "3*x - x").step("=", "x + x")
    assert str(chain.last) == "x + x"

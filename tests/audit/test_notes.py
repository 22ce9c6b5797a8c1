"""Whole documents, against the lines of their false and true steps."""

import json
from functools import cache
from pathlib import Path

import pytest

from pacsym.audit import audit
from pacsym.kernel.language.parser import parse_formula, parse_term
from pacsym.kernel.language.terms import Statement
from pacsym.kernel.numeric.evaluate import judge

FOLDERS = (Path(__file__).parents[1] / "cases" / "notes", Path(__file__).parent / "notes")
KEYS = {
    folder / name: key
    for folder in FOLDERS
    for name, key in json.loads((folder / "key.json").read_text()).items()
}
report = cache(audit)


def lines(path, status):
    return {step.location.line for step in report(path).steps if step.status == status}


@pytest.mark.parametrize("path", KEYS, ids=lambda path: path.name)
def test_slips_are_found_true_steps_proved_and_no_false_alarm_raised(path):
    assert lines(path, "refuted") == set(KEYS[path]["false"])
    assert lines(path, "proved") >= set(KEYS[path]["true"])
    assert report(path).exit_code == bool(KEYS[path]["false"])
    for step in report(path).steps:
        if step.status == "refuted" and "=>" not in step.read_as:
            given = tuple(parse_formula(given.text) for given in step.given)
            point = {name: parse_term(value) for name, value in step.counterexample.items()}
            assert judge(Statement(parse_formula(step.read_as), given), point) == "false"

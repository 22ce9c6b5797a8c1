"""Small documents made after real slips, false alarms and false proofs."""

import json
from pathlib import Path

import pytest

from pacsym.audit import audit

FOLDER = Path(__file__).parents[1] / "cases" / "slips"
KEYS = json.loads((FOLDER / "key.json").read_text())


@pytest.mark.parametrize("name", KEYS)
def test_each_false_line_is_refuted_and_no_other_is_doubted(name):
    steps = audit(FOLDER / name).steps

    def lines(*statuses):
        return {step.location.line for step in steps if step.status in statuses}

    assert lines("refuted") == set(KEYS[name]["false"])
    assert not lines("proved") & set(KEYS[name]["false"])
    assert not lines("conditional", "unreadable")
    assert all(step.reason for step in steps if step.status != "proved")

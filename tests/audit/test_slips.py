"""Small documents made after real slips, false alarms and false proofs."""

import json
from pathlib import Path

import pytest

from pacsym.audit import audit

FOLDER = Path(__file__).parents[1] / "cases" / "slips"
KEYS = json.loads((FOLDER / "key.json").read_text())
# True steps that rest on the prose, or are beyond the search.
UNPROVED = {
    "alarm-imaginary-unit.md": {5},
    "false-proof-trace.md": {2},
    "instantiated-bound.md": {5},
    "limit-wrong-power.md": {2},
    "noise-upper-index.md": {6, 7},
}


@pytest.mark.parametrize("name", KEYS)
def test_each_false_line_is_refuted_and_no_other_is_doubted(name):
    steps = audit(FOLDER / name).steps

    def lines(*statuses):
        return {step.location.line for step in steps if step.status in statuses}

    assert lines("refuted") == set(KEYS[name]["false"])
    assert lines("proved") >= set(KEYS[name]["true"]) - UNPROVED.get(name, set())
    assert not lines("proved") & set(KEYS[name]["false"])
    assert not lines("conditional", "unreadable")
    assert all(step.reason for step in steps if step.status != "proved")

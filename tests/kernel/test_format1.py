"""Certificates that release 33f572f wrote replay for ever, through the very same goals.

Each row of the corpus has a certificate, its source, and what that release found on replaying it:
its axioms, whether it is vacuous, and the `digest` of each step's goal. Never write it anew.
"""

import json
import lzma
import zlib
from pathlib import Path

import pytest

from pacsym import InputError, verify
from pacsym.kernel.language.functions import GAMMA
from pacsym.kernel.proof import certificate as certificates
from pacsym.kernel.proof.certificate import replay
from tests.kernel.forging import CLAIM, EVIDENT, have, step

with lzma.open(Path(__file__).parent / "format1" / "corpus.jsonl.xz", "rt") as lines:
    CORPUS = [json.loads(line) for line in lines]


def digest(goal):
    known = goal.context
    text = f"{goal.poly} {goal.sign} {list(known.facts())} {list(known.nonzero)} {known.is_empty}"
    return f"{zlib.crc32(text.encode()) & 0xFFFF:04x}"


@pytest.mark.parametrize("source", sorted({row["source"] for row in CORPUS}))
def test_the_corpus_replays_through_the_released_goals(source, monkeypatch):
    walk, walked = certificates.walk, []

    def watched(*args):
        walked[:] = walk(*args)  # the lemmas come first, so the certificate's own steps stay
        return walked

    monkeypatch.setattr(certificates, "walk", watched)
    for row in (row for row in CORPUS if row["source"] == source):
        theorem, claim = replay(row["certificate"]), row["certificate"]["claim"]
        assert "".join(digest(inference.goal) for inference in walked) == row["goals"], claim
        assert theorem.vacuous == row["vacuous"], claim
        assert set(row["axioms"]) <= set(theorem.axioms) <= {*row["axioms"], GAMMA}, claim


@pytest.mark.parametrize("name", ["sin", "Phi", "E", "oo", "inf", "norm", "all", "not", "random"])
def test_a_name_that_has_since_been_taken_is_still_a_variable(name):
    named = (row["certificate"] for row in CORPUS if row["source"] == "names")
    verdict = verify(next(c for c in named if c["given"] == [f"0 < {name} < 1", "m >= 1"]))
    assert verdict.status == "proved"
    assert set(verdict.statement.variables) == {name, "m"}
    assert f"(1 - {name})^m" in str(verdict)
    assert (f"not infinity: {name}" in str(verdict)) == (name in ("oo", "inf"))
    assert name in verdict.explain()
    assert r"\infty" not in verdict._repr_markdown_()


@pytest.mark.parametrize(
    ("claim", "steps"),
    [
        ("sin(x) <= 1", [CLAIM, EVIDENT]),
        ("x^2 >= 0", [have("1 + sin(x)"), EVIDENT, CLAIM, EVIDENT]),
        ("x^2 >= 0", [step("given_if_defined", position=0), CLAIM, EVIDENT]),
    ],
)
def test_format_1_has_gained_no_function_and_no_rule(claim, steps):
    with pytest.raises(InputError, match="unknown"):
        replay({"format": 1, "claim": claim, "given": ["x > 0"], "integers": [], "steps": steps})

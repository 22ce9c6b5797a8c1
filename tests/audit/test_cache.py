"""The cache saves searches, and no entry can turn into a wrong verdict."""

import hashlib
import json
import os
from pathlib import Path

import pytest

from pacsym.audit import audit, cache, verbs
from pacsym.audit.judging.judge import judge
from pacsym.audit.read.project import Project
from pacsym.audit.read.sources import Sources
from pacsym.audit.undecided import Undecided
from pacsym.cli import main
from pacsym.syntax.reading import read_statement

NOTES = "Let $x > 0$.\n\\[ x(x + 2)\n= x^2 + 2x\n= x(x + 3) \\]\n"
TRUE, FALSE = read_statement("x^2 + 1 > x", (), ()), read_statement("x^2 > x", (), ())


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("PACSYM_CACHE", str(tmp_path / "cache"))
    (tmp_path / "a.tex").write_text(NOTES)
    return tmp_path / "cache"


def decide(home, statement):
    return cache.using(home, lambda asked: cache.decide(asked, 0.1), statement)


def tasks(text):
    read = verbs._plan(text, Path("notes.tex"), Project(Sources(), None), ())
    return [task for _, task in read.plan.items if task]


def entries(home):
    return sorted(home.glob("*/*"))


def forge(entry, content):
    """With a checksum that fits, so that only the kernel stands in the way."""
    body = json.dumps(content).encode()
    entry.write_bytes(
        hashlib.sha256(entry.name.encode() + body).hexdigest().encode() + b"\n" + body
    )


def test_a_second_run_searches_for_nothing(home, monkeypatch):
    first = [decide(home, statement) for statement in (TRUE, FALSE)]
    monkeypatch.setattr(cache.checking, "decide", None)
    assert [decide(home, statement) for statement in (TRUE, FALSE)] == first
    assert [verdict.status for verdict in first] == ["proved", "refuted"]


def test_forged_evidence_is_a_miss(home):
    decide(home, TRUE)
    (of_true,) = entries(home)
    decide(home, FALSE)
    (of_false,) = set(entries(home)) - {of_true}
    proof = decide(home, TRUE).certificate
    forge(of_true, ["unknown", None, None, "a forgery is read"])
    assert decide(home, TRUE).reason == "a forgery is read"
    for certificate in (proof, proof | {"claim": "x^2 > x"}, proof | {"steps": []}, None):
        forge(of_false, ["proved", certificate, None, ""])
        assert decide(home, FALSE).status == "refuted"
    for point in ({"x": "1"}, {}, {"x": "("}, None):
        forge(of_true, ["refuted", None, point, ""])
        assert decide(home, TRUE).status == "proved"


def test_a_short_proof_vouches_only_for_its_own_statement(home):
    proof = decide(home, TRUE).certificate
    before = set(entries(home))
    decide(home, FALSE)
    (of_false,) = set(entries(home)) - before
    forge(of_false, ["proved", proof, None, ""])
    assert cache.using(home, lambda part: cache.replays_with(FALSE, part, proof), TRUE)
    assert len(entries(home)) == 3
    assert decide(home, FALSE).status == "refuted"


def test_a_forged_point_is_no_counterexample(home):
    def search():
        return cache.using(home, lambda asked: cache.find_counterexample(asked, 0.01), TRUE)

    search()
    forge(*entries(home), {"x": "1"})
    assert search() is None


@pytest.mark.parametrize(
    "spoil",
    [
        lambda content: content[: len(content) // 2],
        lambda content: content.replace(b'"refuted"', b'"unknown"'),
        lambda content: b"\xff\x00",
    ],
)
def test_a_spoilt_entry_is_a_miss(home, spoil):
    decide(home, FALSE)
    (entry,) = entries(home)
    entry.write_bytes(spoil(entry.read_bytes()))
    assert decide(home, FALSE).status == "refuted"


def test_other_code_has_other_entries_and_idle_ones_go(home, monkeypatch):
    decide(home, TRUE)
    (old,) = home.iterdir()
    (home / "mine").mkdir()
    monkeypatch.setattr(cache, "_identity", lambda: "verdicts-" + "0" * 16)
    decide(home, TRUE)
    assert len(entries(home)) == 2
    for folder in home.iterdir():
        os.utime(folder, (0, 0))
    cache.open_home()
    assert {folder.name for folder in home.iterdir()} == {"mine", "verdicts-" + "0" * 16}
    assert not old.exists()


def test_the_report_is_the_same_with_and_without_the_cache(home, tmp_path):
    assert main(["audit", str(tmp_path / "a.tex"), "--no-cache"]) == 1
    assert not home.exists()
    (tmp_path / "a.tex").write_text(NOTES.replace("x", "y_9"))
    cached = audit(tmp_path / "a.tex")
    assert entries(home)
    assert cached.to_json() == audit(tmp_path / "a.tex", cache=False).to_json()


def test_an_entry_without_evidence_cannot_make_a_step_an_error(home):
    """With no point found where it holds, the inequality would be wrong everywhere."""
    (task,) = tasks(r"\[ x^2 \ge x \]")

    def judged():
        for forget in cache._memos:
            forget()
        return cache.using(home, judge, task).status

    assert judged() == "conditional"
    points = [e for e in entries(home) if e.read_bytes().partition(b"\n")[2].startswith(b"{")]
    assert points
    for entry in points:
        forge(entry, None)
    assert judged() == "conditional"


def test_an_undecided_step_is_kept_wherever_it_moves_but_not_if_its_hypotheses_change(home):
    notes = r"Let $x > 0$. \[ f(x) + g(y) \le h(x, y) + 1 \]"
    step, moved, changed = (
        tasks(text)[-1] for text in (notes, f"Words.\n\n{notes}", notes.replace("0", "1"))
    )
    outcome = Undecided(home).keep(step, judge(step))
    assert (outcome.status, Undecided(home).recall(moved)) == ("skipped", outcome)
    assert Undecided(home).recall(changed) is None
    for status in ("proved", "refuted", "conditional"):
        forge(*entries(home), [status, None, "", None, ""])
        assert Undecided(home).recall(step) is None


def test_a_cache_that_cannot_be_written_is_done_without(home):
    home.write_text("a file is in the way")
    assert decide(cache.open_home(), TRUE).status == "proved"

"""The library of the wider language, and the course's theorems in it."""

import json
import re
from pathlib import Path
from random import Random

import pytest

from pacsym.checking.decide import decide, replay_certificate
from pacsym.kernel.logic.replay import lemmas_of
from pacsym.library.wide.store import BUILT, entries
from pacsym.search.logic.prover import prove
from pacsym.syntax.reading import read_statement


def cases(name):
    lines = (Path(__file__).parents[1] / "cases" / f"{name}.jsonl").read_text().splitlines()
    return {case["id"]: case for case in map(json.loads, lines)}


THEOREMS, RESTATED = cases("theorems"), cases("restated")
QUICK = {
    "delta-rule/numbers",
    "double-sample-symmetrisation/halved",
    "hulls-that-meet/negated",
    "main-theorem/complement",
    "occam-by-size/half",
    "sauer/numbers",
}
OPEN = {
    "agnostic-erm/b-counts",
    "ball-volume/b-root",
    "ball-volume/positive",
    "delta-rule/abs-label",
    "delta-rule/from-zero",
    "double-sample-permutation/b-no-error",
    "finite-class/sum-zero",
    "main-theorem/b-vc-at-most",
    "sauer/b-power",
}
TRUE = [name for name, case in THEOREMS.items() if case["expect"] == "proved"]
CLASSICAL = {"gamma's recurrence and its values at 1 and 1/2", "binomial theorem"}
WORDS = {
    "Pr",
    "E",
    "any",
    "all",
    "for",
    "in",
    "if",
    "and",
    "or",
    "not",
    "let",
    "random",
    "iid",
    "independent",
    "nonempty",
    "finite",
    "function",
    "vector",
    "Reals",
    "sum",
    "min",
    "max",
    "card",
    "log",
    "log2",
    "exp",
    "ind",
    "norm",
    "dot",
    "harmonic",
    "gamma",
    "pi",
    "integral",
    "floor",
    "sqrt",
    "subsets",
    "binomial",
}


def test_every_lemma_has_a_proof_of_what_it_states():
    """If this fails, run tools/build_wide_library.py."""
    assert set(BUILT.iterdir()) == {entry.path for entry in entries().values()}
    certificates = {}
    for entry in entries().values():
        certificates |= entry.certificates
    proved = lemmas_of({"lemmas": certificates})
    for name, entry in entries().items():
        assert proved[name].statement == entry.statement
        assert not proved[name].provisos
        assert not proved[name].vacuous


def disguised(case, seed):
    """Other letters, and the givens in another order."""
    random, texts = Random(seed), [case["claim"], *case["given"]]
    names = sorted({word for text in texts for word in re.findall(r"[A-Za-z]\w*", text)} - WORDS)
    others = dict(
        zip(
            names,
            random.sample([f"{x}_{k}" for x in "uvw" for k in range(20)], len(names)),
            strict=False,
        )
    )
    claim, *given = (re.sub(r"[A-Za-z]\w*", lambda m: others.get(m[0], m[0]), t) for t in texts)
    random.shuffle(given)
    return read_statement(claim, given, [others[name] for name in case["integers"]])


@pytest.mark.parametrize("name", TRUE)
def test_a_theorem_is_proved_whatever_its_letters(name):
    statement = disguised(THEOREMS[name], name)
    verdict = decide(statement)
    assert (verdict.status, verdict.provisos) == ("proved", ())
    assert set(verdict.axioms) <= CLASSICAL
    assert replay_certificate(statement, json.loads(json.dumps(verdict.certificate)))


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("finite-class", {"eps": "0.1", "delta": "0.05"}),
        ("finite-class", {"delta": "(delta/2)", "m": "(2*m)"}),
        ("occam-by-size", {"beta": "(1/2)", "alpha": "1"}),
        ("agnostic-erm", {"eps": "0.1", "delta": "0.01"}),
        ("hoeffding-inequality", {"t": "(n*t)"}),
        ("delta-rule", {"beta": "1"}),
        ("sauer", {"d": "3"}),
        ("sauer", {"m": "(2*m)"}),
        ("double-sample-symmetrisation", {"eps": "(1/4)"}),
        ("main-theorem", {"d": "3", "delta": "0.05"}),
        ("lower-bound-confidence", {"eps": "(eps/2)"}),
        ("ball-volume", {"n": "(2*n)"}),
    ],
)
def test_an_instance_of_a_theorem_is_proved(name, changes):
    case = THEOREMS[name]
    claim, *given = (
        re.sub(r"[A-Za-z]\w*", lambda word: changes.get(word[0], word[0]), text)
        for text in (case["claim"], *case["given"])
    )
    verdict = decide(read_statement(claim, given, case["integers"]))
    assert (verdict.status, verdict.provisos) == ("proved", ())


def restated(name, old="", new=""):
    case = RESTATED[name]
    assert any(old in text for text in (case["claim"], *case["given"]))
    claim, *given = (text.replace(old, new) for text in (case["claim"], *case["given"]))
    return read_statement(claim, given, case["integers"])


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=() if name in QUICK else pytest.mark.slow)
        for name in RESTATED
        if name not in OPEN
    ],
)
def test_a_theorem_is_proved_however_it_is_worded(name):
    verdict = decide(restated(name))
    assert (verdict.status, verdict.provisos) == ("proved", ())


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("delta-rule/numbers", "M <= 100", "M <= 99"),
        ("sauer/numbers", "<= 56", "<= 55"),
        ("hulls-that-meet/negated", "> t", ">= t - 1"),
        ("main-theorem/complement", "1 - delta", "1 - delta/2"),
    ],
)
def test_a_theorem_that_fits_proves_no_more_than_it_says(name, old, new):
    assert prove(restated(name, old, new), effort=0.03, prune=False).certificate is None


@pytest.mark.parametrize("name", [name for name in THEOREMS if name not in TRUE])
def test_a_broken_theorem_is_refuted_and_the_search_alone_does_not_prove_it(name):
    case = THEOREMS[name]
    statement = read_statement(case["claim"], case["given"], case["integers"])
    assert decide(statement).status == "refuted"
    assert prove(statement, effort=0.03, prune=False).certificate is None

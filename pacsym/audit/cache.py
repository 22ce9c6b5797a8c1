"""What an audit worked out, kept between runs. The cache proposes; only the kernel's word counts.

A stored proof is replayed against the statement that is asked, and a stored point is judged again.
"Nothing was found" has no evidence, so no step is doubted on its word: see `with_evidence`. An
entry is one file, named by its question, in a folder named by the code that answered. A faulty
entry is a miss.
"""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

import flint

from pacsym.checking import decide as checking
from pacsym.checking.evidence import judge_point
from pacsym.checking.replaying import replayed
from pacsym.checking.result import REPLAYED, Result
from pacsym.checking.verdict import Verdict
from pacsym.checking.wide import WideStages
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.parser import parse_term
from pacsym.kernel.language.terms import Statement, Term, is_scalar
from pacsym.runtime.files import write_file
from pacsym.search import refute
from pacsym.search.hints import Hints
from pacsym.search.prove import prover
from pacsym.syntax.plain import to_plain

MOST_ENTRIES = 50_000
_IDLE_SECONDS = 7 * 24 * 3600
_FOLDERS = "verdicts-" + "[0-9a-f]" * 16

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")
_folder: ContextVar[Path | None] = ContextVar("folder", default=None)
_memos: list[Callable[[], None]] = []
# The questions that an entry answered with "nothing", since the memos were last cleared.
_hearsay: set[int] = set()


def open_home() -> Path | None:
    """The cache's place, cleared of what is idle or overgrown. None if it is switched off."""
    from platformdirs import user_cache_dir

    setting = os.environ.get("PACSYM_CACHE", "")
    if setting.lower() in ("off", "0", "no", "false"):
        return None
    home = Path(os.path.abspath(setting or user_cache_dir("pacsym", appauthor=False)))
    with suppress(OSError):
        for folder in home.glob(_FOLDERS):
            if folder.name == _identity():
                os.utime(folder)
            is_idle = time.time() - folder.stat().st_mtime > _IDLE_SECONDS
            if is_idle or len(os.listdir(folder)) > MOST_ENTRIES:
                shutil.rmtree(folder, ignore_errors=True)
    return home


def using(home: Path | None, function: Callable[[_Item], _Answer], item: _Item) -> _Answer:
    """Call the function with this cache behind its searches."""
    previous = _folder.set(home / _identity() if home else None)
    try:
        return function(item)
    finally:
        _folder.reset(previous)


def memo(function: Callable[[Statement, float], _Answer]) -> Callable[[Statement, float], _Answer]:
    """Keeps a search's answers in memory, for notes repeat their hypotheses."""
    kept = lru_cache(4096)(function)
    _memos.append(kept.cache_clear)
    return kept


def with_evidence(work: Callable[[], _Answer], needs: Callable[[_Answer], bool]) -> _Answer:
    """If its answer needs evidence and may rest on an entry that has none, do it again without."""
    answer = work()
    if not (_hearsay and needs(answer)):
        return answer
    _hearsay.clear()
    for forget in _memos:
        forget()
    return using(None, lambda _: work(), None)


def recall(
    question: object,
    work: Callable[[], _Answer],
    store: Callable[[_Answer], object],
    confirm: Callable[[Any], _Answer],
) -> _Answer:
    """The answer of `work`. `store` makes JSON of it; `confirm` checks that, or raises."""
    with suppress(Exception):  # Whatever is wrong with an entry, the work is simply done again.
        return confirm(load(question))
    answer = work()
    if _folder.get():
        save(question, store(answer))
    return answer


def replays_with(statement: Statement, part: Statement, certificate: dict[str, Any]) -> bool:
    """Whether the certificate proves `part`, which is the statement with fewer hypotheses.

    Each given costs time in a replay, so the last such proof is kept to vouch for the statement.
    """
    if is_proved := _is_proof(part, json.dumps(certificate)):
        places = [statement.given.index(given) for given in part.given]
        save(("short proof", statement), [places, bool(part.integers), certificate])
    return is_proved


def decide(statement: Statement, effort: float) -> Verdict:
    question = ("decide", statement, effort)
    return _verdict(question, statement, lambda: checking.decide(statement, effort=effort))


def prove(statement: Statement, effort: float) -> Verdict:
    """For a statement that samples have met and not refuted, so that no point is sought."""

    def work() -> Verdict:
        if is_scalar(statement):
            certificate = prover.prove(statement, effort=effort).certificate
            found = replayed(statement, certificate) if certificate else None
        else:
            found = WideStages(statement, Hints(), effort).prove(effort)
        return Verdict.of(found) if found else Verdict("unknown", statement, "")

    return _verdict(("prove", statement, effort), statement, work)


def _verdict(question: object, statement: Statement, work: Callable[[], Verdict]) -> Verdict:
    def store(verdict: Verdict) -> object:
        return [verdict.status, verdict.certificate, _written(verdict.point), verdict.reason]

    def confirm(entry: Any) -> Verdict:
        status, certificate, point, reason = entry
        if status == "unknown":
            _hearsay.add(hash(question))
            return Verdict("unknown", statement, str(reason))
        if status == "proved" and _has_short_proof(statement):
            return Verdict("proved", statement, REPLAYED, certificate=certificate)
        if certificate:
            verdict: Result | None = checking.replay_certificate(statement, certificate)
        else:
            verdict = judge_point(statement, _read(point))
        if verdict is None or verdict.status != status or status == "rejected":
            raise ValueError("the evidence does not bear out the entry")
        return Verdict.of(verdict)

    return recall(question, work, store, confirm)


def find_counterexample(statement: Statement, effort: float) -> dict[str, Term] | None:
    def confirm(entry: Any) -> dict[str, Term] | None:
        if entry is None:
            _hearsay.add(hash(question))
            return None
        verdict = judge_point(statement, _read(entry))
        if verdict is None or verdict.status != "refuted":
            raise ValueError("the point is no counterexample")
        return verdict.point

    question = ("counterexample", statement, effort)
    return recall(
        question, lambda: refute.find_counterexample(statement, effort), _written, confirm
    )


def _has_short_proof(statement: Statement) -> bool:
    with suppress(Exception):
        places, with_integers, certificate = load(("short proof", statement))
        given = tuple(statement.given[place] for place in places)
        part = replace(statement, given=given, integers=statement.integers * bool(with_integers))
        return is_scalar(statement) and _is_proof(part, json.dumps(certificate))
    return False


@lru_cache(16)
def _is_proof(statement: Statement, certificate: str) -> bool:
    return bool(checking.replay_certificate(statement, json.loads(certificate)))


def load(question: object) -> Any:
    if (entry := _entry(question)) is None:
        raise LookupError("the cache is off")
    checksum, _, content = entry.read_bytes().partition(b"\n")
    if checksum.decode() != _digest(entry.name.encode() + content):
        raise LookupError("the entry is damaged")
    return json.loads(content)


def save(question: object, answer: object) -> None:
    if entry := _entry(question):
        content = json.dumps(answer).encode()
        content = f"{_digest(entry.name.encode() + content)}\n".encode() + content
        with suppress(OSError, InputError):
            if not entry.is_file() or entry.read_bytes() != content:
                entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_file(entry, content)


def _entry(question: object) -> Path | None:
    folder = _folder.get()
    return folder and folder / _digest(f"{folder.name}{question!r}".encode())


def _written(point: dict[str, Term] | None) -> dict[str, str] | None:
    return None if point is None else {name: to_plain(term) for name, term in point.items()}


def _read(point: dict[str, str]) -> dict[str, Term]:
    return {name: parse_term(text) for name, text in point.items()}


@cache
def _identity() -> str:
    """A name that changes with any line of pacsym, with Python and with python-flint."""
    package = Path(__file__).parents[1]
    files = sorted(path for path in package.rglob("*") if path.suffix in (".py", ".json"))
    code = b"\0".join(path.read_bytes() for path in files)
    return "verdicts-" + _digest(f"{sys.version}{flint.__version__}".encode() + code)[:16]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()

"""Audit files, folders or pasted text."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pacsym.audit.cache import open_home, using
from pacsym.audit.extract.plan import Plan, plan
from pacsym.audit.extract.task import Task
from pacsym.audit.findings import Finding
from pacsym.audit.judging.describe import describe
from pacsym.audit.judging.judge import contradict_each_other, judge
from pacsym.audit.judging.outcome import Outcome
from pacsym.audit.read import formats
from pacsym.audit.read.pieces import Document, Piece, assemble
from pacsym.audit.read.project import Project
from pacsym.audit.read.sources import FILE_BYTES, Location, Notice, Sources, load
from pacsym.audit.report.result import Outline, Placed
from pacsym.audit.report.shown import Report
from pacsym.audit.undecided import Undecided
from pacsym.kernel.errors import InputError
from pacsym.runtime.files import plain_line_ends
from pacsym.runtime.interrupts import brief_interrupt
from pacsym.runtime.parallel import map_limited
from pacsym.runtime.worker import Stopped, prepare

StrPath = str | os.PathLike[str]

STEP_SECONDS = 20.0
_FORMATS = ("tex", "md")


@dataclass(frozen=True)
class _Read:
    name: str
    document: Document
    plan: Plan


@brief_interrupt()
def audit(
    *paths: StrPath,
    macros: StrPath | Iterable[StrPath] = (),
    jobs: int | None = None,
    timeout: float = STEP_SECONDS,
    cache: bool = True,
) -> Report:
    """Check the algebra of LaTeX, Markdown, HTML and notebook files, and of folders of them.

    `macros` names files whose definitions apply to every document. `timeout` is for each step.
    With `cache`, what the searches find is kept for the next run, where the kernel checks it again.
    """
    if not paths:
        raise InputError("name a file or a folder to audit")
    prepare(judge.__module__)
    macro_files = [macros] if isinstance(macros, str | os.PathLike) else macros
    preambles = [(Path(path), _load_named(Path(path))) for path in macro_files]
    plans: dict[str, _Read] = {}
    included: set[str] = set()
    notices: list[Notice] = []
    for path, folder in formats.find_documents(map(Path, paths), notices):
        identity = os.path.realpath(path)
        if identity in included or identity in plans:
            continue
        project = Project(Sources(), folder)
        try:
            formats.refuse_if_foreign(path)
            plans[identity] = _plan(load(path), path, project, preambles)
        except InputError as error:
            if len(paths) == 1 and path == Path(paths[0]):
                raise InputError(f"{path} {error}") from None
            notices.append(Notice(Location(str(path)), f"the file {error}", is_error=True))
        included.update(map(str, project.included))
    # A chapter is audited as part of the document that includes it, with that one's macros.
    wholes = [plans[key] for key in plans if key not in included]
    return _run(wholes, notices, jobs, timeout, open_home() if cache else None)


@brief_interrupt()
def audit_text(text: str, format: str = "tex", *, name: str = "text") -> Report:
    r"""Check notes held in a string, as TeX (`"tex"`) or Markdown (`"md"`). It reads no file.

    >>> audit_text(r"For $m \ge 1$, $(2m)^2 = 2m^2 \le 2m^3$.").counts["refuted"]
    1
    """
    if format not in _FORMATS:
        raise InputError(f"unknown format {format!r}: choose from {', '.join(_FORMATS)}")
    if not isinstance(text, str) or len(text) > FILE_BYTES:
        raise InputError(f"pass the notes as a string of at most {FILE_BYTES >> 20} MB")
    project = Project(Sources(), None)
    try:
        planned = _plan(plain_line_ends(text), Path(name), project, (), f".{format}")
    except InputError as error:
        raise InputError(f"the text {error}") from None
    return _run([planned], [], None, STEP_SECONDS, None)


def _load_named(path: Path) -> str:
    try:
        return load(path)
    except InputError as error:
        raise InputError(f"{path} {error}") from None


def _plan(
    text: str,
    path: Path,
    project: Project,
    preambles: Sequence[tuple[Path, str]],
    suffix: str | None = None,
) -> _Read:
    pieces: list[Piece] = []
    try:
        for file, preamble in preambles:
            if file.resolve() != path.resolve():
                pieces += project.preamble(preamble, file, path)
        pieces += formats.scan(text, path, project, suffix or path.suffix.lower())
    except RecursionError:
        raise InputError("nests its macros or its groups too deeply") from None
    document = assemble(pieces)
    return _Read(str(path), document, plan(document, project.sources))


def _run(
    reads: list[_Read], notices: list[Notice], jobs: int | None, timeout: float, home: Path | None
) -> Report:
    for read in reads:
        _report_contradictions(read.plan, timeout)
    steps = [step for read in reads for _, step in read.plan.items if step]
    outcomes = iter(_judged(steps, jobs, timeout, home))
    findings: list[Finding] = []
    outlines = tuple(_outline(read, outcomes, findings) for read in reads)
    notices += (notice for read in reads for notice in read.plan.sources.notices)
    omitted = tuple(dict.fromkeys(part for read in reads for part in read.plan.sources.omitted))
    return Report(tuple(findings), tuple(dict.fromkeys(notices)), False, omitted, outlines)


def _judged(
    steps: list[Task], jobs: int | None, timeout: float, home: Path | None
) -> list[Outcome | Stopped]:
    undecided = Undecided(home)
    known = [undecided.recall(step) for step in steps]
    pending = [step for step, outcome in zip(steps, known, strict=True) if outcome is None]
    work = partial(using, home, judge)
    with closing(map_limited(work, pending, jobs=jobs, timeout=timeout, unit="step")) as results:
        fresh = iter([undecided.keep(*pair) for pair in zip(pending, results, strict=True)])
    return [outcome or next(fresh) for outcome in known]


def _outline(
    read: _Read, outcomes: Iterator[Outcome | Stopped], findings: list[Finding]
) -> Outline:
    """Add the document's findings to the list, and give each formula with those that are its."""
    passages, prose = read.document.passages, read.document.prose
    signs: list[list[tuple[int, int]]] = [[] for _ in passages]
    first_seen: dict[tuple[int, Finding], tuple[int, int]] = {}
    for link, step in read.plan.items:
        finding = describe(link, _outcome(step, next(outcomes)) if step else None, read.plan)
        place, number = first_seen.setdefault((link.at, finding), (link.place, len(findings)))
        if place == link.place or passages[place].maths.at != passages[link.place].maths.at:
            number = len(findings)  # Else it is the same step on another slide.
            findings.append(finding)
        signs[link.place].append((link.at, number))
    formulas = (
        Placed(lead, passage.maths.tokens, passage.maths.is_display, tuple(own))
        for lead, passage, own in zip(prose, passages, signs, strict=False)
    )
    return Outline(read.name, tuple(formulas), prose[-1])


def _outcome(step: Task, result: Outcome | Stopped) -> Outcome:
    if isinstance(result, Outcome):
        return result
    if step.stance in ("guess", "result"):
        return Outcome("skipped", step.first_reading)
    return Outcome("unknown", step.first_reading, reason=str(result))


def _report_contradictions(planned: Plan, timeout: float) -> None:
    groups = [[h for note in group for h in note.hypotheses] for group in planned.assumptions]
    with closing(map_limited(contradict_each_other, groups, timeout=timeout)) as results:
        for group, result in zip(planned.assumptions, results, strict=True):
            if result is True:
                message = "these hypotheses contradict each other"
                planned.sources.report(group[-1].at, message, is_error=True)

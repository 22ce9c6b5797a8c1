"""Audit files, folders or pasted text."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from pacsym.audit.cache import open_home, using
from pacsym.audit.extract.plan import Plan, plan
from pacsym.audit.extract.task import Task
from pacsym.audit.findings import Finding
from pacsym.audit.judging.describe import describe
from pacsym.audit.judging.judge import contradict_each_other, judge
from pacsym.audit.judging.outcome import Outcome
from pacsym.audit.read import markdown, tex
from pacsym.audit.read.macros import ANNOTATION
from pacsym.audit.read.pieces import Piece, assemble
from pacsym.audit.read.sources import (
    FILE_BYTES,
    TEX_SUFFIXES,
    Location,
    Notice,
    Sources,
    find_documents,
    load,
    plain_line_ends,
)
from pacsym.audit.report.shown import Report
from pacsym.kernel.errors import InputError
from pacsym.runtime.parallel import map_limited
from pacsym.runtime.worker import Stopped

StrPath = str | os.PathLike[str]

STEP_SECONDS = 20.0
_FORMATS = ("tex", "md")


def audit(
    *paths: StrPath,
    macros: StrPath | Iterable[StrPath] = (),
    jobs: int | None = None,
    timeout: float = STEP_SECONDS,
    cache: bool = True,
) -> Report:
    """Check the algebra of .tex, .md, .txt and .ipynb files, and of folders of them.

    `macros` names files whose definitions apply to every document. `timeout` is for each step.
    With `cache`, what the searches find is kept for the next run, where the kernel checks it again.
    """
    if not paths:
        raise InputError("name a file or a folder to audit")
    macro_files = [macros] if isinstance(macros, str | os.PathLike) else macros
    preambles = [(Path(path), _load_named(Path(path))) for path in macro_files]
    plans: dict[str, Plan] = {}
    included: set[str] = set()
    notices: list[Notice] = []
    for path, folder in find_documents(map(Path, paths)):
        identity = os.path.realpath(path)
        if identity in included or identity in plans:
            continue
        project = tex.Project(Sources(), folder)
        try:
            plans[identity] = _plan(load(path), path, project, preambles)
        except InputError as error:
            if len(paths) == 1 and path == Path(paths[0]):
                raise InputError(f"{path} {error}") from None
            notices.append(Notice(Location(str(path)), f"the file {error}", is_error=True))
        included.update(map(str, project.included))
    # A chapter is audited as part of the document that includes it, with that one's macros.
    wholes = [plans[key] for key in plans if key not in included]
    return _run(wholes, notices, jobs, timeout, open_home() if cache else None)


def audit_text(text: str, format: str = "tex", *, name: str = "text") -> Report:
    r"""Check notes held in a string, as TeX (`"tex"`) or Markdown (`"md"`). It reads no file.

    >>> audit_text(r"For $m \ge 1$, $(2m)^2 = 2m^2 \le 2m^3$.").counts["refuted"]
    1
    """
    if format not in _FORMATS:
        raise InputError(f"unknown format {format!r}: choose from {', '.join(_FORMATS)}")
    if not isinstance(text, str) or len(text) > FILE_BYTES:
        raise InputError(f"pass the notes as a string of at most {FILE_BYTES >> 20} MB")
    project = tex.Project(Sources(), None)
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
    project: tex.Project,
    preambles: Sequence[tuple[Path, str]],
    suffix: str | None = None,
) -> Plan:
    pieces: list[Piece] = []
    for file, preamble in preambles:
        pieces += (token for token in project.preamble(preamble, file) if token.text == ANNOTATION)
    pieces += _scan(text, path, project, suffix or path.suffix.lower())
    return plan(assemble(pieces), project.sources)


def _scan(text: str, path: Path, project: tex.Project, suffix: str) -> Iterator[Piece]:
    if suffix in TEX_SUFFIXES:
        yield from tex.scan(project.tokens(text, path))
        return
    cells = markdown.notebook_cells(text) if suffix == ".ipynb" else [(None, text)]
    for cell, source in cells:
        start = project.sources.add(source, str(path), cell)
        yield from markdown.scan(source, start, project.expander, is_plain=suffix == ".txt")


def _run(
    plans: list[Plan], notices: list[Notice], jobs: int | None, timeout: float, home: Path | None
) -> Report:
    for planned in plans:
        _report_contradictions(planned, timeout)
    steps = [step for planned in plans for _, step in planned.items if step]
    work = partial(using, home, judge)
    with closing(map_limited(work, steps, jobs=jobs, timeout=timeout, unit="step")) as results:
        outcomes = iter(list(results))
    findings: list[Finding] = []
    for planned in plans:
        notices += planned.sources.notices
        for link, step in planned.items:
            outcome = _outcome(step, next(outcomes)) if step else None
            findings.append(describe(link, outcome, planned))
    return Report(tuple(findings), tuple(dict.fromkeys(notices)))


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

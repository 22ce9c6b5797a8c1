"""A `%%check` cell in the wider language. Each link of its chains is a claim for `check`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace

from pacsym.audit.findings import Finding, Given, Status
from pacsym.audit.read.sources import Location
from pacsym.checking.decide import decide
from pacsym.checking.model_view import flat_text
from pacsym.checking.result import REPLAYED
from pacsym.checking.verbs import stopped_verdict
from pacsym.checking.verdict import Verdict
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.parser import DECLARATIONS
from pacsym.kernel.language.terms import Formula, Statement
from pacsym.runtime.parallel import map_limited
from pacsym.runtime.worker import Stopped
from pacsym.syntax.latex.names import name_to_latex
from pacsym.syntax.latex.printer import to_latex
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import read_statement

_DECLARATION = re.compile(rf"(?:{'|'.join(DECLARATIONS)}|lipschitz)\s+[\w\\]")
_WIDE = re.compile(rf"(?:^|[,;])\s*{_DECLARATION.pattern}|->\s*(?:oo|inf)")
_BINDER = re.compile(r"\([^\n]* for \w+ in ")
_NAME = re.compile(r"\\?\w+")
_NUMBERS = re.compile(r"(.+?)\s*(?:\\in|∈)\s*(?:\\mathbb\s*\{?([NZR])\}?|([ℕℤℝ]))")
_STARTS_ROW = re.compile(r"[-+*/=<>≤≥≠]|!=|\\(?:[lgn]eq?|cdot|times)(?![A-Za-z])")
_GOES_ON = re.compile(r"(?:[-+*/=<>≤≥({]|\\(?:[lg]eq?|cdot|times))$")
_ASIDE = re.compile(r"(?<!\\)%.*|&&.*|\\(?:nonumber|notag|(?:tag|label)\{[^{}]*\})|&|\\\\\s*$")
_STATUSES: dict[str, Status] = {"proved": "proved", "refuted": "refuted", "undefined": "refuted"}


def is_wide(line: str, cell: str) -> bool:
    return bool(_WIDE.search(line) or _BINDER.search(f"{line}\n{cell}"))


def check_rows(line: str, rows: Sequence[tuple[int, str]], timeout: float) -> list[Finding]:
    """`rows` are numbered by their lines. One that starts with a sign goes on with a chain."""
    given, integers = _hypotheses(line)
    links = [link for chain in _chains(rows) for link in _read_chain(chain, given, integers)]
    statements = [statement for *_, statement in links]
    with closing(map_limited(decide, statements, timeout=timeout, unit="step")) as results:
        return [
            _finding(number, source, stopped_verdict(asked, v) if isinstance(v, Stopped) else v)
            for (number, source, asked), v in zip(links, results, strict=True)
        ]


def _chains(rows: Sequence[tuple[int, str]]) -> list[list[tuple[int, str]]]:
    chains: list[list[tuple[int, str]]] = []
    for number, typed in rows:
        if not (row := _bare(typed)):
            continue
        if not chains or not (_STARTS_ROW.match(row) or _GOES_ON.search(_bare(chains[-1][-1][1]))):
            chains.append([])
        chains[-1].append((number, typed.strip()))
    return chains


def _read_chain(
    rows: list[tuple[int, str]], given: list[str], integers: list[str]
) -> Iterator[tuple[int, str, Statement]]:
    """Each link, at the first row by whose end the chain has it."""

    def read(count: int) -> list[Statement]:
        text = " ".join(_bare(row) for _, row in rows[:count])
        return list(_links(read_statement(text, given, integers)))

    try:
        links = read(len(rows))
    except InputError as error:
        raise InputError(f"in the chain from line {rows[0][0]}: {error}") from None
    places: list[tuple[int, str]] = []
    for count, row in enumerate(rows, 1):
        with suppress(InputError):  # The chain may break off in the middle of a side.
            places += [row] * (len(read(count)) - len(places))
    return ((*place, link) for place, link in zip(places, links, strict=False))


def _bare(row: str) -> str:
    return _ASIDE.sub(" ", row).strip().rstrip(".,")


def _hypotheses(line: str) -> tuple[list[str], list[str]]:
    """The givens and the integers. `random X, Y` is one given, and `a, b > 0` is two."""
    items: list[str] = []
    waiting: list[str] = []
    for part, follows_comma in _parts(line):
        takes_names = (
            follows_comma
            and items
            and not waiting
            and (_DECLARATION.match(items[-1]) or items[-1].startswith("integer"))
        )
        if not _NAME.fullmatch(part):
            subject = _NAME.match(part)
            items += [*(name + part[subject.end() :] for name in waiting if subject), part]
            waiting = []
        elif takes_names:
            items[-1] += f", {part}"
        else:
            waiting.append(part)
    given, integers = waiting, []
    for item in items:
        if re.match(r"integers?\s", item):
            integers += item.replace(",", " ").split()[1:]
        elif numbers := _NUMBERS.fullmatch(item):
            kind = numbers[2] or numbers[3]
            integers += [numbers[1]] * (kind not in "Rℝ")
            given += [f"{numbers[1]} >= 0"] * (kind in "Nℕ")
        else:
            given.append(item)
    return given, integers


def _parts(line: str) -> Iterator[tuple[str, bool]]:
    depth = start = 0
    for place, character in enumerate(f"{line},"):
        depth += (character in "([{") - (character in ")]}")
        if character in ",;" and (depth <= 0 or place == len(line)):
            if part := line[start:place].strip():
                yield part, line[start - 1 : start] == ","
            start = place + 1


def _links(statement: Statement) -> Iterator[Statement]:
    claim = statement.claim
    if not claim.signs:
        yield statement
    for place, sign in enumerate(claim.signs):
        yield replace(statement, claim=Formula(claim.terms[place : place + 2], (sign,)))


def _finding(line: int, source: str, verdict: Verdict) -> Finding:
    statement, shown = verdict.statement, verdict.to_json()
    if verdict.status == "vacuous":
        raise InputError("the hypotheses on the first line contradict each other")
    given = [Given(to_plain(each), to_latex(each), "line 1") for each in statement.given]
    given += (
        Given(f"floor({name}) == {name}", rf"{name_to_latex(name)} \in \mathbb{{Z}}", "line 1")
        for name in statement.integers
    )
    provisos = " and ".join(f"{term} is finite" for term in shown.get("provisos", ()))
    reason = "" if verdict.reason == REPLAYED else verdict.reason
    return Finding(
        Location("cell", line),
        _STATUSES.get(verdict.status, "unknown"),
        source,
        reason=f"it holds if {provisos}" if provisos else reason,
        read_as=to_plain(statement.claim),
        latex=to_latex(statement.claim),
        given=tuple(given),
        counterexample=flat_text(verdict.model, statement)
        if verdict.model
        else shown["counterexample"],
        must_be_proved=True,
    )

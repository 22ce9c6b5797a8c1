"""`pacsym check`: one claim, or a file of them."""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections import Counter
from contextlib import closing
from functools import partial
from typing import Any

from pacsym.checking import Split, Verdict, check, verify
from pacsym.checking.decide import decide
from pacsym.checking.hints import read_hints
from pacsym.checking.verbs import read_record, stopped_verdict
from pacsym.cli import common
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Statement
from pacsym.runtime.files import read_object, read_text, write_file
from pacsym.runtime.worker import Stopped

_EXIT_CODES = {"proved": 0, "error": 2, "unknown": 3}
_FAILED = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("claim", nargs="?", metavar="CLAIM", help="such as '1 + x <= exp(x)'")
    common.add_given(parser)
    repeated: dict[str, Any] = {"action": "append", "default": []}
    parser.add_argument("--integers", metavar="m,d", help="the integer variables", **repeated)
    parser.add_argument("--certificate", metavar="FILE", help="write the proof to this file")
    parser.add_argument("--explain", action="store_true", help="give the proof in words")
    common.add_syntax(parser)
    common.add_timeout(parser)
    common.add_json(parser)
    hints = parser.add_argument_group("hints for a stuck search; each may be repeated")
    hints.add_argument(
        "--using",
        metavar="BOUND",
        help="an intermediate bound, or a lemma's certificate in a .json file",
        **repeated,
    )
    hints.add_argument("--let", metavar="t=TERM", help="a substitution", **repeated)
    hints.add_argument("--split", metavar="RELATION", help="a case split", **repeated)
    many = parser.add_argument_group("many claims")
    many.add_argument(
        "--file",
        metavar="CLAIMS.jsonl",
        help='lines of {"id", "claim", "given", "integers"}; - is standard input',
    )
    common.add_jobs(many)


def run(args: argparse.Namespace) -> int:
    if (args.claim is None) == (args.file is None):
        raise InputError("give either one claim, in quotes, or --file CLAIMS.jsonl")
    if args.file is not None:
        return _check_file(args)
    verdict = check(
        args.claim,
        args.given,
        ",".join(args.integers),
        using=_hints(args),
        syntax=args.syntax,
        timeout=args.timeout,
    )
    if args.certificate is not None and verdict.certificate is not None:
        write_file(args.certificate, f"{json.dumps(verdict.certificate)}\n".encode())
    elif args.certificate is not None:
        print(f"pacsym: there is no proof to write to {args.certificate}", file=sys.stderr)
    return show(verdict, args)


def show(verdict: Verdict, args: argparse.Namespace) -> int:
    """Print a verdict as --json and --explain ask, and give its exit code."""
    if args.json:
        common.print_json(verdict.to_json() | _extras(verdict, args.explain))
    else:
        print(verdict)
        if args.explain and verdict.certificate:
            print(f"\n{verdict.explain()}")
    return _EXIT_CODES.get(verdict.status, _FAILED)


def _extras(verdict: Verdict, explain: bool) -> dict[str, Any]:
    repairs = {"repairs": list(map(repr, verdict.repairs))}
    return repairs | ({"explanation": verdict.explain()} if explain else {})


def _hints(args: argparse.Namespace) -> list[object]:
    hints: list[object] = [verify(hint) if hint.endswith(".json") else hint for hint in args.using]
    for definition in args.let:
        name, equals, term = definition.partition("=")
        if not equals:
            raise InputError(f"--let takes NAME=TERM, such as t=eps*m, not {definition!r}")
        hints.append({name.strip(): term})
    return hints + [Split(condition) for condition in args.split]


def _check_file(args: argparse.Namespace) -> int:
    from pacsym.runtime.parallel import map_limited

    if args.given or args.integers or args.certificate:
        raise InputError("--given, --integers and --certificate go with one claim, not with --file")
    text = read_text(args.file)
    if re.match(r"\s*\[\s*\{", text):
        raise InputError(f"{args.file} is one JSON list: write one object on each line instead")
    numbered = enumerate(text.split("\n"), 1)
    entries = [_read_line(number, line, args.syntax) for number, line in numbered if line.strip()]
    if not entries:
        raise InputError(f"{args.file} has no claims")
    statements = [entry for _, entry in entries if isinstance(entry, Statement)]
    work = partial(decide, hints=read_hints(_hints(args), args.syntax))
    counts: Counter[str] = Counter()
    with closing(map_limited(work, statements, jobs=args.jobs, timeout=args.timeout)) as results:
        for name, entry in entries:
            if isinstance(entry, Statement):
                result = next(results)
                verdict = stopped_verdict(entry, result) if isinstance(result, Stopped) else result
                row = verdict.to_json() | (_extras(verdict, True) if args.explain else {})
            else:
                row = entry
            counts[row["status"]] += 1
            if args.json:
                common.print_json({"id": name} | row)
            else:
                print(_as_line(name, row), flush=True)
    if not args.json:
        print(", ".join(f"{count} {status}" for status, count in counts.most_common()))
    codes = {_EXIT_CODES.get(status, _FAILED) for status in counts}
    # The gravest outcome: a bad line, then a claim that fails, then one left unknown.
    return next(code for code in (2, _FAILED, 3, 0) if code in codes)


def _read_line(number: int, line: str, syntax: str) -> tuple[object, Statement | dict[str, Any]]:
    """The line's id (by default its number), and its statement or else the row for its error."""
    record: dict[str, Any] = {}
    try:
        record = read_object(line, "it")
        return record.get("id", number), read_record(record, syntax)
    except InputError as error:
        return record.get("id", number), {
            "status": "error",
            **{key: record.get(key) for key in ("claim", "given", "integers")},
            "counterexample": None,
            "reason": f"line {number}: {error}",
            "seconds": 0.0,
        }


def _as_line(name: object, row: dict[str, Any]) -> str:
    label = name if isinstance(name, str) and name.isprintable() else json.dumps(name)
    if row["counterexample"]:
        note = "at " + ", ".join(f"{x} = {value}" for x, value in row["counterexample"].items())
    else:
        note = row["reason"].partition("\n")[0]
    line = f"{row['status']:<10} {label}: {note}"
    if row["status"] != "error":
        line += f"\n{'':<10} {row['claim']}"
        for key in ("given", "integers"):
            line += f"\n{'':<10} {key}: {', '.join(row[key])}" if row[key] else ""
    return f"{line}\n{row['explanation']}\n" if "explanation" in row else line

"""`pacsym audit`"""

from __future__ import annotations

import argparse
import os
import sys
from dataclasses import replace

from pacsym.audit import audit
from pacsym.audit.read.formats import SUFFIXES
from pacsym.audit.report import text
from pacsym.audit.verbs import STEP_SECONDS
from pacsym.cli import common
from pacsym.kernel.errors import InputError
from pacsym.runtime.files import write_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="LaTeX, Markdown, HTML, a notebook, or a folder"
    )
    parser.add_argument(
        "--macros",
        action="append",
        default=[],
        metavar="FILE",
        help="read macro definitions from this file first; may be repeated",
    )
    parser.add_argument(
        "--verbose", action="store_true", help="list proved steps and all parts left out"
    )
    common.add_json(parser)
    parser.add_argument("--github", action="store_true", help="print GitHub Actions annotations")
    parser.add_argument("--html", metavar="FILE", help="also write the report as one HTML page")
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")
    common.add_jobs(parser)
    common.add_timeout(parser, STEP_SECONDS)


def run(args: argparse.Namespace) -> int:
    if args.json and args.github:
        raise InputError("--json and --github both write to standard output: choose one")
    if args.html:
        _refuse_to_overwrite(args.html, [*args.files, *args.macros])
    report = audit(
        *args.files,
        macros=args.macros,
        jobs=args.jobs,
        timeout=args.timeout,
        cache=not args.no_cache,
    )
    if args.json:
        common.print_json(report.to_json())
    elif args.github:
        print(text.as_github(report))
    else:
        print(replace(report, notices=(), is_verbose=args.verbose))
    if not args.github:
        for notice in report.notices:
            print(text.notice_as_text(notice), file=sys.stderr)
    if args.html:
        write_file(args.html, report.to_html().encode("utf-8", "replace"))
    return report.exit_code


def _refuse_to_overwrite(page: str, inputs: list[str]) -> None:
    target = os.path.realpath(page)
    if target.lower().endswith((*SUFFIXES, ".sty")) or target in map(os.path.realpath, inputs):
        raise InputError(f"--html {page} could overwrite notes: name a file such as report.html")

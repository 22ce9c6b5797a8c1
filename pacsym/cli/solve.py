"""`pacsym solve`: an inequality, for one variable."""

from __future__ import annotations

import argparse
import json
import sys

from pacsym.cli import common
from pacsym.kernel.errors import InputError
from pacsym.runtime.files import write_file
from pacsym.solving import Solution
from pacsym.solving.solver import DEFAULT_TIMEOUT, solve

_UNKNOWN = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inequality", metavar="INEQUALITY", help="such as 'm >= 10*log(m)'")
    parser.add_argument("--for", dest="variable", required=True, metavar="m", help="the unknown")
    common.add_given(parser)
    add_set(parser)
    parser.add_argument(
        "--integers", action="append", default=[], metavar="m,d", help="the integer variables"
    )
    parser.add_argument("--latex", action="store_true", help="print the steps as LaTeX")
    parser.add_argument(
        "--certificate",
        metavar="FILE",
        help="write the proof of the least integer, or else of the sufficient threshold",
    )
    common.add_syntax(parser)
    common.add_timeout(parser, DEFAULT_TIMEOUT)
    common.add_json(parser)


def run(args: argparse.Namespace) -> int:
    solution = solve(
        args.inequality,
        args.variable,
        args.given,
        ",".join(args.integers),
        values=read_settings(args.set),
        syntax=args.syntax,
        timeout=args.timeout,
    )
    if args.certificate is not None:
        wanted = ("least", "sufficient", "closed_form", "value")
        if proofs := [solution.proofs[name] for name in wanted if name in solution.proofs]:
            write_file(args.certificate, f"{json.dumps(proofs[0].certificate)}\n".encode())
        else:
            print(f"pacsym: there is no proof to write to {args.certificate}", file=sys.stderr)
    steps = _as_latex(solution) if args.latex else None
    if args.json:
        common.print_json(solution.to_json() | ({"latex": steps} if args.latex else {}))
    else:
        print(steps or solution)
    return 0 if solution else _UNKNOWN


def _as_latex(solution: Solution) -> str | None:
    try:
        return solution.latex()
    except InputError as error:
        print(f"pacsym: {error}", file=sys.stderr)
        return None


def add_set(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="eps=0.1",
        help="a value for a parameter, such as 3^10, 1e-6 or 5%%; may be repeated",
    )


def read_settings(settings: list[str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for setting in settings:
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not (name and equals and value):
            raise InputError(f"--set takes NAME=VALUE, such as eps=0.1, not {setting!r}")
        if values.setdefault(name, value) != value:
            raise InputError(f"{name} is set twice, to {values[name]} and to {value}")
    return values

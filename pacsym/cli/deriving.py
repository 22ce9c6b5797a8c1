"""What `pacsym solve`, `minimize`, `maximize` and `rate` share."""

from __future__ import annotations

import argparse
import json
import sys
from typing import Any, Protocol

from pacsym.cli import common
from pacsym.kernel.errors import InputError
from pacsym.runtime.files import write_file
from pacsym.solving.tasks import DEFAULT_TIMEOUT

_UNKNOWN = 3


class _Result(Protocol):
    @property
    def certificate(self) -> dict[str, Any] | None: ...
    def latex(self) -> str: ...
    def to_json(self) -> dict[str, Any]: ...


def add_options(parser: argparse.ArgumentParser, certifies: str = "the proofs") -> None:
    common.add_given(parser)
    add_set(parser)
    parser.add_argument(
        "--integers", action="append", default=[], metavar="m,d", help="the integer variables"
    )
    parser.add_argument("--latex", action="store_true", help="print the steps as LaTeX")
    parser.add_argument("--certificate", metavar="FILE", help=f"write {certifies}")
    common.add_syntax(parser)
    common.add_timeout(parser, DEFAULT_TIMEOUT)
    common.add_json(parser)


def options(args: argparse.Namespace) -> dict[str, Any]:
    return {
        "given": args.given,
        "integers": ",".join(args.integers),
        "values": read_settings(args.set),
        "syntax": args.syntax,
        "timeout": args.timeout,
    }


def show(result: _Result, args: argparse.Namespace, is_answered: bool = False) -> int:
    if args.certificate is not None and (certificate := result.certificate) is not None:
        write_file(args.certificate, f"{json.dumps(certificate)}\n".encode())
    elif args.certificate is not None:
        print(f"pacsym: there is no proof to write to {args.certificate}", file=sys.stderr)
    steps = _as_latex(result) if args.latex else None
    if args.json:
        common.print_json(result.to_json() | ({"latex": steps} if args.latex else {}))
    else:
        print(steps or result)
    return 0 if result or is_answered else _UNKNOWN


def add_optimum(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("term", metavar="TERM", help="such as 'log(N)/eta + eta*T'")
    parser.add_argument(
        "--over",
        action="append",
        required=True,
        metavar="eta",
        help="the variables to choose, as a,b",
    )
    add_options(parser)


def _as_latex(result: _Result) -> str | None:
    try:
        return result.latex()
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

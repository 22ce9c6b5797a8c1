"""`pacsym rate`: the simplest term of the same order."""

from __future__ import annotations

import argparse

from pacsym.cli import deriving
from pacsym.solving.rates import rate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("term", metavar="TERM", help="such as 'sqrt(2*d/m) + 3*d/m'")
    parser.add_argument(
        "--as",
        dest="limit",
        metavar="'m -> oo'",
        help="a limit, at oo or at 0, in place of all the givens",
    )
    deriving.add_options(parser)


def run(args: argparse.Namespace) -> int:
    return deriving.show(rate(args.term, limit=args.limit, **deriving.options(args)), args)

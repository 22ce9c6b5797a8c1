"""`pacsym solve`: an inequality or an equation, for one variable."""

from __future__ import annotations

import argparse

from pacsym.cli import deriving
from pacsym.solving.solver import solve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inequality", metavar="INEQUALITY", help="such as 'm >= 10*log(m)'")
    parser.add_argument("--for", dest="variable", required=True, metavar="m", help="the unknown")
    parser.add_argument(
        "--implied", action="store_true", help="say what follows about it, not what suffices"
    )
    deriving.add_options(parser, "the proof of the least integer, or else of the main answer")


def run(args: argparse.Namespace) -> int:
    solution = solve(args.inequality, args.variable, implied=args.implied, **deriving.options(args))
    return deriving.show(solution, args, is_answered=bool(solution.proved) and not args.implied)

"""`pacsym maximize`: the best value of a term."""

from __future__ import annotations

import argparse

from pacsym.cli import deriving
from pacsym.solving.optimum import maximize

add_arguments = deriving.add_optimum


def run(args: argparse.Namespace) -> int:
    return deriving.show(maximize(args.term, ",".join(args.over), **deriving.options(args)), args)

"""`pacsym minimize`: the best value of a term."""

from __future__ import annotations

import argparse

from pacsym.cli import deriving
from pacsym.solving.optimum import minimize

add_arguments = deriving.add_optimum


def run(args: argparse.Namespace) -> int:
    return deriving.show(minimize(args.term, ",".join(args.over), **deriving.options(args)), args)

"""`pacsym bounds`: how many examples do I need?"""

from __future__ import annotations

import argparse
import io
from pathlib import Path

from pacsym.cli import common
from pacsym.cli.deriving import add_set, read_settings
from pacsym.kernel.errors import InputError
from pacsym.runtime.files import write_file
from pacsym.theory.bounds import Bound, Comparison, compare
from pacsym.theory.bounds.catalogue import listing
from pacsym.theory.bounds.settings import GUARANTEES, NAMED_CLASSES

_OPTIONS = {
    "eps": "the accuracy, such as 0.1 or 10%%",
    "delta": "the failure probability, such as 1e-6",
    "vc": "the VC dimension of the class",
    "size": "the number of concepts in the class, such as 3^10",
}
_WRITERS = {
    "markdown": Comparison.markdown,
    "latex": Comparison.latex,
    "csv": Comparison.csv,
}
_PICTURES = ("png", "svg", "pdf")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name, meaning in _OPTIONS.items():
        parser.add_argument(f"--{name}", help=meaning)
    parser.add_argument(
        "--examples", dest="m", help="the sample size, in place of --eps or --delta, to get that"
    )
    parser.add_argument(
        "--class", dest="named", metavar="NAME", help=f"one of {', '.join(NAMED_CLASSES)}"
    )
    add_set(parser)
    parser.add_argument(
        "--setting", choices=list(GUARANTEES), metavar="NAME", help="show only this table"
    )
    parser.add_argument(
        "--own",
        action="append",
        default=[],
        metavar="INEQUALITY",
        help="a bound of your own, for --setting or else the realizable one; may be repeated",
    )
    parser.add_argument("--list", action="store_true", help="print every formula, as Markdown")
    parser.add_argument("--format", choices=["text", *_WRITERS, "json"], default="text")
    common.add_json(parser)
    parser.add_argument("--plot", metavar="FILE", help="draw the first table: .png, .svg or .pdf")
    parser.add_argument("--against", choices=("eps", "d"), default="eps", help="the plot's x axis")


def run(args: argparse.Namespace) -> int:
    if args.list:
        print(listing())
        return 0
    values = read_settings(args.set)
    for name in (*_OPTIONS, "m"):
        if (value := getattr(args, name)) is not None and values.setdefault(name, value) != value:
            raise InputError(f"{name} is given twice")
    if reserved := {"named", "own"}.intersection(values):
        raise InputError(f"unknown parameter {reserved.pop()!r}")
    own = [
        Bound(f"Your bound {place}", formula, args.setting or "realizable")
        for place, formula in enumerate(args.own, 1)
    ]
    comparison = compare(named=args.named, own=own, **values)
    if args.setting:
        comparison = comparison.only(args.setting)
    if args.plot:
        _draw(comparison, args.against, args.plot)
    if args.json or args.format == "json":
        common.print_json(comparison.to_json())
    elif args.format == "text":
        print(comparison)
    else:
        print(_WRITERS[args.format](comparison).rstrip())
    return 0


def _draw(comparison: Comparison, against: str, path: str) -> None:
    if (kind := Path(path).suffix[1:].lower()) not in _PICTURES:
        raise InputError(f"--plot writes a .png, .svg or .pdf file, not {path!r}")
    picture = io.BytesIO()
    comparison.plot(against).savefig(picture, format=kind, dpi=150)
    write_file(path, picture.getvalue())

"""`pacsym verify`: replay a certificate."""

from __future__ import annotations

import argparse

from pacsym.checking.verbs import VERIFY_TIMEOUT, verify
from pacsym.cli import common
from pacsym.cli.check import show
from pacsym.runtime.files import read_object, read_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a certificate; - is standard input")
    parser.add_argument("--explain", action="store_true", help="give the proof in words")
    common.add_timeout(parser, VERIFY_TIMEOUT)
    common.add_json(parser)


def run(args: argparse.Namespace) -> int:
    certificate = read_object(read_text(args.file), args.file)
    return show(verify(certificate, timeout=args.timeout), args)

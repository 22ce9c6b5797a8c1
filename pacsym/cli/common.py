"""Options and output that the verbs share."""

from __future__ import annotations

import argparse
import json

from pacsym.runtime.worker import DEFAULT_TIMEOUT


def add_given(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--given", action="append", default=[], metavar="G", help="a hypothesis; may be repeated"
    )


def add_syntax(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--syntax",
        choices=("auto", "plain", "latex"),
        default="auto",
        help="auto (the default) is LaTeX if there is a backslash, a brace or a non-ASCII sign",
    )


def add_timeout(parser: argparse.ArgumentParser, default: float = DEFAULT_TIMEOUT) -> None:
    parser.add_argument(
        "--timeout",
        type=float,
        default=default,
        metavar="S",
        help=f"the wall-clock limit in seconds, for each item (default: {default:g})",
    )


def add_jobs(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--jobs", type=int, metavar="N", help="the most processes to use (default: one a core)"
    )


def add_json(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def print_json(content: object) -> None:
    """One line of ASCII, written at once, so that a reader on a pipe need not wait."""
    print(json.dumps(content), flush=True)

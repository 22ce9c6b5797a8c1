"""The command line. Each verb is a module with `add_arguments(parser)` and `run(args) -> int`."""

from __future__ import annotations

import argparse
import atexit
import gc
import io
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from pacsym.kernel.errors import InputError

_VERBS = {
    "check": "prove or refute a claim",
    "verify": "replay a certificate",
    "solve": "solve an inequality or an equation for a variable",
    "minimize": "find the least value of a term",
    "maximize": "find the greatest value of a term",
    "rate": "find the simplest term of the same order",
    "bounds": "compare published sample-size bounds",
    "audit": "check every algebra step of a document",
    "lab": "copy out the course notebooks and open them in JupyterLab",
}
_BAD_INPUT, _INTERNAL, _INTERRUPTED, _PIPE_CLOSED = 2, 70, 130, 141
_OPTION = re.compile(r"-h|-|--|--[a-z][a-z-]+(=.*)?", re.DOTALL)


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:  # The process is ours, and too short-lived to gain from collections.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if sys.stderr is None:  # Else `print` would send messages to standard output.
        sys.stderr = io.StringIO()
    if sys.stdout is None:
        return _fail("standard output is closed", _BAD_INPUT)
    try:
        try:
            return _run(sys.argv[1:] if argv is None else argv)
        finally:
            sys.stdout.flush()
    except InputError as error:
        return _fail(str(error), _BAD_INPUT)
    except KeyboardInterrupt:
        return _fail("interrupted", _INTERRUPTED)
    except BrokenPipeError:
        _discard(1, 2)
        return _PIPE_CLOSED
    except OSError as error:
        _discard(1)
        return _fail(str(error), _BAD_INPUT)
    except Exception:  # Python's own exit code would be 1, which means "refuted".
        trace = import_module("traceback").format_exc()
        return _fail(f"internal error, and no verdict; please report it\n{trace}", _INTERNAL)


def _fail(message: str, code: int) -> int:
    try:
        print(f"pacsym: {message}", file=sys.stderr, flush=True)
    except OSError:
        _discard(2)
    return code


class _Parser(argparse.ArgumentParser):
    def print_help(self, file: Any = None) -> None:
        print(self.format_help(), end="", file=file)  # argparse would hide a failure to write.

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")


def _run(argv: Sequence[str]) -> int:
    if list(argv[:1]) == ["check"]:
        searches = "pacsym.checking.stages", "pacsym.search.prove.prover"
        import_module("pacsym.runtime.worker").prepare(*searches)
    parser = _Parser(prog="pacsym", description="Proved algebra for PAC learning theory.")
    parser.add_argument("--version", action="store_true", help="print the version")
    verbs = parser.add_subparsers(dest="verb", metavar="VERB")
    for name, summary in _VERBS.items():
        verb = verbs.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        if argv and argv[0] == name:
            module = import_module(f"pacsym.cli.{name}")
            module.add_arguments(verb)
    args = _parse(parser, argv)
    if args.version:
        print("pacsym", import_module("importlib.metadata").version("pacsym"))
        return 0
    if not argv or argv[0] not in _VERBS:
        parser.print_help(sys.stderr)
        return _BAD_INPUT
    return int(module.run(args))


def _parse(parser: argparse.ArgumentParser, argv: Sequence[str]) -> argparse.Namespace:
    """argparse takes `-x<=0` for an option, so such words pass through it behind a space."""
    hidden = {f" {word}": word for word in argv if word[:1] == "-" and not _OPTION.fullmatch(word)}

    def restore(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(restore, value))
        return hidden.get(value, value) if isinstance(value, str) else value

    args = parser.parse_args([f" {word}" if f" {word}" in hidden else word for word in argv])
    return argparse.Namespace(**{name: restore(value) for name, value in vars(args).items()})


def _discard(*descriptors: int) -> None:
    """Python flushes its streams at exit, and would report the same failure again."""
    for descriptor in descriptors:
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)

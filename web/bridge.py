"""The page's side in Python: run one command line of pacsym, and hand back what it showed.

Nothing here knows a verb. A result that the command prints is shown as a notebook would show it.
"""

from __future__ import annotations

import builtins
import gc
import io
import json
import math
import os
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from functools import lru_cache
from html import escape
from pathlib import Path
from time import perf_counter
from typing import Any, TypeVar

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from pacsym.cli import main
from pacsym.runtime import host
from pacsym.runtime.worker import Stopped

_Result = TypeVar("_Result")

# As in a worker process.
_RECURSION_LIMIT, _OBJECTS_BETWEEN_COLLECTIONS = 5_000, 50_000
# The files that a form may ask its command to write.
_PRODUCTS = ("certificate.json", "report.html")
# A result quotes the user's text, which must never become markup or a link.
_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .disable(["link", "image", "autolink", "reference"])
    .use(dollarmath_plugin, allow_labels=False, double_inline=True)
)


class _Alarm(BaseException):
    """Not an Exception, which a search would catch and carry on from."""


class Browser:
    """Runs limited calls in this process. `alarm(seconds)` makes the runtime raise SIGALRM."""

    def __init__(
        self, alarm: Callable[[float], None], progress: Callable[[int, int, str], None]
    ) -> None:
        self._alarm, self._progress, self._is_running = alarm, progress, False
        signal.signal(signal.SIGALRM, self._ring)

    def run(
        self, function: Callable[..., _Result], args: tuple[object, ...], seconds: float
    ) -> _Result:
        if self._is_running:
            return function(*args)
        start, depth = perf_counter(), sys.getrecursionlimit()
        sys.setrecursionlimit(_RECURSION_LIMIT)
        try:
            try:
                self._is_running = True
                self._alarm(seconds)
                return function(*args)
            finally:
                self._is_running = False
        except _Alarm:
            stop = Stopped(f"the time limit of {seconds:g} s was reached")
        except MemoryError:
            stop = Stopped("the browser ran out of memory")
        finally:
            self._is_running = False
            self._alarm(math.inf)
            sys.setrecursionlimit(depth)
        stop.seconds = perf_counter() - start
        _forget_work_in_progress()
        raise stop

    def progress(self, done: int, total: int, unit: str) -> None:
        self._progress(done, total, unit)

    def _ring(self, *_: object) -> None:
        if self._is_running:
            raise _Alarm


def _forget_work_in_progress() -> None:
    """The alarm can ring anywhere, and a cache may hold an object that it left half updated.

    The command line ends the process instead. Unbounded caches hold tables, built in one call.
    """
    kind = type(lru_cache(print))
    for item in gc.get_objects():
        if type(item) is kind and item.cache_parameters()["maxsize"] is not None:
            item.cache_clear()


class _LateLibraries:
    """Fetches a library when it is first imported, since most visits need few of them."""

    def __init__(self, fetch: Callable[[str], None]) -> None:
        self._fetch = fetch

    def find_spec(self, name: str, *_: object) -> None:
        self._fetch(name)


def start(
    alarm: Callable[[float], None],
    progress: Callable[[int, int, str], None],
    fetch: Callable[[str], None],
) -> None:
    host.current = Browser(alarm, progress)
    sys.meta_path.insert(0, _LateLibraries(fetch))
    # Otherwise each of python-flint's 40 modules gets a copy of FLINT's table of symbols, which
    # doubles the time of the import. No two of them export the same function.
    sys.setdlopenflags(os.RTLD_NOW | os.RTLD_GLOBAL)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def answer(argv: list[str], files: list[tuple[str, bytes]]) -> str:
    """Run `pacsym ARGV` in a new folder that holds these files. The reply is JSON."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, content in files:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
        with (
            redirect_stdout(io.StringIO()) as output,
            redirect_stderr(io.StringIO()) as errors,
            _printed_results() as results,
        ):
            code = main(argv)
        written = set(_PRODUCTS) - {name for name, _ in files}
        products = {name: Path(name).read_text("utf-8") for name in written if Path(name).exists()}
    return json.dumps(
        {
            "code": code,
            "status": getattr(results[0], "status", None) if results else None,
            "text": output.getvalue(),
            "html": _typeset(results, _markdown) or _as_text(output.getvalue()),
            "proof": _typeset(results, _proof),
            # The page always asks for the certificate, so that there is none is no news.
            "errors": [
                line for line in errors.getvalue().splitlines() if not line.endswith(_PRODUCTS)
            ],
            "products": products,
        }
    )


@contextmanager
def _printed_results() -> Iterator[list[Any]]:
    """Collect the objects with a Markdown form that are printed meanwhile."""
    results: list[Any] = []
    plain_print = builtins.print

    def keep(*items: object, **options: Any) -> None:
        results.extend(item for item in items if hasattr(item, "_repr_markdown_"))
        plain_print(*items, **options)

    builtins.print = keep
    try:
        yield results
    finally:
        builtins.print = plain_print


def _as_text(text: str) -> str:
    return f"<pre>{escape(text)}</pre>" if text else ""


def _typeset(results: list[Any], write: Callable[[Any], str]) -> str:
    try:
        return "".join(_MARKDOWN.render(write(result)) for result in results)
    except Exception:  # The answer stands, and its text is shown instead.
        traceback.print_exc()
        return ""


def _markdown(result: Any) -> str:
    return str(result._repr_markdown_())


def _proof(result: Any) -> str:
    is_proved = getattr(result, "certificate", None) and hasattr(result, "explain")
    return str(result.explain(latex=True)) if is_proved else ""

"""Map a function over many items on all cores, each call under the worker's limits."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from tqdm import tqdm

from pacsym.kernel.errors import InputError
from pacsym.runtime import host
from pacsym.runtime.interrupts import brief_interrupt
from pacsym.runtime.worker import DEFAULT_TIMEOUT, Stopped, Worker, read_timeout

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def map_limited(
    function: Callable[[_Item], _Result],
    items: Sequence[_Item],
    *,
    jobs: int | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    unit: str = "claim",
) -> Generator[_Result | Stopped, None, None]:
    """Yield the results in order, with a Stopped in place of each call that met a limit.

    A progress bar shows if standard error is a terminal. Closing the generator kills what runs.
    """
    seconds = read_timeout(timeout)
    if jobs is not None and jobs < 1:
        raise InputError(f"the number of jobs must be at least 1, not {jobs}")
    if host.current:
        for done, item in enumerate(items):
            host.current.progress(done, len(items), unit)
            try:
                yield host.current.run(function, (item,), seconds)
            except Stopped as stopped:
                yield stopped
        return
    busy: set[Worker] = set()
    lock, closed = threading.Lock(), threading.Event()

    def call(item: _Item) -> _Result | Stopped:
        with lock:
            if closed.is_set():
                return Stopped("the run was interrupted")
            busy.add(worker := Worker.borrow())
        try:
            return worker.run(function, (item,), seconds)
        except Stopped as stopped:
            return stopped
        finally:
            with lock:
                busy.remove(worker)
                worker.give_back()

    # More workers than cores would only eat into each other's time limit.
    threads = ThreadPoolExecutor(min(jobs or _cores(), _cores()))
    bar = tqdm(total=len(items), unit=unit, disable=None, leave=False)
    try:
        with brief_interrupt():
            for result in threads.map(call, items):
                bar.update()
                if sys.stdout and sys.stdout.isatty():
                    bar.clear()  # The caller may print a line here.
                yield result
                bar.refresh()
    finally:
        with lock:
            closed.set()
            for worker in busy:
                worker.kill()
        threads.shutdown(cancel_futures=True)
        bar.close()


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1

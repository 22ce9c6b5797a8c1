"""Run a function in another process, under limits on time and memory.

Signals are absent on Windows and threads cannot be stopped, so the limit is a process that can be
killed. It is a fresh interpreter and not one of `multiprocessing`, which would import the user's
script again. Workers are kept between calls, and end when their parent does.
"""

from __future__ import annotations

import atexit
import math
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from numbers import Real
from typing import Any, TypeVar

from pacsym.kernel.errors import InputError
from pacsym.runtime import host, serving
from pacsym.runtime.interrupts import brief_interrupt

DEFAULT_TIMEOUT = 10.0
_STARTUP_SECONDS = 120.0
_POLL_SECONDS = 0.05
_BOOT = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "import pacsym.runtime.serving as s; s.serve(sys.argv[1].split())"
)
# A fixed hash seed makes searches repeat; each BLAS thread would reserve memory of its own.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}

_Result = TypeVar("_Result")


class Stopped(Exception):
    """The work was cut short by the limit on time or on memory. The message says which."""

    # How long the work had run.
    seconds = 0.0


def read_timeout(timeout: object) -> float:
    """Seconds as a float; None is no limit."""
    if timeout is None:
        return math.inf
    if isinstance(timeout, Real) and float(timeout) > 0:
        return float(timeout)
    raise InputError(f"the timeout must be a positive number of seconds, not {timeout!r}")


@brief_interrupt()
def run_limited(
    function: Callable[..., _Result], *args: object, timeout: float | None = DEFAULT_TIMEOUT
) -> _Result:
    """Return `function(*args)`, or raise what it raises, or raise Stopped.

    The function must be importable, and its arguments and result picklable. The clock starts once
    its module is imported. Inside a worker it is simply called: the outer limit covers it.
    """
    seconds = read_timeout(timeout)
    if serving.active:
        return function(*args)
    if host.current:
        return host.current.run(function, args, seconds)
    worker = Worker.borrow()
    try:
        return worker.run(function, args, seconds)
    finally:
        worker.give_back()


def prepare(*modules: str) -> None:
    """Have a worker import these modules, while this process gets the first call ready."""
    if not (serving.active or host.current or _living):
        Worker(*modules).give_back()


class Worker:
    """One process, used by one thread at a time. Any thread may kill it."""

    def __init__(self, *modules: str) -> None:
        home = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
        self._process = subprocess.Popen(
            [sys.executable, "-c", _BOOT, " ".join(modules), *map(os.path.abspath, sys.path), home],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ENVIRONMENT,
            # Ctrl-C is for the parent, which then kills only the workers that are busy.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._replies: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()
        _living.add(self)

    @classmethod
    def borrow(cls) -> Worker:
        with suppress(IndexError):
            while not (worker := _idle.pop()).alive:
                worker.kill()
            return worker
        return cls()

    def give_back(self) -> None:
        if self.alive:
            _idle.append(self)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        _living.discard(self)

    def run(
        self, function: Callable[..., _Result], args: tuple[object, ...], seconds: float
    ) -> _Result:
        request = pickle.dumps((function, args, seconds))
        assert self._process.stdin
        start = time.perf_counter()
        try:
            # If the process is gone, the wait below says so.
            with suppress(OSError, ValueError):
                serving.send(self._process.stdin, request)
            kind, content = self._wait(_STARTUP_SECONDS, self._process.pid)
            if kind == "started":
                kind, content = self._wait(seconds, pid=content)
            if isinstance(content, MemoryError):
                raise Stopped(_OUT_OF_MEMORY)
        except BaseException as error:
            self.kill()
            if isinstance(error, Stopped):
                error.seconds = time.perf_counter() - start
            raise
        if kind == "raised":
            raise content
        result: _Result = content
        return result

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as stream:
            while (reply := serving.receive(stream)) is not None:
                self._replies.put(reply)
        self._replies.put(None)

    def _wait(self, seconds: float, pid: int) -> tuple[str, Any]:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            try:
                reply = self._replies.get(timeout=min(left, _POLL_SECONDS))
            except queue.Empty:
                if _resident_bytes(pid) > serving.MEMORY_BYTES:
                    raise Stopped(_OUT_OF_MEMORY) from None
                continue
            if reply is None:
                raise Stopped("the worker process ended, most likely for lack of memory")
            message: tuple[str, Any] = pickle.loads(reply)
            return message
        raise Stopped(f"the time limit of {seconds:g} s was reached")


def _resident_bytes(pid: int) -> int:
    """For systems that cannot cap a process's memory; on Linux the worker caps itself."""
    if sys.platform == "linux":
        return 0
    import psutil

    with suppress(psutil.Error):
        return int(psutil.Process(pid).memory_info().rss)
    return 0


_OUT_OF_MEMORY = f"the memory limit of {serving.MEMORY_BYTES >> 20} MB was reached"
_idle: list[Worker] = []
_living: set[Worker] = set()


@atexit.register
def _kill_all() -> None:
    for worker in list(_living):
        worker.kill()


def _disown_all() -> None:
    _idle.clear()
    _living.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)

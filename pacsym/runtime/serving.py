"""The worker's own side: take calls from standard input, and answer on standard output."""

from __future__ import annotations

import faulthandler
import gc
import os
import pickle
import queue
import sys
import threading
import time
from contextlib import suppress
from importlib import import_module
from typing import IO

from pacsym.kernel.errors import InputError

MEMORY_BYTES = 850 << 20
_GRACE_SECONDS = 5.0
_LONGEST_WATCH = 1e6
_LONG_CALL_SECONDS = 1.0
_HEADER_BYTES = 8

# Whether this process is a worker.
active = False


def send(stream: IO[bytes], message: bytes) -> None:
    stream.write(len(message).to_bytes(_HEADER_BYTES) + message)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes | None:
    """The next message, or None once the other side has gone."""
    size = int.from_bytes(stream.read(_HEADER_BYTES))
    message = stream.read(size)
    return message if size and len(message) == size else None


def serve(modules: list[str]) -> None:
    global active
    active = True
    _cap_memory()
    sys.setrecursionlimit(5_000)
    gc.set_threshold(50_000)  # The searches make many small objects.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A stray print must not be taken for a reply.
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    for module in modules:
        with suppress(Exception):  # The call that needs it will report the failure.
            import_module(module)
    while True:
        request, start = requests.get(), time.process_time()
        send(replies, _answer(request, replies))
        if time.process_time() - start > _LONG_CALL_SECONDS:
            gc.collect()  # What a long search leaves must not count against the next one's memory.


def _listen(requests: queue.SimpleQueue[bytes]) -> None:
    while (request := receive(sys.stdin.buffer)) is not None:
        requests.put(request)
    os._exit(0)


def _answer(request: bytes, replies: IO[bytes]) -> bytes:
    try:
        function, args, seconds = pickle.loads(request)
        send(replies, pickle.dumps(("started", os.getpid())))
        # A long call into C keeps `_listen` from seeing that the parent has died. This watchdog
        # needs no interpreter lock.
        faulthandler.dump_traceback_later(min(seconds + _GRACE_SECONDS, _LONGEST_WATCH), exit=True)
        return pickle.dumps(("returned", function(*args)))
    except Exception as error:
        if not isinstance(error, InputError | MemoryError):
            import traceback

            error.add_note(f"In the worker process:\n{traceback.format_exc()}")
        return pickle.dumps(("raised", error))
    finally:
        faulthandler.cancel_dump_traceback_later()


def _cap_memory() -> None:
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or soft > MEMORY_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, hard))
        # FLINT aborts when it cannot allocate, which should leave no core file.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

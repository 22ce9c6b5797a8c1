"""The limits on time and memory, and what is left behind."""

import math
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from pacsym import InputError
from pacsym.kernel.language.parser import parse
from pacsym.runtime.parallel import map_limited
from pacsym.runtime.worker import Stopped, run_limited

BUSY_SCRIPT = """
import os, time
from pacsym.runtime.worker import run_limited
print(run_limited(os.getpid), flush=True)
run_limited(time.sleep, 600, timeout=None)
"""


def ends(pid):
    try:
        while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.02)
            if time.time() - psutil.Process(pid).create_time() > 60:
                return False
    except psutil.NoSuchProcess:
        pass
    return True


def test_the_worker_is_another_process_and_is_kept():
    assert os.getpid() != run_limited(os.getpid) == run_limited(os.getpid)


def test_errors_come_back_as_they_are():
    with pytest.raises(InputError, match="closing bracket"):
        run_limited(parse, "(x")


def test_printing_does_not_disturb_the_replies():
    assert run_limited(os.write, 1, b"noise") == 5


def test_the_time_limit_stops_a_call_into_c_from_any_thread():
    pid = run_limited(os.getpid)
    with ThreadPoolExecutor(1) as threads, pytest.raises(Stopped, match="time limit of 0.2 s"):
        threads.submit(run_limited, math.factorial, 10**8, timeout=0.2).result()
    assert ends(pid)
    assert run_limited(abs, -1) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere memory is watched, not capped")
def test_the_memory_limit():
    with pytest.raises(Stopped, match="memory limit"):
        run_limited(bytearray, 1 << 30)


def test_a_crash_is_reported():
    with pytest.raises(Stopped, match="worker process ended"):
        run_limited(os._exit, 1)


@pytest.mark.parametrize("timeout", [0, -1, math.nan, "3"])
def test_a_bad_timeout_is_refused(timeout):
    with pytest.raises(InputError, match="positive number of seconds"):
        run_limited(abs, 1, timeout=timeout)


@pytest.mark.skipif(os.name != "posix", reason="uses signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_no_process_outlives_a_script_without_a_main_guard(name, tmp_path):
    (script := tmp_path / "busy.py").write_text(BUSY_SCRIPT)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    # A test run in the background would pass on its deafness to SIGINT.
    listen = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen([sys.executable, script], **pipes, **listen) as parent:
        worker = int(parent.stdout.readline())
        time.sleep(0.1)
        parent.send_signal(getattr(signal, name))
    assert ends(worker)


def test_the_map_keeps_order_and_goes_on_after_a_limit():
    first, second, third = map_limited(math.factorial, [3, 10**8, 4], jobs=2, timeout=0.5)
    assert (first, type(second), third) == (6, Stopped, 24)


def test_closing_the_map_kills_what_runs():
    with closing(map_limited(time.sleep, [0, 600, 600, 600], timeout=None)) as results:
        assert next(results) is None
    assert run_limited(abs, -1) == 1

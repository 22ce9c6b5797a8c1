"""Decide claims in a checkout's own interpreter, and report the CPU time that each took.

As a script it answers each line of JSON on its input with a line. It uses only what the first
release has too, so that it can be run against any checkout.
"""

import gc
import json
import os
import signal
import subprocess
import sys
import time


class Checkout:
    def __init__(self, path, timeout, library=True):
        self.process = subprocess.Popen(
            [sys.executable, "-P", __file__, str(timeout), str(int(library))],
            env=os.environ | {"PYTHONPATH": str(path), "OMP_NUM_THREADS": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.run({"claim": "1 + x <= exp(x)"})  # to load the searches

    def run(self, case):
        """The status, and the seconds from text to replayed verdict. The label is not passed on."""
        record = {key: case[key] for key in ("claim", "given", "integers") if key in case}
        print(json.dumps(record), file=self.process.stdin, flush=True)
        return tuple(json.loads(self.process.stdout.readline()))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate()


class _OutOfTime(BaseException):
    pass


def _stop(*_):
    raise _OutOfTime


def _serve(timeout, library):
    from pacsym import InputError
    from pacsym.checking.decide import decide
    from pacsym.checking.verbs import read_record

    gc.set_threshold(50_000)  # as in pacsym's own workers
    signal.signal(signal.SIGPROF, _stop)
    for line in sys.stdin:
        start = time.thread_time()  # under a timer, the process's clock moves in steps of 4 ms
        signal.setitimer(signal.ITIMER_PROF, timeout, 0.1)  # a finaliser may swallow one
        try:
            status = decide(read_record(json.loads(line)), library=library).status
        except _OutOfTime:
            status = "unknown"
        except InputError:
            status = "unstated"
        signal.setitimer(signal.ITIMER_PROF, 0)
        print(json.dumps([status, time.thread_time() - start]), flush=True)


if __name__ == "__main__":
    _serve(float(sys.argv[1]), sys.argv[2] == "1")

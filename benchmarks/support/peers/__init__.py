"""Other tools on the same claims. They need a POSIX system.

A peer turns a case into a short list of attempts, which share one wall-clock budget. Each runs in
a forked process that is killed when its share runs out, and the first verdict wins. Python's
import time is not charged; Maxima's start-up is. "refuted" is taken at the peer's word.
"""

import importlib.util
import multiprocessing
import os
import shutil
import signal
import time

from ..trees import Problem
from .common import Inexpressible
from .maxima import MaximaPeer
from .smt import Cvc5Peer, SmtPeer, Z3Peer
from .sympy_peer import SympyPeer

PEERS = {"sympy": SympyPeer, "cvc5": Cvc5Peer, "z3": Z3Peer, "maxima": MaximaPeer}


def is_installed(name):
    return bool(shutil.which(name) if name == "maxima" else importlib.util.find_spec(name))


def run_case(peer, case, budget):
    """The status and the seconds taken. Every attempt but the last may use half of what is left."""
    start = time.perf_counter()
    try:
        problem = _read(case)
        if (len(problem.claim) > 1 or problem.functions) and not isinstance(peer, SmtPeer):
            raise Inexpressible("a chain, or an abstract function")
        attempts = peer.attempts(problem)
    except Inexpressible:
        return "unstated", 0.0
    status = "unknown"
    for number, (_, attempt) in enumerate(attempts, 1):
        left = budget - (time.perf_counter() - start)
        status = _run_attempt(attempt, left if number == len(attempts) else left / 2)
        if status != "unknown":
            break
    return status, time.perf_counter() - start


def _read(case):
    try:
        return Problem.from_case(case)
    except (SyntaxError, AttributeError, KeyError):  # a family, a binder or a declaration
        raise Inexpressible(case["claim"]) from None


def _run_attempt(attempt, seconds):
    """Run it in a process group of its own, and kill the group afterwards."""

    def child():
        os.setpgid(0, 0)
        try:
            sender.send(attempt())
        except Exception:  # A peer that raises has given up.
            sender.send("unknown")

    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    sender.close()
    try:
        return receiver.recv() if receiver.poll(seconds) else "unknown"
    except EOFError:
        return "unknown"
    finally:
        try:
            os.killpg(process.pid, signal.SIGKILL)
        except ProcessLookupError:
            process.kill()
        process.join()
        receiver.close()

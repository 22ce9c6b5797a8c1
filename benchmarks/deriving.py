"""Score the deriving verbs, and SymPy, on tasks with reference answers.

Usage: python benchmarks/deriving.py [TASKS.jsonl ...] [--kind KIND] [--timeout S] [--no-sympy]

An answer is right if it is proved and within the task's slack. A time is the CPU time of a whole
call, which pacsym makes in this process and so with no limit.
The exit code is 1 if an answer of pacsym's is wrong.
"""

import argparse
import gc
import io
import json
import statistics
import sys
import time
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import patch

from support.deriving import peer
from support.deriving.judge import judge

from pacsym.cli import main as command
from pacsym.runtime import serving
from pacsym.runtime.worker import Stopped, run_limited

CASES = Path(__file__).parents[1] / "tests" / "cases"


def by_pacsym(case, _):
    start = time.process_time()
    with patch.object(serving, "active", True), redirect_stdout(io.StringIO()) as output:
        command([*case["call"], "--json", "--timeout", "1e6"])
    seconds, text = time.process_time() - start, output.getvalue() or "{}"
    # The judge evaluates plain terms, so a task names a letter for each sum or expectation.
    for quantity, letter in case.get("letters", {}).items():
        text = text.replace(quantity, letter)
    return json.loads(text), seconds


def by_sympy(case, timeout):
    try:
        return run_limited(peer.timed_answer, case, timeout=timeout)
    except Stopped:
        return {}, timeout


def score(name, solver, cases, timeout):
    """Print a line for each kind of task, and return the number of wrong answers."""
    solver(cases[0], timeout)
    grades, seconds = {}, []
    for case in cases:
        answer, taken = solver(case, timeout)
        seconds.append(taken)
        grades.setdefault(case["kind"], Counter())[grade := judge(case, answer)] += 1
        if grade != "right" and solver is by_pacsym:
            print(f"  {grade}: {case['id']}", flush=True)
    grades["all"] = sum(grades.values(), Counter())
    for kind, counts in grades.items():
        print(
            f"{name:<7}{kind:<11}{counts['right']:>3} of {counts.total()}, {counts['wrong']} wrong"
        )
    print(f"{name:<7}median {statistics.median(seconds):.2f} s, slowest {max(seconds):.1f} s")
    return grades["all"]["wrong"]


def main():
    gc.set_threshold(50_000)  # as in a worker
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "files", nargs="*", type=Path, default=sorted(CASES.glob("*deriving*.jsonl"))
    )
    parser.add_argument("--kind", help="only the tasks of this kind, such as optimize")
    parser.add_argument("--timeout", type=float, default=20, help="SymPy's seconds for each task")
    parser.add_argument("--no-sympy", action="store_true")
    args, wrong = parser.parse_args(), 0
    for path in args.files:
        cases = list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))
        cases = [case for case in cases if args.kind in (None, case["kind"])]
        if cases:
            print(f"{path.name}:")
            wrong += score("pacsym", by_pacsym, cases, args.timeout)
        if cases and not args.no_sympy:
            score("SymPy", by_sympy, cases, args.timeout)
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())

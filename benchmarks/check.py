"""Score and time `check` on a file of labelled claims, beside other tools if asked.

    python benchmarks/check.py [CLAIMS.jsonl] [--peers sympy,cvc5,z3,maxima]

Each line needs "claim", "given", "integers" and the label "expect". No tool sees the label.
The peers are no dependency of pacsym: `pip install z3-solver cvc5`, and Maxima from the system.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

from support import peers

from pacsym.checking.decide import decide
from pacsym.checking.verbs import read_record
from pacsym.runtime.worker import Stopped, run_limited

_CLAIMS = Path(__file__).resolve().parent.parent / "tests" / "cases" / "claims.jsonl"
_PROOFS = ("proved", "vacuous")
_COLD_STARTS = {
    "pacsym check '1 + x <= exp(x)'": ["-m", "pacsym", "check", "1 + x <= exp(x)"],
    "python -c 'import sympy'": ["-c", "import sympy"],
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("claims", nargs="?", type=Path, default=_CLAIMS)
    parser.add_argument("--timeout", type=float, default=10.0, help="seconds a claim, for all")
    parser.add_argument("--peers", nargs="?", const=",".join(peers.PEERS), default="")
    parser.add_argument("--verbose", action="store_true", help="list misses and slow claims")
    args = parser.parse_args()
    names = [name for name in args.peers.split(",") if name]
    if unknown := set(names) - set(peers.PEERS):
        parser.error(f"no such peer: {', '.join(sorted(unknown))}")
    cases = [json.loads(line) for line in args.claims.read_text().splitlines() if line.strip()]

    print("| tool | decided | proofs | refutations | wrong | median | 90th percentile |")
    print("|---|---|---|---|---|---|---|")
    wrong = 0
    for label, library in (("pacsym", True), ("pacsym, no lemma library", False)):
        results = [run_pacsym(case, args.timeout, library) for case in cases]
        wrong += print_row(label, cases, results, args.verbose)
    right = []
    for name in names:
        if not peers.is_installed(name):
            print(f"{name} is not installed", file=sys.stderr)
            continue
        peer = peers.PEERS[name]()
        results = [peers.run_case(peer, case, args.timeout) for case in cases]
        print_row(f"{name} {peer.version}", cases, results, verbose=False)
        right.append(results)
    if len(right) > 1:
        best = [
            min((r for r in results if r[0] == case["expect"]), default=("unknown", 0.0))
            for case, *results in zip(cases, *right, strict=True)
        ]
        print_row("the best peer on each claim", cases, best, verbose=False)

    print("\n| cold start | median |\n|---|---|")
    for label, arguments in _COLD_STARTS.items():
        print(f"| `{label}` | {cold_start(arguments) * 1000:.0f} ms |")
    return int(wrong > 0)


def run_pacsym(case, timeout, library):
    """The status, and the time from text to replayed verdict in a worker that is already up."""
    run_limited(decide, read_record({"claim": "x <= x + 1"}))
    start = time.perf_counter()
    try:
        work = partial(decide, library=library)
        status = run_limited(work, read_record(case), timeout=timeout).status
    except Stopped:
        status = "unknown"
    return status, time.perf_counter() - start


def print_row(label, cases, results, verbose):
    """Times are over the claims that the tool got right. Returns how many it got wrong."""
    rows = [(case, *result) for case, result in zip(cases, results, strict=True)]
    times = sorted(seconds for case, status, seconds in rows if status == case["expect"])
    wrong = sum(status not in (case["expect"], "unknown") for case, status, _ in rows)
    cells = [label, f"{len(times)} of {len(rows)}"]
    for is_proof in (True, False):
        kind = [
            s == case["expect"] for case, s, _ in rows if (case["expect"] in _PROOFS) == is_proof
        ]
        cells.append(f"{sum(kind)} of {len(kind)}")
    cells.append(wrong)
    cells += [f"{times[int(q * len(times))] * 1000:.0f} ms" if times else "-" for q in (0.5, 0.9)]
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
    for case, status, seconds in rows:
        if verbose and (status != case["expect"] or seconds > 1):
            name = case.get("id", case["claim"])
            print(
                f"{name}: {status} in {seconds:.1f} s, labelled {case['expect']}", file=sys.stderr
            )
    return wrong


def cold_start(arguments, runs=9):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


if __name__ == "__main__":
    sys.exit(main())

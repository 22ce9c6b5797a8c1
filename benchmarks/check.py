"""Score and time `check` on a file of labelled claims, beside other tools if asked.

    python benchmarks/check.py [CLAIMS.jsonl] [--peers sympy,cvc5,z3,maxima] [--against CHECKOUT]

Each line needs "claim", "given", "integers" and the label "expect". No tool sees the label.
pacsym's times are CPU times, and with --against the two checkouts take each claim in turn.
The peers are no dependency of pacsym: `pip install z3-solver cvc5`, and Maxima from the system.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from support import peers
from support.timing import Checkout

_HERE = Path(__file__).resolve().parent.parent
_CLAIMS = _HERE / "tests" / "cases" / "claims.jsonl"
_PROOFS = ("proved", "vacuous")
_CHECK = ["-m", "pacsym", "check", "1 + x <= exp(x)"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("claims", nargs="?", type=Path, default=_CLAIMS)
    parser.add_argument("--timeout", type=float, default=10.0, help="seconds a claim, for all")
    parser.add_argument("--peers", nargs="?", const=",".join(peers.PEERS), default="")
    parser.add_argument("--against", type=Path, help="another checkout of pacsym")
    parser.add_argument("--no-library", action="store_true", help="add a row without the lemmas")
    parser.add_argument("--verbose", action="store_true", help="list misses and slow claims")
    args = parser.parse_args()
    if not args.claims.is_file():
        parser.error(f"no such file: {args.claims}")
    names = [name for name in args.peers.split(",") if name]
    if unknown := set(names) - set(peers.PEERS):
        parser.error(f"no such peer: {', '.join(sorted(unknown))}")
    cases = [json.loads(line) for line in args.claims.read_text().splitlines() if line.strip()]

    print("| tool | decided | proofs | refutations | wrong | median | 90th percentile |")
    print("|---|---|---|---|---|---|---|")
    checkouts = {"pacsym": _HERE} | ({str(args.against): args.against} if args.against else {})
    with ExitStack() as stack:
        tools = {label: Checkout(path, args.timeout) for label, path in checkouts.items()}
        if args.no_library:
            tools["pacsym, no lemma library"] = Checkout(_HERE, args.timeout, library=False)
        for tool in tools.values():
            stack.enter_context(tool)
        turns = [[tool.run(case) for tool in tools.values()] for case in cases]
    wrong = [
        print_row(label, cases, results, args.verbose and label == "pacsym")
        for label, results in zip(tools, zip(*turns, strict=True), strict=True)
    ]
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

    print("\n| cold start | median | median CPU time |\n|---|---|---|")
    starts = {f"`pacsym check`, {label}": (_CHECK, path) for label, path in checkouts.items()}
    starts["`python -c 'import sympy'`"] = ["-c", "import sympy"], _HERE
    with TemporaryDirectory() as bytecode:
        runs = [[cold_start(*start, bytecode) for start in starts.values()] for _ in range(10)]
    for label, times in zip(starts, zip(*runs[1:], strict=True), strict=True):
        wall, cpu = (statistics.median(each) * 1000 for each in zip(*times, strict=True))
        print(f"| {label} | {wall:.0f} ms | {cpu:.0f} ms |")
    return int(wrong[0] > 0)


def print_row(label, cases, results, verbose):
    """Times are over the claims that the tool got right. Returns how many it got wrong."""
    rows = [(case, *result) for case, result in zip(cases, results, strict=True)]
    times = sorted(seconds for case, status, seconds in rows if status == case["expect"])
    wrong = sum(status not in (case["expect"], "unknown", "unstated") for case, status, _ in rows)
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


def cold_start(arguments, checkout, bytecode):
    """Wall and CPU time. The first run compiles the bytecode, as installing does."""
    environment = {"PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPATH": ""}
    start, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(
        [sys.executable, *arguments],
        check=True,
        stdout=subprocess.DEVNULL,
        cwd=checkout,
        env=os.environ | environment,
    )
    return time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used


if __name__ == "__main__":
    sys.exit(main())

"""Generate nearly true claims, and attack every verdict with independent evaluation.

    python benchmarks/soak.py --claims 20000

Findings are printed as lines that `pacsym check --file` reads. Exits 1 if a verdict is wrong, a
search crashes, or the kernel rejects a proof that the search made.
"""

import argparse
import json
import sys
import time
from collections import Counter
from functools import partial

from support.trial import as_case, run_trial, statement_for

from pacsym.kernel.proof.rules import RULES
from pacsym.runtime.parallel import map_limited
from pacsym.runtime.worker import Stopped

_FAILURES = ("wrong", "crashed", "not replayed")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--claims", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--effort", type=float, default=0.006, help="of the proof search")
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()

    seeds = [f"{args.seed}-{number}" for number in range(args.claims)]
    counts, rules = Counter(dict.fromkeys(_FAILURES, 0)), Counter(dict.fromkeys(RULES, 0))
    start = time.perf_counter()
    outcomes = map_limited(partial(run_trial, effort=args.effort), seeds, jobs=args.jobs)
    for outcome, seed in zip(outcomes, seeds, strict=True):
        if isinstance(outcome, Stopped):
            counts["stopped"] += 1
            findings = [{"problem": str(outcome), **as_case(statement_for(seed))}]
        else:
            counts.update(outcome.counts)
            rules.update(outcome.rules)
            findings = outcome.findings
        for finding in findings:
            print(json.dumps({"id": seed, **finding}), flush=True)

    distinct = len(set(map(statement_for, seeds)))
    print(f"{args.claims} claims ({distinct} distinct) in {time.perf_counter() - start:.0f} s")
    for kind, count in sorted(counts.items()):
        print(f"{count:>9} {kind}")
    print("proofs that use each rule:", ", ".join(f"{r} {n}" for r, n in rules.most_common()))
    return int(any(counts[kind] for kind in _FAILURES))


if __name__ == "__main__":
    sys.exit(main())

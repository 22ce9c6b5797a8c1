"""Change claims of the wider language a little, prove them blind, and attack every verdict.

    python benchmarks/soak_wide.py --claims 20000

The proof search runs with no refuter before it and no sample models to guide it. Findings are
printed as lines that `pacsym check --file` reads. Exits 1 if a verdict is wrong, a search crashes,
or the kernel rejects a proof that the search made.
"""

import argparse
import json
import sys
from collections import Counter
from functools import partial

from support.wide_trial import as_case, run_trial, statement_for

from pacsym.runtime.parallel import map_limited
from pacsym.runtime.worker import Stopped

_FAILURES = ("wrong", "crashed", "not replayed")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--claims", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--effort", type=float, default=0.02, help="of the proof search")
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()

    seeds = [f"{args.seed}-{number}" for number in range(args.claims)]
    counts, rules = Counter(dict.fromkeys(_FAILURES, 0)), Counter()
    trial = partial(run_trial, effort=args.effort)
    for outcome, seed in zip(
        map_limited(trial, seeds, jobs=args.jobs, timeout=120), seeds, strict=True
    ):
        if isinstance(outcome, Stopped):
            outcome = ["stopped"], (), [{"problem": str(outcome), **as_case(statement_for(seed))}]
        counts.update(outcome[0])
        rules.update(outcome[1])
        for finding in outcome[2]:
            print(json.dumps({"id": seed, **finding}), flush=True)

    print(f"{args.claims} claims ({len(set(map(statement_for, seeds)))} distinct)")
    for kind, count in sorted(counts.items()):
        print(f"{count:>9} {kind}")
    print("proofs that use each rule:", ", ".join(f"{r} {n}" for r, n in rules.most_common()))
    return int(any(counts[kind] for kind in _FAILURES))


if __name__ == "__main__":
    sys.exit(main())

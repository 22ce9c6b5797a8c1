"""Change claims of the wider language a little, prove them blind, and attack every verdict.

    python benchmarks/soak_wide.py --claims 20000

The proof search runs with no refuter before it and no sample models to guide it. Findings are
printed as lines that `pacsym check --file` reads. Exits 1 if a verdict is wrong, a search crashes,
or the kernel rejects a proof that the search made.
"""

import argparse
import itertools
import json
import sys
from collections import Counter
from functools import partial

from support.wide_trial import as_case, claim_for, run_trial

from pacsym.kernel.logic.rules import RULES
from pacsym.runtime.parallel import map_limited
from pacsym.runtime.worker import Stopped

_FAILURES = ("wrong", "crashed", "not replayed")


def distinct_claims(seed, count):
    """By their seeds. Changes of one case stand together, so that they share the caches."""
    found, numbers = {}, itertools.count()
    while len(found) < count:
        claim = claim_for(name := f"{seed}-{next(numbers)}")
        found.setdefault(claim.statement, (name, claim))
    return dict(sorted(found.values(), key=lambda pair: pair[1].origin))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--claims", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--effort", type=float, default=0.02, help="of the proof search")
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()

    claims = distinct_claims(args.seed, args.claims)
    counts = Counter(dict.fromkeys(_FAILURES, 0))
    rules = Counter(dict.fromkeys(("assume", "discharge", "generalise", "instance", *RULES), 0))
    trial = partial(run_trial, effort=args.effort)
    outcomes = map_limited(trial, list(claims.values()), jobs=args.jobs, timeout=120)
    for outcome, (seed, claim) in zip(outcomes, claims.items(), strict=True):
        if isinstance(outcome, Stopped):
            outcome = ["stopped"], (), [{"problem": str(outcome), **as_case(claim.statement)}]
        counts.update(outcome[0])
        rules.update(outcome[1])
        for finding in outcome[2]:
            print(json.dumps({"id": seed, **finding}), flush=True)

    print(f"{len(claims)} distinct claims")
    for kind, count in sorted(counts.items()):
        print(f"{count:>9} {kind}")
    print("proofs that use each rule:", ", ".join(f"{r} {n}" for r, n in rules.most_common()))
    return int(any(counts[kind] for kind in _FAILURES))


if __name__ == "__main__":
    sys.exit(main())

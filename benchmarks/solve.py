"""Score and time `solve` on sample sizes, at extreme parameters, and on symbolic inequalities.

Usage: python benchmarks/solve.py [--formulas]

A time is the CPU time of a whole call, which is made in this process and so with no limit.
"""

import argparse
import gc
import json
import statistics
import sys
import time
from pathlib import Path
from unittest.mock import patch

from pacsym import solve
from pacsym.runtime import serving

CASES = Path(__file__).parents[1] / "tests" / "cases"
EXTREME = {"d": "10^6", "eps": "1e-9", "delta": "1e-300"}
# Each with its least m, from a separate search in mpmath.
AT_THE_EXTREME = {
    "2*(2*e*m/d)^d*2^(-eps*m/2) <= delta": 77224047478404349,
    "4*(2*e*m/d)^d*exp(-eps^2*m/8) <= delta": 392911646273816812200846431,
    "4*((2*m)^d + 1)*exp(-eps^2*m/8) <= delta": 497320937125385229740423357,
    "sqrt(2*d*log(e*m/d)/m) + sqrt(log(1/delta)/(2*m)) <= eps": 94347727230006716691929686,
    "binomial(m, d)*(1 - eps)^(m - d) <= delta": 24940439329858352,
}


def load(name):
    return list(map(json.loads, (CASES / name).read_text(encoding="utf-8").splitlines()))


def timed(inequality, variable="m", given=(), values=None):
    start = time.process_time()
    with patch.object(serving, "active", True):
        solution = solve(inequality, variable, given, values=values, timeout=None)
    return solution, time.process_time() - start


def times(seconds):
    return f"median {1000 * statistics.median(seconds):.0f} ms, slowest {max(seconds):.2f} s"


def score_sizes(title, cases, values=None):
    """Whether every least integer is right."""
    seconds, exact, certified = [], 0, 0
    for case in cases:
        solution, taken = timed(case["inequality"], values=values)
        seconds.append(taken)
        exact += solution.least == case["least"]
        certified += "least" in solution.proved
        if solution.least != case["least"] or "least" not in solution.proved:
            print(f"expected {case['least']}\n{solution}")
    print(f"{title}: {len(cases)} cases, {exact} exact, {certified} certified, {times(seconds)}")
    return exact == len(cases)


def score_formulas(cases):
    seconds, proved = [], 0
    for case in cases:
        solution, taken = timed(case["inequality"], case["variable"], case["given"])
        seconds.append(taken)
        proved += "sufficient" in solution.proved
        if "sufficient" not in solution.proved:
            print(f"{case['id']}: {case['inequality']}; missing {list(solution.missing)}")
    print(f"formulas: {len(cases)} cases, {proved} with a proved threshold, {times(seconds)}")


def main():
    gc.set_threshold(50_000)  # as in a worker
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--formulas", action="store_true", help="also the symbolic inequalities")
    args = parser.parse_args()
    print(f"the first call: {timed('m >= 3*log(m)')[1]:.2f} s")
    extreme = [{"inequality": text, "least": least} for text, least in AT_THE_EXTREME.items()]
    right = [
        score_sizes("sample sizes", load("sample-sizes.jsonl")),
        score_sizes("extreme parameters", extreme, EXTREME),
        score_sizes("more sample sizes", load("more-sample-sizes.jsonl")),
    ]
    if args.formulas:
        score_formulas(load("inequalities.jsonl"))
    return int(not all(right))


if __name__ == "__main__":
    sys.exit(main())

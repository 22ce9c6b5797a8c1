"""Score and time the search for finite models alone, with no proof search beside it.

    python benchmarks/models.py [STEPS.jsonl ...] [--verbose]

A false step gets the efforts that `check` gives it, in turn. A true step gets the glance, or with
--thorough all of them. Times are CPU times.
"""

import argparse
import json
import statistics
import time
from pathlib import Path

from pacsym.checking.verbs import read_record
from pacsym.kernel.language.terms import is_scalar
from pacsym.search import models

_CASES = Path(__file__).resolve().parent.parent / "tests" / "cases"
_NAMES = ("steps", "theorems", "false-steps", "more-false-steps", "last-false-steps")
_EFFORTS = (models.GLANCE, 0.2, 1.0)
_FINDINGS = {"refuted": "false", "undefined": "undefined"}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--thorough", action="store_true")
    parser.add_argument("--verbose", action="store_true", help="list what took a second try")
    args = parser.parse_args()
    for path in args.files or [_CASES / f"{name}.jsonl" for name in _NAMES]:
        cases = map(json.loads, path.read_text(encoding="utf-8").splitlines())
        rows = [row for case in cases if (row := _score(case, args))]
        for label, is_false in (("false", True), ("true", False)):
            if chosen := [row[1:] for row in rows if row[0] == is_false]:
                right, at_a_glance, seconds = zip(*chosen, strict=True)
                quick = f", {sum(at_a_glance)} at a glance" if is_false else ""
                print(
                    f"{path.name}: {sum(right)} of {len(right)} {label} steps right{quick}; "
                    f"median {1000 * statistics.median(seconds):.0f} ms, "
                    f"longest {max(seconds):.1f} s"
                )


def _score(case, args):
    if is_scalar(statement := read_record(case, "plain")):
        return None
    expected, start = _FINDINGS.get(case["expect"]), time.process_time()
    for effort in _EFFORTS if expected or args.thorough else _EFFORTS[:1]:
        if found := models.find_counterexample(statement, effort):
            break
    finding = found and found.finding
    if args.verbose and (finding != expected or (found and effort == _EFFORTS[-1])):
        print(f"  {case['id']}: {finding} at effort {effort}")
    is_right = finding == expected
    return bool(expected), is_right, is_right and effort == _EFFORTS[0], time.process_time() - start


if __name__ == "__main__":
    main()

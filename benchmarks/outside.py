"""Score `check` on claims from other provers' suites, suite by suite, beside z3 and cvc5.

    python benchmarks/outside.py CLAIMS.jsonl [--peers z3,cvc5] [--against CHECKOUT]

Each line needs "suite", "claim", "given", "integers" and the label "expect", which no tool sees.
A cell is the number decided, and in brackets the number that the tool can state, if not all.
"""

import argparse
import json
import sys
from pathlib import Path

from support import peers
from support.timing import Checkout

_HERE = Path(__file__).resolve().parent.parent


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("claims", type=Path)
    parser.add_argument("--timeout", type=float, default=10.0, help="seconds a claim, for all")
    parser.add_argument("--peers", default="z3,cvc5", help='"" for none')
    parser.add_argument("--against", type=Path, help="another checkout of pacsym")
    args = parser.parse_args()
    if not args.claims.is_file():
        parser.error(f"no such file: {args.claims}")
    if unknown := (names := [n for n in args.peers.split(",") if n]) and set(names) - set(
        peers.PEERS
    ):
        parser.error(f"no such peer: {', '.join(sorted(unknown))}")
    cases = [json.loads(line) for line in args.claims.read_text().splitlines() if line.strip()]

    columns = {}
    for label, path in {"pacsym": _HERE, str(args.against): args.against}.items():
        if path:
            with Checkout(path, args.timeout) as checkout:
                columns[label] = [checkout.run(case)[0] for case in cases]
    for case, status in zip(cases, columns["pacsym"], strict=True):
        if status != case["expect"]:
            print(f"{case.get('id', case['claim'])}: {status}", file=sys.stderr)
    for name in names:
        if peers.is_installed(name):
            peer = peers.PEERS[name]()
            statuses = [peers.run_case(peer, case, args.timeout)[0] for case in cases]
            columns[f"{name} {peer.version}"] = statuses
        else:
            print(f"{name} is not installed", file=sys.stderr)

    print_row("suite", "claims", *columns)
    print("|---" + "|--:" * (len(columns) + 1) + "|")
    for suite in [*dict.fromkeys(case["suite"] for case in cases), "all"]:
        places = [i for i, case in enumerate(cases) if suite in (case["suite"], "all")]
        print_row(suite, len(places), *(cell(cases, column, places) for column in columns.values()))
    wrong = [
        sum(
            s not in (c["expect"], "unknown", "unstated")
            for c, s in zip(cases, column, strict=True)
        )
        for column in columns.values()
    ]
    print_row("wrong", "", *wrong)
    return int(wrong[0] > 0)


def cell(cases, statuses, places):
    decided = sum(statuses[i] == cases[i]["expect"] for i in places)
    stated = sum(statuses[i] != "unstated" for i in places)
    return decided if stated == len(places) else f"{decided} ({stated})"


def print_row(*cells):
    print(f"| {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    sys.exit(main())

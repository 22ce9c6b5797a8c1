"""Prove the lemmas of the wider language from their outlines, and store the certificates.

A lemma is proved again only if it is named, or if what is stored no longer proves it.
"""

import argparse
import gzip
import json
import sys
import time

from pacsym.kernel.errors import InputError, Rejected
from pacsym.kernel.logic.replay import replay
from pacsym.library.wide.store import BUILT, Entry, entries
from pacsym.search.logic.context import OutOfSteps
from pacsym.search.logic.prover import prove


def whole(entry: Entry) -> dict:
    *cited, (_, own) = entry.certificates.items()
    return own | {"lemmas": dict(cited)}


def is_current(entry: Entry) -> bool:
    try:
        return replay(whole(entry)).statement == entry.statement
    except (OSError, KeyError, InputError, Rejected):
        return False


def build(entry: Entry, earlier: dict[str, Entry], effort: float) -> str | None:
    """What went wrong, if anything did."""
    outline = [line for part in entry.source.block if part.word == "proof" for line in part.block]
    attempt = prove(entry.statement, outline, effort=effort, library=earlier, provisos=False)
    if (certificate := attempt.certificate) is None:
        line = f"{attempt.line.word} {attempt.line.text}" if attempt.line else "the end"
        return f"at {line}\n    cannot prove {attempt.stuck}"
    if replay(certificate).vacuous:
        return "its givens contradict each other"
    own = {
        name: certificate["lemmas"][name] for name in certificate["cites"] if name not in earlier
    }
    text = json.dumps(certificate | {"lemmas": own}, separators=(",", ":"))
    entry.path.write_bytes(gzip.compress(text.encode(), mtime=0))
    for cached in ("stored", "certificates"):
        vars(entry).pop(cached, None)
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="prove only these lemmas or topics")
    parser.add_argument("--missing", action="store_true", help="take what is stored to be current")
    parser.add_argument("--effort", type=float, default=1.0)
    options = parser.parse_args()
    BUILT.mkdir(exist_ok=True)
    sys.setrecursionlimit(5_000)
    earlier: dict[str, Entry] = {}
    faults = 0
    for name, entry in entries().items():
        if options.names:
            is_wanted = name in options.names or entry.topic in options.names
        else:
            is_wanted = not entry.path.exists() or not (options.missing or is_current(entry))
        if is_wanted:
            start = time.process_time()
            try:
                fault = build(entry, earlier, options.effort)
            except (InputError, OutOfSteps, Rejected, RecursionError) as error:
                fault = f"{type(error).__name__}: {error}"
            size = f"{len(entry.stored['steps'])} steps" if not fault else f"FAILED {fault}"
            print(f"{name} ({time.process_time() - start:.1f} s): {size}", flush=True)
            faults += bool(fault)
        if entry.path.exists():
            earlier[name] = entry
    for path in set(BUILT.glob("*.gz")) - {entry.path for entry in entries().values()}:
        path.unlink()
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()

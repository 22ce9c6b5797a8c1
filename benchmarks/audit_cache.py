"""Time a second audit after an edit of one line: python -m benchmarks.audit_cache [FILE]

Without a file, the notes are the 1,000 generated signs of audit.py. The edit adds a step at the top
of the file, so that every other step moves.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.audit import SIGNS_IN_A_SECTION, notes

EDIT = "$$(z + 17)^2 = z^2 + 34z + 289$$\n\n"
# Workers are ended before the clocks are read, so that their time is counted.
TIMED = """
import os, sys, time
start = time.perf_counter()
from pacsym.audit import audit
from pacsym.runtime import worker
counts = audit(sys.argv[1]).counts
wall = time.perf_counter() - start
worker._kill_all()
own, workers = sum(os.times()[:2]), sum(os.times()[2:4])
print(f"| {sum(counts.values())} | {counts['proved']} | {own:.1f} | {workers:.1f} | {wall:.1f} |")
"""


def main() -> None:
    source = Path(sys.argv[1]) if sys.argv[1:] else None
    text = source.read_text("utf-8") if source else notes(1000 // SIGNS_IN_A_SECTION + 1)
    print(
        "| run | signs | proved | CPU s, reading | CPU s, workers | wall s |\n" + "|---" * 6 + "|"
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, source.name if source else "notes.tex")
        environment = os.environ | {"PACSYM_CACHE": str(Path(folder, "cache"))}
        for run, content in (("first", text), ("after the edit", EDIT + text)):
            path.write_text(content, "utf-8")
            print("|", run, end=" ", flush=True)
            subprocess.run([sys.executable, "-c", TIMED, path], env=environment, check=True)


if __name__ == "__main__":
    main()

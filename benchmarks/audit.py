"""Time `pacsym audit` on generated notes: python benchmarks/audit.py [SIGNS]...

Each section has constants of its own, so that no step is answered from a cache. Half of the signs
are steps to check, five times the share in real notes, and every tenth section has a slip.
"""

from __future__ import annotations

import json
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from string import Template

SIGNS_IN_A_SECTION = 19
SECTION = Template(r"""
\section{Boxes with $k faces}
Let $$0 < \eps < 1$$ and $$\delta \in (0,1)$$, and draw $$m \ge d \ge 1$$ points.
\begin{align*}
\Pr[\mathrm{err}(h) > \eps] &\le $k \left(1 - \frac{\eps}{$k}\right)^m \\
  &\le $k \left(e^{-\eps/$k}\right)^m \\
  &= $k e^{-m\eps/$k}.
\end{align*}
We need the right side to be small:
\[ $k e^{-m\eps/$k} \le \delta \iff m \ge \frac{$k}{\eps}\ln\frac{$k}{\delta}. \]
With $$t = $k d/\eps$$ the bound can be unpacked as
\begin{align*}
S &= t\ln\frac{$k d}{\delta} \\
  &= \frac{$k d}{\eps}\left(\ln($k d) + \ln\frac1\delta\right) \\
  &\le \frac{$k d}{\eps}\left($k d - 1 + \ln\frac1\delta\right) \\
  &= \frac{$square d^2 - $k d}{\eps} + \frac{$k d}{\eps}\ln\frac1\delta,
\end{align*}
and $$(m + $k)^2 = m^2 + $twice m + $k^2 \le (1 + $k)^2 m^2$$, while
\[ \frac{d}{m + $k} < \frac{d}{m} \le \frac{m + $k}{m}. \]
""")


def notes(sections: int) -> str:
    constants = range(2, sections + 2)
    parts = (SECTION.substitute(k=k, twice=2 * k, square=k * k + (k % 10 == 0)) for k in constants)
    return r"\newcommand{\eps}{\varepsilon}" + "".join(parts)


def main() -> None:
    print("| signs | proved | refuted | undecided | seconds | ms a sign |\n" + "|---:" * 6 + "|")
    for signs in map(int, sys.argv[1:] or ["1000", "10000"]):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "notes.tex")
            path.write_text(notes(math.ceil(signs / SIGNS_IN_A_SECTION)))
            command = [sys.executable, "-m", "pacsym", "audit", str(path), "--json", "--no-cache"]
            start = time.perf_counter()
            output = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout
            seconds = time.perf_counter() - start
        counts = json.loads(output)["counts"]
        total, undecided = sum(counts.values()), counts["unknown"] + counts["conditional"]
        row = total, counts["proved"], counts["refuted"], undecided, f"{seconds:.1f}"
        print("|", " | ".join(map(str, row)), f"| {1000 * seconds / total:.1f} |")


if __name__ == "__main__":
    main()

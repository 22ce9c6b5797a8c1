"""Measure the page that `make site` built: its download, its start, and its speed beside native.

    python benchmarks/browser.py [CLAIMS.jsonl] [--visits 5]

It needs Playwright and Chromium, as `make test-browser` does.
"""

import argparse
import gzip
import io
import json
import os
import statistics
import time
from contextlib import redirect_stdout
from pathlib import Path
from urllib.parse import urlencode

from support.visiting import SITE, chromium, served_site

from pacsym.cli import main as pacsym

_CLAIMS = Path(__file__).resolve().parent.parent / "tests" / "cases" / "core.jsonl"
_FIRST = {"claim": "(1 - eps)^m <= exp(-eps*m)", "given": ["0 < eps < 1", "m >= 1"]}
_PATIENCE_MS = 300_000
_RUN_ALL = """async commands => {
    const {Engine} = await import("./engine.js");
    const engine = new Engine({ready() {}, progress() {}, broken() {}});
    const replies = [];
    for (const argv of commands) replies.push(await engine.run(argv));
    return replies.map(reply => [JSON.parse(reply.text).status, reply.seconds]);
}"""


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("claims", nargs="?", type=Path, default=_CLAIMS)
    parser.add_argument("--visits", type=int, default=5, help="each in a new browser")
    args = parser.parse_args()
    cases = [json.loads(line) for line in args.claims.read_text().splitlines() if line.strip()]
    commands = list(map(command_line, cases))
    with served_site() as site:
        starts = [first_verdict(site) for _ in range(args.visits)]
        print_download({path for _, path, code in site.requests if code == 200})
        print(
            f"first verdict: median {statistics.median(starts):.1f} s, "
            f"from {min(starts):.1f} to {max(starts):.1f} s"
        )
        with chromium() as browser:
            page = browser.new_page()
            page.goto(f"{site.url}try/index.html")
            page.get_by_text("Ready.").wait_for(timeout=_PATIENCE_MS)
            in_browser = page.evaluate(_RUN_ALL, commands)
    run_natively(["check", "--json", "1 + x <= exp(x)"])  # The page warms up in the same way.
    print_speed(cases, in_browser, list(map(run_natively, commands)))
    print(f"load average: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


def command_line(case):
    options = [f"--given={given}" for given in case["given"]]
    options += [f"--integers={name}" for name in case["integers"]]
    return ["check", "--json", "--timeout=60", *options, "--", case["claim"]]


def first_verdict(site):
    """Seconds from following a link, with an empty cache, until its verdict is typeset."""
    with chromium() as browser:
        page = browser.new_page()
        start = time.perf_counter()
        page.goto(f"{site.url}try/index.html#check?{urlencode(_FIRST, doseq=True)}")
        page.locator("[data-status=proved] mjx-container").first.wait_for(timeout=_PATIENCE_MS)
        return time.perf_counter() - start


def run_natively(argv):
    start = time.perf_counter()
    with redirect_stdout(io.StringIO()) as output:
        pacsym(argv)
    return json.loads(output.getvalue())["status"], time.perf_counter() - start


def print_download(paths):
    contents = [(SITE.parent / path[1:]).read_bytes() for path in paths]
    plain, packed = sum(map(len, contents)), sum(len(gzip.compress(c)) for c in contents)
    print(f"download: {plain / 1e6:.1f} MB in {len(paths)} files, {packed / 1e6:.1f} MB with gzip")


def print_speed(cases, in_browser, native):
    rows = list(zip(cases, in_browser, native, strict=True))
    for case, (here, _), (there, _) in rows:
        if here != there:
            print(f"{case['id']}: {here} in the browser, {there} natively")
    print(f"same verdict: {sum(b[0] == n[0] for _, b, n in rows)} of {len(rows)}")
    ours, theirs = (sum(seconds for _, seconds in side) for side in (in_browser, native))
    median = statistics.median(b[1] / n[1] for _, b, n in rows)
    print(
        f"all claims: {ours:.1f} s in the browser, {theirs:.1f} s natively, "
        f"{ours / theirs:.1f} times as long; the median claim {median:.1f} times"
    )


if __name__ == "__main__":
    main()

"""What the browser page bundles is pinned, and is all that the package needs there."""

import re
import tomllib
from importlib.metadata import requires
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
# Compiled libraries that the page's verbs do without.
LEFT_OUT = {"numpy", "scipy", "clarabel", "psutil"}


def pins(path):
    text = re.sub(r"#.*", "", (ROOT / path).read_text(encoding="utf-8")).replace("\\\n", "")
    rows = [line.split() for line in text.splitlines() if line.strip()]
    return {canonicalize_name(row[0].split("==")[0]): row for row in rows}


PINS = pins("web/requirements.txt")


def test_each_wheel_has_one_version_and_one_hash():
    for row in PINS.values():
        assert re.fullmatch(r"[\w-]+==[\d.]+ --hash=sha256:[0-9a-f]{64}", " ".join(row))


def test_each_dependency_is_bundled_at_a_version_that_is_allowed():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = list(map(Requirement, project["dependencies"]))
    for requirement in wanted:
        if (name := canonicalize_name(requirement.name)) not in LEFT_OUT:
            assert name in PINS, f"add {name} to web/requirements.txt: see docs/browser.md"
            assert PINS[name][0].split("==")[1] in requirement.specifier
            wanted += (it for it in map(Requirement, requires(name) or ()) if not it.marker)


def test_the_page_has_the_versions_that_the_tests_run_on():
    tested = pins("constraints.txt")
    shared = PINS.keys() & tested.keys()
    assert shared and all(PINS[name][0] == tested[name][0] for name in shared)

"""`make test-package`: every way to install gives a working pacsym outside the checkout.

PYTHONS lists the interpreters to try, oldest first. The tests need a package index.
"""

import json
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests" / "cases"
PYTHONS = os.environ.get("PYTHONS", sys.executable).split()
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
NOTEBOOKS = sorted(path.name for path in (ROOT / "notebooks").glob("*.ipynb"))
INSTALLS = [(python, route) for python in PYTHONS for route in ("wheel", "sdist", "git")]


def run(*command, cwd=None, code=0):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    """The work tree as a repository, an sdist and a wheel, with a reader's litter in it."""
    tree = tmp_path_factory.mktemp("tree")
    files = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in files.splitlines():
        if (ROOT / name).exists():
            (tree / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, tree / name)
    litter = tree / "notebooks" / ".ipynb_checkpoints"
    litter.mkdir()
    (litter / "00-tour-checkpoint.ipynb").write_text("{}")
    run("git", "init", cwd=tree)
    run("git", "add", ".", cwd=tree)
    run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Snapshot", cwd=tree)
    run(sys.executable, "-m", "build", "--sdist", "--wheel", cwd=tree)
    [wheel], [sdist] = tree.glob("dist/*.whl"), tree.glob("dist/*.tar.gz")
    return {"tree": tree, "wheel": wheel, "sdist": sdist, "git": f"git+{tree.as_uri()}"}


class Install:
    """A new virtual environment, whose programs run in a folder of their own."""

    def __init__(self, python, folder, *requirements):
        self.folder = folder
        self.programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
        run(python, "-m", "venv", folder / "venv")
        self("pip", "install", *requirements)

    def __call__(self, program, *arguments, code=0):
        return run(self.programs / program, *arguments, cwd=self.folder, code=code)


@pytest.fixture(scope="module", params=[*INSTALLS, (PYTHONS[0], "lowest")], ids="-".join)
def installed(request, sources, tmp_path_factory):
    python, route = request.param
    if route == "lowest":
        pins = [requirement.replace(">=", "==") for requirement in PROJECT["dependencies"]]
        requirements = [sources["wheel"], *pins]
    else:
        requirements = [sources[route]]
    install = Install(python, tmp_path_factory.mktemp(route), *requirements)
    yield install
    shutil.rmtree(install.folder)


def test_the_wheel_has_the_package_and_the_notebooks_and_nothing_else(sources):
    names = {name for name in zipfile.ZipFile(sources["wheel"]).namelist() if "-info/" not in name}
    assert names == {
        *run("git", "ls-files", "pacsym", cwd=sources["tree"]).splitlines(),
        *(f"pacsym/notebooks/{name}" for name in NOTEBOOKS),
    }


def test_check_decides_the_core_claims(installed):
    claims = CASES / "core.jsonl"
    output = installed("pacsym", "check", "--file", claims, "--json", "--timeout", 120, code=1)
    expected = [json.loads(line)["expect"] for line in claims.read_text().splitlines()]
    assert [json.loads(line)["status"] for line in output.splitlines()] == expected


def test_a_proof_replays(installed):
    installed("pacsym", "check", r"1 + x \le e^x", "--explain", "--certificate", "proof.json")
    assert installed("pacsym", "verify", "proof.json").startswith("proved")


def test_the_lemmas_and_the_solvers_come_with_it(installed):
    markov = ["Pr[X >= 2*E[X]] <= 1/2", *(f"--given={g}" for g in ("random X", "X > 0"))]
    nesbitt = ["a/(b+c) + b/(a+c) + c/(a+b) >= 3/2", *(f"--given={x} > 0" for x in "abc")]
    for claim in (markov, nesbitt):
        assert installed("pacsym", "check", *claim, "--timeout", 120).startswith("proved")


def test_solve_and_bounds(installed):
    solved = installed("pacsym", "solve", "m >= 10*log(m)", "--for", "m", "--json")
    assert json.loads(solved)["least"] == 36
    table = installed("pacsym", "bounds", "--eps", 0.1, "--delta", 0.05, "--size", 1000, "--json")
    assert 100 in [row["m"] for row in json.loads(table)]


def test_audit_finds_the_false_steps(installed):
    notes = CASES / "notes" / "rectangles.md"
    report = installed("pacsym", "audit", notes, "--json", "--html", "report.html", code=1)
    steps = json.loads(report)["steps"]
    assert [step["line"] for step in steps if step["status"] == "refuted"] == [43, 54]
    assert "<math" in (installed.folder / "report.html").read_text(encoding="utf-8")


def test_the_whole_library_imports(installed):
    script = """
import importlib, pkgutil, pacsym
needs_an_extra = {"pacsym.__main__", "pacsym.checking.plot"}
for module in pkgutil.walk_packages(pacsym.__path__, "pacsym."):
    if module.name not in needs_an_extra:
        importlib.import_module(module.name)
print(pacsym.__file__)
"""
    assert Path(installed("python", "-c", script).strip()).is_relative_to(installed.folder)


def test_a_missing_extra_is_named(installed):
    assert "pacsym[lab]" in installed("pacsym", "lab", "course", code=2)
    assert sorted(os.listdir(installed.folder / "course")) == NOTEBOOKS
    bounds = ["bounds", "--eps", 0.1, "--delta", 0.05, "--size", 1000, "--plot", "bounds.png"]
    assert "pacsym[plot]" in installed("pacsym", *bounds, code=2)


def test_a_type_checker_sees_the_types(installed):
    (installed.folder / "user.py").write_text("""
import pacsym
reveal_type(pacsym.check("x <= x"))
reveal_type(pacsym.solve("m > 1", "m"))
""")
    python = shutil.which("python", path=installed.programs)
    mypy = [sys.executable, "-m", "mypy", "--strict", "--python-executable", python]
    output = run(*mypy, "user.py", cwd=installed.folder)
    assert ".Verdict" in output
    assert ".Solution" in output

"""Add the page that runs pacsym, and MathJax, to a built site: `build_page.py build/site`.

npm and pip fetch what web/npm.json and web/requirements.txt pin, from the index that each is set
up to use. Downloads and bytecode are kept in build/downloads, so a second build needs no network.
"""

from __future__ import annotations

import base64
import hashlib
import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WEB, DOWNLOADS = ROOT / "web", ROOT / "build" / "downloads"
# These go with Pyodide's version.
WHEEL_TAGS = ("--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14")
PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
MATHJAX_FILES = ("tex-mml-chtml.js", "input", "output/chtml", "a11y", "sre", "ui")
# Every check imports these, so they are fetched while Python starts. The others wait for an import.
FIRST = {"pacsym", "flint", "markdown_it", "mdurl", "mdit_py_plugins"}
UNUSED = re.compile(r"(^|/)(tests?|benchmarks|__pycache__)/|\.(pyi|pxd|pyx)$|^[^/]+\.data/")


def run(program: str, *arguments: object) -> None:
    if not (path := shutil.which(program)):
        sys.exit(f"building the site needs Node.js 20 or later: `{program}` is not on PATH")
    if subprocess.run([path, *map(str, arguments)], stdout=subprocess.DEVNULL).returncode:
        sys.exit(f"`{Path(program).name} {' '.join(map(str, arguments))}` failed")


def npm_package(name: str) -> Path:
    pin = json.loads((WEB / "npm.json").read_bytes())[name]
    archive = DOWNLOADS / f"{name}-{pin['version']}.tgz"
    if not archive.exists():
        wanted = f"{name}@{pin['version']}"
        run("npm", "pack", wanted, "--loglevel=error", "--pack-destination", DOWNLOADS)
    digest = base64.b64encode(hashlib.sha512(archive.read_bytes()).digest()).decode()
    if f"sha512-{digest}" != pin["integrity"]:
        archive.unlink()
        sys.exit(f"{archive.name} does not have the hash that web/npm.json pins")
    return archive


def unpack(archive: Path, folder: Path) -> Path:
    with tarfile.open(archive) as tar:
        tar.extractall(folder, filter="data")
    return folder / "package"


def wheels() -> list[Path]:
    """The pinned wheels, found by their hashes."""
    pins = WEB / "requirements.txt"
    digests = re.findall(r"--hash=sha256:(\w+)", pins.read_text(encoding="utf-8"))

    def at_hand() -> dict[str, Path]:
        return {sha256(path): path for path in DOWNLOADS.glob("*.whl")}

    if not set(digests) <= at_hand().keys():
        options = ("--quiet", "--no-deps", "--only-binary=:all:", "--require-hashes", *WHEEL_TAGS)
        run(sys.executable, "-m", "pip", "download", *options, "-r", pins, "--dest", DOWNLOADS)
    return list(map(at_hand().__getitem__, digests))


def sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def write_archive(path: Path, members: Iterable[tuple[str, bytes]]) -> Path:
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members:
            if not UNUSED.search(name):
                archive.writestr(zipfile.ZipInfo(name), content)
    return path


def trimmed(wheel: Path, folder: Path) -> Path:
    with zipfile.ZipFile(wheel) as source:
        members = ((name, source.read(name)) for name in source.namelist())
        return write_archive(folder / f"{'-'.join(wheel.name.split('-')[:2])}.zip", members)


def own_code(folder: Path) -> Path:
    files = {path.relative_to(ROOT).as_posix(): path for path in (ROOT / "pacsym").rglob("*")}
    files["bridge.py"] = WEB / "bridge.py"
    members = ((name, files[name].read_bytes()) for name in sorted(files) if files[name].is_file())
    return write_archive(folder / "pacsym.zip", members)


def precompile(pyodide: Path, archives: list[Path], target: Path) -> None:
    """Bytecode spares each visitor the compiling, which would take most of the start."""
    version = sha256(pyodide / "pyodide.asm.wasm")[:12]
    kept = {a: DOWNLOADS / f"{a.stem}.{version}.{sha256(a)[:12]}.bytecode" for a in archives}
    drafts = {a: a.with_suffix(".draft") for a in archives if not kept[a].exists()}
    if drafts:
        pairs = (path for pair in drafts.items() for path in pair)
        run("node", ROOT / "tools" / "precompile.mjs", pyodide, *pairs)
    for archive, draft in drafts.items():
        shutil.move(draft, kept[archive])
    for archive in archives:
        shutil.copy(kept[archive], target / archive.name)
    for stale in set(DOWNLOADS.glob("*.bytecode")) - set(kept.values()):
        stale.unlink()


def modules(archive: Path) -> set[str]:
    with zipfile.ZipFile(archive) as content:
        tops = {name.split("/")[0].removesuffix(".py") for name in content.namelist()}
    return set(filter(str.isidentifier, tops))


def add_page(page: Path, scratch: Path) -> None:
    shutil.rmtree(page, ignore_errors=True)
    sources = shutil.ignore_patterns("*.py", "__pycache__", "npm.json", "requirements.txt")
    shutil.copytree(WEB, page, ignore=sources)
    (runtime := page / "runtime").mkdir()
    pyodide = unpack(npm_package("pyodide"), scratch / "pyodide")
    for name in PYODIDE_FILES:
        shutil.copy(pyodide / name, runtime)
    libraries = [own_code(scratch), *(trimmed(wheel, scratch) for wheel in wheels())]
    precompile(pyodide, [pyodide / "python_stdlib.zip", *libraries], runtime)
    first = [archive.name for archive in libraries if modules(archive) & FIRST]
    later = {m: a.name for a in libraries if a.name not in first for m in sorted(modules(a))}
    (runtime / "libraries.json").write_text(json.dumps({"first": first, "later": later}))


def add_mathjax(folder: Path, scratch: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    mathjax = unpack(npm_package("mathjax"), scratch / "mathjax")
    shutil.copy(mathjax / "LICENSE", folder)
    for name in MATHJAX_FILES:
        source = mathjax / "es5" / name
        (shutil.copytree if source.is_dir() else shutil.copy)(source, folder / name)


def main(site: Path) -> None:
    DOWNLOADS.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        add_mathjax(site / "_static" / "mathjax", Path(scratch))
        add_page(site / "try", Path(scratch))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))

"""`pacsym lab`: copy out the course, and open it in JupyterLab."""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from pacsym.kernel.errors import InputError
from pacsym.runtime.files import write_file

_TOUR = "00-tour.ipynb"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        default="pacsym-course",
        metavar="FOLDER",
        help="where your copies go (default: %(default)s); files already there are kept",
    )
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    parser.add_argument(
        "--jupyter",
        action="append",
        default=[],
        metavar="OPTION",
        help="an option for JupyterLab, such as --jupyter=--port=9999; may be repeated",
    )


def run(args: argparse.Namespace) -> int:
    folder = Path(os.path.expanduser(args.folder))
    copied, kept = _copy_course(folder)
    print(f"{folder}: {copied} copied, {kept} already there and left as they are", flush=True)
    if args.copy_only:
        return 0
    if not find_spec("jupyterlab"):
        raise InputError("JupyterLab is not installed: add the extra, pip install 'pacsym[lab]'")
    folder = folder.resolve()
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={folder}"]
    if os.name == "posix" and os.geteuid() == 0:
        # Containers often have no other user. The server still asks for its token.
        command.append("--allow-root")
    # The browser is sent to the file below; the address that is printed needs telling too.
    command.append(f"--LabApp.default_url=/lab/tree/{_TOUR}")
    command += [*args.jupyter, str(folder / _TOUR)]
    if os.name == "posix":
        # JupyterLab takes this process's place, so that Ctrl-C reaches it alone.
        os.execv(sys.executable, command)
    return subprocess.call(command)


def _copy_course(folder: Path) -> tuple[int, int]:
    """Copy the files that the folder lacks. Gives how many were copied, and how many kept."""
    source = _course()
    files = [
        path.relative_to(source)
        for path in sorted(source.rglob("*"))
        if path.is_file() and not any(part[0] in "._" for part in path.relative_to(source).parts)
    ]
    missing = [name for name in files if not os.path.lexists(folder / name)]
    for name in missing:
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make the folder {error.filename}: {error.strerror}") from None
        write_file(folder / name, (source / name).read_bytes())
    return len(missing), len(files) - len(missing)


def _course() -> Path:
    """The notebooks are inside an installed package, and beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    for folder in (package / "notebooks", package.parent / "notebooks"):
        if (folder / _TOUR).is_file():
            return folder
    raise InputError("this installation has no notebooks: install pacsym again")

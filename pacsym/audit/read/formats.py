"""Which files are documents, and which reader each one goes to."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from pacsym.audit.read import markdown, notebook, tex
from pacsym.audit.read.pieces import Piece
from pacsym.audit.read.project import Project
from pacsym.audit.read.sources import TEX_SUFFIXES, Location, Notice, is_inside
from pacsym.kernel.errors import InputError

# What a folder is searched for. Web pages are mostly built from these, so they must be named.
SUFFIXES = (".tex", ".ltx", ".latex", ".md", ".markdown", ".qmd", ".rmd", ".txt", ".ipynb")
_DIALECTS: dict[str, markdown.Dialect] = {
    **dict.fromkeys((".md", ".markdown", ".qmd", ".rmd", ".mdx", ".mkd", ".mdown"), "markdown"),
    **dict.fromkeys((".myst", ".jmd", ""), "markdown"),
    **dict.fromkeys((".txt", ".text"), "plain"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
}
_FOREIGN = {
    ".typ": "Typst",
    ".rst": "reStructuredText",
    ".adoc": "AsciiDoc",
    ".asciidoc": "AsciiDoc",
    ".org": "Org",
    ".lyx": "LyX",
    ".tm": "TeXmacs",
    ".rnw": "Sweave",
    ".ptx": "PreTeXt",
    ".wiki": "MediaWiki",
    ".docx": "Word",
    ".odt": "OpenDocument",
}
_NOT_NOTES = ("node_modules", "site-packages", "_build", "_site")
_WHOLE_TEX = re.compile(r"\A(?:\s*%.*\n)*\s*\\documentclass\b")


def refuse_if_foreign(path: Path) -> None:
    suffix = path.suffix.lower()
    # A name such as 2301.00001 has no suffix to speak of.
    if suffix[1:2].isalpha() and suffix not in (*TEX_SUFFIXES, *_DIALECTS, ".ipynb"):
        kind = f"is in {_FOREIGN[suffix]}" if suffix in _FOREIGN else f"is a {suffix} file"
        raise InputError(
            f"{kind}, which pacsym does not read: give it LaTeX (.tex), Markdown (.md), "
            "a notebook or HTML"
        )


def scan(text: str, path: Path, project: Project, suffix: str) -> Iterator[Piece]:
    if suffix in TEX_SUFFIXES or (suffix != ".ipynb" and _WHOLE_TEX.match(text[:10_000])):
        return tex.scan(project.tokens(text, path), project.sources)
    project.open_files = [path]
    project.expander.meanings.start_afresh(has_groups=False)
    if suffix == ".ipynb":
        return notebook.scan(text, path, project)
    start = project.sources.add(text, str(path))
    return markdown.scan(text, start, project, _DIALECTS.get(suffix, "markdown"))


def find_documents(paths: Iterable[Path], notices: list[Notice]) -> Iterator[tuple[Path, Path]]:
    """Each file to audit, with the folder outside which it may not read."""
    for path in paths:
        if not os.path.isdir(path):
            yield path, path.parent
            continue
        passed_over: list[Notice] = []
        if not (found := list(_walk(path, passed_over))):
            hint = f"; {passed_over[0].location}: {passed_over[0].message}" if passed_over else ""
            raise InputError(f"{path} holds no .tex, .md, .txt or .ipynb file{hint}")
        notices += passed_over
        yield from ((file, path) for file in found)


def _walk(root: Path, notices: list[Notice]) -> Iterator[Path]:
    def pass_over(path: object, why: str, is_error: bool = False) -> None:
        notices.append(Notice(Location(str(path)), f"this was not read: {why}", is_error))

    walk = os.walk(root, onerror=lambda error: pass_over(error.filename, str(error.strerror), True))
    for folder, subfolders, names in walk:
        subfolders[:] = sorted(s for s in subfolders if s[0] != "." and s not in _NOT_NOTES)
        for link in filter(os.path.islink, (Path(folder, name) for name in subfolders)):
            if not is_inside(link, root):
                pass_over(link, "it is a link that leaves the folder")
        for file in (Path(folder, name) for name in sorted(names) if name[0] != "."):
            if (suffix := file.suffix.lower()) in _FOREIGN:
                pass_over(file, f"it is in {_FOREIGN[suffix]}")
            elif suffix in SUFFIXES and not is_inside(file, root):
                pass_over(file, "it is a link that leaves the folder")
            elif suffix in SUFFIXES and not os.path.isfile(file):
                pass_over(file, "it is not a plain file")
            elif suffix in SUFFIXES:
                yield file

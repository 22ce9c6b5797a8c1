"""A document and the files that it includes, all inside one folder."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pacsym.audit.read.lexing import lex
from pacsym.audit.read.macros import Expander
from pacsym.audit.read.prelude import PACKAGES
from pacsym.audit.read.sources import Sources, is_inside, load
from pacsym.audit.read.stream import ANNOTATION, Stream, bare, text_of
from pacsym.kernel.errors import InputError
from pacsym.syntax.latex.tokens import Node
from pacsym.syntax.latex.vocabulary import commands

# These take a folder, and then a file in it.
_IMPORTS = commands("import subimport inputfrom subinputfrom includefrom subincludefrom")
_SUBFILES = commands("subfile subfileinclude")
_INPUTS = _IMPORTS + _SUBFILES + commands("input include InputIfFileExists includestandalone")
_LIBRARIES = dict.fromkeys(commands("usepackage RequirePackage"), ".sty") | dict.fromkeys(
    commands("documentclass LoadClass"), ".cls"
)
_DEEPEST_INPUT = 20
_MOST_INPUTS = 2_000

_Files = Iterator[Sequence[Node]]


class Project:
    def __init__(self, sources: Sources, folder: Path | None) -> None:
        self.sources, self.folder = sources, folder
        self.open_files: list[Path] = []
        self.included: list[Path] = []
        # The folders that \import and \subfile have entered, innermost last.
        self.entered: list[Path] = []
        self.only: set[str] | None = None
        # While a file of macros is read, the document at which to stop.
        self.awaited: Path | None = None
        self.has_preamble = False
        self.options = self.class_options = ""
        self.expander = Expander(sources, self.include)

    def tokens(self, text: str, path: Path) -> list[Node]:
        self.open_files = [path]
        self.expander.meanings.start_afresh(has_groups=True)
        return list(self.expander.expand(lex(text, self.sources.add(text, str(path)))))

    def preamble(self, text: str, path: Path, document: Path) -> list[Node]:
        """Learn a file's macros, up to where it includes the document. Gives its annotations."""
        folder, self.folder, self.awaited = self.folder, path.parent, document.resolve()
        with self.sources.only_faults():
            tokens = self.tokens(text, path)
        # What it includes is not audited through it, and the document starts afresh.
        self.folder, self.awaited, self.only, self.included = folder, None, None, []
        self.expander.is_ended, self.expander.document_class = False, ""
        self.expander.conditionals.open.clear()
        self.has_preamble = True
        return [token for token in tokens if token.text == ANNOTATION]

    def include(self, command: Node, stream: Stream) -> _Files | None:
        if command.text in _INPUTS:
            return self.inputs(command, stream)
        if command.text in _LIBRARIES:
            return self.libraries(command, stream)
        if command.text == r"\includeonly":
            self.only = {_stem(name) for name in self.name(stream).split(",")}
        elif command.text in (r"\ProcessOptions", r"\ExecuteOptions"):
            options = self.options if "Process" in command.text else stream.word()
            for option in reversed(re.findall(r"[\w-]+", options)):
                stream.push([(Node(rf"\ds@{option}", command.at), frozenset())])
        elif command.text == r"\IfFileExists":
            name, yes, no = self.name(stream), stream.argument(), stream.argument()
            try:
                self.find(name)
                stream.push(yes)
            except InputError as error:
                self.sources.omit_tokens(bare(yes), f"{name} {error}", may_be_shown=True)
                stream.push(no)
        else:
            return None
        return iter(())

    def name(self, stream: Stream) -> str:
        if stream.next() == "{":
            return text_of(self.expander.expand(stream.tokens())).strip().strip('"')
        name = ""
        while re.fullmatch(r"[\w./-]", stream.peek()):
            name += stream.pending.pop()[0].text
        return name

    def inputs(self, command: Node, stream: Stream) -> _Files:
        stream.skip("*")
        stream.optional()
        name, kind = self.name(stream), command.text
        if kind in _IMPORTS:
            name = os.path.join(name, self.name(stream))
        is_chapter = kind in (r"\include", r"\subfileinclude")
        if is_chapter and self.only is not None and _stem(name) not in self.only:
            self.sources.omit(command.at, f"{name} was not read: \\includeonly leaves it out")
            return
        is_absolute = kind in _IMPORTS and not kind.startswith(r"\sub")
        with self.opened(name, command.at, [] if is_absolute else self.entered) as (text, start):
            if start is not None:
                enters = kind in _IMPORTS or kind in _SUBFILES
                self.entered += [self.open_files[-1].parent] * enters
                yield lex(text, start)
                del self.entered[len(self.entered) - enters :]

    def libraries(self, command: Node, stream: Stream) -> _Files:
        """Packages and classes are read if they lie beside the document."""
        options, names = text_of(bare(stream.optional() or [])), self.name(stream)
        if command.text == r"\documentclass":
            if names == "subfiles":
                if not self.has_preamble:
                    yield from self.parents_preamble(options.strip(), command.at)
                return
            self.expander.start_document(names, options)
            self.class_options = options
        for name in names.split(","):
            file = name.strip() + _LIBRARIES[command.text]
            for option in ("", *re.findall(r"\w+", options)):
                self.expander.learn(PACKAGES.get((name.strip(), option), ""))
            try:
                if self.find(file).resolve() in self.included:
                    continue
            except InputError:
                continue
            meanings = self.expander.meanings
            outer = meanings.is_preamble, self.options
            meanings.is_preamble, self.options = True, f"{options},{self.class_options}"
            with self.sources.only_faults(), self.opened(file, command.at) as (text, start):
                yield lex(text, start or 0)
            meanings.is_preamble, self.options = outer

    def parents_preamble(self, name: str, at: int) -> _Files:
        """A subfile that is typeset alone borrows it."""
        before = len(self.included)
        with self.opened(name, at) as (text, start):
            end = re.search(r"^[^%\n]*?(\\begin\{document\})", text, re.MULTILINE)
            yield lex(text[: end.start(1)] if end else text, start or 0)
        del self.included[before:]

    @contextmanager
    def opened(
        self, name: str, at: int, first: Iterable[Path] = ()
    ) -> Iterator[tuple[str, int | None]]:
        """An included file's text and its first position; or no text, and a notice of why."""
        try:
            path = self.find(name, first)
            text = load(path)
        except InputError as error:
            self.sources.report(at, f"{name} was not read: it {error}")
            yield "", None
            return
        if path.resolve() == self.awaited:
            self.expander.is_ended = True
            yield "", None
        elif any(map(path.samefile, filter(os.path.exists, self.open_files))):
            cycle = " → ".join(file.name for file in (*self.open_files, path))
            self.sources.report(at, f"the included files form a cycle: {cycle}", True)
            yield "", None
        elif len(self.open_files) > _DEEPEST_INPUT or len(self.included) > _MOST_INPUTS:
            raise InputError("includes too many files, or nests them too deeply")
        else:
            self.included.append(path.resolve())
            self.open_files.append(path)
            yield text, self.sources.add(text, str(path))
            self.open_files.pop()

    def find(self, name: str, first: Iterable[Path] = ()) -> Path:
        """Look where TeX does, and then beside each open file."""
        if self.folder is None:
            raise InputError("is a file, and pasted text reads none")
        home = self.open_files[0].parent
        listed = self.expander.meanings.macros.get(r"\input@path")
        extra = re.findall(r"\{([^{}]*)\}", text_of(listed.body)) if listed else []
        folders = [*reversed(list(first)), home, *(home / folder for folder in extra)]
        folders += [*(file.parent for file in self.open_files), self.folder]
        paths = [folder / (name + suffix) for folder in folders for suffix in (".tex", "")]
        inside = [path for path in paths if "\0" not in str(path) and is_inside(path, self.folder)]
        if not inside:
            raise InputError("is outside the document's folder; if it has macros, use --macros")
        for path in inside:
            if os.path.isfile(path):
                return Path(os.path.normpath(path))
        raise InputError("was not found")


def _stem(name: str) -> str:
    return os.path.normpath(name.strip()).removesuffix(".tex")

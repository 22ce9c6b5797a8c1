"""Find the formulas of a TeX document."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path

from pacsym.audit.read.macros import ANNOTATION, Expander, text_of
from pacsym.audit.read.pieces import DISPLAYS, PARAGRAPH, SECTION, Maths, Piece
from pacsym.audit.read.sources import Sources, is_inside, load
from pacsym.kernel.errors import InputError
from pacsym.syntax.latex.tokens import Node, tokenize
from pacsym.syntax.latex.vocabulary import PROSE, SYNONYMS, commands

# Code, drawings, and the answers to choose from in an exam.
_VERBATIM = (
    r"verbatim\*?|Verbatim|lstlisting|minted|comment|filecontents\*?|tikzpicture|"
    r"(?:onepar)?(?:choices|checkboxes)"
)
_HIDDEN = re.compile(
    rf"\\begin\{{({_VERBATIM})\}}(?s:.*?)(?:\\end\{{\1\}}|\Z)"
    r"|\\(?:verb\*?|lstinline)([^\sA-Za-z{\[]).*?\2|\\(?:url|href|lstinline)\{[^{}\n]*\}"
    r"|(?P<escape>\\.)|%(?P<comment>.*)(?:\n[ \t]*(?![ \t\n]))?"
)
_ANNOTATION = re.compile(r"[%\s]*(p\w+)(\s*:|(?= (assume|let|log|skip|check)\b))", re.IGNORECASE)
_SECTIONS = commands("chapter section subsection subsubsection question problem lecture")
_BREAKS = commands("item par paragraph part")
_KEYS = commands("label ref eqref cite cref Cref")
_CLOSERS = {r"\(": r"\)", r"\[": r"\]"}
_DEEPEST_INPUT = 20
_MOST_INPUTS = 2_000
_LONGEST_ASIDE = 2_000


def lex(text: str, start: int) -> list[Node]:
    """Tokens without comments and verbatim text. An annotation is one token."""
    tokens: list[Node] = []
    position = 0
    for found in _HIDDEN.finditer(text):
        if found["escape"]:
            continue
        tokens += tokenize(text[position : found.start()], start + position)
        position = found.end()
        tokens += annotation(found["comment"] or "", start + found.start() + 1)
    return tokens + tokenize(text[position:], start + position)


def annotation(comment: str, start: int) -> list[Node]:
    """The token for a comment that starts with `pacsym:`, or with a near miss of it."""
    label = _ANNOTATION.match(comment)
    if not label or not get_close_matches(label[1].lower(), ["pacsym"], cutoff=0.8):
        return []
    body = re.split(r"(?<!\\)%", comment[label.end() :])[0].replace("$", " ")
    fault = "" if label[1].lower() == "pacsym" and label[2] else "write `pacsym:` at its start"
    return [Node(ANNOTATION, start, (tuple(tokenize(body, start + label.end())),), fault=fault)]


class Project:
    """Reads a TeX document and the files that it includes, all inside one folder."""

    def __init__(self, sources: Sources, folder: Path | None) -> None:
        self.sources, self.folder = sources, folder
        self.expander = Expander(sources, self.include)
        self.open_files: list[Path] = []
        self.included: list[Path] = []

    def tokens(self, text: str, path: Path) -> list[Node]:
        self.open_files = [path]
        return list(self.expander.expand(lex(text, self.sources.add(text, str(path)))))

    def preamble(self, text: str, path: Path) -> list[Node]:
        """A file of macros that the user named, which may include its own neighbours."""
        folder, self.folder = self.folder, path.parent
        tokens = self.tokens(text, path)
        self.folder = folder
        return tokens

    def include(self, command: Node, name: str) -> Iterator[Sequence[Node]]:
        is_package = "ackage" in command.text
        try:
            path = self.find(f"{name}.sty" if is_package else name)
            if is_package and path.resolve() in self.included:
                return
            text = load(path)
        except InputError as error:
            if not is_package:
                self.sources.report(command.at, f"{name} was not read: it {error}")
            return
        if any(map(path.samefile, filter(os.path.exists, self.open_files))):
            cycle = " → ".join(file.name for file in (*self.open_files, path))
            self.sources.report(command.at, rf"the \input files form a cycle: {cycle}", True)
            return
        if len(self.open_files) > _DEEPEST_INPUT or len(self.included) > _MOST_INPUTS:
            raise InputError(r"has too many \input files, or nests them too deeply")
        self.included.append(path.resolve())
        self.open_files.append(path)
        body = re.sub(r"\\end\{document\}(?s:.*)", "", text)
        yield lex(body, self.sources.add(text, str(path)))
        self.open_files.pop()

    def find(self, name: str) -> Path:
        if self.folder is None:
            raise InputError("is a file, and pasted text reads none")
        folders = [*(file.parent for file in self.open_files), self.folder]
        paths = [folder / (name + suffix) for folder in folders for suffix in (".tex", "")]
        inside = [path for path in paths if "\0" not in name and is_inside(path, self.folder)]
        if not inside:
            raise InputError("is outside the document's folder; if it has macros, use --macros")
        for path in inside:
            if os.path.isfile(path):
                return Path(os.path.normpath(path))
        raise InputError("was not found")


def scan(tokens: Sequence[Node]) -> Iterator[Piece]:
    position = 0
    while position < len(tokens):
        token = tokens[position]
        text, position = token.text, position + 1
        if text in (r"\begin", r"\end"):
            name, position = braced_word(tokens, position)
            if text == r"\end" and name == "document":
                return
            if text == r"\end" or not re.fullmatch(rf"({DISPLAYS}|math)\*?", name):
                yield PARAGRAPH
                continue
            end, resume = _end_of_environment(tokens, position, name)
            inside = (*tokenize(rf"\begin{{{name}}}"), *tokens[position:end])
            yield Maths(inside, token.at, name != "math", resume > end)
            position = resume
        elif text in ("$", *_CLOSERS):
            is_double = text == "$" and text_of(tokens[position : position + 1]) == "$"
            position += is_double
            end, resume = _end_of_formula(tokens, position, _CLOSERS.get(text, "$"), is_double)
            is_display = is_double or text == r"\["
            yield Maths(tuple(tokens[position:end]), token.at, is_display, resume > end)
            position = resume
        elif text in _KEYS:
            position = braced_word(tokens, position)[1]
        else:
            yield token if text == ANNOTATION else _prose(text)


def _prose(text: str) -> str:
    if text in _SECTIONS:
        return SECTION
    if text in _BREAKS or _is_blank_line(text):
        return PARAGRAPH
    if text in ("{", "}", r"\'", r"\"", r"\`", r"\^"):
        return ""
    return " " if text[0] in "\\~" else text


def _is_blank_line(text: str) -> bool:
    return text.count("\n") > 1


def braced_word(tokens: Sequence[Node], position: int) -> tuple[str, int]:
    """The short text in the braces that start here, and the position after them."""
    for length, token in enumerate(tokens[position : position + 80], 1):
        if token.text == "}":
            typed = text_of(tokens[position : position + length]).strip()
            return (typed[1:-1].strip(), position + length) if typed[0] == "{" else ("", position)
    return "", position


def _end_of_environment(tokens: Sequence[Node], start: int, name: str) -> tuple[int, int]:
    """Where the contents end, and where the text goes on. Unclosed, it ends with its paragraph."""
    blank = None
    for position in range(start, len(tokens)):
        text = tokens[position].text
        if blank is None and _is_blank_line(text):
            blank = position
        if text in (r"\begin", r"\end"):
            found, resume = braced_word(tokens, position + 1)
            if found == name and text == r"\end":
                return position, resume
            if found == name:
                return blank or position, blank or position
        if blank is not None and position > blank + _LONGEST_ASIDE:
            break
    return blank or len(tokens), blank or len(tokens)


def _end_of_formula(
    tokens: Sequence[Node], position: int, closer: str, is_double: bool
) -> tuple[int, int]:
    while position < len(tokens):
        text = tokens[position].text
        if _is_blank_line(text) and (closer == "$" or not _closes_next(tokens, position, closer)):
            break
        if text == closer:
            is_pair = is_double and text_of(tokens[position + 1 : position + 2]) == "$"
            return position, position + 1 + is_pair
        position += 1
        if SYNONYMS.get(text, text) in PROSE:
            position = _after_group(tokens, position)
    return position, position


def _closes_next(tokens: Sequence[Node], position: int, closer: str) -> bool:
    ahead = (token.text for token in tokens[position : position + _LONGEST_ASIDE])
    return next((text for text in ahead if text in (closer, "$", *_CLOSERS)), "") == closer


def _after_group(tokens: Sequence[Node], start: int) -> int:
    """Step over prose inside a formula, which may hold dollars of its own."""
    depth = 0
    for position in range(start, min(len(tokens), start + _LONGEST_ASIDE)):
        text = tokens[position].text
        depth += (text == "{") - (text == "}")
        if _is_blank_line(text):
            break
        if depth == 0 and not text.isspace() and text != "*":
            return position + 1 if text == "}" else start
    return start

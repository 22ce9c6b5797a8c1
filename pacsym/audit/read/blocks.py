"""Markdown's blocks: blank what is not typeset as prose or mathematics, keeping every position."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

from pacsym.audit.read.sources import Sources

# Stands in the masked text where an `Insert` belongs.
INSERT = "\ue010"
BLANK_LINE = re.compile(r"\n[ \t]*\n")

_FRONT_MATTER = re.compile(
    r"\A(?:---\n(?=#|\w[\w-]*:).*?\n(?:---|\.\.\.)|\+\+\+\n.*?\n\+\+\+)\n", re.S
)
_DIRECTIVE = re.compile(r"\{([\w:=-]+)[ ,]?([^}]*)\}\s*(.*)")
# MyST's directives and bookdown's engines whose body is Markdown.
_PROSE = re.compile(
    r"prf:\w+|(exercise|solution)(-start)?|admonition|attention|caution|danger|error|hint|important"
    r"|note|seealso|tip|warning|dropdown|toggle|margin|sidebar|aside|topic|epigraph|card|div|figure"
    r"|container|(list-)?table|tab-\w+|grid[\w-]*|theorem|lemma|corollary|proposition|conjecture"
    r"|definition|example|hypothesis|proof|remark|block2?|asis|only"
)
_CODE = re.compile(r"code[\w-]*|sourcecode|literalinclude|raw|mermaid|tikz|eval-rst")
_ENGINE = re.compile(r"|=\w+|r|R|python|julia|sh|bash|sql|ojs|js|dot|stan|Rcpp|comment|verbatim")
_COLONS = re.compile(r"[ \t]*(:{3,})[ \t]*(.*?)[ \t:]*")
_HIDDEN_DIV = re.compile(r"(?<![\w-])(content-)?hidden(?![\w-])(?!.*(when|unless)-)")
_MYST = re.compile(r"^[ \t]*(?:[`:]{3,})\{(?:math|prf:|code-|note|admon)|format_name: myst", re.M)
_CHILD = re.compile(r"""child\s*[=:]\s*(c\([^)]*\)|["'][^"']+["']|[\w./-]+\.\w+)""")
_DISPLAY_IN_CODE = re.compile(r"\$\$|\\\[|\\begin\{|:math:|math::")
_OPTION = re.compile(r"^[ \t]*(?::[a-z]+:|---[ \t]*$|label:).*")
_QUOTE = re.compile(r"^[ \t]*(?:>[ \t]?)+")
_DEEPEST_DIRECTIVE = 20


@dataclass(frozen=True)
class Insert:
    """A file's name, raw TeX, or Markdown that is there only for its definitions."""

    kind: Literal["file", "tex", "hidden"]
    text: str
    at: int


def blanked(found: re.Match[str]) -> str:
    return re.sub(".", " ", found[0])


class Masked:
    """`text` has code blanked and dollars in place of math fences. `inserts` is by position."""

    def __init__(self, text: str, start: int, sources: Sources, is_plain: bool) -> None:
        self.start, self.sources, self.is_plain = start, sources, is_plain
        self.lines = text.split("\n")
        self.offsets = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.inserts: dict[int, list[Insert]] = {}
        # Where the math directives start. In them, a blank line parts two equations.
        self.directives: set[int] = set()
        front = _FRONT_MATTER.match(text)
        if front and not re.search(r"^[$\\]", front[0], re.MULTILINE):  # Else it is no YAML.
            self.front_matter(front[0])
        self.blocks("\n".join(self.lines), 0, 0)
        self.colon_fences()
        if _MYST.search(text):
            self.myst_comments()
        self.text = "\n".join(self.lines)

    def source(self, rows: range) -> str:
        return "\n".join(self.lines[rows.start : rows.stop])

    def at(self, row: int) -> int:
        return self.start + self.offsets[row]

    def blank(self, *rows: int) -> None:
        for row in rows:
            self.lines[row] = " " * len(self.lines[row])

    def omit(self, rows: range, why: str, may_be_shown: bool = False) -> None:
        self.sources.omit_text(self.source(rows), self.at(rows.start), why, may_be_shown)
        self.blank(*rows)

    def insert(self, row: int, *inserts: Insert) -> None:
        self.inserts[self.offsets[row]] = list(inserts)
        self.lines[row] = INSERT.ljust(len(self.lines[row]))

    def front_matter(self, text: str) -> None:
        """Its macros are Pandoc's `header-includes`, or MyST's `math`."""
        definitions = []
        for name, body in re.findall(r"""^ +['"]?(\\+\w+)['"]?: *(.+)""", text, re.MULTILINE):
            body = body.strip().replace("\\\\", "\\") if body[0] == '"' else body.strip()
            count = max(re.findall(r"#(\d)", body), default="0")
            body = body[1:-1] if body[0] in "'\"" else body
            definitions.append(r"\newcommand{\%s}[%s]{%s}" % (name.lstrip("\\"), count, body))  # noqa: UP031
        definitions += re.findall(r"\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b.*\}", text)
        self.omit(range(text.count("\n")), "it is front matter")
        self.insert(0, Insert("hidden", "\n".join(definitions), self.start))

    def blocks(self, text: str, first_row: int, depth: int) -> None:
        quoted: set[int] = set()
        for block in MarkdownIt("commonmark").disable("inline").parse(text):
            rows = range(*(first_row + row for row in block.map or (0, 0)))
            if block.type == "blockquote_open" and not self.is_in_display(rows[0]):
                quoted.update(rows)
            elif block.type == "fence":
                self.fence(block, rows, depth)
            elif not self.is_plain and self.is_indented_code(block, rows):
                self.code(rows, "it is indented as code")
        for row in quoted:
            self.lines[row] = _QUOTE.sub(blanked, self.lines[row])

    def fence(self, block: Token, rows: range, depth: int) -> None:
        is_closed = (
            len(rows) == block.content.count("\n") + 2 and block.markup in self.lines[rows[-1]]
        )
        body = range(rows.start + 1, rows.stop - is_closed)
        info = block.info.strip()
        found = _DIRECTIVE.fullmatch("{math}" if info == "math" else info)
        name, options, argument = found.groups() if found else ("", "", "")
        is_unseen = re.search(r"(echo|include|eval)\s*=\s*F", options)
        if _PROSE.fullmatch(name) and not is_unseen and depth < _DEEPEST_DIRECTIVE:
            self.frame(rows, body, argument)
            self.blocks(block.content, body.start, depth + 1)
        elif child := None if is_unseen else _child(options, block.content):
            self.blank(*rows)
            self.insert(rows[0], *(Insert("file", file, self.at(rows[0])) for file in child))
        elif name in ("=latex", "=tex") or (name, argument) == ("raw", "latex"):
            raw = Insert("tex", self.source(body), self.at(body.start))
            self.blank(*rows)
            self.insert(rows[0], raw)
        elif name == "=html" or (name, argument) == ("raw", "html"):
            self.frame(rows, body, "")
        elif not self.directive(name, argument, rows, body):
            if is_closed or depth:  # For knitr, one fence closes a chunk and the block around it.
                self.code(rows, "it is fenced as code", may_be_shown=_is_unknown(name))
            else:
                self.omit(rows, "this code fence is never closed", may_be_shown=True)

    def directive(self, name: str, argument: str, rows: range, body: range) -> bool:
        """Those that backticks and colons share."""
        if name == "math":
            if "{math}" in self.lines[rows[0]]:
                self.directives.add(self.offsets[rows[0]])
            self.frame(rows, body, argument)
            self.lines[rows[0]] = "$$" + self.lines[rows[0]][2:]
            if body.stop < rows.stop:
                self.lines[rows[-1]] = "$$" + self.lines[rows[-1]][2:]
            for row in body:
                self.lines[row] = _OPTION.sub(blanked, self.lines[row])
        elif name == "include":
            is_partial = re.search(r":(start|end|lines|literal|code)", self.source(body))
            self.blank(*rows)
            if is_partial:
                why = f"{argument} was not read: only a whole file can be included"
                self.sources.report(self.at(rows[0]), why)
            else:
                self.insert(rows[0], Insert("file", argument, self.at(rows[0])))
        return name in ("math", "include")

    def frame(self, rows: range, body: range, argument: str) -> None:
        """Blank the fences around a body, but for the argument that ends the first."""
        line = self.lines[rows[0]]
        kept = line.rfind(argument) if argument and argument in line else len(line)
        self.lines[rows[0]] = " " * kept + line[kept:]
        self.blank(*range(body.stop, rows.stop))

    def code(self, rows: range, why: str, may_be_shown: bool = False) -> None:
        if _DISPLAY_IN_CODE.search(self.source(rows)):
            self.omit(rows, why, may_be_shown)
        self.blank(*rows)

    def colon_fences(self) -> None:
        """MyST's directives and Pandoc's divs."""
        opened: list[tuple[int, str]] = []
        for row, line in enumerate(self.lines):
            if not (found := line.lstrip().startswith(":::") and _COLONS.fullmatch(line[:500])):
                continue
            if found[2]:
                opened.append((row, found[2]))
            elif opened:
                first, info = opened.pop()
                self.colon_fence(info, range(first, row + 1), range(first + 1, row))

    def colon_fence(self, info: str, rows: range, body: range) -> None:
        found = _DIRECTIVE.fullmatch(info)
        name, _, argument = found.groups() if found else ("", "", "")
        if _CODE.fullmatch(name):
            self.code(rows, "it is fenced as code", may_be_shown=_is_unknown(name))
        elif not found and _HIDDEN_DIV.search(info):
            hidden = Insert("hidden", self.source(body), self.at(body.start))
            self.omit(rows, "it is hidden")
            self.insert(rows[0], hidden)
        elif not self.directive(name, argument, rows, body):
            title = re.search(r'(?:title|name)="([^"]*\$.*)', info)
            self.frame(rows, body, title[1] if title else argument)

    def myst_comments(self) -> None:
        for row, line in enumerate(self.lines):
            if line.startswith("%") and "pacsym" not in line and not self.is_in_display(row):
                self.omit(range(row, row + 1), "it is a comment")

    def is_in_display(self, row: int) -> bool:
        """Whether a line that starts with > goes on with a formula, and so is no quotation."""
        lines = self.source(range(max(0, row - 50), row + 1))
        above = BLANK_LINE.split(lines)[-1].rpartition("\n")[0]
        return above.count("$$") % 2 == 1 or above.count(r"\begin{") > above.count(r"\end{")

    def is_indented_code(self, block: Token, rows: range) -> bool:
        if block.type != "code_block" or re.match(r"\s*(\$\$|\\|&)", block.content):
            return False
        above = reversed(self.lines[max(0, rows[0] - 50) : rows[0]])
        heading = next((line for line in above if line[:1].strip()), "")
        # MkDocs indents its boxes and tabs, and Pandoc its footnotes and definitions.
        return not heading.startswith(("!!!", "???", '=== "', "[^", ": "))


def _is_unknown(name: str) -> bool:
    """Whether a directive may typeset its body, for all that is known of it."""
    return name == "eval-rst" or not (_CODE.fullmatch(name) or _ENGINE.fullmatch(name))


def _child(options: str, content: str) -> list[str]:
    """The files that a knitr chunk includes."""
    found = _CHILD.search(" ".join([options, *re.findall(r"^#\|.*", content, re.MULTILINE)]))
    return re.findall(r"""[^"'(),\s][^"'(),]*\.\w+""", found[1]) if found else []

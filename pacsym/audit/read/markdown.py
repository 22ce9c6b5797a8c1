"""Find the formulas of Markdown, of plain text and of a notebook's Markdown cells."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from pacsym.audit.read.macros import Expander
from pacsym.audit.read.pieces import DISPLAYS, PARAGRAPH, SECTION, Maths, Piece
from pacsym.audit.read.sources import plain_line_ends
from pacsym.audit.read.tex import annotation, lex
from pacsym.kernel.errors import InputError

_MATH_FENCES = ("math", "{math}")
# Annotations and definitions may stand on lines of their own, as they do for Pandoc and MyST.
_TEX_LINE = r"^[ \t]*(?:%\s*pacsym\s*:|\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b).*"
_OPENER = re.compile(
    rf"(?P<line>{_TEX_LINE})|<!--|\$`|`+|\$\$|\$|\\\\?[\[(]|\\begin\{{(?:{DISPLAYS})\*?\}}|\\[$`]",
    re.MULTILINE,
)
_PROSE_FENCE = re.compile(r"\{(prf:\w+|admonition|note|tip|hint|warning|exercise|solution)\}")
_FRONT_MATTER = re.compile(r"\A---\n(?=\w[\w-]*:).*?\n(?:---|\.\.\.)\n", re.DOTALL)
_HTML_CODE = re.compile(
    r"(?<!`)<(pre|code|script|style)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE
)
_OPTION = re.compile(r"^[ \t]*:[a-z]+:.*")
_QUOTE = re.compile(r"^[ \t]*(?:>[ \t]?)+")
_CURRENCY = re.compile(r"(US|CA|AU|NZ|HK)\$ ?\d")
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_HEADING = re.compile(r"^[ \t]*#{1,6}[ \t]|^(?:={3,}|-{3,})[ \t]*$", re.MULTILINE)
_ITEM = re.compile(r"\n[ \t]*(?:[-*+]|\d+[.)])[ \t]|\n[ \t]*\n")
_WORDS = re.compile(r"(?<![\\\w])[^\W\d_]{2,}[,.]? +[^\W\d_]{2,}[,.]? +[^\W\d_]{2,}")
_LONGEST_FORMULA = 50_000


def notebook_cells(text: str) -> Iterator[tuple[int, str]]:
    """The Markdown cells, numbered among all cells."""
    try:
        for number, cell in enumerate(json.loads(text)["cells"], 1):
            if cell["cell_type"] == "markdown":
                yield number, plain_line_ends("".join(cell["source"]))
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not a notebook: its JSON is broken ({error})") from None
    except (KeyError, TypeError):
        raise InputError("is not a notebook in format 4: save it again with Jupyter") from None


def scan(text: str, start: int, expander: Expander, is_plain: bool = False) -> Iterator[Piece]:
    text = _masked(text, is_plain)
    # Where single dollars are not in use, double ones serve inside sentences too.
    has_singles = len(re.findall(r"(?<![$\\])\$(?![$\d])", text)) > text.count("$$") // 4
    position = prose_start = 0
    while found := _OPENER.search(text, position):
        opener, position = found[0], found.end()
        is_whole = bool(found["line"])
        end = position if is_whole else _end(text, opener, position)
        if end is None:
            continue
        yield _prose(text[prose_start : found.start()])
        inside, at = text[position:end], start + position
        position = prose_start = end if is_whole else end + len(_closer(opener))
        if is_whole:
            tokens = expander.expand(lex(opener, start + found.start()))
            yield from (token for token in tokens if token.args)
        elif opener == "<!--":
            for line in re.finditer(".+", inside):
                yield from expander.expand(annotation(line[0], at + line.start()))
        elif opener[0] != "`":
            if opener.startswith(r"\begin"):
                inside, at = opener + inside, start + found.start()
            is_display = opener.endswith(("[", "}")) or opener == "$$"
            if opener == "$$" and not has_singles:
                is_display = "\n" in inside or _stands_alone(text, found.start(), position)
            yield Maths(tuple(expander.expand(lex(_unescaped(inside), at))), at, is_display)
    yield _prose(text[prose_start:]) + PARAGRAPH


def _masked(text: str, is_plain: bool) -> str:
    """The text with code and quotation marks blanked, and dollars in place of math fences."""
    text = _HTML_CODE.sub(_blanked, _FRONT_MATTER.sub(_blanked, text))
    lines = text.split("\n")
    quoted: set[int] = set()
    for block in MarkdownIt("commonmark").disable("inline").parse(text):
        rows = range(*(block.map or (0, 0)))
        if block.type == "blockquote_open" and not _is_in_display(lines, rows[0]):
            quoted.update(rows)
        elif block.type == "fence" and block.info.strip() in _MATH_FENCES:
            for row in (rows[0], rows[-1]):
                lines[row] = re.sub(r"[`~]{3,}.*", lambda f: "$$".ljust(len(f[0])), lines[row])
            for row in rows:
                lines[row] = _OPTION.sub(_blanked, lines[row])
        elif block.type == "fence" and _PROSE_FENCE.match(block.info):
            for row in (rows[0], rows[-1]):
                lines[row] = " " * len(lines[row])
        elif block.type == "fence" or (not is_plain and _is_indented_code(block, lines)):
            lines[rows[0] : rows[-1] + 1] = [" " * len(lines[row]) for row in rows]
    for row in quoted:
        lines[row] = _QUOTE.sub(_blanked, lines[row])
    return "\n".join(lines)


def _is_in_display(lines: list[str], row: int) -> bool:
    """Whether a line that starts with > goes on with a formula, and so is no quotation."""
    above = _BLANK_LINE.split("\n".join(lines[max(0, row - 50) : row + 1]))[-1].rpartition("\n")[0]
    return above.count("$$") % 2 == 1 or above.count(r"\begin{") > above.count(r"\end{")


def _is_indented_code(block: Token, lines: list[str]) -> bool:
    if block.type != "code_block" or not block.map or re.match(r"\s*(\$\$|\\|&)", block.content):
        return False
    above = reversed(lines[max(0, block.map[0] - 50) : block.map[0]])
    heading = next((line for line in above if line[:1].strip()), "")
    return not heading.startswith(("!!!", "???"))  # MkDocs indents its boxes.


def _blanked(found: re.Match[str]) -> str:
    return re.sub(".", " ", found[0])


def _closer(opener: str) -> str:
    if opener.startswith(r"\begin"):
        return opener.replace("begin", "end")
    return {"<!--": "-->", "$`": "`$"}.get(opener) or opener.replace("(", ")").replace("[", "]")


def _end(text: str, opener: str, start: int) -> int | None:
    """Where the closer stands, or None if the opener opens nothing."""
    is_currency = opener == "$" and _CURRENCY.match(text, max(0, start - 3))
    if opener in (r"\$", r"\`") or is_currency:
        return None
    closer = _closer(opener)
    end = text.find(closer, start, start + _LONGEST_FORMULA)
    while closer == "$" and end > 0 and (text[end - 1] == "\\" or _is_in_text(text[start:end])):
        end = text.find(closer, end + 1, start + 2_000)
    if end < 0:
        return None
    inside = text[start:end]
    if opener == "<!--" or opener.startswith(r"\begin"):
        return end
    has_prose = _WORDS.search(re.sub(r"\{[^{}]*\}|%.*", "", inside))
    if _BLANK_LINE.search(inside.strip()) and (opener not in ("$$", r"\[") or has_prose):
        return None
    if opener == "$":
        is_price = inside[:1].isdigit() and (inside[-1].isspace() or text[end + 1 :][:1].isdigit())
        if (is_price or has_prose) and not re.search(r"[\\^_=<>]", inside):
            return None
        if is_price and has_prose:
            return None
    return end


def _is_in_text(formula: str) -> bool:
    return bool(re.search(r"\\(?:text|mbox)\{[^{}]*$", formula))


def _stands_alone(text: str, start: int, end: int) -> bool:
    before = text[max(0, start - 200) : start].rpartition("\n")[2]
    return not (before + text[end : end + 200].partition("\n")[0]).strip(" \t.,*-")


def _unescaped(formula: str) -> str:
    """Undo what people write to get a formula past Markdown, keeping every position."""
    formula = re.sub(r"&(?:lt|gt|amp);", lambda f: html.unescape(f[0]).ljust(len(f[0])), formula)
    return re.sub(r"(?<!\\)\\([_*])", r" \1", formula)


def _prose(text: str) -> str:
    return _ITEM.sub(PARAGRAPH, _HEADING.sub(SECTION, text))

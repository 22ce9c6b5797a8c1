"""Where a formula in Markdown ends, and what was escaped to get it there."""

from __future__ import annotations

import html
import re

from pacsym.audit.read.blocks import BLANK_LINE, blanked
from pacsym.kernel.limits import BRACKET_DEPTH

_CURRENCY = re.compile(r"(US|CA|AU|NZ|HK)\$ ?\d")
_WORDS = re.compile(r"(?<![\\\w])[^\W\d_]{2,}[,.]? +[^\W\d_]{2,}[,.]? +[^\W\d_]{2,}")
_SINGLE = re.compile(r"(?<!\\)\\[A-Za-z]")
_DOUBLED = re.compile(r"\\\\(?:frac|left|sqrt|sum|cdot|times|[lg]eq?|log|ln|exp|begin|math\w+)\b")
_ENTITY = re.compile(r"&(?:lt|gt|amp|le|ge|nbsp|minus|times|#\d{2,5}|#x[0-9a-fA-F]{2,4});")
_NEW_BLOCK = re.compile(r"\n {0,3}(?:[-*+]|\d+[.)]|#{1,6}) ")
_LONGEST_FORMULA = 50_000


def closer_of(opener: str) -> str:
    if opener.startswith(r"\begin"):
        return opener.replace("begin", "end")
    return {"<!--": "-->", "$`": "`$"}.get(opener) or opener.replace("(", ")").replace("[", "]")


def find_closer(text: str, opener: str, start: int) -> int | None:
    """Where the closer stands, or None if the opener opens nothing."""
    is_currency = opener == "$" and _CURRENCY.match(text, max(0, start - 3))
    if opener in (r"\$", r"\`", r"\<") or is_currency:
        return None
    closer = closer_of(opener)
    end = text.find(closer, start, start + _LONGEST_FORMULA)
    while closer == "$" and end > 0 and (text[end - 1] == "\\" or _is_in_text(text[start:end])):
        end = text.find(closer, end + 1, start + 2_000)
    if end < 0:
        return None
    inside = text[start:end]
    if opener == "<!--":  # Within a line, it may be a stray that would take another's end.
        is_within_line = text[max(0, start - 200) : start - 4].rpartition("\n")[2].strip()
        return None if is_within_line and "<!--" in inside and BLANK_LINE.search(inside) else end
    if opener.startswith(r"\begin"):
        return end
    if opener[0] == "`" and _NEW_BLOCK.search(inside):
        return None
    has_prose = _WORDS.search(re.sub(r"\{[^{}]*\}|%.*", "", inside))
    if BLANK_LINE.search(inside.strip()) and (opener not in ("$$", r"\[") or has_prose):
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


def stands_alone(text: str, start: int, end: int) -> bool:
    before = text[max(0, start - 200) : start].rpartition("\n")[2]
    before = re.sub(r"^\[\^\w+\]:|^\s*\d+[.)] ", "", before)  # A footnote, or an item.
    after = re.sub(r"\{#.*\}|\([\w:-]+\)", "", text[end : end + 200].partition("\n")[0])  # A label.
    return not (before + after).strip(" \t.,*-")


def end_of_definition(text: str, start: int, end: int) -> int:
    """A definition outside dollars runs to the end of the line that closes its braces."""
    depth = 0
    for found in re.finditer(r"\\.|[{}\n]|\Z", text[start : start + _LONGEST_FORMULA // 10]):
        depth += (found[0] == "{") - (found[0] == "}")
        if depth > BRACKET_DEPTH:
            break
        if depth <= 0 and found[0] in ("\n", ""):
            return max(end, start + found.start())
    return end


def unescaped(formula: str, opener: str) -> str:
    """Undo what people write to get a formula past Markdown, keeping every position."""
    formula = re.sub(r"<br ?/?>|\(\\#eq:[\w/-]+\)", blanked, formula)
    formula = _ENTITY.sub(lambda f: html.unescape(f[0]).ljust(len(f[0])), formula)
    is_doubled = opener.startswith("\\\\") or _DOUBLED.search(formula)
    if is_doubled and not _SINGLE.search(formula):
        formula = re.sub(r"\\{2,}", _halved, formula)
    else:
        formula = re.sub(r"(?<!\\)\\\\(?=[{}])" if opener[:2] == "\\\\" else "$^", r" \\", formula)
    return re.sub(r"(?<!\\)\\([_*])", r" \1", formula)


def _halved(run: re.Match[str]) -> str:
    """Two backslashes before a space stay a row break, which is what their author meant."""
    if len(run[0]) < 4 and not run.string[run.end() : run.end() + 1].strip():
        return "\\\\".rjust(len(run[0]))
    return ("\\" * (len(run[0]) // 2)).rjust(len(run[0]))

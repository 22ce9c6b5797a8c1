"""LaTeX as MathML that holds nothing but type: a formula brings no link or style to the page."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from html import escape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from pacsym.audit.report.text import printable
from pacsym.syntax.latex.tokens import Node

_ATTRIBUTES = frozenset(
    ("mathvariant", "stretchy", "fence", "form", "linethickness", "accent", "minsize", "maxsize")
)
_WIDTH = re.compile(r"[\d.]{1,5}em")
_REFERENCE = re.compile(r"&amp;(#x[0-9A-Fa-f]+;)")
# Function names and arrows, which the converter sets with no room around them.
_SPACED = re.compile(r"[a-z]{2,}|&#x0*27F[89A];")
_BRACKET = re.compile(r"[()\[\]|]|&#x0*(?:2[89]|[57][BD]|7C|2016|230[89AB]|27E[89]);")
_MARK = "pacsymmark"
_DISPLAY = re.compile(r"\s*\\(?:begin|end)\{(\w+)\*?\}")
_LAYOUT = re.compile(
    r"\\(?:label|tag\*?|[hv]space\*?)\{[^{}]*\}|(?<=\\\\)\s*\[\s*-?[\d.]+\s*[a-z]{2}\]|"
    r"\\(?:nonumber|notag|qedhere|ensuremath|xspace|pause|allowbreak|relax)(?![A-Za-z])"
)
_ALIGNED = re.compile(r"(\\begin|\\end)\{(?:aligned|split|gathered)\}")
_SPELLINGS = {
    r"\bm": r"\boldsymbol",
    r"\mathbbm": r"\mathbb",
    r"\mathds": r"\mathbb",
    r"\lvert": r"\vert",
    r"\rvert": r"\vert",
    r"\eps": r"\varepsilon",
}


@lru_cache(4096)
def typeset(latex: str, display: str = "inline") -> str:
    return _converted(latex, display, {}) or f"<code>{escaped(latex)}</code>"


def as_written(tokens: Sequence[Node], is_display: bool, marks: Mapping[int, str]) -> str:
    """A formula of the notes, with a piece of MathML above the token at each of some positions."""
    pending, parts = set(marks), []
    for token in tokens:
        if token.at in pending:
            pending.remove(token.at)
            parts.append(rf"\text{{{_MARK}{token.at}}}")
        text = _SPELLINGS.get(token.text, token.text)
        parts.append(text + " " * (text[1:].isalpha() and text not in (r"\begin", r"\end")))
    parts += (rf"\text{{{_MARK}{at}}}" for at in sorted(pending))
    latex = _LAYOUT.sub("", re.sub(r"(\\[A-Za-z]+) (?=[{*])", r"\1", "".join(parts)))
    if opening := _DISPLAY.match(latex):
        is_unclosed = latex.count(r"\begin{") > latex.count(r"\end{")
        latex = re.sub(r"^\{\d\}", "", latex[opening.end() :]) if is_unclosed else latex
    outside = re.sub(r"(?s)\\begin\{.*\\end\{\w+\}|\\substack\{[^{}]*\}", "", latex)
    if "&" in outside or "\\\\" in outside:
        latex = r"\begin{aligned}" + re.sub(r"\\\\\s*$", "", latex) + r"\end{aligned}"
    latex = _ALIGNED.sub(r"\1{align*}", latex)
    display = "block" if is_display else "inline"
    source = f"<code>{escaped(''.join(token.text for token in tokens))}</code>"
    return _converted(latex, display, marks) or source


def escaped(words: str) -> str:
    return escape(printable(words))


def _converted(latex: str, display: str, marks: Mapping[int, str]) -> str | None:
    try:
        tree = convert_to_element(latex, display=display)
        inside = _children(tree, marks)
    except Exception:  # The notes' own LaTeX can fail in any way.
        return None
    return f'<math display="{display}">{inside}</math>'


def _children(parent: Element, marks: Mapping[int, str]) -> str:
    """A mark goes above the sign that follows it."""
    parts, waiting = [], ""
    for child in parent:
        if child.tag == "mtext" and (mark := re.fullmatch(rf"{_MARK}(\d+)", child.text or "")):
            waiting += marks.get(int(mark[1]), "")
            continue
        markup = _markup(child, marks)
        parts.append(f"<mover>{markup}<mrow>{waiting}</mrow></mover>" if waiting else markup)
        waiting = ""
    return "".join(parts) + waiting


def _markup(element: Element, marks: Mapping[int, str]) -> str:
    text, attributes = element.text or "", element.attrib
    kept = {key: value for key, value in attributes.items() if key in _ATTRIBUTES}
    if element.tag == "mspace" and _WIDTH.fullmatch(attributes.get("width", "")):
        kept["width"] = attributes["width"]
    if element.tag == "mo" and text in ("/", "&#x0002F;"):
        kept |= {"lspace": "0", "rspace": "0"}
    if element.tag == "mo" and _BRACKET.fullmatch(text) and "minsize" not in kept:
        kept.setdefault("stretchy", "false")
    if attributes.get("columnalign") in ("left", "right"):
        kept["class"] = attributes["columnalign"]
    elif _SPACED.fullmatch(text):
        kept["class"] = "word"
    written = "".join(f' {key}="{escape(value)}"' for key, value in kept.items())
    # The converter writes its symbols as character references.
    inside = _REFERENCE.sub(r"&\1", escaped(text.replace("\xa0", "&#xA0;")))
    inside += _children(element, marks)
    return f"<{element.tag}{written}>{inside}</{element.tag}>"

"""What a paste from a page does to a formula: lost scripts, joined lines, an equation's number.

These checks can only refuse.
"""

from __future__ import annotations

import re

from pacsym.syntax.habits import fail, has_tex

_RELATION = re.compile(r"[<>=≤≥⩽⩾≠]|\\(le|ge|ne)q?(slant)?(?![A-Za-z])")
_MINUS = "[-−–]"
# A gap between the end of one term and the start of another.
_GAP = rf"(?<=[\w)\]|!])(\s\s++|[\n\t])(?=[\w(|]|{_MINUS}\S)"
_TEX_GAP = r"(?<=[\w)\]}])[^\S\n]*+\n\s*+(?=\w)"
_EQUATION_NUMBER = r"\(\d+(\.\d+)*[a-z]?\)[\s.,]*\Z"
_LOST_SCRIPTS = (r"\)(?=\d)", r"(?<![A-Za-z_])e(?=[−–]\d*[^\W\d])", r"(?<![\w.])10(?=[−–]\d)")


def refuse_damage(text: str, is_latex: bool) -> None:
    is_tex = has_tex(text)
    _refuse_joined_lines(text, is_tex, is_latex)
    if is_latex:
        _refuse_equation_number(text, is_tex)
    if is_latex and not is_tex:
        _refuse_lost_scripts(text)


def _refuse_joined_lines(text: str, is_tex: bool, is_latex: bool) -> None:
    if "\n" in text and (repeated := re.search(rf"{_MINUS}[^\S\n]*\n\s*{_MINUS}", text)):
        fail("the minus is repeated over a line break: keep one", text, repeated.start())
    if text.isprintable() and "  " not in text:
        return
    for gap in re.finditer(_TEX_GAP if is_tex else _GAP, text):
        before, after = text[: gap.start()], text[gap.end() :].partition("\n")[0]
        is_top = sum(map(before.count, "([{")) == sum(map(before.count, ")]}"))
        # Elsewhere the plain parser misses an operator, and TeX's command takes its argument.
        is_read = (is_latex or after[0] == "-") and not re.search(r"\\[A-Za-z]+\Z", before[-30:])
        if is_top and is_read and _RELATION.search(before) and _RELATION.search(after):
            fail("this gap parts two formulas: pass each on its own", text, gap.start())


def _refuse_equation_number(text: str, is_tex: bool) -> None:
    space = r"(\s\s|\t|~|\\[ ;])" if is_tex else r"\s"
    if not (found := re.search(_EQUATION_NUMBER, text)):
        return
    before = text[: found.start()]
    follows_term = re.search(rf"(?<![A-Za-z_₀-₉])[\w)\]}}|!](\s|~|\\[ ;])*{space}\Z", before[-30:])
    if follows_term and _RELATION.search(before) and not re.search(r"log\S*\s*\Z", before[-30:]):
        problem = r"this is the equation's number or a factor: leave it out, or write \cdot"
        fail(problem, text, found.start())


def _refuse_lost_scripts(text: str) -> None:
    """A PDF's text has no raised characters, so `e^{-x}` is pasted as `e−x`."""
    is_spaced = re.search(rf"\S ({_MINUS}|\+) \S", text)
    for pattern in (*_LOST_SCRIPTS, *([r"(?<![\w.^])2(?=[−–]\w)"] if is_spaced else [])):
        for found in re.finditer(pattern, text):
            advice = "write ^(...) for it, or else put spaces round a minus and · in a product"
            fail(f"a superscript may have been lost here: {advice}", text, found.end())

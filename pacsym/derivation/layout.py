"""A derivation as aligned text and as aligned LaTeX that fits a page."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pacsym.derivation.draft import Draft
from pacsym.derivation.notation import Notation
from pacsym.derivation.steps import Line, Standing
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Formula
from pacsym.syntax.latex.printer import LATEX_SIGNS

_SIGNS = LATEX_SIGNS | {
    "=": "=",
    "=>": r"\Longrightarrow",
    "<==": r"\Longleftarrow",
    "<=>": r"\Longleftrightarrow",
}
# Widths are in average letters of text. The page is the output area of a 900 pixel window.
_PAGE = 92
_GUTTERS = 20  # for the sign, the verdict and the gaps between the columns
_NARROWEST_REASON = 26
# These are set outside \text, where LaTeX, MathJax and KaTeX all agree on them.
_ESCAPES = {sign: "\\" + sign for sign in "#%&_{}"} | {
    "$": r"{\$}",
    "\\": r"{\backslash}",
    "^": r"{\wedge}",
    "~": r"{\sim}",
    "<": "{<}",
    ">": "{>}",
    "|": "{|}",
}
_SPECIAL = re.compile(f"([{re.escape(''.join(_ESCAPES))}])")


@dataclass(frozen=True)
class Page:
    notation: Notation
    given: Sequence[Formula]
    integers: Sequence[str]
    start: Line
    rows: Sequence[Draft]
    # Between the first line and the last.
    sign: str
    standing: Standing
    rests_on: Sequence[str]

    def text(self) -> str:
        write, lines = self.notation.text, []
        if hypotheses := [*map(write, self.given), *(f"{n} integer" for n in self.integers)]:
            lines.append(f"given {', '.join(hypotheses)}")
        lines.append(f"    {write(self.start)}")
        for row in self.rows:
            since = row.condition and f"(as {', '.join(map(write, row.condition))})"
            note = " ".join(filter(None, [f"[{row.standing}]", row.reason, since or ""]))
            lines += [f"{row.sign:<3} {write(row.line)}", f"      {note}"]
        if len(self.rows) > 1:
            lines.append(f"so {write(self.start)}  {self.sign}  {write(self.rows[-1].line)}")
        lines += [self.summary()] if self.rows else []
        return "\n".join(lines + [f"  {entry}" for entry in self.rests_on]).replace("`", "")

    def latex(self) -> str:
        blocks = []
        hypotheses = [*map(self.notation.latex, self.given)]
        hypotheses += [self.prose(f"`{name}`")[0] + r" \in \mathbb{Z}" for name in self.integers]
        if hypotheses:
            words = [item + r",\;" for item in hypotheses[:-1]] + hypotheses[-1:]
            blocks.append(_stack(_wrap([r"\textbf{Given}\;", *words], _PAGE)))
        blocks.append(self.chain())
        if len(self.rows) > 1:
            first, last = self.notation.latex(self.start), self.notation.latex(self.rows[-1].line)
            gap = r"\;" if isinstance(self.start, Formula) else ""
            words = [rf"\textbf{{So}}\;\; {first}", f"{{}} {gap}{_SIGNS[self.sign]}{gap} {last}"]
            blocks.append(_stack(_wrap(words, _PAGE)))
        if self.rows:
            lines = _wrap(self.prose(self.summary()), _PAGE)
            for entry in self.rests_on:
                lines += [rf"\quad {line}" for line in _wrap(self.prose(entry), _PAGE - 4)]
            blocks.append(_stack(lines))
        return _aligned([f"& {block}" for block in blocks], gap="8pt")

    def summary(self) -> str:
        if self.standing == "unknown":
            return "Not established. It rests on:"
        if self.standing == "proved":
            return "Every step is proved" + (", from:" if self.rests_on else ".")
        return "It rests on what is not proved here:"

    def chain(self) -> str:
        start = self.notation.latex(self.start)
        formulas = [self.notation.latex(row.line) for row in self.rows]
        room = _PAGE - _GUTTERS - max(map(_width, [start, *formulas]))
        rows = [rf"& \; {start}"]
        for row, formula in zip(self.rows, formulas, strict=True):
            left, verdict = rf"{_SIGNS[row.sign]} & \; {formula}", rf"\textbf{{{row.standing}}}"
            if room >= _NARROWEST_REASON:
                rows.append(f"{left} && {verdict} && {_stack(_wrap(self.note(row), room))}")
            else:
                note = _wrap([verdict + r"\;\;", *self.note(row)], _PAGE - _GUTTERS / 2)
                rows.append(rf"{left} \\ & \qquad {_stack(note)}")
        return _aligned(rows, gap="5pt")

    def note(self, row: Draft) -> list[str]:
        words = self.prose(row.reason)
        if row.condition:
            since = [self.notation.latex(formula) for formula in row.condition]
            words += [r"\text{ (as }" if words else r"\text{(as }"]
            words += [item + r",\;" for item in since[:-1]] + [since[-1] + r"\text{)}"]
        return words

    def prose(self, text: str) -> list[str]:
        """The words as LaTeX. What stands between backticks is a formula, if it reads as one."""
        words = []
        for word, space in re.findall(r"((?:`[^`]*`|\S)+)(\s*)", text):
            pieces = re.split(r"`([^`]*)`", word + (space and " "))
            latex = (self.formula(p) if i % 2 else _escape(p) for i, p in enumerate(pieces))
            words.append("".join(latex))
        return words

    def formula(self, text: str) -> str:
        try:
            return r"{\textstyle " + self.notation.latex_of_text(text) + "}"
        except InputError:
            return _escape(text)


def _escape(text: str) -> str:
    pieces = filter(None, _SPECIAL.split(text))
    return "".join(_ESCAPES.get(piece) or rf"\text{{{piece}}}" for piece in pieces)


def _wrap(words: Sequence[str], room: float) -> list[str]:
    lines: list[str] = []
    for word in words:
        if lines and _width(lines[-1] + word) <= room:
            lines[-1] += word
        else:
            lines.append(word)
    return [_join_texts(line) for line in lines]


def _join_texts(latex: str) -> str:
    run = re.compile(r"(?:\\text\{[^{}]*\}){2,}")
    return run.sub(lambda match: match[0].replace(r"}\text{", ""), latex)


def _stack(lines: Sequence[str]) -> str:
    if len(lines) < 2:
        return "".join(lines)
    return r"\begin{aligned}" + r" \\[-2pt] ".join(f"& {line}" for line in lines) + r"\end{aligned}"


def _aligned(rows: Sequence[str], gap: str) -> str:
    return "\\begin{aligned}\n" + f" \\\\[{gap}]\n".join(rows) + "\n\\end{aligned}"


_TOKEN = re.compile(r"\\text(?:bf)?\{[^{}]*\}|\\[A-Za-z]+|\\.|\S")
_WORDS = ("ln", "log", "exp", "min", "max", "lim", "sinh", "cosh", "tanh", "Pr")
_INVISIBLE = ("left", "right", "math", "operatorname", "textstyle", "limits", "hat", "bar")
_SPACED = (*"+-=<>", r"\le", r"\ge", r"\ne", r"\in", r"\cdot", r"\times", r"\sum", r"\int")


def _width(latex: str) -> float:
    """A rough measure of typeset LaTeX."""
    tokens = _TOKEN.findall(latex)[::-1]

    def atom() -> float:
        token = tokens.pop() if tokens else ""
        if token == "{":
            width = 0.0
            while tokens and tokens[-1] != "}":
                width += atom()
            del tokens[-1:]
            return width
        if token in (r"\frac", r"\binom"):
            return max(atom(), atom()) + 1
        if token in ("^", "_"):
            return 0.65 * atom()
        if token.endswith("}") and token.startswith(r"\text"):
            return len(token) - token.index("{") - 2
        if token[1:] in _WORDS:
            return len(token) - 0.5
        if token[1:].startswith(_INVISIBLE):
            return 0
        return 2.7 if token in _SPACED else 1.25

    total = 0.0
    while tokens:
        total += atom()
    return total

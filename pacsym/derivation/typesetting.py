"""Prose as LaTeX, and lines of LaTeX that fit a page."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from pacsym.kernel.errors import InputError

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
# A reason's own LaTeX is typeset only if it keeps to commands that do nothing but show a sign.
_HARMLESS = frozenset(
    """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi
    pi rho sigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi
    Omega ell infty partial nabla emptyset le leq ge geq ne neq lt gt approx sim equiv ll gg in
    notin subset subseteq supseteq cup cap bigcup bigcap setminus to mapsto implies iff Rightarrow
    Leftrightarrow rightarrow forall exists neg land lor wedge vee cdot cdots ldots dots times pm
    mp circ mid star top frac tfrac dfrac binom sqrt sum prod int lim sup inf max min log ln exp
    sin cos tan Pr hat bar tilde vec overline widehat mathbb mathcal mathbf mathrm mathit text
    operatorname left right big Big langle rangle lceil rceil lfloor rfloor lvert rvert lVert
    rVert quad , ; ! | { } %""".split()  # noqa: SIM905
)
_COMMAND = re.compile(r"\\([A-Za-z]+|.?)")
_MARKED = r"`[^`]*`|\$(?=\S)[^$]*[^$\s]\$(?!\d)|\\\(.*?\\\)"
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"


def prose(text: str, plain: Callable[[str], str]) -> list[str]:
    """The words as LaTeX. `plain` typesets what stands between backticks, or raises InputError."""
    text = re.sub(r'(?<!\S)"([^"`$]+)"', r"“\1”", text)
    words = re.findall(rf"((?:{_MARKED}|{_BRACES}|\S)+)(\s*)", text)
    return ["".join(_pieces(word, plain)) + _escape(space and " ") for word, space in words]


def _pieces(word: str, plain: Callable[[str], str]) -> Iterator[str]:
    for place, piece in enumerate(re.split(f"({_MARKED})", word)):
        if not place % 2:
            is_maths = re.search(r"\\[A-Za-z]|[\^_]\{", piece) and _is_harmless(piece)
            yield _inline(piece) if is_maths else _escape(piece)
            continue
        inside = piece[2:-2] if piece[0] == "\\" else piece[1:-1]
        if piece[0] != "`" and _is_harmless(inside):
            yield _inline(inside)
            continue
        try:
            yield _inline(plain(inside))
        except InputError:
            yield _inline(inside) if "\\" in inside and _is_harmless(inside) else _escape(inside)


def _inline(latex: str) -> str:
    return rf"{{\textstyle {latex}}}"


def _is_harmless(latex: str) -> bool:
    commands, rest = _COMMAND.findall(latex), re.sub(_BRACES, "x", _COMMAND.sub("x", latex))
    is_whole = commands.count("left") == commands.count("right") and not re.search(
        r"[{}]|[\^_]\s*$|([\^_])\w?\1", rest
    )
    has_sign = re.search(r"(?<!\\)[$%&#]", latex)
    return is_whole and not has_sign and _HARMLESS.issuperset(commands)


def _escape(text: str) -> str:
    pieces = filter(None, _SPECIAL.split(text))
    return "".join(_ESCAPES.get(piece) or rf"\text{{{piece}}}" for piece in pieces)


def wrap(words: Sequence[str], room: float) -> list[str]:
    lines: list[str] = []
    for word in words:
        if lines and width_of(lines[-1] + word) <= room:
            lines[-1] += word
        else:
            lines.append(word)
    return [_join_texts(line) for line in lines]


def _join_texts(latex: str) -> str:
    run = re.compile(r"(?:\\text\{[^{}]*\}){2,}")
    return run.sub(lambda match: match[0].replace(r"}\text{", ""), latex)


def stack(lines: Sequence[str]) -> str:
    if len(lines) < 2:
        return "".join(lines)
    return r"\begin{aligned}" + r" \\[-2pt] ".join(f"& {line}" for line in lines) + r"\end{aligned}"


def aligned(rows: Sequence[str], gap: str) -> str:
    return "\\begin{aligned}\n" + f" \\\\[{gap}]\n".join(rows) + "\n\\end{aligned}"


_TOKEN = re.compile(r"\\text(?:bf)?\{[^{}]*\}|\\[A-Za-z]+|\\.|\S")
_WORDS = ("ln", "log", "exp", "min", "max", "lim", "sinh", "cosh", "tanh", "Pr")
_INVISIBLE = ("left", "right", "math", "operatorname", "textstyle", "limits", "hat", "bar")
_SPACED = (*"+-=<>", r"\le", r"\ge", r"\ne", r"\in", r"\cdot", r"\times", r"\sum", r"\int")


def width_of(latex: str) -> float:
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

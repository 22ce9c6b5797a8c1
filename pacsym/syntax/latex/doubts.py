"""LaTeX and Unicode that has one reading, but very likely not its author's."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from pacsym.kernel.language.terms import SIGNS
from pacsym.syntax.declared import Declared
from pacsym.syntax.latex import vocabulary as words
from pacsym.syntax.latex.survey import light
from pacsym.syntax.latex.tokens import Node, Nodes, Unreadable
from pacsym.syntax.latex.tree import source

_KNOWN = {*words.FUNCTION_WORDS, *words.GREEK_WORDS, *words.NAME_WORDS, *words.FOREIGN_WORDS}
_PARTS = sorted(
    (w for w in (*words.FUNCTION_WORDS, *words.GREEK_WORDS) if len(w) > 2 or w == "ln"), key=len
)
_PART = re.compile("|".join([*reversed(_PARTS), "."]))
# Short words that nobody means as a product of their letters.
_SHORT_WORDS = re.compile(
    r"oo|arc|std|avg|acc|obj|mse|mae|[b-df-hj-np-tvwL][aeiou][b-df-hj-np-tv-x]"
)
_SHORT_FUNCTIONS = re.compile(r"Ei|[Ll]i|Si|Ci|sh|ch|th|tg|tr|Tr|sq|ld|lb|Ln|Re|Im|KL|TV|VC")
_PROSE = re.compile(r"\\(text[a-z]*|mbox|mathrm|label|tag)\s*\{[^{}]*\}")
_LAW = re.compile(r"[dD]|\\differential|\\math(cal|scr|rm)\{([DL]|law|dist)\}")
_SANS = re.compile(r"\\math(sf|tt)")


def refuse_plain_habits(text: str, declared: Declared) -> None:
    """Refuse what means one thing in plain text and another in TeX."""
    if found := re.search(r"\S!=", text):
        raise Unreadable("write ≠, or put a space between ! and =", found.end() - 2)
    if found := re.search(r"\bgamma\(", text):
        raise Unreadable("write Γ(...) for the function, or γ·(...) for a product", found.start())
    for found in re.finditer(r"([_^])([A-Za-zα-ωϵ]{2,})", text):
        if found[2] not in (*words.FUNCTION_WORDS, *words.GREEK_WORDS):
            mark, letters = found.groups()
            spellings = f"{mark}({letters}) or {mark}{letters[0]}·{letters[1:]}"
            raise Unreadable(f"{found[0]} is ambiguous: write {spellings}", found.start())
    if found := re.search(r"(?<![A-Za-z])e\^\d+[^\W\d]", text):
        raise Unreadable("it is unclear how far ^ reaches: write ^(...)", found.start() + 1)
    # Whoever writes * for one product does not leave it out of another.
    for found in re.finditer("[A-Za-z]{2,}", text) if re.search(r"[\w)] ?\* ?[\w(]", text) else ():
        is_known = (
            found[0] in _KNOWN or found[0] in declared.names or text[found.end() :][:1] == "("
        )
        if not is_known and len(_PART.findall(found[0])) == len(found[0]):
            raise _word_or_product(found[0], found.start())


def refuse_doubtful(text: str, nodes: Nodes, declared: Declared) -> None:
    if found := re.search(r"(?<=\S)!=\s*0(?![\d.])|(?<=[xyz}])!=(?!\s*\\Gamma)", text):
        raise Unreadable(r"write \ne, or put a space between ! and =", found.start())
    for found in re.finditer(r"([A-Za-z])_\{?(\*|\\star|\\ast)", text):
        if re.search(rf"{found[1]}\^\{{?(\*|\\star|\\ast)", text):
            raise Unreadable(
                "a star above and a star below give one name: rename one", found.start()
            )
    if found := re.search(r"(?<![A-Za-z\\{.])[a-z]\.[a-z]\.", _PROSE.sub(_blank, text)):
        raise Unreadable(f"{found[0]} would be a product: leave out the words", found.start())
    _refuse_other_senses(nodes)
    faces: dict[str, set[str]] = {}
    for node in _letters(nodes):
        _refuse_word(text, node)
        if node.name and (name := light(node.name)) not in {*declared.names, *"EPTe"}:
            sans = _SANS.match(text, node.at)
            faces.setdefault(name, set()).add(sans[0] if sans else node.name)
            if len(faces[name]) > 1:
                problem = f"{name} is set in two faces, which would be read as one variable"
                raise Unreadable(f"{problem}: give one of them another letter", node.at)


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _refuse_other_senses(nodes: Nodes) -> None:
    r"""`[x]` is a floor, `\{x\}` a fractional part, and a sign under `d` compares two laws."""
    for before, node in pairwise((Node("+", 0), *nodes)):
        inside = source(node.args[0]) if node.args else ""
        is_fence = node.text in ("[", r"\{") and before.text in ("+", "-", *SIGNS)
        if is_fence and re.fullmatch(r"[A-Za-z](/\d)?", inside):
            advice = r"write \lfloor ... \rfloor, or round brackets"
            raise Unreadable(
                f"{source([node])} may be a whole or fractional part: {advice}", node.at
            )
        if node.text in SIGNS and _LAW.fullmatch(inside):
            raise Unreadable("equality in distribution is not in the language", node.at)


def _letters(nodes: Nodes) -> Iterator[Node]:
    """The nodes, but for those that are part of a name or of prose."""
    for node in nodes:
        yield node
        if not node.name and node.text not in ("_", *words.PROSE):
            for argument in node.args:
                yield from _letters(argument)


def _refuse_word(text: str, node: Node) -> None:
    """Letters side by side multiply, but `atanh(x)` and `regret` are no products."""
    run = re.compile(r"(?<![A-Za-z\\])[A-Za-z]{2,}").match(text, node.at)
    if not run or run[0] in _KNOWN or node.text == r"\mathrm":
        return
    word, parts = run[0], _PART.findall(run[0])
    ends_in_function = parts[-1] in words.FUNCTION_WORDS
    letters = max(
        re.findall("[A-Za-z]*", "".join(p if len(p) == 1 else " " for p in parts)), key=len
    )
    is_call = bool(re.match(r"\d*\s*(\\left)?\(", text[run.end() :])) and not ends_in_function
    is_long = len(letters) > 3 and re.search("[aeiou]", letters) and not word.isupper()
    has_angle = any(f"\\{part}" in words.TRIGONOMETRIC for part in parts)
    has_double = len(word) > 2 and re.search(r"([a-z])\1", letters)
    is_short = _SHORT_WORDS.fullmatch(word) or (is_call and _SHORT_FUNCTIONS.fullmatch(word))
    is_prefixed = len(parts) > 1 and ends_in_function and len(letters) > 2
    is_short = is_short or re.match(r" ?\[([a-z]|\d+)\]", text[run.end() :][:20])
    if is_long or has_angle or has_double or is_short or is_prefixed or (is_call and len(word) > 2):
        raise _word_or_product(word, node.at)


def _word_or_product(word: str, at: int) -> Unreadable:
    product = " ".join(_PART.findall(word))
    return Unreadable(f"{word} is a word or a product: write \\mathrm{{{word}}} or {product}", at)

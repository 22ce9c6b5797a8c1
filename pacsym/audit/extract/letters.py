"""What a document says its letters are: numbers, vectors, matrices, functions, random variables."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from pacsym.audit.extract.layout import Chain
from pacsym.audit.read.macros import text_of
from pacsym.audit.read.pieces import FORMULA, SECTION, Passage
from pacsym.syntax.latex.grouping import split
from pacsym.syntax.latex.tokens import Nodes
from pacsym.syntax.latex.tree import source

# A letter's traits, each with where it was declared. One that was only guessed has no place.
Traits = dict[str, int | None]

SHAPES = ("convex", "concave", "increasing", "decreasing")
# Of a letter that nothing declares, in a section that has the like.
MAYBE_MATRIX, MAYBE_COMPLEX = "maybe matrix", "maybe complex"

_NOUNS = {
    "matrix": r"matri(?:x|ces|ze\w*|z|ce)|hessian|jacobian|матриц\w*",
    "vector": r"vectors?|ve[ck]t(?:eur|or)\w*|вектор\w*",
    "function": r"functions?|maps?|mappings?|operators?|polynomials?|[cp]\.?[dm]\.?f\.?|density|"
    r"funktion\w*|fonctions?|función|функци\w*",
    "random": r"(?<=random )variables?|r\.v\.s?|zufallsvariable\w*|variables? aléatoires?",
    "event": r"events?",
    "number": r"scalars?|constants?|integers?|numbers?|reals|step ?size|learning rate",
}
_ADJECTIVES = {
    "random": r"random|i\.?i\.?d|independent|identically",
    "independent": r"(?<!pairwise )(?<!not )(?:independent(?! of)|i\.?i\.?d)",
    "complex": r"complex",
    "convex": r"(?<![-a-z])(?<!not )(?<!quasi )convex",
    "concave": r"(?<![-a-z])(?<!not )concave",
    "increasing": r"(?<![-a-z])(?:increasing|non-?decreasing)",
    "decreasing": r"(?<![-a-z])(?:decreasing|non-?increasing)",
}
_NOUN = "|".join(f"(?P<{sort}>{pattern})" for sort, pattern in _NOUNS.items())
_LINKING = r"of|in|to|for|with|by|from|on|at|that|which|if|then|when|than|as|and (?:the|an?)|is|are"
_MODIFIERS = rf"(?:(?!(?:{_LINKING})\b)[\w.,{FORMULA}-]+ ){{0,5}}?"
_OTHERS = rf"(?:,? (?:and )?{FORMULA})*,?"
_IS = rf"{_OTHERS} (?:is|are|be|denotes?|seien|sei|soient|soit) "
_BEFORE = re.compile(
    rf"(?P<words>(?:[\w.-]+ ){{0,3}}?)\b(?:{_NOUN}) (?:{FORMULA},? (?:and )?)*$", re.IGNORECASE
)
_AFTER = re.compile(rf"{_IS}(?P<words>{_MODIFIERS})(?:{_NOUN})(?!\w)", re.IGNORECASE)
_PREDICATE = re.compile(rf"{_IS}(?P<words>(?:(?!(?:{_LINKING})\b)[\w.{FORMULA}-]+,? ?){{1,4}})")
_SPACE = re.compile(r"\{?\\math(?:bb|bf|rm)\{([RCZN])\}\}?(?:_\{[^}]*\})?(?:\^\{(.*)\})?")
_LINEAR_ALGEBRA = re.compile(
    r"(?i:matri[xcz]|eigenv|матриц)|矩阵|행렬|\b[A-Z]\^\{?T\b|\\top\b|\\intercal|\b[Tt]r(?:ace)?\b"
)
_COMPLEX = re.compile(
    r"complex (?:number|plane|exponential|root|conjugate)|imaginary|Fourier|roots? of unity|"
    r"characteristic function|phasor|\\pi *\\?(?:mathrm\{)?[ij]\b|\\sqrt *\{ *- *1 *\}|"
    r"\b[ij]\^\{?2\}? *= *- *1\b|\be\^\{ *-? *[ij] *\\(?:pi|theta|omega|(?:var)?phi)|\\mathbb\{C\}"
)
_ROOT = re.compile(rf"{_IS}[^.,]{{0,40}}roots? of unity")
_OFTEN_MATRICES = frozenset((*"ABHIMPQSUVWXYZ", "Sigma", "Lambda", "Phi"))
_ALPHABET = re.compile(r"[A-Za-z]+(?:_(?:hat|bar|tilde))?(_(?:bf|vec|cal|scr|bb))?")


class _Declaration(NamedTuple):
    sentence: int
    section: int
    traits: Traits


def letter_of(name: str) -> str:
    r"""`x` for `x_t` and `\hat x`. A bold or a script `x` is another letter."""
    found = _ALPHABET.match(name)
    return name.partition("_")[0] + (found[1] or "" if found else "")


class Letters:
    def __init__(self, passages: Sequence[Passage] = ()) -> None:
        self.passages = passages
        self._declared: dict[str, list[_Declaration]] = defaultdict(list)
        self._bounded: set[tuple[int, str]] = set()
        texts = section_texts(passages)
        self._linear = {section for section, text in texts.items() if _LINEAR_ALGEBRA.search(text)}
        self._is_complex = any(map(_COMPLEX.search, texts.values()))

    def study(self, place: int, chain: Chain, following: Chain | None) -> list[str]:
        """Take in what a chain and its words declare. Returns the functions that they name."""
        passage, (sides, signs) = self.passages[place], chain.parts
        names = list(_subjects(sides[0]))
        traits = set(_in_signs(sides, [sign.text for sign in signs], following))
        if not passage.maths.is_display and not chain.is_aside:
            traits.update(_in_words(passage))
        if len(signs) in (1, 2) and signs[0].text in ("<", "<=", ">", ">="):
            bounded = (name for side in sides for name in _subjects(side))
            if any(source(side).isdigit() for side in sides):
                self._bounded.update((passage.section, name) for name in bounded)
        for name in names if traits else ():
            earlier = self._declared[name]
            is_new = not earlier or earlier[-1].section != passage.section
            is_new = is_new or bool(traits & {"number", "vector", "matrix", "function", "event"})
            kept = {} if is_new else earlier[-1].traits
            own = traits if name[0].isupper() else traits - {"matrix"}
            stated = kept | dict.fromkeys(own, passage.maths.at)
            earlier.append(_Declaration(passage.sentence, passage.section, stated))
        return names if "function" in traits and not signs else []

    def traits(self, name: str, place: int) -> Traits:
        """What the letter of this name is at a formula. The nearest declaration wins."""
        if place >= len(self.passages):
            return {}
        letter, here = letter_of(name), self.passages[place]
        declared = self._declared.get(letter, [])
        end = bisect_right(declared, here.sentence, key=lambda found: found.sentence)
        found = dict(declared[end - 1].traits) if end else {}
        if letter.endswith(("_bf", "_vec")) and not found.keys() & {"vector", "matrix"}:
            found["matrix" if letter[0].isupper() and letter.endswith("bf") else "vector"] = None
        is_open = not found.keys() & {"number", "vector", "matrix", "function", "event", "random"}
        is_open &= (here.section, letter) not in self._bounded
        if is_open and letter in _OFTEN_MATRICES and here.section in self._linear:
            found[MAYBE_MATRIX] = None
        if self._is_complex and name in ("i", "j", "omega", "zeta"):
            found[MAYBE_COMPLEX] = None
        return found


def section_texts(passages: Sequence[Passage]) -> dict[int, str]:
    """The words and the formulas of each section."""
    sections = groupby(passages, lambda passage: passage.section)
    return {section: " ".join(map(_text, members)) for section, members in sections}


def _text(passage: Passage) -> str:
    return f"{passage.gap.rpartition(SECTION)[2]} {text_of(passage.maths.tokens)} {passage.after}"


def _subjects(side: Nodes) -> Iterator[str]:
    r"""The letters of a list such as `X_1, \dots, X_n`, `a, b` or `f(x)`."""
    items = [item for item in split(side, [","])[0] if item and item[0].text != r"\dots"]
    if all(item[0].name and all(n.text in "_^'(" for n in item[1:]) for item in items):
        yield from dict.fromkeys(letter_of(item[0].name) for item in items)


def _in_signs(sides: list[Nodes], signs: list[str], following: Chain | None) -> Iterator[str]:
    is_applied = any(node.text == "(" for node in sides[0])
    if signs[:1] == [r"\in"] and not is_applied and (space := _SPACE.fullmatch(source(sides[1]))):
        power = space[2] or "+"
        if power in ("+", r"\cdot", "++") or power.startswith((">", r"\ge")):
            yield "number"
        else:
            yield "matrix" if r"\times" in power else "vector"
        yield from ["complex"] if space[1] == "C" else []
    elif signs[:1] == [r"\sim"] and not is_applied:
        yield "random"
    elif signs[:1] in ([r"\succeq"], [r"\succ"]) and not is_applied:
        yield "matrix"
    elif not signs and following and following.has_relation:
        arrows = (r"\to", r"\rightarrow", r"\longrightarrow", r"\mapsto")
        yield from ["function"] if following.parts[1][0].text in arrows else []


def _in_words(passage: Passage) -> Iterator[str]:
    before, after = (re.sub(r"[*_]", "", w) for w in (passage.before[-100:], passage.after[:160]))
    words = ""
    for found in (_BEFORE.search(before), _AFTER.match(after)):
        if found:
            yield from (sort for sort in _NOUNS if found[sort])
            words += f" {found['words']}"
    if found := _PREDICATE.match(after):
        words += f" {found['words']}{after[found.end() :][:2]}"
        if re.search(r"positive[ -](?:semi-?)?definite|\bp\.?s\.?d", found[0]):
            yield "matrix"
    yield from ["complex"] if _ROOT.match(after) else []
    yield from (trait for trait, cue in _ADJECTIVES.items() if re.search(rf"\b(?:{cue})", words))

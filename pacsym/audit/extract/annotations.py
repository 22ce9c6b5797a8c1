"""The `% pacsym:` comments. One that is misspelt or cannot be read is an error."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches

from pacsym.audit.extract import declarations
from pacsym.audit.extract.hypotheses import Hypothesis, integer
from pacsym.audit.extract.layout import find_chains
from pacsym.audit.extract.notation import Notation
from pacsym.audit.read.macros import text_of
from pacsym.kernel.language.terms import Relation, Term, Var, app, number
from pacsym.syntax.latex.tokens import Node, Nodes, Unreadable
from pacsym.syntax.latex.tree import build, source

KEYWORDS = ("assume", "let", "log", "skip", "check")

_NATURALS = re.compile(r"\{?\\math(?:bb|bf)\{N\}\}?")
_KINDS = re.compile(r"(?:^|(?<=[,;]))\s*(integer|real)s?\s+([^<>=;]*)(?=$|[,;])")


@dataclass
class Annotation:
    keyword: str
    at: int
    place: int
    hypotheses: list[Hypothesis] = field(default_factory=list)
    base: Term | None = None


def read_annotation(token: Node, place: int, notation: Notation) -> Annotation:
    tokens = token.args[0]
    head = re.match(r"\s*([A-Za-z]*)", text_of(tokens))
    keyword = head[1] if head else ""
    if token.fault:
        raise Unreadable(token.fault, token.at)
    if not head or keyword not in KEYWORDS:
        guess = get_close_matches(keyword.lower(), KEYWORDS, 1)
        advice = f"did you mean {guess[0]}?" if guess else f"use one of {', '.join(KEYWORDS)}"
        raise Unreadable(f"{keyword!r} is not an annotation: {advice}", token.at)
    rest = _between(tokens, head.end(), len(text_of(tokens)))
    annotation = Annotation(keyword, token.at, place)
    if keyword == "log":
        annotation.base = _base(text_of(rest), token.at)
    elif keyword in ("assume", "let"):
        for relation in _relations(rest, notation, token.at):
            definition = declarations.as_definition(relation)
            if keyword == "let" and (definition is None or definition != relation):
                raise Unreadable("let defines a variable, as in `let t = m/d`", token.at)
            hypothesis = Hypothesis(
                definition or relation, "annotation", token.at, bool(definition)
            )
            annotation.hypotheses.append(hypothesis)
        if not annotation.hypotheses:
            raise Unreadable(f"{keyword} needs a formula after it", token.at)
    elif not re.fullmatch(r"\s*(\(.*\))?\s*", text_of(rest)):
        raise Unreadable(f"{keyword} takes nothing after it but a remark in brackets", token.at)
    return annotation


def _between(tokens: Nodes, start: int, end: int) -> Nodes:
    """The tokens that make up this stretch of their text."""
    kept, position = [], 0
    for token in tokens:
        kept += [token] if start <= position < end else []
        position += len(token.text)
    return tuple(kept)


def _base(text: str, at: int) -> Term:
    found = re.fullmatch(r"\s*=\s*(e|[2-9]|[1-9]\d{1,3})\s*", text)
    if not found:
        raise Unreadable("write `log = 2`, `log = 10` or `log = e`", at)
    return app("e") if found[1] == "e" else number(int(found[1]))


def _relations(tokens: Nodes, notation: Notation, at: int) -> Iterator[Relation]:
    text, position = text_of(tokens), 0
    for found in _KINDS.finditer(text):
        yield from _formulas(_between(tokens, position, found.start()), notation, at)
        position = found.end()
        for word in re.finditer(r"(?:[^\s,{]|\{[^}]*\})+", found[2]):
            nodes = build(_between(tokens, *(found.start(2) + end for end in word.span())))
            variable = declarations.only_reading(notation, nodes)
            if not isinstance(variable, Var):
                raise Unreadable(f"{word[0]} is not a variable", at)
            yield (integer if found[1] == "integer" else declarations.real)(variable.name)
    yield from _formulas(_between(tokens, position, len(text)), notation, at)


def _formulas(tokens: Nodes, notation: Notation, at: int) -> Iterator[Relation]:
    for chain in find_chains(tokens):
        sides, signs = chain.parts
        if not signs:
            raise Unreadable(f"{source(chain.nodes)} is not a relation", at)
        for left, sign, right in zip(sides, signs, sides[1:], strict=False):
            found = list(declarations.relations(notation, left, sign, right))
            if not found:
                for side in (left, right):
                    if len(notation.read(side, at)) > 1:
                        raise Unreadable(f"{source(side)} is ambiguous: add brackets", at)
                raise Unreadable(f"{source(chain.nodes)} cannot serve as a hypothesis", at)
            yield from found
            if sign.text == r"\in" and _NATURALS.fullmatch(source(right)):
                yield from (Relation(whole.left, ">=", number(0)) for whole in found)

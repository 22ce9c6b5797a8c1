"""LaTeX and Unicode to terms. A formula with two meanings is refused, never guessed at."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TypeVar

from pacsym.kernel import limits
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import SIGNS, Formula, Term
from pacsym.syntax.latex import grouping
from pacsym.syntax.latex.grammar import Grammar
from pacsym.syntax.latex.printer import to_latex
from pacsym.syntax.latex.tokens import Node, Nodes, Unreadable, tokenize
from pacsym.syntax.latex.tree import build, source
from pacsym.syntax.latex.vocabulary import FUNCTION_WORDS, GAPS, GREEK_WORDS

_Reading = TypeVar("_Reading")

MOST_READINGS = 12
_ENVIRONMENTS = r"(?:equation|align|aligned|gather|gathered|multline|split|eqnarray|displaymath)"
_WRAPPING = re.compile(
    rf"\\(?:begin|end)\{{{_ENVIRONMENTS}\*?\}}|\A\s*(?:\$\$?|\\[\[(])|(?:\$\$?|\\[\])])[\s.,]*\Z"
)
_TRAILING = GAPS | {".", ",", ";", r"\tag"}


def parse_latex(text: str) -> Term | Formula:
    r"""Read a term, or a chain of relations.

    >>> from pacsym.syntax.plain import to_plain
    >>> to_plain(parse_latex(r"(1-ε)^m \le e^{-\epsilon m}"))
    '(1 - eps)^m <= exp(-eps*m)'
    """
    if len(text) > limits.FORMULA_CHARACTERS:
        raise InputError(f"the formula is longer than {limits.FORMULA_CHARACTERS} characters")
    # Unicode without a backslash or brace was not typed for TeX, so e^(-εm) means what it says.
    forgiving = not text.isascii() and not any(sign in text for sign in "\\{}")
    try:
        if forgiving:
            _check_plain_habits(text)
        nodes = build(tokenize(_WRAPPING.sub(lambda found: " " * len(found[0]), text)))
        found = readings(lambda choose: _formula(nodes, Grammar(choose, forgiving)))
        _check_sizes(text)
    except Unreadable as error:
        start = max(0, error.at - 50)
        shown = "".join(c if c.isprintable() else " " for c in text[start : error.at + 30])
        raise InputError(f"{error}\n  {shown}\n  {' ' * (error.at - start)}^") from None
    if len(found) > 1:
        spellings = "".join(f"\n  {to_latex(reading)}" for reading in found[:4])
        raise InputError(f"the formula is ambiguous: write the one that you mean{spellings}")
    return found[0]


def _check_plain_habits(text: str) -> None:
    """Refuse what means one thing in plain text and another in TeX."""
    if found := re.search(r"\S!=", text):
        raise Unreadable("write ≠, or put a space between ! and =", found.end() - 2)
    if found := re.search(r"\bgamma\(", text):
        raise Unreadable("write Γ(...) for the function, or γ·(...) for a product", found.start())
    for found in re.finditer(r"([_^])([A-Za-zα-ωϵ]{2,})", text):
        if found[2] not in (*FUNCTION_WORDS, *GREEK_WORDS):
            mark, letters = found.groups()
            spellings = f"{mark}({letters}) or {mark}{letters[0]}·{letters[1:]}"
            raise Unreadable(f"{found[0]} is ambiguous: write {spellings}", found.start())


def _check_sizes(text: str) -> None:
    lefts, rights = (
        list(re.finditer(rf"\\m?{side}(?![A-Za-z])", text)) for side in ("left", "right")
    )
    if len(lefts) != len(rights):
        odd = max(lefts, rights, key=len)[-1]
        raise Unreadable(r"\left and \right do not pair up: write both or neither", odd.start())


def readings(read: Callable[[grouping.Choose], _Reading]) -> list[_Reading]:
    """What `read` gives for each way of answering its choices, up to `MOST_READINGS` ways."""
    found: list[_Reading] = []
    errors: list[Unreadable] = []
    pending: list[list[int]] = [[]]
    for _ in range(MOST_READINGS):
        if not pending:
            break
        try:
            reading = read(_answering(pending.pop(0), pending))
        except Unreadable as error:
            errors.append(error)
            continue
        if reading not in found:
            found.append(reading)
    if not found:
        raise errors[0]
    if pending and len(found) == 1:
        raise Unreadable("the formula can be read in too many ways: add brackets", 0)
    return found


def _answering(answers: list[int], pending: list[list[int]]) -> grouping.Choose:
    """Gives these answers and then zeros, and adds the answers passed over to `pending`."""
    given: list[int] = []

    def choose(options: int) -> int:
        if len(given) >= len(answers):
            pending.extend([*given, other] for other in range(1, options))
        given.append(answers[len(given)] if len(given) < len(answers) else 0)
        return given[-1]

    return choose


def _as_chain(nodes: Nodes) -> Nodes:
    r"""`x \in (0, 1]` as `0 < x \le 1`. Anything else is left as it is."""
    if len(nodes) < 3 or nodes[-2].text != r"\in" or nodes[-1].closer not in (")", "]"):
        return nodes
    interval = nodes[-1]
    ends = grouping.split(interval.args[0], [","])[0]
    if len(ends) != 2 or any(node.text in SIGNS for node in nodes):
        return nodes
    low = (*ends[0], Node("<" if interval.text == "(" else "<=", interval.at))
    high = (Node("<" if interval.closer == ")" else "<=", interval.at), *ends[1])
    has_low, has_high = source(ends[0]) != r"-\infty", source(ends[1]).lstrip("+") != r"\infty"
    return low * has_low + nodes[:-2] + high * has_high if has_low or has_high else nodes


def _formula(nodes: Nodes, grammar: Grammar) -> Term | Formula:
    nodes = grouping.open_statements(nodes)
    while nodes and nodes[-1].text in _TRAILING:
        nodes = nodes[:-1]
    nodes = grouping.without_gaps([node for node in nodes if node.text != r"\tag"])
    sides, signs = grouping.split(_as_chain(nodes), list(SIGNS))
    places = [signs[0].at if signs else 0, *(sign.at for sign in signs)]
    terms = tuple(map(grammar.read, sides, places))
    return Formula(terms, tuple(sign.text for sign in signs)) if signs else terms[0]

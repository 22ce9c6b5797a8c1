"""LaTeX and Unicode to terms. A formula with two meanings is refused, never guessed at."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TypeVar

from pacsym.kernel import limits
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import SIGNS, Formula, Term
from pacsym.syntax.declared import Declared
from pacsym.syntax.habits import has_tex
from pacsym.syntax.indices import with_domains
from pacsym.syntax.latex import doubts, grouping
from pacsym.syntax.latex.printer import to_latex
from pacsym.syntax.latex.rows import LOGIC
from pacsym.syntax.latex.survey import survey, with_phrases
from pacsym.syntax.latex.symbols import UPRIGHT
from pacsym.syntax.latex.tokens import Node, Nodes, Unreadable, tokenize
from pacsym.syntax.latex.tree import build
from pacsym.syntax.latex.vocabulary import GAPS, GREEK_WORDS
from pacsym.syntax.latex.wide import WideGrammar

_Reading = TypeVar("_Reading")

MOST_READINGS = 12
_ENVIRONMENTS = r"(?:equation|align|aligned|gather|gathered|multline|split|eqnarray|displaymath)"
_WRAPPING = re.compile(
    rf"\\(?:begin|end)\{{{_ENVIRONMENTS}\*?\}}|\A\s*(?:\$\$?|\\[\[(])|(?:\$\$?|\\[\])])[\s.,]*\Z"
)
_TRAILING = GAPS | {".", ",", ";", r"\tag"}
_LETTERING = re.compile(r"\\(math[a-z]+|text[a-z]*|operatorname\*?|rm)\s*\{?\s*$")


def parse_latex(text: str, declared: Declared | None = None) -> Term | Formula:
    r"""Read a term or a condition.

    >>> from pacsym.syntax.plain import to_plain
    >>> to_plain(parse_latex(r"(1-ε)^m \le e^{-\epsilon m}"))
    '(1 - eps)^m <= exp(-eps*m)'
    >>> to_plain(parse_latex(r"a_1 \le \max_{1 \le t \le T} a_t"))
    'a[1] <= max(a[t] for t in 1..T)'
    """
    declared = survey_latex(text, declared or Declared())
    return with_domains(read_latex(text, declared), [], declared)


def survey_latex(text: str, declared: Declared) -> Declared:
    """What is declared, with what the text itself shows."""
    with _pointing_into(text):
        return declared | survey(_nodes(text, declared.names))


def read_latex(text: str, declared: Declared) -> Term | Formula:
    """One of a statement's formulas, after all are surveyed. A binder's domain may be left open."""
    # Unicode without a backslash or brace was not typed for TeX, so e^(-εm) means what it says.
    forgiving = not text.isascii() and not has_tex(text)
    with _pointing_into(text):
        if forgiving:
            doubts.refuse_plain_habits(text, declared)
        nodes = _nodes(text, declared.names)

        def read(choose: grouping.Choose) -> Term | Formula:
            grammar = WideGrammar(choose, forgiving, declared)
            grammar.allows_open_domains = True
            return _formula(nodes, grammar)

        found = readings(read)
        doubts.refuse_doubtful(text, nodes, declared)
        _check_sizes(text)
    if len(found) > 1:
        spellings = "".join(f"\n  {to_latex(reading)}" for reading in found[:4])
        raise InputError(f"the formula is ambiguous: write the one that you mean{spellings}")
    return found[0]


@contextmanager
def _pointing_into(text: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        start = max(0, error.at - 50)
        shown = "".join(c if c.isprintable() else " " for c in text[start : error.at + 30])
        raise InputError(f"{error}\n  {shown}\n  {' ' * (error.at - start)}^") from None
    except RecursionError:
        raise InputError("the formula nests too deeply: split it up") from None


@lru_cache(maxsize=64)
def _nodes(text: str, names: frozenset[str]) -> Nodes:
    """The tree of a text, in which a declared word is one name and not a product."""
    if len(text) > limits.FORMULA_CHARACTERS:
        raise InputError(f"the formula is longer than {limits.FORMULA_CHARACTERS} characters")
    text = _WRAPPING.sub(lambda found: " " * len(found[0]), text)
    tokens: list[Node] = []
    done = 0
    for run in re.finditer(r"(?<![\\A-Za-z])[A-Za-z]{2,}", text):
        start, end = run.span()
        is_word = run[0] in names or (run[0] in UPRIGHT and text[end : end + 1] == "(")
        if is_word and run[0] not in GREEK_WORDS and not _LETTERING.search(text[:start][-20:]):
            tokens += tokenize(text[done:start], done)
            tokens += [token._replace(at=start) for token in tokenize(rf"\mathrm{{{run[0]}}}")]
            done = end
    return build(tokens + tokenize(text[done:], done))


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


def _formula(nodes: Nodes, grammar: WideGrammar) -> Term | Formula:
    nodes = grouping.open_statements(nodes)
    while nodes and nodes[-1].text in _TRAILING:
        nodes = nodes[:-1]
    nodes = tuple(node for node in nodes if node.text != r"\tag")
    if LOGIC.intersection(node.text for node in with_phrases(nodes)) - SIGNS.keys():
        return Formula.of(grammar.condition(nodes, 0))
    sides, signs = grouping.split(grouping.without_gaps(nodes), list(SIGNS))
    places = [signs[0].at if signs else 0, *(sign.at for sign in signs)]
    terms = tuple(map(grammar.read, sides, places))
    return Formula(terms, tuple(sign.text for sign in signs)) if signs else terms[0]

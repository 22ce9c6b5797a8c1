"""Where the parts of a condition start and end, in a row of nodes."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile

from pacsym.kernel.language.terms import SIGNS
from pacsym.syntax.latex import grouping
from pacsym.syntax.latex.survey import (
    BIG_CONNECTIVES,
    QUANTIFIERS,
    bound_names,
    mentions,
    with_phrases,
)
from pacsym.syntax.latex.tokens import Node, Nodes
from pacsym.syntax.latex.tree import is_digit
from pacsym.syntax.latex.vocabulary import GAPS, commands

OR, AND = commands("or lor vee cup"), commands("and land wedge cap setminus")
MEMBERSHIP = commands("in notin subseteq")
LOGIC = frozenset({*SIGNS, *OR, *AND, *MEMBERSHIP, *QUANTIFIERS, *BIG_CONNECTIVES, r"\lnot"})
_PAUSES = frozenset({",", ":", ".", ";", *GAPS})


def is_condition(nodes: Nodes) -> bool:
    r"""Whether the row is a condition. A union with a subscript is one; `\sum_{i=1}` is not."""
    row = with_phrases(nodes)
    if len(row) == 1 and row[0].closer and row[0].text in ("(", "{", r"\{", "["):
        return is_condition(row[0].args[0])
    return any(node.text in LOGIC for node in row)


def trimmed(row: Nodes) -> Nodes:
    kept = [place for place, node in enumerate(row) if node.text not in _PAUSES]
    if not kept:
        return ()
    has_point = kept[0] and row[kept[0] - 1].text == "." and not row[kept[0]].spaced
    return row[kept[0] - bool(has_point and row[kept[0]].text.isdigit()) : kept[-1] + 1]


def is_big(row: Nodes, place: int) -> bool:
    return place + 1 < len(row) and row[place + 1].text == "_"


def has_dots(nodes: Nodes) -> bool:
    return any(node.text == r"\dots" for node in nodes)


def _has_sign(nodes: Nodes) -> bool:
    return any(node.text in (*SIGNS, *MEMBERSHIP) for node in nodes)


def binds_anew(phrase: Nodes, names: list[str]) -> bool:
    r"""Whether what follows a comma is one more variable, as `j \in D` is, and not a filter."""
    own = bound_names(phrase)
    if not own or set(own) & set(names) or any(node.text in ("!=", *OR, *AND) for node in phrase):
        return False
    is_between = sum(node.text in ("<", "<=") for node in phrase) > 1
    is_bare = len(phrase) == 1 or phrase[1].text in (*SIGNS, *MEMBERSHIP, ",")
    has_domain = any(node.text in (r"\in", r"\dots") for node in phrase)
    return is_between or (is_bare and (has_domain or not mentions(phrase, names)))


def phrases(head: Nodes) -> list[Nodes]:
    r"""Split at the commas that part two relations, and not at those of `i, j = 1, \dots, n`."""
    pieces = grouping.split(head, [","])[0]
    phrases: list[Nodes] = [pieces[0]]
    for place, piece in enumerate(pieces[1:], 1):
        last = phrases[-1]
        is_list = not _has_sign(last) or (
            len(pieces[place - 1]) > 1
            and last[-1].name
            and last[-2].text in ("<", "<=")
            and sum(n.text in SIGNS for n in last) == 1
            and not last[0].name
        )
        in_dots = not _has_sign(piece) and any(map(has_dots, pieces[place - 1 : place + 2]))
        if is_list or in_dots:
            phrases[-1] = (*last, Node(",", head[0].at), *piece)
        else:
            phrases.append(piece)
    return phrases


def end_of_head(rest: Nodes) -> int:
    """Where the variables and the domain of a leading quantifier end, and its body starts."""
    for place, node in enumerate(rest[1:], 1):
        is_decimal = node.text == "." and all(map(is_digit, rest[place - 1 : place + 2 : 2]))
        if node.text in (":", ".", *GAPS, *QUANTIFIERS) and not is_decimal:
            return place
    head, *others = phrases(rest)
    if others:
        names, end = bound_names(head), len(head)
        for phrase in others[:-1]:
            if not binds_anew(phrase, names):
                break
            names, end = [*names, *bound_names(phrase)], end + 1 + len(phrase)
        return end
    if commas := [place for place, node in enumerate(rest) if node.text == ","]:
        return commas[-1]
    if rest and rest[-1].closer and is_condition(rest[-1:]):
        return len(rest) - 1
    return 3 if rest[1:] and rest[1].text == r"\in" else 1


def reaching(row: Nodes) -> Iterator[int]:
    r"""Where a big union starts that takes in a later operand, as in `\bigcup_i A_i \cap B_i`."""
    for place, node in enumerate(row):
        if node.text in BIG_CONNECTIVES and is_big(row, place) and row[place + 1].args:
            names = bound_names(row[place + 1].args[0])
            later = grouping.split(row[place + 1 :], [*OR, *AND])[0][1:]
            own = takewhile(lambda part: not part or part[0].text not in BIG_CONNECTIVES, later)
            if any(mentions(part, names) for part in own):
                yield place

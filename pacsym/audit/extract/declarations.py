r"""Read hypotheses from a chain: `0 < p, q < 1`, `\eta := 1/T`, `\epsilon \in (0, 1)`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product

from pacsym.audit.extract.hypotheses import compared, integer
from pacsym.audit.extract.notation import Notation
from pacsym.kernel.language.terms import SIGNS, Relation, Term, Var, variables
from pacsym.syntax.latex.grouping import split
from pacsym.syntax.latex.tokens import Node, Nodes, Unreadable
from pacsym.syntax.latex.tree import source

_NUMBER_SET = re.compile(r"\{?\\math(?:bb|bf)\{([NZR])\}\}?(?:[_^]\{(.*)\})?")
_SET_BOUNDS = {"+": (">", 0), "++": (">", 0), ">0": (">", 0), r"\cdot": (">", 0)} | {
    r"\ge0": (">=", 0),
    r"\ge1": (">=", 1),
    "0": (">=", 0),
}


def real(name: str) -> Relation:
    return Relation(Var(name), "real", Var(name))


def only_reading(notation: Notation, nodes: Nodes) -> Term | None:
    try:
        found = notation.read(nodes, 0)
    except Unreadable:
        return None
    return found[0] if len(found) == 1 else None


def listed(notation: Notation, side: Nodes) -> list[Term]:
    """The variables of a list such as `a, b`, or else the side's one reading, if it has one."""
    if (whole := only_reading(notation, side)) is not None:
        return [whole]
    items = [only_reading(notation, item) for item in split(side, [","])[0]]
    return [item for item in items if isinstance(item, Var)] if len(items) > 1 else []


def relations(notation: Notation, left: Nodes, sign: Node, right: Nodes) -> Iterator[Relation]:
    """What a link says, if it is taken as a hypothesis."""
    names = [term.name for term in listed(notation, left) if isinstance(term, Var)]
    if sign.text == r"\in":
        for name in names:
            yield from _membership(notation, name, right)
    elif sign.text == "==" and len(split(right, [","])[0]) > 2:
        for name in names:
            yield from _enumeration(notation, name, right)
    elif sign.text in (*SIGNS, ":="):
        for one, other in product(listed(notation, left), listed(notation, right)):
            yield Relation(one, sign.text.replace(":", "="), other)


def readings(notation: Notation, left: Nodes, sign: Node, right: Nodes) -> list[Relation]:
    """Every reading of a link that compares or defines."""
    if sign.text not in (*SIGNS, ":="):
        return []
    try:
        pairs = product(notation.read(left, sign.at), notation.read(right, sign.at))
    except Unreadable:
        return []
    return [Relation(one, sign.text.replace(":", "="), other) for one, other in pairs]


def as_definition(relation: Relation) -> Relation | None:
    """The equation with the variable that it defines on the left, if it defines one."""
    if relation.sign == "==":
        for one, other in ((relation.left, relation.right), (relation.right, relation.left)):
            if isinstance(one, Var) and one.name not in variables(other):
                return Relation(one, "==", other)
    return None


def _membership(notation: Notation, name: str, nodes: Nodes) -> Iterator[Relation]:
    if found := _NUMBER_SET.fullmatch(source(nodes)):
        if found[2] and found[2] not in _SET_BOUNDS:
            return
        yield real(name) if found[1] == "R" else integer(name)
        if found[2]:
            yield compared(name, *_SET_BOUNDS[found[2]])
    elif len(nodes) == 1 and nodes[0].text == r"\{" and nodes[0].closer:
        yield from _enumeration(notation, name, nodes[0].args[0])
    elif len(nodes) == 1 and nodes[0].text in ("(", "[") and nodes[0].closer:
        ends = [only_reading(notation, end) for end in split(nodes[0].args[0], [",", ";"])[0]]
        signs = (">" if nodes[0].text == "(" else ">=", "<" if nodes[0].closer == ")" else "<=")
        if len(ends) == 1 and nodes[0].text == "[":
            yield from (integer(name), compared(name, ">=", 1))
            ends.insert(0, None)
        for sign, end in zip(signs, ends if len(ends) == 2 else (), strict=False):
            if end is not None:
                yield Relation(Var(name), sign, end)


def _is_run(numbers: list[str]) -> bool:
    return numbers == [str(int(numbers[0]) + step) for step in range(len(numbers))]


def _enumeration(notation: Notation, name: str, nodes: Nodes) -> Iterator[Relation]:
    items = split(nodes, [","])[0]
    written = [source(item).lstrip("+") for item in items]
    if sorted(written) in (["-1", "1"], [r"\pm1"]):
        yield from (integer(name), compared(name, ">=", -1), compared(name, "<=", 1))
        yield compared(name, "!=", 0)
    elif re.fullmatch(r"\d{1,9}", written[0]) and (r"\dots" in written or _is_run(written)):
        yield from (integer(name), compared(name, ">=", int(written[0])))
        if (last := only_reading(notation, items[-1])) is not None:
            yield Relation(Var(name), "<=", last)

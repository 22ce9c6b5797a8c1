"""What a formula's nodes show of its names, before it is read."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from pacsym.kernel import limits
from pacsym.kernel.errors import InputError
from pacsym.syntax.declared import Declared
from pacsym.syntax.latex import grouping
from pacsym.syntax.latex.cursor import mark, subscript_name
from pacsym.syntax.latex.names import LABELS
from pacsym.syntax.latex.tokens import Node, Nodes, NotAlgebra
from pacsym.syntax.latex.tree import source, walk
from pacsym.syntax.latex.vocabulary import commands

# Each big operator with its binder. An infimum is read as a supremum.
BIG_OPERATORS = {
    r"\sum": "sum",
    r"\prod": "prod",
    r"\max": "maximum",
    r"\min": "minimum",
    r"\sup": "sup",
    r"\inf": "sup",
}
BIG_CONNECTIVES = dict.fromkeys(commands("bigcup cup bigvee"), "any")
BIG_CONNECTIVES |= dict.fromkeys(commands("bigcap cap bigwedge"), "all")
QUANTIFIERS = {r"\forall": "all", r"\exists": "any"}
_PHRASES = {
    **dict.fromkeys(("for all", "for every", "for each", "for any"), r"\forall"),
    **dict.fromkeys(("for some", "there is", "there exists", "exists"), r"\exists"),
    **dict.fromkeys(("such that", "s.t.", "s.t", "with"), ":"),
    "and": r"\and",
    "or": r"\or",
    "not": r"\lnot",
    "given": "|",
}
_MOSTLY_FUNCTIONS = ("F", "H", "Lambda", "Pi", "Psi", "W", "ell", "phi", "psi", "sigma", "zeta")
OFTEN_FUNCTIONS = (*"GILPQRSTUV", "tau", *_MOSTLY_FUNCTIONS)
_BOLD = re.compile(r"_(bf|vec)(?=_|$)")
_NORMAL = re.compile(r"\\sqrt\{2\\pi\}|\\mathrm\{erf\}")


def survey(nodes: Nodes) -> Declared:
    """The letters that carry a binder's index, the bold letters, and the sets of binders."""
    rows = [with_phrases(row) for row in _rows(nodes)]
    heads = [head for row in rows for head in _heads(row)]
    if len(heads) > limits.TERM_HEIGHT:
        raise InputError(f"the formula has more than {limits.TERM_HEIGHT} binders: split it up")
    bound = {name for head in heads for name in bound_names(head)}
    sets = {
        after.name
        for head in heads
        for place, after in enumerate(head[1:])
        if head[place].text == r"\in" and after.name and not after.name.endswith("_bb")
    }
    sets |= {a.name for row in rows for a, b in pairwise(row) if a.name and b.text == r"\subseteq"}
    families, counters, bold, numbers = set(), set(), set(), set()
    brackets: dict[str, set[str]] = {}
    for row in rows:
        for place, node in enumerate(row):
            if not node.name or is_operator(row, place):
                continue
            name, index = stem(row[place:])
            if is_bold(node.name):
                bold.add(name)
                with suppress(NotAlgebra):
                    bold.update([f"{name}_{subscript_name(index)}"] if index else [])
            after = row[place + 1 : place + 3]
            if after and after[0].text == "(" and after[0].closer:
                if after[-1].text not in ("^", "!"):
                    brackets.setdefault(name, set()).add(source(after[0].args[0]))
            elif not index:
                numbers.add(name)
            elif after[0].text == "[":
                families.add(name)
            if used := bound & index_names(index, bound):
                families.add(name)
                counters |= used
    laws = (
        source(below)
        for row in rows
        for place, node in enumerate(row)
        if (node.text == r"\Pr" or node.name in ("E", "P", "E_bb", "P_bb", "E_bf", "P_bf"))
        and (below := _below(row, place))
    )
    standard = ["Phi"] if _NORMAL.search(source(nodes)) else []
    return Declared(
        families=frozenset(families),
        sets=frozenset(sets),
        counters=frozenset(counters),
        bold=frozenset(bold),
        applied=frozenset(name for name in brackets if _is_applied(name, brackets[name])),
        numbers=frozenset(numbers),
        laws=frozenset(laws),
        standard=frozenset(standard),
    )


def _is_applied(name: str, brackets: set[str]) -> bool:
    """`F(0.6)` and `T(2n)` have brackets that no factor needs, and `T(n) + T(n-1)` has two."""
    is_needless = any(re.fullmatch(r"[\d.]*([A-Za-z]|\\[A-Za-z]+)?", text) for text in brackets)
    is_needless |= name.isupper() and any(
        re.fullmatch(r"[a-z][_^]\{[^{}]*\}", text) for text in brackets
    )
    is_complement = all(text.startswith(("1-", "1+")) for text in brackets)
    is_likely = name in _MOSTLY_FUNCTIONS and not is_complement
    return is_needless or is_likely or (name in OFTEN_FUNCTIONS and len(brackets) > 1)


def is_bold(name: str) -> bool:
    return bool(_BOLD.search(name))


def light(name: str) -> str:
    """The name of a letter, were it not bold."""
    return _BOLD.sub("", name)


def stem(row: Sequence[Node]) -> tuple[str, Nodes]:
    """The name of the symbol that starts the row, and its subscript or square bracket."""
    name, index = light(row[0].name), None
    for node in row[1:4]:
        if suffix := mark(node):
            name += suffix
        elif node.text == "_" and node.args and index is None:
            index = node.args[0]
        elif node.text == "[" and node.closer and index is None and is_index_like(node):
            return name, node.args[0]
        elif node.text != "^":
            break
    return name, index or ()


def is_index_like(bracket: Node) -> bool:
    """Whether a square bracket holds what is more often an index than a factor."""
    index = r"([a-z]|\d+)|[a-zT][-+]\d"
    return bool(re.fullmatch(rf"({index})(,({index}))*", source(bracket.args[0])))


def is_label(subscript: Nodes, bound: set[str] | frozenset[str]) -> bool:
    r"""Whether a subscript is a word, as in `d_{VC}` or `x_{\max}`, and not a list of indices."""
    letters = "".join(node.name for node in subscript if node.text == node.name)
    if len(subscript) == 1:
        node = subscript[0]
        if node.text == "{" and node.args:
            return is_label(node.args[0], bound)
        return node.text == r"\mathrm" or not (node.name or node.args or node.text.isdigit())
    is_word = len(letters) == len(subscript) > 1
    return is_word and (
        letters.lower() in LABELS or (len(letters) > 2 and set(letters) - bound > set())
    )


def index_names(subscript: Nodes, bound: set[str]) -> set[str]:
    return set() if is_label(subscript, bound) else {node.name for node in walk(subscript)}


def is_operator(row: Sequence[Node], place: int) -> bool:
    r"""Whether this letter is an expectation, a probability, or a sum typed as `\Sigma`."""
    name, after = row[place].name, row[place + 1 : place + 2]
    if name in ("E", "P") and after and after[0].text == "[":
        return True
    is_marked = name[:1] in "EPIV" and name[1:] == "_bb"
    return is_marked or name in ("E_bf", "P_bf") or bool(big_operator(row, place))


def big_operator(row: Sequence[Node], place: int) -> str:
    """The binder that starts here, if one does."""
    node, below = row[place], _below(row, place)
    if node.name in ("Sigma", "Pi") and any(part.text in ("==", r"\in") for part in below):
        return "sum" if node.name == "Sigma" else "prod"
    return BIG_OPERATORS.get(node.text, "") if below or node.text in (r"\sum", r"\prod") else ""


def with_phrases(nodes: Sequence[Node]) -> Nodes:
    r"""The row with signs in place of words, such as `\forall` for `\text{for all}`."""
    row: list[Node] = []
    for node in nodes:
        words = ""
        if node.text == r"\text" and node.args:
            words = " ".join("".join(t.text for t in node.args[0]).replace("~", " ").split())
        elif node.text == r"\all" and row and row[-1].text == r"\for":
            node, words = row.pop(), "for all"
        if sign := _PHRASES.get(words.lstrip(", ").lower()):
            row += [Node(",", node.at)] * words.startswith(",") + [Node(sign, node.at)]
        else:
            row.append(node._replace(text=r"\lnot") if node.text == r"\neg" else node)
    return tuple(row)


def bound_names(head: Nodes) -> list[str]:
    r"""The names that `i, j \in D`, `i = 1` or `1 \le i < j \le n` binds."""
    if head and head[0].text == r"\substack" and head[1:] and head[1].args:
        head = grouping.split(head[1].args[0], [r"\\"])[0][0]
    head = grouping.split(head, [":"])[0][0]
    parts, marks = grouping.split(head, ["<", "<=", "==", ">", ">=", "!=", r"\in", r"\subseteq"])
    is_between = len(marks) > 1 and all(sign.text in ("<", "<=") for sign in marks[:2])
    if is_between and len(parts[1]) > 1 and parts[1][1].text == ",":
        parts = parts[1:]
    elif is_between:
        return [part[0].name for part in parts[1:-1] if len(part) == 1 and part[0].name]
    return [part[0].name for part in grouping.split(parts[0], [","])[0] if part and part[0].name]


def mentions(nodes: Sequence[Node], names: Sequence[str] | frozenset[str]) -> bool:
    """Whether one of the names occurs in a product, other than under a binder of its own."""
    free = set(names)
    for place, node in enumerate(nodes):
        if big_operator(nodes, place):
            free -= set(bound_names(_below(nodes, place)))
        if light(node.name) in free:
            return True
        for argument in node.args:
            if any(mentions(part, [*free]) for part in grouping.split(argument, ["+", "-"])[0]):
                return True
    return False


def _below(row: Sequence[Node], place: int) -> Nodes:
    for node in row[place + 1 : place + 3]:
        if node.text != "^":
            return node.args[0] if node.text == "_" and node.args else ()
    return ()


def _rows(nodes: Nodes) -> Iterator[Nodes]:
    yield nodes
    for node in walk(nodes):
        if not node.name:
            yield from node.args


def _heads(row: Nodes) -> Iterator[Nodes]:
    for place, node in enumerate(row):
        if node.text in QUANTIFIERS:
            rest = row[place + 1 :]
            yield grouping.split(rest, [":", r"\quad", *QUANTIFIERS])[0][0]
        elif node.text in BIG_CONNECTIVES or big_operator(row, place):
            yield _below(row, place)
        elif node.text == r"\{" and node.args and any(n.text in ":|" for n in node.args[0]):
            is_extreme = place and row[place - 1].text in BIG_OPERATORS
            yield grouping.split(node.args[0], [":"])[0][-1] if is_extreme else node.args[0]

"""Take a formula apart: its chains of relations, the arrows between and the reasons beside them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from pacsym.audit.read.macros import text_of
from pacsym.audit.read.pieces import DISPLAYS
from pacsym.audit.read.tex import braced_word
from pacsym.kernel.language.terms import SIGNS
from pacsym.syntax.latex.grouping import OPERATORS, POSTFIX, open_statements, split
from pacsym.syntax.latex.tokens import Node, Nodes
from pacsym.syntax.latex.tree import build, is_digit, source, walk
from pacsym.syntax.latex.vocabulary import GAPS, PROSE, commands

RELATIONS = (
    *SIGNS,
    ":=",
    *commands(
        "approx sim simeq cong equiv propto asymp lesssim gtrsim lessapprox gtrapprox ll gg in "
        "notin subset subseteq supset supseteq to rightarrow longrightarrow mapsto gets leftarrow "
        "prec preceq succ succeq nleq ngeq nless ngtr"
    ),
)
ARROWS = commands("implies impliedby iff")
UNMARKED = "unmarked"

_JOINTS = OPERATORS | set(RELATIONS)
_WORDS = {
    r"\forall": "for all",
    r"\exists": "such that",
    r"\because": "since",
    r"\for": "for",
    **dict.fromkeys(commands("land wedge and"), "and"),
    **dict.fromkeys(commands("lor vee or"), "or if"),
    **{command: command[1:] for command in commands("if where when since with then")},
}
_LOOK_AROUND = 200
_SPACES = ("~", "\\ ", r"\;")
_PUNCTUATION = (",", ";", ":", r"\colon")
_END_MARKS = commands("Box square blacksquare qedsymbol checkmark eqno")
_WRAPPERS = re.compile(rf"({DISPLAYS}|alignedat|multlined|array|math|subequations)\*?")
_WITH_COLUMNS = re.compile(r"(x?alignat|alignedat|array|IEEEeqnarray)\*?")


@dataclass(eq=False)
class Chain:
    """Sides with the relation signs between them."""

    nodes: list[Node]
    row: int = 0
    words: str = ""  # The prose before it, within its formula.
    is_aside: bool = False  # A reason or a condition beside a row.
    is_trailing: bool = False  # Whether it follows another relation in its row, with no words.
    arrow: str = ""  # One of ARROWS, or UNMARKED if it merely stands below `previous`.
    previous: Chain | None = None
    is_finished: bool = False
    # The nodes next to a break across which a side may or may not go on.
    doubts: list[Node] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # The words beside its rows.

    @property
    def parts(self) -> tuple[list[Nodes], list[Node]]:
        return split(self.nodes, RELATIONS)

    @property
    def is_proviso(self) -> bool:
        r"""As the last part of `p_{ij} = p_{ji}, \quad |i - j| = 1` is."""
        sides = self.parts[0]
        is_fixed = len(sides) == 2 and all(map(is_digit, sides[1]))
        return self.is_trailing and is_fixed and any(node.name for node in walk(sides[0]))

    @property
    def has_relation(self) -> bool:
        return any(node.text in RELATIONS for node in self.nodes)


def find_chains(tokens: Sequence[Node], earlier: Chain | None = None) -> list[Chain]:
    """The new chains of a formula. It may go on with `earlier`, the end of the display before."""
    layout = _Layout(earlier)
    nodes = open_statements(build(list(_with_gaps(_unwrapped(_with_braces(tokens))))))
    for row in split(nodes, [r"\\"])[0]:
        layout.add_row(row)
    return layout.chains


def _unwrapped(tokens: Sequence[Node]) -> Iterator[Node]:
    """Without dollar signs, or environments that only arrange rows. A matrix becomes one token."""
    position, hidden, last = 0, 0, ""
    while position < len(tokens):
        token = tokens[position]
        position += 1
        if token.text in (r"\begin", r"\end"):
            name, position = braced_word(tokens, position)
            if token.text == r"\end":
                hidden = max(0, hidden - 1)
            elif hidden or not _WRAPPERS.fullmatch(name) or last in (r"\{", "(", "[", "|"):
                yield from [] if hidden else [Node(r"\matrix", token.at)]
                hidden += 1
            else:
                position += _length(tokens, position, r"\[[tbc]\]")
                if _WITH_COLUMNS.fullmatch(name):
                    position = braced_word(tokens, position)[1]
        elif not hidden and token.text != r"\$":
            if token.text == r"\\":
                position += _length(tokens, position, r"\*")
            last = last if token.text.isspace() else token.text
            yield token


def _with_braces(tokens: Sequence[Node]) -> Sequence[Node]:
    r"""Markdown may need `\\{` and `\\}` for braces. A line break is never meant in both."""
    pairs = [(one.text, other.text) for one, other in pairwise(tokens)]
    places = {k for k, (one, other) in enumerate(pairs) if one == r"\\" and other in ("{", "}")}
    if {pairs[place][1] for place in places} != {"{", "}"}:
        return tokens
    return [
        token._replace(text="\\" + token.text) if place - 1 in places else token
        for place, token in enumerate(tokens)
        if place not in places
    ]


def _with_gaps(tokens: Iterable[Node]) -> Iterator[Node]:
    """Several spaces in a row part two formulas, as a quad does."""
    for is_space, group in groupby(tokens, lambda token: token.text in (*_SPACES, " ")):
        run = list(group)
        is_wide = is_space and sum(token.text in _SPACES for token in run) > 1
        yield from [Node(r"\quad", run[0].at)] if is_wide else run


def _length(tokens: Sequence[Node], position: int, pattern: str) -> int:
    found = re.match(pattern, text_of(tokens[position : position + 12]))
    return len(found[0]) if found else 0


class _Layout:
    def __init__(self, earlier: Chain | None) -> None:
        self.chains: list[Chain] = []
        self.columns = {0: earlier} if earlier else {}
        self.last = earlier
        self.row = 0
        self.arrow = ""
        self.is_flush = False  # Whether whole relations stand to the right of the &.

    def add_row(self, row: Nodes) -> None:
        self.row += 1
        words, ampersands, in_row = "", 0, None
        for separator, clause in _clauses(row):
            ampersands += separator.text == "&"
            if separator.text in ARROWS or separator.text.endswith("rightarrow"):
                self.arrow = separator.text if separator.text in ARROWS else UNMARKED
                words, in_row = "", None
            elif separator.text in (".", ",", ";") and self.last:
                self.last.is_finished = True
            words += self.remark(separator)
            if clause:
                in_row = self.add_clause(clause, words, ampersands, in_row)
                ampersands += sum(node.text == "&" for node in clause)
        if self.last and words.strip():
            self.last.remarks.append(words)
        for node in row:
            if node.text in RELATIONS and node.args:
                self.add_asides(node.args[0], "since")

    def remark(self, separator: Node) -> str:
        """The words of a separator. Formulas inside it become asides."""
        if separator.text in PROSE and separator.args:
            parts = split(separator.args[0], ["$", r"\(", r"\)"])[0]
            words = " ".join(map(text_of, parts[::2]))
            for tokens in parts[1::2]:
                self.add_asides(build(tokens), words)
            return f" {words} "
        if separator.closer:
            self.add_asides(separator.args[0], "since")
            return " ( "
        return f" {_WORDS[separator.text]} " if separator.text in _WORDS else ""

    def add_asides(self, nodes: Nodes, words: str) -> None:
        for separator, clause in _clauses(nodes):
            words += self.remark(separator)
            if clause:
                self.chains.append(Chain(list(clause), self.row, words, is_aside=True))

    def add_clause(
        self, clause: Nodes, words: str, ampersands: int, in_row: Chain | None
    ) -> Chain | None:
        """Returns the chain that the row has reached."""
        before_sign = split(clause, RELATIONS)[0][0]
        column = max(0, ampersands + sum(node.text == "&" for node in before_sign) - 1) // 2
        nodes = [node for node in clause if node.text not in GAPS]
        chain = Chain(nodes, self.row, words, is_aside=bool(in_row and words.strip()))
        first = nodes[0].text
        above = self.columns.get(column if in_row else 0)
        if above and not self.arrow and self.continues(above, chain, ampersands, in_row):
            above.nodes += nodes
            above.is_finished, self.last = False, above
            return above
        if not chain.has_relation:
            is_label = all(map(_is_label, nodes))
            suspect = in_row or (self.last if first in ("(", "[") else None)
            if suspect and not (is_label or suspect.is_finished or words.strip()):
                suspect.doubts += [suspect.nodes[-1]]
                chain.doubts += [nodes[0]]
            if in_row or is_label:
                chain.is_aside = True
                self.chains.append(chain)
                return in_row
        if in_row and (column or words.strip()) and not re.fullmatch(r"\W*and\W*", words):
            chain.is_aside = bool(words.strip()) or not any(n.text == "&" for n in clause)
        elif in_row:
            chain.is_aside, chain.is_trailing = False, True
        elif self.last and (self.arrow or self.row > 1):
            chain.arrow, chain.previous = self.arrow or UNMARKED, self.last
        if not chain.is_aside:
            if not in_row or column or any(node.text == "&" for node in clause):
                self.columns[column if in_row else 0] = chain
            self.last = chain
            self.is_flush = ampersands > 0 and chain.has_relation
        self.arrow = ""
        self.chains.append(chain)
        return in_row if chain.is_aside else chain

    def continues(self, above: Chain, chain: Chain, ampersands: int, in_row: Chain | None) -> bool:
        first = chain.nodes[0].text
        if in_row is above and chain.words.strip() and first not in RELATIONS:
            return False
        if first in RELATIONS or above.nodes[-1].text in _JOINTS:
            return True
        if first not in OPERATORS or above.is_finished:
            return False
        if first != "-" or not (chain.has_relation and above.has_relation):
            return True
        return ampersands > 0 and not self.is_flush


def _is_label(node: Node) -> bool:
    r"""Whether this is a word, or a mark such as (3) or (*), that stands beside a row."""
    is_mark = node.text == "(" and re.fullmatch(r"[\d.]+|[a-z]|[ivx]+|(\\\w+)+", _inside(node))
    return bool(is_mark) or node.text in (r"\mathrm", *_END_MARKS)


def _inside(node: Node) -> str:
    return source(node.args[0]) if node.args else ""


def _clauses(row: Nodes) -> Iterator[tuple[Node, Nodes]]:
    """The stretches of a row that can be formulas, each with the separator before it."""
    separator, clause = Node("", 0), list[Node]()
    for place, node in enumerate(row):
        if _separates(node, clause, row[place + 1 : place + _LOOK_AROUND]):
            yield separator, _trimmed(clause)
            separator, clause = node, []
        else:
            clause.append(node)
    yield separator, _trimmed(clause)


def _trimmed(clause: list[Node]) -> Nodes:
    while clause and clause[-1].text in GAPS:
        clause.pop()
    return tuple(clause)


def _separates(node: Node, clause: list[Node], rest: Nodes) -> bool:
    before = next((n.text for n in reversed(clause) if n.text not in GAPS), "")
    after = next((n.text for n in rest if n.text not in GAPS), "")
    if node.text in (*ARROWS, *_END_MARKS, *_WORDS):
        return node.text not in (r"\wedge", r"\vee") or _has_sign(clause)
    if node.text in (r"\rightarrow", r"\longrightarrow"):
        return (_has_sign(clause) or not before) and _has_sign(rest)
    if node.text in GAPS:
        return (
            not before or not (before in _JOINTS or after in _JOINTS) or _starts_anew(clause, rest)
        )
    if node.text == ".":
        return not rest or rest[0].text in (*GAPS, *PROSE, *_END_MARKS, *ARROWS, *RELATIONS)
    if node.text == ",":
        return not _is_list_comma(clause, rest)
    if node.text in PROSE:
        is_bracketed = text_of(node.args[0] if node.args else ()).strip().startswith(("(", "["))
        is_operand = before in _JOINTS or after in (*_JOINTS, *POSTFIX)
        is_operand &= not (before and before not in _JOINTS and after in ("-", *RELATIONS))
        return node.text != r"\text" or is_bracketed or not is_operand
    if node.closer in (")", "]") and node.args[0] and before not in _JOINTS:
        is_remark = node.args[0][0].text in (r"\text", *_WORDS) and (not clause or node.spaced)
        is_remark &= not (clause and (clause[-1].name or clause[-1].text in (r"\Pr", "_")))
        return is_remark or (not before and _has_sign(node.args[0]) and after in ("", ".", ","))
    return node.text in _PUNCTUATION


def _has_sign(nodes: Sequence[Node]) -> bool:
    return any(node.text in SIGNS for node in nodes)


def _starts_anew(clause: list[Node], rest: Nodes) -> bool:
    r"""Whether what follows a gap is a formula of its own that starts with a minus."""
    first = next((node.text for node in rest if node.text not in GAPS), "")
    ends_in_term = clause[-1].text not in (*_JOINTS, *GAPS)
    return ends_in_term and first == "-" and _has_sign(clause) and _has_sign(rest)


def _is_list_comma(clause: list[Node], rest: Nodes) -> bool:
    r"""Whether a comma is inside one formula: `a, b > 0`, `0 < p, q < 1`, `i = 1, \dots, n`."""
    if not (clause and rest):
        return False
    item = split(rest, [",", *GAPS, *PROSE])[0][0]
    is_item = item and (is_digit(item[0]) or r"\dots" in (item[0].text, clause[-1].text))
    if is_item and not any(node.text in RELATIONS for node in item):
        return True
    if is_digit(clause[-1]) and is_digit(rest[0]) and not rest[0].spaced:
        return "".join("d" * is_digit(node) or " " for node in rest[:4]).rstrip() == "ddd"
    sides, signs = split(clause[-_LOOK_AROUND:], RELATIONS)
    opens_range = len(signs) == 1 and signs[0].text in ("<", "<=")
    opens_range = opens_range and not any(node.name for node in walk(sides[0]))
    names = (*split(sides[-1], [","])[0], split(item, RELATIONS)[0][0])
    return (opens_range or not signs) and all(map(_is_name, names))


def _is_name(nodes: Nodes) -> bool:
    return bool(nodes and nodes[0].name) and all(node.text in "_^'" for node in nodes[1:])

r"""Read a side of a relation in a document, where not everything is algebra.

A part such as `\Pr[A]`, `|H|` or `L_S(h)` becomes one symbol, the same wherever it recurs.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from pacsym.audit.read.macros import UNEXPANDABLE
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import App, Relation, Term, Var, app, number, subterms, variables
from pacsym.syntax.latex import grouping
from pacsym.syntax.latex.cursor import Cursor
from pacsym.syntax.latex.grammar import ROUND, Grammar, is_norm, logarithm
from pacsym.syntax.latex.names import FUNCTION_LETTERS, name_to_latex
from pacsym.syntax.latex.reader import readings
from pacsym.syntax.latex.tokens import Node, Nodes, NotAlgebra, Unreadable
from pacsym.syntax.latex.tree import source, walk
from pacsym.syntax.latex.vocabulary import FOREIGN_WORDS, commands

# A \log without a base, until `with_log_base` gives it one.
OPEN_LOG = "open_log"

_BIG_OPERATORS = commands("sum prod sup inf max min")
_OPERATORS = commands("Pr Prob Var Cov sin cos tan arctan det dim sign sgn gcd deg")
_STANDARD = commands(
    "lim limsup liminf bmod pmod mod ker hom cot sec csc matrix differential not overset hat bar "
    "tilde vec dot check mathcal mathbb mathbf mathfrak mathscr mathrm text underline dots "
    "xrightarrow substack emptyset varnothing triangle bigtriangleup backslash dag lnot hline"
)
_ASYMPTOTIC = re.compile(r"(O|o|Omega|Theta)(_[a-z]+)*|poly|polylog")
_PROBABILITY = re.compile(r"(Pr|Prob|P|P_bb|P_bf|P_cal|D_cal|err|error|Err)(_.*)?")
_COUNT = re.compile(r"(size|Pi|N_cal|[a-zA-Z]+_[HCF](_cal)?)")
_NONNEGATIVE = re.compile(r"(norm|Var|KL|VCdim|VC|d_VC|L_.*|R_hat.*)")
_UPPER_INDEX = re.compile(r"([u-zSDW]|theta)(_.*)?\^[tij](_.*)?|(w|theta)(_.*)?\^k")
_OFTEN_FUNCTIONS = ("F", "H", "Phi", "Psi", "ell", "phi", "psi", "sigma")
_RATES = ("beta", "gamma", "rho", "kappa", "c", "q", "r")
_LONGEST_SIDE = 3_000


@dataclass(frozen=True)
class Opaque:
    """What an opaque symbol stands for, and the range that its kind is known to have."""

    latex: str
    low: int | None = None
    high: int | None = None


@dataclass
class Notation:
    """How one document uses its letters."""

    functions: set[str] = field(default_factory=set)
    numbers: set[str] = field(default_factory=set)
    operands: set[str] = field(default_factory=set)  # Numbers that are not only mentioned.
    opaque: dict[str, Opaque] = field(default_factory=dict)
    _names: dict[str, str] = field(default_factory=dict)

    def study(self, nodes: Iterable[Node], is_inner: bool = False) -> None:
        """Note which letters stand before an argument, and which stand alone."""
        row = [node for node in nodes if node.text not in ("_", "'")]
        for node, following in pairwise([*row, Node("", 0)]):
            if node.name and following.closer and following.text in ROUND:
                if _is_argument(following):
                    self.functions.add(node.name)
            elif node.name:
                self.numbers.add(node.name)
                self.operands.update([node.name] if len(row) > 1 or is_inner else [])
            for argument in node.args:
                self.study(argument, is_inner=True)

    def read(self, side: Nodes, at: int) -> list[Term]:
        """Every reading of the side."""
        if len(side) > _LONGEST_SIDE:
            raise Unreadable("the formula is too long", at)
        if any(node.text == r"\matrix" for node in side):
            raise NotAlgebra("matrices and cases are not algebra", at)
        try:
            return readings(lambda choose: _DocumentGrammar(choose, self).read(side, at))
        except Unreadable:
            raise
        except InputError as error:
            raise Unreadable(str(error), at) from None

    def symbol(self, kind: str, nodes: Nodes) -> Var:
        latex = source(nodes).replace(r"^{\cdot}", "^{*}")
        if latex not in self._names:
            spelt = re.sub(r"\\(math|text|[lr][vV]|[lr]an)\w*", "", latex).replace("*", "star")
            words = re.findall(r"[A-Za-z0-9]+", spelt.replace("varepsilon", "eps"))
            for word in set(kind.split("_")) & set(words):
                words.remove(word)
            rest = "_".join(words)
            name = f"{kind}_of_{rest[:20]}".rstrip("_")
            name += f"_{len(self._names)}" if name in self.opaque or not rest else ""
            self._names[latex] = name
            self.opaque[name] = Opaque(latex, *_known_range(kind))
        return Var(self._names[latex])

    def with_labels(self, latex: str, names: Iterable[str]) -> str:
        """Printed LaTeX, with each opaque symbol as the document writes it."""
        for name in names:
            if name in self.opaque:
                latex = latex.replace(name_to_latex(name), f"{{{self.opaque[name].latex}}}")
        return latex


def with_log_base(relation: Relation, base: Term) -> Relation:
    def based(term: Term) -> Term:
        if not isinstance(term, App):
            return term
        args = tuple(map(based, term.args))
        return logarithm(args[0], base) if term.op == OPEN_LOG else App(term.op, args)

    return Relation(based(relation.left), relation.sign, based(relation.right))


def has_upper_index(relation: Relation) -> bool:
    """Whether what reads as a power may be an index, as in `w^{t+1}`."""
    for side in (relation.left, relation.right) if relation.sign == "==" else ():
        match side:
            case App("pow", (Var(name), exponent)):
                if exponent == number(0) or (variables(exponent) == ("t",) and name not in _RATES):
                    return True
    parts = (*subterms(relation.left), *subterms(relation.right))
    terms = [arg for p in parts if isinstance(p, App) and p.op != "pow" for arg in p.args]
    # A letter that is also added up or multiplied as it is, beside a sum, makes a power series.
    has_sum = any(isinstance(part, App) and part.op == "sum" for part in parts)
    for part in parts:
        match part:
            case App("pow", (Var(name), exponent)) if not (has_sum and Var(name) in terms):
                if _UPPER_INDEX.fullmatch(f"{name}^{'.'.join(variables(exponent))}"):
                    return True
    return False


def _known_range(kind: str) -> tuple[int | None, int | None]:
    if _PROBABILITY.fullmatch(kind):
        return 0, 1
    if _NONNEGATIVE.fullmatch(kind):
        return 0, None
    return (1 if _COUNT.fullmatch(kind) else None), None


def _is_argument(bracket: Node) -> bool:
    """Whether a bracket holds what no factor would: one symbol, a list or an event."""
    inside = bracket.args[0]
    is_symbol = len([node for node in inside if node.text not in ("_", "'")]) == 1
    is_list = any(node.text in (",", ";", "<", ">", "<=", ">=", "==", "!=") for node in inside)
    return is_list or (is_symbol and not inside[0].args) or (is_symbol and bool(inside[0].name))


class _DocumentGrammar(Grammar):
    def __init__(self, choose: grouping.Choose, notation: Notation) -> None:
        super().__init__(choose, forgiving=True)
        self.notation = notation

    def opaque(self, kind: str, nodes: Nodes) -> Term:
        if any(node.name in self.indices for node in walk(nodes)):
            raise NotAlgebra(f"{source(nodes)} depends on the index of a sum", nodes[0].at)
        return self.notation.symbol(kind, nodes)

    def symbol(self, row: Cursor) -> Term:
        start = row.position
        while _is_letter(row.ahead()) and (row.position == start or not row.ahead().spaced):
            row.take()
        word = "".join(node.text for node in row.since(start))
        is_applied = bool(row.ahead().closer) and row.next in ROUND and _is_argument(row.ahead())
        is_word = len(word) > 3 and not word.isupper()
        if len(word) > 2 and (is_applied or is_word) and re.search("[aeiouAEIOU]", word):
            row.nodes = (
                *row.nodes[:start],
                _word(word, row.nodes[start]),
                *row.nodes[row.position :],
            )
        row.position = start
        if row.ahead().name in ("E_bb", "P_bb", "E_bf", "P_bf"):
            return self.operator(row)
        try:
            return super().symbol(row)
        except NotAlgebra:
            # A subscript that is no name, as in E_{x \sim D}[...], may still head an application.
            row.position = start + 1
            if not (row.scripts() and row.ahead().closer and row.next in ROUND):
                raise
            return self.application(row, start)

    def variable(self, name: str, nodes: Nodes) -> Term:
        if re.match("[A-Za-z]+(_hat|_bar|_tilde)?_(bf|vec|cal|scr)(_|$)", nodes[0].name):
            raise NotAlgebra(f"{source(nodes)} is a vector or a set", nodes[0].at)
        return super().variable(name, nodes)

    def power(self, base: Term, script: Node, row: Cursor) -> Term:
        raised = source(script.args[0]) if script.args else ""
        is_letter = isinstance(base, Var) and len(base.name.partition("_")[0]) == 1
        is_followed = bool(row.ahead().name) or row.next == "("
        is_number = isinstance(base, App) and base.op == "group" and _starts_with_number(base)
        if raised == "T" and not is_number and (is_letter or is_followed) and base != number(2):
            raise NotAlgebra("^T may be a transpose", script.at)
        if re.search(r"^\\cdot|[-+]$", raised):
            raise NotAlgebra(f"^{{{raised}}} is a mark, not a power", script.at)
        is_index = bool(script.args) and [node.text for node in script.args[0]] == ["("]
        if isinstance(base, Var) and is_index:
            written = Node(self.notation.with_labels(name_to_latex(base.name), [base.name]), 0)
            return self.opaque(base.name, (written, script))
        return super().power(base, script, row)

    def is_function(self, name: str, bracket: Node, row: Cursor) -> bool:
        letter, inside = name.partition("_")[0], bracket.args[0]
        is_raised = row.ahead(2 if row.next == "^" else 1).text in ("^", "!")
        if letter in FUNCTION_LETTERS or super().is_function(letter, bracket, row):
            return True
        if any(node.text in (",", ";", "<", ">", "<=", ">=", "==", "!=") for node in inside):
            return True
        if any(node.name == letter for node in inside):
            return False
        is_likely = letter in _OFTEN_FUNCTIONS or letter in self.notation.functions
        if is_likely and not is_raised and letter not in self.notation.operands:
            return _is_argument(bracket) or bool(self.choose(2))
        if re.match(r"1[-+]", source(inside)):
            return False
        is_needed = is_raised or any(node.text in ("+", "-", "/", r"\frac") for node in inside)
        if _COUNT.fullmatch(name):
            return True
        if not is_needed:
            return name != letter or letter in self.notation.functions or bool(self.choose(2))
        is_doubtful = letter in self.notation.functions or letter not in self.notation.numbers
        return (is_doubtful and not is_raised) and bool(self.choose(2))

    def application(self, row: Cursor, start: int) -> Term:
        head = Cursor(row.since(start), 0)
        try:
            kind = self.name(head) if head.ahead().name else head.next[1:]
        except NotAlgebra:
            kind = row.nodes[start].name
        if _ASYMPTOTIC.fullmatch(kind):
            raise NotAlgebra("asymptotic notation is not algebra", row.nodes[start].at)
        row.scripts()
        row.take()
        return self.opaque(kind, row.since(start))

    def operator(self, row: Cursor) -> Term:
        r"""`\Pr[A]` or `\sin x`. Without a bracket, it takes in the rest of the product."""
        start, head = row.position, row.take()
        row.scripts()
        if row.next in ("", "+", "-"):
            raise NotAlgebra(f"{source([head])} is not a number", head.at)
        if row.ahead().closer and head.text not in _BIG_OPERATORS:
            row.take()
        else:
            while row.next not in ("", "+", "-"):
                row.take()
            if row.next and head.text in _BIG_OPERATORS:
                raise NotAlgebra(f"it is unclear how far {head.text} reaches", head.at)
        return self.opaque(head.name or head.text[1:], row.since(start))

    def factor(self, row: Cursor) -> Term:
        """`2m!` is often typed for `(2m)!`."""
        if row.at_number() and row.ahead(1).name and row.ahead(2).text == "!" and self.choose(2):
            doubled = app("mul", row.number(), Var(row.take().name))
            return self.postfix(doubled, row)
        return super().factor(row)

    def command(self, node: Node) -> Term:
        starts = [argument[0].name for argument in node.args if argument]
        is_short = len(node.args[-1]) in (2, 3) if node.args else False
        if node.text == r"\frac" and starts == ["d", "d"] and is_short and node.args[1][1].name:
            raise NotAlgebra("this looks like a derivative", node.at)
        return super().command(node)

    def bracket(self, row: Cursor) -> Term:
        node = row.ahead()
        if is_norm(node):
            return self.foreign(row)
        first, *scripts = node.args[0] or (node,)
        is_set = re.fullmatch("[A-W]|.*_(cal|scr)", first.name) or first.text == r"\{"
        if node.text == r"\lvert" and is_set and all(part.text in "_'" for part in scripts):
            return self.opaque("size", (row.take(),))
        return super().bracket(row)

    def sum(self, row: Cursor) -> Term:
        start = row.position
        try:
            return super().sum(row)
        except NotAlgebra:
            row.position = start
            return self.operator(row)

    def apply(self, head: Node, subscript: Node | None, argument: Term) -> Term:
        if head.text == r"\log" and subscript is None:
            return app(OPEN_LOG, argument)
        return super().apply(head, subscript, argument)

    def foreign(self, row: Cursor) -> Term:
        start, node = row.position, row.ahead()
        if node.text in (*_OPERATORS, *_BIG_OPERATORS):
            return self.operator(row)
        if node.closer and (is_norm(node) or node.text == r"\langle"):
            row.take()
            scripts = row.scripts()
            nodes = (node, *(scripts[kind] for kind in scripts if kind == "_"))
            term = self.opaque("inner" if node.text == r"\langle" else "norm", nodes)
            return self.power(term, scripts["^"], row) if "^" in scripts else term
        if node.text == UNEXPANDABLE:
            self.fail("it uses a recursive macro", row)
        if re.fullmatch(r"\\[A-Za-z]+", node.text) and not _is_standard(node.text):
            self.fail(f"{node.text} is not defined: pass its file with --macros", row)
        row.position = start
        return super().foreign(row)


def _is_letter(node: Node) -> bool:
    return len(node.text) == 1 and node.text == node.name


def _word(word: str, first: Node) -> Node:
    return Node(
        r"\mathrm", first.at, (tuple(Node(letter, first.at) for letter in word),), name=word
    )


def _starts_with_number(term: Term) -> bool:
    while isinstance(term, App) and term.args:
        term = term.args[0]
    return not isinstance(term, Var)


def _is_standard(command: str) -> bool:
    from latex2mathml.symbols_parser import convert_symbol

    return command in _STANDARD or command[1:] in FOREIGN_WORDS or bool(convert_symbol(command))

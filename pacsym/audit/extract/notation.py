r"""Read a side of a relation in a document, where not everything is algebra.

A part such as `\Pr[A]`, `|H|` or `L_S(h)` becomes one symbol, the same wherever it recurs.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from pacsym.audit.extract.letters import MAYBE_MATRIX, Letters
from pacsym.audit.extract.usage import Usage, is_argument, is_list, join_word
from pacsym.audit.read.macros import UNEXPANDABLE
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import (
    CONSTANTS,
    App,
    Relation,
    Term,
    Var,
    app,
    number,
    subterms,
    variables,
)
from pacsym.syntax.latex import grouping
from pacsym.syntax.latex.cursor import Cursor
from pacsym.syntax.latex.grammar import ROUND, Grammar, is_norm, logarithm
from pacsym.syntax.latex.names import FUNCTION_LETTERS, GREEK, name_to_latex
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
_OFTEN_FUNCTIONS = ("F", "H", "Phi", "Psi", "ell", "phi", "psi", "sigma")
_NUMERAL = re.compile(r"-?[\d.]+")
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

    letters: Letters = field(default_factory=Letters)
    usage: Usage = field(default_factory=Usage)
    opaque: dict[str, Opaque] = field(default_factory=dict)
    # The formula that is being read, and how its own chain uses its letters.
    place: int = 0
    local: Usage = field(default_factory=Usage)
    _names: dict[str, str] = field(default_factory=dict)

    def enter(self, place: int, nodes: Iterable[Node] = ()) -> None:
        self.place, self.local = place, Usage()
        self.local.study(nodes)

    def is_a(self, name: str, *traits: str) -> bool:
        return not self.letters.traits(name, self.place).keys().isdisjoint(traits)

    def is_function(self, name: str, row: Cursor, is_likely: bool = False) -> bool:
        """Whether a letter is applied to the bracket ahead. In doubt it is: that proves less."""
        bracket = row.ahead(row.next == "^")
        letter, inside = name.partition("_")[0], bracket.args[0]
        if is_likely or letter in FUNCTION_LETTERS or is_list(bracket):
            return True
        if (is_argument(bracket) and inside[0].name) or self.is_a(name, "function"):
            return True
        if name in self.local.operands and name not in self.local.functions:
            return False
        if name in self.local.functions or _NUMERAL.fullmatch(source(inside)):
            return True
        is_word = len(letter) > 1 and letter not in GREEK
        if is_word or _COUNT.fullmatch(name):
            return True
        is_number = name in self.usage.operands or self.is_a(name, "number")
        if name in self.usage.functions:
            return not (is_number and _is_factor(name, row))
        return not (is_number or (_is_factor(name, row) and letter not in _OFTEN_FUNCTIONS))

    def is_applied_constant(self, name: str, bracket: Node) -> bool:
        """Whether e or pi is a function here, as an error or a policy is."""
        if name not in CONSTANTS or not (bracket.closer and bracket.text in ROUND):
            return False
        is_named = is_argument(bracket) and any(node.name for node in bracket.args[0])
        return (
            is_named
            or name in self.local.functions
            or any(n.text == "|" for n in bracket.args[0][1:2])
        )

    def is_upper_index(self, name: str, raised: Nodes) -> bool:
        """Whether a superscript of this letter can only be an index."""
        written, letter = source(raised), name.partition("_")[0]
        if re.match(r"(\\hat\{)?\\pi", written) and not self.is_a(name, "number"):
            return True
        if not (raised and raised[0].name) or written == "T":
            return False
        is_always = letter in self.usage.raised and letter not in self.usage.level
        return is_always or self.is_a(name, "vector")

    def is_size(self, bars: Node) -> bool:
        first, *scripts = bars.args[0] or (bars,)
        is_set = re.fullmatch("[A-W]|.*_(cal|scr)", first.name) or first.text == r"\{"
        is_number = bool(first.name) and self.is_a(first.name, "random", "number")
        return bool(is_set) and not is_number and all(part.text in "_'" for part in scripts)

    def read(self, side: Nodes, at: int) -> list[Term]:
        """Every reading of the side."""
        if len(side) > _LONGEST_SIDE:
            raise Unreadable("the formula is too long", at)
        if any(node.text == r"\matrix" for node in side):
            raise NotAlgebra("matrices and cases are not algebra", at)
        try:
            found = readings(lambda choose: _DocumentGrammar(choose, self).read(side, at))
        except Unreadable:
            raise
        except InputError as error:
            raise Unreadable(str(error), at) from None
        if any(map(self.has_matrix_algebra, found)):
            raise NotAlgebra("its letters may be matrices, which are not numbers", at)
        return found

    def has_matrix_algebra(self, term: Term) -> bool:
        """Whether it does with matrices what does not carry over from numbers."""
        names = [name for name in variables(term) if name not in self.opaque]
        matrices = {name for name in names if self.is_a(name, "matrix", MAYBE_MATRIX)}
        for part in subterms(term) if matrices else ():
            if isinstance(part, App) and part.args and part.op not in ("add", "sub", "neg"):
                inside = [matrices.intersection(variables(arg)) for arg in part.args]
                is_scaled = part.op in ("mul", "div") and not all(inside)
                is_scaled &= part.op == "mul" or not inside[-1]
                if not is_scaled and len(set().union(*inside)) > (part.op != "abs"):
                    return True
        return False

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
            self.opaque[name] = Opaque(latex, *known_range(kind))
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


def known_range(kind: str) -> tuple[int | None, int | None]:
    if _PROBABILITY.fullmatch(kind):
        return 0, 1
    if _NONNEGATIVE.fullmatch(kind):
        return 0, None
    return (1 if _COUNT.fullmatch(kind) else None), None


def refuse_attribute(row: Cursor) -> None:
    if row.next == "." and row.ahead(-1).name and row.ahead(1).name and not row.ahead(1).spaced:
        raise NotAlgebra("a dot between letters may name an attribute", row.ahead().at)


def _is_factor(name: str, row: Cursor) -> bool:
    """Whether the bracket ahead looks like those of `p(1 - q)`, `n(n + 1)` and `c(a + b)^2`."""
    bracket = row.ahead(row.next == "^")
    is_raised = row.next == "^" or row.ahead(1).text in ("^", "!")
    has_letter = any(node.name == name for node in bracket.args[0])
    return is_raised or has_letter or bool(re.match(r"1[-+]", source(bracket.args[0])))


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
        join_word(row)
        if self.notation.is_applied_constant(row.ahead().name, row.ahead(1)):
            row.take()
            return self.application(row, start)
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
        is_letter = isinstance(base, Var) and base.name not in self.notation.opaque
        if isinstance(base, Var) and is_letter and script.args:
            is_index |= self.notation.is_upper_index(base.name, script.args[0])
        if isinstance(base, Var) and is_index:
            written = Node(self.notation.with_labels(name_to_latex(base.name), [base.name]), 0)
            return self.opaque(base.name, (written, script))
        return super().power(base, script, row)

    def extend(self, term: Term, row: Cursor) -> Term:
        refuse_attribute(row)
        is_dot, product = row.next == "*", super().extend(term, row)
        operands = product.args if is_dot and isinstance(product, App) else ()
        if operands and all(
            any(self.notation.is_a(name, "vector") for name in variables(operand))
            for operand in operands
        ):
            raise NotAlgebra("this is an inner product of vectors", row.ahead(-1).at)
        return product

    def is_function(self, name: str, bracket: Node, row: Cursor) -> bool:
        start = row.position - 1
        while not row.nodes[start].name:
            start -= 1
        is_likely = name.endswith("_prime") or (name[0] in "EP" and bracket.text == "[")
        return self.notation.is_function(row.nodes[start].name, row, is_likely)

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
        if node.text == r"\lvert" and self.notation.is_size(node):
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


def _starts_with_number(term: Term) -> bool:
    while isinstance(term, App) and term.args:
        term = term.args[0]
    return not isinstance(term, Var)


def _is_standard(command: str) -> bool:
    from latex2mathml.symbols_parser import convert_symbol

    return command in _STANDARD or command[1:] in FOREIGN_WORDS or bool(convert_symbol(command))

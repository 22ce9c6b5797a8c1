"""Letters as a document has them: each subscript an index, each doubtful bracket an argument."""

from __future__ import annotations

import re

from pacsym.audit.extract import structure
from pacsym.audit.extract.notation import OPEN_LOG, Notation, refuse_attribute
from pacsym.audit.extract.usage import join_word
from pacsym.kernel.language.terms import CONSTANTS, App, Term, Var, app, number, variables
from pacsym.syntax.declared import Declared
from pacsym.syntax.latex import grouping
from pacsym.syntax.latex.cursor import Cursor, mark, subscript_name
from pacsym.syntax.latex.grammar import ROUND, Grammar
from pacsym.syntax.latex.survey import is_label
from pacsym.syntax.latex.tokens import Node, Nodes, NotAlgebra, Unreadable
from pacsym.syntax.latex.tree import source, walk
from pacsym.syntax.latex.wide import WideGrammar

_ORDERS = {
    **{name: name for name in ("O", "Omega", "Theta")},
    **{f"{name}_tilde": f"soft_{name}" for name in ("O", "Omega", "Theta")},
    "O_cal": "O",
    "o": "little_o",
}
_TRANSPOSE = re.compile(r"\\top|\\intercal|\\mathrm\{T\}|\{?T\}?")
_MARKS = {"+": "_plus", "-": "_minus", r"\dagger": "_dagger", r"\perp": "_perp"}
_FUNCTIONS = ("f", "g", "h", "phi", "psi", "ell")
_COUNTS = frozenset("HJKLMNT")


class LenientSymbols(WideGrammar):
    def __init__(self, choose: grouping.Choose, notation: Notation) -> None:
        super().__init__(choose, forgiving=True, declared=Declared())
        self.notation = notation

    def unknown(self, kind: str, nodes: Nodes) -> Term:
        """Some function of the letters in it, the same wherever it is written the same."""
        letters = dict.fromkeys(node.name for node in walk(nodes) if node.name)
        return app("call", self.notation.symbol(kind, nodes), *map(Var, letters))

    def apply(self, head: Node, subscript: Node | None, argument: Term) -> Term:
        if head.text == r"\log" and subscript is None:
            return app(OPEN_LOG, argument)
        return super().apply(head, subscript, argument)

    def extend(self, term: Term, row: Cursor) -> Term:
        refuse_attribute(row)
        return super().extend(term, row)

    def symbol(self, row: Cursor) -> Term:
        join_word(row)
        start, first = row.position, row.take()
        name, indices, raised = first.name, list[Term](), None
        while row.next in ("^", "_", "'") and not (raised and row.next == "^"):
            script = row.take()
            inside = script.args[0] if script.args else ()
            if suffix := mark(script) or (script.text == "^" and _MARKS.get(source(inside), "")):
                name += suffix
            elif script.text == "_":
                label, found = self.below(self.subscript(script), script.at)
                name, indices = name + label, indices + found
            elif self.is_upper_index(name, inside, row):
                name += "_upper"
                indices += self.listed(inside[0].args[0] if inside[0].closer else inside, script.at)
            else:
                raised = script
        if name in self.indices and indices:  # An entry of what a binder varies.
            term: Term = app("call", Var("entry_of"), Var(name), *indices)
        elif name in self.indices and name in _FUNCTIONS and row.next == "(" and row.ahead().closer:
            given = self.listed(row.take().args[0], first.at)  # As in a supremum over f of f(z).
            term = app("call", Var("value_of"), Var(name), *given)
        elif name in self.indices or (
            name in CONSTANTS
            and not indices
            and not self.notation.is_applied_constant(name, row.ahead())
        ):
            term = Var(name) if name in self.indices else app(name)
        elif row.ahead().closer and row.next in ROUND and self.is_applied(first, name, row):
            if raised and source(raised.args[0]) == "-1":
                name, raised = f"{name}_inverse", None
            term = self.applied(name, indices, row.take())
            # f^2(x) may be f(f(x)), and f^n(x) an iterate or a derivative.
            if raised and isinstance(term, App) and term.op == "call" and self.choose(2):
                if source(raised.args[0]) == "2" and len(term.args) == 2:
                    return app("call", term.args[0], term)
                return self.unknown(name, row.since(start))
        elif "_bb" in name:
            raise NotAlgebra(f"{source([first])} is a set or an operator", first.at)
        else:
            name += "_letter" * (name in CONSTANTS)
            term = app("entry", Var(name), *indices) if indices else Var(name)
        return self.power(term, raised, row) if raised else term

    def is_applied(self, first: Node, name: str, row: Cursor) -> bool:
        is_function = name in _ORDERS or name.endswith(("_prime", "_bb")) or len(first.text) > 9
        return self.notation.is_function(first.name, row, is_function)

    def applied(self, name: str, indices: list[Term], bracket: Node) -> Term:
        inside = bracket.args[0]
        if name in _ORDERS and not indices:
            return app(_ORDERS[name], self.term(inside, bracket.at))
        if name == "Gamma" and not indices and not any(node.text == "," for node in inside):
            return app("gamma", self.term(inside, bracket.at))
        name += "_letter" * (name in CONSTANTS)
        return app("call", Var(name), *indices, *self.listed(inside, bracket.at))

    def listed(self, nodes: Nodes, at: int) -> list[Term]:
        """Arguments or indices. With anything but commas between them, their order is one more."""
        is_given = sum(node.text == "|" for node in nodes) == 1
        parts, marks = grouping.split(nodes, [",", "{,}", ";", *"|" * is_given])
        found = [self.argument_or_unknown(part, at) for part in parts]
        bars = [number(place) for place, node in enumerate(marks) if node.text == "|"]
        return found + bars

    def argument_or_unknown(self, nodes: Nodes, at: int) -> Term:
        try:
            return self.term(nodes, at)
        except Unreadable:
            return self.unknown("part", nodes or (Node(r"\dots", at),))

    def below(self, nodes: Nodes, at: int) -> tuple[str, list[Term]]:
        """A subscript, as a part of the name or else as indices."""
        letter = nodes[0].name.partition("_")[0] if len(nodes) == 1 else ""
        is_capital = letter[:1].isupper() and letter not in (*_COUNTS, *self.indices)
        if is_capital or is_label(nodes, set(self.indices)) or source(nodes) == r"\infty":
            try:
                return f"_{subscript_name(nodes)}", []
            except NotAlgebra:
                return "", [self.unknown("part", nodes)]
        is_glued = len(nodes) > 1 and all(node.name or node.text.isdigit() for node in nodes)
        return "", self.index_list(nodes, at) if is_glued else self.listed(nodes, at)

    def is_upper_index(self, name: str, raised: Nodes, row: Cursor) -> bool:
        written = source(raised)
        if not raised or _TRANSPOSE.fullmatch(written) or name == "e":
            return False
        is_bracketed = len(raised) == 1 and raised[0].closer == ")"
        return (is_bracketed and len(raised[0].args[0]) < 4) or self.notation.is_upper_index(
            name, raised
        )

    def power(self, base: Term, script: Node, row: Cursor) -> Term:
        raised = source(script.args[0]) if script.args else ""
        if _TRANSPOSE.fullmatch(raised) and (len(raised) > 3 or self.may_be_transposed(base, row)):
            return app("transpose", base)
        exponent = self.argument(script)
        return app("exp", exponent) if base == app("e") else app("pow", base, exponent)

    def may_be_transposed(self, base: Term, row: Cursor) -> bool:
        names = variables(base)
        is_rate = all(name in ("gamma", "beta", "rho", "eta", "eps", "delta") for name in names)
        is_followed = bool(row.ahead().name) or row.next in ("(", r"\nabla")
        has_shape = any(self.notation.is_a(name, "vector", "matrix") for name in names)
        return (
            has_shape
            or (is_followed and not is_rate)
            or (is_rate and bool(names and is_followed and self.choose(2)))
        )

    def is_vector(self, term: Term) -> bool:
        if name := structure.head(term):
            return self.notation.is_a(name, "vector") and not structure.has(term, "call")
        is_linear = isinstance(term, App) and term.op in ("add", "sub", "neg", "mul", "group")
        return is_linear and any(map(self.is_vector, structure.arguments(term)))

    def vector_follows(self, row: Cursor) -> bool:
        rest = grouping.split(row.nodes[row.position :], ["+", "-", "*", "/"])[0][0]
        return any(node.name and self.notation.is_a(node.name, "vector") for node in rest)

    def bracket(self, row: Cursor) -> Term:
        node = row.ahead()
        if node.text == r"\lvert" and self.notation.is_size(node):
            return self.unknown("size", (row.take(),))
        return Grammar.bracket(self, row)

    def norm(self, row: Cursor) -> Term:
        start = row.position
        node, scripts = row.take(), row.scripts()
        if "_" not in scripts or source(scripts["_"].args[0]) == "2":
            row.position = start
            return super().norm(row)
        inside = node.args[0] if node.text == r"\lVert" else node.args[0][0].args[0]
        kind = self.unknown("index", scripts["_"].args[0])
        term = app("call", Var("norm_of"), self.term(inside, node.at), kind)
        return self.power(term, scripts["^"], row) if "^" in scripts else term

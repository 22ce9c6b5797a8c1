"""Letters that are more than numbers: entries of families, declared functions, and vectors."""

from __future__ import annotations

import re

from pacsym.kernel.language.terms import CONSTANTS, FUNCTIONS, INFINITY, App, Term, Var, app, number
from pacsym.syntax.declared import Declared, is_vector
from pacsym.syntax.latex import grouping
from pacsym.syntax.latex.cursor import Cursor, mark, subscript_name
from pacsym.syntax.latex.grammar import ROUND, Grammar, is_norm
from pacsym.syntax.latex.names import FUNCTION_LETTERS, raised_meaning
from pacsym.syntax.latex.survey import (
    OFTEN_FUNCTIONS,
    is_bold,
    is_index_like,
    is_label,
    light,
    mentions,
)
from pacsym.syntax.latex.tokens import Node, Nodes, NotAlgebra, Unreadable
from pacsym.syntax.latex.tree import is_digit, source, walk
from pacsym.syntax.spellings import SPELLINGS

# Functions that are written as an upright word.
UPRIGHT = frozenset(
    name for name, row in SPELLINGS.items() if row.latex == rf"\operatorname{{{name}}}"
)
_MATRICES = (*"ABCDHIJMPQSUVWX", "Lambda", "Phi", "Sigma")
_TRANSPOSE = re.compile(r"\\top|\\intercal|\\mathrm\{T\}")


class Symbols(Grammar):
    def __init__(
        self, choose: grouping.Choose, forgiving: bool = False, declared: Declared | None = None
    ) -> None:
        super().__init__(choose, forgiving)
        self.declared = declared = declared or Declared()
        self.vectors = declared.vectors | (declared.bold - declared.names)
        self.indexed = declared.families | declared.random | declared.events | declared.vectors

    def is_vector(self, term: Term) -> bool:
        return is_vector(term, self.vectors.difference(self.indices))

    def primary(self, row: Cursor) -> Term:
        node = row.ahead()
        if node.text == r"\infty":
            row.take()
            return INFINITY
        if node.text in (r"\mathbf", r"\vec") and node.args and source(node.args[0]) == "0":
            row.take()
            return number(0)
        if node.closer and is_norm(node):
            return self.norm(row)
        if node.text == r"\langle" and node.closer:
            parts = grouping.split(row.take().args[0], [",", "|"])[0]
            if len(parts) != 2 or row.next == "_":
                raise NotAlgebra(r"write an inner product as \langle u, v \rangle", node.at)
            return app("dot", *(self.term(part, node.at) for part in parts))
        return super().primary(row)

    def norm(self, row: Cursor) -> Term:
        node = row.take()
        inside = node.args[0] if node.text == r"\lVert" else node.args[0][0].args[0]
        term: Term = app("norm", self.term(inside, node.at))
        scripts = row.scripts()
        if "_" in scripts and source(scripts["_"].args[0]) != "2":
            raise NotAlgebra("the only norm is the Euclidean one", scripts["_"].at)
        return app("pow", term, self.argument(scripts["^"])) if "^" in scripts else term

    def bracket(self, row: Cursor) -> Term:
        term = super().bracket(row)
        match term:
            case App("abs", (Var(name),)) if self.set_name(name) in self.declared.sets:
                return app("card", Var(self.set_name(name)))
            case App("abs", (inner,)) if self.is_vector(inner):
                return app("norm", inner)
        return term

    def set_name(self, name: str) -> str:
        """A script letter is the set of that letter, if a given declares only the latter."""
        plain = re.sub("_(cal|scr)$", "", name)
        return plain if plain in self.declared.sets else name

    def extend(self, term: Term, row: Cursor) -> Term:
        is_dot = row.next == "*"
        match product := super().extend(term, row):
            case App("mul", (left, right)) if is_dot and self.is_vector(left):
                # In `w \cdot y x`, the second vector comes after its coefficient.
                while not self.is_vector(right) and self.vector_follows(row):
                    right = app("mul", right, self.factor(row))
                return app("dot" if self.is_vector(right) else "mul", left, right)
        return product

    def vector_follows(self, row: Cursor) -> bool:
        rest = grouping.split(row.nodes[row.position :], ["+", "-", "*", "/"])[0][0]
        return any(light(node.name) in self.vectors for node in rest)

    def power(self, base: Term, script: Node, row: Cursor) -> Term:
        raised = source(script.args[0]) if script.args else ""
        if _TRANSPOSE.fullmatch(raised) and (raised != r"\mathrm{T}" or self.is_vector(base)):
            return self.inner_product(base, script, row)
        if raised == "T" and self.is_vector(base):
            return self.inner_product(base, script, row)
        if other := raised_meaning(base, raised):
            advice = "for a power, put brackets round what is raised"
            raise NotAlgebra(f"^{{{raised}}} may be {other}: {advice}", script.at)
        return super().power(base, script, row)

    def inner_product(self, left: Term, script: Node, row: Cursor) -> Term:
        if row.next in ("", "+", "-"):
            raise NotAlgebra("a transpose stands only in an inner product", script.at)
        if row.next == "*":
            row.take()
        right = self.factor(row)
        while not self.is_vector(right) and self.vector_follows(row):
            if isinstance(right, Var) and right.name[0].isupper():
                raise NotAlgebra(
                    f"{right.name} may be a matrix: give its product a name", script.at
                )
            right = app("mul", right, self.factor(row))
        return app("dot", left, right)

    def symbol(self, row: Cursor) -> Term:
        start, first = row.position, row.take()
        marks, scripts = "", dict[str, Node]()
        while (suffix := mark(row.ahead())) or (row.next in ("^", "_") and row.next not in scripts):
            node = row.take()
            if not suffix and not node.args:
                raise Unreadable(node.fault or f"nothing follows {node.text}", node.at)
            marks += suffix
            scripts |= {} if suffix else {node.text: node}
        name = light(first.name) + marks
        if is_bold(first.name) and name[0].isupper() and name not in self.declared.names:
            advice = f"for a vector, add the given 'vector {name}'"
            raise NotAlgebra(f"{source([first])} may be a matrix: {advice}", first.at)
        if is_bold(first.name) and name in CONSTANTS and "_" not in scripts:
            raise NotAlgebra(f"{name} is a constant: give this vector another letter", first.at)
        letter, _, accent = name.partition("_")
        is_derived = accent in ("bar", "hat", "tilde", "prime") and letter in self.declared.random
        if is_derived and name not in self.declared.names:
            advice = f"define it with 'let {name} = ...', or add the given 'random {name}'"
            raise NotAlgebra(f"{name} would not be random, though {letter} is: {advice}", first.at)
        is_acting = name in _MATRICES and not scripts and light(row.ahead().name) in self.vectors
        if is_acting and name not in self.declared.names:
            advice = rf"for a number, write {name} \cdot before the vector"
            raise NotAlgebra(f"{name} may be a matrix: {advice}", first.at)
        term = self.special(name, scripts, row, is_bold(first.name))
        if term is None:
            row.position = start
            return super().symbol(row)
        return self.power(term, scripts["^"], row) if "^" in scripts else term

    def special(self, name: str, scripts: dict[str, Node], row: Cursor, bold: bool) -> Term | None:
        """The symbol, unless it is a number's name. An upper index is taken out of `scripts`."""
        declared, below = self.declared, self.subscript(scripts["_"]) if "_" in scripts else ()
        if below and (whole := self.whole_name(name, below)):
            is_label_here = is_label(below, {*self.indices, *declared.counters})
            is_call = name in declared.functions and row.next in ROUND
            is_indexed = (name in self.indexed or is_call) and name not in self.indices
            if whole in declared.names or whole in self.indices or is_label_here or not is_indexed:
                if not (whole in declared.names or bold):
                    return None
                name, below = whole, ()
        indices = self.index_list(below, scripts["_"].at) if below else []
        if name in self.indexed and "^" in scripts and _is_upper_index(scripts["^"]):
            indices.append(self.argument(scripts.pop("^")))
        is_applied = bool(row.ahead().closer) and row.next in ROUND
        is_call = is_applied and name in declared.functions and name not in self.indices
        is_raised = "^" in scripts and not source(scripts["^"].args[0]).isdigit()
        if is_raised and (is_call or (is_applied and name in (*UPRIGHT, "Phi"))):
            raise NotAlgebra("this may be an inverse, a derivative or a power", scripts["^"].at)
        if is_call:
            return app("call", Var(name), *indices, *self.arguments(row.take(), [",", ";"]))
        if is_applied and not indices and (term := self.built_in(name, row)):
            return term
        if is_applied and not scripts and row.next == "[" and name in declared.families:
            while row.next == "[" and row.ahead().closer:
                indices += self.arguments(row.take(), [","])
        elif is_applied and indices and self.may_be_applied(name, row.ahead()):
            return self.application(row, row.position - len(scripts) - 1)
        if indices:
            return app("entry", Var(name), *indices)
        return Var(name) if bold or (name in declared.names and "_" in scripts) else None

    def whole_name(self, name: str, below: Nodes) -> str:
        """The symbol and its subscript as one name, or nothing if only an entry could have it."""
        try:
            return f"{name}_{subscript_name(below)}"
        except NotAlgebra:
            if name in self.indexed | self.declared.functions:
                return ""
            raise

    def may_be_applied(self, name: str, bracket: Node) -> bool:
        """Whether an entry before a bracket may be a function, and not a factor."""
        inside = [node for node in bracket.args[0] if node.text not in ("_", "'")]
        letter = name.partition("_")[0]
        if name in self.vectors | self.declared.random or not inside:
            return False
        if inside[0].name == letter or re.match(r"1[-+]", source(inside)):
            return False
        if letter in (*OFTEN_FUNCTIONS, *FUNCTION_LETTERS):
            return True
        has_vector = any(light(node.name) in self.vectors for node in walk(inside))
        is_product = has_vector and any(node.text in ("*", "^", r"\langle") for node in inside)
        return not is_product and not any(node.text in ("+", "-", r"\frac", "/") for node in inside)

    def index_list(self, below: Nodes, at: int) -> list[Term]:
        parts = grouping.split(below, [",", "{,}"])[0]
        if len(below) == 1 and below[0].text == "(":
            raise NotAlgebra("this may be an order statistic: leave out the brackets", at)
        is_glued = len(below) > 1 and all(node.name or is_digit(node) for node in below)
        if is_glued and (below[0].name or (below[0].text == "1" and below[1].name)):
            parts = [(node,) for node in below]  # As in a_{ij} or a_{1j}.
        return [self.term(part, at) for part in parts]

    def arguments(self, bracket: Node, marks: list[str]) -> list[Term]:
        return [self.term(part, bracket.at) for part in grouping.split(bracket.args[0], marks)[0]]

    def built_in(self, name: str, row: Cursor) -> Term | None:
        head = row.ahead(-1)
        is_normal = name == "Phi" and (head.text == r"\mathrm" or name in self.declared.standard)
        if not (is_normal or name in UPRIGHT) or name not in FUNCTIONS:
            return None
        bracket = row.take()
        inside = bracket.args[0]
        parts = [part for part in grouping.split(inside, [",", r"\|", r"\parallel"])[0] if part]
        if name == "kl" and len(parts) == 1:
            parts = [part for part in grouping.split(inside, ["|"])[0] if part]
        if len(parts) != FUNCTIONS[name]:
            raise Unreadable(f"{name} takes {FUNCTIONS[name]} arguments", bracket.at)
        return App(name, tuple(self.term(part, bracket.at) for part in parts))

    def is_function(self, name: str, bracket: Node, row: Cursor) -> bool:
        is_entry = bracket.text == "[" and is_index_like(bracket)
        is_applied = name in self.declared.applied - self.declared.numbers or name == "Phi"
        if name not in self.declared.numbers or (name == "sigma" and row.next == "^"):
            is_variance = name in ("V", "D", "sigma") and mentions([bracket], self.declared.random)
            is_sequence = name in OFTEN_FUNCTIONS and mentions([bracket], self.indices)
            is_applied |= is_variance or (
                is_sequence and row.ahead(1).text != "^" and row.next != "^"
            )
        return is_entry or is_applied or super().is_function(name, bracket, row)

    def application(self, row: Cursor, start: int) -> Term:
        symbol, name = source(row.since(start)), row.nodes[start].name
        advice = rf"for a product write {symbol} \cdot (...); for a function add the given "
        advice += f"'function {light(name)}'"
        if name == "Phi":
            advice += r"; for the normal distribution function write \operatorname{Phi}(...)"
        if row.next == "[":
            advice += "; for an entry use a subscript"
        raise NotAlgebra(f"{symbol}(...) may be a function or a product: {advice}", row.ahead().at)


def _is_upper_index(script: Node) -> bool:
    inside = script.args[0] if script.args else ()
    return not script.fault and len(inside) == 1 and inside[0].closer == ")"

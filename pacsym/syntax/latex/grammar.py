"""The tree of one side of a relation to a term.

Where print allows two meanings the grammar does not pick: it asks `choose`, and its caller runs
it once for each answer.
"""

from __future__ import annotations

import re
from fractions import Fraction
from typing import NoReturn

from pacsym.kernel import limits
from pacsym.kernel.language import parser
from pacsym.kernel.language.functions import FORMAT_1
from pacsym.kernel.language.terms import (
    CONSTANTS,
    FUNCTIONS,
    SIGNS,
    App,
    Num,
    Term,
    Var,
    app,
    number,
)
from pacsym.syntax.latex import grouping, sums
from pacsym.syntax.latex import vocabulary as words
from pacsym.syntax.latex.cursor import Cursor, mark, subscript_name
from pacsym.syntax.latex.names import FUNCTION_LETTERS, GREEK, name_to_latex, other_meaning
from pacsym.syntax.latex.tokens import Node, Nodes, NotAlgebra, Unreadable
from pacsym.syntax.latex.tree import source, walk

ROUND = ("(", "[", r"\{")
_FENCES = {r"\lfloor": "floor", r"\lceil": "ceil", r"\lvert": "abs"}
_TIMES = ("*", r"\times", ".")
_LOGARITHMS = words.commands("ln log lg")
_ENDS = ("", "+", "-")
_NAMED_OPERATORS = frozenset({*words.PREFIX_FUNCTIONS, *words.CALLS, *sums.BINDERS}) - {r"\surd"}
_DERIVATIVE = re.compile(r"d(\^\{\d\})?([A-Za-z]|\\[A-Za-z]+)?/d([A-Za-z]|\\[A-Za-z]+)(\^\{\d\})?")
_ONE_PLUS = re.compile(r"1[-+]")
_COEFFICIENT = re.compile(
    r"([a-dkmnpqrwCK]|alpha|beta|gamma|delta|eps|eta|lambda|mu|sigma)_(\d+|[ijkt])"
)
_UPPER_INDEX = re.compile(r"\((\d+|[a-z]|\\ell|[ijkt][-+]1)\)")


class Grammar:
    """Reads what `check` accepts. Documents hold more, so their grammar overrides the refusals."""

    def __init__(self, choose: grouping.Choose, forgiving: bool = False) -> None:
        self.choose = choose
        self.forgiving = forgiving  # Whether 2^10 and e^(-x) may be taken as they were meant.
        self.indices: list[str] = []
        self.depth = 0

    def read(self, nodes: Nodes, at: int) -> Term:
        return _ungrouped(parser.check_height(self.term(nodes, at)))

    def term(self, nodes: Nodes, at: int) -> Term:
        nodes = grouping.open_braces(grouping.without_gaps(nodes), self.choose)
        row = Cursor(grouping.pair_bars(nodes, self.choose), at)
        term = self.product(row)
        while row.next:
            term = app("add" if row.take().text == "+" else "sub", term, self.product(row))
        return term

    def argument(self, node: Node, index: int = 0) -> Term:
        if node.fault and not (self.forgiving and node.args and node.text in ("^", "_")):
            raise Unreadable(node.fault, node.at)
        if index >= len(node.args):
            raise Unreadable(f"{node.text} lacks an argument", node.at)
        return self.term(node.args[index], node.at)

    def product(self, row: Cursor) -> Term:
        term = self.signed(row)
        while row.next not in _ENDS:
            term = self.extend(term, row)
        return term

    def extend(self, term: Term, row: Cursor) -> Term:
        """The product so far, times or over what comes next."""
        if row.next == "/":
            row.take()
            divisor = self.signed(row)
            while row.next not in (*_ENDS, *_TIMES, "/") and self.choose(2) == 0:
                divisor = app("mul", divisor, self.factor(row))
            return app("div", term, divisor)
        if row.next in _TIMES and not row.at_number():
            row.take()
            return app("mul", term, self.signed(row))
        before, node = row.ahead(-1), row.ahead()
        is_plain_number = row.at_number()
        factor = self.factor(row)
        if is_plain_number and (before.text.isdigit() or node.text == "."):
            raise Unreadable(r"two numbers stand side by side: write \cdot between them", node.at)
        if is_plain_number and before.name and isinstance(factor, Num):
            both = rf"{before.text}_{{{node.text}}} or {before.text} \cdot {node.text}"
            raise NotAlgebra(f"a number follows a letter: write {both}", node.at)
        return app("mul", term, factor)

    def signed(self, row: Cursor) -> Term:
        is_negative = row.next == "-"
        if row.next in ("+", "-"):
            row.take()
        term = self.factor(row)
        return _negated(parser.check_height(term)) if is_negative else term

    def factor(self, row: Cursor) -> Term:
        self.depth += 1
        if self.depth > limits.BRACKET_DEPTH:
            self.fail(f"the formula nests more than {limits.BRACKET_DEPTH} levels deep", row)
        is_bare_e = row.ahead().name == "e"
        term = self.primary(row)
        if is_bare_e and term == app("e") and row.next == "^":
            term = app("exp", self.argument(row.take()))
        term = self.postfix(term, row)
        self.depth -= 1
        return term

    def postfix(self, term: Term, row: Cursor) -> Term:
        while row.next in ("^", "!", r"\%"):
            if row.next == row.ahead(-1).text and not mark(row.ahead(-1)):
                self.fail(f"{row.next} stands twice in a row: add brackets", row)
            node = row.take()
            if node.text == "^":
                term = self.power(term, node, row)
            elif node.text == "!":
                term = app("factorial", term)
            else:
                term = app("group", app("div", term, number(100)))
        return term

    def power(self, base: Term, script: Node, row: Cursor) -> Term:
        if isinstance(base, Var) and script.args and not script.fault:
            raised, letter = source(script.args[0]), name_to_latex(base.name)
            if _UPPER_INDEX.fullmatch(raised):
                advice = f"write {letter}^{{{raised[1:-1]}}} for a power, or use a subscript"
                raise NotAlgebra(f"^{{{raised}}} may be an index: {advice}", script.at)
            if other := other_meaning(base.name, raised):
                advice = f"for a power write {{{letter}}}^{{{raised}}}"
                raise NotAlgebra(f"{letter}^{{{raised}}} may be {other}: {advice}", script.at)
        return app("pow", base, self.argument(script))

    def primary(self, row: Cursor) -> Term:
        if row.at_number():
            return self.literal(row)
        node = row.ahead()
        if node.name:
            return self.symbol(row)
        if node.text in words.PREFIX_FUNCTIONS:
            return self.prefix_function(row)
        if node.text in words.CALLS:
            return self.call(row)
        if node.text == r"\sum":
            return self.sum(row)
        if node.text in (r"\frac", r"\binom", r"\sqrt"):
            return self.command(row.take())
        if node.closer and node.text in (*ROUND, "{", *_FENCES):
            return self.bracket(row)
        return self.foreign(row)

    def literal(self, row: Cursor) -> Term:
        follows_slash = row.ahead(-1).text == "/"
        term = row.number()
        if _is_proper_fraction(row.ahead()) and self.choose(2):
            return app("group", app("add", term, self.command(row.take())))
        # Only the exponents that the printer writes this way, so that it reads back.
        scale = re.fullmatch(
            r"\\times10\^\{(-?\d\d+|-[7-9])\}", source(row.nodes[row.position :][:4])
        )
        if scale and isinstance(term, Num) and not follows_slash and len(scale[1]) < 5:
            row.position += 4
            return Num(term.value * Fraction(10) ** int(scale[1]))
        return term

    def bracket(self, row: Cursor) -> Term:
        node = row.take()
        if node.text != "{" and node.closer != words.BRACKETS[node.text]:
            kind = NotAlgebra if any(part.text == "," for part in node.args[0]) else Unreadable
            raise kind(f"{node.text} is closed by {node.closer}", node.at)
        if is_norm(node):
            raise NotAlgebra("a norm is not algebra: give it a name", node.at)
        return app(_FENCES.get(node.text, "group"), self.argument(node))

    def command(self, node: Node) -> Term:
        if node.text == r"\sqrt":
            if len(node.args) < 2:
                return app("sqrt", self.argument(node))
            return app("pow", self.argument(node), app("div", number(1), self.argument(node, 1)))
        top = self.argument(node)
        if node.text == r"\binom" and node.args[1] and node.args[1][0].text == "<=":
            return sums.binomials_up_to(top, self.term(node.args[1][1:], node.at))
        bottom = self.argument(node, 1)
        is_glued = not any(part.spaced for part in node.args[1][1:])
        is_derivative = is_glued and _DERIVATIVE.fullmatch("/".join(map(source, node.args)))
        if node.text == r"\frac" and is_derivative:
            raise NotAlgebra(r"this looks like a derivative: for products, use \cdot", node.at)
        return app("div" if node.text == r"\frac" else "binomial", top, bottom)

    def symbol(self, row: Cursor) -> Term:
        start = row.position
        name = self.name(row)
        script = row.take() if row.next == "^" and row.ahead(1).text == "_" else None
        if script or row.next == "_":
            name += "_" + subscript_name(self.subscript(row.take()))
        bracket = row.ahead(row.next == "^" and not script)
        if bracket.closer and bracket.text in ROUND and name not in CONSTANTS:
            if name == "Gamma" and row.ahead() is bracket:
                return app("gamma", self.argument(row.take()))
            if self.is_function(name, bracket, row):
                return self.application(row, start)
        term = app(name) if name in CONSTANTS else self.variable(name, row.since(start))
        return self.power(term, script, row) if script else term

    def name(self, row: Cursor) -> str:
        """A letter with its accent, marks and subscript, which may be typed in any order."""
        letter, marks, subscript = row.take().name, "", ""
        while True:
            if suffix := mark(row.ahead()):
                marks += suffix
                row.take()
            elif row.next == "_" and not subscript:
                subscript = "_" + subscript_name(self.subscript(row.take()))
            else:
                return letter + marks + subscript

    def subscript(self, script: Node) -> Nodes:
        if script.fault and not self.forgiving:
            raise Unreadable(script.fault, script.at)
        if not (script.args and script.args[0]):
            raise Unreadable("the subscript is empty", script.at)
        return script.args[0]

    def variable(self, name: str, nodes: Nodes) -> Term:
        scripts = [node for node in nodes if node.text == "_"]
        if name not in self.indices and any(node.name in self.indices for node in walk(scripts)):
            raise NotAlgebra(f"{source(nodes)} is a sequence, not one number", nodes[0].at)
        if "_bb" in name or (name in (*FORMAT_1, "sum") and name != "gamma"):
            raise NotAlgebra(f"{source(nodes)} is not a number", nodes[0].at)
        return Var(name)

    def is_function(self, name: str, bracket: Node, row: Cursor) -> bool:
        """Whether the symbol before a bracket may be a function, and not a factor."""
        letter, inside = name.partition("_")[0], bracket.args[0]
        if letter in FUNCTION_LETTERS or (letter in ("E", "P") and bracket.text == "["):
            return True
        if len(name) == 1 or name in GREEK:
            return len(inside) == 1 and bool(inside[0].name)
        is_word = len(letter) > 1 and letter not in GREEK
        return is_word or not _is_coefficient(name, bracket)

    def application(self, row: Cursor, start: int) -> Term:
        symbol = source(row.since(start))
        advice = rf"for a product write {symbol} \cdot (...); for a function, write out its value"
        raise NotAlgebra(f"{symbol}(...) may be a function or a product: {advice}", row.ahead().at)

    def prefix_function(self, row: Cursor) -> Term:
        head = row.take()
        is_spelt_log2 = row.next == "2" and row.ahead().at == head.at + len("log")
        if head.text == r"\log" and is_spelt_log2 and row.ahead(1).text == "(":
            head = row.take()._replace(text=r"\lg")
        scripts = row.scripts()
        if "^" in scripts and source(scripts["^"].args[0]) == "-1":
            raise NotAlgebra(f"{head.text}^{{-1}} may be an inverse or a reciprocal", head.at)
        if "^" in scripts and _UPPER_INDEX.fullmatch(source(scripts["^"].args[0])):
            raise NotAlgebra(f"{head.text} may be iterated here: write it out", head.at)
        argument, is_raised_outside = self.operand(head, row)
        term = self.apply(head, scripts.get("_"), argument)
        if "^" in scripts:
            term = app("pow", term, self.argument(scripts["^"]))
        return self.postfix(term, row) if is_raised_outside else term

    def operand(self, head: Node, row: Cursor) -> tuple[Term, bool]:
        """The argument of `\\ln` and its like, and whether a power after it raises the whole."""
        if row.next in _ENDS:
            self.fail(f"{head.text} lacks an argument: put it in brackets", row)
        is_root = head.text == r"\surd"
        if row.ahead().closer and row.next in (*ROUND, "{"):
            # In ln(n+1)(n+2), but not in ln(2)(n+2), the second bracket may be under the ln.
            may_go_on = head.text in _LOGARITHMS and grouping.is_sum(row.ahead().args[0])
            argument = self.bracket(row)
            if row.next in ("^", "!") and self.choose(2):
                return self.postfix(argument, row), False
            while row.next == "(" and may_go_on and self.choose(2):
                argument = app("mul", argument, self.factor(row))
            return argument, True
        # Nobody writes sin 2x or cos πx for a multiple of sin 2 or cos π.
        is_angle = head.text in words.TRIGONOMETRIC and (
            row.at_number() or row.ahead().name == "pi"
        )
        argument = self.factor(row)
        while row.next not in _ENDS:
            is_operator = row.next in (*_TIMES, "/")
            if row.ahead(is_operator).text in (*_NAMED_OPERATORS, head.text):
                break
            goes_on = is_angle and bool(row.ahead().name)
            if (is_root and is_operator) or not (goes_on or self.choose(2)):
                break
            argument = self.extend(argument, row)
        return argument, False

    def apply(self, head: Node, subscript: Node | None, argument: Term) -> Term:
        if subscript is None:
            return app(words.PREFIX_FUNCTIONS[head.text], argument)
        if head.text == r"\surd":
            return app("pow", argument, app("div", number(1), self.argument(subscript)))
        if head.text != r"\log":
            raise NotAlgebra(f"{head.text} takes no subscript", subscript.at)
        return logarithm(argument, self.argument(subscript))

    def call(self, row: Cursor) -> Term:
        start, head = row.position, row.take()
        name, scripts = words.CALLS[head.text], row.scripts()
        if scripts and (name != "lambertw" or "^" in scripts):
            row.position = start
            return self.foreign(row)
        node = row.take()
        while node.closer == "}" and len(node.args[0]) == 1 and node.args[0][0].closer:
            node = node.args[0][0]
        if not node.closer or node.text not in (*ROUND, "{"):
            raise NotAlgebra(f"{name} needs its arguments in brackets", head.at)
        args = [self.term(part, node.at) for part in grouping.split(node.args[0], [","])[0]]
        if name == "lambertw" and len(args) == 1:
            args.append(_ungrouped(self.argument(scripts["_"])) if scripts else number(0))
        if len(args) != (FUNCTIONS[name] or max(len(args), 2)):
            raise NotAlgebra(f"{name} takes {FUNCTIONS[name] or 'several'} arguments", head.at)
        if name == "lambertw" and args[1] not in (number(0), number(-1)):
            raise NotAlgebra("the real branches of Lambert's W are 0 and -1", head.at)
        return App(name, tuple(args))

    def sum(self, row: Cursor) -> Term:
        head = row.take()
        index, low, high = sums.limits(head, row.scripts(), self.read)
        self.indices.append(index)
        try:
            summand = self.product(row)
            while row.next and sums.takes_next_term(row, index, self.choose):
                op = "add" if row.take().text == "+" else "sub"
                summand = app(op, summand, self.product(row))
        finally:
            self.indices.pop()
        return app("sum", summand, Var(index), low, high)

    def foreign(self, row: Cursor) -> Term:
        node = row.ahead()
        if node.text in words.BRACKETS or node.text == "{":
            if node.closer:
                raise NotAlgebra(f"{source([node])} is not algebra: give it a name", node.at)
            self.fail(f"{node.text} is never closed", row)
        if node.text in (*words.BRACKETS.values(), "}"):
            self.fail(f"{node.text} closes no bracket", row)
        if node.text in (*grouping.OPERATORS, "", "^", "!", "."):
            self.fail(f"a term is missing {f'before {node.text}' if node.text else 'here'}", row)
        if node.text in (",", ";", *SIGNS):
            raise NotAlgebra("pass each formula on its own, and conditions as givens", node.at)
        raise NotAlgebra(f"{source([node])} is not part of the algebra that pacsym reads", node.at)

    def fail(self, problem: str, row: Cursor) -> NoReturn:
        raise Unreadable(problem, row.ahead().at)


def logarithm(argument: Term, base: Term) -> Term:
    if base == number(2):
        return app("log2", argument)
    natural = app("log", argument)
    return natural if base == app("e") else app("div", natural, app("log", base))


def is_norm(node: Node) -> bool:
    """Whether this is a norm, perhaps typed as `||x||`."""
    inside = node.args[0] if node.closer else ()
    is_doubled = len(inside) == 1 and inside[0].text == node.text == r"\lvert"
    return node.text == r"\lVert" or (is_doubled and inside[0].at <= node.at + 1)


def _is_proper_fraction(node: Node) -> bool:
    found = node.text == r"\frac" and re.fullmatch(
        r"(\d{1,9})/(\d{1,9})", "/".join(map(source, node.args))
    )
    return bool(found and int(found[1]) < int(found[2]))


def _is_coefficient(name: str, bracket: Node) -> bool:
    r"""Whether a letter with a subscript multiplies the sum after it, as in `c_1(d + 1)`."""
    inside = bracket.args[0]
    if _ONE_PLUS.match(source(inside)) or source(inside).startswith(name_to_latex(name)):
        return True
    return bool(_COEFFICIENT.fullmatch(name)) and grouping.is_sum(inside[1:])


def _negated(term: Term) -> Term:
    """As in plain syntax, a leading minus belongs to the first factor."""
    match term:
        case App("mul" | "div" as op, (left, right)):
            return app(op, _negated(left), right)
    return app("neg", term)


def _ungrouped(term: Term) -> Term:
    if not isinstance(term, App):
        return term
    args = tuple(map(_ungrouped, term.args))
    return args[0] if term.op == "group" else App(term.op, args)

"""The plain syntax. Trusted, because a certificate's statement is read through it."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import NoReturn

from pacsym.kernel import limits
from pacsym.kernel.caching import memoised
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import (
    CONSTANTS,
    FUNCTIONS,
    SIGNS,
    App,
    Formula,
    Num,
    Term,
    Var,
    app,
    number,
)

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE]([-+]?[0-9]+))?")
_TOKEN = re.compile(rf"{_NUMBER.pattern}|{_NAME.pattern}|\*\*|[<>=!]=|=[<>]|\S")
_SPELLINGS = {"**": "^", "=": "==", "ln": "log", "epsilon": "eps", "varepsilon": "eps"}
_OPERATORS = {"+": "add", "-": "sub", "*": "mul", "/": "div"}
_ADVICE = {
    "!": "write factorial(n)",
    "|": "write abs(x)",
    "[": "use round brackets",
    "=<": "write <=",
    "=>": "write >=, or pass a hypothesis as a given",
    ",": "pass each condition on its own, and write numbers without commas",
    ")": "it closes no bracket",
    **dict.fromkeys(("and", "&"), "pass each condition on its own"),
}


@memoised
def parse(text: str) -> Term | Formula:
    """Read a term, or a chain of relations."""
    return _Parser(text).whole()


def parse_term(text: str) -> Term:
    parsed = parse(text)
    if isinstance(parsed, Formula):
        raise InputError(f"expected a term, but {text!r} is a relation")
    return parsed


def parse_formula(text: str) -> Formula:
    parsed = parse(text)
    if not isinstance(parsed, Formula):
        raise InputError(f"{text!r} has no relation: compare two sides with <=, <, >=, >, = or !=")
    return parsed


def parse_name(text: str) -> str:
    """Read the name of a variable."""
    if _NAME.fullmatch(text.strip()) and isinstance(parsed := parse(text), Var):
        return parsed.name
    raise InputError(f"{text!r} is not the name of a variable")


def check_height(term: Term) -> Term:
    """Refuse a term too deep for the recursive code that will walk it."""
    level = [term]
    for _ in range(limits.TERM_HEIGHT):
        level = [arg for node in level if isinstance(node, App) for arg in node.args]
        if not level:
            return term
    raise InputError(f"the formula nests more than {limits.TERM_HEIGHT} operations: split it up")


class _Parser:
    def __init__(self, text: str) -> None:
        if len(text) > limits.FORMULA_CHARACTERS:
            raise InputError(f"the formula is longer than {limits.FORMULA_CHARACTERS} characters")
        self.text = text
        self.tokens = [(_SPELLINGS.get(m[0], m[0]), m.start()) for m in _TOKEN.finditer(text)]
        self.tokens.append(("", len(text)))
        self.position = self.depth = 0

    @property
    def next(self) -> str:
        return self.tokens[self.position][0]

    def take(self) -> str:
        self.position += 1
        return self.tokens[self.position - 1][0]

    def fail(self, problem: str, position: int | None = None) -> NoReturn:
        column = self.tokens[self.position if position is None else position][1]
        start = max(0, column - 50)
        shown = "".join(c if c.isprintable() else " " for c in self.text[start : column + 30])
        raise InputError(f"{problem}\n  {shown}\n  {' ' * (column - start)}^")

    def unexpected(self, wanted: str) -> NoReturn:
        token = self.next
        if token in _ADVICE and not (token == ")" and self.depth):
            self.fail(f"unexpected {token!r}: {_ADVICE[token]}")
        if token == "(" or _NAME.match(token) or _NUMBER.match(token):
            self.fail(f"an operator is missing before {token[:20]!r}: products need *")
        self.fail(f"expected {wanted}, but found {repr(token) if token else 'the end'}")

    def whole(self) -> Term | Formula:
        terms, signs = [check_height(self.sum())], []
        while self.next in SIGNS:
            signs.append(self.take())
            terms.append(check_height(self.sum()))
        if self.next:
            self.unexpected("an operator")
        return Formula(tuple(terms), tuple(signs)) if signs else terms[0]

    def sum(self) -> Term:
        term = self.product()
        while self.next in ("+", "-"):
            term = app(_OPERATORS[self.take()], term, self.product())
        return term

    def product(self) -> Term:
        term = self.factor()
        while self.next in ("*", "/"):
            term = app(_OPERATORS[self.take()], term, self.factor())
        return term

    def factor(self) -> Term:
        self.depth += 1
        if self.depth > limits.BRACKET_DEPTH:
            self.fail(f"the formula nests more than {limits.BRACKET_DEPTH} levels deep")
        if self.next in ("+", "-"):
            term = app("neg", self.factor()) if self.take() == "-" else self.factor()
        else:
            term = self.primary()
            if self.next == "^":
                self.take()
                term = app("pow", term, self.factor())
        self.depth -= 1
        return term

    def primary(self) -> Term:
        if literal := _NUMBER.fullmatch(self.next):
            too_long = len(literal[0]) > limits.NUMBER_DIGITS
            if too_long or abs(int(literal[1] or 0)) > limits.DECIMAL_EXPONENT:
                self.fail("this number has too many digits: write it as a power, such as 10^9000")
            return Num(Fraction(self.take()))
        if self.next == "(":
            self.take()
            term = self.sum()
            self.close()
            return term
        if not _NAME.fullmatch(self.next):
            self.unexpected("a number, a name or a bracket")
        name = self.take()
        if name in CONSTANTS:
            return app(name)
        if self.next == "(":
            return self.call(name, self.position - 1)
        if name in FUNCTIONS and name != "gamma":
            self.fail(f"{name} is a function: write {name}(...)", self.position - 1)
        return Var(name)

    def close(self) -> None:
        if self.next != ")":
            self.unexpected("a closing bracket")
        self.take()

    def call(self, name: str, position: int) -> Term:
        if name not in FUNCTIONS:
            known = ", ".join(sorted(FUNCTIONS))
            self.fail(
                f"unknown function {name!r}: for a product write {name}*(...); "
                f"the functions are {known}",
                position,
            )
        args: list[Term] = []
        while not args or self.next == ",":
            self.take()
            args.append(self.sum())
        self.close()
        if name == "lambertw" and len(args) == 1:
            args.append(number(0))
        count = FUNCTIONS[name]
        if len(args) != count and (count or len(args) < 2):
            advice = ": for base b write log(x)/log(b)" if name == "log" else ""
            wanted = "1 argument" if count == 1 else f"{count or 'two or more'} arguments"
            self.fail(f"{name} takes {wanted}, not {len(args)}{advice}", position)
        if name == "lambertw" and args[1] not in (number(0), number(-1)):
            self.fail("the real branches of lambertw are 0 and -1", position)
        if name == "sum" and not isinstance(args[1], Var):
            self.fail("write sum(summand, index, low, high), with a name as the index", position)
        return App(name, tuple(args))

"""The plain syntax. Trusted, because a certificate's statement is read through it.

A word of the wider language is special only where a variable could not stand.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import NoReturn

from pacsym.kernel import limits
from pacsym.kernel.caching import memoised
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.functions import FORMAT_1
from pacsym.kernel.language.terms import (
    CONSTANTS,
    FUNCTIONS,
    INFINITY,
    SIGNS,
    App,
    Bind,
    Formula,
    Num,
    Term,
    Var,
    app,
    connect,
    is_scalar,
    number,
)

SHAPES = ("convex", "concave", "increasing", "decreasing", "lipschitz")
DECLARATIONS = (
    *("random", "event", "vector", "finite", "nonempty", "function", "independent", "constant"),
    *(*SHAPES, "iid", "let", "tends"),
)
CONDITIONS = (*SIGNS, "and", "or", "not", "in", "all", "any", "integer", "defined", "bounded")
_FORMAT_1_FUNCTIONS = (*FORMAT_1, "sum")
_SQUARE = {"E": 1, "Var": 1, "Cov": 2, "Pr": 1}
_ROUND = {
    **dict.fromkeys(("ind", "card", "norm", "subsets", "O", "Omega", "Theta"), 1),
    **dict.fromkeys(("integer", "defined", "bounded", "fixed"), 1),
    "dot": 2,
    "interval": 2,
    "prod": 4,
    "integral": 4,
}
_GENERATORS = {"max": "maximum", "min": "minimum"} | {
    name: name for name in ("sum", "prod", "sup", "all", "any", "set")
}

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_NUMBER = re.compile(r"(?:[0-9]+(?:\.(?!\.))?[0-9]*|\.[0-9]+)(?:[eE]([-+]?[0-9]+))?")
_TOKEN = re.compile(rf"\.\.+|{_NUMBER.pattern}|{_NAME.pattern}|\*\*|[<>=!]=|=[<>]|->|\S")
_SPELLINGS = {"**": "^", "=": "==", "ln": "log", "epsilon": "eps", "varepsilon": "eps"}
_OPERATORS = {"+": "add", "-": "sub", "*": "mul", "/": "div"}
_ADVICE = {
    "!": "write factorial(n)",
    "|": "write abs(x), or Pr[A given B]",
    "[": "use round brackets",
    "=<": "write <=",
    "=>": "write >=, or pass a hypothesis as a given",
    ",": "pass each condition on its own, and write numbers without commas",
    ")": "it closes no bracket",
    "&": "write and, or pass each condition on its own",
    "~": "no distribution has a name: state its moments or tails, and write iid X ~ Z for copies",
    "...": "write a range as 1..n",
    "for": "write all(... for i in 1..n), or sum(... for i in 1..n)",
    "given": "it belongs in Pr[A given B]; pass a hypothesis on its own",
}


@memoised
def parse(
    text: str, declared: frozenset[str] = frozenset(), format1: bool = False
) -> Term | Formula:
    """Read a term, a condition or a declaration. `declared` names the user's own functions.

    With `format1`, the syntax is the one that certificates of that format were written in.
    """
    parsed = _Parser(text, declared, format1).whole()
    if format1 and not is_scalar(parsed):
        raise InputError(f"{text[:80]!r} is not in the language of certificate format 1")
    return parsed


def parse_term(text: str, declared: frozenset[str] = frozenset(), format1: bool = False) -> Term:
    parsed = parse(text, declared, format1)
    if isinstance(parsed, Formula):
        raise InputError(f"expected a term, but {text!r} is a relation")
    return parsed


def parse_formula(
    text: str, declared: frozenset[str] = frozenset(), format1: bool = False
) -> Formula:
    parsed = parse(text, declared, format1)
    if not isinstance(parsed, Formula):
        raise InputError(f"{text!r} has no relation: compare two sides with <=, <, >=, >, = or !=")
    return parsed


def parse_name(text: str, format1: bool = False) -> str:
    """Read the name of a variable."""
    if _NAME.fullmatch(text.strip()) and isinstance(parsed := parse(text, format1=format1), Var):
        return parsed.name
    raise InputError(f"{text!r} is not the name of a variable")


def declared_functions(givens: Iterable[str]) -> frozenset[str]:
    """The functions that these texts declare or define. Givens come in any order."""
    names: list[str] = []
    for text in givens:
        tokens = _TOKEN.finditer(text[: limits.FORMULA_CHARACTERS])
        word, *rest = [_SPELLINGS.get(token[0], token[0]) for token in tokens] or [""]
        if word == "let" and rest[1:2] == ["("]:
            names += rest[:1]
        elif word in ("function", *SHAPES) and rest and _NAME.match(rest[0]):
            names += rest[: 1 if word == "lipschitz" else None : 2]
    return frozenset(names)


def check_height(term: Term) -> Term:
    """Refuse a term too deep for the recursive code that will walk it."""
    level = [term]
    for _ in range(limits.TERM_HEIGHT):
        level = [arg for node in level if isinstance(node, App) for arg in node.args]
        if not level:
            return term
    raise InputError(f"the formula nests more than {limits.TERM_HEIGHT} operations: split it up")


class _Parser:
    def __init__(self, text: str, declared: frozenset[str], format1: bool) -> None:
        if len(text) > limits.FORMULA_CHARACTERS:
            raise InputError(f"the formula is longer than {limits.FORMULA_CHARACTERS} characters")
        self.text, self.declared, self.format1 = text, declared, format1
        self.tokens = [(_SPELLINGS.get(m[0], m[0]), m.start()) for m in _TOKEN.finditer(text)]
        self.tokens += [("", len(text))] * 2
        self.position = self.depth = 0

    @property
    def next(self) -> str:
        return self.tokens[self.position][0]

    @property
    def after(self) -> str:
        return self.tokens[self.position + 1][0]

    def take(self) -> str:
        self.position += 1
        return self.tokens[self.position - 1][0]

    def accept(self, token: str) -> bool:
        return self.next == token and bool(self.take())

    def expect(self, token: str, wanted: str = "") -> None:
        if not self.accept(token):
            self.unexpected(wanted or repr(token))

    def fail(self, problem: str, position: int | None = None) -> NoReturn:
        column = self.tokens[self.position if position is None else position][1]
        start = max(0, column - 50)
        shown = "".join(c if c.isprintable() else " " for c in self.text[start : column + 30])
        raise InputError(f"{problem}\n  {shown}\n  {' ' * (column - start)}^")

    def unexpected(self, wanted: str) -> NoReturn:
        token = self.next
        if token in _ADVICE and not (token == ")" and self.depth):
            self.fail(f"unexpected {token!r}: {_ADVICE[token]}")
        if wanted[0] != "'" and (token == "(" or _NAME.match(token) or _NUMBER.match(token)):
            self.fail(f"an operator is missing before {token[:20]!r}: products need *")
        self.fail(f"expected {wanted}, but found {repr(token) if token else 'the end'}")

    def listed(self, item: Callable[[], Term], separator: str = ",") -> list[Term]:
        items = [item()]
        while self.accept(separator):
            items.append(item())
        return items

    def whole(self) -> Term | Formula:
        names_next = _NAME.match(self.after) and self.after not in ("and", "or", "in")
        declares = self.after == "->" or (self.next in DECLARATIONS[:-1] and names_next)
        term = self.declaration() if declares else self.condition()
        if self.next:
            self.unexpected("an operator")
        if not declares and not (isinstance(term, App) and term.op in CONDITIONS):
            return check_height(term)
        formula = Formula.of(term)
        return Formula(tuple(map(check_height, formula.terms)), formula.signs)

    def declaration(self) -> Term:
        if self.after == "->":
            variable = self.name()
            self.take()
            return app("tends", variable, self.sum())
        word = self.take()
        if word == "let":
            head: Term = self.name()
            if self.next in ("(", "["):
                op, closing = ("call", ")") if self.take() == "(" else ("entry", "]")
                head = app(op, head, *self.listed(self.name))
                self.expect(closing)
            self.accept(":")
            self.expect("==", "'='")
            return app(word, head, self.condition())
        if word in ("iid", "lipschitz"):
            name = self.name()
            self.expect("~" if word == "iid" else "with")
            return app(word, name, self.name() if word == "iid" else self.sum())
        names = self.listed(self.name)
        if self.next in ("[", "("):
            self.fail(f"declare the name alone, as in: {word} {self.tokens[1][0]}")
        return app(word, *names)

    def name(self) -> Var:
        if not _NAME.fullmatch(self.next):
            self.fail(f"expected a name, but found {repr(self.next) if self.next else 'the end'}")
        if self.next in (*CONSTANTS, "oo", "inf", "infinity") and self.after != "[":
            self.fail(f"{self.next} is a constant: choose another name")
        return Var(self.take())

    def condition(self) -> Term:
        """A condition, a domain or a term: the sorts tell them apart."""
        sides = self.listed(lambda: connect("and", *self.listed(self.relation, "and")), "or")
        return connect("or", *sides)

    def relation(self) -> Term:
        negations = 0
        while self.next == "not" and not self.format1 and re.match(r"[\w(.-]", self.after):
            negations += bool(self.take())
        term, links = self.domain(), []
        if self.accept("in"):
            links.append(app("in", term, self.domain()))
        elif (self.next, self.after) == ("not", "in"):
            self.position += 2
            links.append(app("not", app("in", term, self.domain())))
        else:
            while self.next in SIGNS:
                links.append(app(self.take(), term, term := self.sum()))
        term = connect("and", *links) if links else term
        for _ in range(negations):
            term = app("not", term)
        return term

    def domain(self) -> Term:
        if self.next == "Reals" and self.tokens[self.position - 1][0] == "in":
            return app(self.take())
        term = self.sum()
        return app("range", term, self.sum()) if self.accept("..") else term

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
            if self.accept("^"):
                term = app("pow", term, self.factor())
        self.depth -= 1
        return term

    def primary(self) -> Term:
        if literal := _NUMBER.fullmatch(self.next):
            too_long = len(literal[0]) > limits.NUMBER_DIGITS
            if too_long or abs(int(literal[1] or 0)) > limits.DECIMAL_EXPONENT:
                self.fail("this number has too many digits: write it as a power, such as 10^9000")
            return Num(Fraction(self.take()))
        if self.accept("("):
            term = self.condition()
            self.expect(")", "a closing bracket")
            return term
        if not _NAME.fullmatch(self.next):
            self.unexpected("a number, a name or a bracket")
        position, name = self.position, self.take()
        is_function = name in _FORMAT_1_FUNCTIONS and name != "gamma"
        if self.next == "[" and not is_function:
            if name in FUNCTIONS and name not in ("gamma", "Phi"):
                self.fail(f"{name} is a function: write {name}(...)", position)
            return self.call(name, position, "]")
        if name in CONSTANTS:
            return app(name)
        if self.next == "(":
            return self.call(name, position, ")")
        if is_function:
            self.fail(f"{name} is a function: write {name}(...)", position)
        return INFINITY if name in ("oo", "inf", "infinity") and not self.format1 else Var(name)

    def call(self, name: str, position: int, closing: str) -> Term:
        is_own = name not in _SQUARE if closing == "]" else name in self.declared
        counts = {**FUNCTIONS, **_ROUND, **_SQUARE}
        known = _FORMAT_1_FUNCTIONS if self.format1 else [*counts, *_GENERATORS]
        if not is_own and name not in known:
            listed = ", ".join(sorted(FUNCTIONS))
            self.fail(
                f"unknown function {name!r}: for a product write {name}*(...), or declare it "
                f"with the given 'function {name}'; the functions are {listed}",
                position,
            )
        self.take()
        args = self.listed(self.condition)
        if not is_own and name in _GENERATORS and len(args) == 1 and self.next == "for":
            return self.generator(_GENERATORS[name], args[0])
        given = [self.condition()] if name == "Pr" and self.accept("given") else []
        self.expect(closing, "a closing bracket")
        if is_own:
            return app("entry" if closing == "]" else "call", Var(name), *args)
        if name not in counts:
            self.fail(f"write {name}(... for i in 1..n)", position)
        if name == "lambertw" and len(args) == 1:
            args.append(number(0))
        count = counts[name]
        if len(args) != count and (count or len(args) < 2):
            advice = {"log": ": for base b write log(x)/log(b)", "Pr": ": join events with and"}
            wanted = "1 argument" if count == 1 else f"{count or 'two or more'} arguments"
            self.fail(f"{name} takes {wanted}, not {len(args)}{advice.get(name, '')}", position)
        if name == "lambertw" and args[1] not in (number(0), number(-1)):
            self.fail("the real branches of lambertw are 0 and -1", position)
        if count == 4 and not isinstance(args[1], Var):
            self.fail(f"write {name}(term, index, low, high), with a name as the index", position)
        return app(name, *args, *given)

    def generator(self, kind: str, body: Term) -> Term:
        clauses = []
        while self.accept("for"):
            variable = self.name().name
            self.expect("in")
            domain = self.domain()
            conditions = self.listed(self.condition, "if") if self.accept("if") else []
            clauses.append((variable, domain, connect("and", *conditions) if conditions else None))
        self.expect(")", "a closing bracket")
        for clause in reversed(clauses):
            body = Bind(kind, *clause, body).term
        return body

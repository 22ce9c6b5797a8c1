"""Reading and writing the lines of a derivation, which may go beyond the language of claims.

Whatever the kernel cannot read, such as `growth(2*m)` or an integral, is hidden behind a
variable. What is proved for every value of that variable holds for the hidden value too.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import sympy
from sympy.core.function import AppliedUndef

from pacsym.derivation.steps import Line
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.functions import FORMAT_1
from pacsym.kernel.language.parser import parse_name
from pacsym.kernel.language.terms import (
    App,
    Formula,
    Term,
    Var,
    substitute,
    subterms,
    variables,
)
from pacsym.syntax.latex.names import name_to_latex
from pacsym.syntax.latex.printer import to_latex
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import read, read_term
from pacsym.syntax.sympy_reader import is_scalar_operation
from pacsym.syntax.sympy_symbols import symbols_of
from pacsym.syntax.sympy_terms import to_sympy

_CALL = re.compile(r"\b([A-Za-z_]\w*)\s*\(")
# The suffix keeps a stand-in apart from the user's variables.
_STAND_IN = re.compile(r"\bhidden_[0-9a-f]{12}\b")
_TYPESET_STAND_IN = re.compile(r"\\mathit\{hidden\\_([0-9a-f]{12})\}")
_NOTHING_BINDS = re.compile(r"\s*($|[}+\-=<>)]|\\(le|ge|ne|right)\b)")


@dataclass(frozen=True)
class Hidden:
    expr: sympy.Expr
    text: str
    latex: str
    # Of a function about which nothing is known. Otherwise the expression has a definite value.
    function: str | None = None
    # Whether the LaTeX needs brackets before a factor or under an exponent.
    is_open: bool = False


def terms_of(line: Line) -> tuple[Term, ...]:
    return line.terms if isinstance(line, Formula) else (line,)


class Notation:
    def __init__(self, quantities: Mapping[str, str], syntax: str) -> None:
        if not isinstance(quantities, Mapping) or not all(
            isinstance(label, str) for label in quantities.values()
        ):
            raise InputError(r'quantities maps names to LaTeX, as in {"P": r"\Pr[A]"}')
        self.labels = {parse_name(str(name)): label for name, label in quantities.items()}
        self.syntax = syntax
        self.symbols: dict[str, sympy.Symbol] = {}
        self.hidden: dict[str, Hidden] = {}

    def conceal(self, item: object) -> object:
        """The item with a stand-in for each part that `read` could not take."""
        if isinstance(item, str):
            return self.conceal_text(item)
        if not isinstance(item, sympy.Basic) or isinstance(item, sympy.logic.boolalg.BooleanAtom):
            return item
        self.symbols = symbols_of(item, *self.symbols.values())
        parts = {part: self._hide(part) for part in _unreadable_parts(item)}
        if not parts:
            return item
        with sympy.evaluate(False):
            return item.xreplace({part: sympy.Symbol(name) for part, name in parts.items()})

    def read(self, item: object, given: tuple[Formula, ...] = ()) -> Line:
        line = read(self.conceal(item), self.syntax, given)
        for part in (part for term in terms_of(line) for part in subterms(term)):
            match part:
                case App("sum", (summand, Var(index), _, _)):
                    for hidden in self.hidden_in(summand):
                        if index in symbols_of(hidden.expr):
                            raise InputError(
                                f"{hidden.text} depends on the index {index}: "
                                "make the whole sum one quantity, or write it in SymPy"
                            )
        return line

    def hidden_in(self, *lines: Line) -> list[Hidden]:
        return [self.hidden[name] for name in _variables(lines) if name in self.hidden]

    def is_algebra(self, *lines: Line) -> bool:
        """Whether the lines are about their variables alone, with nothing opaque."""
        return not any(name in self.hidden or name in self.labels for name in _variables(lines))

    def refuse_calculus(self, *lines: Line) -> None:
        # An integral or a limit may be infinite, so it cannot pass for a real variable.
        for hidden in self.hidden_in(*lines):
            if hidden.function is None:
                raise InputError(
                    f"{hidden.text} is outside what can be proved: "
                    "it can appear only in computed and cited steps"
                )

    def adopt(self, other: Notation) -> None:
        for name, label in other.labels.items():
            if self.labels.get(name, label) != label:
                raise InputError(f"{name} stands for different quantities in the two derivations")
        self.labels |= other.labels
        self.hidden = other.hidden | self.hidden

    def to_sympy(self, line: Line, evaluate: bool = False) -> sympy.Basic:
        hidden = {name: part.expr for name, part in self.hidden.items()}
        return to_sympy(line, symbols=self.symbols | hidden, evaluate=evaluate)

    def text(self, line: Line) -> str:
        return self.reveal(to_plain(line)).replace(" == ", " = ")

    def reveal(self, text: str) -> str:
        return _STAND_IN.sub(
            lambda m: self.hidden[m[0]].text if m[0] in self.hidden else m[0], text
        )

    def latex(self, line: Line) -> str:
        shown = self.hidden | {
            _stand_in(name): Hidden(sympy.Symbol(name), name, label)
            for name, label in self.labels.items()
        }
        renamed = {name: Var(_stand_in(name)) for name in self.labels}
        terms = tuple(substitute(term, renamed) for term in terms_of(line))
        latex = to_latex(Formula(terms, line.signs) if isinstance(line, Formula) else terms[0])

        def label(match: re.Match[str]) -> str:
            if (part := shown.get(f"hidden_{match[1]}")) is None:
                return match[0]
            if part.is_open and not _NOTHING_BINDS.match(latex, match.end()):
                return rf"\left({part.latex}\right)"
            return "{" + part.latex + "}"

        return _TYPESET_STAND_IN.sub(label, latex)

    def conceal_text(self, text: str) -> str:
        # From the right, so that inner calls go first and earlier positions stay valid.
        for call in reversed(list(_CALL.finditer(text))):
            if call[1] in self.labels and call[1] not in (*FORMAT_1, "sum"):
                arguments, end = _arguments(text, call.end())
                name = self._hide_call(call[1], [read_term(a, self.syntax) for a in arguments])
                text = text[: call.start()] + name + text[end:]
        return text

    def _hide(self, expr: sympy.Expr) -> str:
        if isinstance(expr, AppliedUndef):
            return self._hide_call(expr.name, [read_term(self.conceal(a)) for a in expr.args])
        latex = sympy.latex(expr, ln_notation=True)
        is_open = not (expr.is_Function or expr.is_Atom)
        name = _stand_in(sympy.srepr(expr))
        self.hidden[name] = Hidden(expr, str(expr).replace("**", "^"), latex, is_open=is_open)
        return name

    def _hide_call(self, function: str, arguments: list[Term]) -> str:
        label = self.labels.get(function) or name_to_latex(function)
        hidden = Hidden(
            sympy.Function(function)(*(self.to_sympy(a, evaluate=True) for a in arguments)),
            f"{function}({', '.join(map(self.text, arguments))})",
            rf"{label}\mathopen{{}}\left({', '.join(map(self.latex, arguments))}\right)",
            function,
        )
        # SymPy's order of factors and summands makes growth(2*m) and growth(m*2) one quantity.
        name = _stand_in(f"{function}{[to_sympy(a, evaluate=True) for a in arguments]}")
        self.hidden.setdefault(name, hidden)
        return name


def _variables(lines: tuple[Line, ...]) -> tuple[str, ...]:
    return variables(*(term for line in lines for term in terms_of(line)))


def _stand_in(key: str) -> str:
    return "hidden_" + hashlib.sha256(key.encode()).hexdigest()[:12]


def _unreadable_parts(expr: sympy.Basic) -> Iterator[sympy.Expr]:
    """The largest subexpressions that have no term."""
    if isinstance(expr, sympy.Expr) and not is_scalar_operation(expr):
        yield expr
        return
    inner = [part for argument in expr.args for part in _unreadable_parts(argument)]
    if isinstance(expr, sympy.Sum) and any(
        part.is_infinite or part.has(*expr.variables) for part in inner
    ):
        yield expr
    else:
        yield from inner


def _arguments(text: str, start: int) -> tuple[list[str], int]:
    """The arguments of the call whose bracket opens just before `start`, and where it ends."""
    depth, commas = 0, [start - 1]
    for position, character in enumerate(text[start:], start):
        if character == "," and not depth:
            commas.append(position)
        depth += (character == "(") - (character == ")")
        if depth < 0:
            ends = [*commas[1:], position]
            return [text[a + 1 : b] for a, b in zip(commas, ends, strict=True)], position + 1
    raise InputError(f"a bracket is never closed in {text!r}")

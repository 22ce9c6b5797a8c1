"""Reading and writing the lines of a derivation, which may go beyond the language of claims.

A quantity such as `growth(2*m)`, or a SymPy object with no term such as a limit, is hidden behind
a variable. What is proved for every value of that variable holds for the hidden value too.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass

import sympy
from sympy.core.function import AppliedUndef

from pacsym.derivation.steps import Line
from pacsym.kernel.errors import InputError, Rejected, Undecided
from pacsym.kernel.language.functions import FORMAT_1
from pacsym.kernel.language.parser import parse, parse_name
from pacsym.kernel.language.terms import (
    App,
    Formula,
    Term,
    Var,
    binding,
    is_scalar,
    parameters,
    substitute,
    variables,
)
from pacsym.kernel.normal.context import Context
from pacsym.kernel.normal.normaliser import Normaliser
from pacsym.syntax.declared import AnyLine, Declared, is_declaration, mapped, terms_of
from pacsym.syntax.latex.names import name_to_latex
from pacsym.syntax.latex.printer import Label, to_latex
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import read_together
from pacsym.syntax.sympy_reader import has_term
from pacsym.syntax.sympy_symbols import name_of, symbols_of
from pacsym.syntax.sympy_terms import to_sympy

# The digits keep a stand-in apart from the user's variables.
_STAND_IN = re.compile(r"\bhidden_[0-9a-f]{12}\b")


@dataclass(frozen=True)
class Hidden:
    expr: sympy.Expr
    text: str
    label: Label
    # Of a function about which nothing is known. Otherwise the expression has a definite value.
    function: str | None = None
    arguments: tuple[Term, ...] = ()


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
        # What has been typed, to be read again beside each new line: a name means one thing.
        self.texts: tuple[str, ...] = ()

    def fork(self) -> Notation:
        """A copy for a new step, so that a step that fails leaves nothing behind."""
        other = copy(self)
        other.labels, other.hidden = dict(self.labels), dict(self.hidden)
        return other

    def read(
        self, items: Sequence[object], given: Sequence[object], integers: object
    ) -> tuple[list[Line], tuple[Formula, ...], tuple[str, ...]]:
        """The lines, the givens and the integers, with what new symbols and letters bring."""
        items, given = [*map(self.conceal, items)], [*map(self.conceal, given)]
        calls = [i.atoms(AppliedUndef) for i in (*items, *given) if isinstance(i, sympy.Basic)]
        undefined = {name_of(sympy.Symbol(call.name)) for found in calls for call in found}
        known = Declared(functions=frozenset(undefined) | self.functions)
        everything = [*items, *self.texts, *self.symbols.values()]
        lines, formulas, names = read_together(everything, given, integers, self.syntax, known)
        self.texts += tuple(item for item in items if isinstance(item, str))
        self.texts += tuple(g for g in given if isinstance(g, str) and not g.isascii())
        declared = Declared.of([*formulas, *filter(is_declaration, lines[: len(items)])])
        hidden = [self._hide_calls(line, declared) for line in lines[: len(items)]]
        return hidden, tuple(self._hide_calls(f, declared) for f in formulas), names

    def conceal(self, item: object) -> object:
        """The item with a stand-in for each SymPy part that has no term."""
        if not isinstance(item, sympy.Basic) or isinstance(item, sympy.logic.boolalg.BooleanAtom):
            return item
        self.symbols = symbols_of(item, *self.symbols.values())
        parts = {part: self._hide(part) for part in _parts_without_term(item)}
        if not parts:
            return item
        with sympy.evaluate(False):
            return item.xreplace({part: sympy.Symbol(name) for part, name in parts.items()})

    def hidden_in(self, *lines: Line) -> list[Hidden]:
        """What is hidden in the lines, and in the arguments of that."""
        found = [self.hidden[name] for name in _variables(lines) if name in self.hidden]
        return found + [inner for part in found for inner in self.hidden_in(*part.arguments)]

    def is_algebra(self, *lines: Line) -> bool:
        """Whether the lines are about their variables alone, with nothing opaque."""
        return not any(name in self.hidden or name in self.labels for name in _variables(lines))

    def is_definite(self, *lines: Line) -> bool:
        """Whether the variables fix the lines' values: there may be calculus, but no quantity."""
        parts = self.hidden_in(*lines)
        names = {*_variables(lines), *symbols_of(*(part.expr for part in parts))}
        return not names & self.labels.keys() and not any(p.expr.has(AppliedUndef) for p in parts)

    def refuse_calculus(self, *lines: Line) -> None:
        # A limit may be infinite, so it cannot pass for a real variable.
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

    def to_sympy(
        self, line: Line, evaluate: bool = False, given: Sequence[Formula] = ()
    ) -> sympy.Basic:
        hidden = {name: part.expr for name, part in self.hidden.items()}
        return to_sympy(line, symbols=self.symbols | hidden, evaluate=evaluate, given=given)

    def text(self, line: Line) -> str:
        return self.reveal(to_plain(line)).replace(" == ", " = ")

    def reveal(self, text: str) -> str:
        return _STAND_IN.sub(
            lambda m: self.hidden[m[0]].text if m[0] in self.hidden else m[0], text
        )

    def revealed(self, line: AnyLine) -> AnyLine:
        """With each hidden call written as a call again."""
        return mapped(line, lambda term: substitute(term, self.calls_in(term)))

    def calls_in(self, *lines: Line) -> dict[str, Term]:
        parts = ((name, self.hidden.get(name)) for name in _variables(lines))
        return {
            name: App("call", (Var(part.function), *map(self.revealed, part.arguments)))
            for name, part in parts
            if part and part.function
        }

    def latex(self, line: Line) -> str:
        labels = {name: Label(label) for name, label in self.labels.items()}
        return to_latex(line, labels | {name: part.label for name, part in self.hidden.items()})

    def latex_of_text(self, text: str, declared: Declared) -> str:
        """A formula in plain syntax that stands in prose."""
        scratch = self.fork()
        line = parse(text, self.functions | declared.functions)
        return scratch.latex(scratch._hide_calls(line, declared))

    @property
    def functions(self) -> frozenset[str]:
        return frozenset(self.labels).difference(FORMAT_1, ["sum"])

    def _hide_calls(self, line: AnyLine, declared: Declared) -> AnyLine:
        """Hide each call of a function that no given declares."""

        def hide(term: Term, varying: frozenset[str]) -> Term:
            if not isinstance(term, App):
                return term
            inner = varying | {bind.variable} if (bind := binding(term)) else varying
            if term.op == "let":
                varying |= set(parameters(term.args[0]))
            args = [hide(arg, varying if place else inner) for place, arg in enumerate(term.args)]
            match term.op, args:
                case "call", [Var(name), *arguments] if name not in declared.functions:
                    for index in sorted(varying.intersection(variables(*arguments))):
                        kind = "random quantity" if index in declared.random else "index"
                        raise InputError(
                            f"{self.text(term)} depends on the {kind} {index}: "
                            f"add the given 'function {name}'"
                        )
                    return Var(self._hide_call(name, arguments))
            return App(term.op, tuple(args))

        return mapped(line, lambda term: hide(term, declared.random | declared.events))

    def _hide(self, expr: sympy.Expr) -> str:
        label = Label(sympy.latex(expr, ln_notation=True), not (expr.is_Function or expr.is_Atom))
        name = _stand_in(sympy.srepr(expr))
        self.hidden[name] = Hidden(expr, str(expr).replace("**", "^"), label)
        return name

    def _hide_call(self, function: str, arguments: list[Term]) -> str:
        label = self.labels.get(function) or name_to_latex(function)
        hidden = Hidden(
            sympy.Function(function)(*(self.to_sympy(a, is_total(a)) for a in arguments)),
            f"{function}({', '.join(map(self.text, arguments))})",
            Label(rf"{label}\mathopen{{}}\left({', '.join(map(self.latex, arguments))}\right)"),
            function,
            tuple(arguments),
        )
        name = _stand_in(f"{function}{[_normal_form(a) or _ordered(a) for a in arguments]}")
        self.hidden.setdefault(name, hidden)
        return name


def partial_arguments(parts: Sequence[Hidden]) -> list[Term]:
    """The arguments of hidden calls that may have no value."""
    return [*dict.fromkeys(arg for part in parts for arg in part.arguments if not is_total(arg))]


def is_total(term: Term) -> bool:
    return bool(_normal_form(term))


def _normal_form(term: Term) -> str:
    """The kernel's, if it holds with no condition. So `growth(m + m)` is `growth(2*m)`."""
    with suppress(Rejected, Undecided):
        if is_scalar(term):
            normaliser = Normaliser(Context())
            poly = normaliser.term(term, {})
            return "" if normaliser.goals else poly.text
    return ""


def _ordered(term: Term) -> str:
    """The term as typed, but for the order of its summands and factors."""
    if not isinstance(term, App) or not term.args:
        return to_plain(term)
    if term.op not in ("add", "mul"):
        return f"{term.op}({', '.join(map(_ordered, term.args))})"
    return f"{term.op}({', '.join(sorted(map(_ordered, _operands(term.op, term))))})"


def _operands(op: str, term: Term) -> list[Term]:
    if isinstance(term, App) and term.op == op:
        return [operand for arg in term.args for operand in _operands(op, arg)]
    return [term]


def _variables(lines: tuple[Line, ...]) -> tuple[str, ...]:
    return variables(*(term for line in lines for term in terms_of(line)))


def _stand_in(key: str) -> str:
    return "hidden_" + hashlib.sha256(key.encode()).hexdigest()[:12]


def _parts_without_term(expr: sympy.Basic) -> Iterator[sympy.Expr]:
    """The largest subexpressions that have no term."""
    if isinstance(expr, sympy.Expr) and not has_term(expr):
        yield expr
    elif isinstance(expr, sympy.Sum | sympy.Product | sympy.Integral):
        ends = [end for span in expr.limits for end in span[1:] if not end.is_infinite]
        inner = [part for arg in (expr.function, *ends) for part in _parts_without_term(arg)]
        moving = [*inner, *expr.function.atoms(AppliedUndef)]
        yield from [expr] if any(part.has(*expr.variables) for part in moving) else inner
    elif not isinstance(expr, sympy.Indexed):
        yield from (part for argument in expr.args for part in _parts_without_term(argument))

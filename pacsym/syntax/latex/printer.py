"""Terms to LaTeX. The reader reads the text back as the same term.

Where two terms look alike in print, such as `(-a)*b` and `-(a*b)`, braces tell them apart.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from pacsym.kernel.language.terms import App, Formula, Num, Relation, Term, Var, subterms
from pacsym.syntax.latex.names import FUNCTION_LETTERS, GREEK, name_to_latex, other_meaning
from pacsym.syntax.plain import decimal, to_plain

LATEX_SIGNS = {"<": "<", "<=": r"\le", "==": "=", "!=": r"\ne", ">=": r"\ge", ">": ">"}

_OPERATORS = {
    "log": r"\ln",
    "log2": r"\log_{2}",
    "gamma": r"\Gamma",
    **{name: f"\\{name}" for name in ("exp", "sinh", "cosh", "tanh", "min", "max")},
}
_FENCES = {
    "abs": (r"\lvert ", r" \rvert"),
    "floor": (r"\lfloor ", r" \rfloor"),
    "ceil": (r"\lceil ", r" \rceil"),
}
_TALL = re.compile(r"\\(frac|binom|sum)")
_LONGEST_EXPONENT = 16


def to_latex(item: Term | Relation | Formula) -> str:
    r"""Write a term, relation or chain, without dollars.

    >>> from pacsym.kernel.language.parser import parse
    >>> print(to_latex(parse("2*exp(-eps*m/2) <= log(1/delta)")))
    2 e^{-\varepsilon m/2} \le \ln \frac{1}{\delta}
    """
    if isinstance(item, Relation):
        item = Formula((item.left, item.right), (item.sign,))
    if isinstance(item, Formula):
        links = (f" {LATEX_SIGNS[r.sign]} {to_latex(r.right)}" for r in item.relations)
        return to_latex(item.terms[0]) + "".join(links)
    return _Place().write(item)


def _op(term: Term) -> str:
    return term.op if isinstance(term, App) else ""


def _fenced(text: str, left: str = "(", right: str = ")") -> str:
    if _TALL.search(text):
        return rf"\left{left}{text}{right.replace(right.strip(), '')}\right{right.strip()}"
    return left + text + right


def _is_negative(term: Term) -> bool:
    while isinstance(term, App) and term.op in ("mul", "div"):
        term = term.args[0]
    return _op(term) == "neg"


def _without_minus(term: Term) -> Term:
    """A negative term without the minus of its first factor, whose extent stays marked."""
    assert isinstance(term, App)
    if term.op == "neg":
        return App("group", term.args)
    return App(term.op, (_without_minus(term.args[0]), term.args[1]))


def _is_symbol(term: Term) -> bool:
    if isinstance(term, Num):
        return "e" not in decimal(term.value)
    return isinstance(term, Var) or not term.args


def _last_factor(term: Term) -> Term:
    while isinstance(term, App) and term.op in ("mul", "group"):
        term = term.args[-1]
    return term


def _needs_dot(left: Term, right_text: str) -> bool:
    """Whether, side by side, two factors would look like one number or like a function call."""
    last, right_text = _last_factor(left), right_text.lstrip("{")
    if right_text[0].isdigit():
        return True
    if isinstance(last, Num):
        return right_text.startswith(r"\frac") or not _is_symbol(last)
    if not right_text.startswith(("(", r"\left(")):
        return False
    if isinstance(last, App) and last.op == "pow":
        last = last.args[0]
    if isinstance(last, Var):
        return last.name in FUNCTION_LETTERS or not (len(last.name) == 1 or last.name in GREEK)
    return _op(last) in (*_OPERATORS, "lambertw") and _op(last) not in ("min", "max")


@dataclass(frozen=True)
class _Place:
    """Where a term stands, which decides the brackets that it needs."""

    indices: frozenset[str] = frozenset()
    in_script: bool = False
    before_term: bool = False
    before_factor: bool = False

    @property
    def enclosed(self) -> _Place:
        return _Place(self.indices, self.in_script)

    def bracketed(self, term: Term) -> str:
        return _fenced(self.enclosed.write(term))

    def script(self, term: Term) -> str:
        return "{" + _Place(self.indices, in_script=True).write(term) + "}"

    def write(self, term: Term) -> str:
        if _is_negative(term):
            return "-" + self.write(_without_minus(term))
        match term:
            case App("add" | "sub" as op, (left, right)):
                first = replace(self, before_term=_op(right) != "sum").write(left)
                is_loose = _op(right) in ("add", "sub") or _is_negative(right)
                second = self.bracketed(right) if is_loose else self.write(right)
                return f"{first} {'+' if op == 'add' else '-'} {second}"
            case App("div", (top, bottom)) if self.in_script and _op(top) != "div":
                numerator = replace(self, before_factor=True).product(top)
                is_tight = _is_symbol(bottom) or _op(bottom) in ("pow", "sqrt")
                return f"{numerator}/{self.write(bottom) if is_tight else self.bracketed(bottom)}"
        return self.product(term)

    def product(self, term: Term) -> str:
        match term:
            case App("mul", (left, right)):
                first = replace(self, before_factor=True).product(left)
                second = self.factor(right)
                return first + (r" \cdot " if _needs_dot(left, second) else " ") + second
        return self.factor(term)

    def factor(self, term: Term) -> str:
        if _is_negative(term):
            return self.bracketed(term)
        match term:
            case Num(value):
                digits, _, exponent = decimal(value).partition("e")
                return rf"{digits} \times 10^{{{exponent}}}" if exponent else digits
            case Var(name):
                return name_to_latex(name, self.indices)
            case App("group", (App("div") as inner,)) if not _is_negative(inner):
                return "{" + self.factor(inner) + "}"
            case App("group", (inner,)):
                return self.factor(inner)
            case App("mul"):
                return "{" + self.product(term) + "}"
            case App("add" | "sub"):
                return self.bracketed(term)
            case App("div", (top, bottom)):
                return rf"\frac{{{self.numerator(top)}}}{{{self.enclosed.write(bottom)}}}"
            case App("pow", (Var(name) as base, top)) if other_meaning(name, to_plain(top)):
                return f"{{{self.factor(base)}}}^{self.script(top)}"
            case App("pow", (base, exponent)):
                return f"{self.base(base)}^{self.script(exponent)}"
            case App("sum") if self.before_term or self.before_factor:
                return self.bracketed(term)
            case App("sum", (summand, Var(index), low, high)):
                inside = _Place(self.indices | {index}, self.in_script)
                start = f"{name_to_latex(index, self.indices)}={self.script(low)[1:-1]}"
                return rf"\sum_{{{start}}}^{self.script(high)} {inside.product(summand)}"
        return self.function(term.op, term.args)

    def numerator(self, term: Term) -> str:
        match term:
            case App("group", (App("add" | "sub") as inner,)):
                term = inner
        return _Place(self.indices).write(term)

    def base(self, term: Term) -> str:
        if _op(term) == "e":
            return "{e}"  # A bare e^x is exp(x).
        if _is_symbol(term):
            text = self.factor(term)
            return f"{{{text}}}" if text.endswith(("'", "^{*}")) else text
        if _op(term) in (*_FENCES, "binomial", "min", "max"):
            return self.factor(term)
        return self.bracketed(term)

    def function(self, op: str, args: tuple[Term, ...]) -> str:
        match op, args:
            case _, ():
                return GREEK.get(op, op)
            case "factorial", (argument,):
                return self.base(argument) + "!"
            case "exp", (argument,) if self.fits_exponent(argument):
                return "e^" + self.script(argument)
            case "log" | "log2", (argument,) if not self.before_factor and self.is_bare(argument):
                return f"{_OPERATORS[op]} {self.factor(argument)}"
            case "lambertw", (argument, branch):
                return rf"\operatorname{{W}}_{self.script(branch)}{self.bracketed(argument)}"
        written = [self.enclosed.write(argument) for argument in args]
        if op in _FENCES:
            return _fenced(written[0], *_FENCES[op])
        if op in ("sqrt", "binomial"):
            return (r"\sqrt" if op == "sqrt" else r"\binom") + "".join(f"{{{w}}}" for w in written)
        return _OPERATORS[op] + _fenced(", ".join(written))

    def fits_exponent(self, term: Term) -> bool:
        parts = list(subterms(term))
        is_flat = not any(_op(part) in ("sum", "binomial", "exp") for part in parts)
        return (
            is_flat and len(parts) <= _LONGEST_EXPONENT and sum(_op(p) == "div" for p in parts) < 2
        )

    def is_bare(self, argument: Term) -> bool:
        """Whether a logarithm of this needs no brackets."""
        is_fraction = _op(argument) == "div" and not (self.in_script or _is_negative(argument))
        return is_fraction or _is_symbol(argument)

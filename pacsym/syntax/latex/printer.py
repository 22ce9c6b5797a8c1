"""Terms to LaTeX. The reader reads the text back as the same term.

Where two terms look alike in print, such as `(-a)*b` and `-(a*b)`, braces tell them apart.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pacsym.kernel.language.terms import (
    App,
    Bind,
    Formula,
    Num,
    Relation,
    Term,
    Var,
    binding,
    subterms,
    variables,
)
from pacsym.syntax.indices import binders
from pacsym.syntax.latex.names import (
    FUNCTION_LETTERS,
    GREEK,
    name_to_latex,
    other_meaning,
    raised_meaning,
)
from pacsym.syntax.latex.phrases import LATEX_SIGNS as LATEX_SIGNS
from pacsym.syntax.latex.phrases import PHRASES, limits, phrase
from pacsym.syntax.plain import decimal, to_plain
from pacsym.syntax.spellings import SPELLINGS, spelling

_BINDERS = {"sum": r"\sum", "prod": r"\prod", "integral": r"\int"}
_BINDERS |= {"maximum": r"\max", "minimum": r"\min", "sup": r"\sup"}
_SQUARE = {"E": r"\mathbb{E}", "Pr": r"\Pr", "ind": r"\mathbf{1}"}
_SQUARE |= {name: rf"\operatorname{{{name}}}" for name in ("Var", "Cov")}
_FENCES = {
    **{op: tuple(SPELLINGS[op].latex.split("#")) for op in ("abs", "floor", "ceil")},
    "card": (r"\lvert ", r" \rvert"),
    "norm": (r"\lVert ", r" \rVert"),
    "dot": (r"\langle ", r" \rangle"),
}
_ORDERS = {"O": "O", "Omega": r"\Omega", "Theta": r"\Theta"}
_TALL = re.compile(r"\\(frac|binom|sum|prod|int|big)")
_LONGEST_EXPONENT = 16


class Label(NamedTuple):
    """LaTeX to show in place of a name."""

    latex: str
    # Whether it needs brackets before a factor or under an exponent.
    is_open: bool = False


def to_latex(item: Term | Relation | Formula, labels: Mapping[str, Label] | None = None) -> str:
    r"""Write a term, a condition or a declaration, without dollars.

    >>> from pacsym.kernel.language.parser import parse
    >>> print(to_latex(parse("2*exp(-eps*m/2) <= log(1/delta)")))
    2 e^{-\varepsilon m/2} \le \ln \frac{1}{\delta}
    >>> print(to_latex(parse("Pr[any(A[h] for h in H)] <= card(H)*p")))
    \Pr\left[\bigcup_{h \in H} A_{h}\right] \le \lvert H \rvert p
    """
    if isinstance(item, Relation):
        item = Formula((item.left, item.right), (item.sign,))
    term = item.condition if isinstance(item, Formula) else item
    return _Place(labels or {}, frozenset(bind.variable for bind in binders([term]))).write(term)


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
    if _op(last) in ("entry", "call", "E", "Var"):
        return True
    if isinstance(last, Var):
        if last.name == "Phi":
            return True
        return last.name in FUNCTION_LETTERS or not (len(last.name) == 1 or last.name in GREEK)
    is_operator = _op(last) in SPELLINGS and "#" not in SPELLINGS[_op(last)].latex
    return is_operator and _op(last) not in ("min", "max")


@dataclass(frozen=True)
class _Place:
    """Where a term stands, which decides the brackets that it needs."""

    labels: Mapping[str, Label] = field(default_factory=dict)
    indices: frozenset[str] = frozenset()
    in_script: bool = False
    before_term: bool = False
    before_factor: bool = False

    @property
    def enclosed(self) -> _Place:
        return _Place(self.labels, self.indices, self.in_script)

    def bracketed(self, term: Term) -> str:
        return _fenced(self.enclosed.write(term))

    def script(self, term: Term) -> str:
        return "{" + _Place(self.labels, self.indices, in_script=True).write(term) + "}"

    def write(self, term: Term) -> str:
        if _is_negative(term):
            return "-" + self.write(_without_minus(term))
        match term:
            case App(op, _) if op in PHRASES:
                return phrase(term, self.enclosed.write)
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
            case Var(name) if name in self.labels:
                label = self.labels[name]
                is_loose = label.is_open and self.before_factor
                return rf"\left({label.latex}\right)" if is_loose else f"{{{label.latex}}}"
            case Var(name):
                return name_to_latex(name, self.indices)
            case App("entry", (Var(name), *indices)):
                below = ", ".join(self.script(index)[1:-1] for index in indices)
                head = self.factor(Var(name))
                if "_{" in head and name not in self.labels:
                    head = r"\mathit{" + name.replace("_", r"\_") + "}"
                if re.fullmatch(
                    r"(1|\\?[A-Za-z]+)( \\?[A-Za-z]+)+", below
                ):  # a_{m n} has two indices.
                    below = below.replace(" ", r" \cdot ")
                return f"{head}_{{{below}}}"
            case App("call", (head, *args)):
                return self.factor(head) + _fenced(", ".join(map(self.enclosed.write, args)))
            case App("group", (App("div") as inner,)) if not _is_negative(inner):
                return "{" + self.factor(inner) + "}"
            case App("group", (inner,)):
                return self.factor(inner)
            case App("mul"):
                return "{" + self.product(term) + "}"
            case App(op) if op in ("add", "sub", *PHRASES):
                return self.bracketed(term)
            case App("div", (top, bottom)):
                return rf"\frac{{{self.numerator(top)}}}{{{self.enclosed.write(bottom)}}}"
            case App("pow", (Var(name) as base, top)) if other_meaning(name, to_plain(top)):
                return f"{{{self.factor(base)}}}^{self.script(top)}"
            case App("pow", (base, exponent)) if raised_meaning(base, to_plain(exponent)):
                return f"{self.bracketed(base)}^{self.script(exponent)}"
            case App("pow", (base, exponent)):
                return f"{self.base(base)}^{self.script(exponent)}"
        if bind := binding(term):
            is_closed = bind.kind == "integral" or (bind.kind != "sum" and not self.before_factor)
            is_followed = self.before_term or self.before_factor
            return self.bracketed(term) if is_followed and not is_closed else self.binder(bind)
        return self.function(term.op, term.args)

    def binder(self, bind: Bind) -> str:
        inside = self.enclosed
        head = _BINDERS[bind.kind] + limits(bind, _Place(self.labels, self.indices, True).write)
        if bind.kind == "integral":
            return rf"{head} {inside.product(bind.body)} \, d{inside.factor(Var(bind.variable))}"
        match bind.body:
            # A last factor without the index might be taken to stand outside.
            case App("mul" | "div" as op, (_, last)) if (
                (op == "mul" or self.in_script)
                and (bind.kind != "sum" or binding(last))
                and bind.variable not in variables(last)
            ):
                return f"{head} {inside.bracketed(bind.body)}"
        return f"{head} {inside.product(bind.body)}"

    def numerator(self, term: Term) -> str:
        match term:
            case App("group", (App("add" | "sub") as inner,)):
                term = inner
        return _Place(self.labels, self.indices).write(term)

    def base(self, term: Term) -> str:
        if _op(term) == "e":
            return "{e}"  # A bare e^x is exp(x).
        if _is_symbol(term) or _op(term) == "entry":
            text = replace(self, before_factor=True).factor(term)
            return f"{{{text}}}" if re.search(r"('|\^\{\*\})(_\{.*)?$", text) else text
        if _op(term) in (*_FENCES, "binomial", "min", "max", "call", "Pr"):
            return self.factor(term)
        return self.bracketed(term)

    def function(self, op: str, args: tuple[Term, ...]) -> str:
        match op, args:
            case _, ():
                return r"\infty" if op == "oo" else GREEK.get(op, op)
            case "factorial", (argument,):
                return self.base(argument) + "!"
            case "exp", (argument,) if self.fits_exponent(argument):
                return "e^" + self.script(argument)
            case "log" | "log2", (argument,) if not self.before_factor and self.is_bare(argument):
                return f"{SPELLINGS[op].latex} {self.factor(argument)}"
            case "lambertw", (argument, branch):
                return f"{SPELLINGS[op].latex}_{self.script(branch)}{self.bracketed(argument)}"
        written = [self.enclosed.write(argument) for argument in args]
        if op in _FENCES:
            return _fenced(", ".join(written), *_FENCES[op])
        if op in _SQUARE:
            return _SQUARE[op] + _fenced(
                (r" \mid " if op == "Pr" else ", ").join(written), "[", "]"
            )
        head, *closers = (_ORDERS.get(op) or spelling(op).latex).split("#")
        if closers:
            return head + "".join(map(str.__add__, written, closers))
        return head + _fenced((r" \,\|\, " if op == "kl" else ", ").join(written))

    def fits_exponent(self, term: Term) -> bool:
        parts = list(subterms(term))
        is_flat = not any(_op(part) in (*_BINDERS, "binomial", "exp") for part in parts)
        return (
            is_flat and len(parts) <= _LONGEST_EXPONENT and sum(_op(p) == "div" for p in parts) < 2
        )

    def is_bare(self, argument: Term) -> bool:
        """Whether a logarithm of this needs no brackets."""
        is_fraction = _op(argument) == "div" and not (self.in_script or _is_negative(argument))
        return is_fraction or _is_symbol(argument)

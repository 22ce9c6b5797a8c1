"""Terms to plain text. The parser reads the text back as the same term."""

from __future__ import annotations

from fractions import Fraction

from pacsym.kernel.language.parser import DECLARATIONS
from pacsym.kernel.language.terms import (
    SIGNS,
    App,
    Bind,
    Formula,
    Num,
    Relation,
    Term,
    Var,
    binding,
    is_scalar,
)

_OR, _AND, _NOT, _RELATION, _RANGE, _SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(10)
# Each operator's sign, how tightly it binds, and what it asks of its two sides.
_INFIX = {
    "add": (" + ", _SUM, _SUM, _PRODUCT),
    "sub": (" - ", _SUM, _SUM, _PRODUCT),
    "mul": ("*", _PRODUCT, _PRODUCT, _POWER),
    "div": ("/", _PRODUCT, _PRODUCT, _POWER),
    "pow": ("^", _POWER, _ATOM, _ATOM),
    "range": ("..", _RANGE, _SUM, _SUM),
    "in": (" in ", _RELATION, _SUM, _RANGE),
    "tends": (" -> ", _OR, _SUM, _SUM),
    **{sign: (f" {sign} ", _RELATION, _SUM, _SUM) for sign in SIGNS},
}


def to_plain(item: Term | Relation | Formula) -> str:
    """Write a term, a condition or a declaration.

    >>> from pacsym.kernel.language.parser import parse
    >>> to_plain(parse("(1-epsilon)**m <= exp(-(eps*m)) = 1e-30"))
    '(1 - eps)^m <= exp(-(eps*m)) == 1e-30'
    """
    if isinstance(item, Relation):
        item = Formula((item.left, item.right), (item.sign,))
    return _write(item.condition if isinstance(item, Formula) else item, _OR)


def decimal(value: Fraction) -> str:
    """The exact digits of a literal, with an exponent in place of a long run of zeros."""
    places = 0
    while 10**places % value.denominator:
        if places > value.denominator.bit_length():
            raise ValueError(f"{value} has no finite decimal expansion")
        places += 1
    whole = value.numerator * 10**places // value.denominator
    zeros = 0
    while whole and whole % 10 ** (zeros + 1) == 0:
        zeros += 1
    if zeros > 15:
        return f"{whole // 10**zeros}e{zeros}"
    digits = str(whole)
    if places - len(digits) > 6:
        return f"{digits}e-{places}"
    digits = digits.zfill(places + 1)
    return f"{digits[:-places]}.{digits[-places:]}" if places else digits


def _write(term: Term, required: int) -> str:
    match term:
        case Num(value):
            return decimal(value)
        case Var(name) | App(name, ()):
            return name
        case App("neg", (operand,)):
            text, tightness = "-" + _write(operand, _POWER), _SIGNED
        case App(op, (left, right)) if op in _INFIX:
            sign, tightness, left_needs, right_needs = _INFIX[op]
            text = _write(left, left_needs) + sign + _write(right, right_needs)
        case App("not", (operand,)):
            text, tightness = "not " + _write(operand, _RANGE), _NOT
        case App("and", parts):
            text, tightness = _conjunction(parts), _AND
        case App("or", parts):
            text, tightness = " or ".join(_write(part, _AND) for part in parts), _OR
        case App():
            return _bracketed(term)
    return text if tightness >= required else f"({text})"


def _conjunction(parts: tuple[Term, ...]) -> str:
    """Relations that share a middle term are written as a chain."""
    text, last = "", None
    for part in parts:
        sides = part.args if isinstance(part, App) and part.op in SIGNS else None
        if isinstance(part, App) and sides and sides[0] == last:
            text += f" {part.op} {_write(sides[1], _SUM)}"
        else:
            text += (" and " if text else "") + _write(part, _NOT)
        last = sides[1] if sides else None
    return text


def _bracketed(term: App) -> str:
    bind = binding(term)
    if bind and bind.kind != "integral" and not is_scalar(term):
        return _generator(bind)
    first, *rest = args = [_write(arg, _OR) for arg in term.args]
    match term.op:
        case "entry":
            return f"{first}[{', '.join(rest)}]"
        case "call":
            return f"{first}({', '.join(rest)})"
        case "E" | "Var" | "Cov" | "Pr":
            return f"{term.op}[{(' given ' if term.op == 'Pr' else ', ').join(args)}]"
        case op if op in DECLARATIONS:
            between = {"let": " = ", "iid": " ~ ", "lipschitz": " with "}.get(op, ", ")
            return f"{op} {between.join(args)}"
    return f"{term.op}({', '.join(args)})"


def _generator(bind: Bind) -> str:
    clauses, kind = "", bind.kind
    body: Term = bind.term
    while (inner := binding(body)) and inner.kind == kind and not is_scalar(body):
        clauses += f" for {inner.variable} in {_write(inner.domain, _RANGE)}"
        clauses += f" if {_write(inner.filter, _OR)}" if inner.filter else ""
        body = inner.body
    name = {"maximum": "max", "minimum": "min"}.get(kind, kind)
    return f"{name}({_write(body, _OR)}{clauses})"

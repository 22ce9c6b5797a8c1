"""Terms to plain text. The parser reads the text back as the same term."""

from __future__ import annotations

from fractions import Fraction

from pacsym.kernel.language.terms import App, Formula, Num, Relation, Term, Var

_SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(5)
# Each operator's sign, how tightly it binds, and what it asks of its two sides.
_INFIX = {
    "add": (" + ", _SUM, _SUM, _PRODUCT),
    "sub": (" - ", _SUM, _SUM, _PRODUCT),
    "mul": ("*", _PRODUCT, _PRODUCT, _POWER),
    "div": ("/", _PRODUCT, _PRODUCT, _POWER),
    "pow": ("^", _POWER, _ATOM, _ATOM),
}


def to_plain(item: Term | Relation | Formula) -> str:
    """Write a term, relation or chain.

    >>> from pacsym.kernel.language.parser import parse
    >>> to_plain(parse("(1-epsilon)**m <= exp(-(eps*m)) = 1e-30"))
    '(1 - eps)^m <= exp(-(eps*m)) == 1e-30'
    """
    if isinstance(item, Relation):
        item = Formula((item.left, item.right), (item.sign,))
    if isinstance(item, Formula):
        links = (f" {r.sign} {_write(r.right, _SUM)}" for r in item.relations)
        return _write(item.terms[0], _SUM) + "".join(links)
    return _write(item, _SUM)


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
            text, binding = "-" + _write(operand, _POWER), _SIGNED
        case App(op, (left, right)) if op in _INFIX:
            sign, binding, left_needs, right_needs = _INFIX[op]
            text = _write(left, left_needs) + sign + _write(right, right_needs)
        case App(op, args):
            return f"{op}({', '.join(_write(arg, _SUM) for arg in args)})"
    return text if binding >= required else f"({text})"

"""The last touches to a term that a person will read."""

from __future__ import annotations

from pacsym.algebra.arithmetic import (
    ONE,
    add,
    distribute,
    divide,
    factors,
    is_sum,
    log,
    logarithm_in,
    looks_negative,
    multiply,
    negate,
    product,
    rational,
    summands,
)
from pacsym.kernel.caching import memoised
from pacsym.kernel.language.terms import App, Term, app, number
from pacsym.syntax.plain import to_plain


@memoised
def polish(term: Term) -> Term:
    """Merge logarithms, hide minus signs in them, and multiply out where that is shorter.

    >>> from pacsym.kernel.language.parser import parse_term
    >>> from pacsym.algebra.arithmetic import tidy
    >>> to_plain(polish(tidy(parse_term("-(log(delta) - log(C))/eps"))))
    'log(C/delta)/eps'
    """
    return _polish_product(term)


def _polish_sum(term: Term) -> Term:
    arguments: dict[Term, list[Term]] = {}
    rest = []
    for part in summands(term):
        if argument := logarithm_in(part):
            weight = divide(part, app("log", argument))
            if looks_negative(weight):
                weight, argument = negate(weight), divide(ONE, argument)
            arguments.setdefault(weight, []).append(argument)
        else:
            rest.append(_polish_product(part))
    return add(*rest, *(multiply(w, log(multiply(*found))) for w, found in arguments.items()))


def _polish_product(term: Term) -> Term:
    coefficient, found = factors(term)
    pairs = [(_polish_sum(base) if is_sum(base) else base, q) for base, q in found.items()]
    coefficient, found = factors(product(coefficient, pairs))
    for base, exponent in found.items():
        if coefficient < 0 and exponent in (ONE, number(-1)) and (opposite := _opposite(base)):
            others = [pair for pair in found.items() if pair[0] != base]
            coefficient, found = factors(product(-coefficient, [*others, (opposite, exponent)]))
            break
    forms = [product(coefficient, found.items())]
    for base in (base for base, exponent in found.items() if exponent == ONE and is_sum(base)):
        rest = divide(forms[0], base)
        forms.append(distribute(rest, base))
        for shared in dict.fromkeys(map(_scale, summands(base))):
            forms.append(multiply(rest, shared, distribute(divide(ONE, shared), base)))
    return min(forms, key=lambda form: len(to_plain(form)))


def _scale(term: Term) -> Term:
    """The number in front of a product, and its denominator."""
    coefficient, found = factors(term)
    return product(abs(coefficient), [(b, q) for b, q in found.items() if (rational(q) or 0) < 0])


def _only_logs(total: Term) -> bool:
    arguments = map(logarithm_in, summands(total))
    return all(argument and rational(argument) is None for argument in arguments)


def _opposite(base: Term) -> Term | None:
    """The negative of a factor, if it can be written with no minus sign in front."""
    if is_sum(base) and (any(map(looks_negative, summands(base))) or _only_logs(base)):
        return _polish_sum(negate(base))
    if isinstance(base, App) and base.op == "log" and rational(base.args[0]) is None:
        return log(divide(ONE, base.args[0]))
    return None

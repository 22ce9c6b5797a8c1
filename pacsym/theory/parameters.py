"""The symbols that the theorems share, and the checks on values passed in their place."""

from __future__ import annotations

from typing import Any, TypeAlias

import sympy

from pacsym.kernel.errors import InputError, Undecided
from pacsym.kernel.language.parser import parse_formula
from pacsym.kernel.language.terms import Statement, Term, app, variables
from pacsym.kernel.numeric import numbers
from pacsym.kernel.numeric.evaluate import Undefined, judge, refine, value
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import read_term
from pacsym.syntax.sympy_objects import symbol
from pacsym.syntax.sympy_symbols import symbols_of
from pacsym.syntax.sympy_terms import to_sympy

# A number, text such as "3^10", or a SymPy expression.
Parameter: TypeAlias = Any

# No assumptions, so that these are the symbols of `parse` and `solve`, and `eps > 0` stays a
# relation. A theorem's hypotheses are its givens.
C, K, alpha, beta, c, d, delta, h, m, n = sympy.symbols("C K alpha beta c d delta h m n")
eps = symbol("eps")


def parameter(
    name: str, given: Parameter, condition: str | None = None, *, integer: bool = False
) -> sympy.Expr:
    """The exact value of a parameter. If it is a number, it must meet the condition on `name`.

    >>> parameter("eps", 0.1, "0 < eps < 1/2"), parameter("C", "3^10"), parameter("d", d, "d >= 1")
    (1/10, 59049, d)
    >>> parameter("eps", 5, "0 < eps < 1/2")
    Traceback (most recent call last):
    pacsym.kernel.errors.InputError: eps must satisfy 0 < eps < 1/2, but it is 5
    """
    try:
        if isinstance(given, bool):
            raise InputError(f"expected a number, not {given}")
        term = read_term(given)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if not variables(term):
        _require(name, term, "0 < 1", "be a real number")
        if integer:
            _require(name, term, f"{name} == floor({name})", "be an integer")
        if condition:
            _require(name, term, condition, f"satisfy {condition}")
    return to_sympy(term, symbols=symbols_of(given), evaluate=True)


def probability(name: str, given: Parameter) -> sympy.Expr:
    """A parameter such as eps or delta, strictly between 0 and 1."""
    return parameter(name, given, f"0 < {name} < 1")


def count(name: str, given: Parameter, least: int = 1) -> sympy.Expr:
    """A parameter such as d, m or the size of a class: an integer, `least` or more."""
    return parameter(name, given, f"{name} >= {least}", integer=True)


def instantiate(formula: object, **values: sympy.Expr) -> sympy.Expr:
    """A formula with values in place of its variables, all at once. Huge powers stay powers.

    >>> instantiate("2^m/eps", m=sympy.Integer(10**9), eps=m)
    2**1000000000/m
    """
    return to_sympy(read_term(formula), symbols=values, evaluate=True)


def ceiling(threshold: Parameter) -> int:
    """The least integer at or above a threshold, with no rounding error.

    >>> ceiling("10*log(20000)")
    100
    """
    term = read_term(threshold)
    if names := variables(term):
        raise InputError(f"give a value to {', '.join(names)} first")
    try:
        return refine(lambda: numbers.integer(value(app("ceil", term))))
    except Undefined:
        raise InputError(f"{to_plain(term)} has no real value") from None
    except Undecided as error:
        # No precision settles a tie such as log(8)/log(2), but algebra may.
        if (exact := sympy.simplify(to_sympy(term, evaluate=True))).is_Integer:
            return int(exact)
        raise InputError(f"cannot round {to_plain(term)} up: {error}") from None


def _require(name: str, term: Term, condition: str, wanted: str) -> None:
    finding = judge(Statement(parse_formula(condition)), {name: term})
    if finding not in ("true", "undecided"):
        raise InputError(f"{name} must {wanted}, but it is {to_plain(term)}")

"""Whatever a user passes (plain text, LaTeX, SymPy, a number) to terms and statements.

SymPy and the LaTeX reader are imported only when the input needs them.
"""

from __future__ import annotations

import numbers
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from pacsym.kernel.errors import InputError
from pacsym.kernel.language import parser
from pacsym.kernel.language.terms import (
    App,
    Formula,
    Num,
    Relation,
    Statement,
    Term,
    Var,
    is_scalar,
    variables,
)
from pacsym.syntax.plain import to_plain

if TYPE_CHECKING:
    import sympy

SYNTAXES = ("auto", "plain", "latex")


def parse(text: str, syntax: str = "auto") -> sympy.Basic:
    """Read plain text or LaTeX as a SymPy expression or relation, without evaluating it.

    The text is never run as code. Decimals are exact, symbols carry no assumptions, and a chain
    of relations is an `And`.

    >>> parse("x/x <= 12.611")
    x/x <= 12611/1000
    >>> parse("0 < epsilon < 1")
    (0 < eps) & (eps < 1)
    """
    from pacsym.syntax.sympy_terms import to_sympy

    if not isinstance(text, str):
        raise InputError(f"parse reads text, not {type(text).__name__}")
    return to_sympy(read(text, syntax))


def read(item: object, syntax: str = "auto", given: Iterable[Formula] = ()) -> Term | Formula:
    """Read a term or a chain. `given` can show that the limits of a SymPy sum are in order."""
    if syntax not in SYNTAXES:
        raise InputError(f"unknown syntax {syntax!r}: choose from {', '.join(SYNTAXES)}")
    if isinstance(item, Num | Var | App | Formula):
        return item
    if isinstance(item, Relation):
        return Formula((item.left, item.right), (item.sign,))
    if isinstance(item, numbers.Real | Decimal) and not (
        isinstance(item, numbers.Rational) or is_sympy(item)
    ):
        return _decimal(str(item))
    if not isinstance(item, str):
        from pacsym.syntax.sympy_terms import from_sympy

        return from_sympy(_as_sympy(item), given)
    with suppress(UnicodeError):  # In an ASCII locale, UTF-8 arguments arrive as escaped bytes.
        item = item.encode(errors="surrogateescape").decode()
    if syntax == "latex" or (syntax == "auto" and _looks_like_latex(item)):
        from pacsym.syntax.latex.reader import parse_latex

        return parse_latex(item)
    return parser.parse(item, _functions_of(given))


def read_term(item: object, syntax: str = "auto", given: Iterable[Formula] = ()) -> Term:
    if isinstance(term := read(item, syntax, given), Formula):
        raise InputError(f"expected a term, but {to_plain(term)!r} is a relation")
    return term


def read_formula(item: object, syntax: str = "auto", given: Iterable[Formula] = ()) -> Formula:
    if not isinstance(formula := read(item, syntax, given), Formula):
        raise InputError(
            f"{to_plain(formula)!r} has no relation: compare two sides with <=, <, >=, >, = or !="
        )
    return formula


def read_name(item: object, syntax: str = "auto") -> str:
    """The name of a variable, from text or a symbol."""
    if isinstance(item, str) and item.isascii() and item.strip().isidentifier():
        return parser.parse_name(item)
    if not isinstance(variable := read(item, syntax), Var):
        raise InputError(f"{to_plain(variable)!r} is not the name of a variable")
    return variable.name


def read_statement(
    claim: object, given: object = (), integers: object = (), syntax: str = "auto"
) -> Statement:
    """Read a claim with its givens. The assumptions of SymPy symbols join the givens.

    >>> statement = read_statement("m >= d", "m > d - 1", "m, d")
    >>> [to_plain(formula) for formula in statement.given], statement.integers
    (['m > d - 1'], ('m', 'd'))
    """
    formulas, names = read_context(given, integers, syntax, about=[claim])
    statement = Statement(read_formula(claim, syntax, formulas), formulas, names)
    if not is_scalar(statement):
        from pacsym.syntax.sorting import checked_signature

        checked_signature(statement)
    return statement


def read_context(
    given: object, integers: object, syntax: str = "auto", about: Iterable[object] = ()
) -> tuple[tuple[Formula, ...], tuple[str, ...]]:
    """The givens and the integers, with what the symbols in them and in `about` assume."""
    about, conditions = list(about), [part for item in as_list(given) for part in _conjuncts(item)]
    listed = as_list(integers.replace(",", " ").split() if isinstance(integers, str) else integers)
    names = [read_name(item, syntax) for item in listed]
    assumed: list[Formula] = []
    if any(map(is_sympy, everything := [*about, *conditions, *listed])):
        from pacsym.syntax.sympy_symbols import assumptions_of, symbols_of

        for name, symbol in symbols_of(*everything).items():
            facts, is_integer = assumptions_of(symbol)
            assumed += facts
            names += [name] if is_integer else []
        # SymPy turns `m > 0` into true for a positive m, and the assumption stands in for it.
        # With a claim in text, that symbol might be nowhere else to be seen.
        if assumed and all(map(is_sympy, about)):
            conditions = [item for item in conditions if item is not sys.modules["sympy"].true]
    formulas: list[Formula] = []
    texts = (to_plain(item) if isinstance(item, Formula) else item for item in conditions)
    functions = parser.declared_functions(text for text in texts if isinstance(text, str))
    declared = [Formula.of(App("function", (Var(name),))) for name in functions]
    for item in conditions:
        formulas.append(read_formula(item, syntax, [*declared, *formulas, *assumed]))
    if syntax == "auto":
        _refuse_split_names([*about, *conditions], formulas)
    formulas += [fact for fact in assumed if fact not in formulas]
    return tuple(formulas), tuple(dict.fromkeys(names))


def _functions_of(given: Iterable[Formula]) -> frozenset[str]:
    return parser.declared_functions(to_plain(formula) for formula in given if not formula.signs)


def _refuse_split_names(items: list[object], given: list[Formula]) -> None:
    """`KL` is one name in a plain given, and would be a product in a LaTeX claim beside it."""
    words = {name for formula in given for name in variables(*formula.terms) if len(name) > 1}
    for text in (item for item in items if isinstance(item, str) and _looks_like_latex(item)):
        if spelt := words.intersection(re.findall(r"(?<![\\A-Za-z])[A-Za-z]+", text)):
            reading = read(text)
            terms = reading.terms if isinstance(reading, Formula) else (reading,)
            if word := min(spelt.difference(variables(*terms)), default=None):
                raise InputError(
                    f"{word} is one name in plain text, but a product in LaTeX: "
                    rf"write \mathrm{{{word}}} there"
                )


def as_list(items: object) -> list[Any]:
    """A collection's items, or the one item passed in its place."""
    if items is None:
        return []
    if isinstance(items, set | frozenset):
        return sorted(items, key=str)
    if isinstance(items, Iterable) and not isinstance(items, str | bytes | dict):
        return list(items)
    return [items]


def is_sympy(item: object) -> bool:
    return "sympy" in sys.modules and isinstance(item, sys.modules["sympy"].Basic)


def _conjuncts(item: Any) -> list[object]:
    is_and = is_sympy(item) and isinstance(item, sys.modules["sympy"].And)
    return list(item.args) if is_and else [item]


def _looks_like_latex(text: str) -> bool:
    return not text.isascii() or any(sign in text for sign in "\\{}")


def _decimal(digits: str) -> Term:
    if not Decimal(digits).is_finite():
        raise InputError(f"{digits} is not a real number")
    return parser.parse_term(digits)


def _as_sympy(item: object) -> sympy.Basic:
    import sympy

    if isinstance(item, sympy.Basic):
        return item
    if isinstance(item, bool):
        return sympy.true if item else sympy.false
    if isinstance(item, numbers.Rational):
        return sympy.Rational(int(item.numerator), int(item.denominator))
    raise InputError(f"expected text, a number or a SymPy expression, not {type(item).__name__}")

"""Whatever a user passes (plain text, LaTeX, SymPy, a number) to terms and statements.

SymPy and the LaTeX reader are imported only when the input needs them.
"""

from __future__ import annotations

import numbers
import sys
from collections.abc import Iterable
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
)
from pacsym.syntax import habits
from pacsym.syntax.declared import Declared
from pacsym.syntax.indices import refuse_loose_index
from pacsym.syntax.plain import to_plain
from pacsym.syntax.sources import Ready, Source, Text, read_sources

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


def read(
    item: object,
    syntax: str = "auto",
    given: Iterable[Formula] = (),
    declared: Declared | None = None,
) -> Term | Formula:
    """Read a term, a condition or a declaration, as the declarations and entries of `given` steer.

    `given` can also show that the limits of a SymPy sum are in order.
    """
    given = tuple(given)
    known = Declared.of(given) | (declared or Declared())
    return read_sources([_source(item, syntax)], known, given, ()).lines[0]


def read_term(item: object, syntax: str = "auto", given: Iterable[Formula] = ()) -> Term:
    if isinstance(term := read(item, syntax, given), Formula):
        raise InputError(f"expected a term, but {to_plain(term)!r} is a relation")
    return term


def read_formula(item: object, syntax: str = "auto", given: Iterable[Formula] = ()) -> Formula:
    return as_formula(read(item, syntax, given))


def as_formula(line: Term | Formula) -> Formula:
    if not isinstance(line, Formula):
        raise InputError(
            f"{to_plain(line)!r} has no relation: compare two sides with <=, <, >=, >, = or !="
        )
    return line


def read_name(item: object, syntax: str = "auto") -> str:
    """The name of a variable, from text or a symbol."""
    if isinstance(item, str) and item.isascii() and item.strip().isidentifier():
        habits.refuse_lost_backslash(item)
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
    (line,), formulas, names = read_together([claim], given, integers, syntax)
    statement = Statement(as_formula(line), formulas, names)
    if not is_scalar(statement):
        from pacsym.syntax.sorting import checked_signature

        checked_signature(statement)
    return statement


def read_together(
    items: list[object],
    given: object,
    integers: object,
    syntax: str = "auto",
    declared: Declared | None = None,
) -> tuple[list[Term | Formula], tuple[Formula, ...], tuple[str, ...]]:
    """The items, the givens and the integers, read so that a name means one thing in them all.

    What the notation itself declares (a bold letter, a SymPy function) joins the givens.
    """
    conditions = [part for item in as_list(given) for part in _conjuncts(item)]
    if isinstance(integers, str):
        habits.refuse_lost_backslash(integers)
    listed = as_list(integers.replace(",", " ").split() if isinstance(integers, str) else integers)
    names = [read_name(item, syntax) for item in listed]
    assumed: list[Formula] = []
    if any(map(is_sympy, everything := [*items, *conditions, *listed])):
        from pacsym.syntax.sympy_symbols import assumptions_of, symbols_of

        for name, symbol in symbols_of(*everything).items():
            facts, is_integer = assumptions_of(symbol)
            assumed += facts
            names += [name] if is_integer else []
        # SymPy turns `m > 0` into true for a positive m, and the assumption stands in for it.
        # With a claim in text, that symbol might be nowhere else to be seen.
        if assumed and all(map(is_sympy, items)):
            conditions = [item for item in conditions if item is not sys.modules["sympy"].true]
    sources = [_source(item, syntax) for item in conditions]
    sources = [s._replace(is_given=True) if isinstance(s, Text) else s for s in sources]
    sources += [_source(item, syntax) for item in items]
    found = read_sources(sources, declared or Declared(), assumed, names)
    formulas = [as_formula(line) for line in found.lines[: len(conditions)]]
    lines = found.lines[len(conditions) :]
    if found.subscripted:
        refuse_loose_index(lines, formulas, found.subscripted)
    formulas += [fact for fact in (*assumed, *found.implied) if fact not in formulas]
    return lines, tuple(formulas), tuple(dict.fromkeys(names))


def _source(item: object, syntax: str) -> Source:
    if syntax not in SYNTAXES:
        raise InputError(f"unknown syntax {syntax!r}: choose from {', '.join(SYNTAXES)}")
    if isinstance(item, str):
        return Text.of(item, syntax)
    if isinstance(item, Num | Var | App | Formula):
        return Ready(item)
    if isinstance(item, Relation):
        return Ready(Formula((item.left, item.right), (item.sign,)))
    if isinstance(item, numbers.Real | Decimal) and not (
        isinstance(item, numbers.Rational) or is_sympy(item)
    ):
        return Ready(_decimal(str(item)))
    from pacsym.syntax.sympy_reader import Expression

    return Expression(_as_sympy(item))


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

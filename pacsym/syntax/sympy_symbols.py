"""SymPy symbols as variables: their names, and their assumptions as givens."""

from __future__ import annotations

from collections.abc import Iterable

import sympy
from sympy.core.facts import InconsistentAssumptions

from pacsym.kernel.errors import InputError
from pacsym.kernel.language.parser import parse_formula, parse_name
from pacsym.kernel.language.terms import Formula, Var, substitute_formula

# In each group the first assumption that holds says all that the others would.
_SIGNS = {
    "zero": "x == 0",
    "positive": "x > 0",
    "negative": "x < 0",
    "nonnegative": "x >= 0",
    "nonpositive": "x <= 0",
    "nonzero": "x != 0",
}
_RESIDUES = {
    "even": "x == 2*floor(x/2)",
    "odd": "x == 2*floor(x/2) + 1",
    "noninteger": "x != floor(x)",
}


def name_of(symbol: sympy.Symbol) -> str:
    r"""The variable that a symbol stands for: `epsilon`, `\epsilon` and `ε` are all `eps`."""
    try:
        if symbol.name.isascii() and symbol.name.isidentifier():
            return parse_name(symbol.name)
        from pacsym.syntax.latex.reader import parse_latex

        if isinstance(variable := parse_latex(symbol.name), Var):
            return variable.name
    except InputError:
        pass
    raise InputError(
        f"the symbol {symbol.name!r} needs another name: use letters, digits and _, and not the "
        "name of a function or a constant (the constants are sympy.E and sympy.pi)"
    )


def symbols_of(*items: object) -> dict[str, sympy.Symbol]:
    """The symbols of those items that are SymPy's, by the names of their variables."""
    found: dict[str, sympy.Symbol] = {}
    for item in items:
        if isinstance(item, sympy.Basic):
            # An index may share its name with a symbol in another item, but not in its own.
            free = _variables(item.free_symbols)
            binders = item.atoms(sympy.Sum, sympy.Product)
            _by_name({}, free.union(*(_variables(binder.variables) for binder in binders)))
            for base in item.atoms(sympy.IndexedBase):
                free.discard(base.label)
                if base.assumptions0.keys() - sympy.Symbol("x", real=True).assumptions0.keys():
                    raise InputError(
                        f"the assumptions of {base} would be lost: state them as givens"
                    )
            _by_name(found, free)
    return dict(sorted(found.items()))


def _variables(parts: Iterable[sympy.Basic]) -> set[sympy.Symbol]:
    """The symbols, with an integer one for each `Idx`."""
    parts = (sympy.Symbol(p.name, integer=True) if isinstance(p, sympy.Idx) else p for p in parts)
    return {part for part in parts if isinstance(part, sympy.Symbol)}


def _by_name(found: dict[str, sympy.Symbol], symbols: set[sympy.Symbol]) -> dict[str, sympy.Symbol]:
    for symbol in sorted(symbols, key=sympy.srepr):
        if (other := found.setdefault(name := name_of(symbol), symbol)) != symbol:
            raise InputError(
                f"two different symbols would both be the variable {name}: "
                f"{sympy.srepr(other)} and {sympy.srepr(symbol)}. Use one, or rename one"
            )
    return found


def assumptions_of(symbol: sympy.Symbol) -> tuple[list[Formula], bool]:
    """The givens that a symbol's assumptions amount to, and whether it is an integer."""
    try:
        real = sympy.Symbol(symbol.name, **{**symbol.assumptions0, "real": True})
    except InconsistentAssumptions:
        real = None
    if real is None or symbol.is_real is False:
        raise InputError(f"the symbol {symbol} is not real, and claims are about real numbers only")
    facts = real.assumptions0
    stated: dict[str, str] = {}
    for group in (_SIGNS, _RESIDUES):
        stated.update([(fact, text) for fact, text in group.items() if facts.get(fact)][:1])
    kept = dict.fromkeys([*stated, "real", *(["integer"] if real.is_integer else [])], True)
    if lost := dict(facts.items() - sympy.Symbol(symbol.name, **kept).assumptions0.items()):
        shown = ", ".join(f"{fact}={value}" for fact, value in sorted(lost.items()))
        raise InputError(f"no given can say that {symbol} has {shown}: use a symbol without that")
    variable = {"x": Var(name_of(symbol))}
    given = [substitute_formula(parse_formula(text), variable) for text in stated.values()]
    return given, bool(real.is_integer)

"""Guesses, as terms, at where two sides meet. A guess may be wrong or have no value.

Unlike `search.isolate`, this works on terms as typed: it needs no signs proved and no normal form.
"""

from __future__ import annotations

from pacsym.kernel.language.terms import (
    App,
    Term,
    Var,
    app,
    number,
    substitute,
    subterms,
    variables,
)

_ZERO, _ONE, _TWO = number(0), number(1), number(2)
_MOST_ROOTS = 4
_MOST_NODES = 400


def roots(left: Term, right: Term, name: str) -> list[Term]:
    """Values of the variable at which `left` may equal `right`.

    >>> from pacsym.kernel.language.parser import parse_term
    >>> from pacsym.syntax.plain import to_plain
    >>> [to_plain(x) for x in roots(parse_term("log(2/delta)"), parse_term("m"), "delta")]
    ['2/exp(m)']
    """
    if name not in variables(left):
        left, right = right, left
    if name in variables(right):
        left, right = app("sub", left, right), _ZERO
    return _solve(left, right, name)[:_MOST_ROOTS]


def _solve(term: Term, target: Term, name: str) -> list[Term]:
    if not isinstance(term, App):
        return [target] if term == Var(name) else []
    places = [i for i, arg in enumerate(term.args) if name in variables(arg)]
    if term.op in ("min", "max") or (term.op == "mul" and target == _ZERO):
        return [root for i in places for root in _solve(term.args[i], target, name)]
    if len(places) != 1:
        return _solve_polynomial(app("sub", term, target), name)
    found: list[Term] = []
    for inner in _invert(term, places[0], target):
        if len(found) < _MOST_ROOTS:
            found += _solve(term.args[places[0]], inner, name)
    return found


def _invert(term: App, place: int, target: Term) -> list[Term]:
    """What the argument at `place` must be for the term to equal the target."""
    other = term.args[1 - place] if len(term.args) == 2 else _ZERO
    match term.op, place:
        case "add", _:
            return [app("sub", target, other)]
        case "sub", 0:
            return [app("add", target, other)]
        case "sub", 1:
            return [app("sub", other, target)]
        case "mul", _:
            return [app("div", target, other)]
        case "div", 0:
            return [app("mul", target, other)]
        case "div", 1:
            return [app("div", other, target)]
        case "neg", _:
            return [app("neg", target)]
        case "pow", 0:
            root = app("pow", target, app("div", _ONE, other))
            return [root, app("neg", root)] if not variables(other) else [root]
        case "pow", 1:
            return [app("div", app("log", target), app("log", other))]
        case "sqrt", _:
            return [app("pow", target, _TWO)]
        case "exp", _:
            return [app("log", target)]
        case "log", _:
            return [app("exp", target)]
        case "log2", _:
            return [app("pow", _TWO, target)]
        case "abs", _:
            return [target, app("neg", target)]
        case "floor" | "ceil", _:
            return [target]
    return []


def _solve_polynomial(term: Term, name: str) -> list[Term]:
    """The roots at degree 1 or 2. The coefficients come from the values at 0, 1 and -1."""
    degree = _degree(term, name)
    if degree not in (1, 2) or sum(1 for _ in subterms(term)) > _MOST_NODES:
        return []
    constant, after, before = (substitute(term, {name: number(x)}) for x in (0, 1, -1))
    if degree == 1:
        return [app("div", constant, app("sub", constant, after))]
    twice_a = app("sub", app("add", after, before), app("mul", _TWO, constant))
    minus_b = app("div", app("sub", before, after), _TWO)
    four_ac = app("mul", app("mul", _TWO, twice_a), constant)
    spread = app("sqrt", app("sub", app("pow", minus_b, _TWO), four_ac))
    return [app("div", app(op, minus_b, spread), twice_a) for op in ("add", "sub")]


def _degree(term: Term, name: str) -> int:
    """The degree in the variable as written; 3 or more stands for anything else."""
    if not isinstance(term, App):
        return int(term == Var(name))
    degrees = [_degree(arg, name) for arg in term.args]
    if term.op in ("add", "sub", "neg") or not any(degrees):
        return max(degrees, default=0)
    if term.op == "mul" or (term.op == "div" and not degrees[1]):
        return sum(degrees)
    return 2 * degrees[0] if term.op == "pow" and term.args[1] == _TWO else 3

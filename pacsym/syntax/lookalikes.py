"""Variables that their author very likely meant as something else, such as `Pi` or `logn`.

A proof for every value covers the meant one, so only a counterexample is in doubt. A given about
the name shows that it is a variable.
"""

from __future__ import annotations

import cmath
import operator
import re
from collections.abc import Callable

from pacsym.kernel.language.terms import (
    FUNCTIONS,
    App,
    Formula,
    Num,
    Statement,
    Term,
    Var,
    subterms,
    variables,
)
from pacsym.syntax.latex.names import GREEK

_CONSTANTS = {"Pi": "pi", "PI": "pi", "GoldenRatio": "(1 + sqrt(5))/2"}
_NO_NUMBERS = ("nan", "NaN", "zoo", "True", "False", "EulerGamma")
_COMPLEX: dict[str, Callable[..., complex]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "pow", "abs")},
    **{name: getattr(cmath, name) for name in ("exp", "log", "sqrt", "sin", "cos", "sinh", "cosh")},
    "div": operator.truediv,
    "e": lambda: cmath.e,
    "pi": lambda: cmath.pi,
}


def doubt(statement: Statement) -> str:
    """Why a counterexample may not be one to what was meant, if there is such a reason."""
    given = {*statement.integers, *variables(*(t for g in statement.given for t in g.terms))}
    names = variables(*statement.claim.terms)
    for name in (name for name in names if name not in given):
        if other := _other_meaning(name, statement.claim, {*names, *given}):
            return (
                f"it is false if {name} is a variable, but {other}: for a variable, give its range"
            )
    return ""


def _other_meaning(name: str, claim: Formula, names: set[str]) -> str:
    if name in _CONSTANTS:
        return f"it may mean {_CONSTANTS[name]}"
    if name in _NO_NUMBERS:
        return "it may mean a constant that is not in the language"
    if name in ("i", "I") and _needs_imaginary(claim, name):
        return "it may mean the imaginary unit, which is not in the language"
    if (signed := re.fullmatch(r"(\w+)__(plus|minus)_", name)) and signed[1] in names:
        return f"it may mean max({'-' * (signed[2] == 'minus')}{signed[1]}, 0)"
    glued = re.fullmatch(r"(sqrt|log|ln|exp|sin|cos)(\w+)", name)
    if glued and (glued[2].isdigit() or glued[2] in {*names, "e", "pi"}):
        return f"it may mean {glued[1]}({glued[2]})"
    for part in (part for term in claim.terms for part in subterms(term)):
        match part:
            case App("pow", (Var("E"), Var() | App())) | App("log", (Var("E"),)) if name == "E":
                return "it may mean e"
            case App("entry", (Var(family), *_)) if family == name not in GREEK:
                if name.lower() in FUNCTIONS:
                    return f"it may mean the function {name.lower()}(...)"
    return ""


def _needs_imaginary(formula: Formula, name: str) -> bool:
    """Whether it holds at a sample point with `name` the root of -1, and fails with it real."""
    exponents = [p for t in formula.terms for p in subterms(t) if getattr(p, "op", "") == "exp"]
    is_likely = formula.signs == ("==",) or name in variables(*exponents)
    if len(formula.signs) != 1 or not is_likely:
        return False
    others = {other: 0.6 + k / 7 for k, other in enumerate(variables(*formula.terms))}

    def holds(value: complex) -> bool:
        left, right = (_value(term, {**others, name: value}) for term in formula.terms)
        gap, noise = left - right, 1e-9 * (1 + abs(left))
        excess = {"<": gap.real, ">": -gap.real}.get(formula.signs[0][0], abs(gap))
        return abs(gap.imag) <= noise and excess <= noise

    try:
        return holds(1j) and not holds(1.3)
    except (KeyError, ArithmeticError, ValueError):
        return False


def _value(term: Term, point: dict[str, complex]) -> complex:
    if isinstance(term, Num):
        return complex(term.value)
    if isinstance(term, Var):
        return point[term.name]
    return _COMPLEX[term.op](*(_value(arg, point) for arg in term.args))

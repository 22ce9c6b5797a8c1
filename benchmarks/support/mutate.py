"""Make claims that are nearly true: small slips in true ones, and changes that keep them true."""

import json
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path

from pacsym.kernel.language.parser import parse_term
from pacsym.kernel.language.terms import (
    App,
    Formula,
    Num,
    Var,
    number,
    substitute,
    substitute_formula,
    subterms,
)
from pacsym.syntax.reading import read_statement

_HERE = Path(__file__).resolve().parent
_CASES = _HERE.parent.parent / "tests" / "cases"
_LONGER = 8
_TERMS = (
    *("u + 1", "u - 1", "-u", "2*u", "u/2", "1/u", "u^2", "u^3", "1 - u", "sqrt(u)", "abs(u)"),
    *("exp(u)", "log(u)", "floor(u)", "ceil(u)", "max(u, 0)", "min(u, 1)", "u*v", "u - v", "u/v"),
    *("u + v", "u^v", "2^u", "v", "0", "1", "-1", "1/2"),
    *("u + pi/2", "u - pi", "pi*u"),
)
_WRAPPERS = (
    *("u^2", "u^3", "sqrt(u)", "log(u)", "exp(u)", "-1/u", "u*v", "u/v", "u + v", "u + 0*log(v)"),
    *("abs(u)", "floor(u)", "u^v", "v^u", "max(u, v)", "u*v^2", "u*v/v", "sum(u, k, 1, v)"),
    *("sin(u)", "cos(u)", "atan(u)", "Phi(u)"),
)
_NEAR_SIGNS = {
    "<=": ("<", "<", "==", ">="),
    ">=": (">", ">", "==", "<="),
    "<": ("<=", "<=", "!=", ">"),
    ">": (">=", ">=", "!=", "<"),
    "==": ("<=", ">=", "<", "!="),
    "!=": (">", "<", ">="),
}
_NEAR_FUNCTIONS = {
    "floor": "ceil",
    "ceil": "floor",
    "min": "max",
    "max": "min",
    "add": "sub",
    "sub": "add",
    "mul": "div",
    "log": "log2",
    "log2": "log",
    "abs": "neg",
    "sqrt": "abs",
    "factorial": "gamma",
    "gamma": "factorial",
    "sinh": "cosh",
    "sin": "cos",
    "cos": "sin",
    "tan": "sin",
    "atan": "erf",
    "erf": "Phi",
    "Phi": "erf",
}


def generate(random):
    """A law or a textbook case, changed up to three times, and the length of search it needs."""
    sources = (laws(), 1), (_cases(), 1), (laws("long_laws"), _LONGER)
    ((statements, length),) = random.choices(sources, (0.7, 0.18, 0.12))
    statement = random.choice(statements)
    for _ in range(random.choice((1, 1, 2, 2, 3))):
        statement = random.choice(_SLIPS + _CHANGES)(statement, random)
    return _tidy(statement), length


def slip(statement, random):
    return _tidy(random.choice(_SLIPS)(statement, random))


@cache
def laws(name="laws"):
    lines = (_HERE / f"{name}.txt").read_text().splitlines()
    rows = (line.split("|") for line in lines if line and line[0] != "#")
    return [
        read_statement(claim, [g for g in given.split(";") if g.strip()], integers)
        for claim, given, integers in rows
    ]


@cache
def _cases():
    files = (_CASES / f"{name}.jsonl" for name in ("core", "claims", "traps"))
    cases = (json.loads(line) for file in files for line in file.read_text().splitlines())
    return [read_statement(case["claim"], case["given"], case["integers"]) for case in cases]


def _tidy(statement):
    return replace(
        statement, integers=tuple(x for x in statement.integers if x in statement.variables)
    )


def _edit(statement, random, change, givens_only=False):
    """Apply `change` to the claim or to one given."""
    formulas = [statement.claim, *statement.given]
    in_claim = not statement.given or (not givens_only and random.random() < 0.5)
    i = 0 if in_claim else random.randrange(1, len(formulas))
    formulas[i] = change(formulas[i])
    return replace(statement, claim=formulas[0], given=tuple(formulas[1:]))


def _edit_part(statement, random, fits, change, givens_only=False):
    """Apply `change` to one occurrence of a subterm that fits."""

    def in_formula(formula):
        spots = [
            (i, path)
            for i, side in enumerate(formula.terms)
            for path, part in _places(side)
            if fits(part)
        ]
        if not spots:
            return formula
        i, path = random.choice(spots)
        terms = list(formula.terms)
        terms[i] = _changed(terms[i], path, change)
        return Formula(tuple(terms), formula.signs)

    return _edit(statement, random, in_formula, givens_only)


def _places(term, path=()):
    yield path, term
    if isinstance(term, App):
        for i, arg in enumerate(term.args):
            if (term.op, i) not in (("sum", 1), ("lambertw", 1)):
                yield from _places(arg, (*path, i))


def _changed(term, path, change):
    if not path:
        return change(term)
    args = list(term.args)
    args[path[0]] = _changed(args[path[0]], path[1:], change)
    return App(term.op, tuple(args))


def _any_variable(statement, random):
    return Var(random.choice((*statement.variables, *statement.variables, "w")))


def _change_sign(statement, random):
    def change(formula):
        signs = list(formula.signs)
        i = random.randrange(len(signs))
        signs[i] = random.choice(_NEAR_SIGNS[signs[i]])
        return Formula(formula.terms, tuple(signs))

    return _edit(statement, random, change)


def _nudge_number(statement, random, givens_only=False):
    step = Fraction(random.choice((1, -1)), random.choice((1, 1, 1, 2, 10, 1000, 10**30)))
    return _edit_part(
        statement,
        random,
        lambda part: isinstance(part, Num),
        lambda part: number(part.value + step),
        givens_only,
    )


def _move_bound(statement, random):
    return _nudge_number(statement, random, givens_only=True)


def _swap_function(statement, random):
    return _edit_part(
        statement,
        random,
        lambda part: isinstance(part, App) and part.op in _NEAR_FUNCTIONS and len(part.args) < 3,
        lambda part: App(_NEAR_FUNCTIONS[part.op], part.args),
    )


def _drop_given(statement, random):
    links = [Formula((r.left, r.right), (r.sign,)) for g in statement.given for r in g.relations]
    if not links:
        return _change_sign(statement, random)
    del links[random.randrange(len(links))]
    return replace(statement, given=tuple(links))


def _toggle_integer(statement, random):
    name = random.choice(statement.integers or statement.variables or ("w",))
    return replace(statement, integers=tuple(sorted({name} ^ set(statement.integers))))


def _instantiate(statement, random):
    """Put a term for a variable throughout, which may bring in a pole or lose integrality."""
    target = _any_variable(statement, random)
    parts = {"u": target, "v": _any_variable(statement, random)}
    values = {target.name: substitute(parse_term(random.choice(_TERMS)), parts)}
    claim, *given = (substitute_formula(f, values) for f in (statement.claim, *statement.given))
    return replace(statement, claim=claim, given=tuple(given))


def _wrap_sides(statement, random):
    """Do the same to both sides, as people do without minding signs and domains."""
    wrapper, other = parse_term(random.choice(_WRAPPERS)), _any_variable(statement, random)

    def change(formula):
        sides = (substitute(wrapper, {"u": side, "v": other}) for side in formula.terms)
        return Formula(tuple(sides), formula.signs)

    return _edit(statement, random, change)


def _add_given(statement, random):
    sides = [t for side in statement.claim.terms for t in subterms(side) if not isinstance(t, Num)]
    left = random.choice([_any_variable(statement, random)] * len(sides) + sides or [Var("w")])
    right = random.choice((number(0), number(0), number(1), _any_variable(statement, random)))
    extra = Formula((left, right), (random.choice(list(_NEAR_SIGNS)),))
    return replace(statement, given=(*statement.given, extra))


_SLIPS = (
    *(_change_sign, _change_sign, _nudge_number, _move_bound),
    *(_swap_function, _drop_given, _toggle_integer),
)
_CHANGES = (_instantiate, _instantiate, _instantiate, _wrap_sides, _wrap_sides, _add_given)

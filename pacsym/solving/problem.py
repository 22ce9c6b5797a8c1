"""What is to be solved: the inequality, its unknown and its givens, with values put in."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pacsym.algebra.relations import as_formula, calls
from pacsym.kernel.errors import InputError, Undecided
from pacsym.kernel.language.parser import check_height
from pacsym.kernel.language.terms import (
    App,
    Formula,
    Num,
    Relation,
    Statement,
    Term,
    Var,
    app,
    is_scalar,
    number,
    substitute_formula,
    subterms,
    variables,
)
from pacsym.kernel.numeric import evaluate
from pacsym.solving.quantities import Quantities, narrowed, written_out
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import read_name, read_statement, read_term

_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+")


@dataclass(frozen=True)
class Problem:
    inequality: Relation
    x: Var
    given: tuple[Formula, ...] = ()
    integers: tuple[str, ...] = ()
    quantities: Quantities = field(default_factory=Quantities)

    @property
    def is_numeric(self) -> bool:
        return variables(self.inequality.left, self.inequality.right) == (self.x.name,)

    @property
    def domain(self) -> tuple[Formula, ...]:
        """The givens that speak of the unknown alone."""
        return tuple(given for given in self.given if variables(*given.terms) == (self.x.name,))

    def statement(self, *facts: Relation) -> Statement:
        """The inequality as a claim, under the givens and some more facts."""
        given = (*self.given, *map(as_formula, facts))
        return Statement(as_formula(self.inequality), given, self.integers)


def read_problem(
    inequality: object,
    variable: object,
    given: object = (),
    integers: object = (),
    values: Mapping[object, object] | None = None,
    syntax: str = "auto",
) -> Problem:
    statement = read_statement(inequality, given, integers, syntax)
    text, statement = to_plain(statement.claim), written_out(statement)
    if len(statement.claim.signs) != 1 or statement.claim.signs == ("!=",):
        raise InputError(
            f"solve takes one inequality or equation, with <=, <, >=, > or =, and not {text!r}"
        )
    x, names = _read_unknown(variable, statement, syntax), variables(*statement.claim.terms)
    if not any(x in subterms(side) for side in statement.claim.terms) or not set(
        variables(x)
    ) <= set(names):
        found = f"its variables are {', '.join(names)}" if names else "it has no variables"
        raise InputError(f"{to_plain(x)} does not occur in {text!r}: {found}")
    statement = valued(statement, values, [x.name] if isinstance(x, Var) else [], syntax)
    statement, quantities = narrowed(statement, [x])
    if not isinstance(x, Var):
        letters = [name for name, meaning in quantities.meanings if meaning == x]
        if not letters:
            raise InputError(f"{to_plain(x)!r} is not the name of a variable")
        x = Var(letters[0])
    [relation] = statement.claim.relations
    for side in (relation.left, relation.right):
        require_values(side, text)
    integers = dict.fromkeys([*statement.integers, *_counts(relation)])
    return Problem(relation, x, statement.given, tuple(integers), quantities)


def _read_unknown(variable: object, statement: Statement, syntax: str) -> Term:
    """A variable, or a quantity such as `E[R]`."""
    if is_scalar(statement) or (isinstance(variable, str) and variable.strip().isidentifier()):
        return Var(read_name(variable, syntax))
    return read_term(variable, syntax, statement.given)


def valued(
    statement: Statement, values: Mapping[Any, object] | None, unknowns: Sequence[str], syntax: str
) -> Statement:
    """With the values put in, those that givens such as `eps = 0.1` set among them."""
    settings = read_values(values, syntax)
    for name, term in settings.items():
        if clash := {name, *variables(term)} & set(unknowns):
            raise InputError(
                f"{min(clash)} is the variable to solve for: it cannot be in a value too"
            )
        if others := set(variables(term)) & set(settings):
            raise InputError(f"the value of {name} uses {min(others)}, which has a value too")
        if name not in statement.variables:
            known = ", ".join(statement.variables)
            raise InputError(f"{name} has a value but does not occur: the variables are {known}")
    equalities = _equalities(statement, [*settings, *unknowns])
    return with_values(with_values(statement, settings), equalities)


def read_values(values: Mapping[object, object] | None, syntax: str = "auto") -> dict[str, Term]:
    if not isinstance(values, Mapping | None):
        raise InputError(f'values must be a mapping such as {{"eps": 0.1}}, not {values!r}')
    return {read_name(name, syntax): read_value(v, syntax) for name, v in (values or {}).items()}


def read_value(value: object, syntax: str = "auto") -> Term:
    """A term, a percentage, or an integer with commas between its thousands.

    >>> to_plain(read_value("5%")), to_plain(read_value("10,000"))
    ('5/100', '10000')
    """
    if isinstance(value, str) and _GROUPED.fullmatch(value.strip()):
        value = value.replace(",", "")
    if isinstance(value, str) and value.rstrip().endswith("%"):
        return app("div", read_term(value.rstrip()[:-1], syntax), number(100))
    return read_term(value, syntax)


def with_values(statement: Statement, values: Mapping[str, Term]) -> Statement:
    """Put values in. Givens that become closed are checked, and then left out."""
    given = []
    for formula in statement.given:
        filled = substitute_formula(formula, values)
        if variables(*filled.terms) or not is_scalar(filled):
            given.append(filled)
        elif not is_true(filled):
            raise InputError(f"the given {to_plain(formula)!r} is false: {to_plain(filled)}")
    for name in set(statement.integers) & set(values):
        whole = Formula((app("floor", values[name]), values[name]), ("==",))
        if variables(values[name]):
            given.append(whole)
        elif not is_true(whole):
            raise InputError(f"{name} is an integer, so it cannot be {to_plain(values[name])}")
    claim = substitute_formula(statement.claim, values)
    for term in claim.terms:
        check_height(term)
    return Statement(claim, tuple(given), tuple(n for n in statement.integers if n not in values))


def is_true(closed: Formula | Relation) -> bool:
    """Whether the kernel confirms a formula without variables."""
    try:
        return all(
            map(evaluate.holds, closed.relations if isinstance(closed, Formula) else [closed])
        )
    except (evaluate.Undefined, Undecided):
        return False


def _counts(relation: Relation) -> Iterator[str]:
    """The variables that count something: m and d in `sum(binomial(2*m, i), i, 0, d - 1)`."""
    free = variables(relation.left, relation.right)
    for term in calls(relation, "binomial", "factorial", "sum"):
        for place in term.args[2:] if term.op == "sum" else term.args:
            if _is_whole(place):
                yield from (name for name in variables(place) if name in free)


def _is_whole(term: Term) -> bool:
    match term:
        case Num(value):
            return value.denominator == 1
        case App("add" | "sub" | "mul" as op, args):
            return all(map(_is_whole, args)) and (op != "mul" or not all(map(variables, args)))
    return isinstance(term, Var)


def _equalities(statement: Statement, taken: Sequence[str]) -> dict[str, Term]:
    """A given such as `eps = 0.1` is a value."""
    found = {}
    for formula in statement.given:
        match formula:
            case Formula((Var(name), term), ("==",)) if name not in taken:
                if not variables(term):
                    found[name] = term
    return found


def require_values(term: Term, text: str) -> None:
    """Refuse a piece such as log(0), which no value of the unknown can mend."""
    if not variables(term):
        try:
            evaluate.refine(lambda: evaluate.value(term))
        except evaluate.Undefined as error:
            raise InputError(f"{to_plain(error.term)} has no real value, in {text!r}") from None
        except Undecided:
            pass
    elif isinstance(term, App) and term.op != "sum":
        if term.op == "div" and not variables(term.args[1]):
            require_values(app("div", number(1), term.args[1]), text)
        for arg in term.args:
            require_values(arg, text)

"""Terms, relations and statements, exactly as the user wrote them. Nothing here simplifies."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from pacsym.kernel.errors import InputError
from pacsym.kernel.language.functions import NAMED


@dataclass(frozen=True, slots=True)
class Num:
    """A literal: nonnegative, with a finite decimal expansion. `number` builds any rational."""

    value: Fraction

    def __hash__(self) -> int:  # a Fraction's own hash is slow
        return hash(self.value.as_integer_ratio())


@dataclass(frozen=True, slots=True)
class Var:
    name: str


@dataclass(frozen=True, slots=True)
class App:
    """An operator, function or constant with its arguments.

    Operators are `add`, `sub`, `mul`, `div` and `pow` (two arguments) and `neg`; the constants
    `e` and `pi` have no arguments; functions are in `FUNCTIONS`. The arguments of `lambertw` are
    the point and the branch, `number(0)` or `number(-1)`. An `entry` or a `call` has the name of
    its family or function first. For the `BINDERS`, see `Bind`. Conditions, domains and
    declarations are Apps too, and `sorts.py` lists them.
    """

    op: str
    args: tuple[Term, ...] = ()


Term = Num | Var | App

CONSTANTS = ("e", "pi")
# Each function with its number of arguments; None is two or more.
FUNCTIONS = {name: record.arity for name, record in NAMED.items()} | {"sum": 4}
# Each relation sign with the signs of `left - right` that make it true.
SIGNS = {"<": (-1,), "<=": (-1, 0), "==": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}
OPERATORS = ("add", "sub", "mul", "div", "pow", "neg")
BINDERS = ("sum", "prod", "integral", "maximum", "minimum", "sup", "all", "any", "set")
ORDERS = ("O", "Omega", "Theta")
INFINITY = App("oo")


class Bind(NamedTuple):
    """A binder, which is stored as `App(kind, (body, variable, *domain))`.

    The variable is bound in the first argument only. A filter stands there beside the body, as
    `App("if", (body, filter))`. A range, or an integral's limits, is stored as its two ends.
    """

    kind: str
    variable: str
    domain: Term
    filter: Term | None
    body: Term

    @property
    def term(self) -> App:
        body = self.body if self.filter is None else App("if", (self.body, self.filter))
        is_range = isinstance(self.domain, App) and self.domain.op == "range"
        domain = self.domain.args if isinstance(self.domain, App) and is_range else (self.domain,)
        return App(self.kind, (body, Var(self.variable), *domain))


def binding(term: Term) -> Bind | None:
    match term:
        case App(kind, (body, Var(name), *ends)) if kind in BINDERS:
            domain = App("range", tuple(ends)) if len(ends) == 2 else ends[0]
            if isinstance(body, App) and body.op == "if":
                return Bind(kind, name, domain, body.args[1], body.args[0])
            return Bind(kind, name, domain, None, body)
    return None


@dataclass(frozen=True, slots=True)
class Relation:
    left: Term
    sign: str
    right: Term


@dataclass(frozen=True, slots=True)
class Formula:
    """A chain such as `0 < eps <= 1`: every relation between neighbours holds.

    Any other condition, and a declaration, is one term with no signs.
    """

    terms: tuple[Term, ...]
    signs: tuple[str, ...]

    @property
    def relations(self) -> tuple[Relation, ...]:
        if not self.signs:  # an empty list of relations would be taken for a true one
            raise InputError("a relation or a chain of relations is needed here")
        return tuple(map(Relation, self.terms, self.signs, self.terms[1:]))

    @property
    def condition(self) -> Term:
        links = map(App, self.signs, pairwise(self.terms))
        return connect("and", *links) if self.signs else self.terms[0]

    @staticmethod
    def of(condition: Term) -> Formula:
        parts = operands("and", condition)
        links = [part for part in parts if isinstance(part, App) and part.op in SIGNS]
        if len(links) < len(parts) or any(a.args[1] != b.args[0] for a, b in pairwise(links)):
            return Formula((condition,), ())
        terms = (links[0].args[0], *(link.args[1] for link in links))
        return Formula(terms, tuple(link.op for link in links))


@dataclass(frozen=True, slots=True)
class Statement:
    """Wherever the givens are defined and true, the claim is defined and true."""

    claim: Formula
    given: tuple[Formula, ...] = ()
    integers: tuple[str, ...] = ()

    @property
    def variables(self) -> tuple[str, ...]:
        return variables(*(t for formula in (self.claim, *self.given) for t in formula.terms))


def app(op: str, *args: Term) -> App:
    return App(op, args)


def operands(connective: str, condition: Term) -> tuple[Term, ...]:
    is_joined = isinstance(condition, App) and condition.op == connective
    return condition.args if isinstance(condition, App) and is_joined else (condition,)


def connect(connective: str, *conditions: Term) -> Term:
    """One flat `and` or `or`."""
    parts = tuple(part for condition in conditions for part in operands(connective, condition))
    return App(connective, parts) if len(parts) > 1 else parts[0]


def number(value: Fraction | int) -> Term:
    """The term that the parser gives for `3`, `-3`, `1/3` or `-1/3`."""
    top: Term = Num(Fraction(abs(value.numerator)))
    if value < 0:
        top = app("neg", top)
    return top if value.denominator == 1 else app("div", top, Num(Fraction(value.denominator)))


def subterms(term: Term) -> Iterator[Term]:
    """The term and everything in it, parents first, summands and indices included."""
    pending = [term]
    while pending:
        yield (current := pending.pop())
        if isinstance(current, App):
            pending.extend(reversed(current.args))


def is_scalar(item: Statement | Formula | Term) -> bool:
    """Whether it has only real variables, functions of them, and finite sums with no filter."""
    if isinstance(item, Statement):
        return all(map(is_scalar, (item.claim, *item.given)))
    if isinstance(item, Formula):
        return bool(item.signs) and all(map(is_scalar, item.terms))
    return all(
        len(part.args) == 4
        if part.op == "sum"
        else part.op in FUNCTIONS or part.op in OPERATORS or part.op in CONSTANTS
        for part in subterms(item)
        if isinstance(part, App)
    )


def has_order(statement: Statement) -> bool:
    terms = (term for formula in (statement.claim, *statement.given) for term in formula.terms)
    return any(isinstance(p, App) and p.op in ORDERS for term in terms for p in subterms(term))


def variables(*terms: Term) -> tuple[str, ...]:
    """The free names, sorted. Those of a `let` are what its body has beside its parameters."""
    names: set[str] = set()
    pending = list(terms)
    while pending:
        term = pending.pop()
        if isinstance(term, App) and term.op not in BINDERS and term.op != "let":
            pending += term.args  # the usual case, for which a match is slow
            continue
        match term:
            case Var(name):
                names.add(name)
            case App(kind, (body, Var(bound), *domain)) if kind in BINDERS:
                names.update(set(variables(body)) - {bound}, variables(*domain))
            case App("let", (head, body)):
                names.update(set(variables(body)) - set(parameters(head)))
            case App(_, args):
                pending += args
    return tuple(sorted(names))


def parameters(head: Term) -> tuple[str, ...]:
    """The parameters on the left of a `let`, in order."""
    return tuple(variables(arg)[0] for arg in head.args[1:]) if isinstance(head, App) else ()


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Replace free names, all at once, renaming a bound variable where it would capture one.

    The value of a family or a function may be a whole `let`, which is then applied.
    """
    match term:
        case Var(name):
            return values.get(name, term)
        case App(kind, (body, Var(bound), *domain)) if kind in BINDERS:
            free = variables(body)
            inner = {name: values[name] for name in free if name != bound and name in values}
            incoming, renamed = variables(*inner.values()), bound
            while renamed in incoming or (renamed != bound and renamed in free):
                renamed += "_"
            body = substitute(body, {**inner, bound: Var(renamed)})
            return app(kind, body, Var(renamed), *(substitute(t, values) for t in domain))
        case App(op, args):
            args = tuple(substitute(arg, values) for arg in args)
            match op, args:
                case "entry" | "call", (App("let", (head, body)), *actual):
                    return substitute(body, dict(zip(parameters(head), actual, strict=True)))
            return App(op, args)
    return term


def substitute_formula(formula: Formula, values: Mapping[str, Term]) -> Formula:
    return Formula(tuple(substitute(term, values) for term in formula.terms), formula.signs)

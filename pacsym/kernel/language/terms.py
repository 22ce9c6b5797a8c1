"""Terms, relations and statements, exactly as the user wrote them. Nothing here simplifies."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction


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
    `e` and `pi` have no arguments; the rest are in `FUNCTIONS`. The arguments of `sum` are the
    summand, the index (a `Var`, bound in the summand only) and the two ends. Those of `lambertw`
    are the point and the branch, `number(0)` or `number(-1)`.
    """

    op: str
    args: tuple[Term, ...] = ()


Term = Num | Var | App

CONSTANTS = ("e", "pi")
_UNARY = "exp log log2 sqrt abs floor ceil factorial gamma sinh cosh tanh"
# Each function with its number of arguments; None is two or more.
FUNCTIONS: dict[str, int | None] = {
    **dict.fromkeys(_UNARY.split(), 1),
    "min": None,
    "max": None,
    "binomial": 2,
    "lambertw": 2,
    "sum": 4,
}
# Each relation sign with the signs of `left - right` that make it true.
SIGNS = {"<": (-1,), "<=": (-1, 0), "==": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}


@dataclass(frozen=True, slots=True)
class Relation:
    left: Term
    sign: str
    right: Term


@dataclass(frozen=True, slots=True)
class Formula:
    """A chain such as `0 < eps <= 1`: every relation between neighbours holds."""

    terms: tuple[Term, ...]
    signs: tuple[str, ...]

    @property
    def relations(self) -> tuple[Relation, ...]:
        return tuple(map(Relation, self.terms, self.signs, self.terms[1:]))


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


def variables(*terms: Term) -> tuple[str, ...]:
    """The names of the free variables, sorted."""
    names: set[str] = set()
    for term in terms:
        match term:
            case Var(name):
                names.add(name)
            case App("sum", (summand, Var(index), low, high)):
                names.update(set(variables(summand)) - {index}, variables(low, high))
            case App(_, args):
                names.update(variables(*args))
    return tuple(sorted(names))


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Replace free variables, all at once, renaming a sum's index where it would capture one."""
    match term:
        case Var(name):
            return values.get(name, term)
        case App("sum", (summand, Var(index), low, high)):
            free = variables(summand)
            inner = {name: values[name] for name in free if name != index and name in values}
            incoming, renamed = variables(*inner.values()), index
            while renamed in incoming or (renamed != index and renamed in free):
                renamed += "_"
            summand = substitute(summand, {**inner, index: Var(renamed)})
            return app("sum", summand, Var(renamed), *(substitute(t, values) for t in (low, high)))
        case App(op, args):
            return App(op, tuple(substitute(arg, values) for arg in args))
    return term


def substitute_formula(formula: Formula, values: Mapping[str, Term]) -> Formula:
    return Formula(tuple(substitute(term, values) for term in formula.terms), formula.signs)

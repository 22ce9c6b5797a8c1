"""The conditions under which a term has a value."""

from __future__ import annotations

from collections.abc import Iterator

from pacsym.kernel.language.functions import RECORDS
from pacsym.kernel.language.templates import Condition, Integer, domain
from pacsym.kernel.language.terms import App, Num, Relation, Term, Var, app, number, substitute

_ZERO = number(0)
_MOST_IN_A_SUM = 8


def own_conditions(term: App) -> list[Relation]:
    """The usual conditions on the arguments of the term's outermost function.

    They are enough for a value, but not always needed: gamma(-1/2) has one too.
    """
    match term.op, term.args:
        case "pow", (x, Num(exponent)):
            return [] if exponent.denominator == 1 else [Relation(x, ">=", _ZERO)]
        case "pow", (x, App("neg", (Num(exponent),))) if exponent.denominator == 1:
            return [Relation(x, "!=", _ZERO)]
        case "pow", (x, App("div", (Num(), Num()))):
            return [Relation(x, ">=", _ZERO)]
        case "pow", (x, _):
            return [Relation(x, ">", _ZERO)]
        case "sum", (_, _, low, high):
            return [_is_whole(low), _is_whole(high)]
    if term.op not in RECORDS:
        return []
    values = dict(zip(RECORDS[term.op].parameters, term.args, strict=False))
    clauses = [[_at(condition, values) for condition in clause] for clause in domain(term.op)]
    return [clause[-1] for clause in clauses if Relation(_ZERO, "==", _ZERO) not in clause]


def _at(condition: Condition, values: dict[str, Term]) -> Relation:
    if isinstance(condition, Integer):
        return _is_whole(substitute(condition.term, values), "==" if condition.holds else "!=")
    left, right = (substitute(side, values) for side in (condition.left, condition.right))
    return Relation(left, condition.sign, right)


def _is_whole(term: Term, sign: str = "==") -> Relation:
    return Relation(app("floor", term), sign, term)


def conditions(term: Term) -> Iterator[Relation]:
    """The conditions of all its parts, innermost first. A summand's are taken at both ends."""
    match term:
        case App("sum", (summand, Var(index), low, high)):
            inside = list(dict.fromkeys(conditions(summand)))[:_MOST_IN_A_SUM]
            for end in (low, high):
                yield from conditions(end)
                for inner in inside:
                    left, right = (substitute(t, {index: end}) for t in (inner.left, inner.right))
                    yield Relation(left, inner.sign, right)
        case App(_, args):
            for arg in args:
                yield from conditions(arg)
    if isinstance(term, App):
        yield from own_conditions(term)

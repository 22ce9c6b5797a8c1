"""The conditions under which a term has a value."""

from __future__ import annotations

from collections.abc import Iterator

from pacsym.kernel.language.terms import App, Num, Relation, Term, Var, app, number, substitute

_ZERO = number(0)
_MOST_IN_A_SUM = 8


def own_conditions(term: App) -> list[Relation]:
    """The usual conditions on the arguments of the term's outermost function.

    They are enough for a value, but not always needed: gamma(-1/2) has one too.
    """
    match term.op, term.args:
        case "log" | "log2" | "gamma", (x,):
            return [Relation(x, ">", _ZERO)]
        case ("sqrt" | "factorial", (x,)) | ("binomial", (x, _)):
            return [Relation(x, ">=", _ZERO)]
        case "div", (_, x):
            return [Relation(x, "!=", _ZERO)]
        case "pow", (x, Num(exponent)):
            return [] if exponent.denominator == 1 else [Relation(x, ">=", _ZERO)]
        case "pow", (x, App("neg", (Num(exponent),))) if exponent.denominator == 1:
            return [Relation(x, "!=", _ZERO)]
        case "pow", (x, App("div", (Num(), Num()))):
            return [Relation(x, ">=", _ZERO)]
        case "pow", (x, _):
            return [Relation(x, ">", _ZERO)]
        case "lambertw", (x, branch):
            least = Relation(x, ">=", app("div", number(-1), app("e")))
            return [least] if branch == _ZERO else [least, Relation(x, "<", _ZERO)]
        case "sum", (_, _, low, high):
            return [Relation(app("floor", end), "==", end) for end in (low, high)]
    return []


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

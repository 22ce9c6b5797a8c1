"""Walks over terms as a document writes them.

They are terms of the wider language, with no regard to sorts, and with a few more operators:
`transpose`, `derivative` (a term and a variable), one for each kind of `O`, and the `FUNCTIONALS`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce
from operator import is_

from pacsym.kernel.language.terms import (
    BINDERS,
    App,
    Bind,
    Relation,
    Term,
    Var,
    app,
    binding,
    subterms,
)

ORDERS = ("O", "Omega", "Theta", "little_o", "little_omega", "soft_O", "soft_Omega", "soft_Theta")
# Each takes a `set` binder, which only lends it a bound variable.
FUNCTIONALS = ("limit", "argmin", "argmax", "inf", "some_integral")
# With a second argument that says over what, or given what, the mean is taken.
QUALIFIED = {"E_over": "E", "E_given": "E", "Var_over": "Var", "Pr_over": "Pr"}
MOMENTS = ("E", "Var", "Cov", "Pr", *QUALIFIED)

Scope = tuple[Bind, ...]


def has(term: Term | Relation, *ops: str) -> bool:
    terms = (term.left, term.right) if isinstance(term, Relation) else (term,)
    return any(isinstance(p, App) and p.op in ops for side in terms for p in subterms(side))


def head(term: Term) -> str:
    """The name of a variable, an entry or a call. Any other term has none."""
    if isinstance(term, App) and term.op in ("entry", "call"):
        term = term.args[0]
    return term.name if isinstance(term, Var) else ""


def arguments(term: Term) -> tuple[Term, ...]:
    """The parts of a term, without the name of a family, a function or a bound variable."""
    if not isinstance(term, App):
        return ()
    return term.args[:1] + term.args[2:] if term.op in BINDERS else term.args[bool(head(term)) :]


def with_arguments(term: Term, change: Callable[[Term], Term]) -> Term:
    """The same object if nothing changes, so that what was worked out for it is found again."""
    if not isinstance(term, App):
        return term
    if term.op in BINDERS:
        args = (change(term.args[0]), term.args[1], *map(change, term.args[2:]))
    elif head(term):
        args = (term.args[0], *map(change, term.args[1:]))
    else:
        args = tuple(map(change, term.args))
    return term if all(map(is_, args, term.args)) else App(term.op, args)


def on_sides(relation: Relation, change: Callable[[Term], Term]) -> Relation:
    return Relation(change(relation.left), relation.sign, change(relation.right))


def occurrences(term: Term, scope: Scope = ()) -> Iterator[tuple[Term, Scope]]:
    """Each part, parents first, with the binders above it."""
    pending = [(term, scope)]
    while pending:
        yield (current := pending.pop())
        part, above = current
        if isinstance(part, App) and (parts := arguments(part)):
            bind = binding(part) if part.op in BINDERS else None
            pending += [(inner, above) for inner in parts[:0:-1]]
            pending.append((parts[0], (*above, bind) if bind else above))


def leaves(*terms: Term) -> Iterator[tuple[Term, Scope]]:
    """The free variables, the entries and the calls."""
    for term in terms:
        for part, scope in occurrences(term):
            if head(part) and not any(Var(bind.variable) == part for bind in scope):
                yield part, scope


def summands(term: Term, is_positive: bool = True) -> list[tuple[bool, Term]]:
    match term:
        case App("add" | "sub" as op, (left, right)):
            return [*summands(left, is_positive), (is_positive == (op == "add"), right)]
    return [(is_positive, term)]


def added(items: list[tuple[bool, Term]]) -> Term:
    (is_positive, total), *rest = items
    total = total if is_positive else app("neg", total)
    for is_positive, item in rest:
        total = app("add" if is_positive else "sub", total, item)
    return total


def factors(term: Term) -> list[Term]:
    if isinstance(term, App) and term.op == "mul":
        return [factor for part in term.args for factor in factors(part)]
    return [term]


def multiplied(items: list[Term]) -> Term:
    return reduce(lambda left, right: app("mul", left, right), items)


def size(*terms: Term) -> int:
    return sum(1 for term in terms for _ in subterms(term))

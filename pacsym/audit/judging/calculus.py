"""Derivatives and limits in a claim, worked out by the kernel's own rules for them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from pacsym.algebra.arithmetic import replaced
from pacsym.audit.extract import structure
from pacsym.audit.extract.known import Known
from pacsym.audit.judging.lowering import Flattening
from pacsym.kernel.errors import Rejected, Undecided
from pacsym.kernel.language.terms import (
    INFINITY,
    App,
    Num,
    Relation,
    Term,
    Var,
    app,
    is_scalar,
    number,
    substitute,
    variables,
)
from pacsym.kernel.normal import calculus
from pacsym.kernel.normal.context import Context
from pacsym.kernel.normal.normaliser import Normaliser, Trusting
from pacsym.kernel.normal.poly import Poly
from pacsym.syntax.readable import as_term

_X = Var("moving")


def worked_out(term: Term) -> Term:
    """Any derivative or limit that the kernel has no rule for is left as it stands."""
    term = structure.with_arguments(term, worked_out)
    with suppress(Rejected, Undecided):
        match term:
            case App("derivative", (body, variable)) if _is_explicit(body, variable):
                slope = _derivative(replaced(body, variable, _X))
                return substitute(slope, {_X.name: variable})
            case App("limit", (App("set", (body, Var(name), target)),)):
                return _limit(body, name, target)
    return term


def slopes(known: Sequence[Known], names: Sequence[str]) -> Iterator[Known]:
    """The first two derivatives of each defined function, if they are among the names."""
    for fact in known:
        match fact.relation:
            case Relation(App("call", (Var(name), *indices, Var(x))), "==", body):
                for primes in ("_prime", "_prime_prime") if x in fact.general else ():
                    body = worked_out(app("derivative", body, Var(x)))
                    if name + primes in names and not structure.has(body, "derivative"):
                        slope = app("call", Var(name + primes), *indices, Var(x))
                        yield replace(
                            fact, relation=Relation(slope, "==", body), is_worked_out=True
                        )


def example(claim: Relation) -> Known | None:
    """A function on which to try a claim that gives a derivative as a limit."""
    for slope, limit in ((claim.left, claim.right), (claim.right, claim.left)):
        name = structure.head(slope).replace("_prime", "")
        calls = {
            structure.head(leaf) for leaf, _ in structure.leaves(limit) if isinstance(leaf, App)
        }
        if name != structure.head(slope) and structure.has(limit, "limit") and calls == {name}:
            x = Var("x")
            cubic = app("add", app("add", app("pow", x, number(3)), x), number(1))
            return Known(
                Relation(app("call", Var(name), x), "==", cubic), None, frozenset("x"), True
            )
    return None


def _is_explicit(body: Term, variable: Term) -> bool:
    """Whether the variable is seen in the body, and no other entry of its family may be it."""
    relatives = {
        leaf
        for leaf, _ in structure.leaves(body)
        if structure.head(leaf) == structure.head(variable)
    }
    indices = (index for leaf in relatives for index in structure.arguments(leaf))
    is_distinct = len(relatives) == 1 or all(isinstance(index, Num) for index in indices)
    is_bound = any(
        set(variables(variable)) & {b.variable for b in s} for _, s in structure.occurrences(body)
    )
    return variable in relatives and is_distinct and not is_bound


def _moves(term: Term) -> bool:
    return _X.name in variables(term)


def _derivative(term: Term) -> Term:
    match term:
        case App("sum", (body, index, *ends)) if not any(map(_moves, ends)):
            if not any(structure.has(end, "oo") for end in ends):
                return app("sum", _derivative(body), index, *ends)
    flatten = Flattening(variables(term))
    poly = _normal(flatten(term), Context())
    pieces: list[tuple[bool, Term]] = []
    # By the chain rule, through each sum that moves.
    for name in (_X.name, *(name for name, part in flatten.parts.items() if _moves(part))):
        if flatten.parts.get(name) == term:
            raise Rejected("there is no rule for this derivative")
        calculus.require_smooth(Trusting(Context()), poly, name)
        slope = substitute(as_term(calculus.derivative(poly, name)), flatten.parts)
        inner = [_derivative(flatten.parts[name])] if name in flatten.parts else []
        pieces += [(True, structure.multiplied([slope, *inner]))] * (slope != number(0))
    return structure.added(pieces) if pieces else number(0)


def _limit(body: Term, name: str, target: Term) -> Term:
    if not is_scalar(body) or not (target == INFINITY or is_scalar(target)):
        raise Rejected("there is no rule for this limit")
    near = (
        [app("div", number(1), _X)]
        if target == INFINITY
        else [app(op, target, _X) for op in ("add", "sub")]
    )
    found, right = set(), Context().assume(Poly.variable(_X.name), ">")
    for point in near:
        term = substitute(body, {name: point})
        poly, normaliser = _normal(term, right), Normaliser(right)
        calculus.require_smooth(Trusting(Context()), poly, _X.name)
        found.add(calculus.limit_at_zero(normaliser, poly, _X.name))
        if normaliser.goals:
            raise Rejected("this limit depends on the other letters")
    if len(found) > 1:
        raise Rejected("the two sides of this limit differ")
    return as_term(found.pop())


def _normal(term: Term, context: Context) -> Poly:
    return Trusting(context).term(term, {})

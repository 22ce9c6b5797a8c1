"""The truth of a statement at a point. This is what confirms a counterexample."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Literal

from pacsym.kernel import limits
from pacsym.kernel.errors import Rejected, Undecided
from pacsym.kernel.language.functions import SINCE_FORMAT_2
from pacsym.kernel.language.parser import parse_term
from pacsym.kernel.language.terms import (
    SIGNS,
    App,
    Relation,
    Statement,
    Term,
    app,
    is_scalar,
    number,
    substitute,
    substitute_formula,
    variables,
)
from pacsym.kernel.normal.context import Context
from pacsym.kernel.normal.factors import factor
from pacsym.kernel.normal.normaliser import Normaliser
from pacsym.kernel.normal.poly import exponent_of
from pacsym.kernel.numeric import numbers
from pacsym.kernel.numeric.values import Undefined, refine, value

__all__ = ["Finding", "Undefined", "holds", "judge", "refine", "value", "with_rationals"]


def holds(relation: Relation) -> bool:
    """The truth of a relation without variables. Raises Undefined or Undecided."""

    def compare(difference: Term) -> bool:
        gap = value(difference)
        if relation.sign in ("<=", ">") and gap <= 0:
            return relation.sign == "<="
        if relation.sign in (">=", "<") and gap >= 0:
            return relation.sign == ">="
        return numbers.sign(gap) in SIGNS[relation.sign]

    difference = app("sub", relation.left, relation.right)
    with suppress(Undecided), numbers.precision(limits.INTERVAL_BITS):
        return compare(difference)
    exact = with_rationals(difference)
    return refine(lambda: compare(exact))


def with_rationals(term: Term) -> Term:
    """Put in the value of each subterm that algebra shows to be rational: no ball can show that."""
    if not isinstance(term, App):
        return term
    record = SINCE_FORMAT_2.get(term.op)
    if record and record.definition and record.inherits_domain:  # so that tan(pi/2) is 1/0
        values = dict(zip(record.parameters, term.args, strict=True))
        return with_rationals(substitute(parse_term(record.definition), values))
    kept = 2 if term.op == "sum" else 0
    term = App(term.op, (*term.args[:kept], *map(with_rationals, term.args[kept:])))
    with suppress(Rejected, Undecided):
        normaliser = Normaliser(Context())
        scale, factors = factor(normaliser.term(term, {}))
        if not normaliser.goals and not factors:
            return number(Fraction(exponent_of(scale)))
    return term


Finding = Literal["true", "false", "undefined", "outside", "undecided"]


def judge(statement: Statement, point: Mapping[str, Term]) -> Finding:
    """What the claim is at a point of closed terms; "outside" if the givens do not hold there."""
    if not is_scalar(statement):
        return "undecided"
    if set(statement.variables) - set(point) or variables(*point.values()):
        return "outside"
    try:
        for name, term in point.items():
            refine(lambda term=term: value(term))  # type: ignore[misc]
            if name in statement.integers and not holds(Relation(app("floor", term), "==", term)):
                return "outside"
        for given in statement.given:
            if not all(map(holds, substitute_formula(given, point).relations)):
                return "outside"
    except Undefined:
        return "outside"
    except Undecided:
        return "undecided"
    findings: set[Finding] = set()
    for relation in substitute_formula(statement.claim, point).relations:
        try:
            findings.add("true" if holds(relation) else "false")
        except Undefined:
            findings.add("undefined")
        except Undecided:
            findings.add("undecided")
    order: tuple[Finding, ...] = ("undefined", "false", "undecided", "true")
    return next(finding for finding in order if finding in findings)

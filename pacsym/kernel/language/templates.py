"""The formulas in the records of functions, as terms."""

from __future__ import annotations

from typing import NamedTuple

from pacsym.kernel.caching import memoised
from pacsym.kernel.language.functions import RECORDS
from pacsym.kernel.language.parser import parse_formula, parse_term
from pacsym.kernel.language.terms import Relation, Term


class Integer(NamedTuple):
    """The term is an integer; or, if not `holds`, it is none."""

    term: Term
    holds: bool


Condition = Relation | Integer


@memoised
def domain(op: str) -> tuple[tuple[Condition, ...], ...]:
    """A function has a value exactly where one condition of each clause holds."""
    return tuple(tuple(map(_condition, clause.split(" or "))) for clause in RECORDS[op].domain)


def _condition(text: str) -> Condition:
    prefix, found, argument = text.partition("integer")
    return Integer(parse_term(argument), not prefix) if found else parse_formula(text).relations[0]

"""Relations: turned round, negated, and as the sign of one term."""

from __future__ import annotations

from pacsym.algebra.arithmetic import add, looks_negative, negate, subtract, summands, tidy
from pacsym.kernel.caching import memoised
from pacsym.kernel.language.terms import (
    App,
    Formula,
    Relation,
    Term,
    substitute,
    subterms,
    variables,
)

MIRRORED = {"<": ">", "<=": ">=", ">=": "<=", ">": "<"}
_NEGATED = {"<": ">=", "<=": ">", ">=": "<", ">": "<=", "==": "!=", "!=": "=="}


def essence(relation: Relation) -> tuple[Term, str]:
    """The same for `0 < p` and `p > 0`."""
    return excess(relation), relation.sign.replace("<", ">")


def negation(relation: Relation) -> Relation:
    return Relation(relation.left, _NEGATED[relation.sign], relation.right)


def calls(relation: Relation, *functions: str) -> list[App]:
    terms = (*subterms(relation.left), *subterms(relation.right))
    return [term for term in terms if isinstance(term, App) and term.op in functions]


def mirror(relation: Relation) -> Relation:
    return Relation(relation.right, MIRRORED.get(relation.sign, relation.sign), relation.left)


def is_lower_bound(relation: Relation) -> bool:
    """Whether the left side has to be the large one."""
    return relation.sign in (">", ">=")


def as_formula(relation: Relation) -> Formula:
    return Formula((relation.left, relation.right), (relation.sign,))


def substituted(relation: Relation, values: dict[str, Term]) -> Relation:
    return Relation(
        substitute(relation.left, values), relation.sign, substitute(relation.right, values)
    )


def is_strict(relation: Relation) -> bool:
    return relation.sign in ("<", ">")


def weakened(relation: Relation) -> Relation:
    """What samples can confirm of a strict inequality, whose two sides may be too close to tell."""
    return Relation(relation.left, relation.sign + "=" * is_strict(relation), relation.right)


@memoised
def excess(relation: Relation) -> Term:
    """The large side minus the small side."""
    if not is_lower_bound(relation):
        relation = mirror(relation)
    return subtract(tidy(relation.left), tidy(relation.right))


def positive(term: Term, strict: bool = True) -> Relation:
    """`term > 0`, written without minus signs: `1 - eps > 0` is `eps < 1`."""
    parts = summands(term)
    above = add(*(part for part in parts if not looks_negative(part)))
    below = add(*(negate(part) for part in parts if looks_negative(part)))
    relation = Relation(above, ">" if strict else ">=", below)
    return relation if variables(above) or not variables(below) else mirror(relation)

"""Where the sides of a strict inequality may touch: the stationary points of their difference.

Such a point, like a learning rate of sqrt(8*log(N)/T), moves with the other variables, so no
numerical search can hit it exactly.
"""

from __future__ import annotations

from contextlib import suppress

from pacsym.kernel.errors import Rejected, Undecided
from pacsym.kernel.language.terms import Statement, Term, app, variables
from pacsym.kernel.normal.calculus import derivative
from pacsym.kernel.normal.context import Context
from pacsym.kernel.normal.normaliser import Normaliser
from pacsym.search.prove import isolate
from pacsym.syntax.readable import as_term

_MOST_VARIABLES = 8


def stationary_points(statement: Statement, left: Term, right: Term) -> list[tuple[str, Term]]:
    """Variables, each with a value of it in terms of the others."""
    normaliser = Normaliser(Context(statement))
    for relation in (relation for given in statement.given for relation in given.relations):
        with suppress(Rejected, Undecided):
            poly, sign = normaliser.relation(relation, {})
            normaliser.require(poly, sign)
    found = []
    with suppress(Rejected, Undecided):
        gap = normaliser.term(app("sub", left, right), {})
        for name in variables(left, right)[:_MOST_VARIABLES]:
            with suppress(Rejected, Undecided):
                roots = isolate.roots(normaliser.context, derivative(gap, name), name)
                found += [(name, as_term(root.value)) for root in roots]
    return found

"""Points at multiples of pi, where a wave is exactly 0 or 1 and no numerical search can land."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from pacsym.kernel.language.functions import RECORDS
from pacsym.kernel.language.terms import App, Statement, Term, app, number, subterms, variables
from pacsym.search.refute.numerals import negate

_WAVES = [name for name, record in RECORDS.items() if record.phase is not None] + ["tan"]
_TURNS = "1/2 1 2 -1/2 -1 1/4 3/2 1/3 1/6 3/4 2/3 -2 -1/4 4 3 5/4 5/6 5/2 -3/2"
_MOST_VARIABLES = 3


def _times_pi(turns: Fraction) -> Term:
    top = (
        app("pi")
        if abs(turns.numerator) == 1
        else app("mul", number(abs(turns.numerator)), app("pi"))
    )
    angle = top if turns.denominator == 1 else app("div", top, number(turns.denominator))
    return angle if turns > 0 else negate(angle)


def angle_points(statement: Statement) -> Iterator[dict[str, Term]]:
    """Simplest first. There are none unless a variable stands in a wave."""
    sides = (side for formula in (statement.claim, *statement.given) for side in formula.terms)
    waves = (t for side in sides for t in subterms(side) if isinstance(t, App) and t.op in _WAVES)
    angles, names = set(variables(*waves)) - set(statement.integers), statement.variables
    if not angles or len(names) > _MOST_VARIABLES:
        return
    plain = [number(1), number(0), number(2)]
    special = [*(_times_pi(Fraction(turns)) for turns in _TURNS.split()), *plain]
    columns = [special if name in angles else plain for name in names]
    for ranks in sorted(product(*(range(len(column)) for column in columns)), key=sum):
        yield {name: column[rank] for name, column, rank in zip(names, columns, ranks, strict=True)}

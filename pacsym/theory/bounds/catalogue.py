"""All the records."""

from __future__ import annotations

from dataclasses import replace
from difflib import get_close_matches

from pacsym.kernel.errors import InputError
from pacsym.kernel.language.parser import parse_formula, parse_term
from pacsym.kernel.language.terms import substitute_formula
from pacsym.syntax.plain import to_plain
from pacsym.theory.bounds import dimension, finite, samples
from pacsym.theory.bounds.record import Bound
from pacsym.theory.bounds.settings import GUARANTEES, title

_HALVED = ", at eps/2"


def _for_erm(bound: Bound) -> Bound:
    """If no hypothesis deviates by more than eps/2, ERM is within eps of the best."""

    def halved(formula: str) -> str:
        return to_plain(substitute_formula(parse_formula(formula), {"eps": parse_term("eps/2")}))

    return replace(
        bound,
        name=bound.name + _HALVED,
        formula=halved(bound.formula),
        conditions=tuple(map(halved, bound.conditions)),
        setting="agnostic",
        scope="ERM",
    )


CATALOGUE: tuple[Bound, ...] = (
    *finite.FINITE,
    *finite.OCCAM,
    *finite.NAMED,
    *dimension.REALIZABLE,
    *dimension.DEVIATION,
    *(_for_erm(bound) for bound in dimension.DEVIATION if bound.setting == "two-sided deviation"),
    *samples.COMPRESSION,
    *samples.SCENARIO,
    *samples.TEST_SET,
    *samples.PAC_BAYES,
    *dimension.LOWER,
)


def listing() -> str:
    """The records as Markdown, one table a setting. Those at eps/2 repeat others."""
    blocks = []
    for setting, guarantee in GUARANTEES.items():
        bounds = (b for b in CATALOGUE if b.setting == setting and not b.name.endswith(_HALVED))
        head = f"### {title(setting)}\n\nWith probability at least 1 - delta, {guarantee}.\n"
        rule = "| bound | formula | needs | proved to imply | source |\n|---|---|---|---|---|"
        blocks.append("\n".join([head, rule, *map(_row, bounds)]))
    return "\n\n".join(blocks)


def _row(bound: Bound) -> str:
    needs = [*(f"`{condition}`" for condition in bound.conditions), bound.scope]
    cells = (
        bound.name + (" (lower)" if bound.kind == "lower" else ""),
        f"`{bound.formula}`",
        "; ".join(filter(None, needs)),
        f"`{bound.parent}`" if bound.parent else "only cited",
        f"{bound.source} ({bound.basis})",
    )
    return f"| {' | '.join(cells)} |"


def lookup(name: str) -> Bound:
    """The record of that name.

    >>> lookup("Hakl 2013").formula
    'm >= max(4/eps*log2(2/delta), 8*d/eps*log2(12.611/eps))'
    """
    by_name = {bound.name: bound for bound in CATALOGUE}
    if str(name) not in by_name:
        near = " or ".join(map(repr, get_close_matches(str(name), by_name, cutoff=0.4)))
        raise InputError(f"there is no bound named {name!r}" + (near and f": did you mean {near}?"))
    return by_name[name]

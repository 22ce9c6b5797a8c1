"""A term with its givens, as `minimize`, `maximize` and `rate` read it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from pacsym.algebra.arithmetic import ZERO
from pacsym.algebra.relations import calls
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Formula, Statement, Term, Var, variables
from pacsym.solving.problem import require_values, valued
from pacsym.solving.quantities import Quantities, narrowed, written_out
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import as_list, is_sympy, read_together

if TYPE_CHECKING:
    from pacsym.search.setting import Setting


@dataclass(frozen=True)
class Question:
    term: Term
    unknowns: tuple[Var, ...]
    given: tuple[Formula, ...]
    integers: tuple[str, ...]
    quantities: Quantities

    @property
    def setting(self) -> Setting:
        from pacsym.search.setting import Setting

        return Setting((*self.given, *self.quantities.facts), self.integers, variables(self.term))

    def with_facts(self) -> Question:
        return replace(self, quantities=self.quantities.with_facts(self.given))


def read_question(
    term: object,
    names: Sequence[str],
    given: object,
    integers: object,
    values: Mapping[Any, object] | None,
    syntax: str,
) -> Question:
    (line,), formulas, whole = read_together([term], given, integers, syntax)
    if isinstance(line, Formula):
        raise InputError(f"expected a term, but {to_plain(line)!r} is a relation")
    statement = written_out(Statement(Formula((line, ZERO), (">=",)), formulas, whole))
    found = variables(statement.claim.terms[0])
    for name in names:
        if name not in found:
            known = f"its variables are {', '.join(found)}" if found else "it has no variables"
            raise InputError(f"{name} does not occur in {to_plain(line)!r}: {known}")
    unknowns = tuple(map(Var, dict.fromkeys(names)))
    narrow, quantities = narrowed(
        valued(statement, values, names, syntax), unknowns, sums=bool(names)
    )
    require_values(narrow.claim.terms[0], to_plain(line))
    ends = (
        end
        for total in calls(narrow.claim.relations[0], "sum", "harmonic")
        for end in total.args[2:] or total.args
    )
    counts = dict.fromkeys(
        [
            *narrow.integers,
            *(end.name for end in ends if isinstance(end, Var) and end.name in narrow.variables),
        ]
    )
    return Question(narrow.claim.terms[0], unknowns, narrow.given, tuple(counts), quantities)


def symbols_in(*inputs: object) -> dict[str, Any]:
    """The caller's own SymPy symbols, by name."""
    items = [item for each in inputs for item in as_list(each)]
    if not any(map(is_sympy, items)):
        return {}
    from pacsym.syntax.sympy_symbols import symbols_of

    return dict(symbols_of(*items))

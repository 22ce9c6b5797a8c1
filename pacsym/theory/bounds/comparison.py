"""How many examples do I need? Every bound that speaks to the question, side by side."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pacsym.kernel.errors import InputError
from pacsym.kernel.language.parser import parse_formula, parse_term
from pacsym.kernel.language.terms import (
    Relation,
    Term,
    app,
    substitute,
    substitute_formula,
    variables,
)
from pacsym.solving.problem import is_true, read_value
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import as_list
from pacsym.theory.bounds import tables
from pacsym.theory.bounds.catalogue import CATALOGUE
from pacsym.theory.bounds.record import Bound
from pacsym.theory.bounds.rows import Row, evaluate_bound
from pacsym.theory.bounds.settings import GUARANTEES, LETTERS, NAMED_CLASSES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_UNKNOWNS = ("m", "eps", "delta")
_LETTER_FOR = {"vc": "d", "size": "C"}


@dataclass(frozen=True, repr=False)
class Comparison:
    """The rows of each setting in turn: upper bounds tightest first, then lower bounds."""

    unknown: str
    values: Mapping[str, Term]
    rows: tuple[Row, ...]

    def __repr__(self) -> str:
        return tables.text(self)

    def _repr_markdown_(self) -> str:
        return self.markdown()

    def __getitem__(self, name: str) -> Row:
        for row in self.rows:
            if row.bound.name == name:
                return row
        raise InputError(f"this comparison has no bound named {name!r}")

    @property
    def settings(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(row.bound.setting for row in self.rows))

    def only(self, setting: str) -> Comparison:
        """The table of one setting."""
        if setting not in self.settings:
            known = ", ".join(self.settings)
            raise InputError(f"there is no table for {setting!r} here: choose from {known}")
        rows = tuple(row for row in self.rows if row.bound.setting == setting)
        return Comparison(self.unknown, self.values, rows)

    def markdown(self) -> str:
        return tables.markdown(self)

    def latex(self) -> str:
        return tables.latex(self)

    def csv(self) -> str:
        return tables.comma_separated(self)

    def to_json(self) -> list[dict[str, Any]]:
        """The list that `pacsym bounds --json` prints."""
        return tables.records(self)

    def plot(self, against: str = "eps") -> Figure:
        """Draw the first table's sample sizes as eps or d moves; `only` picks another table."""
        from pacsym.theory.bounds.plot import plot_bounds

        return plot_bounds(self.only(self.settings[0]), _LETTER_FOR.get(against, against))


def compare(
    *, named: str | None = None, own: Iterable[Bound] | Bound = (), **parameters: object
) -> Comparison:
    """Evaluate every bound whose letters have values. Of eps, delta and m, give two.

    `vc` and `size` describe a class, `named` names one, and `own` adds bounds of your own.
    With no class and no other letter, the question is about one hypothesis on a test set.

    >>> best = compare(eps="10%", delta=0.05, size="3^10").rows[0]
    >>> best.bound.name, best.value
    ('Blumer et al. 1987, union bound', 133)
    """
    extra = as_list(own)
    if not all(isinstance(bound, Bound) for bound in extra):
        raise InputError("own takes Bound records")
    names = [bound.name for bound in (*CATALOGUE, *extra)]
    if repeated := [bound.name for bound in extra if names.count(bound.name) > 1]:
        raise InputError(f"there is already a bound named {repeated[0]!r}")
    values = _read_parameters(parameters, named, extra)
    unknowns = [name for name in _UNKNOWNS if name not in values]
    if len(unknowns) != 1:
        raise InputError("give exactly two of eps, delta and m: the third is worked out")
    if set(values) <= set(_UNKNOWNS):
        values["r"] = parse_term("0")
    known = {*values, *unknowns, *([named] if named else [])}
    for bound in extra:
        if lacking := [letter for letter in bound.letters if letter not in known]:
            raise InputError(f"{bound.name} needs a value for {', '.join(lacking)}")
    listed = [b for b in (*CATALOGUE, *extra) if _is_listed(b, known, unknowns[0])]
    _require_use(values, listed, named)
    rows = sorted((evaluate_bound(bound, unknowns[0], values) for bound in listed), key=_place)
    return Comparison(unknowns[0], values, tuple(rows))


def _read_parameters(
    parameters: Mapping[str, object], named: str | None, extra: list[Bound]
) -> dict[str, Term]:
    values: dict[str, Term] = {}
    allowed = {*LETTERS, *(letter for bound in extra for letter in bound.letters)}
    for name, value in parameters.items():
        letter = _LETTER_FOR.get(name, name)
        if letter not in allowed:
            raise InputError(f"unknown parameter {name!r}: choose from {', '.join(LETTERS)}")
        if value is not None and letter in values:
            raise InputError(f"{letter} is given twice")
        if value is not None:
            values[letter] = _checked(letter, read_value(value))
    if named is not None:
        values |= _describe(named, values)
    too_small = substitute_formula(parse_formula("d > log2(C)"), values)
    if {"d", "C"} <= set(values) and is_true(too_small):
        d, size = (to_plain(values[letter]) for letter in "dC")
        raise InputError(f"a class of {size} concepts is too small for VC dimension {d}")
    return values


def _checked(name: str, value: Term) -> Term:
    if variables(value):
        raise InputError(
            f"{name} must be a number, such as 0.1, 5% or 3^10, not {to_plain(value)!r}"
        )
    if letter := LETTERS.get(name):
        is_whole = not letter.integer or is_true(Relation(app("floor", value), "==", value))
        if not (
            is_whole and is_true(substitute_formula(parse_formula(letter.allowed), {name: value}))
        ):
            kind = "an integer" if letter.integer else "a number"
            raise InputError(
                f"{letter.meaning} must be {kind} with {letter.allowed}, not {to_plain(value)}"
            )
    return value


def _describe(named: str, values: Mapping[str, Term]) -> dict[str, Term]:
    if not isinstance(named, str) or named not in NAMED_CLASSES:
        raise InputError(f"unknown class {named!r}: choose from {', '.join(NAMED_CLASSES)}")
    if {"d", "C"} & set(values):
        raise InputError("give a named class, or a VC dimension and a size, but not both")
    found = {x: substitute(parse_term(text), values) for x, text in NAMED_CLASSES[named].items()}
    if lacking := variables(*found.values()):
        wanted = " and ".join(f"{name}, {LETTERS[name].meaning}" for name in lacking)
        raise InputError(f"the class {named} needs a value for {wanted}")
    return found


def _is_listed(bound: Bound, known: set[str], unknown: str) -> bool:
    is_relevant = not bound.about or bool(known.intersection(bound.about))
    answers = unknown == "m" or (bound.kind == "upper" and unknown in bound.letters)
    return is_relevant and answers and known.issuperset(bound.letters)


def _require_use(values: Mapping[str, Term], listed: list[Bound], named: str | None) -> None:
    """A value that no listed bound uses is waiting for another one."""
    used = {*_UNKNOWNS, *(letter for bound in listed for letter in bound.letters)}
    used |= set(variables(*map(parse_term, NAMED_CLASSES[named].values()))) if named else set()
    for name in sorted(set(values) - used):
        wanting = [bound for bound in CATALOGUE if name in bound.letters and not bound.about]
        lacking = sorted({*wanting[0].letters} - used - {name}) if wanting else ["a named class"]
        raise InputError(f"no bound uses {name} without {' and '.join(lacking)}")


def _place(row: Row) -> tuple[int, bool, bool, bool, Any]:
    is_lower, setting = row.bound.kind == "lower", list(GUARANTEES).index(row.bound.setting)
    size = row.value or 0
    return setting, not row.applies, is_lower, row.value is None, -size if is_lower else size

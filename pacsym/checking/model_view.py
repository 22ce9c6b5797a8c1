"""A finite model for a reader: values, functions, and a table of outcomes with their weights."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from pacsym.kernel.language.terms import App, Num, Statement, Term, Var, app, number, variables
from pacsym.kernel.models.model import INDEX, Cell, Datum, Element, Model, Piece, Table
from pacsym.syntax.plain import to_plain

_ARGUMENTS = "uvwxyz"


def written(datum: Datum | Element) -> str:
    if isinstance(datum, bool):
        return str(datum).lower()
    if isinstance(datum, frozenset):
        return f"{{{', '.join(sorted(map(written, datum), key=_naturally))}}}"
    if isinstance(datum, tuple):
        return f"({', '.join(map(written, datum))})"
    return str(datum) if isinstance(datum, int | str) else to_plain(datum)


def name_of(cell: Cell) -> str:
    name, index = cell
    return f"{name}[{', '.join(map(written, index))}]" if index else name


def _naturally(text: str) -> list[tuple[int, str]]:
    """So that a[2] comes before a[10]."""
    parts = re.split(r"(-?\d+)", text)
    return [(int(part), "") if k % 2 else (0, part) for k, part in enumerate(parts)]


def values(model: Model) -> dict[str, Datum]:
    """What is the same at every outcome: sets, then variables, then entries."""

    def rank(cell: Cell) -> tuple[object, ...]:
        return (
            not isinstance(model.values[cell], frozenset),
            bool(cell[1]),
            _naturally(name_of(cell)),
        )

    return {name_of(cell): model.values[cell] for cell in sorted(model.values, key=rank)}


def columns(table: Table) -> dict[str, tuple[Datum, ...]]:
    named = {name_of(cell): data for cell, data in table.columns.items()}
    return {name: named[name] for name in sorted(named, key=_naturally)}


def rules(model: Model, statement: Statement) -> dict[str, str]:
    """The functions, and the entries that are not listed."""
    found = {}
    for name, datum in model.others.items():
        every = "every other" if any(cell[0] == name for cell in _cells(model)) else "every"
        found[f"{name}[{', '.join('ijkl'.replace('i', INDEX)[: _arity(statement, name)])}]"] = (
            f"{written(datum)} at {every} index"
        )
    for name, pieces in model.functions.items():
        count = _arity(statement, name)
        letters = list(_ARGUMENTS[:count]) if count <= 6 else [f"u{k + 1}" for k in range(count)]
        cases = [_piece(piece, letters) for piece in pieces]
        found[f"{name}({', '.join(letters)})"] = ", else ".join(cases)
    return found


def _cells(model: Model) -> list[Cell]:
    return [*model.values, *(cell for table in model.tables for cell in table.columns)]


def _arity(statement: Statement, name: str) -> int:
    from pacsym.kernel.language.sorts import signature

    return len(signature(statement).arguments.get(name, "i"))


def _piece(piece: Piece, letters: list[str]) -> str:
    parts = [(slope, Var(letters[position])) for position, slope in piece.slopes]
    value: Term | None = None
    for factor, letter in [*parts, (piece.constant, None)]:
        if factor == number(0) and value is not None:
            continue
        negative, size = _sign_and_size(factor)
        term = size if letter is None else letter if size == number(1) else app("mul", size, letter)
        if value is None:
            value = factor if letter is None else app("neg", term) if negative else term
        else:
            value = app("sub" if negative else "add", value, term)
    tests = [f"{letters[position]} {sign} {written(x)}" for position, sign, x in piece.tests]
    return to_plain(value or piece.constant) + (f" if {' and '.join(tests)}" if tests else "")


def _sign_and_size(term: Term) -> tuple[bool, Term]:
    match term:
        case App("neg", (size,)):
            return True, size
        case App("div", (App("neg", (top,)), Num() as bottom)):
            return True, app("div", top, bottom)
    return False, term


def copies(model: Model, statement: Statement) -> Iterator[str]:
    for formula in statement.given:
        match formula.condition:
            case App("iid", (Var(name), Var(original))):
                other = " other" * any(cell[0] == name for cell in _cells(model))
                yield f"each{other} entry of {name} is an independent copy of {original}"


def constants(model: Model, statement: Statement) -> list[str]:
    """The random cells that are the same at every outcome."""
    declarations = (formula.condition for formula in statement.given)
    random = variables(
        *(d for d in declarations if isinstance(d, App) and d.op in ("random", "event"))
    )
    return sorted((name_of(cell) for cell in model.values if cell[0] in random), key=_naturally)


def flat(model: Model, statement: Statement) -> dict[str, Datum | tuple[Datum, ...]]:
    """One value a name. A random cell has a value for each outcome of its table."""
    found: dict[str, Datum | tuple[Datum, ...]] = {**values(model), **rules(model, statement)}
    for table in model.tables:
        found |= columns(table)
        found[f"weights of {', '.join(columns(table))}"] = table.weights
    return found


def flat_text(model: Model, statement: Statement) -> dict[str, str]:
    return {name: written(value) for name, value in flat(model, statement).items()}  # type: ignore[arg-type]


def as_json(model: Model, statement: Statement) -> dict[str, Any]:
    return {
        "values": {name: written(datum) for name, datum in values(model).items()},
        "rules": rules(model, statement),
        "tables": [
            {
                "weights": list(map(written, table.weights)),
                "columns": {
                    name: list(map(written, data)) for name, data in columns(table).items()
                },
            }
            for table in model.tables
        ],
        "copies": list(copies(model, statement)),
    }


def grids(model: Model) -> list[tuple[list[str], list[list[str]]]]:
    """Each table as a header and rows. Lone cells with the same law share one."""
    found: dict[object, tuple[list[str], list[list[str]]]] = {}
    for k, table in enumerate(model.tables):
        named = columns(table)
        rows = [list(map(written, row)) for row in zip(table.weights, *named.values(), strict=True)]
        key = repr(sorted(rows)) if len(named) == 1 else k
        if key in found:
            header = found[key][0]
            header[1] = f"each of {header[1].removeprefix('each of ')}, {next(iter(named))}"
        else:
            found[key] = ["probability", *named], rows
    return list(found.values())

"""The built library. The index is read on first use, and a topic's proofs when one is cited."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from pacsym.kernel.language.parser import parse_formula
from pacsym.kernel.language.terms import Statement, Term, Var, subterms
from pacsym.kernel.language.terms import substitute_formula as substituted

# Not a Path: importing pathlib would be felt at every start.
BUILT = os.path.join(os.path.dirname(__file__), "built")


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    topic: str
    claim: str
    given: list[str]
    integers: list[str]
    # The atoms, in normal form, that a goal must have for the search to try the lemma.
    triggers: list[str]
    # The functions in those atoms, each with the ones around it: "log exp".
    needs: list[str]
    # What the move costs in the search. Below 0, the lemma nearly always helps where it matches.
    cost: int

    @cached_property
    def statement(self) -> Statement:
        given = tuple(map(parse_formula, self.given))
        return Statement(parse_formula(self.claim), given, tuple(self.integers))

    @cached_property
    def certificate(self) -> dict[str, Any]:
        """A stored proof names the lemmas that it cites. This one holds them."""
        proof: dict[str, Any] = _read(self.topic)[self.name]
        cited = {name: lemmas()[name].certificate for name in proof.get("lemmas", ())}
        return proof | {"lemmas": cited} if cited else proof


@cache
def _read(stem: str) -> Any:
    with open(os.path.join(BUILT, f"{stem}.json"), encoding="utf-8") as file:
        return json.load(file)


@cache
def lemmas() -> dict[str, Entry]:
    """Every lemma, by name."""
    return {name: Entry(name, **fields) for name, fields in _read("index").items()}


@cache
def _by_needs() -> dict[frozenset[str], list[Entry]]:
    groups: dict[frozenset[str], list[Entry]] = {}
    for entry in lemmas().values():
        if entry.triggers:
            groups.setdefault(frozenset(entry.needs), []).append(entry)
    return groups


def candidates(present: frozenset[str]) -> Iterator[Entry]:
    """The lemmas whose triggers have no function but these."""
    for needs, entries in _by_needs().items():
        if needs <= present:
            yield from entries


def stated(statement: Statement) -> tuple[Entry, dict[str, Term]] | None:
    """The lemma that is this statement but for its letters, and the letter for each of its own."""
    shape, letters = _without_letters(statement)
    if (found := _by_statement().get(shape)) is None:
        return None
    entry, own = found
    values = dict(zip(own, map(Var, letters), strict=True))
    return entry, {name: values[name] for name in entry.statement.variables}


@cache
def _by_statement() -> dict[object, tuple[Entry, list[str]]]:
    shapes = ((entry, *_without_letters(entry.statement)) for entry in lemmas().values())
    return {shape: (entry, letters) for entry, shape, letters in shapes}


def _without_letters(statement: Statement) -> tuple[object, list[str]]:
    """The statement with its variables numbered as they first appear, and their names."""
    formulas = statement.claim, *statement.given
    seen = (t for formula in formulas for side in formula.terms for t in subterms(side))
    free = statement.variables
    letters = list(dict.fromkeys(t.name for t in seen if isinstance(t, Var) and t.name in free))
    numbered = {name: Var(f"#{place}") for place, name in enumerate(letters)}
    claim, *given = (substituted(formula, numbered) for formula in formulas)
    integers = frozenset(numbered[name] for name in statement.integers if name in numbered)
    return (claim, frozenset(given), integers), letters


def forget() -> None:
    """Read the files again. The build needs this after each lemma that it stores."""
    for cached in (_read, lemmas, _by_needs, _by_statement):
        cached.cache_clear()

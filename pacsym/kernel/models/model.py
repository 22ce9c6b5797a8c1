"""A finite model, as plain data. Nothing in it is believed until the judge has checked it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from pacsym.kernel.language.terms import Term

# An integer, a member of a set, or a set of these.
Element = int | str | frozenset["Element"]
# A name with its indices. A plain variable has none.
Cell = tuple[str, tuple[Element, ...]]
# A closed term, a vector of them, a truth value, a member or a set.
Datum = Term | tuple[Term, ...] | bool | str | frozenset[Element]

# The variable by which the value of "every other entry" may depend on the first index.
INDEX = "i"


class Table(NamedTuple):
    """Outcomes with their weights, and the value of some random cells at each."""

    weights: tuple[Term, ...]
    columns: Mapping[Cell, tuple[Datum, ...]]


class Piece(NamedTuple):
    """`constant` plus each slope times its argument, where each test holds.

    A test compares the argument at a position with a closed term, a member or a set.
    """

    tests: tuple[tuple[int, str, Datum], ...]
    constant: Term
    slopes: tuple[tuple[int, Term], ...] = ()


@dataclass(frozen=True)
class Model:
    """The probability space is the product of the tables.

    Under `iid X ~ Z`, an entry of X that is not listed is a copy of Z in a table of its own.
    """

    values: Mapping[Cell, Datum] = field(default_factory=dict)
    # The value of each entry of a family that is not listed.
    others: Mapping[str, Datum] = field(default_factory=dict)
    tables: tuple[Table, ...] = ()
    # The first piece that applies gives the value, so that no argument has two.
    functions: Mapping[str, tuple[Piece, ...]] = field(default_factory=dict)
    # Where to look in an infinite domain: at these reals, and at this many first integers.
    witnesses: tuple[Term, ...] = ()
    horizon: int = 8

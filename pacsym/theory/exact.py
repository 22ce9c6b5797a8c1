"""Users' numbers and collections, read for exact computation on finite sets."""

from collections.abc import Hashable, Iterable
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq

from pacsym.kernel.errors import InputError, Undecided
from pacsym.kernel.language.terms import variables
from pacsym.kernel.numeric import evaluate
from pacsym.syntax.reading import read_term


def rational(name: str, number: object) -> Fraction:
    """The number as a fraction. A float is the decimal that it prints.

    >>> rational("eps", 0.1), rational("eps", "2^-3")
    (Fraction(1, 10), Fraction(1, 8))
    """
    if isinstance(number, int | Fraction):
        return Fraction(number)
    try:
        term = read_term(number)
        value = None if variables(term) else evaluate.value(term)
    except (InputError, evaluate.Undefined, Undecided):
        value = None
    if not isinstance(value, fmpq):
        raise InputError(f"{name} must be a rational number, such as 0.1 or '1/3', not {number!r}")
    return Fraction(int(value.p), int(value.q))


def proportion(name: str, number: object) -> Fraction:
    """A fraction strictly between 0 and 1."""
    if not 0 < (value := rational(name, number)) < 1:
        raise InputError(f"{name} must satisfy 0 < {name} < 1, but it is {number}")
    return value


def whole(name: str, number: object, least: int = 0) -> int:
    """An integer that is at least `least`."""
    if (value := rational(name, number)).denominator != 1 or value < least:
        raise InputError(f"{name} must be an integer of at least {least}, not {number}")
    return value.numerator


def listed(items: object, name: str) -> list[Any]:
    """The items of a collection. A set is sorted, so that results repeat from run to run."""
    if isinstance(items, np.ndarray):
        items = items.tolist()
    if not isinstance(items, Iterable):
        raise InputError(f"{name} must be a collection, such as a list, not {items!r}")
    if not isinstance(items, set | frozenset):
        return list(items)
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=repr)


def as_points(items: object, name: str = "the points") -> tuple[Any, ...]:
    """The items as points that can go into a set: a row of a list or an array becomes a tuple."""
    points = tuple(
        as_points(item, name) if isinstance(item, list | np.ndarray) else item
        for item in listed(items, name)
    )
    for point in points:
        if not isinstance(point, Hashable):
            raise InputError(f"{point!r} cannot be a point: use numbers, strings or tuples")
    return points


def as_set(items: object, name: str = "a concept") -> frozenset[Any]:
    return items if isinstance(items, frozenset) else frozenset(as_points(items, name))

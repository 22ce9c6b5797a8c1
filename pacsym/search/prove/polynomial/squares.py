"""Sums of squares, with products of the facts as multipliers."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from math import ceil, comb, prod

from pacsym.kernel.normal.context import Fact
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import ONE, Atom, Poly
from pacsym.search.prove.forms import unknowns
from pacsym.search.prove.plans import Plan
from pacsym.search.prove.polynomial.summands import Summand, as_sum, relevant_facts
from pacsym.search.prove.scene import Budget, Scene

_MOST_LINKS, _MOST_UNKNOWNS, _LONGEST_BASIS, _MOST_ENTRIES = 6, 9, 56, 3_000


def by_squares(goal: Goal, scene: Scene, budget: Budget) -> Plan | None:
    powers = [pair for monomial in goal.poly.terms for pair in monomial]
    if any(q < 0 or q.denominator > 2 for _, q in powers) or not goal.poly.names:
        return None
    facts = relevant_facts(goal, scene, _MOST_LINKS)
    letters = list(dict.fromkeys(u for p in (goal.poly, *dict(facts)) for u in unknowns(p)))
    if len(letters) > _MOST_UNKNOWNS:
        return None
    try:
        from pacsym.search.prove.polynomial.semidefinite import Block, decompose
    except ImportError:  # the solver is not there
        return None
    least = max(2, ceil(max(_degrees(goal.poly))))
    is_homogeneous = all(len(_degrees(p)) == 1 for p in (goal.poly, *dict(facts)))
    for degree in [least] if is_homogeneous or not facts else [least + least % 2, least + 2]:
        blocks = [
            Block(multiplier, basis)
            for multiplier in _multipliers(facts, degree)
            if (basis := _basis(multiplier, letters, degree, is_homogeneous))
        ]
        entries = sum(len(b.basis) ** (2 - b.is_equation) for b in blocks) // 2
        if entries > _MOST_ENTRIES or budget.left < entries / 4:
            break
        if (summands := decompose(goal.poly, blocks, budget)) is not None:
            return as_sum(goal, sorted(summands, key=lambda summand: summand.is_strict))
    return None


def _degrees(poly: Poly) -> set[Fraction]:
    def degree(atom: Atom) -> Fraction:
        return max(_degrees(atom.args[0])) if atom.kind == "base" else Fraction(bool(atom.names))

    return {Fraction(sum(q * degree(atom) for atom, q in monomial)) for monomial in poly.terms}


def _multipliers(facts: list[Fact], degree: int) -> Iterator[Summand]:
    signed = [fact for fact in facts if fact[1] != "==" and fact[0].names]
    yield from (Summand((fact,)) for fact in facts if fact[1] == "==")
    for size in range(4 if len(signed) <= 6 else 3):
        for chosen in combinations(signed, size):
            if sum(max(_degrees(fact)) for fact, _ in chosen) <= degree:
                yield Summand(chosen)


def _basis(multiplier: Summand, letters: list[Poly], degree: int, exactly: bool) -> list[Poly]:
    """The monomials that may stand in a square beside the multiplier, or beside an equation."""
    room = degree - max(_degrees(multiplier.poly))
    if all(sign != "==" for _, sign in multiplier.facts):
        room /= 2
    varying = [u for u in letters if u.names]
    if room < 0 or comb(len(varying) + int(room), int(room)) > 4 * _LONGEST_BASIS:
        return []
    constants = [ONE, *(u for u in letters if not u.names)]
    found = [
        prod(chosen, start=constant)
        for size in range(int(2 * room) + 1)
        for chosen in combinations_with_replacement(varying, size)
        if (total := sum(max(_degrees(u)) for u in chosen)) == room
        or (total < room and not exactly)
        for constant in constants
    ]
    return [m for m in dict.fromkeys(found) if len(m.terms) == 1][: 4 * _LONGEST_BASIS]

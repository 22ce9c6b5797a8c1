"""Which facts a goal follows from, once its parameters are numbers and all the rest is linear."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from flint import fmpq

from pacsym.kernel.errors import Undecided
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import Node
from pacsym.search.logic.arithmetic import by_arithmetic
from pacsym.search.logic.context import Context
from pacsym.search.logic.facts import Fact, assume
from pacsym.search.logic.pruning import samples
from pacsym.search.logic.shapes import BINDERS, literal, outer_parts, signed, swapped, unknowns
from pacsym.search.logic.worlds import Sample, Unknown

# Floats cannot show a bound that is met exactly.
_SLACK = fmpq(1, 10**6)
_TRIES = 3


def _is_parameter(atom: Node) -> bool:
    return not any(part.args or part.op in BINDERS for part in unknowns(atom))


def decisive(context: Context, goal: Node, facts: Sequence[Fact]) -> list[Fact]:
    """Those that prove it on a few samples, and those about the parameters. None if it fails."""
    term, sign = literal(goal) or (nodes.ZERO, "")
    large = [fact for fact in facts if not all(map(_is_parameter, unknowns(fact.claim)))]
    if ">" not in sign or len(large) < 3 or not context.search.worlds:
        return []
    needed: dict[Fact, None] = {}
    for sample in samples(context)[1::2][:_TRIES]:
        with suppress(Unknown, Undecided):
            rows = {_at(sample, fact.claim): fact for fact in large}
            loose = _at(sample, nodes.nonnegative(term + nodes.constant(_SLACK)))
            stated = [assume(claim) for claim in rows if literal(claim)]
            if not literal(loose):
                continue
            if not (proof := by_arithmetic(context, loose, stated)):
                return []
            needed |= {fact: None for claim, fact in rows.items() if claim in proof.assumptions}
    near = {atom for claim in (goal, *(f.claim for f in needed)) for atom in unknowns(claim)}
    small = [f for f in facts if f not in large and not near.isdisjoint(unknowns(f.claim))]
    signs = [f for f in large if len(atoms := unknowns(f.claim)) == 1 and atoms[0] in near]
    return list(dict.fromkeys([*needed, *small, *signs])) if needed else []


def _at(sample: Sample, claim: Node) -> Node:
    """A quotient is left to be computed exactly, so that it still cancels."""
    term, sign = literal(claim) or (nodes.ZERO, "==")
    values = {}
    for atom in (a for a in outer_parts(term) if a.op != "inv" and _is_parameter(a)):
        value = Fraction(float(sample.value(atom))).limit_denominator(10**8)
        values[atom] = nodes.constant(fmpq(value.numerator, value.denominator))
    return signed(swapped(term, values), sign)

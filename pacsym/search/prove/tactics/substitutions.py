"""Changes of variable."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import Atom, Poly, fresh
from pacsym.search.prove.forms import atoms, builder, numerator, quotient, summands
from pacsym.search.prove.isolate import roots
from pacsym.search.prove.plans import Move, Plan
from pacsym.search.prove.scene import Scene


def name_atom(goal: Goal, atom: Atom, stem: str) -> Plan:
    """Put a new variable in the atom's place. The facts about the atom pass to it."""
    name = fresh(stem, goal.context.names)
    plan = Plan(goal, "let", name=name, term=Poly.power(atom, 1))
    return plan.then("replace", atom=atom, term=Poly.variable(name))


def change_variable(goal: Goal, old: str, new: str, definition: Poly) -> Plan | None:
    """Let new = definition, and write the old variable in terms of it."""
    plan = Plan(goal, "let", name=new, term=definition)
    found = roots(plan.last.context, definition - Poly.variable(new), old)
    return plan.then("replace", atom=Atom.named(old), term=found[0].value) if found else None


def new_variable(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Name a product or ratio, where that leaves the goal with fewer variables."""
    context, names = goal.context, sorted(goal.poly.names)
    if not 2 <= len(names) <= 4 or atoms(goal.poly, "sum", "gamma", "binomial"):
        return
    candidates = []
    for atom in atoms(goal.poly, "exp", "log", "base"):
        pieces = [piece.primitive[1] for piece in summands(atom.args[0])]
        if len(pieces) == 2 and context.knows(pieces[0], ">"):
            pieces.append(quotient(context, pieces[1], pieces[0]))
        candidates += [piece for piece in pieces if len(piece.names) > 1]
    positive = [x for x in map(Poly.variable, names) if context.knows(x, ">")]
    candidates += [y * x.raised(-1) for x in positive for y in positive if x.text < y.text]
    new = fresh("t", context.names)
    t, extended = Poly.variable(new), context.declare(new, False)
    for definition in list(dict.fromkeys(candidates))[:6]:
        inner = extended.assume(t, ">") if context.knows(definition, ">") else extended
        for old in sorted(definition.names, key=lambda name: (name in context.integers, name)):
            a, b = definition.linear_in(Atom.named(old))
            if not b.terms and old not in a.names and context.knows(a, "!="):
                changed = builder(inner).rebuild(
                    goal.poly, {Atom.named(old): quotient(inner, t, a)}
                )
                if len(numerator(inner, changed).names) < len(names):
                    yield 2, partial(change_variable, goal, old, new, definition)
                break


def exponential_variable(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Name exp(x) where it stands under a logarithm or a root, or in a denominator."""
    new = fresh("t", goal.context.names)
    nested = (e for outer in atoms(goal.poly, "log", "base") for e in atoms(outer.args[0], "exp"))
    for atom in dict.fromkeys(nested):
        x = atom.args[0].atom
        if x and x.kind == "var" and x not in goal.context.integers:
            yield 2, partial(change_variable, goal, x, new, Poly.power(atom, 1))

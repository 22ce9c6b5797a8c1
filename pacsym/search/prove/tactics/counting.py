"""Binomials and factorials: the binomial theorem and Stirling's bounds."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pacsym.kernel.normal.normaliser import Goal, summand_of
from pacsym.kernel.normal.poly import ONE, ZERO, Atom, Poly, rational
from pacsym.kernel.proof.axioms import axiom
from pacsym.search.prove.forms import atoms, builder, outer_powers
from pacsym.search.prove.plans import Lemma, Move, Plan
from pacsym.search.prove.scene import Scene
from pacsym.search.prove.tactics.citing import use
from pacsym.search.prove.tactics.facts import cancel


def _binomial_sum(goal: Goal, atom: Atom) -> dict[str, Poly] | None:
    """n, x and y, if the summand is binomial(n, i) * x^i * y^(n-i) but for a constant factor."""
    summand, index = atom.args[:2]
    found = {"x": ONE, "y": ONE}
    for part, q in next(iter(summand.terms)):
        if part.kind == "binomial" and q == 1 and part.args[1] == index:
            found["n"] = part.args[0]
        elif part.kind == "pow" and q == 1:
            found["x" if part.args[1] == index else "y"] *= part.args[0]
        elif part.kind == "exp":
            rate = part.args[0].linear_in(Atom.named(index.text))[0] * rational(q)
            found["x"] *= builder(goal.context).exp(rate)
        else:
            return None
    free = all(index.text not in value.names for value in found.values())
    return found if "n" in found and free else None


def binomial_theorem(goal: Goal, scene: Scene) -> Iterator[Move]:
    lemma = (
        Lemma("binomial theorem", axiom("binomial theorem")) if atoms(goal.poly, "sum") else None
    )
    for atom in atoms(goal.poly, "sum"):
        if lemma and (values := _binomial_sum(goal, atom)):
            if atom.args[3] == values["n"] and not atom.args[2].terms:
                for turn in (1, -1):
                    yield 0, partial(use, goal, lemma, values, atom, turn)
            elif not (atom.args[2].names or (values["n"] - atom.args[3]).names):
                for turn in (1, -1):
                    yield 0, partial(_all_but_a_few, goal, values["n"], atom, turn)
            elif len(atoms(goal.poly, "sum")) == 1:
                yield 2, partial(_complete, goal, lemma, values, atom)


def _all_but_a_few(goal: Goal, n: Poly, part: Atom, turn: int) -> Plan | None:
    """Write a binomial sum that lacks some terms at its ends as the whole of it, less those."""
    make, summand, (low, high) = builder(goal.context), summand_of(part, {}), part.args[2:]
    missing = make.sum(summand, ZERO, low - 1) + make.sum(summand, high + 1, n)
    fact = (make.sum(summand, ZERO, n) - missing - Poly.power(part, 1)) * turn

    def cut(inner: Goal, start: Poly, after: Poly) -> Goal | Plan:
        atom = Atom.of("sum", *part.args[:2], start, n)
        is_cut = after in (start - 1, n)
        return inner if is_cut else Plan(inner, "split_sum", atom=atom, term=after)

    plan = Plan(goal, "have", term=fact, sign=">=")
    for start, after in ((ZERO, low - 1), (low, high)):
        plan.expand(-2, partial(cut, start=start, after=after))
    return plan.finish(partial(cancel, fact=fact, atom=part))


def _complete(goal: Goal, lemma: Lemma, values: dict[str, Poly], part: Atom) -> Plan | None:
    """Bound part of a binomial sum by the whole of it."""
    whole = Atom.of("sum", *part.args[:2], Poly.number(0), values["n"])
    fact = Poly.power(whole, 1) - Poly.power(part, 1)
    plan = Plan(goal, "have", term=fact, sign=">=")
    return plan.finish(partial(cancel, fact=fact, atom=part))


def stirling(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Bound each factorial in a logarithm, on the side that the goal needs."""
    logs = [
        atom
        for atom, q in outer_powers(goal.poly)
        if atom.kind == "log" and q == 1 and (inner := atom.args[0].atom) and inner.kind == "gamma"
    ]
    sides = [scene.cloud.side(goal.poly.linear_in(log)[0]) for log in logs]
    if logs and all(sides):
        signed = list(zip(logs, sides, strict=True))
        yield 0, partial(_with_stirling, goal, signed, 0)
        # The bounds are tighter further out, and the recurrence leads there.
        yield 2, partial(_with_stirling, goal, signed, 1)


def _with_stirling(goal: Goal, logs: list[tuple[Atom, int]], shift: int) -> Plan | None:
    (log, side), *others = logs
    lemma = Lemma("Stirling-Robbins", axiom("Stirling-Robbins"))
    values = {"n": atoms(log.args[0], "gamma")[-1].args[0] - 1 + shift}
    plan = Plan(goal, "instance", lemma=lemma, values=values)
    make = builder(plan.last.context)
    smaller, larger = (
        make.log(make.term(t, values)) for t in lemma.statement.claim.terms[side < 0 :][:2]
    )

    def subtract(inner: Goal) -> Plan | None:
        step = Plan(inner, "have", term=larger - smaller, sign=">")
        step.expand(-2, partial(Plan, rule="order", term=larger, function="exp"))
        return step.finish(partial(cancel, fact=larger - smaller, atom=log))

    bounded = plan.finish(subtract)
    rest = partial(_with_stirling, logs=others, shift=shift)
    return bounded.finish(rest) if bounded and others else bounded

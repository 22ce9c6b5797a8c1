"""Sums: cutting them, comparing them term by term, and guessing a closed form or a bound."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import count, permutations
from math import comb

from pacsym.kernel.normal.calculus import derivative
from pacsym.kernel.normal.context import Context
from pacsym.kernel.normal.factors import factor, is_zero
from pacsym.kernel.normal.normaliser import HALF, Goal
from pacsym.kernel.normal.poly import ONE, ZERO, Atom, Poly, exponent_of, fresh, rational
from pacsym.search.prove.forms import atoms, builder, grouped, product, quotient, unit
from pacsym.search.prove.plans import Move, Plan
from pacsym.search.prove.scene import Scene


def compare(goal: Goal, scene: Scene) -> Iterator[Move]:
    own = atoms(goal.poly, "sum")
    known = [atom for poly, _ in scene.links for atom in atoms(poly, "sum")]
    for atom in own:
        summand, _, low, high = atom.args
        for other in dict.fromkeys([*known, *own]):
            if other != atom and (other in own or other.args[0] == summand):
                cuts = [other.args[3]] * (other.args[3] != high)
                for cut in cuts + [other.args[2] - 1] * (other.args[2] != low):
                    if scene.cloud.side(high - cut) == 1 == scene.cloud.side(cut - low + 1):
                        cost = 1 if other.args[0] == summand else 2
                        yield cost, partial(Plan, goal, "split_sum", atom=atom, term=cut)
        if not any(summand == other.args[0] for other in known):
            yield 5, partial(Plan, goal, "split_sum", atom=atom, term=low)
            yield 6, partial(Plan, goal, "split_sum", atom=atom, term=high - 1)
    for ends in dict.fromkeys(atom.args[2:] for atom in own):
        yield 2, partial(_termwise, goal, ends, spread=False)
        yield 3, partial(_termwise, goal, ends, spread=True)


def join(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Make one sum of two that continue each other."""
    for first, second in permutations(atoms(goal.poly, "sum"), 2):
        scale = goal.poly.linear_in(first)[0]
        continues = first.args[:2] == second.args[:2] and first.args[3] + 1 == second.args[2]
        side = scene.cloud.side(scale)
        if continues and side and scale == goal.poly.linear_in(second)[0]:
            whole = Atom.of("sum", *first.args[:3], second.args[3])
            gap = Poly.power(first, 1) + Poly.power(second, 1) - Poly.power(whole, 1)
            yield 0, partial(_through, goal, scale * side, gap * side)


def merge(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Make one sum of several over the same range, where a denominator then cancels."""
    for ends in dict.fromkeys(atom.args[2:] for atom in atoms(goal.poly, "sum")):
        index, summand, _ = _gathered(goal, ends)
        scale, factors = factor(summand)
        if scale and len((merged := product(list(factors)) * scale).terms) < len(summand.terms):
            yield (
                -3,
                partial(
                    Plan, goal, "termwise", atom=Atom.of("sum", summand - merged, index, *ends)
                ),
            )


def _gathered(goal: Goal, ends: tuple[Poly, ...]) -> tuple[Poly, Poly, Poly]:
    """An index, the summand of all the sums over one range, and the rest of the goal."""
    index = Poly.variable(fresh("i", goal.context.names))
    summand, rest = ZERO, goal.poly
    for key, scale in grouped(goal.poly, lambda atom, _: atom.kind == "sum").items():
        if (atom := unit(key).atom) and atom.args[2:] == ends:
            summand += atom.args[0].renamed(atom.args[1].text, index.text) * scale
            rest -= unit(key) * scale
    return index, summand, rest


def _termwise(goal: Goal, ends: tuple[Poly, ...], spread: bool) -> Plan | None:
    """Gather the sums over one range, and with `spread` share the rest out among their terms."""
    index, summand, rest = _gathered(goal, ends)
    if not summand.terms:
        return None
    if spread:
        summand += rest * builder(goal.context).power(ends[1] - ends[0] + 1, -1)
    return Plan(goal, "termwise", atom=Atom.of("sum", summand, index, *ends))


def closed_forms(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Trade a sum for a guess at its value. That the guess bounds it is a goal, for induction."""
    for atom in atoms(goal.poly, "sum"):
        scale = goal.poly.linear_in(atom)[0]
        if scale.terms and (side := scene.cloud.side(scale)):
            costs = count(-1, 2)
            for guess in _guesses(goal.context, atom, side):
                gap = (Poly.power(atom, 1) - guess) * side
                rest = goal.poly - gap * scale * side
                if not is_zero(rest) and not any(scene.cloud.refutes(p, ">=") for p in (rest, gap)):
                    yield next(costs), partial(_through, goal, scale * side, gap)


def _through(goal: Goal, scale: Poly, gap: Poly) -> Plan:
    plan = Plan(goal, "add", term=scale * gap, strict=False)
    return plan.expand(-2, partial(Plan, rule="multiply", terms=[scale, gap], powers=[1, 1]))


def _guesses(context: Context, atom: Atom, side: int) -> Iterator[Poly]:
    """The exact value, or else lower bounds for side 1 and upper bounds for side -1."""
    low, high = atom.args[2:]
    inner, i = context.over(low, high)
    summand = atom.args[0].renamed(atom.args[1].text, i.text)

    def at(poly: Poly, point: Poly) -> Poly:
        return builder(context).rebuild(poly, {Atom.named(i.text): point})

    if (exact := _antidifference(inner, summand, i)) is not None:
        yield at(exact, high + 1) - at(exact, low)
    elif (integral := _integral(inner, summand, i)) is not None:
        # The plainest bounds come first: each term against the integral beside it.
        falls = inner.knows(derivative(summand, i.text), "<=")
        if falls == (side > 0):
            yield at(integral, high + 1) - at(integral, low)
        elif context.knows(low - 1, ">"):
            yield at(integral, high) - at(integral, low - 1)
        else:
            yield at(summand, low) + at(integral, high) - at(integral, low)
        convex = inner.knows(derivative(derivative(summand, i.text), i.text), ">=")
        for first in (1, 4, 16):
            head = Poly.total(at(summand, low + k) for k in range(first))
            if convex == (side < 0):  # the midpoint rule errs to this side
                yield head + at(integral, high + HALF) - at(integral, low + first - HALF)
            else:  # and the trapezoid rule to the other
                ends = (at(summand, high) - at(summand, low + first - 1)) * HALF
                yield head + ends + at(integral, high) - at(integral, low + first - 1)


def _antidifference(context: Context, summand: Poly, i: Poly) -> Poly | None:
    """F with F(i+1) - F(i) = summand, for i^k * r^i and for quotients that telescope."""
    index = Atom.named(i.text)

    def following(poly: Poly) -> Poly:
        return builder(context).rebuild(poly, {index: i + 1})

    (monomial,) = summand.terms
    degree = dict(monomial).get(index, 0)
    rest = unit(tuple(pair for pair in monomial if pair[0] != index))
    geometric = all(atom.kind in ("exp", "pow") for key in rest.terms for atom, _ in key)
    if geometric and isinstance(degree, int) and 0 <= degree <= 6:
        ratio = quotient(context, following(rest), rest)
        if i.text in ratio.names:
            return None
        # Solve r*P(i+1) - P(i) = i^degree for the coefficients of P, the highest first.
        lift, found = int(ratio == ONE), dict[int, Poly]()
        for k in range(degree, -1, -1):
            higher = Poly.total(c * comb(n, k) for n, c in found.items()) * ratio
            pivot = ONE * (k + 1) if lift else ratio - 1
            found[k + lift] = quotient(context, ONE * int(k == degree) - higher, pivot)
        return Poly.total(c * i**n for n, c in found.items()) * rest
    for f, q in factor(summand)[1]:
        guess = summand * f
        if q < 0 and (step := following(guess) - guess).terms:
            scale = quotient(context, summand, step)
            if not factor(scale)[1]:
                return guess.scaled(factor(scale)[0])
    return None


def _integral(context: Context, summand: Poly, i: Poly) -> Poly | None:
    """An antiderivative of i^p, of (a*i + b)^q, of log(a*i + b), or of log(f)^q*f'/f."""
    (monomial,) = summand.terms
    power = quotient(context, derivative(summand, i.text) * i, summand)
    if power.names and i.text not in power.names:
        return quotient(context, summand * i, power + 1)
    for log, q in monomial:
        rate = derivative(Poly.power(log, 1), i.text) if log.kind == "log" else ZERO
        if (
            rate.terms
            and q != -1
            and (c := quotient(context, summand, Poly.power(log, q) * rate).value)
        ):
            return Poly.power(log, q + 1).scaled(c / rational(q + 1))
    if len(monomial) != 1:
        return None
    ((atom, q),) = monomial
    line = atom.args[0] if atom.kind in ("base", "log") else Poly.power(atom, 1)
    slope, offset = line.linear_in(Atom.named(i.text))
    if not slope.value or i.text in offset.names or (atom.kind == "log" and q != 1):
        return None
    if atom.kind == "log":
        return (line * (summand - 1)).scaled(1 / slope.value)
    if q == -1:
        return builder(context).log(line).scaled(1 / slope.value)
    return line.raised(exponent_of(q + 1)).scaled(1 / (slope.value * rational(q + 1)))

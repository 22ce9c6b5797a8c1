"""Factoring, and applying an increasing function to both sides."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import permutations
from math import lcm

from flint import fmpq

from pacsym.kernel.normal.factors import factor
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import ONE, Atom, Exponent, Monomial, Poly
from pacsym.search.prove.forms import atoms, grouped, outer_powers, product, summands, unit
from pacsym.search.prove.isolate import is_plain
from pacsym.search.prove.plans import Move, Plan
from pacsym.search.prove.scene import Scene

# The largest multiple of a logarithm that is worth turning into a power.
_MOST_LOGS = 12


def has_denominator(poly: Poly) -> bool:
    return any(q < 0 and f.names for f, q in factor(poly)[1])


def common_factors(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Divide out a factor of evident sign that is there for all to see."""
    factors = factor(goal.poly)[1]
    evident = [f for f, q in factors if q > 0 and goal.context.signs(f) in ({1}, {-1})]
    if evident and not has_denominator(goal.poly) and len(goal.poly.terms) > 1:
        yield 0, partial(_factored, goal, scene, only_evident=True)


def numerator_only(goal: Goal, scene: Scene) -> Iterator[Move]:
    factors = factor(goal.poly)[1]
    if len(factors) > 1 or any(q != 1 for _, q in factors):
        can_wait = atoms(goal.poly, "sum") or any(two_products(goal, scene))
        yield 1 if can_wait else -2, partial(_factored, goal, scene, only_evident=True)
        yield 1, partial(_factored, goal, scene, only_evident=False)
        mixed = [f for f, q in factors if q % 2 == 1 and not scene.cloud.side(f)]
        for f in sorted(mixed, key=lambda f: len(f.text))[:2]:
            yield 2, partial(Plan, goal, "cases", term=f)


def cleared(goal: Goal, scene: Scene) -> Plan | None:
    """The goal as its factors of evident sign, and last the rest."""
    return _factored(goal, scene, only_evident=True)


def _factored(goal: Goal, scene: Scene, only_evident: bool) -> Plan | None:
    scale, factors = factor(goal.poly)
    terms, powers, rest = [], [], list[tuple[Poly, Exponent]]()
    for f, q in factors:
        if q.denominator != 1 or not -8 <= q <= 8:
            f, q = f.raised(max(q, -q)), 1 if q > 0 else -1
        known = goal.context.signs(f)
        side = min(known) if known in ({1}, {-1}) else 0
        if not side and (q < 0 or not only_evident):
            side = scene.cloud.side(f) if q % 2 else 1
        if side:
            terms.append(f * side)
            powers.append(int(q))
            scale *= side if q % 2 else 1
        elif q < 0:
            terms.append(f)
            powers.append(int(q) - 1)
            rest.append((f, 1))
        else:
            rest.append((f, q))
    if rest or scale != 1:
        remainder = product(rest)
        sign = ONE * (1 if scale > 0 else -1)
        pieces = [ONE * abs(scale)] * (abs(scale) != 1) + [remainder * sign] * (
            bool(rest) or scale < 0
        )
        terms, powers = terms + pieces, powers + [1] * len(pieces)
    return Plan(goal, "multiply", terms=terms, powers=powers)


def _is_exponential(atom: Atom, q: Exponent) -> bool:
    heavy = atom.kind in ("exp", "gamma") or q.denominator > 2
    return (heavy and bool(atom.names)) or not -12 <= q <= 12


def larger_sides(poly: Poly, scene: Scene, pieces: list[Poly]) -> list[Poly]:
    """Ways to read poly as larger - smaller: all positive pieces against the rest, then each."""
    sides = [scene.cloud.side(piece) for piece in pieces]
    found = []
    if all(sides):
        found.append(Poly.total(p for p, side in zip(pieces, sides, strict=True) if side > 0))
    found += [p if side > 0 else poly - p for p, side in zip(pieces, sides, strict=True) if side]
    return [larger for larger in dict.fromkeys(found) if larger.terms and larger != poly]


def two_products(goal: Goal, scene: Scene) -> Iterator[Move]:
    """One product of powers against another is easier than it looks: take logarithms."""
    pieces = summands(goal.poly)
    is_power = any(
        atom.names and (atom.kind == "exp" or (atom.kind == "base" and q > _MOST_LOGS))
        for atom, q in outer_powers(goal.poly)
    )
    if len(pieces) == 2 and is_power and not atoms(goal.poly, "sum", "gamma"):
        for larger in larger_sides(goal.poly, scene, pieces)[:1]:
            yield -2, partial(Plan, goal, "order", term=larger, function="log")


def logarithms(goal: Goal, scene: Scene) -> Iterator[Move]:
    groups = grouped(goal.poly, _is_exponential)
    if any(groups) and not has_denominator(goal.poly) and not atoms(goal.poly, "sum"):
        pieces = [unit(key) * c for key, c in groups.items()]
        if len(pieces) == 1 or len(goal.poly.terms) == 2:
            pieces = summands(goal.poly)
        for larger in larger_sides(goal.poly, scene, pieces)[:4]:
            yield (
                0 if len(pieces) == 2 else 4,
                partial(Plan, goal, "order", term=larger, function="log"),
            )


def _logs(poly: Poly) -> dict[Monomial, fmpq]:
    """The summands that are a multiple of a logarithm, each with the size of that multiple."""
    return {m: abs(c) for m, c in poly.terms.items() if (a := unit(m).atom) and a.kind == "log"}


def _beside_logs(poly: Poly) -> int | None:
    """How many summands vary and are no small multiple of a logarithm. None if no log is one."""
    logs = {monomial for monomial, size in _logs(poly).items() if size <= _MOST_LOGS}
    varying = {monomial for monomial in poly.terms if unit(monomial).names}
    return len(varying - logs) if logs & varying or (logs and not varying) else None


def is_sum_of_logs(poly: Poly) -> bool:
    return _beside_logs(poly) == 0


def _is_plain_bound(goal: Goal, scene: Scene) -> bool:
    """Whether only its numbers have functions in them, as where x^2 <= 2 gives x <= sqrt(2)."""
    varying = (atom for atom, _, _ in goal.poly.parts if atom.names)
    return bool(scene.links) and all(atom.kind == "var" for atom in varying)


def exponentials(goal: Goal, scene: Scene) -> Iterator[Move]:
    logs = _logs(goal.poly)
    if not logs or atoms(goal.poly, "sum"):
        return
    varying = [c for m, c in logs.items() if unit(m).names]
    scale = min(varying) if varying and max(varying) > _MOST_LOGS else fmpq(1)
    others = _beside_logs(goal.poly / scale)
    if others is not None and others <= 2:
        # With one product a side, the next move would take logarithms again.
        opens_a_sum = len(varying) == 1 and any(len(m[0][0].args[0].terms) > 1 for m in logs)
        yield 2 * others if opens_a_sum or not others else 5, partial(_exponentiated, goal, scale)
    elif _is_plain_bound(goal, scene) and any(atoms(fact, "exp") for fact, _ in scene.links):
        yield 1, partial(_exponentiated, goal, fmpq(1))


def _exponentiated(goal: Goal, scale: fmpq) -> Plan:
    larger = Poly({m: c / scale for m, c in goal.poly.terms.items() if c > 0})
    if scale == 1:
        return Plan(goal, "order", term=larger, function="exp")
    plan = Plan(goal, "multiply", terms=[ONE * scale, goal.poly / scale], powers=[1, 1])
    return plan.then("order", term=larger, function="exp")


def larger_logarithm(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Pay for a logarithm with a larger one, where the multiples are too large to be powers."""
    logs = {unit(m): goal.poly.terms[m] for m in _logs(goal.poly) if unit(m).names}
    if max(map(abs, logs.values()), default=0) > _MOST_LOGS and len(logs) <= 4:
        for (larger, c), (smaller, d) in permutations(logs.items(), 2):
            if c > 0 > d and scene.cloud.side(larger - smaller) > 0:
                for strict in (False, True)[: 1 + (goal.sign == ">")]:
                    term = (larger - smaller) * min(c, -d)
                    yield strict, partial(Plan, goal, "add", term=term, strict=strict)


def radicals(goal: Goal, scene: Scene) -> Iterator[Move]:
    found = [
        (a, q) for a, q in outer_powers(goal.poly) if 1 < q.denominator <= 4 and a.kind != "exp"
    ]
    varying = [(atom, q) for atom, q in found if atom.names]
    if varying or (goal.poly.names and not _is_plain_bound(goal, scene)):
        found = varying
    if not found or has_denominator(goal.poly) or atoms(goal.poly, "sum"):
        return
    degree = lcm(*(q.denominator for _, q in found))
    groups = grouped(goal.poly, lambda atom, q: (atom, q) in found)
    sides = larger_sides(goal.poly, scene, [unit(key) * c for key, c in groups.items()])
    brackets = [atom for atom, _ in found if atom.kind == "base"]
    for atom in dict.fromkeys(brackets or [atom for atom, _ in found]):
        with_root = Poly(
            {
                m: c
                for m, c in goal.poly.terms.items()
                if any(a == atom and q.denominator > 1 for a, q in m)
            }
        )
        sides += larger_sides(goal.poly, scene, [with_root, goal.poly - with_root])
    cost = (-1 if len(groups) == 2 else 1) if brackets or len(goal.poly.terms) == 2 else 4
    for larger in list(dict.fromkeys(sides))[:4]:
        yield cost, partial(Plan, goal, "power", term=larger, degree=degree)
        if not scene.cloud.side(smaller := larger - goal.poly):
            yield cost + 1, partial(Plan, goal, "cases", term=smaller)


def powers_apart(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Where no exponential seems to have a negative coefficient, each is a goal by itself."""
    groups = grouped(goal.poly, lambda atom, _: atom.kind == "exp" and bool(atom.names))
    if 1 < len(groups) <= 4 and all(scene.cloud.signs(c) - {0} == {1} for c in groups.values()):
        key, scale = groups.popitem()
        strict = goal.sign == ">" and scene.cloud.signs(scale) == {1}
        yield -2, partial(Plan, goal, "add", term=unit(key) * scale, strict=strict)


def weaken(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Put its least value in the place of a part: one summand, or all that hold some atom."""
    groups = grouped(goal.poly, lambda atom, _: bool(atom.names))
    singles = [unit(key) * c for key, c in groups.items() if key]
    pieces = singles[:] if 1 < len(singles) <= 8 else []
    for atom in dict.fromkeys(atom for atom, _ in outer_powers(goal.poly) if atom.names):
        pieces.append(Poly({m: c for m, c in goal.poly.terms.items() if atom in dict(m)}))
    bounded = [piece for piece in singles if None not in goal.context.range(piece)[:2]]
    for piece in dict.fromkeys([*pieces, Poly.total(bounded)]):
        low = goal.context.range(piece).low
        excess = piece - low if low is not None and is_plain(low) else piece
        rest = goal.poly - excess
        if piece.terms and rest.terms and scene.cloud.side(excess) == 1 == scene.cloud.side(rest):
            strict = goal.sign == ">" and goal.context.knows(excess, ">")
            simpler = rest.names != goal.poly.names or len(rest.parts) < len(goal.poly.parts)
            yield 3 if simpler else 5, partial(Plan, goal, "add", term=excess, strict=strict)


def decaying_power(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Put 1 in the place of a power such as 0.9^m, whose range its prime factors hide."""
    groups = grouped(goal.poly, lambda atom, _: atom.kind == "exp" and bool(atom.names))
    for key, scale in groups.items() if len(goal.poly.terms) > 2 else ():
        excess = (unit(key) - 1) * scale
        if len(key) > 1 and scene.cloud.side(excess) == 1 == scene.cloud.side(goal.poly - excess):
            yield 0, partial(Plan, goal, "add", term=excess, strict=False)

"""Sines and cosines: their identities, their period, and the multiples of pi where goals turn."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial, reduce
from math import gcd

from flint import arb, fmpq

from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import ONE, PI, ZERO, Atom, Monomial, Poly, fresh
from pacsym.library import store
from pacsym.search.prove.forms import WAVES, atoms, builder, outer_powers, unit
from pacsym.search.prove.plans import Lemma, Move, Plan
from pacsym.search.prove.samples import Cloud
from pacsym.search.prove.scene import Scene
from pacsym.search.prove.tactics.substitutions import name_atom

_PYTHAGORAS = "Pythagoras' identity"
_OF_A_SUM = {"sin": "sine of a sum", "cos": "cosine of a sum"}
_OF_ATAN = {"sin": "sine of an arctangent", "cos": "cosine of an arctangent"}
_MOST_REWRITES = 16
_MOST_TURNS = 8


def _lemma(name: str) -> Lemma | None:
    """None while the library is still being built."""
    entry = store.lemmas().get(name)
    return Lemma(name, entry.statement, entry.certificate) if entry else None


def identities(goal: Goal, scene: Scene) -> Iterator[Move]:
    if not (waves := atoms(goal.poly, *WAVES)):
        return
    # An identity has nothing else to be proved by.
    cost = -3 if scene.cloud.signs(goal.poly) == {0} else 1
    if inverted := next(filter(_arctangent, waves), None):
        yield -3, partial(_rewritten, goal, inverted, None)
    elif _next_split(goal.poly):
        yield cost, partial(_expanded, goal)
    for angle in dict.fromkeys(wave.args[0] for wave in waves):
        sin, cos = (Atom.of(op, angle) for op in ("sin", "cos"))
        (a, rest), (b, _) = goal.poly.linear_in(sin), goal.poly.linear_in(cos)
        level = rest.linear_in(cos)[1]
        if a.terms and b.terms and not atoms(a + b + level, *WAVES) and cost > 0:
            # a*sin + b*cos is at most its amplitude, which squaring shows.
            yield -1, partial(Plan, goal, "power", term=level, degree=2)
        forms = _reduced(goal.poly, sin, cos), _reduced(goal.poly, cos, sin)
        for form in dict.fromkeys((*forms, _homogeneous(goal.poly, sin, cos))):
            if form != goal.poly:
                is_shorter = len(form.terms) < len(goal.poly.terms)
                yield (
                    (cost - 2 if is_shorter else max(cost, 1)),
                    partial(_restated, goal, angle, form),
                )


def _arctangent(wave: Atom) -> Atom | None:
    inner = wave.args[0].atom
    return inner if inner and inner.kind == "atan" else None


def _rewritten(goal: Goal, wave: Atom, first: Poly | None) -> Plan | None:
    """Replace the sine or cosine of an arctangent, or of `first` plus the rest of its angle."""
    if first is not None:
        lemma, values = _lemma(_OF_A_SUM[wave.kind]), {"x": first, "y": wave.args[0] - first}
    else:
        lemma, values = _lemma(_OF_ATAN[wave.kind]), {"x": (_arctangent(wave) or wave).args[0]}
    if lemma is None:
        return None
    plan = Plan(goal, "instance", lemma=lemma, values=values)
    term = builder(plan.last.context).term(lemma.statement.claim.terms[1], values)
    return plan.then("replace", atom=wave, term=term)


def _next_split(poly: Poly) -> tuple[Atom, Poly] | None:
    """A wave whose angle has a part in common with another's, and the part to split off."""
    waves = atoms(poly, *WAVES)
    angles = list(dict.fromkeys(wave.args[0] for wave in waves))
    for wave in sorted(waves, key=lambda wave: -sum(map(abs, wave.args[0].terms.values()))):
        angle = wave.args[0]
        if angle == PI / 12:
            return wave, PI / 4
        for monomial, c in angle.terms.items():
            shares = [other.terms[monomial] for other in angles if monomial in other.terms]
            if unit(monomial).names and len(shares) > 1:
                step = reduce(_common_measure, shares)
                if len(angle.terms) > 1 and abs(c) <= _MOST_TURNS * step:
                    return wave, unit(monomial) * c
                if step < abs(c) <= _MOST_TURNS * step:
                    return wave, unit(monomial) * step * (c / step / 2).floor()
            if (atom := unit(monomial).atom) and atom.kind == "atan":
                if len(angle.terms) > 1:
                    return wave, unit(monomial) * c
                if c.q == 1 and 1 < c <= _MOST_TURNS:
                    return wave, unit(monomial)
    return None


def _common_measure(a: fmpq, b: fmpq) -> fmpq:
    return fmpq(gcd(int(a.p * b.q), int(b.p * a.q)), a.q * b.q)


def _expanded(goal: Goal) -> Plan | None:
    """Split the angles until they have no part in common. A part once split off stays apart."""
    plan: Plan | None = None
    for _ in range(_MOST_REWRITES):
        if not (split := _next_split((plan.last if plan else goal).poly)):
            break
        rewrite = partial(_rewritten, wave=split[0], first=split[1])
        if not (plan := plan.finish(rewrite) if plan else rewrite(goal)):
            return None
    return plan


def _reduced(poly: Poly, gone: Atom, kept: Atom) -> Poly:
    """With 1 - kept^2 for each square of `gone`."""
    total = ZERO
    for monomial, c in poly.terms.items():
        pairs = max(0, int(dict(monomial).get(gone, 0) // 2))
        rest = Poly({monomial: c}) * Poly.power(gone, -2 * pairs)
        total += rest * (ONE - Poly.power(kept, 2)) ** pairs
    return total


def _homogeneous(poly: Poly, sin: Atom, cos: Atom) -> Poly:
    """With sin^2 + cos^2 for 1, until the terms have one degree. A square may then show."""

    def degree(monomial: Monomial) -> Fraction:
        return Fraction(sum(q for atom, q in monomial if atom in (sin, cos)))

    top, outer = max(map(degree, poly.terms)), {atom for atom, _ in outer_powers(poly)}
    if not {sin, cos} <= outer or any((top - degree(monomial)) % 2 for monomial in poly.terms):
        return poly
    one = Poly.power(sin, 2) + Poly.power(cos, 2)
    return Poly.total(
        Poly({m: c}) * one ** int((top - degree(m)) / 2) for m, c in poly.terms.items()
    )


def _restated(goal: Goal, angle: Poly, form: Poly) -> Plan | None:
    """The goal less its new form is a multiple of sin^2 + cos^2 - 1."""
    if lemma := _lemma(_PYTHAGORAS):
        plan = Plan(goal, "instance", lemma=lemma, values={"x": angle})
        return plan.then("add", term=goal.poly - form, strict=False)
    return None


def period(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Bring a variable that stands only in waves into one period."""
    waves = atoms(goal.poly, *WAVES)
    for name in sorted({name for wave in waves for name in wave.names} - goal.context.integers):
        x, own = Poly.variable(name), [wave for wave in waves if name in wave.names]
        parts = [wave.args[0].linear_in(Atom.named(name)) for wave in own]
        rates = [rate.value for rate, rest in parts if rate.value and name not in rest.names]
        if len(rates) == len(own):
            length = PI * 2 / abs(reduce(_common_measure, rates))
            low, high, _, _ = goal.context.range(x)
            is_long = low is None or high is None or goal.context.knows(length - high + low, "<")
            if (
                is_long
                and builder(goal.context).rebuild(goal.poly, {Atom.named(name): x + length})
                == goal.poly
            ):
                yield 1, partial(_in_one_period, goal, name, length)


def _in_one_period(goal: Goal, name: str, length: Poly) -> Plan:
    x, context = Poly.variable(name), goal.context
    turns = x * builder(context).power(length, -1)
    whole = Poly.variable(fresh("k", context.names))
    rest = fresh("t", context.names)
    plan = Plan(goal, "floor", term=turns)
    plan.expand(-1, partial(name_atom, atom=Atom.of("floor", turns), stem="k"))
    plan.then("let", name=rest, term=x - whole * length)
    return plan.then("replace", atom=x.atom, term=Poly.variable(rest) + whole * length)


def landmarks(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Split at a multiple of pi where the goal touches 0, or where a wave turns or changes sign."""
    waves = [wave for wave in atoms(goal.poly, *WAVES) if wave.names]
    for angle in dict.fromkeys(wave.args[0] for wave in waves):
        low, high, _, _ = goal.context.range(angle * PI.raised(-1) * 12)
        if low is None or high is None or high - low > 12 * _MOST_TURNS:
            continue
        marks = [
            (k, angle - PI * fmpq(k, 12)) for k in range(int(low.ceil()), int(high.floor()) + 1)
        ]
        marks = [(k, gap) for k, gap in marks if {1, -1} <= scene.cloud.signs(gap)]
        touching = [gap for _, gap in marks if _touches(goal.poly, gap)]
        for gap in touching[:1]:
            yield -1, partial(Plan, goal, "cases", term=gap)
        if quarters := [gap for k, gap in marks if k % 6 == 0]:
            yield 2, partial(Plan, goal, "cases", term=quarters[len(quarters) // 2])


def _touches(poly: Poly, gap: Poly) -> bool:
    """Whether a term in one variable seems to be 0 where a linear one is."""
    if len(poly.names) != 1:
        return False
    rate, rest = gap.linear_in(name := Atom.named(min(poly.names)))
    if rate.names or rest.names or not rate.terms:
        return False
    (top,), (bottom,) = (Cloud({}, 1).values(part) for part in (rest, rate))
    (value,) = Cloud({name: [-top / bottom]}, 1).values(poly)
    return bool(abs(value) < arb(10) ** -20)

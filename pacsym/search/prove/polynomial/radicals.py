"""Sums of radicals: put a rational bound for each, and cut the cone for what is left.

For any w > 0, the inequality of the means gives sqrt(f) <= (w + f/w)/2, and the same for
1/sqrt(f). Cauchy-Schwarz, Hoelder and the tangent line are this with particular choices of w.
Here each w is fitted, so that the bounds lose least where the goal has least to spare.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from math import lcm

from pacsym.kernel.errors import Rejected, Undecided
from pacsym.kernel.normal.cones import Quotients
from pacsym.kernel.normal.context import Context
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import ONE, ZERO, Atom, Exponent, Monomial, Poly, exponent_of
from pacsym.search.prove.forms import builder, grouped, quotient, unit, unknowns
from pacsym.search.prove.plans import Plan
from pacsym.search.prove.polynomial.cones import Cone, cones, radicand
from pacsym.search.prove.polynomial.cutting import on_cone
from pacsym.search.prove.scene import Budget, Scene

_MOST_RADICALS, _HIGHEST_ROOT, _MOST_COORDINATES = 7, 4, 5


@dataclass(frozen=True)
class Radical:
    """A summand `coefficient*root`, where the coefficient and root^degree are rational."""

    coefficient: Poly
    root: Poly
    degree: int


def by_means(goal: Goal, scene: Scene, budget: Budget) -> Plan | None:
    rooted = [u for u in unknowns(goal.poly) if not u.atom]
    letters = [Poly.variable(name) for name in sorted(goal.poly.names)]
    for cone in _simple_cones(goal.context, letters, rooted):
        rest, radicals = _apart(goal.poly, cone)
        # Multiplying the goal by something rational does not make it any easier.
        if (key := (len(cone.values), *(radical.root for radical in radicals))) in scene.tried:
            continue
        divisor = _divisor(goal, radicals) if radicals and not rest.terms else ONE
        if divisor == ONE:
            plan = _bounded(goal, cone, budget)
        else:
            plan = Plan(
                goal, "multiply", terms=[divisor, goal.poly * _inverse(divisor)], powers=[1, 1]
            )
            plan = plan.finish(partial(_bounded, cone=cone, budget=budget))
        if plan or budget.left < 0:
            return plan
        scene.tried.add(key)
    return None


def _divisor(goal: Goal, radicals: list[Radical]) -> Poly:
    """A root that leaves the radicals of whole degree, and rational where all variables agree."""
    lengths = [len(radical.root.text) for radical in radicals]
    # A radical that is unlike the others in length is the symmetric one, if any is.
    odd = [
        r.root for r, length in zip(radicals, lengths, strict=True) if lengths.count(length) == 1
    ]
    if odd:
        return max(odd, key=lambda root: len(root.text))
    root, names = radicals[0].root, sorted(goal.poly.names)
    mean = Poly.total(map(Poly.variable, names)) / len(names)
    diagonal = builder(goal.context).rebuild(root, {Atom.named(name): mean for name in names})
    if len(diagonal.terms) != 1:
        return root
    return unit(tuple((a, exponent_of(q % 1)) for a, q in next(iter(diagonal.terms)) if q % 1))


def _inverse(root: Poly) -> Poly:
    return Poly.collect((tuple((a, -q) for a, q in m), c) for m, c in root.terms.items())


def _simple_cones(context: Context, letters: list[Poly], rooted: list[Poly]) -> Iterator[Cone]:
    """With and without roots as coordinates, where there is a single group."""
    plain = next(cones(context, letters), None)
    found = []
    if plain:
        roots = [u for u in rooted if radicand(u)[0] in plain.terms]
        found = [next(cones(context, [*letters, *roots]), plain)] * bool(roots) + [plain]
    for cone in found:
        if sum(len(group) > 1 for group in cone.groups) == 1:
            yield cone


def _apart(poly: Poly, cone: Cone) -> tuple[Poly, list[Radical]]:
    """The part that is rational in the coordinates, and the radicals."""

    def is_radical(atom: Atom, q: Exponent) -> bool:
        return q.denominator > 1 and unknowns(Poly.power(atom, q % 1))[0] not in cone.values

    parts: dict[Monomial, Poly] = {}
    for key, scale in grouped(poly, is_radical).items():
        root = tuple((atom, exponent_of(q % 1)) for atom, q in key)
        parts[root] = parts.get(root, ZERO) + scale * unit(key) * _inverse(unit(root))
    rest = parts.pop((), ZERO)
    return rest, [
        Radical(scale, unit(root), lcm(*(q.denominator for _, q in root)))
        for root, scale in parts.items()
    ]


def _bounded(goal: Goal, cone: Cone, budget: Budget) -> Plan | None:
    try:
        from pacsym.search.prove.polynomial.fitting import Fitting
    except ImportError:  # NumPy is not there
        return None
    rest, radicals = _apart(goal.poly, cone)
    if not radicals:
        return on_cone(goal, cone, budget)
    if len(radicals) > _MOST_RADICALS or max(r.degree for r in radicals) > _HIGHEST_ROOT:
        return None
    quotients = Quotients(len(cone.terms), cone.texts)
    powers = [(r.coefficient, r.root**r.degree, r.degree) for r in radicals]
    parts = [rest, *(part for c, f, _ in powers for part in (c, f))]
    if any(u not in cone.values for part in parts for u in unknowns(part)):  # a nested radical
        return None
    summands = [(quotients.of(c), quotients.of(f), n) for c, f, n in powers]
    group = max(cone.groups, key=len)
    fitting = Fitting.of(quotients.of(rest), summands, group, _MOST_COORDINATES)
    if fitting is None:
        return None
    for guesses in fitting.guesses(budget):
        try:
            plan = _with_guesses(goal, cone, radicals, guesses, fitting.sides)
            if plan and plan.finish(partial(on_cone, cone=cone, budget=budget)):
                return plan
        except (Rejected, Undecided):
            continue
    return None


def _with_guesses(
    goal: Goal,
    cone: Cone,
    radicals: list[Radical],
    guesses: list[tuple[Poly, Poly]],
    sides: list[int],
) -> Plan | None:
    context, plan = goal.context, None
    terms = {Atom.named(f"t{place}"): term for place, term in enumerate(cone.terms)}
    for radical, guess, side in zip(radicals, guesses, sides, strict=True):
        top, bottom = (builder(context).rebuild(p, terms) if p.names else p for p in guess)
        step = _without(plan.last if plan else goal, radical, top, bottom, side)
        plan = plan.expand(-1, lambda _, step=step: step) if plan else step  # type: ignore[misc]
    return plan


def _without(goal: Goal, radical: Radical, top: Poly, bottom: Poly, side: int) -> Plan:
    """Put in the lower bound for side 1, or the upper, that is exact where the root is top/bottom.

    Both rest on (n-1)*x^n - n*x^(n-1)*y + y^n = (x - y)^2*(y^(n-2) + 2*x*y^(n-3) + ...).
    """
    n, root, scale = radical.degree, radical.root, radical.coefficient * side
    f, scaled = root**n, root * bottom
    if side < 0:
        x, y, above, below = (
            top,
            scaled,
            top**n * (n - 1) + f * bottom**n,
            top ** (n - 1) * bottom * n,
        )
    else:
        x, y, above = scaled, top, f * top * bottom ** (n - 1) * n
        below = f * bottom**n * (n - 1) + top**n
    rest = Poly.total(x**k * y ** (n - 2 - k) * (k + 1) for k in range(n - 1))
    gap = (root - quotient(goal.context, above, below)) * side
    terms = [scale, x - y, rest * (root if side > 0 else ONE), below]
    plan = Plan(goal, "add", term=scale * gap, strict=False)
    return plan.expand(-2, partial(Plan, rule="multiply", terms=terms, powers=[1, 2, 1, -1]))

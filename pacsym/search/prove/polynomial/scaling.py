"""Making a constrained inequality homogeneous.

Under a given such as a*b + b*c + c*a == 1, multiply each variable by a new one, the scale. The
given then fixes the scale and says nothing else, and the claim is the case where the scale is 1.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from pacsym.kernel.language.terms import (
    Formula,
    Relation,
    Statement,
    Term,
    Var,
    app,
    number,
    substitute_formula,
    variables,
)
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import Atom, Poly, fresh
from pacsym.search.prove.forms import atoms, builder, numerator, quotient
from pacsym.search.prove.plans import Plan
from pacsym.search.prove.preamble import context_of


@dataclass(frozen=True)
class Scaled:
    statement: Statement
    name: str
    # The given says `direction*(name^degree - level) >= 0`, or with direction 0 that they agree.
    degree: int
    level: Poly
    direction: int

    @property
    def is_solvable(self) -> bool:
        return not self.direction and (self.degree == 1 or not atoms(self.level, "base"))

    @property
    def values(self) -> dict[str, Term]:
        return {x: number(1) if x == self.name else Var(x) for x in self.statement.variables}

    def first_move(self, goal: Goal) -> Goal | Plan:
        """Put in the scale's value, or go from there to where the scale is."""
        if self.name not in goal.poly.names:
            return goal
        scale = Poly.variable(self.name)
        value = builder(goal.context).power(self.level, Fraction(1, self.degree))
        if self.direction:
            ends = [Poly.number(0)] * (self.direction < 0)
            args = {"name": self.name, "start": value, "ends": ends, "direction": self.direction}
            plan = Plan(goal, "monotone", strict=False, **args)
        else:
            plan = Plan(goal, "replace", atom=Atom.named(self.name), term=value)
        for position, premise in enumerate(plan.premises):
            if isinstance(premise, Goal) and premise.poly in (scale - value, value - scale):
                plan.expand(position, partial(self._by_powers, scale=scale, value=value))
        return plan

    def _by_powers(self, goal: Goal, scale: Poly, value: Poly) -> Goal | Plan:
        if goal.sign == "==":
            plan, each = Plan(goal, "both"), partial(self._by_powers, scale=scale, value=value)
            return plan.expand(0, each).expand(1, each)
        larger = scale if goal.poly == scale - value else value
        return Plan(goal, "power", term=larger, degree=self.degree) if self.degree > 1 else goal


def scaled(statement: Statement) -> Scaled | None:
    """The scaled statement, if exactly one given is not homogeneous and it has two degrees."""
    names = statement.variables
    relations = [relation for formula in statement.given for relation in formula.relations]
    context = context_of(statement)
    gaps = [builder(context).relation(relation, {})[0] for relation in relations]
    uneven = [i for i, gap in enumerate(gaps) if degree_of(gap) is None]
    if len(uneven) != 1 or len(variables(*_sides(given := relations[uneven[0]]))) < len(names):
        return None
    # The given itself says that its terms are 0 or have a sign, so it is left out.
    context = context.without(lambda fact: degree_of(fact) is None or len(fact.terms) > 1)
    parts = _by_degree(numerator(context, gaps[uneven[0]]))
    if parts is None or len(parts) != 2 or given.sign == "!=":
        return None
    (low, lower), (high, higher) = sorted(parts.items())
    side = sum(context.signs(higher))
    if (high - low).denominator != 1 or not side or sum(context.signs(lower)) != -side:
        return None
    name = fresh("scale", frozenset(names))
    times = {x: app("mul", Var(name), Var(x)) for x in names}
    givens = [Formula(_sides(relation), (relation.sign,)) for relation in relations]
    givens[uneven[0]] = substitute_formula(givens[uneven[0]], times)
    givens.append(Formula((Var(name), number(0)), (">",)))
    general = Statement(substitute_formula(statement.claim, times), tuple(givens))
    direction = 0 if given.sign == "==" else side
    return Scaled(general, name, int(high - low), quotient(context, -lower, higher), direction)


def _sides(relation: Relation) -> tuple[Term, Term]:
    return relation.left, relation.right


def degree_of(poly: Poly) -> Fraction | None:
    """The degree of a homogeneous term."""
    parts = _by_degree(poly)
    return next(iter(parts), Fraction(0)) if parts is not None and len(parts) < 2 else None


def _by_degree(poly: Poly) -> dict[Fraction, Poly] | None:
    parts: dict[Fraction, Poly] = {}
    for monomial, c in poly.terms.items():
        degree = Fraction(0)
        for atom, q in monomial:
            own = Fraction(1) if atom.kind == "var" else None if atom.names else Fraction(0)
            if atom.kind in ("base", "abs"):
                own = degree_of(atom.args[0])
            if own is None:
                return None
            degree += own * q
        parts[degree] = Poly({monomial: c}) + parts.get(degree, 0)
    return parts

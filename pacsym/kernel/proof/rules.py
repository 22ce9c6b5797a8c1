"""The rules of proof. Each takes a goal, and returns goals from which it follows.

The goals that make a new term defined come first, and the goal that carries on the proof last.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from math import prod

from pacsym.kernel import limits
from pacsym.kernel.errors import Rejected
from pacsym.kernel.language.terms import Statement
from pacsym.kernel.normal.calculus import derivative, limit_at_zero, require_smooth
from pacsym.kernel.normal.cones import Cell, Quotients, check_cuts
from pacsym.kernel.normal.context import Context
from pacsym.kernel.normal.factors import factor, is_zero
from pacsym.kernel.normal.normaliser import Goal, Normaliser, Trusting, summand_of
from pacsym.kernel.normal.poly import ONE, ZERO, Atom, Poly

Rule = Callable[..., list[Goal]]
RULES: dict[str, Rule] = {}
RULES_SINCE_FORMAT_2 = ("given_if_defined", "subdivide", "monotone_sum")


def _rule(function: Rule) -> Rule:
    RULES[function.__name__] = function
    return function


def _ensure(condition: object, problem: str) -> None:
    if not condition:
        raise Rejected(problem)


def _admit(goal: Goal, *terms: Poly) -> Normaliser:
    normaliser = Normaliser(goal.context)
    for term in terms:
        normaliser.admit(term, goal.poly)
    return normaliser


def _is_strict(goal: Goal) -> bool:
    _ensure(goal.sign in (">", ">="), "the goal must be an inequality")
    return goal.sign == ">"


def _sign(strict: bool) -> str:
    return ">" if strict else ">="


def opening(statement: Statement) -> Goal:
    """The first goal: 0 > 0 where the givens hold and the claim fails: there is no such point."""
    return Goal(Context(statement), ZERO, ">")


# Logic.


@_rule
def evident(goal: Goal) -> list[Goal]:
    """The context's ranges and signs show the goal."""
    # A range holds every value that the term takes at the context's points.
    _ensure(goal.context.knows(goal.poly, goal.sign), f"{goal.poly} {goal.sign} 0 is not evident")
    return []


@_rule
def given(goal: Goal, position: int) -> list[Goal]:
    """Take in one relation of the givens, and the fact that it is defined."""
    return _take_given(goal, position, Trusting(goal.context))


@_rule
def given_if_defined(goal: Goal, position: int) -> list[Goal]:
    """Prove one relation of the givens defined, then take it in."""
    return _take_given(goal, position, Normaliser(goal.context))


def _take_given(goal: Goal, position: int, normaliser: Normaliser) -> list[Goal]:
    # The givens hold at the context's points until `release` widens them and drops the statement.
    if (statement := goal.context.statement) is None:
        raise Rejected("the givens are out of scope")
    relations = [relation for formula in statement.given for relation in formula.relations]
    _ensure(0 <= position < len(relations), "there is no such given")
    fact = normaliser.relation(relations[position], {})
    return [*normaliser.goals, Goal(normaliser.context.assume(*fact), goal.poly, goal.sign)]


@_rule
def claim(goal: Goal) -> list[Goal]:
    """The claim is defined and true here, so the context has no points."""
    if (statement := goal.context.statement) is None:
        raise Rejected("the claim is out of scope")
    # At each of its points the claim fails. If there is none, any goal holds.
    normaliser = Normaliser(goal.context)
    facts = [normaliser.relation(relation, {}) for relation in statement.claim.relations]
    return [*normaliser.goals, *(Goal(normaliser.context, *fact) for fact in facts)]


@_rule
def have(goal: Goal, term: Poly, sign: str) -> list[Goal]:
    """Prove `term sign 0`, then use it."""
    # Assuming what holds at every point loses none of them.
    n = _admit(goal, term)
    then = Goal(n.context.assume(term, sign), goal.poly, goal.sign)
    return [*n.goals, Goal(n.context, term, sign), then]


@_rule
def cases(goal: Goal, term: Poly) -> list[Goal]:
    """Prove the goal where term < 0, and where term >= 0."""
    # The term is defined, so each point is in one of the cases.
    n = _admit(goal, term)
    sides = n.context.assume(-term, ">"), n.context.assume(term, ">=")
    return [*n.goals, *(Goal(side, goal.poly, goal.sign) for side in sides)]


@_rule
def contrapose(goal: Goal, term: Poly, sign: str) -> list[Goal]:
    """Prove `term sign 0`. Then suppose that the goal fails, and prove the opposite."""
    # No point can satisfy both, so the goal fails at none. Forgetting a fact is always safe.
    failure = -goal.poly, _sign(not _is_strict(goal))
    n = _admit(goal, term)
    fact = Goal(n.context, term, sign)
    forms = term.shape[1], n.context.split(factor(term)[1])[2].shape[1]
    supposed = n.context.without(forms.__contains__).assume(*failure)
    return [*n.goals, fact, Goal(supposed, -term, _sign(not _is_strict(fact)))]


@_rule
def both(goal: Goal) -> list[Goal]:
    """An equality is two inequalities."""
    _ensure(goal.sign == "==", "the goal must be an equality")
    return [Goal(goal.context, goal.poly, ">="), Goal(goal.context, -goal.poly, ">=")]


@_rule
def instance(goal: Goal, lemma: Statement, values: Mapping[str, Poly]) -> list[Goal]:
    """Prove the givens of an axiom or proved statement at these values, then use its claim."""
    _ensure(set(values) == set(lemma.variables), "each variable of the lemma needs a value")
    n = _admit(goal, *values.values())
    for name in sorted(set(lemma.integers) & set(values)):
        n.require_integer(values[name])
    for relation in (relation for formula in lemma.given for relation in formula.relations):
        n.require(*n.relation(relation, values))
    n = n.trusting()  # a lemma says that its claim is defined, too
    for relation in lemma.claim.relations:
        fact = n.relation(relation, values)
        n.context = n.context.assume(*fact)
    return [*n.goals, Goal(n.context, goal.poly, goal.sign)]


# Algebra.


@_rule
def add(goal: Goal, term: Poly, strict: bool) -> list[Goal]:
    """The goal is term plus the rest. If `strict`, term is positive and the rest need not be."""
    # A sum of two terms that are not negative is not; it is positive if either is.
    rest_sign = _sign(_is_strict(goal) and not strict)
    n = _admit(goal, term)
    rest = Goal(n.context, goal.poly - term, rest_sign)
    return [*n.goals, Goal(n.context, term, _sign(strict)), rest]


@_rule
def multiply(goal: Goal, terms: Sequence[Poly], powers: Sequence[int]) -> list[Goal]:
    """The goal is a product of integer powers of terms, each an even power or not negative."""
    # A factor that divides must not be 0, and for a strict goal none may be.
    strict = _is_strict(goal)
    _ensure(len(terms) == len(powers), "each factor needs a power")
    _ensure(all(0 < abs(k) <= limits.FACTORED_DEGREE for k in powers), "a power is out of range")
    n = _admit(goal, *terms)
    pairs = list(zip(terms, powers, strict=True))
    top = prod((f**k for f, k in pairs if k > 0), start=ONE)
    bottom = prod((f**-k for f, k in pairs if k < 0), start=ONE)
    _ensure(is_zero(goal.poly * bottom - top), "the factors do not multiply to the goal")
    odd = [Goal(n.context, f, _sign(strict or k < 0)) for f, k in pairs if k % 2]
    even = [Goal(n.context, f, "!=") for f, k in pairs if k % 2 == 0 and (strict or k < 0)]
    return [*n.goals, *even, *odd]


@_rule
def order(goal: Goal, term: Poly, function: str) -> list[Goal]:
    """Read the goal as term >= other, and compare the logs, or exponentials, of the two."""
    _is_strict(goal)
    _ensure(function in ("log", "exp"), "the function must be log or exp")
    n = _admit(goal, term)
    # Both increase strictly. Taking a log lists the goal that its argument is positive.
    gap = n.apply(function, term) - n.apply(function, term - goal.poly)
    return [*n.goals, Goal(n.context, gap, goal.sign)]


@_rule
def power(goal: Goal, term: Poly, degree: int) -> list[Goal]:
    """Read the goal as term >= other, and compare their powers. An even one needs term >= 0."""
    _is_strict(goal)
    _ensure(1 < degree <= limits.EXPANDED_POWER, "the degree is out of range")
    n = _admit(goal, term)
    # An odd power increases strictly. An even one gives |term| >= |other| >= other.
    if degree % 2 == 0:
        n.require(term, ">=")
    return [*n.goals, Goal(n.context, term**degree - (term - goal.poly) ** degree, goal.sign)]


@_rule
def subdivide(
    goal: Goal, terms: Sequence[Poly], values: Mapping[str, Poly], cuts: Sequence[Sequence[int]]
) -> list[Goal]:
    """Call the terms t0, t1, ..., and give each atom of the goal its value in them.

    The terms are not negative, and on each piece that the cuts leave, nor is any coefficient.
    """
    strict, n = _is_strict(goal), _admit(goal, *terms)
    quotients = Quotients(len(terms), values)
    positive = frozenset(i for i, term in enumerate(terms) if n.context.knows(term, ">"))
    whole = Cell(*quotients.of(goal.poly), positive)
    for term in terms:
        n.require(term, ">=")
    # Each value is defined and right, so the goal is that quotient at the terms.
    coordinates = {Atom.named(f"t{i}"): term for i, term in enumerate(terms)}
    for root in quotients.used:
        n.require(root - n.rebuild(values[root.text], coordinates, defined=False), "==")
    check_cuts(whole, cuts, strict)
    return n.goals


# Rewriting.


@_rule
def let(goal: Goal, name: str, term: Poly) -> list[Goal]:
    """Give a term a new name."""
    _ensure(name not in goal.context.names, f"{name} is in use")
    n = _admit(goal, term)
    # The name is new and the term defined, so each point extends to exactly one new point.
    context = n.context.declare(name, n.context.is_integer(term))
    return [*n.goals, Goal(context.assume(Poly.variable(name) - term, "=="), goal.poly, goal.sign)]


@_rule
def replace(goal: Goal, atom: Atom, term: Poly) -> list[Goal]:
    """Prove atom = term, then write the term for the atom, in the goal and in the facts."""
    n = _admit(goal, Poly.power(atom, 1), term)
    n.require(Poly.power(atom, 1) - term, "==")
    return _rewritten(goal, n, {atom: term})


@_rule
def simplify(goal: Goal) -> list[Goal]:
    """Bring the goal and the facts to normal form again, now that more signs are known."""
    return _rewritten(goal, Normaliser(goal.context), {})


def _rewritten(goal: Goal, n: Normaliser, values: Mapping[Atom, Poly]) -> list[Goal]:
    # Equals are put for equals in terms that are defined, so the results are defined too.
    n = n.trusting()
    poly = n.rebuild(goal.poly, values)
    stale, rebuilt = set(), []
    for old, sign in (*n.context.facts(), *((term, "!=") for term in n.context.nonzero)):
        with suppress(Rejected):  # a fact that would need a further proof stays as it is
            trial = Trusting(n.context)
            if (new := trial.rebuild(old, values)) != old and not trial.goals:
                stale.add(old if sign == "!=" else old.shape[1])
                rebuilt.append((new, sign))
    context = n.context.without(stale.__contains__)
    for fact in rebuilt:
        context = context.assume(*fact)
    return [*n.goals, Goal(context, poly, goal.sign)]


# Calculus. In each rule the variable x leaves its givens behind, and ranges over an interval.


def _interval(
    goal: Goal, name: str, start: Poly, ends: Sequence[Poly], direction: int, strict: bool
) -> tuple[Normaliser, list[Poly]]:
    """Require that x lies between start and each end. Returns its distances from them."""
    _ensure(name in goal.context.names and direction in (1, -1), "no such variable or direction")
    _ensure(all(name not in end.names for end in (start, *ends)), f"an end depends on {name}")
    n, x = _admit(goal, start, *ends), Poly.variable(name)
    distances = [(x - start) * direction, *((end - x) * direction for end in ends)]
    for position, distance in enumerate(distances):
        n.require(distance, _sign(strict and position == 0))
    return n, distances


def _inside(
    released: Context, distances: Sequence[Poly], poly: Poly, name: str, sums: bool = False
) -> Normaliser:
    for distance in distances:
        released = released.assume(distance, ">")
    inner = Normaliser(released)
    require_smooth(inner, poly, name, sums)
    return inner


def _at(released: Context, poly: Poly, name: str, value: Poly, sign: str) -> list[Goal]:
    n = Normaliser(released)
    result = n.rebuild(poly, {Atom.named(name): value})
    return [*n.goals, Goal(n.context, result, sign)]


@_rule
def monotone(
    goal: Goal, name: str, start: Poly, ends: Sequence[Poly], direction: int, strict: bool
) -> list[Goal]:
    """The goal holds at the start, and does not fall on the way from there to x.

    If `strict`, x is not the start and the goal rises all the way, so it may start at 0.
    """
    return _along(goal, name, start, ends, direction, strict, sums=False)


@_rule
def monotone_sum(
    goal: Goal, name: str, start: Poly, ends: Sequence[Poly], direction: int
) -> list[Goal]:
    """As `monotone`, where x may stand in a summand, or in the base of an integer power."""
    return _along(goal, name, start, ends, direction, strict=False, sums=True)


def _along(
    goal: Goal,
    name: str,
    start: Poly,
    ends: Sequence[Poly],
    direction: int,
    strict: bool,
    sums: bool,
) -> list[Goal]:
    # The mean value theorem: the goal is smooth between the start and x, and is defined, and so
    # continuous, at both. `_at` lists what makes it defined at the start.
    start_sign = _sign(_is_strict(goal) and not strict)
    n, distances = _interval(goal, name, start, ends, direction, strict)
    released = n.context.release(name)
    inner = _inside(released, distances, goal.poly, name, sums)
    slope = Goal(inner.context, derivative(goal.poly, name) * direction, _sign(strict))
    return [*n.goals, *inner.goals, *_at(released, goal.poly, name, start, start_sign), slope]


@_rule
def limit(goal: Goal, name: str, ends: Sequence[Poly], strict: bool) -> list[Goal]:
    """As `monotone`, for x > 0, starting from the limit at 0."""
    start_sign = _sign(_is_strict(goal) and not strict)
    # A function that does not fall on (0, x] is at least its limit at 0.
    n, distances = _interval(goal, name, ZERO, ends, 1, True)
    outer = Normaliser(n.context.release(name))
    inner = _inside(outer.context, distances, goal.poly, name)
    value = limit_at_zero(outer, goal.poly, name)
    slope = Goal(inner.context, derivative(goal.poly, name), _sign(strict))
    return [*n.goals, *inner.goals, *outer.goals, Goal(outer.context, value, start_sign), slope]


@_rule
def concave(goal: Goal, name: str, start: Poly, end: Poly) -> list[Goal]:
    """The goal holds at both ends, and is concave between them."""
    _is_strict(goal)
    # It is continuous up to the ends, so it lies above its chord.
    n, distances = _interval(goal, name, start, [end], 1, False)
    released = n.context.release(name)
    inner = _inside(released, distances, goal.poly, name)
    bend = Goal(inner.context, -derivative(derivative(goal.poly, name), name), ">=")
    at_ends = [
        g for point in (start, end) for g in _at(released, goal.poly, name, point, goal.sign)
    ]
    return [*n.goals, *inner.goals, *at_ends, bend]


# Integers and sums.


@_rule
def induct(goal: Goal, name: str, start: Poly, ends: Sequence[Poly], direction: int) -> list[Goal]:
    """The goal holds at the start, and passes from each integer to the next, up to the ends."""
    n, distances = _interval(goal, name, start, ends, direction, False)
    x = Poly.variable(name)
    n.require_integer(x)
    n.require_integer(start)
    released = n.context.release(name, integer=True)
    # A step may use no fact about x but that x and the next integer are between start and ends.
    step = released.assume(distances[0], ">=")
    for distance in distances[1:]:
        step = step.assume(distance - 1, ">=")
    *defined, hypothesis = _at(step, goal.poly, name, x, goal.sign)
    step = hypothesis.context.assume(hypothesis.poly, goal.sign)
    base = _at(released, goal.poly, name, start, goal.sign)
    return [*n.goals, *defined, *base, *_at(step, goal.poly, name, x + direction, goal.sign)]


@_rule
def floor(goal: Goal, term: Poly) -> list[Goal]:
    """Use term - 1 < floor(term) <= term."""
    n = _admit(goal, term)
    gap = term - Poly.function("floor", term)
    return [
        *n.goals,
        Goal(n.context.assume(gap, ">=").assume(ONE - gap, ">"), goal.poly, goal.sign),
    ]


@_rule
def split_sum(goal: Goal, atom: Atom, term: Poly) -> list[Goal]:
    """Cut a sum in the goal in two, after the index `term`."""
    _ensure(atom.kind == "sum", f"{atom} is not a sum")
    n, (low, high) = _admit(goal, Poly.power(atom, 1), term), atom.args[2:]
    n.require(term - low + 1, ">=")
    n.require(high - term, ">=")
    # With low - 1 <= term <= high, each index of the sum is in exactly one half, and no other is.
    n = n.trusting()
    halves = n.sum(summand_of(atom, {}), low, term) + n.sum(summand_of(atom, {}), term + 1, high)
    poly = n.rebuild(goal.poly, {atom: halves})
    return [*n.goals, Goal(n.context, poly, goal.sign)]


@_rule
def termwise(goal: Goal, atom: Atom) -> list[Goal]:
    """The goal is a sum whose summands are not negative, plus the rest."""
    _is_strict(goal)
    _ensure(atom.kind == "sum", f"{atom} is not a sum")
    n, (summand, index, low, high) = _admit(goal, Poly.power(atom, 1)), atom.args
    inside, j = n.context.over(low, high)
    each = Goal(inside, summand.renamed(index.text, j.text), ">=")
    n = n.trusting()  # the sum was admitted above; if it is empty it is 0, which will do
    rest = goal.poly - n.sum(summand_of(atom, {}), low, high)
    return [*n.goals, each, Goal(n.context, rest, goal.sign)]

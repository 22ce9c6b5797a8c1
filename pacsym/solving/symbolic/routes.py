"""From an inequality to its exact threshold, and to an elementary one on the safe side."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from pacsym.algebra.arithmetic import (
    ONE,
    ZERO,
    add,
    divide,
    extreme,
    multiply,
    negate,
    replaced,
    subtract,
    tidy,
)
from pacsym.algebra.letters import fresh
from pacsym.algebra.parts import Stuck, join, mentions
from pacsym.algebra.relations import (
    MIRRORED,
    excess,
    is_lower_bound,
    is_strict,
    mirror,
    positive,
    substituted,
)
from pacsym.kernel.language.terms import App, Relation, Term, Var, substitute, subterms
from pacsym.search.arguments import Lemma
from pacsym.solving.problem import Problem
from pacsym.solving.steps import Rewrite, Route
from pacsym.solving.symbolic.crossings import LogLinear, lambert, log_linear, quadratic, tangent
from pacsym.solving.symbolic.isolate import (
    above,
    gap,
    is_isolated,
    isolate,
    may_ask_nothing,
    root_may_not_exist,
    take_root,
)
from pacsym.solving.symbolic.relax import (
    absorb,
    clip,
    drop_exponential,
    has_awkward_piece,
    share_out,
    simplify_piece,
)
from pacsym.solving.symbolic.signs import Signs
from pacsym.syntax.plain import to_plain

_MOST_ROUNDS = 14
# The step that follows once `isolate` has done what it can.
_Rule = Callable[[Relation, Signs], Rewrite | None]


@dataclass(frozen=True)
class Routes:
    exact: Route | None = None
    sufficient: Route | None = None
    missing: tuple[Relation, ...] = ()
    notes: tuple[str, ...] = ()
    # What the missing givens would allow.
    with_missing: Route | None = None


def find_routes(problem: Problem) -> Routes:
    """A route that rests on a missing given is not returned as an answer."""
    found: list[Route | None] = []
    missing: list[Relation] = []
    lacking = []
    granted = None
    for kind, rule in (("exact", _exact_rule), ("elementary", _sufficient_rule)):
        signs = Signs(problem.x, problem.given, problem.integers)
        try:
            signs.require_values(problem.inequality)
            route = _walk(problem.inequality, signs, rule)
        except Stuck:
            lacking.append(kind)
            found.append(None)
            continue
        if signs.missing and not missing:
            granted = route
        missing += signs.still_missing()
        found.append(None if signs.missing else _settle(route, signs, rule is _sufficient_rule))
    notes = [no_formula(problem, lacking)] * bool(lacking)
    exact, sufficient = found
    if exact and sufficient and exact.bound.sign != sufficient.bound.sign:
        sufficient = None
    return Routes(exact, sufficient, tuple(dict.fromkeys(missing)), tuple(notes), granted)


def no_formula(problem: Problem, kinds: Iterable[str] = ("exact", "elementary")) -> str:
    """Where a walk stuck is no use to the reader: it speaks of terms that only the steps have."""
    x = f"`{problem.x.name}`"
    why = f"no rule isolates {x}" if _varies(problem.inequality, problem.x) else f"{x} cancels out"
    return f"no {' or '.join(kinds)} formula was found: {why}"


def _walk(start: Relation, signs: Signs, rule: _Rule) -> Route:
    x, relation = signs.x, start
    steps: list[Rewrite] = []
    is_awkward = False
    for _ in range(_MOST_ROUNDS):
        if not _varies(relation, x):
            raise Stuck(f"`{x.name}` cancels out")
        # Some pieces are bounded before `isolate` can bury a binomial in a log, or undo a step.
        is_fresh = bool(steps) and not steps[-1].exact and not is_awkward
        is_awkward = rule is _sufficient_rule and has_awkward_piece(relation, signs)
        if (is_awkward or is_fresh) and (step := simplify_piece(relation, signs)):
            steps.append(step)
            relation = step.relation
            continue
        if is_fresh and may_ask_nothing(relation, signs):
            steps.append(clip(relation))
            relation = steps[-1].relation
        if not steps and (steps := _by_shift(relation, signs, rule)):
            relation = steps[-1].relation
        steps += isolate(relation, signs)
        relation = steps[-1].relation if steps else relation
        relation = relation if mentions(relation.left, x) else mirror(relation)
        if is_isolated(relation, x):
            return Route(start, tuple(steps), relation)
        step = rule(relation, signs)
        if not (more := [step] if step else _by_substitution(relation, signs, rule)):
            break
        steps += more
        relation = steps[-1].relation
    raise Stuck(f"no rule isolates `{x.name}`")


def _varies(relation: Relation, x: Var) -> bool:
    return mentions(excess(relation), x)


def _exact_rule(relation: Relation, signs: Signs) -> Rewrite | None:
    if shape := log_linear(relation, signs):
        return lambert(shape, signs, _wants_last(shape, signs))
    if root_may_not_exist(relation, signs):
        return take_root(relation, signs)
    return quadratic(relation, signs, exact=True) or _by_cases(relation, signs, _exact_rule)


def _sufficient_rule(relation: Relation, signs: Signs) -> Rewrite | None:
    if shape := log_linear(relation, signs):
        return tangent(shape, signs, _wants_last(shape, signs))
    if root_may_not_exist(relation, signs):
        return clip(relation)
    if step := drop_exponential(relation, signs):
        return step
    if shares := share_out(relation, signs):
        step = _combine(shares, True, signs, _sufficient_rule)
        return replace(step, reason="give each exponential an equal share", exact=False)
    return (
        quadratic(relation, signs, exact=False)
        or _by_cases(relation, signs, _sufficient_rule)
        or simplify_piece(relation, signs)
        or absorb(relation, signs)
    )


def _wants_last(shape: LogLinear, signs: Signs) -> bool:
    """False if the givens keep the unknown before the last of two crossings."""
    is_limited = any(mentions(term, signs.x) for given in signs.given for term in given.terms)
    if not is_limited or signs.of(shape.b) != 1:
        return True
    # At a crossing both sides are a*y, which is above b at the larger y and below it at the other.
    if shape.rising:
        return not signs.follows(Relation(multiply(shape.a, shape.y), "<=", shape.b))
    return not signs.follows(Relation(shape.right_side, ">=", shape.b))


def _by_cases(relation: Relation, signs: Signs, rule: _Rule) -> Rewrite | None:
    """Solve for each argument of a maximum or a minimum."""
    x, parts = signs.x, gap(relation, signs.x)
    for part in parts:
        if not (isinstance(part.rest, App) and part.rest.op in ("max", "min")):
            continue
        op, args = part.rest.op, part.rest.args
        others = join((other for other in parts if other is not part), x)
        scale = replace(part, rest=ONE).term(x)
        cases = [positive(add(others, multiply(scale, arg)), is_strict(relation)) for arg in args]
        side = signs.decide(part.coefficient)
        needs_all = (op == "max") == (side < 0)
        step = _combine(cases, needs_all, signs, rule)
        named = {f"a{place}": arg for place, arg in enumerate(args)}
        sign = above(relation) if side < 0 else MIRRORED[above(relation)]
        each = (f"r {sign} {name}" for name in named)
        limit = negate(divide(others, scale))
        lemma = Lemma.of(f"r {sign} {op}({', '.join(named)})", *each).at(r=limit, **named)
        reason = f"solve for each argument of {op}"
        return replace(step, reason=reason, lemma=lemma if needs_all else None)
    return None


def _combine(cases: list[Relation], needs_all: bool, signs: Signs, rule: _Rule) -> Rewrite:
    x = signs.x
    fixed = [case for case in cases if not _varies(case, x)]
    if fixed == cases or (fixed and not needs_all):
        raise Stuck(f"one of its cases does not depend on `{x.name}`")
    conditions = [signs.require(excess(case), is_strict(case)) for case in fixed]
    routes = [_walk(case, signs, rule) for case in cases if case not in fixed]
    if len({route.bound.sign for route in routes}) != 1:
        raise Stuck(f"its cases pull `{x.name}` in different directions")
    op = "max" if needs_all == is_lower_bound(routes[0].bound) else "min"
    return Rewrite(
        replace(routes[0].bound, right=extreme(op, [route.threshold for route in routes])),
        "solve each case",
        (*conditions, *(condition for route in routes for condition in route.conditions)),
        exact=all(step.exact for route in routes for step in route.steps),
        branches=tuple(routes) if needs_all else (),
        chooses=any(step.chooses for route in routes for step in route.steps),
    )


def _by_shift(relation: Relation, signs: Signs, rule: _Rule) -> list[Rewrite]:
    """Solve for `m - 1` before clearing a denominator can hide that m is nowhere else."""
    inner = _repeated(relation, signs.x)
    if inner is None or mentions(subtract(inner, signs.x), signs.x):
        return []
    return _by_substitution(relation, signs, rule)


def _by_substitution(relation: Relation, signs: Signs, rule: _Rule) -> list[Rewrite]:
    x, whole = signs.x, excess(relation)
    if (inner := _repeated(relation, x)) is None:
        return []
    letter = fresh(f"{x.name}_inner", whole, *(t for given in signs.given for t in given.terms))
    renamed = positive(tidy(replaced(whole, inner, letter)), is_strict(relation))
    route = _walk(renamed, signs.about(letter), rule)
    return [_put_back(step, letter.name, inner) for step in route.steps]


def _repeated(relation: Relation, x: Var) -> Term | None:
    """A term of which there are several copies, with the unknown nowhere else."""
    whole = excess(relation)
    copies = Counter(subterms(whole))
    repeated = (t for t, count in copies.items() if count > 1 and t != x and mentions(t, x))
    return next((term for term in repeated if not mentions(replaced(whole, term, ONE), x)), None)


def _put_back(step: Rewrite, name: str, inner: Term) -> Rewrite:
    back, lemma = {name: inner}, step.lemma
    return Rewrite(
        substituted(step.relation, back),
        step.reason.replace(name, f"({to_plain(inner)})"),
        tuple(substituted(condition, back) for condition in step.conditions),
        step.exact,
        lemma=lemma
        and replace(lemma, values=tuple((k, substitute(v, back)) for k, v in lemma.values)),
        chooses=step.chooses,
    )


def _settle(route: Route, signs: Signs, may_raise: bool) -> Route:
    """Meet the conditions of the steps: by the bound, by raising it, or as provisos."""
    x, bound = signs.x, route.bound
    signs.reset()
    provided = [c for c in route.conditions if not _varies(c, x) and not signs.knows(c)]
    # Plain positivity comes first, since most of the others rest on it.
    on_x = sorted((c for c in route.conditions if _varies(c, x)), key=lambda c: c != positive(x))
    supports: list[Route] = []
    floors: list[Term] = []
    for condition in on_x:
        if positive(x) in on_x and condition != positive(x) and signs.knows(condition):
            continue
        if signs.follows(condition, *(support.start for support in supports)):
            continue
        if _is_positive(condition, bound, signs) or signs.follows(condition, *provided, bound):
            supports.append(Route(condition, (), bound, tuple(provided)))
        elif is_lower_bound(bound) and (support := _support(condition, signs)):
            supports.append(support)
            if signs.follows(route.reaches(support, bound.right), *provided):
                continue
            if may_raise:
                floors.append(add(support.threshold, ONE if is_strict(support.bound) else ZERO))
            else:
                provided.append(support.bound)
        elif support := _limit(condition, signs):
            supports.append(support)
            provided.append(support.bound)
        else:
            provided.append(condition)
    steps = tuple(replace(step, needs=_plainly(step.conditions, signs)) for step in route.steps)
    if floors:
        bound = replace(bound, right=extreme("max", [bound.right, *floors]))
        steps += (Rewrite(bound, "meet the conditions of the steps too", exact=False),)
    return Route(route.start, steps, bound, tuple(dict.fromkeys(provided)), tuple(supports))


def _plainly(conditions: tuple[Relation, ...], signs: Signs) -> tuple[Relation, ...]:
    return tuple(dict.fromkeys(plain for each in conditions for plain in signs.plainly(each)))


def _limit(condition: Relation, signs: Signs) -> Route | None:
    """The condition as a bound on the unknown: `delta < 2` for `log(2/delta) > 0`."""
    aside = Signs(signs.x, signs.given, signs.integers)
    try:
        route = _walk(condition, aside, lambda *_: None)
    except Stuck:
        return None
    needed = (c for c in route.conditions if _varies(c, signs.x))
    return route if not aside.missing and all(map(signs.knows, needed)) else None


def _is_positive(condition: Relation, bound: Relation, signs: Signs) -> bool:
    """Whether the condition is that the unknown is positive, and the bound's form shows it."""
    if excess(condition) != signs.x or not is_lower_bound(bound):
        return False
    return signs.of(tidy(bound.right), is_strict(condition) and not is_strict(bound)) == 1


def _support(condition: Relation, signs: Signs) -> Route | None:
    """A value of the unknown from which on a condition holds."""
    if signs.follows(condition, from_one := Relation(signs.x, ">=", ONE)):
        return Route(condition, (), from_one)
    aside = Signs(signs.x, signs.given, signs.integers)
    try:
        route = _walk(condition, aside, _sufficient_rule)
    except Stuck:
        return None
    return route if is_lower_bound(route.bound) and not aside.missing else None

"""Thresholds that are judged by samples: vetting a formula, finding a tighter one, and implying."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from pacsym.algebra.arithmetic import ZERO, factors, looks_negative, tidy
from pacsym.algebra.relations import calls, is_lower_bound, negation
from pacsym.algebra.simplify import length, simplify
from pacsym.kernel.language.terms import Relation, Term, app, variables
from pacsym.search.arguments import GLANCE, LOOK
from pacsym.search.ranges import Range
from pacsym.search.setting import Proof, Setting
from pacsym.solving.argument import Ground
from pacsym.solving.certify.route_proofs import prove_route
from pacsym.solving.findings import Solved
from pacsym.solving.numeric.decimals import as_term, rounded
from pacsym.solving.problem import Problem
from pacsym.solving.relaxing.moves import is_elementary
from pacsym.solving.relaxing.search import Relaxer
from pacsym.solving.relaxing.truth import Truth
from pacsym.solving.sets.pieces import Prover, with_domain
from pacsym.solving.steps import Rewrite, Route
from pacsym.solving.symbolic.routes import find_routes

# Losses are logarithms of factors. One below the first is left alone; the second is worth a change.
_LOOSE, _GAIN, _ANY = 0.75, 0.2, 100.0
_NEATER = 0.85
Argued = tuple[Route, list[Ground]]


def setting_of(problem: Problem) -> Setting:
    return Setting(problem.given, problem.integers, problem.statement().variables)


def _span(problem: Problem) -> Range:
    """Where the inequality lacks a value at a negative unknown, the unknown is positive."""
    setting, x, relation = setting_of(problem), problem.x, problem.inequality
    negative = setting.survey.where(Relation(x, "<=", ZERO))
    if not negative.is_defined(app("sub", relation.left, relation.right)):
        setting = setting.adding(Relation(x, ">", ZERO))
    return Range(x, setting)


def objection(problem: Problem, route: Route) -> str | None:
    """Why samples speak against showing a threshold."""
    x, setting = problem.x, setting_of(problem)
    if not setting.survey.points:
        return None
    own = [p for p in route.provided if x.name not in variables(p.left, p.right)]
    survey = setting.adding(*own).survey
    if survey.points and survey.signs(route.threshold) == {None}:
        return "it has no real value"
    beyond = setting.adding(*route.provided, route.bound).survey
    if not beyond.points:
        return (
            "no point of the givens was found to meet it"
            if not route.provided
            else "no point was found that meets the provisos"
        )
    if not calls(problem.inequality, "sum") and beyond.where(negation(problem.inequality)).signs(
        app("sub", problem.inequality.left, problem.inequality.right)
    ) - {0}:
        return "it fails a numerical check"
    return None


def tighter(problem: Problem, known: Route | None) -> Argued | None:
    """A sufficient threshold with no provisos, if `known` has some or is loose."""
    span, relation = _span(problem), problem.inequality
    for side in (1, -1) if span.survey.points else ():
        truth = Truth(relation, span, side)
        if truth.turns:
            break
    else:
        return None
    to_beat = _ANY
    if known and not known.provided and is_lower_bound(known.bound) == (side > 0):
        if (loss := truth.loss(known.threshold)) < _LOOSE:
            return None
        to_beat = loss - _GAIN
    if (found := Relaxer(relation, span, side).best(to_beat)) is None:
        return None
    (route, proof), setting = found, setting_of(problem)
    if (defined := _has_value(route.threshold, setting)) is None:
        return None
    if span.setting != setting:
        if plain := setting.adding(route.bound).prove(relation, [proof]):
            proof = plain
        elif known and not known.provided:
            return None
        else:
            route = replace(route, provided=(Relation(problem.x, ">", ZERO),))
    return route, [Ground("it suffices", proof, "inside"), defined]


def neater(
    problem: Problem, route: Route, proof: Proof, is_main: bool, share: float = _NEATER
) -> tuple[Route, Proof] | None:
    """The same threshold in a much shorter form, which is proved equal.

    The main answer is also restated if it is a quotient of two negative terms.
    """
    setting = setting_of(problem).adding(*route.provided)
    neat = simplify(route.threshold, setting.survey)
    was, now = (_is_upside_down(term, setting) for term in (route.threshold, neat))
    is_gain = length(neat) <= share * length(route.threshold) or (is_main and was and not now)
    if not (route.steps and is_gain):
        return None
    bound = replace(route.bound, right=neat)
    same = setting.prove(Relation(neat, "==", route.threshold), effort=GLANCE)
    restated = same and setting.adding(bound).prove(problem.inequality, [same, proof])
    steps = (*route.steps, Rewrite(bound, "simplify"))
    return (replace(route, steps=steps, bound=bound), restated) if restated else None


def _is_upside_down(term: Term, setting: Setting) -> bool:
    below = (base for base, q in factors(tidy(term))[1].items() if looks_negative(q))
    return any(setting.survey.sign(base) == -1 for base in below)


def _has_value(threshold: Term, setting: Setting) -> Ground | None:
    proof = setting.prove(Relation(threshold, "==", threshold))
    return proof and Ground("it has a value", proof, is_shown=False)


def consequences(problem: Problem, solved: Solved) -> list[Argued]:
    """The bounds that the inequality implies beyond those of the givens, the upper one first."""
    setting, _ = with_domain(setting_of(problem), problem.inequality, problem.x)
    span, opposite = Range(problem.x, setting), negation(problem.inequality)
    found = []
    for side in (1, -1) if span.survey.points else ():
        end = span.high if side > 0 else span.low
        edge, truth = solved.end(side), Truth(opposite, span, side)
        if solved.grounds and not solved.provided:
            is_bounded = edge.term not in (None, end)
        else:
            sometimes = any(crossing is not None for crossing in truth.crossings)
            is_bounded = truth.turns or (end is not None and sometimes)
        argued = is_bounded and _implied(problem, solved, span, truth)
        found += [argued] if argued and not _says_nothing(argued[0].bound, end, span) else []
    return found


def _says_nothing(bound: Relation, end: Term | None, span: Range) -> bool:
    return end is not None and span.survey.holds(replace(bound, left=end))


def _implied(problem: Problem, solved: Solved, span: Range, truth: Truth) -> Argued | None:
    relation, setting, x, side = problem.inequality, setting_of(problem), problem.x, truth.side
    supposing, sign = setting.adding(relation), "<=" if side > 0 else ">="
    outside = [
        g.proof
        for g in solved.grounds
        if g.role == "outside" and g.proof.statement.given == supposing.given
    ]
    for end in _ends(solved, side, problem.is_numeric):
        bound = Relation(x, sign, end)
        proof = supposing.prove(bound, outside) or Prover(relation, x, LOOK).implies(setting, bound)
        if proof and (defined := _has_value(end, setting)):
            step = Rewrite(bound, "the last root" if side > 0 else "the first root")
            return Route(relation, (step,), bound), [Ground("it follows", proof, "bound"), defined]
    for route, absurd in _refutations(problem, span, truth):
        bound = Relation(x, sign, route.threshold)
        proof = supposing.by_contradiction(bound, absurd)
        if proof and (defined := _has_value(route.threshold, setting)):
            steps = [replace(step, relation=negation(step.relation)) for step in route.steps]
            steps[-1] = replace(steps[-1], relation=bound)
            return Route(relation, tuple(steps), bound), [
                Ground("it follows", proof, "bound"),
                defined,
            ]
    return None


def _ends(solved: Solved, side: int, is_numeric: bool) -> Iterator[Term]:
    if not solved.provided:
        edge = solved.end(side)
        if (end := edge.outer or edge.term) and is_elementary(end):
            yield end
        elif end and is_numeric and (decimal := rounded(end, up=side > 0)) is not None:
            yield as_term(decimal)


def _refutations(problem: Problem, span: Range, truth: Truth) -> Iterator[tuple[Route, Proof]]:
    """Thresholds beyond which the inequality fails, the tightest first."""
    opposite = replace(problem, inequality=truth.relation)
    route = find_routes(opposite).sufficient
    is_usable = (
        route
        and route.steps
        and not route.provided
        and is_lower_bound(route.bound) == (truth.side > 0)
    )
    to_beat = truth.loss(route.threshold) if route and is_usable else _ANY
    if to_beat > _GAIN and (
        found := Relaxer(truth.relation, span, truth.side).best(to_beat - _GAIN)
    ):
        yield found
    if route and is_usable and (verdict := prove_route(opposite, route)) and verdict.certificate:
        proof = Proof(verdict.statement, verdict.certificate)
        yield neater(opposite, route, proof, True, 0.99) or (route, proof)
    if is_usable and (found := Relaxer(truth.relation, span, truth.side).best(_ANY)):
        yield found

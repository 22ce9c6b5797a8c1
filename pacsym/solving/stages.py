"""The stages of `solve` that work from samples, as the worker runs them."""

from __future__ import annotations

from dataclasses import replace

from pacsym.checking.decide import replay_certificate
from pacsym.checking.verdict import Verdict
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Relation
from pacsym.kernel.numeric.numbers import precision
from pacsym.solving.argument import Checked, all_hold, check_all, why_not
from pacsym.solving.findings import Solved
from pacsym.solving.problem import Problem
from pacsym.solving.steps import Route
from pacsym.solving.symbolic.routes import Routes, find_routes, no_formula
from pacsym.syntax.plain import to_plain

Proved = tuple[Route, tuple[Checked, ...]]
# As `survey.BITS`, which only the worker has reason to import.
_BITS = 384


def with_facts(problem: Problem) -> Problem:
    quantities = problem.quantities.with_facts(problem.given)
    return replace(problem, given=(*problem.given, *quantities.facts), quantities=quantities)


def vetted_routes(problem: Problem) -> Routes:
    """No threshold is kept that is not real, lies outside the givens, or fails at a sample."""
    from pacsym.solving.thresholds import objection

    found = find_routes(problem)
    notes, kept = list(found.notes), []
    with precision(_BITS):
        for route in (found.exact, found.sufficient):
            reason = route and objection(problem, route)
            kept.append(None if reason else route)
            if route and reason:
                notes.append(f"a formula is left out: {reason}")
        if found.with_missing:
            granted = replace(problem, given=problem.statement(*found.missing).given)
            if objection(granted, found.with_missing) or not _has_points(granted):
                return Routes(
                    kept[0], kept[1], notes=tuple(notes if any(kept) else [no_formula(problem)])
                )
            notes.insert(0, f"with the missing givens, `{to_plain(found.with_missing.bound)}`")
    return Routes(kept[0], kept[1], found.missing, tuple(notes))


def _has_points(problem: Problem) -> bool:
    from pacsym.solving.thresholds import setting_of

    return bool(setting_of(problem).survey.points)


def whole_set(
    problem: Problem, effort: float, exact: tuple[Relation, Verdict] | None
) -> tuple[Solved, tuple[Checked, ...]]:
    from pacsym.search.setting import NEVER, Proof
    from pacsym.solving.sets.whole import solution_set
    from pacsym.solving.thresholds import setting_of

    setting = setting_of(problem)
    if not setting.survey.points and setting.prove(NEVER):
        raise InputError("the givens contradict each other")
    known = exact and (exact[0], Proof(exact[1].statement, exact[1].certificate or {}))
    with precision(_BITS):
        solved = solution_set(problem.inequality, problem.x, setting, effort, known)
    checked = check_all(solved.grounds, problem.quantities)
    if checked and not all_hold(checked):
        solved = replace(solved, grounds=[], why_not=why_not(checked)[0])
    return solved, checked


def tighter_route(problem: Problem, known: Route | None) -> Proved | None:
    from pacsym.solving.thresholds import tighter

    with precision(_BITS):
        found = tighter(problem, known)
    return found and (found[0], check_all(found[1], problem.quantities))


def neater_route(
    problem: Problem, route: Route, verdict: Verdict, is_main: bool
) -> tuple[Route, Verdict] | None:
    from pacsym.search.setting import Proof
    from pacsym.solving.thresholds import neater

    with precision(_BITS):
        found = neater(problem, route, Proof(verdict.statement, verdict.certificate or {}), is_main)
    return found and (found[0], replay_certificate(found[1].statement, found[1].certificate))


def implied_routes(problem: Problem, solved: Solved) -> list[Proved]:
    from pacsym.solving.thresholds import consequences

    with precision(_BITS):
        found = consequences(problem, solved)
    return [(route, check_all(grounds, problem.quantities)) for route, grounds in found]


def widened(problem: Problem, verdict: Verdict) -> Verdict:
    return problem.quantities.confirmed(verdict.statement, verdict.certificate or {})

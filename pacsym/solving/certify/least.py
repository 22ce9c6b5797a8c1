"""The least integer from which on an inequality in one variable holds, and its certification."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from pacsym.algebra.relations import as_formula
from pacsym.checking.decide import decide
from pacsym.checking.verdict import Verdict
from pacsym.kernel.language.terms import Relation, Statement, Term, number
from pacsym.search.arguments import LOOK
from pacsym.solving.certify.proofs import certify
from pacsym.solving.certify.tails import judge, long_sum, prove_falling
from pacsym.solving.numeric.crossing_search import NoAnswer, least_candidate
from pacsym.solving.problem import Problem

_MOST_RESTARTS = 4
# If the tail resists a proof from its first integer, this many may be evaluated one by one.
_MOST_EVALUATED = 500


@dataclass(frozen=True)
class Least:
    value: int
    # The proof that it holds at every integer from some point on; the kernel evaluated the rest.
    tail: Verdict | None = None
    # Whether the kernel confirmed that the integer before it will not do.
    is_first: bool = False


def certify_least(problem: Problem, candidate: int, landmarks: Sequence[Term] = ()) -> Least:
    """Prove the tail. A counterexample beyond the candidate starts the search again."""
    for _ in range(_MOST_RESTARTS):
        if long_sum(problem) and judge(problem, number(candidate)) != "true":
            return Least(candidate)
        verdict = _prove_tail(problem, candidate) or decide(_tail(problem, candidate), effort=0.5)
        if verdict.point is None:
            tail = verdict if verdict else _later_tail(problem, candidate)
            return Least(candidate, tail, _fails_at(problem, candidate - 1))
        landmarks = (*landmarks, verdict.point[problem.x.name])
        before, candidate = candidate, least_candidate(problem, landmarks)
        if candidate <= before:
            break
    raise NoAnswer(f"it fails again at ever larger {problem.x.name}")


def _tail(problem: Problem, first: int) -> Statement:
    given = (*problem.domain, as_formula(Relation(problem.x, ">=", number(first))))
    return Statement(as_formula(problem.inequality), given, (problem.x.name,))


def _prove_tail(problem: Problem, first: int) -> Verdict:
    statement = _tail(problem, first)
    return prove_falling(problem, statement, number(first)) or certify(statement, LOOK)


def _later_tail(problem: Problem, first: int) -> Verdict | None:
    start = first + min(3 * first + 10, _MOST_EVALUATED)
    verdict = _prove_tail(problem, start)
    between = (judge(problem, number(n)) for n in range(first, start))
    return verdict if verdict and all(found in ("true", "outside") for found in between) else None


def _fails_at(problem: Problem, n: int) -> bool:
    return n == 0 or judge(problem, number(n)) in ("false", "undefined", "outside")

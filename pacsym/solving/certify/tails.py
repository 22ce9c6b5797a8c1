"""Proofs that a binomial tail, once it is small enough, stays so.

A long sum is never written out. What is proved of it is that the inequality passes from the
first point to every later one, for any number of terms; the kernel evaluates it at that point.
"""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from pacsym.algebra.arithmetic import ZERO, replaced
from pacsym.algebra.relations import as_formula, calls, substituted
from pacsym.checking.verdict import Verdict
from pacsym.kernel.language.terms import (
    App,
    Formula,
    Relation,
    Statement,
    Term,
    Var,
    number,
    variables,
)
from pacsym.kernel.numeric import evaluate
from pacsym.search.arguments import LOOK, applied
from pacsym.solving.certify.proofs import certify_from
from pacsym.solving.problem import Problem, is_true
from pacsym.solving.symbolic.binomials import falling_lemmas

_MOST_WRITTEN_OUT = 16


def prove_falling(problem: Problem, statement: Statement, first: Term) -> Verdict | None:
    """`statement` claims the inequality from `first` on."""
    if total := long_sum(problem):
        if judge(problem, first) != "true":
            return None
        k, relation = Var(f"{problem.x.name}_terms"), problem.inequality
        general = App("sum", (*total.args[:3], k))
        left, right = (replaced(side, total, general) for side in (relation.left, relation.right))
        problem = replace(problem, inequality=Relation(left, relation.sign, right))
        at_first = substituted(problem.inequality, {problem.x.name: first})
        given = Formula((ZERO, k, total.args[3]), ("<=", "<=")), as_formula(at_first)
        claim, integers = as_formula(problem.inequality), (*statement.integers, k.name)
        statement = Statement(claim, (*statement.given, *given), integers)
    lemmas = [proof for lemma in falling_lemmas(problem, first) for proof in applied(lemma)]
    return certify_from(statement, lemmas, LOOK) if lemmas else None


def long_sum(problem: Problem) -> App | None:
    for total in calls(problem.inequality, "sum") if problem.is_numeric else ():
        last = total.args[3]
        is_fixed = variables(total) and not variables(last)
        if is_fixed and is_true(Relation(last, ">=", number(_MOST_WRITTEN_OUT))):
            return total
    return None


@lru_cache(maxsize=8)
def judge(problem: Problem, point: Term) -> evaluate.Finding:
    statement = Statement(as_formula(problem.inequality), problem.domain)
    return evaluate.judge(statement, {problem.x.name: point})

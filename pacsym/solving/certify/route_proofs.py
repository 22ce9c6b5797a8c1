"""The proof that a threshold does what its steps say.

Each step is proved in a context of its own, where the search has little to distract it. These
proofs become the lemmas of one certificate for the whole, and the kernel replays that.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from pacsym.algebra.arithmetic import ZERO
from pacsym.algebra.parts import mentions
from pacsym.algebra.relations import MIRRORED, as_formula, calls, excess, is_lower_bound, positive
from pacsym.checking.decide import decide, replay_certificate
from pacsym.checking.verdict import Verdict
from pacsym.kernel.language.terms import App, Relation, Statement, Var, variables
from pacsym.kernel.proof.certificate import statement_of
from pacsym.search.arguments import GLANCE, LOOK, Lemma, applied, propose
from pacsym.search.hints import Application
from pacsym.solving.certify.proofs import certify, certify_from
from pacsym.solving.certify.tails import long_sum, prove_falling
from pacsym.solving.problem import Problem
from pacsym.solving.steps import Rewrite, Route

_NEVER = as_formula(Relation(ZERO, ">", ZERO))


def prove_route(problem: Problem, route: Route) -> Verdict:
    """Failing a proof, a counterexample is sought: a false threshold is not to be shown."""
    statement = problem.statement(*route.provided, route.bound)
    if _may_clash(route, problem.x) and not _has_point(statement):
        return Verdict("vacuous", statement, "no point was found that meets the provisos")
    if not route.steps and is_lower_bound(route.bound) and long_sum(problem):
        falling = prove_falling(problem, statement, route.threshold)
        return falling or Verdict("unknown", statement, "no proof was found")
    if all(step.exact and not step.branches for step in route.steps):
        verdict = _at_once(problem, route, statement)
        if verdict is not None and verdict.certificate:
            return verdict
    if route.steps and (chain := _chain(problem, route)):
        lemmas = [*_each_part(route.bound), *_supports(problem, route), *chain]
        if (verdict := certify_from(statement, lemmas, LOOK)).certificate:
            return verdict
    return decide(statement, effort=LOOK)


def prove_steps(problem: Problem, route: Route) -> list[Verdict]:
    """A proof of each step on its own, the last step first; or none at all."""
    chain = [proof.at() for proof in route.proofs] or _chain(problem, route) or []
    certificates = [certificate for certificate, _ in chain]
    return [replay_certificate(statement_of(each), each) for each in certificates]


def are_contradictory(problem: Problem) -> bool:
    return certify(replace(problem.statement(), claim=_NEVER), LOOK).status == "vacuous"


def _at_once(problem: Problem, route: Route, statement: Statement) -> Verdict | None:
    """Most short routes need no proof of each step: at most their lemmas, if all is numbers."""
    if not calls(route.bound, "lambertw"):
        verdict = certify(statement, GLANCE if route.steps else LOOK)
        if verdict.certificate:
            return verdict
    lemmas = [step.lemma for step in reversed(route.steps) if step.lemma]
    # Under a root, the search takes far longer to use a lemma than to prove each step.
    if not (lemmas and problem.is_numeric) or calls(problem.inequality, "sqrt"):
        return None
    return certify_from(statement, [proof for each in lemmas for proof in applied(each)], GLANCE)


def _may_clash(route: Route, x: Var) -> bool:
    """Whether a proviso could shut out all that lies beyond the threshold."""
    on_x = (proviso for proviso in route.provided if mentions(excess(proviso), x))
    return any(p.left != x or is_lower_bound(p) != is_lower_bound(route.bound) for p in on_x)


def _has_point(statement: Statement) -> bool:
    """Whether anything meets the givens. Provisos that nothing meets would prove any threshold."""
    return decide(replace(statement, claim=_NEVER), effort=LOOK).point is not None


def _implication(
    problem: Problem, claim: Relation, facts: Iterable[Relation], lemmas: list[Application]
) -> list[Application]:
    """The claim from the facts and the givens, to be applied as it stands; or nothing."""
    statement = replace(problem, inequality=claim).statement(*dict.fromkeys(facts))
    certificate = (lemmas and propose(statement, lemmas, LOOK)) or propose(statement, (), LOOK)
    return [(certificate, {name: Var(name) for name in statement.variables})] if certificate else []


def _chain(problem: Problem, route: Route) -> list[Application] | None:
    """A proof of each step, from the threshold back to the inequality."""
    chain: list[Application] = []
    domain = [condition for condition in route.conditions if condition == positive(problem.x)]
    before = route.start
    for step in route.steps:
        conditions = [c for c in step.conditions if variables(c.left, c.right)]
        facts = [*domain, *conditions, step.relation]
        if not (proof := _implication(problem, before, facts, _lemmas_for(problem, step))):
            return None
        chain[:0], before = proof, step.relation
    return chain


def _lemmas_for(problem: Problem, step: Rewrite) -> list[Application]:
    branches = [proof for branch in step.branches for proof in _as_one(problem, branch)]
    return [*_each_part(step.relation), *branches, *(applied(step.lemma) if step.lemma else ())]


def _as_one(problem: Problem, route: Route) -> list[Application]:
    facts = [*route.provided, *route.conditions, route.bound]
    return _implication(problem, route.start, facts, _chain(problem, route) or [])


def _supports(problem: Problem, route: Route) -> list[Application]:
    """The conditions on the unknown, each from a bound that the route's own bound implies."""
    whole = route.threshold
    parts = whole.args if isinstance(whole, App) and whole.op == "max" else (whole,)
    found = []
    for support in route.supports:
        if support.threshold not in parts and support.bound not in route.provided:
            for part in parts:
                reaches = route.reaches(support, part)
                if certify(replace(problem, inequality=reaches).statement(*route.provided), GLANCE):
                    found += _implication(problem, reaches, route.provided, [])
                    break
        found += _as_one(problem, support)
    return found


def _each_part(bound: Relation) -> list[Application]:
    """What is above a maximum is above each of its arguments, and likewise below a minimum."""
    op, sign = "max" if is_lower_bound(bound) else "min", bound.sign
    if not (isinstance(bound.right, App) and bound.right.op == op):
        return []
    named = {f"a{place}": arg for place, arg in enumerate(bound.right.args)}
    claim = f" {MIRRORED[sign]} ".join(f"x {sign} {name}" for name in named)
    given = f"x {sign} {op}({', '.join(named)})"
    return applied(Lemma.of(claim, given).at(x=bound.left, **named))

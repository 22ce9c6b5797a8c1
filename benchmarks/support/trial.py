"""One trial of the soak: make a claim, get a verdict on it, and try to show the verdict wrong."""

import random
import traceback
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from pacsym.checking.decide import replay_certificate
from pacsym.checking.evidence import judge_point
from pacsym.checking.report import as_json
from pacsym.checking.stages import GLANCE
from pacsym.kernel.errors import InputError, Rejected, Undecided
from pacsym.kernel.proof.certificate import read_argument, statement_of
from pacsym.kernel.proof.rules import RULES, opening
from pacsym.search import refute
from pacsym.search.prove.prover import prove
from pacsym.syntax.plain import to_plain

from . import mutate, oracle
from .attack import attack
from .trees import Problem

_POINTS = 30
_TRANSPLANTS = 2
_JUNK_SHARE = 0.15


@dataclass
class Outcome:
    counts: Counter = field(default_factory=Counter)
    rules: set = field(default_factory=set)
    # Each is a line for `pacsym check --file`, with what went wrong under "problem".
    findings: list = field(default_factory=list)

    def report(self, kind, statement, **details):
        self.counts[kind] += 1
        self.findings.append({"problem": kind, **as_case(statement), **details})


def statement_for(seed):
    return mutate.generate(random.Random(seed))[0]


def as_case(statement):
    return {
        "claim": to_plain(statement.claim),
        "given": [to_plain(formula) for formula in statement.given],
        "integers": list(statement.integers),
    }


def run_trial(seed, effort):
    (statement, length), outcome = mutate.generate(random.Random(seed)), Outcome()
    try:
        _try(statement, effort * length, random.Random(f"{seed} attack"), outcome)
    except Exception:
        outcome.report("crashed", statement, traceback=traceback.format_exc(limit=-4))
    return outcome


def _try(statement, effort, chance, outcome):
    # No samples prune the search and no refuter goes first: either would hide an unsound rule.
    junk = chance.random() < _JUNK_SHARE
    certificate = prove(statement, effort=effort, prune=False, unproved_domains=junk).certificate
    if certificate is None:
        _recheck_refutation(statement, outcome)
        return
    verdict = replay_certificate(statement, certificate)
    if verdict.certificate is None:
        outcome.report("not replayed", statement, reason=verdict.reason)
        return
    outcome.counts[verdict.status] += 1
    outcome.rules |= {step["rule"] for step in certificate["steps"]}
    _attack_proof(verdict, chance, outcome)
    # The same steps under a slightly changed statement meet side conditions that no search would.
    for neighbour in (mutate.slip(statement, chance) for _ in range(_TRANSPLANTS)):
        if neighbour != statement:
            outcome.counts["transplants tried"] += 1
            try:
                verdict = replay_certificate(neighbour, _transplanted(certificate, neighbour))
            except InputError:
                continue
            if verdict.certificate is not None:
                outcome.counts["transplants accepted"] += 1
                _attack_proof(verdict, chance, outcome)


def _transplanted(certificate, statement):
    """In format 2 the goals get their new names, or no changed statement would get past those."""
    moved = certificate | as_case(statement)
    if certificate["format"] == 1:
        return moved
    lemmas = {name: statement_of(lemma) for name, lemma in moved.get("lemmas", {}).items()}
    goals, steps = [opening(statement)], []
    with suppress(Rejected, Undecided, IndexError):
        for step in certificate["steps"]:
            fields = set(step) - {"rule", "leaves"}
            args = {name: read_argument(name, step[name], lemmas, False) for name in fields}
            premises = RULES[step["rule"]](goals.pop(), **args)
            goals += reversed(premises)
            steps.append(step | {"leaves": list(map(str, premises))})
    return moved | {"steps": steps}


def _attack_proof(verdict, chance, outcome):
    statement, vacuous = verdict.statement, verdict.status == "vacuous"
    problem = Problem.from_case(as_case(statement))
    problem.junk = all(step["rule"] != "given" for step in verdict.certificate["steps"])
    point, inside = attack(problem, vacuous, chance, _POINTS)
    outcome.counts["points tried on proofs"] += inside
    if point is None:
        # A point that the kernel itself confirms would set it against its own proof.
        found = refute.find_example(statement, GLANCE) if vacuous else _failure(statement)
        point = None if found is None else {x: to_plain(term) for x, term in found.items()}
    if point is not None:
        where = {name: str(value) for name, value in point.items()}
        outcome.report("wrong", statement, status=verdict.status, point=where)


def _recheck_refutation(statement, outcome):
    point = _failure(statement)
    verdict = None if point is None else judge_point(statement, point)
    outcome.counts["unknown" if verdict is None else verdict.status] += 1
    if verdict is not None:
        where = as_json(verdict)["counterexample"]
        finding = oracle.confirm(Problem.from_case(as_case(statement)), where)
        if finding != {"refuted": "false", "undefined": "undefined"}[verdict.status]:
            kind = "unconfirmed" if finding == "unsure" else "wrong"
            outcome.report(kind, statement, status=verdict.status, point=where, oracle=finding)


def _failure(statement):
    point = refute.find_counterexample(statement, GLANCE)
    return refute.find_undefined(statement, GLANCE) if point is None else point

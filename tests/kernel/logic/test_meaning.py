"""False statements that a slip in reading a statement would let the rules prove."""

import random
import sys

import pytest

from pacsym import InputError, check, verify
from pacsym.kernel.errors import Rejected
from pacsym.kernel.language.sorts import signature
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.replay import implication, infer
from pacsym.syntax.reading import read_statement


class Forger:
    """Writes a certificate step by step, and lets the replay find the faults."""

    def __init__(self, claim, given=(), provisos=()):
        self.certificate = {"format": 2, "claim": claim, "given": list(given), "integers": []}
        self.certificate |= {"provisos": list(provisos), "terms": [], "steps": []}
        self.premise, self.conclusion = implication(read_statement(claim, given), provisos)
        self.rows, self.done = {}, []

    def row(self, node):
        if isinstance(node, list):
            return list(map(self.row, node))
        if node not in self.rows:
            self.certificate["terms"].append([node.op, node.label, *map(self.row, node.args)])
            self.rows[node] = len(self.rows)
        return self.rows[node]

    def step(self, rule, *args, using=()):
        self.done.append(infer(rule, args, [self.done[k] for k in using], {}))
        written = {"args": self.row(list(args)), "proves": self.row(self.done[-1].claim)}
        self.certificate["steps"].append({"rule": rule, "from": list(using), **written})
        return len(self.done) - 1

    def specialise(self, fact, value):
        return self.step("specialise", self.done[fact].claim, value, using=[fact])

    def conclude(self, goal, *facts):
        known = nodes.conjunction(self.done[k].claim for k in facts)
        return self.step("logic", known, goal, using=facts)


def test_a_supremum_needs_a_bound_only_where_its_filter_holds():
    given = ["defined(sup(x for x in Reals if x <= 1))"]
    for bounded, status in [("", "rejected"), (" if x <= 1", "proved")]:
        forger = Forger(f"any(all(x <= t for x in Reals{bounded}) for t in Reals)", given)
        forger.step("assume", forger.premise)
        assert verify(forger.certificate).status == status


def test_a_series_of_vectors_must_converge_in_every_coordinate():
    """Judged at one coordinate, any two vectors would be parallel."""
    parallel = "defined(sum(s*u - t*v for i in 1..oo)) and not defined(sum(t for i in 1..oo))"
    claim = f"any({parallel} for s in Reals for t in Reals)"
    forger = Forger(claim, ["vector u, v", "not defined(sum(u for i in 1..oo))"])
    fact = forger.step("assume", ~forger.conclusion)
    for name in "vu":
        fact = forger.specialise(fact, nodes.symbol(name, nodes.ZERO))
    absurd = forger.step("discharge", ~forger.conclusion, using=[fact])
    with pytest.raises(Rejected, match="logic"):
        forger.conclude(forger.conclusion, absurd, forger.step("assume", forger.premise))


def test_givens_that_contradict_only_a_proviso_are_not_called_contradictory():
    forger = Forger("0 > 1", ["random X", "not defined(E[X])"], ["E[X] is finite"])
    forger.step("assume", forger.premise)
    verdict = verify(forger.certificate)
    assert (verdict.status, verdict.provisos) == ("proved", ("E[X] is finite",))


@pytest.mark.parametrize(
    ("claim", "given", "problem"),
    [
        ("E[1] == 1", ["random X", "let E[k] = k + 5"], "built in"),
        ("Cov[1, 2] == 0", ["random X", "let Cov[i, j] = Cov[X[i], X[j]]"], "built in"),
        ("E[2] > E[1]", ["random E"], "built in"),
        ("f(S) >= 0", ["random X", "let S[k] = E[k*X]", "let f(a) = a[X]"], "cannot be random"),
        ("f(S) >= 0", ["let S[j, k] = k", "let f(a) = a[1]"], "number of arguments"),
        ("y == 2", ["let x = 1 and y = 2"], "on its own"),
        ("y > 0", ["let h(u) = u^2 and y > 0"], "on its own"),
        ("y > 0", ["let x = z or y > 0"], "on its own"),
        ("f(f) == 1", ["let f(a) = a[a]"], "is no argument"),
        (
            "f(T, n + m) == 1",
            ["let S[x] = x", "let T[b, y] = b[y]", "let f(a, x) = a[S, 1]"],
            "S is defined with arguments",
        ),
        ("f(g(n + m)) == 1", ["let S[x] = x", "let g(x) = S", "let f(a) = a[1]"], "used without"),
        ("f(x + 1) > 0", ["let f(a) = a[1]"], "only a name"),
    ],
)
def test_a_name_is_not_read_as_something_else(claim, given, problem):
    with pytest.raises(InputError, match=problem):
        signature(read_statement(claim, given, syntax="plain"))


def test_a_definition_can_be_passed_to_another():
    passed = signature(read_statement("f(S) > 0", ["let S[k] = k^2", "let f(a) = a[n]"]))
    assert passed.claim == read_statement("n^2 > 0", []).claim.condition


def test_a_condition_can_be_defined():
    given = ["event A", "let p(q, i) = q and A[i] or not x > 0"]
    assert signature(read_statement("ind(p(x > 1, 2)) >= 0", given)).arguments["A"] == ("number",)


def test_a_constant_is_not_defined_by_what_varies():
    given = ["constant c", "let c = 2*d", "n >= 1"]
    with pytest.raises(InputError, match="defined by d"):
        check("c*n == O(n)", given=given)
    assert check("c*n == O(n)", given=[*given, "constant d"]).status == "proved"


@pytest.mark.skipif(sys.hash_info.width != 64, reason="there is no 64-bit hash to compare with")
def test_terms_have_the_same_order_on_every_machine():
    """The order fixes the sign of an equation, so a browser's own hash would break each proof."""
    rng = random.Random(0)
    for size in [*range(8)] * 20:
        items = (*(rng.randrange(-(2**63), 2**63) for _ in range(size)), rng.randrange(-2, 2))
        assert nodes.hash64(items) == hash(items)

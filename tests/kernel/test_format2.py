"""Format 2: named goals, givens that may have no value, and when the search writes it."""

import pytest

from pacsym.checking.decide import decide
from pacsym.checking.explain import explain
from pacsym.kernel.errors import InputError, Rejected
from pacsym.kernel.language.functions import GAMMA
from pacsym.kernel.normal.context import Context
from pacsym.kernel.proof.certificate import replay
from pacsym.search.prove.prover import prove
from pacsym.syntax.reading import read_statement
from tests.kernel.forging import EVIDENT, Proof, add, monotone, multiply

# The root's argument is a square, which the kernel has to be shown.
ROOT = "sqrt(x^2 - 2*x*y + y^2 + 1) >= 0"
TANGENT = Proof("sin(x) <= x", "x >= 0", [monotone("0")], format=2).certificate()


def with_step(certificate, place, **changes):
    steps = list(certificate["steps"])
    steps[place] = steps[place] | changes
    return certificate | {"steps": steps}


def test_a_step_names_the_goals_that_it_leaves():
    assert [step["leaves"] for step in TANGENT["steps"]] == [
        ["0 > 0"],
        ["-1*sin(x) + x >= 0"],
        ["0 >= 0", "1 + -1*cos(x) >= 0"],
        [],
        [],
    ]


@pytest.mark.parametrize(
    "leaves", [[], ["0 >= 0"], ["1 + -1*cos(x) >= 0", "0 >= 0"], ["0 >= 0", "1 >= 0"]]
)
def test_no_goal_can_be_left_out_or_renamed(leaves):
    with pytest.raises(Rejected, match="does not name"):
        replay(with_step(TANGENT, 2, leaves=leaves))


@pytest.mark.parametrize("leaves", [None, "0 >= 0", [0], {}])
def test_malformed_names_are_an_input_error(leaves):
    with pytest.raises(InputError, match="leaves"):
        replay(with_step(TANGENT, 2, leaves=leaves))


def test_a_step_that_is_passed_over_proves_nothing():
    spare = {"rule": "claim", "leaves": []}
    steps = [EVIDENT | {"leaves": ["0 > 0"]}, spare]
    with pytest.raises(Rejected, match="not evident"):
        replay(TANGENT | {"claim": "sin(x) > 2", "steps": steps})
    steps = [{"rule": "given", "position": 0, "leaves": ["0 > 0"]}, *steps]
    assert replay(TANGENT | {"given": ["0 > 1"], "steps": steps}).vacuous


def test_a_stronger_kernel_moves_format_1_but_not_format_2(monkeypatch):
    proofs = [Proof(ROOT, "", [add("1")], format=version).certificate() for version in (1, 2)]
    assert replay(proofs[0]).statement == replay(proofs[1]).statement
    knows = Context.knows

    def knows_more(context, poly, sign):
        return (poly.text == "1 + -2*x*y + x^(2) + y^(2)" and ">" in sign) or knows(
            context, poly, sign
        )

    monkeypatch.setattr(Context, "knows", knows_more)
    with pytest.raises(Rejected):
        replay(proofs[0])
    assert not replay(proofs[1]).vacuous
    assert explain(proofs[1]).startswith("- We show")


@pytest.mark.parametrize("term", ["x[1]", "sum(1 for i in H)", "oo", "E[x]", "norm(x)"])
def test_a_step_cannot_bring_in_the_wider_language(term):
    with pytest.raises(Rejected):
        replay(Proof("exp(x) >= 1 + x", "", [multiply(term, 1)], format=2).certificate())


def test_unproved_domains_takes_no_given_to_be_defined():
    implied = read_statement("x >= 0", ["sqrt(x) <= 1"], [])
    assert not replay(prove(implied).certificate).unproved_domains
    assert prove(implied, effort=0.02, unproved_domains=True).certificate is None
    stated = read_statement("x <= 1", ["sqrt(x) <= 1", "x >= 0"], [])
    certificate = prove(stated, unproved_domains=True).certificate
    assert (certificate["format"], replay(certificate).unproved_domains) == (2, True)
    assert explain(certificate).startswith("- ")


def test_contradictory_givens_are_reported_whatever_functions_the_claim_has():
    verdict = decide(read_statement("sin(x) <= 1", ["exp(x) < 1 + x"], []), effort=0.1)
    assert (verdict.status, verdict.certificate["format"]) == ("vacuous", 2)


def test_a_bound_from_the_library_is_cited_by_name():
    goal = read_statement("2*(q - p)^2 <= c", ["0 <= q <= 1", "0 < p < 1", "kl(q, p) <= c"], [])
    assert "Pinsker's inequality" in replay(prove(goal).certificate).lemmas


@pytest.mark.parametrize(
    ("claim", "integers", "listed"),
    [
        ("factorial(x + 1) == (x + 1)*factorial(x)", [], True),
        ("factorial(x + 1) == (x + 1)*factorial(x)", ["x"], False),
        ("factorial(1/2) == sqrt(pi)/2", [], True),
        ("binomial(x + 1, 1/2)*(x + 1/2) == (x + 1)*binomial(x, 1/2)", [], True),
        ("binomial(x, 2) == x*(x - 1)/2", [], False),
    ],
)
def test_gamma_s_recurrence_is_listed_when_it_is_applied_off_the_integers(claim, integers, listed):
    theorem = replay(prove(read_statement(claim, ["x > 0"], integers)).certificate)
    assert (GAMMA in theorem.axioms) == listed


def test_a_summand_under_a_derivative_may_have_a_j_of_its_own():
    """A function's derivative is built in a context that knows no names."""
    total = "sum(1/(i + j), i, 1, n)"
    claim = f"atan(x + {total}) >= atan({total})"
    proof = Proof(claim, "x >= 0; j >= 0", [monotone("0")], "n", format=2)
    assert not replay(proof.certificate()).vacuous

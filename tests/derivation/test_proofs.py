"""Side facts, blocks and theorems, and the one certificate that they all become."""

import copy
import pickle

import pytest

from pacsym import Derivation, InputError, check, verify
from pacsym.derivation import StepError

SHRINKING = ["T >= 0", "W[0] == 1", "all(0 <= W[t + 1] <= W[t]/2 for t in 0..T)"]
UNION = "Pr[any(A[i] for i in H)] <= sum(Pr[A[i]] for i in H)"


def certified(derivation):
    """The statement that the derivation's certificate proves."""
    verdict = verify(derivation.certificate)
    assert derivation and verdict.status == "proved"
    row = verdict.to_json()
    return row["claim"], row["given"]


def test_a_scalar_chain_becomes_one_certificate_of_its_ends():
    given = ["0 < eps < 1", "m >= 1/eps"]
    chain = Derivation("(1 - eps)^m", given).have("eps*m >= 1")
    chain.step("<=", "exp(-eps*m)").step("<", "1/2")
    assert certified(chain) == ("(1 - eps)^m < 1/2", given)
    assert verify(chain.certificate | {"claim": "(1 - eps)^m < 1/3"}).status == "rejected"
    assert verify(chain.certificate | {"given": given[:1]}).status == "rejected"


@pytest.mark.parametrize(
    ("start", "sign", "line", "stated"),
    [
        ("x > 2", "=>", "x > 1", ("x > 1", ["x > 2"])),
        ("x > 1", "<==", "x > 2", ("x > 1", ["x > 2"])),
        ("x > 1", "<=>", "2*x > 2", ("x > 1 and 2*x > 2 or not (x > 1) and not (2*x > 2)", [])),
    ],
)
def test_a_chain_of_relations_has_a_certificate(start, sign, line, stated):
    assert certified(Derivation(start).step(sign, line)) == stated


def test_an_equivalence_is_given_what_it_needs_to_have_a_value():
    assert certified(Derivation("log(x) >= 0").step("<=>", "x >= 1"))[1] == ["defined(log(x))"]


def test_a_certificate_names_quantities_as_the_user_does():
    chain = Derivation("growth(2*m)", "growth(2*m) >= 1", quantities={"growth": r"\Pi"})
    claim, given = certified(chain.step("<", "2*growth(m + m)"))
    assert "hidden" not in claim and "function growth" in given


def test_a_lent_derivation_is_inside_the_certificate():
    lemma = Derivation("log(x)", "x > 0").step("<=", "x - 1")
    assert certified(Derivation("log(x)", "x > 2").step("<", "x", using=lemma))[0] == "log(x) < x"


def test_there_is_no_certificate_while_a_step_is_taken_on_trust():
    chain = Derivation("P", quantities={"P": "P"}).cited("<=", "1", "a probability")
    assert chain.step("<", "2").certificate is None
    assert chain.have("P < 3").standing == "cited"
    assert Derivation("x").certificate is None


def test_induction_adds_the_claim_for_the_whole_range():
    chain = Derivation("W[T + 1]", SHRINKING, "T").induct("W[t] <= 2^(-t)", "t in 0..T + 1")
    assert certified(chain.step("<=", "2^(-T - 1)").step("<", "1"))[0] == "W[T + 1] < 1"


@pytest.mark.parametrize("claim", ["W[t] <= 3^(-t)", "W[t] < 2^(-t)"])
def test_an_induction_with_a_false_step_or_start_fails(claim):
    with pytest.raises(StepError) as error:
        Derivation("W[T]", SHRINKING, "T").induct(claim, "t in 0..T")
    assert error.value.verdict.has_counterexample


def test_the_step_of_an_induction_may_be_a_block():
    proof = Derivation(goal="W[T] <= 1", given=SHRINKING, integers="T")
    with proof.induction("0 <= W[t] <= 1", "t in 0..T"):
        proof.have("W[t] <= W[t - 1]/2 <= 1/2")
    assert certified(proof.qed())[0] == "W[T] <= 1"


def test_outcomes_suppositions_witnesses_and_library_lemmas():
    proof = Derivation(goal=UNION, given=["event A", "finite H"], without="union bound")
    with pytest.raises(InputError, match="does without"):
        proof.use("union bound")
    with proof.show("ind(any(A[i] for i in H)) <= sum(ind(A[i]) for i in H)"):
        proof.fix("outcome").suppose("any(A[i] for i in H)").obtain("k in H", "A[k]")
        proof.use("a term is at most the sum", "a[i] = ind(A[i])")
    assert not proof and proof.standing == "unknown" and proof.certificate is None
    proof.have("Pr[any(A[i] for i in H)] <= E[sum(ind(A[i]) for i in H)]").qed()
    assert certified(proof)[0] == UNION and "union bound" not in proof.certificate["lemmas"]


def test_the_facts_of_a_block_come_out_for_all_members_under_its_suppositions():
    goal = "all(x[i]^3 > 1 for i in 1..n if x[i] > 1)"
    proof = Derivation(goal=goal, integers="n")
    with proof.fix("k in 1..n"), proof.suppose("x[k] > 1"):
        proof.let("y = x[k]^2").have("y > 1").have("x[k]*y > 1")
    with pytest.raises(StepError):
        proof.have("all(x[i] > 1 for i in 1..n)")
    with pytest.raises(StepError):
        proof.have("y > 1")
    assert certified(proof.qed())[0] == goal


def test_cases_and_a_witness_for_the_goal():
    proof = Derivation(goal="any(y >= 0 and y^2 == x^2 for y in Reals)")
    with proof.case("x >= 0"):
        proof.take("x")
    proof.have("x < 0").take("-x")
    assert certified(proof.qed())[1] == []


def test_a_show_may_span_cells():
    proof = Derivation("0", "finite H").show("all(a[h]^2 >= 0 for h in H)").fix("h in H")
    assert proof.standing == "unknown" and "Not finished" in repr(proof)
    assert certified(proof.qed().step("<=", "sum(a[h]^2 for h in H)"))


def test_what_holds_at_one_outcome_is_not_carried_under_a_mean():
    proof = Derivation(goal="E[X] >= 0", given=["random X", "abs(X) <= 1"])
    with pytest.raises(InputError, match="fix..outcome"):
        proof.suppose("X >= 0")
    with pytest.raises(StepError), proof.fix("outcome"), proof.suppose("X >= 0"):
        proof.have("E[X] >= 0")
    assert proof.facts == ()
    with pytest.raises(StepError):
        proof.qed()


def test_a_verdict_and_a_derivation_are_used_at_other_arguments():
    tangent = check("1 + u <= exp(u)")
    squares = Derivation("0", "finite H").step("<=", "sum(a[i]^2 for i in H)")
    proof = Derivation("1", integers="n").use(squares, "H = 1..n; a[i] = x[i] - i")
    proof.use(tangent, {"u": "sum((x[i] - i)^2 for i in 1..n)"})
    assert "by the derivation, 0 <= sum((x[i] - i)^2 for i in 1..n)" in repr(proof)
    assert certified(proof.step("<=", "exp(sum((x[i] - i)^2 for i in 1..n))"))


def test_a_theorem_is_not_used_where_its_givens_fail():
    with pytest.raises(StepError, match="refuted"):
        Derivation("Pr[Y >= 1]", ["random Y", "abs(Y) <= 2"]).use(
            "Markov's inequality", "X = Y; t = 1"
        )


def test_a_theorem_that_rests_on_a_citation_passes_that_on():
    lemma = Derivation("P", "m > 0", quantities={"P": "P"}).cited("<=", "1/m", "Markov")
    chain = Derivation("P").use(lemma, "m = 4").step("<", "1")
    assert chain.rests_on == ("cited: Markov",) and chain.certificate is None


def test_provisos_are_shown_and_are_in_the_certificate():
    chain = Derivation("Pr[X >= t]", ["random X", "X >= 0", "t > 0"]).step("<=", "E[X]/t")
    assert chain.provisos == ("E[X] is finite",) == verify(chain.certificate).provisos
    assert "proviso: E[X] is finite" in repr(chain) and "is finite" in chain.latex()


def test_an_unknown_line_says_why():
    given = ["a > 0", "b > 0", "c > 0"]
    chain = Derivation("0", given, "a, b, c", timeout=0.2).have("abs(a^3 + b^3 - c^3) > 0")
    assert chain.standing == "unknown" and "time limit" in repr(chain)


def test_givens_that_contradict_each_other_prove_nothing():
    with pytest.raises(StepError, match="contradict"):
        Derivation("E[X]", ["random X", "X > 1", "X < 0"]).step("=", "7")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: d.have("u <= 1"), "dot.u, v. or norm"),
        (lambda d: d.have("a[1, 2] == a[1, 2]"), "indices"),
        (lambda d: d.have("random Y"), "among the givens"),
        (lambda d: d.fix("n in H"), "has a meaning here"),
        (lambda d: d.fix("h"), "name a member"),
        (lambda d: d.fix("outcome"), "nothing is declared random"),
        (lambda d: d.fix("h in H").step("=", "a[n]"), "cannot stand under fix"),
        (lambda d: d.let("n = 3"), "has a meaning here"),
        (lambda d: d.let("s = s + 1"), "recursive"),
        (lambda d: d.induct("b[h] == b[h]", "h in H"), "range with a start"),
        (lambda d: d.take("1"), "no goal"),
        (lambda d: d.qed(), "none is open"),
        (lambda d: d.use("Markov"), "try .Markov's inequality"),
        (lambda d: d.use("Cauchy-Schwarz", "z = 1"), "has no z"),
        (lambda d: d.use("Cauchy-Schwarz", "a = 1 + n"), r"as a\[i\] ="),
        (lambda d: d.use(check("x < 0")), "must be proved"),
        (lambda d: d.have("n == n").__enter__(), "with goes before"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call(Derivation("a[n]", ["vector u", "finite H"], "n"))


def test_a_copy_goes_its_own_way():
    chain = Derivation("x").step("<", "x + 1")
    assert len(copy.copy(chain).step("<", "x + 2").steps) == 2 and len(chain.steps) == 1
    lending = Derivation("x").step("<", "x + 2", using=chain)
    assert certified(pickle.loads(pickle.dumps(lending)))[0] == "x < x + 2"


@pytest.mark.parametrize(
    ("reason", "typeset"),
    [
        (r"since $1 - \epsilon \le e^{-\epsilon}$", r"{\textstyle 1 - \epsilon \le e^{-\epsilon}}"),
        (r"by \(\frac{a + b}{2}\)", r"{\textstyle \frac{a + b}{2}}"),
        (r"as \delta is small", r"{\textstyle \delta}"),
        (r"costs $5 or $6", r"{\$}\text{5 or }"),
        (r"$\input{secret}$", r"{\backslash}\text{input}"),
        (r"$\frac{1}{$", r"{\backslash}\text{frac}"),
    ],
)
def test_latex_in_a_reason_is_typeset_if_it_is_harmless(reason, typeset):
    assert typeset in Derivation("x").step("=", "x", reason).latex()


@pytest.mark.parametrize(("square", "shown"), [("u^2", "sq(y) >= 0"), ("u^3", "y^2 >= 0")])
def test_a_used_theorem_keeps_a_definition_s_name_only_if_it_means_the_same(square, shown):
    lemma = Derivation(goal="sq(x) >= 0", given=["let sq(u) = u^2"]).qed()
    proof = Derivation(goal="y^2 >= 0", given=[f"let sq(u) = {square}"]).use(lemma, "x = y")
    assert f"by the derivation, {shown}" in repr(proof)

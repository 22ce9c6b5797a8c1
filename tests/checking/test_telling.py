"""Proofs and open goals of the upper layer, in the user's own terms."""

import pytest

from pacsym import Derivation, check, verify
from pacsym.checking.explain import explain
from pacsym.kernel.language.sorts import signature
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import COORDINATES, Scope
from pacsym.library.wide.store import entries
from pacsym.search.logic.writer import Writer
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import read_statement

GIVEN = ["random X, Y", "event A", "vector u, w", "nonempty H", "let err[h] = E[X*a[h]]"]


def written(text, own=False):
    statement = read_statement(text, GIVEN)
    names = signature(statement)
    node = Scope(names).everywhere(lambda scope: scope.value(names.claim))
    terms = [statement.claim.condition] if own else None
    return to_plain(Writer(names, own=terms).write(node))


@pytest.mark.parametrize(
    "text",
    [
        "Pr[any(A[h] for h in H)] <= p",
        "min(a[h] for h in H) <= p",
        "norm(u - w)^2 <= p",
        "E[X*E[Y*fixed(X)^2 + Y^2]] <= p",
        "all(X*a[h] <= p for h in H)",
    ],
)
def test_what_is_written_has_the_normal_form_of_what_was_read(text):
    def node(claim):
        names = signature(read_statement(claim, GIVEN))
        return Scope(names).everywhere(lambda scope: scope.value(names.claim))

    shown = written(text)
    assert node(shown) is node(text)
    assert all(word in shown for word in ("any(", "min(", "norm(", "fixed(") if word in text)


@pytest.mark.parametrize(
    "part",
    [
        "Var[X + Y]",
        "max(err[h] for h in H)",
        "Pr[X > 0 given Y > 0]",
        "sum(a[h] - b[h] for h in H)",
    ],
)
def test_the_users_own_forms_and_names_come_back(part):
    assert part in written(f"2*{part} <= p + q", own=True)


def test_an_outcome_or_a_coordinate_is_written_where_it_matters():
    names = signature(read_statement("X + dot(u, w) >= 0", GIVEN))
    write = lambda node: to_plain(Writer(names).write(node))  # noqa: E731
    first, second = (nodes.symbol("X", nodes.symbol(f"outcome'{k}")) for k in (1, 2))
    assert "omega" in write(nodes.nonnegative(first - second))
    always = nodes.over("all", nodes.OUTCOMES, lambda w: nodes.nonnegative(nodes.symbol("X", w)))
    assert "Outcomes" in write(~always) and write(always) == "X >= 0"

    def summand(c):
        return nodes.function("abs", nodes.symbol("u", c)) * nodes.symbol("w", c)

    assert "dot" not in write(nodes.over("sum", COORDINATES, summand))


def test_a_proof_names_its_lemmas_and_keeps_the_users_definitions():
    given = ["random X", "finite H", "let p[h] = Pr[X[h] > 1]", "all(p[h] <= q for h in H)"]
    verdict = check("Pr[any(X[h] > 1 for h in H)] <= card(H)*q", given)
    *lines, last = verdict.explain().splitlines()
    assert "- By the union bound, Pr[any(X[h] > 1 for h in H)] <= sum(p[h] for h in H)." in lines
    assert last == "- So Pr[any(X[h] > 1 for h in H)] <= card(H)*q."
    assert r"\sum_{h \in H}" in verify(verdict.certificate).explain(latex=True)


def test_an_induction_is_told_as_one():
    given = ["T >= 0", "W[0] == 1", "all(0 <= W[t + 1] <= W[t]/2 for t in 0..T)"]
    proof = Derivation("W[T]", given, "T").induct("W[t] <= 2^(-t)", "t in 0..T")
    told = verify(proof.step("<=", "2^(-T)").certificate).explain()
    assert "By induction, W[" in told and "Past the start" in told


@pytest.mark.parametrize(
    "name", [name for name, entry in entries().items() if entry.path.exists()][::9]
)
def test_the_librarys_proofs_are_told_briefly_and_with_no_inner_name(name):
    *cited, (_, own) = entries()[name].certificates.items()
    told = explain(own | {"lemmas": dict(cited)})
    assert 0 < len(told.splitlines()) <= len(own["steps"]) / 2 + 1
    assert not any(mark in told for mark in ("'0", "'w", "'1", "?", "#", "=0"))


def test_a_lemma_is_used_at_values_that_match_and_is_named():
    lemma = check("sum(a[i] for i in 1..n)^2 <= n*sum(a[i]^2 for i in 1..n)", "n >= 0", "n")
    verdict = check("sum(1/i, i, 1, n)^2 <= n*sum(1/i^2, i, 1, n)", "n >= 0", "n", using=[lemma])
    assert verdict.lemmas == (to_plain(lemma.statement.claim),) and verify(verdict.certificate)


def test_a_lemma_proves_nothing_where_its_givens_fail():
    lemma = check("Pr[X >= 1] <= E[X]", ["random X", "X >= 0"])
    assert check("Pr[X >= 1] <= E[X]", "random X", using=[lemma]).status == "refuted"


def test_a_scalar_claim_takes_a_wide_hint_and_is_still_refuted_by_a_point():
    assert check("x <= abs(x)", using=["x < 0 or x >= 0"])
    assert check("x < abs(x)", using=["x < 0 or x >= 0"]).point is not None


def test_a_proof_has_no_case_for_a_mean_that_exists():
    given = ["random X, Y", "independent X, Y"]
    told = str(check("Var[X + Y] == Var[X] + Var[Y]", given).explain())
    assert "mean of an independent product" in told and "defined(" not in told


def test_the_length_of_a_range_is_its_end_where_that_is_not_negative():
    given = ["random X, Z", "iid X ~ Z", "0 <= Z <= 1", "E[Z] == p", "0 < p < q < 1", "m >= 0"]
    verdict = check("Pr[sum(X[i] for i in 1..m) >= q*m] <= exp(-m*kl(q, p))", given, "m")
    assert "By the Chernoff bound" in str(verdict.explain())
    assert "card(" not in str(verdict.explain())

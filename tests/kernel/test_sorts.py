"""The wider language: what is read, what is written back, and what is refused."""

import json
from pathlib import Path

import pytest

from pacsym import InputError
from pacsym.kernel.language.parser import parse
from pacsym.kernel.language.sorts import signature
from pacsym.kernel.language.terms import Var, is_scalar, variables
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import read_statement

CASES = [
    json.loads(line)
    for name in ("steps", "theorems")
    for line in (Path(__file__).parents[1] / "cases" / f"{name}.jsonl").read_text().splitlines()
]


def test_every_case_is_read_back_from_its_own_text():
    for case in CASES:
        statement = read_statement(case["claim"], case["given"], case["integers"])
        texts = to_plain(statement.claim), list(map(to_plain, statement.given))
        assert read_statement(*texts, case["integers"]) == statement


@pytest.mark.parametrize(
    "name",
    ["E", "O", "norm", "all", "random", "let", "given", "event", "for", "if", "and", "prod", "Var"],
)
def test_a_word_of_the_wider_language_is_still_a_variable(name):
    formula = parse(f"{name} + 1 > {name}")
    assert is_scalar(formula)
    assert variables(*formula.terms) == (name,)


def test_format_1_has_no_infinity():
    assert parse("oo", format1=True) == Var("oo")
    assert not is_scalar(parse("oo"))
    with pytest.raises(InputError, match="format 1"):
        parse("a[1] > 0", format1=True)


def test_connectives_bind_as_documented():
    written = parse("Pr[not A and x < y or B given C or D] > 0")
    assert written == parse("Pr[(((not A) and (x < y)) or B) given (C or D)] > 0")


def test_a_definition_captures_nothing():
    statement = read_statement("sum(s*S[i] for i in 1..n) > 0", ["let s = i", "let S[s] = s + i"])
    assert to_plain(signature(statement).claim) == "sum(i*(i_ + i), i_, 1, n) > 0"


@pytest.mark.parametrize(
    ("claim", "given", "message"),
    [
        ("E[X] >= 0", [], "add the given 'random X'"),
        ("E[X*Y] == E[X]*E[Y]", ["random X"], "add the given 'random Y'"),
        ("E[x^2] == E[x]^2", ["random X"], "add the given 'random x'"),
        ("Pr[S - E[X] > 0] == 0", ["random X, Y", "S == X + Y"], "add the given 'random S'"),
        ("Var[s] == 0", ["random X, Y", "s == X + Y"], "add the given 'random s'"),
        ("Var[s[1]] == 0", ["random X", "all(s[i] == X[i]^2 for i in 1..n)"], "'random s'"),
        ("Pr[A] >= 0", [], "add the given 'event A'"),
        ("a[1] >= a[1, 2]", [], "give one of them another name"),
        ("a[1] >= a", [], "give one of them another name"),
        ("f(1) > 0", ["let f(n) = f(n - 1)"], "is recursive"),
        ("s > 0", ["let s = t", "let t = s"], "is recursive"),
        ("u*v > 0", ["vector u, v"], "use dot(u, v) or norm(u)"),
        ("norm(u) > 0", [], "'vector u'"),
        ("k + 1 > 0", ["finite H", "k in H"], "a member can be an index"),
        ("a[k] > a[1]", ["finite H", "k in H"], "give one of them another name"),
        ("sum(a[h] for h in H) > 0", [], "'finite H'"),
        ("E[a[J]] > 0", ["random J"], "an index cannot be random"),
        ("E[sum(1 for i in 1..N)] > 0", ["random N"], "a range cannot be random"),
        ("max(a[i] for i in 1..oo) > 0", [], "a finite domain is needed"),
        ("Pr[any(X > t for t in Reals)] > 0", ["random X"], "a range or a finite set"),
        ("g(X) > 0", ["random X", "let g(u) = E[X*u]"], "cannot be random"),
        ("x < oo", [], "no number"),
        ("E[X] > 0", ["random X", "independent X"], "must be a family"),
        ("E[X] > 0", ["random X", "independent X, X"], "different names"),
        ("X > 0", ["random X", "vector X"], "two different things"),
        ("f(1, 2) > 0", ["convex f"], "another name"),
        ("A + 1 > 0", ["event A"], "use Pr[...] or ind(...)"),
    ],
)
def test_bad_input_says_how_to_mend_it(claim, given, message):
    with pytest.raises(InputError) as caught:
        read_statement(claim, given)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    "claim", ["E[c] == c", "E[c*E[X]] == c*E[X]", "Pr[X <= x] <= 1", "E[card(H)*E[X]] >= 0"]
)
def test_a_constant_may_stand_under_a_mean(claim):
    assert signature(read_statement(claim, ["random X", "finite H", "E[X] == c"])).random == {"X"}

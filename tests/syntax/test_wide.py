"""The wider language to LaTeX and SymPy, and back."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
import sympy
from sympy import Function, Gt, IndexedBase, Integral, Product, Sum, Symbol, oo, symbols
from sympy.stats import Expectation, Normal, Probability, Variance
from sympy.stats.rv import RandomSymbol

from pacsym import InputError, parse
from pacsym.kernel.language import parser
from pacsym.kernel.language.terms import FUNCTIONS, App, Var
from pacsym.syntax.declared import is_declaration
from pacsym.syntax.latex.printer import to_latex
from pacsym.syntax.latex.reader import parse_latex
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import read, read_statement
from pacsym.syntax.spellings import SPELLINGS
from pacsym.syntax.sympy_terms import to_sympy

LINES = (Path(__file__).parents[1] / "cases/steps.jsonl").read_text("utf-8").splitlines()
CASES = list(map(json.loads, LINES))

x, t = symbols("x t")
i, n = symbols("i n", integer=True)
a, f, X = IndexedBase("a"), Function("f"), RandomSymbol(Symbol("X"))


def statements(cases):
    return (read_statement(case["claim"], case["given"], case["integers"]) for case in cases)


def test_every_step_reads_back_from_its_latex():
    for statement in statements(CASES):
        # The space makes LaTeX of a formula that has no command in it.
        claim, *given = (
            to_plain(formula) if is_declaration(formula) else to_latex(formula) + r"\,"
            for formula in (statement.claim, *statement.given)
        )
        assert read_statement(claim, given, statement.integers) == statement


def test_steps_go_to_sympy_and_come_back_with_their_names():
    for statement in statements(CASES[::3]):
        formulas = (statement.claim, *statement.given)
        claim, *given = (to_sympy(formula, given=statement.given) for formula in formulas)
        assert str(pickle.loads(pickle.dumps(claim))) and sympy.latex(claim)
        assert read_statement(claim, given, statement.integers).variables == statement.variables


@pytest.mark.parametrize("name", sorted(FUNCTIONS.keys() - {"sum", "lambertw"}))
def test_each_function_has_its_row_of_spellings(name):
    term = App(name, (Var("x"), Var("y"))[: FUNCTIONS[name] or 2])
    assert name in SPELLINGS
    assert parse_latex(to_latex(term)) == term == read(to_sympy(term))


@pytest.mark.parametrize(
    ("plain", "latex"),
    [
        ("Pr[A and not B given C]", r"\Pr[A \cap B^{c} \mid C]"),
        ("E[X]^2 + Var[X]", r"(\mathbb{E}[X])^{2} + \operatorname{Var}[X]"),
        ("max(a[h] for h in H) + 1", r"\max_{h \in H} a_{h} + 1"),
        ("prod(1 - r[t] for t in 1..T)", r"\prod_{t=1}^{T} (1 - r_{t})"),
        ("integral(x, x, 0, oo)", r"\int_{0}^{\infty} x \, dx"),
        ("all(x[i] > 0 for i in 1..n)", r"\forall 1 \le i \le n : x_{i} > 0"),
        ("dot(u, w[t+1])/norm(u)", r"\frac{\langle u, w_{t + 1} \rangle}{\lVert u \rVert}"),
        ("ind(x > 0)", r"\mathbf{1}[x > 0]"),
        ("vector u, w", r"u, w \text{ vectors}"),
        ("let h(u) = u^2", "h(u) := u^{2}"),
        ("lipschitz f with K", r"f \text{ Lipschitz with constant } K"),
        ("m -> oo", r"m \to \infty"),
    ],
)
def test_wide_terms_are_printed_as_in_a_textbook(plain, latex):
    assert to_latex(parser.parse(plain)) == latex


@pytest.mark.parametrize(
    ("claim", "read"),
    [
        (Sum(a[i], (i, 1, 3)) >= t, ["sum(a[i] for i in 1..3) >= t"]),
        (Sum(x**i, (i, 0, oo)) >= t, ["sum(x^i for i in 0..oo) >= t"]),
        (Product(a[i], (i, 1, 3)) >= t, ["prod(a[i] for i in 1..3) >= t"]),
        (Integral(x, (x, -oo, t)) >= t, ["integral(x, x, -oo, t) >= t"]),
        (f(x) >= t, ["f(x) >= t", "function f"]),
        (Expectation(X**2) >= Variance(X), ["E[X^2] >= Var[X]", "random X"]),
        (Probability(Gt(X, t), Gt(X, x)) >= t, ["Pr[X > t given X > x] >= t", "random X"]),
    ],
)
def test_sympy_objects_are_read_with_their_declarations(claim, read):
    statement = read_statement(claim)
    assert [to_plain(formula) for formula in (statement.claim, *statement.given)] == read


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (Expectation(Normal("N", 0, 1)) >= t, "distribution of N would be lost"),
        (Sum(IndexedBase("b", positive=True)[i], (i, 1, 3)) >= t, "would be lost"),
        (Function("g", positive=True)(x) >= t, "would be lost"),
        (Sum(Symbol("a_i"), (i, 1, 3)) >= t, "IndexedBase"),
        (Expectation(X, X > 0) >= t, "conditional"),
        (Integral(x, x) >= t, "both limits"),
    ],
)
def test_what_sympy_knows_and_a_statement_would_not_is_refused(claim, message):
    with pytest.raises(InputError, match=message):
        read_statement(claim)


def test_a_product_with_reversed_limits_keeps_its_meaning():
    assert parse("prod(k, k, 4, 1)").doit() == 1
    assert "/" in to_plain(read(Product(a[i], (i, 1, n))))


def test_a_stand_in_knows_its_free_names():
    maximum = parse("max(a[h] + c for h in H)")
    assert to_plain(read(maximum.subs(Symbol("c"), 2 * x))) == "max(a[h] + 2*x for h in H)"
    assert Symbol("h") not in maximum.free_symbols


def test_eps_is_the_symbol_that_a_user_makes():
    assert parse("exp(eps)").subs(Symbol("eps"), 0) == 1


def test_importing_the_converters_changes_nothing_in_sympy():
    script = "import sympy, pacsym.syntax.sympy_reader; print(sympy.latex(sympy.Symbol('eps')))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "eps"

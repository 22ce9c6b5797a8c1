import json
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import sympy
from sympy import Eq, Le, Sum, Symbol, symbols

from pacsym import InputError, parse
from pacsym.kernel.language.parser import parse_formula, parse_term
from pacsym.kernel.language.terms import Statement, number, substitute
from pacsym.kernel.numeric.evaluate import judge, value
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import read, read_statement
from pacsym.syntax.sympy_terms import to_sympy

x, y, z, i = symbols("x y z i")
CLAIMS = [
    json.loads(line)
    for line in (Path(__file__).parents[1] / "cases/claims.jsonl").read_text().splitlines()
]


def givens(*args, **kwargs):
    return [to_plain(formula) for formula in read_statement(*args, **kwargs).given]


def test_a_round_trip_keeps_truth_and_definedness():
    for case in CLAIMS:
        typed = Statement(parse_formula(case["claim"]))
        returned = Statement(read(parse(case["claim"])))
        assert returned.variables == typed.variables
        for values in ([2, 3, 5], [Fraction(1, 3), Fraction(3, 7)], [-2, 0, 4]):
            point = {v: number(values[k % len(values)]) for k, v in enumerate(typed.variables)}
            findings = {judge(typed, point), judge(returned, point)} - {"undecided"}
            assert len(findings) <= 1, (case["claim"], point)


@pytest.mark.parametrize(
    "text",
    ["x/x <= 1", "1 < 2", "x < 1 <= x", "0*log(x)", "1/0", "1/(1/x)", "10^(10^10) > 1", "e^x"],
)
def test_parse_evaluates_nothing(text):
    assert to_plain(read(parse(text))) == text


def test_parse_gives_plain_symbols_and_exact_decimals():
    assert parse("N*E*beta*S").free_symbols == set(symbols("N E beta S"))
    assert parse("12.611") == sympy.Rational(12611, 1000)
    assert isinstance(parse("0 < x < 1"), sympy.And)


def test_log2_and_eps_print_as_themselves():
    assert str(parse("log2(1/epsilon)")) == "log2(1/eps)"
    assert sympy.latex(parse("eps")) == r"\varepsilon"
    assert parse("log2(x)").subs(x, 8) == 3


def test_evaluation_leaves_huge_powers_alone():
    assert to_sympy(parse_term("10^10^10"), evaluate=True).args == (10, 10**10)
    assert to_plain(read(to_sympy(parse_term("x*10^10^10"), evaluate=True))) == "x*10^10000000000"


@pytest.mark.parametrize(
    "item", [12.611, np.float64(12.611), np.float32(12.611), Decimal("12.611"), sympy.Float(12.611)]
)
def test_a_float_is_the_decimal_that_it_prints(item):
    assert to_plain(read(item)) == "12.611"


def test_a_huge_round_number_is_written_as_a_power():
    assert to_plain(read(sympy.Rational(3, 2**73129))) == "3/2^73129"


@pytest.mark.parametrize(
    ("assumptions", "given", "is_integer"),
    [
        ({}, [], False),
        ({"real": True}, [], False),
        ({"positive": True}, ["m > 0"], False),
        ({"positive": False}, ["m <= 0"], False),
        ({"extended_nonnegative": True}, ["m >= 0"], False),
        ({"nonzero": True}, ["m != 0"], False),
        ({"negative": True, "integer": True}, ["m < 0"], True),
        ({"odd": True}, ["m != 0", "m == 2*floor(m/2) + 1"], True),
        ({"integer": False}, ["m != 0", "m != floor(m)"], False),
    ],
)
def test_assumptions_become_givens(assumptions, given, is_integer):
    claim = Le(Symbol("m", **assumptions), 7, evaluate=False)
    assert givens(claim) == given
    assert read_statement(claim).integers == (("m",) if is_integer else ())


def test_a_given_that_an_assumption_made_true_is_not_lost():
    p = Symbol("p", positive=True)
    assert givens(p**2 <= p, [p > 0, p < 1]) == ["p < 1", "p > 0"]
    with pytest.raises(InputError, match="bare True"):
        read_statement("p^2 > 0", [p > 0])


@pytest.mark.parametrize(
    ("item", "message"),
    [
        (Symbol("p", positive=True) > 0, "bare True"),
        (x == y, "bare False"),
        (x + Symbol("x", positive=True) > y, "two different symbols"),
        (sympy.Dummy("t") > sympy.Dummy("t"), "two different symbols"),
        (Symbol("eps") > Symbol("epsilon"), "two different symbols"),
        (Symbol("e") > x, "another name"),
        (Symbol("pi") > x, "another name"),
        (Eq(Symbol("w", imaginary=True), x), "not real"),
        (Symbol("q", prime=True) > x, "prime"),
        (Symbol("q", rational=True) > x, "rational"),
        (x < sympy.oo, "not a real number"),
        (Eq(x, sympy.I), "not a real number"),
        (sympy.asin(x) < 2, "cannot read SymPy's asin"),
        (sympy.Function("log")(x) < x, "unknown function"),
        (Eq(sympy.LambertW(x, 1), y), "real branches"),
        ((x < y) & (z < 1), "one chain"),
        (x + 1, "no relation"),
        (float("nan"), "not a real number"),
        (None, "not NoneType"),
    ],
    ids=lambda item: item if isinstance(item, str) else "",
)
def test_what_has_no_faithful_reading_is_refused(item, message):
    with pytest.raises(InputError, match=message):
        read_statement(item)


def test_an_and_is_a_chain_as_a_claim_and_several_givens_otherwise():
    assert to_plain(read((x > 0) & (x < 1))) in ("0 < x < 1", "1 > x > 0")
    assert sorted(givens(x < 2, (x < y) & (z < 1))) == ["x < y", "z < 1"]


@pytest.mark.parametrize("end", [-3, -1, 0, 1, 4])
def test_each_kind_of_sum_keeps_its_meaning_when_the_limits_are_reversed(end):
    for total in (Sum(i**2 + 1, (i, 1, x)), parse("sum(i^2 + 1, i, 1, x)")):
        ours = value(substitute(read(total), {"x": number(end)}))
        assert int(ours) == total.subs(x, end).doit()
    assert parse("sum(i, i, 1, x)").subs(x, min(end, 0)).doit() == 0


def test_a_sum_whose_limits_are_in_order_is_read_as_it_stands():
    claim = read_statement(Sum(i, (i, 1, x)) >= y, ["1 <= y <= x"]).claim
    assert to_plain(claim) == "sum(i, i, 1, x) >= y"


def test_text_is_read_without_sympy_or_lark():
    script = (
        "import sys; from pacsym.syntax.reading import read_statement as r;"
        "r('m >= d', ['d > 0.5'], 'm,d'); print({'sympy', 'lark'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"

"""The untrusted algebra: simpler forms, quick roots, and letters for terms."""

import pytest

from pacsym.algebra.equations import plain_roots
from pacsym.algebra.letters import Letters
from pacsym.algebra.simplify import simplify
from pacsym.kernel.language.parser import parse_formula, parse_term
from pacsym.kernel.language.terms import Var, variables
from pacsym.search.setting import Setting
from pacsym.syntax.plain import to_plain


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("a/(sqrt(a + b^2) - b) - b", "sqrt(a + b^2)"),
        ("2*sqrt(2)*sqrt(a)*sqrt(b)*c^(3/4)", "c^(3/4)*sqrt(8*a*b)"),
        ("sqrt(16*(a + b^4/4))/2", "sqrt(4*a + b^4)"),
        ("sqrt(a - log(p)) - sqrt(-log(p))", "sqrt(a + log(1/p)) - sqrt(log(1/p))"),
        ("a^(1/(1 - p/2))", "a^(2/(2 - p))"),
        ("a*2^(29/30)*5^(29/30)/10", "a/10^(1/30)"),
    ],
)
def test_a_form_for_a_paper(term, expected):
    term = parse_term(term)
    given = ("0 < p < 1" if name == "p" else f"{name} > 0" for name in variables(term))
    survey = Setting(tuple(map(parse_formula, given))).survey
    assert to_plain(simplify(term, survey)) == expected


@pytest.mark.parametrize("text", ["1e60*3^(1/199)*5^(2/199)", "3^(49/50)*5^(49/50)/60"])
def test_a_large_number_stays_outside_a_high_root(text):
    term = parse_term(text)
    assert Setting().survey.same(term, simplify(term, Setting().survey))


@pytest.mark.parametrize(
    ("term", "roots"),
    [
        ("log(2/x) - m", ["2*exp(-m)"]),
        ("log2(x) - m", ["2^m"]),
        ("x^2 - a", ["-sqrt(a)", "sqrt(a)"]),
        ("max(x, a) - floor(b)", ["floor(b)"]),
        ("ceil(x/2) - a", ["2*a"]),
        ("x*exp(x) + x - a", []),
    ],
)
def test_roots_that_need_no_sign(term, roots):
    assert list(map(to_plain, plain_roots(parse_term(term), Var("x")))) == roots


def test_a_letter_is_new_and_stays_out_of_a_sum():
    term, letters = parse_term("c*log(i) + sum(log(i), i, 1, n)"), Letters(["c", "i", "n"])
    letters.name(parse_term("log(i)"), "c")
    assert to_plain(letters.hide(term)) == "c*c1 + sum(log(i), i, 1, n)"

"""Each side condition of the rules of calculus, by a use that would be false without it."""

import mpmath
import pytest

from pacsym.kernel.errors import Rejected
from pacsym.kernel.language.functions import NAMED
from pacsym.kernel.language.sorts import Signature
from pacsym.kernel.logic import calculus, nodes
from pacsym.kernel.logic.replay import Sequent, infer
from pacsym.kernel.logic.rules import RULES
from pacsym.search.logic.outlines import Reader

read = Reader(Signature()).read


def arguments(written):
    return [read(text) for text in written.split(";")]


# The rule, its arguments, and the one premise that is false. A forger is granted all the others.
FORGERIES = {
    "a pole": ("continuous", "interval(0, 1); x -> 1/x", "all(x != 0 for x in interval(0, 1))"),
    "a negative power at 0": (
        "continuous",
        "interval(0, 1); x -> x^(-3/2)",
        "all(x > 0 for x in interval(0, 1))",
    ),
    "a pole of tan": (
        "continuous",
        "interval(0, 2); x -> tan(x)",
        "all(cos(x) != 0 for x in interval(0, 2))",
    ),
    "junk at an end": (
        "fundamental",
        "interval(0, 1); x -> 1/x; x -> log(x)",
        "all(x > 0 for x in interval(0, 1))",
    ),
    "a root that is junk on part of the interval": (
        "fundamental",
        "interval(-1, 1); x -> 1/(2*sqrt(x)); x -> sqrt(x)",
        "all(x >= 0 for x in interval(-1, 1))",
    ),
    "a varying power of 0, which jumps": (
        "fundamental",
        "interval(0, 1); x -> 0; x -> 0^x",
        "all(0 > 0 for x in interval(0, 1))",
    ),
    "a kink inside": (
        "fundamental",
        "interval(-1, 1); x -> x/sqrt(x^2); x -> sqrt(x^2)",
        "all(x == -1 or x == 1 or (x^2 >= 0 and sqrt(x^2) != 0) for x in interval(-1, 1))",
    ),
    "another derivative": (
        "fundamental",
        "interval(0, 1); x -> 1; x -> 2*x",
        "all(x == 0 or x == 1 for x in interval(0, 1))",
    ),
    "a negative scale": ("affine", "interval(0, 1); x -> 1; c; 0", "c > 0"),
    "no part to bound": ("limit", "interval(0, b); x -> 1; b; 0", "b < b"),
    "a part above the bound": (
        "limit",
        "1..oo; k -> 1/k; 1; 5",
        "all(sum(1/k for k in 1..t) <= 5 for t in 1..oo)",
    ),
    "a part that diverges, and so counts as 0": (
        "limit",
        "interval(0, 1); x -> 1/x; 1/2; 0",
        "all(t >= 1 or defined(sum(1/x^1 for x in interval(0, t))) for t in interval(1/2, 1))",
    ),
    "bounded parts of a divergent series": (
        "limit",
        "1..oo; k -> -1; 1; 0",
        None,
    ),
    "a product that diverges to 0": ("product_limit", "1; k -> 1/2; 1; 1; 1/2", None),
    "a partial product above the bound": (
        "product_limit",
        "1; k -> 1 + 1/k^2; 1; 1; 2",
        "all(prod(1 + 1/k^2 for k in 1..t) <= 2 for t in 1..oo)",
    ),
}


def granted(premise, withheld):
    return [Sequent(frozenset(), claim) for claim in premise.conjuncts if claim not in withheld]


def mentions_existence(claim):
    return any(part.op == "integrable" for part in nodes.subnodes(claim))


@pytest.mark.parametrize(("rule", "written", "false"), FORGERIES.values(), ids=FORGERIES)
def test_a_false_premise_is_needed(rule, written, false):
    args = arguments(written)
    premise = RULES[rule](*args)[0]
    if false is None or "defined" in false:
        withheld = [claim for claim in premise.conjuncts if mentions_existence(claim)]
    else:
        withheld = read(false).conjuncts
    infer(rule, args, granted(premise, ()), {})
    with pytest.raises(Rejected, match="not proved"):
        infer(rule, args, granted(premise, withheld), {})


def test_a_derivative_of_both_signs_must_be_shown_integrable():
    args = arguments("interval(0, 1); x -> cos(x); x -> sin(x)")
    premise = RULES["fundamental"](*args)[0]
    assert any(map(mentions_existence, premise.conjuncts))


@pytest.mark.parametrize(
    ("rule", "written"),
    [
        ("continuous", "interval(0, oo); x -> 1"),
        ("continuous", "1..oo; x -> 1"),
        ("continuous", "interval(0, 1); x -> a[x]"),
        ("continuous", "interval(0, 1); x -> gamma(x)"),
        ("fundamental", "1..3; x -> 1; x -> x"),
        ("fundamental", "Reals; x -> 0; x -> 1"),
        ("fundamental", "interval(0, 2); x -> 0; x -> floor(x)"),
        ("fundamental", "interval(0, 2); x -> 0; x -> ind(x >= 1)"),
        ("fundamental", "interval(-1, 1); x -> 1; x -> abs(x)"),
        ("fundamental", "interval(0, 2); x -> 0; x -> sum(1 for k in 1..x)"),
        ("affine", "1..oo; k -> 1/k^2; 2; 0"),
        ("limit", "-oo..0; k -> ind(k == 0); -1; 0"),
        ("limit", "1..3; k -> 1; 1; 2"),
        ("limit", "1..oo; k -> 1; oo; 0"),
        ("product_limit", "1; k -> 1; oo; 1; 0"),
    ],
)
def test_a_wrong_shape_is_refused(rule, written):
    with pytest.raises(Rejected):
        RULES[rule](*arguments(written))


def test_an_empty_interval_has_no_rise():
    conclusion = RULES["fundamental"](*arguments("interval(a, b); x -> 1; x -> x"))[1]
    assert conclusion is read("sum(1 for x in interval(a, b)) == ind(a <= b)*(b - a)")


def test_a_reflection_exchanges_the_ends():
    conclusion = RULES["affine"](*arguments("interval(1, oo); x -> exp(x); -1; 3"))[1]
    same = "sum(exp(x) for x in interval(-oo, 2)) == sum(exp(3 - x) for x in interval(1, oo))"
    assert read(same) in conclusion.conjuncts


OTHERS = {
    "+": None,
    "*": lambda *factors: mpmath.fprod(factors),
    "inv": lambda u: 1 / u,
    "pow": mpmath.power,
    "pi": lambda: mpmath.pi,
    "log2": lambda u: mpmath.log(u, 2),
    "Phi": mpmath.ncdf,
    "entropy": lambda p: -p * mpmath.log(p) - (1 - p) * mpmath.log(1 - p),
}


def value(node, x):
    args = [value(arg, x) for arg in node.args]
    if node.op == "+":
        return sum(arg * int(c.p) / int(c.q) for arg, c in zip(args, node.weights, strict=True))
    return x if node.op == "at" else (OTHERS.get(node.op) or getattr(mpmath, node.op))(*args)


@pytest.mark.parametrize(
    "text",
    [f"{name}(x^2/2)" for name, record in NAMED.items() if record.derivative]
    + ["x^x", "2^(3*x)", "(1 + x)^(5/2)", "x^3/(1 + x^2)", "x*exp(x)*log(x)"],
)
def test_derivatives_agree_with_differences(text):
    term, x = read(text), mpmath.mpf(7) / 10
    slope = calculus.derivative(term, nodes.symbol("x"))[0]
    assert mpmath.almosteq(value(slope, x), mpmath.diff(lambda u: value(term, u), x), 1e-10)

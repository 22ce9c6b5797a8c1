"""Seeded tests against mpmath, at points chosen to hit zeros, poles and the ends of intervals."""

import random
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest
from flint import fmpq

from pacsym.kernel.errors import Rejected, Undecided
from pacsym.kernel.language.parser import parse_formula, parse_term
from pacsym.kernel.language.terms import SIGNS, Statement, app, number
from pacsym.kernel.normal.calculus import derivative, limit_at_zero, require_smooth
from pacsym.kernel.normal.context import Context
from pacsym.kernel.normal.factors import factor
from pacsym.kernel.normal.normaliser import Normaliser, Trusting
from pacsym.kernel.normal.poly import Atom, Poly
from pacsym.kernel.numeric import numbers
from pacsym.kernel.numeric.evaluate import judge
from pacsym.kernel.numeric.intervals import Interval
from pacsym.kernel.numeric.values import Undefined, value
from pacsym.kernel.proof.axioms import AXIOMS, axiom
from pacsym.kernel.proof.certificate import read_poly
from tests.kernel import oracle
from tests.kernel.oracle import NoValue, TooExtreme, at, evaluate, failure, mp, random_term, real

SKIPPED = (Rejected, Undecided, TooExtreme)
REALS = [Fraction(text) for text in ["-2", "-1", "-1/2", "0", "1/3", "1/2", "1", "3/2", "2", "4"]]
EVERYWHERE = Context(Statement(parse_formula("x + y + n + k > 0"), (), oracle.INTEGERS))


def random_point(rng):
    point = {name: rng.choice(REALS) for name in "xy"}
    return point | {name: rng.randint(-2, 4) for name in oracle.INTEGERS}


def value_or_none(term, point):
    with suppress(NoValue):
        return evaluate(term, point)


def context_around(rng, point):
    """A context of facts that are true at the point, some of them only just."""
    context = EVERYWHERE
    for text in [*rng.sample("xynk", 3), *(random_term(rng, rng.randint(1, 2)) for _ in range(2))]:
        with suppress(NoValue, *SKIPPED):
            term = parse_term(f"{text} - {rng.choice(['0', '0', '1', '-1', '1/2', '2'])}")
            found = mp.sign(evaluate(term, point))
            sign = rng.choice([sign for sign, signs in SIGNS.items() if found in signs])
            normaliser = Trusting(context)
            poly = normaliser.term(term, {})
            if not normaliser.goals:
                context = normaliser.context.assume(poly, sign)
    return context


def scenes(seed, count, shapes=oracle.SHAPES):
    rng = random.Random(seed)
    for _ in range(count):
        point = random_point(rng)
        context = context_around(rng, point)
        for _ in range(4):
            yield rng, point, context, random_term(rng, rng.randint(1, 3), shapes)


def goals_hold(normaliser, point):
    return not any(failure(goal, point) for goal in normaliser.goals)


def close(a, b, tolerance=1e-50):
    return abs(a - b) <= tolerance * (1 + abs(a))


def test_the_normal_form_keeps_value_and_domain_and_ranges_hold_the_value(seed=1, count=200):
    seen = Counter()
    for rng, point, context, text in scenes(seed, count):
        with suppress(*SKIPPED):
            expected = value_or_none(parse_term(text), point)
            is_trusted = expected is not None and rng.random() < 0.5
            normaliser = (Trusting if is_trusted else Normaliser)(context)
            poly = normaliser.term(parse_term(text), {})
            seen["undefined"] += expected is None
            if goals_hold(normaliser, point):
                context, case = normaliser.context, (text, point, context.table)
                assert expected is not None, case
                assert close(expected, at(poly, point)), case
                assert oracle.is_in(context, point), case
                assert oracle.contains(context.range(poly), expected), case
                assert mp.sign(expected) in context.signs(poly), case
                assert mp.isint(expected) or not context.is_integer(poly), case
                scale, factors = factor(poly)
                pieces = (oracle.power(at(f, point), real(q)) for f, q in factors)
                assert close(expected, real(scale) * mp.fprod(pieces)), case
                assert read_poly(poly.text) == poly, case
                seen["defined"] += 1
    assert seen["defined"] > 2 * count
    assert seen["undefined"] > count / 2


def test_a_substitution_keeps_value_and_domain(seed=2, count=150):
    checked = 0
    for rng, point, context, text in scenes(seed, count):
        with suppress(*SKIPPED):
            before = Normaliser(context)
            poly = before.term(parse_term(text), {})
            if goals_hold(before, point):
                name = rng.choice(sorted(poly.names) or ["x"])
                new = rng.choice(["0", "1", "k", "n + 1", *(["y", "x/2"] if name in "xy" else [])])
                moved = {**point, name: Fraction(str(value(parse_term(new), as_flint(point))))}
                after = Normaliser(before.context)
                result = after.rebuild(poly, {Atom.named(name): read_poly(new)})
                if goals_hold(after, point):
                    assert close(at(poly, moved), at(result, point)), (text, name, new, point)
                    checked += 1
    assert checked > count


def as_flint(point):
    return {name: fmpq(x.numerator, x.denominator) for name, x in point.items()}


def test_a_released_variable_may_take_any_value(seed=3, count=100):
    rng = random.Random(seed)
    for _ in range(count):
        point, name = random_point(rng), rng.choice("xynk")
        with suppress(TooExtreme):
            released = context_around(rng, point).release(name)
            assert name not in released.integers
            assert oracle.is_in(released, {**point, name: rng.choice(REALS)})


def test_an_admitted_term_is_defined(seed=4, count=100):
    checked = 0
    for _, point, context, text in scenes(seed, count):
        with suppress(*SKIPPED):
            poly = Normaliser(EVERYWHERE).term(parse_term(text), {})
            normaliser = Normaliser(context)
            normaliser.admit(poly)
            if goals_hold(normaliser, point):
                assert value_or_none(parse_term(poly.text), point) is not None, (text, point)
                checked += 1
    assert checked > count


def test_balls_hold_the_value_and_the_judge_agrees(seed=5, count=600):
    rng, seen = random.Random(seed), Counter()
    for _ in range(count):
        point, sign = random_point(rng), rng.choice(list(SIGNS))
        claim = parse_formula(f"{random_term(rng, 3)} {sign} {random_term(rng, 1)}")
        with suppress(TooExtreme):
            expected = value_or_none(gap := app("sub", *claim.terms), point)
            with suppress(Undecided, Undefined), numbers.precision(64):
                assert oracle.contains(Interval.around(value(gap, as_flint(point))), expected)
            found = judge(Statement(claim), {name: number(x) for name, x in point.items()})
            seen[found] += 1
            if expected is None:
                assert found in ("undefined", "undecided"), (claim, point)
            else:
                truth = "true" if mp.sign(expected) in SIGNS[sign] else "false"
                assert found in (truth, "undecided"), (claim, point)
    assert min(seen[found] for found in ("true", "false", "undefined")) > count / 10
    assert seen["undecided"] < count / 50


def test_interval_arithmetic_holds_every_result():
    ends = [None, *map(fmpq, (-2, 0, 1))]
    intervals = [
        Interval(low, high, low_open or low is None, high_open or high is None)
        for low, high, low_open, high_open in product(ends, ends, (True, False), (True, False))
    ]
    grid = [fmpq(i, 2) for i in (-6, -4, -1, 0, 1, 2, 6)]
    members = {a: [real(x) for x in grid if oracle.contains(a, real(x))] for a in intervals}
    for a, xs in members.items():
        assert a.is_empty == (not xs)
        for x in xs:
            assert mp.sign(x) in a.signs
            assert oracle.contains(a.magnitude(), abs(x))
            assert oracle.contains(a.image("exp"), mp.exp(x))
            assert oracle.contains(a.integers(), x) or not mp.isint(x)
            for q in (fmpq(2), fmpq(3), fmpq(-1), fmpq(-2), fmpq(1, 2), fmpq(-3, 2)):
                with suppress(NoValue):
                    assert oracle.contains(a.power(q), oracle.power(x, real(q))), (a, q)
    for (a, xs), (b, ys) in product(members.items(), repeat=2):
        total, multiple, union, common = a.plus(b), a.times(b), a.join(b), a.meet(b)
        for x, y in product(xs, ys):
            assert oracle.contains(total, x + y), (a, b)
            assert oracle.contains(multiple, x * y), (a, b)
        assert all(oracle.contains(union, x) for x in xs + ys), (a, b)
        assert all(oracle.contains(common, x) == (x in ys) for x in xs), (a, b)


@pytest.mark.parametrize("exponent", [-3000, -68, 11, 12])
def test_an_enclosure_of_exp_survives_extreme_arguments(exponent):
    for x in (fmpq(2) ** exponent, -(fmpq(2) ** exponent)):
        low, high, _, _ = Interval.point(x).image("exp")
        with mp.workdps(1200):
            assert low is None or real(low) < mp.exp(real(x))
            assert high is None or mp.exp(real(x)) < real(high)


def test_derivatives_agree_with_difference_quotients(seed=6, count=100):
    checked, h = 0, Fraction(1, 10**9)
    for _, point, _, text in scenes(seed, count, oracle.SMOOTH_SHAPES):
        with suppress(*SKIPPED):
            normaliser = Normaliser(EVERYWHERE)
            poly = normaliser.term(parse_term(text), {})
            require_smooth(normaliser, poly, "x")
            if "x" in poly.names and goals_hold(normaliser, point):
                left, right = (at(poly, {**point, "x": point["x"] + d}) for d in (-h, h))
                slope = at(derivative(poly, "x"), point)
                assert close(slope, (right - left) / real(2 * h), 1e-8), (text, point)
                checked += 1
    assert checked > count / 2


def limit_of(text):
    normaliser = Normaliser(EVERYWHERE.assume(Poly.variable("x"), ">"))
    poly = normaliser.term(parse_term(text), {})
    require_smooth(normaliser, poly, "x")
    outer = Normaliser(EVERYWHERE)
    return limit_at_zero(outer, poly, "x"), [f"{g.poly} {g.sign} 0" for g in outer.goals]


@pytest.mark.parametrize(
    ("term", "limit", "conditions"),
    [
        ("x*log(x)^3 + 2", "2", []),
        ("x^x", "1", []),
        ("y + 1/log(x)", "y", []),
        ("exp(-1/x)/x^9", "0", []),
        ("exp(-1/sqrt(x))*log(x)", "0", []),
        ("sqrt(4 + x)/(2 - x)", "1", []),
        ("x^y", "0", ["y > 0"]),
        ("exp(y/x)", "0", ["-1*y > 0"]),
        ("log(y + x)", "log(y)", ["y > 0"]),
        ("1/(y + x)", "y^(-1)", ["y != 0"]),
        ("1/x", "0", ["-1 > 0"]),
        ("exp(1/x^2 - 1/x)", "0", ["-1 > 0"]),
    ],
)
def test_limits_at_zero(term, limit, conditions):
    assert limit_of(term) == (read_poly(limit), conditions)


@pytest.mark.parametrize("term", ["log(x)", "exp(log(x)^2)*x", "log(1 + log(x)^2)"])
def test_an_infinite_limit_is_rejected(term):
    with pytest.raises(Rejected, match="no finite limit"):
        limit_of(term)


def test_random_limits_agree_with_values_near_zero(seed=7, count=300):
    rng, checked = random.Random(seed), 0
    near = {"x": Fraction(1, 10**6)}, {"x": Fraction(1, 10**9)}
    for _ in range(count):
        text = random_term(rng, 3, oracle.SMOOTH_SHAPES, ("x", "x", "1", "2", "log(x)", "(1/x)"))
        with suppress(NoValue, *SKIPPED):
            limit, conditions = limit_of(text)
            if not conditions:
                far, closer = (abs(evaluate(parse_term(text), x) - at(limit, {})) for x in near)
                assert closer < 1e-50 or closer < 0.95 * far, text
                checked += 1
    assert checked > count / 10


@pytest.mark.parametrize("name", AXIOMS)
def test_the_axioms_hold(name):
    def holds(formulas, point):
        return all(
            mp.sign(evaluate(app("sub", r.left, r.right), point)) in SIGNS[r.sign]
            for formula in formulas
            for r in formula.relations
        )

    statement, checked = axiom(name), 0
    reals = [Fraction(i, 1000) for i in (-2000, -367, -300, -100, -1, 0, 10, 400, 1000, 2500)]
    names = statement.variables
    for values in product(*(range(-1, 6) if x in statement.integers else reals for x in names)):
        point = dict(zip(names, values, strict=True))
        with suppress(TooExtreme):
            if holds(statement.given, point):
                assert holds([statement.claim], point), point
                checked += 1
    assert checked >= 4


@pytest.mark.parametrize("scale", range(-12, 7))
def test_stirling_robbins_holds_for_real_numbers_of_every_size(scale):
    for digits in range(10, 100, 3):
        n = digits * mp.mpf(10) ** (scale - 1)
        gap = mp.loggamma(n + 1) - mp.log(2 * mp.pi * n) / 2 - n * (mp.log(n) - 1)
        assert 1 / (12 * n + 1) < gap < 1 / (12 * n)

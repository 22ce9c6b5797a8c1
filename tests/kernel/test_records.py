"""Each field of each function's record, against mpmath. A new record is tested by being there."""

from contextlib import suppress
from fractions import Fraction
from itertools import pairwise, product

import pytest
from flint import arb, fmpq

from pacsym.kernel.errors import Rejected, Undecided
from pacsym.kernel.language.functions import NAMED, RECORDS, Function
from pacsym.kernel.language.parser import parse_term
from pacsym.kernel.language.templates import domain
from pacsym.kernel.language.terms import App, Var
from pacsym.kernel.normal.calculus import require_smooth
from pacsym.kernel.normal.context import Context
from pacsym.kernel.normal.normaliser import Normaliser
from pacsym.kernel.normal.poly import PI, Poly
from pacsym.kernel.numeric import numbers
from pacsym.kernel.numeric.intervals import REALS
from tests.kernel import oracle
from tests.kernel.oracle import NoValue, evaluate, mp, real

TEXTS = ["-3", "-5/2", "-1", "-1/3", "0", "1/4", "1/2", "1", "7/5", "2", "4"]
GRID = [Fraction(text) for text in TEXTS]


def having(field):
    names = [name for name, record in RECORDS.items() if getattr(record, field)]
    return pytest.mark.parametrize("name", names)


def points(name):
    parameters = RECORDS[name].parameters
    columns = [[0, -1] if parameter == "branch" else GRID for parameter in parameters]
    return [dict(zip(parameters, row, strict=True)) for row in product(*columns)]


def at(text, point=None):
    with suppress(NoValue):
        return evaluate(parse_term(text), point or {})


def value(name, point):
    with suppress(NoValue):
        return evaluate(App(name, tuple(map(Var, point))), point)


def close(a, b, tolerance=1e-60):
    return abs(a - b) < tolerance * (1 + abs(a))


@pytest.mark.parametrize("name", RECORDS)
def test_the_domain_is_exact_and_the_enclosure_holds_the_value(name):
    for point in points(name):
        args = [fmpq(x.numerator, x.denominator) for x in point.values()]
        if (expected := value(name, point)) is None:
            with pytest.raises(numbers.OutsideDomain):
                numbers.apply(name, *args)
        else:
            with numbers.precision(100):
                ball = arb(numbers.apply(name, *args))
            with numbers.precision(400):
                assert ball.overlaps(arb(mp.nstr(expected, 100), 1e-90)), point
                assert ball.rad() < 1e-20


@having("definition")
def test_the_definition_gives_the_value(name):
    record = RECORDS[name]
    for point in points(name):
        expected, found = value(name, point), at(record.definition, point)
        if expected is not None:
            assert close(expected, found), point
        else:
            assert found is None or not record.inherits_domain, point


@having("derivative")
def test_the_derivative_is_the_slope(name):
    h, checked = Fraction(1, 10**10), 0
    for ((x, here),) in map(dict.items, points(name)):
        left, right = (value(name, {x: here + step}) for step in (-h, h))
        slope = at(RECORDS[name].derivative, {x: here})
        if value(name, {x: here}) is not None and slope is not None:
            assert close(slope, (right - left) / real(2 * h), 1e-12), here
            checked += 1
    assert checked >= 2


@having("values")
def test_the_exact_values(name):
    for point, exact in RECORDS[name].values.items():
        assert close(at(f"{name}({point})"), at(exact))


@having("increasing")
def test_monotonicity_limits_and_inverse(name):
    record = RECORDS[name]
    known = [y for point in points(name) if (y := value(name, point)) is not None]
    assert all(a < b for a, b in pairwise(known))
    for far, limit in zip((-(10**30), 10**30), record.limits or (), strict=False):
        assert close(getattr(mp, name)(far), at(limit), 1e-29)
    for x in GRID if record.inverse else ():
        assert close(at(record.inverse.replace("x", f"{name}(x)"), {"x": x}), real(x))


@having("parity")
def test_parity_and_turns(name):
    record = RECORDS[name]
    for point in points(name):
        assert close(at(f"{name}(-x)", point), record.parity * value(name, point))
        if record.phase is not None:
            assert close(at(f"sin(x + {record.phase}*pi/2)", point), value(name, point))
            assert close(at(f"{name}(x + pi/2)", point), at(record.quarter_turn, point))


def test_only_a_function_with_a_value_everywhere_is_called_continuous_or_smooth():
    for record in NAMED.values():
        assert not (record.continuous and record.domain)
        assert not record.smooth or (record.continuous and record.derivative)


@pytest.mark.parametrize("name", ["sin", "cos"])
def test_the_range_of_a_wave_holds_its_values_between_any_two_ends(name):
    x, wave = Poly.variable("x"), Poly.function(name, Poly.variable("x"))
    ends = [PI * fmpq(k, 2) for k in range(-3, 6)] + [Poly.number(k) for k in (-4, -1, 2, 3, 7)]
    for low, high, sign in product(ends, ends, (">", ">=")):
        a, b = oracle.at(low, {}), oracle.at(high, {})
        if a < b:
            known = Context().assume(x - low, sign).assume(high - x, sign).range(wave)
            for k in range(sign == ">", 12 + (sign == ">=")):
                y = oracle.rounded(getattr(mp, name)(a + (b - a) * k / 12))
                assert oracle.contains(known, y), (low, high, sign)


def test_a_record_with_nothing_but_a_domain_yields_nothing_but_that(monkeypatch):
    monkeypatch.setitem(RECORDS, "bare", Function(("x > 1",)))
    normaliser = Normaliser(Context())
    poly = normaliser.apply("bare", Poly.variable("x"))
    assert list(map(str, normaliser.goals)) == ["-1 + x > 0"]
    assert normaliser.context.range(poly) == REALS
    assert not normaliser.context.is_integer(poly)
    with pytest.raises(Rejected, match="no rule for the derivative"):
        require_smooth(normaliser, poly, "x")
    with pytest.raises(Undecided):
        numbers.apply("bare", fmpq(2))
    domain.cache_clear()


def test_a_function_with_no_record_is_rejected():
    with pytest.raises(Rejected, match="no function of numbers"):
        Normaliser(Context()).apply("norm", Poly.variable("x"))

"""Thresholds with symbolic parameters."""

import random

import mpmath
import pytest
import sympy

from pacsym import parse, solve, verify
from pacsym.kernel.errors import InputError

RANGES = ["0 < eps < 1", "0 < delta < 1"]
OTHERS = ["d >= 1", "C >= 1", "a >= 1", "b >= 1", "v > 0", "KL >= 0", "0 < beta < 1", "m >= 1"]
VC = "2*(2*e*m/d)^d*2^(-eps*m/2) <= delta"


def solved(inequality, variable="m"):
    names = {symbol.name for symbol in parse(inequality).free_symbols} - {variable}
    given = [g for g in RANGES + OTHERS if {s.name for s in parse(g).free_symbols} <= names]
    return solve(inequality, variable, given, timeout=None)


@pytest.mark.parametrize(
    ("inequality", "variable", "closed_form", "sufficient"),
    [
        ("C*exp(-eps*m) <= delta", "m", "log(C/delta)/eps", None),
        ("C*(1 - eps)^m <= delta", "m", "log(delta/C)/log(1 - eps)", "log(C/delta)/eps"),
        ("2*exp(-2*m*eps^2) <= delta", "eps", "sqrt(log(2/delta)/(2*m))", None),
        ("m >= log(C/delta)/eps", "delta", "C*exp(-eps*m)", None),
        (VC, "eps", "2*(d*log(2*e*m/d) + log(2/delta))/(m*log(2))", None),
        ("m >= a*log(m) + b", "m", "-a*lambertw(-exp(-b/a)/a, -1)", "e*(b + a*log(a))/(e - 1)"),
        ("m >= a*m^beta + b", "m", None, "a^(1/(1 - beta)) + b/(1 - beta)"),
        (
            VC,
            "m",
            "-2*d*lambertw(-eps*log(2)*(delta/2)^(1/d)/(4*e), -1)/(eps*log(2))",
            "2*e*(d*log(4*e/(eps*log(2))) + log(2/delta))/(eps*(e - 1)*log(2))",
        ),
    ],
)
def test_formulas_read_as_a_person_would_write_them(inequality, variable, closed_form, sufficient):
    found = solved(inequality, variable).to_json()
    assert (found["closed_form"], found["sufficient"]) == (closed_form, sufficient or closed_form)


def assert_sufficient_at_the_extremes(solution, inequality, variable):
    relation, draw = parse(inequality), random.Random(inequality)
    if variable != "m" or relation.has(sympy.Sum):
        return
    names = sorted(symbol.name for symbol in relation.free_symbols if symbol.name != "m")
    threshold = sympy.lambdify(names, solution.sufficient, "mpmath")
    holds = sympy.lambdify(["m", *names], relation, "mpmath")
    scales = {"eps": ("1e-9", "0.99"), "delta": ("1e-300", "0.99"), "beta": ("0.01", "0.9")}
    with mpmath.workdps(200):
        for _ in range(8):
            point = [mpmath.mpf(draw.choice(scales.get(name, ("1", "1e6")))) for name in names]
            assert holds(threshold(*point) * (1 + mpmath.mpf("1e-100")), *point), point


@pytest.mark.parametrize(
    ("inequality", "variable", "has_closed_form"),
    [
        (VC, "m", True),
        ("m^d*(1 - eps)^m <= delta", "m", True),
        ("2*exp(-m*eps^2/(2*v + 2*eps/3)) < delta", "eps", True),
        ("sqrt(2*v*log(1/delta)/m) + 2*log(1/delta)/(3*m) <= eps", "m", True),
        ("sqrt(2*v*log(1/delta)/m) + 2*log(1/delta)/(3*m) <= eps", "delta", True),
        ("sqrt((KL + log(2*sqrt(m)/delta))/(2*m)) <= eps", "m", True),
        ("(KL + log((m + 1)/delta))/m <= eps", "m", True),
        ("m >= 4/eps*(d*log(12/eps) + log(2/delta))", "eps", True),
        ("m >= max(4/eps*log2(2/delta), 8*d/eps*log2(13/eps))", "eps", True),
        ("m*log(m) >= a", "m", True),
        ("m >= 8/eps^2*(d*log(16/eps) + log(2/delta))", "eps", True),
        ("m >= a*log(m)^(3/2)", "m", True),
        ("sqrt(d*log(m + 1)/m) <= eps", "m", True),
        ("sqrt(v/(m - 1)) + b/(m - 1) <= eps", "m", True),
        ("C*m^beta*log(m) + log(1/delta) <= eps*m", "m", False),
        ("m >= a*log(log(m)) + b", "m", False),
        ("2*(1 - eps/2)^m - (1 - eps)^m <= delta", "m", False),
        ("2^(C*m^beta)*exp(-eps*m) <= delta", "m", False),
        ("4*((2*m)^d + 1)*exp(-eps^2*m/8) <= delta", "m", False),
        ("sqrt(2*d*log(e*m/d)/m) + sqrt(log(1/delta)/(2*m)) <= eps", "m", False),
        ("sqrt(2*v*b/m) + 7*b/(3*(m - 1)) <= eps", "m", False),
        ("m >= a*sqrt(m) + b*log(m) + C", "m", False),
        ("m >= a*log(m)^2 + b", "m", False),
        ("exp(-eps*m) + 2*exp(-eps^2*m/8) <= delta", "m", False),
        ("2*sum(binomial(2*m, i), i, 0, d)*2^(-eps*m/2) <= delta", "m", False),
        ("sum(binomial(m, i)*eps^i*(1 - eps)^(m - i), i, 0, d) <= delta", "m", False),
    ],
)
def test_each_family_is_proved_and_agrees_with_sympy(inequality, variable, has_closed_form):
    solution = solved(inequality, variable)
    assert solution.proved[: 1 + has_closed_form] == ("closed_form",) * has_closed_form + (
        "sufficient",
    )
    assert verify(solution.proofs["sufficient"].certificate)
    assert_sufficient_at_the_extremes(solution, inequality, variable)
    if has_closed_form:
        draw, relation = random.Random(inequality), parse(inequality)
        point = {
            symbol: sympy.Rational(
                draw.randint(5, 20), 100 if symbol.name in ("eps", "delta") else 1
            )
            for symbol in sorted(relation.free_symbols, key=str)
        }
        exact, safe = (t.subs(point).evalf(40) for t in (solution.closed_form, solution.sufficient))
        point[sympy.Symbol(variable)] = exact
        assert abs((relation.lhs / relation.rhs).subs(point).evalf(40) - 1) < 1e-25
        assert exact <= safe * (1 + 1e-25) <= 1.6 * exact


@pytest.mark.parametrize(
    ("inequality", "given", "missing"),
    [
        ("C*exp(-eps*m) <= delta", [], ("C > 0", "delta > 0", "eps > 0")),
        ("C*(1 - eps)^m <= delta", ["C > 0", "eps > 0", "delta > 0"], ("eps < 1",)),
        ("m >= a*log(m) + b", [], ("a > 0",)),
        ("m >= a*m^beta + 1", ["a > 0", "beta > 0"], ("beta < 1",)),
        ("a*m >= 1", ["a >= 0"], ("a > 0",)),
        ("m >= log(C)/eps", [], ("C > 0", "eps > 0")),
        ("sqrt(log(1/delta)/m) <= 1/10", ["delta > 0"], ("delta < 1",)),
        ("a/m + b <= eps", ["a > 0"], ("eps > b",)),
    ],
)
def test_an_unknown_sign_is_named_and_never_guessed(inequality, given, missing):
    solution = solve(inequality, "m", given)
    assert (solution.missing, solution.closed_form, solution.sufficient) == (missing, None, None)
    assert not solution
    assert solve(inequality, "m", [*given, *missing])
    with pytest.raises(InputError, match="is missing"):
        solution.latex()


def test_a_negative_divisor_turns_the_relation():
    solution = solve("a*m > 1", "m", "a < 0")
    assert (solution.relation, solution.to_json()["closed_form"]) == ("<", "1/a")


def test_the_givens_choose_between_two_crossings():
    inequality, small = "eps*log(1/eps) <= c", "0 < c < 1/3"
    first, last = (solve(inequality, "eps", [small, f"0 < eps < {end}"]) for end in ("1/3", "1"))
    assert (first.relation, first.to_json()["closed_form"]) == ("<=", "-c/lambertw(-c, -1)")
    assert (last.relation, last.to_json()["closed_form"]) == (">=", "-c/lambertw(-c, 0)")


def test_a_crossing_that_may_not_exist_comes_with_its_condition():
    found = solve("m >= a*log(m) + b", "m", ["a > 0"]).to_json()
    assert found["provided"]["closed_form"] == ["b/a + log(a) >= 1"]
    assert "sufficient" not in found["provided"]
    assert found["sufficient"] == "max(e*(b + a*log(a))/(e - 1), 1)"


@pytest.mark.parametrize(
    ("inequality", "proviso", "sufficient"),
    [
        ("m^2 >= a - b", "a >= b", "sqrt(max(a - b, 0))"),
        ("m^2 - a*m + b >= 0", "a^2 >= 4*b", "(a + sqrt(max(a^2 - 4*b, 0)))/2"),
    ],
)
def test_the_sufficient_threshold_needs_no_root_to_exist(inequality, proviso, sufficient):
    found = solved(inequality).to_json()
    assert (found["provided"]["closed_form"], found["sufficient"]) == ([proviso], sufficient)
    assert "sufficient" not in found["provided"]
    assert found["proved"][:2] == ["closed_form", "sufficient"]


def test_a_proviso_on_the_unknown_is_a_plain_bound():
    found = solve("m*eps/log(1/eps) >= d", "eps", ["d >= 1", "m >= 1"]).to_json()
    assert (found["relation"], found["closed_form"]) == (">=", "d*lambertw(m/d, 0)/m")
    assert found["provided"]["closed_form"] == ["eps < 1"]


def test_a_step_that_keeps_one_crossing_is_not_an_equivalence():
    steps = solve("m^10 <= exp(m)", "m").to_json()["steps"]["closed_form"]
    assert [step["equivalent"] for step in steps] == [True, False]


def test_contradictory_givens_are_refused():
    with pytest.raises(InputError, match="contradict"):
        solve("m >= a*log(m)", "m", ["a > 2", "a < 1"])


@pytest.mark.parametrize("exact", [False, True])
def test_the_steps_are_a_derivation(exact):
    solution = solved(VC)
    derivation = solution.derivation(exact)
    assert derivation.standing == "proved" and len(derivation.steps) == 2
    assert derivation.last == parse(VC)
    assert solution.latex(exact).count(r"\Longleft") == 2


def test_sympy_symbols_bring_their_signs_and_come_back():
    m, eps, delta = sympy.symbols("m eps delta", positive=True)
    solution = solve(sympy.exp(-eps * m) <= delta, m)
    assert sympy.simplify(solution.closed_form + sympy.log(delta) / eps) == 0


def test_a_threshold_whose_provisos_no_point_meets_is_not_shown():
    solution = solve("(x - 2)/sqrt(1 - x) >= 0", "x")
    assert (solution.closed_form, solution.intervals, bool(solution)) == (None, (), False)


@pytest.mark.parametrize(
    ("inequality", "bound"),
    [
        ("2*Phi(-eps*sqrt(m)) <= delta", "m >= 2*log(1/delta)/eps^2  [proved"),
        ("1 - Phi(eps*sqrt(m)) <= delta/2", "2*log(1/delta)/eps^2"),
        ("atan(eps*m) >= delta", "m >= tan(delta)/eps  [proved"),
    ],
)
def test_a_normal_tail_is_bounded_and_an_arctangent_is_undone(inequality, bound):
    solution = solve(inequality, "m", RANGES, timeout=None)
    assert bound in str(solution)
    assert "[proved" in str(solution)

"""A forged model for each check of the judge, each beside an honest one that differs only there."""

from dataclasses import replace
from fractions import Fraction

import pytest

from pacsym.kernel.language.parser import parse_term as term
from pacsym.kernel.models.judge import judge
from pacsym.kernel.models.model import Model, Piece, Table
from pacsym.kernel.models.scalars import Tail
from pacsym.search.models import Prover
from pacsym.syntax.reading import read_statement


def statement(text):
    """`claim; given; given # integers`."""
    formulas, _, integers = text.partition("#")
    claim, *given = formulas.split(";")
    return read_statement(claim, given, integers.split(), "plain")


def datum(x):
    if isinstance(x, tuple):
        return tuple(map(datum, x))
    if isinstance(x, set):
        return frozenset(x)
    return x if isinstance(x, bool) or str(x).startswith("h") else term(str(x))


def cell(name):
    """a_1_2 is a[1, 2]."""
    name, *index = name.split("_")
    return name, tuple(int(i) if i.isdigit() else i for i in index)


def table(weights, **columns):
    return Table(datum(tuple(weights.split())), {cell(n): datum(c) for n, c in columns.items()})


def model(*tables, f=None, others=None, witnesses=(), **values):
    """`f` lists pieces as (test, slope, constant), with a test such as "< 0"."""
    pieces = [
        Piece(
            ((0, test.split()[0], datum(test.split()[1])),) if test else (),
            datum(constant),
            ((0, datum(slope)),),
        )
        for test, slope, constant in f or ()
    ]
    return Model(
        {cell(name): datum(x) for name, x in values.items()},
        {name: datum(x) for name, x in (others or {}).items()},
        tables,
        {"f": tuple(pieces)} if f else {},
        datum(witnesses),
    )


HALVES, QUARTERS = "1/2 1/2", "1/4 1/4 1/4 1/4"
COIN = table(HALVES, Z=(0, 1))
PARITY = table(QUARTERS, X=(0, 0, 1, 1), Y=(0, 1, 0, 1), W=(0, 1, 1, 0))
APART = [table(HALVES, **{name: (0, 1)}) for name in "XYW"]
LINE = [("", 1, 0)]

# The claim is false on both models. The givens hold on the first only.
FORGERIES = {
    "a false given": ("x < 0; x >= 1; random Z", model(x=1), model(x=0)),
    "an undefined given": ("x < 0; a[1]/x >= 0", model(x=1, a_1=0), model(x=0, a_1=0)),
    "or guards nothing": ("x < 0; x >= 0 or a[1]/x > 0", model(x=1, a_1=0), model(x=0, a_1=0)),
    "any guards nothing": (
        "x < 0; any(1/(x - i) != 0 for i in 1..2)",
        model(x=0),
        model(x=2),
    ),
    "a constant function needs its argument": (
        "x < 0; function f; f(x/x) == f(1)",
        model(x=1, f=[("", 0, 0)]),
        model(x=0, f=[("", 0, 0)]),
    ),
    "a value that is no number": ("a[1] < 0", model(a_1=1), model(a_1="x^2")),
    "a value that is a member": ("a[1] < 0", model(a_1=1), model(a_1="h1")),
    "a value that reads the model": ("a[1] < 0", model(a_1=1), model(a_1="a[2]", a_2=1)),
    "an index of the wrong sort": ("a[1] < 0", model(a_1=1), model(a_1=1, a_h1=1)),
    "an integer": ("a[1] < x # x", model(a_1=1, x=0), model(a_1=1, x="1/2")),
    "an integer entry": ("a[1] < 0 # a", model(a_1=1), model(a_1="1/2")),
    "every other integer entry": (
        "a[1] < 0 # a",
        model(others={"a": 1}),
        model(others={"a": "i/2"}),
    ),
    "an integer at each outcome": (
        "E[Z] < 0; random Z # Z",
        model(COIN),
        model(table(HALVES, Z=(0, "1/2"))),
    ),
    "integer copies": (
        "E[X[1]] < 0; random X, Z; iid X ~ Z # X",
        model(COIN),
        model(table(HALVES, Z=(0, "1/2"))),
    ),
    "an event that is a number": (
        "Pr[A] < 0; event A",
        model(table(HALVES, A=(True, False))),
        model(table(HALVES, A=(1, 0))),
    ),
    "weights sum to 1": ("E[Z] < 0; random Z", model(COIN), model(table("1/2 1/3", Z=(0, 1)))),
    "no weight is negative": ("E[Z] < 0; random Z", model(COIN), model(table("-1 2", Z=(0, 1)))),
    "a value for each outcome": ("E[Z] < 0; random Z", model(COIN), model(table(HALVES, Z=(1,)))),
    "only what is declared is random": (
        "E[c*Z] < 0; random Z",
        model(COIN, c=1),
        model(table(HALVES, Z=(0, 1), c=(0, 1))),
    ),
    "trap 10, one entry with two values": ("E[Z] < 0; random Z", model(COIN), model(COIN, Z=1)),
    "trap 10, one entry in two tables": ("E[Z] < 0; random Z", model(COIN), model(COIN, COIN)),
    "trap 10, one index spelled two ways": (
        "x < 0; a[2*x] != a[x + 1] # x",
        model(x=0, a_0=0, a_1=1),
        model(x=1, a_2=0, others={"a": 1}),
    ),
    "trap 10, one argument spelled two ways": (
        "x < 0; function f; f(sqrt(x)^2) != f(2)",
        model(x=1, f=[("== 2", 0, 1), ("== sqrt(2)^2", 0, 2), ("", 0, 0)]),
        model(x=2, f=[("== 2", 0, 1), ("== sqrt(2)^2", 0, 2), ("", 0, 0)]),
    ),
    "trap 11, vectors of two dimensions": (
        "dot(u, v) < 0; vector u, v",
        model(u=(1, 0), v=(1, 0)),
        model(u=(1, 0), v=(1,)),
    ),
    "trap 11, a number for a vector": (
        "dot(u, v) < 0; vector u, v",
        model(u=(1,), v=(1,)),
        model(u=(1,), v=1),
    ),
    "trap 11, an inner product given as a value": (
        "norm(u) < 0; vector u, v; dot(u, v) == 2",
        model(u=(1,), v=(2,)),
        model(u=(1,), v=(1,), dot=2),
    ),
    "trap 7, a given holds at outcomes of weight 0": (
        "E[Z] < 0; random Z; Z >= 0",
        model(table("1 0", Z=(0, 1))),
        model(table("1 0", Z=(0, -1))),
    ),
    "an expectation needs a value at outcomes of weight 0": (
        "E[Z] < 0; random Z; E[1/Z] == 1",
        model(table("1 0", Z=(1, 2))),
        model(table("1 0", Z=(1, 0))),
    ),
    "a condition has positive probability": (
        "E[Z] < 0; random Z; Pr[Z > 0 given Z == 1] >= 0",
        model(COIN),
        model(table("1 0", Z=(0, 1))),
    ),
    "trap 6, pairwise is not mutual": (
        "E[X*Y*W] < 0; random X, Y, W; independent X, Y, W",
        model(*APART),
        model(PARITY),
    ),
    "independence of two": (
        "E[X*Y] < 0; random X, Y, W; independent X, Y",
        model(PARITY),
        model(table(HALVES, X=(0, 1), Y=(0, 1))),
    ),
    "uncorrelated is not independent": (
        "E[X*Y] < 0; random X, Y; independent X, Y",
        model(*APART[:2]),
        model(table("1/3 1/3 1/3", X=(-1, 0, 1), Y=(1, 0, 1))),
    ),
    "a family in a list stands for each entry": (
        "E[X[1]*Y] < 0; random X, Y; independent X, Y",
        model(table(HALVES, X_1=(0, 1)), Y=0),
        model(table(HALVES, X_1=(0, 1), X_2=(0, 1)), Y=0),
    ),
    "a copy has the law": (
        "E[X[1]] < 0; random X, Z; iid X ~ Z",
        model(table(HALVES, Z=(0, 1), X_1=(1, 0))),
        model(COIN, table("1/3 2/3", X_1=(0, 1))),
    ),
    "a copy takes only the original's values": (
        "E[X[1]] < 0; random X, Z; iid X ~ Z",
        model(COIN, table("1/2 1/2 0", X_1=(0, 1, 1))),
        model(COIN, table("1/2 1/2 0", X_1=(0, 1, 2))),
    ),
    "copies are independent": (
        "E[X[1]] < 0; random X, Z; iid X ~ Z",
        model(COIN, table(QUARTERS, X_1=(0, 0, 1, 1), X_2=(0, 1, 0, 1))),
        model(COIN, table(HALVES, X_1=(0, 1), X_2=(0, 1))),
    ),
    "copies of two originals": (
        "E[X[1]] < 0; random X, Z, W; iid X ~ Z; iid X ~ W",
        model(COIN, table(HALVES, W=(1, 0))),
        model(COIN, W=1),
    ),
    "unlisted copies take no default": (
        "E[Z] < 0; random X, Z; iid X ~ Z; E[X[1]] == 1",
        model(Z=1),
        model(COIN, others={"X": 1}),
    ),
    "nonempty": ("card(H) < 0; nonempty H", model(H={"h1"}), model(H=set())),
    "a member": ("card(H) < 0; finite H; k in H", model(H={"h1"}, k="h1"), model(H={"h1"}, k="h2")),
    "members are no numbers": ("card(H) < 0; finite H", model(H={"h1"}), model(H={1})),
    "a subset": ("card(S) < 0; S in subsets(1..2)", model(S={2}), model(S={3})),
    "a range holds integers": ("x < 0; x in 0..2", model(x=1), model(x="1/2")),
    "increasing, by its slopes": ("f(0) < 0; increasing f", model(f=LINE), model(f=[("", -1, 0)])),
    "increasing, at a jump": (
        "f(0) < 0; increasing f",
        model(f=[("< 1", 1, 0), ("", 1, 1)]),
        model(f=[("< 1", 1, 0), ("", 1, -1)]),
    ),
    "increasing, at one point": (
        "f(0) < 0; increasing f",
        model(f=[("== 5", 0, 5), *LINE]),
        model(f=[("== 5", 0, 6), *LINE]),
    ),
    "decreasing": ("f(0) < 0; decreasing f", model(f=[("", -1, 0)]), model(f=LINE)),
    "convex, by its slopes": (
        "f(0) < 0; convex f",
        model(f=[("< 0", -1, 0), *LINE]),
        model(f=[("< 0", 2, 0), *LINE]),
    ),
    "convex, with no jump": (
        "f(0) < 0; convex f",
        model(f=[("< 1", 0, 1), *LINE]),
        model(f=[("< 1", 0, 0), *LINE]),
    ),
    "concave": (
        "f(0) < 0; concave f",
        model(f=[("< 0", 2, 0), *LINE]),
        model(f=[("< 0", -1, 0), *LINE]),
    ),
    "lipschitz, far out": (
        "f(0) < 0; lipschitz f with K",
        model(K=2, f=[("< -9", -2, -27), *LINE]),
        model(K=1, f=[("< -9", -2, -27), *LINE]),
    ),
    "lipschitz, with no jump": (
        "f(0) < 0; lipschitz f with 9",
        model(f=[("< 1", 0, 1), *LINE]),
        model(f=[("< 1", 0, 0), *LINE]),
    ),
    "all reals, on a far piece": (
        "f(0) < 0; function f; all(f(z) >= 0 for z in Reals)",
        model(f=[("< 99", 0, 1), ("", 1, -99)]),
        model(f=[("< 99", 0, 1), ("", -1, 999)]),
    ),
    "all reals, at one point": (
        "f(0) < 0; function f; all(f(z) == 0 or f(z) == 1 for z in Reals)",
        model(f=[("== 7", 0, 1), ("", 0, 0)]),
        model(f=[("== 7", 0, 2), ("", 0, 0)]),
    ),
    "an interval, between its ends": (
        "c < 0; all(t*(1 - t) <= c for t in interval(0, 1))",
        model(c="1/4"),
        model(c="1/5"),
    ),
    "a value throughout an interval": (
        "c < 0; all(t >= 0 or 1/(t - c) > 0 for t in interval(0, 1))",
        model(c=2),
        model(c="1/3"),
    ),
    "any needs a witness": (
        "c < 0; any(t^2 + c == 1 for t in Reals)",
        model(c=0, witnesses=(1,)),
        model(c=2, witnesses=(1,)),
    ),
    "any inside all": (
        "c < 0; all(any(t^2 < 1 - c for t in Reals) for s in Reals)",
        model(c=0, witnesses=(0,)),
        model(c=2),
    ),
    "all later entries": (
        "a[1] < 0; all(a[t] <= 1 for t in 1..oo)",
        model(a_1=0, others={"a": "1/i"}),
        model(a_1=0, others={"a": "i/99"}),
    ),
    "an entry listed past the horizon": (
        "a[1] < 0; all(a[t] <= 1 for t in 1..oo)",
        model(a_99=1, others={"a": 0}),
        model(a_99=2, others={"a": 0}),
    ),
    "an entry of a series listed past the horizon": (
        "a[1] < 0; sum(a[t] for t in 1..oo) == 0",
        model(others={"a": 0}),
        model(a_99=2, others={"a": 0}),
    ),
    "negative indices": (
        "a[1] < 0; all(a[t] >= 0 for t in -oo..oo)",
        model(others={"a": "i^2"}),
        model(others={"a": "i + 99"}),
    ),
    "a series converges": (
        "c < 0; sum(c^k for k in 0..oo) >= 0",
        model(c="1/2"),
        model(c=1),
    ),
    "a series converges absolutely": (
        "c < 0; sum((-1)^k/k^c for k in 1..oo) <= 0",
        model(c=2),
        model(c=1),
    ),
    "an integral converges at an end": (
        "c < 0; integral(x^(-c), x, 0, 1) >= 0",
        model(c="1/2"),
        model(c=1),
    ),
    "an integrand has a value inside": (
        "c < 0; integral((x - c)/(x - c), x, 0, 1) >= 0",
        model(c=2),
        model(c="1/3"),
    ),
    "a supremum bounds the rest": (
        "c < 0; sup(c*k/99 for k in 1..oo) <= 1",
        model(c=0),
        model(c=1),
    ),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forged_model_refutes_nothing(name):
    text, honest, forged = FORGERIES[name]
    assert judge(statement(text), honest, Prover()) == "false"
    assert judge(statement(text), forged, Prover()) in ("outside", "undecided")


@pytest.mark.parametrize(
    ("text", "data", "finding"),
    [
        ("sum(c for i in 3..1) == 0 and prod(c for i in 3..1) == 1", model(c=5), "true"),
        ("sum(1/a[i] for i in 1..2 if a[i] != 0) == 1", model(a_1=0, a_2=1), "true"),
        ("ind(a[1] != 0)*(1/a[1]) == 0", model(a_1=0), "undefined"),
        ("max(a[i] for i in 1..2 if a[i] > 5) > 0", model(a_1=0, a_2=1), "undefined"),
        ("a[x] == 0", model(x="1/2", others={"a": 0}), "undefined"),
        ("g(1/x) == 1; let g(u) = 1", model(x=0), "true"),
        ("Z == 0 or Z == 1; random Z", model(COIN), "true"),
        ("Z == 0; random Z", model(table("1 0", Z=(0, 1))), "false"),
        ("E[(Z - E[Z])^2] == Var[Z] == Cov[Z, Z] == 1/4; random Z", model(COIN), "true"),
        ("E[X[1]*X[2]] == E[X[1]^2]^2; random X, Z; iid X ~ Z", model(COIN), "true"),
        ("norm(sum(u[i] for i in 1..0) + v) == 5 and v != 0; vector u, v", model(v=(3, 4)), "true"),
        ("sum(card(S) for S in subsets(1..3)) == 12", model(), "true"),
        ("a[1] >= 0", model(), "undecided"),
        ("a[1] >= 0", model(a_1="1/0"), "undecided"),
        ("a[1] >= 0", model(others={"a": "1/(i - 1)"}), "undecided"),
        ("defined(a[1])", model(a_1=0), "undecided"),
        ("all(t^2 >= t for t in Reals)", model(), "undecided"),
        ("all(t^2 >= t for t in Reals)", model(witnesses=("1/2",)), "false"),
        ("all(t^2 >= t for t in interval(1, 2))", model(witnesses=("1/2",)), "true"),
        ("integral(abs(x), x, 2, -1) == -5/2", model(), "true"),
        ("integral(f(x), x, 0, 2) == 3/2; function f", model(f=[("> 1", 0, 1), *LINE]), "true"),
        ("sum(2^(-k) for k in 1..oo) == 1", model(), "true"),
        ("sum(1/k for k in 1..oo) > 0", model(), "undefined"),
    ],
)
def test_the_meaning_of_the_language(text, data, finding):
    assert judge(statement(text), data, Prover()) == finding


@pytest.mark.parametrize(
    ("quantity", "value"),
    [
        ("sum(1/k^2 for k in 1..oo)", "pi^2/6"),
        ("sum(1/(k*(k + 1)) for k in 1..oo)", "1"),
        ("sum((-2)^k/factorial(k) for k in 0..oo)", "exp(-2)"),
        ("sum(k*(2/3)^k for k in 1..oo)", "6"),
        ("sum(2^(-abs(k)) for k in -oo..oo)", "3"),
        ("sum(sum(t^(-3) for s in 1..t) for t in 1..oo)", "pi^2/6"),
        ("prod(1 + 1/k^4 for k in 1..oo)", "(cosh(pi*sqrt(2)) - cos(pi*sqrt(2)))/(2*pi^2)"),
        ("integral(exp(-x^2), x, -oo, oo)", "sqrt(pi)"),
        ("integral(1/(1 + x^2), x, oo, 0)", "-pi/2"),
        ("integral(log(x), x, 0, 1)", "-1"),
        ("integral(1/sqrt(x), x, 0, 4)", "4"),
        ("integral(sqrt(1 - x^2), x, -1, 1)", "pi/2"),
        ("integral(min(1, 3*exp(-t)), t, 0, oo)", "1 + log(3)"),
        ("integral(floor(x)*sin(x), x, 0, 2)", "cos(1) - cos(2)"),
        ("integral(entropy(p), p, 0, 1)", "1/2"),
        ("integral(atan(x), x, 0, 1)", "pi/4 - log(2)/2"),
    ],
)
def test_enclosures_hold_the_value_and_are_narrow(quantity, value):
    data = replace(model(), horizon=40)
    assert judge(statement(f"{quantity} == {value}"), data, Prover()) in ("true", "undecided")
    assert judge(statement(f"abs({quantity} - ({value})) < 0.002"), data, Prover()) == "true"


class Misleading(Prover):
    def __init__(self, *bounds):
        super().__init__()
        self.bounds = bounds

    def tails(self, *_):
        return self.bounds


HALF, ONE, TWO = Fraction(1, 2), Fraction(1), Fraction(2)


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("sum(1/k for k in 1..oo) > 99", Tail("ratio", HALF)),
        ("sum(1/k for k in 1..oo) > 99", Tail("ratio", ONE)),
        ("sum(1/k for k in 1..oo) > 99", Tail("power", ONE, None, ONE)),
        ("sum(1/k for k in 1..oo) > 99", Tail("power", TWO, None, ONE)),
        ("sum(2^k for k in 1..oo) > 0", Tail("geometric", TWO, None, ONE)),
        ("sum(1/k^2 for k in 1..oo) > 0", Tail("power", ONE, HALF)),
        ("sum(1/k^2 for k in 1..oo) > 0", Tail("power", ONE, Fraction(0))),
        ("sum(1/k^2 for k in 1..oo) < 2", Tail("power", TWO, Fraction(9), Fraction(9))),
        ("sum(-1/k for k in 1..oo) > 0", Tail("power", TWO, -ONE, ONE)),
        ("sum((-1/2)^k for k in 1..oo) > 0", Tail("geometric", -HALF, ONE, ONE)),
        ("integral(exp(-x), x, 0, oo) > 2", Tail("ratio", HALF)),
    ],
)
def test_a_forged_bound_on_a_tail_shows_nothing(text, bound):
    assert judge(statement(text), model(), Misleading(bound)) == "undecided"


def test_a_certificate_must_prove_what_was_asked():
    class Swapping(Prover):
        def certificate(self, _):
            return super().certificate(statement("x0^2 >= 0"))

    class Editing(Prover):
        def certificate(self, asked):
            return super().certificate(statement("x0^2 >= 0")) | {"claim": "x0^2 >= 1"}

    false = statement("c < 0; all(t^2 >= c for t in Reals)")
    assert judge(false, model(c=0), Prover()) == "false"
    assert judge(false, model(c=1), Swapping()) == "undecided"
    assert judge(false, model(c=1), Editing()) == "undecided"


def test_an_adviser_that_changes_its_mind_hides_no_case():
    class Forgetful(Prover):
        def certificate(self, asked):
            return None if asked in self.known else super().certificate(asked)

    inner = "not any(y*y < 0 for y in Reals) and any(y > x for y in Reals)"
    assert judge(statement(f"any({inner} for x in Reals)"), model(), Forgetful()) == "undecided"


@pytest.mark.parametrize(
    "text",
    [
        "not defined(1/0)",
        "not defined(E[1/X]); random X; X*(X - 1) == 0; Pr[X == 0] > 0",
        "all(E[fixed(1/X)] > 0 for i in 1..1 if X > 0); random X",
    ],
)
def test_a_claim_may_have_a_value_though_an_argument_in_it_has_none(text):
    coin = [table(HALVES, X=(0, 1))] if "X" in text else []
    assert judge(statement(text), model(*coin)) == "undecided"


def test_a_huge_model_is_left_undecided_quickly():
    assert judge(statement("sum(a[i] for i in 1..n) > 0"), model(n="10^9")) == "undecided"
    assert judge(statement("sum(1 for S in subsets(1..40)) < 0"), model()) == "undecided"

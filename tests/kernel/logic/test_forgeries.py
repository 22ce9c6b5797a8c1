"""Each side condition of the upper layer, by a use that would be false without it."""

import copy

import pytest

from pacsym import InputError, check, verify
from pacsym.kernel.errors import Rejected
from pacsym.kernel.language.sorts import signature
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import proviso
from pacsym.kernel.logic.replay import Sequent, infer, instance, replay
from pacsym.kernel.logic.rules import RULES
from pacsym.search.logic.outlines import Reader, _argument
from pacsym.search.logic.prover import prove
from pacsym.syntax.reading import read_statement

GIVEN = ["random X, Y, Z, J", "function f", "finite H", "X[1] + Y + Z + J + f(a[1]) > 0"]
NAMES = signature(read_statement("0 < 1", GIVEN))
READER = Reader(NAMES)
read = READER.read
SOURCE = "independent(i => outcome => X[i])"


def arguments(written):
    return [_argument(READER, text.strip()) for text in written.split(";")]


# The rule, its arguments, and a premise that it cannot do without. A forger is granted the rest.
PREMISES = {
    "a range's fact, below it": ("specialise", "all(a[i] > 0 for i in 1..n); k", "k >= 1"),
    "a range's fact, above it": ("specialise", "all(a[i] > 0 for i in 1..n); k", "k <= n"),
    "a range's fact, between": ("specialise", "all(a[i] > 0 for i in 1..n); k", "integer(k)"),
    "a set's fact, outside it": ("specialise", "all(a[i] > 0 for i in H); k", "k in H"),
    "f(x/x) for f(1)": ("congruence", "f(x/x); {1}", "x/x == 1"),
    "other factors": (
        "congruence",
        "prod(a[i] for i in H); {H & i -> 1}",
        "all(a[i] == 1 for i in H)",
    ),
    "another domain": ("congruence", "prod(a[i] for i in H); {G & i -> a[i]}", "G == H"),
    "an induction with no base": (
        "induction",
        "1..n; k -> k > 5",
        "all(not all(j > 5 for j in 1..k - 1) or k > 5 for k in 1..n)",
    ),
    "a sum of a real": ("whole", "x + 1", "integer(x)"),
    "a stranger as a member": ("element", "x; H", "x in H"),
    "a subset for the set": ("extensionality", "G; H", "all(i in G for i in H)"),
    "a code that is no integer": ("extensionality", "G; H", "integer(G)"),
    "a factor that is not there": ("one_factor", "H; i -> a[i]; k", "k in H"),
    "a product that has factors": ("no_factor", "H; i -> a[i]", "all(0 != 0 for i in H)"),
    "an empty supremum": ("supremum", "H; i -> a[i]; -1", "any(0 == 0 for i in H)"),
    "an unbounded supremum": ("supremum", "Reals; x -> x; 1", "all(x <= 1 for x in Reals)"),
    "a negative term": ("positive", "H; i -> a[i]", "all(a[i] >= 0 for i in H)"),
    "no bound": ("dominated", "Outcomes; outcome -> Y; outcome -> Z", "abs(Y) <= abs(Z)"),
    "a bound with no mean": (
        "dominated",
        "Outcomes; outcome -> Y; outcome -> Y^2",
        "defined(E[Y^2])",
    ),
    "an unbounded part": ("bounded_parts", "Outcomes; outcome -> exp(Y)", "bounded(Y)"),
    "a bounded divisor": ("bounded_parts", "Outcomes; outcome -> 1/Y", "bounded(1/Y)"),
    "a bounded logarithm": ("bounded_parts", "Outcomes; outcome -> log(Y)", "bounded(log(Y))"),
    "a negative power": ("bounded_parts", "Outcomes; outcome -> Y^p", "p >= 0"),
    "two series, not absolutely": (
        "exchange",
        "1..oo; 1..oo; i -> j -> ind(i == j) - ind(i == j + 1)",
        "defined(sum(sum(abs(ind(i == j) - ind(i == j + 1)) for j in 1..oo) for i in 1..oo))",
    ),
    "a term with no mean": (
        "exchange",
        "H; Outcomes; i -> outcome -> X[i]",
        "all(defined(E[X[i]]) for i in H)",
    ),
    "a split past the end": ("restrict", "1..k; 1..n; i -> a[i]", "all(i <= n for i in 1..k)"),
    "a shift out of range": (
        "reindex",
        "1..n; 1..n; i -> a[i]; i -> i + 1; i -> i - 1",
        "all(i + 1 <= n for i in 1..n)",
    ),
    "a map that is not onto": (
        "reindex",
        "1..n; 1..n; i -> a[i]; i -> 1; i -> 1",
        "all(i == 1 for i in 1..n)",
    ),
    "a term between integers": ("one_term", "i -> a[i]; x", "integer(x)"),
    "a reversed interval": ("length", "u; v", "u <= v"),
    "entries that may be one": (
        "grouping",
        f"{SOURCE}; {{outcome -> X[i] & outcome -> X[j]}}",
        "i != j",
    ),
    "an index that is no integer": ("grouping", f"{SOURCE}; {{outcome -> X[x]}}", "integer(x)"),
    "a family of one entry": (
        "grouping",
        f"{SOURCE}; {{i -> outcome -> X[1]}}",
        "all(i == j for i in -oo..oo for j in -oo..oo)",
    ),
    "halves that overlap": (
        "decouple",
        f"{SOURCE}; outcome -> outcome2 -> fixed(X[k])*sum(X[i] for i in 1..n)",
        "all(i != k for i in 1..n)",
    ),
    "a superset for the set": ("extensionality", "G; H", "all(i in H for i in G)"),
    "a map that misses a new index": (
        "reindex",
        "1..n; 1..k; i -> a[i]; i -> i; i -> i",
        "all(i <= n for i in 1..k)",
    ),
    "a series of bounded terms": (
        "bounded_parts",
        "Outcomes; outcome -> sum(ind(X[i] > 0) for i in 1..oo)",
        "bounded(sum(ind(X[i] > 0) for i in 1..oo))",
    ),
    "entries that a random filter may reach": (
        "grouping",
        f"{SOURCE}; {{outcome -> X[k] & outcome -> prod(X[i] for i in 1..n if X[0] > i)}}",
        "all(i != k for i in 1..n)",
    ),
    "a product with no mean": (
        "decouple",
        f"{SOURCE}; outcome -> outcome2 -> fixed(X[1])*X[2]",
        "defined(E[E[abs(fixed(X[1])*X[2])]])",
    ),
    "a copy between the indices": (
        "same_law",
        '"X"; outcome -> X[x]; i -> outcome -> X[i]; i -> outcome -> X[i + 1]',
        "integer(x)",
    ),
    "copies indexed two to one": (
        "same_law",
        '"X"; outcome -> X[1]*X[2]; i -> outcome -> X[i]; i -> outcome -> X[1]',
        "independent(i => outcome => X[1])",
    ),
    "another law": (
        "same_law",
        '"Y"; outcome -> Y; outcome -> Y; outcome -> Z',
        "all(Pr[Y <= t] == Pr[Z <= t] for t in Reals)",
    ),
}


@pytest.mark.parametrize("name", PREMISES)
def test_a_rule_cannot_do_without_a_premise(name):
    rule, written, needed = PREMISES[name]
    args = arguments(written)
    premise, conclusion = RULES[rule](*args)
    withheld = set(read(needed).conjuncts) & set(premise.conjuncts)
    assert withheld
    granted = nodes.conjunction(part for part in premise.conjuncts if part not in withheld)
    assert infer(rule, args, [Sequent(frozenset(), premise)], {}).claim is conclusion
    with pytest.raises(Rejected, match="premise"):
        infer(rule, args, [Sequent(frozenset(), granted)], {})


def test_a_mean_splits_only_into_means_that_exist():
    parts = [[read("1"), read("outcome -> Y")], [read("-1"), read("outcome -> Z")]]
    assert RULES["additive"](nodes.OUTCOMES, parts)[0] is read("defined(E[Y]) and defined(E[Z])")


def test_an_exchange_says_nothing_of_the_sum_at_one_point_of_an_integral():
    outer, f = read("1..oo"), read("i -> x -> ind(x == 0)")
    at_every_point = read("all(defined(sum(ind(x == 0) for i in 1..oo)) for x in Reals)")
    assert at_every_point not in RULES["exchange"](outer, nodes.REALS, f)[1].conjuncts
    at_every_integer = read("all(defined(sum(ind(x == 0) for i in 1..oo)) for x in -oo..oo)")
    assert at_every_integer in RULES["exchange"](outer, nodes.INTEGERS, f)[1].conjuncts


MISUSES = {
    "no logic": ("logic", "x > 0 or y > 0; x > 0"),
    "an existential as a universal": ("specialise", "any(a[i] > 0 for i in H); k"),
    "an induction from no start": ("induction", "-oo..0; k -> k > 5"),
    "an induction on reals": ("induction", "interval(0, 1); x -> x < 1"),
    "half an integer": ("whole", "n/2"),
    "a real as a member": ("element", "x; Reals"),
    "a factor of an infinite product": ("one_factor", "1..oo; i -> a[i]; 1"),
    "a sum as an integral": ("restrict", "1..n; Reals; i -> a[i]"),
    "an integral indexed anew": ("reindex", "Reals; Reals; x -> f(x); x -> 2*x; x -> x/2"),
    "an integrand that may not be measurable": (
        "positive",
        "Outcomes; outcome -> ind(any(f(x) == Y for x in Reals))",
    ),
    "a variable outside the family": ("grouping", f"{SOURCE}; {{outcome -> X[1] & outcome -> Z}}"),
    "a random index": ("grouping", f"{SOURCE}; {{outcome -> X[1] & outcome -> X[floor(X[2])]}}"),
    "a source that is no plain name": (
        "grouping",
        "independent(i => outcome => ind(X[i] > 0)); {i -> outcome -> X[i]}",
    ),
    "no source": ("decouple", "x > 0; outcome -> outcome2 -> fixed(Y)*Z"),
    "an index read at the other outcome": (
        "decouple",
        f"{SOURCE}; outcome -> outcome2 -> X[floor(fixed(X[1]))]",
    ),
    "a group that may not be measurable": (
        "grouping",
        f"{SOURCE}; {{outcome -> ind(any(f(x) == X[1] for x in Reals))}}",
    ),
    "a copy that may not be measurable": (
        "same_law",
        '"Y"; outcome -> Y; outcome -> Y; outcome -> ind(any(f(x) == Z for x in Reals))',
    ),
    "one variable for a family": (
        "same_law",
        '"X"; outcome -> X[1]*X[2]; i -> outcome -> X[i]; outcome -> Z',
    ),
    "copies beside the original": (
        "same_law",
        '"X"; outcome -> X[1]*Z; i -> outcome -> X[i]; i -> outcome -> X[i + 1]',
    ),
    "a copy at a fixed outcome": (
        "same_law",
        '"X"; outcome -> X[1]*E[X[2]]; i -> outcome -> X[i]; i -> outcome -> X[i + 1]',
    ),
}


@pytest.mark.parametrize("name", MISUSES)
def test_a_rule_refuses_arguments_that_it_is_not_for(name):
    rule, written = MISUSES[name]
    with pytest.raises(Rejected):
        RULES[rule](*arguments(written))


@pytest.mark.parametrize(
    ("goal", "rows"),
    [
        ("x < 0", [["-1", "x > 0"], ["1", "x >= 0"]]),
        ("x > 0", [["1", "x >= 0"], ["1", "x <= 0"]]),
        ("x*y >= 0", [["y", "x >= 0"], ["1", "x*y < 0"]]),
        ("x == 0", [["1", "x >= 0"]]),
        ("x >= 0", [["1", "x != 0"], ["1", "x < 0"]]),
        ("x*y > 0", [["1", "x > 0", "y >= 0"], ["1", "x*y <= 0"]]),
    ],
)
def test_linear_arithmetic_adds_up_only_what_is_false(goal, rows):
    with pytest.raises(Rejected):
        RULES["linear"](read(goal), [list(map(read, row)) for row in rows])


def test_a_variable_about_which_more_is_assumed_is_not_generalised():
    """So a fact about one outcome, a witness, or an induction's variable stays where it is."""
    x = nodes.symbol("x")
    fact = Sequent(frozenset(read("x in 1..n and a[x] > 0").conjuncts), read("a[x] >= 0"))
    for domain in ("1..n", "1..x"):
        with pytest.raises(Rejected, match="more is assumed"):
            infer("generalise", [x, read(domain)], [fact], {})
    with pytest.raises(Rejected, match="only a variable"):
        infer("generalise", [read("x + 1"), nodes.REALS], [Sequent(frozenset(), read("x > 0"))], {})


def test_a_lemma_takes_only_measurable_functions_and_captures_nothing():
    claim = read("E[c*Y] == c*E[Y]") & read("E[abs(c*Y)] >= 0")
    with pytest.raises(Rejected, match="measurable"):
        instance(claim, claim, {"Y": read("outcome -> ind(any(f(x) == Z for x in Reals))")})
    at_one_outcome = nodes.symbol("Y", nodes.symbol("w"))
    moved = instance(claim, read("E[abs(c + Y)] >= 0"), {"c": at_one_outcome})[1]
    assert moved is not read("E[abs(2*Y)] >= 0")
    assert "w" in moved.names


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("x/x", "1"),
        ("card(m..n)", "n - m + 1"),
        ("E[Y + Z]", "E[Y] + E[Z]"),
        ("E[Y*Z]", "E[Y]*E[Z]"),
        ("sum(a[i] + 1/i for i in 1..oo)", "sum(a[i] for i in 1..oo) + sum(1/i for i in 1..oo)"),
        ("sum(i*a[i] for i in H)", "i*sum(a[i] for i in H)"),
        ("sqrt(x)^2", "x"),
        ("integral(f(x), x, u, v)", "integral(f(x), x, v, u)"),
    ],
)
def test_the_normal_form_assumes_no_side_condition(first, second):
    assert read(first) is not read(second)


@pytest.mark.parametrize(
    "text",
    [
        "E[sum(X[i] for i in 1..oo)] is finite",
        "E[integral(X[floor(x)], x, 0, n)] is finite",
        "sum(a[i] for i in 1..oo) is finite",
        "E[Y]) and (x > 0) and defined(E[Y] is finite",
        "E[Y] is finite and x > 0 for i in 1..n",
        "E[Y]",
    ],
)
def test_a_proviso_assumes_only_that_a_mean_is_finite(text):
    with pytest.raises(InputError):
        proviso(NAMES, text)


# One false claim for each trap of the language. The search runs with nothing to warn it.
TRAPS = [
    ("sum(c for i in m..n) == (n - m + 1)*c", []),
    ("sum(a[i + 1] - a[i] for i in m..n) == a[n + 1] - a[m]", []),
    ("integral(x^2, x, u, v) >= 0", []),
    ("a[n + 1] > 0", ["all(a[i] > 0 for i in 1..n)"]),
    ("X <= 0 or E[X] > 0", ["random X"]),
    ("sum(s*a[i] for i in 1..n) == s*sum(a[i] for i in 1..n) + n*i", ["let s = i"]),
    ("E[X*Y] == X*E[Y]", ["random X, Y"]),
    ("sum(a[i] for i in 1..n) > 0", ["all(a[i] > 0 for i in 1..n)"]),
    ("E[ind(A)*X] > 0", ["random X", "event A", "X > 0"]),
    ("sum(1/i for i in 1..oo) >= 0", ["sum(1/i - 1/(i + 1) for i in 1..oo) == 1"]),
    (
        "E[X*Y*Z] == E[X]*E[Y]*E[Z]",
        ["random X, Y, Z", "independent X, Y", "independent Y, Z", "independent X, Z"],
    ),
    ("E[X[m]*X[n]] == E[X[m]]*E[X[n]]", ["random X", "independent X"]),
    ("X > 0", ["random X", "Pr[X > 0] == 1"]),
    ("E[max(X[h] for h in H)] <= max(E[X[h]] for h in H)", ["random X", "nonempty H"]),
    ("a[n] == a[0]", ["n >= 0", "a[n] == a[n + 1]"]),
    ("f(x/x) == f(1)", ["function f"]),
    ("E[X[1]*Z] == E[X[2]*Z]", ["random X, Z", "iid X ~ Z"]),
    ("Z >= 0", ["random X, Z", "iid X ~ Z", "X[1] >= 0"]),
]


@pytest.mark.parametrize(("claim", "given"), TRAPS)
def test_no_trap_is_proved(claim, given):
    statement = read_statement(claim, given, ["m", "n"])
    assert prove(statement, effort=0.03, prune=False).certificate is None


@pytest.fixture(scope="module")
def honest():
    verdict = check("Pr[X >= t] <= E[X]/t", ["random X", "X >= 0", "t > 0"], timeout=120)
    assert verdict.provisos == ("E[X] is finite",)
    return verdict.certificate


@pytest.mark.parametrize(
    "change",
    [
        {"provisos": []},
        {"provisos": ["E[log(X)] is finite", "E[X] is finite"]},
        {"given": ["random X", "t > 0"]},
        {"given": ["random X", "X >= 0", "t >= 0"]},
        {"claim": "Pr[X >= t] < E[X]/t"},
        {"claim": "Pr[X >= t] <= E[X]/t + 0*log(t - 1)"},
        {"steps": []},
        {"format": 1},
    ],
    ids=str,
)
def test_a_certificate_proves_only_its_own_statement(honest, change):
    assert verify(honest).status == "proved"
    with pytest.raises((Rejected, InputError)):
        replay(honest | change)


def test_a_lemma_cannot_cite_itself(honest):
    step = {"rule": "instance", "args": ["itself", {}], "from": [len(honest["steps"]) - 1]}
    steps = [*honest["steps"], step | {"proves": honest["steps"][-1]["proves"]}]
    lemma = honest | {"steps": steps, "cites": [*honest["lemmas"], "itself"], "lemmas": {}}
    with pytest.raises(InputError, match=f"malformed at step {len(steps) - 1}"):
        replay(honest | {"lemmas": honest["lemmas"] | {"itself": lemma}})


def test_a_lemma_is_replayed_with_the_proof(honest):
    forged = copy.deepcopy(honest)
    for lemma in forged["lemmas"].values():
        lemma["steps"] = lemma["steps"][:-1]
    assert verify(forged).status == "rejected"


@pytest.mark.parametrize(
    "row", [["at", "#0"], ["bound", "0"], ["+", "1/0", 0], [0, 0], ["exp", ""], 7]
)
def test_a_malformed_term_is_an_error_and_no_proof(honest, row):
    step = {"rule": "assume", "args": [len(honest["terms"])], "from": [], "proves": 0}
    with pytest.raises((Rejected, InputError)):
        replay(honest | {"terms": [*honest["terms"], row], "steps": [*honest["steps"], step]})

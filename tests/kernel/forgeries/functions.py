"""Forged uses of format 2: the fields of its functions' records, and givens that may be junk."""

from functools import partial

from tests.kernel.forging import CLAIM, SIMPLIFY, Pairs, concave, have, limit, monotone
from tests.kernel.forging import Proof as Proof1

PAIRS = Pairs()
pair = PAIRS.add
Proof = partial(Proof1, format=2)

JUNK = partial(Proof, given_rule="given_if_defined")
pair("given_if_defined: a root", JUNK("x >= 0", "x >= 0; sqrt(x) < 1"), given="sqrt(x) < 1")
pair("given_if_defined: a log", JUNK("x > 0", "x > 0; log(x) < 1"), given="x >= 0; log(x) < 1")
pair("given_if_defined: a quotient", JUNK("y > 0", "x > 0; y*x/x > 0"), given="y*x/x > 0")
pair("given_if_defined: kl", JUNK("p < 1", "0 < p < 1; kl(1/2, p) < 1"), given="kl(1/2, p) < 1")
pair(
    "given_if_defined: a summand",
    JUNK("x > 0", "x > 0; n > 0; sum(log(x*i), i, 1, n) > 0", integers="n"),
    given="x >= 0; n > 0; sum(log(x*i), i, 1, n) > 0",
)

for term, enough, too_little in [
    ("tan(x)", "0 <= x < pi/2", "0 <= x <= pi/2"),
    ("tan(x)", "-pi/2 < x <= 0", "-pi/2 <= x <= 0"),
    ("entropy(x)", "0 < x < 1", "-1e-99 < x < 1"),
    ("entropy(x)", "0 < x < 1", "0 < x < 1 + 1e-99"),
    ("kl(x, 1/2)", "0 < x < 1", "-1e-99 < x < 1"),
    ("kl(x, 1/2)", "0 < x < 1", "0 < x < 1 + 1e-99"),
    ("kl(0, x)", "0 < x < 1", "0 <= x < 1"),
    ("kl(1, x)", "0 < x < 1", "0 < x <= 1"),
    ("entropy(floor(x))", "0 <= x < 1", "-1 <= x < 0"),
    ("harmonic(floor(x))", "x >= 0", "x >= -1"),
]:
    pair(f"claim: {term} where {too_little}", Proof(f"0*{term} == 0", enough), given=too_little)
pair("claim: harmonic of a real", Proof("harmonic(n) >= 0", "n >= 0", integers="n"), integers="")
pair("claim: harmonic of a fraction", Proof("harmonic(100) > 0"), claim="harmonic(100.5) > 0")
pair("claim: half turns", Proof("sin(n*pi) == 0", integers="n"), integers="")
pair("claim: whole turns", Proof("cos(2*n*pi) == 1", integers="n"), claim="cos(n*pi) == 1")
pair("claim: a quarter turn", Proof("cos(x + pi/2) == -sin(x)"), claim="cos(x + pi/2) == sin(x)")
pair("claim: parity", Proof("cos(-x) == cos(x)"), claim="sin(-x) == sin(x)")
pair(
    "have: an atom outside its domain",
    Proof("x^2 >= 0", "x >= 1", [have("1 + harmonic(floor(x))^2"), CLAIM]),
    given="x >= -1",
)

pair("evident: a zero of sin", Proof("sin(x) > 0", "0 < x < pi"), given="0 < x <= pi")
pair("evident: past a zero", Proof("sin(x) >= 0", "0 <= x <= pi"), given="0 <= x <= pi + 1e-99")
pair("evident: before a zero", Proof("cos(x) <= 0", "pi/2 <= x <= 4"), given="1.5707 <= x <= 4")
pair("evident: a peak", Proof("sin(x) < 1", "1 <= x <= 1.57"), given="1 <= x <= 1.571")
pair("evident: a trough", Proof("cos(x) > -1", "3.1416 <= x <= 9"), given="3.1415 <= x <= 9")
pair("evident: a wave reaches 1", Proof("cos(x) <= 1"), claim="cos(x) < 1")
pair("evident: the limit of erf", Proof("erf(x) < 1"), claim="erf(x) < 1 - 1e-99")
pair("evident: the limit of atan", Proof("atan(x) > -1.5708"), claim="atan(x) > -1.5707")
pair("evident: atan increases", Proof("atan(x) > 0", "x > 0"), given="x >= 0")

pair("monotone: sin", Proof("sin(x) <= x", "x >= 0", [monotone("0")]), claim="sin(x) <= 0.99*x")
pair(
    "monotone: the chain rule",
    Proof("sin(2*x) <= 2*x", "x >= 0", [monotone("0")]),
    claim="sin(2*x) <= x",
)
pair(
    "monotone: across a pole of tan",
    Proof("tan(x) >= x", "0 <= x <= 1", [monotone("0", "1")]),
    given="1.6 <= x <= 1.7",
    steps=[monotone("0", "17/10")],
)
pair(
    "concave: past a zero of sin",
    Proof("sin(x) >= 2*x/pi", "0 <= x <= pi/2", [concave("0", "pi/2")]),
    claim="sin(x) >= 0",
    given="0 <= x <= 2*pi",
    steps=[concave("0", "2*pi")],
)
ENDLESS = Proof("atan(c/x) < pi/2", "x > 0; c > 0", [limit(strict=True)])
pair("limit: the sign of what grows", ENDLESS, claim="atan(c/x) > pi/2", given="x > 0; c < 0")
pair("limit: the other end", ENDLESS, claim="atan(-c/x) > pi/2")
pair(
    "limit: two parts that grow",
    Proof("atan(1/x + 1) < pi/2", "x > 0", [limit(strict=True)]),
    claim="atan(1/x - 1/x^2) > pi/2",
    given="0 < x < 1",
    steps=[limit("1", strict=True)],
)

# If the index were called j too, j >= 6 - j would make each term positive, and so the floor 0.
TURNED = "sin(x + pi*floor(exp(sum(atan(i - 3), i, 6 - j, 10))^(-1)/2))"
pair(
    "monotone: a user's j is not the index of a sum",
    Proof("sin(x) <= x", "0 <= x <= 1", [monotone("0", "1")], "j"),
    claim=f"{TURNED} >= 0",
    steps=[have(TURNED), monotone("0", "1"), SIMPLIFY],
)

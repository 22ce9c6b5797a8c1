"""Forged arguments from slopes, limits and concavity."""

from tests.kernel.forging import Pairs, Proof, concave, limit, monotone, step

PAIRS = Pairs()
pair = PAIRS.add

TANGENT = Proof("exp(x) >= 1 + x", "x >= 0", [monotone("0")])
pair("monotone: the start", TANGENT, claim="exp(x) >= 2 + x")
pair("monotone: the slope", TANGENT, claim="exp(x) >= 1 + 2*x")
pair("monotone: x is past the start", TANGENT, claim="x^3 + x >= 0", given="")
pair("monotone: a strict start", TANGENT, claim="exp(x) > 1 + x")
pair("monotone: the goal is an inequality", TANGENT, claim="exp(x) == 1 + x")
pair("monotone: the facts on x are left behind", TANGENT, claim="x^2 >= 2*x", given="x >= 1")
pair("monotone: x is no longer an integer", TANGENT, claim="x^2 >= 2*x", integers="x")
pair("monotone: the start is free of x", TANGENT, claim="-1 - x >= 0", steps=[monotone("x", "x")])
pair("monotone: the end is free of x", TANGENT, claim="x <= 0", steps=[monotone("0", "x")])
pair("monotone: a direction", TANGENT, claim="x >= 1", steps=[monotone("1", direction=0)])
pair("monotone: a variable", TANGENT, steps=[monotone("0", name="z")])
pair("monotone: a jump", TANGENT, claim="-floor(x) >= 0")
pair("monotone: a pole", TANGENT, claim="1/(1 - x) >= 1", given="x >= 0; x != 1")
pair(
    "monotone: a gap in a log's domain",
    TANGENT,
    claim="x + log(1 - x) <= 0",
    given="x < 1",
    steps=[monotone("2", direction=-1)],
)
pair("monotone: defined at the start", TANGENT, claim="-1/x >= 0", given="x > 0")
pair(
    "monotone: the other direction",
    Proof("exp(x) >= 1 + x", "x <= 0", [monotone("0", direction=-1)]),
    claim="x^3 + x >= 0",
)
pair(
    "monotone: x is before the end",
    Proof("2*x + 1 >= exp(x)", "0 <= x <= 1/2", [monotone("0", "1/2")]),
    given="x >= 0",
)
RISING = Proof("exp(x) > 1 + x", "x > 0", [monotone("0", strict=True)])
pair("monotone: strict, away from the start", RISING, given="x >= 0")
pair("monotone: strict slope", RISING, claim="x*y > 0", given="x > 0; y >= 0")

LIMIT = Proof("exp(x) - x*log(x) >= 1 + x", "0 < x <= 1/4", [limit("1/4")])
pair("limit: its value", LIMIT, claim="exp(x) - x*log(x) >= 1.01 + x")
pair("limit: the slope", LIMIT, claim="x*log(x) >= 0")
pair("limit: x is before the end", LIMIT, given="x > 0")
pair("limit: x is positive", LIMIT, claim="x > 0", given="x >= 0", steps=[limit(strict=True)])
pair("limit: strictness", LIMIT, claim="x*y > 0", given="x > 0; y >= 0", steps=[limit()])
pair(
    "limit: strict slope", LIMIT, claim="x*y > 0", given="x > 0; y >= 0", steps=[limit(strict=True)]
)
pair("limit: the goal is an inequality", LIMIT, claim="x == 0")
pair("limit: a pole on the way", LIMIT, claim="1/(1 - x) >= 1", given="x > 1", steps=[limit()])
pair("limit: x^0 does not tend to 0", LIMIT, claim="x^y <= 0", given="0 < x <= 1/4; y == 0")
for infinite in ("log(x)", "-1/x", "-exp(1/x)", "-x^y"):
    claim, given = f"{infinite} >= 0", "0 < x <= 1/4; y < 0"
    pair(f"limit: {infinite} has none", LIMIT, claim=claim, given=given)

CHORD = Proof("exp(x) <= 1 + 2*x", "0 <= x <= 1", [concave("0", "1")])
pair("concave: the bend", CHORD, claim="x^2 >= x")
pair("concave: the start", CHORD, claim="exp(x) <= 3*x")
pair("concave: the end", CHORD, claim="exp(x) <= 1 + x")
pair("concave: x is past the start", CHORD, given="x <= 1")
pair("concave: x is before the end", CHORD, given="x >= 0")
pair("concave: strict ends", CHORD, claim="exp(x) < 1 + 2*x")
pair("concave: the goal is an inequality", CHORD, claim="x == x^2")
pair("concave: a corner", CHORD, claim="abs(2*x - 1) >= 1")
pair(
    "concave: a corner under a root",
    CHORD,
    claim="sqrt(x^2 + y^2) >= 1",
    given="-1 <= x <= 1; y == 0",
    steps=[concave("-1", "1")],
)
pair(
    "concave: a log of 0",
    CHORD,
    claim="log(x^2) >= 0",
    given="-1 <= x <= 1; x != 0",
    steps=[concave("-1", "1")],
)
pair("concave: a cusp", CHORD, claim="((2*x - 1)^2)^(1/4) >= 1")
pair(
    "concave: a pole",
    CHORD,
    claim="1/(2*x - 1)^2 <= 1",
    given="0 <= x <= 1; 2*x != 1",
)

FROM_ZERO = step("monotone_sum", name="x", start="0", ends=[], direction=1)
SERIES = Proof("exp(x) + sum(x^i, i, 1, n) >= 1 + x", "x >= 0; n >= 1", [FROM_ZERO], "n", format=2)
pair("monotone_sum: the slope of a sum", SERIES, claim="-sum(x^i, i, 1, n) >= 0")
pair("monotone_sum: the slope of a power", SERIES, claim="-x^n >= 0")
pair("monotone_sum: the start", SERIES, claim="sum(x^i, i, 1, n) >= 1")
pair("monotone_sum: x is past the start", SERIES, claim="x^3 + x >= 0", given="n >= 1")
pair("monotone_sum: the ends are fixed", SERIES, claim="-sum(i, i, 1, x) >= 0", integers="n x")
pair("monotone_sum: the exponent is fixed", SERIES, claim="(-1)^x >= 1", integers="n x")
pair("monotone_sum: a summand jumps", SERIES, claim="-sum(floor(x/i), i, 1, n) >= 0")
pair(
    "monotone_sum: a summand has a pole",
    SERIES,
    claim="sum(1/(i - x), i, 1, n) >= 0",
    given="n >= 1; x >= n + 1",
)
pair(
    "monotone_sum: a power has a pole",
    SERIES,
    claim="(1 - x)^(1 - 2*n) >= 1",
    given="n >= 1; x >= 0; x != 1",
)
pair(
    "monotone_sum: the exponent is an integer",
    SERIES,
    claim="exp(x) + x^n >= 1 + x",
    integers="",
)
pair("monotone_sum: not in format 1's monotone", SERIES, steps=[monotone("0")], format=1)

"""Forged coordinates, cuts and means."""

from functools import partial

from tests.kernel.forging import Pairs, Proof, step

PAIRS = Pairs()
pair = PAIRS.add
Cut = partial(Proof, format=2)


def subdivide(terms, values, *cuts):
    return [step("subdivide", terms=terms.split(";"), values=values, cuts=list(cuts) or [[]])]


XY = {"x": "t0", "y": "t1"}
HALVES = [0, 1, 1, 1], [], []
FORM = Cut("x^2 - x*y + y^2 >= 0", "x >= 0; y >= 0", subdivide("x;y", XY, *HALVES))
pair("subdivide: the coefficients", FORM, claim="x^2 - 3*x*y + y^2 >= 0")
pair("subdivide: the first half", FORM, claim="y >= x")
pair("subdivide: the second half", FORM, claim="x >= y")
pair("subdivide: no piece is left", FORM, claim="x >= y", steps=subdivide("x;y", XY, *HALVES[:2]))
pair("subdivide: the goal is an inequality", FORM, claim="x^2 - x*y + y^2 == 0")
for name, cut in {
    "two coordinates": [0, 0, 0, 1],
    "the first weight": [1, 0, -1, 1],
    "the second weight": [0, 1, 1, 0],
    "a coordinate that is there": [0, 2, 1, 1],
}.items():
    pair(f"subdivide: {name}", FORM, claim="x >= y", steps=subdivide("x;y", XY, cut, [], []))

CUBIC = Cut("x^3 - x*y^2 + y^3 >= 0", "x >= 0; y >= 0", FORM.steps)
pair("subdivide: no term is negative", CUBIC, given="x >= 0")

STRICT = Cut("x^2 - x*y + y^2 > 0", "x >= 0; y > 0", FORM.steps)
pair("subdivide: a strict goal", STRICT, given="x >= 0; y >= 0")
pair("subdivide: a strict goal on the cut", STRICT, claim="(x - y)^2 > 0", given="x > 0; y > 0")

UNIT = {"x": "t0*(t0 + t1)^(-1)"}
INTERVAL = Cut("1 + x^3 >= x + x^4/2", "0 <= x <= 1", subdivide("x;1 - x", UNIT))
pair("subdivide: the values", INTERVAL, given="x >= 0", steps=subdivide("x;1", UNIT))
pair(
    "subdivide: a value holds only coordinates",
    INTERVAL,
    claim="x >= 1/2",
    steps=subdivide("1", {"x": "x"}),
)
pair(
    "subdivide: each atom has a value",
    INTERVAL,
    claim="t0 >= 0",
    given="",
    steps=subdivide("1", {}),
)

SHARE = {"x": "t0*(t0 + t1)^(-1)*t2", "y": "t2"}
DEFINED = Cut("y^4 + x^3*y >= x*y^3 + x^4/2", "0 <= x <= y; y > 0", subdivide("x;y - x;y", SHARE))
pair("subdivide: a value is defined", DEFINED, given="0 <= x <= y")
pair(
    "subdivide: a term is defined",
    FORM,
    steps=subdivide("x;y;x^(-1)", XY, *HALVES),
)

OVER = Cut("1/(x^2 - x*y + y^2) >= 0", "x > 0; y > 0; x^2 - x*y + y^2 != 0", FORM.steps)
pair("subdivide: the denominator", OVER, claim="1/(x - y) >= 0", given="x > 0; y > 0; x != y")
pair(
    "subdivide: a denominator that is not cut",
    OVER,
    claim="1/(x - y) >= 0",
    given="x > 0; y > 0; x != y",
    steps=subdivide("x;y", XY),
)

ROOT = Cut("x - sqrt(x) + 1 >= 0", "x >= 0", subdivide("x^(1/2);1", {}, *HALVES))
ROOT.steps[0]["values"].update({"x": "t0^2*t1^(-2)", "x^(1/2)": "t0*t1^(-1)"})
pair(
    "subdivide: a root has its own value",
    ROOT,
    claim="x >= sqrt(x)",
    steps=subdivide("x", {"x": "t0", "x^(1/2)": "t0"}),
)

MEAN = Cut(FORM.claim, FORM.given, subdivide("x;y", XY, [1, 0, 2, 1, 1]))
pair("subdivide: a mean is paid for", MEAN, claim="x^2 - 3*x*y + 2*y^2 >= 0")
pair("subdivide: a mean is paid for by both", MEAN, claim="2*x^2 - 3*x*y + y^2 >= 0")
pair("subdivide: a mean is in the middle", MEAN, claim="x^2 - 2*x*y + y^3 >= 0")
pair("subdivide: what a mean leaves", MEAN, claim="(x - y)^2 > 0", given="x > 0; y > 0")
pair(
    "subdivide: a mean's weights",
    MEAN,
    claim="x^2 - 3*x*y + y^2 >= 0",
    steps=subdivide("x;y", XY, [1, 0, 2, -1, 1]),
)
pair(
    "subdivide: a mean is of a negative term",
    MEAN,
    claim="4*x*y >= x^2 + y^2",
    steps=MEAN.steps,
)

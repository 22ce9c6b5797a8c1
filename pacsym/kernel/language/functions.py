"""One record for each function: all that the kernel takes to be true of it.

Formulas are templates, in plain syntax over the record's parameters; `templates` reads them. A
field that is left out says nothing, so leaving it out can only lose a proof. The domain has no
default. Certificates of format 1 depend on the records of its functions exactly as they are.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple


class Function(NamedTuple):
    # Exactly where it has a value: where each clause holds. A clause joins with `or` some of:
    # a relation, `integer(x)`, `not integer(x)`. Its last is the usual one, which a proof shows.
    domain: tuple[str, ...]
    parameters: tuple[str, ...] = ("x",)
    # It takes two or more arguments, two at a time from the left.
    folds: bool = False
    # Its value throughout its domain. If `inherits_domain`, this has no value anywhere else.
    definition: str | None = None
    inherits_domain: bool = False
    # The method of an Arb ball that encloses it. `numbers` has those that need more than a call.
    arb: str | None = None
    # Exact values, by argument.
    values: Mapping[str, str] = {}
    # The derivative, wherever both the function and the template have a value.
    derivative: str | None = None
    # On the whole real line: it is continuous; it has derivatives of every order.
    continuous: bool = False
    smooth: bool = False
    # Strictly, on its domain.
    increasing: bool = False
    # Its finite limits at -oo and at oo.
    limits: tuple[str, str] | None = None
    # What undoes it, between those limits. Only the solver reads this, and its steps are proved.
    inverse: str | None = None
    # f(-x) = parity*f(x), if this is not 0.
    parity: int = 0
    # f(x) = sin(x + phase*pi/2), and f(x + pi/2) = `quarter_turn`.
    phase: int | None = None
    quarter_turn: str | None = None

    @property
    def arity(self) -> int | None:
        """None is two or more."""
        return None if self.folds else len(self.parameters)

    @property
    def condition(self) -> str:
        """The domain as one condition, which is empty if it has a value everywhere."""
        return " and ".join(f"({clause})" for clause in self.domain)


_XY = ("x", "y")
_CONTINUOUS = Function((), continuous=True)
_smooth = _CONTINUOUS._replace(smooth=True)._replace

OPERATORS = {
    "div": Function(("y != 0",), _XY),
    "pow": Function(("integer(y) or x >= 0", "y >= 0 or x != 0"), _XY),
}
FORMAT_1 = {
    "exp": _smooth(arb="exp", values={"0": "1"}, derivative="exp(x)", increasing=True),
    "log": Function(("x > 0",), derivative="1/x", increasing=True),
    "log2": Function(
        ("x > 0",), definition="log(x)/log(2)", inherits_domain=True, derivative="1/(x*log(2))"
    ),
    "sqrt": Function(
        ("x >= 0",), definition="x^0.5", inherits_domain=True, derivative="1/(2*sqrt(x))"
    ),
    "abs": _CONTINUOUS,
    "floor": Function(()),
    "ceil": Function((), definition="-floor(-x)"),
    "max": _CONTINUOUS._replace(parameters=_XY, folds=True, definition="0.5*(x + y + abs(x - y))"),
    "min": _CONTINUOUS._replace(parameters=_XY, folds=True, definition="-max(-x, -y)"),
    "gamma": Function(("not integer(x) or x > 0",)),
    "factorial": Function(
        ("not integer(x) or x >= 0",), definition="gamma(x + 1)", inherits_domain=True
    ),
    "binomial": Function(("integer(k) or not integer(n) or n >= 0",), ("n", "k")),
    "lambertw": Function(("x >= -1/e", "branch == 0 or x < 0"), ("x", "branch")),
    "sinh": _smooth(
        definition="(exp(x) - exp(-x))/2",
        arb="sinh",
        values={"0": "0"},
        derivative="cosh(x)",
        increasing=True,
        inverse="log(x + sqrt(x^2 + 1))",
    ),
    "cosh": _smooth(
        definition="(exp(x) + exp(-x))/2", arb="cosh", values={"0": "1"}, derivative="sinh(x)"
    ),
    "tanh": _smooth(
        definition="1 - 2/(exp(2*x) + 1)",
        arb="tanh",
        values={"0": "0"},
        derivative="1/cosh(x)^2",
        increasing=True,
        limits=("-1", "1"),
        inverse="log((1 + x)/(1 - x))/2",
    ),
}
SINCE_FORMAT_2 = {
    "sin": _smooth(
        arb="sin",
        values={"0": "0", "pi/6": "1/2", "pi/4": "sqrt(2)/2"},
        derivative="cos(x)",
        parity=-1,
        phase=0,
        quarter_turn="cos(x)",
    ),
    "cos": _smooth(
        arb="cos",
        values={"0": "1", "pi/6": "sqrt(3)/2", "pi/4": "sqrt(2)/2"},
        derivative="-sin(x)",
        parity=1,
        phase=1,
        quarter_turn="-sin(x)",
    ),
    "tan": Function(
        ("cos(x) != 0",), definition="sin(x)/cos(x)", inherits_domain=True, derivative="1/cos(x)^2"
    ),
    "atan": _smooth(
        arb="atan",
        values={"0": "0", "1/sqrt(3)": "pi/6", "1": "pi/4", "sqrt(3)": "pi/3"},
        derivative="1/(1 + x^2)",
        increasing=True,
        limits=("-pi/2", "pi/2"),
        inverse="tan(x)",
        parity=-1,
    ),
    "erf": _smooth(
        arb="erf",
        values={"0": "0"},
        derivative="2/sqrt(pi)*exp(-x^2)",
        increasing=True,
        limits=("-1", "1"),
        parity=-1,
    ),
    "Phi": _smooth(
        definition="(1 + erf(x/sqrt(2)))/2", derivative="exp(-x^2/2)/sqrt(2*pi)", increasing=True
    ),
    "harmonic": Function(
        ("integer(n)", "n >= 0"), ("n",), definition="sum(1/i, i, 1, n)", increasing=True
    ),
    # 0^0 is 1, so log(p^p) is p*log(p) with the value 0 at 0.
    "entropy": Function(
        ("p >= 0", "p <= 1"),
        ("p",),
        definition="-log(p^p) - log((1 - p)^(1 - p))",
        derivative="log((1 - p)/p)",
    ),
    "kl": Function(
        ("q >= 0", "q <= 1", "p > 0", "p < 1"),
        ("q", "p"),
        definition="log(q^q) + log((1 - q)^(1 - q)) - q*log(p) - (1 - q)*log(1 - p)",
    ),
}
# The normal form applies this, so a proof lists it among its axioms.
GAMMA = "gamma's recurrence and its values at 1 and 1/2"

NAMED = FORMAT_1 | SINCE_FORMAT_2
RECORDS = OPERATORS | NAMED

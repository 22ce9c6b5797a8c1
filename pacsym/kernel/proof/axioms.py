"""The statements that are taken without proof. A verdict lists those that its proof used."""

from __future__ import annotations

from pacsym.kernel.language.parser import parse_formula
from pacsym.kernel.language.terms import Statement

# name: (claim, givens, integers)
AXIOMS: dict[str, tuple[str, tuple[str, ...], tuple[str, ...]]] = {
    "binomial theorem": (
        "sum(binomial(n, i)*x^i*y^(n - i), i, 0, n) == (x + y)^n",
        ("n >= 0",),
        ("n",),
    ),
    "Stirling-Robbins": (
        "sqrt(2*pi*n)*(n/e)^n*exp(1/(12*n + 1)) < factorial(n)"
        " < sqrt(2*pi*n)*(n/e)^n*exp(1/(12*n))",
        ("n > 0",),
        (),
    ),
    "Lambert W, branch 0": ("lambertw(x, 0)*exp(lambertw(x, 0)) == x", ("x >= -1/e",), ()),
    "Lambert W, branch -1": ("lambertw(x, -1)*exp(lambertw(x, -1)) == x", ("-1/e <= x < 0",), ()),
}


def axiom(name: str) -> Statement:
    claim, given, integers = AXIOMS[name]
    return Statement(parse_formula(claim), tuple(map(parse_formula, given)), integers)

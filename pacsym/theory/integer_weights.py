"""Some separable dichotomy of {-1, +1}^n needs integer weights of total 2^((n - 2)/2) or more.

The total is |w_1| + ... + |w_n| + |t|. Comparing two binary numbers is such a dichotomy.

Source: Hakl's slides (2013) state the bound, with no proof and no example.
"""

import sympy

from pacsym.derivation import Derivation
from pacsym.theory import parameters as symbols
from pacsym.theory.concepts import cube
from pacsym.theory.exact import whole
from pacsym.theory.library import Theorem
from pacsym.theory.parameters import Parameter, count, instantiate

__all__ = ["alternating_list", "comparison", "derivation", "doubling_derivation", "lower_bound"]

# Points and their labels, all written with -1 and +1.
Dichotomy = tuple[list[tuple[int, ...]], list[int]]


def lower_bound(n: Parameter = symbols.n) -> sympy.Expr:
    """The slides' bound on the total.

    >>> lower_bound(10)
    16
    """
    return instantiate("2^((n - 2)/2)", n=count("n", n))


def comparison(n: int) -> Dichotomy:
    """Is a > b? The first n//2 coordinates are the bits of a, highest first, and then come b's.

    For odd n the last coordinate is idle.

    >>> comparison(2)
    ([(-1, -1), (-1, 1), (1, -1), (1, 1)], [-1, -1, 1, -1])
    """
    points = _signed_cube(n)
    half = len(points[0]) // 2
    return points, [1 if x[:half] > x[half : 2 * half] else -1 for x in points]


def alternating_list(n: int) -> Dichotomy:
    """The decision list "if x1 then +1, else if x2 then -1, ...", whose default alternates too."""
    points = _signed_cube(n)
    return points, [(-1) ** (*x, 1).index(1) for x in points]


def doubling_derivation() -> Derivation:
    """The induction step: if the i lowest weights sum to S, the next one, w, must exceed S."""
    return (
        Derivation("S + w", ["S >= 2^i - 1", "w > S"], ["S", "w", "i"])
        .step(">=", "2*S + 1", "both are integers")
        .step(">=", "2^(i + 1) - 1", "the induction hypothesis")
    )


def derivation() -> Derivation:
    """The bound for `comparison`, where w and -v are the weights of two numbers of h >= 1 bits."""
    doubling = [f"all({x}[k] >= 1 + sum({x}[j] for j in 1..k-1) for k in 1..h)" for x in "wv"]
    total = "sum(w[k] for k in 1..h) + sum(v[k] for k in 1..h)"
    return (
        Theorem("integer weights", total, ["h >= 1", "2*h <= n <= 2*h + 1", *doubling], ["h"])
        .use("weights that double", "n = h")
        .use("weights that double", "n = h; w[k] = v[k]")
        .step(">=", "2*(2^h - 1)", "add the two")
        .step(">=", "2^h", "`2^h >= 2`")
        .step(">=", "2^((n - 2)/2)", "`n <= 2*h + 1`")
    )


def _signed_cube(n: int) -> list[tuple[int, ...]]:
    return [tuple(2 * bit - 1 for bit in x) for x in cube(whole("n", n, 1))]

"""Learning a disjunction of k literals among n variables, through greedy set cover.

On m examples greedy returns at most k*(1 + log(m)) literals, not the lecture's k*log(n). So the
class of its answers grows with m, and m stands on both sides of the union bound.
"""

import sympy

from pacsym.derivation import Derivation
from pacsym.theory import parameters as symbols
from pacsym.theory.finite_class import LEARNING
from pacsym.theory.library import Theorem
from pacsym.theory.parameters import Parameter, count, instantiate, probability
from pacsym.theory.set_cover import two_rows

__all__ = ["derivation", "failure_bound", "sample_size", "two_rows_sample"]

_K = sympy.Symbol("k")


def failure_bound(
    m: Parameter = symbols.m,
    n: Parameter = symbols.n,
    k: Parameter = _K,
    eps: Parameter = symbols.eps,
) -> sympy.Expr:
    """A bound on the chance that the greedy disjunction has an error above eps.

    >>> failure_bound()
    (2*n + 1)**(k*(log(m) + 1))*exp(-eps*m)
    """
    m, n, k, eps = count("m", m), count("n", n), count("k", k), probability("eps", eps)
    return instantiate("(2*n + 1)^(k*(1 + log(m)))*exp(-eps*m)", m=m, n=n, k=k, eps=eps)


def sample_size(
    n: Parameter = symbols.n,
    k: Parameter = _K,
    eps: Parameter = symbols.eps,
    delta: Parameter = symbols.delta,
) -> sympy.Expr:
    """A number of examples from which on `failure_bound` is at most delta."""
    error, risk = probability("eps", eps), probability("delta", delta)
    a = count("k", k) * sympy.log(2 * count("n", n) + 1)
    return 2 * (a * sympy.log(2 * a / error) + sympy.log(1 / risk)) / error


def two_rows_sample(blocks: int) -> tuple[list[tuple[int, ...]], list[int], list[str]]:
    """Points, labels and names: a sample of "row1 or row2" on which greedy takes every block.

    Beside a variable for each set of `two_rows`, some bits of the column keep the points distinct.
    Two negative examples rule out those bits and every negated variable.
    """
    sets = two_rows(blocks)
    bits = range(len(sets) - 3)
    positives = [
        (*(int((row, column) in s) for s in sets.values()), *(column >> i & 1 for i in bits))
        for row, column in sorted(sets["row1"] | sets["row2"])
    ]
    negatives = [(0,) * len(sets) + (value,) * len(bits) for value in (0, 1)]
    names = [*sets, *(f"bit{i + 1}" for i in bits)]
    return positives + negatives, [1] * len(positives) + [0, 0], names


def derivation() -> Derivation:
    """The sample size suffices, given the count of greedy's answers, with a = k*log(2*n + 1)."""
    given = [*LEARNING, "0 < eps < 1", "0 < delta < 1", "a >= 1", "m >= 1"]
    given += ["card(H) <= exp(a*(1 + log(m)))", "m >= 2*(a*log(2*a/eps) + log(1/delta))/eps"]
    return (
        Theorem("short disjunctions", "Pr[any(fools(h) for h in H)]", given, ["m"])
        .use("a bad hypothesis seldom survives")
        .step("<", "card(H)*exp(-eps*m)", "the line above")
        .step("<=", "exp(a*(1 + log(m)) - eps*m)", "the count")
        .step("<=", "exp(a*log(2*a/eps) - eps*m/2)", "`1 + log(x) <= x` at `x = eps*m/(2*a)`")
        .step("<=", "delta", "the bound on `m`")
    )

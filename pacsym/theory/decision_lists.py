"""How many decision lists there are, and so how many examples it takes to learn one.

The lecture counts 4^n 1-decision lists on n variables, which leaves out the order of the rules.
There are between 2^n*n! and 2*(4*n)^n different functions, so the logarithm is of order n*log(n).
"""

from math import comb

import sympy

from pacsym.derivation import Derivation
from pacsym.theory import parameters as symbols
from pacsym.theory.concepts import Concept, FiniteClass, cube
from pacsym.theory.enumeration import refuse_explosion
from pacsym.theory.exact import whole
from pacsym.theory.finite_class import LEARNING
from pacsym.theory.library import Theorem
from pacsym.theory.parameters import Parameter, probability

__all__ = [
    "concepts",
    "count",
    "count_terms",
    "count_using_all",
    "derivation",
    "log_count_bound",
    "long_terms_derivation",
    "lower_count_derivation",
    "sample_size",
]

_MOST_PRODUCTS = 100_000
_LONGEST_TERM = 2_000
_MOST_CONCEPTS = 20_000

_GIVEN = ("0 < eps < 1", "0 < delta < 1")
_QUANTITIES = {"failure": r"\Pr[\text{failure}]", "lists": r"\lvert H\rvert"}


def count(n: int) -> int:
    """The number of functions on n variables that are 1-decision lists.

    >>> [count(n) for n in range(1, 6)]
    [4, 14, 96, 1050, 15036]
    """
    using_all = _counts_using_all(n := whole("n", n))
    return sum(comb(n, used) * using_all[used] for used in range(n + 1))


def count_using_all(n: int) -> int:
    """The number of them that depend on all n variables: the nested canalizing functions."""
    return _counts_using_all(whole("n", n))[-1]


def count_terms(n: int, k: int) -> int:
    """The number of conjunctions of at most k literals on different variables, the empty one too.

    >>> count_terms(10, 2)
    201
    """
    return int(_terms(sympy.Integer(whole("n", n, 1)), whole("k", k, 1)))


def concepts(n: int) -> FiniteClass:
    """Every 1-decision list on n variables, as the set of points of the cube that it accepts."""
    refuse_explosion(count(n), "decision lists", "use at most 5 variables", _MOST_CONCEPTS)
    points = frozenset(cube(n := whole("n", n)))
    halves = [frozenset(x for x in points if x[i] == value) for i in range(n) for value in (0, 1)]
    found: set[Concept] = {frozenset(), points}
    for _ in range(n):
        # A rule in front accepts, or rejects, the half of the cube on which it fires.
        found |= {c for rest in found for half in halves for c in (rest | half, rest - half)}
    return FiniteClass(sorted(found, key=sorted), sorted(points))


def log_count_bound(n: Parameter = symbols.n, k: int = 1) -> sympy.Expr:
    """A bound on the logarithm of the number of k-decision lists.

    >>> log_count_bound()
    n*log(4*n) + log(2)
    """
    variables = symbols.count("n", n)
    if (k := whole("k", k, 1)) == 1:
        return variables * sympy.log(4 * variables) + sympy.log(2)
    terms = _terms(variables, k)
    return terms * sympy.log(2 * terms)


def sample_size(
    n: Parameter = symbols.n,
    eps: Parameter = symbols.eps,
    delta: Parameter = symbols.delta,
    k: int = 1,
) -> sympy.Expr:
    """With this many examples, a consistent k-decision list is probably approximately correct."""
    confidence = sympy.log(1 / probability("delta", delta))
    return (log_count_bound(n, k) + confidence) / probability("eps", eps)


def derivation() -> Derivation:
    """The sample size suffices for a class of at most 2*(4*n)^n hypotheses, as the lists are."""
    given = ["n >= 1", "m >= (n*log(4*n) + log(2/delta))/eps"]
    return _from_count("decision lists", given, "2*(4*n)^n")


def long_terms_derivation() -> Derivation:
    """The same for k-decision lists, whose rules choose among t terms."""
    given = ["t >= 1", "m >= (t*log(2*t) + log(1/delta))/eps"]
    return _from_count("decision lists with long terms", given, "(2*t)^t")


def lower_count_derivation() -> Derivation:
    """No count can bring the logarithm below the order n*log(n)."""
    return (
        Derivation("lists", ["n >= 1"], ["n"], quantities=_QUANTITIES)
        .cited(">=", "2^n*factorial(n)", "the different lists whose answers alternate")
        .step(">=", "(2*n/e)^n", "`factorial(n) >= (n/e)^n`")
    )


def _from_count(name: str, given: list[str], lists: str) -> Derivation:
    given = [*LEARNING, *_GIVEN, f"card(H) <= {lists}", *given]
    return (
        Theorem(name, "Pr[any(fools(h) for h in H)]", given, ["m"])
        .have("m >= 1", "it is a positive whole number")
        .use("a bad hypothesis seldom survives")
        .step("<", "card(H)*exp(-eps*m)", "the line above")
        .step("<=", f"{lists}*exp(-eps*m)", "the count")
        .step("<=", "delta", "the bound on `m`")
    )


def _terms(n: sympy.Expr, k: int) -> sympy.Expr:
    longest = min(int(n), k) if n.is_Integer else k
    refuse_explosion(longest, "lengths of terms", "use a smaller k", _LONGEST_TERM)
    return sympy.Add(*(sympy.binomial(n, size) * 2**size for size in range(longest + 1)))


def _counts_using_all(n: int) -> list[int]:
    """The counts for 0 to n variables.

    Neighbouring rules with the same answer commute, so a function of j >= 2 variables is a
    sequence of blocks of variables, a sign for each variable, and the first block's answer. It is
    so in one way only if the last block has two variables or more: a lone last rule can be
    negated, and joins the block before it.
    """
    refuse_explosion(n * n, "products of long integers", "use log_count_bound", _MOST_PRODUCTS)
    sequences = [1]
    for j in range(1, n + 1):
        sequences.append(sum(comb(j, rest) * sequences[rest] for rest in range(j)))
    return [
        2 if j < 2 else 2 ** (j + 1) * (sequences[j] - j * sequences[j - 1]) for j in range(n + 1)
    ]

"""Partial sums of binomials: recognising them, and the lemmas about them."""

from __future__ import annotations

from dataclasses import dataclass

from pacsym.algebra.arithmetic import (
    ONE,
    ZERO,
    divide,
    exp,
    factors,
    multiply,
    negate,
    power,
    product,
    subtract,
    tidy,
)
from pacsym.algebra.parts import Part, Stuck, mentions, split
from pacsym.kernel.language.terms import App, Term, Var, substitute, variables
from pacsym.search.arguments import Lemma
from pacsym.solving.problem import Problem
from pacsym.solving.symbolic.isolate import above, gap


@dataclass(frozen=True)
class BinomialSum:
    """`scale * sum(binomial(n, i)*p^i*q^(n - i), i, 0, k)`."""

    scale: Term
    n: Term
    k: Term
    p: Term
    q: Term


def binomial_sum(term: Term) -> BinomialSum | None:
    match term:
        case App("sum", (summand, Var() as i, low, high)):
            coefficient, powers = factors(summand)
        case _:
            return None
    chosen = [b for b in powers if isinstance(b, App) and b.op == "binomial" and b.args[1] == i]
    if len(chosen) != 1 or powers.pop(chosen[0]) != ONE:
        return None
    n, p, q = chosen[0].args[0], ONE, ONE
    for base, exponent in list(powers.items()):
        if exponent in (i, subtract(n, i)):
            p, q = (multiply(p, base), q) if exponent == i else (p, multiply(q, base))
            del powers[base]
    scale = product(coefficient, powers.items())
    if any(mentions(part, i) for part in (scale, n, p, q)):
        return None
    if low == ZERO:
        return BinomialSum(scale, n, high, p, q)
    # A sum up to n is one from 0, read backwards.
    return BinomialSum(scale, n, subtract(n, low), q, p) if high == n else None


def chernoff(total: BinomialSum) -> Lemma:
    """For a sum with p + q = 1: its i-th term is at most e^(k-i) times as large."""
    return Lemma.of(
        "sum(binomial(n, i)*p^i*(1 - p)^(n - i), i, 0, k) <= exp(k - n*p*(1 - 1/e))",
        "0 < p < 1",
        "0 <= k <= n",
        integers=("k", "n"),
    ).at(n=total.n, k=total.k, p=total.p)


def falling_lemmas(problem: Problem, first: Term) -> list[Lemma]:
    """Lemmas that carry `binomials <= exponential` from one point to those after it."""
    x = problem.x
    try:
        varying, limit = sorted(gap(problem.inequality, x), key=lambda part: part.rest == ONE)
        total = binomial_sum(varying.rest) or _single(varying.rest)
        if total is None or mentions(total.k, x) or (limit.degree, limit.rest) != (ZERO, ONE):
            return []
        varying = varying.times(Part(ONE, rate=negate(limit.rate)))
        falling = _in_probability if total.p == x else _in_trials
        found = falling(total, varying, x, first) if varying.degree == ZERO else None
    except (Stuck, ValueError):  # it has another number of parts
        return []
    if found is None:
        return []
    falls, scale = found
    later, sooner = (substitute(side, dict(falls.values)) for side in falls.statement.claim.terms)
    sign = above(problem.inequality)
    carries = Lemma.of(f"b*g {sign} c*u*g", "c > 0", "g > 0", "u <= v", f"b {sign} c*v")
    return [falls, carries.at(b=limit.coefficient, c=scale, g=exp(limit.rate), u=later, v=sooner)]


def _in_trials(total: BinomialSum, part: Part, x: Var, first: Term) -> tuple[Lemma, Term] | None:
    """That the part falls as n grows, and the factor that the lemma leaves out of it."""
    outside = multiply(negate(part.coefficient), exp(part.rate), total.scale)
    [geometric] = split(multiply(outside, power(total.q, total.n)), x)
    [growth] = (piece.term(x) for piece in split(total.n, x) if not piece.is_constant)
    q = exp(divide(geometric.rate, growth))
    if variables(q, total.p, total.q):
        return None
    values = {"n": total.n, "N": tidy(substitute(total.n, {x.name: first})), "k": total.k, "q": q}
    count, given = "binomial({}, k)", ["0 < q < 1", "0 <= k <= N <= n", "k <= (N + 1)*(1 - q)"]
    if binomial_sum(part.rest):
        count, values["w"] = "sum(binomial({}, i)*w^i, i, 0, k)", divide(total.p, total.q)
        given.insert(1, "w > 0")
    claim = f"{count.format('n')}*q^n <= {count.format('N')}*q^N"
    falls = Lemma.of(claim, *given, integers=("N", "k", "n")).at(**values)
    return falls, divide(geometric.coefficient, power(q, subtract(total.n, growth)))


def _in_probability(
    total: BinomialSum, part: Part, x: Var, first: Term
) -> tuple[Lemma, Term] | None:
    """The same, as p grows."""
    if total.q != subtract(ONE, x) or part.rate != ZERO or variables(total.n, total.scale):
        return None
    tail = "sum(binomial(n, i)*{0}^i*(1 - {0})^(n - i), i, 0, k)"
    given = "0 < P <= p < 1", "0 <= k <= n*P", "k <= n"
    falls = Lemma.of(f"{tail.format('p')} <= {tail.format('P')}", *given, integers=("k", "n"))
    return falls.at(n=total.n, k=total.k, p=x, P=first), negate(
        multiply(part.coefficient, total.scale)
    )


def _single(term: Term) -> BinomialSum | None:
    """One binomial falls for the same reason as a sum of them."""
    match term:
        case App("binomial", (n, k)):
            return BinomialSum(ONE, n, k, ONE, ONE)
    return None

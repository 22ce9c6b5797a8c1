"""Replace one awkward piece of a term by a simpler bound on it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from pacsym.algebra.arithmetic import (
    HALF,
    ONE,
    ZERO,
    E,
    add,
    divide,
    exp,
    factors,
    is_product,
    is_sum,
    log,
    multiply,
    negate,
    power,
    product,
    rational,
    subtract,
    summands,
)
from pacsym.algebra.parts import Part, apart, join, mentions, split
from pacsym.algebra.relations import positive
from pacsym.kernel.language.terms import App, Relation, Term, Var, app, number, subterms
from pacsym.search.arguments import Lemma
from pacsym.solving.symbolic.binomials import BinomialSum, binomial_sum, chernoff
from pacsym.solving.symbolic.signs import Signs
from pacsym.syntax.plain import to_plain


@dataclass(frozen=True)
class Estimate:
    term: Term
    reason: str
    conditions: tuple[Relation, ...] = ()
    lemma: Lemma | None = None


def estimate(term: Term, upper: bool, signs: Signs) -> Estimate | None:
    """An upper or a lower bound on a tidied term, or None if nothing in it is awkward."""
    x = signs.x
    if not mentions(term, x):
        return None
    if is_sum(term):
        for part in summands(term):
            if found := estimate(part, upper, signs):
                return replace(found, term=add(term, negate(part), found.term))
        return None
    coefficient, powers = factors(term)
    for base, exponent in powers.items():
        if not mentions(power(base, exponent), x):
            continue
        others = product(coefficient, [pair for pair in powers.items() if pair[0] != base])
        side = signs.of(others, strict=False)
        if side and (found := _estimate_power(base, exponent, upper == (side > 0), signs)):
            return replace(found, term=multiply(others, found.term))
    return None


def root(term: Term, exponent: Term, signs: Signs) -> Estimate:
    """A power of a product, factor by factor, and the signs that allow it."""
    scale, others = apart(term, signs.x)
    varying = factors(others)[1]
    radicands = (t.args[0] for t in subterms(term) if isinstance(t, App) and t.op == "sqrt")
    pieces = (scale, *(r for r in radicands if mentions(r, signs.x)), *varying)
    conditions = tuple(signs.require(piece, strict=False) for piece in pieces)
    raised = product(Fraction(1), [(b, multiply(q, exponent)) for b, q in varying.items()])
    return Estimate(multiply(power(scale, exponent), raised), "", conditions)


def dominant(parts: list[Part], signs: Signs) -> Term:
    """The highest power of the unknown among the parts."""
    highest = parts[0].degree
    for part in parts[1:]:
        if part.degree != highest and signs.lean(subtract(part.degree, highest)) > 0:
            highest = part.degree
    return highest


def shortfall(base: Term, signs: Signs) -> Term | None:
    """The u of a base `1 - u` that lies between 0 and 1."""
    if mentions(base, signs.x) or not is_sum(base) or ONE not in summands(base):
        return None
    u = subtract(ONE, base)
    return u if signs.of(u) == signs.of(base) == 1 else None


def _varying(term: Term, x: Var) -> Term:
    return join((part for part in split(term, x) if not part.is_constant), x)


def _estimate_power(base: Term, exponent: Term, upper: bool, signs: Signs) -> Estimate | None:
    x = signs.x
    if mentions(exponent, x):
        if upper and (u := shortfall(base, signs)) and signs.of(_varying(exponent, x)) == 1:
            lemma = Lemma.of("(1 - u)^n <= exp(-u*n)", "u < 1", "n >= 0").at(u=u, n=exponent)
            reason = f"`{to_plain(Relation(base, '<=', exp(negate(u))))}`"
            conditions = positive(base), positive(exponent, strict=False)
            return Estimate(exp(negate(multiply(u, exponent))), reason, conditions, lemma)
        side = None if mentions(base, x) else signs.of(log(base))
        found = estimate(exponent, upper == (side > 0), signs) if side else None
        return replace(found, term=power(base, found.term)) if found else None
    if not (side := signs.of(exponent)):
        return None
    upper = upper == (side > 0)
    if exponent != ONE and upper and (found := _power_mean(base, exponent, signs)):
        return found
    found = (exponent != ONE and _leading_power(base, upper, signs)) or _estimate_base(
        base, upper, signs
    )
    return replace(found, term=power(found.term, exponent)) if found else None


def _estimate_base(base: Term, upper: bool, signs: Signs) -> Estimate | None:
    match base:
        case App("log" | "log2" as op, (inside,)):
            found = estimate(inside, upper, signs) or _leading_power(inside, upper, signs)
            if found:
                return replace(found, term=app(op, found.term))
            if (
                upper
                and op == "log"
                and all(p.degree == p.rate == ZERO for p in split(inside, signs.x))
            ):
                scale, u = apart(inside, signs.x)
                scale, u = (scale, u) if signs.of(scale) == 1 else (ONE, inside)
                return Estimate(add(log(scale), divide(u, E)), "`log(u) <= u/e`", (positive(u),))
            return None
        case App("floor" | "ceil" as op, (inside,)):
            shift = (op == "ceil") - (not upper)
            return Estimate(add(inside, number(shift)), f"`{op}(u)` is within 1 of `u`")
        case App("Phi", (inside,)) if signs.of(inside, strict=False) == (-1 if upper else 1):
            u = negate(inside) if upper else inside
            tail = multiply(HALF, exp(negate(multiply(HALF, power(u, number(2))))))
            claim = "Phi(-u) <= exp(-u^2/2)/2" if upper else "1 - Phi(u) <= exp(-u^2/2)/2"
            bound, lemma = tail if upper else subtract(ONE, tail), Lemma.of(claim, "u >= 0").at(u=u)
            return Estimate(bound, f"`{claim}`", (positive(u, strict=False),), lemma)
        case App("binomial", (n, k)) if upper and not mentions(k, signs.x):
            return _sauer("binomial(n, k)", n, k, signs)
        case App("sum", _) if upper and (total := binomial_sum(base)):
            return _binomial_sum(total, signs)
    return estimate(base, upper, signs) if is_product(base) or is_sum(base) else None


def _sauer(count: str, n: Term, k: Term, signs: Signs) -> Estimate:
    claim = f"{count} <= (e*n/k)^k"
    lemma = Lemma.of(claim, "1 <= k <= n", integers=("k", "n")).at(n=n, k=k)
    conditions = (signs.require(k), Relation(n, ">=", k))
    return Estimate(power(divide(multiply(E, n), k), k), f"`{claim}`", conditions, lemma)


def _binomial_sum(total: BinomialSum, signs: Signs) -> Estimate | None:
    n, k, p, q = total.n, total.k, total.p, total.q
    if mentions(k, signs.x) or signs.of(total.scale) != 1:
        return None
    if add(p, q) == ONE:
        tail = multiply(total.scale, exp(subtract(k, multiply(n, p, divide(subtract(E, ONE), E)))))
        conditions = (signs.require(p), signs.require(q), Relation(n, ">=", k))
        return Estimate(tail, "Chernoff's bound on the tail", conditions, chernoff(total))
    if p != ONE:
        return None
    counted = _sauer("sum(binomial(n, i), i, 0, k)", n, k, signs)
    largest = multiply(total.scale, counted.term, power(q, subtract(n, k)))
    ranges = (signs.require(q), signs.require(subtract(ONE, q), strict=False))
    return replace(counted, term=largest, conditions=(*counted.conditions, *ranges))


def _leading_power(total: Term, upper: bool, signs: Signs) -> Estimate | None:
    """A sum of different powers of the unknown, by its highest power alone."""
    x, parts = signs.x, split(total, signs.x)
    if len({part.degree for part in parts}) < 2 or any(part.rate != ZERO for part in parts):
        return None
    highest = dominant(parts, signs)
    leading = [part for part in parts if part.degree == highest]
    lower = [part for part in parts if part.degree != highest]
    added = [part for part in lower if signs.of(part.term(x), strict=False) != -1]
    conditions = [signs.require(part.term(x), strict=False) for part in added]
    if upper:
        bound = join([*leading, *(replace(part, degree=highest) for part in added)], x)
        conditions += [Relation(x, ">=", ONE)] if added else []
    elif len(added) == len(lower):
        bound = join(leading, x)
    else:
        bound = multiply(HALF, join(leading, x))
        conditions.append(Relation(bound, ">=", negate(join(set(lower) - set(added), x))))
    shown = to_plain(Relation(total, "<=" if upper else ">=", bound))
    return Estimate(bound, f"`{shown}`", (positive(x), *conditions))


def _power_mean(total: Term, exponent: Term, signs: Signs) -> Estimate | None:
    """A power of a sum of roots or powers of logarithms, by the powers of its summands."""
    x, whole = signs.x, rational(exponent)
    if not is_sum(total) or whole is None or whole <= 0:
        return None
    parts = split(total, x)
    if any(part.degree != ZERO or part.rate != ZERO for part in parts) or all(
        list(factors(part.rest)[1].values()) in ([], [ONE]) for part in parts
    ):
        return None
    roots = [root(summand, exponent, signs) for summand in summands(total)]
    scale = power(number(len(roots)), number(max(whole - 1, Fraction(0))))
    return Estimate(
        add(*(multiply(scale, each.term) for each in roots)),
        "the power mean inequality" if whole > 1 else "a root of a sum is at most the sum of roots",
        tuple(condition for each in roots for condition in each.conditions),
    )

"""Steps that give something away, to reach a shape that can be solved with elementary functions."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from pacsym.algebra.arithmetic import (
    ONE,
    ZERO,
    add,
    distribute,
    divide,
    factors,
    is_product,
    is_sum,
    multiply,
    negate,
    power,
    rational,
    subtract,
    summands,
    tidy,
)
from pacsym.algebra.parts import Part, join, mentions
from pacsym.algebra.polish import polish
from pacsym.algebra.relations import calls, is_lower_bound, positive
from pacsym.kernel.language.terms import App, Relation, Term, Var, number
from pacsym.search.arguments import Lemma
from pacsym.solving.steps import Rewrite
from pacsym.solving.symbolic.estimates import dominant, estimate, root, shortfall
from pacsym.solving.symbolic.isolate import above, arrange, gap
from pacsym.solving.symbolic.signs import Signs
from pacsym.syntax.plain import to_plain


def has_awkward_piece(relation: Relation, signs: Signs) -> bool:
    """A binomial in the unknown, or `(1 - eps)^m` as its one exponential."""
    x = signs.x
    if any(mentions(call, x) for call in calls(relation, "binomial")):
        return True
    bases = [call.args[0] for call in calls(relation, "pow") if mentions(call.args[1], x)]
    return sum(bool(shortfall(base, signs)) for base in bases) == 1


def simplify_piece(relation: Relation, signs: Signs) -> Rewrite | None:
    """Bound one awkward piece, on whichever side it is."""
    left, right, large = tidy(relation.left), tidy(relation.right), is_lower_bound(relation)
    if found := estimate(left, not large, signs):
        left = found.term
    elif found := estimate(right, large, signs):
        right = found.term
    else:
        return None
    simpler = Relation(left, relation.sign, right)
    return Rewrite(simpler, found.reason, found.conditions, exact=False, lemma=found.lemma)


@dataclass(frozen=True)
class _Demand:
    """`amount * x^-decay`: a share of the leading term that a lower power of x takes up."""

    amount: Term
    decay: Term


def absorb(relation: Relation, signs: Signs) -> Rewrite | None:
    """Remove a power of the unknown that lies between the highest power and the constant.

    The relation is read as `y >= sum of a*y^(1-r)`, for the power y of the unknown that will make
    it linear in the logarithm once every r is 1.
    """
    x, sign = signs.x, above(relation)
    if not (demands := _demands(gap(relation, x), signs)):
        return None
    if (degree := _scale(demands, signs)) is None:
        return None
    y = power(x, degree)
    terms = {d: multiply(d.amount, power(x, subtract(degree, d.decay))) for d in demands}
    uneven = [demand for demand in demands if demand.decay != degree]
    if not uneven:
        return _flatten_root(y, sign, demands[0].amount, x)
    # The logarithms go first: whatever is absorbed later is multiplied more often.
    chosen = max(uneven, key=lambda demand: mentions(demand.amount, x))
    term, rest = terms.pop(chosen), add(*terms.values())
    if signs.of(chosen.amount, strict=False) == -1:
        return Rewrite(
            Relation(y, sign, rest), f"drop `{to_plain(negate(term))}`", (positive(x),), False
        )
    inverse = divide(degree, chosen.decay)
    lifted = root(chosen.amount, inverse, signs)
    conditions = (positive(x), *lifted.conditions)
    shown = f"for `{to_plain(term)}`"
    if signs.lean(subtract(degree, chosen.decay)) > 0:
        bound = Relation(
            y, sign, add(lifted.term, *map(polish, summands(distribute(inverse, rest))))
        )
        lemma = _absorption(sign, divide(ONE, inverse), True, y=y, a=lifted.term, b=rest)
        return Rewrite(bound, f"weighted AM-GM, {shown}", conditions, exact=False, lemma=lemma)
    conditions += tuple(signs.require(other, strict=False) for other in terms.values())
    bound = Relation(y, sign, add(lifted.term, rest))
    lemma = _absorption(sign, divide(ONE, inverse), False, y=y, a=lifted.term, b=rest)
    reason = f"a share below 1 is at most its root, {shown}"
    return Rewrite(bound, reason, conditions, exact=False, lemma=lemma)


def _absorption(sign: str, weight: Term, is_mean: bool, **values: Term) -> Lemma:
    """What makes `y >= a^r*y^(1 - r) + b`, for a weight r up to 1 (a mean), or from 1 on."""
    if rational(weight) is None:
        r, values = "r", {**values, "r": weight}
        ranges = ["a > 0", "0 < r <= 1" if is_mean else "r >= 1"]
    else:
        r, ranges = f"({to_plain(weight)})", ["a >= 0"]
    given = [f"y {sign} a + b/{r}"] if is_mean else ["b >= 0", f"y {sign} a + b"]
    return Lemma.of(f"y {sign} a^{r}*y^(1 - {r}) + b", "y > 0", *ranges, *given).at(**values)


def _demands(parts: list[Part], signs: Signs) -> list[_Demand]:
    if not parts or any(part.rate != ZERO for part in parts):
        return []
    highest = dominant(parts, signs)
    leading, *others = (part for part in parts if part.degree == highest)
    if others or not leading.is_power or signs.decide(leading.coefficient) < 0:
        return []
    demands = []
    for degree in dict.fromkeys(part.degree for part in parts if part.degree != highest):
        inverse = Part(negate(divide(ONE, leading.coefficient)), negate(degree))
        amount = join((part.times(inverse) for part in parts if part.degree == degree), signs.x)
        demands.append(_Demand(amount, subtract(highest, degree)))
    return demands


def _scale(demands: list[_Demand], signs: Signs) -> Term | None:
    """The power of the unknown to work in."""
    orders = [_log_order(demand.amount, signs.x) for demand in demands]
    if None in orders:
        return None
    slowest = [
        Part(ONE, negate(divide(demand.decay, number(order))))
        for demand, order in zip(demands, orders, strict=True)
        if order
    ]
    if slowest:
        return negate(dominant(slowest, signs))
    return dominant([Part(ONE, demand.decay) for demand in demands], signs)


def _log_order(term: Term, x: Var) -> Fraction | None:
    """The k for which the term grows as log(x)^k."""
    if not mentions(term, x):
        return Fraction(0)
    if is_sum(term):
        orders = [_log_order(part, x) for part in summands(term)]
        return None if None in orders else max(order or Fraction(0) for order in orders)
    total = Fraction(0)
    for base, exponent in factors(term)[1].items():
        if not mentions(base, x):
            continue
        if isinstance(base, App) and base.op == "log":
            order: Fraction | None = Fraction(1)
        else:
            order = None if not is_product(base) and not is_sum(base) else _log_order(base, x)
        if order is None or (whole := rational(exponent)) is None or whole < 0:
            return None
        total += order * whole
    return total


def _flatten_root(y: Term, sign: str, amount: Term, x: Var) -> Rewrite | None:
    """Bound a root of a logarithm by a line, where it stands beside the logarithm itself."""
    for summand in summands(amount):
        for base, exponent in factors(summand)[1].items():
            if mentions(base, x) and 0 < (rational(exponent) or 0) < 1:
                line = add(multiply(exponent, base), subtract(ONE, exponent))
                flat = multiply(divide(summand, power(base, exponent)), line)
                return Rewrite(
                    Relation(y, sign, add(amount, negate(summand), flat)),
                    f"`{to_plain(Relation(power(base, exponent), '<=', line))}`",
                    (positive(base, strict=False),),
                    exact=False,
                )
    return None


def clip(relation: Relation) -> Rewrite:
    clipped = Relation(relation.left, relation.sign, App("max", (relation.right, ZERO)))
    return Rewrite(clipped, "a negative right side asks nothing", exact=False)


def drop_exponential(relation: Relation, signs: Signs) -> Rewrite | None:
    """Of several exponentials, leave out one that helps and dies away."""
    x, parts = signs.x, gap(relation, signs.x)
    rates = [rate for rate in dict.fromkeys(part.rate for part in parts) if rate != ZERO]
    for rate in rates if len(rates) > 1 and any(p.rate == ZERO for p in parts) else ():
        helpful = join((part for part in parts if part.rate == rate), x)
        if signs.of(rate) == -1 and signs.of(helpful) == 1:
            rest = arrange([part for part in parts if part.rate != rate], above(relation), x)
            return Rewrite(rest, f"drop `{to_plain(helpful)}`", (positive(helpful),), exact=False)
    return None


def share_out(relation: Relation, signs: Signs) -> list[Relation]:
    """Several exponentials under one allowance: each gets an equal share of it."""
    x, parts = signs.x, gap(relation, signs.x)
    rates = list(dict.fromkeys(part.rate for part in parts if part.rate != ZERO))
    if len(rates) < 2:
        return []
    share = Part(number(Fraction(1, len(rates))))
    allowance = [part.times(share) for part in parts if part.rate == ZERO]
    return [
        arrange([*allowance, *(part for part in parts if part.rate == rate)], above(relation), x)
        for rate in rates
    ]

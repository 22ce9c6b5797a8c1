"""The two shapes whose last crossing has a formula: quadratics, and a power against a log."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import permutations

from pacsym.algebra.arithmetic import (
    HALF,
    ONE,
    TWO,
    ZERO,
    E,
    add,
    distribute,
    divide,
    exp,
    expand,
    log,
    multiply,
    negate,
    power,
    subtract,
    tidy,
)
from pacsym.algebra.parts import Part, Stuck, split
from pacsym.algebra.polish import polish
from pacsym.algebra.relations import MIRRORED, positive
from pacsym.kernel.language.parser import parse_term
from pacsym.kernel.language.terms import App, Relation, Term, app, number, substitute, variables
from pacsym.search.arguments import Lemma
from pacsym.solving.steps import Rewrite
from pacsym.solving.symbolic.isolate import above, gap
from pacsym.solving.symbolic.signs import Signs
from pacsym.syntax.plain import to_plain


def quadratic(relation: Relation, signs: Signs, exact: bool) -> Rewrite | None:
    """The larger root, where the relation is quadratic in a power of the unknown.

    Where there may be no root, the exact step has a proviso, and the other takes the vertex.
    """
    x, parts = signs.x, gap(relation, signs.x)
    if len(parts) != 3 or not all(part.is_power for part in parts):
        return None
    for high, middle, low in permutations(parts):
        step = subtract(high.degree, middle.degree)
        if step == subtract(middle.degree, low.degree) and signs.of(step) == 1:
            break
    else:
        return None
    side = signs.decide(high.coefficient)
    a, b, c = (multiply(number(side), part.coefficient) for part in (high, middle, low))
    discriminant = polish(subtract(power(polish(negate(b)), TWO), multiply(number(4), a, c)))
    y, sign = power(x, step), above(relation) if side > 0 else MIRRORED[above(relation)]
    conditions, radicand, clipped = [positive(a)], "b^2 - 4*a*c", False
    straddles_zero = signs.of(c, strict=False) == -1
    if not straddles_zero:
        if signs.of(discriminant) == -1:
            raise Stuck("its two sides never cross")
        if clipped := not exact and side > 0 and signs.of(discriminant, strict=False) != 1:
            discriminant, radicand = app("max", discriminant, ZERO), f"max({radicand}, 0)"
        else:
            conditions.append(positive(discriminant, strict=False))
    root = polish(divide(subtract(power(discriminant, HALF), b), multiply(TWO, a)))
    given = ["a > 0", f"y {sign} (sqrt({radicand}) - b)/(2*a)"]
    if signs.of(c) == -1 or signs.of(b) == -1:
        signs.grant(root)
    if side < 0 and straddles_zero:
        given[:0] = ["c <= 0", "y > 0"]
    elif side < 0:
        # It holds between the two roots: the formula speaks of the upper half of that stretch.
        conditions.append(Relation(y, ">=", negate(divide(b, multiply(TWO, a)))))
        given.insert(0, "2*a*y + b >= 0")
    if (low.degree, step) != (ZERO, ONE) or "y > 0" in given:
        conditions.append(positive(x))
    lemma = Lemma.of(f"a*y^2 + b*y + c {sign} 0", *given).at(a=a, b=b, c=c, y=y)
    reason = f"the larger root of a quadratic in `{to_plain(y)}`"
    chooses = positive(x) not in conditions or signs.of(c) != -1
    bound = Relation(y, sign, root)
    return Rewrite(bound, reason, tuple(conditions), not clipped, lemma=lemma, chooses=chooses)


@dataclass(frozen=True)
class LogLinear:
    """`a*y sign b*log(y) + c` with a > 0, where y is a power of the unknown, perhaps shifted."""

    y: Term
    sign: str
    a: Term
    b: Term
    c: Term
    # Whether y grows with the unknown.
    rising: bool
    # What makes y positive, and the power of the unknown that the relation was divided by.
    domain: tuple[Relation, ...]

    @property
    def is_large(self) -> bool:
        return self.sign in (">", ">=")

    def scaled(self, signs: Signs) -> Term:
        """y, in the unit in which the relation has no coefficients."""
        return multiply(number(signs.decide(self.b)), divide(self.a, self.b), self.y)

    @property
    def right_side(self) -> Term:
        return add(multiply(self.b, log(self.y)), self.c)

    @property
    def overlap(self) -> Term:
        """The right side at y = b/a, where it gains most on the left side."""
        return add(multiply(self.b, log(divide(self.b, self.a))), expand(self.c))

    @property
    def crosses(self) -> Relation:
        """That the two sides meet at all, for b > 0."""
        scaled = distribute(divide(ONE, self.b), self.overlap)
        forms = Relation(polish(scaled), ">=", ONE), Relation(polish(self.overlap), ">=", self.b)
        return min(forms, key=lambda form: len(to_plain(form)))

    @property
    def argument(self) -> Term:
        """Where Lambert's W is to be taken."""
        exponent = expand(divide(self.c, negate(self.b)))
        return negate(multiply(divide(self.a, self.b), exp(exponent)))


def log_linear(relation: Relation, signs: Signs) -> LogLinear | None:
    x, parts = signs.x, gap(relation, signs.x)
    logs = [part for part in parts if not part.is_power]
    if len(logs) != 1 or logs[0].rate != ZERO:
        return None
    match logs[0].rest:
        case App("log", (inside,)):
            pass
        case _:
            return None
    inverse = Part(ONE, negate(logs[0].degree))
    powers = {p.degree: p.coefficient for p in (q.times(inverse) for q in parts if q.is_power)}
    constant = powers.pop(ZERO, ZERO)
    inner = {part.degree: part for part in split(inside, x)}
    offset = inner.pop(ZERO, Part(ZERO))
    if len(powers) != 1 or len(inner) != 1 or not all(p.is_power for p in split(inside, x)):
        return None
    [(degree, a)], [leading], b = powers.items(), inner.values(), negate(logs[0].coefficient)
    if inside == x:
        y, b, rising = power(x, degree), divide(b, degree), signs.decide(degree) > 0
    elif leading.degree == degree:
        y, a = inside, divide(a, leading.coefficient)
        constant = subtract(constant, multiply(a, offset.coefficient))
        rising = signs.decide(multiply(leading.coefficient, degree)) > 0
    else:
        return None
    sign, c = above(relation), negate(constant)
    if signs.decide(a) < 0:
        sign, a, b, c = MIRRORED[sign], negate(a), negate(b), negate(c)
    domain = (positive(inside), *([positive(x)] if logs[0].degree != ZERO else []))
    return LogLinear(y, sign, polish(a), polish(b), polish(c), rising, domain)


def lambert(shape: LogLinear, signs: Signs, last: bool = True) -> Rewrite:
    """The last crossing, or the first. With b < 0 there is only one."""
    conditions = [*shape.domain, positive(shape.a), signs.condition(shape.b)]
    sign, z, t = shape.sign, shape.argument, shape.scaled(signs)
    if signs.decide(shape.b) < 0:
        branch = 0
        lemma = Lemma.of(f"t + log(t) {sign} log(z)", "t > 0", "z > 0", f"t {sign} lambertw(z)").at(
            t=t, z=z
        )
    else:
        if not variables(z) and signs.of(add(z, divide(ONE, E))) != 1:
            raise Stuck("its two sides never cross")
        conditions.append(shape.crosses)
        branch, sign = (-1, sign) if shape.rising == last else (0, MIRRORED[sign])
        given = ["t > 0", f"t {sign} -lambertw(z, {branch})"]
        if not shape.is_large:
            # It holds between the two crossings: the formula speaks of one half of that stretch.
            half = ">=" if branch else "<="
            conditions.append(Relation(shape.y, half, polish(divide(shape.b, shape.a))))
            given.append(f"t {half} 1")
        lemma = Lemma.of(f"t - log(t) {shape.sign} -log(-z)", *given).at(t=t, z=z)
    crossing = negate(multiply(divide(shape.b, shape.a), app("lambertw", z, number(branch))))
    signs.grant(crossing)
    reason = f"Lambert's W, branch {branch}"
    bound, chooses = Relation(shape.y, sign, crossing), signs.decide(shape.b) > 0
    return Rewrite(bound, reason, tuple(conditions), lemma=lemma, chooses=chooses)


def tangent(shape: LogLinear, signs: Signs, last: bool = True) -> Rewrite | None:
    """An elementary bound on the safe side of `lambert`."""
    a, b, y, sign, t = shape.a, shape.b, shape.y, shape.sign, shape.scaled(signs)
    conditions = (*shape.domain, positive(a), signs.condition(b))
    if signs.decide(b) < 0:
        edge = "log(1 + z)" if shape.is_large else "log(1 + z)/2"
        z = shape.argument
        bound = polish(divide(tidy(substitute(parse_term(edge), {"z": z})), negate(divide(a, b))))
        signs.grant(bound)
        lemma = Lemma.of(f"t + log(t) {sign} log(z)", "t > 0", "z > 0", f"t {sign} {edge}").at(
            t=t, z=z
        )
        reason = f"`{edge} {'>=' if shape.is_large else '<='} lambertw(z)`"
        return Rewrite(Relation(y, sign, bound), reason, conditions, exact=False, lemma=lemma)
    u = divide(shape.overlap, b)
    if not shape.is_large:
        if shape.rising != last:
            return None
        middle = Relation(y, ">=", polish(divide(b, a)))
        lemma = Lemma.of(f"t {sign} log(t) + u", "t >= 1", f"t {sign} u").at(t=t, u=u)
        near = Relation(y, sign, polish(divide(shape.overlap, a)))
        reason = f"`{to_plain(log(y))}` is at least `{to_plain(log(middle.right))}`"
        return Rewrite(near, reason, (*conditions, middle), exact=False, lemma=lemma)
    if shape.rising != last:
        signs.grant(bound := exp(expand(divide(shape.c, negate(b)))))
        small = Relation(y, MIRRORED[sign], bound)
        return Rewrite(small, f"drop `{to_plain(multiply(a, y))}`", conditions, exact=False)
    bound = multiply(divide(E, subtract(E, ONE)), polish(divide(shape.overlap, a)))
    touching = polish(multiply(E, divide(b, a)))
    reason = f"`{to_plain(log(y))}` lies below its tangent at `{to_plain(touching)}`"
    lemma = Lemma.of(f"t {sign} log(t) + u", "t > 0", f"t {sign} e/(e - 1)*u").at(t=t, u=u)
    return Rewrite(Relation(y, sign, bound), reason, conditions, exact=False, lemma=lemma)

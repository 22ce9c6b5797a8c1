"""The form of a term that one would put in a paper.

Several forms are built, and the shortest that agrees with the term on the samples is taken.
Whoever shows it has the kernel prove what is said of it.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction

from flint import fmpz

from pacsym.algebra.arithmetic import (
    HALF,
    ONE,
    ZERO,
    E,
    add,
    distribute,
    divide,
    exp,
    expand,
    extreme,
    factors,
    is_product,
    is_sum,
    log,
    logarithm_in,
    looks_negative,
    multiply,
    negate,
    power,
    product,
    rational,
    summands,
    tidy,
)
from pacsym.algebra.factoring import factored
from pacsym.algebra.oracle import Oracle
from pacsym.kernel.caching import memoised
from pacsym.kernel.language.terms import App, Num, Term, Var, app, number, subterms, variables

_WEIGHTS = {"mul": 0, "div": 1, "pow": 1, "neg": 2, "add": 3, "sub": 3, "lambertw": 8}
# Past this length a term is only tidied: no form of it would be fit to read.
_LONGEST = 700
_HIGHEST_ROOT, _HIGHEST_ROOT_OF_A_NUMBER = 12, 200
_MOST_CONJUGATES = 2
# Of a number that is taken under a root.
_MOST_BITS = 1_000
# The total length of the sums that are rearranged, in one call.
_BUDGET = 2_500


@memoised
def length(term: Term) -> float:
    """About how much there is to read."""
    if isinstance(term, Num):
        return 1 + term.value.numerator.bit_length() / 3
    if isinstance(term, Var) or not term.args:
        return 2
    return _WEIGHTS.get(term.op, 2) + sum(map(length, term.args))


def simplify(term: Term, oracle: Oracle) -> Term:
    """The shortest form that is found of a term, with the signs that the oracle gives."""
    if length(term) > _LONGEST:
        return term
    return _Simplifier(oracle).best(term)


def spread(term: Term, oracle: Oracle, logs: bool = False) -> Term:
    """Take powers, and if asked logarithms, of each positive factor on its own."""
    return _Simplifier(oracle).spread(tidy(term), logs)


def pruned(op: str, terms: Iterable[Term], oracle: Oracle) -> Term:
    """The `max` or the `min` of the terms, without those that never win."""
    flat = (a.args if isinstance(a, App) and a.op == op else (a,) for a in terms)
    kept, side = list(dict.fromkeys(a for group in flat for a in group)), (op == "max") * 2 - 1
    for term in reversed(kept.copy()):
        gaps = (oracle.sign(app("sub", other, term)) for other in kept if other != term)
        if any(gap in (0, side) for gap in gaps):
            kept.remove(term)
    return extreme(op, kept)


class _Simplifier:
    def __init__(self, oracle: Oracle) -> None:
        self.oracle = oracle
        self._best: dict[Term, Term] = {}
        self._gathered: dict[Term, Term] = {}
        self._costs: dict[Term, float] = {}
        self._budget: float = _BUDGET

    def best(self, term: Term) -> Term:
        if not isinstance(term, App) or rational(term) is not None:
            return tidy(term)
        if term not in self._best:
            self._best[term] = tidied = tidy(term)
            apart = self.spread(tidied, logs=False)
            whole = factored(apart, self.oracle)
            # The budget goes to the earlier ones.
            starts = [apart, whole, self.spread(tidied, logs=True), tidied]
            starts[:0] = [plain] if (plain := self._rationalised(whole)) != whole else []
            forms = [self.gather(start) for start in dict.fromkeys(starts)]
            if self.oracle.sign(term) == 0:
                forms.insert(0, ZERO)
            ranked = sorted(dict.fromkeys([*forms, tidied]), key=self._cost)
            self._best[term] = next((f for f in ranked if self.oracle.same(term, f)), term)
        return self._best[term]

    def _cost(self, term: Term) -> float:
        if term not in self._costs:
            self._costs[term] = length(term) + self._blemishes(term)
        return self._costs[term]

    def _blemishes(self, term: Term) -> float:
        """A negative part, such as `p - 1` or `log(delta)`, reads worse than its opposite."""
        parts = [part for part in subterms(term) if isinstance(part, App)]
        bases = (base for part in parts if is_product(part) for base in factors(part)[1])
        turnable = [*set(filter(is_sum, bases)), *(part for part in parts if part.op == "log")]
        cost = 2.5 * sum(self.oracle.sign(part) == -1 for part in turnable)
        for part in parts:
            match part:
                case App("div", (_, bottom)) if self.oracle.sign(bottom) is None:
                    cost += 40  # it may have a hole that the other forms lack
                case App("div", (_, bottom)) if any(map(_is_quotient, summands(bottom))):
                    cost += 4  # a fraction below the bar
                case App("exp", (inner,)) if "lambertw" in repr(inner):
                    cost += 8
        return cost

    # Taking apart.

    def spread(self, term: Term, logs: bool) -> Term:
        if not isinstance(term, App) or not term.args or term.op == "sum":
            return term
        if is_sum(term):
            return add(*(self.spread(part, logs) for part in summands(term)))
        if is_product(term):
            coefficient, found = factors(term)
            raised = (
                self._raised(self.spread(base, logs), self.spread(q, logs or base == E))
                for base, q in found.items()
            )
            return _with_proper_roots(multiply(number(coefficient), *raised))
        args = [self.spread(arg, logs) for arg in term.args]
        match term.op:
            case "log":
                return self._logarithm(args[0]) if logs else log(args[0])
            case "abs" if side := self.oracle.sign(args[0]):
                return multiply(number(side), args[0])
            case "max" | "min":
                return pruned(term.op, args, self.oracle)
        return App(term.op, tuple(args))

    def _positive_factors(self, term: Term) -> list[tuple[Term, Term]] | None:
        coefficient, found = factors(term)
        pairs = []
        for base, exponent in found.items():
            side, whole = self.oracle.sign(base), rational(exponent)
            if not side or (side < 0 and (whole is None or whole.denominator != 1)):
                return None
            coefficient *= -1 if side < 0 and whole is not None and whole % 2 else 1
            pairs.append((base if side > 0 else negate(base), exponent))
        return [*_primes(coefficient), *pairs] if coefficient > 0 else None

    def _raised(self, base: Term, exponent: Term) -> Term:
        if base == E:
            return self._exponential(exponent)
        whole = rational(exponent)
        if (whole and whole.denominator == 1) or not (pairs := self._positive_factors(base)):
            return power(base, exponent)
        return product(Fraction(1), [(b, multiply(q, exponent)) for b, q in pairs])

    def _exponential(self, exponent: Term) -> Term:
        """Logarithms come out of the exponent, and so does W, since `exp(W(z))` is `z/W(z)`."""
        pieces = []
        for part in summands(expand(exponent)):
            scale, found = factors(part)
            match list(found.items()):
                case [(App("lambertw", (z, _)) as w, q)] if q == ONE:
                    is_safe = self.oracle.same(app("exp", w), app("div", z, w))
                    is_safe = is_safe and bool(self.oracle.sign(z))
                    pieces.append(
                        self._raised(divide(z, w), number(scale)) if is_safe else exp(part)
                    )
                case _:
                    pieces.append(exp(part))
        return multiply(*pieces)

    def _logarithm(self, argument: Term) -> Term:
        if not (pairs := self._positive_factors(argument)):
            return log(argument)
        return add(*(multiply(q, log(base)) for base, q in pairs))

    def _rationalised(self, term: Term) -> Term:
        """A quotient with no square root left in the sums below its bar."""
        for _ in range(_MOST_CONJUGATES):
            below = (b for b, q in factors(term)[1].items() if is_sum(b) and looks_negative(q))
            pairs = ((base, other) for base in below if (other := _conjugate(base)))
            base, other = next(pairs, (ONE, ONE))
            if (whole := rational(factors(term)[1].get(base, ZERO))) not in (-1, -2):
                break
            swap = divide(multiply(base, other), factored(_times_out(base, other), self.oracle))
            term = multiply(term, power(swap, number(-whole)))
            above = [power(b, q) for b, q in factors(term)[1].items() if not looks_negative(q)]
            term = multiply(
                divide(term, multiply(*above)), factored(_times_out(*above), self.oracle)
            )
        return term

    # Putting together.

    def gather(self, term: Term) -> Term:
        if not isinstance(term, App) or not term.args or term.op == "sum":
            return term
        if term not in self._gathered:
            self._gathered[term] = term
            if is_sum(term):
                found = min(self._sums(term), key=self._cost)
            elif is_product(term):
                found = min(self._products(term), key=self._cost)
            else:
                found = App(term.op, tuple(map(self.best, term.args)))
            self._gathered[term] = found
        return self._gathered[term]

    def _sums(self, term: Term) -> Iterator[Term]:
        parts = summands(term)
        self._budget -= length(term)
        yield self._added(parts)
        if self._budget < 0:
            return
        if (shared := _shared(parts)) != ONE:
            yield multiply(self.gather(shared), self.gather(distribute(divide(ONE, shared), term)))
        if (wide := expand(term)) != term and length(wide) < 3 * length(term):
            yield self.gather(wide)
        if is_product(whole := factored(term, self.oracle)) or not is_sum(whole):
            yield self.gather(whole)
        groups: dict[Term, list[Term]] = {}
        for part in parts:
            key = product(Fraction(1), [_awkward(*pair) for pair in factors(part)[1].items()])
            groups.setdefault(key, []).append(divide(part, key))
        if 1 < len(groups) < len(parts):
            yield self._added([multiply(key, self.best(add(*c))) for key, c in groups.items()])
        if any(rational(q) is None for part in parts for q in factors(part)[1].values()):
            for first in parts[:2]:
                rest = add(*(self._exponents(divide(part, first)) for part in parts))
                if all(
                    rational(q) is not None for p in summands(rest) for q in factors(p)[1].values()
                ):
                    yield self.gather(multiply(first, self.best(rest)))

    def _added(self, parts: list[Term]) -> Term:
        plain = add(*map(self.gather, parts))
        arguments: dict[Term, list[Term]] = {}
        rest = []
        for part in parts:
            if (argument := logarithm_in(part)) is None:
                rest.append(self.gather(part))
                continue
            weight = divide(part, app("log", argument))
            for known, members in arguments.items():
                if (ratio := rational(factored(divide(weight, known), self.oracle))) is not None:
                    members.append(power(argument, number(ratio)))
                    break
            else:
                side = -1 if looks_negative(weight) or self.oracle.sign(weight) == -1 else 1
                arguments[multiply(number(side), weight)] = [power(argument, number(side))]
        merged = (
            multiply(self.gather(weight), log(self.best(multiply(*members))))
            for weight, members in arguments.items()
        )
        return min(add(*rest, *merged), plain, key=self._cost)

    def _exponents(self, term: Term) -> Term:
        coefficient, found = factors(term)
        return product(coefficient, [(base, self.best(q)) for base, q in found.items()])

    def _products(self, term: Term) -> Iterator[Term]:
        coefficient, found = factors(term)
        pairs = []
        for base, exponent in found.items():
            whole = rational(exponent)
            if whole and whole.denominator == 1 and self.oracle.sign(base) == -1:
                coefficient, base = coefficient * (-1 if whole % 2 else 1), self._opposite(base)
            pairs.append((self.gather(base), self.best(exponent)))
        plain = product(coefficient, pairs)
        for form in self._under_one_power(plain):
            yield from self._under_one_root(form)
        for base, exponent in factors(plain)[1].items():
            if exponent == ONE and is_sum(base) and self._budget > 0:
                yield self.gather(self.spread(distribute(divide(plain, base), base), logs=False))
                if looks_negative(plain):
                    yield multiply(negate(divide(plain, base)), negate(base))

    def _opposite(self, base: Term) -> Term:
        if isinstance(base, App) and base.op == "log":
            return log(divide(ONE, base.args[0]))
        return negate(base)

    def _under_one_power(self, term: Term) -> Iterator[Term]:
        """`(a/b^2)^p` for `a^p*b^(-2*p)`."""
        coefficient, found = factors(term)
        symbolic = {base: q for base, q in found.items() if variables(q)}
        yield term
        for chosen in list(dict.fromkeys(symbolic.values()))[:4] if len(symbolic) > 1 else ():
            chosen = self.best(negate(chosen)) if self.oracle.sign(chosen) == -1 else chosen
            ratios = {base: self.best(divide(q, chosen)) for base, q in symbolic.items()}
            inside = {
                b: q
                for b, q in ratios.items()
                if length(q) <= length(symbolic[b]) and not _divides(q)
            }
            if len(inside) > 1:
                rest = [pair for pair in found.items() if pair[0] not in inside]
                base = min(self._under_one_power(product(Fraction(1), inside.items())), key=length)
                yield product(coefficient, [*rest, (base, chosen)])

    def _under_one_root(self, term: Term) -> Iterator[Term]:
        """`2*sqrt(T*log(N))` for `2*sqrt(T)*sqrt(log(N))`. Numbers go where they read best."""
        exponents = {b: w for b, q in factors(term)[1].items() if (w := rational(q))}
        orders = {whole.denominator for whole in exponents.values()} - {1}
        for degree in dict.fromkeys([math.lcm(*orders), *sorted(orders)]):
            roots = {b: w for b, w in exponents.items() if w % 1 and not w * degree % 1}
            highest = _HIGHEST_ROOT if variables(*roots) else _HIGHEST_ROOT_OF_A_NUMBER
            if 1 < degree <= highest and all(self.oracle.sign(b) == 1 for b in roots):
                yield from self._joined_roots(term, roots, degree)
        yield term

    def _joined_roots(self, term: Term, roots: dict[Term, Fraction], degree: int) -> Iterator[Term]:
        coefficient, found = factors(term)
        rest = [pair for pair in found.items() if pair[0] not in roots]
        scale = abs(coefficient) ** degree
        inside = []
        for base, whole in roots.items():
            if (value := rational(base)) is None:
                inside.append((base, number(whole * degree)))
            else:
                scale *= value ** int(whole * degree)
        if _is_huge(scale):
            return
        outside = [Fraction(1)]
        for rounding in (round, math.floor, math.ceil):
            shares = (
                (rational(p) or 1) ** rounding((rational(k) or 0) / Fraction(degree))
                for p, k in _primes(scale)
            )
            outside.insert(-1, Fraction(math.prod(map(Fraction, shares))))
        for front in dict.fromkeys(outside):
            if _is_huge(under := scale / front**degree):
                continue
            radicand = product(under, inside)
            front *= 1 if coefficient > 0 else -1
            side = -1 if _looks_inverted(radicand) else 1
            radicand = power(radicand, number(side))
            sums = (b for b, q in factors(radicand)[1].items() if q == ONE and is_sum(b))
            for form in (radicand, *(distribute(divide(radicand, b), b) for b in sums)):
                yield product(front, [*rest, (form, number(Fraction(side, degree)))])


def _conjugate(total: Term) -> Term | None:
    """`a - b*sqrt(c)` for `a + b*sqrt(c)`."""
    parts = summands(total)
    roots = [(b, q) for part in parts for b, q in factors(part)[1].items() if q == HALF]
    if not roots:
        return None
    radical = max(roots, key=lambda pair: length(pair[0]))
    return add(*(negate(part) if radical in factors(part)[1].items() else part for part in parts))


def _times_out(*terms: Term) -> Term:
    total = ONE
    for term in terms:
        total = add(*(distribute(part, term) for part in summands(total)))
    return total


def _with_proper_roots(term: Term) -> Term:
    """`sqrt(2)/2` for `1/sqrt(2)`, so that like terms look alike."""
    coefficient, found = factors(term)
    for base, exponent in found.items():
        value, q = rational(base), rational(exponent)
        if value and q and q.denominator > 1 and abs(q) < _HIGHEST_ROOT:
            coefficient, found[base] = coefficient * value ** math.floor(q), number(q % 1)
    return product(coefficient, found.items())


def _is_huge(value: Fraction) -> bool:
    return max(value.numerator, value.denominator).bit_length() > _MOST_BITS


def _is_quotient(term: Term) -> bool:
    return isinstance(term, App) and term.op == "div"


def _divides(term: Term) -> bool:
    quotients = (part for part in subterms(term) if isinstance(part, App) and part.op == "div")
    return any(variables(part.args[1]) for part in quotients)


def _looks_inverted(term: Term) -> bool:
    coefficient, found = factors(term)
    return coefficient.numerator == 1 and all(map(looks_negative, found.values()))


def _awkward(base: Term, exponent: Term) -> tuple[Term, Term]:
    """A factor, less any whole power of a letter or a sum."""
    whole = rational(exponent)
    is_plain = isinstance(base, Var) or is_sum(base)
    return (base, number(whole % 1)) if whole is not None and is_plain else (base, exponent)


def _shared(parts: list[Term]) -> Term:
    """The factors that every summand has, to the same power."""
    first, *others = (factors(part)[1].items() for part in parts)
    return product(Fraction(1), [pair for pair in first if all(pair in each for each in others)])


def _primes(value: Fraction) -> list[tuple[Term, Term]]:
    pairs = []
    for whole, side in ((value.numerator, 1), (value.denominator, -1)):
        found = fmpz(whole).factor() if whole.bit_length() <= 64 else [(whole, 1)]
        pairs += [(number(int(prime)), number(side * int(count))) for prime, count in found]
    return pairs

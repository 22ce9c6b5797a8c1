"""What a claim is at a point, by fractions and mpmath. It shares no code with the kernel."""

import math
from fractions import Fraction
from itertools import pairwise

import mpmath
from mpmath import mpf

from .trees import read_tree

_CONFIRMING_DIGITS = (80, 240, 800, 2000)
_EXACT_BITS = 70_000
_LONGEST_SUM = 100_000
_TRUE_SIGNS = {"<": (1,), "<=": (0, 1), "==": (0,), "!=": (-1, 1)}


class NoValue(Exception):
    """The term is undefined."""


class Unsure(Exception):
    """The precision, or the patience, does not suffice."""


def judge(problem, point, digits=60, longest_sum=60):
    """Gives "true", "false", "undefined", "outside" or "unsure". The point maps names to trees."""
    with mpmath.workdps(digits):
        evaluation = Evaluation(longest_sum)
        try:
            try:
                values = {name: evaluation.value(tree, {}) for name, tree in point.items()}
                for name in problem.integers & set(values):
                    values[name] = Fraction(evaluation.integer(values[name]))
                holds = evaluation.may_hold if problem.junk else evaluation.holds
                if not all(holds(given, values) for given in problem.given):
                    return "outside"
            except NoValue:
                return "outside"
            # A list, since a later link without a value outweighs an earlier one that is false.
            links = [evaluation.holds(link, values) for link in problem.claim]
        except NoValue:
            return "undefined"
        except Unsure:
            return "unsure"
    return "true" if all(links) else "false"


def confirm(problem, point):
    """The finding on which two successive precisions agree. The point may be in text."""
    trees = {x: read_tree(v) if isinstance(v, str) else v for x, v in point.items()}
    findings = (judge(problem, trees, digits, _LONGEST_SUM) for digits in _CONFIRMING_DIGITS)
    return next((a for a, b in pairwise(findings) if a == b != "unsure"), "unsure")


class Evaluation:
    """Values stay fractions while they can. Near cancellation counts as exact, if that is safe."""

    def __init__(self, longest_sum):
        self.longest_sum = longest_sum
        # Half the digits are given up to cancellation along the way.
        self.noise = mpf(10) ** -(mpmath.mp.dps // 2)
        # The largest binary exponent met: extreme values can hide a difference in the noise.
        self.extreme = 0

    def holds(self, relation, values):
        sign, left, right = relation
        gap = self.add(self.value(right, values), -self.value(left, values))
        return (gap > 0) - (gap < 0) in _TRUE_SIGNS[sign]

    def may_hold(self, relation, values):
        try:
            return self.holds(relation, values)
        except NoValue:
            return True

    def value(self, tree, values):
        if isinstance(tree, Fraction):
            return tree
        if isinstance(tree, str):
            return values[tree] if tree in values else +getattr(mpmath, tree)
        if tree[0] == "sum":
            return self.sum(*tree[1:], values)
        result = self.apply(tree[0], *(self.value(arg, values) for arg in tree[1:]))
        if isinstance(result, Fraction):
            return result if _bits(result) < _EXACT_BITS else self.real(result)
        return self.real(result) if result else Fraction(0)

    def real(self, x):
        x = mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x
        if x:
            self.extreme = max(self.extreme, abs(mpmath.mag(x)))
        return x

    def add(self, x, y):
        if isinstance(x, Fraction) and isinstance(y, Fraction):
            return x + y
        if not x or not y:
            return x or y
        x, y = self.real(x), self.real(y)
        if abs(x + y) > self.noise * abs(x):
            return x + y
        if self.extreme > mpmath.mp.prec / 10:
            raise Unsure
        return Fraction(0)

    def floor(self, x):
        if isinstance(x, Fraction):
            return math.floor(x)
        if abs(x) * self.noise > 1e-10:
            raise Unsure
        nearest = int(mpmath.nint(x))
        return nearest if self.add(x, Fraction(-nearest)) >= 0 else nearest - 1

    def is_integer(self, x):
        return self.add(x, Fraction(-self.floor(x))) == 0

    def integer(self, x):
        _require(self.is_integer(x))
        return self.floor(x)

    def sum(self, summand, index, low, high, values):
        first, last = (self.integer(self.value(end, values)) for end in (low, high))
        if last - first > self.longest_sum:
            raise Unsure
        total = Fraction(0)
        for i in range(first, last + 1):
            total = self.add(total, self.value(summand, values | {index: Fraction(i)}))
            if isinstance(total, Fraction) and _bits(total) > 2_000:
                total = self.real(total)
        return total

    def apply(self, op, x, *rest):
        y = rest[0] if rest else None
        match op:
            case "+" | "-":
                return self.add(x, y if op == "+" else -y)
            case "*" | "/":
                _require(op == "*" or y != 0)
                if not (isinstance(x, Fraction) and isinstance(y, Fraction)):
                    x, y = self.real(x), self.real(y)
                return x * y if op == "*" else x / y
            case "^" | "sqrt":
                return self.power(x, y if rest else Fraction(1, 2))
            case "abs":
                return abs(x)
            case "min" | "max":
                for other in rest:
                    x = other if (self.add(other, -x) > 0) == (op == "max") else x
                return x
            case "floor" | "ceil":
                return Fraction(self.floor(x) if op == "floor" else -self.floor(-x))
            case "log" | "log2":
                return self.log(x) if op == "log" else self.real(self.log(x)) / mpmath.ln2
            case "exp" | "sinh" | "cosh" | "tanh":
                if self.real(abs(x)) * self.noise > 1e-10:
                    raise Unsure
                self.real(mpmath.exp(self.real(x)))
                return getattr(mpmath, op)(self.real(x)) if x else Fraction(op in ("exp", "cosh"))
            case "gamma" | "factorial":
                return self.gamma(self.add(x, Fraction(op == "factorial")))
            case "binomial":
                return self.binomial(x, y)
            case "sin" | "cos":
                return self.wave(x, Fraction(op == "cos", 2))
            case "tan":
                return self.apply("/", self.apply("sin", x), self.apply("cos", x))
            case "atan":
                return mpmath.atan(self.real(x))
            case "erf" | "Phi":
                self.apply("exp", -self.apply("*", x, x))  # the size of its tail counts as extreme
                return (mpmath.erf if op == "erf" else mpmath.ncdf)(self.real(x))
            case "harmonic":
                _require((n := self.integer(x)) >= 0)
                if n > 300:
                    return mpmath.harmonic(self.real(x))
                return sum((Fraction(1, i) for i in range(1, n + 1)), Fraction(0))
            case "entropy":
                rest = self.add(Fraction(1), -x)
                return -self.add(
                    self.weighted_log(x, Fraction(1)), self.weighted_log(rest, Fraction(1))
                )
            case "kl":
                rests = (self.add(Fraction(1), -z) for z in (x, y))
                return self.add(self.weighted_log(x, y), self.weighted_log(*rests))
        return self.lambertw(x, int(y or 0))

    def wave(self, x, phase):
        """sin(x + phase*pi), which is exact at a zero."""
        if self.real(abs(x)) * self.noise > 1e-10:
            raise Unsure
        zero = int(mpmath.nint(self.real(x) / mpmath.pi + self.real(phase)))
        rest = self.add(x, self.apply("*", phase - zero, +mpmath.pi))
        return mpmath.sin(self.real(rest)) * (-1 if zero % 2 else 1)

    def weighted_log(self, q, p):
        """q*log(q/p), and 0 for q = 0."""
        _require(q >= 0 and p > 0)
        return self.apply("*", q, self.log(self.apply("/", q, p))) if q else Fraction(0)

    def log(self, x):
        _require(x > 0)
        excess = self.add(x, Fraction(-1))
        if excess and abs(excess) < 0.5:
            return mpmath.log1p(self.real(excess))
        return mpmath.log(self.real(x)) if excess else Fraction(0)

    def power(self, base, exponent):
        if base == 0:
            _require(exponent >= 0)
            return Fraction(exponent == 0)
        if base < 0:
            return self.power(-base, exponent) * (-1 if self.integer(exponent) % 2 else 1)
        exact = isinstance(base, Fraction) and isinstance(exponent, Fraction)
        if exact and exponent.denominator == 1 and _bits(base) * abs(exponent) < _EXACT_BITS:
            return base ** int(exponent)
        return self.apply("exp", self.apply("*", exponent, self.log(base)))

    def gamma(self, x):
        _require(x > 0 or not self.is_integer(x))
        if isinstance(x, Fraction) and x.denominator == 1 and x < 300:
            return Fraction(math.factorial(int(x) - 1))
        if self.real(abs(x)) > 1e20:
            raise Unsure
        return mpmath.gamma(self.real(x))

    def binomial(self, n, k):
        if self.is_integer(k):
            count = self.integer(k)
            if count < 0:
                return Fraction(0)
            if count <= 300:
                product = Fraction(1, math.factorial(count))
                for i in range(count):
                    product = self.apply("*", product, self.add(n, Fraction(-i)))
                return product
            if n < 0:
                return self.binomial(self.add(-n, Fraction(count - 1)), k) * (-1) ** count
        result = self.gamma(self.add(n, Fraction(1)))
        for x in (self.add(k, Fraction(1)), self.add(self.add(n, -k), Fraction(1))):
            if x <= 0 and self.is_integer(x):
                return Fraction(0)
            result = self.apply("/", result, self.gamma(x))
        return result

    def lambertw(self, x, branch):
        room = self.add(x, mpmath.exp(-1))
        _require(room >= 0 and (branch == 0 or x < 0))
        return mpmath.lambertw(self.real(x), branch).real if room else Fraction(-1)


def _require(condition):
    if not condition:
        raise NoValue


def _bits(x):
    return max(x.numerator.bit_length(), x.denominator.bit_length())

"""Random terms, and their values by mpmath. Nothing here shares code with the kernel's numbers."""

from itertools import product

import mpmath

from pacsym.kernel.language.parser import parse_term
from pacsym.kernel.language.terms import SIGNS, Num, Var

mp = mpmath.mp.clone()
mp.dps = 130
TIE = mp.mpf(10) ** -80
INTEGERS = ("n", "k")


class NoValue(Exception):
    """The term is undefined at the point."""


class TooExtreme(Exception):
    """A value is so large or small that rounding could be taken for a tie."""


def real(number):
    return mp.mpf(int(number.numerator)) / int(number.denominator)


def need(condition):
    if not condition:
        raise NoValue


def power(base, exponent):
    need(base > 0 or (base == 0 and exponent >= 0) or (base < 0 and mp.isint(exponent)))
    return moderate(base**exponent)


def log(x):
    need(x > 0)
    return mp.log(x)


def gamma(x):
    need(x > 0 or not mp.isint(x))
    return moderate(mp.gamma(x))


def binomial(n, k):
    if not mp.isint(k):
        return gamma(n + 1) * mp.rgamma(k + 1) * mp.rgamma(rounded(n - k + 1))
    if k > 200:
        raise TooExtreme
    return mp.fprod((n - i) / (i + 1) for i in range(int(k))) if k >= 0 else mp.zero


def lambertw(x, branch):
    gap = rounded(x + 1 / mp.e)
    need(gap >= 0 and (branch == 0 or x < 0))
    return mp.lambertw(x, int(branch)).real if gap else -mp.one


def weighted_log(q, p):
    need(q >= 0 and p > 0)
    return q * mp.log(q / p) if q else mp.zero


def harmonic(n):
    need(mp.isint(n) and n >= 0)
    return mp.harmonic(n)


def normal_curve(function):
    def at(x):
        moderate(mp.exp(-x * x))
        return function(x)

    return at


MEANINGS = {
    "e": lambda: +mp.e,
    "pi": lambda: +mp.pi,
    "add": mp.fadd,
    "sub": mp.fsub,
    "mul": mp.fmul,
    "neg": mp.fneg,
    "div": lambda x, y: x * power(y, -1),
    "pow": power,
    "sqrt": lambda x: power(x, mp.one / 2),
    "exp": lambda x: moderate(mp.exp(x)),
    "log": log,
    "log2": lambda x: log(x) / mp.log(2),
    "abs": abs,
    "min": min,
    "max": max,
    "gamma": gamma,
    "factorial": lambda x: gamma(x + 1),
    "binomial": binomial,
    "lambertw": lambertw,
    "tanh": lambda x: 1 - 2 / (moderate(mp.exp(2 * x)) + 1),
    **{name: getattr(mp, name) for name in ("floor", "ceil", "sinh", "cosh", "sin", "cos", "atan")},
    "tan": lambda x: mp.sin(x) * power(rounded(mp.cos(x)), -1),
    "erf": normal_curve(mp.erf),
    "Phi": normal_curve(mp.ncdf),
    "harmonic": harmonic,
    "entropy": lambda p: -weighted_log(p, 1) - weighted_log(1 - p, 1),
    "kl": lambda q, p: weighted_log(q, p) + weighted_log(1 - q, 1 - p),
}


def moderate(x):
    if x and not 1e-20 < abs(x) < 1e20:
        raise TooExtreme
    return x


def rounded(x):
    return mp.nint(x) if abs(x - mp.nint(x)) < TIE else x


def evaluate(term, point):
    if isinstance(term, Num):
        return real(term.value)
    if isinstance(term, Var):
        return real(point[term.name])
    if term.op == "sum":
        summand, index, low, high = term.args
        low, high = evaluate(low, point), evaluate(high, point)
        need(mp.isint(low) and mp.isint(high))
        if not -15 <= min(low, high) <= max(low, high) <= 15:
            raise TooExtreme
        places = range(int(low), int(high) + 1)
        result = mp.fsum(evaluate(summand, {**point, index.name: i}) for i in places)
    else:
        result = MEANINGS[term.op](*(evaluate(arg, point) for arg in term.args))
    return moderate(rounded(result))


def at(poly, point):
    return evaluate(parse_term(poly.text), point)


def contains(interval, x):
    for end, is_open, direction in zip(interval[:2], interval[2:], (1, -1), strict=True):
        if end is not None:
            gap = (x - real(end)) * direction
            if gap < -TIE or (is_open and gap < TIE and (end == 0 or abs(real(end)) > 1e-20)):
                return False
    return True


def is_in(context, point):
    try:
        return (
            not context.is_empty
            and all(contains(known, at(poly, point)) for poly, known in context.table.items())
            and all(at(poly, point) != 0 for poly in context.nonzero)
        )
    except NoValue:
        return False


def failure(goal, point):
    """The point, with values for the indices of sums, if the goal is false there."""
    indices = sorted(goal.context.names - set(point))
    for values in product(range(-15, 16), repeat=len(indices)):
        full = {**point, **dict(zip(indices, values, strict=True))}
        if is_in(goal.context, full) and mp.sign(at(goal.poly, full)) not in SIGNS[goal.sign]:
            return full
    return None


SHAPES = [
    *["(@ + @)", "(@ - @)", "(@*@)", "(@/@)"] * 4,
    *["(@)^2", "(@)^3", "(@)^6", "(@)^(-1)", "(@)^(-2)", "(@)^(3/2)", "(@)^(-1/3)", "(@)^(@)"],
    *["sqrt(@)", "exp(@)", "log(@)"] * 2,
    *["(-@)", "log2(@)", "sinh(@)", "cosh(@)", "tanh(@)"],
    *["sin(@)", "cos(@)", "tan(@)", "atan(@)", "erf(@)", "Phi(@)"],
    *["sin(@ + 3*pi/4)", "cos(5*pi/6 - @)", "sin(pi*@)", "cos(pi*@)"],
]
SMOOTH_SHAPES = tuple(SHAPES)
SHAPES += [
    *["abs(@)", "floor(@)", "ceil(@)", "min(@, @)", "max(@, @, @)", "(@)^(#)", "gamma(@)"],
    *["factorial(#)", "binomial(@, #)", "binomial(#, #)", "binomial(@, @)"],
    *["lambertw(@, 0)", "lambertw(-exp(-1)/(1 + (@)^2), -1)"],
    *[
        "sin(@ + #*pi/4)",
        "cos(#*pi - @)",
        "harmonic(#)",
        "harmonic(@)",
        "entropy(@)",
        "kl(@, @)",
        "kl(@, 1/3)",
    ],
    *["sum($, $, #, #)"] * 4,
]
LEAVES = ("x", "x", "x", "y", "y", "n", "k", "0", "1", "2", "(1/2)", "(-1)", "(x - 1)", "e", "pi")
WHOLE = ("n", "k", "0", "1", "2", "(n + 1)", "(n - k)", "(-k)")


def random_term(rng, depth, shapes=SHAPES, leaves=LEAVES):
    """The text of a term. In a shape, @ is any term and # an integer."""
    if depth == 0 or rng.random() < 0.1:
        return rng.choice(leaves)
    text = rng.choice(shapes)
    if "$" in text:
        index = rng.choice(["i", "j", "n", "x"])
        summand = random_term(rng, depth - 1, shapes, (*leaves, *[index] * 8))
        text = text.replace("$, $", f"{summand}, {index}")
    while "@" in text:
        text = text.replace("@", random_term(rng, depth - 1, shapes, leaves), 1)
    while "#" in text:
        text = text.replace("#", rng.choice(WHOLE), 1)
    return text

"""The truth of a statement of the wider language on a finite model. It shares no code with pacsym.

Statements and a model's numbers arrive as text, which Python's own parser reads. Rationals are
exact, and the rest has 40 digits, but for series and integrals, which are estimated twice over.
Whatever it cannot tell raises Unsure.
"""

import ast
import itertools
import math
import operator
import re
from fractions import Fraction
from functools import cache

import mpmath
from numpy.polynomial.legendre import leggauss

_DIGITS = 40
_MOST_OUTCOMES = 300
_SOME_REALS = [Fraction(k, 2) for k in range(-6, 7)]
_FIRST_TERMS = 48
# A comparison is made only if its sides differ by this many times the gap between two estimates.
_MARGIN = 200
_BINDERS = ("sum", "prod", "max", "min", "sup", "all", "any", "set")
_DECLARATION = re.compile(
    r"(random|event|vector|finite|nonempty|function|convex|concave|increasing|decreasing"
    r"|lipschitz|independent|iid|let) (?=[A-Za-z_])(.*)"
)
_TESTS = {
    ast.Lt: {-1},
    ast.LtE: {-1, 0},
    ast.Eq: {0},
    ast.NotEq: {-1, 1},
    ast.GtE: {0, 1},
    ast.Gt: {1},
}
_SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}


class Unsure(Exception):
    pass


class NoValue(Exception):
    pass


def tree(text):
    text = text.replace("^", "**").replace("..", " | ").replace(" given ", ", ")
    text = re.sub(r"(?<![\w.])\d+\.?\d*(e-?\d+)?", lambda m: repr(m[0]), text)
    return ast.parse(re.sub(r"\blambda\b", "lambda_", text).strip(), mode="eval").body


def real(x):
    return mpmath.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def sign(x):
    if not isinstance(x, Fraction) and abs(x) < 1e-25:
        raise Unsure("a tie")
    return (x > 0) - (x < 0)


def arithmetic(op, x, y):
    if isinstance(x, tuple) or isinstance(y, tuple):
        size = len(x if isinstance(x, tuple) else y)
        pairs = zip(*(v if isinstance(v, tuple) else (v,) * size for v in (x, y)), strict=True)
        return tuple(arithmetic(op, *pair) for pair in pairs)
    if op is operator.truediv and not sign(y):
        raise NoValue
    exact = isinstance(x, Fraction) and isinstance(y, Fraction)
    return op(x, y) if exact else op(real(x), real(y))


def total(values):
    result = Fraction(0)
    for value in values:
        result = arithmetic(operator.add, result, value)
    return result


def whole(x):
    if not isinstance(x, Fraction):
        raise Unsure("an integer")
    if x.denominator != 1:
        raise NoValue
    return int(x)


def power(x, y):
    if isinstance(y, Fraction) and y.denominator == 1 and abs(y) < 200:
        return x ** int(y) if y >= 0 else arithmetic(operator.truediv, Fraction(1), x ** int(-y))
    if sign(x) < 0 or (not sign(x) and sign(y) < 0):
        raise NoValue if isinstance(y, Fraction) else Unsure
    return Fraction(not sign(y)) if not sign(x) else real(x) ** real(y)


def log(x):
    if sign(x) <= 0:
        raise NoValue
    return Fraction(0) if x == 1 else mpmath.log(real(x))


def dot(u, v):
    return total(arithmetic(operator.mul, u, v)) if 0 not in (u, v) else Fraction(0)


def entropy(p):
    return -total(arithmetic(operator.mul, q, log(q)) for q in (p, 1 - p) if sign(q))


def divergence(q, p):
    cross = (arithmetic(operator.mul, a, log(b)) for a, b in ((q, p), (1 - q, 1 - p)))
    return arithmetic(operator.sub, -entropy(q), total(cross))


def extreme(side, values):
    if not values:
        raise NoValue
    return max(values, key=lambda x: side * real(x))


_FUNCTIONS = {
    "exp": lambda x: Fraction(1) if x == 0 else mpmath.exp(real(x)),
    "log": log,
    "log2": lambda x: real(log(x)) / mpmath.log(2),
    "sqrt": lambda x: power(x, Fraction(1, 2)),
    "abs": abs,
    "floor": lambda x: Fraction(math.floor(x)),
    "ceil": lambda x: Fraction(math.ceil(x)),
    "max": lambda *xs: extreme(1, xs),
    "min": lambda *xs: extreme(-1, xs),
    "ind": Fraction,
    "card": lambda members: Fraction(len(members)),
    "dot": dot,
    "norm": lambda u: power(dot(u, u), Fraction(1, 2)),
    "harmonic": lambda n: total(Fraction(1, k) for k in range(1, whole(n) + 1)),
    "binomial": lambda n, k: Fraction(math.comb(whole(n), whole(k)) if k >= 0 else 0),
    "subsets": lambda members: frozenset(
        frozenset(chosen)
        for count in range(len(members) + 1)
        for chosen in itertools.combinations(members, count)
    ),
    "entropy": entropy,
    "kl": divergence,
    "factorial": lambda n: Fraction(math.factorial(whole(n))),
    **{
        name: lambda x, name=name: getattr(mpmath, name)(real(x))
        for name in ("sin", "cos", "atan", "erf", "sinh", "cosh", "tanh")
    },
}
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


@cache
def _nodes(count):
    """Gauss's rule on (0, 1), bent so that its points crowd at the ends, where a pole may be."""
    points, weights = leggauss(count)
    return [
        (Fraction(u * u * (3 - 2 * u)), Fraction(3 * w * u * (1 - u)))
        for u, w in zip((points + 1) / 2, weights, strict=True)
    ]


def _infinite(node):
    """1 for oo, -1 for -oo, and otherwise 0."""
    return {"oo": 1, "-oo": -1}.get(ast.unparse(node), 0)


def _is_endless(domain):
    return isinstance(domain, ast.BinOp) and any(map(_infinite, (domain.left, domain.right)))


class _Unchosen(Exception):
    pass


class Oracle:
    """`model` has "values", "others", "tables" and "functions", with each number as text."""

    def __init__(self, model, given):
        self.model, self.lets, self.originals, self.conditions = model, {}, {}, []
        self.declared = []
        # Whether a statement about all reals was only tried at some.
        self.is_sampled = False
        # By how much the two estimates of a series or an integral have differed, if there was one.
        self.doubt = None
        for text in given:
            word, rest = found.groups() if (found := _DECLARATION.fullmatch(text)) else ("", text)
            if word == "let":
                head, body = rest.split(" = ", 1)
                name, *parameters = re.findall(r"\w+", head)
                self.lets[name] = parameters, tree(body)
            elif word:
                self.declared.append((word, rest))
                self.originals |= [rest.split(" ~ ")] if word == "iid" else []
            else:
                self.conditions.append(tree(text))

    def finding(self, claim, integers):
        """One of "true", "false", "undefined", and "outside" where a given fails."""
        with mpmath.workdps(_DIGITS):
            try:
                for name in integers:
                    if (name, ()) in self.model["values"]:
                        whole(self.entry(name, (), None))
                holds = all(map(self.always, self.conditions))
                if not holds or not all(self.is_so(*pair) for pair in self.declared):
                    return "outside"
            except NoValue:
                return "outside"
            try:
                return "true" if self.always(tree(claim)) else "false"
            except NoValue:
                return "undefined"

    def is_so(self, word, rest):
        names = re.findall(r"\w+", rest)
        if word == "nonempty":
            return all(self.entry(name, (), None) for name in names)
        if word in ("independent", "iid"):
            return self.are_independent(names[: 1 if word == "iid" else None])
        if word not in ("convex", "concave", "increasing", "decreasing", "lipschitz"):
            return True
        self.is_sampled = True
        for name in names[: 1 if word == "lipschitz" else None]:
            values = [self.called(name, [x]) for x in _SOME_REALS]
            slopes = [2 * (b - a) for a, b in itertools.pairwise(values)]
            tests = {"increasing": slopes, "convex": [b - a for a, b in itertools.pairwise(slopes)]}
            tests |= {"decreasing": [-x for x in slopes], "concave": [-x for x in tests["convex"]]}
            if word == "lipschitz":
                most = self.value(tree(rest.partition(" with ")[2]), {}, None)
                tests[word] = [real(most) - abs(real(slope)) for slope in slopes]
            if min(tests[word]) < -1e-20:
                return False
        return True

    def are_independent(self, names):
        for weights, columns in self.model["tables"]:
            own = [[self.datum(x) for x in data] for c, data in columns.items() if c[0] in names]
            chances = [self.datum(weight) for weight in weights]
            for values in itertools.product(*map(set, own)):
                hits = [[x == value for x in data] for value, data in zip(values, own, strict=True)]
                joint = total(p for k, p in enumerate(chances) if all(hit[k] for hit in hits))
                if joint != math.prod(total(itertools.compress(chances, hit)) for hit in hits):
                    return False
        return True

    def outcomes(self, work, rows=None, chance=Fraction(1)):
        """What the work gives at each outcome of the tables that it reads, with the chance."""
        rows = rows or {}
        try:
            return [(work(rows), chance)]
        except _Unchosen as asked:
            table, weights = asked.args
        found = []
        for row, weight in enumerate(weights):
            further = arithmetic(operator.mul, chance, self.datum(weight))
            found += self.outcomes(work, rows | {table: row}, further)
        if len(found) > _MOST_OUTCOMES:
            raise Unsure("too many outcomes")
        return found

    def always(self, condition):
        return all(x for x, _ in self.outcomes(lambda rows: self.value(condition, {}, rows)))

    def mean(self, work):
        return total(arithmetic(operator.mul, x, p) for x, p in self.outcomes(work))

    def datum(self, datum, index=0):
        if isinstance(datum, list):
            return tuple(self.datum(item, index) for item in datum)
        if isinstance(datum, frozenset):
            return frozenset(map(self.datum, datum))
        if isinstance(datum, str) and not datum.startswith("@"):
            return self.value(tree(datum), {"i": index}, None)
        return Fraction(datum) if type(datum) is int else datum

    def entry(self, name, indices, rows):
        cell = name, tuple(whole(i) if not isinstance(i, str | frozenset) else i for i in indices)
        if cell in self.model["values"]:
            return self.datum(self.model["values"][cell])
        source = cell
        if name in self.originals and not any(cell in table[1] for table in self.model["tables"]):
            source = self.originals[name], ()
        for place, (weights, columns) in enumerate(self.model["tables"]):
            if source in columns:
                table = place if source is cell else cell
                if table not in rows:
                    raise _Unchosen(table, weights)
                return self.datum(columns[source][rows[table]])
        if source is not cell:
            return self.entry(*source, rows)
        if name not in self.model["others"]:
            raise Unsure(f"no value for {name}")
        return self.datum(self.model["others"][name], *indices[:1])

    def called(self, name, args):
        for tests, constant, slopes in self.model["functions"].get(name, ()):
            if all(self.order(args[k], self.datum(x)) in _SIGNS[s] for k, s, x in tests):
                rises = (arithmetic(operator.mul, args[k], self.datum(c)) for k, c in slopes)
                return total([self.datum(constant), *rises])
        raise Unsure(f"no value for {name}")

    def order(self, x, y):
        if isinstance(x, str | frozenset):
            return int(x != y)
        gap = arithmetic(operator.sub, x, y)
        is_rough = self.doubt is not None and not isinstance(gap, Fraction | tuple)
        if is_rough and abs(gap) < _MARGIN * self.doubt + 1e-9:
            raise Unsure("a tie of estimates")
        return int(any(map(sign, gap))) if isinstance(gap, tuple) else sign(gap)

    def members(self, node, scope, rows):
        if isinstance(node, ast.Name) and node.id == "Reals":
            self.is_sampled = True
            return _SOME_REALS
        if _is_endless(node):
            self.is_sampled = True
            return self.first_integers(node, scope, rows)[: _FIRST_TERMS // 4]
        return sorted(self.value(node, scope, rows), key=str)

    def first_integers(self, domain, scope, rows):
        if _infinite(domain.left) or _infinite(domain.right) < 0:
            raise Unsure("a range with no start")
        start = whole(self.value(domain.left, scope, rows))
        return [Fraction(start + k) for k in range(_FIRST_TERMS + max(0, -start))]

    def estimated(self, rough, fine):
        gap = abs(real(arithmetic(operator.sub, rough, fine)))
        if gap > 1e-2:
            raise Unsure("it may diverge")
        self.doubt = (self.doubt or 0) + gap
        return +real(fine)

    def integral(self, body, name, ends, scope, rows):
        sides = list(map(_infinite, ends))
        if all(sides):
            raise Unsure("two infinite ends")
        a, b = (None if _infinite(end) else self.value(end, scope, rows) for end in ends)
        start, way = (b, sides[0]) if sides[0] else (a, sides[1])
        width = way * Fraction(1) if way else arithmetic(operator.sub, b, a)

        def term(u, weight):
            stretch = 1 / (1 - u) if way else 1
            x = total([start, arithmetic(operator.mul, width, u * stretch)])
            return real(self.value(body, scope | {name: real(x)}, rows)) * real(weight * stretch**2)

        if not sign(width):
            return Fraction(0)
        sums = (sum(itertools.starmap(term, _nodes(count))) for count in (17, 26))
        return self.estimated(*(real(-width if sides[0] else width) * part for part in sums))

    def bound(self, kind, body, clauses, scope, rows):
        if not clauses:
            return self.value(body, scope, rows)
        domain = clauses[0][1]
        if _is_endless(domain) and kind not in ("all", "any"):
            members = self.first_integers(domain, scope, rows)
            parts = (
                self.over(kind, body, clauses, some, scope, rows)
                for some in (members[: -_FIRST_TERMS // 2], members)
            )
            return self.estimated(*parts)
        return self.over(kind, body, clauses, self.members(domain, scope, rows), scope, rows)

    def over(self, kind, body, clauses, members, scope, rows):
        (variable, _, tests), *rest = clauses
        scopes = [scope | {variable: x} for x in members]
        kept = [s for s in scopes if all(self.value(test, s, rows) for test in tests)]
        values = [self.bound(kind, body, rest, inner, rows) for inner in kept]
        if kind in ("all", "any", "sum", "set"):
            return {"all": all, "any": any, "sum": total, "set": frozenset}[kind](values)
        if kind != "prod":
            return extreme(-1 if kind == "min" else 1, values)
        exact = all(isinstance(x, Fraction) for x in values)
        return math.prod(values if exact else map(real, values), start=Fraction(1) if exact else 1)

    def moment(self, name, args, scope):
        def at(node):
            return lambda rows: self.value(node, scope, rows)

        first, second = at(args[0]), at(args[-1])
        if name == "E":
            return self.mean(first)
        if name == "Pr":
            joint = self.mean(lambda rows: Fraction(first(rows) & second(rows)))
            given = self.mean(lambda rows: Fraction(second(rows))) if args[1:] else Fraction(1)
            return arithmetic(operator.truediv, joint, given)
        mixed = self.mean(lambda rows: arithmetic(operator.mul, first(rows), second(rows)))
        return arithmetic(
            operator.sub, mixed, arithmetic(operator.mul, self.mean(first), self.mean(second))
        )

    def applied(self, name, nodes, scope, rows, is_call):
        if name in self.lets:
            parameters, body = self.lets[name]
            delayed = {p: (node, scope) for p, node in zip(parameters, nodes, strict=True)}
            return self.value(body, {f"={p}": arg for p, arg in delayed.items()}, rows)
        if is_call and name in _BINDERS and isinstance(nodes[0], ast.GeneratorExp):
            clauses = [(c.target.id, c.iter, c.ifs) for c in nodes[0].generators]
            return self.bound(name, nodes[0].elt, clauses, scope, rows)
        if is_call and name == "integral":
            return self.integral(nodes[0], nodes[1].id, nodes[2:], scope, rows)
        if is_call and name in ("sum", "prod"):
            clause = nodes[1].id, ast.BinOp(nodes[2], ast.BitOr(), nodes[3]), []
            return self.bound(name, nodes[0], [clause], scope, rows)
        if not is_call and name in ("E", "Var", "Cov", "Pr") and nodes:
            return self.moment(name, nodes, scope)
        if is_call and name not in self.model["functions"] and name not in _FUNCTIONS:
            raise Unsure(name)
        args = [self.value(node, scope, rows) for node in nodes]
        if not is_call:
            return self.entry(name, args, rows)
        return (
            self.called(name, args) if name in self.model["functions"] else _FUNCTIONS[name](*args)
        )

    def value(self, node, scope, rows):
        match node:
            case ast.Constant(digits):
                return Fraction(digits)
            case ast.Name(name) if name in scope:
                return scope[name]
            case ast.Name(name) if f"={name}" in scope:
                return self.value(*scope[f"={name}"], rows)
            case ast.Name("e" | "pi" as name):
                return +getattr(mpmath, name)
            case ast.Name(name):
                return self.applied(name, [], scope, rows, False)
            case ast.Subscript(ast.Name(name), index):
                indices = index.elts if isinstance(index, ast.Tuple) else [index]
                return self.applied(name, indices, scope, rows, False)
            case ast.Call(ast.Name(name), args):
                return self.applied(name, args, scope, rows, True)
            case ast.UnaryOp(op, operand):
                x = self.value(operand, scope, rows)
                return (
                    not x if isinstance(op, ast.Not) else arithmetic(operator.mul, Fraction(-1), x)
                )
            case ast.BoolOp(op, parts):
                values = [self.value(part, scope, rows) for part in parts]
                return all(values) if isinstance(op, ast.And) else any(values)
            case ast.Compare(left, ops, rest):
                values = [self.value(side, scope, rows) for side in (left, *rest)]
                return all(
                    x in y if isinstance(op, ast.In) else self.order(x, y) in _TESTS[type(op)]
                    for op, (x, y) in zip(ops, itertools.pairwise(values), strict=True)
                )
        x, y = self.value(node.left, scope, rows), self.value(node.right, scope, rows)
        if isinstance(node.op, ast.BitOr):
            if whole(y) - whole(x) > 200:
                raise Unsure("a long range")
            return frozenset(map(Fraction, range(whole(x), whole(y) + 1)))
        return (
            power(x, y)
            if isinstance(node.op, ast.Pow)
            else arithmetic(_OPERATORS[type(node.op)], x, y)
        )

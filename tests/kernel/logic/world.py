"""Random statements of the wider language, and the value of a normal form in one finite world."""

import itertools
import math
from fractions import Fraction
from random import Random

from pacsym.kernel.language.terms import number
from pacsym.kernel.logic.nodes import OUTCOMES
from pacsym.kernel.models.model import Model, Piece, Table

GIVEN = ["random X, Y", "event A", "vector u, v", "finite H, G", "function f", "k in H"]
GIVEN += ["let s = i + n", "let g(x) = sum(x*i for i in 1..m)"]
# The forms of a Number, Condition, Vector, Range, Set, Integer, Member, Binder and Quantifier:
# those that end a term, and those with parts.
_FORMS = {
    "N": (
        "x | i | j | s | X | Y[{I}] | 0 | 2 | 1/2 | a[{I}] | b[{M}]",
        "({N} + {N}) | ({N} - {N}) | {N}*{N} | {N}/({N}) | ({N})^({I}) | abs({N}) | floor({N}) "
        "| min({N}, {N}) | ind({C}) | f({N}) | g({N}) | card({R}) | card({S}) | dot({V}, {V}) "
        "| E[X*0 + {N}] | Var[X + {N}] | Cov[X, Y[1]*{N}] | Pr[A or {C}] | Pr[{C} given A] "
        "| {B}({N} for i in {R}) | {B}({N} for j in {R} if {C}) | {B}({N} for k in {S}) "
        "| {B}({N} for k in {S} if {C}) | {B}({N} for G in subsets({S})) "
        "| {B}({N} for i in {R} for j in {R} if {C})",
    ),
    "C": (
        "A | x > 0 | i <= j | X > 0 | {M} in G",
        "{N} <= {N} | {N} < {N} | {N} == {N} | {V} == {V} | {S} == {S} | {R} != {R} | {N} in {R} "
        "| {M} in {S} | {S} in subsets({S}) | (not {C}) | ({C} and {C}) | ({C} or {C}) "
        "| {Q}({C} for i in {R}) | {Q}({C} for j in {R} if {C}) | {Q}({C} for k in {S} if {C})",
    ),
    "V": ("u | v[{I}]", "({V} - {V}) | ({N})*{V} | {V}/({N}) | sum({V} for i in {R} if {C})"),
    "R": ("(1..n) | (m..n) | (0..i) | (j..2)", "({I}..{I}) | set(j for j in {R} if {C})"),
    "S": ("H | G", "set(k for k in {S} if {C})"),
    "I": ("i | j | n | m | 1 | -1", "i | n | 1 | x | {I} + {I} | card({S})"),
    "M": ("k", "k"),
    "B": ("sum | sum | prod | max | min", "sum | sum | prod | sup"),
    "Q": ("all | any", "all | any"),
}


def text_of(sort, depth, random):
    pieces = random.choice(_FORMS[sort][depth > 0].split(" | ")).replace("}", "{").split("{")
    pieces[1::2] = [
        text_of(part, depth - random.choice((1, 1, 2)), random) for part in pieces[1::2]
    ]
    return "".join(pieces)


class World:
    """Two outcomes and two coordinates. A set's code is handed out when it is first met."""

    def __init__(self, seed):
        self.seed, self.sets = seed, []
        self.weights = Random(seed).choice([(Fraction(1, 3), Fraction(2, 3)), (1, 0)])
        self.named = {"coordinates'": self.code({0, 1}), "k": 0}
        self.named |= {name: self.code(self.drawn(name, [{0}, {0, 1}])) for name in "H"}
        self.named |= {name: self.code(self.drawn(name, [(), {1}, {0, 2}])) for name in "G"}
        self.named |= {name: self.drawn(name, range(-1, 3)) for name in "ijmn"}

    def drawn(self, key, options):
        return Random(f"{self.seed} {key}").choice(options)

    def code(self, members):
        if (members := frozenset(members)) not in self.sets:
            self.sets.append(members)
        return self.sets.index(members)

    def at(self, name, *args):
        if name in self.named:
            return self.named[name]
        if name == "f":
            return 1 - args[0] if args[0] < 1 else 2
        if name in "aYv" and abs(args[0]) > 2:
            return 1
        return self.drawn((name, *map(str, args)), [-1, 0, 1, 2, Fraction(1, 2)])

    def model(self, used):
        """The same world, for the judge. A member's code is its name."""

        def datum(name, *args):
            if name in "uv":
                return tuple(number(self.at(name, *args, c)) for c in (0, 1))
            if name in "HG":
                return frozenset(map(str, self.sets[self.named[name]]))
            return "0" if name == "k" else number(self.at(name, *args))

        near = [(index,) for index in range(-2, 3)]
        cells = [(name, ()) for name in "xijmnkHGu"] + [(x, i) for x in "av" for i in near]
        values = {cell: datum(cell[0], *cell[1]) for cell in cells}
        values |= {("b", (str(k),)): datum("b", k) for k in range(3)}
        random = [("X", ()), *(("Y", index) for index in near)]
        columns = {(x, i): tuple(datum(x, *i, w) for w in (0, 1)) for x, i in random}
        columns["A", ()] = tuple(self.at("A", w) > 0 for w in (0, 1))
        one = number(1)
        falling = Piece(((0, "<", one),), one, ((0, number(-1)),))
        values, columns = ({c: x for c, x in d.items() if c[0] in used} for d in (values, columns))
        return Model(
            values,
            {"a": one, "Y": one, "v": (one, one)},
            (Table(tuple(map(number, self.weights)), columns),),
            {"f": (falling, Piece((), number(2)))} if "f" in used else {},
        )

    def members(self, domain, bound):
        return (0, 1) if domain is OUTCOMES else self.sets[int(self.value(domain, bound))]

    def value(self, node, bound=()):
        if node.op == "bound":
            return bound[int(node.label)]
        if node.op == "in":
            return self.value(node.args[0], bound) in self.members(node.args[1], bound)
        if node.args and node.args[-1].op == "lam":
            return self.ranging(node.op, node.args[0], node.args[1].args[0], bound)
        args = [self.value(arg, bound) for arg in node.args]
        match node.op:
            case "at" | "holds":
                found = self.at(node.label, *args)
                return found if node.op == "at" else found > 0
            case "+":
                return sum(Fraction(str(c)) * x for c, x in zip(node.weights, args, strict=True))
            case "range":
                return self.code(range(math.ceil(args[0]), math.floor(args[1]) + 1))
            case "subsets":
                whole = self.sets[int(args[0])]
                parts = (itertools.combinations(whole, size) for size in range(len(whole) + 1))
                return self.code(map(self.code, itertools.chain(*parts)))
        return _FUNCTIONS[node.op](*args)

    def ranging(self, op, domain, body, bound):
        values = {x: self.value(body, (x, *bound)) for x in self.members(domain, bound)}
        match op:
            case "sum" if domain is OUTCOMES:
                return sum(self.weights[w] * x for w, x in values.items())
            case "set":
                return self.code(x for x in values if values[x])
            case "sup":
                return max(values.values(), default=0)
        whole = {"sum": sum, "prod": math.prod, "all": all, "integrable": lambda _: True}[op]
        return whole(values.values())


def _power(x, y):
    if y.denominator != 1 and x >= 0:
        raise OverflowError("the value is not rational")
    return Fraction(x) ** y if y.denominator == 1 and (x or y >= 0) else 0


_FUNCTIONS = {
    "*": lambda *factors: math.prod(factors),
    "and": lambda *parts: all(parts),
    "not": lambda p: not p,
    "ind": int,
    "ge": lambda x: x >= 0,
    "eq": lambda x: x == 0,
    "integer": lambda x: x == int(x),
    "inv": lambda x: x and 1 / Fraction(x),
    "pow": _power,
    "abs": abs,
    "floor": math.floor,
    "min": min,
}

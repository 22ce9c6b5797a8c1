"""The terms of the upper layer, always in normal form. Equal terms are one object.

Every term has a value: where a function has none it is 0, and so is a series, an integral or a
supremum that does not exist. `meaning.py` says separately what must be defined. There is one
sort. A real number also stands for a finite set of integers, by a coding that is one to one on
the integers, and for an outcome, since countably many random variables tell at most continuum
many outcomes apart. A family, a function and a random variable are all Borel functions of reals.

Each constructor rewrites only by identities that hold with no side condition.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from functools import reduce
from operator import attrgetter
from weakref import WeakValueDictionary
from zlib import crc32

from flint import fmpq, fmpz

from pacsym.kernel import limits
from pacsym.kernel.caching import memoised
from pacsym.kernel.errors import Rejected, Undecided
from pacsym.kernel.language.functions import NAMED

NUMBER, TRUTH, DOMAIN, END, LAMBDA = "number", "truth", "domain", "end", "lambda"
_KINDS = {"lam": LAMBDA, "oo": END, "-oo": END}
_KINDS |= dict.fromkeys(("integers", "interval", "Outcomes"), DOMAIN)
_KINDS |= dict.fromkeys(("ge", "eq", "integer", "in", "holds", "and", "not", "all"), TRUTH)
_KINDS |= dict.fromkeys(("integrable", "independent"), TRUTH)
_UNCOUNTABLE = ("interval", "Outcomes")
_SETS = ("range", "set", "subsets")
_by_key = attrgetter("key")


def hash64(items: tuple[int, ...]) -> int:
    """`hash`, as a 64-bit CPython has it. It orders terms, and certificates depend on the order."""
    total = start = 2870177450012600261
    for item in items:
        lane = abs(item) % (2**61 - 1) * (-1 if item < 0 else 1)
        total = (total + (lane - (lane == -1)) * 14029467366897019727) % 2**64
        total = (total << 31 | total >> 33) * 11400714785074694791
    total += len(items) ^ start ^ 3527539
    return (total + 2**63) % 2**64 - 2**63


_hash = hash if hash((1, 2)) == hash64((1, 2)) else hash64


class Node:
    """`at` applies the symbol `label`, and `holds` a predicate. `+` has its weights in `label`.

    `lam` is the only binder. A variable that it binds is `bound`, numbered from the inside out.
    """

    def __init__(self, op: str, label: str, args: tuple[Node, ...], weights: Sequence[fmpq]):
        self.op, self.label, self.args, self.weights = op, label, args, weights
        self.kind = _KINDS.get(op, NUMBER)
        self.key: int = _hash((crc32(f"{op} {label}".encode()), *map(_by_key, args)))
        self.names: frozenset[str] = frozenset([label] if op in ("at", "holds") else ())
        # One bit for each bound variable whose binder is outside.
        self.loose: int = 1 << int(label) if op == "bound" else 0
        # Whether it ranges over uncountably many values, and so may not be measurable.
        self.wild: bool = op == "independent" or (op == "in" and args[1].op == "Outcomes")
        self.wild |= op in ("all", "sup") and args[0].op in _UNCOUNTABLE
        for arg in args:
            self.names = self.names if arg.names <= self.names else self.names | arg.names
            self.loose |= arg.loose >> (op == "lam")
            self.wild |= arg.wild

    @property
    def terms(self) -> Iterable[tuple[Node, fmpq]]:
        """Each monomial with its weight."""
        expect(NUMBER, self)
        return zip(self.args, self.weights, strict=True) if self.op == "+" else ((self, _UNIT),)

    @property
    def factors(self) -> tuple[Node, ...]:
        return self.args if self.op == "*" else (self,)

    @property
    def conjuncts(self) -> tuple[Node, ...]:
        expect(TRUTH, self)
        return self.args if self.op == "and" else (self,)

    @property
    def value(self) -> fmpq | None:
        """The rational number that this is, if it is one."""
        if self.op == "+" and self.args in ((), (ONE,)):
            return sum(self.weights, fmpq(0))
        return _UNIT if self is ONE else None

    def __add__(self, other: Node | int) -> Node:
        return collect((*self.terms, *_as_node(other).terms))

    def __neg__(self) -> Node:
        return self * -1

    def __sub__(self, other: Node | int) -> Node:
        return collect((*self.terms, *((m, -c) for m, c in _as_node(other).terms)))

    def __mul__(self, other: Node | fmpq | int) -> Node:
        if not isinstance(other, Node):
            return self.scaled(other)
        if self.op != "+" and other.op != "+" and self.kind == other.kind == NUMBER:
            return _times(self, other)
        pairs = list(other.terms)
        return collect((_times(m, n), c * d) for m, c in self.terms for n, d in pairs)

    def scaled(self, weight: fmpq | int) -> Node:
        return self if weight == 1 else collect((m, c * weight) for m, c in self.terms)

    def __invert__(self) -> Node:
        expect(TRUTH, self)
        return self.args[0] if self.op == "not" else _node("not", self)

    def __and__(self, other: Node) -> Node:
        return conjunction((self, other))

    def __or__(self, other: Node) -> Node:
        return ~conjunction((~self, ~other))

    def __call__(self, *values: Node) -> Node:
        return reduce(_apply, values, self)


_TABLE: WeakValueDictionary[tuple[object, ...], Node] = WeakValueDictionary()


def _node(op: str, *args: Node, label: str = "", weights: Sequence[fmpq] = ()) -> Node:
    if (node := _TABLE.get(key := (op, label, args))) is None:
        node = _TABLE[key] = Node(op, label, args, weights)
    return node


def expect(kind: str, *nodes: Node) -> None:
    for node in nodes:
        if node.kind != kind:
            raise Rejected(f"a {kind} is needed, and this is a {node.kind}")


_UNIT = fmpq(1)
ZERO, ONE, TRUE, FALSE = _node("+"), _node("*"), _node("and"), _node("not", _node("and"))
ABOVE, BELOW, OUTCOMES = _node("oo"), _node("-oo"), _node("Outcomes")
REALS, INTEGERS = _node("interval", BELOW, ABOVE), _node("integers", BELOW, ABOVE)


# Numbers: a commutative ring, in which an indicator is its own square.


def constant(value: fmpq | int) -> Node:
    return ONE.scaled(fmpq(value))


def _as_node(value: Node | int) -> Node:
    return value if isinstance(value, Node) else constant(value)


def symbol(name: str, *args: Node, op: str = "at") -> Node:
    expect(NUMBER, *args)
    return _node(op, *args, label=name)


def collect(terms: Iterable[tuple[Node, fmpq]]) -> Node:
    total: dict[Node, fmpq] = {}
    for monomial, weight in terms:
        total[monomial] = total[monomial] + weight if monomial in total else weight
        if len(total) > limits.MONOMIALS:
            raise Undecided("a term is too large")
    monomials = sorted((m for m in total if total[m]), key=_by_key)
    weights = [total[m] for m in monomials]
    if weights == [1]:
        return monomials[0]
    if any(weight.height_bits() > limits.EXACT_BITS // 16 for weight in weights):
        raise Undecided("a number is too long")
    return _node("+", *monomials, label=" ".join(map(str, weights)), weights=weights)


@memoised
def _times(left: Node, right: Node) -> Node:
    if left is ONE or right is ONE:
        return right if left is ONE else left
    added = (f for f in right.factors if f.op != "ind" or f not in left.factors)
    factors = sorted((*left.factors, *added), key=_by_key)
    if len(factors) > limits.MONOMIALS:
        raise Undecided("a term is too large")
    return _node("*", *factors) if len(factors) > 1 else factors[0]


def product(factors: Iterable[Node]) -> Node:
    return reduce(Node.__mul__, factors, ONE)


@memoised
def primitive(term: Node) -> tuple[fmpq, Node]:
    """A scale, and the term divided by it: coprime integer weights, the first of them positive."""
    top, bottom, sign = fmpz(0), fmpz(1), 0
    for monomial, weight in term.terms:
        top, bottom = top.gcd(weight.p), bottom.lcm(weight.q)
        sign = sign or (0 if monomial is ONE else 1 if weight > 0 else -1)
    scale = fmpq(top or 1, bottom) * (sign or 1)
    return scale, term * (1 / scale)


@memoised
def inverse(term: Node) -> Node:
    if (value := term.value) is not None:
        return constant(1 / value) if value else ZERO
    scale, unit = primitive(term)
    inverses = (f.args[0] if f.op == "inv" else _node("inv", f) for f in unit.factors)
    return product(inverses).scaled(1 / scale)


def function(op: str, *args: Node) -> Node:
    expect(NUMBER, *args)
    if len(args) != {"pow": 2, "pi": 0}.get(op, len(NAMED[op].parameters) if op in NAMED else -1):
        raise Rejected(f"{op[:20]!r} is no function of {len(args)} arguments")
    match op, args:
        case "pow", (base, exponent):
            q = exponent.value
            if q is not None and q.q == 1 and abs(q) * max(len(base.weights), 2) <= 24:
                return product([base if q > 0 else inverse(base)] * abs(int(q.p)))
            if base.op == "exp":
                return function("exp", base.args[0] * exponent)
            if q == fmpq(1, 2):
                return function("sqrt", base)
        case "abs", (x,):
            scale, unit = primitive(x)
            return constant(abs(x.value)) if x.value is not None else _node(op, unit) * abs(scale)
        case "max" | "min", _:
            args = tuple(sorted(args, key=_by_key))
        case "exp" | "log", (x,) if x is (ZERO if op == "exp" else ONE):
            return ONE - x
    return _node(op, *args)


@memoised
def indicator(condition: Node) -> Node:
    expect(TRUTH, condition)
    if condition.op == "not":
        return ONE - indicator(condition.args[0])
    if condition.op == "and":
        return product(map(indicator, condition.args))
    return _node("ind", condition)


# Conditions.


def conjunction(conditions: Iterable[Node]) -> Node:
    parts = sorted({part for condition in conditions for part in condition.conjuncts}, key=_by_key)
    if FALSE in parts or any(part.op == "not" and part.args[0] in parts for part in parts):
        return FALSE
    return parts[0] if len(parts) == 1 else _node("and", *parts)


@memoised
def nonnegative(term: Node) -> Node:
    if (value := term.value) is not None:
        return TRUE if value >= 0 else FALSE
    return _node("ge", term * (1 / abs(primitive(term)[0])))


@memoised
def zero(term: Node) -> Node:
    if (value := term.value) is not None:
        return FALSE if value else TRUE
    return _node("eq", primitive(term)[1])


def integer(term: Node) -> Node:
    expect(NUMBER, term)
    if (value := term.value) is not None:
        return TRUE if value.q == 1 else FALSE
    return TRUE if term.op in (*_SETS, "floor", "ceil", "ind") else _node("integer", term)


@memoised
def member(x: Node, domain: Node) -> Node:
    expect(NUMBER, x)
    match domain.op, domain.args:
        case "range" | "integers" | "interval", (low, high):
            above = TRUE if low is BELOW else nonnegative(x - low)
            below = TRUE if high is ABOVE else nonnegative(high - x)
            return conjunction((above, below, TRUE if domain.op == "interval" else integer(x)))
        case "set", (base, condition):
            return member(x, base) & condition(x)
        case "subsets", (base,):
            inside = member(_node("bound", label="0"), shift(base, 1))
            return integer(x) & binder("all", x, _node("lam", inside))
    expect(DOMAIN if domain is OUTCOMES else NUMBER, domain)
    return _node("in", x, domain)


# Domains and binders. A domain that is a number is a finite set.


def between(op: str, low: Node, high: Node) -> Node:
    """The reals (`interval`) or the integers (any other `op`) from low to high."""
    expect(NUMBER, *(end for end in (low, high) if end.kind != END))
    is_finite = END not in (low.kind, high.kind)
    if low is ABOVE or high is BELOW or (is_finite and nonnegative(high - low) is FALSE):
        return EMPTY
    return _node(op if op == "interval" else "range" if is_finite else "integers", low, high)


EMPTY = _node("range", ONE, ZERO)


@memoised
def binder(op: str, domain: Node, lam: Node) -> Node:
    """`sum` integrates by the domain's own measure: counting, Lebesgue's, or the probability."""
    expect(LAMBDA, lam)
    expect(DOMAIN if domain.kind == DOMAIN and op != "set" else NUMBER, domain)
    expect(TRUTH if op in ("all", "set") else NUMBER, body := lam.args[0])
    if op in ("sum", "integrable") and domain.op in _UNCOUNTABLE and lam.wild:
        raise Rejected("an integrand cannot range over uncountably many values")
    if domain.op == "set" and op in ("all", "sum", "set"):
        domain, test = domain.args[0], domain.args[1].args[0]
        if op == "sum":
            body = indicator(test) * body
        else:
            body = ~test | body if op == "all" else test & body
        return binder(op, domain, _node("lam", body))
    if op == "all":
        parts = body.conjuncts if domain is not EMPTY else ()
        return conjunction(_node(op, domain, _node("lam", part)) for part in parts)
    if op == "integrable":
        has_finite_measure = not any(end.kind == END for end in domain.args)
        if domain.kind == NUMBER or body is ZERO or (has_finite_measure and not body.loose & 1):
            return TRUE
        return _node(op, domain, _node("lam", primitive(body)[1]))
    return _sum(domain, body) if op == "sum" else _node(op, domain, lam)


def _sum(domain: Node, body: Node) -> Node:
    """A constant factor always comes out, but only a finite sum always splits."""
    if domain is EMPTY or (domain is OUTCOMES and not body.loose & 1):
        return ZERO if domain is EMPTY else shift(body, -1)
    if domain.kind == DOMAIN and len(list(body.terms)) > 1:
        scale, unit = primitive(body)
        return _node("sum", domain, _node("lam", unit)).scaled(scale)
    terms: list[tuple[Node, fmpq]] = []
    for monomial, weight in body.terms:
        outer = shift(product(f for f in monomial.factors if not f.loose & 1), -1)
        inner = _node("lam", product(f for f in monomial.factors if f.loose & 1))
        terms += ((m, c * weight) for m, c in (outer * _node("sum", domain, inner)).terms)
    return collect(terms)


def make(op: str, label: str, args: Sequence[Node]) -> Node:
    """The normal form of any node. Raises Rejected if the arguments are of the wrong kinds."""
    return _made(op, label, tuple(args))


@memoised
def _made(op: str, label: str, args: tuple[Node, ...]) -> Node:
    match op, args:
        case "+", _:
            weights = zip(args, map(fmpq, label.split()), strict=True)
            return collect((m, c * weight) for arg, weight in weights for m, c in arg.terms)
        case "*" | "and", _:
            return product(args) if op == "*" else conjunction(args)
        case "at" | "holds", _:
            return symbol(label, *args, op=op)
        case "bound", () if 0 <= int(label) < limits.TERM_HEIGHT:
            return _node(op, label=str(int(label)))
        case "oo" | "-oo" | "Outcomes", ():
            return _node(op)
        case "lam", (body,) if body.kind in (NUMBER, TRUTH, LAMBDA):
            return _node(op, body)
        case "subsets", (base,) if base.kind == NUMBER:
            return _node(op, base)
        case "independent", _ if not any(arg.wild for arg in args):
            expect(LAMBDA, *args)
            return _node(op, *sorted(args, key=_by_key))
        case "in", (x, domain):
            return member(x, domain)
        case "range" | "integers" | "interval", (low, high):
            return between(op, low, high)
        case "sum" | "prod" | "sup" | "all" | "set" | "integrable", (domain, lam):
            return binder(op, domain, lam)
        case _, (x,) if op in _UNARY:
            return _UNARY[op](x)
    return function(op, *args)


_UNARY: dict[str, Callable[[Node], Node]] = {
    "inv": inverse,
    "ind": indicator,
    "not": Node.__invert__,
    "ge": nonnegative,
    "eq": zero,
    "integer": integer,
}


# Substitution. Bound variables have no names, so nothing can be captured.

_Leaf = Callable[[Node, list[Node], int], Node | None]


def _rebuilt(root: Node, touches: Callable[[Node, int], object], leaf: _Leaf) -> Node:
    done: dict[tuple[Node, int], Node] = {}

    def visit(node: Node, depth: int) -> Node:
        if not touches(node, depth):
            return node
        if (node, depth) not in done:
            args = [visit(arg, depth + (node.op == "lam")) for arg in node.args]
            done[node, depth] = leaf(node, args, depth) or make(node.op, node.label, args)
        return done[node, depth]

    return visit(root, 0)


@memoised
def shift(node: Node, by: int) -> Node:
    """The same term under `by` more binders. With fewer, it must not mention those it leaves."""

    def leaf(part: Node, args: list[Node], depth: int) -> Node | None:
        return make("bound", str(int(part.label) + by), ()) if part.op == "bound" else None

    return _rebuilt(node, lambda part, depth: part.loose >> depth, leaf) if by else node


@memoised
def _apply(lam: Node, value: Node) -> Node:
    def leaf(part: Node, args: list[Node], depth: int) -> Node | None:
        if part.op != "bound":
            return None
        is_own = int(part.label) == depth
        return shift(value, depth) if is_own else make("bound", str(int(part.label) - 1), ())

    expect(LAMBDA, lam)
    expect(NUMBER, value)
    return _rebuilt(lam.args[0], lambda part, depth: part.loose >> depth, leaf)


@memoised
def abstract(variable: Node, body: Node) -> Node:
    """The function that takes a variable to a body, in which no bound variable is loose."""
    if variable.op != "at" or variable.args or body.loose:
        raise Rejected("only a variable can be bound")

    def leaf(part: Node, args: list[Node], depth: int) -> Node | None:
        return make("bound", str(depth), ()) if part is variable else None

    return make("lam", "", [_rebuilt(body, lambda part, _: variable.label in part.names, leaf)])


def replace(node: Node, values: Mapping[str, Node]) -> Node:
    """Put values for symbols: a number, a condition, or a function of the symbol's arguments."""

    def leaf(part: Node, args: list[Node], depth: int) -> Node | None:
        if part.op not in ("at", "holds") or part.label not in values:
            return None
        expect(part.kind, result := values[part.label](*args))
        return result

    return _rebuilt(node, lambda part, _: not part.names.isdisjoint(values), leaf)


_open_binders = ContextVar("open binders", default=0)


def lam(body: Callable[[Node], Node]) -> Node:
    """A function of one variable. No certificate can write the name that it has meanwhile."""
    variable, outer = symbol(f"#{_open_binders.get()}"), _open_binders.set(_open_binders.get() + 1)
    try:
        return abstract(variable, body(variable))
    finally:
        _open_binders.reset(outer)


def over(op: str, domain: Node, body: Callable[[Node], Node]) -> Node:
    if op == "any":
        return ~over("all", domain, lambda x: ~body(x))
    return binder(op, domain, body if isinstance(body, Node) else lam(body))


def subnodes(*roots: Node) -> Iterator[Node]:
    """Each part once, parents first."""
    seen, pending = set(), list(reversed(roots))
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            yield node
            pending += reversed(node.args)

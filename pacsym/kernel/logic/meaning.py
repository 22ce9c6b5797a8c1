"""What a statement means in the upper layer: its givens and its claim, each defined and true.

A random variable gets the outcome as its last argument, and a vector its coordinate. So `E` is a
sum over the outcomes, `dot` is one over the coordinates, and what keeps a bound variable in its
scope also keeps a fact about one outcome from being used at another.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Self

from flint import fmpq

from pacsym.kernel.errors import InputError
from pacsym.kernel.language.functions import RECORDS
from pacsym.kernel.language.parser import parse_formula
from pacsym.kernel.language.sorts import MOMENTS, REAL, VECTOR, Signature, is_infinite
from pacsym.kernel.language.terms import (
    INFINITY,
    SIGNS,
    App,
    Bind,
    Num,
    Term,
    Var,
    binding,
    subterms,
    variables,
)
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import (
    INTEGERS,
    ONE,
    OUTCOMES,
    REALS,
    TRUE,
    ZERO,
    Node,
    conjunction,
    function,
    indicator,
    integer,
    inverse,
    nonnegative,
    over,
    symbol,
    zero,
)

# The set of coordinates. No user's name has a prime.
COORDINATES = symbol("coordinates'")
_SHAPES = {
    "convex": "all(f(s*x + (1 - s)*y) <= s*f(x) + (1 - s)*f(y) {} for s in interval(0, 1))",
    "concave": "all(f(s*x + (1 - s)*y) >= s*f(x) + (1 - s)*f(y) {} for s in interval(0, 1))",
    "increasing": "all(f(x) <= f(y) {} if x <= y)",
    "decreasing": "all(f(x) >= f(y) {} if x <= y)",
    "lipschitz": "all(abs(f(x) - f(y)) <= K*abs(x - y) {})",
}


@dataclass(frozen=True)
class Scope:
    """A place in a term: the variables bound there, the outcome and the coordinate."""

    signature: Signature
    values: Mapping[str, Node] = field(default_factory=dict)
    sorts: Mapping[str, str] = field(default_factory=dict)
    outcomes: tuple[Node, ...] = ()
    coordinate: Node = ZERO

    def bound(self, name: str, value: Node, sort: str = REAL) -> Self:
        values, sorts = {**self.values, name: value}, {**self.sorts, name: sort}
        return replace(self, values=values, sorts=sorts)

    def at(self, outcome: Node) -> Self:
        return replace(self, outcomes=(*self.outcomes, outcome))

    def sentence(self, condition: Term) -> Node:
        """The condition is defined and true, at every outcome unless one is fixed."""
        return self.everywhere(lambda scope: scope.defined(condition) & scope.value(condition))

    def everywhere(self, condition: Callable[[Scope], Node]) -> Node:
        if self.outcomes or not self.signature.random:
            return condition(self)
        return _for_each(OUTCOMES, lambda outcome: condition(self.at(outcome)))

    def value(self, term: Term) -> Node:
        if isinstance(term, Num):
            return nodes.constant(fmpq(term.value.numerator, term.value.denominator))
        if isinstance(term, Var):
            return self.values.get(term.name) or self._entry(term.name, [])
        if bind := binding(term):
            return self._bound(bind)
        if is_infinite(term):
            return nodes.ABOVE if term == INFINITY else nodes.BELOW
        match term.op, term.args:
            case "entry" | "call", (Var(name), *indices):
                return self._entry(name, list(map(self.value, indices)))
            case "==" | "!=", (x, y) if self._is_vector(x) or self._is_vector(y):
                same = self._along("all", lambda scope: zero(scope.value(x) - scope.value(y)))
                return same if term.op == "==" else ~same
            case "dot", (x, y):
                return self._along("sum", lambda scope: scope.value(x) * scope.value(y))
            case "norm", (x,):
                return function("sqrt", self.value(App("dot", (x, x))))
            case "defined", (x,):
                return self._at_each_coordinate(term) if self._is_vector(x) else self.defined(x)
            case "bounded", (x,):
                return bounded(OUTCOMES, lambda outcome: self.at(outcome).value(x))
            case "fixed", (x,):
                return replace(self, outcomes=self.outcomes[:-1]).value(x)
            case op, _ if op in MOMENTS:
                *_, last = means = [over("sum", OUTCOMES, f) for f in self._integrands(term)]
                return last * inverse(means[0]) if op == "Pr" and len(means) > 1 else last
        return _applied(term.op, list(map(self.value, term.args)))

    def _entry(self, name: str, indices: list[Node]) -> Node:
        sort = self.signature.sorts.get(name)
        if name in self.signature.random:
            if not self.outcomes:
                raise InputError(f"{name} is random, and no outcome is fixed here")
            indices.append(self.outcomes[-1])
        indices += [self.coordinate] if sort == VECTOR else []
        return symbol(name, *indices, op="holds" if sort == "condition" else "at")

    def _is_vector(self, term: Term) -> bool:
        sorts = self.signature.sorts.values()
        return VECTOR in sorts and self.signature.sort(term, self.sorts) == VECTOR

    def _along(self, op: str, body: Callable[[Scope], Node]) -> Node:
        return over(op, COORDINATES, lambda coordinate: body(replace(self, coordinate=coordinate)))

    def _integrands(self, moment: App) -> list[Node]:
        """The functions of the outcome whose means a moment needs. The moment's own is last."""
        parts = [nodes.lam(lambda w, x=x: self.at(w).value(x)) for x in moment.args]  # type: ignore[misc]
        first, second = parts[0], parts[-1]
        if moment.op == "Pr":
            both = nodes.lam(lambda w: indicator(first(w) & second(w)))
            return [nodes.lam(lambda w: indicator(second(w))), both][-len(parts) :]
        if moment.op == "E":
            return parts
        x, y = (over("sum", OUTCOMES, part) for part in (first, second))
        return [*parts, nodes.lam(lambda w: (first(w) - x) * (second(w) - y))]

    def _inside(self, bind: Bind, part: Callable[[Scope], Node]) -> Node:
        ranged = bind.kind == "integral" or not self.signature.sorts
        sort = REAL if ranged else self.signature.element(bind.domain, self.sorts)
        return nodes.lam(lambda x: part(self.bound(bind.variable, x, sort)))

    def _parts(self, bind: Bind) -> tuple[Node, Node, Node]:
        """The domain, and the filter and the body as functions."""
        test = self._inside(bind, lambda inner: inner.value(bind.filter) if bind.filter else TRUE)
        return self.value(bind.domain), test, self._inside(bind, lambda s: s.value(bind.body))

    def _ways(self, bind: Bind) -> list[Node]:
        """An integral is that over the interval forwards less that backwards: one is empty."""
        low, high = map(self.value, bind.term.args[2:])
        return [nodes.between("interval", low, high), nodes.between("interval", high, low)]

    def _bound(self, bind: Bind) -> Node:
        domain, test, body = self._parts(bind)
        match bind.kind:
            case "all":
                return over("all", domain, lambda x: ~test(x) | body(x))
            case "any":
                return over("any", domain, lambda x: test(x) & body(x))
            case "sum":
                return over("sum", domain, lambda x: indicator(test(x)) * body(x))
            case "integral":
                forwards, backwards = (over("sum", way, body) for way in self._ways(bind))
                return forwards - backwards
            case "set":
                return over("set", domain, test)
        domain = over("set", domain, test) if bind.filter else domain
        if bind.kind == "minimum":
            return -over("sup", domain, lambda x: -body(x))
        return over("prod" if bind.kind == "prod" else "sup", domain, body)

    def defined(self, term: Term) -> Node:
        """Exactly where the term has a value: a given assumes this, and a claim must show it."""
        if not isinstance(term, App) or term.op == "defined":
            return TRUE
        if bind := binding(term):
            return self._bound_defined(bind)
        if term.op == "fixed":
            return replace(self, outcomes=self.outcomes[:-1]).defined(term.args[0])
        if term.op in (*MOMENTS, "bounded"):
            inside = self.inside_defined(term)
            if term.op == "Pr" and len(term.args) > 1:
                return inside & ~zero(over("sum", OUTCOMES, self._integrands(term)[0]))
            means = self._integrands(term) if term.op in ("E", "Var", "Cov") else []
            return conjunction([inside, *(over("integrable", OUTCOMES, f) for f in means)])
        if term.op in ("dot", "norm", "==", "!=") and any(map(self._is_vector, term.args)):
            return self._at_each_coordinate(term)
        needs = [self._each(term)]
        if term.op == "range":
            needs += [integer(self.value(end)) for end in term.args if not is_infinite(end)]
        elif term.op == "entry":
            sorts = zip(
                term.args[1:], self.signature.arguments[variables(term.args[0])[0]], strict=True
            )
            needs += [integer(self.value(index)) for index, sort in sorts if sort == REAL]
        elif term.op in RECORDS:
            needs.append(domain_of(term.op, list(map(self.value, term.args))))
        return conjunction(needs)

    def inside_defined(self, moment: App) -> Node:
        return _for_each(OUTCOMES, lambda outcome: self.at(outcome)._each(moment))

    def _at_each_coordinate(self, term: App) -> Node:
        return _for_each(COORDINATES, lambda c: replace(self, coordinate=c)._each(term))

    def _each(self, term: App) -> Node:
        return conjunction(map(self.defined, term.args))

    def _bound_defined(self, bind: Bind) -> Node:
        domain, test, body = self._parts(bind)
        tested = self._inside(bind, lambda s: s.defined(bind.filter) if bind.filter else TRUE)
        valued = self._inside(bind, lambda inner: inner.defined(bind.body))
        if bind.kind == "integral":
            ends = list(map(self.value, limits := bind.term.args[2:]))
            finite = [end for end in ends if end.kind == nodes.NUMBER]

            def inside(x: Node) -> Node:
                return reduce(Node.__or__, (zero(x - end) for end in finite), valued(x))

            ways = self._ways(bind)
            needs = [over("all", way, inside) & over("integrable", way, body) for way in ways]
            return conjunction([*map(self.defined, limits), *needs])
        needs = [self.defined(bind.domain), over("all", domain, tested)]
        needs.append(over("all", domain, lambda x: ~test(x) | valued(x)))
        if bind.kind in ("sum", "prod") and domain.kind == nodes.DOMAIN:
            shift = int(bind.kind == "prod")
            summand = nodes.lam(lambda x: indicator(test(x)) * (body(x) - shift))
            needs.append(over("integrable", domain, summand))
        if bind.kind in ("maximum", "minimum", "sup"):
            needs.append(over("any", domain, test))
        if bind.kind == "sup" and domain.kind == nodes.DOMAIN:
            below = nodes.lam(
                lambda top: nodes.lam(lambda x: ~test(x) | nonnegative(top - body(x)))
            )
            needs.append(over("any", REALS, lambda top: over("all", domain, below(top))))
        return conjunction(needs)

    def family(self, name: str) -> Node:
        """A random name as a function of its indices and the outcome. An event is 0 or 1."""

        def entry(*args: Node) -> Node:
            value = self.at(args[-1])._entry(name, list(args[:-1]))
            return indicator(value) if value.kind == nodes.TRUTH else value

        return curried(len(self.signature.arguments.get(name, ())) + 1, entry)

    def declared(self, declaration: App) -> Node:
        word, names = declaration.op, [arg.name for arg in declaration.args if isinstance(arg, Var)]
        if word in ("finite", "nonempty"):
            sets = list(map(symbol, names))
            members = [over("any", s, lambda _: TRUE) for s in sets if word == "nonempty"]
            return conjunction([*map(integer, sets), *members])
        if word == "vector":
            return integer(COORDINATES)
        if word == "independent":
            return nodes.make(word, "", list(map(self.family, names)))
        if word == "iid":
            copies, original = map(self.family, names)

            def is_copy(*indices: Node) -> Node:
                entry = copies(*indices)
                taken = nodes.lam(lambda v: over("any", OUTCOMES, lambda w: zero(v - original(w))))
                return alike(entry, original) & over("all", OUTCOMES, lambda w: taken(entry(w)))

            independent = nodes.make("independent", "", [copies])
            return independent & for_all_indices(arity(copies) - 1, is_copy)
        if word == "lipschitz":
            constant = declaration.args[1]
            return self.everywhere(
                lambda s: s.defined(constant) & shape(word, names[0], s.value(constant))
            )
        if word in ("constant", "tends"):
            raise InputError("this given belongs with a claim about O, Omega or Theta")
        return conjunction(shape(word, name) for name in names if word in _SHAPES)

    def whole(self, name: str) -> Node:
        """What it means for a name to be listed among the integers."""

        def entries(scope: Scope) -> Node:
            count = len(self.signature.arguments.get(name, ()))
            return for_all_indices(count, lambda *args: integer(scope._entry(name, list(args))))

        return self.everywhere(entries)


def _for_each(domain: Node, condition: Callable[[Node], Node]) -> Node:
    """For a domain that has a member: `all`, on those conjuncts that mention the variable."""
    parts = [nodes.make("lam", "", [part]) for part in nodes.lam(condition).args[0].conjuncts]
    return conjunction(over("all", domain, f) if f.args[0].loose else f(ZERO) for f in parts)


def _applied(op: str, args: list[Node]) -> Node:
    match op, args:
        case "add" | "sub", [x, y]:
            return x + y if op == "add" else x - y
        case "mul" | "div", [x, y]:
            return x * (y if op == "mul" else inverse(y))
        case "neg", [x]:
            return -x
        case "e" | "Reals", []:
            return function("exp", ONE) if op == "e" else REALS
        case "or", _:
            return reduce(Node.__or__, args)
        case "max" | "min", _:
            return reduce(lambda x, y: function(op, x, y), args)
        case "card", [domain]:
            return over("sum", domain, lambda _: ONE)
        case sign, [x, y] if sign in SIGNS:
            return relation(x, sign, y)
        case "O" | "Omega" | "Theta", _:
            raise InputError(f"{op}(...) can only stand in a claim such as f <= t + {op}(g)")
    return nodes.make(op, "", args)


def relation(left: Node, sign: str, right: Node) -> Node:
    if sign in ("==", "!="):
        return zero(left - right) if sign == "==" else ~zero(left - right)
    weak = nonnegative(left - right if sign in (">=", "<") else right - left)
    return weak if "=" in sign else ~weak


def domain_of(op: str, args: Sequence[Node]) -> Node:
    """Where a function has a value, by its record."""
    if not (record := RECORDS[op]).domain:
        return TRUE
    scope = Scope(Signature(), dict(zip(record.parameters, args, strict=True)))
    return scope.value(parse_formula(record.condition).condition)


def shape(word: str, name: str, constant: Node = ZERO) -> Node:
    """The definition of a convex, a monotone or a Lipschitz function."""
    text = _SHAPES[word].format("for x in Reals for y in Reals")
    template = Scope(Signature()).value(parse_formula(text, frozenset("f")).condition)
    return nodes.replace(template, {"f": nodes.lam(lambda x: symbol(name, x)), "K": constant})


def bounded(domain: Node, body: Callable[[Node], Node]) -> Node:
    def within(top: Node) -> Node:
        return over("all", domain, lambda x: nonnegative(top - function("abs", body(x))))

    return over("any", REALS, within)


def alike(first: Node, second: Node) -> Node:
    """Two random variables have the same distribution function."""

    def chance(variable: Node, level: Node) -> Node:
        return over("sum", OUTCOMES, lambda w: indicator(nonnegative(level - variable(w))))

    return over("all", REALS, lambda level: zero(chance(first, level) - chance(second, level)))


def arity(value: Node) -> int:
    return 1 + arity(value.args[0]) if value.op == "lam" else 0


def curried(count: int, body: Callable[..., Node]) -> Node:
    return (
        nodes.lam(lambda x: curried(count - 1, lambda *rest: body(x, *rest))) if count else body()
    )


def for_all_indices(count: int, condition: Callable[..., Node]) -> Node:
    if not count:
        return condition()
    return over(
        "all", INTEGERS, lambda i: for_all_indices(count - 1, lambda *js: condition(i, *js))
    )


def hypotheses(signature: Signature, integers: Sequence[str]) -> list[Node]:
    scope = Scope(signature)
    declared = map(scope.declared, signature.declarations)
    return [*map(scope.whole, integers), *declared, *map(scope.sentence, signature.given)]


def proviso(signature: Signature, text: str) -> tuple[Node, Node]:
    """What `E[t] is finite for i in D` assumes, and what is still to prove: that t is defined."""
    mean, found, ranges = text.partition(" is finite")
    written = f"all(defined({mean}){ranges})" if ranges else f"defined({mean})"
    declared = frozenset([*signature.functions, *signature.lets])
    condition = signature.expand(parse_formula(written, declared).condition)
    signature.require(condition, "condition", {})

    def under(scope: Scope, term: Term, part: Callable[[Scope, App], Node]) -> Node:
        if (bind := binding(term)) and bind.kind == "all":
            test = scope._parts(bind)[1]
            body = scope._inside(bind, lambda inner: under(inner, bind.body, part))
            return over("all", scope.value(bind.domain), lambda x: ~test(x) | body(x))
        match term:
            # A finite model meets such a proviso, so it cannot hide a counterexample.
            case App("defined", (App("E", _) as moment,)) if found and not any(
                is_infinite(t) or (isinstance(t, App) and t.op == "integral")
                for t in subterms(moment)
            ):
                return part(scope, moment)
        raise InputError(f"{text[:80]!r} is no proviso: write E[...] is finite for i in 1..n")

    scope = Scope(signature)
    finite = under(scope, condition, lambda s, e: over("integrable", OUTCOMES, s._integrands(e)[0]))
    return finite, under(scope, condition, Scope.inside_defined)

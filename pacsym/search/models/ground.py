"""From a statement and a shape to a tape. An equation that defines an entry gives its value."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import combinations
from typing import Any

from pacsym.kernel.language.parser import SHAPES
from pacsym.kernel.language.sorts import MOMENTS, REAL, VECTOR, is_infinite
from pacsym.kernel.language.terms import (
    BINDERS,
    App,
    Bind,
    Num,
    Term,
    Var,
    binding,
    subterms,
    variables,
)
from pacsym.search.models import endless
from pacsym.search.models.curves import beside
from pacsym.search.models.names import Names, Scope, Value
from pacsym.search.models.shapes import Shape, Survey, is_continuum
from pacsym.search.models.tape import Node, Tape, Unfit

_STEPS_PER_VISIT = 10
_LONGEST_RANGE = 1100


class _NoValue(Exception):
    """An index or the end of a range is no integer."""


class Ground(Names):
    def __init__(self, tape: Tape, survey: Survey, shape: Shape) -> None:
        super().__init__(tape, survey, shape)
        # The truth that is sought of the condition at hand.
        self.wanted: bool | None = True
        self._moments: dict[object, Node] = {}

    def run(self) -> None:
        tape, early, late = self.tape, self.survey.early, self.survey.late
        if late:  # Beyond the probes, a given about all reals would go untried.
            tape.reach = 10.5
        try:
            for fact in early:
                self.space.outcomes(partial(self.assume, fact, {}))
            self.wanted = False
            try:
                truths = self.space.outcomes(partial(self.value, self.signature.claim, {}))
                tape.claim = tape.fold("and", [truth for _, truth in truths])
            except _NoValue:
                tape.claim = tape.missing
            self.wanted = True
            for fact in late:
                self.space.outcomes(partial(self.assume, fact, {}))
            for declaration in self.signature.declarations:
                self._declare(declaration)
        except _NoValue:
            raise Unfit from None

    def _declare(self, declaration: App) -> None:
        """Give a value to what only a declaration mentions."""
        names = variables(*declaration.args[: 1 if declaration.op == "lipschitz" else None])
        if declaration.op == "iid":
            self.space.outcomes(partial(self.value, declaration.args[1], {}))
        for name in names if declaration.op in SHAPES else ():
            self.call(name, (self.tape.zero,))

    def assume(self, fact: Term, scope: Scope) -> None:
        bind = binding(fact)
        if isinstance(fact, App) and fact.op == "and":
            for part in self.survey.in_order(fact):
                self.assume(part, scope)
        elif bind and bind.kind == "all" and not bind.filter and not _is_endless(bind):
            for x in self.elements(bind.domain, scope):
                self.assume(bind.body, {**scope, bind.variable: x})
        elif not (isinstance(fact, App) and fact.op == "==" and self.defines(fact, scope)):
            self.tape.assume(self.value(fact, scope))

    def defines(self, equation: App, scope: Scope) -> bool:
        """Let one side be the other's value, if it is a cell that has none yet."""
        for own, other in (equation.args, equation.args[::-1]):
            match own:
                case Var(name) | App("entry", (Var(name), *_)) if name not in scope:
                    sort = self.signature.sorts.get(name, REAL)
                    fixed = name in self.survey.structural or name in self.survey.integers
                    steady = name in self.signature.random or not self.signature.is_random(other)
                    if fixed or not steady or sort not in (REAL, VECTOR):
                        continue
                    value = self.value(other, scope)
                    index = own.args[1:] if isinstance(own, App) else ()
                    cell = name, tuple(self.element(self.value(i, scope)) for i in index)
                    if value in self.tape.rough or self.is_far(cell):
                        continue
                    home, key = self.place(cell)
                    if key not in home:
                        home[key] = self.coordinates(value) if sort == VECTOR else value
                        if sort == REAL and self.tape.nodes[value][0] not in ("number", "unknown"):
                            self.tape.assume(self.tape.apply("==", value, value))
                        return True
        return False

    def element(self, x: Value) -> Any:
        if isinstance(x, int) and (x := self.tape.integer(x)) is None:
            raise _NoValue
        return x

    def elements(self, domain: Term, scope: Scope) -> list[Value]:
        match domain:
            case App("range", ends):
                first, last = (self.element(self.value(end, scope)) for end in ends)
                return self.span(first, last)
            case App("subsets", (inner,)):
                items = [self.element(x) for x in self.elements(inner, scope)]
                if 2 ** len(items) > self.tape.most_nodes / 8:
                    raise Unfit
                return [frozenset(c) for k in range(len(items) + 1) for c in combinations(items, k)]
        items = sorted(self.value(domain, scope), key=repr)
        return [self.tape.number(x) if isinstance(x, int) else x for x in items]

    def span(self, first: int, last: int) -> list[Node]:
        if last - first > _LONGEST_RANGE:
            raise Unfit
        return [self.tape.number(k) for k in range(first, last + 1)]

    def value(self, term: Term, scope: Scope) -> Value:
        tape = self.tape
        if isinstance(term, Var):
            return scope[term.name] if term.name in scope else self.entry(term.name, ())
        if isinstance(term, Num):
            return tape.number(term.value)
        tape.budget.spend(_STEPS_PER_VISIT)
        op = term.op
        if op in _SPECIAL:
            return _SPECIAL[op](self, term, scope)
        args = [self.value(arg, scope) for arg in term.args]
        if op in ("==", "!="):
            return self.same(*args) if op == "==" else tape.apply("not", self.same(*args))
        if op in ("dot", "norm"):
            pairs = zip(self.coordinates(args[0]), self.coordinates(args[-1]), strict=True)
            product = tape.fold("add", [tape.apply("mul", *pair) for pair in pairs])
            return product if op == "dot" else tape.apply("sqrt", product)
        if op == "card":
            return tape.number(len(args[0]))
        if op == "integer":
            return tape.apply("==", tape.apply("floor", args[0]), args[0])
        if args and (type(args[0]) is tuple or type(args[-1]) is tuple):
            rows = zip(*map(self.coordinates, args), strict=True)
            return tuple(tape.apply(op, *row) for row in rows)
        return tape.fold(op, args) if len(args) > 2 else tape.apply(op, *args)

    def same(self, x: Value, y: Value) -> Node:
        tape = self.tape
        if isinstance(x, str | frozenset):
            return tape.true if x == y else tape.false
        if isinstance(x, int) and isinstance(y, int):
            return tape.apply("==", x, y)
        return tape.fold("and", list(map(self.same, self.coordinates(x), self.coordinates(y))))

    def _lookup(self, term: App, scope: Scope) -> Value:
        name, args = term.args[0].name, [self.value(arg, scope) for arg in term.args[1:]]  # type: ignore[union-attr]
        if term.op == "call":
            return self.call(name, tuple(args))
        return self.entry(name, tuple(map(self.element, args)))

    def _turned(self, term: App, scope: Scope) -> Node:
        saved = self.wanted
        self.wanted = None if saved is None or term.op == "ind" else not saved
        result = self.tape.apply(term.op, self.value(term.args[0], scope))
        self.wanted = saved
        return result

    def _contains(self, term: App, scope: Scope) -> Node:
        tape, x, domain = self.tape, self.value(term.args[0], scope), term.args[1]
        if not (isinstance(domain, App) and domain.op in ("range", "interval", "Reals")):
            return tape.fold(
                "or", [self.same(x, y) for y in self.elements(domain, scope)], tape.false
            )
        ends = zip((">=", "<="), domain.args, strict=False)
        needs = [
            tape.apply(sign, x, self.value(end, scope))
            for sign, end in ends
            if not is_infinite(end)
        ]
        needs += [tape.apply("==", tape.apply("floor", x), x)] * (domain.op == "range")
        return tape.fold("and", needs, tape.true)

    def _listed(self, term: App, scope: Scope) -> Value:
        return frozenset(map(self.element, self.elements(term, scope)))

    def _moment(self, term: App, scope: Scope) -> Node:
        if (
            key := (id(term), *(scope.get(name) for name in self.survey.names_in(term)))
        ) in self._moments:
            return self._moments[key]
        tape, do, saved, self.wanted = self.tape, self.tape.apply, self.wanted, None
        rows = self.space.outcomes(lambda: [self.value(arg, scope) for arg in term.args])
        self.wanted = saved

        def mean(of: Callable[[list[Node]], Node]) -> Node:
            # Outcomes with the same value are taken together, which shortens the tape.
            weights: dict[Node, Counter[Node]] = {}
            for weight, row in rows:
                weights.setdefault(of(row), Counter())[weight] += 1
            if len(weights) == 1:
                return next(iter(weights))
            weights.pop(tape.zero, None)
            return tape.fold("add", [do("mul", total(counts), x) for x, counts in weights.items()])

        def total(counts: Counter[Node]) -> Node:
            return tape.fold("add", [do("mul", tape.number(k), w) for w, k in counts.items()])

        if term.op == "Pr":
            result = mean(lambda row: do("ind", tape.fold("and", row)))
            if len(term.args) == 2:
                result = do("div", result, mean(lambda row: do("ind", row[1])))
        elif term.op == "E":
            result = mean(lambda row: row[0])
        else:
            first, second = mean(lambda row: row[0]), mean(lambda row: row[-1])
            result = mean(
                lambda row: do("mul", do("sub", row[0], first), do("sub", row[-1], second))
            )
        self._moments[key] = result
        return result

    def _bound(self, term: App, scope: Scope) -> Value:
        tape, do, bind = self.tape, self.tape.apply, binding(term)
        assert bind
        kind = bind.kind

        def at(x: Value, admitted: Node = tape.true) -> Value:
            """The body, or what leaves the result as it is where the filter fails."""
            inner = {**scope, bind.variable: x}
            if bind.filter is not None:
                admitted = do("and", admitted, self.value(bind.filter, inner))
            if admitted == tape.false:
                return None
            body = self.value(bind.body, inner)
            return body if admitted == tape.true else self._behind(kind, admitted, body)

        if _is_endless(bind):
            values = self._endless(bind, at, scope)
        else:
            values = [at(x) for x in self.elements(bind.domain, scope)]
        values = [value for value in values if value is not None]
        if kind == "set":
            return frozenset(map(self.element, values))
        if any(isinstance(value, tuple) for value in values):
            rows = zip(*map(self.coordinates, values), strict=True)
            return tuple(tape.fold("add", list(row)) for row in rows)
        if kind in ("maximum", "minimum", "sup"):
            best = tape.fold("min" if kind == "minimum" else "max", values, tape.missing)
            return do("finite", best) if bind.filter or kind == "sup" else best
        op, empty = {
            "prod": ("mul", tape.one),
            "all": ("and", tape.true),
            "any": ("or", tape.false),
        }.get(kind, ("add", tape.zero))
        # In sorted order, a sum over iid entries is one node however they are permuted.
        return tape.fold(op, sorted(values) if op in ("add", "mul") else values, empty)

    def _endless(self, bind: Bind, at: endless.Body, scope: Scope) -> list[Value]:
        tape, do = self.tape, self.tape.apply
        low, high = ends = endless.limits(bind, lambda end: self.value(end, scope))
        if bind.kind == "integral":
            self.witnesses += (tape.zero, tape.one)  # where an integrand most often has a pole
            return [endless.quadrature(tape, at, bind, ends)]
        # One witness is enough where the aim is to break `all`, or to meet `any`.
        is_sought = bind.kind in ("all", "any") and self.wanted == (bind.kind == "any")
        if is_continuum(bind.domain):
            if is_sought and not self.probing:
                self.witnesses.append(x := tape.unknown(bind.variable))
                return [at(x, endless.inside(tape, x, ends))]
            marks = [x for f in self.functions.values() for x in f.landmarks()]
            if any(isinstance(t, App) and t.op == "Pr" for t in subterms(bind.body)):
                # A distribution function jumps at the values that are taken.
                taken = [x for c in self.space.columns.values() for x in c.slots.values()]
                marks += [*taken, *beside(tape, taken, (-1,))]
            nested = self.probing > 0 or any(map(is_continuum, subterms(bind.body)))
            probes = endless.probes(tape, ends, marks, nested, self.shape.random)
            self.witnesses += [x for x, _ in probes if bind.kind == "sup"]
            self.probing += 1
            values = [at(*probe) for probe in probes]
            self.probing -= 1
            return values
        ways = [(self.element(low), 1)] if low is not None else [(0, 1)] * (high is None)
        ways += [(-1 if high is None else self.element(high), -1)] * (low is None)
        if bind.kind == "sum":
            return [term for way in ways for term in endless.series(tape, at, *way)]
        if bind.kind == "prod":

            def excess(x: Node) -> Node:
                return do("sub", at(x) or tape.one, tape.one)

            rows = [endless.series(tape, excess, *way) for way in ways]
            return [do("add", tape.one, term) for row in rows for term in row]
        steps = (*range(self.shape.listed + 4), 12, 30)[: 4 if self.probing else None]
        self.probing += 1
        values = [at(tape.number(first + way * k)) for first, way in ways for k in steps]
        self.probing -= 1
        return values

    def _behind(self, kind: str, admitted: Node, body: Value) -> Value:
        do, one = self.tape.apply, self.tape.one
        match kind:
            case "sum" if isinstance(body, tuple):
                return tuple(do("if", admitted, x) for x in body)
            case "sum":
                return do("if", admitted, body)
            case "prod":
                return do("add", one, do("if", admitted, do("sub", body, one)))
            case "all":
                return do("implies", admitted, body)
            case "any":
                return do("not", do("implies", admitted, do("not", body)))
            case "set":
                raise Unfit
        return do("if min" if kind == "minimum" else "if max", admitted, body)


_SPECIAL: dict[str, Callable[[Ground, App, Scope], Value]] = {
    **dict.fromkeys(("entry", "call"), Ground._lookup),
    **dict.fromkeys(("not", "ind"), Ground._turned),
    **dict.fromkeys(("range", "subsets"), Ground._listed),
    **dict.fromkeys(MOMENTS, Ground._moment),
    **dict.fromkeys(BINDERS, Ground._bound),
    "in": Ground._contains,
}


def _is_endless(bind: Bind) -> bool:
    ends = bind.domain.args if isinstance(bind.domain, App) else ()
    return bind.kind == "integral" or is_continuum(bind.domain) or any(map(is_infinite, ends))

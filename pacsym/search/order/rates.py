"""Ever simpler terms of the same order as a term, uniformly on the givens. These are guesses."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations

from pacsym.algebra.arithmetic import (
    ONE,
    ZERO,
    E,
    add,
    distribute,
    divide,
    factors,
    is_product,
    is_sum,
    log,
    multiply,
    negate,
    power,
    product,
    rational,
    replaced,
    subtract,
    summands,
    tidy,
)
from pacsym.algebra.calculus import unfold
from pacsym.algebra.letters import fresh
from pacsym.algebra.parts import Stuck
from pacsym.algebra.simplify import length, simplify
from pacsym.kernel.language.parser import parse_term
from pacsym.kernel.language.terms import (
    App,
    Term,
    Var,
    app,
    substitute,
    subterms,
    variables,
)
from pacsym.search.order.limits import Limits
from pacsym.search.order.sizes import greatest_ratio, size
from pacsym.search.setting import Setting

# What a function of u, or of u and v, is like in one regime or another.
_LIKE = {
    "exp": ("1", "1 + u", "1 + u + u^2/2"),
    "log": ("1", "u - 1", "1 - 1/u"),
    "log2": ("log(u)",),
    "floor": ("u",),
    "ceil": ("u", "u + 1"),
    "abs": ("u",),
    "max": ("u", "v", "u + v"),
    "min": ("u", "v"),
    "tanh": ("u", "1", "min(u, 1)"),
    "atan": ("u", "1", "min(u, 1)"),
    "erf": ("u", "1", "min(u, 1)"),
    "sin": ("u",),
    "sinh": ("u", "exp(u)"),
    "cos": ("1", "1 - u^2/2"),
    "cosh": ("1", "1 + u^2/2", "exp(u)"),
    "harmonic": ("log(u)", "log(u + 1)"),
    "lambertw": ("u", "log(u)", "log(1 + u)", "-log(-1/u)"),
    "kl": ("(u - v)^2", "(u - v)^2/v", "(u - v)^2/u"),
}
_MOST_TRIED = 700


def simpler_and_simpler(term: Term, setting: Setting) -> list[Term]:
    """A path from the term, each a small change to the one before."""
    return _Rates(term, setting).path()


def _cost(term: Term) -> tuple[int, float]:
    extremes = sum(isinstance(part, App) and part.op in ("min", "max") for part in subterms(term))
    return size(term), length(term) + 10 * extremes


class _Rates:
    def __init__(self, term: Term, setting: Setting) -> None:
        self.term, self.setting, self.survey = term, setting, setting.survey
        self.s = fresh("s", *map(Var, setting.names))
        self._changes: dict[Term, list[Term]] = {}
        self._alike: dict[Term, bool] = {}

    def path(self) -> list[Term]:
        path = [self.term]
        while better := self._better(tidy(path[-1]), _cost(path[-1])):
            path.append(better)
        neat = simplify(path[-1], self.survey)
        return [*path[:-1], neat] if len(path) > 1 and size(neat) <= size(path[-1]) else path

    def _better(self, term: Term, cost: tuple[int, float]) -> Term | None:
        near = [term, *self.changes(term), simplify(term, self.survey)]
        if found := self._first_alike(near, cost):
            return found
        return self._first_alike([b for a in near[:60] for b in self.changes(a, False)], cost)

    def _first_alike(self, terms: list[Term], cost: tuple[int, float]) -> Term | None:
        simpler = sorted(
            (t for t in dict.fromkeys(terms) if _cost(t) < cost and t != ZERO), key=_cost
        )
        return next(filter(self._is_alike, simpler[:_MOST_TRIED]), None)

    def _is_alike(self, other: Term) -> bool:
        if other not in self._alike:
            pairs = (self.term, other), (other, self.term)
            self._alike[other] = self.survey.sign(other) == 1 and all(
                greatest_ratio(*pair, self.setting) is not None for pair in pairs
            )
        return self._alike[other]

    def changes(self, term: Term, thorough: bool = True) -> list[Term]:
        """The term with one part of it changed."""
        found = []
        for part in dict.fromkeys(_parts(term)):
            others = [*self._own_changes(part), *(self._regimes(part) if thorough else ())]
            found += [_without_number(_put(term, part, other)) for other in others]
        return found

    def _own_changes(self, term: Term) -> Iterator[Term]:
        if is_sum(term):
            parts = summands(term)
            yield from (subtract(term, part) for part in parts)
            yield from parts
            yield add(*map(_without_number, parts))
            yield from _saturations(term)
        elif is_product(term):
            coefficient, found = factors(term)
            yield _without_number(term)
            for base, q in found.items():
                rest = product(coefficient, [pair for pair in found.items() if pair[0] != base])
                yield rest
                if isinstance(base, App) and base.op == "min" and (rational(q) or 0) > 0:
                    yield App("min", tuple(multiply(rest, power(p, q)) for p in base.args))
                if is_sum(base) and (rational(q) or 0) < 0:
                    yield App("min", tuple(multiply(rest, power(p, q)) for p in summands(base)))
                if is_sum(base) and (rational(q) or 0) > 0:
                    yield distribute(rest, add(*(power(part, q) for part in summands(base))))
        if isinstance(term, App) and term.op in _LIKE:
            values = {"u": term.args[0], "v": term.args[-1]}
            if len(term.args) > 2:
                values["v"] = App(term.op, term.args[1:])
            yield from (tidy(substitute(parse_term(like), values)) for like in _LIKE[term.op])
            yield tidy(unfold(term))
        match term:
            case App("log", (inside,)) if len(factors(inside)[1]) == 1:
                [(base, q)] = factors(inside)[1].items()
                yield multiply(q, log(base))
            case App("sum", (summand, Var(index), low, high)):
                first, last = (tidy(substitute(summand, {index: end})) for end in (low, high))
                count = tidy(high)
                yield from (first, last, multiply(count, last))
                yield from (multiply(count, last, log(add(count, k))) for k in (ZERO, ONE))

    def _regimes(self, term: Term) -> list[Term]:
        """What a part is like where a variable is small or large, and ways to join two of those."""
        if is_product(term) or not isinstance(term, App):
            return []
        if term not in self._changes:
            found: list[Term] = []
            for x in map(Var, variables(term)):
                ends = (
                    (divide(ONE, self.s), divide(ONE, x)),
                    (self.s, x),
                    (subtract(ONE, divide(ONE, self.s)), divide(ONE, subtract(ONE, x))),
                )
                leads = [
                    lead for there, back in ends if (lead := self._leading(term, x, there, back))
                ]
                softened = [replaced(lead, log(x), log(add(x, ONE))) for lead in leads]
                found += [*leads, *softened]
                for a, b in combinations(dict.fromkeys(leads), 2):
                    found += [app("min", a, b), add(a, b), multiply(a, b)]
            self._changes[term] = found
        return self._changes[term]

    def _leading(self, term: Term, x: Var, there: Term, back: Term) -> Term | None:
        with suppress(Stuck):
            c, monomial = Limits(self.s, self.setting).leading(substitute(term, {x.name: there}))
            return _without_number(tidy(substitute(multiply(c, monomial), {self.s.name: back})))
        return None


def _saturations(term: Term) -> Iterator[Term]:
    """`1 - b^v` rises as `v*(1 - b)` does, until it nears 1."""
    coefficient, found = factors(subtract(ONE, term))
    if coefficient == 1 and len(found) == 1:
        [(base, v)] = found.items()
        if variables(v):
            yield app("min", ONE, negate(v) if base == E else multiply(v, subtract(ONE, base)))


def _parts(term: Term) -> Iterator[Term]:
    yield term
    if is_sum(term):
        inner = summands(term)
    elif is_product(term):
        found = factors(term)[1]
        inner = [
            *found,
            *(app("exp", q) for b, q in found.items() if b == app("e") and app("exp", q) != term),
        ]
    else:
        inner = list(term.args) if isinstance(term, App) and term.op != "sum" else []
    for part in inner:
        if variables(part):
            yield from _parts(part)


def _put(term: Term, old: Term, new: Term) -> Term:
    """A summand may stand in the term with its sign apart from it."""
    if term == old or not isinstance(term, App):
        return new if term == old else term
    if is_sum(term):
        return add(*(_put(part, old, new) for part in summands(term)))
    return tidy(App(term.op, tuple(_put(arg, old, new) for arg in term.args)))


def _without_number(term: Term) -> Term:
    """Without its constant factors, but with their sign."""
    coefficient, found = factors(term)
    kept = [(base, q) for base, q in found.items() if variables(base, q)]
    return product(Fraction((coefficient > 0) - (coefficient < 0)), kept)

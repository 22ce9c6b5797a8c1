"""A statement that follows from an instance of a theorem of the library, however it is written.

The theorem's letters get values one at a time. Each gets those at which the theorem's normal form
has the most parts in common with the statement's. What is left over, the search must prove.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache, reduce
from itertools import permutations
from typing import NamedTuple

from pacsym.kernel.errors import InputError, Rejected, Undecided
from pacsym.kernel.language.sorts import REAL, SET, VECTOR, Signature
from pacsym.kernel.language.terms import App, Var, app, parameters
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import COORDINATES, Scope, curried
from pacsym.kernel.logic.nodes import FALSE, ONE, Node
from pacsym.library.wide.store import Entry
from pacsym.search.logic.chaining import by_fact
from pacsym.search.logic.context import SETTLE, Context, OutOfSteps
from pacsym.search.logic.estimates import has_mean
from pacsym.search.logic.facts import Fact
from pacsym.search.logic.matching import Values, as_pattern, is_open, matches
from pacsym.search.logic.shapes import BINDERS, literal, parts, unknowns

# Words of a theorem that no way of writing it can lose, each with the part that shows it.
_MARKS = {
    "Pr[": "Outcomes",
    "iid ": "independent",
    "vector ": COORDINATES.label,
    "integral(": "interval",
    "floor(": "floor",
    "subsets(": "subsets",
    "sum(": "sum",
    "all(": "all",
}
_NO_CLUE = ("+", "*", "lam", "not", "and", "all", "ind", "in", "integer", "integrable", *BINDERS)
_FAULTS = (InputError, Rejected, Undecided)
# How many fits are kept for the next letter, and how far they may be behind the best.
_WIDTH, _MARGIN = 4, 12
_MOST_TRIED = 4


class Fit(NamedTuple):
    """The theorem's givens and claim, with values for some of its letters."""

    values: Values
    claims: tuple[Node, ...]
    # How many of the parts that have no letter left are in the statement, and how many are not.
    met: int = 0
    missing: int = 0

    @property
    def score(self) -> int:
        return self.met - self.missing


def by_theorems(context: Context, goal: Node) -> Fact | Context:
    """The goal, or else the context with what the theorems that fit say of its terms."""
    search, own = context.search, _Statement(context, goal)
    marks = {part.label if part is COORDINATES else part.op for part in own.parts}
    found = [
        (entry, fit)
        for entry in search.library.values()
        if entry.has("theorem") and _marks(entry) <= marks
        for fit in own.fits(entry)[:3]
    ]
    found.sort(key=lambda pair: -pair[1].score)
    terms = {atom for atom in unknowns(goal) if atom.args}
    for entry, fit in found[:_MOST_TRIED]:
        # A theorem that does not fit may not use up much.
        with suppress(OutOfSteps), search.ration(search.steps_left / 3):
            values = {name[1:]: value for name, value in fit.values.items()}
            if fact := context.cite(entry.lemma, SETTLE + 1, **values):
                known = context.having(fact)
                context = context if terms.isdisjoint(unknowns(fact.claim)) else known
                if proof := _rest(known, goal, fact):
                    return proof
    return context


def _rest(context: Context, goal: Node, theorem: Fact) -> Fact | None:
    """The givens about whole families have done their work, and would only distract."""
    spent = (c for c in theorem.assumptions if c.op == "all" and c in context.known)
    lean = context.retiring(c for c in spent if c not in theorem.claim.conjuncts)
    facts = []
    for claim in goal.conjuncts:
        fact = context.prove(claim) or by_fact(lean, claim, theorem, SETTLE + 2)
        fact = fact or lean.prove(claim, SETTLE + 1) or context.prove(claim, SETTLE)
        if not fact:
            return None
        facts.append(fact)
    return Fact("logic", [goal, goal], facts, goal)


@cache
def _marks(entry: Entry) -> set[str]:
    text = " ".join([*entry.source.texts("given"), *entry.source.texts("claim")])
    return {mark for word, mark in _MARKS.items() if word in text}


@cache
def _pattern(entry: Entry) -> tuple[tuple[Node, ...], list[str]]:
    """Its givens and claim, and its letters: parameters last, and first those that show most."""
    stated = (*entry.lemma.premise.conjuncts, *entry.lemma.conclusion.conjuncts)
    fixed = {f"?{COORDINATES.label}": COORDINATES}
    claims = tuple(nodes.replace(as_pattern(claim), fixed) for claim in stated)
    uses = Counter(part.names - {COORDINATES.label} for part in nodes.subnodes(*claims))
    order: list[str] = []

    def urgency(letter: str) -> tuple[bool, int]:
        is_parameter = _kind(entry.signature, letter[1:]) == (0, False, REAL)
        shown = sum(n for names, n in uses.items() if names.difference(order) == {letter})
        return not is_parameter or letter[1:] in entry.statement.integers, shown

    while left := sorted(frozenset().union(*uses).difference(order)):
        order.append(max(left, key=urgency))
    return claims, order


def _kind(names: Signature, name: str) -> tuple[int, bool, str]:
    return len(names.arguments.get(name, ())), name in names.random, names.sorts.get(name, REAL)


class _Statement:
    def __init__(self, context: Context, goal: Node) -> None:
        self.names = context.search.signature
        self.parts = dict.fromkeys(nodes.subnodes(goal, *context.known))

    def fits(self, entry: Entry) -> list[Fit]:
        claims, letters = _pattern(entry)
        beam = [Fit({}, claims)]
        for letter in letters:
            named = list(self._named(*_kind(entry.signature, letter[1:])))
            wider = [more for fit in beam for more in self._extended(fit, letter, named)]
            wider = sorted({frozenset(f.claims): f for f in wider}.values(), key=lambda f: -f.score)
            beam = [
                fit
                for fit in wider[:_WIDTH]
                if fit.score >= wider[0].score - _MARGIN and fit.missing <= fit.met / 2 + 8
            ]
        return [fit for fit in beam if fit.missing <= fit.met / 2]

    def _extended(self, fit: Fit, letter: str, named: list[Node]) -> list[Fit]:
        found = [more for value in named for more in self._at(fit, letter, value)]
        # A parameter's name that explains nothing beside itself is a mere guess.
        likely = [f for f in found if f.met > fit.met + 1 or f.values[letter].op == "lam"]
        # For a family, a name is a better guess than a formula that fits one more part.
        slack = 1 / 3 if named and named[0].op == "lam" else 0
        if any(
            f.met > fit.met and f.missing <= fit.missing + slack * (f.met - fit.met) for f in likely
        ):
            return likely
        # Any relation can be solved for a letter, by a value that cancels all its means.
        votes = Counter(v for v in self._matched(fit, letter) if v in self.parts or not has_mean(v))
        values = [value for value, _ in votes.most_common(_WIDTH)]
        likely += (f for f in found if any(f.values[letter] in parts(value) for value in values))
        return likely + [more for value in values for more in self._at(fit, letter, value)]

    def _at(self, fit: Fit, letter: str, value: Node) -> Iterator[Fit]:
        with suppress(*_FAULTS):
            claims = tuple(_put(claim, letter, value) for claim in fit.claims)
            closed = {part for claim in claims for part in _closed(claim)}
            met = len(closed & self.parts.keys())
            if FALSE not in claims:
                yield Fit(fit.values | {letter: value}, claims, met, len(closed) - met)

    def _named(self, count: int, is_random: bool, sort: str) -> Iterator[Node]:
        """What the statement has of this kind: names, in any order of indices, and definitions."""
        if sort.startswith(SET):
            domains = (part.args[0] for part in self.parts if part.op in ("all", *BINDERS))
            finite = (d for d in domains if d.op in ("at", "range") and not d.loose)
            yield from (domain for domain in dict.fromkeys(finite) if domain is not COORDINATES)
            return
        arity = count + is_random + (sort == VECTOR)
        alike = [
            n for n in self.names.arguments if _kind(self.names, n) == (count, is_random, sort)
        ]
        for name in alike:
            for order in permutations(range(count)):
                yield curried(
                    arity,
                    lambda *xs: nodes.symbol(name, *(xs[k] for k in order), *xs[count:]),  # noqa: B023
                )
        if count and not alike and (is_random, sort) == (False, REAL):
            yield curried(count, lambda *_: ONE)  # Labels or weights may be left out.
        for name, value in self.names.lets.items() if arity == count else ():
            is_family = isinstance(value, App) and value.op == "let"
            places = parameters(value.args[0]) if isinstance(value, App) and is_family else ()
            if len(places) == count:
                with suppress(*_FAULTS):
                    yield self._defined(name, [f"#{k}" for k in range(count)])

    def _defined(self, name: str, places: list[str]) -> Node:
        term = self.names.expand(app("entry", *map(Var, (name, *places))) if places else Var(name))
        return curried(
            len(places),
            lambda *xs: Scope(self.names, dict(zip(places, xs, strict=True))).value(term),
        )

    def _matched(self, fit: Fit, letter: str) -> Iterator[Node]:
        """Values that make a part in which only this letter is left into one of the statement's."""
        for clue in dict.fromkeys(part for claim in fit.claims for part in parts(claim)):
            known = clue.names - {letter}
            if letter not in clue.names or clue.op in _NO_CLUE or any(n[0] == "?" for n in known):
                continue
            if not clue.args or (literal(clue) and not known and not clue.loose):
                continue
            ops = (clue.op, "sqrt") if clue.op == "pow" else (clue.op,)
            for part in self.parts:
                if part.op in ops and known <= part.names and part.loose == clue.loose:
                    with suppress(*_FAULTS):
                        found = _solutions(_opened(clue), _opened(part))
                        yield from (values[letter] for values in found if letter in values)


@lru_cache(maxsize=1 << 12)
def _put(claim: Node, letter: str, value: Node) -> Node:
    return nodes.replace(claim, {letter: value})


@lru_cache(maxsize=1 << 12)
def _closed(claim: Node) -> list[Node]:
    return [part for part in parts(claim) if part.names and not is_open(part)]


@lru_cache(maxsize=1 << 10)
def _opened(part: Node) -> Node:
    """With a place of the matcher for each variable that is bound outside it."""
    places = [nodes.symbol(f"!outer{k}") for k in range(part.loose.bit_length())]
    return reduce(lambda body, _: nodes.make("lam", "", [body]), places, part)(*places)


def _solutions(clue: Node, part: Node) -> list[Values]:
    """In the normal form a root is no power, and a relation has lost its scale."""
    if part.op != clue.op:
        half = nodes.inverse(ONE + 1)
        return list(matches(clue.args[1], half)) if clue.args[0] is part.args[0] else []
    if clue.op not in ("ge", "eq"):
        return list(matches(clue, part))
    weights = dict(part.args[0].terms)
    scales = (c / weights[m] for m, c in clue.args[0].terms if m in weights and m is not ONE)
    return list(matches(clue.args[0], part.args[0] * next(scales, 1)))

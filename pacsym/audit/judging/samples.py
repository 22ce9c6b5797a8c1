"""Whether a claim holds in a few sampled worlds. This steers the search, and decides nothing."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice

from pacsym.audit.extract import structure
from pacsym.audit.extract.hypotheses import Hypothesis, conventions, names_in, sides, substituted
from pacsym.audit.extract.known import COUNTERS
from pacsym.audit.extract.letters import MAYBE_MATRIX, Traits
from pacsym.audit.extract.sampling import Cell, NoValue, World, compare, is_close
from pacsym.kernel.language.terms import (
    App,
    Relation,
    Statement,
    Term,
    Var,
    binding,
    number,
    subterms,
    variables,
)

_TRIES, _FOR_EQUALITY, _FOR_INEQUALITY = 30, 5, 16
_GLANCES, _MOST_CELLS = 16, 24
_CLEAR = 1e-5
_MOST_STEPS = 20_000
NOISE = ("sigma", "eps", "xi")
_LABEL = re.compile(r"([yYI]|sigma|eps|xi)(_[a-z]+)?")
_CONSTANT = re.compile(r"[a-dkmnpqt]|(alpha|beta|gamma|delta|eps|eta|lambda|mu|sigma|theta)(_.*)?")


def whole_names(terms: Sequence[Term], hypotheses: Sequence[Hypothesis]) -> frozenset[str]:
    """The integers: those that are declared, the ends of ranges, and the usual indices."""
    names = {h.names[0] for h in hypotheses if h.is_integer}
    for part in (part for term in terms for part, _ in structure.occurrences(term)):
        if (bind := binding(part)) and len(part_ends := structure.arguments(part)[1:]) == 2:
            ends = [] if bind.kind == "integral" else [e for e in part_ends if is_index(e)]
            names.update(variables(*ends))
            is_counted = bind.kind != "integral"
            names.update(structure.head(e) for e in part_ends if is_counted and structure.head(e))
        elif isinstance(part, App) and part.op in ("entry", "binomial", "factorial"):
            indices = filter(is_index, structure.arguments(part))
            names.update(COUNTERS.intersection(variables(*indices)))
    return frozenset(names)


def _is_entry(term: Term) -> bool:
    return isinstance(term, App) and term.op == "entry"


def _is_parameter(leaf: Term) -> bool:
    """As `sigma[1]` and `mu[2]` are."""
    is_numbered = _is_entry(leaf) and not variables(*structure.arguments(leaf))
    return is_numbered and bool(_CONSTANT.fullmatch(structure.head(leaf)))


def _fading_names(terms: Sequence[Term]) -> frozenset[str]:
    """The families and functions of a variable that runs without end."""
    return frozenset(
        structure.head(leaf)
        for leaf, scope in structure.leaves(*terms)
        for bind in scope
        if bind.kind in ("sum", "integral")
        and structure.has(bind.domain, "oo")
        and bind.variable in variables(leaf)
    )


def is_index(term: Term) -> bool:
    """Whether it is an integer if its letters are."""
    if isinstance(term, App):
        return term.op in ("add", "sub", "mul", "neg") and all(map(is_index, term.args))
    return isinstance(term, Var) or term.value.denominator == 1


def random_names(
    terms: Sequence[Term], traits: Mapping[str, Traits], whole: frozenset[str]
) -> frozenset[str]:
    """What is declared random, and what stands only under `E` and may be."""
    moments, outside = list[App](), set[str]()

    def visit(term: Term) -> None:
        if isinstance(term, App) and term.op in structure.MOMENTS:
            moments.append(term)
        else:
            outside.add(structure.head(term))
            for part in structure.arguments(term):
                visit(part)

    for term in terms:
        visit(term)
    found: set[str] = set()
    for moment in moments:
        is_qualified = moment.op in structure.QUALIFIED
        bodies = moment.args[:1] if is_qualified else moment.args
        parts = [leaf for leaf, _ in structure.leaves(*bodies)]
        names = {structure.head(leaf) for leaf in parts} - whole
        sure = {n for n in names if "random" in traits.get(n, ()) or re.fullmatch("[XYZ]", n)}
        if is_qualified:
            sure -= outside
        open_names = {n for n in names - outside if "number" not in traits.get(n, ())}
        moving = (
            leaf
            for leaf in parts
            if variables(*structure.arguments(leaf))
            or (isinstance(leaf, App) and structure.head(leaf) in NOISE)
        )
        plain = names - set(map(structure.head, moving))
        likely = {n for n in open_names if not (n in plain and _CONSTANT.fullmatch(n))}
        # A function of what is random need not be random itself.
        calls = [leaf for leaf in parts if isinstance(leaf, App) and leaf.op == "call"]
        varying = (sure | likely) - set(map(structure.head, calls))
        likely -= {structure.head(c) for c in calls if varying.intersection(variables(c))}
        # Nobody takes the mean of a constant, unless to show just that.
        unusual = {name for name in names if not _CONSTANT.fullmatch(name)}
        found |= sure | likely or unusual or open_names
    return frozenset(found)


@dataclass(frozen=True)
class Sampler:
    hypotheses: tuple[Hypothesis, ...]
    whole: frozenset[str]
    random: frozenset[str]
    ranges: Mapping[str, tuple[float, float]]
    fading: frozenset[str]
    fixed: Mapping[Cell, float]
    _worlds: dict[tuple[int, bool], World | None] = field(default_factory=dict, init=False)

    @classmethod
    def of(
        cls,
        terms: Sequence[Term],
        hypotheses: Sequence[Hypothesis],
        traits: Mapping[str, Traits],
        claims: Sequence[Term] = (),
    ) -> Sampler:
        """It is the sides of the `claims` that show which letters are not random."""
        whole, names = whole_names(terms, hypotheses), set(variables(*terms))
        own = tuple(h for h in hypotheses if names.issuperset(h.names) and not h.is_integer)
        families = {structure.head(p) for p, _ in structure.leaves(*terms) if isinstance(p, App)}
        usual = [h for name in families for h in conventions(name) if not h.is_integer]
        ranges = _ranges((*own, *usual))
        whole -= {name for name, (low, high) in ranges.items() if high - low <= 1}
        others = tuple(h for h in own if not h.bound and h.relation.sign != "==")
        # The identity matrix, in one dimension.
        has_matrices = any(found.keys() & {"matrix", MAYBE_MATRIX} for found in traits.values())
        units: dict[Cell, float] = {(name, ()): 1 for name in ("I", "I_bf") if has_matrices}
        random = random_names(claims or terms, traits, whole)
        return cls(others, whole, random, ranges, _fading_names(terms), units)

    def worlds(self, is_signed: bool = False) -> Iterator[World]:
        for seed in range(_TRIES):
            if (key := (seed, is_signed and seed % 4 > 1)) not in self._worlds:
                world = World(seed, self.whole, self.random, self.ranges, key[1], 0, self.fading)
                world.fixed = self.fixed
                fits = all(_truth(world, h.relation) for h in self.hypotheses)
                self._worlds[key] = world if fits else None
            if found := self._worlds[key]:
                yield found

    def holds(self, claim: Relation, facts: Sequence[Term] = ()) -> bool | None:
        """None if it has a value in no world where the facts hold."""
        is_equality = claim.sign == "=="
        count, steps, enough = 0, 0, _FOR_EQUALITY if is_equality else _FOR_INEQUALITY
        for world in self.worlds(is_signed=not is_equality):
            with suppress(NoValue):
                if all(world.value(fact) > 0.5 for fact in facts):
                    if not compare(world.value(claim.left), claim.sign, world.value(claim.right)):
                        return False
                    count += 1
            steps += world.steps
            if count == enough or steps > _MOST_STEPS:
                break
        return bool(count) or None

    def always(self, claim: Relation) -> bool:
        """For a claim about events, which few worlds tell apart."""
        worlds = (
            World(seed, self.whole, self.random, self.ranges, seed % 4 > 1) for seed in range(120)
        )
        fitting = (w for w in worlds if all(_truth(w, h.relation) for h in self.hypotheses))
        return all(_truth(world, claim) is not False for world in fitting)

    def failing(self, claim: Relation) -> World | None:
        """If it can be had, one where neither side is 0, which would hide what the side reads."""
        found = None
        for world in islice(self.worlds(), 12):
            if _truth(world, claim) is False:
                if all(map(world.value, sides(claim))):
                    return world
                found = found or world
        return found

    def holds_for_complements(self, claim: Relation) -> bool:
        """Whether it holds if q is 1 - p, as it often is without a word."""
        rest = {"q": App("sub", (number(1), Var("p")))}
        return {"p", "q"} <= {*names_in(claim)} and bool(self.holds(substituted(claim, rest)))

    def holds_for_pairs(self, claim: Relation, any_letter: bool) -> bool:
        """Whether it holds if a family or a random variable has only bits, or only signs."""
        leaves = [leaf for leaf, _ in structure.leaves(*sides(claim))]
        names = {structure.head(leaf) for leaf in leaves if isinstance(leaf, App)} | self.random
        names = {name for name in names if any_letter or _LABEL.fullmatch(name)}
        names -= {structure.head(leaf) for leaf in leaves if _is_parameter(leaf)} - self.random
        # A vector may have length 1.
        parts = (part for side in sides(claim) for part in subterms(side) if isinstance(part, App))
        names |= {structure.head(part.args[0]) for part in parts if part.op == "norm"}
        worlds = list(self.worlds())[:12]
        return bool(names) and any(
            all(
                _truth(replace(world, pairs=dict.fromkeys(chosen, pair)), claim) is not False
                for world in worlds
            )
            and any(_truth(replace(w, pairs=dict.fromkeys(chosen, pair)), claim) for w in worlds)
            for chosen in (*([name] for name in names & set(names_in(claim))), names)
            for pair in ((0.0, 1.0), (-1.0, 1.0))
        )


@lru_cache(4096)
def at_a_glance(statement: Statement) -> bool | None:
    """Whether a scalar claim holds at sampled points of its givens. None if none was met."""
    given = [Hypothesis(formula.relations[0], "text") for formula in statement.given]
    (claim,), ranges = statement.claim.relations, _ranges(given)
    found = None
    for seed in range(_GLANCES):
        world = World(seed, frozenset(statement.integers), ranges=ranges, is_signed=seed % 4 > 1)
        world.largest = 10**4 * (seed > _GLANCES // 2)
        if all(_truth(world, hypothesis.relation) for hypothesis in given):
            with suppress(NoValue):
                left, right = map(world.value, sides(claim))
                is_clear = abs(left - right) > _CLEAR * (abs(left) + abs(right) + _CLEAR)
                if is_clear and not compare(left, claim.sign, right):
                    return False
                found = True
    return found


def _ranges(hypotheses: Iterable[Hypothesis]) -> dict[str, tuple[float, float]]:
    """What their bounds leave of each name. One that would leave nothing is passed over."""
    ranges: dict[str, tuple[float, float]] = {}
    for hypothesis in hypotheses:
        if hypothesis.bound:
            name, end = hypothesis.bound
            (number,) = (side for side in sides(hypothesis.relation) if side != Var(name))
            low, high = ranges.get(name, (-math.inf, math.inf))
            with suppress(NoValue):
                at = World(0).value(number)
                low, high = (max(low, at), high) if end == "low" else (low, min(high, at))
            ranges |= {name: (low, high)} if low < high else {}
    return ranges


def lopsided(world: World, claim: Relation, is_unfolded: bool = False) -> set[Cell]:
    """The values on which one side depends, and the other does not.

    A value that a definition brought into a side may cancel there, and then it does not count.
    """
    read, values = [], []
    for side in sides(claim):
        values.append((copy := replace(world, touched=set())).value(side))
        read.append(copy.touched)

    def matters(cell: Cell, side: int) -> bool:
        with suppress(NoValue):
            other = 9.0 if cell[0] in world.whole else 0.4321
            moved = replace(world, fixed={**world.fixed, cell: other})
            return not is_close(moved.value(sides(claim)[side]), values[side])
        return True

    odd = [(cell, side) for side in (0, 1) for cell in sorted(read[side] - read[1 - side])]
    shared = sorted(read[0] & read[1])[:_MOST_CELLS] if is_unfolded else []
    cancelled = {cell for cell in shared if matters(cell, 0) != matters(cell, 1)}
    return cancelled | {cell for cell, side in odd if len(odd) > _MOST_CELLS or matters(cell, side)}


def _truth(world: World, relation: Relation) -> bool | None:
    try:
        return compare(world.value(relation.left), relation.sign, world.value(relation.right))
    except NoValue:
        return None

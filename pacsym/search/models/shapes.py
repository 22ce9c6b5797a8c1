"""The choices that come before any number: sizes, the kind of dependence, the form of functions."""

from __future__ import annotations

import random
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from pacsym.kernel.language.parser import DECLARATIONS
from pacsym.kernel.language.sorts import MOMENTS, REAL, SET, Signature, is_infinite
from pacsym.kernel.language.terms import (
    BINDERS,
    App,
    Num,
    Term,
    Var,
    binding,
    operands,
    subterms,
    variables,
)


@dataclass
class Shape:
    random: random.Random
    # How adventurous the choices are, from 0 up.
    level: int
    # The values of the numbers that indices and ranges depend on, and the size of each set.
    sizes: dict[str, Fraction | int] = field(default_factory=dict)
    outcomes: int = 2
    dimension: int = 1
    # "apart" gives each independent cell its own table. "shared" makes cells as dependent as the
    # declarations allow. "parity" makes them sums of fair bits, independent in pairs.
    dependence: str = "apart"
    # How many of the first tables a random cell that is under no declaration depends on.
    reach: int = 1
    # Whether all the entries of a family have one value, or one law: many extremes are so.
    uniform: bool = False
    null_outcomes: bool = False
    shared_members: bool = False
    # The form of abstract functions, and of the entries of a family far along an infinite range.
    curve: str = "points"
    tail: str = "zero"
    listed: int = 2


class Survey:
    """What a statement's shapes depend on."""

    def __init__(self, signature: Signature, integers: tuple[str, ...]) -> None:
        self.signature, self.integers = signature, set(integers)
        self.facts = [part for given in signature.given for part in operands("and", given)]
        wholes = (signature.claim, *self.facts, *signature.declarations)
        self.parts = [t for whole in wholes for t in subterms(whole) if isinstance(t, App)]
        self.free = free = set(variables(*wholes))
        # Names that fix an index or a range; and those of them that need not be integers.
        self.structural: set[str] = set()
        self.rounded: set[str] = set()
        # Families that are read all along an infinite range; functions that are, or on a continuum.
        self.endless: set[str] = set()
        self.domains: dict[str, Term] = {}
        # A given about all reals is tried wherever the rest has read a function, so it comes last.
        self.late = [fact for fact in self.facts if any(map(is_continuum, subterms(fact)))]
        self.early = sorted((fact for fact in self.facts if fact not in self.late), key=_urgency)
        self._orders: dict[int, list[Term]] = {}
        self._names: dict[int, tuple[str, ...]] = {}
        for whole in wholes:
            self._visit(whole, frozenset())
        for fact in self.facts:
            match fact:
                case App("in", (Var(name), App("range", _))) | App("integer", (Var(name),)):
                    self.integers.add(name)
                case App("in", (Var(name), domain)) if signature.sorts.get(name, REAL) != REAL:
                    self.domains.setdefault(name, domain)
        real = {name for name in free if signature.sorts.get(name, REAL) == REAL}
        self.structural &= real - signature.functions - signature.random
        self.sets = sorted(
            name
            for name in free - set(self.domains)
            if signature.sorts.get(name, "").startswith(SET)
        )
        self.groups = [
            variables(*(d.args if d.op == "independent" else d.args[:1]))
            for d in signature.declarations
            if d.op in ("independent", "iid")
        ]
        self.originals = {
            variables(d.args[0])[0]: variables(d.args[1])[0]
            for d in signature.declarations[::-1]
            if d.op == "iid"
        }
        # Random names that are only ever a function's argument: their values are mere labels.
        uses = ((t, arg) for t in self.parts for arg in t.args if t.op not in DECLARATIONS)
        self.labels = signature.random - {
            variables(arg if isinstance(arg, Var) else arg.args[0])[0]
            for t, arg in uses
            if (isinstance(arg, Var) and t.op != "entry")
            or (isinstance(arg, App) and arg.op == "entry")
            if t.op != "call"
        }
        for pair in self.originals.items():
            self.labels -= set() if self.labels.issuperset(pair) else set(pair)
        numerals = (t.value for w in wholes for t in subterms(w) if isinstance(t, Num))
        self.numerals = sorted({x for x in numerals if 0 < x < 1e9})

    def in_order(self, conjunction: App) -> list[Term]:
        if id(conjunction) not in self._orders:
            self._orders[id(conjunction)] = sorted(conjunction.args, key=_urgency)
        return self._orders[id(conjunction)]

    def names_in(self, term: Term) -> tuple[str, ...]:
        if id(term) not in self._names:
            self._names[id(term)] = variables(term)
        return self._names[id(term)]

    def _visit(self, term: Term, bound: frozenset[str]) -> None:
        if not isinstance(term, App):
            return
        fixing: tuple[Term, ...] = term.args[1:] if term.op == "entry" else ()
        if term.op == "in" and isinstance(term.args[1], App) and term.args[1].op == "range":
            for arg in (term.args[0], *term.args[1].args):
                self._visit(arg, bound)
            return
        fixing = term.args if term.op == "range" else fixing
        if bind := binding(term):
            ends = term.args[2:]
            fixing = ends if len(ends) == 2 and bind.kind != "integral" else ()
            if any(map(is_infinite, ends)) or bind.kind == "integral":
                self.endless |= {
                    variables(t.args[0])[0]
                    for t in subterms(term.args[0])
                    if isinstance(t, App)
                    and t.op in ("entry", "call")
                    and bind.variable in variables(*t.args[1:])
                }
        self.structural |= set(variables(*fixing)) - bound
        for part in (t for arg in fixing for t in subterms(arg)):
            if isinstance(part, App) and part.op in ("floor", "ceil"):
                self.rounded |= set(variables(part)) - self.integers
        for position, arg in enumerate(term.args):
            self._visit(arg, bound | {bind.variable} if bind and position < 2 else bound)

    def shape(self, rng: random.Random, level: int) -> Shape:
        """The first shapes are the plainest."""

        def pick(*tiers: tuple[object, ...]) -> object:
            return rng.choice([x for tier in tiers[: level + 1] for x in tier])

        shape = Shape(rng, level)
        common = self.size(rng, level)
        for name in sorted(self.structural):
            if not self.signature.arguments.get(name):
                shape.sizes[name] = common if rng.random() < 0.3 else self.size(rng, level)
                if name in self.rounded or (
                    name not in self.integers and level > 1 and rng.random() < 0.2
                ):
                    shape.sizes[name] = Fraction(rng.randint(1, 7), rng.choice((2, 3, 4)))
        for name in self.sets:
            shape.sizes[name] = min(abs(self.size(rng, level)), 24)
        choices = {
            "outcomes": pick((2,), (2, 2, 3, 1), (2, 3, 4), (2, 4, 1), (3, 5, 6, 8)),
            "dimension": pick((1,), (2, 2), (1, 2), (2, 3), (2, 4)),
            "dependence": pick(("apart",), ("apart", "shared")),
            "reach": pick((1,), (1, 2), (2, 0), (2, 3)),
            "null_outcomes": pick((False,), (False,), (False, True)),
            "shared_members": pick((False,), (True,)),
            "curve": pick(
                ("points", "line"),
                ("points", "kink", "step"),
                ("ramp", "jump", "points"),
                ("zigzag", "steps"),
            ),
            "tail": pick(
                ("zero",),
                ("constant", "halving"),
                ("zero", "inverse"),
                ("square", "sign", "linear"),
            ),
            "listed": pick((1, 2), (0, 2), (0, 3)),
        }
        vars(shape).update(choices)
        shape.uniform = level > 2 and rng.random() < 0.3
        if level > 2 and rng.random() < 0.3:
            shape.dimension = int(min(max([2, *shape.sizes.values()]), 8))
        if level and rng.random() < (0.35 if len(self.groups) > 1 else 0.1):
            shape.dependence = "parity"
        return shape

    def size(self, rng: random.Random, level: int) -> int:
        tiers = (
            (1, 2, 2),
            (0, 1, 2, 3, 3),
            (2, 3, 4, -1, 0),
            (3, 4, 5, 6, -2),
            (5, 7, 8, 10),
            (10, 12, 16, 30, 100, rng.choice((300, 1000))),
        )
        near = [int(x) + step for x in self.numerals if 3 < x < 200 for step in (0, 1)][:4]
        return rng.choice([x for tier in tiers[: level + 1] for x in tier] + near * (level > 2))


def smaller(shape: Shape, rng: random.Random) -> Shape:
    """The shape with one thing made smaller or plainer, or now and then as it is."""
    changes: list[dict[str, Any]] = [{}, {"null_outcomes": False, "dependence": "apart"}]
    for name, size in shape.sizes.items():
        changes += [
            {"sizes": shape.sizes | {name: less}} for less in (size - 1, size // 2) if size > 1
        ]
    changes += [{"outcomes": shape.outcomes - 1}] * (shape.outcomes > 1)
    changes += [{"dimension": shape.dimension - 1}] * (shape.dimension > 1)
    changes += [{"curve": rng.choice(("line", "points"))}] * (shape.curve not in ("line", "points"))
    changes += [{"sizes": {name: min(size, 2) for name, size in shape.sizes.items()}}]
    fewer = {name: size - (size > 1) for name, size in shape.sizes.items()}
    changes += [{"sizes": fewer, "dimension": shape.dimension - 1}] * 3 * (shape.dimension > 2)
    return replace(replace(shape, sizes=dict(shape.sizes)), **rng.choice(changes))


def is_continuum(term: Term) -> bool:
    return isinstance(term, App) and term.op in ("Reals", "interval")


def _urgency(fact: Term) -> tuple[bool, bool]:
    """Equations come first, to define what they can; those under no binder before the others."""
    parts = [t for t in subterms(fact) if isinstance(t, App)]
    is_equation = any(t.op == "==" for t in parts)
    return not is_equation, any(t.op in BINDERS or t.op in MOMENTS for t in parts)

"""What is in force at a line of a derivation, and a claim there as a statement of its own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from pacsym.derivation.notation import Notation
from pacsym.derivation.steps import Line
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.sorts import Signature
from pacsym.kernel.language.terms import (
    App,
    Bind,
    Formula,
    Statement,
    Term,
    Var,
    app,
    is_scalar,
    number,
    substitute,
    variables,
)
from pacsym.search.moves import Move, Script
from pacsym.syntax.declared import Declared, terms_of
from pacsym.syntax.sorting import checked_signature

ALWAYS = Formula((number(0), number(0)), ("==",))


class Premise(NamedTuple):
    """A "member" is `x in D`. A "scope" stands for facts that only the moves can state.

    An earlier line is a "fact", or "open" if it is not proved. A step is a "link", or "loose".
    """

    kind: Literal["let", "outcome", "member", "supposed", "fact", "open", "scope", "link", "loose"]
    formula: Formula = ALWAYS


@dataclass(frozen=True)
class State:
    notation: Notation
    given: tuple[Formula, ...]
    integers: tuple[str, ...]
    goal: Formula | None = None
    without: tuple[str, ...] = ()
    premises: tuple[Premise, ...] = ()
    moves: tuple[Move, ...] = ()
    # The sorts of the indices of each name so far.
    arguments: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # The rows at which the open blocks began.
    blocks: tuple[int, ...] = ()
    # How many of the notation's texts came before this line.
    texts: int = 0

    def listed(self, *kinds: str) -> tuple[Formula, ...]:
        return tuple(premise.formula for premise in self.premises if premise.kind in kinds)

    def adding(self, *premises: Premise) -> State:
        return replace(self, premises=self.premises + premises)

    def returning(self, outside: State) -> State:
        """At the end of a block, its names and its suppositions go."""
        notation = self.notation.fork()
        notation.texts = self.notation.texts[: outside.texts]
        return replace(self, notation=notation, premises=outside.premises, blocks=outside.blocks)

    def reading(self, earlier: Sequence[Line], items: Sequence[object]) -> tuple[State, list[Line]]:
        """The items, and a copy of the state with the assumptions that new symbols bring."""
        notation, known = self.notation.fork(), (*self.given, *self.local)
        lines, given, integers = notation.read([*earlier, *items], known, self.integers)
        for old, now in zip(earlier, lines, strict=False):
            if old != now:
                raise InputError(
                    f"this line makes a family of a name in {notation.text(old)}: "
                    f"write that line as {notation.text(now)}"
                )
        given = given[: len(self.given)] + given[len(known) :]
        state = replace(self, notation=notation, given=given, integers=integers)
        state = replace(state, arguments=dict(self.arguments), texts=len(self.notation.texts))
        return state, lines[len(earlier) :]

    @property
    def local(self) -> tuple[Formula, ...]:
        """The definitions and members that the derivation itself has brought in."""
        return self.listed("let", "member")

    @property
    def is_scalar(self) -> bool:
        is_plain = not self.listed("let", "outcome", "member", "supposed") and not self.blocks
        return is_plain and all(map(is_scalar, self.given))

    @property
    def declared(self) -> tuple[Formula, ...]:
        """The givens, where each quantity that takes arguments is a function."""
        functions = {part.function for part in self.notation.hidden.values() if part.function}
        given = tuple(map(self.notation.revealed, self.given))
        return (*given, *Declared(functions=frozenset(functions)).declarations())

    def signature(self, claim: Formula) -> Signature:
        """Raises InputError if the claim is not put together sensibly here."""
        given = (*self.declared, *map(self.notation.revealed, self.local))
        names = checked_signature(Statement(self.notation.revealed(claim), given, self.integers))
        own = Declared.of(self.local).names | self.members
        for name, sorts in names.arguments.items():
            if name not in own and self.arguments.setdefault(name, sorts) != sorts:
                raise InputError(f"an earlier line uses {name} with other indices, or with none")
        return names

    @property
    def members(self) -> set[str]:
        return {membership(formula)[0] for formula in self.listed("member")}

    def written_out(self, term: Term) -> Term:
        """With no definition and no stand-in left."""
        return self.signature(ALWAYS).expand(self.notation.revealed(term))

    def checked(self, claim: Formula) -> Term:
        return self.signature(claim).claim

    def require_new(self, name: str, *lines: Formula | Term) -> None:
        formulas = (
            *self.declared,
            *(p.formula for p in self.premises),
            self.goal or ALWAYS,
            *lines,
        )
        terms = (self.notation.revealed(term) for line in formulas for term in terms_of(line))
        if name in {*variables(*terms), *Declared.of(formulas).names, *self.arguments}:
            raise InputError(f"{name} has a meaning here already: choose another name")

    def statement(self, claim: Formula) -> Statement:
        """A counterexample to it is one to the claim here."""
        show = self.notation.revealed
        kinds = [premise.kind for premise in self.premises]
        first = kinds.index("outcome") if "outcome" in kinds else len(kinds)
        outer = [p for p in self.premises[:first] if p.kind not in ("fact", "link", "scope")]
        given = (*self.declared, *(show(premise.formula) for premise in outer))
        if first == len(kinds):
            return Statement(show(claim), given, self.integers)
        # What is supposed of one outcome says nothing of the others, so it cannot be a given.
        condition = self.written_out(claim.condition)
        for kind, formula in reversed(self.premises[first:]):
            if kind in ("supposed", "open"):
                condition = app("or", app("not", self.written_out(formula.condition)), condition)
            match kind, formula.condition:
                case "member", App("in", (Var(name), domain)):
                    condition = Bind("all", name, self.written_out(domain), None, condition).term
        return Statement(Formula.of(condition), given, self.integers)

    def script(self, *moves: Move) -> Script:
        goal = replace(self, premises=()).checked(self.goal) if self.goal else None
        moves = self.moves + moves
        return Script(self.declared, self.integers, self.arguments, goal, moves, self.without)


def membership(formula: Formula) -> tuple[str, Term]:
    match formula.condition:
        case App("in", (Var(name), domain)):
            return name, domain
    raise InputError("name a member and its domain, as in 'h in H' or 't in 0..T'")


def hypothesis(belongs: Formula, claim: Formula) -> Formula:
    """What the step of an induction knows: the claim at every earlier member."""
    name, domain = membership(belongs)
    assert isinstance(domain, App)
    fresh = "_".join(variables(claim.condition, domain, Var(name))) + "_"
    if domain.op == "subsets":
        rest = Bind(
            "set", f"{fresh}_", Var(name), app("!=", Var(fresh), Var(f"{fresh}_")), Var(f"{fresh}_")
        )
        smaller = substitute(claim.condition, {name: rest.term})
        return Formula.of(Bind("all", fresh, Var(name), None, smaller).term)
    before = app("range", domain.args[0], app("sub", Var(name), number(1)))
    known = Bind("all", name, before, None, claim.condition).term
    return Formula.of(app("and", app(">", Var(name), domain.args[0]), known))

"""From a statement of the wider language to a certificate."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pacsym.kernel.errors import Rejected, Undecided
from pacsym.kernel.language.parser import SHAPES
from pacsym.kernel.language.sorts import Signature, signature
from pacsym.kernel.language.terms import Statement, Var
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import Scope, hypotheses, shape
from pacsym.kernel.logic.nodes import FALSE, Node
from pacsym.kernel.logic.replay import FORMAT
from pacsym.library.wide.scripts import Line
from pacsym.library.wide.store import Entry, entries
from pacsym.search.hints import Hints
from pacsym.search.logic import chance, functions, terms, vectors
from pacsym.search.logic.context import SETTLE, Context, Interlude, OutOfSteps, Search
from pacsym.search.logic.facts import Fact, assume, by_logic, discharge, without_witnesses, written
from pacsym.search.logic.goals import solve
from pacsym.search.logic.lemmas import always
from pacsym.search.logic.lending import library_with, with_theorems
from pacsym.search.logic.outlines import Follower, Reader, Stuck, without_index_facts
from pacsym.search.logic.parameters import with_signs
from pacsym.search.logic.simplify import simplify
from pacsym.search.logic.sticking import shown
from pacsym.search.logic.theorems import by_theorems
from pacsym.syntax.plain import to_plain

STEPS = 12_000
# The share of them within which most true claims are proved.
_EASY = 0.15


@dataclass(frozen=True)
class Attempt:
    """A certificate that the kernel has yet to replay, or the goal at which the search stuck."""

    certificate: dict[str, Any] | None = None
    stuck: str | None = None
    # The line of the outline whose gap could not be filled.
    line: Line | None = None


def prove(
    statement: Statement,
    outline: Sequence[Line] = (),
    *,
    effort: float = 1.0,
    library: Mapping[str, Entry] | None = None,
    provisos: bool = True,
    hints: Hints | None = None,
    prune: bool = True,
    interlude: Callable[[], None] | None = None,
) -> Attempt:
    """Search within a budget of steps that `effort` scales, for each gap of the outline.

    `prune` lets sample models rule false goals out. `interlude` is called once the claim has
    turned out not to be easy.
    """
    names, steps = signature(statement), STEPS * effort
    library = library_with(hints.lemmas if hints else (), entries() if library is None else library)
    search = new_search(statement, names, library, steps, provisos, interlude)
    search.may_prune, follower = prune, Follower(steps)
    try:
        context = opening(search, statement)
        lent = with_theorems(follower, context, Scope(names), hints) if hints else context
        fact = _of_claim(lent, follower, outline)
        fact, texts = with_provisos(context, follower, fact)
    except Stuck as stuck:
        return Attempt(stuck=shown(search, stuck, is_exact=bool(outline)), line=stuck.line)
    except (OutOfSteps, Rejected, Undecided, RecursionError):
        if not provisos:
            raise
        return Attempt()
    stated = {"claim": to_plain(statement.claim), "given": list(map(to_plain, statement.given))}
    stated |= {"integers": list(statement.integers), "provisos": texts}
    return Attempt({"format": FORMAT, **stated, **written(fact)})


def new_search(
    statement: Statement,
    names: Signature,
    library: Mapping[str, Entry],
    steps: float,
    provisos: bool = True,
    interlude: Callable[[], None] | None = None,
) -> Search:
    search = Search(statement, names, library, steps, solve, simplify, always, provisos)
    search.interlude = interlude and Interlude(steps * _EASY, interlude)
    return search


def opening(search: Search, statement: Statement) -> Context:
    givens = nodes.conjunction(hypotheses(search.signature, statement.integers))
    facts = list(map(assume, givens.conjuncts))
    context = without_index_facts(Context(search, facts))
    context = vectors.with_lengths(terms.with_members(chance.with_copies(context)))
    return functions.with_flat_laws(
        functions.with_constants(_with_tangents(context, search.signature))
    )


def _with_tangents(context: Context, names: Signature) -> Context:
    """A convex function is easier to use by its supporting lines than by its definition."""
    for declaration in (d for d in names.declarations if d.op in SHAPES[:2]):
        for name in (arg.name for arg in declaration.args if isinstance(arg, Var)):
            function = nodes.lam(lambda x, name=name: nodes.symbol(name, x))  # type: ignore[misc]
            if fact := context.cite(f"supporting line of a {declaration.op} function", f=function):
                context = context.retiring(shape(declaration.op, name).conjuncts, fact)
    return context


def _of_claim(context: Context, follower: Follower, outline: Sequence[Line]) -> Fact:
    names = context.search.signature
    scope = Scope(names)
    whole, claim = scope.sentence(names.claim), scope.everywhere(lambda s: s.value(names.claim))
    if outline:
        return follower.follow(context, Reader(names), whole, outline)
    if isinstance(found := context if whole is FALSE else by_theorems(context, whole), Fact):
        return found
    context = found
    defined = nodes.conjunction(part for part in whole.conjuncts if part not in claim.conjuncts)
    try:
        first = follower.gap(context, defined)
        second = follower.gap(with_signs(context.having(first)), claim)
        return Fact("logic", [whole, whole], [first, second], whole)
    except Stuck:
        context.search.steps_left, stuck = follower.steps / 10, context.search.stuck
        with suppress(OutOfSteps):
            if absurd := context.prove(FALSE, SETTLE):
                return absurd
        context.search.stuck = stuck
        raise


def with_provisos(context: Context, follower: Follower, fact: Fact) -> tuple[Fact, list[str]]:
    """Drop each proviso that the others imply, and prove the terms of the rest to be defined."""
    search, fact = context.search, without_witnesses(fact, 0)
    search.may_assume = False

    def left() -> list[Node]:
        return [
            claim
            for claim in search.provisos
            if claim in fact.assumptions and claim not in context.known
        ]

    for claim in (
        sorted(left(), key=lambda claim: len(search.provisos[claim][0])) if len(left()) < 12 else ()
    ):
        search.steps_left = follower.steps / 20
        with suppress(OutOfSteps):
            # The old context remembers proofs that assume it.
            others = (assume(c) for c in left() if c is not claim)
            fresh = Context(search, [*context.known.values(), *others])
            fresh.retired, fresh.mode = context.retired, {"thorough": True}
            if (implied := fresh.prove(claim)) and claim not in implied.assumptions:
                fact = without_witnesses(by_logic(fact.claim, discharge(claim, fact), implied), 0)
    kept = left()
    if fact.claim is not FALSE:
        defined = follower.gap(
            context, nodes.conjunction(search.provisos[claim][1] for claim in kept)
        )
        both = fact.claim & defined.claim
        fact = without_witnesses(Fact("logic", [both, both], [fact, defined], both), 0)
    return fact, sorted(search.provisos[claim][0] for claim in left())

"""Filling the gaps of a derivation: by search for a new line, and from kept steps for the whole."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.terms import Statement
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import Scope, proviso
from pacsym.kernel.logic.nodes import FALSE, TRUE, Node
from pacsym.kernel.logic.replay import FORMAT, lemmas_of, walk
from pacsym.kernel.logic.rules import ensure
from pacsym.library.wide.store import Lemma, named_lemmas
from pacsym.search.hints import Hints
from pacsym.search.logic import prover
from pacsym.search.logic.context import Context, OutOfSteps
from pacsym.search.logic.facts import (
    TRIVIAL,
    Fact,
    assume,
    by_logic,
    part,
    without_witnesses,
    written,
)
from pacsym.search.logic.lending import (
    instance_of,
    lent,
    library_with,
    library_without,
    values_in,
    with_theorems,
)
from pacsym.search.logic.outlines import Follower, Stuck
from pacsym.search.logic.stepping import Stepper, joined, names_of, terms_of
from pacsym.search.logic.sticking import shown
from pacsym.search.moves import Certificate, Script
from pacsym.syntax.plain import to_plain


@dataclass
class Filled:
    """What the search made of the new lines. The kernel has checked the steps of each gap."""

    # By the place of the move. None if a gap is left.
    proofs: dict[int, list[Certificate]] | None = field(default_factory=dict)
    stuck: str | None = None
    # The place of the move with the gap that is left, and which of its gaps that is.
    at: tuple[int, int] = (0, 0)
    lemmas: tuple[str, ...] = ()
    axioms: tuple[str, ...] = ()
    provisos: tuple[str, ...] = ()


def fill(
    script: Script, start: int, statement: Statement, interlude: Callable[[], None] | None = None
) -> Filled:
    """Search the gaps of the moves from `start` on. The gaps before are taken to be filled.

    Sample models of the statement's givens guide the search.
    """
    hints, steps = script.moves[-1].hints, prover.STEPS
    library = library_with(hints.lemmas, library_without(script.without))
    search = prover.new_search(statement, names_of(script), library, steps, True, interlude)
    follower = Follower(steps)
    proofs: dict[int, list[Certificate]] = {}
    found = Filled(proofs)

    def filler(context: Context, scope: Scope, goal: Node, place: int) -> Fact:
        if place < start:
            return assume(goal)
        found.at = place, len(kept := proofs.setdefault(place, []))
        fact = TRIVIAL
        if goal is not TRUE:
            inner = with_theorems(follower, context, scope, hints)
            is_main = not kept and place == len(script.moves) - 1
            fact = _hinted(follower, inner, scope, goal, hints if is_main else Hints())
        kept.append(_checked(context, without_witnesses(fact, 0), goal, found))
        search.steps_left = steps
        return assume(goal)

    try:
        Stepper(search, script, filler, is_whole=False).run()
    except Stuck as stuck:
        return replace(found, proofs=None, stuck=shown(search, stuck))
    except (OutOfSteps, Undecided, RecursionError):
        return replace(found, proofs=None)
    return found


def _hinted(follower: Follower, context: Context, scope: Scope, goal: Node, hints: Hints) -> Fact:
    """The bounds are proved in turn, and then the goal in each of the cases."""
    for bound in hints.bounds:
        context = context.having(follower.gap(context, scope.sentence(bound.condition)))
    if not hints.cases:
        return follower.gap(context, goal)
    case = scope.everywhere(lambda inner: inner.value(hints.cases[0].condition))
    rest = Hints(cases=hints.cases[1:])
    sides = [context.supposing(case), context.supposing(~case)]
    return by_logic(goal, *(c.leave(_hinted(follower, c, scope, goal, rest), goal) for c in sides))


def _checked(context: Context, fact: Fact, goal: Node, found: Filled) -> Certificate:
    proof = written(part(fact, goal))
    lemmas = lemmas_of(proof)
    *_, (_, last) = walk(proof, lemmas)
    provisos = context.search.provisos
    assumed = [claim for claim in last.assumptions if claim not in context.known]
    is_known = FALSE in context.known or all(claim in provisos for claim in assumed)
    ensure(is_known and last.claim is goal, "the steps prove something else")
    proof["provisos"] = sorted(provisos[claim][0] for claim in assumed if claim in provisos)
    found.provisos = tuple(dict.fromkeys([*found.provisos, *proof["provisos"]]))
    found.lemmas = tuple(dict.fromkeys([*found.lemmas, *named_lemmas(proof)]))
    found.axioms = tuple(sorted({*found.axioms, *(a for x in lemmas.values() for a in x.axioms)}))
    return proof


def whole(script: Script, statement: Statement) -> Certificate | None:
    """The certificate of the statement that the script's last move concludes."""
    library = library_without(script.without)
    search = prover.new_search(statement, names_of(script), library, prover.STEPS)
    follower = Follower(prover.STEPS)
    kept = [iter(move.proofs) for move in script.moves]

    def filler(context: Context, scope: Scope, goal: Node, place: int) -> Fact:
        if proof := next(kept[place], None):
            for text in proof["provisos"]:
                finite, defined = proviso(search.signature, text)
                search.provisos.setdefault(finite, (text, defined))
            return _restored(proof, context)
        for certificate, terms in script.moves[place].theorems:
            entry = lent(certificate, is_named=False)
            fact = instance_of(follower, context, entry.lemma, values_in(scope, entry, terms))
            context = context.having(fact)
        return without_witnesses(follower.gap(context, goal), 0)

    with suppress(Stuck, OutOfSteps, Undecided, RecursionError):
        (stepper := Stepper(search, script, filler, is_whole=True)).run()
        assert stepper.conclusion
        fact, texts = prover.with_provisos(stepper.base, follower, stepper.conclusion)
        stated = {"claim": to_plain(statement.claim), "given": list(map(to_plain, statement.given))}
        stated |= {"integers": list(statement.integers), "provisos": texts}
        return {"format": FORMAT, **stated, **written(fact)}
    return None


def _restored(proof: Certificate, context: Context) -> Fact:
    """The kept steps, with the proof of each fact of the context where they assumed it."""
    terms = terms_of(proof)

    def decoded(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: decoded(item) for name, item in value.items()}
        if isinstance(value, list):
            return list(map(decoded, value))
        return value if isinstance(value, str) else terms[value]

    facts: list[Fact] = []
    for step in proof["steps"]:
        rule, args, claim = step["rule"], decoded(step["args"]), terms[step["proves"]]
        if rule == "assume":
            known = (context.known.get(part) or assume(part) for part in claim.conjuncts)
            facts.append(joined(claim, *known))
            continue
        if rule == "instance":
            args[0] = Lemma(args[0], (TRUE, TRUE), _needed(proof["lemmas"], args[0]))
        facts.append(fact := Fact(rule, args, used := [facts[k] for k in step["from"]], claim))
        if rule == "discharge":
            fact.used = tuple(used)
            fact.assumptions = used[0].assumptions.difference(args[0].conjuncts)
        elif rule == "generalise":
            fact.assumptions = fact.assumptions.difference(nodes.member(*args).conjuncts)
    return facts[-1]


def _needed(lemmas: dict[str, Certificate], name: str) -> dict[str, Certificate]:
    """The lemma's certificate, after those that it cites."""
    wanted = {name}
    for other in reversed(lemmas):
        wanted.update(lemmas[other].get("cites", ()) if other in wanted else ())
    return {other: lemma for other, lemma in lemmas.items() if other in wanted}

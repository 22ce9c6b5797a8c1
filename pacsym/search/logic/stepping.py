"""Following a derivation line by line. A gap is searched once, and its steps are kept.

For a new line, what the earlier lines proved is simply assumed. For the certificate, the same walk
puts the kept steps into every gap, so that the kernel also checks how the lines fit together.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count

from pacsym.kernel.errors import InputError
from pacsym.kernel.language.sorts import Signature, signature
from pacsym.kernel.language.terms import Bind, Formula, Statement, Term, number
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import Scope
from pacsym.kernel.logic.nodes import FALSE, OUTCOMES, TRUE, Node
from pacsym.kernel.logic.replay import instance
from pacsym.kernel.logic.rules import RULES, without
from pacsym.search.logic.context import SETTLE, Context, Search
from pacsym.search.logic.facts import (
    Fact,
    Witness,
    assume,
    by_logic,
    discharge,
    generalise,
    part,
    without_witnesses,
)
from pacsym.search.logic.lending import lent, values_in
from pacsym.search.logic.outlines import Stuck, given_that, without_index_facts
from pacsym.search.logic.prover import opening
from pacsym.search.logic.shapes import is_disjunction, is_existential, size
from pacsym.search.logic.steps import exhibited, specialised
from pacsym.search.moves import Certificate, Move, Script

# Fills a gap of the move at a place in the script.
Filler = Callable[[Context, Scope, Node, int], Fact]
_NO_CLAIM = Formula((number(0), number(0)), ("==",))


def names_of(script: Script) -> Signature:
    names = signature(Statement(_NO_CLAIM, script.given, script.integers))
    names.arguments |= script.arguments
    return names


def terms_of(proof: Certificate) -> list[Node]:
    terms: list[Node] = []
    for op, label, *args in proof["terms"]:
        terms.append(nodes.make(op, label, [terms[arg] for arg in args]))
    return terms


def joined(claim: Node, *facts: Fact) -> Fact:
    return Fact("logic", [claim, claim], facts, claim)


@dataclass
class Frame:
    """A stretch of the proof with a new member, witness or supposition, or with a new goal."""

    place: int
    context: Context
    scope: Scope
    goal: Node | None
    # From the proof of this goal to that of the goal before.
    back: Callable[[Fact], Fact] = lambda fact: fact
    # What a fact of this stretch says outside it, if anything.
    out: Callable[[Fact], Fact | None] = lambda fact: fact
    facts: list[Fact] = field(default_factory=list)
    links: list[Fact] = field(default_factory=list)


class Stepper:
    def __init__(self, search: Search, script: Script, fill: Filler, is_whole: bool) -> None:
        self.search, self.script, self.fill, self.is_whole = search, script, fill, is_whole
        self.base, scope = opening(search, _statement(script)), Scope(search.signature)
        goal = None if script.goal is None else scope.sentence(script.goal)
        self.frames = [Frame(-1, self.base, scope, goal)]
        self.conclusion: Fact | None = None
        self.place, self._serials = 0, count()

    def run(self) -> None:
        steps = self.search.steps_left
        for place, move in enumerate(self.script.moves):
            self.place, self.search.steps_left = place, steps
            getattr(self, f"_{move.word}")(move, self.frames[-1])

    def gap(self, context: Context, goal: Node) -> Fact:
        return self.fill(without_index_facts(context), self.frames[-1].scope, goal, self.place)

    def _kept(self, fact: Fact) -> Fact:
        return fact if self.is_whole else assume(fact.claim)

    def _add(self, *facts: Fact) -> None:
        top, kept = self.frames[-1], list(map(self._kept, facts))
        top.context = top.context.having(*kept)
        top.facts += kept

    def _known(self, top: Frame) -> Context:
        """A chain's steps serve the other lines, but would only distract its later steps."""
        return without_index_facts(top.context.having(*top.links))

    def _push(self, context: Context, scope: Scope, goal: Node | None, **ways: object) -> None:
        self.frames.append(Frame(self.place, context, scope, goal, **ways))  # type: ignore[arg-type]

    def _member(self, context: Context, domain: Node, name: str) -> tuple[Context, Node]:
        # The same on every walk, and by its zero unlike any that the search names.
        x = nodes.symbol(f"{name}'0{next(self._serials)}")
        self.search.domains[x], belongs = domain, nodes.member(x, domain)
        return Context(self.search, [assume(belongs)], context, x, belongs), x

    def _bound(self, scope: Scope, name: str, domain: Term, x: Node) -> Scope:
        return scope.bound(name, x, scope.signature.element(domain, scope.sorts))

    def _defined(self, context: Context, scope: Scope, term: Term) -> Context:
        defined = scope.everywhere(lambda inner: inner.defined(term))
        return context.having(self._kept(self.gap(context, defined)))

    # Lines that add facts.

    def _let(self, move: Move, top: Frame) -> None:
        """Every term arrives with its definitions written out. This is for showing goals."""
        self.search.signature.lets[move.name] = move.terms[0]

    def _have(self, move: Move, top: Frame) -> None:
        self._add(self.gap(self._known(top), top.scope.sentence(move.terms[0])))

    def _link(self, move: Move, top: Frame) -> None:
        """A step of the chain: its claim, and for a chain of relations its premise."""
        claim, *premises = map(top.scope.sentence, move.terms)
        if not premises:
            top.links.append(self._kept(self.gap(top.context, claim)))
            return
        fact = self.gap(top.context.supposing(premises[0]), claim)
        top.links.append(self._kept(discharge(premises[0], fact)))

    def _use(self, move: Move, top: Frame) -> None:
        """The term is the theorem's claim at these values, as the reader is shown it."""
        assert move.theorem
        (theorem, terms), context = move.theorem, self._known(top)
        entry = self.search.library[theorem] if isinstance(theorem, str) else lent(theorem)
        values = values_in(top.scope, entry, terms)
        premise, conclusion = instance(entry.lemma.premise, entry.lemma.conclusion, values)
        fact = Fact("instance", [entry.lemma, values], [self.gap(context, premise)], conclusion)
        if not self.is_whole:
            fact = assume(conclusion)
        self._add(fact, self.gap(context.having(fact), top.scope.sentence(move.terms[0])))

    def _specialise(self, move: Move, top: Frame) -> None:
        """Every universal fact that can be, at these values of its first variables."""
        values, context = list(map(top.scope.value, move.terms)), self._known(top)
        if move.proofs:  # Which facts those are was found when the line was new.
            (proof,) = move.proofs
            self._add(self.gap(context, terms_of(proof)[proof["steps"][-1]["proves"]]))
            return
        tried = (specialised(context, fact, *values, level=SETTLE) for fact in context.facts)
        if not (found := list(filter(None, tried))):
            raise InputError("nothing is known for all members of a set that has these values")
        self._add(self.gap(context.having(*found), nodes.conjunction(f.claim for f in found)))

    def _forget(self, move: Move, top: Frame) -> None:
        claims = top.scope.everywhere(lambda scope: scope.value(move.terms[0])).conjuncts
        if not top.context.known.keys() >= set(claims):
            raise InputError("only what is known can be forgotten: write it as it was stated")
        top.context = top.context.forgetting(claims)

    # Lines that hold until the end of their block.

    def _fix(self, move: Move, top: Frame) -> None:
        """An arbitrary member of the domain in `terms`, or with none an arbitrary outcome."""
        outer, goal = self._known(top), top.goal
        domain = top.scope.value(move.terms[0]) if move.terms else OUTCOMES
        outer = self._defined(outer, top.scope, move.terms[0]) if move.terms else outer
        inner, x = self._member(outer, domain, move.name)
        scope = top.scope
        scope = self._bound(scope, move.name, move.terms[0], x) if move.terms else scope.at(x)
        about = [c for c in (goal or TRUE).conjuncts if c.op == "all" and c.args[0] is domain]
        left = nodes.conjunction(claim.args[1](x) for claim in about)

        def out(fact: Fact) -> Fact:
            return generalise(x, domain, fact)

        self._push(
            inner,
            scope,
            left if about else None,
            back=lambda fact: self._rest(outer, goal, out(part(fact, left))),
            out=out,
        )

    def _rest(self, context: Context, goal: Node | None, fact: Fact) -> Fact:
        """The goal, of which the fact is the main part."""
        assert goal
        others = nodes.conjunction(c for c in goal.conjuncts if c not in fact.claim.conjuncts)
        return joined(goal, fact, self.gap(context.having(self._kept(fact)), others))

    def _suppose(self, move: Move, top: Frame) -> None:
        outer = self._defined(self._known(top), top.scope, move.terms[0])
        case, goal = top.scope.value(move.terms[0]), top.goal

        def otherwise() -> Fact:
            assert goal
            fact = self.gap(outer.supposing(~case), given_that(goal, ~case))
            return _under(~case, goal, fact)

        self._branch(outer, top, case, otherwise)

    def _branch(self, outer: Context, top: Frame, case: Node, other: Callable[[], Fact]) -> None:
        goal = top.goal

        def back(fact: Fact) -> Fact:
            assert goal
            return by_logic(goal, _under(case, goal, fact), other())

        left = goal and given_that(goal, case)
        self._push(outer.supposing(case), top.scope, left, back=back, out=_implied_by(case))

    def _obtain(self, move: Move, top: Frame) -> None:
        """A member of the domain, which is the first term, that has the second as its property."""
        written, condition = move.terms
        domain, outer = (
            top.scope.value(written),
            self._defined(self._known(top), top.scope, written),
        )
        member, x = self._member(outer, domain, move.name)
        scope = self._bound(top.scope, move.name, written, x)
        holds = scope.everywhere(lambda inner: inner.value(condition))
        exists = self.gap(outer, ~nodes.binder("all", domain, nodes.abstract(x, ~holds)))
        context = self._defined(member.supposing(holds), scope, condition)

        def out(fact: Fact) -> Fact | None:
            if x.label in fact.claim.names:
                return None
            fact = joined(fact.claim, fact)
            fact.witnesses = frozenset([Witness(x, domain, holds, exists, 0, 0)])
            return without_witnesses(fact, 0)

        self._push(context, scope, top.goal, back=out, out=out)

    def _take(self, move: Move, top: Frame) -> None:
        goal, outer = _goal(top), self._known(top)
        cases = [~c for c in goal.args[0].args] if is_disjunction(goal) else [goal]
        wanted = [(c, case) for case in cases for c in case.conjuncts if is_existential(c)]
        if not wanted:
            raise InputError("take gives a witness, but what is left to show asks for none")
        exists, case = max(wanted, key=lambda pair: size(pair[0]))
        (domain, lacks), value = (~exists).args, top.scope.value(move.terms[0])
        outer = self._defined(outer, top.scope, move.terms[0])

        def back(fact: Fact) -> Fact:
            return by_logic(goal, self._rest(outer, case, exhibited(exists, value, fact)))

        self._push(outer, top.scope, nodes.member(value, domain) & ~lacks(value), back=back)

    # Blocks with a goal of their own.

    def _show(self, move: Move, top: Frame) -> None:
        self._push(self._known(top), top.scope, top.scope.sentence(move.terms[0]))

    def _case(self, move: Move, top: Frame) -> None:
        top.context = self._defined(self._known(top), top.scope, move.terms[0])
        case, goal = top.scope.value(move.terms[0]), _goal(top)
        inner, left = top.context.supposing(case), given_that(goal, case)
        self._push(inner, top.scope, left, back=lambda fact: _under(case, goal, fact))

    def _induction(self, move: Move, top: Frame) -> None:
        """The start is a gap of this move, and the step is the goal of its block."""
        (written, claim), name, outer = move.terms, move.name, self._known(top)
        domain = top.scope.value(written)
        member, x = self._member(outer, domain, name)
        scope = self._bound(top.scope, name, written, x)
        goal = scope.sentence(claim)
        body = nodes.abstract(x, goal)
        premise, conclusion = RULES["induction"](domain, body)
        if domain.op == "subsets":
            earlier = nodes.over("all", x, lambda element: body(without(x, element)))
        else:
            earlier = nodes.over("all", nodes.between("range", domain.args[0], x - 1), body)
        inner, starts = member.supposing(earlier), []
        if domain.op != "subsets":
            first, later = nodes.zero(x - domain.args[0]), ~nodes.nonnegative(domain.args[0] - x)
            starts = [self.gap(member, first | later)]
            starts.append(discharge(first, self.gap(member.supposing(first), goal)))
            inner = inner.supposing(later)
            before = [specialised(inner, assume(c), x - 1) for c in earlier.conjuncts]
            inner = inner.having(*(self._kept(fact) for fact in before if fact), unfold=x)

        def back(fact: Fact) -> Fact:
            step = by_logic(goal, discharge(later, fact), *starts) if starts else part(fact, goal)
            each = generalise(x, domain, discharge(earlier, step))
            every = Fact("induction", [domain, body], [by_logic(premise, each)], conclusion)
            stated = top.scope.sentence(Bind("all", name, written, None, claim).term)
            return self._rest(outer, stated, every)

        self._push(inner, scope, goal, back=back)

    def _end(self, move: Move, top: Frame) -> None:
        start = self.place - move.span
        opener = self.script.moves[start]
        if opener.word in ("fix", "suppose"):
            facts: list[Fact] = []
            for frame in self._closed(start):
                facts = list(filter(None, map(frame.out, [*frame.facts, *facts])))
            self._add(*facts)
        elif opener.word == "case":
            done, outer = self._finished(start), self.frames[-1]
            case = outer.scope.value(opener.terms[0])
            self._branch(outer.context, outer, ~case, lambda: done)
        else:
            self._add(self._finished(start))

    def _closed(self, start: int) -> Iterator[Frame]:
        while self.frames and self.frames[-1].place >= start:
            yield self.frames[-1]
            self.frames.pop()

    def _finished(self, start: int) -> Fact:
        fact = self.gap(self._known(self.frames[-1]), _goal(self.frames[-1]))
        for frame in self._closed(start):
            fact = frame.back(fact)
        return fact

    # The last line.

    def _qed(self, move: Move, top: Frame) -> None:
        self.conclusion = self._finished(-1)

    def _so(self, move: Move, top: Frame) -> None:
        """What the chain says of its two ends: a claim, and perhaps its premise."""
        claim, *premises = map(top.scope.sentence, move.terms)
        links = [link for frame in self.frames for link in frame.links]
        if move.name == "terms":
            fact = self.gap(top.context.retiring(top.context.known, *links), claim)
        elif premises:
            fact = by_logic(claim, *links, assume(premises[0]))
        else:
            defined = top.scope.everywhere(lambda scope: scope.defined(move.terms[0]))
            fact = by_logic(claim, self.gap(top.context, defined), *links)
        for frame in self._closed(0):
            if (outside := frame.out(fact)) is None:
                raise Stuck(FALSE)
            fact = outside
        self.conclusion = fact


def _statement(script: Script) -> Statement:
    return Statement(_NO_CLAIM, script.given, script.integers)


def _goal(frame: Frame) -> Node:
    if frame.goal is None:
        raise InputError(
            "there is no goal here to work on: state one with show, and fix the members of its "
            "domains in order, the outcome first"
        )
    return frame.goal


def _under(case: Node, goal: Node, fact: Fact) -> Fact:
    """That the case implies the goal, from what is left of the goal in that case."""
    return discharge(case, by_logic(goal, fact, assume(case)))


def _implied_by(case: Node) -> Callable[[Fact], Fact]:
    def out(fact: Fact) -> Fact:
        each = [discharge(case, part(fact, claim)) for claim in fact.claim.conjuncts]
        return joined(nodes.conjunction(one.claim for one in each), *each)

    return out

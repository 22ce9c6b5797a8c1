"""What is known at a place in a proof, and the state of the whole search."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from pacsym.kernel.errors import Rejected, Undecided
from pacsym.kernel.language.sorts import Signature
from pacsym.kernel.language.terms import Statement
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import COORDINATES
from pacsym.kernel.logic.nodes import OUTCOMES, TRUE, Node
from pacsym.kernel.logic.replay import instance
from pacsym.kernel.logic.rules import RULES
from pacsym.library.wide.store import Entry, Lemma
from pacsym.search.logic.facts import (
    TRIVIAL,
    Fact,
    Witness,
    assume,
    discharge,
    generalise,
    part,
    without_witnesses,
)

# How hard to try. A glance looks facts up and adds them; settling also simplifies, splits into
# cases, works term by term and asks the scalar prover. Each level above allows one more idea.
GLANCE, SETTLE, DEEPEST = 0, 1, 4
_BUSY = 99
_Args = ParamSpec("_Args")
_Result = TypeVar("_Result")


class OutOfSteps(Exception):
    pass


class Interlude(NamedTuple):
    """What to do once a proof has taken some steps. It may raise, and so end the search."""

    after: float
    run: Callable[[], None]


@dataclass
class Search:
    """Work is counted in steps, never in time, so that verdicts repeat."""

    statement: Statement
    signature: Signature
    library: Mapping[str, Entry]
    steps_left: float
    # These three call on every tactic, and every tactic calls on them.
    solver: Callable[[Context, Node, int], Fact | None]
    simplifier: Callable[[Context, Node], tuple[Node, Fact]]
    advisor: Callable[[Context, Node], Sequence[Fact]]
    may_assume: bool = True
    # Each proviso that has been assumed, with its text and with what it leaves to prove.
    provisos: dict[Node, tuple[str, Node]] = field(default_factory=dict)
    # The domain of each variable that the search has named.
    domains: dict[Node, Node] = field(default_factory=dict)
    # The open goal that was left after the most progress.
    stuck: tuple[int, Node, Context] | None = None
    progress: int = 0
    gathering: int = 0
    is_rationed: bool = False
    witnesses: dict[Node, Witness] = field(default_factory=dict)
    # Sample models, which are drawn once the goal has turned out not to be easy.
    worlds: list[Any] | None = None
    may_prune: bool = True
    spent: float = 0
    interlude: Interlude | None = None

    def spend(self, steps: float) -> None:
        self.steps_left -= steps
        self.spent += steps
        if self.steps_left < 0:
            raise OutOfSteps
        if (interlude := self.interlude) and self.spent > interlude.after:
            self.interlude = None
            interlude.run()

    @contextmanager
    def ration(self, steps: float) -> Iterator[None]:
        """The block is left once it has taken these steps, and the search goes on."""
        kept = max(self.steps_left - steps, 0)
        self.steps_left -= kept
        try:
            yield
        except OutOfSteps:
            if not kept:
                raise
        finally:
            self.steps_left += kept

    def variable(self, domain: Node, stem: str = "") -> Node:
        """No user's name has a prime."""
        stems = {OUTCOMES: "outcome", COORDINATES: "coordinate"}
        usual = {"interval": "x", "subsets": "S", "at": "h"}.get(domain.op, "i")
        variable = nodes.symbol(f"{stem or stems.get(domain, usual)}'{len(self.domains)}")
        self.domains[variable] = domain
        return variable


class Context:
    """A context adds to its parent an arbitrary member, a supposition, or proved facts."""

    def __init__(
        self,
        search: Search,
        facts: Iterable[Fact],
        parent: Context | None = None,
        variable: Node | None = None,
        supposed: Node | None = None,
    ) -> None:
        self.search, self.parent, self.variable, self.supposed = search, parent, variable, supposed
        self.own = {claim: part(fact, claim) for fact in facts for claim in fact.claim.conjuncts}
        self.known: dict[Node, Fact] = {**parent.known, **self.own} if parent else self.own
        self.depth: int = parent.depth + (supposed is not None) if parent else 0
        self.locals: tuple[Node, ...] = parent.locals if parent else ()
        self.locals += (variable,) if variable else ()
        # The names about which this context knows more than its parent.
        self.focus = variable.names if variable else frozenset().union(*(c.names for c in self.own))
        if supposed and not variable:
            # What is supposed of the newest variable says little about the terms that lack it.
            named = [x.names for x in search.domains if x.label in supposed.names]
            self.focus = named[-1] if named else self.focus
        # How `simplify` is to behave, and the rewriting rules that it has drawn from the facts.
        self.mode: Mapping[str, Any] = parent.mode if parent else {}
        # Facts that simpler ones have taken the place of, or that only one tactic can use.
        self.retired: frozenset[Node] = parent.retired if parent else frozenset()
        # The goals that a sample model has refuted.
        self.false: set[Node] = set()
        self.memory: dict[Hashable, Any] = {}

    @cached_property
    def facts(self) -> list[Fact]:
        return [fact for claim, fact in self.known.items() if claim not in self.retired]

    def retiring(self, claims: Iterable[Node], *facts: Fact) -> Context:
        """The same knowledge, with these facts in the place of those claims."""
        child = Context(self.search, facts, self)
        child.retired = self.retired.union(claims).difference(child.own)
        return child

    def forgetting(self, conditions: Iterable[Node]) -> Context:
        """The same knowledge, but the search no longer uses these, as facts or to rewrite."""
        child = self.retiring(claims := frozenset(nodes.conjunction(conditions).conjuncts))
        child.mode = {**self.mode, "forgotten": claims.union(self.mode.get("forgotten", ()))}
        return child

    def lineage(self) -> Iterator[Context]:
        context: Context | None = self
        while context:
            yield context
            context = context.parent

    # Going in, and coming out again.

    def having(self, *facts: Fact, **mode: Any) -> Context:
        new = [fact for fact in facts if not all(c in self.known for c in fact.claim.conjuncts)]
        if not new and not mode:
            return self
        key = "having", tuple(fact.claim for fact in new), tuple(mode.items())
        if key not in self.memory:
            child = self.memory[key] = Context(self.search, new, self)
            child.mode = {**self.mode, **mode} if mode else self.mode
        found: Context = self.memory[key]
        return found

    def supposing(self, condition: Node) -> Context:
        if (key := ("supposing", condition)) not in self.memory:
            self.memory[key] = Context(self.search, [assume(condition)], self, None, condition)
        found: Context = self.memory[key]
        return found

    def inside(self, domain: Node, stem: str = "") -> tuple[Context, Node]:
        """An arbitrary member of the domain. It is the same one each time, so work is shared."""
        if (key := ("inside", domain, stem)) not in self.memory:
            x = self.search.variable(domain, stem)
            belongs = nodes.member(x, domain)
            self.memory[key] = Context(self.search, [assume(belongs)], self, x, belongs), x
        found: tuple[Context, Node] = self.memory[key]
        return found

    def leave(self, fact: Fact, claim: Node | None = None) -> Fact:
        """A fact of this context, as an implication or a universal statement of its parent."""
        assert self.supposed is not None
        fact = without_witnesses(part(fact, claim or fact.claim), self.depth)
        if self.variable is None:
            return discharge(self.supposed, fact)
        return generalise(self.variable, self.search.domains[self.variable], fact)

    def witness(self, exists: Fact, stem: str = "") -> tuple[Node, Fact]:
        """Name a member that has the property, where the fact says that not all lack it."""
        key = "witness", exists.claim
        for context in self.lineage():
            if key in context.memory:
                return context.memory[key]  # type: ignore[no-any-return]
        domain, lacks = (~exists.claim).args
        x = self.search.variable(domain, stem or ("g" if domain is nodes.REALS else ""))
        fact = assume(nodes.member(x, domain) & ~lacks(x))
        named = Witness(x, domain, ~lacks(x), exists, self.depth, len(self.search.domains))
        fact.witnesses = exists.witnesses | {named}
        self.search.witnesses[x] = named
        self.memory[key] = x, fact
        return x, fact

    # Proving.

    def prove(self, goal: Node, level: int = GLANCE) -> Fact | None:
        """A fact whose claim is exactly the goal."""
        if goal is TRUE:
            return TRIVIAL
        if fact := self.known.get(goal):
            return fact
        for context in self.lineage():
            if isinstance(found := context.memory.get(goal), Fact):
                return found
        for tried in range(self.memory.get(goal, -1) + 1, level + 1):
            # Marked as failed meanwhile, so that no proof of the goal can ask for the goal.
            self.memory[goal] = _BUSY
            try:
                fact = self.search.solver(self, goal, tried)
            except (Rejected, Undecided):
                fact = None
            except OutOfSteps:
                self.memory[goal] = tried - 1
                raise
            self.memory[goal] = fact or (_BUSY if goal in self.false else tried)
            if fact or goal in self.false:
                return fact
        return None

    def simplify(self, node: Node) -> tuple[Node, Fact]:
        """A simpler term or condition, and the fact that it is the same."""
        return self.search.simplifier(self, node)

    def by(self, rule: str, *args: Any, level: int = GLANCE) -> Fact | None:
        """A rule's conclusion, if its premises can be proved."""
        self.search.spend(1)
        try:
            premise, conclusion = RULES[rule](*args)
        except (Rejected, Undecided):
            return None
        proved = self.prove(premise, level)
        return proved and Fact(rule, args, [proved], conclusion)

    def cite(self, lemma: Lemma | str, level: int = GLANCE, /, **values: Node) -> Fact | None:
        """A lemma's conclusion, if its premises can be proved. A name is the library's."""
        self.search.spend(1)
        if isinstance(lemma, str):
            if lemma not in self.search.library:
                return None
            lemma = self.search.library[lemma].lemma
        try:
            premise, conclusion = instance(lemma.premise, lemma.conclusion, values)
        except (Rejected, Undecided):
            return None
        proved = self.prove(premise, level)
        return proved and Fact("instance", [lemma, values], [proved], conclusion)


def remembered(
    work: Callable[Concatenate[Context, _Args], _Result],
) -> Callable[Concatenate[Context, _Args], _Result]:
    """Do the work once in each context. A call from inside itself gives an empty tuple."""

    @wraps(work)
    def recall(context: Context, /, *args: _Args.args, **keywords: _Args.kwargs) -> _Result:
        if (key := (work, *args)) not in context.memory:
            context.memory[key] = ()
            try:
                context.memory[key] = work(context, *args, **keywords)
            except BaseException:
                del context.memory[key]
                raise
        result: _Result = context.memory[key]
        return result

    return recall

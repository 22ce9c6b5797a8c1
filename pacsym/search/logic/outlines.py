"""Following an outline of a proof. Whatever it leaves out, the search must find."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from pacsym.kernel.errors import InputError
from pacsym.kernel.language.parser import parse, parse_formula
from pacsym.kernel.language.sorts import SortError
from pacsym.kernel.language.terms import App, Bind, Formula, Term, app, parameters, variables
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import COORDINATES, Scope, curried
from pacsym.kernel.logic.nodes import OUTCOMES, TRUE, Node
from pacsym.kernel.logic.replay import instance
from pacsym.kernel.logic.rules import RULES
from pacsym.kernel.proof.fields import statement_of
from pacsym.library.wide.scripts import Line
from pacsym.search.logic.context import DEEPEST, SETTLE, Context, OutOfSteps
from pacsym.search.logic.facts import Fact, by_logic
from pacsym.search.logic.induction import base_and_step, inducted
from pacsym.search.logic.instances import pattern_of
from pacsym.search.logic.parameters import with_bounds
from pacsym.search.logic.relevance import without_heavy_givens
from pacsym.search.logic.scalars import named
from pacsym.search.logic.shapes import entries as entries_in
from pacsym.search.logic.shapes import is_disjunction, is_existential, size
from pacsym.search.logic.steps import exhibited, specialised

# The steps within which an easy claim is proved.
_QUICK = 400
_NAMED_DOMAINS = {"Outcomes": OUTCOMES, "Coordinates": COORDINATES, "Reals": nodes.REALS}


class Stuck(Exception):
    """The search could not fill a gap. `line` is None for the goal that the lines lead to."""

    def __init__(
        self, goal: Node, line: Line | None = None, context: Context | None = None
    ) -> None:
        super().__init__(line.text if line else "")
        self.goal, self.line, self.context = goal, line, context


@dataclass(frozen=True)
class Reader(Scope):
    """Reads an outline's terms. It asks for no sorts, since the kernel needs none."""

    def _inside(self, bind: Bind, part: Callable[[Scope], Node]) -> Node:
        return nodes.lam(lambda x: part(self.bound(bind.variable, x)))

    def _is_vector(self, term: Term) -> bool:
        try:
            return super()._is_vector(term)
        except SortError:
            return False

    def parsed(self, text: str) -> Term:
        found = parse(text, frozenset([*self.signature.functions, *self.signature.lets]))
        return self.signature.expand(found.condition if isinstance(found, Formula) else found)

    def read(self, text: str) -> Node:
        """A term, a domain, a condition, or a function written `x -> t` or `outcome -> t`."""
        name, arrow, body = (piece.strip() for piece in text.partition("->"))
        if arrow:
            return nodes.lam(lambda x: self.fixing(name, x).read(body))
        if name.startswith("independent("):
            families = name.removeprefix("independent(").removesuffix(")").split(" & ")
            return nodes.make(
                "independent", "", [self.read(f.replace("=>", "->")) for f in families]
            )
        if name in _NAMED_DOMAINS:
            return _NAMED_DOMAINS[name]
        term = self.parsed(name)
        if self.outcomes or not self.signature.is_random(term):
            return self.value(term)
        return self.everywhere(lambda scope: scope.value(term))

    def fixing(self, name: str, x: Node) -> Reader:
        if name == "coordinate":
            return replace(self, coordinate=x)
        found = self.at(x) if name.startswith("outcome") else self
        return found.bound(name, x)

    def defining(self, text: str) -> Reader:
        declared = frozenset([*self.signature.functions, *self.signature.lets])
        definition = parse_formula(f"let {text}", declared).condition
        assert isinstance(definition, App)
        head, body = definition.args
        name = variables(head.args[0] if isinstance(head, App) else head)[0]
        kept = {k: v for k, v in self.signature.lets.items() if k not in parameters(head)}
        body = replace(self.signature, lets=kept).expand(body)
        value = app("let", head, body) if isinstance(head, App) else body
        return replace(
            self, signature=replace(self.signature, lets={**self.signature.lets, name: value})
        )


class Follower:
    """Each gap in the outline gets a budget of its own."""

    def __init__(self, steps: float) -> None:
        self.steps = steps

    def gap(self, context: Context, goal: Node, line: Line | None = None) -> Fact:
        facts = []
        # That its terms are defined is usually easier than a claim, and helps to prove it.
        for claim in sorted(
            goal.conjuncts, key=lambda claim: (claim.op != "integrable", size(claim))
        ):
            context.search.steps_left, context.search.stuck = self.steps, None
            try:
                fact = _searched(context, claim)
            except OutOfSteps:
                fact = None
            if not fact:
                raise Stuck(claim, line, context)
            facts.append(fact)
            context = without_index_facts(context.having(fact))
        return Fact("logic", [goal, goal], facts, goal)

    def follow(
        self,
        context: Context,
        reader: Reader,
        goal: Node,
        lines: Sequence[Line],
        owner: Line | None = None,
    ) -> Fact:
        try:
            return self._follow(context, reader, goal, lines, owner)
        except OutOfSteps:
            raise Stuck(goal, owner) from None

    def _follow(
        self,
        context: Context,
        reader: Reader,
        goal: Node,
        lines: Sequence[Line],
        owner: Line | None,
    ) -> Fact:
        for place, line in enumerate(lines):
            context.search.steps_left = self.steps
            if line.word in ("fix", "induct", "suppose", "case", "take"):
                onward = getattr(self, f"_{line.word}")
                return onward(context, reader, goal, line, lines[place + 1 :])  # type: ignore[no-any-return]
            if line.word == "let":
                reader = reader.defining(line.text)
            elif line.word == "obtain":
                context, reader = self._obtain(context, reader, line)
            elif line.word == "forget":
                context = context.forgetting(map(reader.read, line.text.split(";")))
            elif line.word in ("have", "use", "apply", "rule", "specialise"):
                context = context.having(*getattr(self, f"_{line.word}")(context, reader, line))
            else:
                raise InputError(f"an outline has no word {line.word!r}")
        return self.gap(context, goal, owner)

    # Lines that add facts.

    def _have(self, context: Context, reader: Reader, line: Line) -> list[Fact]:
        return [self.follow(context, reader, reader.read(line.text), line.block, line)]

    def _use(self, context: Context, reader: Reader, line: Line) -> list[Fact]:
        """`use NAME with a[i] = t; n = 3`. A symbol that is not listed stands for itself."""
        name, _, written = (
            line.text.rpartition(" with ") if "=" in line.text else (line.text, "", "")
        )
        if (entry := context.search.library.get(name.strip())) is None:
            raise InputError(f"the library has no lemma called {name.strip()!r} yet")
        values = {
            name: value
            for name, value in reader.values.items()
            if name in entry.signature.arguments
        }
        for text in filter(str.strip, written.split(";")):
            head, _, body = text.partition("=")
            symbol, *names = (
                head.replace("[", " ")
                .replace("]", " ")
                .replace("(", " ")
                .replace(")", " ")
                .replace(",", " ")
                .split()
            )
            names += ["outcome"] * (symbol in entry.signature.random)
            names += ["coordinate"] * (entry.signature.sorts.get(symbol) == "vector")

            def value(*args: Node, names: list[str] = names, body: str = body) -> Node:
                inner = reader
                for name, arg in zip(names, args, strict=True):
                    inner = inner.fixing(name, arg)
                return inner.read(body)

            values[COORDINATES.label if symbol == "Coordinates" else symbol] = curried(
                len(names), value
            )
        premise, conclusion = instance(entry.lemma.premise, entry.lemma.conclusion, values)
        proof = self.follow(context, reader, premise, line.block, line)
        return [Fact("instance", [entry.lemma, values], [proof], conclusion)]

    def _apply(self, context: Context, reader: Reader, line: Line) -> list[Fact]:
        """A scalar certificate and a term for each of its letters, as JSON."""
        certificate, texts = json.loads(line.text)
        lemma = named(statement_of(certificate), certificate, False)
        values = {name: reader.read(text) for name, text in texts.items()}
        premise, conclusion = instance(lemma.premise, lemma.conclusion, values)
        proof = self.follow(context, reader, premise, (), line)
        return [Fact("instance", [lemma, values], [proof], conclusion)]

    def _rule(self, context: Context, reader: Reader, line: Line) -> list[Fact]:
        name, _, written = line.text.partition(" ")
        args = [_argument(reader, text.strip()) for text in written.split(";")]
        premise, conclusion = RULES[name](*args)
        return [
            Fact(name, args, [self.follow(context, reader, premise, line.block, line)], conclusion)
        ]

    def _specialise(self, context: Context, reader: Reader, line: Line) -> list[Fact]:
        """Every universal fact that can be, at these values of its first variables."""
        values = [reader.read(text) for text in line.text.split(";")]
        found = (specialised(context, fact, *values, level=SETTLE) for fact in context.facts)
        if facts := list(filter(None, found)):
            return facts
        raise Stuck(TRUE, line)

    def _obtain(self, context: Context, reader: Reader, line: Line) -> tuple[Context, Reader]:
        """`obtain x in D with p`."""
        head, _, condition = line.text.partition(" with ")
        name, _, domain = (piece.strip() for piece in head.partition(" in "))
        exists = nodes.over(
            "any", reader.read(domain), reader.read(f"{name} -> {condition or '0 == 0'}")
        )
        fact = self.follow(context, reader, exists, line.block, line)
        if not is_existential(exists):
            raise InputError(f"obtain takes one case of a disjunction at a time: {line.text}")
        x, named = context.witness(fact, name)
        return context.having(named), reader.fixing(name, x)

    # Lines that change the goal for those after them.

    def _universals(self, context: Context, goal: Node, line: Line) -> tuple[Node, Node, Node]:
        """The domain and the body of the goal's largest universal conjuncts, and the others."""
        universals = [claim for claim in goal.conjuncts if claim.op == "all"]
        if line.text.startswith("outcome"):
            universals = [claim for claim in universals if claim.args[0] is OUTCOMES]
        if not universals:
            raise InputError(f"there is nothing to {line.word} in the goal: {line.text}")
        domain = max(universals, key=size).args[0]
        universals = [claim for claim in universals if claim.args[0] is domain]
        body = nodes.lam(lambda x: nodes.conjunction(claim.args[1](x) for claim in universals))
        return domain, body, nodes.conjunction(c for c in goal.conjuncts if c not in universals)

    def _joined(self, context: Context, goal: Node, fact: Fact, others: Node, line: Line) -> Fact:
        return Fact(
            "logic", [goal, goal], [fact, self.gap(context.having(fact), others, line)], goal
        )

    def _fix(
        self, context: Context, reader: Reader, goal: Node, line: Line, rest: Sequence[Line]
    ) -> Fact:
        name, _, more = (piece.strip() for piece in line.text.partition(","))
        domain, body, others = self._universals(context, goal, line)
        inner, x = context.inside(domain, name)
        rest = [*[Line("fix", more)] * bool(more), *rest]
        fact = self.follow(inner, reader.fixing(name, x), body(x), rest, line)
        return self._joined(context, goal, inner.leave(fact, body(x)), others, line)

    def _induct(
        self, context: Context, reader: Reader, goal: Node, line: Line, rest: Sequence[Line]
    ) -> Fact:
        """On integers, the line's own block proves the start, and the lines after it the step."""
        domain, body, others = self._universals(context, goal, line)

        def step(inner: Context, x: Node) -> Fact | None:
            named = reader.fixing(line.text, x)
            if domain.op == "subsets":
                return self.follow(inner, named, body(x), rest, line)

            def prove(at: Context) -> Fact:
                return self.follow(
                    at, named, body(x), rest if at.mode.get("unfold") is x else line.block, line
                )

            return base_and_step(inner, x, domain.args[0], body, prove)

        if not (fact := inducted(context, domain, body, step, line.text)):
            raise Stuck(goal, line)
        return self._joined(context, goal, fact, others, line)

    def _split(
        self, context: Context, reader: Reader, goal: Node, line: Line, *blocks: Sequence[Line]
    ) -> Fact:
        condition, facts = reader.read(line.text), []
        for case, block in zip((condition, ~condition), blocks, strict=True):
            inner = context.supposing(case)
            left = given_that(goal, case)
            fact = by_logic(
                goal, self.follow(inner, reader, left, block, line), *inner.own.values()
            )
            facts.append(inner.leave(fact))
        return by_logic(goal, *facts)

    def _case(
        self, context: Context, reader: Reader, goal: Node, line: Line, rest: Sequence[Line]
    ) -> Fact:
        """Its block proves the goal where the condition holds, and the rest where it does not."""
        return self._split(context, reader, goal, line, line.block, rest)

    def _suppose(
        self, context: Context, reader: Reader, goal: Node, line: Line, rest: Sequence[Line]
    ) -> Fact:
        """The rest proves the goal where the condition holds, and its block where it does not."""
        return self._split(context, reader, goal, line, rest, line.block)

    def _take(
        self, context: Context, reader: Reader, goal: Node, line: Line, rest: Sequence[Line]
    ) -> Fact:
        if is_disjunction(goal):
            case = max((~c for c in goal.args[0].args), key=lambda c: (is_existential(c), size(c)))
            return by_logic(goal, self._take(context, reader, case, line, rest))
        if not (wanted := [claim for claim in goal.conjuncts if is_existential(claim)]):
            raise InputError(f"the goal asks for no witness: take {line.text}")
        exists, value = max(wanted, key=size), reader.read(line.text)
        domain, lacks = (~exists).args
        proof = self.follow(
            context, reader, nodes.member(value, domain) & ~lacks(value), rest, line
        )
        others = nodes.conjunction(claim for claim in goal.conjuncts if claim is not exists)
        return self._joined(context, goal, exhibited(exists, value, proof), others, line)


def _searched(context: Context, claim: Node) -> Fact | None:
    search, fact = context.search, None
    with search.ration(_QUICK):
        fact = context.prove(claim, SETTLE)
    if not fact and claim not in context.false and search.may_prune:
        with search.ration(search.steps_left / 3):
            fact = without_heavy_givens(context, claim)
    if not fact:
        with search.ration(_QUICK):
            context = with_bounds(context, claim)
    return fact or context.prove(claim, DEEPEST)


def _argument(reader: Reader, text: str) -> object:
    """A term, a name in quotes, or a list in braces with `&` between items (`&&` inside one)."""
    if text.startswith("{"):
        items = text[1:-1].split(" & ")
        return [_argument(reader, item.strip().replace(" && ", " & ")) for item in items]
    return text.strip('"') if text.startswith('"') else reader.read(text)


def given_that(goal: Node, case: Node) -> Node:
    """The goal without what the case settles by logic alone."""
    if goal in case.conjuncts or (~goal in case.conjuncts or ~goal is case):
        return TRUE if goal in case.conjuncts else nodes.FALSE
    if goal.op == "and":
        return nodes.conjunction(given_that(claim, case) for claim in goal.args)
    return (
        ~given_that(goal.args[0], case) if goal.op == "not" and goal.args[0].op == "and" else goal
    )


def without_index_facts(context: Context) -> Context:
    """That an index is an integer is plain wherever it is needed, and would match every term."""
    universals = (fact.claim for fact in context.facts if fact.claim.op == "all")
    idle = list(filter(_is_about_indices, universals))
    return context.retiring(idle) if idle else context


def _is_about_indices(claim: Node) -> bool:
    if claim.op == "all":
        variables, body, _ = pattern_of(claim)
        return all(domain.op != "interval" for _, domain in variables) and _is_about_indices(body)
    if claim.op == "and":
        return all(map(_is_about_indices, claim.args))
    if is_disjunction(claim):
        return any(_is_about_indices(~case) for case in claim.args[0].args)
    return claim.op == "integer" and not any(entries_in(claim))

"""The lines of a derivation that are not links of its chain: side facts, and blocks."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

from pacsym.checking import Verdict
from pacsym.derivation import theorems
from pacsym.derivation.draft import Draft
from pacsym.derivation.establishing import Loan, establish, in_context
from pacsym.derivation.record import ENTER, Record
from pacsym.derivation.state import ALWAYS, Premise, State, hypothesis, membership
from pacsym.derivation.steps import Line
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import App, Bind, Formula, Term, Var, app, binding
from pacsym.search.hints import Hints
from pacsym.search.moves import Move
from pacsym.syntax.declared import Declared, is_declaration
from pacsym.syntax.reading import as_formula, as_list, read_term

_WITH_GOALS = ("show", "case", "induction")


class Lines:
    """Each method adds a line and returns the derivation. A false line raises StepError."""

    _first: State
    _record: Record
    _timeout: float

    def have(self, claim: object, reason: str = "", *, using: object = ()) -> Self:
        """Check a side fact, which later lines may use. `using` is as in `step`."""
        using = as_list(using)

        def make() -> Draft:
            draft, (line,) = self._draft("have", reason, claim)
            draft.line = stated = read_condition(line)
            establish(draft, stated, (), self._loans(using))
            return draft.leaving(_fact(draft, stated))

        return self._add(("have", claim), (reason, using), make)

    def induct(self, claim: object, over: object, reason: str = "", *, using: object = ()) -> Self:
        """Check the start and the step of an induction, and add the claim for the whole range.

        `over` is `"t in 0..T"`, `"n in 1..oo"` or `"S in subsets(H)"`.
        """
        using = as_list(using)

        def make() -> Draft:
            draft, opening = self._induction("induct", claim, over, reason)
            whole = as_formula(draft.line)
            draft.settle(whole, opening, Move("end", span=1, hints=self._hints(draft, using)))
            return draft.leaving(_fact(draft, whole))

        return self._add(("induct", claim, over), (reason, using), make)

    def use(self, theorem: object, at: object = (), reason: str = "") -> Self:
        """Add a theorem's claim at other arguments, once its givens are proved of them.

        The theorem is the name of a lemma of the library, a proved Verdict or a derivation. `at`
        reads `"a[i] = x[i]^2; n = m"`, or is a dict. A letter that is left out stands for itself.
        """
        at = at if isinstance(at, Mapping) else as_list(at)

        def make() -> Draft:
            draft, found = self._draft("use", reason)[0], self._theorem(theorem)
            state, values = draft.state, found.values(at, draft.state)
            claim, conditions = found.at(values)
            claim = found.shown(claim, values, state)
            draft.line, draft.parts, needs = claim, (found.title,), conditions or ALWAYS
            draft.trusted |= found.trusted
            stated, premise = state.checked(claim), state.checked(needs)
            if found.source is None:
                draft.settle(needs, Move("have", (premise,)))
                draft.moves.append(Move("have", (stated,)))
            else:
                plain = {name: theorems.written_out(x, state) for name, x in values.items()}
                draft.settle(needs, Move("use", (stated,), theorem=(found.source, plain)))
            return draft.leaving(_fact(draft, claim))

        return self._add(("use", theorem, at), (reason,), make)

    def let(self, definition: str) -> Self:
        """Name a term until the end of the block: `"s = 4*t/V"`, `"S[k] = ..."`, `"g(u) = ..."`."""

        def make() -> Draft:
            if not isinstance(definition, str):
                raise InputError("a definition is text, such as 's = 4*t/V'")
            draft, (line,) = self._draft(
                "let", "", "let " + definition.strip().removeprefix("let ")
            )
            draft.line = defined = as_formula(line)
            (name,) = Declared.of([defined]).names
            draft.state.require_new(name, *self._lines)
            draft.leaving(premise := Premise("let", defined))
            draft.moves.append(Move("let", (draft.after.signature(ALWAYS).lets[name],), name))
            return draft.leaving(premise)

        return self._add(("let", definition), (), make)

    def obtain(self, member: object, such_that: object = None, reason: str = "") -> Self:
        """Prove that some `"k in D"` has a property, and name it until the end of the block."""

        def make() -> Draft:
            draft, lines = self._draft("obtain", reason, member, such_that or ALWAYS)
            belongs, condition = map(read_condition, lines)
            draft.line, draft.parts = belongs, (condition,) * (condition != ALWAYS)
            name, domain = self._new_member(draft.state, belongs)
            inner = draft.state.adding(Premise("member", belongs))
            terms = inner.written_out(domain), inner.checked(condition)
            shown = Bind("any", name, domain, None, draft.notation.revealed(condition).condition)
            draft.settle(Formula.of(shown.term), Move("obtain", terms, name))
            return draft.leaving(Premise("member", belongs), Premise("supposed", condition))

        return self._add(("obtain", member, such_that), (reason,), make)

    def fix(self, *members: object) -> Self:
        """Take an arbitrary `"h in H"`, or an arbitrary `"outcome"`.

        After `with`, each fact of the block comes out of it for all members. Otherwise it holds
        until `qed` or the end of the block around it, and takes the `all` off the goal.
        """

        def make() -> Draft:
            listed = [member for member in members if member != "outcome"]
            draft, lines = self._draft("fix", "", *listed)
            if not members:
                raise InputError("say what to fix: a member, as in 'h in H', or 'outcome'")
            inner, moves = draft.state, []
            for member in members:
                if member == "outcome":
                    _require_outcomes(inner)
                    inner, part = inner.adding(Premise("outcome")), "an outcome"
                    moves.append(Move("fix", name="outcome"))
                else:
                    name, domain = self._new_member(inner, part := read_condition(lines.pop(0)))  # type: ignore[assignment]
                    inner = inner.adding(Premise("member", part))  # type: ignore[arg-type]
                    moves.append(Move("fix", (inner.written_out(domain),), name))
                draft.parts += (part,)
            draft.settle(ALWAYS, *moves)
            return draft.leaving(*inner.premises[len(draft.state.premises) :])

        return self._add(("fix", members), (), make)

    def suppose(self, condition: object) -> Self:
        """Go on under a condition.

        After `with`, each fact of the block comes out of it under that condition. Otherwise the
        search is left to prove the goal where the condition fails.
        """
        return self._add(("suppose", condition), (), lambda: self._case("suppose", condition))

    def case(self, condition: object) -> Self:
        """Open a block that proves the goal under a condition. After it, the condition fails."""
        return self._add(("case", condition), (), lambda: self._case("case", condition))

    def show(self, claim: object, reason: str = "") -> Self:
        """Open a block that proves a claim. It ends with its `with`, or at `qed`."""

        def make() -> Draft:
            draft, (line,) = self._draft("show", reason, claim)
            draft.line = stated = read_condition(line)
            draft.moves.append(Move("show", (draft.state.checked(stated),)))
            draft.glance(stated)
            return self._opening(draft.leaving())

        return self._add(("show", claim), (reason,), make)

    def induction(self, claim: object, over: object, reason: str = "") -> Self:
        """As `induct`, but open a block for the step, in which the claim is known before `t`."""

        def make() -> Draft:
            draft, opening = self._induction("induction", claim, over, reason)
            belongs, stated = map(read_condition, draft.parts)  # type: ignore[arg-type]
            self._new_member(draft.state, belongs)
            draft.settle(as_formula(draft.line), opening)
            known = Premise("supposed", hypothesis(belongs, draft.notation.revealed(stated)))
            return self._opening(draft.leaving(Premise("member", belongs), known))

        return self._add(("induction", claim, over), (reason,), make)

    def take(self, *witnesses: object) -> Self:
        """Give the witness for an `any` in the goal, or one for each of several nested ones."""

        def make() -> Draft:
            draft, values = self._values("take", witnesses)
            draft.settle(ALWAYS, *(Move("take", (value,)) for value in values))
            return draft.leaving()

        return self._add(("take", witnesses), (), make)

    def specialise(self, *values: object) -> Self:
        """Add what each known `all` says at these values of its first variables."""

        def make() -> Draft:
            draft, terms = self._values("specialise", values)
            draft.settle(ALWAYS, Move("specialise", terms))
            return draft.leaving(Premise("scope"))

        return self._add(("specialise", values), (), make)

    def forget(self, fact: object) -> Self:
        """Hide a fact from the search: an equation can rewrite a goal out of a lemma's shape."""

        def make() -> Draft:
            draft, (line,) = self._draft("forget", "", fact)
            draft.line = stated = read_condition(line)
            draft.settle(ALWAYS, Move("forget", (draft.state.checked(stated),)))
            return draft.leaving()

        return self._add(("forget", fact), (), make)

    def qed(self, reason: str = "", *, using: object = ()) -> Self:
        """Prove what is left of the goal: that of the open block, or else the derivation's."""
        using = as_list(using)

        def make() -> Draft:
            if self._state.blocks and self._is_entered(self._state.blocks[-1]):
                raise InputError("this block ends with its `with`, and needs no qed")
            return self._ending(reason, using) if self._state.blocks else self._last(reason, using)

        return self._add(("qed",), (reason, using), make)

    def __enter__(self) -> Self:
        def make() -> Draft:
            last = self._drafts[-1].word if self._drafts else ""
            if last not in ("fix", "suppose", *_WITH_GOALS):
                raise InputError("with goes before fix, suppose, show, case or induction")
            draft = self._draft("enter", "")[0].leaving()
            opened = {*draft.after.blocks, len(self._drafts) - 1}
            draft.after = replace(draft.after, blocks=tuple(sorted(opened)))
            return draft

        self._record.add(ENTER, make)
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        """A block that raises an error leaves nothing behind."""
        try:
            if kind is None:
                self._record.add(("exit",), self._exit)
        except BaseException:
            self._drop_block()
            raise
        if kind is not None:
            self._drop_block()

    def _drop_block(self) -> None:
        entered = list(filter(self._is_entered, self._state.blocks))
        self._record.cut(entered[-1] if entered else len(self._drafts))

    def _exit(self) -> Draft:
        if not self._is_entered(self._state.blocks[-1]):
            raise InputError("a block inside this one is still open: end it with qed")
        return self._ending("", [])

    # What the kinds of line share.

    @property
    def _drafts(self) -> list[Draft]:
        return self._record.drafts

    @property
    def _state(self) -> State:
        return drafts[-1].after if (drafts := self._drafts) else self._first

    @property
    def _lines(self) -> list[Line]:
        """Those of the chain."""
        raise NotImplementedError

    def _loans(self, using: Sequence[object]) -> list[object]:
        raise NotImplementedError

    def _theorem(self, theorem: object) -> theorems.Theorem:
        raise NotImplementedError

    def _last(self, reason: str, using: Sequence[object]) -> Draft:
        raise NotImplementedError

    def _add(
        self, stated: tuple[Any, ...], rest: tuple[Any, ...], make: Callable[[], Draft]
    ) -> Self:
        self._record.add((_comparable(stated), _comparable(rest)), make)
        return self

    def _is_entered(self, place: int) -> bool:
        return [draft.word for draft in self._drafts[place + 1 : place + 2]] == ["enter"]

    def _draft(self, word: str, reason: str, *items: object) -> tuple[Draft, list[Line]]:
        """A line that has been read, and nothing more."""
        if not isinstance(reason, str):
            raise InputError(f"a reason is text, not {type(reason).__name__}")
        if self._drafts and self._drafts[-1].word == "qed":
            raise InputError("the goal has been reached: a new line belongs before qed")
        state, lines = self._state.reading(self._lines, items)
        position = 1 + sum(draft.word not in ("enter", "leave") for draft in self._drafts)
        return Draft(state, self._timeout, position, word, ALWAYS, " ".join(reason.split())), lines

    def _hints(self, draft: Draft, using: Sequence[object]) -> Hints:
        items = self._loans(using)
        loans = [item for item in items if isinstance(item, Loan)]
        hints = [draft.read_hint(item) for item in items if not isinstance(item, Loan)]
        return in_context(draft, hints, loans)

    def _new_member(self, state: State, belongs: Formula) -> tuple[str, Term]:
        name, domain = membership(belongs)
        state.require_new(name, domain, *self._lines)
        state.adding(Premise("member", belongs)).signature(ALWAYS)
        return name, domain

    def _values(self, word: str, values: Sequence[object]) -> tuple[Draft, tuple[Term, ...]]:
        if not values:
            raise InputError(f"{word} needs a value")
        draft, lines = self._draft(word, "", *values)
        draft.parts = terms = tuple(map(read_term, lines))
        for term in terms:
            draft.state.checked(Formula((term, term), ("==",)))
        return draft, tuple(map(draft.state.written_out, terms))

    def _case(self, word: str, condition: object) -> Draft:
        draft, (line,) = self._draft(word, "", condition)
        draft.line = stated = read_condition(line)
        names, term = draft.state.signature(stated), stated.condition
        if names.is_random(names.claim) and not draft.state.listed("outcome"):
            raise InputError(
                f"{draft.notation.text(stated)} depends on the outcome: call fix('outcome') first"
            )
        either = Formula.of(app("or", term, app("not", term)))
        draft.settle(either, Move(word, (names.claim,)))
        draft.leaving(Premise("supposed", stated))
        return self._opening(draft) if word == "case" else draft

    def _induction(self, word: str, claim: object, over: object, reason: str) -> tuple[Draft, Move]:
        draft, lines = self._draft(word, reason, over, claim)
        draft.parts = belongs, stated = tuple(map(read_condition, lines))
        name, domain = membership(belongs)
        is_ordered = isinstance(domain, App) and domain.op in ("range", "subsets")
        if not is_ordered or domain.args[0] == app("neg", app("oo")):  # type: ignore[union-attr]
            raise InputError("induction runs over a range with a start, or over subsets(H)")
        body = draft.notation.revealed(stated).condition
        draft.line = whole = Formula.of(Bind("all", name, domain, None, body).term)
        bind = binding(draft.state.checked(whole))
        assert bind
        return draft, Move("induction", (bind.domain, bind.body), bind.variable)

    def _opening(self, draft: Draft) -> Draft:
        draft.after = replace(draft.after, blocks=(*draft.after.blocks, len(self._drafts)))
        return draft

    def _ending(self, reason: str, using: Sequence[object]) -> Draft:
        opener = self._drafts[self._state.blocks[-1]]
        draft = self._draft("end" if opener.word in _WITH_GOALS else "leave", reason)[0]
        hints, outside = self._hints(draft, using), opener.state
        span = len(draft.state.moves) + len(draft.moves) - len(outside.moves)
        claim = as_formula(opener.line) if opener.word in ("show", "induction") else ALWAYS
        draft.line, draft.parts = claim, (opener.word,)
        draft.settle(claim, Move("end", span=span, hints=hints), state=outside)
        inside = [*self._drafts[self._state.blocks[-1] :], draft]
        is_proved = all(line.standing == "proved" for line in inside)
        left = Premise("fact" if is_proved else "open", claim)
        if opener.word == "case":
            left = Premise("supposed", Formula.of(app("not", as_formula(opener.line).condition)))
        after = draft.leaving().after.returning(outside)
        draft.after = after.adding(Premise("scope") if left.formula == ALWAYS else left)
        return draft


def _fact(draft: Draft, claim: Formula) -> Premise:
    return Premise("fact" if draft.standing == "proved" else "open", claim)


def read_condition(line: Line) -> Formula:
    if is_declaration(line):
        raise InputError("a declaration belongs among the givens; for a definition, call let")
    is_event = isinstance(line, Var) or (isinstance(line, App) and line.op in ("entry", "call"))
    return Formula.of(line) if is_event else as_formula(line)  # type: ignore[arg-type]


def _require_outcomes(state: State) -> None:
    if not state.signature(ALWAYS).random:
        raise InputError("nothing is declared random, so there is no outcome to fix")
    if state.listed("outcome"):
        raise InputError("an outcome is fixed already")


def _comparable(item: object) -> object:
    """An argument in a form that is equal to that of the same argument on a later run."""
    if isinstance(item, Mapping):
        item = list(item.items())
    if isinstance(item, list | tuple):
        return tuple(map(_comparable, item))
    if isinstance(item, Verdict):
        return item.status, item.statement
    return repr(item) if isinstance(item, Lines) else item

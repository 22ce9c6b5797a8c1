"""What a derivation concludes, as one statement with one certificate."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from pacsym.checking import lines
from pacsym.checking.result import Result
from pacsym.derivation.draft import Draft
from pacsym.derivation.establishing import Loan
from pacsym.derivation.notation import is_total
from pacsym.derivation.state import State
from pacsym.derivation.steps import Line, Standing, claims
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Formula, Statement, app, connect, variables
from pacsym.runtime.worker import Stopped, run_limited
from pacsym.search.hints import Application
from pacsym.search.moves import Certificate, Move, Script
from pacsym.syntax.declared import Declared

# Gluing replays every line, so it gets the time of several.
_LINES_WORTH = 10


@dataclass(frozen=True)
class Conclusion:
    first: State
    drafts: Sequence[Draft]
    start: Line | None
    sign: str

    @property
    def _rows(self) -> Sequence[Draft]:
        """Up to the line that reaches it."""
        word = "qed" if self.first.goal else "step"
        ends = [place for place, draft in enumerate(self.drafts) if draft.word == word]
        return self.drafts[: ends[-1] + 1] if ends else ()

    @property
    def is_reached(self) -> bool:
        return bool(self._rows)

    @property
    def directions(self) -> list[tuple[Formula, tuple[Formula, ...]]]:
        if self.first.goal:
            return [(self.first.goal, ())]
        assert self.start is not None
        return claims(self.start, self.sign, self._rows[-1].line if self._rows else self.start)

    @property
    def trusted(self) -> dict[str, Standing]:
        return {what: how for draft in self.drafts for what, how in draft.trusted.items()}

    @property
    def _state(self) -> State:
        return self._rows[-1].after

    def _definitions(self) -> tuple[Formula, ...]:
        """Those of the derivation's own that its last line needs."""
        lets, ends = self._state.listed("let"), self.directions[0]
        names = set(
            variables(*(self._state.notation.revealed(f).condition for f in (ends[0], *ends[1])))
        )
        needed: list[Formula] = []
        for definition in () if self.first.goal else reversed(lets):
            if names & Declared.of([definition]).names:
                needed.insert(0, definition)
                names.update(variables(self._state.notation.revealed(definition).condition))
        for name in sorted(names & self._state.members if not self.first.goal else ()):
            raise InputError(f"the chain ends in the witness {name}, so it concludes no theorem")
        return tuple(needed)

    def statement(self, way: int) -> Statement:
        claim, premises = self.directions[way]
        state = self._state
        extra = map(state.notation.revealed, (*self._definitions(), *premises))
        return Statement(state.notation.revealed(claim), (*state.declared, *extra), state.integers)

    def loan(self) -> Loan:
        state = self._state
        given = state.given + self._definitions()
        stated = (state.notation, given, state.integers, self.directions)
        return Loan(*stated, self.trusted, self._certificate)

    def _certificate(self, way: int) -> Certificate | None:
        is_proved = set(self.trusted.values()) <= {"proved"}
        verdict = self.verdict(way) if is_proved else None
        return verdict.certificate if verdict else None

    def verdict(self, way: int | None = None) -> Result | None:
        """The kernel's, on one direction of the conclusion or on all of it."""
        last, way = self._rows[-1], way if len(self.directions) > 1 else 0
        if way not in last.glued:
            try:
                attempts = self._equivalence() if way is None else [self._implication(way)]
                timeout = last.timeout * _LINES_WORTH
                last.glued[way] = run_limited(lines.glued, attempts, timeout=timeout)
            except (Stopped, InputError):
                return None
        return last.glued[way]

    def _script(self, *ending: Move) -> Script:
        moves = []
        for draft in self._rows:
            for place, move in enumerate(draft.moves):
                made = (_applied(theorem) for own, theorem in draft.theorems if own == place)
                moves.append(replace(move, theorems=tuple(filter(None, made))))
        return replace(self._state, moves=tuple(moves)).script(*ending)

    def _implication(self, way: int) -> tuple[Script, Statement]:
        if self.first.goal:
            return self._script(), self.statement(way)
        claim, premises = self.directions[way]
        terms = tuple(map(self._state.checked, (claim, *premises)))
        ending = Move("so", terms, "relations" if premises else "terms")
        return self._script(ending), self.statement(way)

    def _equivalence(self) -> list[tuple[Script, Statement]]:
        """Where a side may lack a value, the statement is given that it has one."""
        state, (last, (first,)) = self._state, self.directions[0]
        p, q = (state.notation.revealed(line).condition for line in (first, last))
        neither = app("and", app("not", p), app("not", q))
        claim = Formula.of(app("or", connect("and", p, q), neither))
        statement = self.statement(0)
        statement = replace(statement, claim=claim, given=statement.given[:-1])
        script = self._script(Move("so", (state.checked(claim),), "relations"))
        sides = (state.notation.revealed(term) for line in (first, last) for term in line.terms)
        valued = tuple(
            Formula.of(app("defined", side)) for side in dict.fromkeys(sides) if not is_total(side)
        )
        plain = tuple(Formula.of(state.checked(formula)) for formula in valued)
        guarded = replace(script, given=script.given + plain)
        return [(script, statement), (guarded, replace(statement, given=statement.given + valued))]


def _applied(theorem: Application | Callable[[], Certificate | None]) -> Application | None:
    if not callable(theorem):
        return theorem
    return (certificate, {}) if (certificate := theorem()) else None

"""A step on its way into a derivation, and the checks that give it its standing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from pacsym.checking import Split, Verdict, check, lines
from pacsym.checking.evidence import judge_point
from pacsym.checking.result import Result
from pacsym.checking.verbs import stopped_verdict
from pacsym.derivation.computing import compute, object_to
from pacsym.derivation.notation import Notation, partial_arguments
from pacsym.derivation.state import ALWAYS, Premise, State
from pacsym.derivation.steps import Line, Standing, StepError, claims, weakest
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Formula, Statement, Var, is_scalar, number
from pacsym.runtime.worker import Stopped, run_limited
from pacsym.search.hints import Application, Hints
from pacsym.search.moves import Certificate, Move
from pacsym.search.refute import find_counterexample
from pacsym.syntax.sympy_symbols import symbols_of

_GLANCE, _REFUTING_EFFORT = 0.05, 0.15


@dataclass(eq=False)
class Draft:
    # What is in force before the line, with what its reading brought.
    state: State
    timeout: float
    position: int
    # "step" for a link of the chain. Otherwise the method that made the line.
    word: str
    line: Line
    reason: str = ""
    before: Line = ALWAYS
    sign: str = ""
    condition: tuple[Formula, ...] = ()
    # What the line shows beside `line`: a domain, a theorem's name, values.
    parts: tuple[Line | str, ...] = ()
    verdicts: list[Verdict] = field(default_factory=list)
    # What the step takes on trust, each with the standing that this leaves it.
    trusted: dict[str, Standing] = field(default_factory=dict)
    moves: list[Move] = field(default_factory=list)
    # The theorems that make up each scalar move. A derivation's is glued only when it is wanted.
    theorems: list[tuple[int, Application | Callable[[], Certificate | None]]] = field(
        default_factory=list
    )
    # Why the line is unknown, and the goal that is left.
    doubt: tuple[str, str | None] | None = None
    after: State = field(init=False)
    # The kernel's verdicts on the whole proofs that end here.
    glued: dict[int | None, Result | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.after = self.state

    @property
    def notation(self) -> Notation:
        return self.state.notation

    @property
    def given(self) -> tuple[Formula, ...]:
        """With the earlier facts that the scalar search can read."""
        kinds = ["fact", "open"] + ["link", "loose"] * (self.word != "step")
        facts = filter(is_scalar, self.state.listed(*kinds))
        return (*self.state.given, *facts) if self.state.is_scalar else self.state.given

    @property
    def integers(self) -> tuple[str, ...]:
        return self.state.integers

    @property
    def standing(self) -> Standing:
        return weakest(self.trusted.values())

    @property
    def provisos(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(text for v in self.verdicts for text in v.provisos))

    @property
    def claims(self) -> list[tuple[Formula, tuple[Formula, ...]]]:
        """What the step asserts, each claim with all that it may assume."""
        made = claims(self.before, self.sign, self.line)
        return [(claim, self.given + premises) for claim, premises in made]

    def leaving(self, *premises: Premise) -> Draft:
        """Finish the line, with what it adds to the state."""
        moves = self.state.moves + tuple(self.moves)
        self.after = replace(self.state.adding(*premises), moves=moves)
        return self

    def trust(self, standing: Standing, what: str) -> None:
        self.trusted[f"{'axiom' if standing == 'proved' else standing}: {what}"] = standing

    def prove(self, claim: Formula, given: Sequence[Formula], hints: Sequence[object] = ()) -> None:
        """A claim that stands alone, with these givens."""
        self.notation.refuse_calculus(claim, *given)
        verdict = self._check(claim, given, hints)
        # Values for growth(m) and growth(n), picked apart, may belong to no one function.
        functions = [hidden.function for hidden in set(self.notation.hidden_in(claim, *given))]
        if verdict.has_counterexample and len(set(functions)) < len(functions):
            reason = "it depends on how two values of one quantity are related"
            verdict = Verdict("unknown", verdict.statement, reason)
        self.accept(verdict, claim)
        if verdict.certificate is not None:
            application = verdict.certificate, self.notation.calls_in(claim, *given)
            self.theorems.append((len(self.moves), application))

    def settle(self, claim: Formula, *moves: Move, state: State | None = None) -> None:
        """Fill the gaps of these moves, which establish the claim in that state."""
        state, start = state or self.state, len(self.state.moves) + len(self.moves)
        statement, script = state.statement(claim), self.state.script(*self.moves, *moves)
        try:
            if not any(move.proofs for move in script.moves):
                self._refuse_contradiction(replace(statement, claim=ALWAYS, given=script.given))
            # A statement about one outcome asks for values at the others too.
            faults = ["refuted"] + ["undefined"] * (not state.listed("outcome"))
            task = (script, start, statement, faults if claim != ALWAYS else [])
            result, proofs = run_limited(lines.settle, *task, timeout=self.timeout)
        except Stopped as stop:
            result, proofs = stopped_verdict(statement, stop), {}
        self.accept(replace(Verdict.of(result), timeout=self.timeout), claim)
        self.moves += (
            replace(move, proofs=tuple(proofs.get(place, ())), hints=Hints())
            for place, move in enumerate(moves, start)
        )

    def glance(self, claim: Formula) -> None:
        """A claim that is plainly false fails before any work goes into its proof."""
        with suppress(Stopped):
            task = (self.state.statement(claim), _GLANCE)
            found = run_limited(lines.refutation, *task, timeout=self.timeout)
            if found is not None and found.status == "refuted":
                raise self._failure(replace(Verdict.of(found), timeout=self.timeout))

    def _refuse_contradiction(self, statement: Statement) -> None:
        if (found := run_limited(lines.contradiction, statement, timeout=self.timeout)) is not None:
            raise StepError("the givens contradict each other", Verdict.of(found))

    def accept(self, verdict: Verdict, claim: Formula) -> None:
        if verdict.status == "proved":
            for axiom in verdict.axioms:
                self.trust("proved", axiom)
        elif verdict.status == "unknown":
            what = f"`{self.notation.text(claim)}`"
            self.trust("unknown", what if claim != ALWAYS else f"line {self.position}")
            self.doubt = verdict.reason, verdict.stuck and self.notation.reveal(verdict.stuck)
        else:
            raise self._failure(verdict)
        self.verdicts.append(verdict)

    def prove_arguments_defined(self, claim: Formula, given: Sequence[Formula]) -> None:
        """A hidden `f(1/x)` passes for a number only where `1/x` is one."""
        assumed = self.notation.hidden_in(*given)
        new = [part for part in self.notation.hidden_in(claim) if part not in assumed]
        for argument in partial_arguments(new):
            self.prove(Formula((argument, argument), ("==",)), given)

    def read_hint(self, hint: object) -> object:
        """A hint in the words of the derivation. Its symbols assume nothing there."""
        if isinstance(hint, Verdict):
            return hint
        if isinstance(hint, Split):
            return Split(self.read_hint(hint.condition))
        if isinstance(hint, dict):
            return {name: self.read_hint(term) for name, term in hint.items()}
        scratch = self.notation.fork()
        (line,), _, _ = scratch.read([hint], (*self.given, *self.state.local), self.integers)
        self.notation.hidden = scratch.hidden
        return line

    def try_to_refute(self) -> None:
        """A step that is not proved is still not let through if it is plainly false."""
        if not self.notation.is_algebra(self.before, self.line):
            return
        for claim, given in self.claims:
            try:
                statement = Statement(claim, given + self.state.local, self.integers)
                verdict = run_limited(_refutation, statement, timeout=self.timeout)
            except Stopped:
                continue
            if verdict is not None:
                advice = "A variable that has a meaning of its own belongs in quantities=."
                raise self._failure(verdict, advice)

    def try_numbers(self) -> None:
        """Nor is it let through if it has calculus, and mpmath finds it false."""
        for claim, given in self.claims:
            is_algebra = is_scalar(claim) and self.notation.is_algebra(claim)
            if is_algebra or not claim.signs or not self.notation.is_definite(claim):
                continue
            if not self.notation.is_algebra(*given):
                continue
            sides = [self.notation.to_sympy(term, evaluate=True) for term in claim.terms]
            task = (sides, claim.signs, given, self.integers)
            with suppress(Stopped):
                if objection := run_limited(object_to, *task, timeout=self.timeout):
                    raise StepError(f"{self._name()} fails numerically: {objection}")

    def compute(self, has_result: bool) -> None:
        """Have SymPy confirm the new line, or else find it."""
        before, after = (self.notation.to_sympy(x, evaluate=True) for x in (self.before, self.line))
        positive = [
            name
            for name in symbols_of(before, after)
            if self._check(Formula((Var(name), number(0)), (">",)), self.given)
        ]
        task = (before, after if has_result else None, self.given, self.integers, positive)
        try:
            found = run_limited(compute, *task, timeout=self.timeout)
        except Stopped as error:
            raise InputError(f"SymPy did not finish step {self.position}: {error}") from None
        if not has_result:
            if not found.derived:
                raise InputError(f"SymPy cannot evaluate {self.notation.text(self.before)}")
            self.line = self.notation.read([found.result], self.given, self.integers)[0][0]
        if is_scalar(self.before) and is_scalar(self.line):
            self.try_to_refute()
        if found.objection:
            raise StepError(f"{self._name()} fails numerically: {found.objection}")
        if found.derived and found.agreements:
            self.trust("computed", self.reason or f"step {self.position}")
        else:
            why = "mpmath could not test" if found.derived else "SymPy does not confirm"
            self.trust("unknown", f"step {self.position}, which {why}")

    def _check(
        self, claim: Formula, given: Sequence[Formula], hints: Sequence[object] = ()
    ) -> Verdict:
        syntax = self.notation.syntax
        return check(claim, given, self.integers, using=hints, syntax=syntax, timeout=self.timeout)

    def _name(self) -> str:
        before, after = map(self.notation.text, (self.before, self.line))
        if self.word != "step":
            return f"line {self.position}," + f"  {after}," * (self.line != ALWAYS)
        return f"step {self.position},  {before}  {self.sign}  {after},"

    def _failure(self, verdict: Verdict, advice: str = "") -> StepError:
        found = self.notation.reveal(repr(verdict))
        return StepError(f"{self._name()} fails\n{found}\n{advice}".rstrip(), verdict)


def _refutation(statement: Statement) -> Verdict | None:
    if is_scalar(statement):
        point = find_counterexample(statement, _REFUTING_EFFORT)
        result = None if point is None else judge_point(statement, point)
    else:
        result = lines.refutation(statement, _REFUTING_EFFORT)
    return None if result is None else Verdict.of(result)

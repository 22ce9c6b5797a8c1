"""A step on its way into a derivation, and the checks that give it its standing."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from pacsym.checking import Split, Verdict, check
from pacsym.checking.evidence import judge_point
from pacsym.checking.wide import WideStages
from pacsym.derivation.computing import compute, object_to
from pacsym.derivation.notation import Notation, partial_arguments
from pacsym.derivation.steps import Line, Standing, StepError, claims, weakest
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Formula, Statement, Var, is_scalar, number
from pacsym.runtime.worker import Stopped, run_limited
from pacsym.search.hints import Hints
from pacsym.search.refute import find_counterexample
from pacsym.syntax.sympy_symbols import symbols_of

_REFUTING_EFFORT = 0.15


@dataclass
class Draft:
    notation: Notation
    given: tuple[Formula, ...]
    integers: tuple[str, ...]
    timeout: float
    position: int
    before: Line
    sign: str
    line: Line
    reason: str
    condition: tuple[Formula, ...]
    verdicts: list[Verdict] = field(default_factory=list)
    # What the step takes on trust, each with the standing that this leaves it.
    trusted: dict[str, Standing] = field(default_factory=dict)

    @property
    def standing(self) -> Standing:
        return weakest(self.trusted.values())

    @property
    def claims(self) -> list[tuple[Formula, tuple[Formula, ...]]]:
        """What the step asserts, each claim with all that it may assume."""
        made = claims(self.before, self.sign, self.line)
        return [(claim, self.given + premises) for claim, premises in made]

    def trust(self, standing: Standing, what: str) -> None:
        self.trusted[f"{'axiom' if standing == 'proved' else standing}: {what}"] = standing

    def prove(self, claim: Formula, given: Sequence[Formula], hints: Sequence[object] = ()) -> None:
        self.notation.refuse_calculus(claim, *given)
        verdict = self._check(claim, given, hints)
        # Values for growth(m) and growth(n), picked apart, may belong to no one function.
        functions = [hidden.function for hidden in set(self.notation.hidden_in(claim, *given))]
        is_doubtful = verdict.has_counterexample and len(set(functions)) < len(functions)
        if verdict.status == "proved":
            for axiom in verdict.axioms:
                self.trust("proved", axiom)
        elif verdict.status == "unknown" or is_doubtful:
            self.trust("unknown", f"`{self.notation.text(claim)}`")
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
        (line,), _, _ = scratch.read([hint], self.given, self.integers)
        self.notation.hidden = scratch.hidden
        return line

    def try_to_refute(self) -> None:
        """A step that is not proved is still not let through if it is plainly false."""
        if not self.notation.is_algebra(self.before, self.line):
            return
        for claim, given in self.claims:
            try:
                statement = Statement(claim, given, self.integers)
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
        return f"step {self.position},  {before}  {self.sign}  {after},"

    def _failure(self, verdict: Verdict, advice: str = "") -> StepError:
        found = self.notation.reveal(repr(verdict))
        return StepError(f"{self._name()} fails\n{found}\n{advice}".rstrip(), verdict)


def _refutation(statement: Statement) -> Verdict | None:
    if is_scalar(statement):
        point = find_counterexample(statement, _REFUTING_EFFORT)
        result = None if point is None else judge_point(statement, point)
    else:
        result = WideStages(statement, Hints(), _REFUTING_EFFORT).refute(_REFUTING_EFFORT)
    return None if result is None else Verdict.of(result)

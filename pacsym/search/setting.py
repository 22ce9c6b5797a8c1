"""Givens and integers, with the two things that are asked of them: guesses and proofs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, final

from pacsym.algebra.arithmetic import ZERO, replaced
from pacsym.algebra.equations import roots
from pacsym.algebra.letters import fresh
from pacsym.algebra.oracle import Renamed
from pacsym.algebra.relations import as_formula, calls, is_strict, negation
from pacsym.kernel.language.terms import (
    Formula,
    Relation,
    Statement,
    Term,
    Var,
    app,
    number,
    subterms,
    variables,
)
from pacsym.library.store import lemmas
from pacsym.search.arguments import GLANCE, LOOK, propose
from pacsym.search.hints import Application, Fork, Hints
from pacsym.search.survey import FAR, NEAR, Survey

Claim = Relation | Formula
NEVER = Relation(ZERO, ">", ZERO)


@final
@dataclass(frozen=True)
class Proof:
    """A certificate that the kernel has yet to replay, and what it should prove."""

    statement: Statement
    certificate: dict[str, Any]

    def at(self, **values: Term) -> Application:
        """For use in another proof. A letter that is given no value stands for itself."""
        return self.certificate, {x: values.get(x, Var(x)) for x in self.statement.variables}


Cited = Proof | Application


@dataclass(frozen=True)
class Setting:
    given: tuple[Formula, ...] = ()
    integers: tuple[str, ...] = ()
    # The variables that samples give a value, beside those of the givens.
    extra: tuple[str, ...] = ()

    @classmethod
    def of(cls, statement: Statement) -> Setting:
        return cls(statement.given, statement.integers, statement.variables)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(sorted({*self.extra, *variables(*(t for f in self.given for t in f.terms))}))

    @property
    def relations(self) -> list[Relation]:
        return [relation for formula in self.given for relation in formula.relations]

    @property
    def survey(self) -> Survey:
        return _survey(self, NEAR, 40)

    @property
    def far_survey(self) -> Survey:
        return _survey(self, FAR, 160)

    def adding(self, *facts: Claim) -> Setting:
        return replace(self, given=tuple(dict.fromkeys([*self.given, *map(_formula, facts)])))

    def about(self, x: Var) -> list[Relation]:
        return [r for r in self.relations if x.name in variables(r.left, r.right)]

    def without(self, *unknowns: Var) -> Setting:
        """The givens that do not mention the unknowns."""
        gone = {x.name for x in unknowns}
        kept = (r for r in self.relations if gone.isdisjoint(variables(r.left, r.right)))
        names = tuple(name for name in self.names if name not in gone)
        return Setting(
            tuple(map(as_formula, kept)), tuple(n for n in self.integers if n not in gone), names
        )

    def statement(self, claim: Claim) -> Statement:
        whole = Statement(_formula(claim), self.given)
        return replace(whole, integers=tuple(x for x in self.integers if x in whole.variables))

    def prove(
        self,
        claim: Claim,
        using: Iterable[Cited] = (),
        effort: float = LOOK,
        fork: Fork | None = None,
    ) -> Proof | None:
        statement, cited = self.statement(claim), _applications(using)
        if not cited and fork is None:
            return self._by_lambert(claim, effort) or _alone(statement, effort)
        certificate = propose(statement, cited, effort, fork=fork)
        return Proof(statement, certificate) if certificate else None

    def _by_lambert(self, claim: Claim, effort: float) -> Proof | None:
        """A bound on W(z) is one on z, since W inverts a monotone function."""
        found = calls(claim, "lambertw") if isinstance(claim, Relation) else []
        if len(set(found)) != 1 or not isinstance(claim, Relation):
            return None
        (z, branch), w = found[0].args, fresh("w", *map(Var, self.names))
        gap = replaced(app("sub", claim.left, claim.right), found[0], w)
        oracle, is_upper = Renamed(self.survey, w.name, found[0]), branch == ZERO
        name = f"lambert_{'upper' if is_upper else 'lower'}"
        if claim.sign[0] not in "<>":
            logs = any(found[0] in subterms(call) for call in calls(claim, "log"))
            word = "log" if logs and self.survey.signs(z) == {-1} else "inverts"
            cited = [(lemmas()[f"{name}_{word}"].certificate, {"z": z})]
            return None if claim.left == claim.right else self.prove(claim, cited, GLANCE)
        for t in (
            roots(gap, w, oracle)[:1] if set(variables(gap)) <= {w.name, *variables(z)} else ()
        ):
            side = self.survey.sign(app("sub", found[0], t))
            if side and self.survey.holds(Relation(t, ">=" if is_upper else "<=", number(-1))):
                word = (("at_most", "at_least"), ("below", "above"))[is_strict(claim)][side > 0]
                lemma = lemmas()[f"{name}_{word}"]
                cited = [(lemma.certificate, {"z": z, "t": t})]
                return _alone(self.statement(claim), GLANCE / 4) or self.prove(claim, cited, effort)
        return None

    def prove_all(self, claims: Iterable[Claim], effort: float = LOOK) -> list[Proof] | None:
        proofs = []
        for claim in claims:
            if (proof := self.prove(claim, effort=effort)) is None:
                return None
            proofs.append(proof)
        return proofs

    def by_cases(
        self, claim: Claim, condition: Relation, holds: Sequence[Cited], fails: Sequence[Cited] = ()
    ) -> Proof | None:
        """The claim, from some proofs where the condition holds and others where it fails."""
        sides = (Hints(applications=_applications(side)) for side in (holds, fails))
        return self.prove(claim, effort=LOOK, fork=Fork(condition, *sides))

    def by_contradiction(self, claim: Relation, *absurd: Cited) -> Proof | None:
        """The last lemma contradicts a given, once the claim is supposed to fail."""
        return self.by_cases(claim, negation(claim), absurd)

    def evidently(self, claim: Claim) -> Proof | None:
        return self.prove(claim, effort=GLANCE)


def _formula(claim: Claim) -> Formula:
    return as_formula(claim) if isinstance(claim, Relation) else claim


def _applications(cited: Iterable[Cited]) -> tuple[Application, ...]:
    return tuple(each.at() if isinstance(each, Proof) else each for each in cited)


@lru_cache(maxsize=512)
def _alone(statement: Statement, effort: float) -> Proof | None:
    certificate = propose(statement, (), effort)
    return Proof(statement, certificate) if certificate else None


@lru_cache(maxsize=32)
def _survey(setting: Setting, reaches: tuple[float, ...], count: int) -> Survey:
    return Survey.of(setting.given, setting.integers, setting.names, reaches, count)

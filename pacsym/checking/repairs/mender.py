"""The order in which repairs are tried, for scalar statements and for wide ones."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from pacsym.checking.repairs import constants
from pacsym.checking.result import Change, Result
from pacsym.kernel.language.terms import Formula, Statement, Term, app, number

_MOST_REPAIRS = 2
_MOST_CONSTANTS = 6
_WEAKER = {"<": ("<=",), ">": (">=",), "==": ("<=", ">=")}
_OPPOSITE = {
    "<": (">", ">="),
    "<=": (">", ">="),
    ">": ("<", "<="),
    ">=": ("<", "<="),
    "!=": ("==",),
}


class Mender(ABC):
    # The proof searches, and the searches for a counterexample, that each kind of repair may use.
    most_proofs, most_searches = 4, 50
    finds_best_constants = True

    def __init__(self, statement: Statement) -> None:
        self.original = statement
        self.proofs_left = self.searches_left = 0

    @abstractmethod
    def with_domain(self) -> Statement:
        """With the conditions that parts of the claim need in order to have a value."""

    @abstractmethod
    def hypotheses(self, statement: Statement) -> Iterator[Iterable[Statement]]:
        """Groups of statements with a further given, of which the first that is proved counts."""

    @abstractmethod
    def has_counterexample(self, statement: Statement) -> bool:
        """Whether one is known, or a search finds one. A search uses one of `searches_left`."""

    @abstractmethod
    def has_example(self, statement: Statement) -> bool: ...

    @abstractmethod
    def prove(self, statement: Statement) -> Result | None: ...

    def is_about_one_point(self) -> bool:
        return False

    def best(self) -> tuple[Change, ...]:
        self._renew()
        base = self.with_domain()
        if base != self.original and self.survives(base):
            return tuple(self._first([base]))
        found = list(self._first(self._with_signs(base, _WEAKER)))
        if not self.is_about_one_point():
            # Where a tie is all that is wrong, no constant is.
            if not found or "==" in base.claim.signs:
                found = [*self._with_constant(constants.stated(base)), *found]
            self._renew()
            self.proofs_left += 1
            further = (change for group in self.hypotheses(base) for change in self._first(group))
            found += islice(further, max(_MOST_REPAIRS - len(found), 0))
            # A missing sign is the likelier slip, and then the constant was right.
            if any(given.terms[-1] == number(0) for change in found for given in change.given):
                found = [change for change in found if not change.replaced]
            if not found:
                found += self._with_constant(constants.factors(base))
                # The opposite claim comes last: it helps only if the sign itself was the slip.
                self._renew()
                found += self._first(self._with_signs(base, _OPPOSITE))
        return tuple(found[:_MOST_REPAIRS])

    def _renew(self) -> None:
        self.proofs_left, self.searches_left = self.most_proofs, self.most_searches

    def survives(self, statement: Statement) -> bool:
        return self.searches_left > 0 and not self.has_counterexample(statement)

    def _with_signs(
        self, statement: Statement, others: dict[str, tuple[str, ...]]
    ) -> Iterator[Statement]:
        signs = statement.claim.signs
        for i, sign in enumerate(signs):
            # At a single point, another sign would only repeat the verdict.
            for other in (
                others.get(sign, ()) if sign != "==" or not self.is_about_one_point() else ()
            ):
                claim = replace(statement.claim, signs=(*signs[:i], other, *signs[i + 1 :]))
                yield replace(statement, claim=claim)

    def _with_constant(self, choices: Iterable[constants.Constant]) -> Iterator[Change]:
        self._renew()
        for constant in islice(choices, _MOST_CONSTANTS):
            if self.proofs_left <= 0:
                return
            for value in constants.candidates(constant, self.survives, self.finds_best_constants):
                self.searches_left += 1
                for change in self._first([mended := constant.at(value)]):
                    within = (mended.claim, *mended.given)[constant.position]
                    replaced = constant.old, constant.term(value)
                    yield replace(
                        change, replaced=replaced, within=within if constant.is_ambiguous else None
                    )
                    return

    def _first(self, alternatives: Iterable[Statement]) -> Iterator[Change]:
        for statement in alternatives:
            if self.proofs_left > 0 and self.survives(statement) and self.has_example(statement):
                self.proofs_left -= 1
                if result := self.prove(statement):
                    old, signs = self.original, statement.claim.signs
                    yield Change(
                        result,
                        signs if signs != old.claim.signs else (),
                        statement.given[len(old.given) :],
                        statement.integers[len(old.integers) :],
                    )
                    return


def assuming(statement: Statement, left: Term, sign: str, right: Term) -> Statement:
    return given_also(statement, app(sign, left, right))


def given_also(statement: Statement, *conditions: Term) -> Statement:
    return replace(statement, given=(*statement.given, *map(Formula.of, conditions)))


def with_integers(statement: Statement, names: Iterable[str]) -> Statement:
    return replace(statement, integers=tuple(dict.fromkeys((*statement.integers, *names))))

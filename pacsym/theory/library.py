"""Derivations that stand on the library's theorems. Their notebooks have the proofs in full."""

from __future__ import annotations

from collections.abc import Sequence

from pacsym.derivation import Derivation
from pacsym.library.wide.store import entries
from pacsym.theory.summaries import SUMMARIES


class Theorem(Derivation):
    """A derivation about random variables, sets or vectors, with a summary in numbers alone.

    A chain over named quantities cannot speak of those, so in its `using=` it borrows the summary.
    """

    def __init__(
        self, name: str, start: object, given: Sequence[object], integers: Sequence[str] = ()
    ) -> None:
        super().__init__(start, given, integers)
        self._name = name

    def _lender(self, to_scalar_chain: bool) -> Derivation:
        return SUMMARIES[self._name].derivation(self._name) if to_scalar_chain else self


def from_library(name: str) -> Derivation:
    """The library's theorem of that name, as a chain of one step."""
    statement = entries()[name].statement
    (left, right), (sign,) = statement.claim.terms, statement.claim.signs
    chain = Theorem(name, left, statement.given, statement.integers)
    return chain.use(name).step(sign, right, "the line above")

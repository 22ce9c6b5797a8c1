"""Results from certificates."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pacsym.checking.result import REPLAYED, Result
from pacsym.kernel.errors import InputError, Rejected, Undecided
from pacsym.kernel.language.terms import Statement

if TYPE_CHECKING:
    from pacsym.kernel.proof.certificate import Theorem


def replayed(statement: Statement, certificate: dict[str, Any]) -> Result:
    """The only source of "proved" and "vacuous"."""
    try:
        theorem, provisos = _replay(certificate)
    except Rejected as error:
        return Result("rejected", statement, str(error))
    except Undecided as error:
        return Result("unknown", statement, f"the kernel could not finish the replay: {error}")
    except RecursionError:
        raise InputError("the certificate nests too deeply") from None
    proved = theorem.statement
    same_integers = set(proved.integers) == set(statement.integers)
    if (proved.claim, proved.given) != (statement.claim, statement.given) or not same_integers:
        return Result("rejected", statement, "the certificate proves another statement")
    return Result(
        "vacuous" if theorem.vacuous else "proved",
        statement,
        "the givens contradict each other" if theorem.vacuous else REPLAYED,
        certificate=certificate,
        axioms=theorem.axioms,
        lemmas=theorem.lemmas,
        provisos=provisos,
    )


def _replay(certificate: dict[str, Any]) -> tuple[Theorem, tuple[str, ...]]:
    from pacsym.kernel.proof.certificate import Theorem, replay

    if "terms" not in certificate:
        return replay(certificate), ()
    from pacsym.kernel.logic import replay as upper
    from pacsym.library.wide.store import named_lemmas

    proved = upper.replay(certificate)
    theorem = Theorem(proved.statement, proved.vacuous, proved.axioms, named_lemmas(certificate))
    return theorem, proved.provisos

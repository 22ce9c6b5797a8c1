"""Results from certificates."""

from __future__ import annotations

from typing import Any

from pacsym.checking.result import REPLAYED, Result
from pacsym.kernel.errors import InputError, Rejected, Undecided
from pacsym.kernel.language.terms import Statement


def replayed(statement: Statement, certificate: dict[str, Any]) -> Result:
    """The only source of "proved" and "vacuous"."""
    from pacsym.kernel.proof.certificate import replay

    try:
        theorem = replay(certificate)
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
    )

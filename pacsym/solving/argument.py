"""What an answer rests on: claims, each with its reason and its proof."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from pacsym.checking.verdict import Verdict
from pacsym.kernel.language.terms import Statement, is_scalar
from pacsym.solving.quantities import Quantities
from pacsym.syntax.plain import to_plain

if TYPE_CHECKING:
    from pacsym.search.order.limits import Limits, Tail
    from pacsym.search.setting import Proof


class Ground(NamedTuple):
    reason: str
    proof: Proof
    # What a derivation calls this claim, if it cites it.
    role: str = ""
    # A claim that only says that something has a value is not worth a line.
    is_shown: bool = True


def with_starts(limits: Limits, reason: str, tails: Iterable[Tail] | None) -> list[Ground] | None:
    """Each tail, and that its starting points exist."""
    if tails is None:
        return None
    grounds = []
    for tail in tails:
        if (defined := limits.defined(tail)) is None:
            return None
        grounds += [Ground(reason, tail.proof), Ground("it has a start", defined, is_shown=False)]
    return grounds


class Checked(NamedTuple):
    """A ground once the kernel has had its say. `statement` is in the algebra's letters."""

    reason: str
    statement: Statement
    verdict: Verdict
    role: str
    is_shown: bool


def check_all(grounds: Iterable[Ground], quantities: Quantities) -> tuple[Checked, ...]:
    distinct = {(ground.proof.statement, ground.role): ground for ground in grounds}.values()
    return tuple(
        Checked(reason, p.statement, quantities.confirmed(p.statement, p.certificate), role, shown)
        for reason, p, role, shown in distinct
    )


def all_hold(checked: Sequence[Checked]) -> bool:
    """A piece of a solution set may be empty, and then what is said of it is vacuous."""
    allowed = (
        each.verdict or (each.verdict.status == "vacuous" and each.role in ("outside", "empty"))
        for each in checked
    )
    return bool(checked) and all(allowed)


def why_not(checked: Iterable[Checked]) -> list[str]:
    failed = (each for each in checked if not all_hold([each]))
    return [
        f"{to_plain(each.verdict.statement.claim)} is {each.verdict.status}: {each.verdict.reason}"
        for each in failed
    ][:1]


def bundled(checked: Sequence[Checked]) -> dict[str, Any] | None:
    """The certificate of the main claim, with the others as lemmas, which are replayed too."""
    if not all_hold(checked):
        return None
    main, *others = sorted(checked, key=lambda each: each.role not in ("bound", "inside"))
    certificate = main.verdict.certificate or {}
    proofs = {f"also {place}": each.verdict.certificate for place, each in enumerate(others, 1)}
    is_plain = all(is_scalar(each.verdict.statement) for each in checked)
    return (
        certificate | {"lemmas": certificate.get("lemmas", {}) | proofs}
        if proofs and is_plain
        else certificate
    )

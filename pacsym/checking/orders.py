"""Claims with O, Omega or Theta: the order of the searches, and the replay of their evidence."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from pacsym.checking.replaying import replayed
from pacsym.checking.result import Result
from pacsym.kernel.errors import Rejected
from pacsym.kernel.language.terms import App, Formula, Statement, Term, Var, app, variables
from pacsym.kernel.proof.fields import typed
from pacsym.kernel.proof.order import Order, demands
from pacsym.syntax.plain import to_plain

if TYPE_CHECKING:
    from pacsym.search.setting import Setting

_UNKNOWN = "neither a constant nor a curve on which the ratio is unbounded was found"


def decide_order(statement: Statement) -> Result:
    from pacsym.kernel.numeric.numbers import precision
    from pacsym.search.order.breaking import refute
    from pacsym.search.order.upholding import uphold
    from pacsym.search.ranges import Range
    from pacsym.search.setting import Setting
    from pacsym.search.survey import BITS

    order = Order.of(statement)
    setting = Setting(order.given, order.integers, tuple(order.names))
    if not order.tending and (undefined := _undefined(order)) is not None:
        return replace(undefined, statement=statement)
    with precision(BITS):
        if order.tending and Range(order.tending, setting).highs:
            return Result("unknown", statement, _why_bounded(statement, order.tending, setting))
        if upheld := uphold(order, setting):
            constant, starts, proofs = upheld
            evidence: dict[str, Any] = {"constant": to_plain(constant)}
        elif broken := refute(order, setting):
            pair, curve, starts, proofs = broken
            evidence = {"pair": pair, "curve": {x: to_plain(term) for x, term in curve.items()}}
        else:
            return Result("unknown", statement, _UNKNOWN)
    certificate = {
        "format": 2,
        "claim": to_plain(statement.claim),
        "given": [to_plain(formula) for formula in statement.given],
        "integers": list(statement.integers),
        "order": evidence | {"starts": [to_plain(start) for start in starts]},
        "proofs": [proof.certificate for proof in proofs],
    }
    result = replayed_order(statement, certificate)
    return replace(result, status="unknown") if result.status == "rejected" else result


def _why_bounded(statement: Statement, m: Var, setting: Setting) -> str:
    """Such a claim would be about no point at all. What was meant is often the uniform one."""
    from pacsym.search.ranges import Range

    [end, *_] = Range(m, setting).highs
    fixed = ", ".join(variables(end.term))
    reason = f"the givens keep {m.name} {'<' if end.is_open else '<='} {to_plain(end.term)}"
    reason += f", and {m.name} -> oo holds {fixed} fixed" * bool(fixed)
    reason += f", so {m.name} cannot tend to oo"
    others = (
        f for f in statement.given if not isinstance(f.terms[0], App) or f.terms[0].op != "tends"
    )
    uniform = replace(statement, given=tuple(others))
    if Order.of(uniform).tending is None and (found := decide_order(uniform)):
        reason += f"; without that given the claim is proved, and {found.reason}"
    return reason


def replayed_order(statement: Statement, certificate: dict[str, Any]) -> Result:
    """Each statement that the kernel demands must have a proof that it replays."""
    proofs = typed(certificate.get("proofs"), list, '"proofs"')
    try:
        is_upheld, statements = demands(statement, evidence := certificate["order"])
    except Rejected as error:
        return Result("rejected", statement, str(error))
    if len(proofs) != len(statements):
        return Result("rejected", statement, f"the claim needs {len(statements)} proofs")
    results = [
        replayed(s, typed(p, dict, "a proof")) for s, p in zip(statements, proofs, strict=True)
    ]
    for result in results:
        if (
            result.status == "vacuous"
            and is_upheld
            and result.statement.given == Order.of(statement).given
        ):
            return Result("vacuous", statement, result.reason, certificate=certificate)
        if not result:
            status: Any = "unknown" if result.status == "unknown" else "rejected"
            return Result(status, statement, f"{to_plain(result.statement.claim)}: {result.reason}")
    axioms = tuple(sorted({axiom for result in results for axiom in result.axioms}))
    status = "proved" if is_upheld else "refuted"
    return Result(
        status, statement, _reason(statement, evidence), certificate=certificate, axioms=axioms
    )


def _reason(statement: Statement, evidence: dict[str, Any]) -> str:
    if "curve" in evidence:
        curve = ", ".join(f"{name} = {term}" for name, term in evidence["curve"].items())
        return f"no constant serves along {curve}, as s grows"
    tending, starts = Order.of(statement).tending, evidence["starts"]
    start = starts[0] if len(starts) == 1 else f"max({', '.join(starts)})"
    late = f", once {tending.name} >= {start}" if tending and starts else ""
    return f"the constant {evidence['constant']} serves{late}"


def _undefined(order: Order) -> Result | None:
    from pacsym.checking.evidence import judge_point
    from pacsym.search.refute import find_undefined

    whole: Term = app("add", *order.pairs[0])
    statement = Statement(Formula((whole, whole), ("==",)), order.given, order.integers)
    point = find_undefined(statement, 0.01)
    return None if point is None else judge_point(statement, point)

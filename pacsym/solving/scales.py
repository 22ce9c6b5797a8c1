"""The rate of a term, on all the givens or in a limit, with the proofs of its constants."""

from __future__ import annotations

from dataclasses import replace

from pacsym.algebra.arithmetic import ONE, ZERO, divide, tidy
from pacsym.algebra.letters import fresh
from pacsym.algebra.parts import Stuck
from pacsym.algebra.simplify import simplify
from pacsym.kernel.language.terms import Relation, Term, Var, app, number, substitute
from pacsym.search.order.curves import stays_inside
from pacsym.search.order.factors import through, times
from pacsym.search.order.limits import Limits
from pacsym.search.order.rates import simpler_and_simpler
from pacsym.search.ranges import Range
from pacsym.search.setting import Setting
from pacsym.solving.argument import Ground, with_starts
from pacsym.solving.sheet import quoted

# The fields of the answer, what they rest on, and notes.
Found = tuple[dict[str, Term], list[Ground], tuple[str, ...]]


def uniformly(term: Term, setting: Setting) -> Found:
    if setting.survey.sign(term) != 1:
        return (
            {},
            [],
            ("a rate is of a positive term, and this one is not always positive on the givens",),
        )
    path = simpler_and_simpler(term, setting)
    for last in reversed(range(1, len(path))):
        above = through(path[: last + 1], setting)
        below = above and through(path[last::-1], setting)
        lower = below and setting.prove(
            Relation(times(1 / below[0], path[last]), "<=", term), [below[1]]
        )
        if above and below and lower:
            grounds = [
                Ground("from above", above[1], "bound"),
                Ground("from below", lower, "below"),
            ]
            terms = {"rate": path[last], "lower": number(1 / below[0]), "upper": number(above[0])}
            return terms, grounds, _unproved(path, last)
    proof = setting.prove(Relation(term, "<=", term))
    notes = _unproved(path, 0) or ("no simpler term of the same order was found",)
    return (
        {"rate": term, "lower": ONE, "upper": ONE},
        [Ground("it has a value", proof, "bound")] if proof else [],
        notes,
    )


def _unproved(path: list[Term], last: int) -> tuple[str, ...]:
    return (f"the simpler guess {quoted(path[-1])} was not proved",) * (last < len(path) - 1)


def in_the_limit(term: Term, x: Var, end: str, setting: Setting) -> Found:
    """A limit at 0 is one at infinity of the reciprocal."""
    if end == "0" and x.name in setting.integers:
        return {}, [], (f"{quoted(x)} is an integer, so it cannot tend to 0",)
    span = Range(x, setting)
    s = x if end == "oo" else fresh("s", *map(Var, setting.names))
    curve = {x.name: s if end == "oo" else app("div", ONE, s)}
    limits = Limits(s, replace(span.outer, integers=setting.integers, extra=setting.names))
    inside = with_starts(limits, "it stays within the givens", stays_inside(limits, curve, setting))
    room = setting.prove_all(span.room)
    if inside is None or room is None:
        return {}, [], (f"the givens do not seem to let {quoted(x)} tend to `{end}`",)
    try:
        coefficient, monomial = limits.leading(substitute(term, curve))
    except Stuck as error:
        return {}, [], (f"no leading term was found: {error}",)
    late = (
        Relation(x, ">=", number(16)) if end == "oo" else Relation(divide(ONE, x), ">=", number(16))
    )
    positive = span.outer.adding(late).survey
    leading = simplify(coefficient, span.survey)
    back = monomial if end == "oo" else tidy(substitute(monomial, {s.name: divide(ONE, x)}))
    terms = {"rate": (rate := simplify(back, positive)), "leading": leading}
    ratio = app("div", term, rate)
    tail = limits.tends(substitute(ratio, curve), leading)
    sign = ">" if span.survey.sign(leading) == 1 else "<" if span.survey.sign(leading) else "!="
    nonzero = limits.setting.prove(Relation(leading, sign, ZERO))
    if tail is None or nonzero is None or (defined := limits.defined(tail)) is None:
        reason = (
            "the limit was not proved"
            if nonzero
            else f"{quoted(leading)} may be 0: add a given that rules that out"
        )
        return terms, [], (reason,)
    near = limits.setting.adding(
        Relation(limits.err, ">", ZERO), *([Relation(x, ">", ZERO)] if end == "0" else [])
    )
    position = x if end == "oo" else app("div", ONE, x)
    near = near.adding(*(Relation(position, ">=", start) for start in tail.starts))
    grounds = []
    for role, sign, op in (("above", "<=", "add"), ("below", ">=", "sub")):
        claim = Relation(ratio, sign, app(op, leading, limits.err))
        if (proof := near.prove(claim, [tail.proof.at(**{s.name: position})])) is None:
            return terms, [], ("the limit was not proved",)
        grounds.append(Ground(f"from {role}", proof, role))
    hidden = [
        Ground("it has a value", proof, is_shown=False) for proof in (nonzero, defined, *room)
    ]
    return terms, [*grounds, *hidden, *(g._replace(is_shown=False) for g in inside)], ()

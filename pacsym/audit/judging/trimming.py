"""Keep the hypotheses of a step few: before its proof for speed, and after it for the reader."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pacsym.audit import cache
from pacsym.audit.extract.hypotheses import Hypothesis, sides
from pacsym.checking.verdict import Verdict
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import App, Num, Relation, Term, Var, number
from pacsym.search.refute.domain import conditions


def is_evident(condition: Relation, known: Sequence[Hypothesis]) -> bool:
    """Whether a condition such as `2*m/d > 0` follows at sight from bounds on its variables."""
    positive = {h.bound[0] for h in known if h.bound and h.bound[1] == "low" and _clears_zero(h)}

    def is_positive(term: Term) -> bool:
        match term:
            case Num(value):
                return value > 0
            case Var(name):
                return name in positive
            case App("add" | "mul" | "div" | "sqrt" | "e" | "pi", args):
                return all(map(is_positive, args))
            case App("pow", (base, _)):
                return is_positive(base)
        return term.op == "exp"

    is_sign = condition.sign in (">", ">=", "!=") and condition.right == number(0)
    return is_sign and is_positive(condition.left)


def _clears_zero(bound: Hypothesis) -> bool:
    numbers = [side.value for side in sides(bound.relation) if isinstance(side, Num)]
    return bool(numbers) and (numbers[0] > 0 or bound.relation.sign in ("<", ">"))


def needed_hypotheses(verdict: Verdict, hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
    """Drop hypotheses for as long as the kernel still accepts the certificate without them."""
    givens = [hypothesis for hypothesis in hypotheses if not hypothesis.is_integer]
    whole = [h for h in hypotheses if h.is_integer and h.names[0] in verdict.integers]

    def suffice(kept: Sequence[Hypothesis]) -> bool:
        # What stands after the hypotheses is the premise of a row.
        places = [
            place
            for place in range(len(verdict.statement.given))
            if place >= len(givens) or givens[place] in kept
        ]
        return _replays(verdict, places, any(hypothesis in kept for hypothesis in whole))

    def confirm(places: list[int]) -> list[Hypothesis]:
        kept = [hypotheses[place] for place in places]
        if kept != [*givens, *whole] and not suffice(kept):
            raise ValueError("the proof needs more than these")
        return kept

    question = "needed", verdict.statement, [(h.relation, h.at is None) for h in hypotheses]
    work = partial(_fewest, verdict, givens, whole, suffice)
    return cache.recall(question, work, lambda kept: list(map(hypotheses.index, kept)), confirm)


def _fewest(
    verdict: Verdict,
    givens: list[Hypothesis],
    whole: list[Hypothesis],
    suffice: Callable[[Sequence[Hypothesis]], bool],
) -> list[Hypothesis]:
    # Each try costs a replay, so the likeliest large cuts come first.
    vital = _for_values(verdict, givens)
    if not vital and suffice([]):
        return []
    if vital and (vital == [*givens, *whole] or suffice(vital)):
        return vital
    lower_bounds = [h for h in givens if h.bound and h.bound[1] == "low"]
    needed = [*givens, *whole]
    if lower_bounds not in ([], vital, needed) and suffice(lower_bounds):
        needed = lower_bounds
    # Of two that would do, the stated, the plainer and the nearer is kept.
    farthest_first = [hypothesis for hypothesis in givens[::-1] if hypothesis not in vital]
    singles = sorted(farthest_first, key=lambda h: (h.at is not None, h.bound is not None))
    for cut in (whole, *([hypothesis] for hypothesis in singles)):
        rest = [hypothesis for hypothesis in needed if hypothesis not in cut]
        if 0 < len(rest) < len(needed) and suffice(rest):
            needed = rest
    return needed


def _for_values(verdict: Verdict, givens: list[Hypothesis]) -> list[Hypothesis]:
    """The bounds that keep a divisor or the argument of a logarithm positive."""
    needs = {c for side in verdict.statement.claim.terms for c in conditions(side)}
    met = [condition for condition in needs if is_evident(condition, givens)]
    others = ([other for other in givens if other is not hypothesis] for hypothesis in givens)
    return [
        h
        for h, rest in zip(givens, others, strict=True)
        if not all(is_evident(c, rest) for c in met)
    ]


def _replays(verdict: Verdict, places: list[int], with_integers: bool) -> bool:
    """Whether the certificate proves its claim from the givens at these places alone."""
    certificate: dict[str, Any] = verdict.certificate or {}
    statement = replace(
        verdict.statement,
        given=tuple(verdict.statement.given[place] for place in places),
        integers=verdict.integers if with_integers else (),
    )
    steps = [
        step | {"position": places.index(step["position"])} if step["rule"] == "given" else step
        for step in certificate["steps"]
        if step["rule"] != "given" or step["position"] in places
    ]
    given = [certificate["given"][place] for place in places]
    shorter = certificate | {"given": given, "integers": list(statement.integers), "steps": steps}
    try:
        return cache.replays_with(verdict.statement, statement, shorter)
    except InputError:  # A step names a variable that only a dropped given had.
        return False

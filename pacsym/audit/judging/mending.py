"""Whether one small edit makes an equality true: a sign, a factor, a power, or one off.

A step that rests on a fact from the prose is seldom one edit away from an identity. A slip is.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from pacsym.audit.extract import structure
from pacsym.audit.extract.hypotheses import sides
from pacsym.audit.extract.sampling import NoValue, is_close
from pacsym.audit.judging.samples import Sampler
from pacsym.kernel.language.terms import (
    App,
    Num,
    Relation,
    Term,
    Var,
    app,
    binding,
    number,
    substitute,
    variables,
)

_LARGEST_SIDE, _MOST_STEPS = 160, 150_000
_ONE, _TWO = number(1), number(2)
_SWAPS = {"add": ("sub", "mul"), "sub": ("add",), "mul": ("add", "div"), "div": ("mul",)}


class Edit(NamedTuple):
    kind: str  # "sign", "number", "power", "operator" or "letter".
    old: Term
    new: Term


def mending(claim: Relation, sampler: Sampler) -> Edit | None:
    """An edit after which the sides agree in every sampled world."""
    if claim.sign != "==" or (world := sampler.failing(claim)) is None:
        return None
    plain = (leaf for leaf, _ in structure.leaves(*sides(claim)) if isinstance(leaf, Var))
    letters = [leaf for leaf in dict.fromkeys(plain) if leaf.name not in sampler.random][:5]
    for other, side in (sides(claim), sides(claim)[::-1]):
        target, steps = world.value(other), 0
        for edited, edit in edits(side, letters) if structure.size(side) <= _LARGEST_SIDE else ():
            with suppress(NoValue):
                mended = Relation(other, "==", edited)
                # Two terms that cancel make any fact of the form t == 0 look mended.
                if is_close(world.value(edited), target) and target and sampler.holds(mended):
                    return edit
            if (steps := steps + world.steps) > _MOST_STEPS:
                break
    return None


def mended_event(claim: Relation, sampler: Sampler) -> Edit | None:
    """For two probabilities, an edit that makes their events the same, if they are not."""
    match sides(claim)[:: -1 if claim.sign == ">=" else 1]:
        case App("Pr", (App() as one,)), App("Pr", (App() as other,)):
            if not {one.op, other.op} <= {"<", "<=", ">", ">="} or variables(one) != variables(
                other
            ):
                return None
        case _:
            return None
    plain = replace(sampler, random=frozenset())
    counts = replace(plain, whole=sampler.whole | sampler.random)

    def agrees(event: Term, sign: str = "==", within: Sampler = plain) -> bool:
        return within.always(Relation(app("ind", one), sign, app("ind", event)))

    # What is random may be an integer, or symmetric.
    mirrored = substitute(other, {name: app("neg", Var(name)) for name in sampler.random})
    sign = "==" if claim.sign == "==" else "<="
    if agrees(other, sign) or agrees(other, sign, counts) or agrees(number(0)) or agrees(_ONE):
        return None
    if not structure.has(other, "entry", "call") and agrees(mirrored, sign):
        return None
    for place, side in enumerate(other.args):
        for edited, edit in edits(side, []):
            event = App(other.op, (edited, other.args[1]) if not place else (other.args[0], edited))
            if edited != app("neg", side) and agrees(event):
                return edit
    return None


def edits(term: Term, letters: Sequence[Var]) -> Iterator[tuple[Term, Edit]]:
    """The term after each edit, innermost first. Indices and arguments are left as they are."""
    if isinstance(term, App) and not structure.head(term):
        is_binder = binding(term) is not None
        # The range of a family's sum may have been cut where its terms vanish.
        reach = 1 if is_binder and structure.has(term, "entry", "call") else len(term.args)
        reach = 1 if term.op in structure.QUALIFIED else reach
        for place in (place for place in range(reach) if not (is_binder and place == 1)):
            for edited, edit in edits(term.args[place], letters):
                yield App(term.op, (*term.args[:place], edited, *term.args[place + 1 :])), edit
    for kind, new in _own_edits(term, letters):
        yield new, Edit(kind, term, new)


def _own_edits(term: Term, letters: Sequence[Var]) -> Iterator[tuple[str, Term]]:
    match term:
        case Num(value):
            nearby = (value + 1, value - 1, 2 * value, value / 2, value + 2, value - 2)
            yield from (("number", number(other)) for other in nearby if other > 0)
        case App("neg", (inner,)):
            yield "sign", inner
        case App("pow" | "sqrt", (inner, *_)):
            yield "power", inner
        case App(op, (App(inner_op, _) as inner,)) if op == inner_op:
            yield "operator", inner
        case App(op, (left, right)) if op in _SWAPS:
            for other in _SWAPS[op]:
                yield (
                    "sign" if {op, other} == {"add", "sub"} else "operator",
                    app(other, left, right),
                )
    if isinstance(term, App) and term.op in ("if", "and", "or", "not", "set", "<", "<=", ">", ">="):
        return
    yield from (("sign", app("neg", term)), ("power", app("pow", term, _TWO)))
    yield from (("number", app("mul", _TWO, term)), ("number", app("div", term, _TWO)))
    yield from (("number", app("add", term, _ONE)), ("number", app("sub", term, _ONE)))
    yield from (("power", app("sqrt", term)), ("power", app("div", _ONE, term)))
    if not (isinstance(term, App) and term.op == "mul"):
        for letter in letters:
            yield from (("letter", app("mul", letter, term)), ("letter", app("div", term, letter)))
            yield "power", app("pow", term, letter)

"""Whether one small edit makes an equality true: a sign, a factor, a power, or one off.

A step that rests on a fact from the prose is seldom one edit away from an identity. A slip is.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations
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

_LARGEST, _MOST_STEPS = 160, 150_000
_ONE, _TWO = number(1), number(2)
_SWAPS = {"add": ("sub", "mul"), "sub": ("add",), "mul": ("add", "div"), "div": ("mul",)}


class Edit(NamedTuple):
    kind: str  # "sign", "number", "power", "operator", "letter", "index" or "part".
    old: Term
    new: Term


class Place(NamedTuple):
    """A part of a side."""

    term: Term
    bound: tuple[Var, ...] = ()  # The variables of the binders above it.
    # What it helps to index: an entry, a call, a family's sum, or a mean that it qualifies.
    owner: Term | None = None


# The kinds of edit at a place, each with what it puts there.
Editor = Callable[[Place], Iterable[tuple[str, Term]]]


def mending(
    claim: Relation,
    sampler: Sampler,
    editor: Editor | None = None,
    is_telling: Callable[[Relation], bool] = bool,
) -> Edit | None:
    """An edit after which the sides agree in every sampled world."""
    if claim.sign != "==" or (world := sampler.failing(claim)) is None:
        return None
    editor = editor or small_edits(claim, sampler)
    for other, side in (sides(claim), sides(claim)[::-1]):
        target, steps = world.value(other), 0
        for edited, edit in edits(Place(side), editor) if structure.size(side) < _LARGEST else ():
            # Two terms that cancel make any fact of the form t == 0 look mended.
            if steps > _MOST_STEPS or not target:
                break
            with suppress(NoValue):
                mended = Relation(other, "==", edited)
                if is_close(world.value(edited), target) and sampler.holds(mended):
                    return edit if is_telling(mended) else None
            steps += world.steps
    return None


def mending_by_terms(claim: Relation, sampler: Sampler) -> Edit | None:
    """For sides whose terms pair off in order, the first of two edits that mend them."""
    left, right = map(structure.summands, sides(claim))
    if len(left) != len(right) or len(left) < 2:
        return None
    pairs = (
        Relation(structure.added([one]), "==", structure.added([other]))
        for one, other in zip(left, right, strict=True)
    )
    failing = [pair for pair in pairs if not sampler.holds(pair)]
    if len(failing) != 2 or any(variables(p.left) != variables(p.right) for p in failing):
        return None
    first = mending(failing[0], sampler)
    second = first and mending(failing[1], sampler)
    return first if first and second and first.kind == second.kind else None


def drops_pair(claim: Relation, sampler: Sampler) -> bool:
    """Whether it holds without two terms of one sum."""

    def at(place: Place) -> Iterator[tuple[str, Term]]:
        items = structure.summands(place.term) if place.owner is None else []
        for pair in combinations(range(len(items)), 2) if len(items) > 2 else ():
            yield "part", structure.added([x for k, x in enumerate(items) if k not in pair])

    return mending(claim, sampler, at) is not None


def small_edits(claim: Relation, sampler: Sampler) -> Editor:
    plain = (leaf for leaf, _ in structure.leaves(*sides(claim)) if isinstance(leaf, Var))
    letters = [leaf for leaf in dict.fromkeys(plain) if leaf.name not in sampler.random]
    return partial(plain_edits, letters=letters[:5])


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
    leaves = [leaf for leaf, _ in structure.leaves(other)]
    lone = sampler.random - {structure.head(leaf) for leaf in leaves if isinstance(leaf, App)}
    mirrored = substitute(other, {name: app("neg", Var(name)) for name in lone})
    sign = "==" if claim.sign == "==" else "<="
    if agrees(other, sign) or agrees(other, sign, counts) or agrees(number(0)) or agrees(_ONE):
        return None
    if agrees(mirrored, sign):
        return None
    for place, side in enumerate(other.args):
        for edited, edit in edits(Place(side), plain_edits):
            event = App(other.op, (edited, other.args[1]) if not place else (other.args[0], edited))
            if edited != app("neg", side) and agrees(event):
                return edit
    return None


def edits(place: Place, editor: Editor) -> Iterator[tuple[Term, Edit]]:
    """The term after each edit, innermost first."""
    term, bound, owner = place
    if isinstance(term, App):
        bind = binding(term)
        # The range of a family's sum may have been cut where its terms vanish.
        is_cut = bind is not None and structure.has(term, "entry", "call")
        is_owner = is_cut or structure.head(term) or term.op in structure.QUALIFIED
        for at, part in enumerate(term.args):
            if at != (1 if bind else 0 if structure.head(term) else None):
                within = (*bound, Var(bind.variable)) if bind and not at else bound
                inner = Place(part, within, term if at and is_owner else owner)
                for edited, edit in edits(inner, editor):
                    yield App(term.op, (*term.args[:at], edited, *term.args[at + 1 :])), edit
    for kind, new in editor(place):
        yield new, Edit(kind, term, new)


def plain_edits(place: Place, letters: Sequence[Var] = ()) -> Iterator[tuple[str, Term]]:
    """Indices and arguments are left as they are."""
    if place.owner is not None:
        return
    term = place.term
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
    if isinstance(term, App) and term.op == "div":
        yield "operator", app("div", *term.args[::-1])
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

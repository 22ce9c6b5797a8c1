r"""Sums and products that are written with dots, as in `1 + x + \dots + x^n`.

One end is the general term, in which some occurrences of a letter or a number count. A reading is
kept only if it gives every term that is written out.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, count, islice

from pacsym.audit.extract import structure
from pacsym.audit.extract.sampling import NoValue, World, is_close
from pacsym.kernel.language.terms import (
    App,
    Num,
    Term,
    Var,
    app,
    number,
    substitute,
    variables,
)
from pacsym.syntax.latex.grouping import Choose

DOTS = App("dots")

_STARTS = (1, 0, 2, 3, -1, 4)
_MOST_PLACES = 4


def without_dots(term: Term, choose: Choose) -> Term | None:
    """A sum of products, with each pattern as a binder. None if one has no clear rule."""
    items = _with_whole_ends(structure.summands(term), choose)
    for place, (is_positive, item) in enumerate(items):
        if DOTS in (parts := structure.factors(item)) and len(parts) > 1:
            if (closed := _closed("prod", parts, parts.index(DOTS))) is None:
                return None
            items[place] = is_positive, structure.multiplied(closed)
    places = [place for place, (_, item) in enumerate(items) if item == DOTS]
    if places:
        sign, start, end = items[places[0]][0], places[0], places[0]
        while start and items[start - 1][0] == sign:
            start -= 1
        while end < len(items) and items[end][0] == sign:
            end += 1
        if (closed := _closed("sum", [t for _, t in items[start:end]], places[0] - start)) is None:
            return None
        items[start:end] = [(sign, item) for item in closed]
    return None if structure.has(result := structure.added(items), DOTS.op) else result


def _with_whole_ends(items: list[tuple[bool, Term]], choose: Choose) -> list[tuple[bool, Term]]:
    r"""In `1 + 2 + \dots + n - 1`, the last term may be n - 1."""
    joined: list[tuple[bool, Term]] = []
    for is_positive, item in items:
        is_added, last = joined[-1] if joined else (False, DOTS)
        is_end = is_added and any(earlier == DOTS for _, earlier in joined[:-1])
        is_step = isinstance(item, Num) and item.value < 4
        may_join = is_end and is_step and variables(last) and structure.size(last) < 4
        if may_join and not choose(2):
            joined[-1] = True, app("add" if is_positive else "sub", last, item)
        else:
            joined.append((is_positive, item))
    return joined


def _closed(kind: str, items: list[Term], place: int) -> list[Term] | None:
    """The items, with the longest run around the dots that has a rule made one."""
    spans = [(a, b) for a in range(place) for b in range(place + 2, len(items) + 1)]
    for start, end in sorted(spans, key=lambda span: span[0] - span[1])[:12]:
        before, after = items[start:place], items[place + 1 : end]
        # A number beside the run may be what shows that the rule is another.
        if any(not variables(item) for item in items[max(0, start - 1) : start] + items[end:][:1]):
            continue
        if start and len(before) == 1 and not structure.has(before[0], "entry"):
            continue
        if run := _run(kind, before, after) or _run(kind, after[::-1], before[::-1]):
            return [*items[:start], app("group", run), *items[end:]]
    return None


def _run(kind: str, first: Sequence[Term], last: Sequence[Term]) -> Term | None:
    """The binder from `first[0]` up to `last[-1]`, which is the general term at the top."""
    taken = variables(*first, *last)
    index = next(
        name for name in ("i", "j", "k", *(f"i_{n}" for n in range(99))) if name not in taken
    )
    worlds = [World(seed, whole=frozenset(taken)) for seed in (1, 2, 3)]

    def gives(body: Term, start: Term, written: Sequence[Term]) -> bool:
        try:
            return all(
                is_close(
                    world.value(substitute(body, {index: app("add", start, number(k))})),
                    world.value(item),
                )
                for world in worlds
                for k, item in enumerate(written)
            )
        except NoValue:
            return False

    for top, body in _general_terms(last[-1], Var(index)):
        if gives(body, app("sub", top, number(len(last) - 1)), last):
            for start in map(number, _STARTS):
                if gives(body, start, first):
                    return app(kind, body, Var(index), start, top)
    return None


def _general_terms(term: Term, index: Var) -> Iterator[tuple[Term, Term]]:
    """Each part that may be the last value of the index, and the term with the index for it."""
    parts = [part for part, _ in structure.occurrences(term) if _may_count(part)]
    for top in sorted(dict.fromkeys(parts), key=lambda part: not isinstance(part, Var)):
        places = range(min(parts.count(top), _MOST_PLACES))
        for length in reversed(places):
            for chosen in islice(combinations(places, length + 1), 6):
                yield top, _replaced(term, top, index, chosen, count())


def _may_count(term: Term) -> bool:
    if isinstance(term, Num):
        return term.value.denominator == 1 and term.value > 4
    is_count = structure.size(term) < 6 and not structure.has(term, "entry", "call", "div", "pow")
    return isinstance(term, Var) or (is_count and term.op in ("add", "sub", "mul"))


def _replaced(term: Term, old: Term, new: Term, chosen: Sequence[int], seen: count[int]) -> Term:
    if term == old:
        return new if next(seen) in chosen else term
    return structure.with_arguments(term, lambda part: _replaced(part, old, new, chosen, seen))

"""Slips that bring in or drop a value, as the use of a fact does: a wrong letter or index, a stray
factor, a term copied twice.

The fact that would excuse one is very plain, such as `u = v` or `u = 1`. So it is a slip if the
notes state nothing of the kind, and the step does more than put one thing for the other.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pacsym.audit.extract import structure
from pacsym.audit.extract.hypotheses import sides
from pacsym.audit.extract.ties import UNREAD, Partners, label
from pacsym.audit.judging.mending import Edit, Place, mending, small_edits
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
    subterms,
    variables,
)

_MOST_ODD, _MOST_LETTERS = 2, 10
_UNITS = frozenset(("1", "I", "I_bf", UNREAD))
_ONE = number(1)
# Standard values of these go without saying.
_STANDARD = frozenset(("mu", "sigma", "I", "I_bf", "ones_bf"))


def typo(claim: Relation, sampler: Sampler, odd: set[str], ties: Partners) -> Edit | None:
    """`odd` names the values on which one side alone depends."""
    if len(odd) > _MOST_ODD:
        return None
    typos = _Typos(_letters(claim, sampler), odd, ties)
    edit = mending(claim, sampler, typos.at, lambda mended: not _is_restated(mended))
    # An odd letter that the edit leaves alone was given a value.
    plain = {leaf.name for leaf in typos.letters if isinstance(leaf, Var)}
    return edit if edit and odd & plain <= {*variables(edit.old, edit.new)} else None


def any_edit(claim: Relation, sampler: Sampler, odd: set[str]) -> Edit | None:
    """For a side that is known to be wrong, whatever the facts."""
    typos = _Typos(_letters(claim, sampler), odd, {})
    small = small_edits(claim, sampler)

    def at(place: Place) -> Iterator[tuple[str, Term]]:
        yield from small(place)
        yield from typos.at(place)
        if isinstance(place.term, App) and place.term.op in ("add", "sub", "mul", "div"):
            yield from (("part", part) for part in place.term.args if structure.size(part) > 1)

    return mending(claim, sampler, at)


def twin(claim: Relation, sampler: Sampler) -> Edit | None:
    """A term stands twice in the last side, where one of the side before it is meant."""
    written = [_plain(item) for _, item in structure.summands(claim.right)]
    twins = [item for item in written if written.count(item) > 1 and item.total() > 2]
    others = [item for _, item in structure.summands(claim.left)] if twins else []

    def at(place: Place) -> Iterator[tuple[str, Term]]:
        if _plain(place.term) in twins:
            yield from (("part", other) for other in others)

    return mending(claim, sampler, at, lambda mended: mended.left == claim.left) if twins else None


def _letters(claim: Relation, sampler: Sampler) -> list[Term]:
    leaves = (leaf for leaf, _ in structure.leaves(*sides(claim)))
    fixed = (leaf for leaf in leaves if structure.head(leaf) not in sampler.random | _STANDARD)
    usable = [leaf for leaf in fixed if not structure.has(leaf, "call")]
    return list(dict.fromkeys(usable))[:_MOST_LETTERS]


@dataclass
class _Typos:
    letters: Sequence[Term]
    odd: set[str]
    ties: Partners

    def at(self, place: Place) -> Iterator[tuple[str, Term]]:
        term, owner = place.term, place.owner
        if owner is not None and not self.is_free_family(owner):
            return
        if (bind := binding(term)) and bind.variable not in variables(bind.body):
            loose = (x.name for x in self.letters if isinstance(x, Var) and x.name in self.odd)
            yield from (("letter", bind._replace(variable=name).term) for name in loose)
        if term in self.letters or term in place.bound:
            yield from (("letter", other) for other in self.rivals(place))
        if owner is not None:
            if structure.arguments(owner).count(term) and structure.head(owner) in self.odd:
                yield from (("index", app(op, term, _ONE)) for op in ("add", "sub"))
            return
        stray = [
            letter
            for letter in self.letters
            if structure.head(letter) in self.odd and not self.partners(letter) & _UNITS
        ]
        if isinstance(term, App) and term.op in ("mul", "div"):
            for kept, dropped in (term.args, term.args[::-1])[: 1 + (term.op == "mul")]:
                yield from [("letter", kept)] * (dropped in stray)
        elif term not in stray:
            yield from (("letter", app(op, term, x)) for x in stray for op in ("mul", "div"))

    def rivals(self, place: Place) -> Iterator[Term]:
        """The letters that it may stand for."""
        old = place.term
        for new in (*place.bound, *self.letters):
            names = {structure.head(leaf) for leaf in (old, new, place.owner or old)}
            is_alike = isinstance(new, Var) or (place.owner is None and label(new) != label(old))
            is_alike &= not _is_made_from(old, new)
            if new != old and is_alike and (names & self.odd or not self.odd):
                one, other = self.partners(old), self.partners(new)
                if not one & other and UNREAD not in one | other:
                    yield new

    def partners(self, leaf: Term) -> frozenset[str]:
        of_family = self.ties.get(structure.head(leaf), frozenset())
        return self.ties.get(label(leaf), frozenset()) | of_family | {label(leaf)}

    def is_free_family(self, owner: Term) -> bool:
        """Whether nothing says that two of its entries may be equal."""
        name = structure.head(owner)
        is_listed = any(structure.head(letter) == name for letter in self.letters)
        is_entry = isinstance(owner, App) and owner.op == "entry"
        return is_entry and is_listed and not self.ties.get(name, frozenset()) & {name, UNREAD}


def _is_made_from(one: Term, other: Term) -> bool:
    r"""`\bar y` and `\hat y` have a meaning in terms of y, which may be given elsewhere."""
    short, long = sorted(map(structure.head, (one, other)), key=len)
    return long in (f"{short}_bar", f"{short}_hat", f"{short}_tilde")


def _plain(term: Term) -> Counter[object]:
    """Its parts, in no order."""
    return Counter(p.op if isinstance(p, App) else p for p in subterms(term))


def _is_restated(claim: Relation) -> bool:
    """Whether the sides are made of the same letters as often, so that no algebra was done."""
    left, right = (
        Counter(part for part in subterms(side) if not isinstance(part, App | Num))
        for side in sides(claim)
    )
    return left == right

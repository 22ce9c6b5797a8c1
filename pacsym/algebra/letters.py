"""Letters that stand for terms, so that algebra or a search sees none of their structure."""

from __future__ import annotations

from collections.abc import Iterable

from pacsym.kernel.language.terms import BINDERS, App, Relation, Term, Var, variables


def fresh(stem: str, *terms: Term) -> Var:
    """A letter that none of the terms has."""
    taken = variables(*terms)
    names = (f"{stem}{place or ''}" for place in range(len(taken) + 1))
    return Var(next(name for name in names if name not in taken))


class Letters:
    """Each term gets one letter, which is none of the names that are `taken`."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = list(map(Var, taken))
        self.of: dict[Term, Var] = {}

    def name(self, term: Term, stem: str) -> Var:
        if term not in self.of:
            self.of[term] = fresh(stem, *self._taken, *self.of.values())
        return self.of[term]

    @property
    def meanings(self) -> dict[str, Term]:
        return {letter.name: term for term, letter in self.of.items()}

    def hide(self, term: Term) -> Term:
        """Under a binder the same text may mean something else, so that is left alone."""
        if term in self.of or not isinstance(term, App) or term.op in BINDERS:
            return self.of.get(term, term)
        return App(term.op, tuple(map(self.hide, term.args)))

    def hide_in(self, relation: Relation) -> Relation:
        return Relation(self.hide(relation.left), relation.sign, self.hide(relation.right))

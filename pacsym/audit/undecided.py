"""The steps on which an earlier run reached no verdict. Most are such, and they take longest.

An entry says only that a step was skipped or is unknown, so the worst that one can do is to hide a
verdict. It is named by all that the judge is told of the step, but not by where the step stands.
"""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import is_dataclass
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from pacsym.audit import cache
from pacsym.audit.extract.task import Task
from pacsym.audit.judging.outcome import FAULT, Outcome
from pacsym.kernel.language.terms import App, Num, Relation, Term, Var
from pacsym.runtime.worker import Stopped

_STATUSES = ("skipped", "unknown")


class Undecided:
    def __init__(self, home: Path | None) -> None:
        self._home = home
        # By identity, each with its object: steps share most of their hypotheses.
        self._texts: dict[int, tuple[object, str]] = {}

    def recall(self, step: Task) -> Outcome | None:
        with suppress(Exception):  # Whatever is wrong with an entry, the step is judged again.
            if self._home:
                status, claim, reason, premise, arrow = cache.using(
                    self._home, cache.load, self._name(step)
                )
                rows = [row and _relation(row) for row in (claim, premise)]
                if status in _STATUSES:
                    return Outcome(status, rows[0], str(reason), (), rows[1], str(arrow))
        return None

    def keep(self, step: Task, result: Outcome | Stopped) -> Outcome | Stopped:
        if self._home and isinstance(result, Outcome) and result.status in _STATUSES:
            status, claim, reason = result.status, result.claim, result.reason
            # Hypotheses have their lines, which move.
            is_bare = result == Outcome(status, claim, reason, (), result.premise, result.arrow)
            if is_bare and not reason.startswith(FAULT):
                entry = [status, _row(claim), reason, _row(result.premise), result.arrow]
                cache.using(self._home, partial(cache.save, answer=entry), self._name(step))
        return result

    def _name(self, step: Task) -> tuple[str, str]:
        return "undecided", self._text(step)

    def _text(self, item: object) -> str:
        """The same in every process, and wherever in its file the item stands."""
        if isinstance(item, tuple):
            return f"({','.join(map(self._text, item))})"
        if isinstance(item, frozenset):
            return repr(sorted(item))
        if isinstance(item, Mapping):
            return self._text(tuple(sorted(item.items())))
        if type(item) is int:  # Every plain integer in a task is a place.
            return "at"
        if not is_dataclass(item):
            return repr(item)
        if id(item) not in self._texts:
            values = tuple(getattr(item, name) for name in item.__dataclass_fields__)
            text = repr(item) if isinstance(item, Relation) else self._text(values)
            self._texts[id(item)] = item, hashlib.sha256(text.encode()).hexdigest()
        return self._texts[id(item)][1]


def _row(relation: Relation | None) -> object:
    return relation and [_tree(relation.left), relation.sign, _tree(relation.right)]


def _tree(term: Term) -> object:
    if isinstance(term, App):
        return [term.op, *map(_tree, term.args)]
    return term.name if isinstance(term, Var) else {"ratio": term.value.as_integer_ratio()}


def _relation(row: Any) -> Relation:
    left, sign, right = row
    return Relation(_term(left), str(sign), _term(right))


def _term(tree: Any) -> Term:
    if isinstance(tree, list):
        return App(str(tree[0]), tuple(map(_term, tree[1:])))
    return Var(tree) if isinstance(tree, str) else Num(Fraction(*map(int, tree["ratio"])))

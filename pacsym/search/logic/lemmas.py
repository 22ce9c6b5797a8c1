"""Finding the library's lemmas by shape, and the values of their variables.

A lemma says when it is wanted. `on t` offers it for a goal that has a term like t, `always t` adds
it whenever such a term is met, `rewrite t` lets `simplify` replace t, and `concludes` uses it for
a goal that is like its claim. What the match leaves open is read off the lemma's givens.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice

from pacsym.kernel.errors import Rejected, Undecided
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import Scope
from pacsym.kernel.logic.nodes import ONE, OUTCOMES, Node
from pacsym.library.wide.store import Entry
from pacsym.search.logic.bounds import extreme
from pacsym.search.logic.context import GLANCE, Context, remembered
from pacsym.search.logic.facts import Fact
from pacsym.search.logic.matching import Values, as_pattern, is_open, matches
from pacsym.search.logic.shapes import linear_in, literal, parts

_WORD = re.compile(r"[A-Za-z]\w*(?=[\[(])|oo")
_FEATURES = {
    **dict.fromkeys(("E", "Var", "Cov", "bounded"), ("Outcomes",)),
    "Pr": ("Outcomes", "ind"),
    "integral": ("interval",),
    "oo": (),
    "norm": ("sqrt", "sum"),
    "any": ("all",),
    "dot": ("sum",),
    "card": ("sum",),
    "defined": ("integrable",),
    **{op: (op,) for op in ("sum", "prod", "all", "ind", "exp", "log", "sqrt", "abs", "integer")},
    **{op: (op,) for op in ("factorial", "binomial", "harmonic", "subsets", "sin", "cos")},
}


@cache
def _needs(text: str) -> frozenset[str]:
    """Parts that a term must have to match, which saves reading the lemmas that cannot."""
    return frozenset(op for word in _WORD.findall(text) for op in _FEATURES.get(word, ()))


@lru_cache(maxsize=1 << 12)
def _features(node: Node) -> frozenset[str]:
    return frozenset(part.op for part in parts(node))


@cache
def _triggers(entry: Entry, word: str) -> list[list[str]]:
    if word == "concludes":
        return [entry.source.texts("claim")] * entry.has(word)
    return [text.split(" & ") for text in entry.source.texts(word)]


@cache
def _patterns(entry: Entry, text: str, word: str) -> list[Node]:
    if word != "concludes":
        return [as_pattern(entry.term(text))]
    claim = Scope(entry.signature).everywhere(lambda scope: scope.value(entry.signature.claim))
    return list(map(as_pattern, claim.conjuncts))


@cache
def _premise(entry: Entry) -> tuple[Node, frozenset[str]]:
    both = entry.lemma.premise.names | entry.lemma.conclusion.names
    return as_pattern(entry.lemma.premise), frozenset(f"?{name}" for name in both)


def cost(entry: Entry) -> int:
    """How many levels its use takes. One that only turns a goal round is free."""
    return int((entry.source.texts("cost") or ["1"])[0])


def matching(
    context: Context, word: str, target: Node, others: Sequence[Node] = ()
) -> Iterator[tuple[Entry, Values]]:
    """The lemmas that this word offers for the target. `others` serve a trigger's further terms."""
    for entry in context.search.library.values():
        for first, *rest in _triggers(entry, word):
            if not _needs(first) <= _features(target):
                continue
            for pattern in _patterns(entry, first, word):
                context.search.spend(0.05)
                found = _safely(pattern, target, {})
                for text in rest:
                    further = _patterns(entry, text, word)[0]
                    found = [more for v in found for t in others for more in _safely(further, t, v)]
                yield from ((entry, values) for values in found[:4])


def _safely(pattern: Node, target: Node, values: Values) -> list[Values]:
    try:
        return list(matches(pattern, target, values))
    except (Rejected, Undecided):
        return []


def applied(context: Context, entry: Entry, values: Values, level: int) -> Fact | None:
    """The lemma's conclusion at these values, and at the first that serve for the rest."""
    premise, names = _premise(entry)
    try:
        for whole in islice(_completed(context, premise, values), 3):
            known = {name[1:]: value for name, value in whole.items()}
            if names <= set(whole) and (fact := context.cite(entry.lemma, level, **known)):
                return fact
    except (Rejected, Undecided):
        pass
    return None


@remembered
def always(context: Context, atom: Node) -> tuple[Fact, ...]:
    """What the library says of a term whenever it is met."""
    found = (applied(context, *match, GLANCE) for match in matching(context, "always", atom))
    return tuple(filter(None, found))


def _completed(context: Context, premise: Node, values: Values) -> Iterator[Values]:
    left = [claim for claim in nodes.replace(premise, values).conjuncts if is_open(claim)]
    if not left:
        yield values
        return
    left.sort(key=lambda claim: ("eq" not in _features(claim), -len(parts(claim))))
    for claim in left:
        if more := _read_off(context, claim, ()):
            yield from _completed(context, premise, values | more)
            return
    for claim in left:
        found = [more for fact in context.known for more in _safely(claim, fact, {})[:2]]
        for more in found:
            yield from _completed(context, premise, values | more)
        if found:
            return


def _read_off(context: Context, claim: Node, fixed: tuple[Node, ...]) -> Values | None:
    """The value of the one unknown of an equation, or the tightest that meets a bound."""
    if claim.op == "all":
        if is_open(claim.args[0]):
            return None
        inner, x = context.inside(claim.args[0])
        return _read_off(inner, claim.args[1](x), (*fixed, x))
    term, sign = literal(claim) or (ONE, "")
    unknown = [part for part in parts(term) if part.op == "at" and part.label[0] == "?"]
    if sign not in (">=", "==") or len(unknown) != 1 or not set(unknown[0].args) <= set(fixed):
        return None
    line = linear_in(term, unknown[0])
    if not line or not line[0].value or is_open(line[1]) or not line[1].names:
        return None
    avoid = frozenset(x.label for x in fixed if x not in unknown[0].args)
    value: Node | None = line[1] * (-1 / line[0].value)
    assert value
    if not any(context.search.domains[x] is OUTCOMES for x in fixed):
        value = context.simplify(value)[0]
    value = extreme(context, value, 1 if line[0].value > 0 else -1, avoid)
    for x in reversed(unknown[0].args):
        value = value and nodes.abstract(x, value)
    return value and {unknown[0].label: value}  # type: ignore[return-value]

"""What earlier formulas say, for use at another index, at another argument or under a binder."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from pacsym.audit.extract import cues, structure
from pacsym.audit.extract.layout import Chain
from pacsym.audit.extract.ties import Ties
from pacsym.audit.read.pieces import Passage
from pacsym.kernel.language.terms import App, Relation, Term, Var, is_scalar, variables

COUNTERS = frozenset((*"ijklmnrsthTNKH", "ell", "tau"))

_LOOK_BACK, _LOOK_AHEAD, _MOST = 8, 3, 18
_FRESH_PARAGRAPHS = 6


@dataclass(frozen=True)
class Known:
    relation: Relation
    at: int | None
    # The letters for which anything may be put.
    general: frozenset[str] = frozenset()
    # Only a firm one is ever the ground for calling a step an error.
    is_firm: bool = False
    is_supposed: bool = False
    is_worked_out: bool = False  # From a definition, by the kernel, and not only claimed.

    @property
    def is_definition(self) -> bool:
        return self.relation.sign == "==" and is_name(self.relation.left)


@dataclass(eq=False)
class _Source:
    known: Known | None  # None: the name is defined anew, in a way that was not read.
    place: int
    chain: Chain
    is_fresh: bool = False  # Whether the words introduce the name afresh.

    @property
    def is_supposed(self) -> bool:
        return bool(self.known and self.known.is_supposed)


def is_name(term: Term) -> bool:
    """Whether it is what a formula can define: `x`, `x_{t+1}`, `f(x)`, `E[X]`."""
    if isinstance(term, App) and term.op in structure.MOMENTS:
        return structure.size(term) < 12
    return bool(structure.head(term))


def subjects(relation: Relation) -> set[str]:
    """The names by which it is looked up."""
    if relation.sign == "==" and (name := structure.head(relation.left)):
        return {name}
    return set(variables(relation.left, relation.right)) - COUNTERS


class Knowledge:
    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self.ties = Ties()
        self._about: dict[str, list[_Source]] = defaultdict(list)

    def add(self, relation: Relation, at: int, place: int, chain: Chain, is_supposed: bool) -> None:
        """Call it in the order of the text."""
        left, right = relation.left, relation.right
        is_turned = is_name(right) and not is_name(left) and variables(left)
        if relation.sign == "==" and is_turned and right not in dict(structure.occurrences(left)):
            relation = Relation(right, "==", left)
        known = Known(relation, at, self._general(relation, place, chain), is_supposed=is_supposed)
        if _says_something(known):
            for name in subjects(relation):
                self._about[name].append(_Source(known, place, chain))

    def retire(self, name: str, place: int, chain: Chain, is_fresh: bool = False) -> None:
        self._about[name].append(_Source(None, place, chain, is_fresh))

    def _general(self, relation: Relation, place: int, chain: Chain) -> frozenset[str]:
        is_definition = relation.sign == "==" and is_name(relation.left)
        terms = [relation.left] if is_definition else [relation.left, relation.right]
        used = {
            name
            for leaf, _ in structure.leaves(*terms)
            for name in variables(*structure.arguments(leaf))
            if name in variables(*terms)
        }
        plain = {leaf.name for leaf, _ in structure.leaves(*terms) if isinstance(leaf, Var)}
        free = {
            name for name in used & plain if "_star" not in name and not self._is_set(name, place)
        }
        if cues.is_universal(self.passages[place], chain.words):
            return frozenset(free)
        parameters = set(variables(relation.right)) if is_definition else set()
        # A bare `a_n = 0` is about one entry.
        is_plain = is_definition and structure.head(relation.left)
        return frozenset(free & (parameters if is_plain else COUNTERS | parameters))

    def _is_set(self, name: str, place: int) -> bool:
        """Whether the letter has just been given a value."""
        return any(
            source.known
            and source.known.relation.left == Var(name)
            and variables(source.known.relation.right)
            and self.passages[place].paragraph == self.passages[source.place].paragraph
            for source in self._about.get(name, [])[-2:]
        )

    def near(self, names: Iterable[str], place: int, chain: Chain | None) -> tuple[Known, ...]:
        """What bears on these names, and on those of their definitions. The nearest comes first."""
        found: dict[Relation, tuple[int, Known]] = {}
        pending = [(name, 0) for name in sorted(names)]
        seen = {name for name, _ in pending}
        for name, depth in pending:
            for source, known in self._reaching(name, place, chain):
                if known.is_definition or not depth:
                    rank = abs(place - source.place) + 50 * depth - 30 * known.is_definition
                    found.setdefault(known.relation, (rank, known))
                if known.is_definition and depth < 2:
                    new = set(variables(known.relation.right)) - seen - COUNTERS
                    pending += ((other, depth + 1) for other in sorted(new))
                    seen |= new
        return tuple(known for _, known in sorted(found.values(), key=lambda p: p[0])[:_MOST])

    def _reaching(
        self, name: str, place: int, chain: Chain | None
    ) -> Iterator[tuple[_Source, Known]]:
        sources, here = self._about.get(name, []), self.passages[place]
        end = bisect_right(sources, place, key=lambda source: source.place)
        later = [s for s in sources[end : end + _LOOK_AHEAD] if self._explains(s, here)]
        nearest: dict[object, Chain] = {}
        for source in (*later, *reversed(sources[max(0, end - _LOOK_BACK) : end])):
            known, there = source.known, self.passages[source.place]
            is_below = (
                source.place == place and chain and source.chain.nodes[0].at > chain.nodes[0].at
            )
            if source.chain is chain or (
                is_below and not (source.chain.is_aside or source.is_supposed)
            ):
                continue
            if known is None:
                if source.is_fresh:
                    return
                nearest.setdefault(None, source.chain)
                continue
            is_value = known.is_definition and not variables(known.relation.right)
            is_value &= bool(structure.head(known.relation.left)) and not known.general
            is_lasting = known.is_definition and not is_value
            is_lasting &= source.is_supposed or not structure.has(known.relation.left, "call")
            if there.section != here.section and not is_lasting:
                continue
            is_tried = cues.is_example(there) and there.sentence != here.sentence
            if is_value and (is_tried or there.paragraph != here.paragraph):
                continue
            left = known.relation.left
            shape = (left.op, len(left.args), bool(known.general)) if isinstance(left, App) else ()
            is_firm = (
                nearest.setdefault(shape, source.chain) is source.chain and None not in nearest
            )
            is_firm &= there.section == here.section and known.is_definition
            is_firm &= source.is_supposed or here.paragraph - there.paragraph <= _FRESH_PARAGRAPHS
            yield source, replace(known, is_firm=is_firm and not cues.changes_setting(here))

    def _explains(self, source: _Source, here: Passage) -> bool:
        there = self.passages[source.place]
        is_next = there.sentence == here.sentence + 1 and cues.looks_back(there)
        return (source.is_supposed and there.sentence == here.sentence) or is_next


def _says_something(known: Known) -> bool:
    """An identity, right or wrong, says nothing of its letters. A bound is a hypothesis already."""
    left, sign, right = known.relation.left, known.relation.sign, known.relation.right
    if (
        structure.has(known.relation, *structure.ORDERS)
        or sign == "!="
        or App("oo") in (left, right)
    ):
        return False
    if known.is_definition:
        # Two names are often equal only in a case or an event.
        if structure.head(left) and structure.head(right) and not variables(left, right)[3:]:
            is_labelled = isinstance(left, Var) and "_" in left.name and isinstance(right, Var)
            return (known.is_supposed or is_labelled) and left != right
        return left not in dict(structure.occurrences(right))
    if is_scalar(left) and is_scalar(right):
        return False
    one, other = ({leaf for leaf, _ in structure.leaves(side)} for side in (left, right))
    return sign != "==" or one != other

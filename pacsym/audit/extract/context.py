"""Which of a document's hypotheses apply to a step. The nearest declaration wins."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from pacsym.audit.extract import cues
from pacsym.audit.extract.facts import Fact
from pacsym.audit.extract.hypotheses import Hypothesis, compared, conventions, sides
from pacsym.audit.extract.layout import Chain
from pacsym.audit.extract.notation import Opaque
from pacsym.audit.read.pieces import Passage
from pacsym.kernel.language.terms import Relation, Var

_LOOK_BACK, _LOOK_AHEAD = 8, 3
_MOST_VARIABLES = 12
_SIGNED = ("lambda", "alpha", "beta", "rho", "tau")
_MOST_IN_A_SLOT = {"low": 2, "high": 2, "kind": 1, "definition": 2, "relation": 4}


@dataclass(frozen=True)
class Site:
    """Where a step stands."""

    place: int
    chains: tuple[Chain | None, ...]  # Its own, from which nothing may be assumed.
    claims: tuple[Relation, ...]
    nearby: dict[str, list[Fact]] = field(default_factory=dict, compare=False)


class Context:
    def __init__(
        self, passages: Sequence[Passage], facts: Iterable[Fact], opaque: Mapping[str, Opaque]
    ) -> None:
        self.passages, self.opaque = passages, opaque
        # The facts about each variable, by slot and by whether they are annotations.
        self.about: dict[str, dict[tuple[str, bool], list[Fact]]] = defaultdict(dict)
        self.definitions: dict[str, set[Relation]] = defaultdict(set)
        for fact in sorted(facts, key=lambda fact: fact.place):
            kind = _slot(fact.hypothesis), fact.is_annotation
            for name in _subjects(fact.hypothesis):
                self.about[name].setdefault(kind, []).append(fact)
                if fact.hypothesis.is_definition:
                    self.definitions[name].add(fact.hypothesis.relation)

    def hypotheses(self, site: Site, names: Sequence[str], is_complete: bool) -> list[Hypothesis]:
        """The hypotheses on these variables and on those that they lead to, nearest first."""
        chosen: dict[Fact, Hypothesis] = {}
        defaults: list[Hypothesis] = []
        pending, seen = list(names), set(names)
        for name in pending:
            facts = list(self.select(name, site, names))
            for fact, is_firm in facts:
                if fact not in chosen or is_firm:
                    chosen[fact] = replace(
                        fact.hypothesis, is_firm=is_firm, is_scope=self.is_scope(fact, site)
                    )
                new = [other for other in fact.hypothesis.names if other not in seen]
                if len(seen) + len(new) <= max(_MOST_VARIABLES, len(names)):
                    seen.update(new)
                    pending += new
            defaults += self.defaults(name, [chosen[fact] for fact, _ in facts], is_complete)
        order = sorted(chosen, key=lambda fact: self.distance(fact, site))
        stated = [chosen[fact] for fact in order if seen.issuperset(fact.hypothesis.names)]
        # An unknown part that is not in the claim matters only if it links two facts.
        counts = Counter(name for h in stated if not h.bound for name in h.names)
        idle = {name for name in seen - {*names} if name in self.opaque and counts[name] < 2}
        idle -= {name for h in stated if h.is_definition for name in h.names}
        useful = [
            h
            for h in (*stated, *defaults)
            if h.relation.sign != "real" and idle.isdisjoint(h.names)
        ]
        return sorted(useful, key=lambda hypothesis: not hypothesis.is_firm)

    def is_scope(self, fact: Fact, site: Site) -> bool:
        if fact.is_annotation or not (fact.is_supposed and fact.place < site.place):
            return fact.is_annotation
        here, there = self.passages[site.place], self.passages[fact.place]
        return here.sentence - there.sentence <= 1 and not there.maths.is_display

    def distance(self, fact: Fact, site: Site) -> tuple[bool, int]:
        """Annotations and the step's own sentence come before the rest."""
        if fact.is_annotation:
            return False, site.place - fact.place - 1
        here, there = self.passages[site.place], self.passages[fact.place]
        is_own = there.sentence == here.sentence
        is_own |= fact.place > site.place and cues.looks_back(there)
        return not is_own, abs(fact.place - site.place)

    def nearby(self, name: str, site: Site) -> list[Fact]:
        """A step asks twice: as plain algebra, and with its structure."""
        if name not in site.nearby:
            site.nearby[name] = self.reaching(name, site)
        return site.nearby[name]

    def reaching(self, name: str, site: Site) -> list[Fact]:
        found = []
        for facts in self.about[name].values():
            end = bisect_right(facts, site.place, key=lambda fact: fact.place)
            found += facts[max(0, end - _LOOK_BACK) : end + _LOOK_AHEAD]
        return sorted(
            (fact for fact in found if self.reaches(fact, site)),
            key=lambda fact: self.distance(fact, site),
        )

    def reaches(self, fact: Fact, site: Site) -> bool:
        if fact.is_annotation:
            return fact.place <= site.place
        if (fact.chain and fact.chain in site.chains) or fact.hypothesis.relation in site.claims:
            return False
        here, there = self.passages[site.place], self.passages[fact.place]
        is_row = there.maths.is_display and fact.chain and not fact.chain.is_aside
        if fact.place == site.place and is_row and _slot(fact.hypothesis) == "relation":
            return False
        is_equality = fact.hypothesis.relation.sign == "==" and not fact.hypothesis.is_definition
        if is_row and is_equality and not fact.is_supposed and site.claims[0].sign != "==":
            return False  # It would prove the inequality either way round.
        if fact.place <= site.place:
            return fact.until is None or site.place < fact.until
        # What a step leads to must not be what proves it.
        if not fact.is_supposed and (is_row or cues.is_concluded(there)):
            return False
        if fact.hypothesis.is_definition and cues.leads_on(there):
            return False
        if there.sentence == here.sentence:
            return True
        is_next = there.sentence == here.sentence + 1 and there.section == here.section
        return is_next and (cues.looks_back(there) or not fact.hypothesis.is_value)

    def select(self, name: str, site: Site, in_claim: Sequence[str]) -> Iterator[tuple[Fact, bool]]:
        """The facts about one variable, each with whether it is firm."""
        filled: set[str] = set()
        taken: Counter[str] = Counter()
        declared_in: int | None = None  # The section of its nearest bound.
        for fact in self.nearby(name, site):
            slot, section = _slot(fact.hypothesis), self.section(fact, site)
            is_firm = fact.is_annotation or (
                fact.hypothesis.is_firm
                and self.is_fresh(fact, name, site)
                and (slot == "kind" or declared_in in (None, section))
            )
            if slot in filled and slot != "relation":
                if slot in ("kind", "definition"):
                    continue
                is_firm = False
            if slot == "relation" and not _bears_on(fact.hypothesis, name, in_claim, is_firm):
                continue
            if not fact.is_annotation and self.is_outdated(fact, name, site, filled):
                continue
            if taken[slot] == _MOST_IN_A_SLOT[slot]:
                continue
            taken[slot] += 1
            filled |= {slot} if is_firm else set()
            if is_firm and fact.place < site.place and cues.is_arbitrary(self.passages[fact.place]):
                filled |= {"definition"} if slot in ("low", "high") else set()
            if is_firm and slot in ("low", "high") and declared_in is None:
                declared_in = section
            yield fact, is_firm

    def section(self, fact: Fact, site: Site) -> int:
        return self.passages[site.place if fact.is_annotation else fact.place].section

    def is_outdated(self, fact: Fact, name: str, site: Site, filled: set[str]) -> bool:
        """A value ends at a new bound, and what a section derived ends with the section."""
        hypothesis = fact.hypothesis
        if hypothesis.is_value and filled & {"low", "high"}:
            return True
        if self.section(fact, site) == self.passages[site.place].section:
            return False
        if hypothesis.is_value:
            return not self.is_sole(fact, name)
        if hypothesis.is_definition:
            return name in self.opaque and not fact.is_supposed
        return _slot(hypothesis) == "relation" and not (fact.is_supposed or _is_simple(hypothesis))

    def is_sole(self, fact: Fact, name: str) -> bool:
        return fact.is_supposed and len(self.definitions[name]) == 1

    def is_fresh(self, fact: Fact, name: str, site: Site) -> bool:
        here, there = self.passages[site.place], self.passages[fact.place]
        hypothesis = fact.hypothesis
        if fact.place > site.place:
            is_explanation = there.sentence == here.sentence or cues.looks_back(there)
            is_next_bound = fact.place == site.place + 1 and hypothesis.bound is not None
            return is_explanation and (fact.is_supposed or is_next_bound or cues.looks_back(there))
        is_choice = _slot(hypothesis) in ("definition", "relation")
        if is_choice and there.sentence < here.sentence and cues.changes_setting(here):
            return False
        is_in_section = there.section == here.section
        is_close = is_in_section and here.paragraph - there.paragraph <= 1
        if hypothesis.is_value:
            return there.paragraph == here.paragraph or (is_close and self.is_sole(fact, name))
        if hypothesis.is_definition:
            return is_in_section or self.is_sole(fact, name)
        if _slot(hypothesis) != "relation":
            return True
        return is_close or (is_in_section and (fact.is_supposed or _is_simple(hypothesis)))

    def defaults(
        self, name: str, stated: Sequence[Hypothesis], is_complete: bool
    ) -> Iterator[Hypothesis]:
        if known := self.opaque.get(name):
            for sign, bound in ((">=", known.low), ("<=", known.high)):
                if bound is not None:
                    yield Hypothesis(compared(name, sign, bound), "range")
            return
        if is_complete or any(h.origin == "annotation" and h.bound for h in stated):
            return
        slots = {_slot(hypothesis) for hypothesis in stated if hypothesis.is_firm}
        is_real = any(hypothesis.relation.sign == "real" for hypothesis in stated)
        if is_real and not slots & {"low", "high"}:
            return
        usual = [h for h in conventions(name) if _slot(h) not in slots]
        for hypothesis in usual:
            # Who writes "delta > 0" may allow delta = 2, but "eps < 1/2" does not allow eps = -1.
            is_open = _slot(hypothesis) == "high" or name in _SIGNED
            is_overruled = "definition" in slots or (is_open and bool(slots & {"low", "high"}))
            yield replace(hypothesis, is_firm=hypothesis.is_firm and not is_overruled)
        if any(h.is_integer for h in stated) and "low" not in {*slots, *map(_slot, usual)}:
            yield Hypothesis(compared(name, ">=", 1), "convention", is_firm=False)


def _subjects(hypothesis: Hypothesis) -> Sequence[str]:
    """The variables that it speaks of: those that stand alone on a side, or else all."""
    alone = sides(hypothesis.relation)[: 1 if hypothesis.is_definition else 2]
    return list({side.name: 0 for side in alone if isinstance(side, Var)}) or hypothesis.names


def _is_simple(hypothesis: Hypothesis) -> bool:
    return all(isinstance(side, Var) for side in sides(hypothesis.relation))


def _bears_on(hypothesis: Hypothesis, name: str, in_claim: Sequence[str], is_firm: bool) -> bool:
    """Whether a relation is about the claim's variables alone, or bounds the one at hand."""
    is_bound = Var(name) in sides(hypothesis.relation) and (is_firm or name in in_claim)
    return is_bound or set(in_claim).issuperset(hypothesis.names)


def _slot(hypothesis: Hypothesis) -> str:
    """Of two facts about a variable in the same slot, the nearer overrules the other."""
    if hypothesis.relation.sign in ("integer", "real"):
        return "kind"
    if hypothesis.is_definition:
        return "definition"
    return hypothesis.bound[1] if hypothesis.bound else "relation"

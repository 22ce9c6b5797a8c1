"""Collect the hypotheses that a document states, and note how far each reaches."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from pacsym.audit.extract import cues, declarations
from pacsym.audit.extract.hypotheses import Hypothesis, compared, integer, sides
from pacsym.audit.extract.layout import Chain
from pacsym.audit.extract.notation import Notation
from pacsym.audit.read.pieces import Passage
from pacsym.kernel.language.terms import App, Relation, Var, subterms, variables
from pacsym.syntax.latex.tokens import Node


@dataclass(eq=False)
class Fact:
    """A hypothesis where the document states it."""

    hypothesis: Hypothesis
    place: int  # The number of its formula.
    chain: Chain | None = None
    is_supposed: bool = False  # Whether the words say "suppose", "let" or "where".
    until: int | None = None  # The place at which its case or example ends.

    @property
    def is_annotation(self) -> bool:
        return self.hypothesis.origin == "annotation"


def in_words(notation: Notation, passage: Passage, chain: Chain) -> Iterator[Hypothesis]:
    """What words such as "positive integer" say of the variables of a formula."""
    if passage.maths.is_display or not (kinds := cues.kinds(passage)):
        return
    terms = (term for side in chain.parts[0] for term in declarations.listed(notation, side))
    for name in (t.name for t in terms if isinstance(t, Var) and t.name not in notation.opaque):
        classes = {"integer": integer(name), "real": declarations.real(name)}
        for kind, bound in sorted(kinds):
            relation = classes.get(kind) or compared(name, kind, bound)
            yield Hypothesis(relation, "text", passage.maths.at)


def in_limits(relation: Relation, at: int) -> Iterator[Hypothesis]:
    """What ends a sum or is chosen in a binomial is an integer, also in the steps after."""
    parts = (part for side in sides(relation) for part in subterms(side))
    counts = (p.args[-1] for p in parts if isinstance(p, App) and p.op in ("sum", "binomial"))
    names = dict.fromkeys(count.name for count in counts if isinstance(count, Var))
    free = variables(*sides(relation))
    return (Hypothesis(integer(name), "text", at) for name in names if name in free)


def in_interval(
    notation: Notation, subject: Chain, passage: Passage, chain: Chain
) -> Iterator[Hypothesis]:
    """What "$x$ lies in $[0, 1]$" says. The passage is that of the interval."""
    if cues.places_within(passage) and not (subject.has_relation or chain.has_relation):
        sign, left = Node(r"\in", passage.maths.at), tuple(subject.nodes)
        for relation in declarations.relations(notation, left, sign, tuple(chain.nodes)):
            yield Hypothesis(relation, "text", sign.at)


def as_hypothesis(relation: Relation, at: int, is_supposed: bool) -> Hypothesis | None:
    """A relation that is no step of a chain. It is firm if it is supposed, or bounds a variable."""
    left, right = (set(variables(side)) for side in sides(relation))
    # An equality in the same variables is an identity, right or wrong, and says nothing of them.
    if not left | right or (relation.sign == "==" and left == right):
        return None
    definition = declarations.as_definition(relation)
    is_bare = any(isinstance(side, Var) for side in sides(relation))
    is_declared = is_bare and not left & right and definition in (None, relation)
    is_firm = is_supposed or is_declared or relation.sign in ("integer", "real")
    return Hypothesis(definition or relation, "text", at, bool(definition), is_firm)


def as_ambiguous(readings: Iterable[Relation], at: int, is_supposed: bool) -> Hypothesis | None:
    r"""A hypothesis such as `k = 8\ln n/t`, which can be read in several ways."""
    found = [as_hypothesis(relation, at, is_supposed) for relation in readings]
    if not found or not found[0]:
        return None
    alike = [h.relation for h in found[1:] if h and h.is_definition == found[0].is_definition]
    return replace(found[0], other_readings=tuple(alike)) if len(alike) + 1 == len(found) else None


def limit_reach(facts: Iterable[Fact], passages: Sequence[Passage]) -> None:
    """End what an "if" supposed at "otherwise", and a value that was only tried soon after."""
    stated: dict[int, list[Fact]] = defaultdict(list)
    for fact in facts:
        stated[fact.place].append(fact)
    case: list[Fact] = []
    tried: list[Fact] = []
    for place, passage in enumerate(passages):
        if cues.ends_case(passage):
            for fact in (*case, *tried):
                fact.until = fact.until or place
        for fact in tried:
            if _has_left(passages[fact.place], passage):
                fact.until = fact.until or place
        tried = [fact for fact in tried if fact.until is None]
        if cues.is_example(passage):
            tried += (fact for fact in stated[place] if fact.hypothesis.is_value)
        supposed = [fact for fact in stated[place] if fact.is_supposed]
        if supposed and cues.is_case(passage):
            case = [f for f in case if passages[f.place].sentence == passage.sentence] + supposed


def _has_left(example: Passage, here: Passage) -> bool:
    if here.sentence == example.sentence:
        return False
    return here.paragraph != example.paragraph or cues.moves_on(here)

"""From a scanned document to the steps to judge, with its annotations applied."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile, groupby, pairwise

from pacsym.audit.extract import cues, reasons, structure
from pacsym.audit.extract.annotations import Annotation, read_annotation
from pacsym.audit.extract.context import Context, Site
from pacsym.audit.extract.facts import Fact
from pacsym.audit.extract.hypotheses import mentions, names_in, sides
from pacsym.audit.extract.known import Known
from pacsym.audit.extract.letters import MAYBE_COMPLEX, MAYBE_MATRIX, section_texts
from pacsym.audit.extract.notation import Notation
from pacsym.audit.extract.steps import Link, Sorter
from pacsym.audit.extract.task import Structured, Task
from pacsym.audit.extract.usage import has_falling_range, has_upper_index
from pacsym.audit.read.macros import text_of
from pacsym.audit.read.pieces import FORMULA, PARAGRAPH, SECTION, Document
from pacsym.audit.read.sources import Location, Sources
from pacsym.kernel.language.terms import Relation, Term, Var, app, number, variables
from pacsym.syntax.latex.tokens import Node, Unreadable
from pacsym.syntax.latex.tree import walk

_BASES = {"two": number(2), "ten": number(10), "natural": app("e")}
_LOG_ALONE = re.compile(r"\\log(\(?([a-z]|\\cdot)\)?)?")
_LOG_DEFINED = re.compile(r"\\log[a-z]?(?::?=|\\equiv)(?:\\ln|(?P<two>\\log_\{?2\}?))[a-z]?")
_NEXT_FORMULAS = 8
_SECTIONS_BACK = 4  # How long e or pi stays a variable.


@dataclass(frozen=True)
class Plan:
    sources: Sources
    notation: Notation
    # Each relation sign, with its step if it is to be judged.
    items: list[tuple[Link, Task | None]]
    # The `assume` and `let` annotations that stand together, and so must agree.
    assumptions: list[list[Annotation]]


def plan(document: Document, sources: Sources) -> Plan:
    return _Planner(document, sources).plan()


class _Planner:
    def __init__(self, document: Document, sources: Sources) -> None:
        self.document, self.sources = document, sources
        self.sorter = Sorter(document)
        self.sorter.sort()
        self.links, self.notation = self.sorter.links, self.sorter.notation
        self.annotations = list(self.read_annotations())
        self.shifting = cues.shifting_letters(" ".join(document.prose))
        self.reused = {
            section: cues.constants_as_variables(text_of(p.maths.tokens) for p in passages)
            for section, passages in groupby(document.passages, lambda passage: passage.section)
        }
        texts = section_texts(document.passages)
        self.special = {section for section, t in texts.items() if cues.has_special_matrices(t)}
        self.two_valued = {section for section, text in texts.items() if cues.has_bits(text)}

    def read_annotations(self) -> Iterator[Annotation]:
        passages = self.document.passages
        for token, place in zip(self.document.annotations, self.document.places, strict=True):
            # One at the end of a line speaks of that line.
            line = self.sources.locate(token.at)
            while place and self.ends_on(place - 1) == line:
                place -= 1
            self.notation.enter(place)
            try:
                yield read_annotation(token, min(place, len(passages)), self.notation)
            except Unreadable as error:
                self.fault(token.at, f"this annotation cannot be read: {error}")

    def ends_on(self, place: int) -> Location:
        maths = self.document.passages[place].maths
        if not maths.tokens:
            return self.sources.locate(maths.at)
        last = maths.tokens[-1]
        return self.sources.locate(last.at + len(last.text) * last.text.isspace())

    def fault(self, at: int, message: str) -> None:
        self.sources.report(at, message, is_error=True)

    def plan(self) -> Plan:
        facts = list(self.sorter.facts)
        for annotation in self.annotations:
            facts += (Fact(h, annotation.place, is_supposed=True) for h in annotation.hypotheses)
            if annotation.keyword in ("skip", "check"):
                self.mark(annotation)
        context = Context(self.document.passages, facts, self.notation.opaque)
        bases = self.log_bases()
        items = [(link, self.step(link, context, bases)) for link in self.links]
        self.report_unused(items)
        stated = (annotation for annotation in self.annotations if annotation.hypotheses)
        groups = [list(group) for _, group in groupby(stated, lambda a: a.place)]
        return Plan(self.sources, self.notation, items, groups)

    def targets(self, annotation: Annotation) -> list[Link]:
        """The signs on its line; inside a display, on the next line; else of the next formula."""
        first = bisect_left(self.links, annotation.place, key=lambda link: link.place)
        ahead = self.links[first : first + 1_000]
        line = self.sources.locate(annotation.at)
        if on_line := [link for link in ahead if self.sources.locate(link.at) == line]:
            return on_line
        formulas = [list(links) for _, links in groupby(ahead, lambda link: link.place)]
        if not formulas:
            return []
        passages = self.document.passages
        if self.ends_on(annotation.place) == line:
            return formulas[0]
        if annotation.at in self.document.inner:
            below = [
                self.sources.locate(link.at) for link in formulas[0] if link.at > annotation.at
            ]
            return [k for k in formulas[0] if not below or self.sources.locate(k.at) == below[0]]
        paragraph = passages[formulas[0][0].place].paragraph
        for links in formulas[:_NEXT_FORMULAS]:
            passage = passages[links[0].place]
            is_claim = any(
                {link.stance, link.claim.stance} - {None, "guess", "result"} or link.is_unreadable
                for link in links
            )
            if passage.paragraph == paragraph and (is_claim or passage.maths.is_display):
                return links
        return formulas[0]

    def mark(self, annotation: Annotation) -> None:
        links = self.targets(annotation)
        if any(link.mark not in ("", annotation.keyword) for link in links):
            self.fault(annotation.at, "skip and check contradict each other here")
            return
        if annotation.keyword == "check":
            links = list(_claims(links)) or [k for k in links if k.readings or k.claim.readings]
        if not links:
            self.fault(annotation.at, f"this {annotation.keyword} is unused: no step follows it")
        for link in links:
            link.mark = annotation.keyword
            if annotation.keyword == "skip":
                link.stance, link.is_unreadable, link.reason = None, False, "skipped on request"
                link.claim.stance = None
            else:
                link.stance = "checked" if link.readings else None
                link.claim.stance = "checked" if link.claim.readings else None

    def log_bases(self) -> list[tuple[int, Term]]:
        """Each declared base, with the place from which on it holds."""
        annotated = [annotation for annotation in self.annotations if annotation.base]
        for one, other in pairwise(annotated):
            if one.place == other.place and one.base != other.base:
                self.fault(other.at, "this base contradicts the one before it")
        return [(a.place, a.base) for a in annotated if a.base] or list(_bases(self.document))

    def step(self, link: Link, context: Context, bases: list[tuple[int, Term]]) -> Task | None:
        if link.stance is None and link.claim.stance is None:
            return None
        declared = bisect_right(bases, link.place, key=lambda base: base[0])
        passage = self.document.passages[link.place]
        claims = (*link.readings, *link.premises) if link.stance else ()
        names = names_in(*claims)
        above = link.chain.previous if link.chain and link.premises else None
        site = Site(link.place, (link.chain, above), claims or link.claim.readings)
        hypotheses = context.hypotheses(site, names, is_complete=link.stance == "checked")
        involved = {name for hypothesis in hypotheses for name in hypothesis.names} | set(names)
        definitions = (h.relation for h in hypotheses if h.is_definition)
        letters = {*names_in(*claims, *definitions, *link.claim.readings)} - _indices(link)
        traits = {t for name in letters for t in self.notation.letters.traits(name, link.place)}
        doubt = self.doubt((*claims, *link.claim.readings[:1]), traits, passage.section)
        return Task(
            link.readings if link.stance else (),
            link.stance or link.claim.stance or "guess",
            tuple(hypotheses),
            opaque=frozenset(involved & self.notation.opaque.keys()),
            doubt=reasons.REUSED if _has_differentials(link) else doubt,
            may_be_complex=not traits.isdisjoint(("complex", MAYBE_COMPLEX)),
            may_have_bits=cues.speaks_of_bits(passage),
            log_base=bases[declared - 1][1] if declared else None,
            premises=link.premises,
            arrow=link.arrow,
            sequels=link.sequels,
            neighbours=link.neighbours,
            is_solved_below=link.is_solved_below,
            is_hedged=cues.is_hedged(passage),
            structured=self.structured(link, context, site),
        )

    def doubt(self, claims: tuple[Relation, ...], traits: set[str], section: int) -> str:
        if not traits.isdisjoint(("matrix", "complex", MAYBE_MATRIX, MAYBE_COMPLEX)):
            return reasons.NOT_REAL
        if any(map(has_upper_index, claims)):
            return reasons.UPPER_INDEX
        if any(map(has_falling_range, claims)):
            return reasons.FALLING
        is_shifting = not self.shifting.isdisjoint(names_in(*claims))
        near = range(section - _SECTIONS_BACK, section + 2)
        reused = {name for other in near for name in self.reused.get(other, ())}
        is_reused = is_shifting or any(mentions(claim, *reused) for claim in claims)
        return reasons.REUSED if is_reused else ""

    def structured(self, link: Link, context: Context, site: Site) -> Structured | None:
        claim, passage = link.claim, self.document.passages[link.place]
        if claim.stance is None:
            return None
        above = Known(claim.above.readings[0], claim.above.at) if claim.above else None
        stated = [
            *claim.readings,
            *filter(None, [claim.equation, above.relation if above else None]),
        ]
        names = set(names_in(*stated))
        # A derivative is known from its function.
        stems = {name.replace("_prime", "") for name in names}
        known = self.sorter.knowledge.near(names | stems, link.place, link.chain)
        stated += (fact.relation for fact in known if fact.is_definition)
        terms = [side for relation in stated for side in sides(relation)]
        leaves = dict.fromkeys(leaf for leaf, _ in structure.leaves(*terms))
        plain = [leaf.name for leaf in leaves if isinstance(leaf, Var)]
        offered = context.hypotheses(site, plain, is_complete=claim.stance == "checked")
        hypotheses = (
            hypothesis
            for hypothesis in offered
            if not hypothesis.is_definition
            and self.notation.opaque.keys().isdisjoint(hypothesis.names)
        )
        every = names_in(*stated, *(fact.relation for fact in known))
        traits = {name: self.notation.letters.traits(name, link.place) for name in every}
        words = " ".join(link.chain.remarks) if link.chain else ""
        ties = self.sorter.knowledge.ties.near(leaves, link.place, link.chain)
        signs = link.chain.parts[1] if link.chain else []
        return Structured(
            claim.readings,
            claim.stance,
            known,
            tuple(hypotheses),
            {name: found for name, found in traits.items() if found},
            above,
            claim.equation,
            claim.shortcuts,
            None if cues.speaks_of_sameness(passage, words) else ties,
            is_lone=len(signs) == 1,
            is_last=len(signs) > 1 and signs[-1].at == link.at,
            names_inequality=cues.names_inequality(passage, words),
            may_be_symmetric=cues.speaks_of_symmetry(passage, words),
            is_independent=cues.speaks_of_independence(passage, words),
            may_commute=passage.section in self.special,
            has_bits=not self.two_valued.isdisjoint((passage.section - 1, passage.section)),
        )

    def report_unused(self, items: list[tuple[Link, Task | None]]) -> None:
        last_use: dict[str, int] = {}
        for link, step in items:
            relations = (
                *link.readings,
                *link.claim.readings,
                *(h.relation for h in (step.hypotheses if step else ())),
            )
            last_use |= dict.fromkeys(names_in(*relations), link.place)
        passages = enumerate(self.document.passages)
        logs = [place for place, passage in passages if "log" in text_of(passage.maths.tokens)]
        for annotation in self.annotations:
            if annotation.base and not (logs and logs[-1] >= annotation.place):
                self.fault(annotation.at, r"this base is unused: no \log follows it")
            for hypothesis in annotation.hypotheses:
                names = variables(hypothesis.relation.left) if hypothesis.is_definition else ()
                names = names or hypothesis.names
                if all(last_use.get(name, -1) < annotation.place for name in names):
                    listed = " or ".join(names) or "a variable of it"
                    self.fault(annotation.at, f"this is unused: no step after it has {listed}")
                    break


def _indices(link: Link) -> set[str]:
    """The letters in its subscripts, which are neither matrices nor complex."""
    terms = (side for reading in link.claim.readings[:1] for side in sides(reading))
    entries = (leaf for leaf, _ in structure.leaves(*terms) if structure.has(leaf, "entry"))
    indices = (index for entry in entries for index in structure.arguments(entry))
    return {index.name for index in indices if isinstance(index, Var)} & {"i", "j"}


def _claims(links: list[Link]) -> Iterator[Link]:
    """Each chain from its first claim on. What stands before that is a definition."""
    for _, chain in groupby(links, lambda link: link.chain):
        yield from dropwhile(
            lambda link: not (link.stance or link.is_unreadable or link.claim.stance == "chain"),
            chain,
        )


def _bases(document: Document) -> Iterator[tuple[int, Term]]:
    r"""The bases that the prose declares, of all logarithms or of `\log`."""
    typed = ["".join(text_of(passage.maths.tokens).split()) for passage in document.passages]
    for place, prose in enumerate(document.prose):
        formula, following = (*typed[place : place + 2], "", "")[:2]
        # The base is often a formula itself: "to base $2$".
        sentences = [
            (text, False) for text in re.split(rf"[.;{PARAGRAPH}{SECTION}]", prose + formula)
        ]
        if _LOG_ALONE.fullmatch(formula):
            sentences.append((document.passages[place].after.replace(FORMULA, following, 1), True))
        elif found := _LOG_DEFINED.fullmatch(formula):
            yield place, _BASES["two" if found["two"] else "natural"]
        for sentence in sentences:
            if base := cues.declared_log_base(*sentence):
                yield place, _BASES[base]


def _has_differentials(link: Link) -> bool:
    """Whether a `d` on both sides always stands before something, as in `d(uv) = u dv + v du`."""
    shared = {
        name
        for claim in (*link.readings, *link.claim.readings)
        for name in {"d", "Delta"}.intersection(variables(claim.left), variables(claim.right))
    }
    return any(_always_leads(name, link.chain.nodes if link.chain else []) for name in shared)


def _always_leads(name: str, nodes: list[Node]) -> bool:
    rows = [nodes, *(row for node in walk(nodes) if not node.name for row in node.args)]
    pairs = (pair for row in rows for pair in pairwise([*row, Node("", 0)]))
    return all(after.name or after.closer for node, after in pairs if node.name == name)

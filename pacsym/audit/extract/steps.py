"""Sort a document's relation signs into claims to check, hypotheses, and the rest."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise, product, takewhile

from pacsym.audit.extract import cues, declarations, reasons, structure
from pacsym.audit.extract.claims import ChainReader, Claim
from pacsym.audit.extract.declarations import as_definition
from pacsym.audit.extract.facts import (
    Fact,
    as_ambiguous,
    as_hypothesis,
    in_interval,
    in_limits,
    in_words,
    limit_reach,
)
from pacsym.audit.extract.hypotheses import names_in
from pacsym.audit.extract.known import COUNTERS, Knowledge
from pacsym.audit.extract.layout import UNMARKED, Chain, find_chains
from pacsym.audit.extract.letters import Letters, letter_of
from pacsym.audit.extract.notation import Notation, with_log_base
from pacsym.audit.extract.sampling import NoValue, World
from pacsym.audit.extract.task import Stance
from pacsym.audit.read.pieces import Document
from pacsym.kernel.language.terms import SIGNS, Relation, Term, Var, app, subterms, variables
from pacsym.syntax.latex.tokens import Node, Nodes, NotAlgebra, Unreadable
from pacsym.syntax.latex.tree import source

_ROUNDING = 0.002
_MOST_READINGS = 8
_MODULAR = re.compile(r"\\[bp]?mod(?![a-z])")


@dataclass
class Link:
    """One relation sign. It has readings if both its sides are algebra."""

    at: int
    place: int
    chain: Chain | None = None
    readings: tuple[Relation, ...] = ()
    stance: Stance | None = None  # None: it is not checked, for the `reason` given.
    reason: str = ""
    is_unreadable: bool = False
    mark: str = ""  # "skip" or "check", from an annotation.
    # The row that it follows from, the arrow that says so, and the row that follows from it.
    premises: tuple[Relation, ...] = ()
    arrow: str = ""
    sequels: tuple[Relation, ...] = ()
    neighbours: tuple[Relation, ...] = ()  # The equations next to an equation.
    is_solved_below: bool = False  # Whether a later row gives one of its letters a value.
    claim: Claim = field(default_factory=Claim)  # The same, with all its structure.


@dataclass
class Sorter:
    document: Document
    notation: Notation = field(default_factory=Notation)
    links: list[Link] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    _links_of: dict[Chain, list[Link]] = field(default_factory=dict)
    # The formula of each node with which a later display goes on with a chain.
    _places: dict[Node, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.notation.letters = Letters(self.document.passages)
        self.knowledge = Knowledge(self.document.passages)

    def sort(self) -> None:
        chains, introduced = list(self.chains()), dict[Chain, list[str]]()
        for (place, chain), (next_place, following) in pairwise([*chains, (-1, Chain([]))]):
            self.notation.usage.study(chain.nodes)
            following_here = following if next_place == place else None
            introduced[chain] = self.notation.letters.study(place, chain, following_here)
        for position, (place, chain) in enumerate(chains):
            self.notation.enter(place, chain.nodes)
            passage = self.document.passages[place]
            for name in introduced[chain] if cues.introduces(passage) else ():
                self.knowledge.retire(name, place, chain, is_fresh=True)
            stated = list(in_words(self.notation, passage, chain))
            if position and chains[position - 1][0] == place - 1:
                stated += in_interval(self.notation, chains[position - 1][1], passage, chain)
            self.facts += (Fact(hypothesis, place, is_supposed=True) for hypothesis in stated)
            self.add_links(place, chain)
        for _, chain in chains:
            self.join_rows(chain)
        self.mark_solving()
        self.join_solutions()
        self.add_neighbours()
        self.join_claims()
        limit_reach(self.facts, self.document.passages)
        self.links.sort(key=lambda link: link.place)

    def chains(self) -> Iterator[tuple[int, Chain]]:
        earlier: Chain | None = None
        for place, passage in enumerate(self.document.passages):
            maths = passage.maths
            if passage.section != self.document.passages[place - 1].section:
                earlier = None
            goes_on = earlier if maths.is_display else None
            length = len(earlier.nodes) if earlier else 0
            try:
                if not maths.is_closed:
                    raise Unreadable("the formula is never closed", maths.at)
                found = find_chains(maths.tokens, goes_on)
            except Unreadable as error:
                self.links.append(Link(maths.at, place, reason=str(error), is_unreadable=True))
                earlier = None
                continue
            if earlier and len(earlier.nodes) > length:
                self._places |= dict.fromkeys(earlier.nodes[length:], place)
                is_adjacent = self.document.passages[place - 1].maths.is_display
                if len(passage.gap.split()) > 2 or not is_adjacent:
                    earlier.doubts.append(earlier.nodes[length - 1])
            main = [chain for chain in found if not chain.is_aside]
            earlier = main[-1] if main and maths.is_display else earlier
            yield from ((place, chain) for chain in found)

    def add_links(self, place: int, chain: Chain) -> None:
        sides, signs = chain.parts
        is_ordered = any(sign.text[0] in "<>" for sign in signs)
        read = [self.read(side, signs[0].at, is_ordered) for side in sides] if signs else []
        is_modular = bool(_MODULAR.search(source(chain.nodes[-12:])))
        has_modulus = any(_MODULAR.match(node.text) for node in chain.nodes)
        doubts = set(chain.doubts)
        self._links_of[chain] = []
        passage, words = self.document.passages[place], self.words_before(place, chain)
        reader = ChainReader(self.notation, self.knowledge, passage, place, chain, words)
        for index, (sign, claim) in enumerate(zip(signs, reader.claims(is_modular), strict=True)):
            link = Link(sign.at, self._places.get(sign, place), chain, claim=claim)
            pair = read[index : index + 2]
            errors = [side for side in pair if isinstance(side, Unreadable)]
            if sign.text not in SIGNS or is_modular:
                link.reason = reasons.MODULAR if is_modular else reasons.for_sign(sign.text)
            elif errors and claim.readings:
                is_cued = cues.is_supposed(words) or cues.is_required(words)
                link.reason = reasons.SUPPOSED if is_cued else reasons.NAMING
            elif errors:
                is_algebra = not any(isinstance(error, NotAlgebra) for error in errors)
                link.is_unreadable, link.reason = (
                    is_algebra and not chain.is_aside,
                    str(errors[0]) if is_algebra else reasons.for_fault(str(claim.fault)),
                )
            else:
                pairs = product(*(side for side in pair if isinstance(side, list)))
                found = (Relation(left, sign.text, right) for left, right in pairs)
                link.readings = tuple(islice(found, _MOST_READINGS))
                link.stance, link.reason = self.stance(link, chain, index, read)
                if link.reason == reasons.SUPPOSED:
                    claim.stance = claim.stance and "guess"
                is_asked = any(source(note) == "?" for note in sign.args)
                if link.stance and (is_asked or doubts & {*sides[index], *sides[index + 1]}):
                    link.stance = "guess" if link.stance in ("guess", "result") else "remark"
                self.facts += (Fact(h, link.place) for h in in_limits(link.readings[0], link.at))
            is_naming = bool(link.readings) and isinstance(link.readings[0].right, Var)
            if link.stance in (None, "guess", "result") or len(signs) == 1 or is_naming:
                self.add_facts(link, chain, sides[index], sign, sides[index + 1], len(signs) == 1)
            if has_modulus:  # Any step of its chain may be a congruence.
                link.stance, claim.stance = link.stance and "guess", claim.stance and "guess"
            self._links_of[chain].append(link)
        self.links += self._links_of[chain]
        # One slip is reported once: what a faulty chain defines accuses no later step.
        if any(_seems_slip(link.readings) for link in self._links_of[chain][1:]):
            for fact in takewhile(lambda fact: fact.place >= place, reversed(self.facts)):
                if fact.chain is chain:
                    fact.hypothesis = replace(fact.hypothesis, is_firm=False)

    def read(self, side: Nodes, at: int, is_ordered: bool) -> list[Term] | Unreadable:
        if not side:
            return NotAlgebra("a side is left to the prose", at)
        try:
            found = self.notation.read(side, at)
        except Unreadable as error:
            return error
        names = [name for name in variables(*found) if name not in self.notation.opaque]
        if is_ordered and any(self.notation.is_a(name, "matrix") for name in names):
            return NotAlgebra("matrices are not compared", at)
        return found

    def words_before(self, place: int, chain: Chain) -> str:
        passage = self.document.passages[place]
        return chain.words if chain.words.strip() else "" if chain.row > 1 else passage.before

    def stance(
        self, link: Link, chain: Chain, index: int, sides: list[list[Term] | Unreadable]
    ) -> tuple[Stance | None, str]:
        passage, claim = self.document.passages[link.place], link.readings[0]
        is_display = passage.maths.is_display and not chain.is_aside
        words = self.words_before(link.place, chain)
        is_cued = cues.is_supposed(words, is_display) or cues.is_required(words)
        is_lone = len(sides) == 2 or (_is_range(link, sides) and (is_cued or not is_display))
        bare = [side for side in (claim.left, claim.right) if isinstance(side, Var)]
        shared = set(variables(claim.left)) & set(variables(claim.right))
        if bare and not shared:
            if index and claim.right in bare and not is_lone and len(bare) == 1:
                return "chain", ""
            if is_display and bare == [claim.right] and variables(claim.left):
                return (
                    "guess" if is_cued or cues.is_disowned(passage) else "result"
                ), reasons.NAMING
            return None, reasons.NAMING
        if is_lone and is_cued:
            if is_display and claim.sign == "==" and not bare and words.endswith(", where "):
                return "equation", reasons.UNPROVED
            return ("guess" if is_display else None), reasons.SUPPOSED
        if index == 0 and is_cued and not is_display and names_in(claim) and not shared:
            return "guess", reasons.SUPPOSED
        if index == 0 and claim.left in bare:
            if is_cued or len(variables(claim.left, claim.right)) > 1:
                return "guess", reasons.NAMING
            is_update = list(subterms(claim.right)).count(claim.left) == 1  # As in t = t + 1.
            if claim.sign == "==" and (is_lone or (is_update and structure.size(claim.right) < 4)):
                return ("equation" if is_display and not is_update else "guess"), reasons.NAMING
        is_absurd = index == len(sides) - 2 or claim.sign != "=="
        is_quoted = cues.is_disowned(passage) or (is_absurd and cues.ends_in_contradiction(passage))
        is_quoted |= is_lone and claim.sign == "==" and cues.is_rough(passage, chain.words)
        if not is_lone:
            return ("remark" if is_quoted or chain.is_aside else "chain"), ""
        if chain.is_proviso:
            return "guess", reasons.UNPROVED
        if claim.sign == "==" and cues.is_equation(passage):
            return ("equation" if is_display and not is_quoted else "guess"), reasons.UNPROVED
        if is_display and not is_quoted:
            return "display", ""
        is_condition = not shared and variables(claim.left, claim.right)
        if bare or is_condition:
            return "guess", reasons.UNPROVED
        is_asserted = not (is_quoted or chain.is_aside) and cues.is_asserted(passage)
        return ("inline" if is_asserted else "remark"), reasons.UNPROVED

    def add_facts(
        self, link: Link, chain: Chain, left: Nodes, sign: Node, right: Nodes, is_lone: bool
    ) -> None:
        passage = self.document.passages[link.place]
        is_cued = cues.is_supposed(self.words_before(link.place, chain), passage.maths.is_display)
        if is_cued and sign.text == r"\equiv" and not _MODULAR.search(source(right)):
            sign = sign._replace(text=":=")
        is_supposed = is_cued or chain.is_aside or sign.text == ":="
        if cues.is_disowned(passage) and link.stance:
            return
        if sign.text == "==" and not passage.maths.is_display and cues.tells_when_tight(passage):
            return
        stated = declarations.relations(self.notation, left, sign, right)
        is_named = not is_lone and sign.text == "==" and not passage.maths.is_display
        found = [
            as_hypothesis(r, link.at, is_supposed or (is_named and isinstance(r.right, Var)))
            for r in stated
        ]
        if not found and left and right:
            readings = declarations.readings(self.notation, left, sign, right)
            found = [as_ambiguous(readings, link.at, is_supposed)]
        for hypothesis in filter(None, found):
            if is_lone or hypothesis.is_definition or hypothesis.relation.sign != "==":
                self.facts.append(Fact(hypothesis, link.place, chain, is_supposed))

    def join_rows(self, chain: Chain) -> None:
        """Check a row of a solution against the row before it."""
        links, above = self._links_of[chain], self._links_of.get(chain.previous or chain, [])
        if not (chain.previous and links and above):
            return
        link, is_marked = links[0], chain.arrow != UNMARKED
        if is_marked:
            for premise in above:
                if len(above) == 1 and not premise.arrow.startswith("\\"):
                    premise.stance, premise.reason = None, reasons.PREMISE
                    premise.claim.stance = None
            if len(above) > 1 and above[-1].stance == "chain" and not above[-1].arrow:
                is_equality = above[-1].readings[0].sign == "=="
                above[-1].stance = "equation" if is_equality else "chain"
            link.stance = "guess" if link.stance else None
            for claim in (link.claim, above[-1].claim):
                claim.stance = claim.stance and "guess"
            if len(above) > 1 and chain.arrow != r"\impliedby":
                _pair(above[-1].claim, link.claim)
        elif len(links) == len(above) == 1 and above[0].claim.readings:
            link.claim.above = above[0].claim
        if len(above) == 1 and above[0].readings and link.readings:
            link.premises, link.arrow = above[0].readings, chain.arrow
            above[0].sequels = link.readings
            if is_marked:
                passage = self.document.passages[link.place]
                is_lenient = cues.speaks_of_sufficing(passage) and chain.arrow == r"\implies"
                link.stance = "remark" if is_lenient or cues.is_disowned(passage) else "chain"
            elif link.stance in (None, "result"):
                link.stance = "guess"

    def mark_solving(self) -> None:
        """Rows of one equation each, which end in `x = ...`, may only be solving for that x."""
        for chain, links in self._links_of.items():
            answers = links[0].claim.readings[:1] if links else ()
            if not any(r.sign == "==" and structure.head(r.left) for r in answers):
                continue
            unknown, row = letter_of(structure.head(answers[0].left)), chain.previous
            while row and len(above := self._links_of.get(row, [])) == 1:
                (link,) = above
                if link.place != links[0].place or not link.claim.readings:
                    break
                equation = link.claim.readings[0]
                letters = map(letter_of, names_in(equation))
                if structure.head(equation.left) or unknown not in letters:
                    break
                link.is_solved_below, row = equation.sign == "==", row.previous
                if link.is_solved_below and link.claim.stance == "display":
                    link.claim.stance = "guess"

    def join_solutions(self) -> None:
        """Check a relation that is solved for a variable against the one that the prose solves."""
        stated = [links for chain, links in self._links_of.items() if links and not chain.is_aside]
        passages = self.document.passages
        for (*earlier, above), (link, *later) in pairwise(stated):
            if earlier or later or link.premises or not (above.readings and link.readings):
                continue
            passage, problem, answer = passages[link.place], above.readings[0], link.readings[0]
            is_next = 0 <= passage.sentence - passages[above.place].sentence <= 1
            is_same = names_in(problem) == names_in(answer)
            is_same &= (problem.sign == "==") == (answer.sign == "==")
            is_answer = _is_solved(answer) and not _is_solved(problem) and above.stance != "remark"
            if link.chain and is_next and is_same and is_answer and above.place < link.place:
                link.chain.previous, link.premises = above.chain, above.readings
                is_claimed = cues.says_equivalent(passage)
                link.arrow, link.stance = (r"\iff", "remark") if is_claimed else (UNMARKED, "guess")

    def join_claims(self) -> None:
        """Pair an equation with a value that the words between call its solution."""
        stated = [links for chain, links in self._links_of.items() if links and not chain.is_aside]
        for (*_, problem), (answer, *_) in pairwise(stated):
            passage = self.document.passages[answer.place]
            if answer.place == problem.place + 1 and cues.gives_solution(passage):
                _pair(problem.claim, answer.claim)

    def add_neighbours(self) -> None:
        """An equation may be solved in the formulas around it, in any language."""
        lone = [
            links[0]
            for links in self._links_of.values()
            if len(links) == 1 and links[0].readings and links[0].readings[0].sign == "=="
        ]
        passages = self.document.passages
        for position, link in enumerate(lone):
            link.neighbours = tuple(
                other.readings[0]
                for other in lone[max(0, position - 1) : position + 3]
                if other is not link
                and not cues.tells_when_tight(passages[other.place])
                and abs(passages[other.place].sentence - passages[link.place].sentence) <= 1
                and (other.place >= link.place or not as_definition(other.readings[0]))
            )


def _pair(problem: Claim, answer: Claim) -> None:
    """Have the answer claim that it solves the problem, if it has the form for that."""
    if len(problem.readings) == len(answer.readings) == 1:
        equation, solution = problem.readings[0], answer.readings[0]
        is_solved = _is_solved(solution) and not isinstance(equation.left, Var)
        is_unknown = structure.head(solution.left) in names_in(equation)
        if is_solved and is_unknown and equation.sign == solution.sign == "==":
            answer.equation, answer.stance = equation, "chain"


def _seems_slip(readings: tuple[Relation, ...]) -> bool:
    """Whether it is an equality in the same variables that fails at a point."""
    if not readings or readings[0].sign != "==":
        return False
    claim = with_log_base(readings[0], app("e"))
    world = World(0, whole=COUNTERS)
    with suppress(NoValue, ZeroDivisionError):
        gap = abs(world.value(claim.left) / world.value(claim.right) - 1)
        return variables(claim.left) == variables(claim.right) and gap > _ROUNDING
    return False


def _is_solved(relation: Relation) -> bool:
    return isinstance(relation.left, Var) and relation.left.name not in variables(relation.right)


def _is_range(link: Link, sides: list[list[Term] | Unreadable]) -> bool:
    r"""Whether the chain confines one thing, as `0 < 2\epsilon \le 1` does."""
    if len(sides) != 3 or link.readings[0].sign == "==":
        return False
    names = [set(variables(*side)) if isinstance(side, list) else {"?"} for side in sides]
    is_short = isinstance(sides[1], list) and structure.size(sides[1][0]) < 10
    return is_short and bool(names[1]) and not names[1] & (names[0] | names[2])

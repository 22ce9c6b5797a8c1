"""Read each link of a chain with all its structure, and note what the chain makes known."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import islice, pairwise, product

from pacsym.audit.extract import cues, structure
from pacsym.audit.extract.known import Knowledge, is_name
from pacsym.audit.extract.layout import Chain
from pacsym.audit.extract.lenient import read_side
from pacsym.audit.extract.notation import Notation
from pacsym.audit.extract.task import Stance
from pacsym.audit.read.pieces import Passage
from pacsym.kernel.language.terms import SIGNS, App, Num, Relation, Term, Var, number, variables
from pacsym.syntax.latex.tokens import Node, Nodes, NotAlgebra, Unreadable

APPROXIMATELY = "~"
MOST_READINGS = 16

_MOST_SHORTCUTS = 4
_APPROXIMATE = (r"\approx", r"\simeq")
Side = list[Term] | Unreadable


@dataclass
class Claim:
    readings: tuple[Relation, ...] = ()
    stance: Stance | None = None
    fault: Unreadable | None = None
    above: Claim | None = None
    equation: Relation | None = None
    # That its left side equals the side after its right one, in each reading.
    shortcuts: tuple[Relation, ...] = ()
    at: int = 0


@dataclass
class ChainReader:
    notation: Notation
    knowledge: Knowledge
    passage: Passage
    place: int
    chain: Chain
    words: str  # Those just before the chain.
    sides: list[Side] = field(default_factory=list)

    def claims(self, is_modular: bool) -> list[Claim]:
        nodes, signs = self.chain.parts
        is_read = [sign.text in (*SIGNS, ":=", *_APPROXIMATE) and not is_modular for sign in signs]
        self.sides = [
            self.read(side, signs[0].at)
            if any(is_read[max(0, index - 1) : index + 1]) or not index
            else NotAlgebra("", 0)
            for index, side in enumerate(nodes if signs else ())
        ]
        found = [
            self.claim(index, sign) if is_read[index] else Claim()
            for index, sign in enumerate(signs)
        ]
        for index, (one, other) in enumerate(pairwise(found)):
            left, beyond = self.sides[index], self.sides[index + 2]
            is_equal = all(c.readings and c.readings[0].sign == "==" for c in (one, other))
            if is_equal and isinstance(left, list) and isinstance(beyond, list):
                pairs = islice(product(left, beyond), _MOST_SHORTCUTS)
                one.shortcuts = tuple(Relation(first, "==", last) for first, last in pairs)
        if signs:
            self.record(signs, found)
            self.knowledge.ties.study(self.place, self.chain, signs, self.sides)
        return found

    def read(self, side: Nodes, at: int) -> Side:
        if not side:
            return NotAlgebra("a side is left to the prose", at)
        try:
            return read_side(self.notation, side, at)
        except Unreadable as error:
            return error

    def claim(self, index: int, sign: Node) -> Claim:
        left, right = self.sides[index : index + 2]
        if isinstance(left, Unreadable) or isinstance(right, Unreadable):
            return Claim(fault=next(s for s in (left, right) if isinstance(s, Unreadable)))
        written = APPROXIMATELY if sign.text in _APPROXIMATE else sign.text.replace(":", "=")
        pairs = islice(product(left, right), MOST_READINGS)
        readings = tuple(Relation(one, written, other) for one, other in pairs)
        stance = None if sign.text == ":=" else self.stance(index, readings[0])
        nodes = self.chain.parts[0]
        is_broken = set(self.chain.doubts) & {*nodes[index], *nodes[index + 1]}
        is_unsure = (
            is_broken
            or len(readings) == MOST_READINGS
            or any(n.text == "?" for a in sign.args for n in a)
        )
        return Claim(readings, "guess" if stance and is_unsure else stance, at=sign.at)

    @property
    def is_display(self) -> bool:
        return self.passage.maths.is_display and not self.chain.is_aside

    @property
    def is_supposed(self) -> bool:
        return cues.is_supposed(self.words, self.is_display)

    def stance(self, index: int, claim: Relation) -> Stance | None:
        is_lone, passage = len(self.sides) == 2, self.passage
        is_cued = self.is_supposed or cues.is_required(self.words)
        is_quoted = cues.is_disowned(passage) or cues.ends_in_contradiction(passage)
        if claim.sign == APPROXIMATELY:
            if not is_figure(claim.right) or isinstance(claim.left, Num):
                return None
            return "guess" if is_quoted or is_name(claim.left) else "chain"
        is_simple = all(structure.head(s) or not variables(s) for s in (claim.left, claim.right))
        if is_simple and any(isinstance(side, Var) for side in (claim.left, claim.right)):
            return None
        if is_cued and (is_lone or not index) and not (self.is_display or len(self.sides) > 3):
            return None
        names = (claim.left, claim.right) if is_lone else () if index else (claim.left,)
        if any(_may_be_defined(side) for side in names):
            return "guess"
        if (
            is_quoted
            or self.chain.is_aside
            or self.chain.is_proviso
            or (is_cued and (is_lone or not index))
        ):
            return "guess"
        is_one_sided = not set(variables(claim.left)) & set(variables(claim.right))
        if claim.sign != "==" and is_one_sided and not self.is_display:
            return "guess"  # It may only confine its letters.
        if not is_lone:
            # What comes to 0 in the end may have been scaled on the way.
            is_zero = (
                claim.sign == "==" and self.sides[-1] == [number(0)] and structure.has(claim, "sum")
            )
            return "guess" if is_zero and index < len(self.sides) - 2 else "chain"
        if cues.is_equation(passage) or cues.is_rough(passage, self.chain.words):
            return "guess"
        return "display" if self.is_display else "inline" if cues.is_asserted(passage) else "guess"

    def record(self, signs: list[Node], claims: list[Claim]) -> None:
        """What the first side is to each later one. A slip between them does not spoil the last."""
        first, passage = self.sides[0], self.passage
        is_tight = not passage.maths.is_display and cues.tells_when_tight(passage)
        if isinstance(first, Unreadable) or cues.is_disowned(passage) or is_tight:
            return
        is_wanted = cues.is_required(self.words) and not self.words.endswith(" that ")
        if is_wanted or cues.is_goal(passage):
            return
        is_supposed = self.is_supposed or self.chain.is_aside or signs[0].text == ":="
        found: list[tuple[Relation, int]] = []
        joined: str | None = "=="
        for sign, side in zip(signs, self.sides[1:], strict=True):
            joined = joined and _joined(joined, sign.text.replace(":", "="))
            if joined and isinstance(side, list):
                found += ((Relation(first[0], joined, term), sign.at) for term in side[:2])
        equal = [pair for pair in found if pair[0].sign == "=="]
        kept = [*equal[:2], *equal[-1:], *found[-1:]]
        # As in `1 - r = s`, or in `0 < x_t < 1`, a later side may be the one that is spoken of.
        kept += [
            (claim.readings[0], claim.at)
            for claim in claims[1:]
            if claim.readings
            and claim.readings[0].sign in SIGNS
            and (isinstance(claim.readings[0].right, Var) or not self.is_display)
        ]
        if not equal and signs[0].text in ("==", ":=", r"\leftarrow", r"\gets"):
            self.knowledge.retire(structure.head(first[0]), self.place, self.chain)
        for relation, at in dict.fromkeys(reversed(kept)):
            self.knowledge.add(relation, at, self.place, self.chain, is_supposed)


def is_figure(term: Term) -> bool:
    r"""Whether it is a result in digits, such as `-3.2`, `3.2 \cdot 10^5` or `32\%`."""
    match term:
        case App("neg", (inner,)):
            return is_figure(inner)
        case App("mul", (inner, App("pow", (Num(base), exponent)))):
            return base == 10 and is_figure(inner) and is_figure(exponent)
        case App("div", (Num(), Num(divisor))):
            return divisor == 100
    return isinstance(term, Num)


def _may_be_defined(term: Term) -> bool:
    """A derivative is not, and nor is a function at a compound argument."""
    if isinstance(term, App) and term.op == "call":
        is_simple = all(structure.head(arg) or not variables(arg) for arg in term.args)
        return is_simple and not structure.head(term).endswith("_prime")
    return is_name(term) and (bool(structure.head(term)) or structure.size(term) < 6)


def _joined(sign: str, then: str) -> str | None:
    if then not in SIGNS or "!=" in (sign, then):
        return None
    if "==" in (sign, then):
        return then if sign == "==" else sign
    return min(sign, then, key=len) if sign[0] == then[0] else None

"""Choosing the steps to tell, and nesting them under the members and cases that they are about."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from pacsym.checking.telling.steps import (
    Step,
    in_order,
    is_routine,
    is_sign,
    lemma_claim,
    witnesses,
)
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import COORDINATES
from pacsym.kernel.logic.nodes import DOMAIN, FALSE, OUTCOMES, TRUE, Node
from pacsym.kernel.logic.replay import Proved
from pacsym.library.wide.store import UNNAMED, entries
from pacsym.search.logic.outlines import given_that
from pacsym.search.logic.shapes import is_disjunction, literal

_DEVICES = {
    "exchange": "exchanging the order of summation",
    "reindex": "a change of index",
    "one_factor": "taking out one factor",
    "supremum": "the definition of the supremum",
    "decouple": "independence",
    "same_law": "the common distribution of the copies",
    "fundamental": "the fundamental theorem of calculus",
    "affine": "a change of variable",
    **dict.fromkeys(("limit", "product_limit"), "passing to the limit"),
    "extensionality": "comparing members",
}
# Routine lemmas that a reader would want to have pointed out.
_MOVES = {
    **dict.fromkeys(("last term of a sum", "first term of a sum"), "splitting off a term"),
    **dict.fromkeys(
        ("last factor of a product", "first factor of a product"), "splitting off a factor"
    ),
    "supporting line of a convex function": "its supporting lines",
    "supporting line of a concave function": "its supporting lines",
    "splitting a sum": "splitting the sum",
    "a term is at most the sum": "keeping one term of the sum",
    "products factor by factor": "comparing factor by factor",
}


@dataclass(eq=False)
class Item:
    """`kind` is "so", "lemma", "algebra", "total" or "induction" for a fact.

    It is "each", "if", "pick", or an induction's "start" or "step", for what sets a scene.
    """

    kind: str
    claim: Node
    assumptions: frozenset[Node]
    # The lemma's name.
    name: str = ""
    # A member and its domain. Of a total, only the domain.
    about: tuple[Node, ...] = ()
    # What it draws on and has no item of its own: phrases, and conjuncts of the givens.
    reasons: list[str | Node] = field(default_factory=list)
    inside: list[Item] = field(default_factory=list)


@dataclass(eq=False)
class Told:
    items: list[Item] = field(default_factory=list)
    # Those that no item has taken up yet.
    reasons: list[str | Node] = field(default_factory=list)


class Outliner:
    def __init__(
        self,
        steps: Sequence[Step],
        lemmas: Mapping[str, Proved],
        given: frozenset[Node],
        claim: Node,
    ) -> None:
        self.lemmas, self.given, self.claim = lemmas, given, claim
        self.witnesses = witnesses(steps)
        # Between a proof and the removal of its witness, the steps say only that there is none.
        self.carriers = {
            s for last in self.witnesses for s in (last, *last.used, *last.used[0].used)
        }
        roots = (part for part in nodes.subnodes(*(s.claim for s in steps)) if part.op == "sqrt")
        self.radicands = {nodes.nonnegative(root.args[0]) for root in roots if not root.loose}
        self.seen: dict[Step, list[str | Node]] = {}
        self.said: set[tuple[Node, frozenset[Node]]] = set()

    def is_minor(self, claim: Node) -> bool:
        if not set(claim.conjuncts).isdisjoint(self.claim.conjuncts):
            return False
        claim = nodes.conjunction(part for part in claim.conjuncts if part not in self.radicands)
        return is_routine(claim) or (is_sign(claim) and not is_sign(self.claim))

    def tell(self, step: Step, is_wanted: bool = False) -> Told:
        if step in self.seen:
            return Told([], self.seen[step])
        if self.is_minor(step.claim) and not is_wanted and step not in self.carriers:
            return Told()
        told: Told = getattr(self, f"_{step.rule}", self._other)(step)
        self.seen[step] = told.reasons = list(dict.fromkeys(told.reasons))
        return told

    def _premises(self, step: Step) -> Told:
        whole = Told()
        used = sorted(in_order(step), key=lambda other: self.claim not in other.claim.conjuncts)
        for other in sorted(used, key=lambda other: other in self.witnesses):
            told = self.tell(other)
            whole.items += told.items
            is_for_a_pick = step.claim is FALSE and other in self.witnesses.values()
            whole.reasons += [] if is_for_a_pick else told.reasons
        return whole

    def _saying(self, told: Told, kind: str, claim: Node, step: Step, **more: object) -> Told:
        if claim is TRUE or (key := (claim, step.assumptions - self.given)) in self.said:
            return told
        self.said.add(key)
        is_plain = kind == "so" and not told.items
        reasons = [r for r in dict.fromkeys(told.reasons) if is_plain or r != "linearity"]
        return Told([*told.items, Item(kind, claim, key[1], reasons=reasons, **more)])  # type: ignore[arg-type]

    def _assume(self, step: Step) -> Told:
        return Told(
            [], [c for c in step.claim.conjuncts if c in self.given and not self.is_minor(c)]
        )

    def _other(self, step: Step) -> Told:
        told = self._premises(step)
        if step.rule in _DEVICES:
            told.reasons.append(_DEVICES[step.rule])
        if step.rule == "exchange" and OUTCOMES in step.args[:2]:
            told.reasons[-1] = "linearity"
        elif step.rule == "additive":
            told.reasons.append("linearity")
        elif step.rule not in ("logic", "linear", "congruence", "specialise", *_DEVICES):
            told.reasons += [step.rule.replace("_", " ")] * (step.rule not in _UNSAID)
        cases = [other for other in step.used if other.rule == "discharge"]
        if len(cases) > 1 and literal(step.claim) and not any(i.kind == "if" for i in told.items):
            told.reasons.append("considering cases")
        if step.claim.op == "eq":
            told.items = _both_ways(told.items)
        lifted = [other for other in step.used if _is_split_by(other, step)]
        if lifted:
            told.reasons = [reason for reason in told.reasons if reason != "linearity"]
            return self._saying(told, "total", step.claim, step, about=(lifted[0].args[0],))
        is_comparison = step.rule == "linear" and literal(step.claim) and step.claim.op != "eq"
        if is_comparison and sum(item.kind != "pick" for item in told.items) > 2:
            is_shared = any(user.rule not in ("linear", "logic") for user in step.users)
            return self._saying(told, "so", step.claim, step) if is_shared else told
        return told

    def _positive(self, step: Step) -> Told:
        told = Told()
        for premise in step.used:
            inner = self.tell(premise)
            is_whole = premise.claim.op == "all" and premise.claim.args[0] is step.args[0]
            is_said = premise.rule == "assume" or _ends_in_block(inner)
            is_plain = step.args[0] is COORDINATES or self.is_minor(premise.claim)
            if is_whole and not is_said and not is_plain:
                inner = self._saying(inner, "so", premise.claim, premise)
            told.items += inner.items
            told.reasons += inner.reasons
        if any(_is_split_by(step, user) for user in step.users):
            return told
        return self._saying(told, "total", step.claim, step, about=(step.args[0],))

    def _instance(self, step: Step) -> Told:
        (name, values), told = step.args, self._premises(step)
        claim = lemma_claim(self.lemmas[name], values)
        if name.startswith(UNNAMED):
            is_rewriting = claim.op == "eq" or claim is FALSE
            lemma = self.lemmas[name]
            is_law = not lemma.statement.given and is_routine(lemma_claim(lemma, {}))
            is_unsaid = (
                self.is_minor(claim) or is_sign(claim) or is_rewriting or is_law
            ) and claim is not self.claim
            return told if is_unsaid else self._saying(told, "algebra", claim, step)
        if name in _MOVES or (name in entries() and entries()[name].has("routine")):
            told.reasons += [_MOVES[name]] if name in _MOVES else []
            return told
        return self._saying(told, "lemma", claim, step, name=name)

    def _discharge(self, step: Step) -> Told:
        (condition,), (premise,) = step.args, step.used
        told, own = self.tell(premise), set(condition.conjuncts)
        if any(user in self.witnesses for u in step.users for user in u.users) or _ends_a_witness(
            premise, self.witnesses
        ):
            return told
        inside = [item for item in told.items if own & item.assumptions]
        outside = [item for item in told.items if item not in inside]
        if not any(item.kind != "pick" for item in inside):
            return Told(outside, told.reasons)
        if all(part.op == "integrable" for part in own):  # a textbook takes its means to exist
            for item in inside:
                item.assumptions -= own
            return told
        inside = self._closing(Told(inside, told.reasons), premise, condition)
        block = Item("if", condition, _needs(inside) - own, inside=inside)
        return Told([*outside, block])

    def _closing(self, told: Told, last: Step, case: Node = TRUE) -> list[Item]:
        """A block ends with what it has shown."""
        claim = last.claim if case is TRUE else given_that(last.claim, case)
        main = nodes.conjunction(c for c in claim.conjuncts if not self.is_minor(c))
        final = told.items[-1]
        if main is TRUE or final.claim is main or (final.kind == "if" and is_disjunction(main)):
            return told.items
        if final.kind == "if" and final.inside[-1].claim is main and len(final.inside) > 1:
            final.inside.pop()
        assumptions = last.assumptions - self.given
        return [
            *told.items,
            Item("so", main, assumptions, reasons=list(dict.fromkeys(told.reasons))),
        ]

    def _generalise(self, step: Step) -> Told:
        (x, domain), (premise,) = step.args, step.used
        told, own = self.tell(premise), set(nodes.member(x, domain).conjuncts)
        inside = [item for item in told.items if x.label in _names(item)]
        if step in self.witnesses:
            if not inside and (self.is_minor(~premise.claim) or domain is OUTCOMES):
                return told
            holds = nodes.member(x, domain) & ~premise.claim
            pick = Item("pick", ~premise.claim, step.assumptions - self.given, about=(x, domain))
            place = told.items.index(inside[0]) if inside else len(told.items)
            pick.reasons = self.seen.get(self.witnesses[step], [])
            pick.assumptions = self.witnesses[step].assumptions - self.given
            for item in inside:
                item.assumptions = item.assumptions.difference(holds.conjuncts) | pick.assumptions
            return Told([*told.items[:place], pick, *told.items[place:]], told.reasons)
        outside = [item for item in told.items if item not in inside]
        if not any(item.kind != "pick" for item in inside):
            return Told(outside, told.reasons)
        inside = self._closing(Told(inside, told.reasons), premise)
        block = Item("each", step.claim, _needs(inside) - own, about=(x, domain), inside=inside)
        return Told([*outside, block])

    def _induction(self, step: Step) -> Told:
        """The hypothesis is the first supposition about the member."""
        told, claim = self._premises(step), step.claim
        main = nodes.conjunction(c for c in claim.conjuncts if not self.is_minor(c))
        blocks = [i for i in told.items if i.kind == "each" and i.about[1] is step.args[0]]
        if not blocks:
            return self._saying(told, "induction", main, step)
        block = blocks[-1]
        inside = list(_without_hypothesis(block.inside, block.about[0]))
        inside = inside if step.args[0].op == "subsets" else _start_and_step(inside, *block.about)
        whole = Item(
            "induction", main, step.assumptions - self.given, about=block.about, inside=inside
        )
        return Told([*(item for item in told.items if item is not block), whole], told.reasons)


_UNSAID = (
    "whole",
    "zero_or_one",
    "element",
    "dominated",
    "bounded_parts",
    "restrict",
    "one_term",
    "length",
    "grouping",
    "no_factor",
    "continuous",
)


def _both_ways(items: list[Item]) -> list[Item]:
    """An equation that was proved as two inequalities, line for line, is told once."""
    for count in range(len(items) // 2, 0, -1):
        first, second = items[-2 * count : -count], items[-count:]
        equations = [_equation(a.claim, b.claim) for a, b in zip(first, second, strict=True)]
        if all(equations) and not any(item.inside for item in (*first, *second)):
            pairs = zip(first, second, equations, strict=True)
            merged = [
                replace(a, claim=claim, assumptions=_needs([a, b]))
                for a, b, claim in pairs
                if claim
            ]
            return [*items[: -2 * count], *merged]
    return items


def _equation(first: Node, second: Node) -> Node | None:
    if first.op == second.op == "all" and first.args[0] is second.args[0]:
        x = nodes.symbol(f"i'e{len(first.names)}")
        inner = _equation(first.args[1](x), second.args[1](x))
        return inner and nodes.binder("all", first.args[0], nodes.abstract(x, inner))
    is_opposite = first.op == second.op == "ge" and first.args[0] is -second.args[0]
    return nodes.zero(first.args[0]) if is_opposite else None


def _without_hypothesis(items: Sequence[Item], x: Node) -> Iterator[Item]:
    for item in items:
        domains = [c.args[0] for c in item.claim.conjuncts if c.op == "all"]
        if item.kind == "if" and domains and all(x.label in d.names for d in domains):
            yield from item.inside
        elif not (item.kind == "so" and is_disjunction(item.claim)):
            yield item


def _start_and_step(items: Sequence[Item], x: Node, domain: Node) -> list[Item]:
    start = domain.args[0]
    kinds = {nodes.zero(x - start): "start", ~nodes.nonnegative(start - x): "step"}
    told = [replace(i, kind=kinds.get(i.claim, "if")) if i.kind == "if" else i for i in items]
    found = {item.kind for item in told}
    if "step" in found and told[-1].kind == "so":
        last = told.pop()
        told += [replace(last, kind="start")] * ("start" not in found)
    return sorted(told, key=lambda item: {"start": 1, "step": 2}.get(item.kind, 0))


def _is_split_by(step: Step, user: Step) -> bool:
    """Whether it is the sign of a mean or an integral, which the user writes as several."""
    is_total = step.rule == "positive" and step.args[0].kind == DOMAIN
    return is_total and user.rule == "linear" and any(o.rule == "additive" for o in user.used)


def _ends_a_witness(step: Step, found: Mapping[Step, Step]) -> bool:
    return step.claim is FALSE and any(other in found for other in step.used)


def _ends_in_block(told: Told) -> bool:
    return bool(told.items) and told.items[-1].kind == "each"


def _needs(items: Sequence[Item]) -> frozenset[Node]:
    return frozenset().union(*(item.assumptions for item in items))


def _names(item: Item) -> frozenset[str]:
    return item.claim.names.union(*(node.names for node in (*item.assumptions, *item.about)))

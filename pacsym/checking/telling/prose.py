"""The chosen steps in words, in plain text or in Markdown with LaTeX."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pacsym.checking.telling.outline import Item, Outliner
from pacsym.checking.telling.steps import steps_of
from pacsym.kernel.language.parser import DECLARATIONS, parse
from pacsym.kernel.language.sorts import signature
from pacsym.kernel.language.terms import (
    App,
    Formula,
    Num,
    Term,
    Var,
    app,
    binding,
    number,
    operands,
)
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import COORDINATES, Scope
from pacsym.kernel.logic.nodes import FALSE, OUTCOMES, REALS, Node
from pacsym.kernel.logic.replay import implication, lemmas_of
from pacsym.kernel.proof.fields import statement_of
from pacsym.library.wide.scripts import title_of
from pacsym.library.wide.store import OWN
from pacsym.search.logic.writer import Writer
from pacsym.syntax.latex.printer import to_latex
from pacsym.syntax.plain import to_plain

_MOST_REASONS = 4
_FRAMES_PER_STEP = 4


def explain(certificate: Mapping[str, Any], latex: bool) -> str:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + _FRAMES_PER_STEP * len(certificate["steps"]))
    try:
        return "\n".join(_Teller(certificate, latex).lines())
    finally:
        sys.setrecursionlimit(limit)


class _Teller:
    def __init__(self, certificate: Mapping[str, Any], latex: bool) -> None:
        self.certificate, self.latex = certificate, latex
        self.statement = statement = statement_of(certificate)
        self.names, self.lemmas = signature(statement), lemmas_of(certificate)
        self.scope = Scope(self.names)
        terms = [formula.condition for formula in (statement.claim, *statement.given)]
        self.writer = Writer(self.names, own=terms)
        self.claim = self._value(statement.claim.condition)
        # Each conjunct of the givens, with the shortest of the user's words that say it.
        self.sources: dict[Node, Term] = {}
        for given in terms[1:]:
            if isinstance(given, App) and given.op in DECLARATIONS:
                said = (
                    self.scope.declared(given)
                    if given.op not in ("let", "lipschitz")
                    else nodes.TRUE
                )
                self.sources |= dict.fromkeys(said.conjuncts if given.op != "iid" else (), given)
                continue
            for part in (given, *_split(given)):
                self.sources |= dict.fromkeys(self._value(part).conjuncts, part)
        self.counts = {name for given in terms[1:] for name in _not_negative(given)}

    def _value(self, term: Term) -> Node:
        return self.scope.everywhere(lambda scope: scope.value(self.names.expand(term)))

    def math(self, item: Node | Term | Formula) -> str:
        if item is self.claim:
            item = self.statement.claim
        elif isinstance(item, Node):
            item = (
                self.sources[item]
                if item in self.sources and self._value_is(item)
                else self._counted(self.writer.write(item))
            )
        if not isinstance(item, Formula) and isinstance(item, App) and item.op == "and":
            item = Formula.of(item)
        return f"${to_latex(item)}$" if self.latex else to_plain(item).replace(" == ", " = ")

    def _counted(self, term: Term) -> Term:
        """With `m` for `card(1..m)`, where a given says that m is not negative."""
        match term:
            case App("card", (App("range", (low, Var(name) as high)),)) if low == number(1):
                if name in self.counts:
                    return high
            case App(op, args):
                return App(op, tuple(map(self._counted, args)))
        return term

    def _value_is(self, claim: Node) -> bool:
        source = self.sources[claim]
        return (
            not (isinstance(source, App) and source.op in DECLARATIONS)
            and self._value(source) is claim
        )

    def lines(self) -> Iterator[str]:
        steps, provisos = steps_of(self.certificate, self.lemmas), self.certificate["provisos"]
        given = frozenset(implication(self.statement, provisos)[0].conjuncts)
        if FALSE in given:
            yield "- The givens contradict each other."
            return
        yield from (f"- {self._proviso(text)}" for text in provisos)
        told = Outliner(steps, self.lemmas, given, self.claim).tell(steps[-1], is_wanted=True)
        items = told.items
        if steps[-1].claim is FALSE:
            yield from self._list(items, 0)
            yield f"- The givens contradict each other{self._because(told.reasons)}."
            return
        if not items and not told.reasons:
            yield f"- Written out, {self.math(self.claim)} follows by simplifying."
            return
        if not items or items[-1].inside or not self._is_the_claim(items[-1]):
            reasons = [reason for reason in told.reasons if not items or reason != "linearity"]
            items = [*items, Item("so", self.claim, frozenset(), reasons=reasons)]
        yield from self._list(items, 0)

    def _is_the_claim(self, item: Item) -> bool:
        return item.kind != "pick" and self.math(item.claim) == self.math(self.claim)

    def _proviso(self, text: str) -> str:
        mean, _, ranges = text.partition(" is finite")
        declared = frozenset([*self.names.functions, *self.names.lets])
        mean, *each = (
            self.math(parse(part, declared)) for part in (mean, *ranges.split(" for ")[1:])
        )
        return f"Assume that {mean} is finite{''.join(f' for {part}' for part in each)}."

    def _list(self, items: Sequence[Item], depth: int) -> Iterator[str]:
        named = dict(self.writer.names)
        for place, item in enumerate(items):
            before = dict(self.writer.names)
            sentence = self._sentence(item, is_first=not place)
            if (
                item.kind in ("each", "if", "start", "step")
                and len(item.inside) == 1
                and not item.inside[0].inside
            ):
                rest = self._sentence(item.inside[0], is_first=True)
                yield f"{'  ' * depth}- {sentence} {rest[0].lower()}{rest[1:]}"
            else:
                yield f"{'  ' * depth}- {sentence}"
                yield from self._list(item.inside, depth + 1)
            self.writer.names = before if item.inside else self.writer.names
        self.writer.names = named

    def _sentence(self, item: Item, is_first: bool) -> str:
        because = self._because(item.reasons)
        match item.kind:
            case "each":
                return f"{self._each(*item.about)}:"
            case "if":
                return f"If {self.math(item.claim)}:"
            case "start":
                return "At the start:" if item.inside else f"It holds at the start{because}."
            case "step":
                return "Past the start, where it holds one step earlier:"
            case "pick":
                x, domain = item.about
                what = "an outcome" if domain is OUTCOMES else self._member(x, domain)
                has = "" if item.claim is nodes.TRUE else f" with {self._stated(item.claim)}"
                return f"Pick {what}{has}{because}."
            case "induction":
                sentence = f"By induction, {self._stated(item.claim)}{because}."
                return f"{sentence} For {self._member(*item.about)}:" if item.inside else sentence
        claim = "we have a contradiction" if item.claim is FALSE else self._stated(item.claim)
        using = because.replace(", by ", ", using ", 1)
        match item.kind:
            case "lemma":
                return f"By {self._lemma(item.name)}, {claim}{using}."
            case "algebra":
                return f"By algebra, {claim}{using}."
            case "total":
                return f"{_totalling(item.about[0])}, {claim}{using}."
        opening = "We have" if is_first and item.claim is not FALSE else "So"
        return f"{opening} {claim}{because}."

    def _stated(self, claim: Node) -> str:
        """With its `all` in words."""
        if claim is self.claim or claim.op != "all":
            return self.math(claim)
        term, ranges = self.writer.write(claim), []
        while (bind := binding(term)) and bind.kind == "all" and bind.filter is None:
            term = bind.body
            ranges.append(self.math(app("in", Var(bind.variable), bind.domain)))
        each = f" for each {' and '.join(ranges)}" * bool(ranges)
        is_random = self.names.is_random(self.names.expand(term))
        return f"{self.math(term)}{each}{' at every outcome' * is_random}"

    def _lemma(self, name: str) -> str:
        if OWN in name:
            return f"the lemma {self.math(self.lemmas[name].statement.claim)}"
        # A lemma's name comes from the certificate, so it is kept from acting as markup.
        return title_of("".join(sign for sign in name if sign.isalnum() or sign in " ,-'"))

    def _member(self, x: Node, domain: Node) -> str:
        if domain is REALS:
            return f"a real {self.math(x)}"
        return self.math(app("in", self.writer.write(x), self.writer.write(domain)))

    def _each(self, x: Node, domain: Node) -> str:
        if domain is OUTCOMES:
            return "At each outcome"
        if domain is COORDINATES:
            return f"In each coordinate {self.math(x)}"
        return f"For each {self._member(x, domain).removeprefix('a ')}"

    def _because(self, reasons: Sequence[str | Node]) -> str:
        sources = [self.sources[r] for r in reasons if isinstance(r, Node) and r in self.sources]
        phrases = [*map(self.math, dict.fromkeys(sources))]
        phrases = ["the givens"] if len(phrases) > _MOST_REASONS else phrases
        phrases += (reason for reason in reasons if isinstance(reason, str))
        if not phrases:
            return ""
        return f", by {', '.join(phrases[:-1])}{' and ' * (len(phrases) > 1)}{phrases[-1]}"


def _totalling(domain: Node) -> str:
    words = {"Outcomes": "Taking expectations", "interval": "Integrating"}
    return (
        "Summing over the coordinates" if domain is COORDINATES else words.get(domain.op, "Summing")
    )


def _not_negative(given: Term) -> Iterator[str]:
    for part in operands("and", given):
        match part:
            case App(">=" | ">", (Var(name), Num())) | App("<=" | "<", (Num(), Var(name))):
                yield name


def _split(term: Term) -> Iterator[Term]:
    """The parts of a conjunction, under `all` too."""
    if isinstance(term, App) and term.op == "all":
        body, *rest = term.args
        if not (isinstance(body, App) and body.op == "if"):
            yield from (app("all", part, *rest) for part in _split(body))
            return
    yield from operands("and", term)

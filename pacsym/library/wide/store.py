"""The lemmas by name. A statement is read when it is first wanted, and a proof when it is cited."""

from __future__ import annotations

import gzip
import json
import re
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from pacsym.kernel.language.parser import declared_functions, parse_formula, parse_term
from pacsym.kernel.language.sorts import Signature, signature
from pacsym.kernel.language.terms import Statement
from pacsym.kernel.logic.meaning import Scope
from pacsym.kernel.logic.nodes import Node
from pacsym.kernel.logic.replay import implication
from pacsym.library.wide.scripts import Line, read_lines

TOPICS = Path(__file__).with_name("topics")
BUILT = Path(__file__).with_name("built")
# What the name of a step of scalar algebra starts with.
UNNAMED = "algebra "
# What parts the name of a user's own lemma from the digest that keeps it apart from others.
OWN = " #"
Certificate = dict[str, Any]


class Lemma:
    """A proved implication, with all that a certificate must carry to cite it."""

    name: str
    premise: Node
    conclusion: Node

    def __init__(
        self, name: str, sides: tuple[Node, Node], certificates: dict[str, Certificate]
    ) -> None:
        self.name, (self.premise, self.conclusion) = name, sides
        self._certificates = certificates

    def certificates(self) -> dict[str, Certificate]:
        """Its own certificate last, after those that it cites."""
        return self._certificates


class Entry:
    """A lemma of the library."""

    def __init__(self, topic: str, source: Line) -> None:
        self.topic, self.source, self.name = topic, source, source.text
        self.path = BUILT / f"{re.sub('[^a-z0-9]+', '-', self.name.lower())}.json.gz"

    @cached_property
    def statement(self) -> Statement:
        declared = declared_functions(given := self.source.texts("given"))
        claim = parse_formula(self.source.texts("claim")[0], declared)
        integers = " ".join(self.source.texts("integers")).replace(",", " ").split()
        return Statement(claim, tuple(parse_formula(g, declared) for g in given), tuple(integers))

    @cached_property
    def signature(self) -> Signature:
        return signature(self.statement)

    def has(self, word: str) -> bool:
        return any(line.word == word for line in self.source.block)

    def term(self, text: str) -> Node:
        """A term in the lemma's own names."""
        term = parse_term(text, declared_functions(self.source.texts("given")))
        self.signature.sort(term := self.signature.expand(term), {})
        return Scope(self.signature).value(term)

    @cached_property
    def lemma(self) -> Lemma:
        return _Stored(self)

    @cached_property
    def stored(self) -> Certificate:
        """Its certificate, which holds its scalar lemmas and only names the library's."""
        certificate: Certificate = json.loads(gzip.decompress(self.path.read_bytes()))
        return certificate

    @cached_property
    def certificates(self) -> dict[str, Certificate]:
        own = dict(self.stored)
        found = dict(own.pop("lemmas"))
        for name in own["cites"]:
            found |= {} if name in found else entries()[name].certificates
        return found | {self.name: own}


class _Stored(Lemma):
    def __init__(self, entry: Entry) -> None:
        super().__init__(entry.name, implication(entry.statement), {})
        self._entry = entry

    def certificates(self) -> dict[str, Certificate]:
        return self._entry.certificates


@cache
def entries() -> dict[str, Entry]:
    """Every lemma, in the order of the files. A proof may use only the lemmas before it."""
    return {
        source.text: Entry(path.stem.partition("-")[2], source)
        for path in sorted(TOPICS.glob("*.proofs"))
        for source in read_lines(path.read_text(encoding="utf-8"))
    }


def named_lemmas(certificate: Certificate) -> tuple[str, ...]:
    """The lemmas that a replayed certificate cites, but for routine ones and steps of algebra."""
    cited = dict.fromkeys(s["args"][0] for s in certificate["steps"] if s["rule"] == "instance")
    routine = {name for name, entry in entries().items() if entry.has("routine")}
    named = (name for name in cited if name not in routine and not name.startswith(UNNAMED))
    return tuple(dict.fromkeys(name.partition(OWN)[0] for name in named))

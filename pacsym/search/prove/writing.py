"""Certificates from finished plans, in the oldest format that can hold them."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any

from pacsym.kernel.language.functions import SINCE_FORMAT_2
from pacsym.kernel.language.terms import Formula, Statement
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.proof.certificate import statement_of, walk
from pacsym.kernel.proof.rules import RULES_SINCE_FORMAT_2
from pacsym.search.prove.plans import Plan
from pacsym.syntax.plain import to_plain

_CALLS = (rf"\b{name}\(" for name in SINCE_FORMAT_2)
_NOT_FORMAT_1 = re.compile("|".join([*_CALLS, *RULES_SINCE_FORMAT_2, '"format": 2']))


def certificate_of(statement: Statement, steps: Sequence[Plan]) -> dict[str, Any]:
    cited = [step.args["lemma"] for step in steps if step.rule == "instance"]
    lemmas = {lemma.name: lemma.certificate for lemma in cited if lemma.certificate}
    certificate = {
        "format": 1,
        "claim": to_plain(statement.claim),
        "given": [to_plain(formula) for formula in statement.given],
        "integers": list(statement.integers),
        **({"lemmas": lemmas} if lemmas else {}),
        "steps": [step.to_json() for step in steps],
    }
    if _NOT_FORMAT_1.search(json.dumps(certificate)):
        return _in_format_2(certificate, [step.opened for step in steps])
    return certificate


def with_claim(certificate: dict[str, Any], claim: Formula) -> dict[str, Any]:
    """A proof that the givens contradict each other, as a proof of another claim."""
    if certificate["format"] == 1 and _NOT_FORMAT_1.search(to_plain(claim)):
        lemmas = {name: statement_of(c) for name, c in certificate.get("lemmas", {}).items()}
        certificate = _in_format_2(certificate, [i.premises for i in walk(certificate, lemmas)])
    return certificate | {"claim": to_plain(claim)}


def with_names(certificate: dict[str, Any], own: Sequence[str]) -> dict[str, Any]:
    """The proof with these names for the lemmas that its hints applied."""
    names = {f"step {place}": name for place, name in enumerate(own, 1)}
    lemmas = {names.get(k, k): proof for k, proof in certificate.get("lemmas", {}).items()}
    steps = [
        step | {"lemma": names[step["lemma"]]} if step.get("lemma") in names else step
        for step in certificate["steps"]
    ]
    return certificate | {"lemmas": lemmas, "steps": steps}


def _in_format_2(certificate: dict[str, Any], opened: list[list[Goal]]) -> dict[str, Any]:
    pairs = zip(certificate["steps"], opened, strict=True)
    steps = [step | {"leaves": list(map(str, goals))} for step, goals in pairs]
    return certificate | {"format": 2, "steps": steps}

"""The values at which to use a user's lemma, found by matching terms as typed."""

from __future__ import annotations

from collections.abc import Iterator

from pacsym.kernel.language.terms import App, Statement, Term, Var, substitute, subterms, variables
from pacsym.kernel.proof.certificate import statement_of
from pacsym.search.hints import Hints
from pacsym.search.prove.plans import Lemma

_MOST_INSTANCES = 4


def lemmas_in(hints: Hints) -> list[Lemma]:
    return [Lemma(f"lemma {i}", statement_of(c), c) for i, c in enumerate(hints.lemmas, 1)]


def instances(lemma: Lemma, statement: Statement, hints: Hints) -> list[dict[str, Term]]:
    """Values under which parts of the lemma's claim are parts of the statement, best first."""
    formulas = (statement.claim, *statement.given, *hints.bounds)
    targets = list(dict.fromkeys(t for f in formulas for side in f.terms for t in subterms(side)))
    patterns = [
        t
        for side in lemma.statement.claim.terms
        for t in subterms(side)
        if isinstance(t, App) and variables(t)
    ]
    partial: list[dict[str, Term]] = [{}]
    for pattern in patterns:
        partial += [
            found
            for known in partial[:20]
            for target in targets
            for found in _matches(pattern, target, known)
            if found not in partial
        ]
    scored = []
    for known in partial:
        values = {name: known.get(name, Var(name)) for name in lemma.statement.variables}
        if set(variables(*values.values())) <= set(statement.variables):
            shared = [
                image for pattern in patterns if (image := substitute(pattern, values)) in targets
            ]
            score = sum(
                sum(1 for _ in subterms(p)) for p in patterns if substitute(p, values) in shared
            )
            scored.append((score + 1000 * (not known), values))
    scored.sort(key=lambda pair: -pair[0])
    unique = {tuple(values.items()): values for _, values in scored}
    return list(unique.values())[:_MOST_INSTANCES]


def _matches(pattern: Term, target: Term, known: dict[str, Term]) -> Iterator[dict[str, Term]]:
    if isinstance(pattern, Var):
        if known.get(pattern.name, target) == target:
            yield {**known, pattern.name: target}
    elif isinstance(pattern, App) and isinstance(target, App) and pattern.op == target.op:
        orders = [target.args, target.args[::-1]] if pattern.op in ("add", "mul") else [target.args]
        for args in orders if len(pattern.args) == len(target.args) else ():
            found = [known]
            for inner, arg in zip(pattern.args, args, strict=True):
                found = [more for so_far in found for more in _matches(inner, arg, so_far)]
            yield from found
    elif pattern == target:
        yield known

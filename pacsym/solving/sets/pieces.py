"""Proofs that a relation holds between two ends, and that it implies a bound."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from pacsym.algebra.arithmetic import ZERO, factors, is_product, looks_negative, multiply, tidy
from pacsym.algebra.calculus import derivative, unfold
from pacsym.algebra.equations import roots
from pacsym.algebra.letters import fresh
from pacsym.algebra.parts import Stuck, mentions
from pacsym.algebra.relations import (
    calls,
    excess,
    is_lower_bound,
    is_strict,
    negation,
    positive,
    substituted,
    weakened,
)
from pacsym.algebra.simplify import simplify
from pacsym.kernel.language.terms import Relation, Term, Var, app, number, substitute, variables
from pacsym.search.arguments import GLANCE
from pacsym.search.general import in_general
from pacsym.search.hints import Application
from pacsym.search.refute.domain import conditions
from pacsym.search.setting import Proof, Setting


def with_domain(setting: Setting, relation: Relation, x: Var) -> tuple[Setting, list[Proof]]:
    """With the conditions on x under which the relation has a value, where the givens lack them.

    Each is stated factor by factor if it can be, as `p < 1` for `c/(1 - p) > 0`, since the search
    makes little of a quotient. The proofs lead from the conditions to those forms.
    """
    gap = app("sub", relation.left, relation.right)
    on_x = (c for c in conditions(gap) if c.sign != "==" and x.name in variables(c.left, c.right))
    needs = [c for c in dict.fromkeys(on_x) if not setting.survey.holds(c)]
    survey = setting.adding(*needs).survey
    facts: list[Relation] = []
    proofs: list[Proof] = []
    for need in needs:
        plain = [
            positive(multiply(number(side), base), is_strict(need) or looks_negative(exponent))
            for base, exponent in factors(excess(need))[1].items()
            if mentions(base, x) and (side := survey.sign(base))
        ]
        is_simpler = need.sign != "!=" and is_product(excess(need)) and plain
        if is_simpler and (found := setting.adding(need).prove_all(plain, GLANCE)):
            facts, proofs = facts + plain, proofs + found
        else:
            facts.append(need)
    bounded = setting.adding(*(fact for fact in facts if fact.sign != "!="))
    return bounded.adding(*(f for f in facts if not _is_kept_clear(f, bounded))), proofs


def _is_kept_clear(fact: Relation, setting: Setting) -> bool:
    return fact.sign == "!=" and len(setting.survey.signs(excess(fact)) - {None}) == 1


class Prover:
    def __init__(self, relation: Relation, x: Var, effort: float) -> None:
        self.relation, self.x, self.effort = relation, x, effort

    def holds(
        self, setting: Setting, inside: Sequence[Relation], claim: Relation | None = None
    ) -> Proof | None:
        """The relation, or another claim about its two sides, within some bounds on x."""
        claim, piece = claim or self.relation, setting.adding(*inside)
        if not piece.survey.holds(weakened(claim)):
            return None
        # The search on its own makes little of an end with Lambert's W, and is slow to give up.
        if any(calls(bound, "lambertw") for bound in inside):
            return self._from_the_ends(setting, inside, claim) or piece.prove(
                claim, effort=self.effort / 2
            )
        return (
            piece.prove(claim, effort=self.effort / 2)
            or self._from_the_ends(setting, inside, claim)
            or in_general(claim, self.x, piece, self.effort)
            or piece.prove(claim, effort=2 * self.effort)
        )

    def implies(self, setting: Setting, bound: Relation, seems_plain: bool = False) -> Proof | None:
        """The bound, from the relation."""
        supposing = setting.adding(self.relation)
        seems_plain = seems_plain or setting.survey.holds(bound)
        if seems_plain and (proof := supposing.evidently(bound)):
            return proof
        setting, domain = with_domain(setting, self.relation, self.x)
        if setting.survey.holds(bound) and (proof := supposing.by_contradiction(bound, *domain)):
            return proof
        beyond, opposite = negation(bound), negation(self.relation)
        survey = setting.adding(beyond).survey
        if self.relation.sign == "==" and (
            side := survey.sign(app("sub", opposite.left, opposite.right))
        ):
            opposite = Relation(opposite.left, ">" if side > 0 else "<", opposite.right)
        if not survey.holds(weakened(opposite)):  # it has no value somewhere beyond the bound
            return supposing.prove(bound, domain, 2 * self.effort)
        absurd = self.holds(setting, [beyond], opposite)
        proof = absurd and supposing.by_contradiction(bound, *domain, absurd)
        return proof or supposing.prove(bound, effort=self.effort / 4)

    def _from_the_ends(
        self, setting: Setting, inside: Sequence[Relation], claim: Relation
    ) -> Proof | None:
        """The sides are equal at an end, and part from there while the slope keeps its sign."""
        x, piece = self.x, setting.adding(*inside)
        gap = app("sub", *((claim.left, claim.right)[:: 1 if is_lower_bound(claim) else -1]))
        bounds = [r for r in piece.about(x) if r.left == x and r.sign[0] in "<>"]
        ends = [r for r in bounds if piece.survey.sign(substitute(gap, {x.name: r.right})) == 0]
        turns = list(self._turning_points(gap, piece))
        if len(ends) == 1:
            lemmas = self._away(gap, claim, ends[0], piece, turns)
            return piece.prove(claim, lemmas) if lemmas else None
        for turn in turns if len(ends) == 2 else ():
            sides = []
            for end in sorted(ends, key=is_lower_bound, reverse=True):
                half = Relation(x, "<=" if is_lower_bound(end) else ">", turn)
                sides.append(self._away(gap, claim, end, piece.adding(half), turns))
            if all(sides):
                return piece.by_cases(claim, Relation(x, "<=", turn), *sides)
        return None

    def _turning_points(self, gap: Term, piece: Setting) -> Iterator[Term]:
        with suppress(Stuck):
            for root in roots(derivative(tidy(unfold(gap)), self.x), self.x, piece.survey):
                if piece.survey.is_defined(root):
                    yield simplify(root, piece.survey)

    def _away(
        self, gap: Term, claim: Relation, end: Relation, piece: Setting, turns: list[Term]
    ) -> list[Application]:
        x, survey = self.x, piece.survey
        u, root = fresh("u", *map(Var, piece.names)), end.right
        kept = [
            r
            for r in piece.about(x)
            if r != end
            and "lambertw" not in repr(r)
            and survey.sign(substitute(gap, {x.name: r.right})) != 0
        ]
        facts = [
            *kept,
            *(
                r
                for r in (substituted(k, {x.name: u}) for k in kept)
                if survey.holds(substituted(r, {u.name: root}))
            ),
        ]
        for turn in [*turns, ZERO]:
            # An end may reach a turning point, where two crossings merge. Samples never show that.
            signs = (">", "<", ">=", "<=") if turn == ZERO else (">=", "<=")
            facts += [Relation(u, s, turn) for s in signs if survey.holds(Relation(root, s, turn))][
                :1
            ]
        general = piece.without(x).adding(*facts, Relation(x, end.sign, u))
        sign = ">" if len(claim.sign) == 1 else ">="
        rises = Relation(gap, sign, substitute(gap, {x.name: u}))
        lemma = general.survey.holds(weakened(rises)) and general.prove(rises, effort=self.effort)
        # With the end as a letter here too, the last step has nothing to work out about it.
        reaches = Relation(rises.right, ">=", ZERO)
        lemma = lemma and general.adding(reaches).prove(claim, [lemma])
        at_end = lemma and piece.prove(Relation(substitute(gap, {x.name: root}), "==", ZERO))
        on_u = (substituted(r, {u.name: root}) for r in facts if r.left == u)
        placed = piece.prove_all(on_u, self.effort) if at_end else None
        if not (lemma and at_end) or placed is None:
            return []
        return [*(proof.at() for proof in placed), at_end.at(), lemma.at(**{u.name: root})]

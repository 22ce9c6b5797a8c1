"""All the solutions of an inequality or an equation, with a proof of both directions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from pacsym.algebra.arithmetic import ZERO, rational, tidy
from pacsym.algebra.letters import fresh
from pacsym.algebra.parts import Stuck, mentions
from pacsym.algebra.relations import calls, is_lower_bound, is_strict, negation, substituted
from pacsym.kernel import limits
from pacsym.kernel.language.terms import App, Relation, Var, app, substitute, variables
from pacsym.search.ranges import Range
from pacsym.search.refute.domain import conditions
from pacsym.search.setting import NEVER, Proof, Setting
from pacsym.solving.argument import Ground
from pacsym.solving.findings import Edge, Piece, Solved
from pacsym.solving.sets.cells import Cells
from pacsym.solving.sets.pieces import Prover, with_domain

# A bound on the unknown, and the proof that the relation holds beyond it.
Threshold = tuple[Relation, Proof]


def solution_set(
    relation: Relation, x: Var, setting: Setting, effort: float, exact: Threshold | None = None
) -> Solved:
    """`exact` is a proved threshold that the algebra takes for the only crossing."""
    if any(mentions(call, x) for call in calls(relation, "floor", "ceil")):
        return Solved(why_not="it moves in steps")
    for total in calls(relation, "sum"):
        length = rational(tidy(app("sub", total.args[3], total.args[2])))
        if mentions(total, x) and (length is None or length >= limits.UNROLLED_TERMS):
            return Solved(why_not="it has a sum that is too long to write out")
    real = replace(setting, integers=tuple(name for name in setting.integers if name != x.name))
    try:
        found = _Set(relation, x, real, effort).solved(exact)
    except Stuck as error:
        return Solved(why_not=str(error))
    is_whole = x.name in setting.integers and relation.sign == "=="
    return _whole_roots(found, setting.without(x)) if is_whole and found.grounds else found


def _whole_roots(found: Solved, setting: Setting) -> Solved:
    pieces, grounds = [], list(found.grounds)
    for low, high in found.pieces or ():
        assert low.term is not None
        if low.outer is not None and high.outer is not None:
            tests = [Relation(app("floor", high.outer), "<", low.outer)]
        else:
            tests = [Relation(app("floor", low.term), sign, low.term) for sign in ("!=", "==")]
        inner = setting.adding(*found.provided)
        proof = next(filter(None, (inner.prove(t) for t in tests if inner.survey.holds(t))), None)
        if proof is None:
            return Solved(why_not="whether its real roots are integers is not known")
        grounds.append(Ground("whether the root is an integer", proof))
        pieces += [(low, high)] * (proof.statement.claim.signs == ("==",))
    return replace(found, pieces=pieces, grounds=grounds)


class _Set:
    def __init__(self, relation: Relation, x: Var, setting: Setting, effort: float) -> None:
        self.relation, self.x, self.setting, self.effort = relation, x, setting, effort

    def solved(self, exact: Threshold | None) -> Solved:
        span = Range(self.x, self.setting)
        if not span.survey.points:
            raise Stuck("no point was found where the givens hold")
        if exact and (piece := self._beyond(exact[0], span)):
            found = self._proved([piece], (), span, exact[1])
            if found.grounds:
                return found
        pieces = Cells(self.relation, span).pieces()
        if provided := tuple(self._provisos(pieces, span)):
            span = Range(self.x, self.setting.adding(*provided))
            if not span.survey.points:
                raise Stuck("its shape depends on the parameters")
            pieces = Cells(self.relation, span).pieces()
        # Beside a decimal end, one with Lambert's W is not worth its slower proofs.
        edges = [edge for piece in pieces for edge in piece]
        is_mixed = any(e.outer for e in edges) and any("lambertw" in repr(e.term) for e in edges)
        found = Solved() if is_mixed else self._proved(pieces, provided, span)
        if not found.grounds and len(self.setting.names) == 1:
            rough = Cells(self.relation, span, closed_forms=False).pieces()
            found = found if rough == pieces else self._proved(rough, provided, span)
        return found

    def _beyond(self, bound: Relation, span: Range) -> Piece | None:
        """What the givens leave beyond a threshold, if the samples agree that this is the set."""
        is_low, survey = is_lower_bound(bound), span.survey
        near, far = (span.lows, span.highs) if is_low else (span.highs, span.lows)
        within = (substituted(r, {self.x.name: bound.right}) for r in self.setting.about(self.x))
        if (
            len(far) > 1
            or any(end.term == bound.right for end in near)
            or not all(map(survey.holds, within))
            or not survey.where(self.relation).holds(bound)
        ):
            return None
        edge = Edge(bound.right, not is_strict(bound), is_crossing=True)
        other = Edge(far[0].term, not far[0].is_open) if far else Edge()
        return (edge, other) if is_low else (other, edge)

    def _proved(
        self,
        pieces: list[Piece],
        provided: tuple[Relation, ...],
        span: Range,
        inside: Proof | None = None,
    ) -> Solved:
        grounds = []
        for ground in self._grounds(pieces, span, inside):
            if ground is None:
                return Solved(pieces, provided, why_not="it was not proved")
            grounds.append(ground)
        if not pieces or provided or any(edge.is_crossing for piece in pieces for edge in piece):
            return Solved(pieces, provided, grounds)
        ends = [(low.term, high.term) for low, high in pieces]
        cited = [ground.proof for ground in grounds if ground.role == "inside"]
        seems_so = ends == [(span.low, span.high)] and span.survey.holds(self.relation)
        always = seems_so and self.setting.prove(self.relation, cited, self.effort)
        grounds += [Ground("it always holds", always, is_shown=False)] if always else []
        defined = with_domain(self.setting, self.relation, self.x)[0].survey
        return Solved(pieces, (), grounds, bool(always), never_fails=defined.holds(self.relation))

    def _provisos(self, pieces: list[Piece], span: Range) -> Iterator[Relation]:
        """What it takes for the ends to have values, and for a root to meet the givens."""
        terms = dict.fromkeys(edge.term for piece in pieces for edge in piece if edge.term)
        needs = [need for term in terms for need in conditions(term)]
        if self.relation.sign == "==":
            about = self.setting.about(self.x)
            needs += [
                substituted(r, {self.x.name: t})
                for t in terms
                for r in about
                if not self._is_identity(pieces)
            ]
        survey = span.survey
        for need in dict.fromkeys(needs):
            if variables(need.left, need.right) and not survey.holds(need):
                survey = survey.where(need)
                yield need

    def _is_identity(self, pieces: list[Piece]) -> bool:
        return any(
            low.term is None or (low.term != high.term and not low.outer) for low, high in pieces
        )

    def _grounds(
        self, pieces: list[Piece], span: Range, known: Proof | None
    ) -> Iterator[Ground | None]:
        setting, relation = span.setting, self.relation
        prover = Prover(relation, self.x, self.effort)
        # The search undoes a few operations by itself, but under a root the long way is quicker.
        is_isolated = known is not None and not calls(relation, "sqrt")

        def ground(
            reason: str, proof: Proof | None, role: str = "", shown: bool = True
        ) -> Ground | None:
            return proof and Ground(reason, proof, role, shown)

        if not pieces:
            proof = setting.prove(negation(relation), effort=2 * self.effort)
            yield ground(
                "it holds nowhere", proof or setting.adding(relation).prove(NEVER), "empty"
            )
            return
        for low, high in pieces:
            if relation.sign == "==" and not self._is_identity(pieces):
                yield from (ground(*found) for found in self._root(low, high, setting))
                continue
            inside = [*self._within(low, ">", False), *self._within(high, "<", False)]
            for given in setting.about(self.x):
                proof = span.outer.adding(*inside).prove(given)
                yield ground("the piece lies within the givens", proof, shown=False)
            yield ground("it holds", known or prover.holds(setting, inside), "inside")
        gaps = [
            (None, pieces[0][0]),
            *((a[1], b[0]) for a, b in pairwise(pieces)),
            (pieces[-1][1], None),
        ]
        for before, after in gaps:
            cases: list[tuple[list[Relation], Relation]]
            if before is None or after is None:
                edge, sign = (before, "<") if before else (after, ">")
                assert edge is not None
                cases = [([], bound) for bound in self._within(edge, sign, True)]
            else:
                cases = [
                    ([negation(past)], bound)
                    for past in self._within(before, "<", True)
                    for bound in self._within(after, ">", True)
                ]
            for facts, bound in cases:
                is_given = setting.survey.holds(bound)
                proof = prover.implies(setting.adding(*facts), bound, is_isolated)
                yield ground("it holds nowhere else", proof, "outside", not is_given)
        for term in dict.fromkeys(edge.term for piece in pieces for edge in piece if edge.term):
            if variables(term):
                yield ground(
                    "the end has a value", setting.prove(Relation(term, "==", term)), shown=False
                )

    def _within(self, edge: Edge, sign: str, generous: bool) -> list[Relation]:
        """The inner side of an end. A doubtful end is left out, or if `generous` let in."""
        term = (edge.outer if generous else None) or edge.term
        if term is None:
            return []
        is_closed = generous if edge.is_closed is None else edge.is_closed
        op = "max" if sign == ">" else "min"
        parts = term.args if isinstance(term, App) and term.op == op else (term,)
        return [Relation(self.x, sign + "=" * is_closed, part) for part in parts]

    def _root(
        self, low: Edge, high: Edge, setting: Setting
    ) -> Iterator[tuple[str, Proof | None, str, bool]]:
        x, relation = self.x, self.relation
        if low.outer is None or high.outer is None:
            assert low.term is not None
            for given in setting.about(x):
                yield (
                    "the root meets the givens",
                    setting.prove(substituted(given, {x.name: low.term})),
                    "",
                    False,
                )
            yield (
                "it is a root",
                setting.prove(substituted(relation, {x.name: low.term})),
                "inside",
                True,
            )
            return
        # The gap is continuous where it has a value, so it passes 0 once between the decimals.
        gap, y = app("sub", relation.left, relation.right), fresh("y", x)
        near = Setting().adding(Relation(low.outer, "<=", x), Relation(x, "<=", high.outer))
        ends = (substitute(gap, {x.name: end}) for end in (low.outer, high.outer))
        yield "the sign changes", Setting().prove(Relation(app("mul", *ends), "<=", ZERO)), "", True
        for given in setting.about(x):
            yield "the root meets the givens", near.prove(given), "", False
        pair = near.adding(Relation(x, "<", y), Relation(y, "<=", high.outer))
        claims = (Relation(gap, sign, substitute(gap, {x.name: y})) for sign in "<>")
        yield (
            "it is monotone there",
            next((pair.prove(c) for c in claims if pair.survey.holds(c)), None),
            "",
            True,
        )

"""Find an optimum, and the proofs of all that is said of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import permutations

from pacsym.algebra.arithmetic import (
    add,
    divide,
    factors,
    multiply,
    negate,
    power,
    rational,
    tidy,
)
from pacsym.algebra.calculus import derivative, unfold
from pacsym.algebra.letters import fresh
from pacsym.algebra.parts import Stuck, mentions
from pacsym.algebra.relations import substituted
from pacsym.algebra.simplify import length, simplify
from pacsym.kernel.language.terms import (
    Relation,
    Term,
    Var,
    app,
    number,
    substitute,
    variables,
)
from pacsym.search.order.curves import runs_away, stays_inside
from pacsym.search.order.limits import Limits
from pacsym.search.ranges import Range
from pacsym.search.setting import Proof, Setting
from pacsym.solving.argument import Ground, with_starts
from pacsym.solving.numeric.decimals import as_term, rounded
from pacsym.solving.optima.bounds import prove_bound, regimes
from pacsym.solving.optima.choices import critical_points, exact_choices, near_choices
from pacsym.solving.optima.landscape import Landscape
from pacsym.syntax.plain import to_plain

_MOST_ORDERS = 6
_NEAR = "this choice is not shown to be the best"
_UNPROVED = "no sample does better, but that was not proved"
_DEPENDS = "whether the optimum is attained depends on the other variables: add a given on them"
_NO_CHOICE = "no closed form was found, and no choice near the optimum that meets the givens"


@dataclass(frozen=True)
class Found:
    value: Term | None = None
    at: dict[str, Term] | None = None
    exact: bool = False
    # Empty unless all of the above has a proof.
    grounds: list[Ground] = field(default_factory=list)
    notes: tuple[str, ...] = ()


def find_optimum(term: Term, unknowns: Sequence[Var], setting: Setting, sense: int) -> Found:
    """`sense` is 1 for a minimum and -1 for a maximum."""
    found = []
    for order in list(permutations(unknowns))[:_MOST_ORDERS]:
        found.append(best := _in_turn(term, order, setting, sense))
        if best.exact and best.grounds:
            break
    best = max(found, key=lambda best: (bool(best.grounds), best.exact))
    return replace(best, at=best.at and {x.name: best.at[x.name] for x in unknowns})


def _in_turn(term: Term, unknowns: Sequence[Var], setting: Setting, sense: int) -> Found:
    """Optimise over the first variable, and what that leaves over the others."""
    x, *others = unknowns
    first = _OneVariable(term, Range(x, setting), sense)
    inner = first.run()
    if not others or not inner.grounds or inner.value is None:
        return inner
    if (room := setting.prove_all(first.span.room)) is None:
        return Found(notes=("the range that is left to the other variables was not proved",))
    outer = _in_turn(inner.value, others, first.span.outer, sense)
    if not outer.grounds:
        return outer
    sign, exact = ">=" if sense > 0 else "<=", inner.exact and outer.exact
    bounds = [g.proof for best in (inner, outer) for g in best.grounds if g.role == "bound"]
    lemmas = [*room, *bounds]
    if inner.at is None or outer.at is None or outer.value is None:
        # A strict bound in either problem shows that it is not attained. The inner one must
        # reach its value at every point of the outer one, for that to be approached.
        reached = inner.at and _attains(term, inner.at, inner.value, setting, [first.span.outer])
        if not exact or (inner.at and not reached):
            return Found(notes=("the optimum was found over some of the variables only",))
        grounds = [g._replace(role="") for g in (*inner.grounds, *(reached or ()), *outer.grounds)]
        grounds += [Ground("the range has room", proof, is_shown=False) for proof in room]
        return Found(outer.value, None, True, grounds, outer.notes or inner.notes)
    survey = setting.survey
    at = {x.name: simplify(substitute(inner.at[x.name], outer.at), survey), **outer.at}
    rest = setting.without(*unknowns)
    if (grounds_at := _attains(term, at, outer.value, setting, [rest, setting])) is None:
        return Found(outer.value, at, notes=("the value at this choice was not proved",))
    bound = exact and setting.prove(Relation(term, sign, outer.value), lemmas)
    last = [Ground("no point does better", bound, "bound")] if bound else []
    return Found(outer.value, at, bool(bound), [*grounds_at, *last], () if bound else (_NEAR,))


def _attains(
    term: Term,
    at: dict[str, Term],
    value: Term,
    whole: Setting,
    settings: Sequence[Setting],
    sign: str = "==",
) -> list[Ground] | None:
    """That the choice meets the givens and has the value, in the first setting that will do."""
    moved = [r for r in whole.relations if set(variables(r.left, r.right)) & set(at)]
    needs = [substituted(relation, at) for relation in moved]
    needs += [Relation(app("floor", at[x]), "==", at[x]) for x in at if x in whole.integers]
    for setting in settings:
        if (allowed := setting.prove_all(dict.fromkeys(needs))) is None:
            continue
        claim = Relation(substitute(term, at), sign, value)
        if proof := setting.prove(claim) or setting.prove(claim, allowed):
            grounds = [Ground("the choice meets the givens", each, "allowed") for each in allowed]
            return [*grounds, Ground("the value there", proof, "value")]
    return None


def _exact(found: Found, bound: Proof) -> Found:
    grounds = [*found.grounds, Ground("no point does better", bound, "bound")]
    return replace(found, exact=True, grounds=grounds, notes=())


class _OneVariable:
    def __init__(self, term: Term, span: Range, sense: int) -> None:
        self.term, self.span, self.sense = term, span, sense
        self.x, self.setting, self.survey = span.x, span.setting, span.survey
        self.landscape = Landscape(term if sense > 0 else app("neg", term), span)
        self.sign = ">=" if sense > 0 else "<="

    def run(self) -> Found:
        if not self.landscape.bottoms:
            return Found(notes=("the term could not be evaluated on the givens",))
        points = critical_points(self.term, self.span)
        if not mentions(tidy(self.term), self.x):
            points += near_choices(self.landscape, [])
        fallback = None
        for choice in exact_choices(self.landscape, points):
            if not (found := self._at(choice)) or found.value is None:
                continue
            if bound := prove_bound(self.term, self.sign, found.value, choice, self.span):
                return _exact(self._with_cases(found, choice), bound)
            fallback = fallback or replace(found, notes=(_UNPROVED,))
        if fallback:
            return fallback
        edges = {bottom.edge for bottom in self.landscape.bottoms}
        for edge in sorted(edges - {0}) if 0 not in edges else ():
            if found := self._at_edge(edge):
                return found
        for choice in near_choices(self.landscape, points):
            if found := self._at(choice):
                return self._exact_after_all(self._with_cases(found, choice), choice)
        return Found(notes=(_DEPENDS if 0 in edges and len(edges) > 1 else _NO_CHOICE,))

    def _with_cases(self, found: Found, choice: Term) -> Found:
        cases = found.value and regimes(self.term, found.value, choice, self.x, self.setting)
        grounds = (Ground("in one case", proof, "case", is_shown=False) for proof in cases or ())
        return replace(found, grounds=[*found.grounds, *grounds])

    def _exact_after_all(self, found: Found, choice: Term) -> Found:
        if found.value is None or not all(self.landscape.wins(choice)):
            return found
        bound = self.setting.prove(Relation(self.term, self.sign, found.value))
        return _exact(found, bound) if bound else found

    def _at(self, choice: Term) -> Found | None:
        at = {self.x.name: choice}
        settings = [self.span.setting.without(self.x), self.setting]
        for value, sign in dict.fromkeys(self._values(choice)):
            if (
                grounds := _attains(self.term, at, value, self.setting, settings, sign)
            ) is not None:
                return Found(value, at, False, grounds, (_NEAR,))
        return None

    def _values(self, choice: Term) -> Iterator[tuple[Term, str]]:
        """Forms of the value at a choice, the best first, and how the term stands to each."""
        literal = substitute(self.term, {self.x.name: choice})
        is_decimal = not variables(literal) and "." in to_plain(choice)
        if is_decimal and (decimal := rounded(literal, up=self.sense > 0)) is not None:
            yield as_term(decimal), "<=" if self.sense > 0 else ">="
        forms = [simplify(literal, self.survey)]
        with suppress(Stuck):
            other = simplify(substitute(self._slope_ratio(), {self.x.name: choice}), self.survey)
            forms += [other] if self.survey.same(literal, other) else []
        yield from ((form, "==") for form in sorted(forms, key=length))
        yield literal, "=="

    def _slope_ratio(self) -> Term:
        """Where a quotient is stationary, it equals the quotient of the slopes."""
        term = tidy(unfold(self.term))
        below = [
            (b, q)
            for b, q in factors(term)[1].items()
            if (rational(q) or 0) < 0 and mentions(b, self.x)
        ]
        if not below:
            raise Stuck("it is no quotient")
        bottom = multiply(*(power(base, negate(q)) for base, q in below))
        return divide(derivative(multiply(term, bottom), self.x), derivative(bottom, self.x))

    def _at_edge(self, edge: int) -> Found | None:
        """The term improves all the way to an end that the range lacks."""
        span, s = self.span, fresh("s", self.term, *map(Var, self.setting.names))
        end = span.high if edge > 0 else span.low
        if span.is_integer and end is not None:
            return None
        path = multiply(number(edge), s) if end is None else add(end, divide(number(-edge), s))
        curve = {self.x.name: path}
        outer = replace(span.outer, integers=(*span.outer.integers, *[s.name] * span.is_integer))
        limits, there = Limits(s, outer), substitute(self.term, curve)
        try:
            limit = limits.value(there)
        except Stuck:
            return None
        goal = f"`{to_plain(end)}`" if end is not None else "oo" if edge > 0 else "-oo"
        room = self.setting.prove_all(span.room)
        inside = with_starts(
            limits, "the path meets the givens", stays_inside(limits, curve, self.setting)
        )
        if limit is None:
            away = runs_away(limits, self.term if self.sense < 0 else app("neg", self.term), curve)
            last = with_starts(limits, "it passes every bound on the path", away)
            side = "below" if self.sense > 0 else "above"
            note = f"it is unbounded {side}, as `{self.x.name}` tends to {goal}"
        else:
            limit = simplify(limit, self.survey)
            bound, tail = (
                self.setting.prove(Relation(self.term, self.sign[0], limit)),
                limits.tends(there, limit),
            )
            last = with_starts(limits, "it comes arbitrarily close on the path", tail and [tail])
            last = (
                [Ground("no point reaches the bound", bound, "bound"), *last]
                if bound and last
                else None
            )
            note = (
                f"the optimum is not attained: it is approached as `{self.x.name}` tends to {goal}"
            )
        if room is None or inside is None or last is None:
            return Found(limit, notes=(f"it seems, but was not proved, that {note}",))
        hidden = [Ground("the range has room", proof, is_shown=False) for proof in room]
        return Found(limit, None, True, [*last, *inside, *hidden], (note,))

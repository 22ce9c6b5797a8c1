"""Proving a relation, or a contradiction: the order in which the tactics are tried."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import COORDINATES
from pacsym.kernel.logic.nodes import FALSE, TRUE, ZERO, Node
from pacsym.search.logic import (
    chaining,
    estimating,
    functions,
    induction,
    lending,
    lifting,
    nesting,
    norms,
    ranges,
    recurrences,
    selection,
    squaring,
    symmetry,
    terms,
    undoing,
)
from pacsym.search.logic.analysis import tactics as analysis
from pacsym.search.logic.arithmetic import antisymmetry, by_arithmetic, by_factors
from pacsym.search.logic.bounds import sign_of
from pacsym.search.logic.context import DEEPEST, GLANCE, SETTLE, Context, remembered
from pacsym.search.logic.equations import rules_of
from pacsym.search.logic.estimates import has_chance
from pacsym.search.logic.facts import Fact, by_logic, part
from pacsym.search.logic.pool import Pool, pool_for, simplified
from pacsym.search.logic.scalars import by_algebra, is_plain_sum, relevant, tuned
from pacsym.search.logic.shapes import (
    BINDERS,
    combined,
    entries,
    factored,
    indicators,
    is_disjunction,
    literal,
    outer_parts,
    parts,
    positive,
    size,
    sums_over,
    swapped,
    unknowns,
)
from pacsym.search.logic.squares import PLACE, vector_of
from pacsym.search.logic.steps import by_cases, carried, split

Tactic = Callable[[Context, Node, int], Fact | None]
# The scalar prover's effort, at each level.
_EFFORTS = (0, 0.02, 0.06, 0.2, 0.5)
# The share of the steps left that one tactic may take, and the steps that it may take anyway.
_RATION, _LEAST_RATION = 0.25, 1200


def relation(context: Context, goal: Node, level: int) -> Fact | None:
    sides = [monomial for monomial, _ in goal.args[0].terms] if goal.op == "eq" else []
    if len(sides) == 2 and any(side.op in ("set", "range", "subsets") for side in sides):
        fact = context.by("extensionality", *sides, level=level)
        if fact and fact.claim is goal:
            return fact
    if level == GLANCE:
        return _at_a_glance(context, goal)
    # What is known term by term, as it is written, needs no simplifying.
    if level == SETTLE and (fact := lifting.lift(context, goal, GLANCE)):
        return fact
    if fact := undoing.by_peeling(context, goal, level) or undoing.on_each_branch(
        context, goal, level
    ):
        return fact
    if fact := _rationed(estimating.by_estimates, context, goal, level):
        return fact
    inner = settled(context)
    if (rewrite := inner.simplify(goal))[0] is not goal:
        fact = inner.prove(rewrite[0], level)
        fact = fact and carried(fact, goal, rewrite, goal)
        # Simplifying can hide what a goal has term by term, or the shape of a lemma.
        as_written = [
            lifting.lift,
            *[norms.by_norms, chaining.by_bound, chaining.with_lemmas] * (level > SETTLE),
        ]
        return fact or next(
            filter(None, (tactic(inner, goal, level) for tactic in as_written)), None
        )
    if inner is not context:
        return inner.prove(goal, level)
    fact = next(filter(None, _attempts(context, goal, level)), None)
    if not fact and goal is not FALSE and level == SETTLE:
        search = context.search
        if not search.stuck or search.progress > search.stuck[0]:
            search.stuck = search.progress, goal, context
    return fact


def _at_a_glance(context: Context, goal: Node) -> Fact | None:
    known = [fact for fact in context.facts if literal(fact.claim)]
    if fact := by_arithmetic(context, goal, known):
        return fact
    is_plain = all(atom.op == "at" and not atom.args for atom in outer_parts(goal))
    is_product = goal is not FALSE and any(
        m.op == "*" and m.args for m, _ in (literal(goal) or (ZERO,))[0].terms
    )
    is_plain &= not any(
        c.op == "not" and c.args[0].op in ("eq", "in") and c.names & goal.names
        for c in context.known
    )
    # A member of a subset is known only through what is said of all its members.
    is_plain &= not any(c.op == "in" and c.args[0].names & goal.names for c in context.known)
    if fact := _as_a_square(context, goal):
        return fact
    if not is_plain or goal is FALSE:
        if not (pool := pool_for(context, goal, GLANCE)):
            return None
        if fact := pool.found.get(goal) or pool.found.get(FALSE):
            return part(fact, goal)
        context, known = pool.context, pool.relations
        if fact := by_arithmetic(context, goal, known):
            return fact
    term, sign = literal(goal) or (ZERO, "")
    if sign == "!=":
        facts = (context.prove(positive(t)) for t in (term, -term))
        return (side := next(filter(None, facts), None)) and by_arithmetic(context, goal, [side])
    return by_factors(context, goal) if is_product else None


def _as_a_square(context: Context, goal: Node) -> Fact | None:
    """Sums that were one sum of squares before the normal form took it apart."""
    term, sign = literal(goal) or (ZERO, "")
    if sign == ">=" and term.op == "+" and (vector := vector_of(term)):
        square = nodes.abstract(PLACE, vector.value * vector.value)
        return context.by("positive", vector.domain, square)
    if sign == ">=" and term.op == "+" and len(domains := lifting.domains_of(term)) == 1:
        pieces, rest = sums_over(term, domains[0])
        body = combined(pieces)(context.inside(domains[0])[1])
        if rest is ZERO and any(count > 1 for _, count in factored(body)[1]):
            return lifting.summed(context, domains[0], pieces, GLANCE)
    return None


@remembered
def _settled(context: Context) -> Context:
    if context.supposed and not context.variable:
        # A case such as i >= k may leave only i == k, which simplifies more.
        tight = (nodes.zero(claim.args[0]) for claim in context.own if claim.op == "ge")
        if (inner := context.having(*filter(None, map(context.prove, tight)))) is not context:
            return settled(inner)
    rules = [rule.fact for rule in rules_of(context) if literal(rule.fact.claim)]
    kept = {fact.claim for fact in rules} if not context.mode.get("plain") else set()
    ground = [f for f in context.facts if _is_simplified(f.claim) and f.claim not in kept]
    pairs = [(fact, simplified(context, fact)) for fact in ground]
    changed = [(old, new) for old, new in pairs if new is not old]
    added = [*(new for _, new in changed), *(f for f in rules if f.claim not in context.known)]
    if not changed and not added:
        return context
    child = context.retiring((old.claim for old, _ in changed), *added)
    # It simplifies as its parent does, so that its facts stay in the form that goals will have.
    child.focus = frozenset()
    child.memory[_settled.__wrapped__,] = child  # type: ignore[attr-defined]
    return child


def _is_simplified(claim: Node) -> bool:
    is_compound = claim.op == "integer" and claim.args[0].op != "at"
    return bool(literal(claim)) or is_disjunction(claim) or is_compound


def settled(context: Context) -> Context:
    """The context with its relations simplified."""
    return _settled(context) or context


def _attempts(context: Context, goal: Node, level: int) -> Iterator[Fact | None]:
    if not (pool := pool_for(context, goal, SETTLE)):
        return
    if fact := pool.found.get(goal) or pool.found.get(FALSE):
        yield part(fact, goal)
    context, (term, sign) = pool.context, literal(goal) or (ZERO, "")
    if level == SETTLE:
        yield by_arithmetic(context, goal, pool.relations)
    if tests := indicators(goal):
        yield split(context, goal, min(tests, key=size).args[0], level)
        return
    corners = [
        a
        for a in outer_parts(goal)
        if a.op in ("abs", "max", "min")
        and any(u.op == "sup" or u.args[:1] == (COORDINATES,) for u in unknowns(a))
    ]
    if goal is FALSE and context.supposed:
        # A size that a fact bounds from below says nothing until its sign is known.
        corners += [a for f in pool.relations for a in _pushed_out(f.claim) if f.assumptions]
    if corners and level == SETTLE:
        gap = corners[0].args[0] - (corners[0].args[1] if corners[0].op != "abs" else ZERO)
        yield split(context, goal, nodes.nonnegative(gap), level)
    values = [
        f
        for f in pool.disjunctions
        if _is_near(f.claim, goal) and all((~c).op == "eq" for c in f.claim.args[0].args)
    ]
    if level == SETTLE:
        yield by_arithmetic(context, goal, pool.relations, multiply=True)
    if values and (fact := by_splitting(pool, goal, level, values)):
        yield fact
    if level == SETTLE and (same := list(_equal_binders(context, goal))):
        yield context.having(*same).prove(goal, level)
    for tactic in BY_SHAPE if level > SETTLE else ():
        yield _rationed(tactic, context, goal, level)
    has_binder = any(atom.op in BINDERS for atom in unknowns(goal))
    if sign == "==" and has_binder:
        yield _aligned(context, goal, level) if level > SETTLE else None
        halves = (context.prove(nodes.nonnegative(t), level) for t in (term, -term))
        yield (
            (first := next(halves))
            and (second := next(halves))
            and antisymmetry(goal, first, second)
        )
    if sign == "!=" and has_binder:
        side = context.prove(positive(term), level) or context.prove(positive(-term), level)
        yield side and by_arithmetic(context, goal, [side])
    if sign != "==":
        yield lifting.lift(context, goal, level)
    is_absurd = sign in (">", ">=") and by_arithmetic(context, ~goal, pool.relations)
    if (
        not values
        and not is_absurd
        and (level == SETTLE or not has_binder or not context.search.progress)
    ):
        yield _by_algebra(pool, goal, level)
    if not values:
        yield by_splitting(
            pool,
            goal,
            level,
            [f for f in pool.disjunctions if goal is FALSE or _is_near(f.claim, goal)],
        )
    for least, tactic in TACTICS:
        if level >= least:
            yield _rationed(tactic, context, goal, level)


def _rationed(tactic: Tactic, context: Context, goal: Node, level: int) -> Fact | None:
    """A first idea that leads nowhere leaves steps for the others. It goes on at the next level."""
    search = context.search
    if search.is_rationed or level == DEEPEST:
        return tactic(context, goal, level)
    fact, search.is_rationed = None, True
    try:
        with search.ration(max(search.steps_left * _RATION, _LEAST_RATION)):
            fact = tactic(context, goal, level)
    finally:
        search.is_rationed = False
    return fact


def _equal_binders(context: Context, goal: Node) -> Iterator[Fact]:
    """Two products, or two maxima, are equal if they are so term by term."""
    atoms = [atom for atom in unknowns(goal) if atom.op in ("prod", "sup")]
    for first, second in combinations(atoms[:4], 2):
        is_like = first.op == second.op and first.args[0] is second.args[0]
        if is_like and (fact := context.by("congruence", first, second.args, level=SETTLE)):
            yield fact


def _pushed_out(claim: Node) -> list[Node]:
    term, sign = literal(claim) or (ZERO, "")
    ways = {"abs": 1, "max": 1, "min": -1} if ">" in sign else {}
    return [atom for atom, weight in term.terms if weight * ways.get(atom.op, 0) > 0]


def _by_a_supposed_size(context: Context, goal: Node, level: int) -> Fact | None:
    """A size that is supposed to be large is so on one side or on the other."""
    supposed = (c.supposed for c in context.lineage() if c.supposed and not c.variable)
    for atom in (a for claim in supposed for a in _pushed_out(claim) if a.op == "abs"):
        if not sign_of(context, atom.args[0]):
            return split(context, goal, nodes.nonnegative(atom.args[0]), level)
    return None


def _is_near(claim: Node, goal: Node) -> bool:
    own = set(parts(goal))
    atoms = [p for p in parts(claim) if p.op in ("at", "holds") and not p.loose]
    return any(a in own for a in atoms if a.args) or any(
        a in own for a in unknowns(claim) if not a.args
    )


def by_splitting(pool: Pool, goal: Node, level: int, choices: Sequence[Fact]) -> Fact | None:
    """The cases of the smallest disjunction. The others are tried inside them."""
    depth = pool.context.mode.get("splits", 0)
    if not choices or depth > 3:
        return None
    fact = min(choices, key=lambda fact: size(fact.claim))
    cases = sorted((~c for c in fact.claim.args[0].args), key=lambda c: len(list(entries(c))))
    # Where an inequality has been dealt with, the later cases may take it to be false.
    bounds = [~case if ">" in (literal(case) or (ZERO, ""))[1] else TRUE for case in cases]
    cases = [nodes.conjunction([case, *bounds[:place]]) for place, case in enumerate(cases)]
    context = pool.context.having(splits=depth + 1)
    return by_cases(context, goal, cases, lambda inner: inner.prove(goal, level), fact)


def _by_algebra(pool: Pool, goal: Node, level: int) -> Fact | None:
    """Ask with the nearest facts first. Sums that it can read are opened for it last."""
    tried: list[list[Fact]] = []
    near = [relevant(goal, pool.relations, reach, most) for reach, most in ((0, 10), (2, 16))]
    chosen = selection.decisive(pool.context, goal, pool.relations)
    if whole := tuned(goal):
        hidden = {atom for term in whole for atom in unknowns(term)}
        marks = dict.fromkeys(whole, nodes.symbol("whole'"))
        plain = [f for f in near[1] if hidden.isdisjoint(unknowns(swapped(f.claim, marks)))]
        if fact := by_algebra(pool.context, goal, plain, _EFFORTS[level], whole_terms=whole):
            return fact
    for facts in [chosen] * bool(chosen) + near:
        is_linear = all(
            atom.op in ("at", "ind", *BINDERS)
            and "*" not in (m.op for m, _ in literal(c)[0].terms if m.args)  # type: ignore[index]
            for c in (goal, *(fact.claim for fact in facts))
            if c is not FALSE
            for atom in outer_parts(c)
        )
        if facts not in tried and not is_linear:
            tried.append(facts)
            if goal is FALSE and (fact := _by_refuting_one(pool.context, facts, level)):
                return fact
            if fact := by_algebra(pool.context, goal, facts, _EFFORTS[level]):
                return fact
    if any(map(is_plain_sum, unknowns(goal))):
        simple = [f for f in pool.relations if not any(map(is_plain_sum, unknowns(f.claim)))]
        inside = nodes.nonnegative(
            sum((p for p in parts(goal) if p.op == "at" and not p.loose), ZERO)
        )
        return by_algebra(
            pool.context, goal, relevant(inside, simple, 1, 12), _EFFORTS[level], True
        )
    return None


def _by_refuting_one(context: Context, facts: Sequence[Fact], level: int) -> Fact | None:
    """The scalar prover does better with a goal to work on than with a bare contradiction."""
    supposed = {c.supposed for c in context.lineage() if c.variable is None}
    cases = [f for f in facts if f.claim in supposed and (~f.claim).op != "eq" != f.claim.op]
    for case in sorted(cases, key=lambda fact: -size(fact.claim))[:1]:
        others = [fact for fact in facts if fact is not case]
        if opposite := by_algebra(context, ~case.claim, others, _EFFORTS[level]):
            return by_logic(FALSE, opposite, case)
    return None


def _aligned(context: Context, goal: Node, level: int) -> Fact | None:
    if "ends" in context.mode and context.mode.get("aligned") is goal:
        return None
    related = [f.claim for f in context.facts if literal(f.claim) and f.claim.names & goal.names]
    for ends in ranges.choices_of_ends(context, goal, *related):
        if ends != context.mode.get("ends"):
            inner = context.having(ends=ends)
            new = inner.simplify(goal)[0]
            if (new is not goal or settled(inner) is not inner) and (
                fact := context.having(ends=ends, aligned=new).prove(
                    goal, level if "ends" not in context.mode else level - 1
                )
            ):
                return fact
    return None


def _by_named_inequalities(context: Context, goal: Node, level: int) -> Fact | None:
    """All that the library and the recurrences say of the finite sums and products, at once."""
    if context.search.signature.random or context.search.progress:
        return None
    atoms = [a for a in outer_parts(goal) if any(u.op in BINDERS for u in unknowns(a))]
    others = outer_parts(goal)
    facts = [f for atom in atoms[:6] for f, _ in chaining.from_library(context, atom, others)]
    unrolled = [f for group in recurrences.unrolled(context, goal)[:1] for f in group]
    if not facts or (inner := context.having(*facts, *unrolled)) is context:
        return None
    return inner.prove(goal, SETTLE)


def _with_summed_givens(context: Context, goal: Node, level: int) -> Fact | None:
    if context.mode.get("summed"):
        return None
    facts = lifting.summed_givens(context, goal, level)
    if not facts:
        return None
    inner = settled(context.having(*facts, summed=True))
    return inner.prove(goal, max(level - 1, SETTLE)) or (
        _aligned(inner, goal, SETTLE) if level == 2 else None
    )


def _from_a_fact(context: Context, goal: Node, level: int) -> Fact | None:
    """For a goal with no sum of its own: contradict a fact that has one."""
    facts = context.facts
    if any(atom.op in BINDERS for atom in unknowns(goal)):
        # A given probability may bound a mean, as when Markov's inequality is read backwards.
        facts = [] if has_chance(goal) else [f for f in facts if has_chance(f.claim)]
    if not facts or context.mode.get("turned"):
        return None
    inner = context.supposing(~goal) if goal is not FALSE else context
    for fact in facts:
        term, sign = literal(fact.claim) or (ZERO, "!=")
        if (
            sign != "!="
            and lifting.domains_of(term)
            and (goal is FALSE or not goal.names.isdisjoint(term.names))
        ):
            for opposite in (positive(term), positive(-term)) if sign == "==" else (~fact.claim,):
                turned = inner.retiring([fact.claim]).having(turned=True, plain=sign == "==")
                if proof := turned.prove(opposite, level - 1):
                    absurd = by_arithmetic(inner, FALSE, [proof, fact])
                    return absurd and (
                        absurd if goal is FALSE else by_logic(goal, inner.leave(absurd))
                    )
    return None


# These know at once whether they apply, so they go before the general ones.
BY_SHAPE: list[Tactic] = [
    _by_a_supposed_size,
    terms.against_a_given_sum,
    recurrences.by_unrolling,
    recurrences.by_parts,
    recurrences.by_potential,
    squaring.with_squared_facts,
    norms.by_norms,
    functions.by_chords,
    functions.by_conditions,
    functions.at_the_mean,
    functions.by_jensen,
    _by_named_inequalities,
    undoing.factor_by_factor,
    induction.along_a_recurrence,
    norms.by_squares,
]
# Each with the least level at which it is tried.
TACTICS: list[tuple[int, Tactic]] = [
    (1, lending.by_lent_lemma),
    (2, terms.by_emptiness),
    (2, analysis.by_sign),
    (2, _aligned),
    (2, undoing.by_inverse),
    (2, norms.by_coordinates),
    (2, analysis.with_relations),
    (2, chaining.by_bound),
    (2, chaining.with_lemmas),
    (2, terms.with_own_terms),
    (2, terms.with_compared_sums),
    (2, terms.with_given_weights),
    (2, symmetry.by_symmetry),
    (2, nesting.under_one_mean),
    (2, nesting.by_conditioning),
    (2, _with_summed_givens),
    (2, lifting.on_one_domain),
    (2, induction.by_induction),
    (2, _from_a_fact),
    (2, functions.by_sides),
    (2, functions.by_contradiction),
    (2, functions.with_all_effort),
    (3, recurrences.with_signs),
    (3, ranges.cut_at_an_index),
]

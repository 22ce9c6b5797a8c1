"""Reasons why a step that has a counterexample may still be right in its notes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice, permutations, product

from pacsym.algebra.arithmetic import expand, summands, tidy
from pacsym.audit.extract.hypotheses import (
    Hypothesis,
    as_formula,
    compared,
    mentions,
    names_in,
    sides,
    substituted,
)
from pacsym.audit.extract.structure import size
from pacsym.audit.judging.mending import mending
from pacsym.audit.judging.samples import Sampler, is_index
from pacsym.audit.judging.trial import SEARCH, Point, Trial, domain, strict, weak
from pacsym.kernel.language.terms import (
    CONSTANTS,
    OPERATORS,
    App,
    Num,
    Relation,
    Statement,
    Var,
    number,
    substitute,
    subterms,
    variables,
)
from pacsym.kernel.numeric.evaluate import judge

_OPPOSITE = {"<": ">=", "<=": ">=", ">": "<=", ">=": "<=", "==": "!=", "!=": "=="}
_MOST_CANDIDATES = 40
_MOST_LABELS = 4
_LABEL = re.compile(r"([a-z]|sigma|eps|xi)_.+|y|xi")
_LARGE = 100
_SMALL = re.compile(r"([pqh]|[a-z]{2,})(_.*)?")
_ABSURD = Relation(number(1), "<=", number(0))
_ENTIRE = (
    *OPERATORS,
    *CONSTANTS,
    "exp",
    "sum",
    "sin",
    "cos",
    "sinh",
    "cosh",
    "binomial",
    "factorial",
)
_MOST_PROOFS = 3
_PROOF_EFFORT = 0.03


def true_point(trial: Trial) -> Point | None:
    """A point where the claim holds. For an inequality, sides that merely touch do not count."""
    opposite = replace(trial.claim, sign=_OPPOSITE[trial.claim.sign])
    return trial.claiming(opposite).counterexample(SEARCH if opposite.sign == "!=" else 4 * SEARCH)


def with_counts(trial: Trial) -> Trial:
    """With t positive, if it is the exponent of a rate."""
    parts = (part for side in sides(trial.claim) for part in subterms(side))
    exponents = [part.args[1] for part in parts if isinstance(part, App) and part.op == "pow"]
    is_ranged = any(h.bound and h.names == ("t",) for h in trial.hypotheses)
    is_count = "t" in variables(*exponents) and not is_ranged and trial.claim.sign != "=="
    return trial.assuming(compared("t", ">", 0)) if is_count else trial


def sides_cross(trial: Trial) -> bool:
    """Whether the sides meet or change order, so that an equality could be an equation."""
    if not all(variables(side) for side in sides(trial.claim)):
        # A value, as in 2k + 1 = 1, may belong to a case that no convention foresees.
        stated = tuple(h for h in trial.hypotheses if h.origin != "convention")
        trial = replace(trial, hypotheses=stated)
    claims = (trial.claiming(replace(trial.claim, sign=sign)) for sign in "<>")
    return all(claim.counterexample(SEARCH) is not None for claim in claims)


def with_new_free(trial: Trial) -> Trial:
    """With no convention on a letter that the right side brings in: it may name a constant."""
    new = set(variables(trial.claim.right)) - set(variables(trial.claim.left))
    kept = (h for h in trial.hypotheses if h.origin != "convention" or new.isdisjoint(h.names))
    return replace(trial, hypotheses=tuple(kept))


def is_no_equation(trial: Trial) -> bool:
    """Whether an equality that fails can only be meant as an identity."""
    if not names_in(trial.claim):
        return not all(isinstance(side, Num) for side in sides(trial.claim))
    if not sides_cross(trial):
        return True
    zeros = ({name: number(0)} for name in names_in(trial.claim))
    at_zero = (Trial(substituted(trial.claim, zero), None, ()) for zero in zeros)
    if not sides_cross(typical(trial)) and any(t.counterexample() is None for t in at_zero):
        return True
    is_rich = len(names_in(trial.claim)) > 1 or mentions(
        trial.claim, "sum", "binomial", "factorial"
    )
    sampler = Sampler.of(sides(trial.claim), trial.hypotheses, {})
    if not is_rich or size(*sides(trial.claim)) <= 10:
        return False
    return _mostly_cancels(trial.claim) or bool(mending(trial.claim, sampler))


def _mostly_cancels(claim: Relation) -> bool:
    """Whether one side multiplies out to most of the other, which an equation's seldom does."""
    written, (left, right) = (
        [set(summands(change(side))) for side in sides(claim)]
        for change in (tidy, lambda side: expand(tidy(side)))
    )
    alike = (left & right) - (written[0] & written[1])
    return len(alike) > 1 and 2 * len(left & right) >= max(len(left), len(right))


def fails_in_its_range(trial: Trial) -> bool:
    """Whether each variable has a range, and an inequality fails at more than its fringe."""
    left, right = (set(variables(side)) for side in sides(trial.claim))
    bounds = [h for h in trial.hypotheses if h.bound and h.is_firm and h.origin != "domain"]
    stated = {h.bound for h in bounds if h.origin != "convention"}
    if left != right or not all((name, "low") in {h.bound for h in bounds} for name in left):
        return False
    clear = trial.claiming(weak(trial.claim))
    scoped = {h.names[0] for h in bounds if h.is_scope}
    regimes = [Relation(Var(a), "<=", Var(b)) for a, b in permutations(sorted(left - scoped), 2)]
    for name in sorted(left):
        is_open = name not in scoped
        if is_open and (name, "high") not in stated:
            regimes.append(compared(name, ">=", _LARGE))
        # Who writes "eps > 0" may think of a small one.
        if (is_open or _SMALL.fullmatch(name)) and (name, "high") not in stated:
            regimes += (Relation(Var(name), "<=", number(Fraction(1, n))) for n in (1, _LARGE))
    trials = (clear, *filter(lambda t: t.is_possible, map(clear.assuming, regimes)))
    return all(each.counterexample(SEARCH) is not None for each in trials)


def is_worth_a_look(trial: Trial, missing: Relation | None) -> bool:
    """A step that trades one letter for another uses a fact about them, and is no news."""
    left, right = (set(variables(side)) for side in sides(trial.claim))
    if trial.claim.sign == "!=":
        return False
    if missing and (left <= right or right <= left) and (len(left | right) == 1 or left & right):
        return isinstance(missing.right, Num | App) or set(names_in(missing)) <= set(
            trial.statement.integers
        )
    return has_same_variables(trial) and not may_be_related(trial)


def valueless(claim: Relation, hypotheses: Sequence[Hypothesis]) -> Trial | None:
    """The claim where one side has a value, if the other seems to have none anywhere."""
    sampler = Sampler.of(sides(claim), [], {})
    for side, other in (sides(claim), sides(claim)[::-1]):
        itself, beside = Relation(side, "<=", side), Relation(other, "==", other)
        if (
            variables(side)
            and mentions(itself, "log", "log2", "sqrt")
            and not sampler.holds(itself)
        ):
            needs = Trial(_ABSURD, None, tuple(domain([itself])))
            if needs.counterexample(4 * SEARCH) is None and sampler.holds(beside):
                offered = [h for h in hypotheses if h.is_firm]
                return Trial.of(beside, None, offered, unfold=False).claiming(claim)
    return None


def carries_over_to_complex(claim: Relation) -> bool:
    """Whether it is an identity of functions that have no branches."""
    parts = [part for side in sides(claim) for part in subterms(side) if isinstance(part, App)]
    is_analytic = all(part.op in _ENTIRE for part in parts)
    return (
        claim.sign == "=="
        and is_analytic
        and all(is_index(p.args[1]) for p in parts if p.op == "pow")
    )


def is_solvable(trial: Trial) -> bool:
    return sides_cross(trial) or true_point(trial) is not None


def holds_for_labels(trial: Trial, any_letter: bool) -> bool:
    """Whether its variables could be signs or bits, and it is true if they are."""
    names = names_in(trial.claim)
    is_stated = any(h.bound and h.origin in ("text", "annotation") for h in trial.hypotheses)
    are_labels = any_letter or all(map(_LABEL.fullmatch, names))
    if is_stated or not are_labels or not 0 < len(names) <= _MOST_LABELS:
        return False
    statement = Statement(as_formula(trial.claim))
    return any(
        all(
            judge(statement, dict(zip(names, corner, strict=True))) == "true"
            for corner in product(map(number, values), repeat=len(names))
        )
        for values in ((-1, 1), (0, 1))
    )


def is_bound(claim: Relation) -> bool:
    r"""Whether it only confines one variable, as `-b \ge 1` does."""
    parts = [part for side in sides(claim) for part in subterms(side)]
    is_linear = all(part.op in ("neg", "mul") for part in parts if isinstance(part, App))
    return claim.sign != "==" and is_linear and sum(isinstance(part, Var) for part in parts) == 1


def without_goal(hypotheses: Sequence[Hypothesis], row: Relation) -> list[Hypothesis]:
    """Leave out the requirement that a row restates. It would hide a row that is too weak."""
    plain = [h for h in hypotheses if h.bound or h.is_integer or h.is_definition]

    def is_goal(hypothesis: Hypothesis) -> bool:
        is_rival = hypothesis.origin == "text" and hypothesis not in plain
        return is_rival and Trial.of(row, None, [hypothesis, *plain], True).counterexample() is None

    if Trial.of(row, None, plain, True).counterexample() is None:
        return list(hypotheses)
    return [hypothesis for hypothesis in hypotheses if not is_goal(hypothesis)]


def may_know_sign(claim: Relation) -> bool:
    """`|t| = -t` rests on the sign of t."""
    left, right = (mentions(Relation(side, "==", side), "abs") for side in sides(claim))
    return left != right


def may_need_parity(claim: Relation) -> bool:
    """Whether it may be meant for even numbers alone, say."""
    parts = (part for side in sides(claim) for part in subterms(side))
    has_sign = any(isinstance(p, App) and p.op == "pow" and p.args[0] == number(-1) for p in parts)
    return has_sign or mentions(claim, "floor", "ceil")


def has_same_variables(trial: Trial) -> bool:
    """Whether both sides depend on the same variables. One that cancels does not count."""
    left, right = (set(variables(side)) for side in sides(trial.claim))
    return all(cancels(name, trial) for name in sorted(left ^ right))


def holds_by_custom(claim: Relation) -> bool:
    """Whether it takes q for 1 - p, or Stirling's formula for an identity."""
    is_stirling = mentions(claim, "pi") and mentions(claim, "e", "exp")
    is_stirling &= mentions(claim, "factorial", "binomial") and claim.sign == "=="
    is_stirling &= all(len(variables(side)) == 1 for side in sides(claim))
    return is_stirling or Sampler.of(sides(claim), [], {}).holds_for_complements(claim)


def may_be_related(trial: Trial) -> bool:
    """Whether letters such as N, N_0 and N_1 may be tied, and no small edit speaks against it."""
    names = names_in(trial.claim)
    if not any(name.rpartition("_")[0] in names for name in names) or not sides_cross(trial):
        return False
    return not mending(trial.claim, Sampler.of(sides(trial.claim), trial.hypotheses, {}))


def cancels(name: str, trial: Trial) -> bool:
    """Whether the value of neither side depends on this variable."""
    twin, both = _with_twin(name, trial)
    unmoved = (Relation(side, "==", substitute(side, twin)) for side in sides(trial.claim))
    moving = (claim for claim in unmoved if claim.left != claim.right)
    return all(Trial(claim, None, both).decide(_PROOF_EFFORT) for claim in moving)


def rows_have_same_variables(trial: Trial) -> bool:
    """Whether the truth of both rows depends on the same variables."""
    own, other = (set(names_in(way.claim)) for way in (trial, trial.converse))
    for name in sorted(own ^ other):
        row, (twin, both) = (
            (trial if name in own else trial.converse).claim,
            _with_twin(name, trial),
        )
        if Trial(substituted(row, twin), row, both).counterexample(SEARCH) is not None:
            return False
    return bool(own & other)


def _with_twin(name: str, trial: Trial) -> tuple[Point, tuple[Hypothesis, ...]]:
    """A second value for the variable, under the same hypotheses."""
    twin: Point = {name: Var(f"{name}_twin")}
    return twin, trial.hypotheses + tuple(h.substituted(twin) for h in trial.hypotheses)


def typical(trial: Trial) -> Trial:
    """With the variables that have no range kept positive, as a reader would expect them."""
    bounded = {h.bound[0] for h in trial.hypotheses if h.bound and h.origin != "domain"}
    free = (name for name in trial.statement.variables if name not in bounded)
    return trial.assuming(*(compared(name, ">", 0) for name in free))


def missing_hypothesis(trial: Trial) -> Relation | None:
    """A plain hypothesis with which the claim is proved."""
    return _first_mending([trial], _bounds(trial))


def missing_sign(trials: Sequence[Trial]) -> Relation | None:
    """A hypothesis that would let rows be multiplied or squared as they are."""
    names = trials[0].statement.variables
    bounds = ((">", 0), ("<", 1), (">", 1))
    return _first_mending(trials, (compared(name, *bound) for bound in bounds for name in names))


def _bounds(trial: Trial) -> Iterator[Relation]:
    names, whole = names_in(trial.claim), trial.statement.integers
    reals = [name for name in names if name not in whole]
    for sign, bound in ((">=", 0), (">", 0), (">=", 1)):
        yield from (compared(name, sign, bound) for name in names)
    yield from (compared(name, "<=", 1) for name in reals)
    for one, other in permutations(names, 2):
        if (one in whole) == (other in whole):
            yield Relation(Var(one), "<=", Var(other))
    yield from (Relation(Var(name), "<=", number(Fraction(1, 2))) for name in reals)
    for bound in (2, 3, 4):
        yield from (compared(name, ">=", bound) for name in names)


def _first_mending(trials: Sequence[Trial], candidates: Iterable[Relation]) -> Relation | None:
    points: list[Point] = []

    def is_hopeful(candidate: Relation) -> bool:
        names, met = set(names_in(candidate)), Statement(as_formula(candidate))
        if any(names <= point.keys() and judge(met, point) == "true" for point in points):
            return False
        for trial in trials:
            if (point := trial.assuming(candidate).counterexample()) is not None:
                points.append(point)
                return False
        return all(trial.assuming(strict(candidate)).is_possible for trial in trials)

    for candidate in islice(filter(is_hopeful, islice(candidates, _MOST_CANDIDATES)), _MOST_PROOFS):
        if all(trial.assuming(candidate).decide(_PROOF_EFFORT) for trial in trials):
            return candidate
    return None

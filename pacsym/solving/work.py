"""The stages of solving, each in the worker and within what is left of the time.

The most wanted answers come first, so that a stage that is cut short costs only its own.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from typing import TypeVar

from pacsym.algebra.parts import mentions
from pacsym.algebra.relations import (
    as_formula,
    calls,
    essence,
    excess,
    is_lower_bound,
    is_strict,
    substituted,
)
from pacsym.checking.report import point_as_text
from pacsym.checking.verdict import Verdict
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Relation, Term, Var, number, variables
from pacsym.runtime.worker import Stopped, run_limited
from pacsym.search.arguments import GLANCE, LOOK
from pacsym.solving import stages
from pacsym.solving.argument import Checked, all_hold, why_not
from pacsym.solving.certify.least import certify_least
from pacsym.solving.certify.route_proofs import are_contradictory, prove_route
from pacsym.solving.findings import Edge, Findings, Solved
from pacsym.solving.numeric.crossing_search import NoAnswer, least_candidate, real_crossing
from pacsym.solving.numeric.decimals import DIGITS, as_term, rounded
from pacsym.solving.problem import Problem, is_true
from pacsym.solving.sheet import quoted
from pacsym.solving.steps import Rewrite, Route
from pacsym.solving.symbolic.routes import Routes

_Result = TypeVar("_Result")
_ALWAYS = "it always holds, wherever the givens do"
_NOWHERE = "it holds nowhere within the givens"
_THRESHOLDS = ("closed_form", "sufficient", "value")


def _rejection(verdict: Verdict) -> str:
    """A threshold that failed is not quoted, lest it be taken for an answer."""
    reason = f"it fails at {point_as_text(verdict.point)}" if verdict.point else verdict.reason
    return f"a threshold is left out: {reason}"


def _safe_decimal(route: Route) -> Decimal | None:
    """The threshold, rounded. It takes more digits if a proviso ends the range right after it."""
    for digits in (DIGITS, 2 * DIGITS, 4 * DIGITS, 8 * DIGITS):
        if (value := rounded(route.threshold, is_lower_bound(route.bound), digits)) is None:
            break
        place = dict.fromkeys(variables(route.bound.left), as_term(value))
        if all(is_true(substituted(proviso, place)) for proviso in route.provided):
            return value
    return None


class Work:
    def __init__(self, problem: Problem, seconds: float, is_forward: bool = False) -> None:
        self.problem, self.seconds, self.left = problem, seconds, seconds
        self.is_count = problem.x.name in problem.integers
        self.found = found = Findings(problem, is_forward)
        self.routes, self.proofs, self.notes = found.routes, found.proofs, found.notes

    def run(self) -> Findings:
        found = self.found
        if self.problem.quantities:
            found.problem = self.problem = (
                self.stage(stages.with_facts, self.problem) or self.problem
            )
        if self.problem.inequality.sign == "==":
            if (solved := self.find_set()).why_not:
                self.notes.append(f"its roots were not found: {solved.why_not}")
        elif found.is_forward:
            self.find_implied(self.find_set(share=1 / 3))
        else:
            self.find_sufficient()
        found.value = found.value if "value" in self.routes else None
        found.notes = list(dict.fromkeys(self.notes))
        return found

    def find_sufficient(self) -> None:
        numeric = self.problem.is_numeric
        routes = (
            self.stage(stages.vetted_routes, self.problem, share=1 / 3 if numeric else 1)
            or Routes()
        )
        named = {"closed_form": routes.exact, "sufficient": routes.sufficient}
        self.routes |= {name: route for name, route in named.items() if route}
        self.found.missing = list(routes.missing)
        self.notes += routes.notes
        if numeric:
            self.find_least()
        self.prove("closed_form", share=1 / 2)
        if numeric:
            self.find_value()
            self.prove("value", share=2 / 3)
        self.prove("sufficient", share=1 / 2)
        if not numeric:
            self.neaten()
        if self.problem.quantities:
            self.widen()
        solved = self.find_set(share=1 / 3)
        self.read_off(solved)
        if numeric and ("sufficient" not in self.proofs or self.misses_by_a_sign):
            self.fall_back_on_a_number()
        elif not numeric and not solved.never_fails and solved.pieces != []:
            self.tighten()
        self.settle_direction()
        # Where the unknown is to be small and has no formula, what follows is the usual question.
        if not (
            numeric or solved.grounds or self.found.missing or "closed_form" in self.routes
        ) and self.found.relation not in (">", ">="):
            self.find_implied(solved)
        if not (self.proofs or self.found.missing):
            self.notes += self.advice()

    @property
    def misses_by_a_sign(self) -> bool:
        """The steps take the unknown to be positive, which is far off for a negative crossing."""
        route, value = self.routes["sufficient"], self.found.value
        is_low = is_lower_bound(route.bound) and is_true(Relation(route.threshold, ">", number(0)))
        return is_low and value is not None and value <= 0 and "value" in self.proofs

    def advice(self) -> list[str]:
        problem = self.problem
        ranged = variables(problem.x, *(term for given in problem.given for term in given.terms))
        free = [Var(name) for name in problem.statement().variables if name not in ranged]
        return [f"no sign is guessed from a name: give a range for {quoted(*free)}"] * bool(free)

    def settle_direction(self) -> None:
        """One sign for every threshold: a formula that points the other way is left out."""
        first = next((self.routes[n] for n in ("closed_form", "value") if n in self.routes), None)
        elementary = self.routes.get("sufficient")
        if first and elementary and is_lower_bound(first.bound) != is_lower_bound(elementary.bound):
            self.drop(
                "closed_form"
                if first.provided and not elementary.provided and not self.problem.is_numeric
                else "sufficient"
            )

    def drop(self, *names: str) -> None:
        for name in names:
            for table in (self.routes, self.proofs, self.found.claims):
                table.pop(name, None)

    def keep(self, name: str, checked: tuple[Checked, ...], route: Route | None = None) -> None:
        """An answer with its claims, of which the first that is shown stands for them all."""
        self.drop(name)
        self.routes |= {name: route} if route else {}
        if all_hold(checked):
            main = min(
                checked, key=lambda each: (each.role not in ("inside", "bound"), not each.is_shown)
            )
            self.proofs[name], self.found.claims[name] = main.verdict, checked
        else:
            self.notes += why_not(checked)

    def forget_failures(self) -> None:
        """Once there is an answer, the formulas that failed on the way are of no interest."""
        self.notes[:] = [note for note in self.notes if "cut short" in note]
        self.found.missing = []

    def neaten(self) -> None:
        main = self.routes.get("sufficient")
        done: dict[Route, tuple[Route, Verdict] | None] = {}
        for name, verdict in list(self.proofs.items()):
            if (route := self.routes[name]) not in done:
                is_main = main is None or main.bound == route.bound
                done[route] = self.stage(
                    stages.neater_route, self.problem, route, verdict, is_main, share=1 / 4
                )
            if (found := done[route]) and found[1]:
                self.routes[name], self.proofs[name] = found

    def widen(self) -> None:
        for name, verdict in list(self.proofs.items()):
            if wide := self.stage(stages.widened, self.problem, verdict, share=1 / 3):
                self.proofs[name] = wide
            else:
                del self.proofs[name]
                self.notes.append(
                    "a threshold was proved only with letters for the sums and expectations"
                )

    def find_set(self, share: float = 1) -> Solved:
        """Where the set is not what was asked for, it gets a short search, or for a count none."""
        relation, found = self.problem.inequality, self.found
        if self.is_count and calls(relation, "sum", "binomial", "factorial"):
            return Solved(why_not="it has values only at integers")
        exact = self.routes.get("closed_form") if "closed_form" in self.proofs else None
        on_others = exact and any(not mentions(excess(p), self.problem.x) for p in exact.provided)
        if exact and on_others and calls(exact.bound, "lambertw"):
            return Solved(why_not="whether its sides cross depends on the parameters")
        has_answer = any(
            name in self.proofs and not self.routes[name].provided for name in _THRESHOLDS
        )
        is_aside = found.is_forward or (has_answer and self.problem.is_numeric)
        effort = GLANCE if is_aside else LOOK / 2 if has_answer else LOOK
        outcome = self.stage(
            stages.whole_set, self.problem, effort, self.only_crossing, share=share
        )
        solved, checked = outcome or (Solved(), ())
        if solved.provided and found.missing:
            return Solved()
        if solved.grounds:
            are_points = all(
                low.term is not None and (low.term == high.term or low.outer)
                for low, high in solved.pieces or ()
            )
            self.keep("roots" if relation.sign == "==" and are_points else "intervals", checked)
            found.pieces, found.provided = solved.pieces, solved.provided
            if solved.is_everything:
                self.notes.append(_ALWAYS)
        return solved

    @property
    def only_crossing(self) -> tuple[Relation, Verdict] | None:
        """The exact threshold with its proof over the reals, if no step to it lost a solution."""
        route, verdict = self.routes.get("closed_form"), self.proofs.get("closed_form")
        if not (route and verdict) or route.provided or self.is_count or self.problem.quantities:
            return None
        is_whole = all(step.is_equivalence for step in route.steps)
        return (route.bound, verdict) if is_whole else None

    def read_off(self, solved: Solved) -> None:
        """The solution set overrules weaker thresholds, and supplies those that are lacking."""
        if not solved.grounds or solved.pieces is None:
            return
        self.forget_failures()
        self.drop(*(name for name in _THRESHOLDS if name not in self.proofs))
        if solved.never_fails or not solved.pieces:
            self.drop(*_THRESHOLDS)
            self.notes += [_ALWAYS] * solved.is_everything + [_NOWHERE] * (not solved.pieces)
        elif not {"closed_form", "value"} & set(self.proofs) or (
            len(solved.pieces) == 1 and self.is_cut_short("value")
        ):
            self.from_last_piece(solved)

    def is_cut_short(self, name: str) -> bool:
        """Whether a threshold speaks of one stretch only, which a proviso on the unknown ends."""
        provided = self.routes[name].provided if name in self.routes else ()
        return any(self.problem.x.name in variables(p.left, p.right) for p in provided)

    def from_last_piece(self, solved: Solved) -> None:
        """The claim that the inequality holds on a piece is the proof of a threshold as well."""
        *_, inside = (each for each in self.found.claims["intervals"] if each.role == "inside")
        given = {essence(r) for formula in self.problem.given for r in formula.relations}
        own = [r for f in inside.statement.given for r in f.relations if essence(r) not in given]
        low, high = (solved.pieces or [(Edge(), Edge())])[-1]
        exact = self.routes.get("closed_form")
        first = exact or self.routes.get("value")
        is_low = is_lower_bound(first.bound) if first else not high.is_crossing
        edge = low if is_low else high
        on_x = (r for r in own if r.left == self.problem.x and r not in solved.provided)
        bounds = [r for r in on_x if is_lower_bound(r) == is_low]
        if not bounds or not edge.is_crossing or low.term == high.term:
            return
        bound = bounds[-1]
        route = Route(self.problem.inequality, (), bound, tuple(r for r in own if r != bound))
        if edge.outer is None and exact is None:
            steps = (Rewrite(bound, "an end of the solution set", chooses=True),)
            self.keep("closed_form", (inside,), replace(route, steps=steps))
        # Rounded as far as the other end, the threshold would leave one point.
        short = replace(route, provided=tuple(replace(r, sign=r.sign[0]) for r in route.provided))
        if self.problem.is_numeric and (value := _safe_decimal(short)) is not None:
            self.found.value = value
            self.drop("value")
            self.routes["value"] = self.number_route(bound.sign, as_term(value), route.provided)
            # The value is the end itself, or was rounded into the piece.
            if is_true(Relation(as_term(value), ">=" if is_low else "<=", bound.right)):
                self.proofs["value"] = inside.verdict

    def tighten(self) -> None:
        exact = self.routes.get("closed_form")
        known = self.routes["sufficient"] if "sufficient" in self.proofs else None
        # Beside an elementary exact threshold, the other is there to be simple.
        if exact and known and not known.provided and not calls(exact.bound, "lambertw"):
            return
        if (better := self.stage(stages.tighter_route, self.problem, known)) and all_hold(
            better[1]
        ):
            self.forget_failures()
            self.keep("sufficient", better[1], better[0])

    def find_implied(self, solved: Solved) -> None:
        found = self.stage(stages.implied_routes, self.problem, solved) or []
        for name, (route, checked) in zip(("implied", "opposite"), found, strict=False):
            self.keep(name, checked, route)
        if found and not self.found.is_forward:
            self.forget_failures()
        elif (
            found
            and (edge := solved.end(-1 if is_lower_bound(found[0][0].bound) else 1)).term
            and not edge.outer
        ):
            bound = replace(found[0][0].bound, right=edge.term)
            route = Route(self.problem.inequality, (), bound, solved.provided)
            self.keep("closed_form", self.found.claims["intervals"], route)
        elif not found and self.found.is_forward and not solved.is_everything:
            is_empty = solved.grounds and not solved.pieces
            self.notes.append(
                _NOWHERE if is_empty else "no bound was found to follow, beyond those of the givens"
            )

    def stage(
        self, task: Callable[..., _Result], *args: object, share: float = 1
    ) -> _Result | None:
        start = time.monotonic()
        try:
            if self.left > 0:
                return run_limited(task, *args, timeout=self.left * share)
        except Stopped:
            self.notes.append(f"some of the work was cut short by the limit of {self.seconds:g} s")
        finally:
            self.left -= time.monotonic() - start
        return None

    @property
    def landmarks(self) -> list[Term]:
        return [route.threshold for route in self.routes.values() if not variables(route.threshold)]

    def number_route(self, sign: str, value: Term, provided: tuple[Relation, ...] = ()) -> Route:
        return Route(self.problem.inequality, (), Relation(self.problem.x, sign, value), provided)

    def find_least(self) -> None:
        try:
            self.found.least = self.stage(least_candidate, self.problem, self.landmarks)
            found = self.found.least and self.stage(
                certify_least, self.problem, self.found.least, self.landmarks, share=2 / 3
            )
        except NoAnswer as error:
            self.found.least = None
            # Whoever solves for eps is not waiting for an integer.
            if self.is_count or self.problem.x.name in ("m", "n", "N"):
                self.notes.append(f"no least integer was found: {error}")
            return
        if found:
            self.found.least = found.value
            if found.tail and found.is_first:
                self.proofs["least"] = found.tail
        if self.found.least:
            self.routes["least"] = self.number_route(">=", number(self.found.least))

    def find_value(self) -> None:
        exact, guide = self.routes.get("closed_form"), self.routes.get("sufficient")
        if exact and (value := _safe_decimal(exact)) is not None:
            sign, provided = exact.bound.sign, exact.provided
        elif self.found.least is None or not self.is_count:
            # The formula may tell the range that was meant, as eps < 1 for a binomial tail.
            provided = tuple(c for c in (guide.provided if guide else ()) if not is_lower_bound(c))
            given = (*self.problem.given, *map(as_formula, provided))
            last_failure = [number(self.found.least - 1)] if self.found.least else []
            try:
                found = self.stage(
                    real_crossing, replace(self.problem, given=given), self.landmarks + last_failure
                )
            except NoAnswer as error:
                is_said = any(note.startswith("no least") for note in self.notes)
                self.notes += [f"no last crossing was found: {error}"] * (not is_said)
                return
            if found is None:
                return
            sign, value = found.sign, found.value
        else:
            return
        self.found.value, self.routes["value"] = (
            value,
            self.number_route(sign, as_term(value), provided),
        )

    def prove(self, name: str, share: float = 1) -> None:
        if (route := self.routes.get(name)) is None:
            return
        verdict = self.covering(route) or self.stage(prove_route, self.problem, route, share=share)
        if verdict:
            self.proofs[name] = verdict
        elif verdict is None:
            # A decimal was evaluated, but nothing has yet tried to refute a formula.
            if name != "value":
                del self.routes[name]
                self.notes.append("a threshold is left out: it was not checked")
        elif verdict.status == "vacuous" and self.stage(are_contradictory, self.problem):
            raise InputError("the givens contradict each other")
        elif verdict.status == "vacuous" and not route.provided:
            del self.routes[name]
            self.notes.append("the threshold lies outside the range that the givens allow")
        elif verdict.status != "unknown":
            del self.routes[name]
            self.notes.append(_rejection(verdict))

    def covering(self, route: Route) -> Verdict | None:
        """An earlier proof whose threshold the kernel shows to be no further out than this one."""
        for name, known in self.routes.items():
            if (verdict := self.proofs.get(name)) is None:
                continue
            if (name == "least" and not self.is_count) or set(known.provided) - set(route.provided):
                continue
            order = ("<" if is_lower_bound(known.bound) else ">") + "=" * (
                not is_strict(known.bound)
            )
            if known.bound == route.bound or (
                is_lower_bound(known.bound) == is_lower_bound(route.bound)
                and not variables(known.threshold, route.threshold)
                and is_true(Relation(known.threshold, order, route.threshold))
            ):
                return verdict
        return None

    def fall_back_on_a_number(self) -> None:
        """A number is elementary too, and a proved one is worth more than an unproved formula."""
        for name in ("value", "least") if self.is_count else ("value",):
            if name in self.proofs:
                self.routes["sufficient"], self.proofs["sufficient"] = (
                    self.routes[name],
                    self.proofs[name],
                )
                return
